//! What a game is: its keys, its metrics, its sampler and its solver. [`Rules`] ties them together.

mod adapter;
mod batch;
mod exact;
mod inputs;
mod key;
mod labels;
mod layout;
mod metric;
mod quantity;
mod rules;
mod scores;
mod series;
mod setup;
mod table;
mod value;

pub use adapter::{Game, Tally};
pub use batch::{Batch, Kernel};
pub use exact::{Exact, Reach, Scalar, Solves};
pub use inputs::Inputs;
pub use key::{Form, Key};
pub use labels::{Labels, Shape};
pub use layout::{Chances, Group, Layout, Means};
pub use metric::{Metric, Spread};
pub use quantity::{Kind, Quantity};
pub use rules::{GameType, Rules};
pub use scores::Scores;
pub use setup::{AnyGame, Setup};
pub use table::Table;
pub use value::{Entry, Value};
