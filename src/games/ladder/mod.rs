//! Ghost-leg ladders.

mod drawing;
mod keys;
pub mod limits;
pub mod picture;
mod sliced;
pub mod solver;
mod swaps;
mod trace;

use std::sync::Arc;

use dashu_ratio::RBig;

use super::{Rules, Solvable};
use crate::contract::Quantity;
use crate::engine::{Blocks, Model, Tally, play_kernel};
use crate::input::Chance;
use crate::simd::CpuPath;
use crate::solver::Number;
use crate::text::letters;

pub use drawing::Drawing;
pub use keys::read;
pub use trace::trace;

pub const METRICS: [&str; 1] = ["end"];

/// Past this, sweeping every gap to lay a few rungs costs more than laying each alone.
const MOST_SLICED_LINES: usize = 65;

/// What each level of a random ladder holds.
#[derive(Debug, Clone)]
pub enum Level {
    OneRung,
    Density(Chance),
    UniformRow,
}

/// `lines` and `levels` are within the limits.
pub struct Ladder {
    pub lines: usize,
    pub level: Level,
    pub levels: u64,
}

impl Ladder {
    fn is_sliced(&self) -> bool {
        self.lines <= MOST_SLICED_LINES || !matches!(self.level, Level::OneRung)
    }

    fn for_solver(&self) -> solver::Level<'_> {
        match &self.level {
            Level::OneRung => solver::Level::OneRung,
            Level::Density(density) => solver::Level::Density(&density.exact),
            Level::UniformRow => solver::Level::UniformRow,
        }
    }
}

impl Model for Ladder {
    fn parameters(&self) -> String {
        let level = match &self.level {
            Level::OneRung => "rungs".into(),
            Level::Density(density) => density.exact.to_string(),
            Level::UniformRow => "uniform".into(),
        };
        format!("ladder {} {} {level}", self.lines, self.levels)
    }

    fn measures(&self) -> String {
        METRICS[0].into()
    }

    fn quantity_count(&self) -> usize {
        self.lines * self.lines
    }

    fn nanoseconds(&self) -> f64 {
        let lines = self.lines as f64;
        let level = match self.level {
            Level::OneRung => (0.012 * lines).min(0.8),
            _ => 0.08 * lines,
        };
        level * self.levels as f64 + 0.3 * lines
    }

    fn play(&self, path: CpuPath, blocks: Blocks, tally: &mut Tally) -> u64 {
        if self.is_sliced() {
            play_kernel(&sliced::Sliced(self), path, blocks, tally)
        } else {
            play_kernel(&swaps::Swaps(self), path, blocks, tally)
        }
    }
}

impl Rules for Ladder {
    fn name(&self) -> &str {
        "ladder"
    }

    fn quantities(&self) -> Vec<Quantity> {
        let starts: Vec<Arc<str>> = (0..self.lines).map(|line| letters(line).into()).collect();
        Quantity::chance(METRICS[0]).of_each_rank(&starts)
    }

    fn floats(&self) -> &dyn Solvable<f64> {
        self
    }

    fn fractions(&self) -> Option<&dyn Solvable<RBig>> {
        Some(self)
    }
}

impl<N: Number> Solvable<N> for Ladder {
    fn seconds(&self) -> f64 {
        solver::seconds::<N>(self.lines, self.for_solver(), self.levels)
    }

    fn solve(&self) -> Vec<Option<N>> {
        solver::solve(self.lines, self.for_solver(), self.levels).into_iter().map(Some).collect()
    }
}

#[cfg(test)]
mod pinned;
