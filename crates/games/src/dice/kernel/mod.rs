//! Plays a batch of trials a stage at a time, with one trial in each lane.
//!
//! ```text
//! for each roll of a match:
//!     throw every die, for a total in each lane
//!     for each pair of dice:
//!         sign = 1, 0 or -1, as the first wins, ties or loses
//!         in the first roll, add the sign to one die's margin and take it from the other's
//!         add the sign to the pair's lead; after the last roll, count who leads
//! count the margins, and the totals of the first roll
//! ```

mod lists;
mod notation;
mod value_counter;

use fearless_simd::{i8x64, prelude::*, u8x64};

use super::Dice;
use lists::Lists;
use notation::Expressions;
pub use notation::{fits_lanes, frozen_cost};
use oddsworks_core::contract::{Kernel, Scores};
use oddsworks_core::engine::Blocks;
use oddsworks_core::rows::Means;
use oddsworks_core::simd::{CpuPath, Generator, Stream};
pub use oddsworks_machine::sample_die as sample;
use value_counter::ValueCounter;

/// Throws the dice of a batch.
trait Thrower<S: Simd> {
    fn start(&mut self, random: &mut Generator<S>, stream: Stream) {
        random.start(stream, Stream::MAIN_LANES);
    }

    /// Gives every die a new total in the first `lanes`, a multiple of 64.
    fn roll(&mut self, random: &mut Generator<S>, lanes: usize);

    /// Writes 1 where `die` beats `other`, -1 where it loses and 0 where they tie.
    fn compare(&mut self, die: usize, other: usize, signs: &mut [i8x64<S>]);

    /// Creates an empty counter for the totals of `die`.
    fn value_counter(&self, game: &Dice, die: usize) -> ValueCounter;

    /// Adds the totals of `die` in the first `trials` lanes to its `value_counter`.
    fn count(
        &mut self,
        die: usize,
        trials: usize,
        value_counter: &mut ValueCounter,
        scores: &mut Scores,
    );
}

impl Dice {
    /// The number of 64-trial vectors in a batch, which is part of the stream. Large batches hide
    /// the stages' overhead; many dice need small ones to stay in cache.
    fn batch_vectors(&self) -> usize {
        match self.dice.len() {
            ..=4 => 64,
            5..=16 => 32,
            _ => 16,
        }
    }

    fn pairs(&self) -> usize {
        self.dice.len() * (self.dice.len() - 1) / 2
    }
}

impl Kernel for Dice {
    #[inline(always)]
    fn play<S: Simd>(&self, random: &mut Generator<S>, blocks: Blocks, scores: &mut Scores) {
        let mut table = Workspace::new(random.simd, self);
        let batch = 64 * self.batch_vectors();
        for block in blocks {
            table.thrower.start(random, block.stream);
            for done in (0..block.trials).step_by(batch) {
                table.play_matches(random, batch.min(block.trials - done), scores);
            }
        }
        table
            .totals
            .into_iter()
            .chain(table.profits)
            .for_each(|value_counter| value_counter.finish(scores));
    }
}

/// The scratch space of a batch.
struct Workspace<'a, S: Simd> {
    game: &'a Dice,
    thrower: Box<dyn Thrower<S>>,
    signs: Vec<i8x64<S>>,
    /// For each pair, rolls won minus rolls lost. It is empty unless a match has several rolls.
    leads: Vec<Vec<[i16; 64]>>,
    /// For each die, dice beaten minus dice lost to. It is empty unless a metric needs it.
    margins: Vec<Vec<i8x64<S>>>,
    /// A counter of totals for each die. It is empty unless totals are measured.
    totals: Vec<ValueCounter>,
    profits: Vec<ValueCounter>,
}

impl<'a, S: Simd> Workspace<'a, S> {
    #[inline(always)]
    fn new(simd: S, game: &'a Dice) -> Self {
        debug_assert!(game.rolls <= i16::MAX as usize, "a lead fits 16 bits");
        debug_assert!(game.dice.len() <= i8::MAX as usize, "a margin fits a byte");
        let vectors = game.batch_vectors();
        let zeros = vec![i8x64::splat(simd, 0); vectors];
        let thrower: Box<dyn Thrower<S>> = match game.has_notation() {
            true => Box::new(Expressions::new(CpuPath::of(simd), game)),
            false => Box::new(Lists::new(simd, game)),
        };
        let rows = |metric: Means| 0..if metric.is_measured() { game.dice.len() } else { 0 };
        let opponents = game.dice.len() as i128 - 1;
        let profit = |die| ValueCounter::new(game.profit, die, -opponents..=opponents);
        Self {
            game,
            totals: rows(game.total).map(|die| thrower.value_counter(game, die)).collect(),
            profits: rows(game.profit).map(profit).collect(),
            thrower,
            leads: vec![vec![[0; 64]; vectors]; if game.rolls > 1 { game.pairs() } else { 0 }],
            margins: vec![zeros.clone(); if game.needs_margins() { game.dice.len() } else { 0 }],
            signs: zeros,
        }
    }

