//! Exactly uniform picks from `0..sides`, several from each 16 random bits.
//!
//! ```text
//! for each group of 16 lanes of a random word, and each lane's bits:
//!     a few times: pick, bits = the high and the low half of bits * sides
//!     keep the group's picks if no lane's bits end below 65536 mod sides^picks
//! ```
//!
//! That last test is Lemire's, which removes the bias. Dropping a group whole needs no branch.

use std::hint::black_box;

use fearless_simd::{prelude::*, u16x32};

use super::{Generator, vectorized};

const GROUP_BYTES: usize = 32;

#[derive(Debug, Clone, Copy)]
pub struct Picker {
    sides: u16,
    /// Groups of 16 lanes that come from one group of random bits.
    groups: u32,
    /// Whether a lane holds two picks, a byte each.
    bytes: bool,
    /// The number of different runs of picks that a lane can give, modulo 65,536.
    outcomes: u16,
    least_remainder: u16,
}

impl Picker {
    /// Bytes that `fill` may write past what it was asked for.
    pub const SLACK: usize = 8 * GROUP_BYTES;
    pub const MAX_BYTE_SIDES: usize = 64;

    /// Picks a byte each, from up to `MAX_BYTE_SIDES` sides.
    pub fn of_bytes(sides: usize) -> Self {
        Self::cheapest(sides, true)
    }

    /// Picks two bytes each.
    pub fn of_pairs(sides: usize) -> Self {
        Self::cheapest(sides, false)
    }

    /// More picks a lane save random bits but fail the test more often. The choice is part of the
    /// stream, so its guess at the instructions for a pick never changes.
    fn cheapest(sides: usize, bytes: bool) -> Self {
        debug_assert!(sides > 0 && (!bytes || sides <= Self::MAX_BYTE_SIDES));
        let candidates = (1..=4).filter_map(|groups| {
            let picks = groups << u32::from(bytes);
            let outcomes = (sides as u32).checked_pow(picks).filter(|&all| all <= 1 << 16)?;
            Some(Self {
                sides: sides as u16,
                groups,
                bytes,
                outcomes: outcomes as u16,
                least_remainder: ((1 << 16) % outcomes) as u16,
            })
        });
        let instructions = |picker: &Self| {
            let picks = picker.picks_a_lane();
            f64::from(18 + 3 * picks) / f64::from(picks) / picker.share_kept()
        };
        candidates
            .min_by(|a, b| instructions(a).total_cmp(&instructions(b)))
            .expect("sides within the limits")
    }

    fn picks_a_lane(self) -> u32 {
        self.groups << u32::from(self.bytes)
    }

    /// Of the groups.
    fn share_kept(self) -> f64 {
        [1.0 - f64::from(self.least_remainder) / 65_536.0; 16].iter().product()
    }

    /// Fills all but the last `SLACK` bytes of `out`.
    #[inline(always)]
    pub fn fill<S: Simd>(self, random: &mut Generator<S>, out: &mut [u16]) {
        match (self.groups, self.bytes) {
            (1, false) => self.fill_as::<S, 1, false>(random, out),
            (2, false) => self.fill_as::<S, 2, false>(random, out),
            (3, false) => self.fill_as::<S, 3, false>(random, out),
            (_, false) => self.fill_as::<S, 4, false>(random, out),
            (1, true) => self.fill_as::<S, 1, true>(random, out),
            (2, true) => self.fill_as::<S, 2, true>(random, out),
            (3, true) => self.fill_as::<S, 3, true>(random, out),
            (_, true) => self.fill_as::<S, 4, true>(random, out),
        }
    }

