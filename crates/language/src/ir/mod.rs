//! A compiled program, which is all that the machine and the solver share.
//!
//! Every value is a whole number, which may be the code of a double, or a list of them. Parameters
//! are constants by now, calls are written out, and a `for` is a `while`. Control flow is structured,
//! and an expression may draw, but changes no variable.

pub mod doubles;
pub mod elementary;
mod expr;
mod fault;
pub(crate) mod formula;
pub mod functions;
pub mod laws;
pub mod liveness;
mod notation;
mod numbering;

use std::sync::Arc;

use oddsworks_core::error::Error;

use crate::debug::Debug;
pub use doubles::Double;
pub use expr::{Expr, Op, Type};
pub use fault::{Failure, Fault};
pub use formula::Formula;
pub use functions::{Binary, Function};
pub use laws::Law;
pub use numbering::number;
pub(crate) use numbering::pack;

/// The position of a variable among those of its program.
pub type Slot = usize;

/// A place in the text, within one of the calls that were written out.
#[derive(std::fmt::Debug, Clone, Copy, Default, PartialEq)]
pub struct Site {
    pub byte: usize,
    pub call: usize,
}

pub struct Program {
    pub statements: Vec<Statement>,
    /// The slots that statements set. Those of each `Let` come after them, up to `all_slots`.
    pub slots: usize,
    pub all_slots: usize,
    /// The ids of its expressions are below this.
    pub exprs: usize,
    pub measures: Vec<Measure>,
    /// Whether anything is rounded to a double, so that no fraction is its true answer.
    pub has_rounding: bool,
    /// Each parameter's name, with the value that it has here.
    pub params: Vec<(String, String)>,
    /// What is probably a slip, but has only one reading.
    pub warnings: Vec<Error>,
    pub debug: Debug,
}

/// An `event` or an `output`, or one entry of it.
pub struct Measure {
    pub name: Arc<str>,
    pub kind: Measured,
    /// The byte of its statement.
    pub at: usize,
    /// The position of its condition. It counts only in the trials in which that is 1.
    pub given: Option<usize>,
}

#[derive(Clone, PartialEq)]
pub enum Measured {
    /// It is 1 or 0.
    Event,
    /// The same for what follows `given`. It has no row, and no name.
    Condition,
    /// It counts in steps of 1 over this denominator.
    Output { denominator: i64 },
    /// It is the code of a double.
    Real,
    /// It stands for one of these labels.
    Outcome { labels: Vec<(i64, Arc<str>)> },
}

#[derive(Clone)]
pub enum Statement {
    Set {
        slot: Slot,
        value: Expr,
    },
    Add {
        slot: Slot,
        value: Expr,
    },
    SetEntry {
        slot: Slot,
        index: Expr,
        value: Expr,
    },
    If {
        test: Expr,
        then: Vec<Self>,
        otherwise: Vec<Self>,
    },
    While(Loop),
    Require(Expr),
    /// It stands outside any block, but for an `if` that tests its condition. That `if` starts each
    /// side by measuring the condition.
    Measure {
        index: usize,
        value: Expr,
    },
}

#[derive(Clone)]
pub struct Loop {
    pub test: Expr,
    pub body: Vec<Statement>,
    /// Whether it was a `for`, which is sure to end.
    pub is_counted: bool,
}

impl Program {
    /// The error for `fault`, with its place and the values of the names there.
    pub fn error(&self, fault: Fault) -> Error {
        self.debug.explain(fault)
    }
}

impl Measure {
    pub fn is_event(&self) -> bool {
        self.kind == Measured::Event
    }

    /// Whether it counts in a trial that has these `measures`.
    pub fn counts_in(&self, measures: &[i64]) -> bool {
        self.given.is_none_or(|condition| measures[condition] != 0)
    }
}

impl Statement {
    /// Its own expressions, without those of the statements inside it.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        match self {
            Self::SetEntry { index, value, .. } => [Some(index), Some(value)],
            Self::Set { value, .. } | Self::Add { value, .. } | Self::Measure { value, .. } => {
                [Some(value), None]
            }
            Self::If { test, .. } | Self::While(Loop { test, .. }) | Self::Require(test) => {
                [Some(test), None]
            }
        }
        .into_iter()
        .flatten()
    }

    pub fn target(&self) -> Option<Slot> {
        match *self {
            Self::Set { slot, .. } | Self::Add { slot, .. } | Self::SetEntry { slot, .. } => {
                Some(slot)
            }
            _ => None,
        }
    }

    pub fn blocks(&self) -> [&[Self]; 2] {
        match self {
            Self::If { then, otherwise, .. } => [then, otherwise],
            Self::While(Loop { body, .. }) => [body, &[]],
            _ => [&[], &[]],
        }
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Vec<Self>> {
        match self {
            Self::If { then, otherwise, .. } => vec![then, otherwise],
            Self::While(Loop { body, .. }) => vec![body],
            _ => Vec::new(),
        }
    }

    /// The statements of `block` in the order of the text, with those inside them.
    pub fn all(block: &[Self]) -> impl Iterator<Item = &Self> {
        let mut unvisited = Vec::from_iter(block.iter().rev());
        std::iter::from_fn(move || {
            let statement = unvisited.pop()?;
            unvisited.extend(statement.blocks().into_iter().flatten().rev());
            Some(statement)
        })
    }

    /// Every part of every expression in `block`.
    pub fn parts(block: &[Self]) -> impl Iterator<Item = &Expr> {
        Self::all(block).flat_map(Self::expressions).flat_map(Expr::parts)
    }

    /// The place of the last `require` in `block`.
    pub fn last_require(block: &[Self]) -> Site {
        let place = |statement: &Self| {
            if let Self::Require(test) = statement { Some(test.at) } else { None }
        };
        Self::all(block).filter_map(place).last().unwrap_or_default()
    }

    /// A number that no other statement of its program has.
    pub fn id(&self) -> usize {
        self.expressions().next().expect("every statement has an expression").id
    }

    pub fn site(&self) -> Site {
        self.expressions().next().expect("every statement has an expression").at
    }

    /// The slots that its own expressions read.
    pub fn reads(&self) -> impl Iterator<Item = Slot> {
        self.expressions().flat_map(Expr::reads)
    }

    /// Those, and the slot that it changes in part.
    pub fn uses(&self) -> impl Iterator<Item = Slot> {
        self.reads().chain(self.target().filter(|_| !matches!(self, Self::Set { .. })))
    }
}
