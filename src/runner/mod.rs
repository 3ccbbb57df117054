//! A whole run: plan, resume, play, save, solve, audit and write. It returns values, and prints nothing.

mod forecast;
mod hopeless;
mod job;
mod record;
mod relay;
mod report;
mod solution;
mod supervisor;

pub use forecast::Forecast;
pub use hopeless::check_targets;
pub use job::{Job, check_shardable};
pub use relay::Relay;
pub use report::Report;
pub use solution::Solution;
pub use supervisor::{Event, ONLY_WHOLE_BLOCKS, SAVE_EVERY, Supervisor, Watch};
