//! What the tests of several crates share.

pub mod dice;
pub mod interpreter;
pub mod programs;

use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::Source;
use proptest::test_runner::{Config, RngSeed};

use crate::ir::Program;
use crate::{Options, Text};

/// A seeded property test of this many cases.
pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Compiles a program whose measured lists have plain lengths.
pub fn compile(text: &str) -> Result<Program> {
    let probe = &|_: &Program| Err(Error::input("only a trial can tell the length of a list"));
    crate::compile(
        &Text::all(&Source::new("p", text)),
        Options { given: &[], probe, is_traced: false },
    )
}
