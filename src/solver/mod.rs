//! Exact answers, in floating point or in fractions. Imports nothing else from the crate, so that
//! it is an independent witness against the simulator.
//!
//! Chances are only ever added, multiplied and divided. Without subtraction, a chance of 1e-300
//! is as accurate, relatively, as one of 1/2.

mod number;

pub use number::{Number, bits, product_seconds, reduction_seconds};

/// The most that a solver is asked to do, in its own rough estimate of seconds on one core.
pub const REACH_SECONDS: f64 = 40.0;
