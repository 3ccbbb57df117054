//! The shapes that the terminal and the page both arrange rows in.

use oddsworks_core::rows::{Content, Group, Part, Shape};
use oddsworks_core::study::{Finding, Outcome};
use oddsworks_core::text::{counted, grouped, rounded};

/// The points of each sweep, together.
pub fn groups(outcomes: &[Outcome]) -> impl Iterator<Item = &[Outcome]> {
    outcomes.chunk_by(|a, b| a.experiment.name == b.experiment.name)
}

/// The findings of one metric, with what its game says of them.
#[derive(Clone, Copy)]
pub struct MetricView<'a> {
    pub outcome: &'a Outcome,
    pub group: &'a Group,
    pub findings: &'a [Finding],
}

/// One of those findings.
#[derive(Clone, Copy)]
pub struct RowView<'a> {
    pub outcome: &'a Outcome,
    pub group: &'a Group,
    pub finding: &'a Finding,
}

impl<'a> MetricView<'a> {
    pub fn rows(self) -> impl Iterator<Item = RowView<'a>> + Clone {
        let Self { outcome, group, findings } = self;
        findings.iter().map(move |finding| RowView { outcome, group, finding })
    }

    pub fn is_ranges(self) -> bool {
        matches!(self.group.content, Content::Ranges(_))
    }

    pub fn is_quantiles(self) -> bool {
        matches!(self.group.content, Content::Part(Part::Quantile, _))
    }

    /// Whether it is the `_exactly`, the `_at_least` or the `_quantile` of a distribution, or the
    /// `_range` of a chance.
    pub fn is_part(self) -> bool {
        matches!(self.group.content, Content::Part(..) | Content::Ranges(_))
    }

    /// Whether the findings are chances, or their derivatives, by subject and target.
    pub fn is_matrix(self) -> bool {
        self.group.labels.shape != Shape::List && matches!(self.group.content, Content::Chances)
            || self.is_derivatives()
    }

    pub fn is_derivatives(self) -> bool {
        self.group.metric.derivative_by.is_some()
    }

    pub fn is_contests(self) -> bool {
        self.is_matrix() && self.group.labels.shape == Shape::Contests
    }

    pub fn never_happened(self) -> bool {
        self.findings.iter().all(|finding| finding.hits == Some(0))
    }

    pub fn has_focus(self) -> bool {
        self.findings.iter().any(|finding| finding.is_in_focus)
    }

    /// One over the number of targets, where each subject has exactly one of them in a trial.
    pub fn even_share(self) -> Option<f64> {
        let targets = self.group.labels.targets.len();
        let is_shared_out = |findings: &[Finding]| {
            findings.iter().map(|finding| finding.hits).sum::<Option<u64>>()
                == Some(self.outcome.trials)
        };
        let has_targets =
            targets > 1 && matches!(self.group.labels.shape, Shape::Grid | Shape::List);
        (has_targets && !self.is_part() && self.findings.chunks(targets).all(is_shared_out))
            .then(|| 1.0 / targets as f64)
    }

    pub fn cell(self, subject: usize, target: usize) -> Option<RowView<'a>> {
        let finding = &self.findings[self.group.labels.row(subject, target)?];
        Some(RowView { outcome: self.outcome, group: self.group, finding })
    }

    /// Returns all the rows in their order. If there are more than `max`, it returns up to
    /// `max_leading` leading rows, and then the highest and the lowest few in descending order.
    pub fn prominent(self, max: usize, max_leading: usize) -> Vec<RowView<'a>> {
        let mut rows = Vec::from_iter(self.rows());
        if rows.len() <= max {
            return rows;
        }
        sort_descending(&mut rows);
        let middle = max - max / 4..rows.len() - max / 4;
        let mut leading = 0;
        let kept = rows.into_iter().enumerate().filter(|(rank, row)| {
            leading += usize::from(row.leads());
            !middle.contains(rank) || row.leads() && leading <= max_leading
        });
        kept.map(|(_, row)| row).collect()
    }
}

