//! A game with the settings it is played under.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Dial, Ending, Found, Settings};
use crate::contract::{Rules, Setup, of_value};
use crate::engine::Series;
use crate::error::{Error, Result};
use crate::limits;
use crate::rows::{Estimand, Kind};
use crate::stats::Target;
use crate::text::{counted, rounded, shortened};
use crate::value::Value;

/// A swept key, with its value at one point.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Swept {
    /// The name of its column in the CSV: `KEY`, or `KEY.ENTRY` for one entry of a table.
    pub key: Arc<str>,
    pub cell: Arc<str>,
    /// Whether the key takes only whole numbers.
    pub is_whole: bool,
}

/// A game and how to play it. Get them from a `Config`, or make one from a value of [`Rules`].
///
/// The defaults are those of a config: seed 0, a million trials and 95% confidence.
#[derive(Clone)]
pub struct Experiment {
    #[doc(hidden)]
    pub name: Arc<str>,
    #[doc(hidden)]
    pub setup: Arc<Setup>,
    #[doc(hidden)]
    pub settings: Settings,
    #[doc(hidden)]
    pub swept: Vec<Swept>,
    /// Where its precision target stopped it, if stored counts say so.
    #[doc(hidden)]
    pub ending: Option<Ending>,
    /// Under `seek`, the game at any value of its key. `setup` is then the game at `from`.
    #[doc(hidden)]
    pub dial: Option<Dial>,
    /// What `seek` found, once that is known.
    #[doc(hidden)]
    pub found: Option<Found>,
    /// The experiment's table in the config.
    #[doc(hidden)]
    pub place: Option<Value>,
}

impl Experiment {
    /// An experiment on a game of your own, which measures the game's default metrics. Its random
    /// numbers and its stored counts go by the seed and the game's [`parameters`](Rules::parameters).
    pub fn new<R: Rules + fmt::Debug>(name: &str, game: R) -> Self {
        Self::of_setup(name, Setup::new(R::NAME, of_value(game)))
    }

