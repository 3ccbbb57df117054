//! Totals written in digits of a byte each, so that a byte shuffle looks up 64 faces at once.
//!
//! ```text
//! to add up to three throws, for each digit from the lowest:
//!     sum = the total's digit + that digit of each picked face + the carry
//!     the total's digit = the low 6 bits of sum; the carry = the rest
//! to compare: the highest digit that differs decides
//! ```
//!
//! Totals up to 255 are one digit of 8 bits, with no carry.

use std::ops::{Add, Shl};

use fearless_simd::{i8x64, prelude::*, u8x64};
use oddsworks_core::contract::Scores;
use oddsworks_core::simd::{look_up, vectorized};

use super::reduced::{Reduced, ReducedDie};
use super::{Picks, Totals};
use crate::dice::kernel::value_counter::ValueCounter;

/// A digit, three throws and a carry then add up to at most 255.
const DIGIT_BITS: u32 = 6;
/// With more shuffles than this for a throw, scalar look-ups are faster.
const MAX_SHUFFLES: usize = 28;

pub struct Digits<S: Simd> {
    simd: S,
    digits: usize,
    dice: Vec<DigitDie<S>>,
}

struct DigitDie<S: Simd> {
    rows: usize,
    /// By digit from the lowest: that digit of every face, and of the least total.
    tables: Vec<[u8; 256]>,
    start: Vec<u8x64<S>>,
    /// By vector, then by digit.
    totals: Vec<u8x64<S>>,
}

/// Whether digits are the fastest form, on a CPU with a byte shuffle.
pub fn suit(reduced: &Reduced) -> bool {
    let is_quick = |die| table_rows(die) * digits_in(reduced.most) <= MAX_SHUFFLES;
    reduced.has_byte_picks() && reduced.dice.iter().all(is_quick)
}

pub fn digits_in(most: u128) -> usize {
    if most <= 255 { 1 } else { (most.ilog2() + 1).div_ceil(DIGIT_BITS) as usize }
}

/// Rows of 16 faces, a power of two. Each takes a shuffle.
pub fn table_rows(die: &ReducedDie) -> usize {
    die.faces.len().div_ceil(16).next_power_of_two()
}

impl<S: Simd> Digits<S> {
    pub fn new(simd: S, reduced: &Reduced, vectors: usize) -> Self {
        debug_assert!(suit(reduced));
        let digits = digits_in(reduced.most);
        let bits = if digits == 1 { 8 } else { DIGIT_BITS };
        let digit_of = |number: u128, digit: usize| {
            (number >> (digit as u32 * bits) & ((1 << bits) - 1)) as u8
        };
        let convert = |die: &ReducedDie| {
            let table = |digit| {
                let mut table = [0; 256];
                for (entry, &face) in table.iter_mut().zip(&die.faces) {
                    *entry = digit_of(face, digit);
                }
                table
            };
            let start = |digit| u8x64::splat(simd, digit_of(die.start, digit));
            DigitDie {
                rows: table_rows(die),
                tables: (0..digits).map(table).collect(),
                start: (0..digits).map(start).collect(),
                totals: vec![u8x64::splat(simd, 0); vectors * digits],
            }
        };
        Self { simd, digits, dice: reduced.dice.iter().map(convert).collect() }
    }
}

impl<S: Simd> Totals<S> for Digits<S> {
    fn add(&mut self, die: usize, are_first: bool, picks: Picks) {
        let die = &mut self.dice[die];
        match picks {
            Picks::Bytes(&[a]) => die.add(self.simd, are_first, [a]),
            Picks::Bytes(&[a, b]) => die.add(self.simd, are_first, [a, b]),
            Picks::Bytes(&[a, b, c]) => die.add(self.simd, are_first, [a, b, c]),
            _ => unreachable!("digits are chosen for byte picks only"),
        }
    }

    fn compare(&self, die: usize, other: usize, signs: &mut [i8x64<S>]) {
        let ours = &self.dice[die].totals;
        let theirs = &self.dice[other].totals;
        vectorized!(self.simd, {
            if self.digits == 1 {
                for (sign, (ours, theirs)) in signs.iter_mut().zip(ours.iter().zip(theirs)) {
                    *sign = ours.simd_le(*theirs).to_vector() - ours.simd_ge(*theirs).to_vector();
                }
                return;
            }
            let totals = ours.chunks_exact(self.digits).zip(theirs.chunks_exact(self.digits));
            for (sign, (ours, theirs)) in signs.iter_mut().zip(totals) {
                let mut lead = i8x64::splat(self.simd, 0);
                for (ours, theirs) in ours.iter().zip(theirs) {
                    let difference = (*ours - *theirs).cast_signed();
                    lead = difference.simd_eq(0).select(lead, difference);
                }
                *sign = lead.max(-1).min(1);
            }
        })
    }

