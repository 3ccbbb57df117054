//! The game as the engine sees it.

use oddsworks_core::contract::{About, Batch, Exact, Rules, Scalar, Scores};
use oddsworks_core::error::Error;
use oddsworks_core::error::Result;
use oddsworks_core::rows::{Layout, Metric};
use oddsworks_core::value::{Key, Table};

use super::{Dice, Die, Shape, about, kernel, keys, solver};

/// `check` times only as much of a match as has this frozen cost.
const MAX_TIMED_COST: f64 = 20_000.0;

impl Rules for Dice {
    const NAME: &str = "dice";
    const KEYS: &[Key] = keys::KEYS;
    const METRICS: &[Metric] = &[
        Metric::chance("win", "chance that a die beats an opponent")
            .verb("beat")
            .axes("die", "opponent")
            .relation(">")
            .by_default(),
        Metric::chance("tie", "chance that a die ties with an opponent")
            .verb("tie with")
            .axes("die", "opponent")
            .relation("=")
            .by_default(),
        Metric::chance("beats_all", "chance that the die beats every other")
            .verb("beat every other die")
            .axes("die", ""),
        Metric::chance("loses_to_all", "chance that the die loses to every other")
            .verb("lose to every other die")
            .axes("die", ""),
        Metric::mean("profit", "gain in a roll at one unit against each other die").axes("die", ""),
        Metric::mean("total", "total of a roll").axes("die", ""),
    ];
    const TEMPLATE: &str = include_str!("template.toml");
    const LANES: u64 = 64;

    fn read(keys: &Table, layout: &mut Layout) -> Result<Self> {
        Self::read_as(keys, layout, super::TODAY)
    }

    fn play(&self, batch: &mut Batch, scores: &mut Scores) {
        batch.run(self, scores);
    }

    fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
        solver::answer(self, exact);
    }

    fn check_playable(&self) -> Result<()> {
        if self.has_notation() && !kernel::fits_lanes(self) {
            return Err(Error::input("beside an expression, the totals of these dice pass the limit of 18 digits")
                .help("that counts from the first digit of the largest total to the last digit of the finest face: round the faces"));
        }
        Ok(())
    }

    fn abridged(&self) -> Option<(Self, f64)> {
        let rolls = (self.rolls as f64 * MAX_TIMED_COST / self.frozen_cost()).max(2.0) as usize;
        (rolls < self.rolls)
            .then(|| (Self { rolls, ..self.clone() }, self.rolls as f64 / rolls as f64))
    }

    fn about(&self) -> Option<About> {
        Some(about::describe(self))
    }

    fn parameters(&self) -> Option<String> {
        let describe = |(die, throws): (&Die, &usize)| match &die.shape {
            Shape::Listed(faces) => {
                let faces: Vec<String> = faces.iter().map(i128::to_string).collect();
                format!(" {throws}x{}", faces.join(","))
            }
            Shape::Written(notation) => format!(" {throws}*{}", notation.expression.spelling()),
        };
        let dice: String = self.dice.iter().zip(&self.throws).map(describe).collect();
        Some(format!("dice {}{dice}", self.rolls))
    }

    fn frozen_cost(&self) -> f64 {
        let throw = |(die, &throws): (&Die, &usize)| {
            throws as f64
                * match &die.shape {
                    Shape::Listed(faces) if faces.len() <= 16 => 0.06,
                    Shape::Listed(_) => 0.3,
                    Shape::Written(notation) => kernel::frozen_cost(&notation.expression),
                }
        };
        let comparing = 0.02 * (self.dice.len() * (self.dice.len() - 1)) as f64;
        self.rolls as f64 * (comparing + self.dice.iter().zip(&self.throws).map(throw).sum::<f64>())
    }
}
