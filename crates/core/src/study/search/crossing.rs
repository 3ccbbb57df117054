//! What a search asks for, and what it finds. The tallies file stores both as they are.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::contract::Setup;
use crate::error::{Error, Result};
use crate::stats::Sample;
use crate::study::{Experiment, Swept};
use crate::text::{decimal, rounded};

/// What `seek` asks for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Seek {
    pub key: Arc<str>,
    pub from: f64,
    pub to: f64,
    pub value: f64,
    /// It may be 0 for a key of whole numbers.
    pub within: f64,
    pub is_whole: bool,
}

/// Builds the game at any value of the key.
pub type Dial = Arc<dyn Fn(f64) -> Result<Setup> + Send + Sync>;

/// The row in focus, at one value of the key.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    pub at: f64,
    pub sample: Sample,
}

/// A row of `solutions.csv`, and the probes that led to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Crossing {
    pub solution: f64,
    pub low: f64,
    pub high: f64,
    /// All that the search played.
    pub trials: u64,
    pub bracket: [Probe; 2],
    pub probes: Vec<Probe>,
    /// Whether every whole number before it was shown to be short of the value.
    #[serde(default)]
    pub is_first: bool,
}

/// The end of a search.
#[derive(Clone)]
pub struct Found {
    pub crossing: Arc<Crossing>,
    /// The game at the solution.
    pub setup: Arc<Setup>,
}

impl Seek {
    /// Half the distance between two probes that close the bracket.
    pub(super) fn reach(&self) -> f64 {
        if self.is_whole { self.within.floor() + 0.5 } else { self.within - self.grid() }
    }

    pub(super) fn is_narrow(&self, width: f64) -> bool {
        width <= 2.0 * if self.is_whole { self.reach() } else { self.within }
    }

    /// Probes are at multiples of this, so that they have no more digits than `within` needs.
    fn grid(&self) -> f64 {
        if self.is_whole { 1.0 } else { libm::exp10(libm::log10(self.within / 50.0).floor()) }
    }

    pub(super) fn on_grid(&self, at: f64) -> f64 {
        to_digits((at / self.grid()).round() * self.grid(), 15)
    }

    /// A guess at all the trials, for a row that moves by one standard deviation from end to end.
    pub fn likely_trials(&self) -> u64 {
        (60.0 * ((self.to - self.from) / self.reach()).powi(2)) as u64
    }
}

pub(super) fn to_digits(number: f64, digits: usize) -> f64 {
    rounded(number, digits).parse().unwrap_or(number)
}

impl Probe {
    pub fn value(&self) -> f64 {
        match self.sample {
            Sample::Chance { hits, trials } => hits as f64 / trials as f64,
            Sample::Mean(moments, bounds) => moments.mean() * bounds.unit,
            Sample::Weighted(weighted) => weighted.mean,
        }
    }
}

impl Crossing {
    pub(super) fn new(
        seek: &Seek,
        bracket: [Probe; 2],
        guess: f64,
        probes: Vec<Probe>,
        final_trials: u64,
    ) -> Self {
        // A whole number that cannot be told from the crossing counts as having reached it.
        let (low, solution) = match seek.is_whole {
            true => (bracket[0].at + 1.0, (guess - 0.25).ceil()),
            false => (bracket[0].at, seek.on_grid(guess)),
        };
        let high = bracket[1].at;
        let trials = probes.iter().map(|probe| probe.sample.trials());
        let trials = trials.fold(final_trials, u64::saturating_add);
        Self {
            solution: solution.clamp(low, high),
            low,
            high,
            trials,
            bracket,
            probes,
            is_first: false,
        }
    }
}

impl Experiment {
    /// The experiment with the key of its `seek` at `value`.
    #[doc(hidden)]
    pub fn at(&self, value: f64) -> Result<Self> {
        let point = self.labelled(value);
        let absent = || Err(Error::input("this game is known only from its counts"));
        let setup = self.dial.as_ref().map_or_else(absent, |dial| dial(value));
        Ok(Self { setup: setup.map_err(|error| point.locate_error(error))?.into(), ..point })
    }

    pub(super) fn at_solution(&self, found: Found) -> Self {
        let point = self.labelled(found.crossing.solution);
        Self { setup: found.setup.clone(), found: Some(found), ..point }
    }

    fn labelled(&self, value: f64) -> Self {
        let mut point = self.clone();
        if let Some(Seek { key, is_whole, .. }) = self.settings.seek.as_deref() {
            point.swept.retain(|swept| swept.key != *key);
            point.swept.push(Swept {
                key: key.clone(),
                cell: decimal(value).into(),
                is_whole: *is_whole,
            });
        }
        point
    }

    /// The error for ends at which the row has these `values`, known to so many `digits`.
    pub(super) fn no_crossing(
        &self,
        seek: &Seek,
        values: [f64; 2],
        digits: usize,
        are_clear: bool,
    ) -> Error {
        let Seek { key, .. } = seek;
        let [from, to, value] = [seek.from, seek.to, seek.value].map(decimal);
        let [first, last] = values.map(|value| rounded(value, digits));
        let ends =
            format!("the row in `focus` is {first} at {key} = {from} and {last} at {key} = {to}");
        self.locate_error(match are_clear {
            true => Error::input(format!("{ends}, both on the same side of {value}"))
                .help("move `from` or `to` past the crossing, or seek a `value` between those two"),
            false => Error::input(format!("{ends}, so one end cannot be told from {value}"))
                .help("move that end further out, or give more `trials`"),
        })
    }
}
