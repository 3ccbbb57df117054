//! What an experiment estimates.

use std::sync::Arc;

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
    /// For a mean, the size of the largest likely surprise in one trial.
    pub(crate) scale: Option<f64>,
}

impl Quantity {
    /// The chance of an event, counted with [`Tally::hit`](crate::Tally::hit).
    pub fn chance(metric: impl Into<Arc<str>>) -> Self {
        Self { metric: metric.into(), subject: Arc::default(), target: Arc::default(), scale: None }
    }

    /// The mean of a whole number, counted with [`Tally::record`](crate::Tally::record).
    ///
    /// `scale` is roughly how far one trial can land from the mean: the range of a bounded value,
    /// or a few times the mean of a waiting time. It keeps the audit from raising false alarms on
    /// few trials, and has no effect on many.
    pub fn mean(metric: impl Into<Arc<str>>, scale: f64) -> Self {
        Self { scale: Some(scale), ..Self::chance(metric) }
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

    pub(crate) fn is_chance(&self) -> bool {
        self.scale.is_none()
    }

    /// Whether `other` is this quantity at another point of a sweep.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        (&self.metric, &self.subject, &self.target)
            == (&other.metric, &other.subject, &other.target)
    }

    /// This quantity for each of `subjects`.
    pub(crate) fn of_each(&self, subjects: &[Arc<str>]) -> Vec<Self> {
        subjects.iter().map(|subject| self.clone().subject(subject.clone())).collect()
    }

    /// This quantity for each of `subjects` and each rank among them, from 1.
    pub(crate) fn of_each_rank(&self, subjects: &[Arc<str>]) -> Vec<Self> {
        let ranks: Vec<Arc<str>> =
            (1..=subjects.len()).map(|rank| rank.to_string().into()).collect();
        let with_ranks =
            |each: Self| ranks.iter().map(move |rank| each.clone().target(rank.clone()));
        self.of_each(subjects).into_iter().flat_map(with_ranks).collect()
    }
}

/// Where the quantities of each of a game's `N` metrics start in its tally.
#[derive(Debug, Clone, Copy)]
pub struct Layout<const N: usize> {
    /// `None` for a metric that is not measured.
    pub starts: [Option<usize>; N],
    pub len: usize,
}

impl<const N: usize> Layout<N> {
    pub fn new(chosen: [bool; N], sizes: [usize; N]) -> Self {
        let mut len = 0;
        let starts = std::array::from_fn(|metric| {
            let start = chosen[metric].then_some(len)?;
            len += sizes[metric];
            Some(start)
        });
        Self { starts, len }
    }

    /// What `of_metric` gives for each measured metric, one after another.
    pub fn gather<T>(&self, of_metric: impl FnMut(usize) -> Vec<T>) -> Vec<T> {
        (0..N).filter(|&metric| self.starts[metric].is_some()).flat_map(of_metric).collect()
    }

    pub fn measures(&self, names: [&str; N]) -> String {
        self.gather(|metric| vec![names[metric]]).join(" ")
    }
}
