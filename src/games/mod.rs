//! The games: each one's rules, its kernels and its link to the solver.

pub mod dice;
pub mod knockout;
pub mod ladder;

use dashu_ratio::RBig;

use crate::contract::Quantity;
use crate::engine::Model;
use crate::error::Result;
use crate::solver::{Number, REACH_SECONDS};

/// A model with what it takes to report on it.
pub trait Rules: Model {
    fn name(&self) -> &str;

    /// In the order of the tally.
    fn quantities(&self) -> Vec<Quantity>;

    /// Refuses a game that can be solved but takes too long to play.
    fn check_playable(&self) -> Result<()> {
        Ok(())
    }

    fn floats(&self) -> &dyn Solvable<f64>;

    fn fractions(&self) -> Option<&dyn Solvable<RBig>>;
}

pub trait Solvable<N: Number>: Sync {
    /// Rough seconds that `solve` takes on one core.
    fn seconds(&self) -> f64;

    /// The exact value of each quantity, where it is known. Call it only `within_reach`.
    fn solve(&self) -> Vec<Option<N>>;

    fn within_reach(&self) -> bool {
        self.seconds() <= REACH_SECONDS
    }
}

#[cfg(test)]
mod noise_tests;
#[cfg(test)]
mod tests;
