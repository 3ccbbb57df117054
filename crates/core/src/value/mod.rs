//! A config's keys and values, as a game reads them.

mod derived;
mod inputs;
mod key;
mod series;
mod snapshot;
mod table;
mod written;

pub use inputs::Inputs;
pub use key::{Form, Key};
pub use snapshot::{Overrides, Snapshot};
pub use table::{Sourced, Table};
pub use written::{Entry, Value};
