//! The rows of an experiment: all that estimating and reporting need to know of its game.
//!
//! The tallies file stores these types as they are, so a change to them is a change of format.

use std::ops::Range;
use std::sync::Arc;

use dashu_ratio::RBig;
use serde::{Deserialize, Serialize};

use super::{Estimand, Kind, Labels, Metric, Shape};
use crate::double::decode_end;
use crate::input::{exact_text, to_float};
use crate::text::decimal;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    pub groups: Vec<Group>,
    pub distributions: Vec<Distribution>,
    /// The subject of each condition. All the rows of that subject are given it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Arc<str>>,
    /// Whether there is one row, which is estimated by importance sampling.
    #[serde(default)]
    pub is_rare: bool,
    /// Whether its tilts are known to reach every likely way for it to happen.
    #[serde(default)]
    pub is_reached: bool,
}

/// The rows of one metric.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// For part of a distribution, the metric and the labels are those of its mean, and for ranges
    /// those of their chance.
    pub metric: MetricText,
    pub labels: Labels,
    pub rows: Range<usize>,
    pub content: Content,
}

/// What reports say of a [`Metric`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MetricText {
    pub name: String,
    pub is_mean: bool,
    pub meaning: String,
    pub subject: String,
    pub target: String,
    pub relation: String,
    pub verb: Option<String>,
    pub is_unranked: bool,
    #[serde(default)]
    pub derivative_by: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    Chances,
    /// The kind of each row.
    Means(Vec<Kind>),
    /// A part of the distribution at this position.
    Part(Part, usize),
    /// The two ends of the range of each row of a chance, from the distribution at this position.
    Ranges(usize),
    /// The values that the `_exactly` rows of a mean leave out. Each row has the range of those. They
    /// come after all others, and have no counts of their own.
    Other(Vec<Range<usize>>),
}

/// Part of a distribution that has rows of its own.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Exactly,
    AtLeast,
    Quantile,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Distribution {
    /// Whether the config chose the values, and not the game.
    pub has_chosen_values: bool,
    /// One axis for each row of the mean.
    pub axes: Vec<Axis>,
    /// The levels of its quantiles, in ascending order, as the CSV spells them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<Arc<str>>,
}

/// The values of one row of a mean.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    /// The values that have rows, in ascending order, as the CSV spells them.
    pub values: Vec<Arc<str>>,
    /// What the game counts as 1, as an exact fraction.
    pub unit: String,
    /// Whether it counts the codes of doubles instead.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_double: bool,
    /// The bounds of the possible values, as it counts them.
    #[serde(rename = "least")]
    pub min: Option<i128>,
    #[serde(rename = "most")]
    pub max: Option<i128>,
}

impl Rows {
    pub fn count(&self) -> usize {
        self.groups.last().map_or(0, |group| group.rows.end)
    }

    /// The groups that have counts of their own.
    pub fn counted(&self) -> &[Group] {
        &self.groups[..self.groups.partition_point(|group| !group.is_other())]
    }

    /// The number of rows in those.
    pub fn counts(&self) -> usize {
        self.counted().last().map_or(0, |group| group.rows.end)
    }

    /// Returns the estimands in the order of the counts.
    pub fn estimands(&self) -> Vec<Estimand> {
        let mut estimands = Vec::with_capacity(self.count());
        for group in &self.groups {
            let kind = if self.is_rare {
                Kind::Rare { is_reached: self.is_reached }
            } else {
                Kind::Chance
            };
            let metric = Estimand { kind, ..Estimand::chance(group.name()) };
            for (row, label) in group.labels.iter().enumerate() {
                let own = Estimand { given: self.condition_of(label.subject), ..metric.clone() };
                let own = own.subject(label.subject.clone()).target(label.target.clone());
                let named = || own.clone().subject(own.names());
                match &group.content {
                    Content::Chances => estimands.push(own),
                    Content::Means(kinds) => estimands.push(Estimand { kind: kinds[row], ..own }),
                    Content::Other(listed) => {
                        let Range { start, end } = listed[row];
                        estimands.push(Estimand { kind: Kind::Other { start, end }, ..own })
                    }
                    Content::Ranges(position) => {
                        let (own, histogram) = (named(), self.first_histogram(*position) + row);
                        estimands.extend([(false, "low"), (true, "high")].map(|(is_high, end)| {
                            Estimand {
                                kind: Kind::RangeEnd { is_high, histogram },
                                ..own.clone().target(end)
                            }
                        }));
                    }
                    Content::Part(Part::Quantile, position) => {
                        let (own, histogram) = (named(), self.first_histogram(*position) + row);
                        estimands.extend(self.distributions[*position].levels.iter().map(|at| {
                            let kind =
                                Kind::Quantile { level: at.parse().unwrap_or(0.5), histogram };
                            Estimand { kind, ..own.clone().target(at.clone()) }
                        }));
                    }
                    Content::Part(part, position) => {
                        let (own, values) =
                            (named(), self.distributions[*position].axes[row].values_of(*part));
                        estimands.extend(values.iter().map(|at| own.clone().target(at.clone())));
                    }
                }
            }
        }
        estimands
    }

    fn condition_of(&self, subject: &Arc<str>) -> Option<usize> {
        self.conditions.iter().position(|own| own == subject)
    }

