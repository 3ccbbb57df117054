//! Single rungs on many lines. A ladder is a row of bytes, a ball each.
//!
//! ```text
//! for 64 ladders at a time:
//!     until they have all their rungs:
//!         vector code picks the gaps of up to 32 rungs for each
//!         a rung at a time, each ladder in turn swaps the two bytes at its gap
//!     count where the balls are, and line them up again
//! ```

use std::hint::black_box;

use fearless_simd::{i8x64, prelude::*, u8x64};
use oddsworks_core::contract::{Kernel, Scores};
use oddsworks_core::engine::Blocks;
use oddsworks_core::rows::Chances;
use oddsworks_core::simd::{Generator, Picker, Stream, lanes_of};

use super::Ladder;

/// Ladders take turns, so that a swap never waits for the last one's store.
const LADDERS: usize = 64;
const RUNGS_A_FILL: usize = 32;
/// More than any byte index plus one, and no power of two, which would crowd the cache's sets.
const STRIDE: usize = 320;
/// Balls that end at most this far from their start are counted in vectors.
const REACH: u8 = 4;
const NEAR: usize = 2 * REACH as usize + 1;

pub struct Swaps<'a>(pub &'a Ladder);

impl Kernel for Swaps<'_> {
    #[inline(always)]
    fn play<S: Simd>(&self, random: &mut Generator<S>, blocks: Blocks, scores: &mut Scores) {
        let lines = self.0.lines;
        let rungs = self.0.levels as usize;
        debug_assert!(lines <= 256, "a ball is a byte");
        let picker = Picker::of_pairs(lines - 1);
        let mut gaps = [0; LADDERS * RUNGS_A_FILL + Picker::SLACK / 2];
        let in_order: [u8; STRIDE] = std::array::from_fn(|line| line as u8);
        let mut ladders = [in_order; LADDERS];
        let mut ends = Ends { near: [[0; 256]; NEAR], far: vec![[0; 256]; lines] };
        let mut homes = vec![0; lines + 1];
        for block in blocks {
            random.start(block.stream, Stream::MAIN_LANES);
            for done in (0..block.trials).step_by(LADDERS) {
                for laid in (0..rungs).step_by(RUNGS_A_FILL) {
                    let picks = LADDERS * RUNGS_A_FILL.min(rungs - laid);
                    picker.fill(random, &mut gaps[..picks + Picker::SLACK / 2]);
                    cross(&gaps[..picks], &mut ladders);
                }
                let counted = LADDERS.min(block.trials - done);
                if self.0.home.is_measured() {
                    for balls in &ladders[..counted] {
                        homes[at_home(random.simd, balls, &in_order, lines)] += 1;
                    }
                }
                for first in (0..lines).step_by(64) {
                    let in_order = u8x64::from_slice(random.simd, &in_order[first..][..64]);
                    if self.0.end.is_measured() {
                        ends.count(&ladders[..counted], first, in_order);
                    }
                    for balls in &mut ladders {
                        in_order.store_slice(&mut balls[first..][..64]);
                    }
                }
            }
            ends.empty_near();
        }
        ends.report(self.0.end, scores);
        for (at_home, trials) in (0..).zip(homes) {
            scores.add_value(self.0.home, 0, at_home, trials);
        }
    }
}

/// The bytes past `lines` never move, so it is those away from home that are counted.
#[inline(always)]
fn at_home<S: Simd>(simd: S, balls: &[u8], in_order: &[u8], lines: usize) -> usize {
    let mut at_home = lines;
    for first in (0..lines).step_by(64) {
        let balls = u8x64::from_slice(simd, &balls[first..][..64]);
        let is_home = balls.simd_eq(u8x64::from_slice(simd, &in_order[first..][..64]));
        at_home -= is_home.to_bitmask().count_zeros() as usize;
    }
    at_home
}

