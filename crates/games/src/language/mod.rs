//! The language that users write games in.

pub mod dice;
mod parse;
