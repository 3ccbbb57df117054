//! The machine that plays dice notation.

pub mod buffer;
pub mod dice;