    #[inline(never)]
    fn fill_as<S: Simd, const GROUPS: usize, const BYTES: bool>(
        self,
        generator: &mut Generator<S>,
        out: &mut [u16],
    ) {
        vectorized!(generator.simd, {
            let mut random = *generator;
            let wanted = out.len() - Self::SLACK / 2;
            let mut filled = 0;
            // Left in view of the compiler, these two turn 16-bit multiplications into 32-bit ones.
            let sides = black_box(u16x32::splat(random.simd, self.sides));
            let byte_shift: u32 = black_box(8);
            let outcomes = u16x32::splat(random.simd, self.outcomes);
            let least_remainder = u16x32::splat(random.simd, self.least_remainder);
            while filled < wanted {
                let mut bits: u16x32<S> = random.word().bitcast();
                let fails = (bits * outcomes).simd_lt(least_remainder).to_bitmask();
                let low_kept = usize::from(fails & 0xffff == 0) * 16 * GROUPS;
                let high_kept = usize::from(fails >> 16 == 0) * 16 * GROUPS;
                let room = &mut out[filled..][..32 * GROUPS];
                for group in 0..GROUPS {
                    let mut picks = next_pick(&mut bits, sides);
                    if BYTES {
                        picks |= next_pick(&mut bits, sides) << byte_shift;
                    }
                    // Where the low lanes fail, the high ones write over them.
                    let (low, high) = picks.split();
                    low.store_slice(&mut room[16 * group..][..16]);
                    high.store_slice(&mut room[low_kept + 16 * group..][..16]);
                }
                filled += low_kept + high_kept;
            }
            *generator = random;
        })
    }
}

#[inline(always)]
fn next_pick<S: Simd>(bits: &mut u16x32<S>, sides: u16x32<S>) -> u16x32<S> {
    let pick = multiply_high(*bits, sides);
    *bits *= sides;
    pick
}

#[inline(always)]
pub fn multiply_high<S: Simd>(a: u16x32<S>, b: u16x32<S>) -> u16x32<S> {
    #[cfg(target_arch = "x86_64")]
    {
        if let Some(avx512) = a.simd.level().as_avx512() {
            return x86::multiply_high_avx512(avx512, *a, *b).simd_into(a.simd);
        }
        if let Some(avx2) = a.simd.level().as_avx2() {
            return x86::multiply_high_avx2(avx2, *a, *b).simd_into(a.simd);
        }
        if let Some(sse2) = a.simd.level().as_sse2() {
            return x86::multiply_high_sse2(sse2, *a, *b).simd_into(a.simd);
        }
    }
    #[cfg(target_feature = "simd128")]
    return wasm::multiply_high(*a, *b).simd_into(a.simd);
    #[cfg(not(target_feature = "simd128"))]
    u16x32::from_fn(a.simd, |lane| ((u32::from(a[lane]) * u32::from(b[lane])) >> 16) as u16)
}

#[cfg(target_feature = "simd128")]
mod wasm {
    use std::arch::wasm32::*;

    use bytemuck::cast;

