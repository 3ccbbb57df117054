//! Reads TOML and users' files into validated experiments.

mod baseline;
mod decision;
mod experiment;
mod focus;
mod keys;
mod rare;
mod schema;
mod seek;
mod sweep;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::{Source, choose};
use oddsworks_core::limits;
use oddsworks_core::parallel;
use oddsworks_core::study::{Experiment, check_names};
use oddsworks_core::value::{Inputs, Table, Value};
use oddsworks_core::value::{Overrides, Snapshot};
use toml::de::{DeTable, DeValue};

use crate::games::Games;

pub use schema::schema;

/// A validated config: the experiments that it expands to.
///
/// ```
/// let config = oddsworks::Config::parse(
///     r#"
///     [[experiment]]
///     name = "grime"
///     game = "dice"
///     set = "grime"
///     sweep.count = [1, 2]
///     "#,
/// )?;
/// assert_eq!(config.experiments().len(), 2);
/// # Ok::<(), oddsworks::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Config {
    experiments: Vec<Experiment>,
    pub(crate) games: Games,
    notes: Vec<String>,
    warnings: Vec<String>,
    /// The same warnings, with their places.
    pub(crate) slips: Vec<Error>,
    pub(crate) snapshot: Snapshot,
    /// The canonical paths of the files that it was read from.
    pub(crate) paths: Vec<PathBuf>,
}

impl Config {
    /// Reads the config at `path`, and the files it names.
    ///
    /// # Errors
    /// Fails if a file cannot be read, is wrong, or asks for more than a stated limit.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Games::default().load(path)
    }

    /// Reads a config from its text. Paths in it are relative to the current directory.
    ///
    /// # Errors
    /// Fails in the same cases as [`load`](Self::load).
    pub fn parse(text: &str) -> Result<Self> {
        Games::default().parse(text)
    }

    /// One experiment for each point of each sweep, in the order written.
    pub fn experiments(&self) -> &[Experiment] {
        &self.experiments
    }

    /// The config with these in place of its own values, swept ones too, as `--trials` and `--seed` do.
    ///
    /// # Errors
    /// Fails if `trials` is past its limit.
    pub fn overriding(mut self, trials: Option<u64>, seed: Option<u64>) -> Result<Self> {
        if trials.or(seed).is_none() {
            return Ok(self);
        }
        trials.map(|trials| limits::TRIALS.check(trials)).transpose()?;
        if self.snapshot.is_empty() {
            for Experiment { settings, .. } in &mut self.experiments {
                settings.trials = trials.or(settings.trials);
                settings.seed = seed.unwrap_or(settings.seed);
            }
            return Ok(self);
        }
        let earlier = self.snapshot.overrides;
        let overrides =
            Overrides { trials: trials.or(earlier.trials), seed: seed.or(earlier.seed) };
        let config = self.games.restore(&Snapshot { overrides, ..self.snapshot })?;
        Ok(Self { paths: self.paths, ..config })
    }

    /// Whether the numbers in the CSVs' `column` for a swept key can only be whole. A chance may
    /// happen to be 0 or 1 in every row, so the cells do not tell.
    pub fn sweeps_whole_numbers(&self, column: &str) -> bool {
        let swept = self.experiments.iter().flat_map(|each| &each.swept);
        let sought = self.experiments.iter().flat_map(|each| &each.settings.seek);
        let keys =
            swept.map(|it| (&it.key, it.is_whole)).chain(sought.map(|it| (&it.key, it.is_whole)));
        let mut keys = keys.filter(|(key, _)| ***key == *column).peekable();
        keys.peek().is_some() && keys.all(|(_, is_whole)| is_whole)
    }

    /// What the readers ignored or assumed, each with its file and line.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What is probably a slip in a program, each with its file and line.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The `experiments` that a tallies file describes, and the config that they came from.
    pub(crate) fn stored(experiments: Vec<Experiment>, games: &Games, snapshot: Snapshot) -> Self {
        Self { games: games.clone(), snapshot, ..experiments.into() }
    }

    /// Whether the counts of some experiment decide how many trials it plays.
    pub(crate) fn has_target(&self) -> bool {
        self.experiments.iter().any(|each| each.settings.stopping_key().is_some())
    }

    /// Refuses what `solve` could answer but `run` could not.
    pub(crate) fn check_playable(&self) -> Result<()> {
        parallel::try_map(&self.experiments, Experiment::check_playable)?;
        let far_end = |each: &Experiment| match &each.settings.seek {
            Some(seek) => each.at(seek.to)?.check_playable(),
            None => Ok(()),
        };
        parallel::try_map(&self.experiments, far_end)?;
        check_names(&self.experiments)
    }
}

impl From<Vec<Experiment>> for Config {
    /// A config of experiments that a program made, for a [`Job`](crate::Job).
    fn from(experiments: Vec<Experiment>) -> Self {
        Self {
            experiments,
            games: Games::default(),
            notes: Vec::new(),
            warnings: Vec::new(),
            slips: Vec::new(),
            snapshot: Snapshot::default(),
            paths: Vec::new(),
        }
    }
}

impl From<Experiment> for Config {
    fn from(experiment: Experiment) -> Self {
        vec![experiment].into()
    }
}

/// A callback for an `[[experiment]]` that cannot be read. If it fails, so does the whole config.
type OnRefusal<'a> = &'a mut dyn FnMut(&Value, Error) -> Result<()>;

