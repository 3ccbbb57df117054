//! Single rungs on many lines: vector code picks the gaps, and a rung turns two bytes round.

use fearless_simd::{prelude::*, u8x64};

use super::Ladder;
use crate::engine::{Blocks, Kernel, Tally};
use crate::simd::{Generator, Picker, Stream, lanes_of};

/// Ladders take turns, so that a swap never waits for the last one's store.
const LADDERS: usize = 64;
const RUNGS_A_FILL: usize = 32;
/// More than any byte index plus one, and no power of two, which would crowd the cache's sets.
const STRIDE: usize = 320;

pub struct Swaps<'a>(pub &'a Ladder);

impl Kernel for Swaps<'_> {
    #[inline(always)]
    fn play<S: Simd>(&self, random: &mut Generator<S>, blocks: Blocks, tally: &mut Tally) {
        let (lines, rungs) = (self.0.lines, self.0.levels as usize);
        let picker = Picker::of_pairs(lines - 1);
        let mut gaps = [0; LADDERS * RUNGS_A_FILL + Picker::SLACK / 2];
        let in_order: [u8; STRIDE] = std::array::from_fn(|line| line as u8);
        let mut ladders = [in_order; LADDERS];
        // By end, then by start. Balls that end on their own line are left to subtraction.
        let mut moved = vec![[0u32; 256]; lines];
        let mut trials = 0;
        for block in blocks {
            random.start(block.stream, Stream::MAIN_LANES);
            trials += block.trials as u64;
            for done in (0..block.trials).step_by(LADDERS) {
                for laid in (0..rungs).step_by(RUNGS_A_FILL) {
                    let picks = LADDERS * RUNGS_A_FILL.min(rungs - laid);
                    picker.fill(random, &mut gaps[..picks + Picker::SLACK / 2]);
                    cross(&gaps[..picks], &mut ladders);
                }
                let counted = LADDERS.min(block.trials - done);
                for (first, moved) in (0..).step_by(64).zip(moved.chunks_mut(64)) {
                    let in_order = u8x64::from_slice(random.simd, &in_order[first..][..64]);
                    for (ladder, balls) in ladders.iter_mut().enumerate() {
                        let balls = &mut balls[first..][..64];
                        if ladder < counted {
                            count_moved(balls, in_order, moved);
                        }
                        in_order.store_slice(balls);
                    }
                }
            }
        }
        for (end, starts) in moved.iter().enumerate() {
            let mut stayed = trials;
            for (start, &hits) in starts[..lines]
                .iter()
                .enumerate()
                .filter(|&(start, &hits)| start != end && hits > 0)
            {
                tally.add_hits(start * lines + end, hits.into());
                stayed -= u64::from(hits);
            }
            tally.add_hits(end * lines + end, stayed);
        }
    }
}

/// On its own, where it has every register.
#[inline(never)]
fn cross(gaps: &[u16], ladders: &mut [[u8; STRIDE]; LADDERS]) {
    for gaps in gaps.as_chunks::<LADDERS>().0 {
        for (ladders, gaps) in
            ladders.as_chunks_mut::<4>().0.iter_mut().zip(gaps.as_chunks::<4>().0)
        {
            // One load for four gaps: loads are what this loop waits for.
            let gaps = gaps.iter().rfold(0, |all, &gap| all << 16 | u64::from(gap));
            for (index, balls) in ladders.iter_mut().enumerate() {
                let gap = gaps >> (16 * index);
                let pair =
                    balls[usize::from(gap as u8)..].first_chunk_mut().expect("a long stride");
                *pair = u16::from_le_bytes(*pair).to_be_bytes();
            }
        }
    }
}

/// The engine hands over far fewer trials at a time than a `u32` can count.
#[inline(always)]
fn count_moved<S: Simd>(balls: &[u8], in_order: u8x64<S>, moved: &mut [[u32; 256]]) {
    let ends = u8x64::from_slice(in_order.simd, balls).simd_ne(in_order).to_bitmask();
    if ends.count_ones() as usize * 2 > moved.len() {
        for (starts, &start) in moved.iter_mut().zip(balls) {
            starts[usize::from(start)] += 1;
        }
    } else {
        for end in lanes_of(ends) {
            moved[end][usize::from(balls[end])] += 1;
        }
    }
}
