//! Counts the duels or the shots of 64 games, and tallies the games by their length.

use std::mem::take;

use fearless_simd::{mask8x64, prelude::*, u8x64};
use oddsworks_core::contract::Scores;
use oddsworks_core::rows::Means;
use oddsworks_core::simd::lanes_of;

/// Shorter games are counted in a table, so a distribution costs no more than a mean.
const TABLED_LENGTHS: usize = 1 << 10;
/// A stretch adds less than 2^13 to a lane, so this many fit in 32 bits.
const STRETCHES_BETWEEN_CARRIES: u32 = if cfg!(test) { 1 << 6 } else { 1 << 18 };

/// The count of a game in play is the sum of three parts of rising width.
pub struct Lengths<S: Simd> {
    metric: Means,
    recent: u8x64<S>,
    pub earlier: [u32; 64],
    large: [u64; 64],
    /// The lanes in which `large` is in use.
    large_lanes: u64,
    stretches: u32,
    games_by_length: Box<[u64; TABLED_LENGTHS]>,
}

impl<S: Simd> Lengths<S> {
    #[inline(always)]
    pub fn new(simd: S, metric: Means) -> Self {
        Self {
            metric,
            recent: u8x64::splat(simd, 0),
            earlier: [0; 64],
            large: [0; 64],
            large_lanes: 0,
            stretches: 0,
            games_by_length: Box::new([0; TABLED_LENGTHS]),
        }
    }

    #[inline(always)]
    pub fn count(&mut self, lanes: mask8x64<S>) {
        debug_assert!(!(lanes & self.recent.simd_eq(u8::MAX)).any_true());
        self.recent -= lanes.to_vector().cast_unsigned();
    }

    #[inline(always)]
    pub fn add(&mut self, lane: usize, count: u64) {
        self.large[lane] += count;
        self.large_lanes |= 1 << lane;
    }

    /// Tallies the games that are `finished`, and clears their lanes.
    #[inline(always)]
    pub fn end_stretch(&mut self, finished: u64, scores: &mut Scores) {
        let is_finished = *mask8x64::from_bitmask(self.recent.simd, finished).to_vector();
        let mut counts = [0; 64];
        for lane in 0..64 {
            counts[lane] = self.earlier[lane] + u32::from(self.recent[lane]);
            self.earlier[lane] = counts[lane] & !(i32::from(is_finished[lane]) as u32);
        }
        self.recent &= 0;

        for lane in lanes_of(finished & !self.large_lanes) {
            match self.games_by_length.get_mut(counts[lane] as usize) {
                Some(games) => *games += 1,
                None => score(scores, self.metric, counts[lane].into(), 1),
            }
        }
        for lane in lanes_of(finished & self.large_lanes) {
            score(scores, self.metric, take(&mut self.large[lane]) + u64::from(counts[lane]), 1);
        }
        self.large_lanes &= !finished;

        self.stretches = (self.stretches + 1) % STRETCHES_BETWEEN_CARRIES;
        if self.stretches == 0 {
            for lane in 0..64 {
                let earlier = take(&mut self.earlier[lane]);
                self.add(lane, earlier.into());
            }
        }
    }

    pub fn report(&self, scores: &mut Scores) {
        for (length, &games) in (0..).zip(&*self.games_by_length).filter(|(_, games)| **games > 0) {
            score(scores, self.metric, length, games);
        }
    }
}

#[inline(never)]
fn score(scores: &mut Scores, metric: Means, length: u64, games: u64) {
    scores.add_value(metric, 0, length.into(), games);
}
