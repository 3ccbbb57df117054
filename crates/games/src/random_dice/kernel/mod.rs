//! 32 sets of dice at once. A die is its count of each face, from 0, and a set is a lane.
//!
//! ```text
//! make the first die of every set, then the second, ...
//! for each pair of dice:
//!     lead = the sum over faces of one die's count * (the other's faces below - its faces above)
//! a set is tied if any lead is 0, and else has a cycle if any three of its dice form one
//! ```

mod gathered;
pub mod multisets;
pub mod sequences;

use fearless_simd::{i16x32, i32x16, prelude::*};

use super::{Model, RandomDice};
use crate::random_dice::limits::MAX_DICE;
use multisets::Multisets;
use oddsworks_core::contract::{Kernel, Scores};
use oddsworks_core::engine::Blocks;
use oddsworks_core::simd::{Generator, Stream, vectorized};
use sequences::Sequences;

pub const SETS: usize = 32;

/// A bit for each set: first those in the even lanes, and then those in the odd ones.
type Sets = u32;

/// An endless series of independent dice.
pub trait Sampler {
    /// Drops what is left of the last block's random numbers.
    fn restart(&mut self);

    /// Writes the next `SETS` dice to the lanes of `counts`, which goes by face.
    fn make<S: Simd>(&mut self, random: &mut Generator<S>, counts: &mut [i16x32<S>]);
}

impl Kernel for RandomDice {
    #[inline(always)]
    fn play<S: Simd>(&self, random: &mut Generator<S>, blocks: Blocks, scores: &mut Scores) {
        let sides = self.set.sides;
        match self.set.model {
            Model::Proper => self.play_with(Multisets::new(sides), random, blocks, scores),
            model => self.play_with(Sequences::new(sides, model), random, blocks, scores),
        }
    }
}

impl RandomDice {
    #[inline(always)]
    fn play_with<S: Simd>(
        &self,
        mut sampler: impl Sampler,
        random: &mut Generator<S>,
        blocks: Blocks,
        scores: &mut Scores,
    ) {
        let sides = self.set.sides;
        let mut dice = vec![i16x32::splat(random.simd, 0); self.set.size * sides];
        for block in blocks {
            random.start(block.stream, Stream::MAIN_LANES);
            sampler.restart();
            for done in (0..block.trials).step_by(SETS) {
                for counts in dice.chunks_exact_mut(sides) {
                    sampler.make(random, counts);
                }
                let counted = first_sets(block.trials - done);
                let Kinds { tied, cycle } = Kinds::of(random.simd, &dice, sides);
                let transitive = !(tied | cycle);
                scores.add_hits(self.tied, 0, (tied & counted).count_ones().into());
                scores.add_hits(self.cycle, 0, (cycle & counted).count_ones().into());
                scores.add_hits(self.transitive, 0, (transitive & counted).count_ones().into());
            }
        }
    }
}

fn first_sets(count: usize) -> Sets {
    let count = count.min(SETS);
    ((1 << count.div_ceil(2)) - 1) | ((1 << (count / 2)) - 1) << 16
}

struct Kinds {
    tied: Sets,
    cycle: Sets,
}

impl Kinds {
    #[inline(never)]
    fn of<S: Simd>(simd: S, dice: &[i16x32<S>], sides: usize) -> Self {
        vectorized!(simd, {
            let mut tied = 0;
            let mut cycle = 0;
            let mut beats = [[0; MAX_DICE]; MAX_DICE];
            for (last, counts) in dice.chunks_exact(sides).enumerate() {
                for (earlier, others) in dice.chunks_exact(sides).take(last).enumerate() {
                    let [even, odd] = leads(simd, counts, others);
                    tied |= even.simd_eq(0).to_bitmask() | odd.simd_eq(0).to_bitmask() << 16;
                    beats[last][earlier] =
                        even.simd_gt(0).to_bitmask() | odd.simd_gt(0).to_bitmask() << 16;
                    for first in 0..earlier {
                        let is_chain = !(beats[last][earlier] ^ beats[earlier][first]);
                        cycle |= is_chain & (beats[last][earlier] ^ beats[last][first]);
                    }
                }
            }
            Self { tied: tied as Sets, cycle: (cycle & !tied) as Sets }
        })
    }
}

/// A die's wins minus its losses against another, in the even lanes and in the odd ones.
#[inline(always)]
fn leads<S: Simd>(simd: S, counts: &[i16x32<S>], others: &[i16x32<S>]) -> [i32x16<S>; 2] {
    let sides = counts.len() as i16;
    let even_lanes = i16x32::load_array(simd, std::array::from_fn(|lane| lane as i16 % 2 - 1));
    let mut both = i32x16::splat(simd, 0);
    let mut even = both;
    // This is the number of the other die's faces below this one, minus those above it.
    let mut worth = i16x32::splat(simd, -sides);
    for (count, other) in counts.iter().zip(others) {
        worth += *other;
        both += count.pairwise_dot_product(worth);
        even += (*count & even_lanes).pairwise_dot_product(worth);
        worth += *other;
    }
    debug_assert!(worth.simd_eq(sides).all_true(), "a die has the wrong number of faces");
    [even, both - even]
}
