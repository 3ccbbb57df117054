//! The standard normal distribution.

use std::f64::consts::{PI, SQRT_2};

use libm::{erfc, exp};
use statrs::function::erf::erfc_inv;

/// The chance that a standard normal exceeds `z`.
pub fn tail(z: f64) -> f64 {
    0.5 * erfc(z / SQRT_2)
}

/// The `z` with `tail(z) == chance`, for a chance up to 1/2.
pub fn quantile(chance: f64) -> f64 {
    // statrs may take its logarithm from the system. Newton's method from a rounded value gives the
    // same last digits on all.
    let mut z = f64::from((SQRT_2 * erfc_inv(2.0 * chance)) as f32);
    for _ in 0..2 {
        z += (tail(z) - chance) * (2.0 * PI).sqrt() * exp(z * z / 2.0);
    }
    z
}
