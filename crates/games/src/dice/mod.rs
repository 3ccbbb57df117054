//! Dice against each other: lists of faces, or expressions such as `4d6kh3`.

mod about;
mod file;
mod kernel;
mod keys;
pub mod limits;
mod list;

pub mod puzzles;
mod rules;
mod set;
mod solver;
mod spread;
mod support;

use std::sync::Arc;

use dashu_ratio::RBig;
use oddsworks_core::error::{Error, Result};
use oddsworks_core::rows::{Chances, Labels, Layout, Means, Spread};

use set::Ranks;
pub use set::{DiceSet, Die, SET_NAMES, Shape, read_expression};

/// How dice are read. Only the migration of stored counts reads them in another way than `TODAY`.
#[derive(Clone, Copy)]
pub struct Reading {
    pub compile: set::Compile,
    pub bulk: spread::Bulk,
}

const TODAY: Reading =
    Reading { compile: oddsworks_language::compile_die, bulk: spread::sampled_bulk };

#[derive(Clone)]
pub struct Dice {
    dice: Vec<Die>,
    ranks: Arc<Ranks>,
    /// The number of throws of each die.
    throws: Vec<usize>,
    rolls: usize,
    /// The value of one unit of a face or a total.
    unit: RBig,
    win: Chances,
    tie: Chances,
    beats_all: Chances,
    loses_to_all: Chances,
    profit: Means,
    total: Means,
}

pub fn read_dice(source: &oddsworks_core::input::Source) -> Result<DiceSet> {
    file::read_dice(source, TODAY.compile)
}

impl Dice {
    fn new(
        set: DiceSet,
        throws: Vec<usize>,
        rolls: usize,
        layout: &mut Layout,
        bulk: spread::Bulk,
    ) -> Result<Self> {
        let unit = set.value(1);
        let DiceSet { dice, ranks, .. } = set;
        let opponents = dice.len() as i128 - 1;
        let names = || dice.iter().map(|die| die.name.clone());
        let each = || Labels::each(names());
        let win = layout.chances("win", || Labels::contests(names()))?;
        let tie = layout.chances("tie", || Labels::pairs(names()))?;
        let bulk = layout.wants_distribution("total").then_some(bulk);
        let spread = |die: usize| dice[die].spread(throws[die], bulk).unit(unit.clone());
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

#[cfg(test)]
mod endless_tests;
#[cfg(test)]
mod percentile_tests;
#[cfg(test)]
mod pinned;
#[cfg(test)]
mod support_tests;
#[cfg(test)]
mod tests;
