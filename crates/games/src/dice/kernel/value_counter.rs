//! Counts how often each value of a mean comes up, which gives the mean and its distribution alike.
//!
//! Few values are counted a value at a time, over whole vectors. More are counted a lane at a time
//! in an array. Where that would be too long, as for decimal faces, recent values wait in a small
//! hash table. So `Scores` sees most values once.

use std::ops::RangeInclusive;

use fearless_simd::{prelude::*, u8x64};
use oddsworks_core::contract::Scores;
use oddsworks_core::rows::Means;

use super::count;

/// With more values than this, counting lane by lane is faster.
const MAX_COMPARED: usize = 64;
const MAX_KEPT: i128 = 1 << 16;
const RECENT_LOG: u32 = 10;

pub struct ValueCounter {
    metric: Means,
    row: usize,
    /// A lane that holds `x` stands for `origin + step * x`.
    origin: i128,
    step: i128,
    min: i128,
    /// The trials with each lane value, counting from `min`. It is empty where that would be too long.
    trials: Vec<u64>,
    /// A hash table of recent values, used where `trials` is empty.
    recent: Vec<Recent>,
}

#[derive(Clone, Copy, Default)]
struct Recent {
    lane: i128,
    trials: u64,
}

impl ValueCounter {
    /// Creates a counter for lanes that hold `values`.
    pub fn new(metric: Means, row: usize, values: RangeInclusive<i128>) -> Self {
        let span = values.end() - values.start();
        let trials = vec![0; if span < MAX_KEPT { span as usize + 1 } else { 0 }];
        let recent = vec![Recent::default(); if trials.is_empty() { 1 << RECENT_LOG } else { 0 }];
        Self { metric, row, origin: 0, step: 1, min: *values.start(), trials, recent }
    }

    pub fn standing_for(self, origin: i128, step: i128) -> Self {
        Self { origin, step, ..self }
    }

    /// Counts the first `trials` lanes of `vectors`.
    #[inline(always)]
    pub fn add_vectors<S: Simd, V>(&mut self, vectors: &[V], trials: usize, scores: &mut Scores)
    where
        V: SimdBase<S, Element: Into<i128>, ByteVector = u8x64<S>>,
    {
        let (whole, rest) = vectors.split_at(trials / V::LEN);
        if V::LEN == 64 && self.trials.len() <= MAX_COMPARED {
            for (offset, trials) in self.trials.iter_mut().enumerate() {
                *trials += count(whole, (self.min as i8).wrapping_add(offset as i8));
            }
        } else {
            for vector in whole {
                self.add(vector.as_slice(), scores);
            }
        }
        if let Some(last) = rest.first() {
            self.add(&last.as_slice()[..trials % V::LEN], scores);
        }
    }

    pub fn add(&mut self, lanes: &[impl Copy + Into<i128>], scores: &mut Scores) {
        if self.trials.is_empty() {
            return lanes.iter().for_each(|&lane| self.add_recent(lane.into(), scores));
        }
        let min = self.min as usize;
        let trials = &mut self.trials[..];
        for &lane in lanes {
            trials[(lane.into() as usize).wrapping_sub(min)] += 1;
        }
    }

    /// Counts so many `trials` whose lanes hold the same.
    pub fn add_repeats(&mut self, lane: i128, trials: u64, scores: &mut Scores) {
        match self.trials.get_mut((lane - self.min) as usize) {
            Some(counted) => *counted += trials,
            None if trials == 1 => self.add_recent(lane, scores),
            None => self.report(lane, trials, scores),
        }
    }

    #[inline]
    fn add_recent(&mut self, lane: i128, scores: &mut Scores) {
        let hash = (lane as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - RECENT_LOG);
        let slot = &mut self.recent[hash as usize];
        if slot.lane == lane {
            slot.trials += 1;
        } else {
            let older = std::mem::replace(slot, Recent { lane, trials: 1 });
            self.report(older.lane, older.trials, scores);
        }
    }

    pub fn finish(self, scores: &mut Scores) {
        for (lane, &trials) in (self.min..).zip(&self.trials) {
            self.report(lane, trials, scores);
        }
        self.recent.iter().for_each(|slot| self.report(slot.lane, slot.trials, scores));
    }

    #[inline]
    fn report(&self, lane: i128, trials: u64, scores: &mut Scores) {
        if trials > 0 {
            scores.add_value(self.metric, self.row, self.origin + self.step * lane, trials);
        }
    }
}
