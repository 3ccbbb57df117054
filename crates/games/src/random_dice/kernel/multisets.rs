//! Dice whose faces have no order: the `proper` model.
//!
//! A multiset is a row of `2 * sides - 1` places, of which `sides - 1` are bars. The runs of other
//! places between the bars are the counts of the faces. It has the sum of an ordinary die just when
//! the bars' mean is the middle place.
//!
//! ```text
//! a round: draw a bit for each place, for each of 8 candidates
//! keep those with the right number of 1s, or of 0s, and call these the bars
//! turn the row round, as a ring, until the bars' sum is right modulo the number of places
//! keep it if the sum is then right
//! ```
//!
//! The numbers of bars and of places have no common factor, so just one turn of each ring passes.
//! Every proper die thus comes from as many rows as any other. About `2 / sqrt(sides)` of the rings
//! are kept, where without the turn it would be one row in `sides^1.5`.

use fearless_simd::{i16x32, prelude::*};
use oddsworks_core::simd::{Generator, Word, lanes_of};

use super::{SETS, Sampler};
use crate::random_dice::limits::MAX_PROPER_SIDES;

const CANDIDATES: usize = 8;
const MAX_PARTS: usize = (2 * MAX_PROPER_SIDES - 1).div_ceil(64);

pub struct Multisets {
    /// The number of bars, which is also the index of the middle place.
    bars: usize,
    places: usize,
    /// For each part of 64 places, the bits that are places.
    masks: Vec<u64>,
    /// The bars before the turn, indexed by part and then by candidate.
    rows: [[u64; CANDIDATES]; MAX_PARTS],
    /// For each candidate, the steps by which its bars move up.
    turns: [u64; CANDIDATES],
    /// For each candidate, the bars that wrap round the end.
    wrapping: [u64; CANDIDATES],
    /// The candidates that are kept, and still to be used.
    waiting: u64,
}

impl Multisets {
    pub fn new(sides: usize) -> Self {
        let places = 2 * sides - 1;
        let mask = |first: usize| u64::MAX >> (first + 64).saturating_sub(places);
        Self {
            bars: sides - 1,
            places,
            masks: (0..places).step_by(64).map(mask).collect(),
            rows: [[0; CANDIDATES]; MAX_PARTS],
            turns: [0; CANDIDATES],
            wrapping: [0; CANDIDATES],
            waiting: 0,
        }
    }

    /// Returns the candidates that have the right number of bars.
    #[inline(always)]
    fn draw_rows<S: Simd>(&mut self, random: &mut Generator<S>) -> u64 {
        let mut ones = Word::splat(random.simd, 0);
        for (part, &mask) in self.rows.iter_mut().zip(&self.masks) {
            let bits = random.word() & mask;
            ones += bits.count_ones();
            bits.store_array(part);
        }
        let by_zeros = ones.simd_eq(self.bars as u64 + 1);
        let flip: Word<S> = by_zeros.to_vector().cast_unsigned();
        for (part, &mask) in self.rows.iter_mut().zip(&self.masks) {
            (Word::load_array_ref(random.simd, part) ^ (flip & mask)).store_array(part);
        }
        (ones.simd_eq(self.bars as u64) | by_zeros).to_bitmask()
    }

    /// Returns the candidates whose sum is right after the turn.
    #[inline(always)]
    fn turn_rows<S: Simd>(&mut self, simd: S) -> u64 {
        let bars = self.bars as u64;
        let places = self.places as u64;
        let parts = &self.rows[..self.masks.len()];
        let mut sums = Word::splat(simd, 0);
        for (first, part) in (0..).step_by(64).zip(parts) {
            sums += sums_of_places(Word::load_array_ref(simd, part), first);
        }
        // A step adds `bars` to the sum, and `-2 * bars` is 1 modulo `places`.
        let turns = remainders(sums + sums + bars, places);
        let mut staying = Word::splat(simd, places) - turns;
        let mut wrapping = Word::splat(simd, 0);
        for part in parts {
            let here = staying.min(64);
            staying -= here;
            // Shift in two steps, since a shift by 64 differs between CPUs.
            let half = here >> 1;
            wrapping += (Word::load_array_ref(simd, part) >> half >> (here - half)).count_ones();
        }
        turns.store_array(&mut self.turns);
        wrapping.store_array(&mut self.wrapping);
        (sums + turns * bars - wrapping * places).simd_eq(bars * bars).to_bitmask()
    }
}

