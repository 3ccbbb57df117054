//! The language that users write games in. docs/programs.md describes it, and docs/notation.md its dice.

pub mod dice;
mod fault;
mod formula;
pub mod functions;
pub mod limits;
mod params;
mod parse;
#[cfg(feature = "testing")]
pub mod testing;
mod tree;

pub use fault::Fault;
pub use formula::Formula;
pub use functions::{Binary, Function};
pub use params::{Given, PARAMS, read_params};
pub use parse::{Pattern, parse_die, parse_program, resembles};
pub use tree::{Expr, Loop, Measure, Op, Program, Slot, Statement, Text};
