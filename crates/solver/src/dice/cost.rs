//! The units of work in the arithmetic of weights, by their words.

use oddsworks_core::number::Number;

use crate::budget::{Result, check_room};

/// A product, added to a sum. Floats do that on vector lanes.
pub fn product<N: Number>(words: usize, other: usize) -> f64 {
    if N::EXACT { 5.0 + ((words + 1) * (other + 2)) as f64 / 15.0 } else { 1.0 / 32.0 }
}

/// A quotient, which a fraction must reduce.
pub fn quotient<N: Number>(words: usize) -> f64 {
    if N::EXACT { 20.0 + 0.4 * (words * (words + 30)) as f64 } else { 0.5 }
}

/// The same as a `product`, where it is then sorted into its place.
pub fn sorted<N: Number>(words: usize, other: usize) -> f64 {
    2.0 + product::<N>(words, other)
}

/// Gives up on a table of so many weights, which may take about a GiB.
pub fn check_table<N: Number>(weights: usize, words: usize) -> Result<()> {
    check_room(weights.saturating_mul(if N::EXACT { 4 + words } else { 2 }) / 4 * 3)
}
