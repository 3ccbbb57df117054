//! A game with the settings it is played under.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use crate::contract::{Game, Quantity, Setup, Value};
use crate::engine::Series;
use crate::error::{Error, Result};
use crate::limits;
use crate::stats::Target;
use crate::text::shortened;

const DEFAULT_TRIALS: u64 = 1_000_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Settings {
    pub seed: u64,
    pub trials: Option<u64>,
    pub confidence: f64,
    pub exact: bool,
    pub half_width: Option<f64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { seed: 0, trials: None, confidence: 0.95, exact: true, half_width: None }
    }
}

impl Settings {
    pub fn fixed_trials(&self) -> u64 {
        self.trials.unwrap_or(DEFAULT_TRIALS)
    }

    pub fn error_rate(&self) -> f64 {
        1.0 - self.confidence
    }

    pub fn target(&self) -> Option<Target> {
        let cap = self.trials.unwrap_or(limits::TRIALS.most());
        self.half_width.map(|half_width| Target { half_width, error_rate: self.error_rate(), cap })
    }

    pub fn most_trials(&self) -> u64 {
        self.target().map_or(self.fixed_trials(), |target| target.cap)
    }

    /// The trials to expect at most, before any have been played.
    pub fn likely_trials(&self) -> u64 {
        self.target()
            .map_or(self.fixed_trials(), |target| target.trials_for_any_chance().min(target.cap))
    }
}

/// A swept key, with its value at one point.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Swept {
    /// As the CSV's column is named: `KEY`, or `KEY.ENTRY` for one entry of a table.
    pub key: Arc<str>,
    pub cell: String,
}

/// A game and how to play it. Get them from a [`Config`](crate::Config), or wrap a [`Game`].
///
/// The defaults are those of a config: seed 0, a million trials and 95% confidence.
#[derive(Clone)]
pub struct Experiment {
    pub(crate) name: Arc<str>,
    pub(crate) setup: Arc<Setup>,
    pub(crate) settings: Settings,
    pub(crate) swept: Vec<Swept>,
    /// Its table in the config.
    pub(crate) place: Option<Value>,
}

impl Experiment {
    /// An experiment on a game of your own. Its random numbers follow from the seed, `name` and
    /// the game's name.
    pub fn new(name: &str, game: impl Game) -> Self {
        Self {
            name: name.into(),
            setup: Setup::adapting(name, game).into(),
            settings: Settings::default(),
            swept: Vec::new(),
            place: None,
        }
    }

    /// Sets the seed.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Sets the number of trials, or with [`half_width`](Self::half_width) their cap.
    #[must_use]
    pub fn trials(mut self, trials: u64) -> Self {
        self.settings.trials = Some(trials);
        self
    }

    /// Sets the coverage of the intervals, such as 0.99.
    #[must_use]
    pub fn confidence(mut self, confidence: f64) -> Self {
        self.settings.confidence = confidence;
        self
    }

    /// Plays until the interval of every chance is at most twice this wide.
    #[must_use]
    pub fn half_width(mut self, half_width: f64) -> Self {
        self.settings.half_width = Some(half_width);
        self
    }

    /// What goes in the `experiment` column. The points of a sweep share it.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn series(&self) -> Series<'_> {
        Series::new(&*self.setup, self.settings.seed)
    }

    pub(crate) fn swept_value(&self, key: &str) -> Option<&str> {
        self.swept.iter().find(|swept| *swept.key == *key).map(|swept| swept.cell.as_str())
    }

    /// `count = 2, seed = 7`.
    pub(crate) fn point(&self) -> String {
        self.swept
            .iter()
            .map(|Swept { key, cell }| format!("{key} = {}", shortened(cell, 40)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The name, with the point of the sweep if there is one.
    pub(crate) fn title(&self) -> String {
        if self.swept.is_empty() {
            self.name.to_string()
        } else {
            format!("{} ({})", self.name, self.point())
        }
    }

    /// Names the experiment in `error`, and points at it in its config.
    pub(crate) fn blame(&self, error: Error) -> Error {
        let error = error.about(format!("experiment `{}`", self.title()));
        match &self.place {
            Some(place) => place.point_at(error),
            None => error,
        }
    }

    /// Refuses what cannot be played, before any work starts.
    pub(crate) fn check_playable(&self) -> Result<()> {
        let check = || {
            let game = self.setup.game();
            limits::ROWS.check(self.setup.rows)?;
            limits::TRIALS.check(self.settings.fixed_trials())?;
            limits::check_confidence(self.settings.confidence)?;
            if let Some(half_width) = self.settings.half_width {
                limits::check_half_width(half_width)?;
                if !game.quantities().iter().any(Quantity::is_chance) {
                    return Err(Error::input(
                        "half_width is about chances, and only means are measured",
                    )
                    .help("give `trials` instead, or measure a chance too"));
                }
            }
            game.check_playable()
        };
        check().map_err(|error| self.blame(error))
    }
}

impl fmt::Debug for Experiment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Experiment")
            .field("name", &self.title())
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}

/// Folds each sweep of `trials` into its longest point, for commands that choose their own trials.
pub fn distinct_but_for_trials(experiments: &[Experiment]) -> Vec<Experiment> {
    let mut positions = HashMap::new();
    let mut distinct = Vec::new();
    for mut experiment in experiments.iter().cloned() {
        experiment.swept.retain(|swept| &*swept.key != "trials");
        let position = *positions
            .entry((experiment.name.clone(), experiment.swept.clone()))
            .or_insert(distinct.len());
        match distinct.get_mut(position) {
            Some(Experiment { settings, .. }) => {
                settings.trials = settings.trials.max(experiment.settings.trials)
            }
            None => distinct.push(experiment),
        }
    }
    distinct
}
