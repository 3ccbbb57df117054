//! A distribution's rows, gathered by subject.

use crate::contract::{Content, Metric, Part, Percentiles};
use crate::study::{Finding, Outcome};

/// The distribution of one row of a mean.
#[derive(Clone)]
pub struct DistributionView<'a> {
    pub metric: &'static Metric,
    pub subject: &'a str,
    pub percentiles: &'a Percentiles,
    /// Ascending, with a finding each in the parts that are measured.
    pub values: Vec<f64>,
    pub exactly: &'a [Finding],
    pub at_least: &'a [Finding],
}

impl<'a> DistributionView<'a> {
    pub fn findings(&self) -> impl Iterator<Item = &'a Finding> + use<'a> {
        self.exactly.iter().chain(self.at_least)
    }

    /// Whether the config chose the values, and not the game.
    pub fn has_chosen_values(&self) -> bool {
        !self.percentiles.tails.iter().map(|tail| tail.value).eq(self.values.iter().copied())
    }
}

/// For each mean whose distribution is measured, that of each of its rows.
pub fn distributions(outcome: &Outcome) -> Vec<Vec<DistributionView<'_>>> {
    let layout = &outcome.layout;
    let by_subject = |position: usize| {
        let distribution = &layout.distributions()[position];
        let findings_of = |part: Part| {
            let group = layout.groups().iter().find(
                |group| matches!(group.content, Content::Part(own, at) if own == part && at == position),
            );
            group.map_or(&[][..], |group| &outcome.findings[group.rows.clone()])
        };
        let [exactly, at_least] = Part::BOTH.map(findings_of);
        let axes = distribution.axes.iter().zip(&outcome.percentiles[position]).enumerate();
        let views = axes.filter_map(|(row, (axis, percentiles))| {
            let rows = distribution.points_before(row)..distribution.points_before(row + 1);
            let [exactly, at_least] =
                [exactly, at_least].map(|all| all.get(rows.clone()).unwrap_or_default());
            Some(DistributionView {
                metric: distribution.metric,
                subject: &exactly.first().or(at_least.first())?.quantity.subject,
                percentiles,
                values: axis.points.iter().map(|point| point.value).collect(),
                exactly,
                at_least,
            })
        });
        views.collect()
    };
    (0..layout.distributions().len()).map(by_subject).collect()
}
