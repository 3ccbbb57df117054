//! How many rounds both players miss before a duel ends.
//!
//! The number is geometric and independent of who then scores: `floor(ln u / ln both_miss)` for a
//! uniform `u`. Single precision settles it wherever its error cannot matter, and the few other
//! lanes are worked out again in double precision.
//!
//! ```text
//! if a rough logarithm puts all 64 lanes far from a whole number: take its counts
//! else, with a finer one: take the counts that are sure
//!     and for each other lane, draw 32 more bits and use libm
//! ```

use std::f32::consts::{FRAC_1_SQRT_2, LN_2};

use fearless_simd::{f32x16, i32x16, mask8x64, prelude::*, u8x64, u16x32, u32x16};
use oddsworks_core::simd::{Generator, Stream, lanes_of, vectorized};
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::lengths::Lengths;

/// Bounds the error of `minus_log` and of one multiplication after it.
const LOG_ERROR: f32 = 2e-5;
/// Bounds the error of `rough_minus_log`, and `LOG_ERROR` twice over.
const ROUGH_ERROR: f32 = 1.2e-4;
const BULGE: [f32; 5] = [1.048_637, -2.128_038, 1.469_951, -0.447_182, 0.056_572];
/// Adding this leaves no bits for a fraction, and the whole part in the lowest ones.
const WHOLE: f32 = (3 << 22) as f32;
/// Below this, the bits that are not drawn yet move the logarithm by more than its error allows.
const MIN_QUICK: i32 = (1 << 18) + 1;
/// Counts from this one on are worked out in double precision.
const MAX_QUICK_ROUNDS: u8 = 60;
/// Only a uniform number of 0 gets here: games whose duels could come near it are refused.
const MAX_ROUNDS: u64 = 1 << 42;

pub struct Rounds<S: Simd> {
    pub random: Generator<S>,
    low_bits: Xoshiro256PlusPlus,
}

/// One duel in each of `lanes`.
#[derive(Clone)]
#[repr(align(64))]
pub struct Contests<S: Simd> {
    pub scales: [f32; 64],
    pub lanes: mask8x64<S>,
}

/// What turns a logarithm into rounds, for a pair with this `miss_rate`.
#[inline(always)]
pub fn scale(miss_rate: f64) -> f32 {
    (1.0 / miss_rate).min(1e6) as f32
}

