//! Throws a pool of dice for each lane of a batch.

mod faces;
pub mod lanes;
mod pool;
mod supply;

pub use pool::PoolThrower;
pub use supply::Supply;

#[cfg(test)]
pub mod twin;
