//! How many rounds both players miss before a duel ends.
//!
//! The number is geometric and independent of who then scores: `floor(ln u / ln both_miss)` for a
//! uniform `u`. Single precision settles it wherever its error cannot matter, and the few other
//! lanes are worked out again in double precision.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Lines;
use super::code::{Code, gather, pair_shift};
use crate::games::knockout::Player;
use crate::simd::{Generator, Stream, lanes_of};

/// Bounds the error of `minus_log` and of one multiplication after it.
const LOG_ERROR: f32 = 2e-5;
/// Keeps a game's quick count within 32 bits.
const MOST_QUICK_ROUNDS: f32 = 60.0;
/// Keeps the sums of squares in range. Games whose duels get anywhere near it are refused.
const MOST_ROUNDS: u64 = 1 << 42;

pub struct Rounds<S: Simd> {
    /// By player: minus the logarithm of the chance of missing a rebound.
    rates: Vec<f64>,
    /// By pair: one over the sum of their rates.
    scales: Vec<f32>,
    pub random: Generator<S>,
    low_bits: Xoshiro256PlusPlus,
}

impl<S: Simd> Rounds<S> {
    #[inline(always)]
    pub fn new(simd: S, players: &[Player], table_length: usize) -> Self {
        let rates: Vec<f64> =
            players.iter().map(|player| -libm::log1p(-player.rebound.hit)).collect();
        let mut scales = vec![0.0; table_length];
        for (row, defender) in scales.chunks_mut(1 << pair_shift(players.len())).zip(&rates) {
            for (scale, attacker) in row.iter_mut().zip(&rates) {
                *scale = (1.0 / (defender + attacker)).min(1e6) as f32;
            }
        }
        Self { rates, scales, random: Generator::new(simd), low_bits: Stream::default().scalar() }
    }

    #[inline(always)]
    pub fn start(&mut self, stream: Stream) {
        self.random.start(stream, Stream::SIDE_LANES);
        self.low_bits = stream.lane(Stream::SIDE_SCALAR_LANE);
    }

    /// Adds two shots a round, in each of `lanes`, to `few` or to `many`. Returns the lanes of `many`
    /// that it added to.
    #[inline(always)]
    pub fn add_shots<L: Lines<S>>(
        &mut self,
        lines: &L,
        lanes: u64,
        few: &mut [u32; 64],
        many: &mut [u64; 64],
    ) -> u64 {
        let (simd, pairs, mut scales) = (self.random.simd, lines.pairs(), [0.0; 64]);
        gather(&self.scales, pairs, &mut scales);
        let mut unsure = 0;
        for first in [0, 16, 32, 48] {
            let (bits, scale) = (
                self.random.word().bitcast::<u32x16<S>>(),
                f32x16::from_slice(simd, &scales[first..][..16]),
            );
            let (rounds, sure) = quick_rounds(bits, scale);
            let lanes = mask32x16::from_bitmask(simd, lanes >> first & 0xffff);
            let shots = (lanes & sure).select(rounds + rounds, u32x16::splat(simd, 0));
            (u32x16::from_slice(simd, &few[first..][..16]) + shots)
                .store_slice(&mut few[first..][..16]);
            for lane in lanes_of((lanes & !sure).to_bitmask()) {
                many[first + lane] +=
                    2 * self.exact_rounds(bits[lane], pairs[first + lane].index());
                unsure |= 1 << (first + lane);
            }
        }
        unsure
    }

    #[cold]
    fn exact_rounds(&mut self, bits: u32, pair: usize) -> u64 {
        let shift = pair_shift(self.rates.len());
        let uniform =
            (u64::from(bits) << 32 | self.low_bits.next_u64() >> 32) as f64 / (1u128 << 64) as f64;
        let rate = self.rates[pair >> shift] + self.rates[pair & ((1 << shift) - 1)];
        MOST_ROUNDS.min((-libm::log(uniform) / rate) as u64)
    }
}

/// The rounds for uniform numbers that begin with `bits`, and the lanes in which they are certain.
#[inline(always)]
fn quick_rounds<S: Simd>(bits: u32x16<S>, scale: f32x16<S>) -> (u32x16<S>, mask32x16<S>) {
    // Adding this leaves no bits for a fraction, and the whole part in the lowest ones.
    const WHOLE: f32 = (3 << 22) as f32;
    let high_bits = (bits >> 1).cast_signed();
    let rounds = minus_log(high_bits) * scale;
    let whole = (rounds - 0.5) + WHOLE;
    let from_middle = (rounds - 0.5 - (whole - WHOLE)).abs();
    // Below 2^18, the bits that are not drawn yet move the logarithm by more than its error allows.
    let sure = (from_middle + (scale + 1.0) * LOG_ERROR).simd_lt(0.5)
        & rounds.simd_lt(MOST_QUICK_ROUNDS)
        & high_bits.simd_gt(1 << 18);
    (whole.bitcast::<u32x16<S>>() & 0xff, sure)
}

/// `-ln(x / 2^31)`, from operations that IEEE 754 defines exactly, so that every path agrees.
#[inline(always)]
fn minus_log<S: Simd>(x: i32x16<S>) -> f32x16<S> {
    let root_half = std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32;
    // Splits it as 2^exponent * mantissa, with the mantissa within a factor of root 2 of 1.
    let shifted = x.to_float::<f32x16<S>>().bitcast::<i32x16<S>>() - root_half;
    let exponent: f32x16<S> = ((shifted >> 23) - 31).to_float();
    let mantissa: f32x16<S> = ((shifted & ((1 << 23) - 1)) + root_half).bitcast();
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let square = ratio * ratio;
    exponent * -std::f32::consts::LN_2 - ratio * ((square * 0.4 + 2.0 / 3.0) * square + 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{CpuPath, Vectorized};
    use rand::{RngExt, SeedableRng};

    /// Counts the lanes that were sure, and checks each of them.
    struct Check;

    impl Vectorized for Check {
        type Output = usize;

        fn run<S: Simd>(self, simd: S) -> usize {
            let (mut rng, mut sure_lanes) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
            for _ in 0..50_000 {
                // Around the point at which the count steps, where an error would show.
                let (scale, step) =
                    (10f64.powf(rng.random_range(-1.0..2.0)), f64::from(rng.random_range(0..20)));
                let edge = (-step / scale).exp() * 2f64.powi(32);
                let bits = u32x16::from_fn(simd, |_| {
                    (edge * (1.0 + rng.random_range(-1e-4..1e-4))) as u32
                });
                let (rounds, sure) = quick_rounds(bits, f32x16::splat(simd, scale as f32));
                for lane in lanes_of(sure.to_bitmask()) {
                    let exact = |low_bits: f64| {
                        (-((f64::from(bits[lane]) + low_bits) / 2f64.powi(32)).ln() * scale) as u32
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
