//! Runs a config on a Slurm cluster. Slurm does all the scheduling.

mod arguments;
mod scripts;
mod slurm;
mod submission;

pub use submission::{Merged, Submission, SubmitOptions};
