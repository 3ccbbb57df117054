//! What the tests of several crates share.

pub mod dice;
pub mod programs;

use oddsworks_core::error::Result;
use oddsworks_core::input::Source;
use proptest::test_runner::{Config, RngSeed};

use crate::{Program, Text, parse_program};

/// A seeded property test of this many cases.
pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn compile(text: &str) -> Result<Program> {
    let source = Source::new("p", text);
    parse_program(Text::within(&source, 0, &source.text), &[])
}
