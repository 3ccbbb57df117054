//! The points of a sweep, arranged along its keys.

use std::collections::HashMap;
use std::hash::Hash;

use oddsworks_core::study::{Outcome, Swept};
use oddsworks_core::text::{counted, listed, width};

use super::cases::{self, short_key};
use super::labels::distinct;
use super::wording::Wording;

const MAX_LABEL_COLUMNS: usize = 60;
const MAX_VALUES_LISTED: usize = 4;

pub struct Design<'a> {
    pub points: &'a [Outcome],
    /// The dimension that makes the best axis comes first. A key with one value makes no dimension.
    pub dimensions: Vec<Dimension<'a>>,
}

/// A swept key, or the cases.
pub struct Dimension<'a> {
    pub name: &'a str,
    /// The label of each step.
    pub labels: Vec<String>,
    /// The number at each step, if they are numbers.
    pub numbers: Option<Vec<f64>>,
    /// The step that each point is at.
    pub step_of: Vec<usize>,
}

impl<'a> Design<'a> {
    pub fn of(points: &'a [Outcome]) -> Self {
        let swept = &points[0].experiment.swept;
        let steps = |columns: &[usize]| steps(points, columns).1.len();
        // A key that was sought is the answer, and no part of the design.
        let sought = points[0].search().map(|(seek, _)| &seek.key);
        let varies = |&column: &usize| Some(&swept[column].key) != sought && steps(&[column]) > 1;
        let columns = Vec::from_iter((0..swept.len()).filter(varies));
        let is_crossed = |&&column: &&usize| {
            let others = Vec::from_iter(columns.iter().copied().filter(|&other| other != column));
            steps(&others) * steps(&[column]) == points.len()
        };
        let (crossed, together): (Vec<usize>, Vec<usize>) = columns.iter().partition(is_crossed);
        let each = together.chunks(swept.len().max(1)).chain(crossed.chunks(1));
        let mut dimensions = Vec::from_iter(each.map(|columns| Dimension::of(points, columns)));
        dimensions.sort_by_key(|each| {
            let steps = each.numbers.as_ref().map_or(0, Vec::len);
            (Swept::is_about_sampling(each.name), std::cmp::Reverse(steps))
        });
        Self { points, dimensions }
    }

    /// Describes a point, as in `size = 4, skill = 0.3`.
    pub fn point(&self, point: usize) -> String {
        Self::along(&self.dimensions, point)
    }

    /// Where `point` is on some of the dimensions.
    pub fn along(dimensions: &[Dimension], point: usize) -> String {
        let parts = dimensions.iter().map(|each| match each.name {
            Swept::CASE => each.label(point).into(),
            name => format!("{name} = {}", each.label(point)),
        });
        Vec::from_iter(parts).join(", ")
    }

    /// The names of some of the dimensions, as in `size and skill`.
    pub fn names(dimensions: &[Dimension]) -> String {
        listed(&Vec::from_iter(dimensions.iter().map(|each| each.name)))
    }

    /// The first point of each set that differs only on the first dimension, and the set of each point.
    pub fn slices(&self) -> (Vec<usize>, Vec<usize>) {
        let others = |point: usize| {
            Vec::from_iter(self.dimensions[1..].iter().map(|other| other.step_of[point]))
        };
        let (slice_of, firsts) = numbered((0..self.points.len()).map(others));
        (firsts, slice_of)
    }

    /// What was played, and what is swept.
    pub fn sentence(&self, wording: &Wording) -> String {
        let played = &wording.about.sentence;
        let ranges = listed(&Vec::from_iter(self.dimensions.iter().map(Dimension::range)));
        match self.dimensions[..] {
            [] => played.clone(),
            _ if wording.is_general => format!("{played} The sweep is over {ranges}."),
            _ => format!("{played} That is the first point of a sweep over {ranges}."),
        }
    }
}

/// The number of each item, where equal ones share theirs, and the first position with each number.
fn numbered<T: Eq + Hash>(items: impl Iterator<Item = T>) -> (Vec<usize>, Vec<usize>) {
    let (mut numbers, mut firsts) = (HashMap::new(), Vec::new());
    let number = |(position, item)| {
        *numbers.entry(item).or_insert_with(|| {
            firsts.push(position);
            firsts.len() - 1
        })
    };
    (items.enumerate().map(number).collect(), firsts)
}

fn cells<'a>(point: &'a Outcome, columns: &[usize]) -> Vec<&'a Swept> {
    columns.iter().map(|&column| &point.experiment.swept[column]).collect()
}

/// The step of each point on these `columns`, and the first point at each step.
fn steps(points: &[Outcome], columns: &[usize]) -> (Vec<usize>, Vec<usize>) {
    numbered(points.iter().map(|point| cells(point, columns)))
}

impl<'a> Dimension<'a> {
    fn of(points: &'a [Outcome], columns: &[usize]) -> Self {
        let (step_of, firsts) = steps(points, columns);
        let cases = Vec::from_iter(firsts.iter().map(|&first| cells(&points[first], columns)));
        // A case may set the trials beside the one key that it is about.
        let own = (0..columns.len()).filter(|&at| !Swept::is_about_sampling(&cases[0][at].key));
        let only = match Vec::from_iter(own)[..] {
            _ if columns.len() == 1 => Some(0),
            [own] if steps(points, &[columns[own]]).1.len() == cases.len() => Some(own),
            _ => None,
        };
        let is_plain = |&at: &usize| {
            let is_value = |cell: &str| !cell.is_empty() && cases::entries(cell).is_none();
            cases.iter().all(|case| is_value(&case[at].cell))
        };
        let (name, labels) = match only.filter(is_plain) {
            Some(at) => {
                let labels = cases.iter().map(|case| case[at].cell.to_string());
                (short_key(&cases[0][at].key), labels.collect())
            }
            None => {
                let baseline = points[0].experiment.settings.baseline.as_deref();
                let is_baseline = |case: &Vec<&Swept>| {
                    case.iter().all(|own| baseline.is_some_and(|all| all.contains(own)))
                };
                (Swept::CASE, cases::labels(&cases, cases.iter().position(is_baseline)))
            }
        };
        let number = |label: &String| label.parse().ok().filter(|number: &f64| number.is_finite());
        // Seeds and names are numbers only by accident.
        let numbers = labels.iter().map(number).collect::<Option<_>>();
        let numbers = numbers.filter(|_| !["seed", Swept::CASE].contains(&name));
        let labels = distinct(&labels, |label| width(label) <= MAX_LABEL_COLUMNS);
        Self { name, labels, numbers, step_of }
    }

    pub fn label(&self, point: usize) -> &str {
        &self.labels[self.step_of[point]]
    }

    /// The steps, ascending if they are numbers.
    pub fn ordered(&self) -> Vec<usize> {
        let mut steps = Vec::from_iter(0..self.labels.len());
        if let Some(numbers) = &self.numbers {
            steps.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
        }
        steps
    }

    /// Describes the range, as in `rungs (9 values from 7 to 240)`.
    fn range(&self) -> String {
        let labels = Vec::from_iter(self.ordered().into_iter().map(|step| &self.labels[step]));
        let count = counted(labels.len(), "value");
        let values = match labels[..] {
            _ if self.name == Swept::CASE => return counted(labels.len(), "case"),
            _ if labels.len() <= MAX_VALUES_LISTED => listed(&labels),
            [first, .., last] if self.numbers.is_some() => {
                format!("{count} from {first} to {last}")
            }
            _ => count,
        };
        format!("{} ({values})", self.name)
    }
}
