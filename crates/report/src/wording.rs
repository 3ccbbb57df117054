//! What was played, and what to call its rows. Every word about a game comes from its contract.

use std::collections::HashMap;

use oddsworks_core::contract::{About, Column};
use oddsworks_core::rows::{Content, Kind, Part, Shape};
use oddsworks_core::study::Outcome;
use oddsworks_core::text::shortened;

use super::digits::Unit;
use super::pick::pick;
use super::view::{MetricView, RowView, is_by_subject};

const MAX_NAME_CHARACTERS: usize = 80;
/// Describing a point may mean reading its keys again.
const MAX_POINTS_COMPARED: usize = 24;

pub struct Wording {
    /// For a sweep, this is the first point's description without what other points do not share.
    pub about: About,
    /// Whether the sentence is true of every point. If not, the table is the first point's too.
    pub is_general: bool,
}

impl Wording {
    pub fn of(points: &[Outcome]) -> Self {
        let about = |point: usize| points[point].experiment.setup.game().about();
        let mut wording = Self { about: about(0), is_general: true };
        let first_columns = wording.about.columns.clone();
        for other in pick(1..points.len(), MAX_POINTS_COMPARED, |_| false).into_iter().map(about) {
            wording.is_general &= other.sentence == wording.about.sentence;
            let is_shared =
                |name: &String, caption: &mut String| other.captions.get(name) == Some(caption);
            wording.about.captions.retain(is_shared);
            wording.about.caveat = wording.about.caveat.or(other.caveat);
            mark_what_varies(&mut wording.about.columns, &other.columns);
        }
        if !wording.is_general {
            wording.about.columns = first_columns;
        }
        wording
    }

    /// The caption of a subject.
    pub fn subject(&self, name: &str) -> String {
        let caption = self.about.captions.get(name).map_or(name, String::as_str);
        shortened(caption, MAX_NAME_CHARACTERS).into()
    }

    fn target(&self, row: RowView) -> String {
        let name = &row.finding.estimand.target;
        match (&row.group.content, row.group.labels.shape) {
            (Content::Chances | Content::Means(_), Shape::Contests | Shape::Pairs) => {
                self.subject(name)
            }
            _ => shortened(name, MAX_NAME_CHARACTERS).into(),
        }
    }

    /// A label among the rows of its quantity, such as `Ana`, `A > B` or `total ≥ 20`.
    pub fn label(&self, row: RowView) -> String {
        let metric = &row.group.metric;
        let [subject, target] = [self.subject(&row.finding.estimand.subject), self.target(row)];
        let whose = if subject.is_empty() { &metric.name } else { &subject };
        match row.group.content {
            _ if is_quantile(row) => format!("{whose} at {}", level(row)),
            Content::Part(Part::Exactly, _) => format!("{whose} = {target}"),
            Content::Part(..) => format!("{whose} ≥ {target}"),
            Content::Ranges(_) => format!("{whose}, {target} end"),
            _ if target.is_empty() => whose.clone(),
            _ if subject.is_empty() => target,
            _ => format!("{subject} {} {target}", metric.relation),
        }
    }

    /// A label among all rows, such as `win Ana` or `mean rounds`.
    pub fn name(&self, row: RowView) -> String {
        let (metric, label) = (&row.group.metric, self.label(row));
        match row.group.content {
            Content::Means(_) if metric.is_unranked => format!("mean {label}"),
            _ if metric.is_unranked
                || label.starts_with(&metric.name) && row.finding.estimand.subject.is_empty() =>
            {
                label
            }
            _ => format!("{} {label}", metric.name),
        }
    }

    /// A short name for all the rows of `metric`, such as `win` or `rounds`.
    pub fn title(&self, metric: MetricView) -> String {
        match metric.key() {
            [_, subject] if is_by_subject(metric.group) => self.subject(subject),
            [name, _] => name.replace('_', " "),
        }
    }

    /// The label, after what it is the name of where a bare number would puzzle: `point 4`.
    pub fn named(&self, row: RowView) -> String {
        let metric = &row.group.metric;
        let noun =
            if row.finding.estimand.subject.is_empty() { &metric.target } else { &metric.subject };
        let label = self.label(row);
        let is_number =
            row.group.labels.shape == Shape::List && !label.contains(char::is_alphabetic);
        if is_number { format!("{noun} {label}").trim_start().into() } else { label }
    }