impl<S: Simd> Rounds<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { random: Generator::new(simd), low_bits: Stream::default().scalar() }
    }

    #[inline(always)]
    pub fn start(&mut self, stream: Stream) {
        self.random.start(stream, Stream::SIDE_LANES);
        self.low_bits = stream.lane(Stream::SIDE_SCALAR_LANE);
    }

    /// Adds two `shots` for each missed round of a stretch. `miss_rate` takes a duel and a lane.
    #[inline(never)]
    pub fn add_shots(
        &mut self,
        stretch: &[Contests<S>],
        miss_rate: &dyn Fn(usize, usize) -> f64,
        shots: &mut Lengths<S>,
    ) {
        let simd = self.random.simd;
        debug_assert!(stretch.len() * usize::from(MAX_QUICK_ROUNDS) <= u16::MAX.into());
        vectorized!(simd, {
            let mut random = self.random;
            let mut totals = [u16x32::splat(simd, 0); 2];
            for (duel, contests) in stretch.iter().enumerate() {
                let mut bits = [u32x16::splat(simd, 0); 4];
                for bits in &mut bits {
                    *bits = random.word().bitcast();
                }
                let rounds = match plain_rounds(&bits, &contests.scales) {
                    Some(rounds) => rounds,
                    None => {
                        self.close_rounds(&bits, contests, &|lane| miss_rate(duel, lane), shots)
                    }
                };
                let (first, second) = contests.lanes.select(rounds, u8x64::splat(simd, 0)).widen();
                totals = [totals[0] + first, totals[1] + second];
            }
            for (shots, totals) in shots.earlier.as_chunks_mut::<32>().0.iter_mut().zip(totals) {
                for (shots, rounds) in shots.iter_mut().zip(*totals) {
                    *shots += 2 * u32::from(rounds);
                }
            }
            self.random = random;
        })
    }

    /// The rounds that single precision is sure of. The others go straight to `shots`.
    #[inline(never)]
    fn close_rounds(
        &mut self,
        bits: &[u32x16<S>; 4],
        contests: &Contests<S>,
        miss_rate: &dyn Fn(usize) -> f64,
        shots: &mut Lengths<S>,
    ) -> u8x64<S> {
        let simd = self.random.simd;
        vectorized!(simd, {
            let mut quick = [i32x16::splat(simd, 0); 4];
            for (part, scales) in contests.scales.as_chunks::<16>().0.iter().enumerate() {
                quick[part] = quick_rounds(bits[part], f32x16::load_array_ref(simd, scales));
            }
            let quick = to_bytes(quick);
            let sure = quick.simd_lt(MAX_QUICK_ROUNDS);
            for lane in lanes_of((contests.lanes & !sure).to_bitmask()) {
                shots.add(lane, 2 * self.exact_rounds(bits[lane / 16][lane % 16], miss_rate(lane)));
            }
            sure.select(quick, u8x64::splat(simd, 0))
        })
    }

    #[cold]
    fn exact_rounds(&mut self, bits: u32, miss_rate: f64) -> u64 {
        let uniform =
            (u64::from(bits) << 32 | self.low_bits.next_u64() >> 32) as f64 / (1u128 << 64) as f64;
        MAX_ROUNDS.min((-libm::log(uniform) / miss_rate) as u64)
    }
}

#[inline(always)]
fn to_bytes<S: Simd>([a, b, c, d]: [i32x16<S>; 4]) -> u8x64<S> {
    a.saturating_narrow(b).saturating_narrow(c.saturating_narrow(d)).cast_unsigned()
}

/// The rounds by a cheaper logarithm, if every lane is so far from a step that `quick_rounds` would
/// be sure of it too. Paths may differ in when that is, but not in the rounds.
#[inline(always)]
fn plain_rounds<S: Simd>(bits: &[u32x16<S>; 4], scales: &[f32; 64]) -> Option<u8x64<S>> {
    let simd = bits[0].simd;
    let mut wholes = [i32x16::splat(simd, 0); 4];
    let mut closest = f32x16::splat(simd, 0.0);
    for (part, scales) in scales.as_chunks::<16>().0.iter().enumerate() {
        let scale = f32x16::load_array_ref(simd, scales);
        let lowered = rough_minus_log((bits[part] >> 1).cast_signed()).mul_add(scale, -0.5);
        let whole = lowered + WHOLE;
        closest = closest.max(scale.mul_add(ROUGH_ERROR, (lowered - (whole - WHOLE)).abs()));
        wholes[part] = whole.bitcast::<i32x16<S>>() - WHOLE.to_bits() as i32;
    }
    let rounds = to_bytes(wholes);
    let least = bits[0].min(bits[1]).min(bits[2].min(bits[3]));
    let is_plain = closest.simd_lt(0.5 - 2.0 * LOG_ERROR) & least.simd_ge(2 * MIN_QUICK as u32);
    (is_plain.all_true() && rounds.simd_lt(MAX_QUICK_ROUNDS).all_true()).then_some(rounds)
}

/// `-ln(x / 2^31)`. A float's bits are its base-2 logarithm but for a bulge, which a polynomial in
/// the mantissa makes up.
#[inline(always)]
fn rough_minus_log<S: Simd>(x: i32x16<S>) -> f32x16<S> {
    let float: i32x16<S> = x.to_float::<f32x16<S>>().bitcast();
    let mantissa: f32x16<S> = (float & ((1 << 23) - 1) | 1f32.to_bits() as i32).bitcast();
    let bulge = mantissa.mul_add(BULGE[4], BULGE[3]).mul_add(mantissa, BULGE[2]);
    let bulge = bulge.mul_add(mantissa, BULGE[1]).mul_add(mantissa, BULGE[0]);
    let linear: f32x16<S> = (float - 2f32.powi(31).to_bits() as i32).to_float();
    linear.mul_add(-LN_2 / (1 << 23) as f32, bulge)
}

