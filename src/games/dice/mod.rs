//! Non-transitive dice.

mod file;
mod kernel;
mod keys;
pub mod limits;
pub mod puzzles;
mod set;
mod solver;

use crate::contract::{
    Batch, Chances, Exact, Key, Labels, Layout, Means, Metric, Rules, Scalar, Scores, Spread, Table,
};
use crate::error::Result;

pub use file::read_dice;
pub use set::{DiceSet, Die, SET_NAMES};

pub struct Dice {
    dice: Vec<Die>,
    /// By die.
    throws: Vec<usize>,
    rolls: usize,
    win: Chances,
    tie: Chances,
    beats_all: Chances,
    loses_to_all: Chances,
    profit: Means,
}

impl Dice {
    /// The dice come from one set.
    fn new(dice: Vec<Die>, throws: Vec<usize>, rolls: usize, layout: &mut Layout) -> Result<Self> {
        let opponents = limits::DICE.check(dice.len())? as i128 - 1;
        let names = || dice.iter().map(|die| die.name.clone());
        let each = || Labels::each(names());
        let win = layout.chances("win", || Labels::contests(names()))?;
        let tie = layout.chances("tie", || Labels::pairs(names()))?;
        Ok(Self {
            win,
            tie,
            beats_all: layout.chances("beats_all", each)?,
            loses_to_all: layout.chances("loses_to_all", each)?,
            profit: layout.means("profit", each, |_| Spread::between(-opponents, opponents))?,
            // The other metrics go by a match's first roll.
            rolls: if win.is_measured() || tie.is_measured() { rolls } else { 1 },
            dice,
            throws,
        })
    }
}

impl Rules for Dice {
    const NAME: &str = "dice";
    const KEYS: &[Key] = keys::KEYS;
    const METRICS: &[Metric] = &[
        Metric::chance("win", "chance that the row beats the column")
            .axes("die", "opponent")
            .relation(">")
            .by_default(),
        Metric::chance("tie", "chance that the row ties with the column")
            .axes("die", "opponent")
            .relation("=")
            .by_default(),
        Metric::chance("beats_all", "chance that the die beats every other").axes("die", ""),
        Metric::chance("loses_to_all", "chance that the die loses to every other").axes("die", ""),
        Metric::mean("profit", "gain in a roll, at one unit against each other die")
            .axes("die", ""),
    ];
    const TEMPLATE: &str = include_str!("template.toml");

    fn read(keys: &Table, layout: &mut Layout) -> Result<Self> {
        keys::read(keys, layout)
    }

    fn play(&self, batch: &mut Batch, scores: &mut Scores) {
        batch.run(self, scores);
    }

    fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
        let dice: Vec<_> = self
            .dice
            .iter()
            .zip(&self.throws)
            .map(|(die, &throws)| die.for_solver(throws))
            .collect();
        let work = "so many throws and rolls of these dice";
        if !exact.affords(solver::seconds::<N>(&dice, self.rolls), work) {
            return;
        }
        let solution = solver::solve::<N>(&dice, self.rolls);
        let wins = solution.wins.into_iter().enumerate().flat_map(|(die, mut wins)| {
            wins.remove(die);
            wins
        });
        let ties = solution.ties.into_iter().zip(1..);
        exact.chances(self.win, wins);
        exact.chances(self.tie, ties.flat_map(|(ties, next)| ties.into_iter().skip(next)));
        exact.chances(self.beats_all, solution.beats_all);
        exact.chances(self.loses_to_all, solution.loses_to_all);
        exact.means(self.profit, solution.profit);
    }

    fn parameters(&self) -> Option<String> {
        let describe = |(die, throws): (&Die, &usize)| {
            let faces: Vec<String> = die.faces.iter().map(i128::to_string).collect();
            format!(" {throws}x{}", faces.join(","))
        };
        let dice: String = self.dice.iter().zip(&self.throws).map(describe).collect();
        Some(format!("dice {}{dice}", self.rolls))
    }

    fn frozen_cost(&self) -> f64 {
        let throw = |(die, &throws): (&Die, &usize)| {
            throws as f64 * if die.faces.len() <= 16 { 0.06 } else { 0.3 }
        };
        let comparing = 0.02 * (self.dice.len() * (self.dice.len() - 1)) as f64;
        self.rolls as f64 * (comparing + self.dice.iter().zip(&self.throws).map(throw).sum::<f64>())
    }

    fn seconds(&self, trials: u64) -> f64 {
        self.nanoseconds(trials as usize) * 1e-9
    }
}

#[cfg(test)]
mod pinned;
#[cfg(test)]
mod tests;
