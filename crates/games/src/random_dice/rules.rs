//! The game as the engine sees it.

use oddsworks_core::contract::{About, Batch, Exact, Rules, Scalar, Scores};
use oddsworks_core::error::Result;
use oddsworks_core::rows::Labels;
use oddsworks_core::rows::{Layout, Metric};
use oddsworks_core::value::{Key, Table};

use super::{Model, RandomDice, Set, about, kernel, keys, solver};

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
