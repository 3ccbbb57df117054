//! A whole run: plan, resume, play, save, solve, audit and write. It returns values, and prints nothing.

mod forecast;
mod solution;

pub use forecast::Forecast;
pub use solution::Solution;
