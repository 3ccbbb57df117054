//! The subjects and targets of a metric's rows.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Names the rows of a metric. Subjects change slowest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Labels {
    #[doc(hidden)]
    pub shape: Shape,
    #[doc(hidden)]
    pub subjects: Vec<Arc<str>>,
    #[doc(hidden)]
    pub targets: Vec<Arc<str>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// A list of rows that need only one name each.
    List,
    Grid,
    Contests,
    Pairs,
}

/// The subject and the target of a row.
pub struct Label<'a> {
    pub subject: &'a Arc<str>,
    pub target: &'a Arc<str>,
}

impl Labels {
    /// A single row, with no subject or target.
    pub fn one() -> Self {
        Self::each([""])
    }

    /// A row for each subject.
    pub fn each(subjects: impl IntoIterator<Item: Into<Arc<str>>>) -> Self {
        Self::grid(subjects, [""])
    }

    /// A row for each subject with each target, which reports draw as a heat map.
    pub fn grid(
        subjects: impl IntoIterator<Item: Into<Arc<str>>>,
        targets: impl IntoIterator<Item: Into<Arc<str>>>,
    ) -> Self {
        let subjects: Vec<Arc<str>> = subjects.into_iter().map(Into::into).collect();
        let targets: Vec<Arc<str>> = targets.into_iter().map(Into::into).collect();
        let is_list = [&subjects, &targets].iter().any(|names| names[..] == [Arc::default()]);
        Self { shape: if is_list { Shape::List } else { Shape::Grid }, subjects, targets }
    }

    /// A row for each of `rivals` against each other one: the chance that it wins. Reports draw who
    /// beats whom.
    pub fn contests(rivals: impl IntoIterator<Item: Into<Arc<str>>>) -> Self {
        Self::among(Shape::Contests, rivals)
    }

    /// A row for each of `members` with each later one.
    pub fn pairs(members: impl IntoIterator<Item: Into<Arc<str>>>) -> Self {
        Self::among(Shape::Pairs, members)
    }

    /// A row for each subject with each number from 1 to the number of subjects.
    #[doc(hidden)]
    pub fn ranks(subjects: impl ExactSizeIterator<Item: Into<Arc<str>>>) -> Self {
        let ranks = (1..=subjects.len()).map(|rank| rank.to_string());
        Self::grid(subjects, ranks)
    }

    fn among(shape: Shape, names: impl IntoIterator<Item: Into<Arc<str>>>) -> Self {
        let subjects: Vec<Arc<str>> = names.into_iter().map(Into::into).collect();
        Self { shape, targets: subjects.clone(), subjects }
    }

    pub(crate) fn rows(&self) -> usize {
        let cells = self.subjects.len() * self.targets.len();
        match self.shape {
            Shape::List | Shape::Grid => cells,
            Shape::Contests => cells - self.subjects.len(),
            Shape::Pairs => (cells - self.subjects.len()) / 2,
        }
    }

    /// The row of a subject and a target, by their positions.
    #[doc(hidden)]
    pub fn row(&self, subject: usize, target: usize) -> Option<usize> {
        let cell = subject * self.targets.len() + target;
        match self.shape {
            Shape::List | Shape::Grid => Some(cell),
            Shape::Contests => {
                (subject != target).then(|| cell - subject - usize::from(target > subject))
            }
            Shape::Pairs => (subject < target).then(|| cell - (subject + 1) * (subject + 2) / 2),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Label<'_>> {
        self.subjects.iter().enumerate().flat_map(move |(across, subject)| {
            let targets = self.targets.iter().enumerate();
            targets.filter_map(move |(down, target)| {
                self.row(across, down).map(|_| Label { subject, target })
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_numbers_its_rows_in_order() {
        let names = ["A", "B", "C", "D"];
        let grid = Labels::grid(names, ["x", "y"]);
        for labels in [Labels::each(names), grid, Labels::contests(names), Labels::pairs(names)] {
            let cells = (0..4).flat_map(|row| (0..labels.targets.len()).map(move |at| (row, at)));
            let rows = cells.filter_map(|(subject, target)| labels.row(subject, target));
            assert!(rows.eq(0..labels.rows()), "{:?}", labels.shape);
        }
    }
}
