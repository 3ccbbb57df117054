//! Runs a job to its end: its folder, its checkpoints, progress events and cancellation.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use oddsworks_core::engine::{Engine, Ledger, Progress, Shard};
use oddsworks_core::error::{Error, ErrorKind, Result};
use oddsworks_core::study::Options;
use oddsworks_core::text::{counted, duration};
use rayon::ThreadPool;

use super::job::{Task, play_pilots};
use super::record::RunRecord;
use super::report::Results;
use super::{Job, Report};
use crate::config::Config;
use crate::store::{FORMAT_VERSION, Folder, Kind, Manifest, Retired};

/// This leaves time to write within the promised two seconds.
pub const SAVE_EVERY: Duration = Duration::from_millis(1_500);
pub const ONLY_WHOLE_BLOCKS: &str =
    "is saved only when whole, so stopping or killing the run can lose that much on each thread";
const TICK: Duration = Duration::from_millis(50);

/// What a [`Job`] reports while it works.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// How far it has come.
    Progress(Progress),
    /// Something that the user should know now, such as that a file was set aside.
    Warning(&'a str),
}

/// A callback that gets each event, and cancels the work by returning `Break`.
pub type Watch<'a> = &'a mut dyn FnMut(Event<'_>) -> ControlFlow<()>;

impl Job {
    /// Does the work. `watch` is called on this thread, many times a second, and cancels the job by
    /// returning `Break`. A solver that is at work by then runs to its end in the background.
    ///
    /// # Errors
    /// Fails if the folder is in use or cannot be written, or the job is
    /// [cancelled](crate::ErrorKind::Cancelled). What was played is kept in the folder.
    pub fn execute(
        self,
        options: &Options,
        mut watch: impl FnMut(Event<'_>) -> ControlFlow<()>,
    ) -> Result<Report, Error> {
        Supervisor::run(self, options, &mut watch)
    }
}

pub struct Supervisor<'a> {
    watch: Watch<'a>,
    is_cancelled: bool,
    folder: Option<Folder>,
    /// What the tallies say of their counts. It is empty without a folder.
    manifest: Manifest,
    saving: Duration,
}

impl<'a> Supervisor<'a> {
    fn run(job: Job, options: &Options, watch: Watch<'a>) -> Result<Report> {
        if job.task.shard().is_some() && job.folder.is_none() {
            return Err(Error::input("a shard needs a folder to keep its counts in"));
        }
        let folder =
            job.folder.as_ref().map(|path| Folder::open(path, job.task.kind())).transpose()?;
        folder.iter().try_for_each(|folder| folder.check_inputs_are_safe(&job.config.paths))?;
        let mut supervisor = Self::new(watch, folder, &job);
        let engine = Arc::new(Engine::new(options.path(), supervisor.resume(&job)?));
        let retired: Retired = supervisor.in_folder(Folder::retire_reports)?;
        let result = supervisor.complete(job, options, &engine);
        engine.cancel();
        if result.as_ref().is_err_and(|error| error.kind() != ErrorKind::Cancelled) {
            supervisor.folder.iter().for_each(|folder| folder.restore_reports(&retired));
        }
        result
    }

    /// Adds the pilots of `config` to the tallies in `out`, and writes no reports.
    pub fn pilot(
        config: Config,
        out: &Path,
        options: &Options,
        watch: Watch<'a>,
    ) -> Result<Progress> {
        let job = Job::run(config)?;
        let folder = Folder::open(out, Kind::Run)?;
        folder.check_inputs_are_safe(&job.config.paths)?;
        let mut supervisor = Self::new(watch, Some(folder), &job);
        let engine = Arc::new(Engine::new(options.path(), supervisor.resume(&job)?));
        let work = move |engine: &Engine| play_pilots(job.config.experiments(), engine);
        let ending = supervisor.supervise(&options.pool()?, &engine, None, work);
        engine.cancel();
        ending.map(|()| engine.progress())
    }

    fn new(watch: Watch<'a>, folder: Option<Folder>, job: &Job) -> Self {
        let manifest = if folder.is_some() { job.manifest() } else { Manifest::default() };
        Self { watch, is_cancelled: false, folder, manifest, saving: Duration::ZERO }
    }

    fn tell(&mut self, event: Event<'_>) {
        self.is_cancelled |= (self.watch)(event).is_break();
    }

    /// Does `step` in the folder, if there is one, and passes on its warnings even if it fails.
    fn in_folder<T: Default>(
        &mut self,
        step: impl FnOnce(&Folder, &mut dyn FnMut(String)) -> Result<T>,
    ) -> Result<T> {
        let Some(folder) = &self.folder else { return Ok(T::default()) };
        let mut warnings = Vec::new();
        let result = step(folder, &mut |warning| warnings.push(warning));
        warnings.iter().for_each(|warning| self.tell(Event::Warning(warning)));
        result
    }

    /// The counts to start from.
    fn resume(&mut self, job: &Job) -> Result<Ledger> {
        let stored = self.in_folder(|folder, warn| match job.is_fresh {
            true => folder.check_can_be_replaced(warn).map(|()| None),
            false => folder.load(&job.config, warn),
        })?;
        let mut ledger = Ledger::default();
        if let Some(stored) = stored {
            self.manifest.remember(stored.manifest);
            ledger = stored.ledger;
        }
        let mut warnings: Vec<String> =
            self.folder.iter().filter_map(|folder| folder.lock_warning.clone()).collect();
        if let Task::Merge(gathered) = &job.task {
            ledger.absorb(&gathered.ledger);
            warnings.extend_from_slice(&gathered.warnings);
        }
        warnings.iter().for_each(|warning| self.tell(Event::Warning(warning)));
        Ok(ledger)
    }

    fn complete(&mut self, job: Job, options: &Options, engine: &Arc<Engine>) -> Result<Report> {
        let Job { config, task, .. } = job;
        let command = task.command();
        let shard = task.shard();
        let config = Arc::new(config);
        let pool = options.pool()?;
        let start = Instant::now();
        let results = self.supervise(&pool, engine, shard, {
            let config = config.clone();
            move |engine| task.work(&config, engine)
        })?;
        if let Results::Estimates(estimates) = &results
            && self.manifest.catalog.record_endings(&estimates.outcomes)
        {
            self.save(engine)?;
        }
        let mut report = Report { results, config, progress: engine.progress(), seconds: 0.0 };
        if let Some(folder) = self.folder.as_ref().filter(|_| shard.is_none()) {
            pool.install(|| {
                folder.stage(folder.kind.csv(), |out| report.write_csv(out))?;
                for (name, write) in report.extra_tables() {
                    folder.stage(name, |out| write(&report, out))?;
                }
                folder.stage(Folder::PAGE, |out| out.write_all(report.html().as_bytes()))
            })?;
        }
        report.seconds = start.elapsed().as_secs_f64();
        if let Some(folder) = &self.folder {
            let record = RunRecord {
                command,
                config: &report.config,
                format_version: FORMAT_VERSION,
                path: options.path(),
                threads: pool.current_num_threads(),
                shard,
                seconds: report.seconds,
                seconds_saving: self.saving.as_secs_f64(),
                progress: report.progress,
            };
            folder.stage(Folder::RECORD, |out| record.write(out))?;
        }
        self.in_folder(Folder::publish_reports)?;
        Ok(report)
    }

    fn supervise<T: Send + 'static>(
        &mut self,
        pool: &ThreadPool,
        engine: &Arc<Engine>,
        shard: Option<Shard>,
        work: impl FnOnce(&Engine) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        // The work has threads of its own, so that a cancel or a full disk need not wait for a long
        // block or a solver. A game that panics drops the sender.
        let (sender, receiver) = mpsc::channel();
        pool.spawn({
            let engine = engine.clone();
            move || drop(sender.send(work(&engine)))
        });
        let mut last_save = Instant::now();
        let mut saved = None;
        let mut last_block = Some((0, Instant::now()));
        let ending = loop {
            match receiver.recv_timeout(TICK) {
                Ok(ending) => break ending,
                Err(RecvTimeoutError::Disconnected) => {
                    break Err(Error::failed("the work stopped without a result"));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            let progress = engine.progress();
            self.tell(Event::Progress(progress));
            if self.is_cancelled {
                break Err(self.cancellation(progress));
            }
            match last_block {
                Some((played, _)) if played != progress.played || !progress.is_playing() => {
                    last_block = Some((progress.played, Instant::now()))
                }
                Some((_, time)) if time.elapsed() > 2 * SAVE_EVERY && self.folder.is_some() => {
                    last_block = None;
                    self.tell(Event::Warning(&format!(
                        "a block has taken more than {} and {}",
                        duration(time.elapsed().as_secs_f64()),
                        ONLY_WHOLE_BLOCKS
                    )));
                }
                _ => {}
            }
            if last_save.elapsed() >= SAVE_EVERY && saved != Some(progress.played) {
                last_save = Instant::now();
                saved = Some(progress.played);
                self.save(engine)?;
            }
        };
        if let (Ok(_), Some(shard), Some(shards)) = (&ending, shard, &mut self.manifest.shards) {
            shards.finished.insert(shard.index);
        }
        self.save(engine)?;
        ending
    }

    fn save(&mut self, engine: &Engine) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let start = Instant::now();
        folder.save(&self.manifest, &engine.snapshot())?;
        self.saving += start.elapsed();
        Ok(())
    }

    fn cancellation(&self, progress: Progress) -> Error {
        let played = counted(progress.played, "trial");
        Error::cancelled(match &self.folder {
            Some(folder) => format!("{played} played and kept in {}", folder.path.display()),
            None => format!("cancelled after {played}"),
        })
    }
}
