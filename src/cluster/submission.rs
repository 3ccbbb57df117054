//! Gets an output folder ready for a cluster, and queues its jobs.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, thread};

use oddsworks_core::engine::{Ledger, Progress};
use oddsworks_core::error::{Error, Result};
use oddsworks_core::limits;
use oddsworks_core::study::Options;
use oddsworks_core::text::printable;

use super::arguments::{Arguments, is_set};
use super::scripts::{Plan, quoted};
use super::slurm::{self, ARRAY_VARIABLE, Queued, WAIT_VARIABLE};
use crate::config::Config;
use crate::runner::{Supervisor, Watch, check_shardable};
use crate::store::{Folder, Kind, Manifest, Retired};

const JOB_STEM: &str = "slurm/job";
const POLL: Duration = Duration::from_millis(50);
/// A network file system may take some seconds to show another node's file.
const POLLS_FOR_A_FILE: usize = 100;

/// What the user asks of the cluster.
pub struct SubmitOptions {
    /// This program, as the nodes start it.
    pub program: PathBuf,
    pub shards: u64,
    pub at_once: Option<u64>,
    pub wait: bool,
    pub sbatch: Vec<OsString>,
}

/// A submission is checked when it is made, and writes nothing until it plays its pilot or is queued.
pub struct Submission {
    config: Config,
    out: PathBuf,
    /// This folder holds the submission's snapshot, scripts and logs.
    pub job: PathBuf,
    plan: Plan,
    arguments: Arguments,
}

/// How the merge job ended.
pub struct Merged {
    pub status: u8,
    pub log: String,
}

impl Submission {
    pub fn new(config: Config, out: &Path, options: SubmitOptions) -> Result<Self> {
        config.check_playable()?;
        let mut arguments = Arguments::parse(&options.sbatch, options.shards)?;
        arguments.wait |= options.wait || env::var(WAIT_VARIABLE).is_ok_and(|value| is_set(&value));
        let job = Folder::unused_name(out, JOB_STEM);
        let mut plan = Plan::new(&options.program, out, &job, options.shards)?;
        plan.at_once = options.at_once.into_iter().chain(arguments.at_once).min();
        Ok(Self { config, out: out.into(), job, plan, arguments })
    }

    /// Both scripts, each under the command that would queue it.
    pub fn scripts(&self) -> String {
        let clusters = slurm::clusters_option(self.arguments.clusters.as_ref());
        let words = self.arguments.passed.iter().map(word).chain(clusters.iter().map(word));
        let arguments: String = words.map(|word| format!(" {word}")).collect();
        format!(
            "# sbatch{arguments} shards.sh\n{}\n# sbatch{arguments} --dependency=afterany:SHARDS_JOB merge.sh\n{}",
            self.plan.array_script().text,
            self.plan.merge_script().text
        )
    }

    /// Without Slurm, the error gives the commands that do the same with the config at `path`.
    pub fn check_slurm(&self, path: &Path) -> Result<()> {
        if slurm::has_sbatch() {
            return Ok(());
        }
        check_shardable(&self.config).map_err(|error| error.about("without sbatch on the PATH"))?;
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

    /// Plays the pilot on this machine, into the output folder. It decides the trials that the
    /// shards will divide. Returns `None` if the config has no precision target.
    pub fn play_pilot(&self, options: &Options, watch: Watch) -> Result<Option<Progress>> {
        let play = || Supervisor::pilot(self.config.clone(), &self.out, options, watch);
        self.config.has_target().then(play).transpose()
    }

    pub fn queue(&self, warn: &mut dyn FnMut(String)) -> Result<Queued> {
        if env::var_os(ARRAY_VARIABLE).is_some() {
            warn(format!("{ARRAY_VARIABLE} is ignored: --shards and --at-once set the array"));
        }
        let retired = self.prepare(warn)?;
        slurm::queue(&self.plan, &self.arguments).inspect_err(|_| {
            if let Ok(folder) = Folder::open(&self.out, Kind::Run) {
                folder.restore_reports(&retired);
            }
        })
    }

    /// Waits for the merge, if that was asked for. Giving up leaves the jobs as they are.
    pub fn wait(&self, mut queued: Queued, gives_up: impl Fn() -> bool) -> Result<Option<Merged>> {
        if !self.arguments.wait {
            let _ = queued.sbatch.wait();
            return Ok(None);
        }
        let pause = || {
            thread::sleep(POLL);
            if gives_up() { Err(Error::cancelled("the wait was cancelled")) } else { Ok(()) }
        };
        while matches!(queued.sbatch.try_wait(), Ok(None)) {
            pause().inspect_err(|_| drop(queued.sbatch.kill()))?;
        }
        let read = |name| fs::read_to_string(self.plan.job_file(name)).unwrap_or_default();
        for _ in 0..POLLS_FOR_A_FILE {
            if let Ok(status) = read("merge.status").trim().parse() {
                return Ok(Some(Merged { status, log: read("merge.log") }));
            }
            pause()?;
        }
        Err(Error::failed("the merge job ended without merging")
            .help(format!("see the logs in {}, then submit again", self.job.display())))
    }

    /// Gives the job a snapshot of the config and of all that is already played, so that its
    /// tasks divide only the rest.
    fn prepare(&self, warn: &mut dyn FnMut(String)) -> Result<Retired> {
        let manifest = Manifest::new(&self.config, Some(self.plan.shards));
        let mut load = |folder: &Folder| -> Result<Ledger> {
            let stored = folder.load(&self.config, warn)?;
            Ok(stored.map(|stored| stored.ledger).unwrap_or_default())
        };
        let folder = Folder::open(&self.out, Kind::Run)?;
        folder.check_inputs_are_safe(&self.config.paths)?;
        let mut played = load(&folder)?;
        let shards = (1..=limits::SHARDS.max()).map(|index| Plan::shard_folder(&self.out, index));
        for path in shards.filter(|path| path.is_dir()) {
            let shard = Folder::open(&path, Kind::Run)?;
            let ledger = load(&shard)?;
            // If its task never starts, the merge must find the shard unfinished, and not of
            // another config.
            shard.save(&manifest, &ledger)?;
            played.absorb(&ledger);
        }
        Folder::open(&self.job, Kind::Run)?.save(&manifest, &played)?;
        folder.make_way_for_reports(warn)?;
        folder.retire_reports(warn)
    }
}

/// `text` as one word that is safe to show, and to paste into a shell.
fn word(text: impl AsRef<OsStr>) -> String {
    quoted(&printable(&text.as_ref().to_string_lossy())).into_owned()
}
