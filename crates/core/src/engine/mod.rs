//! Plays models in blocks on every core, and keeps their integer counts. Knows no game.

mod counts;
mod histogram;
mod ledger;
mod model;
mod play;
mod progress;
mod real_sums;
mod shard;
mod weights;

pub use counts::Counts;
pub use histogram::{Bin, Histogram, MAX_BINS};
pub use ledger::{Ledger, Piece, SeriesId};
pub use model::{Blocks, Identity, Model, Played, Purpose, Series, block_size};
pub use play::{Engine, Request};
pub use progress::Progress;
pub use real_sums::RealSums;
pub use shard::Shard;
pub use weights::Weights;
