//! Shuffles the lines of 64 games at once.
//!
//! ```text
//! for k in 1..count:
//!     pick, bits = the high and the low half of bits * (k + 1)
//!     the k-th rank is pick, and every earlier rank that reaches it moves up one
//! ```
//!
//! Several small picks share 16 random bits, and Lemire's test then tells whether they were fair.
//! A lane with an unfair pick starts no game, and waits for the next shuffle.

use std::hint::black_box;
use std::ops::Range;

use fearless_simd::{prelude::*, u16x32};
use oddsworks_core::simd::{Lanes, multiply_high, part, parts, set_part, vectorized};

use super::source::Source;

/// Picks that share their bits have at most this many outcomes, so that few lanes fail the test.
pub const MAX_OUTCOMES: usize = 400;
/// This many ranks stay in registers while the later picks go by.
const GROUP: usize = 4;

pub struct Shuffle {
    runs: Vec<Run>,
    ranks: Vec<Lanes<i8>>,
}

/// Picks that share their bits.
struct Run {
    /// The number of choices of each pick.
    choices: Range<usize>,
    /// The picks are fair if at least this much is left of the bits.
    min_remainder: u16,
}

impl Shuffle {
    pub fn new(count: usize) -> Self {
        let mut runs = Vec::new();
        let mut next = 2;
        while next <= count {
            let (first, mut outcomes) = (next, 1);
            while next <= count && outcomes * next <= MAX_OUTCOMES {
                outcomes *= next;
                next += 1;
            }
            runs.push(Run { choices: first..next, min_remainder: ((1 << 16) % outcomes) as u16 });
        }
        Self { runs, ranks: vec![Lanes([0; 64]); count] }
    }

    /// The numbers from 0 on, in each lane's order.
    pub fn ranks(&self) -> &[Lanes<i8>] {
        &self.ranks
    }

    /// Gives every lane a new order, and returns those in which every order was equally likely.
    #[inline(never)]
    pub fn draw<S: Simd>(&mut self, source: &mut Source<S>) -> u64 {
        vectorized!(source.simd(), shuffle(source, &self.runs, &mut self.ranks))
    }
}

#[inline(always)]
fn shuffle<S: Simd>(source: &mut Source<S>, runs: &[Run], ranks: &mut [Lanes<i8>]) -> u64 {
    let simd = source.simd();
    let mut shortfall = [u16x32::splat(simd, 0); 2];
    ranks[0] = Lanes([0; 64]);
    for (run, bits) in runs.iter().zip(source.draw::<[u16; 64]>(runs.len())) {
        let mut bits: [u16x32<S>; 2] = [part(simd, bits, 0), part(simd, bits, 1)];
        for choices in run.choices.clone() {
            // In view of the compiler, this would turn 16-bit multiplications into 32-bit ones.
            let sides = black_box(u16x32::splat(simd, choices as u16));
            let [low, high] = [multiply_high(bits[0], sides), multiply_high(bits[1], sides)];
            low.cast_signed()
                .saturating_narrow(high.cast_signed())
                .store_array(&mut ranks[choices - 1]);
            bits = [bits[0] * sides, bits[1] * sides];
        }
        let least = u16x32::splat(simd, run.min_remainder);
        shortfall[0] |= least.saturating_sub(bits[0]);
        shortfall[1] |= least.saturating_sub(bits[1]);
    }
    for first in (0..ranks.len()).step_by(GROUP) {
        let size = GROUP.min(ranks.len() - first);
        let (group, later) = ranks[first..].split_at_mut(size);
        for index in parts::<S>() {
            move_up(simd, group, later, index);
        }
    }
    shortfall[0].simd_eq(0).narrow(shortfall[1].simd_eq(0)).to_bitmask()
}

/// Moves a `group` of ranks up for each later pick, in the part with this `index`.
#[inline(always)]
fn move_up<S: Simd>(simd: S, group: &mut [Lanes<i8>], later: &[Lanes<i8>], index: usize) {
    let mut ranks = [S::i8s::splat(simd, 0); GROUP];
    for (newest, pick) in group.iter().take(GROUP).enumerate() {
        ranks[newest] = part(simd, &pick[..], index);
        let below = ranks[newest] - 1;
        for rank in &mut ranks[..newest] {
            // A true lane is -1.
            *rank -= rank.simd_gt(below).to_vector();
        }
    }
    for pick in later {
        let below = part::<S, S::i8s>(simd, &pick[..], index) - 1;
        for rank in &mut ranks {
            *rank -= rank.simd_gt(below).to_vector();
        }
    }
    for (lanes, rank) in group.iter_mut().zip(ranks) {
        set_part(&mut lanes[..], index, rank);
    }
}
