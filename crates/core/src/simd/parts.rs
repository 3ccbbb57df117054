//! Working through 64 lanes in parts of the CPU's own width.
//!
//! A 512-bit logical vector takes two registers on AVX2 and four on the portable path, so a loop
//! with many of them spills. A part at a time does not. Lanes never mix across a block of 16 bytes,
//! so every path still computes the same function.

use std::ops::{Deref, DerefMut, Range};

use fearless_simd::{prelude::*, u8x16};

use super::has_shuffle;

/// A number for each of 64 lanes.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes<T>(pub [T; 64]);

impl<T> Deref for Lanes<T> {
    type Target = [T; 64];

    #[inline(always)]
    fn deref(&self) -> &[T; 64] {
        &self.0
    }
}

impl<T> DerefMut for Lanes<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T; 64] {
        &mut self.0
    }
}

/// The indices of the vectors that hold 64 bytes.
#[inline(always)]
pub fn parts<S: Simd>() -> Range<usize> {
    0..64 / S::i8s::LEN
}

/// The vector with this `index` among those that hold `numbers`.
#[inline(always)]
pub fn part<S: Simd, V: SimdBase<S>>(simd: S, numbers: &[V::Element], index: usize) -> V {
    V::from_slice(simd, &numbers[index * V::LEN..][..V::LEN])
}

#[inline(always)]
pub fn set_part<S: Simd, V: SimdBase<S>>(numbers: &mut [V::Element], index: usize, vector: V) {
    vector.store_slice(&mut numbers[index * V::LEN..][..V::LEN]);
}

/// `table[index]` in each lane for each of `tables`, where every index is below `length`.
#[inline(always)]
pub fn look_up_each<S: Simd, const N: usize>(
    tables: &[Lanes<u8>; N],
    length: usize,
    indices: S::i8s,
) -> [S::i8s; N] {
    let simd = indices.token();
    let mut found = [indices; N];
    if !has_shuffle(simd) {
        for (found, table) in found.iter_mut().zip(tables) {
            look_up_plainly(table, found.as_mut_slice());
        }
    } else if S::i8s::LEN == 64 {
        for (found, table) in found.iter_mut().zip(tables) {
            let table: S::u8s = part(simd, &table[..], 0);
            *found = table.swizzle_dyn(indices.cast_unsigned()).cast_signed();
        }
    } else {
        // The shuffle of x86 ignores the bits that choose the row.
        let columns = if cfg!(target_arch = "x86_64") { indices } else { indices & 0x0f };
        for row in 0..4 {
            if row > 0 && length <= 16 * row {
                break;
            }
            let is_here = indices.simd_gt(16 * row as i8 - 1);
            for (found, table) in found.iter_mut().zip(tables) {
                let bytes = S::u8s::block_splat(part::<S, u8x16<S>>(simd, &table[..], row));
                let here = bytes.swizzle_dyn_within_blocks(columns.cast_unsigned()).cast_signed();
                *found = if row == 0 { here } else { is_here.select(here, *found) };
            }
        }
    }
    found
}

#[inline(always)]
fn look_up_plainly(table: &[u8; 64], indices: &mut [i8]) {
    for index in std::hint::black_box(indices) {
        *index = table[*index as usize % 64] as i8;
    }
}

/// Where `zip` puts a `lane` among 64 numbers, if the two vectors that it makes of the part `p` are
/// the parts `p` and `p + parts().len()` of those.
pub const fn zipped_lane(lane: usize) -> usize {
    lane / 8 % 2 * 32 + lane / 16 * 8 + lane % 8
}

/// The numbers with these `low` and `high` bytes: those of the first eight lanes of each block, and
/// those of the rest. Keeping the lanes in order would take x86 a second and slower instruction.
#[inline(always)]
pub fn zip<S: Simd>(low: S::i8s, high: S::i8s) -> [S::i16s; 2] {
    #[cfg(target_arch = "x86_64")]
    if let Some(first) = x86::zip_low::<S>(low.to_bytes(), high.to_bytes())
        && let Some(second) = x86::zip_high::<S>(low.to_bytes(), high.to_bytes())
    {
        return [first.bitcast(), second.bitcast()];
    }
    [low.zip_low(high).bitcast(), low.zip_high(high).bitcast()]
}

