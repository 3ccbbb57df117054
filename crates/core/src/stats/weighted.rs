//! A chance that is estimated by importance sampling, and whether its weights can be trusted.

use serde::{Deserialize, Serialize};

use super::{Estimate, clopper_pearson, normal};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Weighted {
    pub trials: u64,
    /// The mean weight, where a trial without the event has none.
    pub mean: f64,
    /// Kish's effective sample size: the number of equal weights that would vary as much.
    pub effective_trials: f64,
    /// The largest weight, as a share of their sum.
    pub largest_share: f64,
    /// The hits and the trials among those that were not tilted.
    pub plain: [u64; 2],
    /// Whether the tilts are known to reach every likely way for the event to happen.
    pub is_reached: bool,
}

impl Weighted {
    pub const MIN_EFFECTIVE_TRIALS: f64 = 1_000.0;
    pub const MAX_SHARE: f64 = 0.01;

    pub fn is_trusted(&self) -> bool {
        self.effective_trials >= Self::MIN_EFFECTIVE_TRIALS
            && self.largest_share <= Self::MAX_SHARE
            && self.is_reached
    }

    /// The variance of one trial, over the square of the mean.
    pub fn relative_variance(&self) -> f64 {
        (self.trials as f64 / self.effective_trials - 1.0).max(0.0)
    }

    /// How far weights too rare to appear can move the mean, as a share of it, at the normal quantile
    /// `z`. As for any mean, it goes by the largest.
    pub fn tail_allowance(&self, z: f64) -> f64 {
        4.0 * z * z * self.largest_share
    }

    /// A normal interval, which allows for a few more of the largest weight. Its lower end survives a
    /// way that was never played. Unless the weights can be trusted, its upper end is that of the plain trials.
    pub fn estimate(&self, error_rate: f64) -> Estimate {
        let (value, z) = (self.mean.min(1.0), normal::quantile(error_rate / 2.0));
        let std_error =
            self.mean * (self.relative_variance().min(f64::MAX) / self.trials as f64).sqrt();
        let half_width = (z * std_error).max(self.tail_allowance(z) * self.mean);
        if self.is_trusted() {
            return Estimate {
                value,
                std_error,
                low: (value - half_width).max(0.0),
                high: (value + half_width).min(1.0),
            };
        }
        let [hits, trials] = self.plain;
        let high = if trials > 0 { clopper_pearson(hits, trials, error_rate).high } else { 1.0 };
        Estimate {
            value,
            std_error: f64::NAN,
            low: (value - z * std_error).max(0.0),
            high: high.max(value),
        }
    }

    /// The z-test, with the same guard as that of a mean.
    pub fn p_value(&self, exact: f64) -> f64 {
        let error = (exact / self.mean - 1.0).abs().max(1e-300);
        let variance = self.relative_variance() / self.trials as f64;
        2.0 * normal::tail(error / variance.max(8.0 * self.largest_share * error).sqrt())
    }
}
