//! Throws dice that are written in notation, on the machine that plays programs.

use fearless_simd::{i8x64, prelude::*};
use oddsworks_core::contract::Scores;
use oddsworks_core::simd::{CpuPath, Generator, vectorized};

use super::Thrower;
use super::value_counter::ValueCounter;
use crate::dice::Dice;
use oddsworks_language::dice::{Bounds, Pool};
use oddsworks_language::ir::{Binary, Expr, Op};
use oddsworks_machine::{Column, Notation, Roller, Vector, with_width};

pub struct Expressions {
    vector: Vector,
    roller: Roller,
    /// Each die, with the throws that are added for its total.
    dice: Vec<(Notation, usize)>,
    totals: Vec<Column>,
}

/// Whether 64 bits hold every total of a game.
pub fn fits_lanes(game: &Dice) -> bool {
    let total = |die: usize| game.dice[die].expression().reach().times(game.throws[die]);
    (0..game.dice.len()).all(|die| total(die).magnitude() <= i64::MAX.into())
}

/// The rough nanoseconds for one throw of `expression`. It sets the block size, so it never
/// changes.
pub fn frozen_cost(expression: &Expr) -> f64 {
    let of_pool = |pool: &Pool| pool.throws() * if pool.keep.is_some() { 0.1 } else { 0.05 };
    // A divisor is no part of its own, and floats are added from the first pool of the text.
    let divisors =
        expression.parts().filter(|part| matches!(part.op, Op::Binary(Binary::Divide))).count();
    let pools = Vec::from_iter(expression.pools().map(of_pool));
    0.01 * (expression.parts().count() - divisors) as f64 + pools.iter().rev().sum::<f64>()
}

impl Expressions {
    pub fn new(path: CpuPath, game: &Dice) -> Self {
        let dice = game.dice.iter().map(|die| Notation::new(die.expression()));
        Self {
            vector: Vector::new(path),
            roller: Roller::default(),
            dice: dice.zip(game.throws.iter().copied()).collect(),
            totals: Vec::new(),
        }
    }
}

impl<S: Simd> Thrower<S> for Expressions {
    fn roll(&mut self, random: &mut Generator<S>, lanes: usize) {
        self.vector.len = lanes;
        self.totals.clear();
        for (die, throws) in &self.dice {
            self.totals.push(self.roller.total(&self.vector, random, die, *throws));
        }
    }

    fn compare(&self, die: usize, other: usize, signs: &mut [i8x64<S>]) {
        let width = self.totals[die].width().max(self.totals[other].width());
        let simd = signs[0].simd;
        with_width!(width, T => {
            let [ours, theirs] = [die, other].map(|die| self.vector.spread::<T>(&self.totals[die]));
            let [ours, theirs] = [&ours, &theirs].map(|total| total.lanes::<T>().as_chunks::<64>().0);
            vectorized!(simd, for (signs, (ours, theirs)) in signs.iter_mut().zip(ours.iter().zip(theirs)) {
                let mut lanes = [0; 64];
                for (sign, (ours, theirs)) in lanes.iter_mut().zip(ours.iter().zip(theirs)) {
                    *sign = i8::from(ours > theirs).wrapping_sub(i8::from(ours < theirs));
                }
                **signs = lanes;
            })
        })
    }

    fn value_counter(&self, game: &Dice, die: usize) -> ValueCounter {
        let Bounds { min, max } = game.dice[die].expression().reach().times(game.throws[die]);
        ValueCounter::new(game.total, die, min..=max)
    }

    fn count(
        &self,
        die: usize,
        trials: usize,
        value_counter: &mut ValueCounter,
        scores: &mut Scores,
    ) {
        self.vector.count_values(&self.totals[die], trials, &mut |value, trials| {
            value_counter.add_repeats(value.into(), trials, scores);
        });
    }
}
