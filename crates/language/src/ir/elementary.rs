//! The logarithm, the exponential and powers, with the same bits on every system.
//!
//! They have no branches and no fused products, so a loop over lanes becomes vectors on any CPU
//! path. Those of `libm` branch. A result that is not finite is not always of the standard kind.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};
use std::hint::select_unpredictable as pick;

/// The sum of this and a smaller number has that number, rounded, in its low bits.
const ROUNDER: f64 = (3u64 << 51) as f64;
/// The high part of ln 2 is short enough that its multiples are exact.
const LN_2_HIGH: f64 = f64::from_bits(LN_2.to_bits() >> 21 << 21);
const LN_2_LOW: f64 = LN_2 - LN_2_HIGH + 2.319_046_813_846_299_6e-17;

/// The terms of `2 atanh(s) / s` after the first, by powers of `s²`.
const fn atanh_terms<const N: usize>() -> [f64; N] {
    let (mut terms, mut index) = ([0.0; N], 0);
    while index < terms.len() {
        terms[index] = 2.0 / (2 * index + 3) as f64;
        index += 1;
    }
    terms
}

/// One over the factorials of `first`, `first + step` and so on.
pub const fn inverse_factorials<const N: usize>(first: usize, step: usize) -> [f64; N] {
    let (mut terms, mut factorial, mut number) = ([0.0; N], 1.0, 1);
    while number < first + N * step {
        factorial *= number as f64;
        if number >= first && (number - first).is_multiple_of(step) {
            terms[(number - first) / step] = 1.0 / factorial;
        }
        number += 1;
    }
    terms
}

/// The even and the odd powers are added up side by side, which halves the wait for each.
#[inline(always)]
pub fn polynomial<const N: usize>(x: f64, terms: [f64; N]) -> f64 {
    const { assert!(N.is_multiple_of(2)) };
    let (square, mut even, mut odd) = (x * x, terms[N - 2], terms[N - 1]);
    for pair in 2..N / 2 + 1 {
        even = even * square + terms[N - 2 * pair];
        odd = odd * square + terms[N - 2 * pair + 1];
    }
    even + odd * x
}

/// A whole number of less than 52 bits. Few CPUs have vectors for the plain cast.
#[inline(always)]
pub fn to_double(number: i64) -> f64 {
    f64::from_bits(ROUNDER.to_bits().wrapping_add_signed(number)) - ROUNDER
}

