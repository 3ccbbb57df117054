//! From experiments to rows: plays them, solves them and compares the two.

mod choice;
mod convergence;
mod differences;
mod ending;
mod exact;
mod experiment;
mod noise;
mod options;
mod outcome;
mod quantiles;
mod replicates;
mod rounds;
mod search;
mod settings;
mod sorted;
mod stopping;

pub use choice::Choose;
pub use convergence::{Convergence, Study, converge, trial_counts};
pub use differences::{Comparison, Difference, baseline_point};
pub use ending::{Ending, Shortfall, StoppedBy};
pub use exact::solve_all;
pub use experiment::{Experiment, Swept, check_names, distinct_but_for_trials};
pub use options::Options;
pub use outcome::{Finding, Outcome, Verdict};
pub use replicates::pooled;
pub use rounds::{Rounds, estimate, estimate_from};
pub use search::{Audit, Crossing, Dial, Found, Probe, Seek, exact_crossing};
pub use settings::{Focus, Settings};
pub use sorted::Sorted;
pub use stopping::{Judgement, judge, targeted_rows};
