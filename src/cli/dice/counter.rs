//! The `dice counter` command.

use std::path::PathBuf;

use clap::Args;
use oddsworks_core::error::{Error, Result};
use oddsworks_core::parallel;
use oddsworks_core::text::{listed, printable};
use oddsworks_games::dice::DiceSet;
use oddsworks_games::dice::limits;
use oddsworks_games::dice::puzzles::{self, Counters};
use oddsworks_report::Grid;

use super::{PLACES, open, out_of_reach, times};
use crate::cli::options::{Style, whole};
use crate::cli::output;

/// Find the die and the number of throws that beat the opponents' dice with the best profit
#[derive(Args)]
#[command(after_help = "Example:\n  oddsworks dice counter grime B C")]
pub struct Counter {
    /// rowett, efron, grime, oskar, miwin, constants, or a dice file
    set: PathBuf,
    /// The opponents' dice [default: a table for every pair]
    #[arg(value_name = "DIE")]
    opponents: Vec<String>,
    /// The most throws that you may call
    #[arg(long, value_name = "N", default_value = "2", value_parser = whole(&limits::COUNTER_THROWS), allow_negative_numbers = true)]
    max_count: u64,
    #[command(flatten)]
    style: Style,
}

impl Counter {
    pub fn execute(self) -> Result<()> {
        let set = open(&self.set)?;
        let tables = self.tables(&set)?;
        let counters = Counters::new(&set.dice, self.max_count as usize, self.style.fractions);
        let out_of_reach = || out_of_reach(&set.dice, self.style.fractions);
        let counters = counters.ok_or_else(out_of_reach)?;
        if tables.iter().any(|opponents| opponents.len() == set.dice.len()) {
            return Err(Error::input("the opponents hold every die, so none is left to pick")
                .help("use a larger set, or name fewer opponents"));
        }
        let answers: Option<Vec<_>> =
            parallel::map(&tables, |opponents| counters.best(opponents)).into_iter().collect();
        let answers = answers.ok_or_else(out_of_reach)?;
        if self.style.csv || self.opponents.is_empty() {
            return self.style.print(&self.sheet(&set, &tables, &answers));
        }
        output::print(&self.advice(&set, &counters, &tables[0], &answers[0]))
    }

    /// The opponents of each question.
    fn tables(&self, set: &DiceSet) -> Result<Vec<Vec<usize>>> {
        let size = set.dice.len();
        if self.opponents.is_empty() {
            return Ok((0..size)
                .flat_map(|first| (first + 1..size).map(move |second| vec![first, second]))
                .collect());
        }
        let mut opponents = Vec::new();
        self.opponents.iter().try_for_each(|name| set.pick(name, &mut opponents))?;
        Ok(vec![opponents])
    }

    fn numbers(&self, answer: &puzzles::Counter) -> [String; 3] {
        [&answer.beats_all, &answer.loses_to_all, &answer.profit]
            .map(|number| self.style.number(number, PLACES))
    }

    fn sheet(&self, set: &DiceSet, tables: &[Vec<usize>], answers: &[puzzles::Counter]) -> Grid {
        let mut grid = Grid::with_header([
            "opponents",
            "die",
            "count",
            "beats_each",
            "beats_all",
            "loses_to_all",
            "profit",
        ]);
        for (opponents, answer) in tables.iter().zip(answers) {
            let opponents: Vec<&str> = opponents.iter().map(|&die| &*set.dice[die].name).collect();
            let choice =
                [answer.throws.to_string(), if answer.beats_each { "yes" } else { "no" }.into()];
            grid.push(
                [&opponents.join(" "), &*set.dice[answer.die].name],
                choice.into_iter().chain(self.numbers(answer)),
            );
        }
        grid
    }

    fn advice(
        &self,
        set: &DiceSet,
        counters: &Counters,
        opponents: &[usize],
        answer: &puzzles::Counter,
    ) -> String {
        let name = |die: usize| printable(&set.dice[die].name).into_owned();
        let choice = format!(
            "{}, thrown {} (count {})",
            name(answer.die),
            times(answer.throws),
            answer.throws
        );
        let headline = if answer.beats_each {
            format!("Pick {choice}.")
        } else {
            format!("No die beats them all. The best there is: {choice}.")
        };

        let mut grid = Grid::default();
        let wins = &counters.at(answer.throws).solution.wins;
        for &other in opponents {
            let [win, loss] = [&wins[answer.die][other], &wins[other][answer.die]]
                .map(|chance| self.style.number(chance, PLACES));
            grid.push(
                [
                    format!("against {}", name(other)),
                    format!("wins {win}"),
                    format!("loses {loss}"),
                ],
                None::<&str>,
            );
        }
        let [beats_all, loses_to_all, profit] = self.numbers(answer);
        let all = listed(&opponents.iter().map(|&die| name(die)).collect::<Vec<_>>());
        format!(
            "{headline}\n{}In one roll against {all}: beats all {beats_all}, loses to all {loses_to_all}, profit {profit}.\n",
            grid.aligned("  ")
        )
    }
}
