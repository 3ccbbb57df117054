//! The whole distribution of an output, with no rows laid out beforehand.

use dashu_ratio::RBig;
use oddsworks_core::input::to_float;
use oddsworks_core::number::Number;
use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::{Measured, Program};
use oddsworks_language::ranges::Ranges;
use oddsworks_solver::Budget;
use oddsworks_solver::program::{Answers, Goal, solve};

use crate::solver::distribution::{Distribution, Totals, UNLISTED, window};

/// The deviation is given only if the unlisted tails hold less than this share of the variance.
const TAIL_VARIANCE: f64 = 1e-6;

struct Found<N>(Option<(Totals<N>, N)>);

impl<N: Number> Answers<N> for Found<N> {
    fn mean(&mut self, _: usize, _: N, _: N) {}

    fn distribution(&mut self, _: usize, weights: &[(i64, N)], floor: &N) -> bool {
        let is_enough = to_float(&floor.exact()) < UNLISTED;
        let weights = weights.iter().map(|(value, weight)| ((*value).into(), weight.clone()));
        self.0 = is_enough.then(|| (Totals::of(weights), floor.clone()));
        is_enough
    }
}

/// The distribution of the measure at `index`, if it is within the `budget`. Values from the
/// `horizon` on may come as one.
pub fn in_floats(
    program: &Program,
    index: usize,
    horizon: Option<i64>,
    budget: &mut Budget,
) -> Option<Distribution<f64>> {
    solved(program, index, horizon, budget)
}

pub fn in_fractions(
    program: &Program,
    index: usize,
    horizon: Option<i64>,
    budget: &mut Budget,
) -> Option<Distribution<RBig>> {
    solved(program, index, horizon, budget)
}

fn solved<N: Number>(
    program: &Program,
    index: usize,
    horizon: Option<i64>,
    budget: &mut Budget,
) -> Option<Distribution<N>> {
    let mut found = Found::<N>(None);
    solve(program, &[Goal { index, mean: false, distribution: true, horizon }], budget, &mut found)
        .ok()?;
    let (totals, floor) = found.0?;
    if program.measures[index].kind == Measured::Real {
        return Some(Distribution::new(totals, Bounds::ALL, floor));
    }
    // With no trial lost, the values that were found are all that there are.
    let bounds = Ranges::of(program).measures[index].values;
    let extent = if floor.is_zero() { Bounds::only(0) } else { bounds };
    let bulk = window(&totals, extent, UNLISTED);
    let (first, last) = (totals.values[0], totals.values[totals.values.len() - 1]);
    let max = horizon.map_or(bulk.max, |horizon| bulk.max.min(horizon.into()));
    let min = if first <= bulk.min { bulk.min } else { Bounds::ALL.min };
    let window = Bounds { min, max: if last >= max { max } else { Bounds::ALL.max } };
    Some(Distribution::new(totals, window, floor))
}

/// The standard deviation of a distribution that has no horizon, unless its endless tails decide it.
pub fn deviation(distribution: &Distribution<f64>) -> Option<f64> {
    let (totals, single) = (&distribution.totals, distribution.single());
    let (mean, variance) = (totals.mean(), totals.variance());
    let tails = totals.iter().enumerate().filter(|(position, _)| !single.contains(position));
    let in_tails: f64 =
        tails.map(|(_, (value, weight))| weight * (value as f64 - mean).powi(2)).sum();
    (in_tails <= TAIL_VARIANCE * variance * totals.weight()).then(|| variance.sqrt())
}
