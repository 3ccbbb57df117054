//! `solve`.

use std::path::PathBuf;

use clap::Args;
use rayon::prelude::*;

use super::output;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::games::{Rules, Solvable};
use crate::report;
use crate::solver::{Number, REACH_SECONDS};
use crate::study::{Experiment, distinct_but_for_trials, solve_all};

/// Print the exact answers alone, as CSV
#[derive(Args)]
#[command(after_help = "Example:\n  oddsworks solve my.toml --fractions")]
pub struct Solve {
    /// The config, a TOML file
    config: PathBuf,
    /// Print exact fractions, like 2/5
    #[arg(long)]
    fractions: bool,
    /// Accepted for symmetry with the other commands: the output is always CSV
    #[arg(long, hide = true)]
    csv: bool,
}

impl Solve {
    pub fn execute(self) -> Result<()> {
        let config = Config::load(&self.config)?;
        let experiments = distinct_but_for_trials(config.experiments());
        for experiment in &experiments {
            check_reach(&*experiment.rules, self.fractions)
                .map_err(|error| config.place(experiment, experiment.blame(error)))?;
        }
        let values = if self.fractions {
            spell(&experiments, |rules| rules.fractions(), ToString::to_string)
        } else {
            spell(&experiments, |rules| Some(rules.floats()), |&value| report::number(value))
        };
        output::stream(|out| {
            report::write_exact(out, &experiments.iter().zip(values).collect::<Vec<_>>())
        })
    }
}

fn spell<N: Number>(
    experiments: &[Experiment],
    solver: fn(&dyn Rules) -> Option<&dyn Solvable<N>>,
    text: fn(&N) -> String,
) -> Vec<Vec<String>> {
    let games: Vec<_> = experiments.iter().map(|experiment| solver(&*experiment.rules)).collect();
    let spell_each = |values: &[Option<N>]| {
        values.par_iter().map(|value| value.as_ref().map(text).unwrap_or_default()).collect()
    };
    solve_all(&games)
        .par_iter()
        .map(|solved| spell_each(solved.as_deref().unwrap_or_default()))
        .collect()
}

pub fn check_reach(rules: &dyn Rules, fractions: bool) -> Result<()> {
    let limit = format!(
        "past the solver's limit of 24 unequal players, a GiB or about {REACH_SECONDS} seconds of one core"
    );
    if !rules.floats().within_reach() {
        return Err(Error::input(format!("the exact answer is out of reach, {limit}"))
            .help("`oddsworks run` estimates it, with a config"));
    }
    if fractions && !rules.fractions().is_some_and(Solvable::within_reach) {
        return Err(fractions_out_of_reach());
    }
    Ok(())
}

pub fn fractions_out_of_reach() -> Error {
    Error::input(format!("the exact fractions are out of reach: they are too long for the limit of about {REACH_SECONDS} seconds"))
        .help("leave out --fractions, for 10 significant digits")
}
