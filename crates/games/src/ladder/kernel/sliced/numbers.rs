//! A small number for each of many ladders, as a word for each bit, lowest first.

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
pub fn fill<S: Simd>(simd: S, number: &mut [S::u64s], value: usize) {
    for (bit, word) in number.iter_mut().enumerate() {
        *word = S::u64s::splat(simd, all_or_none(value, bit));
    }
}

/// For each value of `number`, those of `lanes` that hold it.
#[inline(always)]
pub fn decode<S: Simd, V: SimdInt<S>>(number: &[V], lanes: V, by_value: &mut [V]) {
    by_value[0] = lanes;
    for (bit, word) in number.iter().enumerate() {
        for value in 0..1 << bit {
            let set = by_value[value] & *word;
            by_value[value] ^= set;
            by_value[value + (1 << bit)] = set;
        }
    }
}

/// The lanes in which `number` is more than `limit`.
#[inline(always)]
pub fn above<S: Simd>(simd: S, number: &[S::u64s], limit: usize) -> S::u64s {
    let mut larger = S::u64s::splat(simd, 0);
    for (bit, word) in number.iter().enumerate() {
        larger = if limit >> bit & 1 == 1 { larger & *word } else { larger | *word };
    }
    larger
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
pub fn decrement<S: Simd>(number: &mut [S::u64s], mut lanes: S::u64s) -> S::u64s {
    for word in number {
        *word ^= lanes;
        lanes &= *word;
    }
    lanes
}
