//! What can go wrong in a trial.

use oddsworks_core::error::Error;
use oddsworks_core::text::grouped;

use super::limits::{MAX_ENTRIES, MAX_STEPS, TOTAL_DIGITS};

#[derive(Debug, Clone)]
pub struct Fault {
    pub error: Error,
    /// The byte of the program's text at which it happened.
    pub at: usize,
    /// Whether a stated limit was passed. The program may then be right, and have an exact answer.
    pub is_limit: bool,
}

impl Fault {
    pub fn new(at: usize, message: String, help: &str) -> Self {
        Self { error: Error::input(message).help(help), at, is_limit: false }
    }

    fn limit(at: usize, message: String, help: &str) -> Self {
        Self { is_limit: true, ..Self::new(at, message, help) }
    }

    pub fn index(at: usize, index: i64, len: i64) -> Self {
        let message = format!("the index {index} is outside this list of length {len}");
        Self::new(at, message, "entries are counted from 1 to len(list)")
    }

    pub fn empty(at: usize, function: &str) -> Self {
        let help = format!("give it a value for that case, like {function}(list, 0)");
        Self::new(at, format!("an empty list has no `{function}`"), &help)
    }

    pub fn division(at: usize, dividend: impl std::fmt::Display) -> Self {
        let help = "test the divisor first, like: if b == 0 then 0 else a / b";
        Self::new(at, format!("this divides {dividend} by zero"), help)
    }

    pub fn lengths(at: usize, left: i64, right: i64) -> Self {
        let message = format!("these lists differ in length: {left} and {right}");
        Self::new(at, message, "take as many entries of each, like xs[1..n]")
    }

    pub fn negative_count(at: usize, count: i64) -> Self {
        Self::new(at, format!("cannot roll {count} times"), "write max(n, 0) for the number")
    }

    pub fn draw(at: usize, count: i64, len: i64) -> Self {
        let message = format!("cannot draw {count} from a list of length {len}");
        Self::new(at, message, "draw from 0 to len(list) entries")
    }

    pub fn chance(at: usize, chance: &str) -> Self {
        let help = "write chance(0.45) or chance(45, 100) for 45%";
        Self::new(at, format!("a chance lies between 0 and 1, and this one is {chance}"), help)
    }

    pub fn too_large(at: usize, value: i128) -> Self {
        let message = format!("the value here is {value}, past the limit of 10^{TOTAL_DIGITS}");
        Self::limit(at, message, "bound it with `min` or `max`")
    }

    pub fn too_long(at: usize, len: i64) -> Self {
        let limit = grouped(MAX_ENTRIES as u64);
        let message = format!("this list has {len} entries, past the limit of {limit}");
        Self::limit(at, message, "keep a count or a total in place of the list")
    }

    pub fn too_many_steps(at: usize) -> Self {
        let message = format!("a trial passed the limit of {} steps here", grouped(MAX_STEPS));
        Self::limit(at, message, "make sure that the loop ends, or count its turns and stop it")
    }

    pub fn endless(at: usize) -> Self {
        let help = "make its body change what it tests, or count its turns and stop it";
        Self::new(at, "some trials can never leave this loop".into(), help)
    }

    pub fn rarely_holds(at: usize, tries: u64) -> Self {
        let message = format!("this `require` held in none of {} trials in a row", grouped(tries));
        Self::limit(at, message, "require something likelier, or set those values directly")
    }

    pub fn never_holds(at: usize) -> Self {
        Self::new(at, "no trial passes this `require`".into(), "require something that can happen")
    }
}
