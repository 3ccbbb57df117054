//! A game that a user writes.

pub mod kernel;
