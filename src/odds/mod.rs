//! Answers for a program with no config: exactly where the solver reaches, and otherwise by simulation.

mod answers;
pub(crate) mod bars;
mod distribution;
mod question;
mod reals;
mod trace;

use std::ops::ControlFlow;
use std::sync::Arc;

use dashu_ratio::RBig;
use oddsworks_core::contract::{DIGITS, Setup};
use oddsworks_core::error::{Error, Result};
use oddsworks_core::study::{Experiment, Options, Outcome};
use oddsworks_games::program;

use crate::runner::{Job, Report};
pub use answers::{Answer, Odds};
use distribution::Described;
pub use question::Question;
pub use trace::Trace;

/// Unless told otherwise, it plays a million trials, or as many as take about this long.
const SIMULATION_SECONDS: f64 = 5.0;

const FEWER_STATES: &str =
    "keep a count or a total in place of a list, or cap what grows with `min`";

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
        let program = Arc::new(self.compile(false)?);
        let plain = program::setup(&program, false)?;
        let (exact, digits, blame) = match self.fractions {
            true => (plain.all_exact::<RBig>()?.values, DIGITS, None),
            false => in_floats(&plain)?,
        };
        let rows = plain.named_rows().estimands();
        let outputs = Vec::from_iter(
            (0..rows.len()).filter(|&row| self.distribution && !rows[row].is_chance()),
        );
        let played = if outputs.is_empty() { plain } else { program::setup(&program, true)? };
        let solve = |(position, &row): (usize, &usize)| {
            let output =
                distribution::Output { program: &program, name: &rows[row].subject, position };
            output.solved(&played, exact[row].is_some(), self.fractions)
        };
        let solved: Vec<Option<Described>> =
            outputs.iter().enumerate().map(solve).collect::<Result<_>>()?;

        let is_exact = exact.iter().all(Option::is_some) && solved.iter().all(Option::is_some);
        let outcome = (!is_exact).then(|| self.simulate(played, play)).transpose()?;
        let simulated = || outcome.as_ref().expect("a row that is not exact was simulated");
        let answer = |(row, exact): (usize, Option<RBig>)| match exact {
            Some(value) => Answer::exact(&rows[row], value),
            None => Answer::found(&simulated().findings[row]),
        };
        let mut warnings = program.warnings.clone();
        warnings.extend(blame.map(|blame| blame.about("the solver gave up").help(FEWER_STATES)));
        for row in (0..rows.len()).filter(|&row| exact[row].is_none()) {
            let Outcome { findings, experiment, .. } = simulated();
            if !findings[row].estimand.has_variance() {
                let subject = format!("the mean of `{}` has no interval", rows[row].subject);
                warnings.push(experiment.setup.doubt(row).about(subject));
            }
        }
        let answers = Vec::from_iter(exact.into_iter().enumerate().map(answer));
        let described = |(position, (solved, row)): (usize, (Option<Described>, usize))| {
            Some((row, solved.or_else(|| Described::simulated(simulated(), row, position))?))
        };
        Ok(Odds {
            distributions: solved
                .into_iter()
                .zip(outputs)
                .enumerate()
                .filter_map(described)
                .collect(),
            answers,
            trials: outcome.map(|outcome| outcome.trials),
            fractions: self.fractions,
            digits,
            warnings,
        })
    }

    /// The table of answers from so many `trials` alone.
    #[cfg(feature = "cli")]
    pub(crate) fn estimate(
        &self,
        trials: u64,
        play: &dyn Fn(Job) -> Result<Report>,
    ) -> Result<String> {
        let setup = program::setup(&Arc::new(self.compile(false)?), false)?;
        let Outcome { findings, .. } = self.clone().trials(trials).simulate(setup, play)?;
        let answers = findings.iter().map(Answer::found);
        let odds = Odds {
            answers: answers.collect(),
            distributions: Vec::new(),
            trials: Some(trials),
            fractions: false,
            digits: DIGITS,
            warnings: Vec::new(),
        };
        Ok(odds.table())
    }

    fn simulate(&self, setup: Setup, play: &dyn Fn(Job) -> Result<Report>) -> Result<Outcome> {
        let mut experiment = Experiment::of_setup("odds", setup);
        let affordable = 1e9 * SIMULATION_SECONDS / experiment.series().cost();
        let settings = &mut experiment.settings;
        settings.trials =
            self.trials.or(Some(10u64.pow(affordable.clamp(1e3, 1e6).log10() as u32)));
        (settings.seed, settings.exact) = (self.seed, false);
        let report = play(Job::run(experiment)?)?;
        Ok(report.estimates().expect("a whole run has estimates").outcomes[0].clone())
    }
}

/// The value of each row, how many of their digits are right, and why some have none.
fn in_floats(setup: &Setup) -> Result<(Vec<Option<RBig>>, usize, Option<Error>)> {
    let mut exact = setup.solve::<f64>();
    exact.fault.take().map_or(Ok(()), Err)?;
    let values = (0..exact.values.len()).map(|row| exact.fraction(row)).collect();
    Ok((values, exact.digits, exact.blame))
}
