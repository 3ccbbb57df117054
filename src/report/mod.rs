//! Results as CSV, as text for a terminal, and as a page. Nothing here prints.

mod csv;
mod distribution;
mod grid;
pub mod html;
mod record;
mod summary;
mod verdict;
mod view;

pub use csv::{number, write_convergence, write_exact};
pub use grid::Grid;
pub use record::Record;
pub use summary::{convergence_summary, summary};
pub use verdict::{precision, the_first_few, verdict, warnings};
