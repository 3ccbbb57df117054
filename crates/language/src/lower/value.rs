//! What an expression stands for while it is lowered, and the checks of its kind.

use std::collections::BTreeSet;

use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::exact_text;

use super::Lowerer;
use super::fractions::Unit;
use super::slips::Origin;
use super::term::Term;
use crate::ir::Expr;
use crate::limits::TOTAL_DIGITS;

#[derive(Clone)]
pub struct Value {
    pub term: Term,
    pub sort: Sort,
    /// The length of a row, if it is a table.
    pub width: Option<usize>,
    pub origin: Origin,
    /// The byte that an error about it points at.
    pub at: usize,
}

/// What a value is, or each of its entries.
#[derive(Clone, PartialEq)]
pub enum Sort {
    /// An empty list goes with any other.
    Empty,
    /// It was written with whole numbers. A parameter may be given a fraction all the same.
    Whole,
    Real,
    /// It is one of these labels.
    Label(BTreeSet<i64>),
}

impl Sort {
    /// The sort that holds both, unless one is labels and the other numbers.
    pub fn or(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            (Self::Empty, sort) | (sort, Self::Empty) => sort.clone(),
            (Self::Label(ours), Self::Label(theirs)) => Self::Label(ours | theirs),
            (Self::Label(_), _) | (_, Self::Label(_)) => return None,
            (Self::Whole, Self::Whole) => Self::Whole,
            _ => Self::Real,
        })
    }
}

impl Value {
    pub fn new(term: Term, sort: Sort, at: usize) -> Self {
        Self { term, sort, width: None, origin: Origin::default(), at }
    }

    pub fn whole(expr: Expr) -> Self {
        let at = expr.at.byte;
        Self::new(Term::Whole(expr), Sort::Whole, at)
    }

    pub fn is_list(&self) -> bool {
        self.term.is_list()
    }

    pub fn is_double(&self) -> bool {
        matches!(self.term, Term::Double(_))
    }

    pub fn is_label(&self) -> bool {
        matches!(self.sort, Sort::Label(_))
    }

    /// Its kind, for a message.
    pub fn noun(&self) -> String {
        let entry = if self.is_label() { "label" } else { "number" };
        match self.width {
            Some(width) => format!("a table with rows of {width} {entry}s"),
            None if self.sort == Sort::Empty => "a list".into(),
            None if self.is_list() => format!("a list of {entry}s"),
            None => format!("a {entry}"),
        }
    }

    /// Whether one name could hold both.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_empty = self.sort == Sort::Empty || other.sort == Sort::Empty;
        self.is_list() == other.is_list()
            && (self.width == other.width || is_empty)
            && self.sort.or(&other.sort).is_some()
    }
}

impl Lowerer<'_, '_> {
    fn mismatch(&self, value: &Value, wanted: &str, help: &str) -> Error {
        self.error(value.at, format!("expected {wanted} here, not {}", value.noun()), help)
    }

    /// Refuses labels.
    pub(super) fn check_numeric(&self, value: &Value) -> Result<()> {
        let help = "a label can only be compared, like x == \"win\", which gives 1 or 0";
        if value.is_label() { Err(self.mismatch(value, "numbers", help)) } else { Ok(()) }
    }

    /// Refuses lists and tables.
    pub(super) fn check_single(&self, value: &Value) -> Result<()> {
        let help = "to make one number of a list, use sum, max, min, count or an index\nfor example, count(xs == 6) > 0 tells whether any entry is 6";
        if value.is_list() { Err(self.mismatch(value, "one value", help)) } else { Ok(()) }
    }

    /// Refuses what is neither a list nor a table.
    pub(super) fn check_many(&self, value: &Value) -> Result<()> {
        let help = "3d6 is a total; for a list, write 3 of d6, 1..n or [a, b]";
        if value.is_list() { Ok(()) } else { Err(self.mismatch(value, "a list", help)) }
    }

    /// Refuses tables.
    pub(super) fn check_flat(&self, value: &Value) -> Result<()> {
        let help =
            "take one row, like m[1], or all the entries, like [x for row in m for x in row]";
        value.width.map_or(Ok(()), |_| Err(self.mismatch(value, "a list", help)))
    }

    /// A whole number, or a list of them.
    pub(super) fn wholes(&mut self, value: Value) -> Result<Expr> {
        self.check_numeric(&value)?;
        self.check_flat(&value)?;
        let message = match value.term {
            Term::Whole(expr) => return Ok(expr),
            Term::Constant(number) if number.is_int() => {
                let message = format!("this number is past the limit of 10^{TOTAL_DIGITS}");
                return Err(self.debug.sources.error(value.at, message));
            }
            Term::Constant(number) => {
                format!("expected a whole number here, not {}", exact_text(&number))
            }
            term => match self.exact_steps(&term, value.at)? {
                Some((steps, Unit::WHOLE)) => return Ok(steps),
                _ => "expected a whole number here, and this may have a fraction".into(),
            },
        };
        let help = match self.is_die {
            true => "for 1.5 times, write *3/2",
            false => "round it with floor, ceil or round; `a // b` divides and rounds down",
        };
        Err(self.error(value.at, message, help))
    }

    /// One whole number.
    pub(super) fn whole(&mut self, value: Value) -> Result<Expr> {
        self.check_single(&value)?;
        self.wholes(value)
    }

    /// The sort that holds all of `values`.
    pub(super) fn common_sort<'v>(
        &mut self,
        values: impl Iterator<Item = &'v Value> + Clone,
    ) -> Result<Sort> {
        let sort = values.clone().try_fold(Sort::Empty, |sort, value| {
            sort.or(&value.sort).ok_or_else(|| {
                let help = "make them all labels, or all numbers";
                self.error(value.at, "labels and numbers cannot be mixed", help)
            })
        })?;
        if sort == Sort::Real {
            values.for_each(|value| self.refuse_quotient(value, "meets a real number"));
        }
        Ok(sort)
    }
}
