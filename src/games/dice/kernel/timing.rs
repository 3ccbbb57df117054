//! How long the kernel takes on one core with AVX2, in nanoseconds. No result depends on it.

use std::ops::{Add, Mul};

use super::{census, lists, pools};
use crate::games::dice::Dice;

/// For a random word, and the picks in it.
pub const WORD: f64 = 6.0;

/// Of some work on a batch.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cost {
    /// However few trials it has.
    pub fixed: f64,
    /// For each 64 trials, or part of 64.
    pub vector: f64,
}

/// Of a `Thrower`.
pub struct Costs {
    pub setup: f64,
    pub roll: Cost,
    /// To count the totals of all dice, for each 64 trials.
    pub census: f64,
    /// Of one pair, for each 64 trials.
    pub comparison: f64,
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { fixed: self.fixed + other.fixed, vector: self.vector + other.vector }
    }
}

impl Mul<f64> for Cost {
    type Output = Self;

    fn mul(self, times: f64) -> Self {
        Self { fixed: self.fixed * times, vector: self.vector * times }
    }
}

impl Dice {
    /// For a block of `trials`.
    pub(in crate::games::dice) fn nanoseconds(&self, trials: usize) -> f64 {
        let costs = if self.has_notation() { pools::costs(self) } else { lists::costs(self) };
        let pairs = if self.compares() { self.pairs() as f64 } else { 0.0 };
        let leads = match self.pairs() {
            _ if self.rolls == 1 => 0.0,
            ..500 => 4.0,
            // They no longer fit in cache.
            _ => 9.0,
        };
        let comparing = Cost { fixed: 14.0, vector: costs.comparison + leads } * pairs;
        let margins = if self.needs_margins() { 1.5 } else { 0.0 };
        let counting = Cost { fixed: 10.0, vector: 0.8 + margins } * pairs;
        let mut batch = (costs.roll + comparing) * self.rolls as f64 + counting;
        if self.total.is_measured() {
            batch.vector += costs.census;
        }
        if self.profit.is_measured() {
            let size = self.dice.len();
            batch.vector += size as f64 * census::nanoseconds(2 * size as u128 - 2, true);
        }
        let batches = trials.div_ceil(64 * self.batch_vectors());
        // Setting up is shared by the blocks of a run, unless it has only a short one.
        let setup = if trials < 1_000 { costs.setup } else { 0.0 };
        setup + batch.fixed * batches as f64 + batch.vector * trials.div_ceil(64) as f64
    }
}
