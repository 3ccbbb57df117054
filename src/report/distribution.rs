//! A distribution's rows, gathered by subject.

use super::view::{self, MetricView, RowView};
use super::wording::Wording;
use crate::contract::{Content, Metric, Part, Percentiles};
use crate::study::Outcome;

/// The distribution of one row of a mean.
#[derive(Clone)]
pub struct DistributionView<'a> {
    pub metric: &'static Metric,
    pub subject: &'a str,
    pub percentiles: &'a Percentiles,
    /// Ascending, with a row each in the parts that are measured.
    pub values: Vec<f64>,
    pub exactly: Vec<RowView<'a>>,
    pub at_least: Vec<RowView<'a>>,
}

impl<'a> DistributionView<'a> {
    pub fn rows(&self) -> impl Iterator<Item = RowView<'a>> {
        self.exactly.iter().chain(&self.at_least).copied()
    }

    /// Whether the config chose the values, and not the game.
    pub fn has_chosen_values(&self) -> bool {
        !self.percentiles.tails.iter().map(|tail| tail.value).eq(self.values.iter().copied())
    }

    /// Whether `other` is this distribution at another point of a sweep.
    pub fn is_same(&self, other: &Self) -> bool {
        self.metric.name == other.metric.name && self.subject == other.subject
    }

    /// `total (A)`.
    pub fn name(&self, wording: &Wording) -> String {
        self.with_subject(self.metric.name, wording)
    }

    /// `total of a roll (A)`.
    pub fn meaning(&self, wording: &Wording) -> String {
        self.with_subject(self.metric.meaning, wording)
    }

    fn with_subject(&self, text: &str, wording: &Wording) -> String {
        match self.subject {
            "" => text.into(),
            subject => format!("{text} ({})", wording.subject(subject)),
        }
    }
}

/// For each mean whose distribution is measured, that of each of its rows.
pub fn distributions(outcome: &Outcome) -> Vec<Vec<DistributionView<'_>>> {
    let metrics = view::metrics(outcome);
    let by_subject = |position: usize| {
        let distribution = &outcome.layout.distributions()[position];
        let rows_of = |part: Part| {
            let is_it = move |metric: &&MetricView| matches!(metric.group.content, Content::Part(own, at) if own == part && at == position);
            metrics.iter().filter(is_it).flat_map(|metric| metric.rows())
        };
        let mut exactly = rows_of(Part::Exactly);
        let mut at_least = rows_of(Part::AtLeast);
        let axes = distribution.axes.iter().zip(&outcome.percentiles[position]);
        let views = axes.filter_map(|(axis, percentiles)| {
            let exactly = Vec::from_iter(exactly.by_ref().take(axis.points.len()));
            let at_least = Vec::from_iter(at_least.by_ref().take(axis.points.len()));
            Some(DistributionView {
                metric: distribution.metric,
                subject: &exactly.first().or(at_least.first())?.finding.quantity.subject,
                percentiles,
                values: axis.points.iter().map(|point| point.value).collect(),
                exactly,
                at_least,
            })
        });
        views.collect()
    };
    (0..outcome.layout.distributions().len()).map(by_subject).collect()
}

/// The `subjects` with a row that leads, and then the first of the others until there are `enough`.
pub fn prominent<'v, 'a>(
    subjects: &'v [DistributionView<'a>],
    enough: usize,
) -> Vec<&'v DistributionView<'a>> {
    let (mut shown, others): (Vec<_>, Vec<_>) =
        subjects.iter().partition(|subject| subject.rows().any(RowView::leads));
    shown.extend(others.into_iter().take(enough.saturating_sub(shown.len())));
    shown
}
