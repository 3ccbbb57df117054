//! Plays models in blocks on every core, and keeps their integer counts. Knows no game.

mod ledger;
mod model;
mod play;
mod shard;
mod tally;

pub use ledger::{Key, Ledger, Piece};
pub use model::{Blocks, Kernel, Model, Purpose, STREAM_VERSION, Series, block_size, play_kernel};
pub use play::{Engine, Progress, Request};
pub use shard::Shard;
pub(crate) use tally::Counts;
pub use tally::Tally;
