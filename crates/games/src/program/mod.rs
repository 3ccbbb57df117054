//! A game that a user writes in the language.

mod identity;
mod kernel;
mod keys;
mod rows;
mod rules;
mod solver;

use std::sync::Arc;

use oddsworks_core::contract::{Setup, measuring};
use oddsworks_core::error::Result;
use oddsworks_core::rows::Layout;
use oddsworks_language::ir::{Measured, Program};
use oddsworks_language::ranges::Analysis;

pub use kernel::{compile, trace};
use rows::Rows;
pub use solver::distribution;

/// A batch has fewer lanes where its lists could take more bytes than this.
const LIST_BYTES: usize = 32 << 20;
/// Half of the largest block. A wide batch shares out the cost of each step and of its longest trial.
const MAX_LANES: usize = 50_048;

pub struct ProgramGame {
    program: Arc<Program>,
    /// The most trials in a batch.
    lanes: usize,
    /// The mean steps of the IR for each trial that counts.
    steps: f64,
    /// Whether hardly any trials pass the program's `require`.
    is_starved: bool,
    rows: Rows,
}

impl ProgramGame {
    /// A few trials are played here, so a likely fault is found before any work starts.
    fn new(program: Arc<Program>, layout: &mut Layout) -> Result<Self> {
        let ranges = Analysis::of(&program, false);
        let lanes = (LIST_BYTES / 8 / ranges.entries.max(1) / 64 * 64).clamp(64, MAX_LANES);
        let play =
            |trials| kernel::sample(&program, lanes, trials).map_err(|fault| program.error(fault));
        let is_starved = play(64)?.is_none();
        let steps = kernel::cost(&program).map_err(|fault| program.error(fault))?;
        let rows = Rows::lay_out(&program, &ranges, steps, &play, layout)?;
        Ok(Self { program, lanes, steps, is_starved, rows })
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
