//! Ladders made of single rungs.
//!
//! A sweep crosses its gaps from left to right, and costs the same however many rungs it holds. A
//! new rung may take its place in that order unless it would have to pass its right neighbour. So
//! each ladder gathers its next rungs into one sweep, until one has to wait for the next:
//!
//! ```text
//! until every ladder has drawn one rung more than it needs:
//!     sweep = no rungs
//!     repeat DRAWS times:
//!         gap = a new random number of BITS bits, unless a rung is waiting
//!         if there is no such gap:                  nothing
//!         else if gap + 1 was drawn in this sweep:  it waits for the next
//!         else if the ladder needs a rung:          add it to sweep
//!     the balls cross sweep
//! ```
//!
//! No rung that names a gap is dropped or moved past one that it touches, so there is no bias.

use std::hint::black_box;

use fearless_simd::prelude::*;
use oddsworks_core::simd::{Generator, PartGenerator, parts, vectorized};

use super::balls::Balls;
use super::countdown::{Countdown, HIGH_BITS};
use super::numbers::{above, bits_for, decrement};
use super::sweeps::{Place, Sweeps};

/// `room` is kept from one call to the next, to save allocating it.
pub fn lay_rungs<S: Simd>(
    random: &mut Generator<S>,
    rungs: usize,
    gaps: usize,
    room: &mut Vec<S::u64s>,
    balls: &mut Balls<S>,
) {
    // With more gaps a sweep costs more, and holds more rungs before one has to wait.
    let lay = match bits_for(gaps) {
        0 => lay::<S, 0, 1, 1, 1, 1>,
        1 => lay::<S, 1, 1, 2, 1, 1>,
        2 => lay::<S, 2, 1, 4, 1, 1>,
        3 => lay::<S, 3, 2, 4, 3, 2>,
        4 => lay::<S, 4, 4, 4, 3, 2>,
        5 => lay::<S, 5, 8, 4, 6, 4>,
        6 => lay::<S, 6, 8, 8, 8, 4>,
        _ => lay::<S, 7, 16, 8, 12, 4>,
    };
    lay(random, rungs, gaps, room, balls);
}

/// A gap has `BITS` bits, and is one of `MEMBERS` in one of `GROUPS`. A sweep has `DRAWS` draws, and
/// a pass has `SWEEPS` sweeps.
fn lay<
    S: Simd,
    const BITS: usize,
    const GROUPS: usize,
    const MEMBERS: usize,
    const DRAWS: usize,
    const SWEEPS: usize,
>(
    generator: &mut Generator<S>,
    rungs: usize,
    gaps: usize,
    room: &mut Vec<S::u64s>,
    balls: &mut Balls<S>,
) {
    debug_assert!(gaps <= 1 << BITS && GROUPS * MEMBERS == 1 << BITS);
    let simd = generator.simd;
    vectorized!(simd, {
        let none = S::u64s::splat(simd, 0);
        let seeds = [generator.word(), generator.word(), generator.word(), generator.word()];
        // With a fixed number of gaps, the loops over a narrow ladder unroll.
        let swept = if BITS <= 3 { 1 << BITS } else { gaps };
        let mut sweeps = Sweeps::<S, SWEEPS>::new(simd, gaps + 1, swept, room);
        let mut places = [Place::<S, GROUPS, MEMBERS>::of(&[none; BITS], none); DRAWS];
        let mut left_neighbours = [[none; BITS]; DRAWS];
        let mut drawn = [[none; BITS]; DRAWS];
        let mut high_bits = [none; HIGH_BITS];
        let mut max_passes = 0;
        for index in parts::<S>() {
            let mut random = PartGenerator::new(&seeds, index);
            let mut needed = Countdown::new(simd, rungs, &mut high_bits);
            let mut latest = Latest::<S, BITS> { gap: [none; BITS], open: !none };
            let mut passes = 0;
            sweeps.line_up();
            while needed.is_running() {
                for sweep in 0..SWEEPS {
                    for bits in drawn.as_flattened_mut() {
                        *bits = random.bits();
                    }
                    // This keeps the generator and the draws from competing for registers.
                    let drawn = if DRAWS > 3 { black_box(&mut drawn) } else { &mut drawn };
                    let mut laid = latest.gather(gaps, drawn, &mut left_neighbours);
                    needed.take(&mut laid);
                    for ((place, gap), laid) in places.iter_mut().zip(&*drawn).zip(laid) {
                        *place = Place::of(gap, laid);
                    }
                    sweeps.mark(sweep, &places);
                }
                sweeps.cross();
                passes += 1;
            }
            sweeps.copy_to(balls, index);
            max_passes = passes.max(max_passes);
        }
        generator.drawn += max_passes * (SWEEPS * DRAWS * BITS) as u64;
    })
}

