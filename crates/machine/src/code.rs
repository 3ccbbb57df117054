//! The bytecode: instructions on registers that have a lane for each trial of a tile.
//!
//! A line is 64 lanes. A number takes one row of lines, and a list takes a row for each entry. An
//! instruction works on every lane. Lanes whose trials are elsewhere in the program hold junk, so
//! arithmetic wraps, and whatever has an effect takes a mask. A mask is 1 or 0 in every lane.

use std::sync::Arc;

use oddsworks_language::dice::{Bounds, Pattern};
use oddsworks_language::ir::{Double, Fault, Formula, Law, Site, Slot};

use crate::dice::PoolThrower;
use crate::threshold::Threshold;

pub const MAX_LINES: usize = 64;
/// A constant has so many lines, which serve for each group of so many.
pub const GROUP: usize = 8;

/// A few slow trials wait in their loop, however much it costs to go round.
const LEAST_SHARE: f64 = 0.04;

/// A deck is a list that starts with the number of cards dealt and the number in all. Then each
/// card that is dealt has a row for its position among the cards as they were, from 1.
pub const DECK_DEALT: usize = 0;
pub const DECK_SIZE: usize = 1;
pub const DECK_CARDS: usize = 2;

pub struct Code {
    pub instructions: Vec<Instruction<Register>>,
    pub tables: Tables,
    /// The lines of a full tile.
    pub lines: usize,
    /// The memory that it needs, in units of 64 bytes.
    pub size: usize,
    pub constants: Vec<(Register, Arc<[i64]>)>,
    /// The registers that last from sweep to sweep, with their rows.
    pub homes: Vec<(Register, usize)>,
    /// The registers that the caller reads and writes.
    pub ports: Vec<Register>,
}

/// What instructions name by number.
#[derive(Default)]
pub struct Tables {
    pub look_ups: Vec<Arc<LookUp>>,
    pub throwers: Vec<PoolThrower>,
    pub patterns: Vec<Arc<Pattern>>,
    pub coins: Vec<Coin>,
    pub loops: Vec<Loop>,
    /// The position of each `Resume`.
    pub resumes: Vec<usize>,
    pub checks: Vec<Check>,
    pub requires: Vec<Site>,
}

