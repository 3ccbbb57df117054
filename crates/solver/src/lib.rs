//! Exact answers, from the compiled form of a program or a die. No trial is played here.

pub mod dice;
pub mod program;
