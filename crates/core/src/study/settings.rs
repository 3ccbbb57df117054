//! How an experiment is played, whatever its game. The tallies file stores it as it is.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Choose, Seek, Swept};
use crate::limits;
use crate::rows::{Estimand, Kind};
use crate::stats::Target;

const DEFAULT_TRIALS: u64 = 1_000_000;
/// A row that is exactly on the value that is sought never leaves it, so probes always have a cap.
/// With whole numbers that is common, as for a chance of a half on a die.
const PROBE_TRIALS: u64 = 10_000_000_000;
const WHOLE_PROBE_TRIALS: u64 = 100_000_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub seed: u64,
    pub trials: Option<u64>,
    pub confidence: f64,
    pub exact: bool,
    pub half_width: Option<f64>,
    pub relative_error: Option<f64>,
    /// It is empty if the config gives no focus.
    pub focus: Arc<[Focus]>,
    pub simultaneous: bool,
    #[serde(default)]
    pub rare: bool,
    /// The number of rows in the whole sweep.
    pub family: usize,
    /// The values of some swept keys at the points that the others are compared with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Arc<[Swept]>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choose: Option<Choose>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seek: Option<Arc<Seek>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            trials: None,
            confidence: 0.95,
            exact: true,
            half_width: None,
            relative_error: None,
            focus: Arc::default(),
            simultaneous: false,
            rare: false,
            family: 1,
            baseline: None,
            choose: None,
            seek: None,
        }
    }
}

impl Settings {
    pub fn fixed_trials(&self) -> u64 {
        self.trials.unwrap_or(DEFAULT_TRIALS)
    }

    /// The error rate of each interval.
    pub fn error_rate(&self) -> f64 {
        (1.0 - self.confidence) / if self.simultaneous { self.family as f64 } else { 1.0 }
    }

    pub fn target(&self) -> Option<Target> {
        let Self { half_width, relative_error, .. } = *self;
        let (error_rate, cap) = (self.error_rate(), self.max_trials());
        let target = Target { half_width, relative_error, error_rate, cap };
        half_width.or(relative_error).map(|_| target)
    }

    /// The key by which the counts decide how many trials are played, if there is one.
    pub fn stopping_key(&self) -> Option<&'static str> {
        let keys = [
            self.half_width.map(|_| "half_width"),
            self.relative_error.map(|_| "relative_error"),
            self.choose.map(|_| "choose"),
            self.seek.as_ref().map(|_| "seek"),
        ];
        keys.into_iter().flatten().next()
    }

    pub fn max_trials(&self) -> u64 {
        self.trials.unwrap_or(match self.seek.as_deref() {
            Some(Seek { is_whole: true, .. }) => WHOLE_PROBE_TRIALS,
            Some(_) => PROBE_TRIALS,
            None if self.rare => self.relative_error.map_or(DEFAULT_TRIALS, rare_cap),
            None if self.stopping_key().is_some() => limits::TRIALS.max(),
            None => DEFAULT_TRIALS,
        })
    }

    pub fn is_in_focus(&self, estimand: &Estimand) -> bool {
        self.focus.iter().any(|focus| focus.matches(estimand))
    }

    /// Whether a precision target applies to `estimand`.
    pub fn is_targeted(&self, estimand: &Estimand) -> bool {
        if estimand.is_quantile() || matches!(estimand.kind, Kind::Other { .. }) {
            return false;
        }
        if self.focus.is_empty() {
            return estimand.is_chance() || self.relative_error.is_some();
        }
        self.is_in_focus(estimand)
    }
}

/// Ten million trials for 1%. Weights that need more are too uneven to be worth waiting for.
fn rare_cap(relative_error: f64) -> u64 {
    ((1e3 / relative_error / relative_error).round() as u64)
        .clamp(DEFAULT_TRIALS, limits::TRIALS.max())
}

/// Picks out rows by any of their three names, as the CSV spells them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Focus {
    pub metric: Option<Arc<str>>,
    pub subject: Option<Arc<str>>,
    pub target: Option<Arc<str>>,
}

impl Focus {
    pub fn matches(&self, estimand: &Estimand) -> bool {
        let fits =
            |wanted: &Option<Arc<str>>, name| wanted.as_ref().is_none_or(|wanted| wanted == name);
        fits(&self.metric, &estimand.metric)
            && fits(&self.subject, &estimand.subject)
            && fits(&self.target, &estimand.target)
    }
}
