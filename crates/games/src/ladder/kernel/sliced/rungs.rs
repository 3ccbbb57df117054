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

use std::hint::black_box;

use fearless_simd::prelude::*;
use oddsworks_core::simd::{Generator, Word, any, vectorized};

use super::balls::Balls;
use super::countdown::{Countdown, HIGH_BITS};
use super::level::{MEMBERS, Place, Rung, mark};
use super::numbers::{at_most, bits_for};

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
    debug_assert!(gaps <= 1 << BITS && gaps <= GROUPS * MEMBERS && DRAWS <= 6);
    vectorized!(generator.simd, {
        let simd = generator.simd;
        let none = Word::splat(simd, 0);
        let mut room = [none; HIGH_BITS];
        let mut random = *generator;
        let needed = Countdown::new(simd, rungs, &mut room);
        let mut progress = Progress { gaps, needed, gap: [none; BITS], open: !none };
        let mut words = [[none; BITS]; DRAWS];
        let mut level = [Rung::at([none; BITS], none); DRAWS];
        let mut places = [Place::<S, GROUPS>::nowhere(simd); DRAWS];
        let mut two_levels = [[[none; MEMBERS]; GROUPS]; 2];
        // Whether the first of them is laid, and waits for the second.
        let mut has_upper = false;
        while any(progress.needed.running) {
            for word in words.as_flattened_mut() {
                *word = random.word();
            }
            // Keeps the generator and the draws from competing for registers.
            let words = if DRAWS > 1 { black_box(&words) } else { &words };
            // Spelt out, so that it unrolls. On narrow vectors that would outgrow the CPU's cache
            // of decoded instructions.
            if DRAWS <= S::u64s::LEN {
                progress.draw(0, words, &mut level, &mut places);
                progress.draw(1, words, &mut level, &mut places);
                progress.draw(2, words, &mut level, &mut places);
                progress.draw(3, words, &mut level, &mut places);
                progress.draw(4, words, &mut level, &mut places);
                progress.draw(5, words, &mut level, &mut places);
            } else {
                for draw in 0..DRAWS {
                    progress.draw(draw, words, &mut level, &mut places);
                }
            }
            progress.needed.settle_after(DRAWS);
            mark(&places, &mut two_levels[usize::from(has_upper)][..gaps.div_ceil(MEMBERS)]);
            let [upper, lower] = two_levels.each_ref().map(|level| &level.as_flattened()[..gaps]);
            if BITS < 2 {
                // So few gaps gain nothing from crossing two levels at once.
                balls.cross(upper);
                continue;
            }
            if has_upper {
                balls.cross_two(upper, lower);
            }
            has_upper = !has_upper;
        }
        if has_upper {
            balls.cross(&two_levels[0].as_flattened()[..gaps]);
        }
        *generator = random;
    })
}

/// What the ladders carry from draw to draw.
struct Progress<'a, S: Simd, const BITS: usize> {
    gaps: usize,
    needed: Countdown<'a, S>,
    /// The latest draw, or the rung that is being kept.
    gap: [Word<S>; BITS],
    /// The ladders that are not keeping a rung.
    open: Word<S>,
}

impl<S: Simd, const BITS: usize> Progress<'_, S, BITS> {
    /// Sets that `draw` of `level` and `places` from its random `words`, if a level has so many.
    #[inline(always)]
    fn draw<const DRAWS: usize, const GROUPS: usize>(
        &mut self,
        draw: usize,
        words: &[[Word<S>; BITS]; DRAWS],
        level: &mut [Rung<S, BITS>; DRAWS],
        places: &mut [Place<S, GROUPS>; DRAWS],
    ) {
        let Some(words) = words.get(draw) else { return };
        let simd = self.open.simd;
        // Any number xor a uniform one is uniform.
        for (bit, word) in self.gap.iter_mut().zip(words) {
            *bit ^= self.open & *word;
        }
        if draw == 0 {
            self.open = !Word::splat(simd, 0);
        }
        let mut rung = Rung::at(self.gap, self.open & at_most(simd, &self.gap, self.gaps - 1));
        let mut kept = Word::splat(simd, 0);
        for earlier in &level[..draw] {
            kept |= earlier.touching(&rung);
        }
        self.open ^= kept;
        rung.laid = self.needed.take_one(rung.laid ^ kept);
        places[draw].find(&rung);
        level[draw] = rung;
    }
}

#[cfg(test)]
mod tests {
    use super::super::LANES;
    use super::*;
    use crate::ladder::kernel::twin::{Ladder, Words, assert_twin, bit, in_order};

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
