//! Playing to a precision, without breaking the intervals' coverage.
//!
//! A pilot fixes the looks in advance. Their error rates add up to no more than the stated one, so
//! the interval covers whichever look the run stops at.

mod sample_size;

pub use sample_size::trials_for_half_width;
use sample_size::{SampleSize, trials_for_mean};

use serde::{Deserialize, Serialize};

use super::{
    Bounds, Estimate, IntervalCache, Moments, Weighted, chance_p_value, mean_p_value, normal,
};

/// More caution would cost more than the second looks that it saves.
const PILOT_ERROR_RATE: f64 = 0.05;
const FIRST_LOOK_SHARE: f64 = 0.9;
/// At its smaller error rate a second look needs 2.3 times the trials of the first.
const GROWTH: f64 = 2.5;
/// The length of the first pilot where nothing else sets it.
const DEFAULT_PILOT_TRIALS: f64 = 400.0;
/// Doubling the pilot saves this share of the uncertainty in the number of trials needed.
const SAVED_BY_DOUBLING: f64 = 0.15;

/// A row is done when it meets either bound. At least one is given.
#[derive(Debug, Clone, Copy)]
pub struct Target {
    pub half_width: Option<f64>,
    pub relative_error: Option<f64>,
    pub error_rate: f64,
    pub cap: u64,
}

/// The counts of a row that a target applies to.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sample {
    Chance { hits: u64, trials: u64 },
    Mean(Moments, Bounds),
    Weighted(Weighted),
}

/// A number of trials at which to stop if the intervals, at this error rate, are narrow enough.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Look {
    pub trials: u64,
    pub error_rate: f64,
    /// The number of earlier looks.
    pub number: u32,
}

impl Look {
    /// The only look of a run of fixed length.
    pub fn only(trials: u64, error_rate: f64) -> Self {
        Self { trials, error_rate, number: 0 }
    }
}

/// The share of an error rate for the look after `earlier` ones, where there is no telling how many
/// will follow. The shares add up to 1, and fall slowly, since late looks cost the most.
pub fn share_of_look(earlier: u32) -> f64 {
    let shifted = f64::from(earlier) + 10.0;
    10.0 / (shifted * (shifted + 1.0))
}

impl Sample {
    pub fn trials(self) -> u64 {
        let (Self::Chance { trials, .. }
        | Self::Mean(Moments { trials, .. }, _)
        | Self::Weighted(Weighted { trials, .. })) = self;
        trials
    }

    /// The audit's test against an `exact` value.
    pub fn p_value(self, exact: f64) -> f64 {
        match self {
            Self::Chance { hits, trials } => chance_p_value(hits, trials, exact.min(1.0)),
            Self::Mean(moments, bounds) => mean_p_value(moments, exact / bounds.unit, bounds.scale),
            Self::Weighted(weighted) => weighted.p_value(exact),
        }
    }

    pub fn estimate(self, error_rate: f64, intervals: &mut IntervalCache) -> Estimate {
        match self {
            _ if self.trials() == 0 => Estimate::NONE,
            Self::Chance { hits, trials } => intervals.chance(hits, trials, error_rate),
            Self::Mean(moments, bounds) => intervals.mean(moments, bounds, error_rate),
            Self::Weighted(weighted) => weighted.estimate(error_rate),
        }
    }
}

impl Target {
    /// The length of the first pilot. `has_means` says whether the target applies to any.
    pub fn pilot_trials(&self, has_means: bool) -> u64 {
        let trials = match (self.relative_error, self.half_width) {
            (Some(share), _) => (4.0 / share).max(100.0),
            (None, Some(half_width)) if !has_means => 4.0 / half_width,
            _ => DEFAULT_PILOT_TRIALS,
        };
        (trials.ceil() as u64).min(self.cap)
    }

