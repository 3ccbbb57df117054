//! The shapes that the terminal and the page both arrange rows in.

use crate::contract::{Content, Group, Shape};
use crate::study::{Finding, Outcome};
use crate::text::{decimal, grouped, rounded};

/// The points of each sweep, together.
pub fn groups(outcomes: &[Outcome]) -> impl Iterator<Item = &[Outcome]> {
    outcomes.chunk_by(|a, b| a.experiment.name == b.experiment.name)
}

/// The findings of one metric, with what its game says of them.
#[derive(Clone, Copy)]
pub struct MetricView<'a> {
    pub group: &'a Group,
    pub findings: &'a [Finding],
}

impl<'a> MetricView<'a> {
    /// Whether the findings are chances by subject and target.
    pub fn is_matrix(self) -> bool {
        self.group.labels.shape != Shape::List && matches!(self.group.content, Content::Chances)
    }

    /// All the findings in their order or, of more than `most`, the highest and the lowest few.
    pub fn extremes(self, most: usize) -> Vec<&'a Finding> {
        let mut findings = Vec::from_iter(self.findings);
        if findings.len() > most {
            findings.sort_by(|a, b| b.estimate.value.total_cmp(&a.estimate.value));
            findings.drain(most - most / 4..self.findings.len() - most / 4);
        }
        findings
    }

    pub fn cell(self, subject: usize, target: usize) -> Option<&'a Finding> {
        self.group.labels.row(subject, target).map(|row| &self.findings[row])
    }
}

/// All but the parts of distributions.
pub fn metrics(outcome: &Outcome) -> impl Iterator<Item = MetricView<'_>> {
    let groups = outcome.layout.groups().iter();
    let groups = groups.filter(|group| !matches!(group.content, Content::Part(..)));
    groups.map(|group| MetricView { group, findings: &outcome.findings[group.rows.clone()] })
}

/// The game, the trials and the seed.
pub fn particulars(outcome: &Outcome) -> String {
    let game = &outcome.experiment.setup.name;
    let seed = outcome.experiment.settings.seed;
    format!(
        "{game}, {} trial{}, seed {seed}",
        grouped(outcome.trials),
        if outcome.trials == 1 { "" } else { "s" }
    )
}

/// `95%`.
pub fn confidence(outcome: &Outcome) -> String {
    format!("{}%", rounded(100.0 * outcome.experiment.settings.confidence, 12))
}

/// `value` with the decimals that show an uncertainty of `half_width` to two digits.
pub fn to_precision(value: f64, half_width: f64) -> String {
    if !value.is_finite() {
        return "-".into();
    }
    if !half_width.is_normal() || value.abs() >= 1e15 {
        return decimal(value);
    }
    format!("{value:.*}", (1.0 - half_width.log10().floor()).clamp(0.0, 15.0) as usize)
}

/// Up to `most` of `count` indices, evenly spread, with the first and the last.
pub fn evenly(count: usize, most: usize) -> Vec<usize> {
    if count <= most {
        (0..count).collect()
    } else {
        (0..most).map(|step| step * (count - 1) / (most - 1)).collect()
    }
}
