//! Runs a config on a Slurm cluster. Slurm does all the scheduling.

mod scripts;
mod slurm;

pub use scripts::{Plan, quoted};
pub use slurm::{has_sbatch, submit};
