//! What `run`, `converge` and `merge` share: the folder, checkpoints, signals and the closing lines.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use rayon::ThreadPool;

use super::options::Machine;
use super::{Status, output};
use crate::config::Config;
use crate::engine::{Engine, Ledger, Progress, Shard};
use crate::error::{Error, Result};
use crate::report::{self, Record};
use crate::simd::CpuPath;
use crate::store::{FORMAT_VERSION, Folder, Kind, Manifest};
use crate::study::{Outcome, Verdict, thread_pool};
use crate::text::{counted, duration, grouped, rounded};

/// Leaves time to write within the promised two seconds.
const SAVE_EVERY: Duration = Duration::from_millis(1_500);
const TICK: Duration = Duration::from_millis(50);
const BAR_STEPS: u64 = 1_000;

pub struct Job {
    command: &'static str,
    config: Arc<Config>,
    folder: Arc<Folder>,
    pub manifest: Manifest,
    pub ledger: Ledger,
    pub shard: Option<Shard>,
    path: CpuPath,
    pool: ThreadPool,
    quiet: bool,
    interrupted: Arc<AtomicBool>,
}

/// What the work gets to use.
pub struct Workshop {
    pub config: Arc<Config>,
    pub engine: Arc<Engine>,
    pub folder: Arc<Folder>,
}

/// What the work has to say once its reports are staged.
pub struct Ending {
    status: Status,
    summary: String,
    warnings: Vec<String>,
    /// A word, a colon and the rest.
    sentence: String,
}

impl Ending {
    pub fn of(outcomes: &[&Outcome], summary: String) -> Self {
        let verdict = report::verdict(outcomes);
        let status = match verdict.verdict {
            Verdict::Mismatch => Status::MISMATCH,
            _ if verdict.capped => Status::IMPRECISE,
            _ => Status::DONE,
        };
        Self { status, summary, warnings: report::warnings(outcomes), sentence: verdict.sentence }
    }

    pub fn of_shard(shard: Shard) -> Self {
        let sentence = format!("done: shard {shard} is ready for `oddsworks merge`");
        Self { status: Status::DONE, summary: String::new(), warnings: Vec::new(), sentence }
    }
}