/// The nearest whole number to a `value` of less than 52 bits.
#[inline(always)]
pub fn to_whole(value: f64) -> i64 {
    (value + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i64
}

/// For a normal `x`, the `e` and the small `f` with `x = 2^e (1 + f)`.
#[inline(always)]
fn reduced(x: f64) -> [f64; 2] {
    const MANTISSA: u64 = (1 << 52) - 1;
    let least = FRAC_1_SQRT_2.to_bits();
    let shifted = x.to_bits().wrapping_add(1f64.to_bits() - least);
    [to_double((shifted >> 52) as i64 - 1_023), f64::from_bits((shifted & MANTISSA) + least) - 1.0]
}

/// The same for any positive `x`.
#[inline(always)]
fn reduced_any(x: f64) -> [f64; 2] {
    let is_subnormal = x < f64::MIN_POSITIVE;
    let [e, f] = reduced(x * pick(is_subnormal, (1u64 << 54) as f64, 1.0));
    [e - pick(is_subnormal, 54.0, 0.0), f]
}

/// What `e ln 2 + ln(1 + f)` has beyond `e LN_2_HIGH + f - f² / 2`.
#[inline(always)]
fn log_rest([e, f]: [f64; 2]) -> f64 {
    let s = f / (2.0 + f);
    s * (0.5 * f * f + s * s * polynomial(s * s, const { atanh_terms::<10>() })) + e * LN_2_LOW
}

#[inline(always)]
pub fn log(x: f64) -> f64 {
    let [e, f] = reduced_any(x);
    pick(x > 0.0, e * LN_2_HIGH + (f - (0.5 * f * f - log_rest([e, f]))), f64::NEG_INFINITY)
}

/// The logarithm of a positive normal `x` to eleven digits, in half the time.
#[inline(always)]
pub fn quick_log(x: f64) -> f64 {
    let [e, f] = reduced(x);
    let s = f / (2.0 + f);
    e * LN_2 + s * (2.0 + s * s * polynomial(s * s, const { atanh_terms::<6>() }))
}

#[inline(always)]
pub fn exp(x: f64) -> f64 {
    exp_of_sum(x, 0.0)
}

/// `low` has the digits that `high` has no room for.
#[inline(always)]
fn exp_of_sum(high: f64, low: f64) -> f64 {
    // Past these ends the result is 0, or infinite.
    let x = pick(high < -750.0, -750.0, pick(high > 750.0, 750.0, high));
    let k = x * LOG2_E + ROUNDER - ROUNDER;
    let (near, small) = (x - k * LN_2_HIGH, pick(x == high, low, 0.0) - k * LN_2_LOW);
    let r = near + small;
    let rest = small + r * r * polynomial(r, const { inverse_factorials::<12>(2, 1) });
    let first = 1.0 + near;
    let mantissa = first + (1.0 - first + near + rest);
    // 2^k itself may be past the normal doubles, but its halves are not.
    let twice_biased = (to_whole(k) as u64).wrapping_add(2 * 1_023);
    let half = twice_biased >> 1;
    mantissa * f64::from_bits(half << 52) * f64::from_bits(twice_biased.wrapping_sub(half) << 52)
}

/// The high half of the digits of `x`, and the rest. The product of two high halves is exact.
#[inline(always)]
fn halves(x: f64) -> [f64; 2] {
    let high = f64::from_bits(x.to_bits() >> 27 << 27);
    [high, x - high]
}

/// A sum whose `larger` term is 0 or the larger in size, and what its rounding lost.
#[inline(always)]
fn sum_and_error(larger: f64, smaller: f64) -> [f64; 2] {
    let sum = larger + smaller;
    [sum, larger - sum + smaller]
}

/// The logarithm is kept to more digits than a double has, since the exponent multiplies its error.
#[inline(always)]
pub fn power(base: f64, exponent: f64) -> f64 {
    let [e, f] = reduced_any(base.abs());
    let [f_high, f_low] = halves(f);
    let [of_mantissa, first_error] = sum_and_error(f, -0.5 * f_high * f_high);
    let [main, second_error] = sum_and_error(e * LN_2_HIGH, of_mantissa);
    let rest = log_rest([e, f]) - 0.5 * f_low * (f + f_high) + first_error + second_error;
    let [log, log_error] = sum_and_error(main, rest);

    let ([log_high, log_low], [high, low]) = (halves(log), halves(exponent));
    let rough = high * log_high;
    let [product, error] = sum_and_error(rough, low * log_high + exponent * (log_low + log_error));
    let size = exp_of_sum(pick(rough.abs() < 1e3, product, rough), error);

    let is_whole = exponent.floor() == exponent;
    let is_even = (0.5 * exponent).floor() == 0.5 * exponent;
    let of_negative = pick(is_whole, pick(is_even, size, -size), f64::NAN);
    let of_zero = pick(exponent > 0.0, 0.0, pick(exponent == 0.0, 1.0, f64::INFINITY));
    pick(base > 0.0, size, pick(base < 0.0, of_negative, of_zero))
}

#[cfg(test)]
mod tests {
    use oddsworks_core::double::encode;
    use proptest::num::f64::{NORMAL, POSITIVE, SUBNORMAL};
    use proptest::prelude::*;

    use super::*;

    fn ulps(a: f64, b: f64) -> u64 {
        encode(a).abs_diff(encode(b))
    }

    proptest! {
        #![proptest_config(crate::testing::cases(20_000))]

        #[test]
        fn a_logarithm_is_within_one_place(wide in POSITIVE | NORMAL | SUBNORMAL, near in 0.5..2.0) {
            for x in [wide, near] {
                prop_assert!(ulps(log(x), libm::log(x)) <= 1);
                prop_assert!(!x.is_normal() || (quick_log(x) - log(x)).abs() <= 2e-12 * log(x).abs());
            }
        }

        #[test]
        fn an_exponential_is_within_one_place(wide in -800.0..800.0, near in -1.0..1.0, any: f64) {
            for x in [wide, near, any] {
                prop_assert!(ulps(exp(x), libm::exp(x)) <= 1);
            }
        }

        #[test]
        fn a_power_is_off_by_a_small_share_of_its_exponent(
            base in prop_oneof![0.0..20.0, POSITIVE | NORMAL | SUBNORMAL],
            exponent in prop_oneof![-10f64..10.0, -2e3..2e3, any::<f64>()],
        ) {
            let allowed = 1 + (f64::abs(exponent).min(2e3) / 16.0) as u64;
            prop_assert!(ulps(power(base, exponent), libm::pow(base, exponent)) <= allowed);
        }
    }

    #[test]
    fn results_that_are_whole_come_out_whole() {
        assert_eq!([exp(0.0), log(1.0), power(0.0, 0.0), power(0.0, 0.5)], [1.0, 0.0, 1.0, 0.0]);
        for base in (-300..=300).map(f64::from) {
            assert_eq!(power(base * base, 0.5), base.abs());
            (0..=5).for_each(|times| assert_eq!(power(base, times.into()), base.powi(times)));
        }
        assert!(power(-2.0, 0.5).is_nan() && power(0.0, -1.0).is_infinite());
    }
}
