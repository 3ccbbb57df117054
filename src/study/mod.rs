//! From experiments to rows: plays them, solves them and compares the two.

mod convergence;
mod estimates;
mod exact;
mod experiment;
mod options;
mod outcome;
mod percentiles;
mod replicates;
mod settings;
mod stopping;

pub use convergence::{Convergence, Study, converge, trial_counts};
pub use estimates::{Estimates, Row, run};
pub use exact::solve_all;
pub use experiment::{Experiment, Swept, check_names, distinct_but_for_trials};
pub use options::Options;
pub use outcome::{Ending, Finding, Outcome, Shortfall, StoppedBy, Verdict};
pub use percentiles::{Percentiles, Step};
pub use replicates::pooled;
pub use settings::{Focus, Settings};
#[cfg(test)]
pub use stopping::fixed_requests;
pub use stopping::{Judgement, aimed_at, estimate, estimate_from, judge, next_requests};
