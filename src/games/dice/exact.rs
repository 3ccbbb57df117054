//! Gives the solver's answers to the rows that a config asks for, as far as it reaches.

use std::cell::LazyCell;

use super::Dice;
use super::solver::{self, Solution, Totals, Work};
use crate::contract::{Exact, Scalar};
use crate::solver::REACH_SECONDS;

const TOO_MUCH: &str = "so many throws and rolls of these dice";

pub fn solve<N: Scalar>(game: &Dice, exact: &mut Exact<N>) {
    let dice = game.dice.iter().zip(&game.throws);
    let dice: Vec<_> = dice.map(|(die, &throws)| die.for_solver(throws)).collect();
    let work = Work::of::<N>(&dice, game.rolls);
    let totals = LazyCell::new(|| solver::totals::<N>(&dice));
    // The totals are found once, by the first part that is within reach.
    let mut unpaid = work.totals;
    let mut affords = |exact: &mut Exact<N>, seconds: f64| {
        let seconds = seconds + unpaid;
        if seconds <= REACH_SECONDS {
            unpaid = 0.0;
        }
        exact.affords(seconds, TOO_MUCH)
    };
    if game.compares() && affords(exact, work.comparisons) {
        give_comparisons(game, solver::compare(&totals, game.rolls), exact);
    }
    if game.profit.has_distribution() && affords(exact, work.profits) {
        for (die, profits) in solver::profits(&totals).into_iter().enumerate() {
            exact.distribution(game.profit, die, (1 - dice.len() as i128..).zip(profits));
        }
    }
    if game.total.has_distribution() && affords(exact, work.listing) {
        for (die, totals) in totals.iter().enumerate() {
            exact.distribution(
                game.total,
                die,
                totals.iter().map(|(at, weight)| (at, weight.clone())),
            );
        }
    }
    if game.total.is_measured() {
        // Means add up, so one throw is enough.
        let once: Vec<_> = game.dice.iter().map(|die| die.for_solver(1)).collect();
        if exact.affords(Work::of::<N>(&once, 1).totals, TOO_MUCH) {
            let mean = |(die, &throws): (_, &usize)| {
                Totals::<N>::of(die).mean() * N::from(throws as i32) * N::of(&game.unit)
            };
            exact.means(game.total, once.iter().zip(&game.throws).map(mean));
        }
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