/// The rounds for uniform numbers that begin with `bits`, or -1 where they are in doubt.
#[inline(always)]
fn quick_rounds<S: Simd>(bits: u32x16<S>, scale: f32x16<S>) -> i32x16<S> {
    let high_bits = (bits >> 1).cast_signed();
    let rounds = minus_log(high_bits) * scale;
    let whole = (rounds - 0.5) + WHOLE;
    let from_middle = (rounds - 0.5 - (whole - WHOLE)).abs();
    let in_doubt =
        (from_middle + (scale + 1.0) * LOG_ERROR).simd_ge(0.5) | high_bits.simd_lt(MIN_QUICK);
    (whole.bitcast::<i32x16<S>>() - WHOLE.to_bits() as i32) | in_doubt.to_vector()
}

/// `-ln(x / 2^31)`, from operations that IEEE 754 defines exactly, so that every path agrees.
#[inline(always)]
fn minus_log<S: Simd>(x: i32x16<S>) -> f32x16<S> {
    let root_half = FRAC_1_SQRT_2.to_bits() as i32;
    // Splits it as 2^exponent * mantissa, with the mantissa within a factor of root 2 of 1.
    let shifted = x.to_float::<f32x16<S>>().bitcast::<i32x16<S>>() - root_half;
    let exponent: f32x16<S> = ((shifted >> 23) - 31).to_float();
    let mantissa: f32x16<S> = ((shifted & ((1 << 23) - 1)) + root_half).bitcast();
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let square = ratio * ratio;
    exponent * -LN_2 - ratio * ((square * 0.4 + 2.0 / 3.0) * square + 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use oddsworks_core::simd::{CpuPath, Vectorized};
    use rand::{RngExt, SeedableRng};

    /// Counts the lanes that were sure, and checks each of them.
    struct Check;

    impl Vectorized for Check {
        type Output = usize;

        fn run<S: Simd>(self, simd: S) -> usize {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
            let mut sure_lanes = 0;
            for _ in 0..50_000 {
                // Around the point at which the count steps, where an error would show.
                let scale = 10f64.powf(rng.random_range(-1.0..2.0));
                let step = f64::from(rng.random_range(0..20));
                let edge = (-step / scale).exp() * 2f64.powi(32);
                let bits = u32x16::from_fn(simd, |_| {
                    (edge * (1.0 + rng.random_range(-1e-4..1e-4))) as u32
                });
                let rounds = quick_rounds(bits, f32x16::splat(simd, scale as f32));
                let nudged = u32x16::splat(simd, (edge * rng.random_range(0.999..1.001)) as u32);
                if let Some(plain) = plain_rounds(&[nudged; 4], &[scale as f32; 64]) {
                    let quick = quick_rounds(nudged, f32x16::splat(simd, scale as f32));
                    assert_eq!(i32::from(plain[63]), quick[0]);
                }
                for lane in lanes_of(rounds.simd_ge(0).to_bitmask()) {
                    let exact = |low_bits: f64| {
                        (-((f64::from(bits[lane]) + low_bits) / 2f64.powi(32)).ln() * scale) as i32
                    };
                    assert_eq!([exact(0.0), exact(1.0)], [rounds[lane]; 2]);
                    sure_lanes += 1;
                }
            }
            sure_lanes
        }
    }

    #[test]
    fn a_sure_count_is_the_exact_one_whatever_bits_follow() {
        assert!(CpuPath::all().into_iter().all(|path| path.run(Check) > 200_000));
    }
}
