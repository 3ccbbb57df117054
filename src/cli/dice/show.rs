//! The `dice show` command.

use std::path::PathBuf;

use clap::Args;
use dashu_ratio::RBig;
use oddsworks_core::error::Result;
use oddsworks_core::text::{counted, grouped, printable, shortened};
use oddsworks_games::dice::DiceSet;
use oddsworks_games::dice::limits;
use oddsworks_games::dice::puzzles::{Cycle, Cycles, Matchups, strongest_through_all};
use oddsworks_report::Grid;

use super::{PLACES, open, out_of_reach, times};
use crate::cli::options::{Style, whole};
use crate::cli::output;

const MAX_DICE: usize = 12;
const MAX_CYCLES: usize = 15;
const MAX_REVERSALS: usize = 21;

/// Show a set's chances, its cycles, and which wins reverse at two throws
#[derive(Args)]
#[command(after_help = "Example:\n  oddsworks dice show grime --fractions")]
pub struct Show {
    /// rowett, efron, grime, oskar, miwin, constants, or a dice file
    set: PathBuf,
    /// Throws added in a roll
    #[arg(long, value_name = "N", default_value = "1", value_parser = whole(&limits::THROWS), allow_negative_numbers = true)]
    count: u64,
    #[command(flatten)]
    style: Style,
}

struct View {
    set: DiceSet,
    throws: usize,
    style: Style,
    matchups: Matchups,
}

impl Show {
    pub fn execute(self) -> Result<()> {
        let set = open(&self.set)?;
        let throws = self.count as usize;
        let style = self.style;
        let matchups = Matchups::of(&set.dice, throws, style.fractions)
            .ok_or_else(|| out_of_reach(&set.dice, style.fractions))?;
        let view = View { set, throws, style, matchups };
        if style.csv {
            return style.print(&view.pairs());
        }
        let quick = |throws| Matchups::if_quick(&view.set.dice, throws, style.fractions);
        let compared = quick(2).and_then(|twice| Some([quick(1)?, twice]));
        let twice = compared.as_ref().map(|both| &both[1]).filter(|_| throws == 1);
        output::print(
            &[view.faces()?, view.matrix(), view.cycles(twice), view.reversals(compared.as_ref())]
                .join("\n"),
        )
    }
}

impl View {
    fn name(&self, die: usize) -> String {
        printable(&shortened(&self.set.dice[die].name, 20)).into_owned()
    }

    fn chance(&self, chance: &RBig) -> String {
        self.style.number(chance, PLACES)
    }

    fn shown(&self) -> usize {
        self.set.dice.len().min(MAX_DICE)
    }

    fn pairs(&self) -> Grid {
        let size = self.set.dice.len();
        let solution = &self.matchups.solution;
        let mut grid = Grid::with_header(["die", "opponent", "count", "win", "tie", "loss"]);
        for (die, other) in (0..size).flat_map(|die| {
            (0..size).filter(move |&other| other != die).map(move |other| (die, other))
        }) {
            let chances = [
                &solution.wins[die][other],
                &solution.ties[die][other],
                &solution.wins[other][die],
            ];
            let numbers = [self.throws.to_string()]
                .into_iter()
                .chain(chances.map(|chance| self.chance(chance)));
            grid.push([die, other].map(|die| &self.set.dice[die].name), numbers);
        }
        grid
    }

    fn faces(&self) -> Result<String> {
        let mut grid = Grid::with_header(["die", "faces", "mean"]);
        for (index, die) in self.set.dice.iter().enumerate().take(MAX_DICE) {
            let fractions = self.style.fractions;
            let mean =
                die.exact_mean(fractions).ok_or_else(|| out_of_reach(&self.set.dice, fractions))?;
            let mean = self.set.value(1) * mean;
            let spelling = shortened(&self.set.spelling(die), 110).into_owned();
            grid.push([self.name(index), spelling], [self.chance(&mean)]);
        }
        let more = self.set.dice.len() - self.shown();
        Ok(grid.aligned("")
            + &if more > 0 {
                format!("and {more} more dice; --csv has every pair\n")
            } else {
                String::new()
            })
    }

    fn matrix(&self) -> String {
        let mut grid = Grid::with_header(
            [String::new()].into_iter().chain((0..self.shown()).map(|die| self.name(die))),
        );
        for (die, wins) in self.matchups.solution.wins.iter().enumerate().take(MAX_DICE) {
            let cell =
                |other: usize| if other == die { "-".into() } else { self.chance(&wins[other]) };
            grid.push([self.name(die)], (0..self.shown()).map(cell));
        }
        format!(
            "Chance that the row beats the column, each thrown {}:\n{}",
            times(self.throws),
            grid.aligned("  ")
        )
    }

