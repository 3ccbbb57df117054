//! The shapes that the terminal and the page both arrange rows in.

use oddsworks_core::rows::{Content, Group, Kind, Part, Shape};
use oddsworks_core::study::{Difference, Finding, Outcome};
use oddsworks_core::text::rounded;

/// The points of each sweep, together.
pub fn groups(outcomes: &[Outcome]) -> impl Iterator<Item = &[Outcome]> {
    outcomes.chunk_by(is_one_sweep)
}

/// A library's caller may join two configs that use the same name.
pub fn is_one_sweep(a: &Outcome, b: &Outcome) -> bool {
    let [ours, theirs] = [a, b].map(|point| point.experiment.swept.iter().map(|swept| &swept.key));
    a.experiment.name == b.experiment.name && ours.eq(theirs)
}

/// The findings at one point that can share an axis, with what their game says of them.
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
    /// The chances of a distribution's values are too many, unless the config asks for them.
    pub fn rows(self) -> impl Iterator<Item = RowView<'a>> + Clone {
        let Self { outcome, group, findings } = self;
        let is_shown =
            move |finding: &&Finding| finding.is_in_focus || !self.is_part() || self.is_quantiles();
        findings.iter().filter(is_shown).map(move |finding| RowView { outcome, group, finding })
    }

    pub fn first(self) -> RowView<'a> {
        RowView { outcome: self.outcome, group: self.group, finding: &self.findings[0] }
    }

    /// What it goes by at every point of a sweep.
    pub fn key(self) -> [&'a str; 2] {
        let estimand = &self.findings[0].estimand;
        [&estimand.metric, if is_by_subject(self.group) { &estimand.subject } else { "" }]
    }

    pub fn is_ranges(self) -> bool {
        matches!(self.group.content, Content::Ranges(_))
    }

    pub fn is_part(self) -> bool {
        matches!(self.group.content, Content::Part(..))
    }

    pub fn is_quantiles(self) -> bool {
        matches!(self.findings[0].estimand.kind, Kind::Quantile { .. })
    }

    pub fn is_derivatives(self) -> bool {
        self.group.metric.derivative_by.is_some()
    }

    /// Whether the findings are chances, or their derivatives, of several subjects by several targets.
    pub fn is_matrix(self) -> bool {
        let labels = &self.group.labels;
        (self.group.content == Content::Chances || self.is_derivatives())
            && labels.subjects.len().min(labels.targets.len()) > 1
            && self.findings.len() > 2
    }

    /// Whether each row is the chance that one rival beats another.
    pub fn is_duels(self) -> bool {
        self.group.content == Content::Chances && self.group.labels.shape == Shape::Contests
    }

    /// Whether its subjects compete, so that the question is who leads.
    pub fn is_contest(self) -> bool {
        let Group { metric, labels, content, .. } = self.group;
        let is_race =
            metric.verb.is_some() && labels.targets.len() == 1 && labels.subjects.len() > 1;
        self.is_duels() || is_race && *content == Content::Chances
    }

    pub fn never_happened(self) -> bool {
        let is_nil = |finding: &Finding| finding.hits == Some(0) && finding.trials > 0;
        self.findings.iter().all(is_nil)
    }

    /// One over the number of targets, where each subject has exactly one of them in a trial.
    pub fn even_share(self) -> Option<f64> {
        let Group { metric, labels, .. } = self.group;
        let targets = labels.targets.len();
        let is_shared_out = |findings: &[Finding]| {
            let hits = findings.iter().map(|finding| finding.hits).sum::<Option<u64>>();
            hits == Some(self.outcome.trials)
        };
        let has_targets = targets > 1 && matches!(labels.shape, Shape::Grid | Shape::List);
        let is_a_draw = has_targets && !self.is_part() && !metric.is_unranked;
        (is_a_draw && self.findings.chunks(targets).all(is_shared_out))
            .then(|| 1.0 / targets as f64)
    }

    pub fn cell(self, subject: usize, target: usize) -> Option<RowView<'a>> {
        let finding = &self.findings[self.group.labels.row(subject, target)?];
        Some(RowView { finding, ..self.first() })
    }
}

impl<'a> RowView<'a> {
    pub fn value(self) -> f64 {
        self.finding.estimate.value
    }

    /// The exact value if there is one, and otherwise the estimate.
    pub fn best_value(self) -> f64 {
        self.finding.exact.unwrap_or(self.value())
    }

    /// A row whose condition never held has no estimate.
    pub fn has_estimate(self) -> bool {
        self.finding.trials > 0
    }

    /// Whether only the trials that met some condition count for it.
    pub fn has_own_trials(self) -> bool {
        self.finding.trials != self.outcome.trials
    }

    /// Whether `focus` names it.
    pub fn is_focused(self) -> bool {
        self.outcome.experiment.settings.is_in_focus(&self.finding.estimand)
    }

    /// Whether a swept key is the entry of its subject in a table.
    pub fn is_moved(self) -> bool {
        let keys = self.outcome.experiment.swept.iter().map(|swept| &swept.key);
        let mut entries = keys.filter_map(|key| super::cases::short_key(key).split_once('.'));
        entries.any(|(_, entry)| *entry == *self.finding.estimand.subject)
    }

    pub fn leads(self) -> bool {
        self.is_focused() || self.is_moved()
    }

    /// How it differs from the baseline.
    pub fn difference(self) -> Option<&'a Difference> {
        let is_it =
            |each: &&Difference| std::ptr::eq(&self.outcome.findings[each.row], self.finding);
        self.outcome.differences().iter().find(is_it)
    }
}

/// Whether each subject is a quantity of its own, as potions and hit points are.
pub fn is_by_subject(group: &Group) -> bool {
    group.metric.is_unranked && (group.metric.is_mean || group.labels.shape == Shape::Grid)
}

/// A distribution that has no `_quantile` rows gets its percentiles in their place.
pub fn metrics(outcome: &Outcome) -> Vec<MetricView<'_>> {
    let groups = outcome.rows.counted();
    let mut all = Vec::from_iter(groups.iter().map(|it| (it, &outcome.findings[it.rows.clone()])));
    for findings in outcome.percentiles.chunk_by(|a, b| a.estimand.metric == b.estimand.metric) {
        let name = &*findings[0].estimand.metric;
        let is_its_part = |group: &&Group| {
            matches!(group.content, Content::Part(..))
                && Part::Quantile.name_for(&group.metric.name) == name
        };
        if groups.iter().all(|group| group.name() != name) {
            all.extend(groups.iter().find(is_its_part).map(|group| (group, findings)));
        }
    }
    let views = all.into_iter().flat_map(|(group, findings)| {
        let share_an_axis = move |a: &Finding, b: &Finding| {
            !is_by_subject(group) || a.estimand.subject == b.estimand.subject
        };
        findings.chunk_by(share_an_axis).map(move |findings| MetricView {
            outcome,
            group,
            findings,
        })
    });
    views.filter(|view| view.rows().next().is_some()).collect()
}

/// The one row that a decision goes by.
pub fn deciding_row(outcome: &Outcome) -> Option<RowView<'_>> {
    let rows = metrics(outcome).into_iter().flat_map(MetricView::rows);
    let mut rows = rows.filter(|row| !row.finding.estimand.is_quantile());
    rows.find(|row| outcome.experiment.settings.focus.is_empty() || row.is_focused())
}

/// The confidence level, such as `95%`.
pub fn confidence(outcome: &Outcome) -> String {
    format!("{}%", rounded(100.0 * outcome.experiment.settings.confidence, 12))
}