    /// Plans the first look, or returns `None` if the pilot, of `trials` so far, should be doubled.
    /// No number of trials is sure to be enough where a row `is_conditional`.
    pub fn first_look(&self, pilot: &[Sample], trials: u64, is_conditional: bool) -> Option<Look> {
        let sample_sizes =
            self.sample_sizes(pilot, trials, FIRST_LOOK_SHARE * self.error_rate, PILOT_ERROR_RATE);
        let greatest = |end: fn(&SampleSize) -> f64| {
            sample_sizes.iter().map(end).fold(2.0, f64::max).min(self.cap as f64)
        };
        let max = greatest(|sample_size| sample_size.max);
        if (trials as f64) < SAVED_BY_DOUBLING * (max - greatest(|sample_size| sample_size.min)) {
            return None;
        }
        let are_chances = pilot.iter().all(|sample| matches!(sample, Sample::Chance { .. }));
        let sufficient = self
            .trials_for_any_chance()
            .filter(|_| are_chances && !is_conditional && self.relative_error.is_none());
        Some(self.look_at(max.ceil() as u64, sufficient.unwrap_or(self.cap)))
    }

    /// A first look at `trials`, unless that reaches the cap or the trials that are `sufficient` in
    /// any case. A look there is the last, so it can have the whole error rate.
    pub fn look_at(&self, trials: u64, sufficient: u64) -> Look {
        match sufficient.min(self.cap) {
            last if trials < last => Look::only(trials, FIRST_LOOK_SHARE * self.error_rate),
            last => Look::only(last, self.error_rate),
        }
    }

    /// Returns `None` once the cap is reached.
    pub fn next_look(&self, look: Look) -> Option<Look> {
        let number = look.number + 1;
        let error_rate = (1.0 - FIRST_LOOK_SHARE) * self.error_rate / (1u64 << number) as f64;
        (look.trials < self.cap).then(|| Look {
            trials: self.cap.min((look.trials as f64 * GROWTH) as u64),
            error_rate,
            number,
        })
    }

    pub fn is_met(&self, estimate: Estimate) -> bool {
        estimate.half_width() <= self.allowed(estimate.value).unwrap_or(-1.0)
    }

    pub fn is_met_absolutely(&self, estimate: Estimate) -> bool {
        self.half_width.is_some_and(|half_width| estimate.half_width() <= half_width)
    }

    /// A fixed number of trials that meets the target for every chance, whatever it is.
    pub fn trials_for_any_chance(&self) -> Option<u64> {
        self.half_width
            .map(|half_width| trials_for_half_width(half_width.min(0.5), 0.5, self.error_rate))
    }

    /// A rough number of trials that meets the target for any mean within `bounds`.
    pub fn trials_for_any_mean(&self, bounds: Bounds) -> Option<u64> {
        let z = normal::quantile(self.error_rate / 2.0);
        self.half_width.map(|width| {
            trials_for_mean(bounds.scale.powi(2), width / bounds.unit, bounds, z) as u64
        })
    }

    /// The position of the hardest of `samples`, and a cap at which it would very likely meet the
    /// target. There is none for a row that may be 0.
    pub fn shortfall(&self, samples: &[Sample], trials: u64) -> (usize, Option<u64>) {
        let sample_sizes =
            self.sample_sizes(samples, trials, FIRST_LOOK_SHARE * self.error_rate, self.error_rate);
        let hardest = (0..sample_sizes.len())
            .rev()
            .max_by(|&a, &b| sample_sizes[a].max.total_cmp(&sample_sizes[b].max));
        let hardest = hardest.unwrap_or(0);
        (
            hardest,
            sample_sizes
                .get(hardest)
                .filter(|sample_size| sample_size.max < 1e18)
                .map(|sample_size| sample_size.max as u64),
        )
    }

    /// The half-width that meets the target around `value`. A relative target is never met at 0.
    fn allowed(&self, value: f64) -> Option<f64> {
        let relative =
            self.relative_error.map(|share| share * value.abs()).filter(|&width| width > 0.0);
        [self.half_width, relative].into_iter().flatten().reduce(f64::max)
    }
}

#[cfg(test)]
mod tests;
