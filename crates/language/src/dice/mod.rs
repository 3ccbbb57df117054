//! Pools of dice, such as `4d6kh3`. docs/notation.md has the table.

mod bounds;
mod chain;
pub mod pattern;
mod pool;
mod throws;

pub use bounds::Bounds;
pub use chain::Chain;
pub use pattern::Pattern;
pub use pool::{End, Explosion, Face, Faces, Keep, Pool, Reroll};

#[cfg(test)]
mod tests;
