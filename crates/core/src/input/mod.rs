//! Parsing of users' text: encodings, tables, exact numbers and names.

mod cells;
mod faults;
mod list;
mod names;
mod number;
mod source;
pub mod table;
mod thousands;

pub use cells::*;
pub use faults::all_rows;
pub use list::read_list;
pub use names::{Names, choose, composed};
pub use number::{Chance, exact_text, from_float, parse_number, parse_whole, to_float};
pub use source::{Line, Source};
pub use thousands::check_thousands;
