//! Sets of dice, with faces as integers on one scale so that decimals add exactly.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::limits;
use super::solver;
use crate::error::{Error, Result};
use crate::input::{choose, parse_number};
use crate::text::letters;

/// A thousand throws of faces this long, and the differences of such totals, fit in an `i128`.
const MOST_FACE_DIGITS: usize = 30;

pub const SET_NAMES: [&str; 6] = ["rowett", "efron", "grime", "oskar", "miwin", "constants"];

/// By `SET_NAMES`, a die a string. `constants` holds pi, e, the golden ratio and its reciprocal to 15 places.
const SETS: [&[&str]; SET_NAMES.len()] = [
    &["3 3 3 3 3 6", "2 2 2 5 5 5", "1 4 4 4 4 4"],
    &["3 3 3 3 3 3", "2 2 2 2 6 6", "1 1 1 5 5 5", "0 0 4 4 4 4"],
    &["4 4 4 4 4 9", "3 3 3 3 8 8", "2 2 2 7 7 7", "1 1 6 6 6 6", "0 5 5 5 5 5"],
    &[
        "2 2 14 14 17 17",
        "7 7 10 10 16 16",
        "5 5 13 13 15 15",
        "3 3 9 9 21 21",
        "1 1 12 12 20 20",
        "6 6 8 8 19 19",
        "4 4 11 11 18 18",
    ],
    &["1 2 5 6 7 9", "1 3 4 5 8 9", "2 3 4 6 7 8"],
    &[
        "1 1 1 1 1 3.141592653589793",
        "0.618033988749895 0.618033988749895 0.618033988749895 \
             2.718281828459045 2.718281828459045 2.718281828459045",
        "0 1.618033988749895 1.618033988749895 \
             1.618033988749895 1.618033988749895 1.618033988749895",
    ],
];

#[derive(Debug, Clone, PartialEq)]
pub struct Die {
    pub name: Arc<str>,
    /// Ascending, in units of the set's scale.
    pub faces: Arc<[i128]>,
}

impl Die {
    pub fn for_solver(&self, throws: usize) -> solver::Die<'_> {
        solver::Die { faces: &self.faces, throws }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct DiceSet {
    pub dice: Vec<Die>,
    /// Units in 1.
    scale: UBig,
}

impl DiceSet {
    pub fn new(dice: Vec<(Arc<str>, Vec<RBig>)>) -> Result<Self> {
        limits::DICE.check(dice.len())?;
        let most = UBig::from(10u8).pow(MOST_FACE_DIGITS);
        let too_long = || {
            Error::input(format!("the faces span more than the limit of {MOST_FACE_DIGITS} digits"))
                .help("that counts from the first digit of the largest to the last digit of the finest: round them")
        };
        let mut scale = UBig::ONE;
        for face in dice.iter().flat_map(|die| &die.1) {
            scale *= (face * &scale).denominator().clone();
            if scale > most {
                return Err(too_long());
            }
        }
        let units = |face: &RBig| {
            let units = i128::try_from((face * &scale).numerator()).ok();
            units.filter(|units| UBig::from(units.unsigned_abs()) <= most).ok_or_else(too_long)
        };
        let scaled = |(name, faces): (Arc<str>, Vec<RBig>)| {
            limits::FACES.check(faces.len())?;
            let mut faces = faces.iter().map(units).collect::<Result<Vec<_>>>()?;
            faces.sort_unstable();
            Ok(Die { name, faces: faces.into() })
        };
        Ok(Self { dice: dice.into_iter().map(scaled).collect::<Result<_>>()?, scale })
    }

    pub fn built_in(name: &str) -> Result<Self> {
        let dice = SETS[choose("set of dice", name, &SET_NAMES)?];
        let read = |(index, faces): (usize, &&str)| {
            Ok((letters(index).into(), faces.split(' ').map(parse_number).collect::<Result<_>>()?))
        };
        Self::new(dice.iter().enumerate().map(read).collect::<Result<_>>()?)
    }

    pub fn names(&self) -> Vec<&str> {
        self.dice.iter().map(|die| &*die.name).collect()
    }

    /// The position of the die that a user named.
    pub fn find(&self, name: &str) -> Result<usize> {
        choose("die", name, &self.names())
    }

    /// Adds the die that a user named to those already `picked`.
    pub fn pick(&self, name: &str, picked: &mut Vec<usize>) -> Result<()> {
        let index = self.find(name)?;
        if picked.contains(&index) {
            return Err(
                Error::input(format!("die `{name}` is picked twice")).help("pick each die once")
            );
        }
        picked.push(index);
        Ok(())
    }

    pub fn only(&self, picked: &[usize]) -> Self {
        let dice = picked.iter().map(|&index| self.dice[index].clone()).collect();
        Self { dice, scale: self.scale.clone() }
    }

    /// What `units` of a face or a total stand for.
    pub fn value(&self, units: i128) -> RBig {
        RBig::from_parts(units.into(), self.scale.clone())
    }
}