    #[inline(always)]
    fn play_matches(&mut self, random: &mut Generator<S>, trials: usize, scores: &mut Scores) {
        for roll in 0..self.game.rolls {
            self.thrower.roll(random, trials.next_multiple_of(64));
            if roll == 0 {
                for (die, value_counter) in self.totals.iter_mut().enumerate() {
                    self.thrower.count(die, trials, value_counter, scores);
                }
            }
            if self.game.compares() {
                self.compare_pairs(roll, trials, scores);
            }
        }
        self.count_margins(trials, scores);
    }

    #[inline(always)]
    fn compare_pairs(&mut self, roll: usize, trials: usize, scores: &mut Scores) {
        let game = self.game;
        let size = game.dice.len();
        let is_last = roll + 1 == game.rolls;
        let signs = &mut self.signs[..trials.div_ceil(64)];
        let mut pair = 0;
        for die in 0..size {
            for other in die + 1..size {
                self.thrower.compare(die, other, signs);
                if !trials.is_multiple_of(64) {
                    // Lanes past the last trial count as ties, which are never counted directly.
                    signs[trials / 64].as_mut_slice()[trials % 64..].fill(0);
                }
                if roll == 0 && !self.margins.is_empty() {
                    let (earlier, later) = self.margins.split_at_mut(other);
                    add_to_margins(signs, &mut earlier[die], &mut later[0]);
                }
                if let Some(leads) = self.leads.get_mut(pair) {
                    add_to_leads(signs, leads, is_last);
                }
                if is_last {
                    let wins = count(signs, 1);
                    let losses = count(signs, -1);
                    scores.add_hits(game.win, die * (size - 1) + other - 1, wins);
                    scores.add_hits(game.win, other * (size - 1) + die, losses);
                    scores.add_hits(game.tie, pair, trials as u64 - wins - losses);
                }
                pair += 1;
            }
        }
    }

    #[inline(always)]
    fn count_margins(&mut self, trials: usize, scores: &mut Scores) {
        let game = self.game;
        let opponents = game.dice.len() as i8 - 1;
        for (die, margins) in self.margins.iter_mut().enumerate() {
            let margins = &mut margins[..trials.div_ceil(64)];
            if game.beats_all.is_measured() {
                scores.add_hits(game.beats_all, die, count(margins, opponents));
            }
            if game.loses_to_all.is_measured() {
                scores.add_hits(game.loses_to_all, die, count(margins, -opponents));
            }
            if let Some(value_counter) = self.profits.get_mut(die) {
                value_counter.add_vectors(margins, trials, scores);
            }
            margins.fill(i8x64::splat(margins[0].simd, 0));
        }
    }
}

#[inline(always)]
fn add_to_margins<S: Simd>(signs: &[i8x64<S>], ours: &mut [i8x64<S>], theirs: &mut [i8x64<S>]) {
    for (sign, (ours, theirs)) in signs.iter().zip(ours.iter_mut().zip(theirs)) {
        *ours += *sign;
        *theirs -= *sign;
    }
}

/// After the last roll, `signs` become the matches' results and the leads start over.
#[inline(always)]
fn add_to_leads<S: Simd>(signs: &mut [i8x64<S>], leads: &mut [[i16; 64]], is_last: bool) {
    for (signs, leads) in signs.iter_mut().zip(leads) {
        let mut lanes = **signs;
        for (lead, sign) in leads.iter_mut().zip(lanes) {
            *lead += i16::from(sign);
        }
        if is_last {
            for (sign, lead) in lanes.iter_mut().zip(*leads) {
                *sign = lead.signum() as i8;
            }
            **signs = lanes;
            *leads = [0; 64];
        }
    }
}

/// Counts the byte lanes of `vectors` that equal `value`.
#[inline(always)]
fn count<S: Simd>(vectors: &[impl SimdBase<S, ByteVector = u8x64<S>>], value: i8) -> u64 {
    debug_assert!(vectors.len() <= u8::MAX as usize, "a lane's count fits a byte");
    let Some(first) = vectors.first() else { return 0 };
    let mut counts = i8x64::splat(first.token(), 0);
    for vector in vectors {
        counts -= vector.bitcast::<i8x64<S>>().simd_eq(value).to_vector();
    }
    counts.cast_unsigned().pairwise_widening_add().reduce_sum().into()
}

#[cfg(test)]
pub mod twin;
