//! Exactly uniform picks from `0..sides`, several from each 16 random bits.
//!
//! Multiplying 16 random bits by `sides` leaves a pick in the high half and a remainder in the low
//! half, from which the next pick comes. Lemire's test on the last remainder removes the bias. A
//! group of 16 lanes is dropped whole when any lane fails it, which needs no branch.

use std::hint::black_box;

use fearless_simd::{prelude::*, u16x16, u16x32};

use super::{Generator, vectorized};

const GROUP_BYTES: usize = 32;

#[derive(Debug, Clone, Copy)]
pub struct Picker {
    sides: u16,
    /// Groups of 16 lanes that come from one group of random bits.
    groups: u32,
    /// Whether a lane holds two picks, a byte each.
    bytes: bool,
    least_remainder: u16,
}

impl Picker {
    /// Bytes that `fill` may write past what it was asked for.
    pub const SLACK: usize = 8 * GROUP_BYTES;
    pub const MOST_BYTE_SIDES: usize = 64;

    /// Picks a byte each, from up to `MOST_BYTE_SIDES` sides.
    pub fn of_bytes(sides: usize) -> Self {
        Self::cheapest(sides, true)
    }

    /// Picks two bytes each.
    pub fn of_pairs(sides: usize) -> Self {
        Self::cheapest(sides, false)
    }

    /// More picks a lane save random bits but fail the test more often.
    fn cheapest(sides: usize, bytes: bool) -> Self {
        let candidates = (1..=4).filter_map(|groups| {
            let picks = groups << u32::from(bytes);
            let outcomes = (sides as u32).checked_pow(picks).filter(|&all| all <= 1 << 16)?;
            let least_remainder = ((1 << 16) % outcomes) as u16;
            let kept: f64 = [1.0 - f64::from(least_remainder) / 65_536.0; 16].iter().product();
            let instructions = f64::from(18 + 3 * picks) / f64::from(picks) / kept;
            Some((instructions, Self { sides: sides as u16, groups, bytes, least_remainder }))
        });
        candidates.min_by(|a, b| a.0.total_cmp(&b.0)).expect("sides within the limits").1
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
            let (sides, byte_shift) = (u16x16::splat(random.simd, self.sides), black_box(8));
            while filled < wanted {
                let (low, high) = random.word().bitcast::<u16x32<S>>().split();
                let (constants, room) =
                    ((*black_box(&sides), byte_shift), &mut out[filled..][..32 * GROUPS]);
                let kept =
                    self.spread::<S, GROUPS, BYTES>(low, constants, &mut room[..16 * GROUPS]);
                filled += kept
                    + self.spread::<S, GROUPS, BYTES>(
                        high,
                        constants,
                        &mut room[kept..][..16 * GROUPS],
                    );
            }
            *generator = random;
        })
    }

    /// Writes the picks in `bits`, and returns how many lanes of `out` to keep.
    #[inline(always)]
    fn spread<S: Simd, const GROUPS: usize, const BYTES: bool>(
        self,
        mut bits: u16x16<S>,
        (sides, byte_shift): (u16x16<S>, u32),
        out: &mut [u16],
    ) -> usize {
        for group in out.chunks_exact_mut(16) {
            let mut picks = next_pick(&mut bits, sides);
            if BYTES {
                picks |= next_pick(&mut bits, sides) << byte_shift;
            }
            picks.store_slice(group);
        }
        usize::from(bits.simd_ge(self.least_remainder).all_true()) * 16 * GROUPS
    }
}

#[inline(always)]
fn next_pick<S: Simd>(bits: &mut u16x16<S>, sides: u16x16<S>) -> u16x16<S> {
    let pick = multiply_high(*bits, sides);
    *bits *= sides;
    pick
}

#[inline(always)]
fn multiply_high<S: Simd>(a: u16x16<S>, b: u16x16<S>) -> u16x16<S> {
    #[cfg(target_arch = "x86_64")]
    {
        if let Some(avx2) = a.simd.level().as_avx2() {
            return x86::multiply_high_avx2(avx2, *a, *b).simd_into(a.simd);
        }
        if let Some(sse2) = a.simd.level().as_sse2() {
            return x86::multiply_high_sse2(sse2, *a, *b).simd_into(a.simd);
        }
    }
    u16x16::from_fn(a.simd, |lane| ((u32::from(a[lane]) * u32::from(b[lane])) >> 16) as u16)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use bytemuck::cast;
    use std::arch::x86_64::{__m128i, _mm_mulhi_epu16, _mm256_mulhi_epu16};

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn multiply_high_avx2(_avx2: Avx2, a: [u16; 16], b: [u16; 16]) -> [u16; 16] {
            cast(_mm256_mulhi_epu16(cast(a), cast(b)))
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn multiply_high_sse2(_sse2: Sse2, a: [u16; 16], b: [u16; 16]) -> [u16; 16] {
            let (a, b): ([__m128i; 2], [__m128i; 2]) = (cast(a), cast(b));
            cast([_mm_mulhi_epu16(a[0], b[0]), _mm_mulhi_epu16(a[1], b[1])])
        }
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{CpuPath, Vectorized};
    use std::collections::HashMap;

    /// How often each run of picks comes from the 65,536 values of a lane.
    struct Census(Picker);

    impl Vectorized for Census {
        type Output = HashMap<Vec<u16>, u32>;

        fn run<S: Simd>(self, simd: S) -> Self::Output {
            let mut census = HashMap::new();
            for value in 0..=u16::MAX {
                let mut bits = u16x16::splat(simd, value);
                let picks = (0..self.0.groups << u32::from(self.0.bytes))
                    .map(|_| {
                        next_pick(&mut bits, u16x16::splat(simd, self.0.sides))[value as usize % 16]
                    })
                    .collect();
                if bits[0] >= self.0.least_remainder {
                    *census.entry(picks).or_default() += 1;
                }
            }
            census
        }
    }

    #[test]
    fn every_run_of_picks_is_exactly_as_likely_as_any_other() {
        let bytes = [1, 2, 3, 6, 7, 20, 63].map(Picker::of_bytes);
        for picker in bytes.into_iter().chain([6, 37, 255, 1_000].map(Picker::of_pairs)) {
            for path in CpuPath::all() {
                let census = path.run(Census(picker));
                let runs = u32::from(picker.sides).pow(picker.groups << u32::from(picker.bytes));
                assert_eq!(census.len() as u32, runs);
                assert!(census.values().all(|&count| count == (1 << 16) / runs), "{picker:?}");
                assert!(census.keys().flatten().all(|&pick| pick < picker.sides));
            }
        }
    }
}
