//! What an experiment estimates.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::stats::Bounds;

/// One thing to estimate: a row of `estimates.csv`.
#[derive(Debug, Clone, PartialEq)]
pub struct Estimand {
    pub metric: Arc<str>,
    pub subject: Arc<str>,
    pub target: Arc<str>,
    pub kind: Kind,
    /// The position of its condition, if it counts only the trials in which one holds.
    pub given: Option<usize>,
}

impl Estimand {
    pub fn chance(metric: impl Into<Arc<str>>) -> Self {
        Self {
            metric: metric.into(),
            subject: Arc::default(),
            target: Arc::default(),
            kind: Kind::Chance,
            given: None,
        }
    }

    /// Sets who or what the estimand is about.
    #[must_use]
    pub fn subject(self, subject: impl Into<Arc<str>>) -> Self {
        Self { subject: subject.into(), ..self }
    }

    /// Sets the other party or the outcome, where the estimand is one cell of a matrix.
    #[must_use]
    pub fn target(self, target: impl Into<Arc<str>>) -> Self {
        Self { target: target.into(), ..self }
    }

    /// The subject and the target.
    pub fn names(&self) -> String {
        format!("{} {}", self.subject, self.target).trim().into()
    }

    /// The metric, the subject and the target.
    pub fn label(&self) -> String {
        format!("{} {}", self.metric, self.names()).trim_end().into()
    }

    pub fn is_chance(&self) -> bool {
        matches!(self.kind, Kind::Chance | Kind::Rare { .. } | Kind::Other { .. })
    }

    /// Whether it comes from a histogram, and not from a sum.
    pub fn is_quantile(&self) -> bool {
        matches!(self.kind, Kind::Quantile { .. } | Kind::RangeEnd { .. })
    }

    pub fn has_variance(&self) -> bool {
        !matches!(self.kind, Kind::Mean(Bounds { has_variance: false, .. }))
    }

    /// Whether `other` is this estimand at another point of a sweep.
    pub fn is_same(&self, other: &Self) -> bool {
        self.key() == other.key()
    }

    /// The names by which it is found at another point of a sweep.
    pub fn key(&self) -> [&str; 3] {
        [&self.metric, &self.subject, &self.target]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Chance,
    /// A chance whose hits have weights.
    Rare {
        is_reached: bool,
    },
    /// The chance of none of these rows, which exclude each other.
    Other {
        start: usize,
        end: usize,
    },
    Mean(Bounds),
    /// The least value that reaches `level`, in the histogram at this position.
    Quantile {
        level: f64,
        histogram: usize,
    },
    /// One end of the range of an uncertain chance, whose scenarios are in this histogram.
    RangeEnd {
        is_high: bool,
        histogram: usize,
    },
}

impl Kind {
    /// The error of a game that takes a mean for a chance, or the reverse.
    pub(crate) fn kind_mismatch(metric: &str, is_mean: bool) -> Error {
        let [kind, other] = if is_mean { ["mean", "chance"] } else { ["chance", "mean"] };
        Error::input(format!("`{metric}` is a {kind}, but the game counts it as a {other}"))
            .help("count a chance with `hit`, and a mean with `record`")
    }
}
