//! A question whose program is compiled. Solving it and playing it are separate, so that they can
//! go on side by side.

use std::sync::Arc;

use dashu_ratio::RBig;
use oddsworks_core::contract::{DIGITS, Setup};
use oddsworks_core::error::{Error, Result};
use oddsworks_core::study::{Experiment, Finding, Outcome};
use oddsworks_games::program;
use oddsworks_language::ir::Program;

use super::distribution::{Described, Output};
use super::{Answer, Odds, Question};
use crate::runner::Report;

/// Unless told otherwise, it plays a million trials, or as many as take about this long.
const SIMULATION_SECONDS: f64 = 5.0;

const FEWER_STATES: &str =
    "keep a count or a total in place of a list, or cap what grows with `min`";

pub struct Posed {
    program: Arc<Program>,
    /// The game with a row for each event and each mean.
    plain: Arc<Setup>,
    /// The game that is played, which has the distributions too.
    played: Experiment,
    /// The rows of the outputs whose distributions are wanted.
    outputs: Vec<usize>,
    fractions: bool,
}

/// What the solver reached.
#[derive(Clone)]
pub struct Solved {
    rows: Vec<Option<RBig>>,
    distributions: Vec<Option<Described>>,
    /// How many digits of the rows are right.
    digits: usize,
    /// Why some rows have no value.
    blame: Option<Error>,
    is_solving: bool,
}

impl Solved {
    /// Whether nothing is left to simulate.
    pub fn is_whole(&self) -> bool {
        self.rows.iter().all(Option::is_some) && self.distributions.iter().all(Option::is_some)
    }
}

impl Posed {
    pub fn new(question: &Question) -> Result<Self> {
        let program = Arc::new(question.compile(false)?);
        let setup = |has_distributions| program::setup(&program, has_distributions);
        let mut played = Experiment::of_setup("odds", setup(false)?).seed(question.seed);
        played.settings.exact = false;
        let plain = played.setup.clone();
        let rows = plain.named_rows().estimands();
        let is_wanted = |&row: &usize| question.distribution && !rows[row].is_chance();
        let outputs = Vec::from_iter((0..rows.len()).filter(is_wanted));
        if !outputs.is_empty() {
            played.setup = setup(true)?.into();
        }
        Ok(Self { program, plain, played, outputs, fractions: question.fractions })
    }

    /// What is known before the solver has answered.
    pub fn unsolved(&self) -> Solved {
        Solved {
            rows: vec![None; self.plain.row_count],
            distributions: vec![None; self.outputs.len()],
            digits: DIGITS,
            blame: None,
            is_solving: true,
        }
    }

    pub fn solve(&self) -> Result<Solved> {
        let (rows, digits, blame) = match self.fractions {
            true => (self.plain.all_exact::<RBig>()?.values, DIGITS, None),
            false => in_floats(&self.plain)?,
        };
        let names = self.plain.named_rows().estimands();
        let solve = |(position, &row): (usize, &usize)| {
            let output = Output { program: &self.program, name: &names[row].subject, position };
            output.solved(&self.played.setup, rows[row].is_some(), self.fractions)
        };
        let distributions = self.outputs.iter().enumerate().map(solve).collect::<Result<_>>()?;
        Ok(Solved { rows, distributions, digits, blame, is_solving: false })
    }

    /// Fails if the first few trials have a fault.
    pub fn experiment(&self, trials: Option<u64>) -> Result<Experiment> {
        self.played.setup.game().check_playable()?;
        let affordable = 1e9 * SIMULATION_SECONDS / self.played.series().cost();
        let trials = trials.unwrap_or(10u64.pow(affordable.clamp(1e3, 1e6).log10() as u32));
        Ok(self.played.clone().trials(trials))
    }

    /// Unless all is `solved`, there must be a `report` of the experiment.
    pub fn odds(&self, solved: &Solved, report: Option<&Report>) -> Odds {
        let Solved { rows: exact, distributions, digits, blame, is_solving } = solved.clone();
        let rows = self.plain.named_rows().estimands();
        let outcome = report.map(|report| report.outcomes()[0]);
        let simulated = || outcome.expect("a row that is not exact was simulated");
        let answer = |(row, exact): (usize, Option<RBig>)| match exact {
            Some(value) => Answer::exact(&rows[row], value),
            None => Answer::found(&simulated().findings[row]),
        };
        let mut warnings = self.program.warnings.clone();
        warnings.extend(blame.map(|blame| blame.about("the solver gave up").help(FEWER_STATES)));
        for row in (0..rows.len()).filter(|&row| exact[row].is_none() && !is_solving) {
            let Outcome { findings, experiment, .. } = simulated();
            let name = &rows[row].subject;
            if !findings[row].estimand.has_variance() {
                let subject = format!("the mean of `{name}` has no interval");
                warnings.push(experiment.setup.doubt(row).about(subject));
            } else if is_set_by_reach(&findings[row]) {
                let message = format!(
                    "the interval of `{name}` is wide, since a trial may land far beyond any that was seen"
                );
                warnings
                    .push(Error::input(message).help("if such trials do not matter, `clamp` it"));
            }
        }
        let described = |(position, (solved, &row)): (usize, (Option<Described>, &usize))| {
            Some((row, solved.or_else(|| Described::simulated(simulated(), row, position))?))
        };
        let outputs = distributions.into_iter().zip(&self.outputs);
        Odds {
            answers: exact.into_iter().enumerate().map(answer).collect(),
            distributions: outputs.enumerate().filter_map(described).collect(),
            trials: outcome.map(|outcome| outcome.trials),
            is_solving,
            fractions: self.fractions,
            digits,
            warnings,
        }
    }
}

/// Whether the interval of a mean is far wider than its many trials alone would make it.
fn is_set_by_reach(Finding { estimate, trials, .. }: &Finding) -> bool {
    *trials >= 100_000
        && estimate.std_error > 0.0
        && estimate.half_width() > 100.0 * estimate.std_error
}

/// The value of each row, how many of their digits are right, and why some have none.
fn in_floats(setup: &Setup) -> Result<(Vec<Option<RBig>>, usize, Option<Error>)> {
    let mut exact = setup.solve::<f64>();
    exact.fault.take().map_or(Ok(()), Err)?;
    let values = (0..exact.values.len()).map(|row| exact.fraction(row)).collect();
    Ok((values, exact.digits, exact.blame))
}
