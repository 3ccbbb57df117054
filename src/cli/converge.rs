//! The `converge` command.

use clap::Args;
use oddsworks_core::error::Result;
use oddsworks_core::limits;

use super::options::{Input, Machine, whole};
use super::{Status, watch};
use crate::games::Games;
use crate::runner::Job;

/// Measure how the error falls, and how often the intervals cover, as trials grow
#[derive(Args)]
#[command(after_help = "Example:\n  oddsworks converge my.toml --replicates 200")]
pub struct Converge {
    #[command(flatten)]
    input: Input,
    /// Independent runs at each trial count
    #[arg(long, value_name = "R", default_value = "100", value_parser = whole(&limits::REPLICATES), allow_negative_numbers = true)]
    replicates: u64,
    #[command(flatten)]
    machine: Machine,
    /// Discard the folder's tallies and start over
    #[arg(long)]
    fresh: bool,
}

impl Converge {
    pub fn execute(self, games: &Games) -> Result<Status> {
        let job = Job::converge(self.input.load(games)?, self.replicates)?;
        watch::execute(if self.fresh { job.fresh() } else { job }, &self.input.out(), &self.machine)
    }
}
