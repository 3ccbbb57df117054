//! The stated limits. docs/limits.md lists them; counters are sized to hold within them.

use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::text::grouped;

/// The allowed range of a whole number.
#[derive(Debug)]
pub struct Limit {
    what: &'static str,
    #[doc(hidden)]
    pub range: RangeInclusive<u64>,
}

pub const TRIALS: Limit = Limit::new("trials", 1..=1_000_000_000_000_000);
pub const SEED: Limit = Limit::new("seed", 0..=u64::MAX);
pub const SWEEP_POINTS: Limit = Limit::new("the number of points in a sweep", 1..=10_000);
pub const EXPERIMENTS: Limit =
    Limit::new("the number of experiments, sweeps expanded,", 1..=100_000);
pub const ROWS: Limit = Limit::new("the number of rows of estimates", 1..=3_000_000);
pub const VALUES: Limit = Limit::new("the number of `values`", 1..=10_000);
pub const QUANTILES: Limit = Limit::new("the number of `quantiles`", 1..=1_000);
/// Each distribution keeps up to 4,096 bins for its percentiles.
pub const BINS: Limit =
    Limit::new("the number of bins in the distributions' histograms", 0..=50_000_000);
pub const FOCUSES: Limit = Limit::new("the number of tables in `focus`", 1..=100);
pub const REPLICATES: Limit = Limit::new("replicates", 2..=100_000);
pub const STUDY_RUNS: Limit = Limit::new("experiments x trial counts x replicates", 1..=1_000_000);
pub const STUDY_COUNTS: Limit =
    Limit::new("rows and bins x trial counts x replicates", 1..=60_000_000);
pub const THREADS: Limit = Limit::new("threads", 1..=1_024);
pub const SHARDS: Limit = Limit::new("the number of shards", 1..=10_000);
pub const NAME_LENGTH: Limit = Limit::new("the number of characters in a name", 1..=200);

pub const INPUT_MEBIBYTES: u64 = 4;
/// The TOML parser takes about 200 bytes for each value.
pub const CONFIG_VALUES: Limit = Limit::new("the number of listed values in a config", 0..=500_000);
pub const HALF_WIDTH: RangeInclusive<f64> = 1e-7..=0.5;
pub const MEAN_HALF_WIDTH: RangeInclusive<f64> = 1e-7..=1e30;
pub const RELATIVE_ERROR: RangeInclusive<f64> = 1e-7..=0.5;
/// The ends of a search have 15 digits.
pub const SEEK_END: RangeInclusive<f64> = -1e15..=1e15;
/// The least `within` of a search, as a share of the larger of its ends.
pub const SEEK_RESOLUTION: f64 = 1e-9;
/// This is a sixteenth of what fits, which leaves room for luck and for a target's later looks.
pub const SUM_OF_SQUARES: f64 = 1e37;
pub const LEVEL: RangeInclusive<f64> = 1e-9..=0.999_999_999;
pub const CONFIDENCE: RangeInclusive<f64> = 0.01..=0.999_999_999;

impl Limit {
    /// `what` starts the error: "sides must be from 2 to the limit of 20".
    pub const fn new(what: &'static str, range: RangeInclusive<u64>) -> Self {
        Self { what, range }
    }

    #[doc(hidden)]
    pub fn max(&self) -> u64 {
        *self.range.end()
    }

    #[doc(hidden)]
    pub fn check<T: Copy + TryInto<u64>>(&self, value: T) -> Result<T> {
        match value.try_into() {
            Ok(number) if self.range.contains(&number) => Ok(value),
            Ok(number) => Err(self.refuse(&grouped(number))),
            Err(_) => Err(self.refuse("that")),
        }
    }

    #[doc(hidden)]
    pub fn refuse(&self, given: &str) -> Error {
        let min = grouped(*self.range.start());
        let max = grouped(self.max());
        Error::input(format!("{} must be from {min} to the limit of {max}, not {given}", self.what))
    }
}

pub fn check_half_width(value: f64) -> Result<f64> {
    check_real(
        "half_width",
        value,
        HALF_WIDTH,
        "for a tenth of a percentage point, write 0.001; only a mean in `focus` may have more than 0.5",
    )
}

pub fn check_mean_half_width(value: f64) -> Result<f64> {
    check_real("half_width", value, MEAN_HALF_WIDTH, "it is in the units of the mean")
}

pub fn check_within(value: f64) -> Result<f64> {
    check_real("within", value, MEAN_HALF_WIDTH, "it is in the units of the row in `focus`")
}

pub fn check_chance_within(value: f64) -> Result<f64> {
    check_real("within", value, HALF_WIDTH, "for a tenth of a percentage point, write 0.001")
}

pub fn check_relative_error(value: f64) -> Result<f64> {
    check_real("relative_error", value, RELATIVE_ERROR, "for one percent, write 0.01 or \"1%\"")
}

pub fn check_level(value: f64) -> Result<f64> {
    check_real("the level of a quantile", value, LEVEL, "for the 95th percentile, write 0.95")
}

pub fn check_confidence(value: f64) -> Result<f64> {
    check_real("confidence", value, CONFIDENCE, "it lies between 0 and 1: for 95%, write 0.95")
}

pub fn check_real(what: &str, value: f64, range: RangeInclusive<f64>, help: &str) -> Result<f64> {
    if range.contains(&value) {
        return Ok(value);
    }
    let (min, max) = range.into_inner();
    let message = match value.is_nan() {
        true => format!("{what} must be a number from {min} to {max}"),
        false => format!("{what} must be from {min} to {max}, not {}", crate::text::decimal(value)),
    };
    Err(Error::input(message).help(help))
}
