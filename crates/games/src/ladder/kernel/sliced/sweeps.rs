//! Moves the balls across sweeps, each of which crosses its marked gaps from left to right.
//!
//! A gap has to wait for the one before it. So several sweeps cross in one pass, each two gaps
//! behind the last, which gives the CPU independent work and saves most of the stores.

use fearless_simd::prelude::*;
use oddsworks_core::simd::set_part;

use super::balls::Balls;
use super::numbers::{all_or_none, bits_for, decode};

/// How many gaps each sweep of a pass is behind the last.
const LAG: usize = 2;

/// The balls of as many ladders as one of the CPU's vectors has bits, and their next `SWEEPS`.
pub struct Sweeps<'a, S: Simd, const SWEEPS: usize> {
    gaps: usize,
    /// It is laid out as in `Balls`, but that each bit has spare entries on either side.
    running: &'a mut [S::u64s],
    /// By step of the pass, then by sweep: the ladders with a rung in the gap `step - LAG * sweep`.
    marks: &'a mut [[S::u64s; SWEEPS]],
}

impl<'a, S: Simd, const SWEEPS: usize> Sweeps<'a, S, SWEEPS> {
    /// The steps that the last sweep is behind the first.
    const SKEW: usize = LAG * (SWEEPS - 1);

    /// `gaps` may be more than the ladder has. `room` is empty, or last served the same sizes.
    #[inline(always)]
    pub fn new(simd: S, lines: usize, gaps: usize, room: &'a mut Vec<S::u64s>) -> Self {
        let marks = (gaps.next_multiple_of(8) + Self::SKEW) * SWEEPS;
        room.resize(marks + bits_for(lines) * Self::stride(gaps), S::u64s::splat(simd, 0));
        let (marks, running) = room.split_at_mut(marks);
        Self { gaps, running, marks: marks.as_chunks_mut().0 }
    }

    #[inline(always)]
    fn stride(gaps: usize) -> usize {
        gaps + 2 + 2 * Self::SKEW
    }

    #[inline(always)]
    pub fn line_up(&mut self) {
        for (bit, running) in self.running.chunks_exact_mut(Self::stride(self.gaps)).enumerate() {
            let mut xor = 0;
            for (line, entry) in running[Self::SKEW + 1..][..=self.gaps].iter_mut().enumerate() {
                xor ^= line;
                *entry = S::u64s::splat(entry.token(), all_or_none(xor, bit));
            }
        }
    }

    /// Makes a `sweep` of the rungs in `places`. Two rungs in one gap cancel.
    #[inline(always)]
    pub fn mark<const GROUPS: usize, const MEMBERS: usize, const DRAWS: usize>(
        &mut self,
        sweep: usize,
        places: &[Place<S, GROUPS, MEMBERS>; DRAWS],
    ) {
        let none = S::u64s::splat(places[0].groups[0].token(), 0);
        let groups = self.gaps.div_ceil(MEMBERS).min(GROUPS);
        let steps = &mut self.marks[LAG * sweep..].as_chunks_mut::<MEMBERS>().0[..groups];
        for (group, steps) in steps.iter_mut().enumerate() {
            // Out of the compiler's sight, the members stay in memory and the sums in registers.
            let places = if DRAWS > 3 { std::hint::black_box(places) } else { places };
            let mut ladders = [none; MEMBERS];
            for place in places {
                for (ladders, &member) in ladders.iter_mut().zip(&place.members) {
                    *ladders ^= place.groups[group] & member;
                }
            }
            for (step, ladders) in steps.iter_mut().zip(ladders) {
                step[sweep] = ladders;
            }
        }
    }

    #[inline(always)]
    pub fn cross(&mut self) {
        let steps = self.gaps + Self::SKEW;
        let marks = &self.marks[..steps];
        let mut rest = &mut *self.running;
        while let Some((running, later)) = rest.split_at_mut_checked(Self::stride(self.gaps)) {
            rest = later;
            // For each sweep, the entries that it has just written and is about to.
            let mut left = [running[Self::SKEW]; SWEEPS];
            let mut middle = left;
            middle[0] = running[Self::SKEW + 1];
            for step in 0..steps {
                for sweep in (0..SWEEPS).rev() {
                    let right =
                        if sweep == 0 { running[step + Self::SKEW + 2] } else { left[sweep - 1] };
                    left[sweep] = middle[sweep] ^ (marks[step][sweep] & (left[sweep] ^ right));
                    middle[sweep] = right;
                }
                running[step + 1] = left[SWEEPS - 1];
            }
        }
    }

    /// Copies the balls to the part of `balls` with this `index`.
    #[inline(always)]
    pub fn copy_to(&self, balls: &mut Balls<S>, index: usize) {
        for (words, running) in
            balls.running_mut().zip(self.running.chunks_exact(Self::stride(self.gaps)))
        {
            for (word, &entry) in words.iter_mut().zip(&running[Self::SKEW..]) {
                set_part(word.as_mut_slice(), index, entry);
            }
        }
    }
}

/// A rung's gap, decoded in two halves: it is in the ladders of both its group and its member.
#[derive(Clone, Copy)]
pub struct Place<S: Simd, const GROUPS: usize, const MEMBERS: usize> {
    members: [S::u64s; MEMBERS],
    groups: [S::u64s; GROUPS],
}

impl<S: Simd, const GROUPS: usize, const MEMBERS: usize> Place<S, GROUPS, MEMBERS> {
    /// The place of `gap`, in the ladders where it is `laid`.
    #[inline(always)]
    pub fn of<const BITS: usize>(gap: &[S::u64s; BITS], laid: S::u64s) -> Self {
        let (member, group) = gap.split_at(bits_for(MEMBERS));
        let mut place = Self { members: [laid; MEMBERS], groups: [laid; GROUPS] };
        decode(member, laid, &mut place.members);
        decode(group, S::u64s::splat(laid.token(), u64::MAX), &mut place.groups);
        place
    }
}
