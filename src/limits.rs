//! The stated limits. docs/limits.md lists them; counters are sized to hold within them.

use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::text::grouped;

/// The allowed range of a whole number.
pub struct Limit {
    what: &'static str,
    pub range: RangeInclusive<u64>,
}

const fn limit(what: &'static str, least: u64, most: u64) -> Limit {
    Limit { what, range: least..=most }
}

pub const PLAYERS: Limit = limit("the number of players", 2, 1_000);
pub const DICE: Limit = limit("the number of dice", 2, 100);
pub const FACES: Limit = limit("the number of faces on a die", 1, 1_000);
pub const THROWS: Limit = limit("count", 1, 1_000);
pub const ROLLS: Limit = limit("rolls", 1, 10_000);
pub const LINES: Limit = limit("lines", 2, 256);
pub const RUNGS: Limit = limit("rungs", 0, 1_000_000);
pub const LADDER_ROWS: Limit = limit("rows", 0, 1_000_000);
pub const TRIALS: Limit = limit("trials", 1, 1_000_000_000_000_000);
pub const SEED: Limit = limit("seed", 0, u64::MAX);
pub const SWEEP_POINTS: Limit = limit("the number of points in a sweep", 1, 10_000);
pub const EXPERIMENTS: Limit = limit("the number of experiments, sweeps expanded,", 1, 100_000);
pub const ROWS: Limit = limit("the number of rows of estimates", 1, 3_000_000);
pub const REPLICATES: Limit = limit("replicates", 2, 100_000);
pub const STUDY_RUNS: Limit = limit("experiments x trial counts x replicates", 1, 1_000_000);
pub const STUDY_COUNTS: Limit = limit("rows x trial counts x replicates", 1, 60_000_000);
pub const THREADS: Limit = limit("threads", 1, 1_024);
pub const SHARDS: Limit = limit("the number of shards", 1, 10_000);
pub const SEARCH_DICE: Limit = limit("the number of dice in a cycle", 3, 12);
pub const SEARCH_SIDES: Limit = limit("sides", 2, 100);
pub const SEARCH_SPACE: Limit = limit("the number of different dice to search", 1, 20_000);
pub const COUNTER_THROWS: Limit = limit("max-count", 1, 100);
pub const BUILD_PLAYERS: Limit = limit("players", 3, 5);
pub const NAME_LENGTH: Limit = limit("the number of characters in a name", 1, 200);

pub const INPUT_MEBIBYTES: u64 = 4;
/// The TOML parser takes about 200 bytes for each.
pub const CONFIG_VALUES: Limit = limit("the number of listed values in a config", 0, 500_000);
pub const DRAWING_MEBIBYTES: u64 = 128;
pub const HALF_WIDTH: RangeInclusive<f64> = 1e-7..=0.5;
pub const TOLERANCE: RangeInclusive<f64> = 1e-9..=0.999;
pub const CONFIDENCE: RangeInclusive<f64> = 0.01..=0.999_999_999;

impl Limit {
    pub fn most(&self) -> u64 {
        *self.range.end()
    }

    pub fn check<T: Copy + TryInto<u64>>(&self, value: T) -> Result<T> {
        match value.try_into() {
            Ok(number) if self.range.contains(&number) => Ok(value),
            Ok(number) => Err(self.refuse(&grouped(number))),
            Err(_) => Err(self.refuse("that")),
        }
    }

    pub fn refuse(&self, given: &str) -> Error {
        let (least, most) = (grouped(*self.range.start()), grouped(self.most()));
        Error::input(format!(
            "{} must be from {least} to the limit of {most}, not {given}",
            self.what
        ))
    }
}

pub fn check_half_width(value: f64) -> Result<f64> {
    check_real("half_width", value, HALF_WIDTH, "for a tenth of a percentage point, write 0.001")
}

pub fn check_confidence(value: f64) -> Result<f64> {
    check_real("confidence", value, CONFIDENCE, "it lies between 0 and 1: for 95%, write 0.95")
}

pub fn check_real(what: &str, value: f64, range: RangeInclusive<f64>, help: &str) -> Result<f64> {
    if range.contains(&value) {
        return Ok(value);
    }
    let (least, most) = range.into_inner();
    let given = crate::text::decimal(value);
    Err(Error::input(format!("{what} must be from {least} to {most}, not {given}")).help(help))
}
