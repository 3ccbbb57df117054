//! Gives the solver's answers to the rows that a config asks for, as far as it reaches.

use oddsworks_core::contract::{Exact, Scalar};
use oddsworks_core::number::REACH_SECONDS;

use crate::dice::Dice;
use crate::dice::Shape;
use crate::dice::limits::CAP_HELP;
use oddsworks_language::dice::Bounds;
use oddsworks_solver::dice::contest::{self, Wanted};
use oddsworks_solver::dice::{
    self as solver, Attempt, Die, FIRST_RARITY, Moments, Solution, Totals, Work,
};

const TOO_MUCH: &str = "so many throws and rolls of these dice";
const TOO_RARE: &str = "such rare totals of exploding dice";
const UNCAPPED: &str = "these dice in fractions, with no `cap` on their explosions,";

pub fn answer<N: Scalar>(game: &Dice, exact: &mut Exact<N>) {
    let dice = game.dice.iter().zip(&game.throws);
    let dice: Vec<_> = dice.map(|(die, &throws)| die.for_solver(throws)).collect();
    let mut parts = Parts { dice: &dice, rolls: game.rolls, is_paid: false, totals: None };
    if game.compares() {
        let wanted = if game.needs_margins() { Wanted::All } else { Wanted::Pairs };
        let give = |exact: &mut Exact<N>, attempt: &Attempt, totals: &[Totals<N>]| {
            let is_accurate = !attempt.has_error()
                || contest::is_accurate(
                    &dice,
                    attempt,
                    &solver::compare(totals, 1),
                    game.rolls,
                    wanted,
                );
            if is_accurate {
                give_comparisons(game, solver::compare(totals, game.rolls), exact);
            }
            is_accurate
        };
        parts.give(exact, &contest::windows(&dice), |work| work.comparisons, give);
    }
    if game.profit.has_distribution() {
        let give = |exact: &mut Exact<N>, attempt: &Attempt, totals: &[Totals<N>]| {
            exact.keep_from(&attempt.floor(0..dice.len(), 1.0), |exact| {
                for (die, profits) in solver::profits(totals).into_iter().enumerate() {
                    exact.distribution(game.profit, die, (1 - dice.len() as i128..).zip(profits));
                }
            })
        };
        parts.give(exact, &contest::windows(&dice), |work| work.profits, give);
    }
    if game.total.has_distribution() {
        let windows = Vec::from_iter((0..dice.len()).map(|die| row_window(game, die, exact)));
        let give = |exact: &mut Exact<N>, attempt: &Attempt, totals: &[Totals<N>]| {
            let mut is_accurate = true;
            for (die, totals) in totals.iter().enumerate() {
                // What is gathered beyond the window must come at the horizon itself.
                let end = if dice[die].is_endless() { windows[die].max } else { i128::MAX };
                let weights = totals.iter().map(|(value, weight)| (value.min(end), weight.clone()));
                let give = |exact: &mut Exact<N>| exact.distribution(game.total, die, weights);
                is_accurate &= exact.keep_from(&attempt.floor([die], 1.0), give);
            }
            is_accurate
        };
        parts.give(exact, &windows, |work| work.listing, give);
    }
    if game.total.has_mean() {
        give_means(game, &dice, exact);
    }
}

/// Finds the dice's totals for each part of the solution in turn.
struct Parts<'a, N> {
    dice: &'a [Die<'a>],
    rolls: usize,
    /// With no endless explosion, the totals are found once, by the first part within reach.
    is_paid: bool,
    totals: Option<Vec<Totals<N>>>,
}

impl<N: Scalar> Parts<'_, N> {
    /// `give` sets the rows that an attempt finds accurately, and returns whether that is all of them.
    fn give(
        &mut self,
        exact: &mut Exact<N>,
        windows: &[Bounds],
        seconds: fn(&Work) -> f64,
        give: impl Fn(&mut Exact<N>, &Attempt, &[Totals<N>]) -> bool,
    ) {
        let is_shared = !self.dice.iter().any(Die::is_endless);
        let mut attempts = solver::attempts::<N>(self.dice, windows, self.rolls, FIRST_RARITY);
        let mut work = TOO_MUCH;
        loop {
            let Some(attempt) = attempts.next() else { return exact.refuse(UNCAPPED, CAP_HELP) };
            let unpaid = if self.is_paid { 0.0 } else { attempt.work.totals };
            let seconds = seconds(&attempt.work) + unpaid;
            self.is_paid |= is_shared && seconds <= REACH_SECONDS;
            if !affords(exact, self.dice, seconds, work) {
                return;
            }
            self.totals.take_if(|_| !is_shared);
            if give(exact, &attempt, self.totals.get_or_insert_with(|| attempt.totals())) {
                return;
            }
            work = TOO_RARE;
        }
    }
}

/// Like `Exact::affords`, but it asks for a `cap` where that would end or shorten the fractions.
fn affords<N: Scalar>(
    exact: &mut Exact<N>,
    dice: &[Die],
    seconds: f64,
    work: &'static str,
) -> bool {
    if N::EXACT && seconds > REACH_SECONDS && dice.iter().any(Die::is_endless) {
        exact.refuse(UNCAPPED, CAP_HELP);
        return false;
    }
    exact.affords(seconds, work)
}

/// The totals of `die` that its rows tell apart. Floats keep the low ones apart too, since a
/// distribution may be gathered only at its horizon, and they can afford to.
fn row_window<N: Scalar>(game: &Dice, die: usize, exact: &Exact<N>) -> Bounds {
    let min = exact.lowest(game.total, die).filter(|_| N::EXACT);
    let max = exact.horizon(game.total, die);
    Bounds::new(min.map_or(i128::MIN, |min| min - 1), max.unwrap_or(i128::MAX))
}

/// Means add up, so one throw is enough.
fn give_means<N: Scalar>(game: &Dice, dice: &[Die], exact: &mut Exact<N>) {
    let seconds = dice.iter().map(|die| Moments::<N>::seconds(die.throw)).sum();
    if !affords(exact, dice, seconds, TOO_MUCH) {
        return;
    }
    let mean = |die: &Die| {
        let once = Moments::<N>::of(die.throw)?.mean;
        Some(once * N::from(die.throws as i32) * N::of(&game.unit))
    };
    match dice.iter().map(mean).collect::<Option<Vec<N>>>() {
        Some(means) => exact.means(game.total, means),
        None => _ = exact.affords(f64::INFINITY, TOO_RARE),
    }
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
    exact.means(game.profit, solution.profit);
}

impl crate::dice::Die {
    pub fn explodes_without_limit(&self) -> bool {
        self.for_solver(1).is_endless()
    }

    pub(in crate::dice) fn for_solver(&self, throws: usize) -> solver::Die<'_> {
        let throw = match &self.shape {
            Shape::Listed(list) => solver::Throw::Listed(list.lattice()),
            Shape::Written(notation) => solver::Throw::Written(&notation.expression),
        };
        solver::Die { throw, throws }
    }
}
