//! Where the values of a mean can lie.

use std::sync::Arc;

use dashu_ratio::RBig;

use super::Kind;
use crate::double::decode_end;
use crate::engine::MAX_BINS;
use crate::error::Error;
use crate::input::{from_float, to_float};
use crate::stats::Bounds;

/// A distribution has a row for every possible value, up to this many.
pub const MAX_POSSIBLE_VALUES: usize = 1_000;
const MAX_BULK_VALUES: u128 = 200;
/// This stands for the minimum of a value with no lower bound.
const NO_MIN: i128 = i128::MIN;

/// Where the values of a mean can lie. Intervals and the audit need that at few trials, and it
/// gives the mean's distribution its default values.
#[derive(Debug, Clone)]
pub struct Spread {
    min: i128,
    max: Option<i128>,
    scale: f64,
    /// Why the mean gets no interval, if it gets none.
    pub(crate) doubt: Option<Error>,
    /// The approximate magnitude of the largest value that a trial can give.
    pub(crate) largest: f64,
    /// The range in which nearly all values lie.
    bulk: [i128; 2],
    /// Every possible value, ascending, where they are few and leave gaps.
    possible: Option<Arc<[i128]>>,
    /// The values that came up in a sample, ascending, where they are few and leave gaps.
    likely: Option<Arc<[i128]>>,
    /// What a count of 1 stands for, if not 1.
    unit: Option<Arc<RBig>>,
    /// Whether the values are the codes of doubles. `scale` is then in the values' own unit.
    pub(crate) is_double: bool,
}

impl Spread {
    /// A value that is never below `min` or above `max`.
    pub fn between(min: i128, max: i128) -> Self {
        let scale = max.abs_diff(min) as f64;
        let largest = min.abs().max(max.abs()) as f64;
        Self { max: Some(max), bulk: [min, max], largest, ..Self::upward(min, scale) }
    }

    /// A value with no upper bound. `scale` is roughly how far one trial can land from the mean:
    /// for a waiting time, a few times its mean.
    pub fn upward(min: i128, scale: f64) -> Self {
        let bulk = [min, min + (3.0 * scale).clamp(1.0, 1e30) as i128];
        let largest = min.abs() as f64 + scale;
        Self {
            min,
            max: None,
            scale,
            largest,
            doubt: None,
            bulk,
            possible: None,
            likely: None,
            unit: None,
            is_double: false,
        }
    }

    /// Says where nearly all values lie. Where more than 1,000 are possible, the default values of
    /// the distribution are at most 200, spread over this range. They are part of the stored key.
    #[must_use]
    pub fn bulk(self, from: i128, to: i128) -> Self {
        Self { bulk: [from, to], ..self }
    }

    /// Says that the variance may be infinite. No interval can then hold, so the mean gets none.
    #[must_use]
    pub fn infinite_variance(self) -> Self {
        self.without_interval(Error::input("its variance is infinite"))
    }

    /// Gives the mean no interval, for this reason. No sum of squares then limits its trials.
    #[doc(hidden)]
    pub fn without_interval(self, doubt: Error) -> Self {
        Self { doubt: Some(doubt), largest: 0.0, ..self }
    }

    /// Says about how large its values are, where that is far less than its bounds.
    #[doc(hidden)]
    pub fn largest(self, largest: f64) -> Self {
        Self { largest, ..self }
    }

    /// Sets the scale of a bounded value whose trials land far closer to the mean than its range.
    #[doc(hidden)]
    pub fn scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// Removes the bounds of a value that can pass them, although no run will see that.
    #[doc(hidden)]
    pub fn unbounded(self, below: bool, above: bool) -> Self {
        let min = if below { NO_MIN } else { self.min };
        Self { min, max: self.max.filter(|_| !above), ..self }
    }

    /// Lists the possible values, ascending. It has no effect if they are too many.
    #[doc(hidden)]
    pub fn possible(self, values: Vec<i128>) -> Self {
        Self { possible: (values.len() <= MAX_POSSIBLE_VALUES).then(|| values.into()), ..self }
    }

    /// Lists the values of a sample, ascending. It has no effect if they are many, or close together.
    #[doc(hidden)]
    pub fn likely(self, values: Vec<i128>) -> Self {
        let span = values.last().map_or(0, |last| last.abs_diff(values[0]));
        let is_sparse = (values.len() as u128) < MAX_BULK_VALUES / 2 && span >= MAX_BULK_VALUES;
        Self { likely: is_sparse.then(|| values.into()), ..self }
    }

    /// Says that the game counts in steps of `unit`, which is positive. Its solver gives means as
    /// users see them, and everything else is in steps.
    #[doc(hidden)]
    pub fn unit(self, unit: RBig) -> Self {
        Self { unit: Some(unit.into()), ..self }
    }

