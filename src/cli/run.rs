//! The `run` command, for a whole run or one shard.

use std::path::PathBuf;

use clap::Args;
use oddsworks_core::engine::Shard;
use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::parse_whole;
use oddsworks_core::limits;

use super::options::{Input, Machine};
use super::{Status, watch};
use crate::games::Games;
use crate::runner::Job;

/// Simulate every experiment, audit it against the exact answer and write the reports
#[derive(Args)]
#[command(after_help = "Example:\n  oddsworks run my.toml --trials 1e8 --out results/long")]
pub struct Run {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    machine: Machine,
    /// Play only part I of N (I from 1), for `merge` to join
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: Option<Shard>,
    /// Discard the folder's tallies and start over
    #[arg(long)]
    fresh: bool,
}

/// Play one shard of a job that `submit` prepared
#[derive(Args)]
pub struct Task {
    job: PathBuf,
    #[arg(long, value_parser = parse_shard)]
    shard: Shard,
    #[arg(long)]
    out: PathBuf,
    #[command(flatten)]
    machine: Machine,
}

impl Run {
    pub fn execute(self, games: &Games) -> Result<Status> {
        let config = self.input.load(games)?;
        let job = match self.shard {
            Some(Shard { index, count }) => Job::shard(config, index, count),
            None => Job::run(config),
        }?;
        watch::execute(if self.fresh { job.fresh() } else { job }, &self.input.out(), &self.machine)
    }
}

impl Task {
    pub fn execute(self, games: &Games) -> Result<Status> {
        watch::execute(Job::task(games, &self.job, self.shard)?, &self.out, &self.machine)
    }
}

fn parse_shard(text: &str) -> Result<Shard> {
    let malformed = || Error::input("expected I/N, with I from 1 to N, like 2/8");
    let (index, count) = text.split_once('/').ok_or_else(malformed)?;
    let count = parse_whole(count, &limits::SHARDS)?;
    Shard::new(index.trim().parse().map_err(|_| malformed())?, count).map_err(|_| malformed())
}
