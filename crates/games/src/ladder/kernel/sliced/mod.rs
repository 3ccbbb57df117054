//! 512 ladders at once, a bit each.
//!
//! A word is a set of ladders. `rows` or `rungs` lays the rungs and moves the `balls`, and `scorer` sees
//! where they end. All 512 ladders are always played, and at the end of a block only the first count.

mod balls;
mod count_values;
mod countdown;
mod numbers;
mod rows;
mod rungs;
mod scorer;
mod sweeps;

use fearless_simd::prelude::*;

use super::{Ladder, Level};
use balls::Balls;
use oddsworks_core::contract::{Kernel, Scores};
use oddsworks_core::engine::Blocks;
use oddsworks_core::simd::{Coin, Generator, Stream, Word};
use scorer::Scorer;

const LANES: usize = 512;

pub struct Sliced<'a>(pub &'a Ladder);

impl Sliced<'_> {
    /// By gap, for a ladder of rows.
    fn coins(&self) -> Option<Vec<Coin>> {
        let gaps = self.0.lines - 1;
        match &self.0.level {
            Level::OneRung => None,
            Level::Density(density) => Some(vec![Coin::new(density.hit); gaps]),
            Level::UniformRow => Some(rows::uniform_coins(gaps)),
        }
    }
}

impl Kernel for Sliced<'_> {
    #[inline(always)]
    fn play<S: Simd>(&self, random: &mut Generator<S>, blocks: Blocks, scores: &mut Scores) {
        let lines = self.0.lines;
        let levels = self.0.levels as usize;
        let simd = random.simd;
        let coins = self.coins();
        let mut balls = Balls::new(simd, lines);
        let mut rungs = vec![Word::splat(simd, 0); lines - 1];
        let mut room = Vec::new();
        let mut counts = Scorer::new(self.0);
        for block in blocks {
            random.start(block.stream, Stream::MAIN_LANES);
            for done in (0..block.trials).step_by(LANES) {
                match &coins {
                    Some(coins) => rows::lay_rows(random, levels, coins, &mut rungs, &mut balls),
                    None => rungs::lay_rungs(random, levels, lines - 1, &mut room, &mut balls),
                }
                counts.add(&balls, first_lanes(simd, block.trials - done));
            }
        }
        counts.report(scores);
    }
}

#[inline(always)]
fn first_lanes<S: Simd>(simd: S, count: usize) -> Word<S> {
    let part = |index: usize| ((1u128 << count.saturating_sub(64 * index).min(64)) - 1) as u64;
    Word::load_array(simd, std::array::from_fn(part))
}