    /// Says that its values are the codes of doubles, whose sums have room for any size.
    #[doc(hidden)]
    pub fn of_doubles(self, scale: f64) -> Self {
        Self { is_double: true, scale, largest: 0.0, ..self }
    }

    /// The value that this many `steps` stand for.
    pub(crate) fn value(&self, steps: i128) -> RBig {
        if self.is_double {
            return from_float(decode_end(steps));
        }
        self.unit.as_deref().map_or(steps.into(), |unit| unit * RBig::from(steps))
    }

    #[doc(hidden)]
    pub fn lists_every_value(&self) -> bool {
        let is_few = |max: i128| max.abs_diff(self.min) < MAX_POSSIBLE_VALUES as u128;
        !self.is_double && (self.possible.is_some() || self.max.is_some_and(is_few))
    }

    /// The default values of the distribution.
    pub(crate) fn default_values(&self) -> Vec<RBig> {
        if !self.is_double {
            return self.default_steps().into_iter().map(|steps| self.value(steps)).collect();
        }
        let [from, to] = self.bulk.map(|end| self.value(end));
        let step = round_step(self.bulk.map(decode_end), MAX_BULK_VALUES as f64 / 2.0);
        let (first, last) = ((from / &step).floor(), (to / &step).floor() + 1);
        let counts = std::iter::successors(Some(first), |count| (*count < last).then(|| count + 1));
        counts.map(|count| RBig::from(count) * &step).collect()
    }

    fn default_steps(&self) -> Vec<i128> {
        let max = self.max.unwrap_or(i128::MAX).max(self.min);
        if self.lists_every_value() {
            return self.possible.as_deref().map_or_else(|| (self.min..=max).collect(), Vec::from);
        }
        if let Some(likely) = &self.likely {
            return likely.to_vec();
        }
        let from = self.bulk[0].clamp(self.min, max);
        let to = self.bulk[1].clamp(from, max);
        // Steps of 1, 2, 5, 10, ... give round values.
        let steps = (0..38).flat_map(|power| [1, 2, 5].map(|factor| factor * 10i128.pow(power)));
        let mut steps =
            steps.filter(|&step| to.abs_diff(from) / step as u128 + 1 < MAX_BULK_VALUES);
        let step = steps.next().unwrap_or(i128::MAX);
        let first = from.div_euclid(step) + 1;
        [from].into_iter().chain((first..=to.div_euclid(step)).map(|count| count * step)).collect()
    }

    /// The minimum and the maximum, where they exist.
    #[doc(hidden)]
    pub fn ends(&self) -> [Option<i128>; 2] {
        [Some(self.min).filter(|&min| min != NO_MIN), self.max]
    }

    /// The approximate number of bins in its histogram.
    pub(crate) fn bins(&self) -> usize {
        let span = self.bulk[1].abs_diff(self.bulk[0]).min(MAX_BINS as u128) as usize;
        self.possible.as_ref().map_or(span, |values| values.len())
    }

    pub(crate) fn kind(&self) -> Kind {
        let [min, max] = self.ends();
        let end = |end: i128| if self.is_double { decode_end(end) } else { end as f64 };
        Kind::Mean(Bounds {
            scale: self.scale.min(f64::MAX),
            has_variance: self.doubt.is_none(),
            min: min.map(end),
            max: max.map(end),
            unit: self.unit.as_deref().map_or(1.0, to_float),
        })
    }
}

/// The least of 1, 2 and 5 times a power of ten that cuts a range of reals into so many `parts` at most.
fn round_step([from, to]: [f64; 2], parts: f64) -> RBig {
    // A finer step would be lost in the digits that are written.
    let size = if from == 0.0 && to == 0.0 { 1.0 } else { from.abs().max(to.abs()) };
    let least =
        if to > from { ((to - from) / parts).max(size * 1e-13) } else { size / 10.0 }.max(1e-300);
    let exponent = libm::log10(least).floor() as isize;
    let mut steps =
        [1, 2, 5, 10].into_iter().map(|factor| RBig::from(factor) * RBig::from(10).pow(exponent));
    steps
        .find(|step| to_float(step) >= least * (1.0 - 1e-9))
        .expect("ten times the power is enough")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn default_steps_are_all_the_possible_ones_or_round_ones_over_the_bulk() {
        assert_eq!(Spread::between(-2, 997).default_steps(), Vec::from_iter(-2..=997));
        assert_eq!(Spread::upward(2, 9.0).bulk(0, 5).default_steps(), [2, 3, 4, 5]);
        let wide = Spread::between(0, 1_000_000).bulk(33, 3_990).default_steps();
        assert_eq!((&wide[..3], wide.len(), wide[198]), (&[33, 40, 60][..], 199, 3_980));
        for to in 190..2_100 {
            assert!(Spread::upward(1, 1.0).bulk(1, to).default_steps().len() <= 200);
        }
    }
}
