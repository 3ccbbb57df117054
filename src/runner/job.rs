//! The kinds of job: a run, a shard of one, a convergence study or a merge.

use std::path::{Path, PathBuf};

use oddsworks_core::engine::{Engine, Ledger, Shard};
use oddsworks_core::error::{Error, Result};
use oddsworks_core::study::{Experiment, Rounds, Study, converge, estimate, estimate_from};

use super::report::Results;
use crate::Estimates;
use crate::config::Config;
use crate::games::Games;
use crate::store::{Gathered, Kind, Manifest, Stored};

/// All that a command such as `oddsworks run` does. It is checked when it is made, and nothing is
/// played or written until [`execute`](Self::execute).
///
/// ```
/// use std::ops::ControlFlow;
/// use oddsworks::{Config, Event, Job, Options, Verdict};
///
/// let config = Config::load("configs/ladder-fairness.toml")?;
/// let report = Job::run(config)?.execute(&Options::default(), |event| {
///     if let Event::Progress(progress) = event {
///         eprintln!("{:.0}%", 100.0 * progress.share());
///     }
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(report.verdict(), Verdict::Ok);
/// # Ok::<(), oddsworks::Error>(())
/// ```
pub struct Job {
    pub(super) config: Config,
    pub(super) task: Task,
    pub(super) folder: Option<PathBuf>,
    pub(super) is_fresh: bool,
}

pub(super) enum Task {
    Run,
    /// The shards divide among them what `elsewhere` lacks.
    Shard {
        shard: Shard,
        elsewhere: Ledger,
    },
    Converge(Study),
    Merge(Box<Gathered>),
}

impl Job {
    /// Plays, solves and audits every experiment of a [`Config`], or those that a program made.
    ///
    /// # Errors
    /// Fails if a game would practically never end, or its counts could overflow.
    pub fn run(config: impl Into<Config>) -> Result<Self, Error> {
        let config = config.into();
        config.check_playable()?;
        Ok(Self::new(config, Task::Run))
    }

    /// Plays part `index` of `count`, from 1, into a [`folder`](Self::folder) for [`merge`](Self::merge).
    ///
    /// # Errors
    /// Fails in the same cases as [`run`](Self::run), and if there is no such part or the config
    /// has a precision target.
    pub fn shard(config: impl Into<Config>, index: u64, count: u64) -> Result<Self, Error> {
        let config = config.into();
        let shard = Shard::new(index, count)?;
        config.check_playable()?;
        check_shardable(&config)?;
        Ok(Self::new(config, Task::Shard { shard, elsewhere: Ledger::default() }))
    }

    /// Studies how errors and intervals behave as trials grow, with this many `replicates` at each count.
    ///
    /// # Errors
    /// Fails in the same cases as [`run`](Self::run), and if the study is past a stated limit.
    pub fn converge(config: impl Into<Config>, replicates: u64) -> Result<Self, Error> {
        let config = config.into();
        config.check_playable()?;
        let study = Study::new(config.experiments(), replicates)?;
        Ok(Self::new(config, Task::Converge(study)))
    }

    /// Joins the counts in `folders`, whose config may name any of `games`.
    ///
    /// # Errors
    /// Fails if the folders are of different configs, or some shard is missing or damaged.
    pub fn merge(games: &Games, folders: &[PathBuf]) -> Result<Self, Error> {
        let gathered = Gathered::read(games, folders)?;
        gathered.check_complete()?;
        Ok(Self::new(gathered.config.clone(), Task::Merge(gathered.into())))
    }

    /// One shard of the job that `submit` left in `prepared`.
    pub(crate) fn task(games: &Games, prepared: &Path, shard: Shard) -> Result<Self> {
        let unfit = || {
            let message =
                format!("{} holds no job for this version of the program", prepared.display());
            Error::failed(message).help("submit again")
        };
        let Stored { manifest, ledger: elsewhere } = Stored::read(prepared)?.ok_or_else(unfit)?;
        let config = games.restore(&manifest.config)?;
        if Manifest::new(&config, None).catalog.difference(&manifest.catalog).is_some() {
            return Err(unfit());
        }
        Ok(Self::new(config, Task::Shard { shard, elsewhere }))
    }

