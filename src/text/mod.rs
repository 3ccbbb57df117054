//! Users' text on its way in and out: encodings, numbers, names and safe display.

mod format;
mod names;
mod number;
mod source;

pub use format::{counted, decimal, duration, grouped, rounded};
pub use names::{Names, choose, letters, listed, printable, shortened, width};
pub use number::{Chance, exact_text, from_float, parse_number, parse_whole, to_float};
pub use source::Source;
