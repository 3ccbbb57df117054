//! 512 ladders at once, a bit each. A level is a mask of ladders for each gap.

use fearless_simd::prelude::*;

use super::{Ladder, Level};
use crate::engine::{Blocks, Kernel, Tally};
use crate::simd::{Coin, Generator, Stream, Word, any};

const LANES: usize = 512;
/// The bits of a count of rungs.
const COUNTER_BITS: usize = 20;

pub struct Sliced<'a>(pub &'a Ladder);

impl Kernel for Sliced<'_> {
    #[inline(always)]
    fn play<S: Simd>(&self, random: &mut Generator<S>, blocks: Blocks, tally: &mut Tally) {
        let (ladder, simd) = (self.0, random.simd);
        let coins = coins(ladder);
        let mut balls = Balls::new(simd, ladder.lines);
        let mut rungs = vec![Word::splat(simd, 0); ladder.lines - 1];
        let mut ends = vec![0; ladder.lines * ladder.lines];
        for block in blocks {
            random.start(block.stream, Stream::MAIN_LANES);
            for done in (0..block.trials).step_by(LANES) {
                balls.line_up();
                match (&ladder.level, bits_for(rungs.len())) {
                    (Level::OneRung, 0) => {
                        lay_rungs::<S, 0>(random, ladder.levels, &mut rungs, &mut balls)
                    }
                    (Level::OneRung, 1) => {
                        lay_rungs::<S, 1>(random, ladder.levels, &mut rungs, &mut balls)
                    }
                    (Level::OneRung, 2) => {
                        lay_rungs::<S, 2>(random, ladder.levels, &mut rungs, &mut balls)
                    }
                    (Level::OneRung, 3) => {
                        lay_rungs::<S, 3>(random, ladder.levels, &mut rungs, &mut balls)
                    }
                    (Level::OneRung, 4) => {
                        lay_rungs::<S, 4>(random, ladder.levels, &mut rungs, &mut balls)
                    }
                    (Level::OneRung, _) => {
                        lay_rungs::<S, 5>(random, ladder.levels, &mut rungs, &mut balls)
                    }
                    _ => lay_rows(random, ladder.levels, &coins, &mut rungs, &mut balls),
                }
                balls.count(
                    first_lanes(simd, block.trials - done),
                    ladder.levels as usize,
                    &mut ends,
                );
            }
        }
        ends.into_iter().enumerate().for_each(|(quantity, hits)| tally.add_hits(quantity, hits));
    }
}

/// For each gap, the chance of a rung given none in the gap before.
fn coins(ladder: &Ladder) -> Vec<Coin> {
    let gaps = ladder.lines - 1;
    match &ladder.level {
        Level::OneRung => Vec::new(),
        Level::Density(density) => vec![Coin::new(density.hit); gaps],
        Level::UniformRow => {
            // Of the ways to finish the row from a gap, the share that put a rung in it.
            let shares =
                std::iter::successors(Some(0.5), |next: &f64| Some((1.0 - next) / (2.0 - next)));
            let mut coins: Vec<Coin> = shares.take(gaps).map(Coin::new).collect();
            coins.reverse();
            coins
        }
    }
}

#[inline(always)]
fn lay_rows<S: Simd>(
    generator: &mut Generator<S>,
    rows: u64,
    coins: &[Coin],
    rungs: &mut [Word<S>],
    balls: &mut Balls<S>,
) {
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
}

/// Each ladder draws `BITS` bits for its next gap, and waits a turn if they name none.
#[inline(always)]
fn lay_rungs<S: Simd, const BITS: usize>(
    random: &mut Generator<S>,
    count: u64,
    rungs: &mut [Word<S>],
    balls: &mut Balls<S>,
) {
    let (gaps, none) = (rungs.len(), Word::splat(random.simd, 0));
    let mut to_lay = [none; COUNTER_BITS];
    let to_lay = &mut to_lay[..bits_for(count as usize + 1)];
    for (bit, word) in to_lay.iter_mut().enumerate() {
        *word |= all_or_none(count as usize, bit);
    }
    let mut unfinished = !none;
    while any(unfinished) {
        let mut gap = [none; BITS];
        let mut laying = redraw(random, &mut gap, !none, gaps);
        if 10 * gaps < 7 << BITS {
            laying = redraw(random, &mut gap, !laying, gaps);
        }
        // Counts down. A ladder that borrows past the top bit had no rung left to lay.
        let mut borrow = laying & unfinished;
        for word in &mut *to_lay {
            *word ^= borrow;
            borrow &= *word;
        }
        unfinished ^= borrow;

        let (low_bits, high_bits) = gap.split_at(BITS / 2);
        let (mut low, mut high) = ([none; 4], [none; 8]);
        decode(low_bits, unfinished, &mut low);
        decode(high_bits, !none, &mut high);
        for (rungs, high) in rungs.chunks_mut(1 << (BITS / 2)).zip(&high) {
            for (rung, low) in rungs.iter_mut().zip(&low) {
                *rung = *high & *low;
            }
        }
        balls.cross(rungs);
    }
}