impl Sampler for Multisets {
    fn restart(&mut self) {
        self.waiting = 0;
    }

    #[inline(always)]
    fn make<S: Simd>(&mut self, random: &mut Generator<S>, counts: &mut [i16x32<S>]) {
        let Self { bars, places, .. } = *self;
        // For each face, this is the place of the bar that ends its run.
        let mut run_ends = [0; MAX_PROPER_SIDES];
        run_ends[bars] = places;
        for lane in 0..SETS {
            while self.waiting == 0 {
                self.waiting = self.draw_rows(random);
                if self.waiting != 0 {
                    self.waiting &= self.turn_rows(random.simd);
                }
            }
            let candidate = self.waiting.trailing_zeros() as usize % CANDIDATES;
            self.waiting &= self.waiting - 1;

            let turn = self.turns[candidate] as usize;
            let mut face = self.wrapping[candidate] as usize;
            for (part, rows) in self.rows[..self.masks.len()].iter().enumerate() {
                for bit in lanes_of(rows[candidate]) {
                    run_ends[wrapped(face, bars)] = wrapped(64 * part + bit + turn, places);
                    face += 1;
                }
            }
            debug_assert_eq!(run_ends[..bars].iter().sum::<usize>(), bars * bars);
            let mut run_start = 0;
            for (count, run_end) in counts.iter_mut().zip(&run_ends) {
                count[lane] = (run_end - run_start) as i16;
                run_start = run_end + 1;
            }
        }
    }
}

/// Adds up the places of the set `bits`, which start at `first`, a binary digit at a time.
#[inline(always)]
fn sums_of_places<S: Simd>(bits: Word<S>, first: u64) -> Word<S> {
    let mut sums = bits.count_ones() * first;
    for digit in 0..6 {
        // The masks are 0xaaaa..., 0xcccc..., 0xf0f0..., and so on.
        let with_digit: u64 = !(u64::MAX / ((1 << (1 << digit)) + 1));
        sums += (bits & with_digit).count_ones() << digit as u32;
    }
    sums
}

/// The result is exact while `values * modulus` is below 2^32.
#[inline(always)]
fn remainders<S: Simd>(values: Word<S>, modulus: u64) -> Word<S> {
    debug_assert!((values * modulus).simd_lt(1 << 32).all_true());
    let quotients = (values * (1u64 << 32).div_ceil(modulus)) >> 32;
    values - quotients * modulus
}

/// `value % modulus`, for a value below twice the modulus.
#[inline(always)]
fn wrapped(value: usize, modulus: usize) -> usize {
    value.min(value.wrapping_sub(modulus))
}

/// The twin of `Multisets`: the dice of one round, as lists of faces.
#[cfg(test)]
pub fn twin(words: &mut dyn FnMut() -> [u64; 8], sides: usize) -> Vec<Vec<usize>> {
    let places = 2 * sides - 1;
    let parts = Vec::from_iter((0..places.div_ceil(64)).map(|_| words()));
    let mut dice = Vec::new();
    let row_of = |candidate: usize| {
        Vec::from_iter((0..places).map(|at| parts[at / 64][candidate] >> (at % 64) & 1))
    };
    for row in (0..CANDIDATES).map(row_of) {
        let ones = row.iter().sum::<u64>() as usize;
        if ones != sides - 1 && ones != sides {
            continue;
        }
        let bar = u64::from(ones == sides - 1);
        for turn in 0..places {
            // A face is the number of bars before it.
            let faces = (0..places).filter(|at| row[(at + turn) % places] != bar);
            let die = Vec::from_iter(faces.enumerate().map(|(side, at)| at - side));
            dice.extend((die.iter().sum::<usize>() == sides * (sides - 1) / 2).then_some(die));
        }
    }
    dice
}
