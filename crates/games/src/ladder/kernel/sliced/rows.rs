//! Ladders made of rows.
//!
//! ```text
//! for each row:
//!     for each gap, from the left:
//!         the ladders with no rung in the gap before toss the gap's coin; heads is a rung
//!     the balls cross the row
//! ```

use fearless_simd::prelude::*;
use oddsworks_core::simd::{Coin, Generator, Word, vectorized};

use super::balls::Balls;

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
    rows: usize,
    coins: &[Coin],
    rungs: &mut [Word<S>],
    balls: &mut Balls<S>,
) {
    debug_assert_eq!(coins.len(), rungs.len());
    vectorized!(generator.simd, {
        let mut random = *generator;
        balls.line_up();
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

#[cfg(test)]
mod tests {
    use super::super::LANES;
    use super::*;
    use crate::ladder::kernel::twin::{Ladder, Words, assert_twin, bit, in_order};

    /// A lane is settled by its first random 1, and takes the chance's digit at that place.
    fn toss(words: &mut Words, coin: Coin, mut open: Vec<bool>) -> Vec<bool> {
        let Coin::Digits(digits) = coin else { return open };
        let mut heads = vec![false; LANES];
        for place in 0..u64::BITS - digits.trailing_zeros() {
            if place >= 9 && !open.contains(&true) {
                break;
            }
            let word = words.next();
            for lane in (0..LANES).filter(|&lane| bit(&word, lane)) {
                heads[lane] |= open[lane] && digits << place >> 63 == 1;
                open[lane] = false;
            }
        }
        heads
    }

    fn twin(words: &mut Words, rows: usize, coins: &[Coin]) -> Vec<Ladder> {
        let mut ladders = vec![in_order(coins.len() + 1); LANES];
        for _ in 0..rows {
            let mut has_rung = vec![false; LANES];
            for (gap, &coin) in coins.iter().enumerate() {
                has_rung = toss(words, coin, has_rung.iter().map(|has| !has).collect());
                for (balls, _) in ladders.iter_mut().zip(&has_rung).filter(|pair| *pair.1) {
                    balls.swap(gap, gap + 1);
                }
            }
        }
        ladders
    }

    #[test]
    fn the_kernel_equals_its_scalar_twin() {
        for (lines, rows) in [(2, 5), (5, 0), (6, 4), (7, 9), (12, 10), (70, 3), (256, 2)] {
            let check = |density: &str, coins: Vec<Coin>| {
                let keys = format!("lines = {lines}\nrows = {rows}\ndensity = {density}");
                assert_twin(&keys, 1_100, |words| twin(words, rows, &coins));
            };
            for density in [0.0, 0.001, 0.3, 0.625, 1.0] {
                check(&density.to_string(), vec![Coin::new(density); lines - 1]);
            }
            check("'uniform'", uniform_coins(lines - 1));
        }
    }
}
