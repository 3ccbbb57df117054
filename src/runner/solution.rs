//! The exact answers alone.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use dashu_ratio::RBig;
use oddsworks_core::contract::{AnyGame, Exact, Scalar, Solves};
use oddsworks_core::error::{Error, Result};
use oddsworks_core::parallel;
use oddsworks_core::study::{Experiment, distinct_but_for_trials, exact_crossing, solve_all};
use oddsworks_report as report;

use crate::config::Config;

/// The exact values of a config's rows, with nothing played.
#[derive(Debug, Clone)]
pub struct Solution {
    /// Each experiment with its values, spelt out. Under `seek` the only one is the crossing.
    solved: Vec<(Experiment, Vec<String>)>,
    warnings: Vec<String>,
}

impl Solution {
    /// Solves in floats.
    ///
    /// # Errors
    /// Fails if the whole of some experiment is out of the solver's reach.
    pub fn floats(config: &Config) -> Result<Self, Error> {
        Self::cancellable(config, false, &false.into())
    }

    /// Solves in exact fractions, which reach less far.
    ///
    /// # Errors
    /// Fails if the whole of some experiment is out of the solver's reach.
    pub fn fractions(config: &Config) -> Result<Self, Error> {
        Self::cancellable(config, true, &false.into())
    }

    /// Solves in floats or in `fractions`, and starts no further point once `cancelled` is set.
    ///
    /// # Errors
    /// Fails in the same cases as [`floats`](Self::floats), and if it is cancelled.
    pub fn cancellable(
        config: &Config,
        fractions: bool,
        cancelled: &AtomicBool,
    ) -> Result<Self, Error> {
        match fractions {
            true => Self::new::<RBig>(
                config,
                |exact, row| exact.values[row].as_ref().map(RBig::to_string).unwrap_or_default(),
                cancelled,
            ),
            false => Self::new::<f64>(config, Exact::text, cancelled),
        }
    }

    /// Writes what `oddsworks solve` prints.
    ///
    /// # Errors
    /// Fails if writing to `out` does.
    pub fn write_csv(&self, mut out: impl Write) -> io::Result<()> {
        report::write_exact(&mut out, &self.solved)
    }

    /// Says which rows were left empty, as out of reach.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn new<N: Scalar>(
        config: &Config,
        spell: fn(&Exact<N>, usize) -> String,
        cancelled: &AtomicBool,
    ) -> Result<Self>
    where
        dyn AnyGame: Solves<N>,
    {
        let all = distinct_but_for_trials(config.experiments());
        let crossings = parallel::try_map(&all, |each| crossing(each, N::EXACT, cancelled))?;
        let experiments = Vec::from_iter(all.iter().filter(|each| each.settings.seek.is_none()));
        for experiment in &experiments {
            let reach = experiment.setup.reach::<N>();
            let check = reach.check(|| experiment.setup.reach::<f64>());
            check.map_err(|error| experiment.locate_error(error))?;
        }
        let wanted: Vec<_> = experiments.iter().map(|&each| Some(each)).collect();
        let solved: Vec<_> = solve_all::<N>(&wanted, cancelled)?.into_iter().flatten().collect();
        for (experiment, exact) in experiments.iter().zip(&solved) {
            let check = exact
                .reach
                .check(|| if N::EXACT { experiment.setup.reach::<f64>() } else { exact.reach });
            check.map_err(|error| experiment.locate_error(exact.explain(error)))?;
        }
        // A solver may find only as it goes that some rows are too much for it.
        let warning = |(experiment, exact): (&&Experiment, &Arc<Exact<N>>)| {
            Some(format!("`{}`: {}, so those rows are empty", experiment.title(), exact.beyond()?))
        };
        let warnings = Vec::from_iter(experiments.iter().zip(&solved).filter_map(warning));
        let values = parallel::map(&solved, |exact| {
            let rows = Vec::from_iter(0..exact.values.len());
            parallel::map(rows.chunks(64), |some| {
                Vec::from_iter(some.iter().map(|&row| spell(exact, row)))
            })
            .concat()
        });
        let mut values = values.into_iter();
        let values = crossings
            .into_iter()
            .filter_map(|own| own.map(|at| vec![at]).or_else(|| values.next()));
        Ok(Self {
            solved: all.into_iter().zip(values).collect(),
            warnings: report::the_first_few(warnings.into_iter()),
        })
    }
}

fn crossing(
    experiment: &Experiment,
    fractions: bool,
    cancelled: &AtomicBool,
) -> Result<Option<String>> {
    let Some(seek) = &experiment.settings.seek else { return Ok(None) };
    if fractions && !seek.is_whole {
        let error = Error::input("the crossing of `seek` need not be a fraction");
        return Err(experiment.locate_error(error.help("leave out --fractions")));
    }
    exact_crossing(experiment, seek, cancelled).map(|at| Some(report::number(at)))
}
