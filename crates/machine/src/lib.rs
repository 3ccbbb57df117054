//! The machine that plays programs and dice notation, many trials at a time.
//!
//! A program is compiled to bytecode, whose registers have a lane for each trial of a tile. So the cost
//! of each instruction is shared by hundreds of trials. No result depends on the CPU path.
//!
//! ```text
//! IR -> probe (a few trials) -> plan and guesses -> compile -> code -> tile, driven by machine
//! ```

pub mod buffer;
mod code;
mod compile;
pub mod dice;
mod guesses;
mod laws;
mod machine;
mod notation;
mod plan;
pub mod probe;
pub mod scalar;
pub mod stress;
mod threshold;
mod tile;
pub mod trace;
pub mod ways;

pub use machine::{Ended, Machine};
pub use notation::{Notation, notation, sample_die};

/// The key of the streams that belong to no experiment.
const ASIDE: [u64; 4] = [5, 6, 7, 8];

#[cfg(test)]
mod edge_tests;
#[cfg(test)]
mod lowering_tests;
#[cfg(test)]
mod range_tests;
#[cfg(test)]
mod tests;
