//! The best reply to the dice that others have picked.

use dashu_ratio::RBig;
use oddsworks_core::input::from_float;
use oddsworks_core::number::Number;
use oddsworks_solver::Budget;

use super::Matchups;
use crate::dice::Die;
use oddsworks_solver::dice as solver;
use oddsworks_solver::dice::contest::{self, Wanted};

pub struct Counters<'a> {
    dice: &'a [Die],
    fractions: bool,
    /// The matchups at one throw, two throws, and so on.
    matchups: Vec<Matchups>,
    /// All the questions share it.
    budget: Budget,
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
    /// Returns `None` where that is out of the solver's reach.
    pub fn new(dice: &'a [Die], max_throws: usize, fractions: bool) -> Option<Self> {
        let budget = Budget::for_dice();
        // The most throws come first, so that a table far out of reach is given up at once.
        let tables =
            (1..=max_throws).rev().map(|throws| Matchups::within(dice, throws, fractions, &budget));
        let mut matchups: Vec<_> = tables.collect::<Option<_>>()?;
        matchups.reverse();
        Some(Self { dice, fractions, matchups, budget })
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
        let [beats_all, loses_to_all, profit] = if self.fractions {
            standing(&table, &self.budget)?
        } else {
            standing(&table, &self.budget)?.map(from_float)
        };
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

fn standing<N: Number>(table: &[solver::Die], budget: &Budget) -> Option<[N; 3]> {
    let solution = contest::solve::<N>(table, Wanted::All, budget).ok()?;
    let rows = [solution.beats_all, solution.loses_to_all, solution.profit];
    Some(rows.map(|mut by_die| by_die.swap_remove(0)))
}
