//! Looking up 64 bytes at once in a short table.

use fearless_simd::{prelude::*, u8x16, u8x64};

/// Whether the path has a byte shuffle, which is what makes `look_up` fast.
#[inline(always)]
pub fn has_shuffle<S: Simd>(simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    return simd.level().as_avx2().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    return !simd.level().is_fallback();
}

/// `table[index]` in each lane, for a table in use up to `rows` rows of 16 bytes.
#[inline(always)]
pub fn look_up<S: Simd>(table: &[u8; 256], rows: usize, indices: u8x64<S>) -> u8x64<S> {
    let simd = indices.simd;
    if !has_shuffle(simd) {
        let mut found = [0; 64];
        for (found, index) in found.iter_mut().zip(*indices) {
            *found = table[usize::from(index)];
        }
        return found.simd_into(simd);
    }
    let table = table.as_chunks::<16>().0;
    if rows == 1 {
        return shuffle(table[0], indices);
    }
    let (columns, mut row_starts) = (indices & 0x0f, indices & 0xf0);
    let mut found = shuffle(table[0], columns);
    for &row in &table[1..rows] {
        row_starts -= 16;
        found = row_starts.simd_eq(0).select(shuffle(row, columns), found);
    }
    found
}

#[inline(always)]
fn shuffle<S: Simd>(row: [u8; 16], columns: u8x64<S>) -> u8x64<S> {
    u8x64::block_splat(u8x16::load_array(columns.simd, row)).swizzle_dyn_within_blocks(columns)
}
