//! Counts how many of 512 numbers have each value.
//!
//! Short numbers are decoded into a set of lanes for each value, whose bits are counted. Longer
//! ones have too many values for that, so they are turned into ordinary integers.

use fearless_simd::{prelude::*, u16x32};
use oddsworks_core::simd::{Word, vectorized};

use super::LANES;
use super::numbers::decode;

pub const MAX_BITS: usize = u16::BITS as usize;
const MAX_DECODED_BITS: usize = 5;

/// Adds `number` in each of `lanes` to `counts`, which has room for every value that it takes.
#[inline(never)]
pub fn count_values<S: Simd>(number: &[Word<S>], lanes: Word<S>, counts: &mut [u64]) {
    vectorized!(lanes.simd, {
        if number.len() <= MAX_DECODED_BITS {
            let mut by_value = [lanes; 1 << MAX_DECODED_BITS];
            decode(number, lanes, &mut by_value);
            for (count, lanes) in counts.iter_mut().zip(&by_value) {
                *count += lanes.count_ones().reduce_sum();
            }
            return;
        }
        // The other lanes are counted as 0, and taken off again.
        let mut words = [Word::splat(lanes.simd, 0); MAX_BITS];
        for (word, bit) in words.iter_mut().zip(number) {
            *word = *bit & lanes;
        }
        transpose(&mut words);
        for word in &words {
            for value in *word.bitcast::<u16x32<S>>() {
                counts[usize::from(value)] += 1;
            }
        }
        counts[0] -= LANES as u64 - lanes.count_ones().reduce_sum();
    })
}

/// Within every 16 bits, bit `j` of word `i` changes places with bit `i` of word `j`.
#[inline(always)]
fn transpose<S: Simd>(words: &mut [Word<S>; MAX_BITS]) {
    swap_corners(words, 8, 0x00ff_00ff_00ff_00ff);
    swap_corners(words, 4, 0x0f0f_0f0f_0f0f_0f0f);
    swap_corners(words, 2, 0x3333_3333_3333_3333);
    swap_corners(words, 1, 0x5555_5555_5555_5555);
}

#[inline(always)]
fn swap_corners<S: Simd>(words: &mut [Word<S>; MAX_BITS], size: usize, low_bits: u64) {
    for square in words.chunks_exact_mut(2 * size) {
        for row in 0..size {
            let differ = ((square[row] >> size as u32) ^ square[row + size]) & low_bits;
            square[row] ^= differ << size as u32;
            square[row + size] ^= differ;
        }
    }
}
