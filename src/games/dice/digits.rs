//! Totals written in digits of a byte each, so that a byte shuffle looks up 64 faces at once.
//! Small totals take one digit; larger ones take digits with room above them for several throws.

use fearless_simd::{i8x64, prelude::*, u8x64};

use super::totals::{Picks, Reduced, Totals};
use crate::simd::{look_up, vectorized};

/// With more shuffles than this for a throw, scalar look-ups are faster.
const MOST_SHUFFLES: usize = 28;

pub struct Digits<S: Simd> {
    simd: S,
    digit_bits: u32,
    digits: usize,
    throws_between_carries: usize,
    vectors: usize,
    dice: Vec<DigitDie>,
    /// By die, by digit from the lowest, by vector.
    totals: Vec<u8x64<S>>,
}

struct DigitDie {
    start: u128,
    throws: usize,
    rows: usize,
    /// For each digit that some face has, that digit of every face.
    tables: Vec<[u8; 256]>,
}

impl<S: Simd> Digits<S> {
    /// `most` is the greatest total. `None` where this form would be slow.
    pub fn new(simd: S, dice: &[Reduced], most: u128, vectors: usize) -> Option<Self> {
        // A digit, that many throws and a carry add up to at most 255.
        let (digit_bits, throws_between_carries) = match dice.iter().map(|die| die.throws).max()? {
            _ if most <= 255 => (8, usize::MAX),
            1 => (7, 1),
            2..=3 => (6, 3),
            4..=7 => (5, 7),
            _ => (4, 15),
        };
        let digits_in = |number: u128| {
            (u128::BITS - number.leading_zeros()).div_ceil(digit_bits).max(1) as usize
        };
        let table = |die: &Reduced, digit: usize| {
            std::array::from_fn(|pick| {
                die.faces.get(pick).map_or(0, |&face| digit_of(face, digit, digit_bits))
            })
        };
        let convert = |die: &Reduced| DigitDie {
            start: die.start,
            throws: die.throws,
            rows: die.faces.len().div_ceil(16),
            tables: (0..digits_in(die.faces[die.faces.len() - 1]))
                .map(|digit| table(die, digit))
                .collect(),
        };
        let (dice, digits): (Vec<DigitDie>, _) =
            (dice.iter().map(convert).collect(), digits_in(most));
        dice.iter().all(|die| die.rows * die.tables.len() <= MOST_SHUFFLES).then(|| {
            let totals = vec![u8x64::splat(simd, 0); dice.len() * digits * vectors];
            Self { simd, digit_bits, digits, throws_between_carries, vectors, dice, totals }
        })
    }

    #[inline(always)]
    fn digit(&self, die: usize, digit: usize) -> &[u8x64<S>] {
        &self.totals[(die * self.digits + digit) * self.vectors..][..self.vectors]
    }
}

impl<S: Simd> Totals<S> for Digits<S> {
    fn add(&mut self, die: usize, throw: usize, picks: Picks) {
        let Picks::Bytes(picks) = picks else {
            unreachable!("digits are chosen for byte picks only")
        };
        let (simd, bits, picks) = (self.simd, self.digit_bits, picks.as_chunks::<64>().0);
        let totals =
            &mut self.totals[die * self.digits * self.vectors..][..self.digits * self.vectors];
        let DigitDie { start, throws, rows, ref tables } = self.dice[die];
        vectorized!(simd, {
            for (digit, totals) in totals.chunks_exact_mut(self.vectors).enumerate() {
                let start = (throw == 0).then_some(digit_of(start, digit, bits));
                match (tables.get(digit), start) {
                    (Some(table), _) if rows == 1 => add_faces(table, 1, picks, start, totals),
                    (Some(table), _) if rows == 2 => add_faces(table, 2, picks, start, totals),
                    (Some(table), _) => add_faces(table, rows, picks, start, totals),
                    (None, Some(start)) => totals[..picks.len()].fill(u8x64::splat(simd, start)),
                    (None, None) => break,
                }
            }
            if self.digits > 1
                && (throw + 1 == throws || (throw + 1).is_multiple_of(self.throws_between_carries))
            {
                for digit in 1..self.digits {
                    let (lower, higher) =
                        totals[(digit - 1) * self.vectors..].split_at_mut(self.vectors);
                    for (lower, higher) in lower.iter_mut().zip(&mut higher[..picks.len()]) {
                        *higher += *lower >> bits;
                        *lower &= (1 << bits) - 1;
                    }
                }
            }
        })
    }

    fn compare(&self, die: usize, other: usize, signs: &mut [i8x64<S>]) {
        vectorized!(self.simd, {
            for (sign, (ours, theirs)) in
                signs.iter_mut().zip(self.digit(die, 0).iter().zip(self.digit(other, 0)))
            {
                *sign = ours.simd_le(*theirs).to_vector() - ours.simd_ge(*theirs).to_vector();
            }
            for digit in 1..self.digits {
                for (sign, (ours, theirs)) in signs
                    .iter_mut()
                    .zip(self.digit(die, digit).iter().zip(self.digit(other, digit)))
                {
                    // Digits here are below 128, and the highest one that differs decides.
                    let (ours, theirs) = (ours.cast_signed(), theirs.cast_signed());
                    let own = ours.simd_lt(theirs).to_vector() - ours.simd_gt(theirs).to_vector();
                    *sign = own | (*sign & ours.simd_eq(theirs).to_vector());
                }
            }
        })
    }
}

/// Adds a digit of each picked face to `start`, or without one to what `totals` holds.
#[inline(always)]
fn add_faces<S: Simd>(
    table: &[u8; 256],
    rows: usize,
    picks: &[[u8; 64]],
    start: Option<u8>,
    totals: &mut [u8x64<S>],
) {
    for (total, picks) in totals.iter_mut().zip(picks) {
        let faces = look_up(table, rows, u8x64::load_array_ref(total.simd, picks));
        *total = match start {
            Some(start) => faces + start,
            None => faces + *total,
        };
    }
}

fn digit_of(number: u128, digit: usize, bits: u32) -> u8 {
    (number >> (digit as u32 * bits) & ((1 << bits) - 1)) as u8
}
