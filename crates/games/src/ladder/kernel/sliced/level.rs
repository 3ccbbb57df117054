//! A few single rungs for each of 512 ladders: whether they touch, and the level that they make.

use fearless_simd::prelude::*;
use oddsworks_core::simd::Word;

use super::numbers::{bits_for, decode, decrement, halves_differ};

/// A gap is found as one of this many members of a group.
pub const MEMBERS: usize = 4;
const MEMBER_BITS: usize = bits_for(MEMBERS);

/// A rung of each ladder.
#[derive(Clone, Copy)]
pub struct Rung<S: Simd, const BITS: usize> {
    gap: [Word<S>; BITS],
    /// The gap less one, wrapping round.
    before: [Word<S>; BITS],
    /// The ladders that have it.
    pub laid: Word<S>,
}

impl<S: Simd, const BITS: usize> Rung<S, BITS> {
    #[inline(always)]
    pub fn at(gap: [Word<S>; BITS], laid: Word<S>) -> Self {
        let mut before = gap;
        decrement(&mut before, !Word::splat(laid.simd, 0));
        Self { gap, before, laid }
    }

    /// Gaps at most one apart have the same half, as they are or less one. The first and the last
    /// gap may pass for neighbours too, which only ends a level early.
    #[inline(always)]
    pub fn touching(&self, other: &Self) -> Word<S> {
        let simd = self.laid.simd;
        let apart = halves_differ(simd, &self.gap, &other.gap)
            & halves_differ(simd, &self.before, &other.before);
        self.laid & other.laid & !apart
    }
}

/// A rung's gap, decoded in two halves: it is in the ladders of both its group and its member.
#[derive(Clone, Copy)]
pub struct Place<S: Simd, const GROUPS: usize> {
    members: [Word<S>; MEMBERS],
    groups: [Word<S>; GROUPS],
}

impl<S: Simd, const GROUPS: usize> Place<S, GROUPS> {
    #[inline(always)]
    pub fn nowhere(simd: S) -> Self {
        let none = Word::splat(simd, 0);
        Self { members: [none; MEMBERS], groups: [none; GROUPS] }
    }

    #[inline(always)]
    pub fn find<const BITS: usize>(&mut self, rung: &Rung<S, BITS>) {
        let (member, group) = rung.gap.split_at(BITS.min(MEMBER_BITS));
        decode(member, rung.laid, &mut self.members);
        decode(group, !Word::splat(rung.laid.simd, 0), &mut self.groups);
    }
}

/// For each gap, the ladders that have one of `places` in it.
#[inline(always)]
pub fn mark<S: Simd, const GROUPS: usize, const DRAWS: usize>(
    places: &[Place<S, GROUPS>; DRAWS],
    by_gap: &mut [[Word<S>; MEMBERS]],
) {
    for (group, marked) in by_gap.iter_mut().enumerate() {
        let mut ladders = [Word::splat(marked[0].simd, 0); MEMBERS];
        for place in places {
            for (ladders, member) in ladders.iter_mut().zip(&place.members) {
                *ladders |= place.groups[group] & *member;
            }
        }
        *marked = ladders;
    }
}