    /// The chance that `row` is an end of the range of.
    pub fn uncertain_chance(&self, row: RowView) -> String {
        match (self.subject(&row.finding.estimand.subject), &row.group.metric.verb) {
            (subject, Some(verb)) if !subject.is_empty() => {
                format!("the chance for {subject} to {verb}")
            }
            _ => self.variable(row),
        }
    }

    /// What `row` is part of the distribution of, such as `the total of a roll (A)`.
    pub fn variable(&self, row: RowView) -> String {
        let metric = &row.group.metric;
        match &*self.subject(&row.finding.estimand.subject) {
            "" => format!("the {}", metric.meaning),
            subject if metric.is_unranked => format!("`{subject}`"),
            subject => format!("the {} ({subject})", metric.meaning),
        }
    }

    /// A phrase for a sentence, such as `the chance for Ana to win`.
    pub fn phrase(&self, row: RowView) -> String {
        let estimand = &row.finding.estimand;
        let metric = &row.group.metric;
        let subject = self.subject(&estimand.subject);
        match (&row.group.content, &metric.verb) {
            _ if is_quantile(row) => {
                format!("the {} quantile of {}", level(row), self.variable(row))
            }
            (Content::Ranges(_), _) => {
                format!("the {} end of {}", estimand.target, self.uncertain_chance(row))
            }
            (Content::Part(part, _), _) => {
                let bound = if *part == Part::AtLeast { "at least" } else { "exactly" };
                format!("the chance that {} is {bound} {}", self.variable(row), estimand.target)
            }
            (Content::Chances, _) if metric.is_unranked => match &*self.target(row) {
                "" => format!("the chance of `{subject}`"),
                label => format!("the chance that `{subject}` is {label}"),
            },
            _ if metric.is_unranked => format!("the mean of `{subject}`"),
            (Content::Chances, Some(verb)) if !subject.is_empty() => {
                format!("the chance for {subject} to {verb} {}", self.target(row)).trim_end().into()
            }
            _ if estimand.names().is_empty() => meaning(row),
            _ => format!("{} ({})", meaning(row), self.named(row)),
        }
    }

    /// A phrase for all the rows of `metric`, such as `the mean number of turns`.
    pub fn meaning(&self, metric: MetricView) -> String {
        let row = metric.first();
        let variable = match is_by_subject(metric.group) {
            true => self.variable(row),
            false => format!("the {}", row.group.metric.meaning),
        };
        match metric.group.content {
            _ if metric.is_quantiles() => format!("the quantiles of {variable}"),
            Content::Part(Part::Exactly, _) => {
                format!("the chance that {variable} is exactly each value")
            }
            Content::Part(..) => format!("the chance that {variable} is at least each value"),
            Content::Ranges(_) => format!("the ends of the range of {variable}"),
            Content::Chances if is_by_subject(metric.group) => {
                format!("the chance of each label of {variable}")
            }
            _ => meaning(row),
        }
    }
}

fn meaning(row: RowView) -> String {
    let metric = &row.group.metric;
    let mean = if metric.is_mean && metric.derivative_by.is_none() { "mean " } else { "" };
    format!("the {mean}{}", metric.meaning)
}

fn is_quantile(row: RowView) -> bool {
    matches!(row.finding.estimand.kind, Kind::Quantile { .. })
}

/// The level of a quantile, such as `95%`.
pub fn level(row: RowView) -> String {
    Unit::Percent.rounded(row.finding.estimand.target.parse().unwrap_or_default(), 12)
}

/// `text` with a capital, for words that are not a user's.
pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// One of our sentences, to follow a clause.
pub fn uncapitalised(sentence: &str) -> String {
    let mut characters = sentence.chars();
    characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect()
}

fn mark_what_varies(columns: &mut [Column], others: &[Column]) {
    let Some((names, columns)) = columns.split_first_mut() else { return };
    let other_names = others.first().into_iter().flat_map(|names| &names.cells);
    let positions: HashMap<&String, usize> = other_names.zip(0..).collect();
    for column in columns {
        let other = others.iter().find(|other| other.heading == column.heading);
        for (name, cell) in names.cells.iter().zip(&mut column.cells) {
            let Some(&position) = positions.get(name) else { continue };
            if other.and_then(|other| other.cells.get(position)) != Some(cell) {
                *cell = "varies".into();
            }
        }
    }
}