/// Takes numbers back to the lanes that `zip` had them from, each as the nearest byte.
#[inline(always)]
pub fn unzip<S: Simd>(first: S::i16s, second: S::i16s) -> S::i8s {
    #[cfg(target_arch = "x86_64")]
    if let Some(bytes) = x86::narrow::<S>(first.to_bytes(), second.to_bytes()) {
        return bytes.bitcast();
    }
    first.saturating_narrow(second)
}

/// The product of two fractions in 32,768ths, to the nearest. Neither may be negative.
///
/// The compiler widens a chain of `multiply_high` to 32 bits, but leaves a chain of these alone.
#[inline(always)]
pub fn multiply_fractions<S: Simd>(a: S::i16s, b: S::i16s) -> S::i16s {
    debug_assert!((a | b).simd_ge(0).all_true());
    #[cfg(target_arch = "x86_64")]
    {
        if let Some(product) = x86::multiply::<S>(a.to_bytes(), b.to_bytes()) {
            return product.bitcast();
        }
        if let Some(sse2) = a.token().level().as_sse2() {
            let [a, b] = [(a + a).to_bytes(), (b + b).to_bytes()];
            let product = x86::halve_product(sse2, x86::array::<S, _>(a), x86::array::<S, _>(b));
            return S::u8s::from_slice(a.token(), &product).bitcast();
        }
    }
    #[cfg(target_feature = "simd128")]
    if let (Some(&left), Some(&right)) =
        (a.as_slice().first_chunk::<8>(), b.as_slice().first_chunk::<8>())
    {
        let product =
            std::arch::wasm32::i16x8_q15mulr_sat(bytemuck::cast(left), bytemuck::cast(right));
        return S::i16s::from_slice(a.token(), &bytemuck::cast::<_, [i16; 8]>(product));
    }
    let mut product = a;
    for (product, &b) in product.as_mut_slice().iter_mut().zip(b.as_slice()) {
        *product = ((i32::from(*product) * i32::from(b) + (1 << 14)) >> 15) as i16;
    }
    product
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;
    use fearless_simd::{prelude::*, u8x64};

    #[inline(always)]
    pub fn array<S: Simd, const N: usize>(vector: S::u8s) -> [u8; N] {
        *vector.as_slice().first_chunk().expect("a vector of the path's width")
    }

    /// Defines a function that applies an instruction of AVX2 or AVX-512, if the path is either.
    macro_rules! instruction {
        ($name:ident, $avx2:ident, $avx512:ident) => {
            #[inline(always)]
            pub fn $name<S: Simd>(a: S::u8s, b: S::u8s) -> Option<S::u8s> {
                fearless_simd::kernel!(
                    #[inline(always)]
                    fn narrow(_avx2: Avx2, a: [u8; 32], b: [u8; 32]) -> [u8; 32] {
                        cast($avx2(cast(a), cast(b)))
                    }
                );
                fearless_simd::kernel!(
                    #[inline(always)]
                    fn wide(avx512: Avx512, a: [u8; 64], b: [u8; 64]) -> [u8; 64] {
                        let (a, b) = (u8x64::load_array(avx512, a), u8x64::load_array(avx512, b));
                        *u8x64::simd_from(avx512, $avx512(a.into(), b.into()))
                    }
                );
                let simd = a.token();
                if S::u8s::LEN == 64 {
                    let bytes = wide(simd.level().as_avx512()?, array::<S, _>(a), array::<S, _>(b));
                    Some(S::u8s::from_slice(simd, &bytes))
                } else if S::u8s::LEN == 32 {
                    let bytes = narrow(simd.level().as_avx2()?, array::<S, _>(a), array::<S, _>(b));
                    Some(S::u8s::from_slice(simd, &bytes))
                } else {
                    None
                }
            }
        };
    }

    instruction!(zip_low, _mm256_unpacklo_epi8, _mm512_unpacklo_epi8);
    instruction!(zip_high, _mm256_unpackhi_epi8, _mm512_unpackhi_epi8);
    instruction!(narrow, _mm256_packs_epi16, _mm512_packs_epi16);
    instruction!(multiply, _mm256_mulhrs_epi16, _mm512_mulhrs_epi16);

    fearless_simd::kernel!(
        /// Half of the high 16 bits of each product, rounded up.
        #[inline(always)]
        pub fn halve_product(_sse2: Sse2, a: [u8; 16], b: [u8; 16]) -> [u8; 16] {
            cast(_mm_avg_epu16(_mm_mulhi_epu16(cast(a), cast(b)), _mm_setzero_si128()))
        }
    );
}