    fn new(config: Config, task: Task) -> Self {
        Self { config, task, folder: None, is_fresh: false }
    }

    /// Resumes from the counts in this folder, saves to it as the work goes on, and writes the
    /// reports to it. Without one, nothing is written.
    #[must_use]
    pub fn folder(self, path: impl Into<PathBuf>) -> Self {
        Self { folder: Some(path.into()), ..self }
    }

    /// Discards the counts that the folder holds.
    #[must_use]
    pub fn fresh(self) -> Self {
        Self { is_fresh: true, ..self }
    }

    pub(super) fn manifest(&self) -> Manifest {
        Manifest::new(&self.config, self.task.shard().map(|shard| shard.count))
    }
}

impl Task {
    pub(super) fn command(&self) -> &'static str {
        match self {
            Self::Run | Self::Shard { .. } => "run",
            Self::Converge(_) => "converge",
            Self::Merge(_) => "merge",
        }
    }

    pub(super) fn kind(&self) -> Kind {
        if matches!(self, Self::Converge(_)) { Kind::Converge } else { Kind::Run }
    }

    pub(super) fn shard(&self) -> Option<Shard> {
        let Self::Shard { shard, .. } = self else { return None };
        Some(*shard)
    }

    pub(super) fn work(self, config: &Config, engine: &Engine) -> Result<Results> {
        let experiments = config.experiments();
        match self {
            Self::Run => estimate(experiments, engine)
                .map(|outcomes| Results::Estimates(Estimates { outcomes })),
            Self::Merge(gathered) => {
                estimate_from(experiments, engine.cancelled(), |requests| gathered.counts(requests))
                    .map(|outcomes| Results::Estimates(Estimates { outcomes }))
            }
            Self::Converge(study) => converge(&study, engine).map(Results::Convergence),
            Self::Shard { shard, elsewhere } => {
                let rounds = rounds_in(&elsewhere, experiments)?;
                let missing = rounds.missing_from(&elsewhere);
                engine.play(&shard.share(&missing)).map(|_| Results::Shard(shard))
            }
        }
    }
}

/// Plays every pilot to its end, after which the trials of each first look are known.
pub(super) fn play_pilots(experiments: &[Experiment], engine: &Engine) -> Result<()> {
    loop {
        let rounds = rounds_in(&engine.snapshot(), experiments)?;
        let mut requests = rounds.requests();
        requests.retain(|request| request.series.is_pilot());
        if requests.is_empty() {
            return Ok(());
        }
        engine.play(&requests)?;
    }
}

pub(super) fn rounds_in<'a>(ledger: &Ledger, experiments: &'a [Experiment]) -> Result<Rounds<'a>> {
    Rounds::after(experiments, |request| ledger.total(request.series.key(), &request.trials).ok())
}

/// When to stop depends on every shard's counts, which no one shard has.
pub fn check_shardable(config: &Config) -> Result<()> {
    let mut experiments = config.experiments().iter();
    let Some((experiment, key)) =
        experiments.find_map(|each| Some((each, each.settings.stopping_key()?)))
    else {
        return Ok(());
    };
    let target = experiment.settings.target().filter(|_| experiment.settings.focus.is_empty());
    let trials = target.and_then(|target| target.trials_for_any_chance());
    let help = match trials {
        Some(trials) => {
            format!("replace it with `trials = {trials}`, which is enough whatever the chances are")
        }
        None => "replace it with a number of `trials`".into(),
    };
    let help = format!("{help}; on Slurm, `submit` takes the config as it is");
    Err(experiment
        .locate_error(Error::input(format!("{key} cannot be split into shards")).help(help)))
}