impl RowView<'_> {
    pub fn value(self) -> f64 {
        self.finding.estimate.value
    }

    /// Whether it is in focus, or about a subject that the sweep moves.
    pub fn leads(self) -> bool {
        let estimand = &self.finding.estimand;
        let is_pair = self.group.labels.shape == Shape::Pairs;
        self.finding.is_in_focus
            || is_moved(self.outcome, &estimand.subject)
            || is_pair && is_moved(self.outcome, &estimand.target)
    }
}

/// Whether a swept key is the entry of `subject` in a table.
pub fn is_moved(outcome: &Outcome, subject: &str) -> bool {
    let mut entries = outcome.experiment.swept.iter().filter_map(|swept| swept.key.split_once('.'));
    entries.any(|(_, entry)| entry == subject)
}

pub fn sort_descending(rows: &mut [RowView]) {
    rows.sort_by(|a, b| b.value().total_cmp(&a.value()));
}

/// Metrics with a row that `focus` names come first, and then those with chosen `values`.
pub fn metrics(outcome: &Outcome) -> Vec<MetricView<'_>> {
    let view =
        |group| MetricView { outcome, group, findings: &outcome.findings[group.rows.clone()] };
    let mut metrics = Vec::from_iter(outcome.rows.counted().iter().map(view));
    let settings = &outcome.experiment.settings;
    metrics.sort_by_cached_key(|metric| {
        let is_named =
            metric.findings.iter().any(|finding| settings.is_in_focus(&finding.estimand));
        [!is_named, !metric.has_focus()]
    });
    metrics
}

/// The one row that a decision goes by.
pub fn deciding_row(outcome: &Outcome) -> Option<RowView<'_>> {
    let settings = &outcome.experiment.settings;
    let rows = metrics(outcome).into_iter().flat_map(MetricView::rows);
    let mut rows = rows.filter(|row| !row.finding.estimand.is_quantile());
    rows.find(|row| settings.focus.is_empty() || settings.is_in_focus(&row.finding.estimand))
}

/// The game, the trials, the seed and the precision of an experiment, over all its `points`.
pub fn run_details(points: &[Outcome]) -> String {
    let first = &points[0];
    let mut parts = vec![first.experiment.setup.name.to_string()];
    let trials = points.iter().map(|point| point.trials);
    let max = trials.clone().max().unwrap_or_default();
    let trials = match trials.min().filter(|&min| min < max) {
        Some(min) => format!("{} to {} trials", grouped(min), grouped(max)),
        None => counted(max, "trial"),
    };
    let trials = if first.search().is_some() { trials + " at the solution" } else { trials };
    parts.push(match points.len() {
        1 => trials,
        count => format!("{} of {trials}", counted(count, "point")),
    });
    let seed = first.experiment.settings.seed;
    if points.iter().all(|point| point.experiment.settings.seed == seed) {
        parts.push(format!("seed {seed}"));
    }
    let precision = super::precision(first);
    if points.iter().all(|point| super::precision(point) == precision) {
        parts.extend(precision);
    }
    parts.join(", ")
}

/// The confidence level, such as `95%`.
pub fn confidence(outcome: &Outcome) -> String {
    format!("{}%", rounded(100.0 * outcome.experiment.settings.confidence, 12))
}

/// Up to `max` of `count` indices, evenly spread, with the first and the last.
pub fn evenly(count: usize, max: usize) -> Vec<usize> {
    if count <= max {
        (0..count).collect()
    } else {
        (0..max).map(|step| step * (count - 1) / (max - 1).max(1)).collect()
    }
}

/// The indices of `evenly`, and up to as many again that are `wanted`, in ascending order.
pub fn evenly_with(count: usize, max: usize, wanted: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut indices = evenly(count, max);
    indices.extend((0..count).filter(|&index| wanted(index)).take(max));
    indices.sort_unstable();
    indices.dedup();
    indices
}
