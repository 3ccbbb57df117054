//! `converge`.

use std::io::Write;

use clap::Args;

use super::Status;
use super::job::{Ending, Job};
use super::options::{Input, Machine, whole};
use crate::error::Result;
use crate::games::Games;
use crate::store::{Folder, Kind, Manifest};
use crate::study::{Study, converge};
use crate::{limits, report};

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
        let config = self.input.load(games)?;
        config.check_playable()?;
        let study = Study::new(config.experiments(), self.replicates)?;
        let manifest = Manifest::new(&config.snapshot, None);
        let mut job = Job::open(
            ("converge", Kind::Converge),
            config,
            manifest,
            &self.input.out(),
            &self.machine,
        )?;
        if self.fresh {
            job.start_over();
        }
        job.run(move |shop| {
            let studies = converge(&study, &shop.engine)?;
            shop.folder
                .stage(shop.folder.kind.csv(), |out| report::write_convergence(out, &studies))?;
            let page = report::html::convergence_page(&studies, &shop.config.snapshot);
            shop.folder.stage(Folder::PAGE, |out| out.write_all(page.as_bytes()))?;
            let pooled: Vec<_> = studies.iter().map(|study| &study.pooled).collect();
            Ok(Ending::of(&pooled, report::convergence_summary(&studies)))
        })
    }
}
