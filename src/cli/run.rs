//! `run`, whole or as one shard.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::Status;
use super::job::{Ending, Job, Workshop};
use super::options::{Input, Machine};
use crate::config::Config;
use crate::engine::{Ledger, STREAM_VERSION, Shard};
use crate::error::{Error, Result};
use crate::games::Games;
use crate::input::parse_whole;
use crate::store::{Folder, Kind, Manifest, Stored};
use crate::study::{Estimates, estimate, fixed_requests};
use crate::{limits, report};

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
        config.check_playable()?;
        if self.shard.is_some() {
            check_shardable(&config)?;
        }
        let manifest = Manifest::new(&config.snapshot, self.shard.map(|shard| shard.count));
        let mut job =
            Job::open(("run", Kind::Run), config, manifest, &self.input.out(), &self.machine)?;
        if self.fresh {
            job.start_over();
        }
        match self.shard {
            Some(shard) => play_shard(job, shard, Ledger::default()),
            None => job.run(|shop| {
                report(
                    shop,
                    &estimate(shop.config.experiments(), |requests| shop.engine.play(requests))?,
                )
            }),
        }
    }
}

impl Task {
    pub fn execute(self, games: &Games) -> Result<Status> {
        let prepared =
            Stored::read(&self.job)?.filter(|stored| stored.manifest.stream == STREAM_VERSION);
        let unusable = || {
            Error::failed(format!(
                "{} holds no job for this version of the program",
                self.job.display()
            ))
            .help("submit again")
        };
        let Stored { manifest, ledger } = prepared.ok_or_else(unusable)?;
        let job = Job::open(
            ("run", Kind::Run),
            games.restore(&manifest.config)?,
            manifest,
            &self.out,
            &self.machine,
        )?;
        play_shard(job, self.shard, ledger)
    }
}

/// The shards divide among them what `elsewhere` lacks.
fn play_shard(mut job: Job, shard: Shard, elsewhere: Ledger) -> Result<Status> {
    job.shard = Some(shard);
    job.run(move |shop| {
        let requests = fixed_requests(shop.config.experiments());
        let missing: Vec<_> =
            requests.iter().flat_map(|request| request.missing_from(&elsewhere)).collect();
        shop.engine.play(&shard.share(&missing))?;
        Ok(Ending::of_shard(shard))
    })
}

/// Stages the CSV and the page.
pub fn report(shop: &Workshop, estimates: &Estimates) -> Result<Ending> {
    let outcomes = &estimates.outcomes;
    shop.folder.stage(shop.folder.kind.csv(), |out| report::write_estimates(out, outcomes))?;
    let page = report::html::estimates_page(outcomes, &shop.config.snapshot);
    shop.folder.stage(Folder::PAGE, |out| out.write_all(page.as_bytes()))?;
    Ok(Ending::of(&outcomes.iter().collect::<Vec<_>>(), report::summary(outcomes)))
}

/// When to stop depends on every shard's counts, which no one shard has.
pub fn check_shardable(config: &Config) -> Result<()> {
    let Some((experiment, target)) =
        config.experiments().iter().find_map(|each| Some((each, each.settings.target()?)))
    else {
        return Ok(());
    };
    let help = format!(
        "replace it with `trials = {}`, which is enough whatever the chances are",
        target.trials_for_any_chance()
    );
    Err(experiment.blame(Error::input("half_width cannot be split into shards").help(help)))
}

fn parse_shard(text: &str) -> Result<Shard> {
    let malformed = || Error::input("expected I/N, with I from 1 to N, like 2/8");
    let (index, count) = text.split_once('/').ok_or_else(malformed)?;
    let count = parse_whole(count, &limits::SHARDS)?;
    let index = index
        .trim()
        .parse()
        .ok()
        .filter(|index| (1..=count).contains(index))
        .ok_or_else(malformed)?;
    Ok(Shard { index, count })
}
