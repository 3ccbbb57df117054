//! Results as CSV, as text for a terminal, and as a page. Nothing here prints.

mod answer;
mod bulk;
mod cases;
mod convergence;
mod crossing;
mod csv;
mod design;
mod digits;
mod grid;
pub mod html;
mod labels;
mod pick;
mod quantity;
mod range;
mod story;
mod summary;
mod table;
#[cfg(test)]
mod testing;
mod verdict;
mod view;
mod warnings;
mod wording;

pub use csv::{
    number, write_convergence, write_differences, write_estimates, write_exact, write_solutions,
};
pub use grid::Grid;
pub use summary::{convergence_summary, summary};
pub use verdict::verdict;
pub use warnings::{the_first_few, warnings};
