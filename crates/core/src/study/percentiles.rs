//! What a histogram says of a distribution: three percentiles, and its shape for a chart.

use std::fmt::{self, Display};

use dashu_ratio::RBig;

use super::sorted::Sorted;
use crate::contract::PERCENTILES;
use crate::engine::{Bin, Histogram};
use crate::input::to_float;
use crate::rows::{Axis, FARTHEST, value_text};
use crate::stats::quantile_ranks;

/// A chart leaves out the tails that hold less than this share.
const HIDDEN_TAIL: f64 = 0.001;
/// With more values than this between those tails, a chart groups them.
const MAX_SINGLE_VALUES: usize = 1_000;
const MAX_GROUPS: u128 = 200;

/// The summary of one row of a mean.
#[derive(Debug, Clone)]
pub struct Percentiles {
    pub fifth: Percentile,
    pub median: Percentile,
    pub ninety_fifth: Percentile,
    /// The bulk of the distribution, ascending.
    pub steps: Vec<Step>,
    /// Whether each step is a range of values, up to the next.
    pub is_grouped: bool,
}

/// The smallest value whose cumulative probability reaches a level.
#[derive(Debug, Clone, PartialEq)]
pub struct Percentile {
    /// The ends of its interval. One is missing where the trials are too few to bound it.
    pub low: Option<String>,
    pub high: Option<String>,
    pub exact: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub value: f64,
    /// The share of the trials in this step.
    pub share: f64,
    /// The share in this step or a later one.
    pub tail: f64,
}

impl Percentiles {
    /// `exact` has the solver's values at each of the `PERCENTILES`.
    pub fn of(
        histogram: &Histogram,
        axis: &Axis,
        error_rate: f64,
        exact: [Option<i128>; 3],
    ) -> Self {
        let sorted = Sorted::of(histogram);
        let unit = axis.unit();
        let text = |units: i128| value_text(&(&unit * RBig::from(units)));
        let [fifth, median, ninety_fifth] = std::array::from_fn(|index| {
            let level = f64::from(PERCENTILES[index]) / 100.0;
            let [low, high] =
                sorted.interval(quantile_ranks(level, sorted.trials, error_rate), axis);
            Percentile { low: low.map(text), high: high.map(text), exact: exact[index].map(text) }
        });
        let (starts, is_grouped) = sorted.steps();
        let tail = |value: i128| 1.0 - sorted.below(value) as f64 / sorted.trials as f64;
        let step = |pair: &[i128]| Step {
            value: to_float(&(&unit * RBig::from(pair[0]))),
            share: tail(pair[0]) - tail(pair[1]),
            tail: tail(pair[0]),
        };
        let steps = starts.windows(2).map(step).collect();
        Self { fifth, median, ninety_fifth, steps, is_grouped }
    }
}

impl Percentile {
    /// Whether its interval holds more than one value.
    pub fn is_range(&self) -> bool {
        self.low.is_none() || self.low != self.high
    }
}

/// Writes `51`, `10 to 11`, or `10 to 11 (exactly 10)`.
impl Display for Percentile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.low, &self.high) {
            (Some(low), Some(high)) if low == high => write!(f, "{low}"),
            (Some(low), Some(high)) => write!(f, "{low} to {high}"),
            (Some(low), None) => write!(f, "{low} or more"),
            (None, Some(high)) => write!(f, "{high} or less"),
            (None, None) => write!(f, "unknown"),
        }?;
        match &self.exact {
            Some(exact) if self.is_range() || self.low != self.exact => {
                write!(f, " (exactly {exact})")
            }
            _ => Ok(()),
        }
    }
}

impl Sorted {
    /// Where each step of the bulk starts, then where the last one ends; and whether they are ranges.
    fn steps(&self) -> (Vec<i128>, bool) {
        let hidden = (HIDDEN_TAIL * self.trials as f64) as u64;
        let is_in_bulk = |&&(bin, so_far): &&(Bin, u64)| {
            so_far > hidden && so_far - bin.trials < self.trials - hidden && bin.min > -FARTHEST
        };
        let bulk = Vec::from_iter(self.by_min.iter().filter(is_in_bulk).map(|&(bin, _)| bin));
        let (Some(first), Some(last)) = (bulk.first(), bulk.last()) else {
            return (Vec::new(), false);
        };
        if bulk.len() <= MAX_SINGLE_VALUES && bulk.iter().all(|bin| bin.min == bin.max) {
            return (bulk.iter().map(|bin| bin.min).chain([last.min + 1]).collect(), false);
        }

        // A group holds several bins, or it would matter where their ends fall.
        let bounded = bulk.iter().filter(|bin| bin.max < FARTHEST);
        let widest = bounded.map(|bin| bin.max - bin.min + 1).max().unwrap_or(1);
        let span = last.min.abs_diff(first.min);
        let mut sizes =
            (0..38).flat_map(|power| [1, 2, 5].map(|factor| factor * 10i128.pow(power)));
        let is_wide_enough = |&size: &i128| {
            span / (size as u128) < MAX_GROUPS && (size % widest == 0 || size >= 8 * widest)
        };
        let size = sizes.find(is_wide_enough).unwrap_or(FARTHEST);
        let groups = first.min.div_euclid(size)..=last.min.div_euclid(size) + 1;
        (groups.map(|group| group * size).collect(), true)
    }
}
