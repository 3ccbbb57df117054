//! Binomial tails at any number of trials, in about a microsecond.

use std::f64::consts::TAU;

use libm::{exp, lgamma, log};

use super::normal;

/// Beyond this many hits and misses, the Peizer-Pratt approximation is good to nine digits.
const MAX_FOR_FRACTION: f64 = 1e6;

/// The chance of `hits` or more in `trials`, and its derivative by the chance `p`. `q` is `1 - p`,
/// passed separately so that neither loses digits.
pub fn at_least(hits: u64, trials: u64, p: f64, q: f64) -> (f64, f64) {
    if hits == 0 || q == 0.0 {
        (1.0, 0.0)
    } else if p == 0.0 {
        (0.0, 0.0)
    } else {
        beta_tail(hits as f64, (trials - hits + 1) as f64, p, q)
    }
}

/// The regularised incomplete beta function and its derivative, at `x` with `y = 1 - x`.
pub fn beta_tail(a: f64, b: f64, x: f64, y: f64) -> (f64, f64) {
    let kernel = beta_kernel(a, b, x, y);
    let value = if a.min(b) > MAX_FOR_FRACTION {
        peizer_pratt(a, b, x, y)
    } else if a * y >= b * x {
        kernel / continued_fraction(a, b, x, y)
    } else {
        1.0 - kernel / continued_fraction(b, a, y, x)
    };
    (value, kernel / x / y)
}

/// `x^a y^b / B(a, b)` in Loader's saddle-point form, in which no large terms cancel.
fn beta_kernel(a: f64, b: f64, x: f64, y: f64) -> f64 {
    let n = a + b;
    let stirling = stirling_error(n) - stirling_error(a) - stirling_error(b);
    let shortfall = a * y - b * x;
    exp(stirling - deviance(a, n * x, shortfall) - deviance(b, n * y, -shortfall))
        * (a * b / (TAU * n)).sqrt()
}

/// `ln(n!)` minus Stirling's approximation.
fn stirling_error(n: f64) -> f64 {
    if n < 16.0 {
        return lgamma(n + 1.0) - (n + 0.5) * log(n) + n - 0.5 * log(TAU);
    }
    let series = [1.0 / 12.0, 1.0 / 360.0, 1.0 / 1260.0, 1.0 / 1680.0, 1.0 / 1188.0];
    series.iter().rev().fold(0.0, |rest, term| term - rest / (n * n)) / n
}

/// `seen ln(seen / expected) - excess`, where `excess` is `seen - expected`.
fn deviance(seen: f64, expected: f64, excess: f64) -> f64 {
    let ratio = excess / (seen + expected);
    if ratio.abs() >= 0.1 {
        return seen * (log(seen) - log(expected)) - excess;
    }
    let series =
        (1..9).rev().fold(0.0, |rest, k| ratio * ratio * (1.0 / f64::from(2 * k + 1) + rest));
    ratio * (excess + 2.0 * seen * series)
}

/// The continued fraction of DiDonato and Morris, by Lentz's method. Its terms are positive below
/// the mean.
fn continued_fraction(a: f64, b: f64, x: f64, y: f64) -> f64 {
    let lead = a * y - b * x + 1.0;
    let mut value = a * lead / (a + 1.0);
    let mut c = value;
    let mut d = 0.0;
    for m in (1..100_000).map(f64::from) {
        let part = m * (b - m) * x / (a + 2.0 * m - 1.0);
        let numerator = part * (a + m - 1.0) * (a + b + m - 1.0) * x / (a + 2.0 * m - 1.0);
        let denominator = m + part + (a + m) * (lead + m * (1.0 + y)) / (a + 2.0 * m + 1.0);
        d = 1.0 / (denominator + numerator * d);
        c = denominator + numerator / c;
        value *= c * d;
        if (c * d - 1.0).abs() < 1e-15 {
            break;
        }
    }
    value
}

fn peizer_pratt(a: f64, b: f64, x: f64, y: f64) -> f64 {
    let s = b - 0.5;
    let t = a - 0.5;
    let n = a + b - 1.0;
    let excess = s * x - t * y;
    let corrected = excess + (x - y) / 6.0 + 0.02 * (x / b - y / a + (x - 0.5) / (a + b));
    let deviances = deviance(s, n * y, excess) + deviance(t, n * x, -excess);
    let curvature =
        if excess == 0.0 { 1.0 / (n * x * y) } else { 2.0 * deviances / (excess * excess) };
    normal::tail(-corrected * (curvature / (1.0 + 1.0 / (6.0 * n))).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
            #![proptest_config(crate::testing::cases(300))]

            #[test]
            fn a_tail_is_the_sum_of_its_terms(trials in 1u64..150, share in 0.0..=1.0, p in 0.02..0.98f64) {
                let hits = (share * trials as f64) as u64;
                let ways = |k: u64| (0..k).map(|i| (trials - i) as f64 / (i + 1) as f64).product::<f64>();
                let term = |k| ways(k) * p.powi(k as i32) * (1.0 - p).powi((trials - k) as i32);
                let expected: f64 = (hits..=trials).map(term).sum();
                prop_assert!((at_least(hits, trials, p, 1.0 - p).0 / expected - 1.0).abs() < 1e-11);
            }

            #[test]
            fn the_two_methods_meet(b in 6.0..12.0f64, z in 0.0..6.0f64) {
                let a = MAX_FOR_FRACTION;
    let b = 10f64.powf(b).round();
                let x = (a - z * (a * b / (a + b)).sqrt()) / (a + b);
                prop_assert!((peizer_pratt(a, b, x, 1.0 - x) / beta_tail(a, b, x, 1.0 - x).0 - 1.0).abs() < 1e-8);
            }
        }
}
