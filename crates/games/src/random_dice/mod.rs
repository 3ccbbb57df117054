//! Sets of random dice: how often do they beat each other in a cycle?

mod about;
mod kernel;
mod keys;
mod limits;
mod rules;
mod solver;

use oddsworks_core::rows::Chances;

/// The population that a die is drawn from, uniformly.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Model {
    /// The sequences of faces.
    Uniform,
    /// The sequences with the sum of an ordinary die.
    Balanced,
    /// The multisets with that sum.
    Proper,
}

impl Model {
    const fn name(self) -> &'static str {
        match self {
            Self::Uniform => "uniform",
            Self::Balanced => "balanced",
            Self::Proper => "proper",
        }
    }
}

/// The kind of set that each trial makes.
#[derive(Debug, Clone, Copy)]
struct Set {
    model: Model,
    sides: usize,
    size: usize,
}

pub struct RandomDice {
    set: Set,
    tied: Chances,
    cycle: Chances,
    transitive: Chances,
}

#[cfg(test)]
mod pinned;
#[cfg(test)]
mod tests;
