//! Dice whose faces are picked one by one: the `uniform` and `balanced` models.
//!
//! ```text
//! a round: for each side, pick a face for each of 32 candidates
//! if balanced: make each candidate's last face what its sum needs, or drop it if that is no face
//! count the faces of each candidate that is left
//! ```
//!
//! Every balanced sequence comes from just one choice of its other faces, so all are equally
//! likely. About `1.4 / sqrt(sides)` of the candidates are kept.

use fearless_simd::{i16x32, prelude::*, u16x32, u32x16};
use oddsworks_core::simd::{Generator, Picker, has_shuffle};

use super::Model;
use super::gathered::{self, Gathered};
use super::{SETS, Sampler};

const CANDIDATES: usize = 32;
/// Small dice are picked several rounds at a time, to about this many sides.
const SIDES_PER_FILL: usize = 128;
/// The sum of this many faces fits in 16 bits.
const SIDES_PER_SUM: usize = 64;

/// The dice are counted in one of two ways, which give the same result.
pub struct Sequences {
    rounds: Rounds,
    /// The unused dice, where they are counted together.
    gathered: Gathered,
    /// The unused candidates of the current round, where dice are counted one by one.
    waiting: u64,
}

impl Sequences {
    pub fn new(sides: usize, model: Model) -> Self {
        Self { rounds: Rounds::new(sides, model), gathered: Gathered::new(sides), waiting: 0 }
    }

    /// Adds the faces of the next die to `lane` of `counts`.
    #[inline(always)]
    fn count_one<S: Simd>(
        &mut self,
        random: &mut Generator<S>,
        counts: &mut [i16x32<S>],
        lane: usize,
    ) {
        while self.waiting == 0 {
            self.waiting = self.rounds.next(random);
        }
        let candidate = self.waiting.trailing_zeros() as usize % CANDIDATES;
        self.waiting &= self.waiting - 1;
        for side in self.rounds.faces() {
            counts[usize::from(side[candidate])][lane] += 1;
        }
    }
}

impl Sampler for Sequences {
    fn restart(&mut self) {
        self.rounds.current = self.rounds.filled;
        self.gathered.dice = 0;
        self.waiting = 0;
    }

    #[inline(always)]
    fn make<S: Simd>(&mut self, random: &mut Generator<S>, counts: &mut [i16x32<S>]) {
        if self.rounds.sides <= gathered::MAX_SIDES && has_shuffle(random.simd) {
            while self.gathered.dice < SETS {
                let kept = self.rounds.next(random);
                self.gathered.add(random.simd, self.rounds.faces(), kept);
            }
            return self.gathered.count(random.simd, counts);
        }
        counts.fill(i16x32::splat(random.simd, 0));
        for lane in 0..SETS {
            self.count_one(random, counts, lane);
        }
    }
}

struct Rounds {
    sides: usize,
    is_balanced: bool,
    picker: Picker,
    /// The picks, indexed by round, then by side, then by candidate.
    picks: Vec<u16>,
    /// The number of rounds in `picks`.
    filled: usize,
    current: usize,
}

impl Rounds {
    fn new(sides: usize, model: Model) -> Self {
        debug_assert!(SIDES_PER_SUM * (sides - 1) <= u16::MAX.into());
        let filled = SIDES_PER_FILL.div_ceil(sides);
        Self {
            sides,
            is_balanced: model == Model::Balanced,
            picker: Picker::of_pairs(sides),
            picks: vec![0; filled * sides * CANDIDATES + Picker::SLACK / 2],
            filled,
            current: filled,
        }
    }

    /// Goes on to the next round, and returns its candidates that are kept.
    #[inline(always)]
    fn next<S: Simd>(&mut self, random: &mut Generator<S>) -> u64 {
        self.current += 1;
        if self.current >= self.filled {
            self.picker.fill(random, &mut self.picks);
            self.current = 0;
        }
        if self.is_balanced { balance(random.simd, self.faces()) } else { (1 << CANDIDATES) - 1 }
    }

    #[inline(always)]
    fn faces(&mut self) -> &mut [[u16; CANDIDATES]] {
        &mut self.picks.as_chunks_mut().0[self.current * self.sides..][..self.sides]
    }
}

/// Sets the last faces, and returns the candidates for which that works.
#[inline(always)]
fn balance<S: Simd>(simd: S, faces: &mut [[u16; CANDIDATES]]) -> u64 {
    let sides = faces.len() as u32;
    let (last, others) = faces.split_last_mut().expect("a die has a side");
    // A sum that is too large wraps round to a value that is not a face either.
    let mut low_needs = u32x16::splat(simd, sides * (sides - 1) / 2);
    let mut high_needs = low_needs;
    for some in others.chunks(SIDES_PER_SUM) {
        let mut sums = u16x32::splat(simd, 0);
        for side in some {
            sums += u16x32::load_array_ref(simd, side);
        }
        let (low, high) = sums.widen();
        low_needs -= low;
        high_needs -= high;
    }
    low_needs.narrow(high_needs).store_array(last);
    low_needs.simd_lt(sides).to_bitmask() | high_needs.simd_lt(sides).to_bitmask() << 16
}

/// The twin of `Sequences`: the dice of one fill, as lists of faces.
#[cfg(test)]
pub fn twin(words: &mut dyn FnMut() -> [u64; 8], sides: usize, model: Model) -> Vec<Vec<usize>> {
    let count = SIDES_PER_FILL.div_ceil(sides) * sides * CANDIDATES;
    let picks = Picker::of_pairs(sides).pick_plainly(&mut || bytemuck::cast(words()), count);
    let mut dice = Vec::new();
    for round in picks.chunks(sides * CANDIDATES) {
        for candidate in 0..CANDIDATES {
            let mut die = Vec::from_iter(round.chunks(CANDIDATES).map(|side| side[candidate]));
            if model == Model::Balanced {
                die.pop();
                let last = (0..sides).sum::<usize>().checked_sub(die.iter().sum());
                die.extend(last.filter(|&last| last < sides));
            }
            dice.extend((die.len() == sides).then_some(die));
        }
    }
    dice
}
