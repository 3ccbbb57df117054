//! `submit`.

use std::ffi::OsString;
use std::path::Path;

use clap::Args;

use super::options::{Input, whole};
use super::{Status, output};
use crate::cluster::{self, Plan, quoted};
use crate::config::Config;
use crate::engine::{Ledger, STREAM_VERSION};
use crate::error::{Error, Result};
use crate::games::Games;
use crate::limits;
use crate::runner::check_shardable;
use crate::store::{Folder, Kind, Manifest, Retired};
use crate::text::{counted, printable};

const JOB_STEM: &str = "slurm/job";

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
        let (config, out) = (self.input.load(games)?, self.input.out());
        config.check_playable()?;
        check_shardable(&config)?;
        let program = std::env::current_exe()
            .map_err(|cause| Error::failed(format!("cannot find this program: {cause}")))?;
        let job = Folder::unused_name(&out, JOB_STEM);
        let plan = Plan::new(&program, &out, &job, self.shards)?;
        if self.dry_run {
            return self.print_scripts(&plan).map(|()| Status::DONE);
        }
        if !cluster::has_sbatch() {
            return Err(self.without_slurm(&out));
        }

        let retired = self.prepare(&config, &out, &job)?;
        let submitted = cluster::submit(&plan, &self.sbatch, self.wait).inspect_err(|_| {
            Folder::open(&out, Kind::Run)
                .iter()
                .for_each(|folder| folder.restore_reports(&retired));
        })?;
        let (shards, array, merge) =
            (counted(self.shards, "shard"), &submitted.array_id, &submitted.merge_id);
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

    /// Gives the job a snapshot of the config and of all that is already played, so that its
    /// tasks divide only the rest.
    fn prepare(&self, config: &Config, out: &Path, job: &Path) -> Result<Retired> {
        let manifest = Manifest::new(&config.snapshot, Some(self.shards));
        let load = |folder: &Folder| {
            Ok(folder
                .load(STREAM_VERSION, &mut output::warn)?
                .map(|stored| stored.ledger)
                .unwrap_or_default())
        };
        let folder = Folder::open(out, Kind::Run)?;
        let mut played: Ledger = load(&folder)?;
        for path in (1..=limits::SHARDS.most())
            .map(|index| Plan::shard_folder(out, index))
            .filter(|path| path.is_dir())
        {
            let shard = Folder::open(&path, Kind::Run)?;
            let ledger = load(&shard)?;
            // Should its task never start, the merge must find it unfinished and not of another config.
            shard.save(&manifest, &ledger)?;
            played.absorb(&ledger);
        }
        Folder::open(job, Kind::Run)?.save(&manifest, &played)?;
        folder.make_way_for_reports(&mut output::warn)?;
        folder.retire_reports(&mut output::warn)
    }

    fn print_scripts(&self, plan: &Plan) -> Result<()> {
        let arguments: String = self
            .sbatch
            .iter()
            .map(|word| format!(" {}", quoted(&printable(&word.to_string_lossy()))))
            .collect();
        output::print(&format!(
            "# sbatch{arguments} shards.sh\n{}\n# sbatch{arguments} --dependency=afterany:SHARDS_JOB merge.sh\n{}",
            plan.array_script(),
            plan.merge_script()
        ))
    }

    fn without_slurm(&self, out: &Path) -> Error {
        let word = |path: &Path| quoted(&printable(&path.to_string_lossy())).into_owned();
        let overrides = self.input.overrides();
        let flags = [("trials", overrides.trials), ("seed", overrides.seed)].into_iter();
        let flags: String =
            flags.filter_map(|(flag, value)| Some(format!(" --{flag} {}", value?))).collect();
        let (config, count) = (word(&self.input.config), self.shards);
        let line = |index| match index {
            4 if count > 8 => Some("...\n".to_owned()),
            4.. if count > 8 && index < count => None,
            _ => Some(format!(
                "oddsworks run {config}{flags} --shard {index}/{count} --out {}\n",
                word(&Plan::shard_folder(out, index))
            )),
        };
        let (shards, out) = ((1..=count).filter_map(line).collect::<String>(), word(out));
        Error::failed("sbatch is not on the PATH, so there is no Slurm to submit to")
            .help(format!("run the shards on any machines, then merge them:\n{shards}oddsworks merge {out}/shards/* --out {out}"))
    }
}
