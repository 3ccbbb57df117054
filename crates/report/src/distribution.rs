//! A distribution's rows, gathered by subject.

use oddsworks_core::rows::{Content, MetricText, Part};
use oddsworks_core::study::{Finding, Outcome};
use oddsworks_core::text::decimal;

use super::bulk::Bulk;
use super::digits::with_margin;
use super::view::{self, MetricView, RowView};
use super::wording::Wording;

/// The distribution of one row of a mean.
#[derive(Clone)]
pub struct DistributionView<'a> {
    pub metric: &'a MetricText,
    pub subject: &'a str,
    pub percentiles: &'a [Finding],
    pub bulk: Bulk,
    /// The values in ascending order. Each has a row in the parts that are measured.
    pub values: Vec<f64>,
    /// Whether the config chose the values, and not the game.
    pub has_chosen_values: bool,
    pub exactly: Vec<RowView<'a>>,
    pub at_least: Vec<RowView<'a>>,
}

impl<'a> DistributionView<'a> {
    pub fn rows(&self) -> impl Iterator<Item = RowView<'a>> {
        self.exactly.iter().chain(&self.at_least).copied()
    }

    /// The 5th percentile, the median and the 95th.
    pub fn three(&self) -> [String; 3] {
        [0, 1, 2].map(|at| &self.percentiles[at]).map(|finding| {
            let text = with_margin(finding, finding.estimate);
            match finding.exact.map(decimal).filter(|exact| *exact != text) {
                Some(exact) => format!("{text} (exactly {exact})"),
                None => text,
            }
        })
    }

    /// Whether `other` is this distribution at another point of a sweep.
    pub fn is_same(&self, other: &Self) -> bool {
        self.metric.name == other.metric.name && self.subject == other.subject
    }

    /// A short name, such as `total (A)`.
    pub fn name(&self, wording: &Wording) -> String {
        self.with_subject(&self.metric.name, wording)
    }

    /// A longer name, such as `total of a roll (A)`.
    pub fn meaning(&self, wording: &Wording) -> String {
        self.with_subject(&self.metric.meaning, wording)
    }

    fn with_subject(&self, text: &str, wording: &Wording) -> String {
        match self.subject {
            "" => text.into(),
            subject => format!("{text} ({})", wording.subject(subject)),
        }
    }
}

/// For each mean whose distribution is measured, the distribution of each of its rows.
pub fn distributions(outcome: &Outcome) -> Vec<Vec<DistributionView<'_>>> {
    let metrics = view::metrics(outcome);
    let by_subject = |position: usize| {
        let distribution = &outcome.rows.distributions[position];
        let rows_of = |part: Part| {
            let is_it = move |metric: &&MetricView| matches!(metric.group.content, Content::Part(own, at) if own == part && at == position);
            metrics.iter().filter(is_it).flat_map(|metric| metric.rows())
        };
        let mut exactly = rows_of(Part::Exactly);
        let mut at_least = rows_of(Part::AtLeast);
        let views = distribution.axes.iter().filter_map(|axis| {
            let exactly = Vec::from_iter(exactly.by_ref().take(axis.values.len()));
            let at_least = Vec::from_iter(at_least.by_ref().take(axis.values.len()));
            let first = *exactly.first().or(at_least.first())?;
            let name = Part::Quantile.name_for(&first.group.metric.name);
            let percentiles = outcome.percentiles.chunks(3).find(|all| {
                all[0].estimand.key()[..2] == [&name, &*first.finding.estimand.subject]
            })?;
            Some(DistributionView {
                bulk: Bulk::of(outcome, &percentiles[0]).unwrap_or_default(),
                metric: &first.group.metric,
                subject: &first.finding.estimand.subject,
                percentiles,
                values: axis.values.iter().map(|value| value.parse().unwrap_or(f64::NAN)).collect(),
                has_chosen_values: distribution.has_chosen_values,
                exactly,
                at_least,
            })
        });
        views.collect()
    };
    (0..outcome.rows.distributions.len()).map(by_subject).collect()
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
