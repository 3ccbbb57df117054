//! Numbers and names on their way out. It imports nothing from the crate.

mod format;
mod names;

pub use format::{counted, decimal, duration, grouped, rounded};
pub use names::{letters, listed, printable, shortened, width};
