//! Takes the noise of the scenarios' own trials out of the ends of a range.

use crate::engine::Histogram;
use crate::rows::SCENARIO_TRIALS;
use crate::stats::{Estimate, normal_quantile};

/// With fewer hits or misses, or less of the spread left, an end also goes by a fitted law.
const FEW_HITS: f64 = 20.0;
const MOSTLY_NOISE: f64 = 0.8;

/// The scenarios' rates spread wider than their chances, by the noise of their own trials. On
/// Anscombe's arcsine scale that noise has one variance, so it can be taken out of the total.
pub struct Noise {
    mean: f64,
    /// The share of each distance from the mean that is not noise.
    kept: f64,
    /// The number of scenarios, and the mean and the second and fourth central moments of their hits.
    count: f64,
    moments: [f64; 3],
}

impl Noise {
    const TRIALS: f64 = SCENARIO_TRIALS as f64;

    pub fn of(histogram: &Histogram) -> Self {
        let count: f64 = histogram.bins().map(|bin| bin.trials as f64).sum();
        let average = |of: &dyn Fn(f64) -> f64| {
            histogram.bins().map(|bin| bin.trials as f64 * of(bin.min as f64)).sum::<f64>() / count
        };
        let mean = average(&|hits| Self::angle(hits / Self::TRIALS));
        let variance = average(&|hits| (Self::angle(hits / Self::TRIALS) - mean).powi(2));
        let kept = (1.0 - 1.0 / (4.0 * Self::TRIALS + 2.0) / variance).max(0.0).sqrt();
        let hits = average(&|hits| hits);
        let [second, fourth] = [2, 4].map(|power| average(&|own| (own - hits).powi(power)));
        Self { mean, kept, count, moments: [hits, second, fourth] }
    }

    fn angle(rate: f64) -> f64 {
        libm::asin(((rate * Self::TRIALS + 0.375) / (Self::TRIALS + 0.75)).sqrt())
    }

    fn removed(&self, rate: f64) -> f64 {
        let angle = self.mean + self.kept * (Self::angle(rate) - self.mean);
        let hits = libm::sin(angle).powi(2) * (Self::TRIALS + 0.75) - 0.375;
        // Rounding must not move a certainty.
        (hits * 1e6).round() / 1e6 / Self::TRIALS
    }

    /// The quantile at `level` of a gamma law with the chances' mean and variance, by Wilson and
    /// Hilferty's cube. Both are taken two standard errors outwards. `from_top` fits it to the misses.
    fn fitted(&self, level: f64, from_top: bool) -> f64 {
        let [hits, second, fourth] = self.moments;
        let (mean, level) =
            if from_top { (Self::TRIALS - hits, 1.0 - level) } else { (hits, level) };
        let z = normal_quantile(level.min(1.0 - level)).copysign(level - 0.5);
        let error = |variance: f64| 2.0 * (variance.max(1.0 / self.count) / self.count).sqrt();
        let variance =
            second - mean * (1.0 - mean / Self::TRIALS) + error(fourth - second * second);
        let mean = (mean + error(second).copysign(z)).max(f64::EPSILON);
        // Past this spread the cube would turn back.
        let spread =
            (variance.max(0.0) / (mean * mean)).min(if z > 0.0 { z * z } else { f64::MAX });
        let end =
            mean * (1.0 - spread / 9.0 + z * spread.sqrt() / 3.0).max(0.0).powi(3) / Self::TRIALS;
        (if from_top { 1.0 - end } else { end }).clamp(0.0, 1.0)
    }

    /// The end at `level`. The correction is approximate, so its interval allows for half of it, and for one hit.
    pub fn corrected(&self, raw: Estimate, level: f64) -> Estimate {
        let (mut value, one_hit) = (self.removed(raw.value), 1.0 / Self::TRIALS);
        let doubt = (value - raw.value).abs() / 2.0 + one_hit;
        let is_rough =
            raw.value.min(1.0 - raw.value) < FEW_HITS * one_hit || self.kept < MOSTLY_NOISE;
        if is_rough {
            let fitted = self.fitted(level, raw.value > 0.5);
            value = if level < 0.5 { value.min(fitted) } else { value.max(fitted) };
        }
        let low = if raw.low > 0.0 { self.removed(raw.low) - doubt } else { 0.0 };
        let high = if raw.high < 1.0 { self.removed(raw.high) + doubt } else { 1.0 };
        Estimate {
            value,
            low: low.min(value - one_hit).max(0.0),
            high: high.max(value + one_hit).min(1.0),
            ..raw
        }
    }
}