/// What the ladders carry from sweep to sweep.
struct Latest<S: Simd, const BITS: usize> {
    /// The latest draw, or the rung that is waiting.
    gap: [S::u64s; BITS],
    /// The ladders in which no rung is waiting.
    open: S::u64s,
}

impl<S: Simd, const BITS: usize> Latest<S, BITS> {
    /// Turns the random bits of `draws` into gaps, and returns the ladders in which each joins the
    /// sweep. `left_neighbours` is only room to work in.
    #[inline(always)]
    fn gather<const DRAWS: usize>(
        &mut self,
        gaps: usize,
        draws: &mut [[S::u64s; BITS]; DRAWS],
        left_neighbours: &mut [[S::u64s; BITS]; DRAWS],
    ) -> [S::u64s; DRAWS] {
        let simd = self.open.token();
        let all = S::u64s::splat(simd, u64::MAX);
        let mut joins = [all; DRAWS];
        for draw in 0..DRAWS {
            // Any number xor a uniform one is uniform.
            for (bit, random) in self.gap.iter_mut().zip(&mut draws[draw]) {
                *bit ^= self.open & *random;
                *random = *bit;
            }
            if draw == 0 {
                self.open = all;
            }
            let mut is_free = all;
            for neighbour in &left_neighbours[..draw] {
                let mut differs = !all;
                for (&bit, &other) in self.gap.iter().zip(neighbour) {
                    differs |= bit ^ other;
                }
                is_free &= differs;
            }
            let is_no_gap = above(simd, &self.gap, gaps - 1);
            self.open &= is_free | is_no_gap;
            joins[draw] = self.open & !is_no_gap;
            // Wrapping round from 0 may make the last gap wait, which only ends a sweep early.
            left_neighbours[draw] = self.gap;
            decrement::<S>(&mut left_neighbours[draw], all);
        }
        joins
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::ladder::kernel::twin::{Ladder, Words, assert_twin, in_order};

    /// One ladder, from its bit of each of `words`. Its rungs are laid in the order drawn.
    fn ladder(
        mut words: impl Iterator<Item = u64>,
        bit: u32,
        lines: usize,
        rungs: usize,
    ) -> Ladder {
        let bits = bits_for(lines - 1);
        let draws = [1, 1, 1, 3, 3, 6, 8, 12][bits];
        let mut balls = in_order(lines);
        let (mut gap, mut is_waiting, mut laid) = (0, false, 0);
        while laid < rungs {
            let mut sweep = Vec::new();
            for draw in 0..draws {
                let random: usize = (0..bits)
                    .map(|place| ((words.next().unwrap() >> bit & 1) as usize) << place)
                    .sum();
                if !is_waiting {
                    gap ^= random;
                } else if draw > 0 {
                    continue;
                }
                let is_gap = gap < lines - 1;
                is_waiting = is_gap && sweep.contains(&((gap + 1) % (1 << bits)));
                sweep.push(gap);
                if is_gap && !is_waiting && laid < rungs {
                    balls.swap(gap, gap + 1);
                    laid += 1;
                }
            }
        }
        balls
    }

    fn twin(words: &mut Words, lines: usize, rungs: usize) -> Vec<Ladder> {
        let seeds = [(); 4].map(|()| words.next());
        let lanes = (0..8).flat_map(|lane| (0..64).map(move |bit| (lane, bit)));
        let play = |(lane, bit): (usize, u32)| {
            let mut rng =
                Xoshiro256PlusPlus::from_seed(bytemuck::cast(seeds.map(|seed| seed[lane].to_le())));
            ladder(std::iter::repeat_with(|| rng.next_u64()), bit, lines, rungs)
        };
        lanes.map(play).collect()
    }

    #[test]
    fn the_kernel_equals_its_scalar_twin() {
        let narrow = [2, 3, 4, 5, 6, 7, 9, 10, 17, 18, 30, 33, 34, 65];
        let narrow =
            narrow.into_iter().flat_map(|lines| [0, 1, 16, 75].map(|rungs| (lines, rungs)));
        for (lines, rungs) in narrow.chain([(66, 132), (100, 555), (129, 258)]) {
            let keys = format!("lines = {lines}\nrungs = {rungs}");
            assert_twin(&keys, 1_100, |words| twin(words, lines, rungs));
        }
    }
}
