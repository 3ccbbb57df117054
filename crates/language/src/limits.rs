//! The stated limits. docs/limits.md lists them.

use oddsworks_core::limits::Limit;

pub const PROGRAM_LENGTH: Limit = Limit::new("the number of characters in a program", 0..=20_000);
pub const EXPRESSION_LENGTH: Limit =
    Limit::new("the number of characters in an expression", 0..=1_000);
pub const LABEL_LENGTH: Limit = Limit::new("the number of characters in a label", 1..=200);
pub const NESTING: Limit = Limit::new("the depth of brackets", 0..=50);
pub const BLOCK_NESTING: Limit = Limit::new("the depth of blocks", 0..=20);
/// Operators and `else if` nest as deep as they follow each other, and the stack must hold that.
pub const CHAIN: Limit = Limit::new("the number of operators, or of `else if`, in a row", 0..=200);
pub const DEPTH: Limit = Limit::new("the depth of a program, with its calls written out,", 0..=500);
pub const TERMS: Limit =
    Limit::new("the number of terms in a program, with its calls written out,", 0..=20_000);
pub const VARIABLES: Limit = Limit::new("the number of variables", 0..=200);
pub const MEASURES: Limit = Limit::new("the number of events and outputs", 0..=200);
pub const ENTRIES: Limit = Limit::new("the number of entries in a list", 0..=MAX_ENTRIES as u64);
pub const MAX_ENTRIES: usize = 1_000;

pub const POOL_DICE: Limit = Limit::new("the number of dice in a pool", 0..=1_000);
pub const SIDES: Limit = Limit::new("the number of sides", 1..=1_000_000);
pub const LISTED_FACES: Limit = Limit::new("the number of faces that a pool lists", 1..=1_000);
pub const CAP: Limit = Limit::new("cap", 0..=1_000);
/// The throws that a reroll, or a chain of explosions with no cap, may take on average.
pub const MAX_ATTEMPTS: usize = 1_000;

/// Every value stays within 10 to this power, so that 64 bits hold the sum of a thousand.
pub const TOTAL_DIGITS: u32 = 15;
pub const MAX_VALUE: i64 = 10i64.pow(TOTAL_DIGITS);
/// A finer fraction becomes a double. This leaves an exact one six digits before the point.
pub const MAX_DENOMINATOR: i64 = 1_000_000_000;
/// The solver counts on this to bound what the trials that it does not follow could add to a mean.
pub const MAX_REAL_OUTPUT: f64 = 1e60;
/// The trials of a binomial, and the mean of a Poisson count.
pub const MAX_COUNT: f64 = 1e9;
/// The bits of a power in a chance, which is worked out exactly.
pub const MAX_POWER_BITS: f64 = 100_000.0;

/// The steps of one trial. A step is about one operation on one number.
pub const MAX_STEPS: u64 = 100_000_000;
/// The trials in a row that may fail a `require`.
pub const MAX_REJECTIONS: u64 = 10_000_000;
