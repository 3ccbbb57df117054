//! The standard normal distribution.

use std::f64::consts::{PI, SQRT_2};

use libm::{erfc, exp, log};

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
