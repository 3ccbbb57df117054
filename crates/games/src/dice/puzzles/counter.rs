//! The best reply to the dice that others have picked.

use dashu_ratio::RBig;
use oddsworks_core::input::from_float;
use oddsworks_core::number::{Number, REACH_SECONDS};

use super::Matchups;
use crate::dice::Die;
use oddsworks_solver::dice as solver;
use oddsworks_solver::dice::contest::{self, Wanted};

pub struct Counters<'a> {
    dice: &'a [Die],
    fractions: bool,
    /// The matchups at one throw, two throws, and so on.
    matchups: Vec<Matchups>,
}

pub struct Counter {
    pub die: usize,
    pub throws: usize,
    /// Whether it beats each opponent. If not, no die does, and this one has the best profit.
    pub beats_each: bool,
    /// The chance of beating all the opponents in the same roll.
    pub beats_all: RBig,
    pub loses_to_all: RBig,
    pub profit: RBig,
}

impl<'a> Counters<'a> {
    /// Returns `None` where that is out of the solver's reach. `questions` is how often `best` will
    /// be called.
    pub fn new(
        dice: &'a [Die],
        max_throws: usize,
        fractions: bool,
        questions: usize,
    ) -> Option<Self> {
        let tables: f64 =
            (1..=max_throws).map(|throws| Matchups::seconds(dice, throws, fractions)).sum();
        let answers =
            questions as f64 * Matchups::seconds(&dice[..dice.len().min(3)], max_throws, fractions);
        if tables + answers > REACH_SECONDS {
            return None;
        }
        let matchups = (1..=max_throws)
            .map(|throws| Matchups::of(dice, throws, fractions))
            .collect::<Option<_>>()?;
        Some(Self { dice, fractions, matchups })
    }

    pub fn at(&self, throws: usize) -> &Matchups {
        &self.matchups[throws - 1]
    }

    /// Ties go to the fewest throws and then to the earliest die. Returns `None` if no die is left,
    /// or its results are out of reach.
    pub fn best(&self, opponents: &[usize]) -> Option<Counter> {
        let merit = |(throws, die): (usize, usize)| {
            let matchups = self.at(throws);
            let chances = &matchups.chances;
            let profit: f64 =
                opponents.iter().map(|&other| chances[die][other] - chances[other][die]).sum();
            (
                opponents.iter().all(|&other| matchups.beats(die, other)),
                (profit * 1e12).round() as i64,
            )
        };
        let free = || (0..self.dice.len()).filter(|die| !opponents.contains(die));
        let choices =
            (1..=self.matchups.len()).flat_map(|throws| free().map(move |die| (throws, die)));
        let (throws, die) = choices.rev().max_by_key(|&choice| merit(choice))?;

        let table: Vec<_> =
            [die].iter().chain(opponents).map(|&die| self.dice[die].for_solver(throws)).collect();
        let [beats_all, loses_to_all, profit] =
            if self.fractions { standing(&table)? } else { standing(&table)?.map(from_float) };
        Some(Counter {
            die,
            throws,
            beats_each: merit((throws, die)).0,
            beats_all,
            loses_to_all,
            profit,
        })
    }
}

fn standing<N: Number>(table: &[solver::Die]) -> Option<[N; 3]> {
    let solution = contest::solve::<N>(table, Wanted::All)?;
    let rows = [solution.beats_all, solution.loses_to_all, solution.profit];
    Some(rows.map(|mut by_die| by_die.swap_remove(0)))
}
