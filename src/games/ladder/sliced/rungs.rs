//! Ladders made of single rungs.
//!
//! Crossing a level costs the same however many rungs it holds, and rungs that share no line can
//! be crossed together. So each ladder gathers its next rungs into one level until a rung would
//! touch an earlier one. That rung is kept, and opens the next level.

use fearless_simd::prelude::*;

use super::balls::Balls;
use super::numbers::{all_or_none, at_most, bits_for, decode, decrement, halves_differ};
use crate::simd::{Generator, Word, any, vectorized};

/// The low bits of the count of rungs left. They borrow from the rest at most once in 8 draws.
const LOW_BITS: usize = 3;
const COUNT_BITS: usize = 20;

pub fn lay_rungs<S: Simd>(
    random: &mut Generator<S>,
    count: u64,
    gaps: usize,
    balls: &mut Balls<S>,
) {
    // With more gaps a level costs more, and holds more rungs before two touch.
    let lay = match bits_for(gaps) {
        0 => lay::<S, 0, 1, 1>,
        1 => lay::<S, 1, 1, 1>,
        2 => lay::<S, 2, 1, 1>,
        3 => lay::<S, 3, 2, 1>,
        4 => lay::<S, 4, 4, 2>,
        5 => lay::<S, 5, 8, 4>,
        _ => lay::<S, 6, 16, 6>,
    };
    lay(random, count as usize, gaps, balls);
}

/// A level takes `DRAWS` draws of `BITS` bits, which name a gap in one of `GROUPS` groups of four.
/// A draw that names no gap lays nothing.
fn lay<S: Simd, const BITS: usize, const GROUPS: usize, const DRAWS: usize>(
    generator: &mut Generator<S>,
    count: usize,
    gaps: usize,
    balls: &mut Balls<S>,
) {
    vectorized!(generator.simd, {
        let (mut random, simd) = (*generator, generator.simd);
        let none = Word::splat(simd, 0);
        let mut to_lay = [none; COUNT_BITS];
        for (bit, word) in to_lay.iter_mut().enumerate() {
            *word |= all_or_none(count, bit);
        }
        let (low_count, high_count) =
            to_lay[..bits_for(count + 1).max(LOW_BITS)].split_at_mut(LOW_BITS);
        let mut level = [Draw { gap: [none; BITS], before: [none; BITS], laid: none }; DRAWS];
        let (mut members, mut groups) = ([[none; 4]; DRAWS], [[none; GROUPS]; DRAWS]);
        let mut marked = [[none; 4]; GROUPS];
        // A lane that is not open holds its kept rung in the last draw.
        let (mut open, mut unfinished, mut borrowed, mut levels) = (!none, !none, none, 0usize);
        let mut nearly_done = at_most(simd, high_count, 0);

        while any(unfinished) {
            for index in 0..DRAWS {
                for bit in 0..BITS {
                    let word = level[(index + DRAWS - 1) % DRAWS].gap[bit] ^ (open & random.word());
                    (level[index].gap[bit], level[index].before[bit]) = (word, word);
                }
                let (earlier, [draw, ..]) = level.split_at_mut(index) else { break };
                decrement(&mut draw.before, !none);
                if index == 0 {
                    open = !none;
                }
                let (wanted, mut blocked) = (open & at_most(simd, &draw.gap, gaps - 1), none);
                for earlier in earlier {
                    blocked |= wanted & earlier.touching(draw);
                }
                open ^= blocked;

                let borrow = decrement(low_count, wanted ^ blocked);
                borrowed |= borrow;
                unfinished &= !(borrow & nearly_done);
                draw.laid = (wanted ^ blocked) & unfinished;
                decode(&draw.gap[..BITS.min(2)], draw.laid, &mut members[index]);
                decode(&draw.gap[BITS.min(2)..], !none, &mut groups[index]);
            }
            levels += 1;
            if levels.is_multiple_of((1 << LOW_BITS) / DRAWS) {
                decrement(high_count, borrowed);
                (nearly_done, borrowed) = (at_most(simd, high_count, 0), none);
            }
            for (group, marked) in marked[..gaps.div_ceil(4)].iter_mut().enumerate() {
                let mut four = [none; 4];
                for (members, groups) in members.iter().zip(&groups) {
                    for (rung, member) in four.iter_mut().zip(members) {
                        *rung |= groups[group] & *member;
                    }
                }
                *marked = four;
            }
            balls.cross(&marked.as_flattened()[..gaps]);
        }
        *generator = random;
    })
}

#[derive(Clone, Copy)]
struct Draw<S: Simd, const BITS: usize> {
    gap: [Word<S>; BITS],
    /// The gap less one, wrapping round.
    before: [Word<S>; BITS],
    laid: Word<S>,
}

impl<S: Simd, const BITS: usize> Draw<S, BITS> {
    /// Gaps at most one apart have the same half, as they are or less one. The first and the last
    /// gap may pass for neighbours too, which only ends a level early.
    #[inline(always)]
    fn touching(&self, other: &Self) -> Word<S> {
        let simd = self.laid.simd;
        self.laid
            & !(halves_differ(simd, &self.gap, &other.gap)
                & halves_differ(simd, &self.before, &other.before))
    }
}
