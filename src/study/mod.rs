//! From experiments to rows: plays them, solves them and compares the two.

mod convergence;
mod estimates;
mod exact;
mod experiment;
mod outcome;
mod stopping;

pub use convergence::{Convergence, Study, converge};
pub use estimates::{Estimates, Options, Row, run, thread_pool};
pub use exact::solve_all;
pub use experiment::{Experiment, Settings, distinct_but_for_trials};
pub use outcome::{Finding, Outcome, StoppedBy, Verdict};
pub use stopping::{estimate, fixed_requests};
