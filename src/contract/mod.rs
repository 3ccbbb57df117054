//! What a game is: its keys, its metrics, its sampler and its solver.

mod adapter;
mod files;
mod quantity;
mod value;

pub use adapter::{Custom, Game};
pub use files::Files;
pub use quantity::{Layout, Quantity};
pub use value::{Table, Value};
