//! What was played, and what to call its rows. Every word about a game comes from its contract.

use std::collections::HashMap;

use oddsworks_core::contract::{About, Column};
use oddsworks_core::rows::{Content, Part, Shape};
use oddsworks_core::study::Outcome;
use oddsworks_core::text::shortened;

use super::view::{RowView, evenly};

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
        for other in evenly(points.len(), MAX_POINTS_COMPARED).into_iter().skip(1).map(about) {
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

    /// A label for a chart or a table, such as `Ana`, `A > B` or `≥ 20`.
    pub fn label(&self, row: RowView) -> String {
        let relation = match row.group.content {
            Content::Part(Part::Exactly, _) => "=",
            Content::Part(Part::AtLeast, _) => "≥",
            Content::Part(Part::Quantile, _) => "at",
            _ => &row.group.metric.relation,
        };
        let is_part = matches!(row.group.content, Content::Part(..));
        match [&*self.subject(&row.finding.estimand.subject), &*self.target(row)] {
            ["", ""] => row.group.metric.name.clone(),
            ["", value] if is_part => format!("{} {relation} {value}", row.group.metric.name),
            [name, ""] | ["", name] => name.into(),
            [subject, target] => format!("{subject} {relation} {target}"),
        }
    }

    /// The label, after the metric's name if it lacks that.
    pub fn full_label(&self, row: RowView) -> String {
        let estimand = &row.finding.estimand;
        let is_part = matches!(row.group.content, Content::Part(..));
        if estimand.subject.is_empty() && (is_part || estimand.target.is_empty()) {
            return self.label(row);
        }
        format!("{} {}", row.group.metric.name, self.label(row))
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
            _ => self.quantity(row),
        }
    }

    /// What `row` is part of the distribution of, such as `the total of a roll (A)`.
    pub fn quantity(&self, row: RowView) -> String {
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
            (Content::Ranges(_), _) => {
                format!("the {} end of {}", estimand.target, self.uncertain_chance(row))
            }
            (Content::Part(Part::Quantile, _), _) => {
                format!("the {} quantile of {}", estimand.target, self.quantity(row))
            }
            (Content::Part(part, _), _) => {
                let bound = if *part == Part::AtLeast { "at least" } else { "exactly" };
                if metric.is_unranked {
                    return format!("the chance that `{subject}` is {bound} {}", estimand.target);
                }
                let whose = if subject.is_empty() { subject } else { format!(" ({subject})") };
                format!(
                    "the chance that the {}{whose} is {bound} {}",
                    metric.meaning, estimand.target
                )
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
}

/// The meaning of the metric of `row`, such as `the mean number of turns`.
pub fn meaning(row: RowView) -> String {
    let mean = match row.group.content {
        Content::Part(Part::Quantile, _) => "quantiles of the ",
        Content::Ranges(_) => "ends of the range of the ",
        _ if row.group.metric.is_mean && row.group.metric.derivative_by.is_none() => "mean ",
        _ => "",
    };
    format!("the {mean}{}", row.group.metric.meaning)
}

/// `text` with a capital, for words that are not a user's.
pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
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