impl Job {
    /// Takes the folder `out`, and the tallies in it that are of the manifest's stream.
    pub fn open(
        (command, kind): (&'static str, Kind),
        config: Config,
        mut manifest: Manifest,
        out: &Path,
        machine: &Machine,
    ) -> Result<Self> {
        let (path, pool) = (machine.path()?, thread_pool(machine.threads())?);
        let interrupted = catch_signals()?;
        let folder = Folder::open(out, kind)?;
        let mut ledger = Ledger::default();
        if let Some(stored) = folder.load(manifest.stream, output::warn)? {
            manifest.remember(stored.manifest);
            ledger = stored.ledger;
        }
        let (config, folder) = (Arc::new(config), Arc::new(folder));
        Ok(Self {
            command,
            config,
            folder,
            manifest,
            ledger,
            shard: None,
            path,
            pool,
            quiet: machine.quiet,
            interrupted,
        })
    }

    /// Forgets what the folder held.
    pub fn start_over(&mut self) {
        self.ledger = Ledger::default();
        self.manifest.shards.iter_mut().for_each(|shards| shards.finished.clear());
    }

    /// The work has threads of its own, so that a signal or a full disk can end the process
    /// without waiting for a long block or a solver.
    pub fn run(
        mut self,
        work: impl FnOnce(&Workshop) -> Result<Ending> + Send + 'static,
    ) -> Result<Status> {
        let engine = Arc::new(Engine::new(self.path, std::mem::take(&mut self.ledger)));
        let workshop = Workshop {
            config: self.config.clone(),
            engine: engine.clone(),
            folder: self.folder.clone(),
        };
        let (sender, receiver) = mpsc::channel();
        let bar = if self.quiet { ProgressBar::hidden() } else { output::progress_bar(BAR_STEPS) };
        let ending = self.folder.retire_reports().and_then(|()| {
            self.pool.spawn(move || drop(sender.send(work(&workshop))));
            self.supervise(&engine, &receiver, &bar)
        });
        bar.finish_and_clear();
        match ending.inspect_err(|_| self.folder.restore_reports())? {
            Some((ending, seconds)) => self.announce(ending, engine.progress(), seconds),
            None => {
                self.folder.discard_partials();
                let (played, folder) =
                    (counted(engine.progress().played, "trial"), self.folder.path.display());
                output::note(&format!(
                    "interrupted: {played} played and kept in {folder}; the same command continues"
                ));
                Ok(Status::INTERRUPTED)
            }
        }
    }

    /// Returns the ending and the seconds it took, or `None` after a signal.
    fn supervise(
        &mut self,
        engine: &Engine,
        receiver: &Receiver<Result<Ending>>,
        bar: &ProgressBar,
    ) -> Result<Option<(Ending, f64)>> {
        let start = Instant::now();
        let (mut last_save, mut saved, mut saving) = (start, None, Duration::ZERO);
        let ending = loop {
            let ended = match receiver.recv_timeout(TICK) {
                Ok(ended) => Some(ended),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => {
                    Some(Err(Error::failed("the work stopped without a result")))
                }
            };
            if let (Some(Ok(_)), Some(shard), Some(shards)) =
                (&ended, self.shard, &mut self.manifest.shards)
            {
                shards.finished.insert(shard.index);
            }
            let (progress, interrupted) =
                (engine.progress(), self.interrupted.load(Ordering::Relaxed));
            let is_due = last_save.elapsed() >= SAVE_EVERY && saved != Some(progress.played);
            if is_due || interrupted || ended.is_some() {
                (last_save, saved) = (Instant::now(), Some(progress.played));
                self.folder.save(&self.manifest, &engine.snapshot())?;
                saving += last_save.elapsed();
            }
            match ended {
                Some(ending) => break ending?,
                None if interrupted => return Ok(None),
                None => show(bar, progress, start.elapsed().as_secs_f64()),
            }
        };
        let record = Record {
            command: self.command,
            config: &self.config,
            format_version: FORMAT_VERSION,
            stream_version: self.manifest.stream,
            path: self.path,
            threads: self.pool.current_num_threads(),
            shard: self.shard,
            seconds: start.elapsed().as_secs_f64(),
            seconds_saving: saving.as_secs_f64(),
            progress: engine.progress(),
        };
        self.folder.stage(Folder::RECORD, |out| record.write(out))?;
        self.folder.publish_reports()?;
        Ok(Some((ending, record.seconds)))
    }

    fn announce(&self, ending: Ending, progress: Progress, seconds: f64) -> Result<Status> {
        if !self.quiet {
            output::print(&ending.summary)?;
        }
        ending.warnings.into_iter().for_each(output::warn);
        if self.quiet {
            return Ok(ending.status);
        }
        if progress.played + progress.reused > 0 {
            let (played, threads) = (
                counted(progress.played, "trial"),
                counted(self.pool.current_num_threads(), "thread"),
            );
            let (time, path, reused) =
                (duration(seconds), self.path.name(), grouped(progress.reused));
            output::print(&format!(
                "played {played} in {time} ({threads}, {path}); reused {reused}\n"
            ))?;
        }
        let (word, rest) = ending.sentence.split_at(ending.sentence.find(':').unwrap_or(0));
        let style = match ending.status {
            Status::MISMATCH => output::BAD,
            Status::DONE if word != "unchecked" => output::GOOD,
            _ => output::DOUBTFUL,
        };
        let file = self.folder.path.join(if self.shard.is_some() {
            self.folder.kind.tallies()
        } else {
            self.folder.kind.csv()
        });
        let page = if self.shard.is_some() { "" } else { " and report.html" };
        output::print_styled(style, word, &format!("{rest}; wrote {}{page}", file.display()))?;
        Ok(ending.status)
    }
}

/// SIGHUP is left alone, so that `nohup` keeps working.
fn catch_signals() -> Result<Arc<AtomicBool>> {
    use signal_hook::consts::signal;
    let register = |signal, flag| {
        signal_hook::flag::register(signal, flag)
            .map_err(|cause| Error::failed(format!("cannot catch signals: {cause}")))
    };
    let interrupted = Arc::new(AtomicBool::new(false));
    register(signal::SIGINT, interrupted.clone())?;
    register(signal::SIGTERM, interrupted.clone())?;
    // Once caught, a file size limit fails the write like a full disk, and does not kill.
    #[cfg(unix)]
    register(signal::SIGXFSZ, Arc::default())?;
    Ok(interrupted)
}

fn show(bar: &ProgressBar, progress: Progress, seconds: f64) {
    let share = progress.work_done / progress.work_planned;
    bar.set_position((share * BAR_STEPS as f64) as u64);
    bar.set_message(match share {
        0.0 => "playing".into(),
        ..0.999_999_9 => {
            let rate = rounded(progress.played as f64 / seconds / 1e6, 3);
            format!(
                "{rate} million trials/s, {} left",
                duration((seconds / share - seconds).max(1.0))
            )
        }
        _ => "solving and writing".into(),
    });
}
