//! Throws dice that are lists of faces.
//!
//! ```text
//! for each die, for each of its throws:
//!     pick a face in every lane
//!     add it to the lane's total
//! ```
//!
//! The totals are held in whichever form is fastest for the faces at hand. The form never changes
//! a result: all of them add the same picks exactly.

mod digits;
mod reduced;
mod sums;

use fearless_simd::{i8x64, prelude::*};

use super::Thrower;
use super::value_counter::ValueCounter;
use crate::dice::Dice;
use digits::Digits;
use oddsworks_core::contract::Scores;
use oddsworks_core::simd::{Generator, Picker, has_shuffle};
use oddsworks_machine::buffer::Buffer;
use reduced::Reduced;
use sums::Sums;

/// Throws that are added in one pass over the totals.
const THROWS_A_PASS: usize = 3;

/// For each of up to `THROWS_A_PASS` throws, a face's index for each lane, in whole vectors of 64.
#[derive(Clone, Copy)]
enum Picks<'a> {
    Bytes(&'a [&'a [u8]]),
    Pairs(&'a [&'a [u16]]),
}

trait Totals<S: Simd> {
    /// Adds some throws of `die`. The first of a roll replace the last roll's total.
    fn add(&mut self, die: usize, are_first: bool, picks: Picks);

    /// As `Thrower::compare`.
    fn compare(&self, die: usize, other: usize, signs: &mut [i8x64<S>]);

    /// As `Thrower::count`.
    fn count(
        &self,
        die: usize,
        trials: usize,
        value_counter: &mut ValueCounter,
        scores: &mut Scores,
    );
}

pub struct Lists<S: Simd> {
    reduced: Reduced,
    has_byte_picks: bool,
    /// By die.
    pickers: Vec<Picker>,
    picks: [Buffer<u16>; THROWS_A_PASS],
    totals: Box<dyn Totals<S>>,
}

impl<S: Simd> Lists<S> {
    pub fn new(simd: S, game: &Dice) -> Self {
        let vectors = game.batch_vectors();
        let reduced = Reduced::of(game);
        let totals: Box<dyn Totals<S>> = match u128::BITS - reduced.most.leading_zeros() {
            _ if has_shuffle(simd) && digits::suit(&reduced) => {
                Box::new(Digits::new(simd, &reduced, vectors))
            }
            ..16 => Box::new(Sums::<S, i16>::new(simd, &reduced, vectors)),
            16..32 => Box::new(Sums::<S, i32>::new(simd, &reduced, vectors)),
            32..64 => Box::new(Sums::<S, i64>::new(simd, &reduced, vectors)),
            _ => Box::new(Sums::<S, i128>::new(simd, &reduced, vectors)),
        };
        Self {
            has_byte_picks: reduced.has_byte_picks(),
            pickers: reduced.pickers(),
            reduced,
            picks: std::array::from_fn(|_| Buffer::new(64 * vectors + Picker::SLACK / 2)),
            totals,
        }
    }
}

impl<S: Simd> Thrower<S> for Lists<S> {
    fn roll(&mut self, random: &mut Generator<S>, lanes: usize) {
        debug_assert!(lanes.is_multiple_of(64));
        let used = if self.has_byte_picks { lanes / 2 } else { lanes };
        for (die, picker) in self.pickers.iter().enumerate() {
            let all_throws = self.reduced.dice[die].throws;
            for thrown in (0..all_throws).step_by(THROWS_A_PASS) {
                let throws = THROWS_A_PASS.min(all_throws - thrown);
                for picks in &mut self.picks[..throws] {
                    picker.fill(random, &mut picks[..used + Picker::SLACK / 2]);
                }
                let pairs = self.picks.each_ref().map(|picks| &picks[..used]);
                let bytes = pairs.map(bytemuck::cast_slice);
                let picks = if self.has_byte_picks {
                    Picks::Bytes(&bytes[..throws])
                } else {
                    Picks::Pairs(&pairs[..throws])
                };
                self.totals.add(die, thrown == 0, picks);
            }
        }
    }

    fn compare(&mut self, die: usize, other: usize, signs: &mut [i8x64<S>]) {
        self.totals.compare(die, other, signs);
    }

    fn value_counter(&self, game: &Dice, die: usize) -> ValueCounter {
        let own = &self.reduced.dice[die];
        ValueCounter::new(game.total, die, own.start as i128..=own.max() as i128)
            .standing_for(self.reduced.origin, self.reduced.step)
    }

    fn count(
        &mut self,
        die: usize,
        trials: usize,
        value_counter: &mut ValueCounter,
        scores: &mut Scores,
    ) {
        self.totals.count(die, trials, value_counter, scores);
    }
}
