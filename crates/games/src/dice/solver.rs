//! Gives the solver's answers to the rows that a config asks for, as far as it reaches.

use oddsworks_core::contract::{Exact, Scalar};
use oddsworks_core::input::to_float;
use oddsworks_language::dice::Bounds;
use oddsworks_solver::dice::contest::{self, Wanted};
use oddsworks_solver::dice::{self as solver, Attempt, Die, FIRST_RARITY, Moments, Solution};
use oddsworks_solver::{Budget, Result};

use super::Dice;
use super::limits::CAP_HELP;

const TOO_MUCH: &str = "so many throws and rolls of these dice";
const TOO_RARE: &str = "such rare totals of exploding dice";
const UNCAPPED: &str = "these dice in fractions, with no `cap` on their explosions,";

pub fn answer<N: Scalar>(game: &Dice, exact: &mut Exact<N>) {
    crate::solver::within(Budget::for_dice(), exact, |exact, budget| {
        let dice = game.dice.iter().zip(&game.throws);
        let dice = Vec::from_iter(dice.map(|(die, &throws)| die.for_solver(throws)));
        exact.has_unsure_zeros = dice.iter().any(Die::is_endless);
        let mut parts = Parts { game, dice: &dice, exact, budget, shared: None };
        // The cheap parts come first, since one that is out of reach may use up the budget.
        if game.total.has_mean() {
            parts.means();
        }
        if game.total.has_distribution() {
            parts.totals();
        }
        if game.compares() {
            parts.comparisons();
        }
        if game.profit.has_distribution() {
            parts.profits();
        }
    })
}

/// Finds the dice's totals for each part of the solution in turn.
struct Parts<'a, N> {
    game: &'a Dice,
    dice: &'a [Die<'a>],
    exact: &'a mut Exact<N>,
    budget: &'a Budget,
    /// With no endless explosion, the totals are found once.
    shared: Option<Attempt<N>>,
}

impl<N: Scalar> Parts<'_, N> {
    /// Means add up, so one throw is enough.
    fn means(&mut self) {
        let Ok(moments) = self
            .dice
            .iter()
            .map(|die| Moments::<N>::of(die.throw, self.budget))
            .collect::<Result<Vec<_>>>()
        else {
            return self.refuse(TOO_MUCH);
        };
        for (row, (die, Moments { mean, variance })) in self.dice.iter().zip(moments).enumerate() {
            let factor = N::from(die.throws as i32) * N::of(&self.game.unit);
            let deviation =
                N::approximate(to_float(&variance.exact()).sqrt()).filter(|_| die.extent().min < 0);
            deviation
                .into_iter()
                .for_each(|size| self.exact.cancels(self.game.total, row, &size.times(&factor)));
            self.exact.mean(self.game.total, row, mean.times(&factor));
        }
    }

    fn totals(&mut self) {
        let Self { game, dice, budget, .. } = *self;
        let windows = Vec::from_iter((0..dice.len()).map(|die| row_window(game, die, self.exact)));
        self.give(&windows, |exact, attempt| {
            let mut is_accurate = true;
            for (die, totals) in attempt.totals.iter().enumerate() {
                budget.pay(totals.listing_work())?;
                // What is gathered beyond the window must come at the horizon itself.
                let end = if dice[die].is_endless() { windows[die].max } else { i128::MAX };
                let weights = totals.iter().map(|(value, weight)| (value.min(end), weight.clone()));
                let give = |exact: &mut Exact<N>| exact.distribution(game.total, die, weights);
                is_accurate &= exact.keep_from(&attempt.floor([die], 1.0), give);
            }
            Ok(is_accurate)
        });
    }

    fn comparisons(&mut self) {
        let Self { game, dice, budget, .. } = *self;
        let wanted = if game.needs_margins() { Wanted::All } else { Wanted::Pairs };
        self.give(&contest::windows(dice), |exact, attempt| {
            let compare = |rolls| solver::compare(&attempt.totals, rolls, budget);
            let is_accurate = !attempt.has_error()
                || contest::is_accurate(dice, attempt, &compare(1)?, game.rolls, wanted);
            if is_accurate {
                give_comparisons(game, compare(game.rolls)?, exact);
            }
            Ok(is_accurate)
        });
    }

    fn profits(&mut self) {
        let Self { game, dice, budget, .. } = *self;
        self.give(&contest::windows(dice), |exact, attempt| {
            let profits = solver::profits(&attempt.totals, budget)?;
            Ok(exact.keep_from(&attempt.floor(0..dice.len(), 1.0), |exact| {
                for (die, profits) in profits.into_iter().enumerate() {
                    exact.distribution(game.profit, die, (1 - dice.len() as i128..).zip(profits));
                }
            }))
        });
    }

    /// `give` sets the rows that an attempt finds accurately, and returns whether that is all of them.
    fn give(
        &mut self,
        windows: &[Bounds],
        give: impl Fn(&mut Exact<N>, &Attempt<N>) -> Result<bool>,
    ) {
        let mut work = TOO_MUCH;
        let given = match &self.shared {
            Some(attempt) => give(self.exact, attempt).map(drop),
            None => solver::deepen(self.dice, windows, FIRST_RARITY, self.budget, |attempt| {
                let is_done = give(self.exact, &attempt);
                self.shared = (!self.dice.iter().any(Die::is_endless)).then_some(attempt);
                work = if is_done.is_ok() { TOO_RARE } else { TOO_MUCH };
                Ok(is_done?.then_some(()))
            }),
        };
        if given.is_err() {
            self.refuse(work);
        }
    }

    /// It asks for a `cap` where that would end or shorten the fractions.
    fn refuse(&mut self, work: &'static str) {
        match N::EXACT && self.dice.iter().any(Die::is_endless) {
            true => {
                self.exact.is_endless = true;
                self.exact.refuse(UNCAPPED, CAP_HELP)
            }
            false => _ = self.exact.affords(f64::INFINITY, work),
        }
    }
}

/// The totals of `die` that its rows tell apart. Floats keep the low ones apart too, since a
/// distribution may be gathered only at its horizon, and they can afford to.
fn row_window<N: Scalar>(game: &Dice, die: usize, exact: &Exact<N>) -> Bounds {
    let min = exact.lowest(game.total, die).filter(|_| N::EXACT);
    let max = exact.horizon(game.total, die);
    Bounds::new(min.map_or(i128::MIN, |min| min - 1), max.unwrap_or(i128::MAX))
}

fn give_comparisons<N: Scalar>(game: &Dice, solution: Solution<N>, exact: &mut Exact<N>) {
    let wins = solution.wins.into_iter().enumerate().flat_map(|(die, mut wins)| {
        wins.remove(die);
        wins
    });
    let ties = solution.ties.into_iter().zip(1..);
    exact.chances(game.win, wins);
    exact.chances(game.tie, ties.flat_map(|(ties, next)| ties.into_iter().skip(next)));
    exact.chances(game.beats_all, solution.beats_all);
    exact.chances(game.loses_to_all, solution.loses_to_all);
    solution
        .stakes
        .iter()
        .enumerate()
        .for_each(|(die, size)| exact.cancels(game.profit, die, size));
    exact.means(game.profit, solution.profit);
}

impl crate::dice::Die {
    pub fn explodes_without_limit(&self) -> bool {
        self.for_solver(1).is_endless()
    }

    pub(in crate::dice) fn for_solver(&self, throws: usize) -> solver::Die<'_> {
        solver::Die { throw: self.expression(), throws }
    }
}
