//! Ladders made of rows, in which each gap tosses a coin.

use fearless_simd::prelude::*;

use super::balls::Balls;
use crate::simd::{Coin, Generator, Word, vectorized};

/// For each gap of a uniform row, the share of the ways to finish the row that put a rung in it.
pub fn uniform_coins(gaps: usize) -> Vec<Coin> {
    let shares = std::iter::successors(Some(0.5), |next: &f64| Some((1.0 - next) / (2.0 - next)));
    let mut coins: Vec<Coin> = shares.take(gaps).map(Coin::new).collect();
    coins.reverse();
    coins
}

/// `coins` hold each gap's chance of a rung, given none in the gap before.
pub fn lay_rows<S: Simd>(
    generator: &mut Generator<S>,
    rows: u64,
    coins: &[Coin],
    rungs: &mut [Word<S>],
    balls: &mut Balls<S>,
) {
    vectorized!(generator.simd, {
        let mut random = *generator;
        for _ in 0..rows {
            let mut previous = Word::splat(random.simd, 0);
            for (rung, coin) in rungs.iter_mut().zip(coins) {
                previous = coin.toss(&mut random, !previous);
                *rung = previous;
            }
            balls.cross(rungs);
        }
        *generator = random;
    })
}
