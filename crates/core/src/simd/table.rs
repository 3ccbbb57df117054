//! Looking up 64 bytes at once in a short table.

use fearless_simd::{i8x64, prelude::*, u8x16, u8x64, u16x32};

/// Whether the path has a byte shuffle, which is what makes `look_up` fast.
#[inline(always)]
pub fn has_shuffle<S: Simd>(simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    return simd.level().as_avx2().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    return !simd.level().is_fallback();
}

/// `table[index]` in each lane, for indices within the first `ROWS` rows of 16, a power of two.
#[inline(always)]
pub fn look_up<S: Simd, const ROWS: usize>(table: &[u8; 256], indices: u8x64<S>) -> u8x64<S> {
    if !has_shuffle(indices.simd) {
        let mut found = [0; 64];
        for (found, index) in found.iter_mut().zip(*indices) {
            *found = table[usize::from(index)];
        }
        return found.simd_into(indices.simd);
    }
    #[cfg(target_arch = "x86_64")]
    if ROWS > 1 && indices.simd.level().as_avx512().is_some() {
        return permute::<S, ROWS>(table, indices);
    }
    let columns = if ROWS == 1 { indices } else { indices & 0x0f };
    let mut rows = [columns; ROWS];
    for (found, &row) in rows.iter_mut().zip(table.as_chunks::<16>().0) {
        *found = shuffle(row, columns);
    }
    choose(rows, indices, 4)
}

/// AVX-512 looks up 64 bytes in one instruction, or 128.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn permute<S: Simd, const ROWS: usize>(table: &[u8; 256], indices: u8x64<S>) -> u8x64<S> {
    let simd = indices.simd;
    let quarters = table.as_chunks::<64>().0;
    let first = u8x64::load_array_ref(simd, &quarters[0]);
    if ROWS <= 4 {
        return first.swizzle_dyn(indices);
    }
    let low = first.concat_swizzle_dyn(u8x64::load_array_ref(simd, &quarters[1]), indices & 127);
    let third = u8x64::load_array_ref(simd, &quarters[2]);
    let high = third.concat_swizzle_dyn(u8x64::load_array_ref(simd, &quarters[3]), indices & 127);
    if ROWS <= 8 { low } else { indices.cast_signed().simd_lt(0).select(high, low) }
}

/// In each lane, the candidate numbered by the bits of `numbers` from `first_bit` up. `N` is a
/// power of two up to 16.
#[inline(always)]
pub fn choose<S: Simd, const N: usize>(
    mut candidates: [u8x64<S>; N],
    numbers: u8x64<S>,
    first_bit: u32,
) -> u8x64<S> {
    // Spelt out round by round, so that it unrolls.
    halve(&mut candidates, numbers, first_bit);
    halve(&mut candidates[..N / 2], numbers, first_bit + 1);
    halve(&mut candidates[..N / 4], numbers, first_bit + 2);
    halve(&mut candidates[..N / 8], numbers, first_bit + 3);
    candidates[0]
}

#[inline(always)]
fn halve<S: Simd>(candidates: &mut [u8x64<S>], numbers: u8x64<S>, bit: u32) {
    let odd = (numbers.bitcast::<u16x32<S>>() << (7 - bit)).bitcast::<i8x64<S>>().simd_lt(0);
    for pair in 0..candidates.len() / 2 {
        candidates[pair] = odd.select(candidates[2 * pair + 1], candidates[2 * pair]);
    }
}

#[inline(always)]
fn shuffle<S: Simd>(row: [u8; 16], columns: u8x64<S>) -> u8x64<S> {
    u8x64::block_splat(u8x16::load_array(columns.simd, row)).swizzle_dyn_within_blocks(columns)
}