    /// The quantile at `level` of a histogram, unless that holds the scenarios of a range.
    pub(crate) fn quantile(&self, histogram: usize, level: f64) -> Option<Estimand> {
        self.groups.iter().find_map(|group| {
            let Content::Part(_, position) = group.content else { return None };
            let row = histogram.checked_sub(self.first_histogram(position))?;
            let label = group.labels.iter().nth(row)?;
            Some(Estimand {
                metric: Part::Quantile.name_for(&group.metric.name).into(),
                subject: format!("{} {}", label.subject, label.target).trim().into(),
                target: decimal(level).into(),
                kind: Kind::Quantile { level, histogram },
                given: self.condition_of(label.subject),
            })
        })
    }

    /// The rows of a rare event, which is the chance in this `row`. It comes with its position
    /// among the labels of its metric.
    pub(crate) fn only(&self, row: usize) -> (Self, usize) {
        let group = self.groups.iter().find(|group| group.rows.contains(&row)).expect("a row");
        let (mut position, mut content) = (row - group.rows.start, Content::Chances);
        let mut distributions = Vec::new();
        if let Content::Part(part, distribution) = group.content {
            let axes = self.distributions[distribution].axes.iter().enumerate();
            let mut values = axes
                .flat_map(|(at, axis)| axis.values_of(part).iter().map(move |it| (at, axis, it)));
            let (at, axis, value) = values.nth(position).expect("a value");
            let axes = vec![Axis { values: vec![value.clone()], ..axis.clone() }];
            distributions.push(Distribution { has_chosen_values: true, axes, levels: Vec::new() });
            (position, content) = (at, Content::Part(part, 0));
        }
        let label = group.labels.iter().nth(position).expect("a label");
        let labels = Labels::grid([label.subject.clone()], [label.target.clone()]);
        let labels = Labels { shape: Shape::List, ..labels };
        let group = Group { metric: group.metric.clone(), labels, rows: 0..1, content };
        (Self { groups: vec![group], distributions, is_rare: true, ..Self::default() }, position)
    }

    /// Takes what intervals go by from `other`, where that has the same rows.
    pub(crate) fn with_bounds_of(mut self, other: &Self) -> Self {
        self.is_reached = if other.is_rare { other.is_reached } else { self.is_reached };
        for group in self.groups.iter_mut().filter(|it| matches!(it.content, Content::Means(_))) {
            let is_it = |same: &&Group| same.name() == group.name() && same.labels == group.labels;
            if let Some(same) = other.groups.iter().find(is_it) {
                group.content = same.content.clone();
            }
        }
        self
    }

    pub(super) fn first_histogram(&self, position: usize) -> usize {
        self.distributions[..position].iter().map(|earlier| earlier.axes.len()).sum()
    }

    /// Whether both name their rows alike, whatever they say of them.
    pub fn has_the_labels_of(&self, other: &Self) -> bool {
        self.counted()
            .iter()
            .map(|group| (group.name(), &group.labels))
            .eq(other.counted().iter().map(|group| (group.name(), &group.labels)))
            && self.axes().map(|axis| &axis.values).eq(other.axes().map(|axis| &axis.values))
            && self
                .distributions
                .iter()
                .zip(&other.distributions)
                .all(|(a, b)| a.levels == b.levels)
    }

    /// The axes of every distribution, in the order of the histograms.
    pub fn axes(&self) -> impl Iterator<Item = &Axis> {
        self.distributions.iter().flat_map(|distribution| &distribution.axes)
    }
}

impl Group {
    pub fn is_other(&self) -> bool {
        matches!(self.content, Content::Other(_))
    }

    pub fn name(&self) -> String {
        match self.content {
            Content::Part(part, _) => part.name_for(&self.metric.name),
            Content::Ranges(_) => range_name(&self.metric.name),
            Content::Other(_) => format!("{}_other", self.metric.name),
            _ => self.metric.name.clone(),
        }
    }
}

impl From<&Metric> for MetricText {
    fn from(metric: &Metric) -> Self {
        Self {
            name: metric.name.into(),
            is_mean: metric.is_mean,
            meaning: metric.meaning.into(),
            subject: metric.subject.into(),
            target: metric.target.into(),
            relation: metric.relation.into(),
            verb: metric.verb.map(String::from),
            is_unranked: metric.is_unranked,
            derivative_by: metric.derivative_by.map(String::from),
        }
    }
}

impl Part {
    pub const ALL: [Self; 3] = [Self::Exactly, Self::AtLeast, Self::Quantile];

    pub fn name_for(self, mean: &str) -> String {
        match self {
            Self::Exactly => format!("{mean}_exactly"),
            Self::AtLeast => format!("{mean}_at_least"),
            Self::Quantile => format!("{mean}_quantile"),
        }
    }
}

impl Axis {
    pub fn unit(&self) -> RBig {
        self.unit.parse().unwrap_or(RBig::ONE)
    }

    /// What the game's count of so many `steps` stands for.
    pub fn value(&self, steps: i128) -> f64 {
        if self.is_double {
            decode_end(steps)
        } else {
            to_float(&(self.unit() * RBig::from(steps)))
        }
    }

    /// The values that have rows in `_exactly` or `_at_least`. Doubles are never tested for equality.
    pub fn values_of(&self, part: Part) -> &[Arc<str>] {
        if self.is_double && part == Part::Exactly { &[] } else { &self.values }
    }
}

pub fn range_name(chance: &str) -> String {
    format!("{chance}_range")
}

/// A value of a distribution, as the CSV spells it.
pub fn value_text(value: &RBig) -> String {
    let text = exact_text(value);
    if text.contains('/') { decimal(to_float(value)) } else { text }
}

#[derive(Debug, Clone, Copy)]
pub struct Span {
    pub start: usize,
    pub len: usize,
}
