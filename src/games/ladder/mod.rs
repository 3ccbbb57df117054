//! Ghost-leg ladders.

mod drawing;
mod keys;
pub mod limits;
pub mod picture;
mod sliced;
pub mod solver;
mod swaps;
mod trace;

use crate::contract::{
    Batch, Chances, Exact, Key, Labels, Layout, Metric, Rules, Scalar, Scores, Table,
};
use crate::error::Result;
use crate::input::Chance;
use crate::text::letters;

pub use drawing::Drawing;
pub use trace::trace;

/// Past this, sweeping every gap to lay a few rungs costs more than laying each alone.
const MOST_SLICED_LINES: usize = 65;

/// What each level of a random ladder holds.
#[derive(Debug, Clone)]
pub enum Level {
    OneRung,
    Density(Chance),
    UniformRow,
}

pub struct Ladder {
    lines: usize,
    level: Level,
    levels: u64,
    end: Chances,
}

impl Ladder {
    /// `lines` and `levels` are within the limits.
    fn new(lines: usize, level: Level, levels: u64, layout: &mut Layout) -> Result<Self> {
        let end = layout.chances("end", || Labels::ranks((0..lines).map(letters)))?;
        Ok(Self { lines, level, levels, end })
    }

    fn is_sliced(&self) -> bool {
        self.lines <= MOST_SLICED_LINES || !matches!(self.level, Level::OneRung)
    }
}

impl Rules for Ladder {
    const NAME: &str = "ladder";
    const KEYS: &[Key] = keys::KEYS;
    const METRICS: &[Metric] =
        &[Metric::chance("end", "chance that the row's ball ends at the column")
            .axes("start", "end")
            .by_default()];
    const TEMPLATE: &str = include_str!("template.toml");

    fn read(keys: &Table, layout: &mut Layout) -> Result<Self> {
        keys::read(keys, layout)
    }

    fn play(&self, batch: &mut Batch, scores: &mut Scores) {
        if self.is_sliced() {
            batch.run(&sliced::Sliced(self), scores);
        } else {
            batch.run(&swaps::Swaps(self), scores);
        }
    }

    fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
        let level = match &self.level {
            Level::OneRung => solver::Level::OneRung,
            Level::Density(density) => solver::Level::Density(&density.exact),
            Level::UniformRow => solver::Level::UniformRow,
        };
        if exact.affords(solver::seconds::<N>(self.lines, level, self.levels), "so large a ladder")
        {
            exact.chances(self.end, solver::solve(self.lines, level, self.levels));
        }
    }

    fn parameters(&self) -> Option<String> {
        let level = match &self.level {
            Level::OneRung => "rungs".into(),
            Level::Density(density) => density.exact.to_string(),
            Level::UniformRow => "uniform".into(),
        };
        Some(format!("ladder {} {} {level}", self.lines, self.levels))
    }

    fn frozen_cost(&self) -> f64 {
        let lines = self.lines as f64;
        let level = match self.level {
            Level::OneRung => (0.012 * lines).min(0.8),
            _ => 0.08 * lines,
        };
        level * self.levels as f64 + 0.3 * lines
    }

    fn seconds(&self, trials: u64) -> f64 {
        if self.is_sliced() {
            sliced::Sliced(self).seconds(trials)
        } else {
            swaps::Swaps(self).seconds(trials)
        }
    }
}

#[cfg(test)]
mod pinned;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod twins;
