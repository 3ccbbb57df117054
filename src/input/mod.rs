//! Users' text on its way in: encodings, cells, exact numbers and names.

pub mod cells;
pub mod kept;
mod names;
mod number;
mod source;

pub use names::{Names, choose};
pub use number::{Chance, exact_text, from_float, parse_number, parse_whole, to_float};
pub use source::Source;
