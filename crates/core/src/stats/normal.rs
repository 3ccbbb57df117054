//! The normal and Student distributions.

use std::f64::consts::{PI, SQRT_2};

use libm::{erfc, exp, log, log1p};

use super::binomial::beta_tail;

/// The chance that a standard normal exceeds `z`.
pub fn tail(z: f64) -> f64 {
    0.5 * erfc(z / SQRT_2)
}

/// The `z` with `tail(z) == chance`, for a chance up to 1/2.
pub fn quantile(chance: f64) -> f64 {
    // Newton's method on the tail's logarithm, which is concave, comes down from this upper bound.
    let mut z = (-2.0 * log(chance)).sqrt();
    for _ in 0..8 {
        z += log(tail(z) / chance) * tail(z) * (2.0 * PI).sqrt() * exp(z * z / 2.0);
    }
    // The last steps start from a rounded value, so that the digits do not depend on the way there.
    z = f64::from(z as f32);
    for _ in 0..2 {
        z += (tail(z) - chance) * (2.0 * PI).sqrt() * exp(z * z / 2.0);
    }
    z
}

/// The same for Student's distribution, whose quantile in statrs fails at many degrees of freedom.
pub fn student_quantile(chance: f64, freedom: f64) -> f64 {
    let z = quantile(chance);
    if freedom >= 10_000.0 {
        let z2 = z * z;
        let terms = [
            (z2 + 1.0) / 4.0,
            ((5.0 * z2 + 16.0) * z2 + 3.0) / 96.0,
            (((3.0 * z2 + 19.0) * z2 + 17.0) * z2 - 15.0) / 384.0,
        ];
        return z * (1.0 + terms.iter().rev().fold(0.0, |rest, term| (term + rest) / freedom));
    }
    let tail = |t: f64| {
        let ratio = t * t / freedom;
        0.5 * beta_tail(freedom / 2.0, 0.5, exp(-log1p(ratio)), ratio / (1.0 + ratio)).0
    };
    let mut low = z;
    let mut high = 1e12;
    while high > low * (1.0 + 1e-14) {
        let middle = (low * high).sqrt();
        *if tail(middle) > chance { &mut low } else { &mut high } = middle;
    }
    high
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_match_scipy() {
        assert!((quantile(0.025) - 1.959_963_984_540_054).abs() < 1e-14);
        let cases = [
            (1.0, 12.706_204_736_174_7),
            (2.0, 4.302_652_729_749_46),
            (99.0, 1.984_216_951_586_42),
            (10_000.0, 1.960_201_239_890_63),
            (1e12, 1.959_963_984_542_43),
        ];
        for (freedom, expected) in cases {
            assert!((student_quantile(0.025, freedom) / expected - 1.0).abs() < 1e-11, "{freedom}");
        }
    }
}
