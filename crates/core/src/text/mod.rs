//! Formatting of numbers and names. It imports nothing from the crate.

mod format;
mod names;

pub use format::{counted, decimal, duration, grouped, outwards, rounded, rounded_fraction};
pub use names::{letters, listed, outer_items, printable, shortened, width};

/// Okabe and Ito's palette, which colour-blind readers can tell apart, with grey for its yellow.
pub const COLOURS: [&str; 8] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#888888"];