impl Games {
    /// Reads the config at `path`, which may name any of these games.
    ///
    /// # Errors
    /// Fails in the same cases as [`Config::load`].
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Config> {
        self.load_with(path.as_ref(), Overrides::default())
    }

    /// Reads a config from its text. Paths in it are relative to the current directory.
    ///
    /// # Errors
    /// Fails in the same cases as [`Config::load`].
    pub fn parse(&self, text: &str) -> Result<Config> {
        self.load_from("config", text.as_bytes(), Overrides::default())
    }

    pub(crate) fn load_with(&self, path: &Path, overrides: Overrides) -> Result<Config> {
        let source = Source::open(path, limits::INPUT_MEBIBYTES)?;
        let inputs = Inputs::in_folder(path.parent().unwrap_or(path));
        let mut config = self.read(source, inputs, overrides)?;
        config.paths.extend(path.canonicalize());
        Ok(config)
    }

    /// Paths in the config are relative to the current directory.
    pub(crate) fn load_from(
        &self,
        name: &str,
        reader: impl Read,
        overrides: Overrides,
    ) -> Result<Config> {
        let source = Source::read(name.into(), reader, limits::INPUT_MEBIBYTES)?;
        self.read(source, Inputs::in_folder(Path::new("")), overrides)
    }

    pub(crate) fn restore(&self, snapshot: &Snapshot) -> Result<Config> {
        self.restore_or(snapshot, &mut |_, error| Err(error))
    }

    /// The experiments of a stored config that can still be read, and the names of the others.
    pub(crate) fn restore_in_part(&self, snapshot: &Snapshot) -> (Vec<Experiment>, Vec<Arc<str>>) {
        let mut refused = Vec::new();
        let config = self.restore_or(snapshot, &mut |table, _| {
            refused.push(experiment::written_name(table));
            Ok(())
        });
        (config.map(|config| config.experiments).unwrap_or_default(), refused)
    }

    fn restore_or(&self, snapshot: &Snapshot, on_refusal: OnRefusal) -> Result<Config> {
        let source = Source::new(&snapshot.name, &snapshot.text);
        let inputs = Inputs::stored(snapshot.files.clone());
        self.read_or(source, inputs, snapshot.overrides, on_refusal)
    }

    /// A commented config with an experiment of `game`, or of every game.
    pub(crate) fn template(&self, game: Option<&str>) -> Result<String> {
        let chosen = game.map(|game| choose("game", game, &self.names())).transpose()?;
        let games = chosen.map_or(&self.0[..], |index| &self.0[index..=index]);
        let experiments = games.iter().map(|game| game.template);
        Ok(Vec::from_iter([include_str!("settings.toml")].into_iter().chain(experiments))
            .join("\n"))
    }

    fn read(&self, source: Source, inputs: Inputs, overrides: Overrides) -> Result<Config> {
        self.read_or(source, inputs, overrides, &mut |_, error| Err(error))
    }

    fn read_or(
        &self,
        source: Source,
        inputs: Inputs,
        overrides: Overrides,
        on_refusal: OnRefusal,
    ) -> Result<Config> {
        source.locate(0, limits::CONFIG_VALUES.check(source.text.matches([',', '[']).count()))?;
        let document =
            DeTable::parse(&source.text).map_err(|error| syntax_error(&source, &error))?;
        let inputs = Arc::new(inputs);
        inputs.keep_notes(&source);
        let copy = source.share();
        let root = Value::root(copy, inputs.clone(), &DeValue::Table(document.into_inner()));
        let top = Table::of(&root, &keys::top_level())?;
        let mut reader = experiment::Reader::new(self, &top, overrides)?;

        let tables = top.get("experiment").map_or(&[][..], Value::items);
        if tables.is_empty() {
            let help = "add an [[experiment]] table; `oddsworks init` prints one to start from";
            let end = source.text.trim_end().len();
            return Err(source.error(end, "the config has no experiments").help(help));
        }
        for table in tables {
            let before = reader.experiments.len();
            if let Err(error) = reader.read(table) {
                reader.experiments.truncate(before);
                on_refusal(table, error)?;
            }
        }

        let Source { name, text, .. } = source;
        Ok(Config {
            experiments: reader.experiments,
            games: self.clone(),
            notes: inputs.notes(),
            warnings: inputs.warnings().iter().map(Error::on_one_line).collect(),
            slips: inputs.warnings(),
            paths: inputs.paths().iter().flat_map(|path| path.canonicalize()).collect(),
            snapshot: Snapshot {
                name,
                text: text.to_string(),
                files: inputs.texts(),
                overrides,
                ..Snapshot::default()
            },
        })
    }
}

fn syntax_error(source: &Source, error: &toml::de::Error) -> Error {
    let offset = error.span().map_or(0, |span| span.start);
    let line = source.place(offset).excerpt;
    if error.message().contains("recurs") {
        return source.error(offset, "lists and tables nest deeper than the limit of 80 levels");
    }
    let error = source.error(offset, format!("this is not valid TOML: {}", error.message()));
    if line.contains(['“', '”', '‘', '’']) {
        error.help("use straight quotes (\") in place of curly ones")
    } else if line.contains('\\') {
        error.help("write paths with `/`, or in 'single quotes'")
    } else if line.contains(['%', '/']) {
        error.help("percentages, fractions and paths go in quotes, like \"45%\" or \"9/20\"")
    } else {
        error
    }
}