    #[inline(always)]
    pub fn multiply_high(a: [u16; 32], b: [u16; 32]) -> [u16; 32] {
        let high = |a, b| {
            let halves = [u32x4_extmul_low_u16x8(a, b), u32x4_extmul_high_u16x8(a, b)];
            u16x8_shuffle::<1, 3, 5, 7, 9, 11, 13, 15>(halves[0], halves[1])
        };
        let [a, b]: [[v128; 4]; 2] = cast([a, b]);
        cast([high(a[0], b[0]), high(a[1], b[1]), high(a[2], b[2]), high(a[3], b[3])])
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use bytemuck::cast;
    use fearless_simd::{prelude::*, u16x32};
    use std::arch::x86_64::{
        __m128i, __m256i, _mm_mulhi_epu16, _mm256_mulhi_epu16, _mm512_mulhi_epu16,
    };

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn multiply_high_avx512(avx512: Avx512, a: [u16; 32], b: [u16; 32]) -> [u16; 32] {
            let a = u16x32::load_array(avx512, a);
            let b = u16x32::load_array(avx512, b);
            *u16x32::simd_from(avx512, _mm512_mulhi_epu16(a.into(), b.into()))
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn multiply_high_avx2(_avx2: Avx2, a: [u16; 32], b: [u16; 32]) -> [u16; 32] {
            let a: [__m256i; 2] = cast(a);
            let b: [__m256i; 2] = cast(b);
            cast([_mm256_mulhi_epu16(a[0], b[0]), _mm256_mulhi_epu16(a[1], b[1])])
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn multiply_high_sse2(_sse2: Sse2, a: [u16; 32], b: [u16; 32]) -> [u16; 32] {
            let a: [__m128i; 4] = cast(a);
            let b: [__m128i; 4] = cast(b);
            cast([
                _mm_mulhi_epu16(a[0], b[0]),
                _mm_mulhi_epu16(a[1], b[1]),
                _mm_mulhi_epu16(a[2], b[2]),
                _mm_mulhi_epu16(a[3], b[3]),
            ])
        }
    );
}

impl Picker {
    /// The twin of `fill`: `count` picks from the same `words`, a lane at a time.
    pub fn pick_plainly(self, words: &mut dyn FnMut() -> [u16; 32], count: usize) -> Vec<usize> {
        let mut picks = Vec::new();
        while picks.len() < count {
            for group in words().chunks(16) {
                let runs: Option<Vec<_>> = group.iter().map(|&bits| self.run_of(bits)).collect();
                let Some(runs) = runs else { continue };
                let width = 1 + usize::from(self.bytes);
                for first in (0..self.picks_a_lane() as usize).step_by(width) {
                    picks.extend(runs.iter().flat_map(|run| &run[first..first + width]));
                }
            }
        }
        picks.truncate(count);
        picks
    }

    /// The picks in one lane's `bits`, unless it fails the test.
    fn run_of(self, mut bits: u16) -> Option<Vec<usize>> {
        let next = |_| {
            let product = usize::from(bits) * usize::from(self.sides);
            bits = product as u16;
            product >> 16
        };
        let run = (0..self.picks_a_lane()).map(next).collect();
        (bits >= self.least_remainder).then_some(run)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{CpuPath, Stream, Vectorized};
    use std::collections::HashMap;

    struct Compare(Picker);

    impl Vectorized for Compare {
        type Output = ();

        fn run<S: Simd>(self, simd: S) {
            let mut random = Generator::new(simd);
            random.start(Stream::default(), Stream::MAIN_LANES);
            let mut twin = random;
            let mut out = [0; 1_000 + Picker::SLACK / 2];
            self.0.fill(&mut random, &mut out);
            let picks: Vec<usize> = match self.0.bytes {
                true => {
                    out[..1_000].iter().flat_map(|two| two.to_le_bytes()).map(From::from).collect()
                }
                false => out[..1_000].iter().map(|&pick| pick.into()).collect(),
            };
            let plain = self.0.pick_plainly(&mut || bytemuck::cast(*twin.word()), picks.len());
            assert!(picks == plain && random.drawn == twin.drawn, "{:?}", self.0);
        }
    }

    #[test]
    fn the_vectors_give_the_picks_of_their_twin() {
        let pairs = (1..=70).chain([255, 256, 257, 1_000]).map(Picker::of_pairs);
        for picker in (1..=Picker::MAX_BYTE_SIDES).map(Picker::of_bytes).chain(pairs) {
            CpuPath::all().into_iter().for_each(|path| path.run(Compare(picker)));
        }
    }

    #[test]
    fn every_run_of_picks_is_exactly_as_likely_as_any_other() {
        let bytes = [1, 2, 3, 6, 7, 20, 63].map(Picker::of_bytes);
        for picker in bytes.into_iter().chain([6, 37, 255, 1_000].map(Picker::of_pairs)) {
            let mut census: HashMap<_, u32> = HashMap::new();
            for run in (0..=u16::MAX).filter_map(|bits| picker.run_of(bits)) {
                *census.entry(run).or_default() += 1;
            }
            let runs = u32::from(picker.sides).pow(picker.picks_a_lane());
            assert_eq!(census.len() as u32, runs);
            assert!(census.values().all(|&count| count == (1 << 16) / runs), "{picker:?}");
            assert!(census.keys().flatten().all(|&pick| pick < picker.sides.into()));
        }
    }
}
