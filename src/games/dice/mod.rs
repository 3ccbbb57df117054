//! Dice against each other: lists of faces, or expressions such as `4d6kh3`.

mod about;
mod exact;
mod file;
mod kernel;
mod keys;
pub mod limits;
mod list;
mod notation;
pub mod puzzles;
mod set;
mod solver;
mod spread;

use std::sync::Arc;

use dashu_ratio::RBig;

use crate::contract::{
    About, Batch, Chances, Exact, Key, Labels, Layout, Means, Metric, Rules, Scalar, Scores,
    Spread, Table,
};
use crate::error::{Error, Result};

pub use exact::CAP_HELP;
pub use file::read_dice;
use set::Ranks;
pub use set::{DiceSet, Die, SET_NAMES, Shape, read_expression};

/// `check` times no more of a match than has this crude cost.
const MAX_TIMED_COST: f64 = 20_000.0;

#[derive(Clone)]
pub struct Dice {
    dice: Vec<Die>,
    ranks: Arc<Ranks>,
    /// By die.
    throws: Vec<usize>,
    rolls: usize,
    /// What 1 in a face or a total stands for.
    unit: RBig,
    win: Chances,
    tie: Chances,
    beats_all: Chances,
    loses_to_all: Chances,
    profit: Means,
    total: Means,
}

impl Dice {
    fn new(set: DiceSet, throws: Vec<usize>, rolls: usize, layout: &mut Layout) -> Result<Self> {
        let unit = set.value(1);
        let DiceSet { dice, ranks, .. } = set;
        let opponents = dice.len() as i128 - 1;
        let names = || dice.iter().map(|die| die.name.clone());
        let each = || Labels::each(names());
        let win = layout.chances("win", || Labels::contests(names()))?;
        let tie = layout.chances("tie", || Labels::pairs(names()))?;
        let spread = |die: usize| dice[die].spread(throws[die]).unit(unit.clone());
        let game = Self {
            win,
            tie,
            beats_all: layout.chances("beats_all", each)?,
            loses_to_all: layout.chances("loses_to_all", each)?,
            profit: layout.means("profit", each, |_| Spread::between(-opponents, opponents))?,
            total: layout.means("total", each, spread)?,
            // The other metrics go by a match's first roll.
            rolls: if win.is_measured() || tie.is_measured() { rolls } else { 1 },
            dice,
            ranks,
            throws,
            unit,
        };
        if opponents == 0 && game.compares() {
            return Err(Error::input("one die has no other to be compared with").help(
                "add a die, or ask only for its total: metrics = [\"total\", \"total_exactly\"]",
            ));
        }
        Ok(game)
    }

    fn has_notation(&self) -> bool {
        self.dice.iter().any(|die| matches!(die.shape, Shape::Written(_)))
    }

    fn compares(&self) -> bool {
        self.win.is_measured() || self.tie.is_measured() || self.needs_margins()
    }

    fn needs_margins(&self) -> bool {
        self.beats_all.is_measured() || self.loses_to_all.is_measured() || self.profit.is_measured()
    }
}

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
        keys::read(keys, layout)
    }

    fn play(&self, batch: &mut Batch, scores: &mut Scores) {
        batch.run(self, scores);
    }

    fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
        exact::solve(self, exact);
    }

    fn check_playable(&self) -> Result<()> {
        if self.has_notation() && kernel::lane_bytes(self) > 8 {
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
            Shape::Written(notation) => format!(" {throws}*{}", notation.expression),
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

#[cfg(test)]
mod pinned;
#[cfg(test)]
mod tests;
