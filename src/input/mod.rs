//! Users' text on its way in: encodings, tables, exact numbers and names.

mod cells;
mod list;
mod names;
mod number;
mod source;
pub mod table;

pub use cells::{Cell, Separator, has_digit, is_number, join_words, words};
pub use list::read_list;
pub use names::{Names, choose};
pub use number::{Chance, exact_text, from_float, parse_number, parse_whole, to_float};
pub use source::{Line, Source};
