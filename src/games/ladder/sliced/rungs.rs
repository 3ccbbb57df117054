//! Ladders made of single rungs.
//!
//! Crossing a level costs the same however many rungs it holds, and rungs that share no line can
//! be crossed together. So each ladder gathers its next rungs into one level, until a rung would
//! touch an earlier one. That rung is kept, and opens the next level:
//!
//! ```text
//! until every ladder has drawn one rung more than it needs:
//!     level = no rungs
//!     repeat DRAWS times:
//!         gap = a new random number of BITS bits, unless a rung is being kept
//!         if there is no such gap:          nothing
//!         else if it touches one in level:  keep it for the next level
//!         else if the ladder needs a rung:  add it to level
//!     the balls cross level
//! ```
//!
//! No rung that names a gap is dropped or moved past one that it touches, so there is no bias.

use fearless_simd::prelude::*;

use super::balls::Balls;
use super::countdown::{Countdown, HIGH_BITS};
use super::numbers::{at_most, bits_for, decode, decrement, halves_differ};
use crate::simd::{Generator, Word, any, vectorized};

/// A gap is found as one of this many members of a group.
const MEMBERS: usize = 4;
const MEMBER_BITS: usize = 2;

pub fn lay_rungs<S: Simd>(
    random: &mut Generator<S>,
    rungs: usize,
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
    lay(random, rungs, gaps, balls);
}

fn lay<S: Simd, const BITS: usize, const GROUPS: usize, const DRAWS: usize>(
    generator: &mut Generator<S>,
    rungs: usize,
    gaps: usize,
    balls: &mut Balls<S>,
) {
    debug_assert!(gaps <= 1 << BITS && gaps <= GROUPS * MEMBERS);
    vectorized!(generator.simd, {
        let mut random = *generator;
        let none = Word::splat(random.simd, 0);
        let mut room = [none; HIGH_BITS];
        let mut needed = Countdown::new(random.simd, rungs, &mut room);
        let mut gap = [none; BITS];
        // The ladders that are not keeping a rung.
        let mut open = !none;
        let mut level = [Rung { gap, before: gap, laid: none }; DRAWS];
        let mut places = [Place { members: [none; MEMBERS], groups: [none; GROUPS] }; DRAWS];
        let mut by_gap = [[none; MEMBERS]; GROUPS];

        while any(needed.running) {
            for draw in 0..DRAWS {
                // Any number xor a uniform one is uniform.
                for bit in &mut gap {
                    *bit ^= open & random.word();
                }
                if draw == 0 {
                    open = !none;
                }
                let mut rung = Rung::at(gap, open & at_most(random.simd, &gap, gaps - 1));
                let mut kept = none;
                for earlier in &level[..draw] {
                    kept |= earlier.touching(&rung);
                }
                open ^= kept;
                rung.laid = needed.take_one(rung.laid ^ kept);
                places[draw].find(&rung);
                level[draw] = rung;
            }
            needed.settle_after(DRAWS);
            mark(&places, &mut by_gap[..gaps.div_ceil(MEMBERS)]);
            balls.cross(&by_gap.as_flattened()[..gaps]);
        }
        *generator = random;
    })
}

/// A rung of each ladder.
#[derive(Clone, Copy)]
struct Rung<S: Simd, const BITS: usize> {
    gap: [Word<S>; BITS],
    /// The gap less one, wrapping round.
    before: [Word<S>; BITS],
    /// The ladders that have it.
    laid: Word<S>,
}

impl<S: Simd, const BITS: usize> Rung<S, BITS> {
    #[inline(always)]
    fn at(gap: [Word<S>; BITS], laid: Word<S>) -> Self {
        let mut before = gap;
        decrement(&mut before, !Word::splat(laid.simd, 0));
        Self { gap, before, laid }
    }

    /// Gaps at most one apart have the same half, as they are or less one. The first and the last
    /// gap may pass for neighbours too, which only ends a level early.
    #[inline(always)]
    fn touching(&self, other: &Self) -> Word<S> {
        let simd = self.laid.simd;
        let apart = halves_differ(simd, &self.gap, &other.gap)
            & halves_differ(simd, &self.before, &other.before);
        self.laid & other.laid & !apart
    }
}

/// A rung's gap, decoded in two halves: it is in the ladders of both its group and its member.
#[derive(Clone, Copy)]
struct Place<S: Simd, const GROUPS: usize> {
    members: [Word<S>; MEMBERS],
    groups: [Word<S>; GROUPS],
}

impl<S: Simd, const GROUPS: usize> Place<S, GROUPS> {
    #[inline(always)]
    fn find<const BITS: usize>(&mut self, rung: &Rung<S, BITS>) {
        let (member, group) = rung.gap.split_at(BITS.min(MEMBER_BITS));
        decode(member, rung.laid, &mut self.members);
        decode(group, !Word::splat(rung.laid.simd, 0), &mut self.groups);
    }
}

/// For each gap, the ladders that have one of `places` in it.
#[inline(always)]
fn mark<S: Simd, const GROUPS: usize, const DRAWS: usize>(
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

#[cfg(test)]
mod tests {
    use super::super::LANES;
    use super::*;
    use crate::games::ladder::twin::{Ladder, Words, assert_twin, bit, in_order};

    #[derive(Clone, Default)]
    struct Lane {
        gap: usize,
        is_keeping: bool,
        drawn: usize,
        level: Vec<usize>,
    }

    /// The module's algorithm, a ladder at a time.
    fn twin(words: &mut Words, lines: usize, rungs: usize) -> Vec<Ladder> {
        let bits = bits_for(lines - 1);
        let draws = [1, 1, 1, 1, 2, 4, 6][bits];
        let touch = |a: usize, b: usize| a.abs_diff(b) <= 1 || a.abs_diff(b) == (1 << bits) - 1;
        let mut ladders = vec![in_order(lines); LANES];
        let mut lanes = vec![Lane::default(); LANES];
        while lanes.iter().any(|lane| lane.drawn <= rungs) {
            for draw in 0..draws {
                let random: Vec<_> = (0..bits).map(|_| words.next()).collect();
                for (index, lane) in lanes.iter_mut().enumerate() {
                    if !lane.is_keeping {
                        let digits = random.iter().map(|word| usize::from(bit(word, index)));
                        lane.gap ^= digits.rfold(0, |number, digit| 2 * number + digit);
                    } else if draw > 0 {
                        continue;
                    }
                    let is_gap = lane.gap < lines - 1;
                    lane.is_keeping = is_gap && lane.level.iter().any(|&at| touch(at, lane.gap));
                    if is_gap && !lane.is_keeping {
                        lane.drawn += 1;
                        lane.level.extend((lane.drawn <= rungs).then_some(lane.gap));
                    }
                }
            }
            for (balls, lane) in ladders.iter_mut().zip(&mut lanes) {
                lane.level.drain(..).for_each(|gap| balls.swap(gap, gap + 1));
            }
        }
        ladders
    }

    #[test]
    fn the_kernel_equals_its_scalar_twin() {
        for lines in [2, 3, 4, 5, 6, 7, 9, 10, 17, 18, 30, 33, 34, 65] {
            for rungs in [0, 1, 8, 75] {
                let keys = format!("lines = {lines}\nrungs = {rungs}");
                assert_twin(&keys, 1_100, |words| twin(words, lines, rungs));
            }
        }
    }
}
