//! The sample size that a target needs. An error here affects only the cost, and never the coverage.

use super::{Sample, Target};
use crate::stats::{Bounds, Estimate, IntervalCache, Moments, Weighted, clopper_pearson, normal};

/// The range of sample sizes that a row may need, going by a pilot sample.
#[derive(Debug, Clone, Copy)]
pub struct SampleSize {
    pub min: f64,
    pub max: f64,
}

impl Target {
    /// The sample sizes for a look at `error_rate`, from intervals at `pilot_error_rate` around `samples`.
    /// Those with fewer than all the `trials` are conditional.
    pub(super) fn sample_sizes(
        &self,
        samples: &[Sample],
        trials: u64,
        error_rate: f64,
        pilot_error_rate: f64,
    ) -> Vec<SampleSize> {
        let z = normal::quantile(error_rate / 2.0);
        let mut intervals = IntervalCache::default();
        let mut own_trials = |sample: &Sample| match *sample {
            _ if sample.trials() == 0 => SampleSize { min: 0.0, max: f64::INFINITY },
            Sample::Chance { .. } => {
                self.sample_size_for_chance(sample.estimate(pilot_error_rate, &mut intervals), z)
            }
            Sample::Mean(moments, bounds) => self.sample_size_for_mean(moments, bounds, z),
            Sample::Weighted(weighted) => self.sample_size_for_weights(weighted, z),
        };
        let sample_size = |sample: &Sample| match own_trials(sample) {
            own if sample.trials() == trials => own,
            SampleSize { min, max } => {
                let share = clopper_pearson(sample.trials(), trials, pilot_error_rate);
                SampleSize { min: min / share.high, max: max / share.low }
            }
        };
        samples.iter().map(sample_size).collect()
    }

    fn sample_size_for_chance(&self, Estimate { low, high, .. }: Estimate, z: f64) -> SampleSize {
        // An exact interval is wider than a normal one by up to this much, divided by the trials.
        let excess = 1.0 + z * z / 4.0;
        let trials = |chance: f64| match self.allowed(chance) {
            Some(width) => (z * z * chance * (1.0 - chance) / width + excess) / width,
            None => f64::INFINITY,
        };
        // The size peaks at 1/2, or where the relative bound takes over from the absolute one.
        let peak = self.relative_error.map_or(0.5, |share| self.half_width.unwrap_or(0.0) / share);
        SampleSize {
            min: trials(low).min(trials(high)),
            max: trials(peak.min(0.5).clamp(low, high)),
        }
    }

    fn sample_size_for_weights(&self, weighted: Weighted, z: f64) -> SampleSize {
        let Weighted { trials, mean, effective_trials, largest_share, .. } = weighted;
        let Some(width) = self.allowed(mean).filter(|_| effective_trials >= 100.0) else {
            return SampleSize { min: 0.0, max: f64::INFINITY };
        };
        let share = width / mean;
        let to_be_trusted = (Weighted::MIN_EFFECTIVE_TRIALS / effective_trials)
            .max(largest_share / Weighted::MAX_SHARE)
            .max(weighted.tail_allowance(z) / share);
        let likely =
            (weighted.relative_variance() * (z / share).powi(2)).max(to_be_trusted * trials as f64);
        // The variance of skewed weights is far less sure than their mean.
        let margin = 1.0 + 10.0 / effective_trials.sqrt();
        SampleSize { min: likely / margin, max: likely * margin }
    }

    fn sample_size_for_mean(&self, moments: Moments, bounds: Bounds, z: f64) -> SampleSize {
        let count = moments.trials as f64;
        let size = moments.mean().abs();
        // `max` ignores the NaN variance of a single trial.
        let variance = moments.variance().max(0.0);
        let trials = |size: f64| match self.allowed(size * bounds.unit) {
            Some(width) => trials_for_mean(variance, width / bounds.unit, bounds, z),
            None => f64::INFINITY,
        };
        // Allow two standard errors of the mean, and of the variance if its tail is not heavy.
        let reach =
            if size == 0.0 { bounds.scale / count } else { 2.0 * (variance / count).sqrt() };
        let of_variance = 2.0 * (3.0 / count).sqrt();
        let likely = trials(size);
        if likely.is_infinite() {
            return SampleSize { min: trials(reach), max: likely };
        }
        let margin = |other: f64| 1.0 + of_variance.hypot(other - 1.0);
        SampleSize {
            min: likely / margin(likely / trials(size + reach)),
            max: likely * margin(trials((size - reach).max(0.0)) / likely),
        }
    }
}

/// `width` is in the mean's steps.
pub fn trials_for_mean(variance: f64, width: f64, bounds: Bounds, z: f64) -> f64 {
    // Student's quantile costs about z² / 2 trials more than the normal one.
    (z * z * (variance / (width * width) + 0.5) + 1.0).max(bounds.tail_allowance(z) / width)
}

/// The trials at which an interval around `chance` has this `half_width`. The number is
/// even, so that at 1/2 the interval measured is the widest there is.
pub fn trials_for_half_width(half_width: f64, chance: f64, error_rate: f64) -> u64 {
    let chance = chance.min(1.0 - chance);
    let enough = |pairs: u64| {
        let hits = (chance * (2 * pairs) as f64).ceil() as u64;
        clopper_pearson(hits, 2 * pairs, error_rate).half_width() <= half_width
    };
    let wald =
        normal::quantile(error_rate / 2.0).powi(2) * chance * (1.0 - chance) / half_width.powi(2);
    let mut few = 0;
    let mut plenty = (wald / 2.0 + 1.0 / half_width) as u64;
    while !enough(plenty) {
        (few, plenty) = (plenty, 2 * plenty);
    }
    while plenty - few > 1 {
        let middle = few.midpoint(plenty);
        *if enough(middle) { &mut plenty } else { &mut few } = middle;
    }
    2 * plenty
}
