//! `submit`.

use std::ffi::OsString;

use clap::Args;

use super::options::{Input, whole};
use super::{Status, output};
use crate::cluster::Submission;
use crate::error::Result;
use crate::games::Games;
use crate::limits;
use crate::text::{counted, printable};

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
    pub fn execute(self, games: &Games) -> Result<Status> {
        let out = self.input.out();
        let submission = Submission::new(self.input.load(games)?, &out, self.shards, self.sbatch)?;
        if self.dry_run {
            return output::print(&submission.scripts()).map(|()| Status::DONE);
        }
        submission.check_slurm(&self.input.config)?;
        let submitted = submission.queue(self.wait, &mut output::warn)?;
        let Submission { job, plan, .. } = &submission;
        let shards = counted(self.shards, "shard");
        let array = &submitted.array_id;
        let merge = &submitted.merge_id;
        let folders = format!("logs go to {} and reports to {}", job.display(), out.display());
        output::print(&format!(
            "submitted {shards} as job {array}, and their merge as job {merge}; {}\n",
            printable(&folders)
        ))?;
        submitted.finish();
        if !self.wait {
            return Ok(Status::DONE);
        }
        let status = Status(plan.merge_status()?);
        let log = std::fs::read_to_string(plan.job_file("merge.log")).unwrap_or_default();
        if status == Status::FAILED || status == Status::BAD_INPUT {
            log.lines().for_each(output::note);
        } else {
            output::print(&log.lines().map(|line| printable(line) + "\n").collect::<String>())?;
        }
        Ok(status)
    }
}
