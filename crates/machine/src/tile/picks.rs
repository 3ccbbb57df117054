//! Uniform picks from 0 below each lane's own number of sides. A lane with no sides gets 0.
//!
//! A pick is the high half of a product with random bits. Lemire's test of the low half finds the few
//! that would make it uneven, and their whole line is then picked again.

use std::hint::black_box;

use fearless_simd::{prelude::*, u16x32, u32x16};
use oddsworks_core::simd::{Generator, lanes_of, multiply_high};

use super::memory::Line;
use crate::dice::Lane;

/// For lanes of one byte or two. The even lanes take their bits from one word, and the odd lanes from
/// the next, so that bytes need not move.
#[inline(always)]
pub fn narrow<S: Simd, T: Lane>(random: &mut Generator<S>, sides: Line<T>) -> Line<T> {
    let pairs: &[u16] = bytemuck::cast_slice(&sides);
    let first = u16x32::from_slice(random.simd, &pairs[..32]);
    // Left in view of the compiler, this turns 16-bit multiplications into 32-bit ones.
    let byte: u32 = black_box(8);
    let sides = match size_of::<T>() {
        1 => [first << byte >> byte, first >> byte],
        _ => [first, u16x32::from_slice(random.simd, &pairs[32..])],
    };
    let bits = loop {
        let (even, odd) = (random.word().bitcast::<u16x32<S>>(), random.word().bitcast());
        let bits =
            if size_of::<T>() == 1 { [even, odd] } else { [even.zip_low(odd), even.zip_high(odd)] };
        let lows = [bits[0] * sides[0], bits[1] * sides[1]];
        let is_sure = !(lows[0].simd_lt(sides[0]) | lows[1].simd_lt(sides[1])).any_true();
        if is_sure || (passes(lows[0], sides[0]) && passes(lows[1], sides[1])) {
            break bits;
        }
    };
    let found = [multiply_high(bits[0], sides[0]), multiply_high(bits[1], sides[1])];
    let mut picks = [T::default(); 64];
    let pairs: &mut [u16] = bytemuck::cast_slice_mut(&mut picks);
    match size_of::<T>() {
        1 => (found[0] | found[1] << byte).store_slice(pairs),
        _ => pairs.copy_from_slice(bytemuck::cast_slice(&[*found[0], *found[1]])),
    }
    picks
}

#[inline(always)]
pub fn wide<S: Simd>(random: &mut Generator<S>, sides: Line<i32>) -> Line<i32> {
    let mut all = [[0; 16]; 4];
    for (picks, sides) in all.iter_mut().zip(bytemuck::cast::<_, [[u32; 16]; 4]>(sides)) {
        let sides = u32x16::load_array(random.simd, sides);
        let bits = loop {
            let bits: u32x16<S> = random.word().bitcast();
            if passes(bits * sides, sides) {
                break bits;
            }
        };
        for (lane, pick) in picks.iter_mut().enumerate() {
            *pick = ((u64::from(bits[lane]) * u64::from(sides[lane])) >> 32) as u32;
        }
    }
    bytemuck::cast(all)
}

/// Lemire's test, which needs a division only where a low half is below its sides.
#[inline(always)]
fn passes<S: Simd, V: SimdInt<S, Element: Into<u64>>>(lows: V, sides: V) -> bool {
    for lane in lanes_of(lows.simd_lt(sides).to_bitmask()) {
        let (low, sides): (u64, u64) =
            (lows.as_slice()[lane].into(), sides.as_slice()[lane].into());
        if low < (1 << (8 * size_of::<V::Element>())) % sides {
            return false;
        }
    }
    true
}
