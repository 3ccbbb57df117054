//! Totals written in digits of a byte each, so that a byte shuffle looks up 64 faces at once.

use fearless_simd::{i8x64, prelude::*, u8x64};

use super::{Picks, Reduced, Totals};
use crate::simd::{look_up, vectorized};

/// Where one byte is too small: a digit, three throws and a carry then add up to at most 255.
const DIGIT_BITS: u32 = 6;
/// With more shuffles than this for a throw, scalar look-ups are faster.
const MOST_SHUFFLES: usize = 28;

pub struct Digits<S: Simd> {
    simd: S,
    digits: usize,
    dice: Vec<DigitDie<S>>,
}

struct DigitDie<S: Simd> {
    /// Table rows in use, a power of two.
    rows: usize,
    /// By digit from the lowest: that digit of every face, and of the least total.
    tables: Vec<[u8; 256]>,
    start: Vec<u8x64<S>>,
    /// By vector, then by digit.
    totals: Vec<u8x64<S>>,
}

impl<S: Simd> Digits<S> {
    /// `most` is the greatest total. `None` where this form would be slow.
    pub fn new(simd: S, dice: &[Reduced], most: u128, vectors: usize) -> Option<Self> {
        let bits = if most <= 255 { 8 } else { DIGIT_BITS };
        let digits = (most.max(1).ilog2() + 1).div_ceil(bits) as usize;
        let digit_of = |number: u128, digit: usize| {
            (number >> (digit as u32 * bits) & ((1 << bits) - 1)) as u8
        };
        let convert = |die: &Reduced| {
            let rows = die.faces.len().div_ceil(16).next_power_of_two();
            let table = |digit| {
                std::array::from_fn(|pick| {
                    die.faces.get(pick).map_or(0, |&face| digit_of(face, digit))
                })
            };
            (rows * digits <= MOST_SHUFFLES).then(|| DigitDie {
                rows,
                tables: (0..digits).map(table).collect(),
                start: (0..digits)
                    .map(|digit| u8x64::splat(simd, digit_of(die.start, digit)))
                    .collect(),
                totals: vec![u8x64::splat(simd, 0); vectors * digits],
            })
        };
        Some(Self { simd, digits, dice: dice.iter().map(convert).collect::<Option<_>>()? })
    }
}

impl<S: Simd> Totals<S> for Digits<S> {
    fn add(&mut self, die: usize, are_first: bool, picks: Picks) {
        let (simd, die) = (self.simd, &mut self.dice[die]);
        match picks {
            Picks::Bytes(&[a]) => die.add(simd, are_first, [a]),
            Picks::Bytes(&[a, b]) => die.add(simd, are_first, [a, b]),
            Picks::Bytes(&[a, b, c]) => die.add(simd, are_first, [a, b, c]),
            _ => unreachable!("digits are chosen for byte picks only"),
        }
    }

    fn compare(&self, die: usize, other: usize, signs: &mut [i8x64<S>]) {
        let (ours, theirs) = (&self.dice[die].totals, &self.dice[other].totals);
        vectorized!(self.simd, {
            if self.digits == 1 {
                for (sign, (ours, theirs)) in signs.iter_mut().zip(ours.iter().zip(theirs)) {
                    *sign = ours.simd_le(*theirs).to_vector() - ours.simd_ge(*theirs).to_vector();
                }
                return;
            }
            for (sign, (ours, theirs)) in signs
                .iter_mut()
                .zip(ours.chunks_exact(self.digits).zip(theirs.chunks_exact(self.digits)))
            {
                // The highest digit that differs decides.
                let mut lead = i8x64::splat(self.simd, 0);
                for (ours, theirs) in ours.iter().zip(theirs) {
                    let difference = (*ours - *theirs).cast_signed();
                    lead = difference.simd_eq(0).select(lead, difference);
                }
                *sign = lead.max(-1).min(1);
            }
        })
    }
}

impl<S: Simd> DigitDie<S> {
    fn add<const THROWS: usize>(&mut self, simd: S, are_first: bool, picks: [&[u8]; THROWS]) {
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
            let (vectors, digits) = (picks[0].len(), self.tables.len());
            let (tables, start, totals) =
                (&self.tables[..], &self.start[..digits], &mut self.totals[..vectors * digits]);
            let picks = picks.map(|picks| &picks[..vectors]);
            if let (&[table], &[start]) = (tables, start) {
                for (vector, total) in totals[..vectors].iter_mut().enumerate() {
                    *total = add_faces::<S, THROWS, ROWS>(
                        if are_first { start } else { *total },
                        &table,
                        &load(simd, picks, vector),
                    );
                }
                return;
            }
            for (vector, totals) in totals.chunks_exact_mut(digits).enumerate() {
                let (picks, mut carry) = (load(simd, picks, vector), u8x64::splat(simd, 0));
                for ((total, table), start) in totals.iter_mut().zip(tables).zip(start) {
                    let sum = add_faces::<S, THROWS, ROWS>(
                        *if are_first { start } else { &*total },
                        table,
                        &picks,
                    ) + carry;
                    (*total, carry) = (sum & ((1 << DIGIT_BITS) - 1), sum >> DIGIT_BITS);
                }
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
