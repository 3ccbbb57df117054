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

pub struct ProgramGame {
    program: Arc<Program>,
    ranges: Arc<Ranges>,
    /// Solving plays nothing, and leaves it unset.
    machine: OnceLock<Result<kernel::Machine>>,
    rows: Rows,
}

impl ProgramGame {
    fn new(program: Arc<Program>, layout: &mut Layout) -> Result<Self> {
        let ranges = Arc::new(Ranges::of(&program));
        let rows = Rows::lay_out(&program, &ranges, layout)?;
        Ok(Self { program, ranges, machine: OnceLock::new(), rows })
    }
}

/// The program as a game that measures all that it can. Distributions come after the other rows.
pub fn setup(program: &Arc<Program>, has_distributions: bool) -> Result<Setup> {
    let metric = |kind: &Measured| match kind {
        Measured::Event => Some("event"),
        Measured::Outcome { .. } => Some("outcome"),
        Measured::Output { .. } | Measured::Real => Some("output"),
        Measured::Condition => None,
    };
    let metrics = program.measures.iter().filter_map(|measure| metric(&measure.kind));
    let metrics = Vec::from_iter(metrics.chain(has_distributions.then_some("output_at_least")));
    measuring(&metrics, |layout| ProgramGame::new(program.clone(), layout))
}

#[cfg(test)]
mod law_tests;
#[cfg(test)]
mod method_tests;
#[cfg(test)]
mod pinned;
#[cfg(test)]
mod solver_tests;
#[cfg(test)]
mod tests;
