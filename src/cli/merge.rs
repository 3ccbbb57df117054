//! The `merge` command.

use std::path::PathBuf;

use clap::Args;
use oddsworks_core::error::Result;

use super::options::Machine;
use super::{Status, watch};
use crate::games::Games;
use crate::runner::Job;

/// Join the tallies of several output folders and write the reports
#[derive(Args)]
#[command(after_help = "Example:\n  oddsworks merge part-1 part-2 part-3 --out results/whole")]
pub struct Merge {
    /// The folders of the shards, in any order
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The output folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    machine: Machine,
}

impl Merge {
    pub fn execute(self, games: &Games) -> Result<Status> {
        watch::execute(Job::merge(games, &self.folders)?, &self.out, &self.machine)
    }
}
