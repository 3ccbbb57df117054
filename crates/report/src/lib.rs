//! Results as CSV, as text for a terminal, and as a page. Nothing here prints.

mod answer;
mod bulk;
mod compared;
mod crossing;
mod csv;
mod design;
mod digits;
mod distribution;
mod grid;
pub mod html;
mod labels;
mod range;
mod story;
mod summary;
#[cfg(test)]
mod testing;
mod track;
mod verdict;
mod view;
mod wording;

pub use csv::{
    number, write_convergence, write_differences, write_estimates, write_exact, write_solutions,
};
pub use grid::Grid;
pub use summary::{convergence_summary, summary};
pub use verdict::{precision, the_first_few, verdict, warnings};
