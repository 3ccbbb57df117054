//! What can go wrong in a trial.

use oddsworks_core::double::decode;
use oddsworks_core::error::Error;
use oddsworks_core::text::grouped;

use super::doubles::spelt;
use super::{Site, Slot};
use crate::limits::{MAX_COUNT, MAX_ENTRIES, MAX_REAL_OUTPUT, MAX_STEPS, TOTAL_DIGITS};

#[derive(Debug, Clone)]
pub struct Fault {
    pub error: Error,
    pub at: Site,
    /// What the variables at that place held, as far as that is known. A number has one entry.
    pub values: Vec<(Slot, Vec<i64>)>,
    /// Whether a stated limit was passed. The program may then be right, and have an exact answer.
    pub is_limit: bool,
}

/// A fault that the compiler checks for, on behalf of the back ends.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Failure {
    /// It takes the index and the length.
    Index,
    /// It takes the length that a list has, and the one that it must have.
    Length,
    /// It takes the two ends of a `clamp`.
    EmptyRange,
    Division,
    /// Each of these takes the double that a law was given, which is negative.
    Width,
    Deviation,
    Mean,
    Trials,
    /// It takes a mean or a number of trials that is too large.
    Count,
    /// It takes the two terms of a chance, as doubles.
    Chance,
}

impl Failure {
    pub fn fault(self, at: Site, numbers: &[i64]) -> Fault {
        match (self, numbers) {
            (Self::Index, &[index, len]) => Fault::index(at, index, len),
            (Self::Length, &[found, wanted]) => {
                let message =
                    format!("this list has a length of {found}, where {wanted} is needed");
                let help = "the rows of a table are equally long, and so is a measured list in every trial\nmeasure `len` or `sum` of it, or a fixed part like xs[1..2]";
                Fault::new(at, message, help)
            }
            (Self::EmptyRange, _) => {
                let message = "the low end of this `clamp` is above its high end".into();
                Fault::new(at, message, "write clamp(x, low, high)")
            }
            (Self::Width, _) => {
                let message = "the low end of this `uniform` is above its high end".into();
                Fault::new(at, message, "write uniform(low, high)")
            }
            (Self::Deviation, &[given]) => Fault::negative(at, "a standard deviation", given),
            (Self::Mean, &[given]) => Fault::negative(at, "the mean of this law", given),
            (Self::Trials, &[given]) => Fault::negative(at, "the number of trials", given),
            (Self::Count, &[given]) => {
                let message = format!(
                    "this law is given {}, past the limit of {MAX_COUNT:e}",
                    spelt(decode(given))
                );
                Fault::limit(
                    at,
                    message,
                    "bound it with `min`, or draw so large a count from `normal`",
                )
            }
            (Self::Chance, &[ways, all]) => Fault::chance(at, &spelt(decode(ways) / decode(all))),
            _ => Fault::division(at, "a number"),
        }
    }
}

impl Fault {
    pub fn new(at: Site, message: String, help: &str) -> Self {
        Self { error: Error::input(message).help(help), at, values: Vec::new(), is_limit: false }
    }

    fn limit(at: Site, message: String, help: &str) -> Self {
        Self { is_limit: true, ..Self::new(at, message, help) }
    }

    pub fn index(at: Site, index: i64, len: i64) -> Self {
        let message = format!("the index {index} is outside this list of length {len}");
        Self::new(at, message, "entries are counted from 1 to len(list)")
    }

    pub fn empty(at: Site, function: &str) -> Self {
        let help = format!("give it a value for that case, like {function}(list, 0)");
        Self::new(at, format!("an empty list has no `{function}`"), &help)
    }

    pub fn division(at: Site, dividend: impl std::fmt::Display) -> Self {
        let help = "test the divisor first, like: if b == 0 then 0 else a / b";
        Self::new(at, format!("this divides {dividend} by zero"), help)
    }

    pub fn lengths(at: Site, left: i64, right: i64) -> Self {
        let message = format!("these lists differ in length: {left} and {right}");
        Self::new(at, message, "take as many entries of each, like xs[1..n]")
    }

    pub fn negative_count(at: Site, count: i64) -> Self {
        Self::new(at, format!("cannot roll {count} times"), "write max(n, 0) for the number")
    }

    pub fn draw(at: Site, count: i64, len: i64) -> Self {
        let message = format!("cannot draw {count} from a list of length {len}");
        Self::new(at, message, "draw from 0 to len(list) entries")
    }

    pub fn chance(at: Site, chance: &str) -> Self {
        let help = "for 45 in 100, write 45% or 0.45";
        Self::new(at, format!("a chance lies between 0 and 1, and this one is {chance}"), help)
    }

    pub fn too_large(at: Site, value: impl std::fmt::Display) -> Self {
        let message = format!("the value here is {value}, past the limit of 10^{TOTAL_DIGITS}");
        Self::limit(at, message, "bound it with `min` or `max`")
    }

    pub fn overflow(at: Site) -> Self {
        let message = "the value here is too large for a double, which ends near 1.8e308".into();
        Self::limit(at, message, "bound it with `min` or `max`, or work with its logarithm")
    }

    pub fn large_output(at: Site, code: i64) -> Self {
        let value = spelt(decode(code));
        let message = format!("this output is {value}, past the limit of {MAX_REAL_OUTPUT:e}");
        Self::limit(at, message, "bound it with `clamp`, or measure its logarithm")
    }

    fn negative(at: Site, what: &str, code: i64) -> Self {
        let message = format!("{what} cannot be negative, and here it is {}", spelt(decode(code)));
        Self::new(at, message, "write max(x, 0) for it, or abs(x)")
    }

    pub fn negative_power(at: Site, exponent: i64) -> Self {
        let message = format!("a whole power cannot have the exponent {exponent}");
        Self::new(at, message, "divide instead, like 1.0 / 2 ^ n")
    }

    pub fn huge_power(at: Site) -> Self {
        let message = "this power has too many digits to be worked out".into();
        Self::limit(at, message, "bound the exponent with `min`")
    }

    pub fn too_long(at: Site, len: i64) -> Self {
        let limit = grouped(MAX_ENTRIES as u64);
        let message = format!("this list has {len} entries, past the limit of {limit}");
        Self::limit(at, message, "keep a count or a total in place of the list")
    }

    pub fn too_many_steps(at: Site) -> Self {
        let message = format!("a trial passed the limit of {} steps here", grouped(MAX_STEPS));
        Self::limit(at, message, "make sure that the loop ends, or count its turns and stop it")
    }

    pub fn out_of_memory(bytes: usize) -> Self {
        let megabytes = grouped(bytes.div_ceil(1 << 20) as u64);
        let message = format!(
            "there is no room for the {megabytes} MiB that a thread needs for this program"
        );
        Self::limit(Site::default(), message, "use fewer `--threads`, or shorter lists")
    }

    pub fn endless(at: Site) -> Self {
        let help = "make its body change what it tests, or count its turns and stop it";
        Self::new(at, "some trials can never leave this loop".into(), help)
    }

    pub fn rarely_holds(at: Site, tries: u64) -> Self {
        let message = format!("this `require` held in none of {} trials in a row", grouped(tries));
        Self::limit(at, message, "require something likelier, or set those values directly")
    }

    pub fn never_holds(at: Site) -> Self {
        Self::new(at, "no trial passes this `require`".into(), "require something that can happen")
    }
}