    fn chain(&self, cycle: &Cycle) -> String {
        cycle
            .dice
            .iter()
            .chain(&cycle.dice[..1])
            .map(|&die| self.name(die))
            .collect::<Vec<_>>()
            .join(" > ")
    }

    fn cycles(&self, twice: Option<&Matchups>) -> String {
        if !self.matchups.is_non_transitive() {
            return "The set is transitive: no dice beat each other in a cycle.\n".into();
        }
        let cycles = Cycles::of(&self.matchups);
        let mut grid = Grid::with_header(
            ["cycle", "weakest link", "mean chance"]
                .into_iter()
                .chain(twice.map(|_| "at two throws")),
        );
        for cycle in cycles.list.iter().take(MAX_CYCLES) {
            let chances = cycle.chances(&self.matchups).map(|chance| self.chance(&chance));
            grid.push(
                [self.chain(cycle)],
                chances.into_iter().chain(twice.map(|twice| at_two_throws(cycle, twice).into())),
            );
        }
        let count = format!(
            "{}{}",
            if cycles.is_complete { "" } else { "at least " },
            counted(cycles.list.len(), "cycle")
        );
        let cut = if cycles.list.len() > MAX_CYCLES {
            format!("; the strongest {MAX_CYCLES} found")
        } else {
            String::new()
        };

        let (strongest, proven) = strongest_through_all(&self.matchups, &cycles);
        let through_all = match strongest {
            Some(cycle) => {
                let [weakest, mean] =
                    cycle.chances(&self.matchups).map(|chance| self.chance(&chance));
                let caveat = if proven { "" } else { " that was found (not proven best)" };
                format!(
                    "Strongest cycle through all dice{caveat}: {}, weakest link {weakest}, mean chance {mean}.",
                    self.chain(&cycle)
                )
            }
            None if proven => "No cycle runs through all dice.".into(),
            None => "No cycle through all dice was found, though there may be one.".into(),
        };
        format!(
            "The set is non-transitive, with {count}{cut}:\n{}{through_all}\n",
            grid.aligned("  ")
        )
    }

    fn reversals(&self, compared: Option<&[Matchups; 2]>) -> String {
        let Some([once, twice]) = compared else {
            return "Two throws of these dice would take long to compare; --count 2 tries.\n"
                .into();
        };
        let mut wins: Vec<(usize, usize)> = once.wins().collect();
        let reverses = |&(die, other): &(usize, usize)| twice.beats(other, die);
        wins.sort_by_key(|win| !reverses(win));
        let mut grid = Grid::with_header(["one throw", "", "two throws", "", ""]);
        for &(die, other) in wins.iter().take(MAX_REVERSALS) {
            let (first, second, word) = match (twice.beats(die, other), twice.beats(other, die)) {
                (true, _) => (die, other, "holds"),
                (_, true) => (other, die, "reverses"),
                _ => (die, other, "evens out"),
            };
            let said = |matchups: &Matchups, die: usize, other: usize| {
                let sign = if matchups.beats(die, other) { ">" } else { "=" };
                [
                    format!("{} {sign} {}", self.name(die), self.name(other)),
                    self.chance(&matchups.solution.wins[die][other]),
                ]
            };
            grid.push(
                [&said(once, die, other)[..], &said(twice, first, second), &[word.into()]].concat(),
                None::<&str>,
            );
        }
        let reversed = wins.iter().filter(|win| reverses(win)).count();
        let all = wins.len();
        let cut = if all > MAX_REVERSALS {
            format!("; the first {MAX_REVERSALS}")
        } else {
            String::new()
        };
        let table = if all > 0 { format!("{cut}:\n{}", grid.aligned("  ")) } else { ".\n".into() };
        format!(
            "Wins that reverse at two throws, {} of {}{table}",
            grouped(reversed as u64),
            grouped(all as u64)
        )
    }
}

fn at_two_throws(cycle: &Cycle, twice: &Matchups) -> &'static str {
    if cycle.links().all(|(die, next)| twice.beats(next, die)) {
        "reverses"
    } else if cycle.links().all(|(die, next)| twice.beats(die, next)) {
        "holds"
    } else {
        "breaks"
    }
}
