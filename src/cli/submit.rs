//! The `submit` command.

use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::Ordering;

use clap::Args;
use oddsworks_core::error::Result;
use oddsworks_core::limits;
use oddsworks_core::study::Options;
use oddsworks_core::text::{counted, printable};

use super::options::{Input, whole};
use super::{Status, output, watch};
use crate::cluster::{Merged, Submission, SubmitOptions};
use crate::games::Games;

/// Run a config as a Slurm job array, with a job that merges the shards
#[derive(Args)]
#[command(
    after_help = "Example:\n  oddsworks submit my.toml --shards 50 -- --time=2:00:00 --cpus-per-task=8"
)]
pub struct Submit {
    #[command(flatten)]
    input: Input,
    /// Tasks in the array
    #[arg(long, value_name = "N", value_parser = whole(&limits::SHARDS), allow_negative_numbers = true)]
    shards: u64,
    /// Let no more than this many shards run at once
    #[arg(long, value_name = "N", value_parser = whole(&limits::SHARDS), allow_negative_numbers = true)]
    at_once: Option<u64>,
    /// Threads for the pilot of a precision target, which is played here [default: one for each core]
    #[arg(long, value_name = "N", value_parser = whole(&limits::THREADS), allow_negative_numbers = true)]
    threads: Option<u64>,
    /// Wait for the merge, and exit with its status
    #[arg(long)]
    wait: bool,
    /// Print the job scripts, and submit nothing
    #[arg(long)]
    dry_run: bool,
    /// Passed to sbatch, for both jobs
    #[arg(last = true, value_name = "SBATCH_ARG")]
    sbatch: Vec<OsString>,
}

impl Submit {
    pub fn execute(self, games: &Games, program: &Path) -> Result<Status> {
        let Self { input, shards, at_once, threads, wait, dry_run, sbatch } = self;
        let out = input.out();
        let options = SubmitOptions { program: program.into(), shards, at_once, wait, sbatch };
        let submission = Submission::new(input.load(games)?, &out, options)?;
        if dry_run {
            return output::print(&submission.scripts()).map(|()| Status::DONE);
        }
        submission.check_slurm(&input.config)?;

        let options = Options { threads: threads.map(|threads| threads as usize), path: None };
        let Some(pilot) = watch::watched(false, |watch| submission.play_pilot(&options, watch))?
        else {
            return Ok(Status::INTERRUPTED);
        };

        // Dying between the two jobs would leave the shards without their merge.
        let interrupted = watch::catch_signals()?;
        let queued = submission.queue(&mut output::warn)?;
        let announcement = format!(
            "submitted {} as job {}, and their merge as job {}; logs go to {} and reports to {}",
            counted(shards, "shard"),
            queued.shards,
            queued.merge,
            submission.job.display(),
            out.display()
        );
        output::print(&(printable(&announcement) + "\n"))?;
        if let Some(pilot) = pilot {
            let played = match pilot.played {
                0 => String::new(),
                played => format!("played {} for the pilot; ", counted(played, "trial")),
            };
            output::print(&format!(
                "{played}should a further look be needed, merge.log will say so, and the same command plays it\n"
            ))?;
        }
        let ending = submission.wait(queued, || interrupted.load(Ordering::Relaxed));
        match ending {
            Err(_) if interrupted.load(Ordering::Relaxed) => {
                output::note("interrupted: the jobs go on");
                Ok(Status::INTERRUPTED)
            }
            ending => ending?.map_or(Ok(Status::DONE), show),
        }
    }
}

fn show(Merged { status, log }: Merged) -> Result<Status> {
    let status = Status(status);
    if status == Status::FAILED || status == Status::BAD_INPUT {
        log.lines().for_each(output::note);
    } else {
        output::print(&log.lines().map(|line| printable(line) + "\n").collect::<String>())?;
    }
    Ok(status)
}
