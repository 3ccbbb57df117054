//! Sets of random dice: how often do they beat each other in a cycle?

mod about;
mod gathered;
mod kernel;
mod keys;
mod limits;
mod multisets;
mod sequences;
mod solver;

use crate::contract::{
    About, Batch, Chances, Exact, Key, Labels, Layout, Metric, Rules, Scalar, Scores, Table,
};
use crate::error::Result;

/// What a die is drawn from, with all equally likely.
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

impl Rules for RandomDice {
    const NAME: &str = "random_dice";
    const KEYS: &[Key] = keys::KEYS;
    const METRICS: &[Metric] = &[
        Metric::chance("tied", "chance that in some pair neither die beats the other").by_default(),
        Metric::chance("cycle", "chance that no pair is tied and some dice form a cycle")
            .by_default(),
        Metric::chance("transitive", "chance that the dice have a strict order").by_default(),
    ];
    const TEMPLATE: &str = include_str!("template.toml");
    const LANES: u64 = kernel::SETS as u64;

    fn read(keys: &Table, layout: &mut Layout) -> Result<Self> {
        Ok(Self {
            set: keys::read(keys)?,
            tied: layout.chances("tied", Labels::one)?,
            cycle: layout.chances("cycle", Labels::one)?,
            transitive: layout.chances("transitive", Labels::one)?,
        })
    }

    fn play(&self, batch: &mut Batch, scores: &mut Scores) {
        batch.run(self, scores);
    }

    fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
        if exact.affords(solver::seconds(self.set), "so many sets of dice") {
            let solution = solver::solve(self.set);
            exact.chances(self.tied, [N::of(&solution.tied)]);
            exact.chances(self.cycle, [N::of(&solution.cycle)]);
            exact.chances(self.transitive, [N::of(&solution.transitive)]);
        }
    }

    fn about(&self) -> Option<About> {
        Some(about::describe(self))
    }

    fn parameters(&self) -> Option<String> {
        let Set { model, sides, size } = self.set;
        Some(format!("random_dice {} {sides} {size}", model.name()))
    }

    fn frozen_cost(&self) -> f64 {
        let Set { model, sides, size } = self.set;
        let sides = sides as f64;
        let face = match model {
            Model::Uniform => 0.3 + 0.035 * sides.sqrt(),
            Model::Balanced => 0.3 + 0.12 * sides.sqrt(),
            Model::Proper => 4.0 + 0.01 * sides,
        };
        face * sides * size as f64
    }
}

#[cfg(test)]
mod pinned;
#[cfg(test)]
mod tests;
