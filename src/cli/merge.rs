//! `merge`.

use std::path::PathBuf;

use clap::Args;

use super::job::Job;
use super::options::Machine;
use super::{Status, output, run};
use crate::error::Result;
use crate::games::Games;
use crate::store::{Gathered, Kind, Manifest};
use crate::study::estimate;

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
        let gathered = Gathered::read(games, &self.folders)?;
        gathered.check_complete()?;
        gathered
            .empty
            .iter()
            .for_each(|folder| output::warn(format!("{} holds no tallies", folder.display())));
        let manifest =
            Manifest { stream: gathered.stream, ..Manifest::new(&gathered.config.snapshot, None) };
        let mut job = Job::open(
            ("merge", Kind::Run),
            gathered.config.clone(),
            manifest,
            &self.out,
            &self.machine,
        )?;
        job.ledger.absorb(&gathered.ledger);
        job.run(move |shop| {
            run::report(
                shop,
                &estimate(shop.config.experiments(), |requests| gathered.counts(requests))?,
            )
        })
    }
}
