//! The faces of a die that is a list, with what the points of a sweep all work out from them.

use std::ops::Deref;
use std::sync::OnceLock;

use super::spread::Sketch;
use oddsworks_language::dice::{Expression, Face, Faces, Pool};

#[derive(Debug)]
pub struct List {
    faces: Box<[i128]>,
    expression: OnceLock<Expression>,
    sketch: OnceLock<Sketch>,
}

impl List {
    pub fn new(faces: impl Into<Box<[i128]>>) -> Self {
        Self { faces: faces.into(), expression: OnceLock::new(), sketch: OnceLock::new() }
    }

    /// One throw, as an expression.
    pub fn expression(&self) -> &Expression {
        self.expression.get_or_init(|| {
            let faces = self.iter().map(|&value| Face { value, sides: 1 }).collect();
            Expression::pool(Pool::plain(1, Faces::listing(faces)))
        })
    }

    pub fn sketch(&self) -> &Sketch {
        self.sketch.get_or_init(|| Sketch::of(self.expression()))
    }
}

impl Deref for List {
    type Target = [i128];

    fn deref(&self) -> &[i128] {
        &self.faces
    }
}

impl PartialEq for List {
    fn eq(&self, other: &Self) -> bool {
        self.faces == other.faces
    }
}