/// Replaces `number` in `lanes`, and returns the lanes in which it is below `bound`.
#[inline(always)]
fn redraw<S: Simd>(
    random: &mut Generator<S>,
    number: &mut [Word<S>],
    lanes: Word<S>,
    bound: usize,
) -> Word<S> {
    let mut too_large = Word::splat(random.simd, 0);
    for (bit, word) in number.iter_mut().enumerate() {
        *word ^= lanes & random.word();
        too_large = if (bound - 1) >> bit & 1 == 1 { too_large & *word } else { too_large | *word };
    }
    !too_large
}

/// For each value of `number`, whose lowest bit is first, those of `lanes` that hold it.
#[inline(always)]
fn decode<S: Simd>(number: &[Word<S>], lanes: Word<S>, by_value: &mut [Word<S>]) {
    by_value[0] = lanes;
    for (bit, word) in number.iter().enumerate() {
        for value in 0..1 << bit {
            let set = by_value[value] & *word;
            by_value[value] ^= set;
            by_value[value + (1 << bit)] = set;
        }
    }
}

/// Which start's ball is on each line.
struct Balls<S: Simd> {
    lines: usize,
    /// For each bit of a ball's number, its running xor over the lines, from the empty one on.
    /// Swapping two neighbours changes one entry of that, where it would change two balls.
    running: Vec<Word<S>>,
}

impl<S: Simd> Balls<S> {
    #[inline(always)]
    fn new(simd: S, lines: usize) -> Self {
        Self { lines, running: vec![Word::splat(simd, 0); bits_for(lines) * (lines + 1)] }
    }

    #[inline(always)]
    fn line_up(&mut self) {
        for (bit, running) in self.running.chunks_exact_mut(self.lines + 1).enumerate() {
            for line in 0..self.lines {
                running[line + 1] = running[line] ^ all_or_none(line, bit);
            }
        }
    }

    /// No two of a ladder's `rungs` touch.
    #[inline(always)]
    fn cross(&mut self, rungs: &[Word<S>]) {
        for running in self.running.chunks_exact_mut(rungs.len() + 2) {
            let (mut left, mut middle) = (running[0], running[1]);
            for (gap, rung) in rungs.iter().enumerate() {
                let right = running[gap + 2];
                running[gap + 1] = middle ^ (*rung & (left ^ right));
                (left, middle) = (middle, right);
            }
        }
    }

    /// Adds `lanes` to `ends`, by start and end. No ball moves further than `reach`.
    #[inline(always)]
    fn count(&self, lanes: Word<S>, reach: usize, ends: &mut [u64]) {
        let (lines, bits) = (self.lines, bits_for(self.lines));
        let (mut ball, mut low, mut high) = ([lanes; 8], [lanes; 16], [lanes; 16]);
        for end in 0..lines {
            for (word, running) in ball.iter_mut().zip(self.running.chunks_exact(lines + 1)) {
                *word = running[end] ^ running[end + 1];
            }
            decode(&ball[..bits / 2], lanes, &mut low);
            decode(&ball[bits / 2..bits], lanes, &mut high);
            for start in end.saturating_sub(reach)..lines.min(end + reach + 1) {
                let here = low[start & ((1 << (bits / 2)) - 1)] & high[start >> (bits / 2)];
                ends[start * lines + end] += here.count_ones().reduce_sum();
            }
        }
    }
}

/// The bits needed to number `count` things from 0.
fn bits_for(count: usize) -> usize {
    count.next_power_of_two().ilog2() as usize
}

/// A bit of `number`, in every bit of a lane.
#[inline(always)]
fn all_or_none(number: usize, bit: usize) -> u64 {
    ((number >> bit & 1) as u64).wrapping_neg()
}

#[inline(always)]
fn first_lanes<S: Simd>(simd: S, count: usize) -> Word<S> {
    let part = |index: usize| ((1u128 << count.saturating_sub(64 * index).min(64)) - 1) as u64;
    Word::load_array(simd, std::array::from_fn(part))
}
