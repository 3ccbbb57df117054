//! A program, and what is asked of it.

use oddsworks_core::error::Result;
use oddsworks_core::input::Source;
use oddsworks_core::study::Settings;
use oddsworks_language::ir::Program;
use oddsworks_language::{Given, Text};

/// A program to give to [`odds`](crate::odds()), with what the command's flags would say.
#[derive(Debug, Clone)]
pub struct Question {
    name: String,
    text: String,
    /// Each is `NAME=VALUE`, with what errors call the place that it came from.
    settings: Vec<(&'static str, String)>,
    pub(super) distribution: bool,
    pub(super) fractions: bool,
    pub(super) trials: Option<u64>,
    pub(super) seed: u64,
}

impl Question {
    /// A question about the program with this `text`.
    pub fn new(text: &str) -> Self {
        Self {
            name: "program".into(),
            text: text.into(),
            settings: Vec::new(),
            distribution: false,
            fractions: false,
            trials: None,
            seed: Settings::default().seed,
        }
    }

    /// Says what errors call the program's file.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Gives a parameter a `value`, as `--set` takes it: `17`, `45%`, `[0.4, 0.6]`, `2d6+1` or a label.
    #[must_use]
    pub fn set(self, name: &str, value: &str) -> Self {
        self.assigning("params", format!("{name} = {value}"))
    }

    pub(crate) fn assigning(mut self, place: &'static str, assignment: String) -> Self {
        self.settings.push((place, assignment));
        self
    }

    /// Says whether each output's distribution is wanted too.
    #[must_use]
    pub fn distribution(self, distribution: bool) -> Self {
        Self { distribution, ..self }
    }

    /// Says whether the answers must be exact fractions. They are then never simulated.
    #[must_use]
    pub fn fractions(self, fractions: bool) -> Self {
        Self { fractions, ..self }
    }

    /// Sets the trials to play where the solver does not reach. The default is up to a million.
    #[must_use]
    pub fn trials(self, trials: u64) -> Self {
        Self { trials: Some(trials), ..self }
    }

    /// Sets the seed of those trials, and of a trace.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub(crate) fn compile(&self, is_traced: bool) -> Result<Program> {
        let given = |(place, text): &(&str, String)| {
            Given::assignment(&Text::all(&Source::new(*place, text)))
        };
        let given: Vec<Given> = self.settings.iter().map(given).collect::<Result<_>>()?;
        oddsworks_games::program::compile(
            &Text::all(&Source::new(&self.name, &self.text)),
            &given,
            is_traced,
        )
    }
}
