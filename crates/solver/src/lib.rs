//! Exact answers, from the compiled form of a program or a die. No trial is played here.

mod budget;
pub mod dice;
pub mod program;

pub use budget::{Budget, Result, Stop, UNIT_SECONDS};
