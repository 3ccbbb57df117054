//! What an experiment estimates.

use std::sync::Arc;

use crate::error::Error;
use crate::stats::Bounds;

/// One thing to estimate: a row of `estimates.csv`.
///
/// ```
/// use oddsworks::Quantity;
///
/// let a_beats_b = Quantity::chance("win").subject("A").target("B");
/// let turns = Quantity::mean("turns", 50.0);
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Quantity {
    pub(crate) metric: Arc<str>,
    pub(crate) subject: Arc<str>,
    pub(crate) target: Arc<str>,
    pub(crate) kind: Kind,
}

impl Quantity {
    /// The chance of an event, counted with [`Tally::hit`](crate::Tally::hit).
    pub fn chance(metric: impl Into<Arc<str>>) -> Self {
        Self {
            metric: metric.into(),
            subject: Arc::default(),
            target: Arc::default(),
            kind: Kind::Chance,
        }
    }

    /// The mean of a whole number, counted with [`Tally::record`](crate::Tally::record).
    ///
    /// `scale` is roughly how far one trial can land from the mean: the range of a bounded value,
    /// or a few times the mean of a waiting time. On few trials it keeps the interval wide
    /// enough and the audit from raising false alarms. On many it has no effect.
    pub fn mean(metric: impl Into<Arc<str>>, scale: f64) -> Self {
        let kind =
            Kind::Mean(Bounds { scale, least: f64::NEG_INFINITY, most: f64::INFINITY, unit: 1.0 });
        Self { kind, ..Self::chance(metric) }
    }

    /// Who or what the quantity is about.
    #[must_use]
    pub fn subject(self, subject: impl Into<Arc<str>>) -> Self {
        Self { subject: subject.into(), ..self }
    }

    /// The other party, or the outcome, where the quantity is one cell of a matrix.
    #[must_use]
    pub fn target(self, target: impl Into<Arc<str>>) -> Self {
        Self { target: target.into(), ..self }
    }

    /// The subject and the target.
    pub(crate) fn names(&self) -> String {
        format!("{} {}", self.subject, self.target).trim().into()
    }

    pub(crate) fn is_chance(&self) -> bool {
        self.kind == Kind::Chance
    }

    /// Whether `other` is this quantity at another point of a sweep.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        (&self.metric, &self.subject, &self.target)
            == (&other.metric, &other.subject, &other.target)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Chance,
    Mean(Bounds),
}

impl Kind {
    /// The error of a game that takes a mean for a chance, or the reverse.
    pub(super) fn confusion(metric: &str, is_mean: bool) -> Error {
        let [kind, other] = if is_mean { ["mean", "chance"] } else { ["chance", "mean"] };
        Error::input(format!("`{metric}` is a {kind}, but the game counts it as a {other}"))
            .help("count a chance with `hit`, and a mean with `record`")
    }
}
