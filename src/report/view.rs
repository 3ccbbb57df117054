//! The shapes that the terminal and the page both arrange rows in.

use std::collections::HashMap;

use crate::study::{Line, Outcome};
use crate::text::{decimal, grouped, rounded};

/// The points of each sweep, together.
pub fn groups(outcomes: &[Outcome]) -> impl Iterator<Item = &[Outcome]> {
    outcomes.chunk_by(|a, b| a.experiment.name == b.experiment.name)
}

/// The lines of each metric.
pub fn metrics(outcome: &Outcome) -> impl Iterator<Item = &[Line]> {
    outcome.lines.chunk_by(|a, b| a.quantity.metric == b.quantity.metric)
}

/// `knockout, 1,000,000 trials, seed 7`.
pub fn particulars(outcome: &Outcome) -> String {
    let (game, seed) = (outcome.experiment.rules.name(), outcome.experiment.settings.seed);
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

/// A metric whose lines have targets, by subject and target.
pub struct Matrix<'a> {
    pub metric: &'a str,
    pub subjects: Vec<&'a str>,
    pub targets: Vec<&'a str>,
    /// Subjects meet each other, as dice do, and have no line against themselves.
    pub head_to_head: bool,
    cells: HashMap<(&'a str, &'a str), &'a Line>,
}

impl<'a> Matrix<'a> {
    pub fn of(lines: &'a [Line]) -> Option<Self> {
        let first = lines.first().filter(|line| !line.quantity.target.is_empty())?;
        let rows: Vec<&[Line]> =
            lines.chunk_by(|a, b| a.quantity.subject == b.quantity.subject).collect();
        let mut subjects: Vec<&str> = rows.iter().map(|row| &*row[0].quantity.subject).collect();
        let mut targets: Vec<&str> = rows[0].iter().map(|line| &*line.quantity.target).collect();
        let head_to_head = matches!(&*first.quantity.metric, "win" | "tie");
        if head_to_head {
            targets.insert(0, subjects[0]);
            subjects.clone_from(&targets);
        }
        let cells = lines
            .iter()
            .map(|line| ((&*line.quantity.subject, &*line.quantity.target), line))
            .collect();
        Some(Self { metric: &first.quantity.metric, subjects, targets, head_to_head, cells })
    }

    pub fn cell(&self, subject: usize, target: usize) -> Option<&'a Line> {
        self.cells.get(&(self.subjects[subject], self.targets[target])).copied()
    }

    /// What the rows and the columns are, and what a cell says.
    pub fn meaning(&self) -> [&'static str; 3] {
        match self.metric {
            "win" => ["die", "opponent", "chance that the row beats the column"],
            "tie" => ["die", "opponent", "chance that the row ties with the column"],
            "place" => ["player", "place", "chance that the row finishes in the column's place"],
            _ => ["start", "end", "chance that the row's ball ends at the column"],
        }
    }
}
