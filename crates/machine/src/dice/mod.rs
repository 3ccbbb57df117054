//! Throws a pool of dice for each lane of a batch.

mod faces;
mod lanes;
mod pool;
mod supply;

pub use lanes::Lane;
pub use pool::PoolThrower;
pub use supply::Supply;

#[cfg(feature = "testing")]
pub mod twin;
