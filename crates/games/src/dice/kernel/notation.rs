//! Throws dice that are written in notation, on the machine that plays programs.

use fearless_simd::{Simd, i8x64};
use oddsworks_core::contract::Scores;
use oddsworks_core::simd::{CpuPath, Generator, Stream, vectorized};

use super::Thrower;
use super::value_counter::ValueCounter;
use crate::dice::Dice;
use oddsworks_language::dice::{Bounds, Pool};
use oddsworks_language::ir::{Binary, Expr, Op};
use oddsworks_machine::{Notation, notation};

/// The machine has a generator of its own.
pub struct Expressions(Box<dyn Notation>);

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
        let dice = game.dice.iter().map(|die| die.expression()).zip(game.throws.iter().copied());
        Self(notation(path, &Vec::from_iter(dice), game.batch_vectors()))
    }
}

impl<S: Simd> Thrower<S> for Expressions {
    fn start(&mut self, _: &mut Generator<S>, stream: Stream) {
        self.0.start(stream);
    }

    fn roll(&mut self, random: &mut Generator<S>, lanes: usize) {
        random.drawn += self.0.roll(lanes);
    }

    fn compare(&mut self, die: usize, other: usize, signs: &mut [i8x64<S>]) {
        let (simd, found) = (signs[0].simd, self.0.compare(die, other).as_chunks().0);
        vectorized!(simd, signs.iter_mut().zip(found).for_each(|(signs, found)| **signs = *found))
    }

    fn value_counter(&self, game: &Dice, die: usize) -> ValueCounter {
        let Bounds { min, max } = game.dice[die].expression().reach().times(game.throws[die]);
        ValueCounter::new(game.total, die, min..=max)
    }

    fn count(
        &mut self,
        die: usize,
        trials: usize,
        value_counter: &mut ValueCounter,
        scores: &mut Scores,
    ) {
        self.0.count_values(die, trials, &mut |value, trials| {
            value_counter.add_repeats(value.into(), trials, scores);
        });
    }
}
