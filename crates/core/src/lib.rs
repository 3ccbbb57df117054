//! What every game of oddsworks needs: the contract that it implements, the engine that plays it,
//! and the statistics that turn its counts into estimates.
//!
//! Depend on the `oddsworks` crate, which exports the stable part of this one.

pub mod contract;
pub mod double;
pub mod engine;
pub mod error;
pub mod input;
pub mod limits;
pub mod number;
pub mod parallel;
pub mod rows;
pub mod simd;
pub mod stats;
pub mod study;
pub mod text;
pub mod value;
mod wide;

#[cfg(test)]
mod testing;