/// Where a number or a list lies, in units of 64 bytes.
#[derive(Clone, Copy, Default)]
pub struct Register {
    pub start: usize,
    /// The bytes of a lane.
    pub width: usize,
    /// It keeps the number of a line within the first group, for a constant.
    pub line_mask: usize,
    /// It is 0 for a number, whose one row serves for all.
    pub row_step: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Instruction<R> {
    pub op: Op,
    pub out: Option<R>,
    pub args: Vec<R>,
    pub rows: Rows<R>,
    /// What its check reads to explain a fault.
    pub evidence: Vec<R>,
}

/// The rows that an instruction works on, in order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rows<R> {
    pub count: usize,
    /// The result of a `Longest`, at which the work stops.
    pub limit: Option<R>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op {
    /// `[a]`, at the width of the result.
    Copy,
    /// `[test, a, b]`.
    Select,
    /// `[a, b]`, and then the other two operands of a fused select.
    Map(Operator, Fused),
    /// `[a, b]`, of 64 bits. A result that is a fault lies past its limits.
    Double(Double),
    /// `[list]` of doubles, added from its first row to its last.
    SumDoubles,
    /// `[list]`, joined from its first row to its last.
    Reduce(Operator),
    /// `[list, number, length]`. Counts the entries that compare so with the number.
    Count(Operator),
    /// `[mask, length]`. Gives the greatest length within the mask, in its first lane alone.
    Longest,
    /// `[index]`, from 0, into this table.
    LookUp(usize),
    /// `[index, list]` of so many rows. An index counts from 1, and 0 leaves its lane out.
    Gather(usize),
    /// `[index, value]`, into a list of so many rows. The entry and the value give the new entry.
    Scatter(usize, Operator),
    /// `[index, value, list]`. A `Gather`, and then a `Scatter` to the same entries.
    Exchange(usize, Operator),
    /// Sorts its result in place, highest first.
    Sort,
    /// `[mask, value]`. Stops with this check unless the value lies within its bounds.
    Guard(usize),

    // A draw uses no random bits where its mask is empty.
    /// `[mask]`, with this thrower.
    Roll(usize),
    /// `[mask, numbers...]`, for a pool whose numbers vary.
    Pool {
        pattern: usize,
        check: usize,
    },
    /// `[mask, sides]`, which are 0 outside the mask. Gives a pick from 0.
    Pick,
    /// `[mask, first byte, doubt, key, denominator, inputs...]`.
    Toss {
        coin: usize,
        check: usize,
    },
    /// `[mask, operands...]`.
    Law(Law),
    /// `[mask, ways, all]`, for a coin whose chance is a quotient of doubles.
    Bernoulli,
    /// `[count]`, which is 0 outside the mask. Deals that far into a deck of so many cards at most.
    Deal(usize),

    /// `[ready]`. Goes past this loop if no trial is in it.
    Enter(usize),
    /// `[ready]`. Goes back to the start of this loop if enough trials are in it. Its result is their age.
    Again(usize),
    /// `[mask]`. Goes on at the `Resume` of this number if the mask is empty.
    Skip(usize),
    Resume(usize),
    /// `[mask]` of the trials that fail this `require`.
    Reject(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// The high half of the product of two unsigned numbers of 16 bits.
    MultiplyHigh,
    /// It rounds down.
    Divide,
    Min,
    Max,
    BitAnd,
    BitOr,
    /// It gives its second operand.
    Replace,
    /// The first byte of the binary digits of a fraction from 0 to 1.
    FirstByte,
    Above,
    AtLeast,
    Equal,
    Unequal,
    /// These two take 64 bits. Where the result is a fault, they give one past the limit of values.
    CheckedMultiply,
    CheckedPower,
}

/// The operand of a select that an operator stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fused {
    No,
    Test,
    Then,
    Otherwise,
}

#[derive(PartialEq)]
pub enum LookUp {
    /// For an index that is an unsigned byte: a table for each byte of the numbers, and their length.
    Bytes(Vec<[u8; 256]>, usize),
    /// For an index of 16 bits. The length is a power of two.
    Numbers(Vec<i64>),
}

pub struct Coin {
    pub formula: Arc<Formula>,
    /// The id of its expression.
    pub id: usize,
    /// By key, with none where the chance is a fault. It is empty where the inputs have many values. The
    /// chance is then the key over the denominator, in the lanes that are not in doubt.
    pub thresholds: Vec<Option<Threshold>>,
}

#[derive(Default)]
pub struct Loop {
    /// The positions of its `Enter` and its `Again`.
    pub start: usize,
    pub end: usize,
    pub parent: Option<usize>,
    /// The loops inside it come right after it, up to this one.
    pub last_inner: usize,
    pub pace: Pace,
    pub at: Site,
}

#[derive(Clone, Copy, Default)]
pub struct Pace {
    /// What it costs, in turns, to leave the loop for later and go round the code outside it for more
    /// trials. That is done once its idle lanes have cost as much. With none, every trial is waited for.
    pub detour: Option<f64>,
    /// The steps of a turn, less those of the loops inside.
    pub steps: u64,
    /// It takes at least so many turns, whatever its mask.
    pub least_turns: usize,
}

pub struct Check {
    pub bounds: Bounds,
    pub cause: Cause,
}

pub type Explain = Box<dyn Fn(&[i64]) -> Fault>;

pub enum Cause {
    /// This guess was too narrow.
    Guess(usize),
    /// The trial has a fault, and the code was not compiled to explain it.
    Unexplained,
    /// The evidence is the numbers that `explain` takes, and then each variable's length and entries.
    Fault { explain: Explain, variables: Vec<Slot> },
}

impl Pace {
    /// Whether a loop takes another turn after so many, with this `share` of the trials around it. Its
    /// `idle` turns are the sum of the shares that it has lacked.
    #[inline]
    pub fn goes_on(self, turns: usize, idle: f64, share: f64) -> bool {
        let is_worth_it = self.detour.is_none_or(|detour| idle < detour && share >= LEAST_SHARE);
        turns < self.least_turns || (share > 0.0 && (turns == 0 || is_worth_it))
    }
}

impl Operator {
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Above | Self::AtLeast | Self::Equal | Self::Unequal)
    }
}

impl<R> Rows<R> {
    pub const ONE: Self = Self { count: 1, limit: None };
}

impl<R: Copy> Instruction<R> {
    /// Every register that it names, but for its result.
    pub fn reads(&self) -> impl Iterator<Item = R> {
        self.args.iter().chain(&self.rows.limit).chain(&self.evidence).copied()
    }

    pub fn with_registers<T>(&self, register: impl Fn(R) -> T) -> Instruction<T> {
        let all = |registers: &[R]| registers.iter().copied().map(&register).collect();
        Instruction {
            op: self.op,
            out: self.out.map(&register),
            args: all(&self.args),
            rows: Rows { count: self.rows.count, limit: self.rows.limit.map(&register) },
            evidence: all(&self.evidence),
        }
    }
}

impl Register {
    pub fn is_constant(self) -> bool {
        self.line_mask < GROUP
    }

    #[inline(always)]
    pub fn at(self, row: usize, line: usize) -> usize {
        self.start + row * self.row_step + (line & self.line_mask) * self.width
    }
}

/// Evaluates `body` with `T` as the signed integer of `width` bytes.
macro_rules! with_width {
    ($width:expr, $T:ident => $body:expr) => {
        with_width!($width, $T => $body; 1: i8, 2: i16, 4: i32, _: i64)
    };
    ($width:expr, $T:ident => $body:expr; $($bytes:tt: $lane:ty),*) => {
        match $width {$(
            $bytes => {
                type $T = $lane;
                $body
            }
        )*}
    };
}
pub(crate) use with_width;

/// The bytes of the narrowest signed integer that holds `bounds`, or else 8.
pub fn width_for(bounds: Bounds) -> usize {
    let bits = 129 - (bounds.max.max(!bounds.min) as u128).leading_zeros() as usize;
    bits.div_ceil(8).next_power_of_two().min(8)
}
