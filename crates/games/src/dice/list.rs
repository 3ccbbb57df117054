//! The faces of a die that is a list, with what the points of a sweep all work out from them.

use std::ops::Deref;
use std::sync::OnceLock;

use super::support::Support;
use oddsworks_language::dice::{Face, Faces, Pool};
use oddsworks_language::ir::{Expr, Site};

pub struct List {
    faces: Box<[i128]>,
    expression: OnceLock<Expr>,
    support: OnceLock<Support>,
}

impl List {
    pub fn new(faces: impl Into<Box<[i128]>>) -> Self {
        Self { faces: faces.into(), expression: OnceLock::new(), support: OnceLock::new() }
    }

    /// One throw, as an expression.
    pub fn expression(&self) -> &Expr {
        self.expression.get_or_init(|| {
            let faces = self.iter().map(|&value| Face { value, sides: 1 }).collect();
            Expr::roll(Pool::plain(1, Faces::listing(faces)).into(), Site::default())
        })
    }

    pub fn support(&self) -> &Support {
        self.support.get_or_init(|| Support::of_expression(self.expression()))
    }
}

impl Deref for List {
    type Target = [i128];

    fn deref(&self) -> &[i128] {
        &self.faces
    }
}
