//! Draws one player's uncertain skill for many games at once.
//!
//! ```text
//! when the stock runs out:
//!     put 64 pairs of uniform numbers through `Sampler`'s test, in vectors
//!     stock the skills that pass
//! ```
//!
//! The logarithm and the exponential use only operations that IEEE 754 defines exactly, so every
//! path agrees. Both are right to 13 digits.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use fearless_simd::{f64x8, prelude::*, u64x8};
use oddsworks_core::simd::{Generator, vectorized};

use crate::knockout::belief::{Belief, MAX_SKILL, Sampler};

const VECTORS: usize = 8;
const CANDIDATES: usize = 8 * VECTORS;
const MANTISSA_BITS: u32 = 52;
/// Added to a small number, this leaves its whole part in the lowest bits.
const WHOLE: f64 = (3u64 << 51) as f64;

pub struct Skills {
    sampler: Sampler,
    stock: [f64; CANDIDATES],
    left: usize,
}

impl Skills {
    pub fn new(belief: Belief) -> Self {
        Self { sampler: Sampler::new(belief), stock: [0.0; CANDIDATES], left: 0 }
    }

    pub fn discard_stock(&mut self) {
        self.left = 0;
    }

    #[inline(always)]
    pub fn next<S: Simd>(&mut self, random: &mut Generator<S>) -> f64 {
        while self.left == 0 {
            self.restock(random);
        }
        self.left -= 1;
        let skill = self.stock[self.left % CANDIDATES];
        debug_assert!(0.0 < skill && skill < 1.0);
        skill
    }

    /// Each stage goes through all the vectors, so that their long chains of operations overlap.
    #[inline(never)]
    fn restock<S: Simd>(&mut self, generator: &mut Generator<S>) {
        let Sampler { a, b, steepness } = self.sampler;
        let simd = generator.simd;
        vectorized!(simd, {
            let mut random = *generator;
            let mut shifts = [f64x8::splat(simd, 0.0); VECTORS];
            let mut bars = shifts;
            for (odds, bar) in shifts.iter_mut().zip(&mut bars) {
                let first = uniform(random.word());
                *odds = first / (f64x8::splat(simd, 1.0) - first);
                *bar = first * first * 4.0 * uniform(random.word());
            }
            *generator = random;
            for (shift, bar) in shifts.iter_mut().zip(&mut bars) {
                *shift = log(*shift) * (1.0 / steepness);
                *bar = log(*bar);
            }
            let mut weights = shifts;
            for weight in &mut weights {
                *weight = exp(*weight) * a;
            }
            let mut skills = [0.0; CANDIDATES];
            let mut passed = 0;
            for (part, skills) in skills.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let share = f64x8::splat(simd, 1.0) / (weights[part] + b);
                let fit = log(share * (a + b)) * (a + b) + shifts[part] * (a + steepness);
                passed |= fit.simd_ge(bars[part]).to_bitmask() << (8 * part);
                (weights[part] * share).min(MAX_SKILL).store_array(skills);
            }
            let mut left = 0;
            for (index, &skill) in skills.iter().enumerate() {
                self.stock[left % CANDIDATES] = skill;
                left += (passed >> index & 1) as usize;
            }
            self.left = left;
        })
    }
}

/// Strictly between 0 and 1.
#[inline(always)]
fn uniform<S: Simd>(bits: u64x8<S>) -> f64x8<S> {
    (bits >> 12 | 1f64.to_bits()).bitcast::<f64x8<S>>() - (1.0 - f64::EPSILON / 2.0)
}

/// For a positive normal number.
#[inline(always)]
fn log<S: Simd>(x: f64x8<S>) -> f64x8<S> {
    // Splits it as 2^exponent * mantissa, with the mantissa within a factor of root 2 of 1.
    let root_half = FRAC_1_SQRT_2.to_bits();
    let shifted = x.bitcast::<u64x8<S>>() + (1f64.to_bits() - root_half);
    let biased: f64x8<S> = (shifted >> MANTISSA_BITS | WHOLE.to_bits()).bitcast();
    let mantissa: f64x8<S> = ((shifted & ((1 << MANTISSA_BITS) - 1)) + root_half).bitcast();
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let terms = [1.0, 3.0, 5.0, 7.0, 9.0, 11.0, 13.0, 15.0];
    (biased - (WHOLE + 1023.0)) * LN_2 + ratio * 2.0 * series(ratio * ratio, terms)
}

/// For a number from -700 to 700.
#[inline(always)]
fn exp<S: Simd>(x: f64x8<S>) -> f64x8<S> {
    let doublings = x * LOG2_E + WHOLE;
    let rest = x - (doublings - WHOLE) * LN_2;
    let factorials = [
        1.0,
        1.0,
        2.0,
        6.0,
        24.0,
        120.0,
        720.0,
        5_040.0,
        40_320.0,
        362_880.0,
        3_628_800.0,
        39_916_800.0,
    ];
    let doublings = doublings.bitcast::<u64x8<S>>() << MANTISSA_BITS;
    (series(rest, factorials).bitcast::<u64x8<S>>() + doublings).bitcast()
}

/// The sum of `x^k / divisors[k]`, for an even number of them, two terms at a time.
#[inline(always)]
fn series<S: Simd, const N: usize>(x: f64x8<S>, divisors: [f64; N]) -> f64x8<S> {
    let square = x * x;
    let mut sum = x * (1.0 / divisors[N - 1]) + 1.0 / divisors[N - 2];
    for pair in (0..N / 2 - 1).rev() {
        sum = sum * square + (x * (1.0 / divisors[2 * pair + 1]) + 1.0 / divisors[2 * pair]);
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;
    use oddsworks_core::simd::{CpuPath, Vectorized};

    struct WorstError;

    impl Vectorized for WorstError {
        type Output = f64;

        fn run<S: Simd>(self, simd: S) -> f64 {
            let error = |step: i32| {
                let x = f64::from(step) / 100.0;
                let exponential = exp(f64x8::splat(simd, x))[0] / x.exp() - 1.0;
                let logarithm = log(f64x8::splat(simd, x.exp()))[7] - x;
                exponential.abs().max(logarithm.abs())
            };
            (-11_000..4_000).map(error).fold(0.0, f64::max)
        }
    }

    #[test]
    fn the_logarithm_and_the_exponential_are_right_to_13_digits() {
        assert!(CpuPath::all().into_iter().all(|path| path.run(WorstError) < 1e-13));
    }
}
