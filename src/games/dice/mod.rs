//! Non-transitive dice.

mod digits;
mod file;
mod kernel;
mod keys;
pub mod limits;
pub mod puzzles;
mod set;
mod solver;
mod sums;
mod totals;

use std::sync::Arc;

use dashu_ratio::RBig;

use super::{Rules, Solvable};
use crate::contract::{Layout, Quantity};
use crate::engine::{Blocks, Model, Tally, play_kernel};
use crate::error::Result;
use crate::simd::CpuPath;
use crate::solver::Number;

pub use file::read_dice;
pub use keys::read;
pub use set::{BUILT_IN_SETS, DiceSet, Die};

pub const METRICS: [&str; 5] = ["win", "tie", "beats_all", "loses_to_all", "profit"];
const WIN: usize = 0;
const TIE: usize = 1;
const BEATS_ALL: usize = 2;
const LOSES_TO_ALL: usize = 3;
const PROFIT: usize = 4;

pub struct Dice {
    dice: Vec<Die>,
    /// By die.
    throws: Vec<usize>,
    rolls: usize,
    layout: Layout<5>,
}

impl Dice {
    /// The dice come from one set. `metrics` says which of `METRICS` are measured.
    pub fn new(
        dice: Vec<Die>,
        throws: Vec<usize>,
        rolls: usize,
        metrics: [bool; 5],
    ) -> Result<Self> {
        let size = limits::DICE.check(dice.len())?;
        let layout =
            Layout::new(metrics, [size * (size - 1), size * (size - 1) / 2, size, size, size]);
        // The other metrics go by a match's first roll.
        let rolls = if metrics[WIN] || metrics[TIE] { rolls } else { 1 };
        Ok(Self { dice, throws, rolls, layout })
    }

    /// The dice and opponents of `WIN` or `TIE`, in the order of their rows.
    fn pairs(&self, metric: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let size = self.dice.len();
        let all = (0..size).flat_map(move |die| (0..size).map(move |other| (die, other)));
        all.filter(move |(die, other)| if metric == WIN { die != other } else { die < other })
    }

    fn for_solver(&self) -> Vec<solver::Die<'_>> {
        self.dice.iter().zip(&self.throws).map(|(die, &throws)| die.for_solver(throws)).collect()
    }
}

impl Model for Dice {
    fn parameters(&self) -> String {
        let describe = |(die, throws): (&Die, &usize)| {
            format!(
                " {throws}x{}",
                die.faces.iter().map(i128::to_string).collect::<Vec<_>>().join(",")
            )
        };
        format!(
            "dice {}{}",
            self.rolls,
            self.dice.iter().zip(&self.throws).map(describe).collect::<String>()
        )
    }

    fn measures(&self) -> String {
        self.layout.measures(METRICS)
    }

    fn quantity_count(&self) -> usize {
        self.layout.len
    }

    fn nanoseconds(&self) -> f64 {
        let throw = |(die, &throws): (&Die, &usize)| {
            throws as f64 * if die.faces.len() <= 16 { 0.06 } else { 0.3 }
        };
        let comparing = 0.02 * (self.dice.len() * (self.dice.len() - 1)) as f64;
        self.rolls as f64 * (comparing + self.dice.iter().zip(&self.throws).map(throw).sum::<f64>())
    }

    fn play(&self, path: CpuPath, blocks: Blocks, tally: &mut Tally) -> u64 {
        play_kernel(self, path, blocks, tally)
    }
}

impl Rules for Dice {
    fn name(&self) -> &str {
        "dice"
    }

    fn quantities(&self) -> Vec<Quantity> {
        let names: Vec<Arc<str>> = self.dice.iter().map(|die| die.name.clone()).collect();
        self.layout.gather(|metric| {
            let chance = Quantity::chance(METRICS[metric]);
            let between = |(die, other): (usize, usize)| {
                chance.clone().subject(names[die].clone()).target(names[other].clone())
            };
            match metric {
                WIN | TIE => self.pairs(metric).map(between).collect(),
                PROFIT => {
                    Quantity::mean(METRICS[metric], 2.0 * (names.len() - 1) as f64).of_each(&names)
                }
                _ => chance.of_each(&names),
            }
        })
    }

    fn floats(&self) -> &dyn Solvable<f64> {
        self
    }

    fn fractions(&self) -> Option<&dyn Solvable<RBig>> {
        Some(self)
    }
}

impl<N: Number> Solvable<N> for Dice {
    fn seconds(&self) -> f64 {
        solver::seconds::<N>(&self.for_solver(), self.rolls)
    }

    fn solve(&self) -> Vec<Option<N>> {
        let solution = solver::solve::<N>(&self.for_solver(), self.rolls);
        let values = self.layout.gather(|metric| match metric {
            WIN => self.pairs(WIN).map(|(die, other)| solution.wins[die][other].clone()).collect(),
            TIE => self.pairs(TIE).map(|(die, other)| solution.ties[die][other].clone()).collect(),
            BEATS_ALL => solution.beats_all.clone(),
            LOSES_TO_ALL => solution.loses_to_all.clone(),
            _ => solution.profit.clone(),
        });
        values.into_iter().map(Some).collect()
    }
}

#[cfg(test)]
mod pinned;
