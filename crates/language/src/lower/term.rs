//! Exact arithmetic on whole numbers from the IR. It stays a formula for as long as it can, since
//! `chance` takes fractions of any length, where the IR has only 15 digits.

use std::sync::Arc;

use dashu_ratio::RBig;
use oddsworks_core::double::decode;
use oddsworks_core::input::from_float;

use super::fractions::Unit;
use crate::ir::functions::position;
use crate::ir::{Binary, Expr, Op, Site, Slot, formula};
use crate::limits::MAX_VALUE;

type Change<'a> = &'a mut dyn FnMut(Expr, &[(Expr, bool)]) -> Expr;

#[derive(Clone)]
pub enum Term {
    /// A whole number, or a list of them.
    Whole(Expr),
    /// A double, or a list of them. It is never part of another term.
    Double(Expr),
    Constant(RBig),
    Constants(Arc<[RBig]>),
    /// The entry of a list that a whole number names.
    Entry(Arc<[RBig]>, Expr),
    /// Here a division does not round.
    Binary(Binary, Box<[Self; 2]>, Site),
    If(Expr, Box<[Self; 2]>),
}

pub fn as_whole(number: &RBig) -> Option<i64> {
    let whole = i64::try_from(number.numerator()).ok().filter(|_| number.is_int());
    whole.filter(|whole| whole.unsigned_abs() <= MAX_VALUE as u64)
}

impl Term {
    pub fn constant(number: RBig, at: Site) -> Self {
        as_whole(&number)
            .map_or(Self::Constant(number), |whole| Self::Whole(Expr::number(whole, at)))
    }

    pub fn constants(entries: Vec<RBig>, at: Site) -> Self {
        match entries.iter().map(as_whole).collect::<Option<Vec<_>>>() {
            Some(entries) => Self::Whole(Expr::list(entries, at)),
            None => Self::Constants(entries.into()),
        }
    }

    /// Works out at once whatever is constant, unless it has a fault.
    pub fn binary(binary: Binary, left: Self, right: Self, at: Site) -> Self {
        let is_constant = left.is_constant() && right.is_constant();
        let term = Self::Binary(binary, [left, right].into(), at);
        match is_constant.then(|| term.entries(&|_| None)).flatten() {
            Some(entries) if term.is_list() => Self::constants(entries, at),
            Some(mut entries) => Self::constant(entries.remove(0), at),
            None => term,
        }
    }

    /// What these `steps` of the IR stand for.
    pub fn of_steps(steps: Expr, unit: Unit) -> Self {
        let at = steps.at;
        match unit {
            Unit::Double => Self::Double(steps.doubles()),
            Unit::WHOLE => Self::Whole(steps),
            Unit::Over(denominator) => Self::binary(
                Binary::Divide,
                Self::Whole(steps),
                Self::Whole(Expr::number(denominator, at)),
                at,
            ),
        }
    }

    pub fn is_list(&self) -> bool {
        match self {
            Self::Whole(expr) | Self::Double(expr) => expr.is_list(),
            Self::Constants(_) => true,
            Self::Binary(_, sides, _) => sides.iter().any(Self::is_list),
            _ => false,
        }
    }

    /// The number of its entries, if that is plain to see.
    pub fn known_len(&self) -> Option<usize> {
        match self {
            Self::Whole(expr) | Self::Double(expr) => expr.ty.known_len(),
            Self::Constants(entries) => Some(entries.len()),
            Self::Binary(_, sides, _) if self.is_list() => {
                sides.iter().filter(|side| side.is_list()).find_map(Self::known_len)
            }
            _ => Some(1),
        }
    }

    pub fn is_constant(&self) -> bool {
        match self {
            Self::Whole(expr) | Self::Double(expr) => expr.as_constant().is_some(),
            term => matches!(term, Self::Constant(_) | Self::Constants(_)),
        }
    }

    /// Its parts, where a constant counts by its digits.
    pub fn size(&self) -> usize {
        match self {
            Self::Constant(number) => 1 + formula::size(number) / 64,
            Self::Constants(entries) => {
                1 + entries.iter().map(formula::size).max().unwrap_or(0) / 64
            }
            Self::Binary(_, sides, _) | Self::If(_, sides) => 1 + sides[0].size() + sides[1].size(),
            _ => 1,
        }
    }

    /// Its parts from the IR that are not constant.
    pub fn inputs(&self) -> Vec<&Expr> {
        let (own, sides) = match self {
            Self::Whole(expr) | Self::Double(expr) | Self::Entry(_, expr) => (Some(expr), &[][..]),
            Self::Binary(_, sides, _) => (None, &sides[..]),
            Self::If(test, sides) => (Some(test), &sides[..]),
            _ => (None, &[][..]),
        };
        let own = own.filter(|expr| expr.as_constant().is_none());
        own.into_iter().chain(sides.iter().flat_map(Self::inputs)).collect()
    }

    /// Changes each part from the IR. `change` is told of the tests that it is worked out under,
    /// as they have been changed, each with the side that it is on.
    pub fn map(self, change: Change) -> Self {
        self.map_under(&mut Vec::new(), change)
    }

    fn map_under(self, tests: &mut Vec<(Expr, bool)>, change: Change) -> Self {
        match self {
            Self::Whole(expr) => Self::Whole(change(expr, tests)),
            Self::Double(expr) => Self::Double(change(expr, tests)),
            Self::Entry(list, index) => Self::Entry(list, change(index, tests)),
            Self::Binary(binary, sides, at) => {
                Self::Binary(binary, sides.map(|side| side.map_under(tests, change)).into(), at)
            }
            Self::If(test, sides) => {
                let (test, [then, otherwise]) = (change(test, tests), *sides);
                let sides = [(then, true), (otherwise, false)].map(|(term, side)| {
                    tests.push((test.clone(), side));
                    let term = term.map_under(tests, change);
                    tests.pop();
                    term
                });
                Self::If(test, sides.into())
            }
            constant => constant,
        }
    }

    /// Its entries, if it reads only constants and the `slots` that are known. A number has one.
    pub fn entries(&self, slots: &dyn Fn(Slot) -> Option<Vec<i64>>) -> Option<Vec<RBig>> {
        let wholes = |expr: &Expr| match expr.op {
            Op::Name(slot) => slots(slot),
            _ => expr.as_constant().map(Vec::from),
        };
        Some(match self {
            Self::Whole(expr) => wholes(expr)?.into_iter().map(RBig::from).collect(),
            Self::Double(expr) => wholes(expr)?.into_iter().map(decode).map(from_float).collect(),
            Self::Constant(number) => vec![number.clone()],
            Self::Constants(entries) => entries.to_vec(),
            Self::Entry(list, index) => {
                vec![list[position(*wholes(index)?.first()?, list.len(), index.at).ok()?].clone()]
            }
            Self::If(test, sides) => {
                sides[usize::from(*wholes(test)?.first()? == 0)].entries(slots)?
            }
            Self::Binary(binary, sides, at) => {
                let (left, right) = (sides[0].entries(slots)?, sides[1].entries(slots)?);
                let len = match (sides[0].is_list(), sides[1].is_list()) {
                    (true, true) if left.len() != right.len() => return None,
                    (true, _) => left.len(),
                    (false, _) => right.len(),
                };
                let pairs = left.iter().cycle().zip(right.iter().cycle()).take(len);
                pairs
                    .map(|(a, b)| binary.apply_exactly(a.clone(), b.clone(), *at).ok())
                    .collect::<Option<_>>()?
            }
        })
    }
}
