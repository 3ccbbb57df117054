//! 512 small numbers at once, as a word for each bit, lowest first.

use fearless_simd::prelude::*;
use oddsworks_core::simd::{Word, any};

/// The bits needed to number `count` things from 0.
pub const fn bits_for(count: usize) -> usize {
    count.next_power_of_two().ilog2() as usize
}

/// A bit of `number`, in every bit of a lane.
#[inline(always)]
pub fn all_or_none(number: usize, bit: usize) -> u64 {
    ((number >> bit & 1) as u64).wrapping_neg()
}

/// Sets `number` to `value` in every lane.
#[inline(always)]
pub fn fill<S: Simd>(number: &mut [Word<S>], value: usize) {
    for (bit, word) in number.iter_mut().enumerate() {
        *word = Word::splat(word.simd, all_or_none(value, bit));
    }
}

/// For each value of `number`, those of `lanes` that hold it.
#[inline(always)]
pub fn decode<S: Simd>(number: &[Word<S>], lanes: Word<S>, by_value: &mut [Word<S>]) {
    by_value[0] = lanes;
    for (bit, word) in number.iter().enumerate() {
        for value in 0..1 << bit {
            let set = by_value[value] & *word;
            by_value[value] ^= set;
            by_value[value + (1 << bit)] = set;
        }
    }
}

/// The lanes in which `number` is at most `most`.
#[inline(always)]
pub fn at_most<S: Simd>(simd: S, number: &[Word<S>], most: usize) -> Word<S> {
    let mut larger = Word::splat(simd, 0);
    for (bit, word) in number.iter().enumerate() {
        larger = if most >> bit & 1 == 1 { larger & *word } else { larger | *word };
    }
    !larger
}

/// The lanes in which `a` is more than `b`.
#[inline(always)]
pub fn exceeds<S: Simd, const BITS: usize>(a: &[Word<S>; BITS], b: &[Word<S>; BITS]) -> Word<S> {
    let mut more = a[0] & !b[0];
    for bit in 1..BITS {
        more ^= (a[bit] ^ b[bit]) & (a[bit] ^ more);
    }
    more
}

/// Adds 1 in `lanes`.
#[inline(always)]
pub fn increment<S: Simd>(number: &mut [Word<S>], mut lanes: Word<S>) {
    for word in number {
        let carry = lanes & *word;
        *word ^= lanes;
        lanes = carry;
    }
    debug_assert!(!any(lanes), "a number overflowed");
}

/// Subtracts 1 in `lanes`, and returns those that were 0.
#[inline(always)]
pub fn decrement<S: Simd>(number: &mut [Word<S>], mut lanes: Word<S>) -> Word<S> {
    for word in number {
        *word ^= lanes;
        lanes &= *word;
    }
    lanes
}

/// The lanes in which two numbers differ above their lowest bit.
#[inline(always)]
pub fn halves_differ<S: Simd, const BITS: usize>(
    simd: S,
    a: &[Word<S>; BITS],
    b: &[Word<S>; BITS],
) -> Word<S> {
    let mut differ = Word::splat(simd, 0);
    for bit in 1..BITS {
        differ |= a[bit] ^ b[bit];
    }
    differ
}
