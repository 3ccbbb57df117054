//! Answers for a program with no config: exactly where the solver reaches, and otherwise by simulation.

mod answers;
pub(crate) mod bars;
mod distribution;
mod posed;
mod question;
mod reals;
mod sheet;
mod trace;

use std::ops::ControlFlow;

use oddsworks_core::error::Result;
use oddsworks_core::study::Options;

use crate::runner::{Job, Report};
pub use answers::{Answer, Odds};
pub(crate) use posed::{Posed, Solved};
pub use question::Question;
pub use trace::Trace;

/// Answers as `oddsworks odds` does. It writes no files and prints nothing.
///
/// ```
/// use oddsworks::{Options, Question};
///
/// let question = Question::new("param bonus = 0\nevent hit = d20 + bonus >= 15").set("bonus", "4");
/// let odds = oddsworks::odds(&question, &Options::default())?;
/// assert_eq!(odds.answers()[0].value(), 0.5);
/// assert_eq!(odds.to_string(), "chance of hit  0.5  exact\n");
/// # Ok::<(), oddsworks::Error>(())
/// ```
///
/// # Errors
/// Fails if the program is wrong, a trial has a fault, or fractions are asked for and out of reach.
pub fn odds(question: &Question, options: &Options) -> Result<Odds> {
    let play = |job: Job| job.execute(options, |_| ControlFlow::Continue(()));
    options.pool()?.install(|| question.answer(&play))
}

impl Question {
    /// `play` executes a simulation, if one is needed.
    #[doc(hidden)]
    pub fn answer(&self, play: &(dyn Fn(Job) -> Result<Report> + Sync)) -> Result<Odds> {
        let posed = Posed::new(self)?;
        let solved = posed.solve()?;
        let report = (!solved.is_whole()).then(|| play(Job::run(posed.experiment(self.trials)?)?));
        Ok(posed.odds(&solved, report.transpose()?.as_ref()))
    }

    /// The table of answers from so many `trials` alone.
    #[cfg(feature = "cli")]
    pub(crate) fn estimate(
        &self,
        trials: u64,
        play: &dyn Fn(Job) -> Result<Report>,
    ) -> Result<String> {
        let posed = Posed::new(&self.clone().distribution(false))?;
        let report = play(Job::run(posed.experiment(Some(trials))?)?)?;
        Ok(posed.odds(&posed.unsolved(), Some(&report)).table())
    }
}