    fn count(
        &self,
        die: usize,
        trials: usize,
        value_counter: &mut ValueCounter,
        scores: &mut Scores,
    ) {
        let totals = &self.dice[die].totals;
        vectorized!(self.simd, {
            if self.digits == 1 {
                return value_counter.add_vectors(totals, trials, scores);
            }
            for (done, digits) in (0..trials).step_by(64).zip(totals.chunks_exact(self.digits)) {
                let lanes = 64.min(trials - done);
                match self.digits as u32 * DIGIT_BITS {
                    ..32 => value_counter.add(&join::<S, i32>(digits)[..lanes], scores),
                    32..64 => value_counter.add(&join::<S, i64>(digits)[..lanes], scores),
                    _ => value_counter.add(&join::<S, i128>(digits)[..lanes], scores),
                }
            }
        })
    }
}

/// The numbers that `digits` spell, by lane.
#[inline(always)]
fn join<S: Simd, T>(digits: &[u8x64<S>]) -> [T; 64]
where
    T: Copy + From<u8> + Add<Output = T> + Shl<u32, Output = T>,
{
    let mut numbers = [T::from(0); 64];
    for digit in digits.iter().rev() {
        for (number, &digit) in numbers.iter_mut().zip(digit.iter()) {
            *number = (*number << DIGIT_BITS) + T::from(digit);
        }
    }
    numbers
}

impl<S: Simd> DigitDie<S> {
    fn add<const THROWS: usize>(&mut self, simd: S, are_first: bool, picks: [&[u8]; THROWS]) {
        debug_assert!(picks.concat().iter().all(|&pick| usize::from(pick) < 16 * self.rows));
        let add = match self.rows {
            1 => Self::add_from::<THROWS, 1>,
            2 => Self::add_from::<THROWS, 2>,
            _ => Self::add_from::<THROWS, 4>,
        };
        add(self, simd, are_first, picks.map(|picks| picks.as_chunks::<64>().0));
    }

    fn add_from<const THROWS: usize, const ROWS: usize>(
        &mut self,
        simd: S,
        are_first: bool,
        picks: [&[[u8; 64]]; THROWS],
    ) {
        vectorized!(simd, {
            // Slices of known lengths leave no bounds checks in the loops.
            let vectors = picks[0].len();
            let picks = picks.map(|picks| &picks[..vectors]);
            let tables = &self.tables[..];
            let start = &self.start[..tables.len()];
            let totals = &mut self.totals[..vectors * tables.len()];
            if let (&[table], &[start]) = (tables, start) {
                for (vector, total) in totals[..vectors].iter_mut().enumerate() {
                    let so_far = if are_first { start } else { *total };
                    let picks = load(simd, picks, vector);
                    *total = add_faces::<S, THROWS, ROWS>(so_far, &table, &picks);
                }
                return;
            }
            for (vector, totals) in totals.chunks_exact_mut(tables.len()).enumerate() {
                let picks = load(simd, picks, vector);
                let mut carry = u8x64::splat(simd, 0);
                for ((total, table), start) in totals.iter_mut().zip(tables).zip(start) {
                    let so_far = if are_first { start } else { &*total };
                    let sum = add_faces::<S, THROWS, ROWS>(*so_far, table, &picks) + carry;
                    *total = sum & ((1 << DIGIT_BITS) - 1);
                    carry = sum >> DIGIT_BITS;
                }
                debug_assert!(carry.simd_eq(0).all_true(), "the digits hold every total");
            }
        })
    }
}

#[inline(always)]
fn load<S: Simd, const THROWS: usize>(
    simd: S,
    picks: [&[[u8; 64]]; THROWS],
    vector: usize,
) -> [u8x64<S>; THROWS] {
    let mut loaded = [u8x64::splat(simd, 0); THROWS];
    for (loaded, picks) in loaded.iter_mut().zip(picks) {
        *loaded = u8x64::load_array_ref(simd, &picks[vector]);
    }
    loaded
}

#[inline(always)]
fn add_faces<S: Simd, const THROWS: usize, const ROWS: usize>(
    mut sum: u8x64<S>,
    table: &[u8; 256],
    picks: &[u8x64<S>; THROWS],
) -> u8x64<S> {
    for &picks in picks {
        sum += look_up::<S, ROWS>(table, picks);
    }
    sum
}
