//! TOML and users' files in, validated experiments out.

mod experiment;
mod keys;
mod schema;
mod sweep;

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::de::{DeTable, DeValue};

use crate::contract::{Files, Value};
use crate::error::{Error, Result};
use crate::input::Source;
use crate::limits;
use crate::study::{Experiment, Settings};

pub use experiment::Inputs;
pub use keys::GAMES;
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
    pub(crate) snapshot: Snapshot,
}

/// Everything a config was read from, so that it can be read again anywhere.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub name: String,
    pub text: String,
    /// By the path written in the config.
    pub files: BTreeMap<String, String>,
    pub overrides: Overrides,
}

/// Flags that take the place of the config's values, swept ones too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Overrides {
    pub seed: Option<u64>,
    pub trials: Option<u64>,
}

impl Config {
    /// Reads the config at `path`, and the files it names.
    ///
    /// # Errors
    /// If a file cannot be read, is wrong, or asks for more than a stated limit.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path.as_ref(), Overrides::default())
    }

    /// Reads a config from its text. Paths in it are relative to the current directory.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn parse(text: &str) -> Result<Self> {
        let source = Source::read("config".into(), text.as_bytes(), limits::INPUT_MEBIBYTES)?;
        Self::read(source, Files::in_folder(Path::new("")), Overrides::default())
    }

    /// One experiment for each point of each sweep, in the order written.
    pub fn experiments(&self) -> &[Experiment] {
        &self.experiments
    }

    pub(crate) fn load_with(path: &Path, overrides: Overrides) -> Result<Self> {
        let source = Source::open(path, limits::INPUT_MEBIBYTES)?;
        Self::read(source, Files::in_folder(path.parent().unwrap_or(path)), overrides)
    }

    pub(crate) fn restore(snapshot: &Snapshot) -> Result<Self> {
        let source = Source::new(&snapshot.name, &snapshot.text);
        Self::read(source, Files::stored(snapshot.files.clone()), snapshot.overrides)
    }

    /// Refuses what `solve` could answer but `run` could not, pointing into the file.
    pub(crate) fn check_playable(&self) -> Result<()> {
        self.experiments
            .iter()
            .try_for_each(|each| each.check_playable().map_err(|error| self.place(each, error)))
    }

    /// Points `error` at the table that `experiment` comes from.
    pub(crate) fn place(&self, experiment: &Experiment, error: Error) -> Error {
        error.at(Source::new(&self.snapshot.name, &self.snapshot.text)
            .place(experiment.offset.unwrap_or(0)))
    }

    fn read(source: Source, mut files: Files, overrides: Overrides) -> Result<Self> {
        source.locate(0, limits::CONFIG_VALUES.check(source.text.matches([',', '[']).count()))?;
        let document =
            DeTable::parse(&source.text).map_err(|error| syntax_error(&source, &error))?;
        let document = DeValue::Table(document.into_inner());
        let top = Value::root(&source, &document).table(&keys::top_level())?;
        let defaults = experiment::settings(&top, Settings::default())?;

        let tables = top
            .get("experiment")
            .map_or_else(Vec::new, |all| all.list().unwrap_or_else(|| vec![all.clone()]));
        if tables.is_empty() {
            let offset = top.get("experiment").map_or(source.text.trim_end().len(), Value::offset);
            let help = "add an [[experiment]] table; `oddsworks init` prints one to start from";
            return Err(source.error(offset, "the config has no experiments").help(help));
        }
        let mut reader = experiment::Reader::new(&mut files, defaults, overrides);
        tables.iter().try_for_each(|table| reader.read(table))?;
        let experiments = reader.finish();

        let (name, text) = (source.name.clone(), source.text.clone());
        Ok(Self {
            experiments,
            snapshot: Snapshot { name, text, files: files.into_texts(), overrides },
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
