//! What a game is: its keys, its metrics, its sampler and its solver. [`Rules`] ties them together.

mod adapter;
mod batch;
mod distribution;
mod exact;
mod histogram;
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
mod spread;
mod table;
mod value;

pub use adapter::{Game, Tally};
pub use batch::{Batch, Kernel};
pub use distribution::{Distribution, Part, Percentiles, Tail};
pub use exact::{Exact, Reach, Scalar, Solves};
pub use histogram::Histogram;
pub use inputs::Inputs;
pub use key::{Form, Key};
pub use labels::{Labels, Shape};
pub use layout::{Chances, Content, Group, Layout, Means};
pub use metric::Metric;
pub use quantity::{Kind, Quantity};
pub use rules::{GameType, Rules};
pub use scores::Scores;
pub use setup::{AnyGame, Setup};
pub use spread::{MOST_POSSIBLE_VALUES, Spread};
pub use table::{Sourced, Table};
pub use value::{Entry, Value};
