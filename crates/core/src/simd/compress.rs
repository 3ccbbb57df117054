//! Keeping some of 64 numbers, in their order.

use fearless_simd::{prelude::*, u8x16, u16x8};

use super::{has_shuffle, lanes_of, part};

/// For each set of eight lanes, the byte shuffle that moves them to the front. The other lanes
/// follow, so that no number is torn in two.
static SHUFFLES: [[u8; 16]; 256] = {
    let mut shuffles = [[0; 16]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (set, lane) = (index / 8, index % 8);
        let before = count_before(set as u64, lane);
        let place = if set >> lane & 1 == 1 { before } else { 7 - (lane - before) };
        shuffles[set][2 * place] = 2 * lane as u8;
        shuffles[set][2 * place + 1] = 2 * lane as u8 + 1;
        index += 1;
    }
    shuffles
};

/// In each of `arrays`, copies those of the first 64 numbers whose bits are set in `kept` to the
/// index `to`, which is past them all. What else it writes to the 64 places from there differs from
/// path to path.
#[inline(always)]
pub fn compress<S: Simd, const N: usize>(
    simd: S,
    mut arrays: [&mut [u16]; N],
    kept: u64,
    to: usize,
) {
    debug_assert!(to >= 64 || kept >> to == 0);
    if S::u16s::LEN == 32 {
        for half in 0..2 {
            let lanes = S::mask16s::from_bitmask(simd, kept >> (32 * half) & 0xffff_ffff);
            let place = count_before(kept, 32 * half);
            for array in &mut arrays {
                let numbers: S::u16s = part(simd, room(array, 0), half);
                numbers.compress(lanes).store_slice(&mut room(array, to)[place..][..32]);
            }
        }
    } else if has_shuffle(simd) {
        for eighth in 0..8 {
            // Short lines are common, and keep nothing in the second half.
            if eighth == 4 && kept >> 32 == 0 {
                break;
            }
            let shuffle =
                u8x16::load_array_ref(simd, &SHUFFLES[(kept >> (8 * eighth)) as usize % 256]);
            let place = count_before(kept, 8 * eighth);
            for array in &mut arrays {
                let numbers: u16x8<S> = part(simd, room(array, 0), eighth);
                numbers
                    .swizzle_dyn_within_blocks(shuffle)
                    .store_slice(&mut room(array, to)[place..][..8]);
            }
        }
    } else {
        for (place, lane) in lanes_of(kept).enumerate() {
            for array in &mut arrays {
                room(array, to)[place % 64] = array[lane];
            }
        }
    }
}

#[inline(always)]
const fn count_before(bits: u64, end: usize) -> usize {
    (bits & ((1 << end) - 1)).count_ones() as usize
}

#[inline(always)]
fn room(array: &mut [u16], start: usize) -> &mut [u16; 64] {
    array[start..].first_chunk_mut().expect("room for 64 numbers")
}