/// On its own, where it has every register.
#[inline(never)]
fn cross(gaps: &[u16], ladders: &mut [[u8; STRIDE]; LADDERS]) {
    debug_assert!(gaps.len().is_multiple_of(LADDERS) && gaps.iter().all(|&gap| gap < 255));
    // Hides that the two cannot overlap, so that the compiler keeps the order below.
    let (gaps, ladders) = black_box((gaps, ladders));
    for gaps in gaps.as_chunks::<LADDERS>().0 {
        for (ladders, gaps) in
            ladders.as_chunks_mut::<8>().0.iter_mut().zip(gaps.as_chunks::<8>().0)
        {
            // Loads wait for the stores before them, so all eight gaps are loaded first.
            let gaps = gaps.map(usize::from);
            for (balls, gap) in ladders.iter_mut().zip(gaps) {
                let pair =
                    balls[usize::from(gap as u8)..].first_chunk_mut().expect("a long stride");
                *pair = u16::from_le_bytes(*pair).to_be_bytes();
            }
        }
    }
}

struct Ends {
    /// Most balls of a short ladder start within `REACH` lines of their end, and vectors count
    /// those: by offset, then by end. They move to `far` after each block, long before they overflow.
    near: [[u32; 256]; NEAR],
    /// By end, then by start.
    far: Vec<[u64; 256]>,
}

impl Ends {
    /// Counts the 64 ends from `first`, whose own numbers are `in_order`.
    #[inline(always)]
    fn count<S: Simd>(&mut self, ladders: &[[u8; STRIDE]], first: usize, in_order: u8x64<S>) {
        debug_assert!(ladders.len() <= i8::MAX as usize);
        let mut near = [i8x64::splat(in_order.simd, 0); NEAR];
        for balls in ladders {
            let balls = &balls[first..][..64];
            let offsets = u8x64::from_slice(in_order.simd, balls) - in_order + REACH;
            for (offset, counts) in near.iter_mut().enumerate() {
                *counts -= offsets.simd_eq(offset as u8).to_vector();
            }
            for end in lanes_of(offsets.simd_ge(NEAR as u8).to_bitmask()) {
                self.far[first + end][usize::from(balls[end])] += 1;
            }
        }
        for (totals, counts) in self.near.iter_mut().zip(near) {
            for (total, count) in totals[first..][..64].iter_mut().zip(*counts.cast_unsigned()) {
                *total += u32::from(count);
            }
        }
    }

    fn empty_near(&mut self) {
        for (offset, counts) in (0..).zip(&self.near) {
            for (end, starts) in self.far.iter_mut().enumerate() {
                let start = (end as u8).wrapping_add(offset).wrapping_sub(REACH);
                starts[usize::from(start)] += u64::from(counts[end]);
            }
        }
        self.near = [[0; 256]; NEAR];
    }

    fn report(&self, metric: Chances, scores: &mut Scores) {
        let lines = self.far.len();
        for (end, starts) in self.far.iter().enumerate() {
            for (start, &hits) in starts[..lines].iter().enumerate().filter(|entry| *entry.1 > 0) {
                scores.add_hits(metric, start * lines + end, hits);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ladder::kernel::twin::{Ladder, Words, assert_twin, in_order};

    fn twin(words: &mut Words, lines: usize, rungs: usize) -> Vec<Ladder> {
        let picker = Picker::of_pairs(lines - 1);
        let mut ladders = vec![in_order(lines); LADDERS];
        for laid in (0..rungs).step_by(RUNGS_A_FILL) {
            let wanted = LADDERS * RUNGS_A_FILL.min(rungs - laid);
            let gaps = picker.pick_plainly(&mut || bytemuck::cast(words.next()), wanted);
            for (turn, gap) in gaps.into_iter().enumerate() {
                ladders[turn % LADDERS].swap(gap, gap + 1);
            }
        }
        ladders
    }

    #[test]
    fn the_kernel_equals_its_scalar_twin() {
        for lines in [66, 100, 128, 129, 193, 256] {
            for rungs in [0, 1, 33, if lines > 129 { 1_500 } else { 131 }] {
                let keys = format!("lines = {lines}\nrungs = {rungs}");
                assert_twin(&keys, 1_100, |words| twin(words, lines, rungs));
            }
        }
    }
}
