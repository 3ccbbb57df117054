//! The points of a sweep, arranged along its keys.

use std::collections::HashMap;

use oddsworks_core::study::{Outcome, Swept};
use oddsworks_core::text::{counted, listed, width};

use super::labels;
use super::wording::Wording;

const MAX_VALUE_COLUMNS: usize = 40;
const MAX_VALUES_LISTED: usize = 4;

pub struct Design<'a> {
    pub points: &'a [Outcome],
    /// The dimension that makes the best axis comes first. A key with one value makes no dimension.
    pub dimensions: Vec<Dimension<'a>>,
}

/// A swept key, or several that change together.
pub struct Dimension<'a> {
    keys: Vec<SweptKey<'a>>,
    /// The step that each point is at.
    pub step_of: Vec<usize>,
}

struct SweptKey<'a> {
    name: &'a str,
    /// The label of each step.
    labels: Vec<String>,
    numbers: Option<Vec<f64>>,
}

impl<'a> Design<'a> {
    pub fn of(points: &'a [Outcome]) -> Self {
        let mut names: Vec<&str> = Vec::new();
        for swept in points.iter().flat_map(|point| &point.experiment.swept) {
            if !names.contains(&&*swept.key) {
                names.push(&swept.key);
            }
        }
        // A key that was sought is the answer, and no part of the design.
        names.retain(|&name| points[0].search().is_none_or(|(seek, _)| *seek.key != *name));
        let mut dimensions: Vec<Dimension> = Vec::new();
        for own in names.into_iter().map(|name| Dimension::of(points, name)) {
            match dimensions.iter_mut().find(|other| other.step_of == own.step_of) {
                Some(other) => other.keys.extend(own.keys),
                None if own.steps() > 1 => dimensions.push(own),
                None => {}
            }
        }
        dimensions.sort_by_key(|dimension| {
            let is_about_sampling = dimension.axis().is_about_sampling();
            (is_about_sampling, dimension.numbers().is_none(), std::cmp::Reverse(dimension.steps()))
        });
        Self { points, dimensions }
    }

    /// Describes a point, as in `size = 4, skill = 0.3`.
    pub fn point(&self, point: usize) -> String {
        Self::along(&self.dimensions, point)
    }

    /// The values alone at a point, as in `4, 0.3`.
    pub fn values(&self, point: usize) -> String {
        Vec::from_iter(self.dimensions.iter().map(|each| each.value(each.step_of[point])))
            .join(", ")
    }

    /// The keys that those values are of, as in `size and skill`.
    pub fn keys(&self) -> String {
        listed(&Vec::from_iter(
            self.dimensions.iter().flat_map(|each| &each.keys).map(|key| key.name),
        ))
    }

    /// Where `point` is on some of the dimensions.
    pub fn along(dimensions: &[Dimension], point: usize) -> String {
        let parts = dimensions.iter().map(|dimension| dimension.setting(dimension.step_of[point]));
        Vec::from_iter(parts).join(", ")
    }

    /// The points, in sets that differ only on this many leading `dimensions`.
    pub fn slices(&self, dimensions: usize) -> Vec<Vec<usize>> {
        let mut slices: Vec<Vec<usize>> = Vec::new();
        let mut positions = HashMap::new();
        for point in 0..self.points.len() {
            let others = self.dimensions[dimensions..].iter().map(|other| other.step_of[point]);
            let position = *positions.entry(Vec::from_iter(others)).or_insert(slices.len());
            slices.resize(slices.len().max(position + 1), Vec::new());
            slices[position].push(point);
        }
        slices
    }

    /// What was played, and what is swept.
    pub fn sentence(&self, wording: &Wording) -> String {
        let played = &wording.about.sentence;
        if self.dimensions.is_empty() {
            return played.clone();
        }
        let ranges = listed(&Vec::from_iter(self.dimensions.iter().map(Dimension::range)));
        if wording.is_general {
            format!("{played} The sweep is over {ranges}.")
        } else {
            format!("{played} That is the first point of a sweep over {ranges}.")
        }
    }
}

impl<'a> Dimension<'a> {
    fn of(points: &'a [Outcome], name: &'a str) -> Self {
        let mut cells = Vec::new();
        let mut steps = HashMap::new();
        let step_of = Vec::from_iter(points.iter().map(|point| {
            let cell = point.experiment.swept_value(name).unwrap_or_default();
            *steps.entry(cell).or_insert_with(|| {
                cells.push(if cell.is_empty() { "unset" } else { cell });
                cells.len() - 1
            })
        }));
        let number = |cell: &&str| cell.parse().ok().filter(|number: &f64| number.is_finite());
        // Seeds are numbers only by accident.
        let numbers = cells.iter().map(number).collect::<Option<_>>().filter(|_| name != "seed");
        let fits = |label: &str| width(label) <= MAX_VALUE_COLUMNS;
        let labels = labels::distinct(&labels::differences(&cells), fits);
        Self { keys: vec![SweptKey { name, labels, numbers }], step_of }
    }

    pub fn steps(&self) -> usize {
        self.keys[0].labels.len()
    }

    pub fn has_one_key(&self) -> bool {
        self.keys.len() == 1
    }

    /// The key that stands for all on an axis of numbers.
    fn axis(&self) -> &SweptKey<'a> {
        self.keys.iter().find(|key| !key.is_about_sampling()).unwrap_or(&self.keys[0])
    }

    /// The number at each step, if the keys are numbers.
    pub fn numbers(&self) -> Option<&[f64]> {
        let is_numeric = |key: &SweptKey| key.numbers.is_some() || key.is_about_sampling();
        self.axis().numbers.as_deref().filter(|_| self.keys.iter().all(is_numeric))
    }

    /// The steps, ascending if they are numbers.
    pub fn ordered(&self) -> Vec<usize> {
        let mut steps = Vec::from_iter(0..self.steps());
        if let Some(numbers) = self.numbers() {
            steps.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
        }
        steps
    }

    /// The names of the keys, such as `lines and rungs`.
    pub fn name(&self) -> String {
        listed(&Vec::from_iter(self.keys.iter().map(|key| key.name)))
    }

    /// The title of an axis of `numbers`.
    pub fn axis_name(&self) -> &str {
        self.axis().name
    }

    /// The values at a step, such as `8, 128`.
    pub fn value(&self, step: usize) -> String {
        Vec::from_iter(self.keys.iter().map(|key| &*key.labels[step])).join(", ")
    }

    /// The keys with their values at a step, such as `lines = 8, rungs = 128`.
    pub fn setting(&self, step: usize) -> String {
        let settings = self.keys.iter().map(|key| format!("{} = {}", key.name, key.labels[step]));
        Vec::from_iter(settings).join(", ")
    }

    /// Describes the range, as in `rungs (9 values from 7 to 240)`.
    fn range(&self) -> String {
        let steps = self.ordered();
        let [first, last] = [0, steps.len() - 1].map(|end| self.value(steps[end]));
        let values = match self.keys[..] {
            [_, _, ..] => counted(steps.len(), "case"),
            _ if steps.len() <= MAX_VALUES_LISTED => {
                listed(&Vec::from_iter(steps.iter().map(|&step| self.value(step))))
            }
            _ if self.numbers().is_none() => counted(steps.len(), "value"),
            _ => format!("{} from {first} to {last}", counted(steps.len(), "value")),
        };
        format!("{} ({values})", self.name())
    }
}

impl SweptKey<'_> {
    fn is_about_sampling(&self) -> bool {
        Swept::is_about_sampling(self.name)
    }
}
