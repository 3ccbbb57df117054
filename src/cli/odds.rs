//! The `odds` command, which answers for a program with no config.

use std::path::PathBuf;

use clap::Args;
use dashu_ratio::RBig;
use oddsworks_core::contract::{AnyGame, Exact, Scalar, Solves};
use oddsworks_core::error::{Error, Result};
use oddsworks_core::limits;
use oddsworks_core::study::{Experiment, Options};
use oddsworks_core::text::{counted, rounded};
use oddsworks_core::value::Snapshot;
use oddsworks_report::Grid;

use super::options::{Style, whole};
use super::{files, output};
use crate::games::Games;

/// Unless told otherwise, it plays a million trials, or as many as take about this long.
const SIMULATION_SECONDS: f64 = 5.0;

/// Answer for a program at once: exactly where the solver reaches, and otherwise by simulation
#[derive(Args)]
#[command(after_help = "Example:\n  oddsworks odds risk.odds --set attackers=12")]
pub struct Odds {
    /// The program, or - for standard input
    file: PathBuf,
    /// Give a parameter a value, like armour=17 or skill=[0.4,0.6]
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<String>,
    /// Give the chance of each value of every output too
    #[arg(long)]
    distribution: bool,
    /// Play this many trials where the solver does not reach [default: up to 1e6]
    #[arg(long, value_name = "N", value_parser = whole(&limits::TRIALS), allow_negative_numbers = true)]
    trials: Option<u64>,
    #[command(flatten)]
    style: Style,
}

/// A row's value, with its interval if it was simulated.
struct Answer {
    value: String,
    interval: Option<[f64; 2]>,
}

impl Odds {
    pub fn execute(self, games: &Games) -> Result<()> {
        let mut experiment = self.experiment(games)?;
        let exact = match self.style.fractions {
            true => solved::<RBig>(&experiment, RBig::to_string)?,
            false if self.style.csv => {
                solved::<f64>(&experiment, |&x| oddsworks_report::number(x))?
            }
            false => solved::<f64>(&experiment, |&value| rounded(value, 10))?,
        };
        let mut answers = Vec::from_iter(
            exact.into_iter().map(|value| Some(Answer { value: value?, interval: None })),
        );
        let affordable = 1e9 * SIMULATION_SECONDS / experiment.series().cost();
        let trials = self.trials.unwrap_or(10u64.pow(affordable.clamp(1e3, 1e6).log10() as u32));
        let simulates = answers.iter().any(Option::is_none);
        if simulates {
            experiment.settings.exact = false;
            let estimates = crate::run(&[experiment.clone().trials(trials)], &Options::default())?;
            for (answer, row) in answers.iter_mut().zip(estimates.rows()) {
                let interval = Some(<[f64; 2]>::from(row.interval().into_inner()));
                answer.get_or_insert(Answer {
                    value: rounded(row.estimate(), if self.style.csv { 10 } else { 5 }),
                    interval,
                });
            }
        }
        self.style.print(&self.grid(&experiment, answers.into_iter().flatten(), trials))?;
        if simulates && !self.style.csv {
            let trials = counted(trials, "trial");
            output::print(&format!(
                "The solver does not reach the simulated rows. They rest on {trials}.\n"
            ))?;
        }
        Ok(())
    }

    /// The experiment of a config that says what the arguments do.
    fn experiment(&self, games: &Games) -> Result<Experiment> {
        let (name, text) = files::read(&self.file, limits::INPUT_MEBIBYTES, |source| {
            Ok((source.name.clone(), source.text.to_string()))
        })?;
        let read = |metrics: &str| {
            let keys = format!(
                "name = 'odds'\ngame = 'program'\nprogram_file = {}\n{metrics}",
                quoted(&name)
            );
            let snapshot = Snapshot {
                name: "--set".into(),
                text: format!(
                    "[[experiment]]\n{keys}\n[experiment.params]\n{}",
                    self.set.join("\n")
                ),
                files: [(name.clone(), text.clone())].into(),
                ..Snapshot::default()
            };
            games.restore(&snapshot).map(|config| config.experiments()[0].clone())
        };
        let plain = read("")?;
        let rows = plain.setup.rows();
        let metrics = Vec::from_iter(rows.groups.iter().map(|group| group.name()));
        match self.distribution && metrics.iter().any(|metric| metric == "output") {
            true => read(&format!(
                "metrics = {:?}",
                [metrics, vec!["output_exactly".into(), "output_at_least".into()]].concat()
            )),
            false => Ok(plain),
        }
    }

    fn grid(
        &self,
        experiment: &Experiment,
        answers: impl Iterator<Item = Answer>,
        trials: u64,
    ) -> Grid {
        let mut grid = match self.style.csv {
            true => Grid::with_header([
                "metric", "subject", "target", "method", "value", "ci_low", "ci_high", "trials",
            ]),
            false => Grid::default(),
        };
        for (row, Answer { value, interval }) in
            experiment.setup.rows().estimands().iter().zip(answers)
        {
            if self.style.csv {
                let method = if interval.is_some() { "simulated" } else { "exact" };
                let end = |end: usize| {
                    interval
                        .map(|ends| ends[end])
                        .filter(|end| end.is_finite())
                        .map(oddsworks_report::number)
                };
                let numbers = [Some(value), end(0), end(1), interval.map(|_| trials.to_string())];
                grid.push(
                    [&*row.metric, &row.subject, &row.target, method],
                    numbers.map(Option::unwrap_or_default),
                );
                continue;
            }
            let question = match &*row.metric {
                "event" => format!("chance of {}", row.subject),
                "output" => format!("mean of {}", row.subject),
                "output_exactly" => format!("chance of {} = {}", row.subject, row.target),
                _ => format!("chance of {} >= {}", row.subject, row.target),
            };
            let method = match interval {
                None => "exact".into(),
                Some([low, high]) if low.is_finite() && high.is_finite() => {
                    format!("simulated, 95% interval {} to {}", rounded(low, 5), rounded(high, 5))
                }
                Some(_) => "simulated, with no interval: its variance looks infinite".into(),
            };
            grid.push([question, value, method], None::<&str>);
        }
        grid
    }
}

/// Each row's exact value, if it has one. Fractions are never simulated, so they must all have one.
fn solved<N: Scalar>(
    experiment: &Experiment,
    spell: impl Fn(&N) -> String,
) -> Result<Vec<Option<String>>>
where
    dyn AnyGame: Solves<N>,
{
    let Exact { values, mut reach, fault, .. } = experiment.setup.solve::<N>();
    fault.map_or(Ok(()), Err)?;
    if N::EXACT && values.iter().any(Option::is_none) {
        let in_floats = experiment.setup.reach::<f64>();
        reach.solves_some = false;
        reach.check(|| in_floats)?;
    }
    Ok(values.iter().map(|value| value.as_ref().map(&spell)).collect())
}

/// A line of TOML for `NAME=VALUE`. Its numbers are quoted, so that `45%` and `1/3` will do.
fn setting(text: &str) -> Result<String> {
    let (name, value) =
        text.split_once('=').ok_or_else(|| Error::input("expected NAME=VALUE, like armour=17"))?;
    let value = value.trim();
    let list = value
        .strip_prefix('[')
        .and_then(|list| list.strip_suffix(']'))
        .or(value.contains(',').then_some(value));
    let value = list.map_or(quoted(value), |list| {
        let items = list.split(',').map(str::trim).filter(|item| !item.is_empty());
        format!("[{}]", Vec::from_iter(items.map(quoted)).join(", "))
    });
    Ok(format!("{} = {value}", quoted(name.trim())))
}

/// A JSON string is a TOML one too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
