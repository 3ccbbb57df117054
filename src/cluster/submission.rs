//! Gets an output folder ready for a cluster, and queues its jobs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::scripts::{Plan, quoted};
use super::slurm::{self, Submitted};
use crate::config::Config;
use crate::engine::{Ledger, STREAM_VERSION};
use crate::error::{Error, Result};
use crate::limits;
use crate::runner::check_shardable;
use crate::store::{Folder, Kind, Manifest, Retired};
use crate::text::printable;

const JOB_STEM: &str = "slurm/job";

/// It is checked when it is made, and nothing is written until [`queue`](Self::queue).
pub struct Submission {
    config: Config,
    out: PathBuf,
    /// Holds this submission's snapshot, scripts and logs.
    pub job: PathBuf,
    pub plan: Plan,
    arguments: Vec<OsString>,
}

impl Submission {
    pub fn new(config: Config, out: &Path, shards: u64, arguments: Vec<OsString>) -> Result<Self> {
        config.check_playable()?;
        check_shardable(&config)?;
        let program = std::env::current_exe()
            .map_err(|cause| Error::failed(format!("cannot find this program: {cause}")))?;
        let job = Folder::unused_name(out, JOB_STEM);
        let plan = Plan::new(&program, out, &job, shards)?;
        Ok(Self { config, out: out.into(), job, plan, arguments })
    }

    /// Both scripts, each under the command that would queue it.
    pub fn scripts(&self) -> String {
        let arguments: String =
            self.arguments.iter().map(|argument| format!(" {}", word(argument))).collect();
        format!(
            "# sbatch{arguments} shards.sh\n{}\n# sbatch{arguments} --dependency=afterany:SHARDS_JOB merge.sh\n{}",
            self.plan.array_script(),
            self.plan.merge_script()
        )
    }

    /// Without Slurm, the error gives the commands that do the same with the config at `path`.
    pub fn check_slurm(&self, path: &Path) -> Result<()> {
        if slurm::has_sbatch() {
            return Ok(());
        }
        let overrides = self.config.snapshot.overrides;
        let flags = [("trials", overrides.trials), ("seed", overrides.seed)].into_iter();
        let flags: String =
            flags.filter_map(|(flag, value)| Some(format!(" --{flag} {}", value?))).collect();
        let config = word(path);
        let count = self.plan.shards;
        let line = |index| match index {
            4 if count > 8 => Some("...\n".to_owned()),
            4.. if count > 8 && index < count => None,
            _ => Some(format!(
                "oddsworks run {config}{flags} --shard {index}/{count} --out {}\n",
                word(Plan::shard_folder(&self.out, index))
            )),
        };
        let shards: String = (1..=count).filter_map(line).collect();
        let out = word(&self.out);
        Err(Error::failed("sbatch is not on the PATH, so there is no Slurm to submit to")
            .help(format!("run the shards on any machines, then merge them:\n{shards}oddsworks merge {out}/shards/* --out {out}")))
    }

    pub fn queue(&self, wait: bool, warn: &mut dyn FnMut(String)) -> Result<Submitted> {
        let retired = self.prepare(warn)?;
        slurm::submit(&self.plan, &self.arguments, wait).inspect_err(|_| {
            if let Ok(folder) = Folder::open(&self.out, Kind::Run) {
                folder.restore_reports(&retired);
            }
        })
    }

    /// Gives the job a snapshot of the config and of all that is already played, so that its
    /// tasks divide only the rest.
    fn prepare(&self, warn: &mut dyn FnMut(String)) -> Result<Retired> {
        let manifest = Manifest::new(&self.config.snapshot, Some(self.plan.shards));
        let mut load = |folder: &Folder| -> Result<Ledger> {
            let stored = folder.load(STREAM_VERSION, warn)?;
            Ok(stored.map(|stored| stored.ledger).unwrap_or_default())
        };
        let folder = Folder::open(&self.out, Kind::Run)?;
        let mut played = load(&folder)?;
        let shards = (1..=limits::SHARDS.most()).map(|index| Plan::shard_folder(&self.out, index));
        for path in shards.filter(|path| path.is_dir()) {
            let shard = Folder::open(&path, Kind::Run)?;
            let ledger = load(&shard)?;
            // Should its task never start, the merge must find it unfinished and not of another config.
            shard.save(&manifest, &ledger)?;
            played.absorb(&ledger);
        }
        Folder::open(&self.job, Kind::Run)?.save(&manifest, &played)?;
        folder.make_way_for_reports(warn)?;
        folder.retire_reports(warn)
    }
}

/// `text` as one word that is safe to show, and to paste into a shell.
fn word(text: impl AsRef<std::ffi::OsStr>) -> String {
    quoted(&printable(&text.as_ref().to_string_lossy())).into_owned()
}
