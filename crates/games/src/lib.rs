//! The built-in games of oddsworks, a folder each.
//!
//! In each, `kernel/` plays and `solver/` works out the exact answer. Only `rules.rs` knows both.

pub mod dice;
pub mod format_1;
pub mod knockout;
pub mod ladder;
pub mod program;
mod random_dice;
mod solver;
mod spread;

use std::sync::Arc;

use oddsworks_core::contract::{GameType, Setup, measuring};
use oddsworks_core::error::Result;
pub use oddsworks_solver::Budget;
pub use solver::distribution;

pub fn built_in() -> Vec<GameType> {
    vec![
        GameType::of::<knockout::Knockout>(),
        GameType::of::<dice::Dice>(),
        GameType::of::<ladder::Ladder>(),
        GameType::of::<random_dice::RandomDice>(),
        GameType::of::<program::ProgramGame>(),
    ]
}

/// A game of knockout in the order of `players`, which measures one `metric`.
pub fn knockout_of(players: Arc<[knockout::Player]>, metric: &str) -> Result<Setup> {
    measuring(&[metric], |layout| knockout::Knockout::new(players, layout))
}

#[cfg(test)]
mod audits;
#[cfg(test)]
mod noise_tests;
#[cfg(test)]
mod table_tests;
#[cfg(test)]
mod testing;
