//! Asks the solver for what a config measures, as far as it reaches.

use dashu_ratio::RBig;
use oddsworks_core::contract::{Exact, Reach, Scalar};
use oddsworks_core::error::Result;
use oddsworks_core::number::{Number, REACH_SECONDS};

use crate::ladder::outcomes::Ends;
use crate::ladder::{Ladder, Level};

pub fn answer<N: Scalar>(game: &Ladder, exact: &mut Exact<N>) {
    let level = match &game.level {
        Level::OneRung => super::Level::OneRung,
        Level::Density(density) => super::Level::Density(&density.exact),
        Level::UniformRow => super::Level::UniformRow,
    };
    if game.end.is_measured() || game.home.has_mean() {
        solve_balls(game, level, exact);
    }
    if game.outcome.is_measured() || game.home.has_distribution() {
        solve_whole(game, level, exact);
    }
}

/// Solves `end` and the mean of `home`, which need only follow one ball at a time.
fn solve_balls<N: Scalar>(game: &Ladder, level: super::Level, exact: &mut Exact<N>) {
    let seconds = super::seconds::<N>(game.lines, level, game.levels);
    if exact.affords(seconds, "so large a ladder") {
        let ends: Vec<N> = super::solve(game.lines, level, game.levels);
        exact.means(game.home, [N::total(ends.iter().step_by(game.lines + 1))]);
        exact.chances(game.end, ends);
    }
}

/// Solves `outcome` and the distribution of `home`.
fn solve_whole<N: Scalar>(game: &Ladder, level: super::Level, exact: &mut Exact<N>) {
    let seconds = super::whole::seconds::<N>(game.lines, level, game.levels);
    if !exact.affords(seconds, "the whole outcome of so large a ladder") {
        return;
    }
    let weights: Vec<N> = super::whole::solve(game.lines, level, game.levels);
    let mut by_home = vec![N::ZERO; game.lines + 1];
    for (ends, weight) in Ends::all(game.lines).zip(&weights) {
        Number::add(&mut by_home[ends.at_home()], weight);
    }
    let total = N::total(&by_home);
    N::normalize(&mut by_home);
    exact.distribution(game.home, 0, (0..).zip(by_home));
    exact.chances(game.outcome, weights.iter().map(|weight| weight.over(&total)));
}

/// The chance of each end for each start, on a ladder of single rungs.
pub fn end_chances(lines: usize, rungs: u64) -> Vec<f64> {
    super::solve(lines, super::Level::OneRung, rungs)
}

/// The exact largest relative deviation of those chances from fair.
pub fn worst_deviation(lines: usize, rungs: u64) -> Result<RBig> {
    if super::seconds::<RBig>(lines, super::Level::OneRung, rungs) > REACH_SECONDS {
        return Err(Reach::fractions_refusal());
    }
    let chances = super::solve::<RBig>(lines, super::Level::OneRung, rungs).into_iter();
    let deviations = chances.map(|chance| chance * RBig::from(lines) - RBig::ONE);
    Ok(deviations.flat_map(|deviation| [-&deviation, deviation]).max().unwrap_or_default())
}
