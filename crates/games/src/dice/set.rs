//! Sets of dice, with faces as integers on one scale so that decimals add exactly.

use std::sync::{Arc, OnceLock};

use dashu_int::UBig;
use dashu_ratio::RBig;
use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::{Source, choose, exact_text, parse_number};
use oddsworks_core::text::letters;

use super::limits;
use super::list::List;
use oddsworks_language::dice::{Bounds, Faces, Pool};
use oddsworks_language::ir::{Binary, Expr, Site};
use oddsworks_language::{Given, Text, compile_die};

/// A thousand throws of faces this long, and the differences of such totals, fit in an `i128`.
const MAX_FACE_DIGITS: usize = 30;

pub const SET_NAMES: [&str; 6] = ["rowett", "efron", "grime", "oskar", "miwin", "constants"];

/// The sets in the order of `SET_NAMES`, with one string per die. `constants` holds pi, e, the
/// golden ratio and its reciprocal to 15 places.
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

/// In a set, its faces ascend, and they and its totals are in units of the set's scale.
#[derive(Clone)]
pub struct Die<Faces = Arc<List>> {
    pub name: Arc<str>,
    pub shape: Shape<Faces>,
}

#[derive(Clone)]
pub enum Shape<Faces = Arc<List>> {
    Listed(Faces),
    Written(Arc<Notation>),
}

impl Die {
    pub fn listed(name: impl Into<Arc<str>>, faces: impl Into<Box<[i128]>>) -> Self {
        Self { name: name.into(), shape: Shape::Listed(List::new(faces).into()) }
    }

    /// A die in notation has no listed faces.
    pub fn faces(&self) -> &[i128] {
        match &self.shape {
            Shape::Listed(faces) => faces,
            Shape::Written(_) => &[],
        }
    }

    /// One throw, as an expression.
    pub fn expression(&self) -> &Expr {
        match &self.shape {
            Shape::Listed(list) => list.expression(),
            Shape::Written(notation) => &notation.expression,
        }
    }
}

/// A die in notation.
#[derive(Clone)]
pub struct Notation {
    /// The expression as it was written.
    pub text: String,
    pub expression: Expr,
}

pub type Compile = fn(&Text, &[Given]) -> Result<Expr>;

impl Notation {
    pub fn read(text: &Text, given: &[Given], compile: Compile) -> Result<Arc<Self>> {
        Ok(Self { text: text.text.trim().into(), expression: compile(text, given)? }.into())
    }

    /// The same die, where this many units make 1.
    fn scaled(self, units: i128) -> Self {
        // A number of the IR has 64 bits, and a face has more.
        let constant = |number: i128| match i64::try_from(number) {
            Ok(number) => Expr::number(number, Site::default()),
            Err(_) => Expr::roll(
                Pool::plain(1, Faces::Range(Bounds::only(number))).into(),
                Site::default(),
            ),
        };
        let mut expression = match self.expression.as_number() {
            Some(number) => constant(i128::from(number) * units),
            None => {
                Expr::binary(Binary::Multiply, self.expression, constant(units), Site::default())
            }
        };
        expression.number_from(&mut 0);
        Self { expression, ..self }
    }
}

/// A die that is named by its own expression, which is all of `source`.
pub fn read_expression(source: &Source) -> Result<Die> {
    let notation = Notation::read(&Text::all(source), &[], compile_die)?;
    Ok(Die { name: notation.text.as_str().into(), shape: Shape::Written(notation) })
}

#[derive(Clone)]
pub struct DiceSet {
    pub dice: Vec<Die>,
    /// The number of units that make 1.
    scale: UBig,
    pub(super) ranks: Arc<Ranks>,
}

/// For each die, the position of each face among the distinct faces of a set. The points of a sweep
/// share them.
pub type Ranks = OnceLock<Vec<Vec<i128>>>;

impl DiceSet {
    pub fn new(dice: Vec<Die<Vec<RBig>>>) -> Result<Self> {
        limits::DICE.check(dice.len())?;
        let max = UBig::from(10u8).pow(MAX_FACE_DIGITS);
        let too_long = || {
            Error::input(format!("the faces span more than the limit of {MAX_FACE_DIGITS} digits"))
                .help("that counts from the first digit of the largest to the last digit of the finest: round them")
        };
        let mut scale = UBig::ONE;
        let lists = dice.iter().filter_map(|die| match &die.shape {
            Shape::Listed(faces) => Some(faces),
            Shape::Written(_) => None,
        });
        for face in lists.flatten() {
            scale *= (face * &scale).denominator().clone();
            if scale > max {
                return Err(too_long());
            }
        }
        let units = |face: &RBig| {
            let units = i128::try_from((face * &scale).numerator()).ok();
            units.filter(|units| UBig::from(units.unsigned_abs()) <= max).ok_or_else(too_long)
        };
        let scaled = |Die { name, shape }: Die<Vec<RBig>>| match shape {
            Shape::Listed(faces) => {
                limits::FACES.check(faces.len())?;
                let mut faces = faces.iter().map(units).collect::<Result<Vec<_>>>()?;
                faces.sort_unstable();
                Ok(Die::listed(name, faces))
            }
            Shape::Written(notation) if scale.is_one() => {
                Ok(Die { name, shape: Shape::Written(notation) })
            }
            Shape::Written(notation) => {
                units(&notation.expression.reach().magnitude().into())?;
                let scaled = Arc::unwrap_or_clone(notation).scaled(units(&RBig::ONE)?);
                Ok(Die { name, shape: Shape::Written(scaled.into()) })
            }
        };
        let dice = dice.into_iter().map(scaled).collect::<Result<_>>()?;
        Ok(Self { dice, scale, ranks: Arc::default() })
    }

    pub fn built_in(name: &str) -> Result<Self> {
        let dice = SETS[choose("set of dice", name, &SET_NAMES)?];
        let read = |(index, faces): (usize, &&str)| {
            let faces = faces.split(' ').map(parse_number).collect::<Result<_>>()?;
            Ok(Die { name: letters(index).into(), shape: Shape::Listed(faces) })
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
        let is_all = picked.iter().copied().eq(0..self.dice.len());
        let ranks = if is_all { self.ranks.clone() } else { Arc::default() };
        Self { dice, scale: self.scale.clone(), ranks }
    }

    /// The `dice` come from sets whose faces are all whole numbers.
    pub fn of_whole(dice: Vec<Die>) -> Self {
        Self { dice, scale: UBig::ONE, ranks: Arc::default() }
    }

    pub fn is_whole(&self) -> bool {
        self.scale.is_one()
    }

    /// A die's faces, or its expression.
    pub fn spelling(&self, die: &Die) -> String {
        match &die.shape {
            Shape::Listed(faces) => {
                Vec::from_iter(faces.iter().map(|&face| exact_text(&self.value(face)))).join(" ")
            }
            Shape::Written(notation) => notation.text.clone(),
        }
    }

    /// The value of this many `units` of a face or a total.
    pub fn value(&self, units: i128) -> RBig {
        RBig::from_parts(units.into(), self.scale.clone())
    }
}