    #[doc(hidden)]
    pub fn of_setup(name: &str, setup: Setup) -> Self {
        Self {
            name: name.into(),
            setup: setup.into(),
            settings: Settings::default(),
            swept: Vec::new(),
            ending: None,
            dial: None,
            found: None,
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

    /// Plays until the half-width of every interval is at most this share of its estimate. It needs
    /// a cap in [`trials`](Self::trials), or a [`half_width`](Self::half_width) that will also do.
    #[must_use]
    pub fn relative_error(mut self, share: f64) -> Self {
        self.settings.relative_error = Some(share);
        self
    }

    /// What goes in the `experiment` column. The points of a sweep share it.
    pub fn name(&self) -> &str {
        &self.name
    }

    #[doc(hidden)]
    pub fn series(&self) -> Series<'_> {
        Series::new(&*self.setup, self.settings.seed)
    }

    #[doc(hidden)]
    pub fn swept_value(&self, key: &str) -> Option<&str> {
        self.swept.iter().find(|swept| *swept.key == *key).map(|swept| &*swept.cell)
    }

    /// The point of the sweep, such as `count = 2, seed = 7`.
    #[doc(hidden)]
    pub fn point(&self) -> String {
        self.swept
            .iter()
            .map(|Swept { key, cell, .. }| format!("{key} = {}", shortened(cell, 40)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The name, with the point of the sweep if there is one.
    #[doc(hidden)]
    pub fn title(&self) -> String {
        if self.swept.is_empty() {
            self.name.to_string()
        } else {
            format!("{} ({})", self.name, self.point())
        }
    }

    /// Names the experiment in `error`, and points at it in its config.
    #[doc(hidden)]
    pub fn locate_error(&self, error: Error) -> Error {
        let error = error.about(format!("experiment `{}`", self.title()));
        match &self.place {
            Some(place) => place.point_at(error),
            None => error,
        }
    }

    /// The largest number of trials to expect, before any have been played.
    #[doc(hidden)]
    pub fn likely_trials(&self) -> u64 {
        if let Some(seek) = &self.settings.seek {
            return seek.likely_trials().clamp(1, self.settings.max_trials().saturating_mul(10));
        }
        // Tied points play until each interval, at a small share of the error rate, is half `within`.
        let for_ties = self.settings.choose.map(|choose| Target {
            half_width: Some(choose.within / 2.0),
            relative_error: None,
            error_rate: (1.0 - self.settings.confidence) / 1_000.0,
            cap: self.settings.max_trials(),
        });
        let Some(target) = self.settings.target().or(for_ties) else {
            return self.settings.fixed_trials();
        };
        let for_chances = target.trials_for_any_chance();
        let aimed = self
            .setup
            .rows()
            .estimands()
            .into_iter()
            .filter(|each| self.settings.is_targeted(each) || self.setup.row_count == 1);
        let needs = aimed.map(|estimand| match estimand.kind {
            Kind::Mean(bounds) => target.trials_for_any_mean(bounds),
            _ => for_chances,
        });
        needs.max().flatten().unwrap_or(target.cap).clamp(1, target.cap)
    }

    /// The one row that a decision goes by, with its position. It has an interval.
    pub(super) fn deciding_row(&self) -> Result<(usize, Estimand)> {
        let (row, _) = self.focused_row()?;
        let estimand = self.setup.rows().estimands().swap_remove(row);
        self.check_has_interval(row, &estimand).map(|()| (row, estimand))
    }

    fn check_has_interval(&self, row: usize, estimand: &Estimand) -> Result<()> {
        if estimand.has_variance() {
            return Ok(());
        }
        let (key, doubt) =
            (self.settings.stopping_key().unwrap_or_default(), self.setup.doubt(row));
        let Estimand { metric, .. } = estimand;
        let other_rows =
            format!("leave it out of `focus` or `metrics`; `{metric}_at_least` has intervals");
        let help = Vec::from_iter(doubt.message_and_help().1.into_iter().chain([&*other_rows]))
            .join("\nor ");
        Err(doubt
            .about(format!(
                "`{key}` cannot go by the mean of {}, which has no interval",
                estimand.label()
            ))
            .help(help))
    }

    /// The one row in `focus`, with its position.
    #[doc(hidden)]
    pub fn focused_row(&self) -> Result<(usize, Estimand)> {
        let key = self.settings.stopping_key().filter(|_| !self.settings.rare).unwrap_or("rare");
        let named = self.setup.named_rows();
        let mut rows =
            Vec::from_iter(named.estimands().into_iter().enumerate().take(named.counts()));
        if !self.settings.focus.is_empty() {
            rows.retain(|(_, estimand)| self.settings.is_in_focus(estimand));
        }
        if !rows.is_empty() && rows.iter().all(|(_, estimand)| estimand.is_quantile()) {
            return Err(only_quantiles(key));
        }
        rows.retain(|(_, estimand)| !estimand.is_quantile());
        match &rows[..] {
            [] => Err(Error::input("`focus` matches no row at this point")
                .help("focus on a row that every point has")),
            [_] => Ok(rows.remove(0)),
            [(_, first), ..] => {
                let names = ["metric", "subject", "target"].into_iter().zip(first.key());
                let names = names.filter(|(_, name)| !name.is_empty());
                let names = Vec::from_iter(names.map(|(what, name)| format!("{what} = {name:?}")));
                Err(Error::input(format!("`{key}` needs one row in `focus`, not {}", rows.len()))
                    .help(format!("name one, like focus = {{ {} }}", names.join(", "))))
            }
        }
    }

    /// Refuses what cannot be played, before any work starts.
    #[doc(hidden)]
    pub fn check_playable(&self) -> Result<()> {
        let check = || {
            limits::TRIALS.check(self.settings.fixed_trials())?;
            limits::check_confidence(self.settings.confidence)?;
            let game = self.setup.game();
            game.check_playable()?;
            limits::ROWS.check(self.setup.row_count)?;
            if self.settings.target().is_some() {
                self.check_target(&game.measured_layout().rows.estimands())?;
            } else if self.settings.choose.is_some() || self.settings.seek.is_some() {
                self.deciding_row()?;
            }
            self.check_sums_fit(self.likely_trials())
        };
        check().map_err(|error| self.locate_error(error))
    }

    fn check_target(&self, estimands: &[Estimand]) -> Result<()> {
        let settings = &self.settings;
        settings.relative_error.map(limits::check_relative_error).transpose()?;
        if settings.half_width.is_none() && settings.trials.is_none() && !settings.rare {
            return Err(Error::input("relative_error alone may never be met, as by a chance of 0")
                .help("give `trials` as its cap, or a `half_width` as an alternative target"));
        }
        if !estimands.iter().any(|each| settings.is_targeted(each)) {
            let is_meant =
                |each: &&Estimand| settings.focus.is_empty() || settings.is_in_focus(each);
            let mut meant = estimands.iter().filter(is_meant).peekable();
            if meant.peek().is_some() && meant.all(Estimand::is_quantile) {
                return Err(only_quantiles(settings.stopping_key().unwrap_or_default()));
            }
            return Err(match settings.focus[..] {
                [] => Error::input("half_width applies to chances, and only means are measured")
                    .help("put a mean in `focus`, give `relative_error` or `trials` instead, or measure a chance too"),
                _ => Error::input("`focus` matches no row at this point of the sweep")
                    .help("focus on a row that every point has"),
            });
        }
        let mut targeted =
            estimands.iter().enumerate().filter(|(_, each)| settings.is_targeted(each));
        targeted.try_for_each(|(row, each)| self.check_has_interval(row, each))?;
        let is_for_a_mean = estimands
            .iter()
            .any(|each| matches!(each.kind, Kind::Mean(_)) && settings.is_in_focus(each));
        let check =
            if is_for_a_mean { limits::check_mean_half_width } else { limits::check_half_width };
        settings.half_width.map(check).transpose().map(drop)
    }

    /// Refuses `trials` at which a mean's sum of squares could come near overflowing 128 bits.
    #[doc(hidden)]
    pub fn check_sums_fit(&self, trials: u64) -> Result<()> {
        let largest = self.setup.largest_value();
        let max_trials = (limits::SUM_OF_SQUARES / largest.powi(2)) as u64;
        if trials <= max_trials {
            return Ok(());
        }
        let size = rounded(largest, 1);
        let message = format!(
            "a mean of values as large as {size} is limited to {}, since the sum of their squares must fit in 128 bits",
            counted(max_trials, "trial")
        );
        Err(Error::input(message).help("play fewer trials, or leave that metric out"))
    }
}

/// A quantile's interval jumps from value to value, and may never narrow to one.
fn only_quantiles(key: &str) -> Error {
    Error::input(format!("`{key}` goes by chances and means, and not by quantiles or ranges"))
        .help("measure and focus on a chance, such as a row of `_at_least`, or give `trials` alone")
}

impl fmt::Debug for Experiment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Experiment")
            .field("name", &self.title())
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}

/// Rows are identified by their experiment's name, so two games built in code cannot share one.
pub fn check_names(experiments: &[Experiment]) -> Result<()> {
    let mut games = HashMap::new();
    for Experiment { name, setup, .. } in experiments.iter().filter(|each| each.place.is_none()) {
        if games.insert(name, setup).is_some_and(|earlier| !Arc::ptr_eq(earlier, setup)) {
            return Err(Error::input(format!("the name `{name}` is used for two games"))
                .help("give each a name of its own"));
        }
    }
    Ok(())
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
