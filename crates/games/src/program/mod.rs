//! A game that a user writes in the language.

mod identity;
mod kernel;
mod keys;
mod rows;
mod rules;
mod solver;
mod spread;
mod threshold;

use std::sync::{Arc, OnceLock};

use oddsworks_core::contract::{Setup, measuring};
use oddsworks_core::error::Result;
use oddsworks_core::rows::Layout;
use oddsworks_language::ir::{Measured, Program};
use oddsworks_language::ranges::Ranges;

pub use kernel::{compile, trace};
use rows::Rows;
pub use solver::distribution;

pub const NAME: &str = "program";

/// A batch has fewer lanes where its lists could take more bytes than this.
const LIST_BYTES: usize = 32 << 20;
/// Half of the largest block. A wide batch shares out the cost of each step and of its longest trial.
const MAX_LANES: usize = 50_048;

pub struct ProgramGame {
    program: Arc<Program>,
    /// The most trials in a batch.
    lanes: usize,
    /// The mean steps of the IR for each trial that counts. Solving plays nothing, and leaves it unset.
    steps: OnceLock<Result<f64>>,
    rows: Rows,
}

impl ProgramGame {
    fn new(program: Arc<Program>, layout: &mut Layout) -> Result<Self> {
        let ranges = Ranges::of(&program);
        let lanes = (LIST_BYTES / 8 / ranges.entries().max(1) / 64 * 64).clamp(64, MAX_LANES);
        let rows = Rows::lay_out(&program, &ranges, layout)?;
        Ok(Self { program, lanes, steps: OnceLock::new(), rows })
    }

    /// A few trials are played for it, so a likely fault is found before any work starts.
    fn steps(&self) -> Result<f64> {
        let find = || kernel::probe::cost(&self.program).map_err(|fault| self.program.error(fault));
        self.steps.get_or_init(find).clone()
    }
}

/// The program as a game that measures all that it can. Distributions come after the other rows.
pub fn setup(program: &Arc<Program>, has_distributions: bool) -> Result<Setup> {
    let metric = |kind: &Measured| match kind {
        Measured::Event => "event",
        Measured::Outcome { .. } => "outcome",
        Measured::Output { .. } => "output",
    };
    let metrics = program.measures.iter().map(|measure| metric(&measure.kind));
    let metrics = Vec::from_iter(metrics.chain(has_distributions.then_some("output_at_least")));
    measuring(&metrics, |layout| ProgramGame::new(program.clone(), layout))
}

#[cfg(test)]
mod pinned;
#[cfg(test)]
mod solver_tests;
#[cfg(test)]
mod tests;
