//! The whole distribution of each die's total, and who beats whom.

use dashu_ratio::RBig;
use oddsworks_core::input::from_float;
use oddsworks_core::number::Number;
use oddsworks_solver::Budget;

use crate::dice::Die;
use crate::solver::distribution::{self, Distribution, FOLDED_TAIL, UNLISTED};
use oddsworks_language::dice::Bounds;
use oddsworks_solver::dice::contest::{self, Wanted};
use oddsworks_solver::dice::{self as solver, Moments, Solution};

/// The first rarity finds where the list stops, and the second gives its values their digits.
const RARITIES: [f64; 2] = [33.0, 63.0];

pub struct Odds<N> {
    /// One distribution for each die.
    pub distributions: Vec<Distribution<N>>,
    /// The moments of each die in a summary. A list has none.
    pub moments: Vec<Moments<N>>,
    /// Only a summary of several dice has a solution.
    pub solution: Option<Solution<N>>,
}

impl Die {
    /// The mean of one throw, which is exact for a list of faces. Returns `None` if it is out of reach.
    pub fn exact_mean(&self, fractions: bool) -> Option<RBig> {
        let (once, budget) = (self.expression(), &Budget::for_dice());
        if fractions || !self.faces().is_empty() {
            return Some(Moments::of(once, budget).ok()?.mean);
        }
        Some(from_float(Moments::of(once, budget).ok()?.mean))
    }
}

/// Both forms are `None` where they are out of the solver's reach.
/// These are compiled here, where the solver is optimised, and not in the crate that asks.
impl Odds<f64> {
    pub fn in_floats(dice: &[Die], lists_all: bool) -> Option<Self> {
        if lists_all { Self::list(dice) } else { Self::summary(dice) }
    }
}

impl Odds<RBig> {
    pub fn in_fractions(dice: &[Die], lists_all: bool) -> Option<Self> {
        if lists_all { Self::list(dice) } else { Self::summary(dice) }
    }
}

impl<N: Number> Odds<N> {
    /// Lists every value of each die, except the far end of an endless tail.
    fn list(dice: &[Die]) -> Option<Self> {
        let dice: Vec<_> = dice.iter().map(|die| die.for_solver(1)).collect();
        let budget = &Budget::for_dice();
        let distributions = distributions::<N>(&dice, UNLISTED, budget)?;
        budget.pay(distributions.iter().map(|each| each.totals.listing_work()).sum()).ok()?;
        Some(Self { distributions, moments: Vec::new(), solution: None })
    }

    /// Enough of each distribution to draw, with its moments, and who beats whom.
    fn summary(dice: &[Die]) -> Option<Self> {
        let dice: Vec<_> = dice.iter().map(|die| die.for_solver(1)).collect();
        let budget = &Budget::for_dice();
        let distributions = distributions(&dice, FOLDED_TAIL / 2.0, budget)?;
        let moments = |(die, own): (&solver::Die, &Distribution<N>)| match die.is_endless() {
            true => Moments::of(die.throw, budget).ok(),
            false => Some(Moments::of_totals(&own.totals)),
        };
        let moments = dice.iter().zip(&distributions).map(moments).collect::<Option<_>>()?;
        let solution = match dice.len() {
            1 => None,
            _ if !dice.iter().any(solver::Die::is_endless) => {
                let totals = distributions.iter().map(|each| &each.totals);
                Some(solver::compare(&Vec::from_iter(totals), 1, budget).ok()?)
            }
            _ => Some(contest::solve(&dice, Wanted::Pairs, budget).ok()?),
        };
        Some(Self { distributions, moments, solution })
    }
}

/// Endless tails are gathered from where less than `tail` is left.
fn distributions<N: Number>(
    dice: &[solver::Die],
    tail: f64,
    budget: &Budget,
) -> Option<Vec<Distribution<N>>> {
    let windows: Vec<_> =
        dice.iter().map(|die| window(die, tail, budget)).collect::<Option<_>>()?;
    // If a deeper attempt is out of reach, the last one stands, with its floor.
    let mut found = None;
    let _ = solver::deepen::<N, ()>(dice, &windows, RARITIES[1], budget, |attempt| {
        let floors = Vec::from_iter((0..dice.len()).map(|die| attempt.floor([die], 1.0)));
        let each = |((totals, &window), floor)| Distribution::new(totals, window, floor);
        let all = Vec::from_iter(attempt.totals.into_iter().zip(&windows).zip(floors).map(each));
        let is_accurate = all.iter().zip(dice).all(|(own, die)| is_accurate(own, die.extent()));
        found = Some(all);
        Ok(is_accurate.then_some(()))
    });
    found
}

fn window(die: &solver::Die, tail: f64, budget: &Budget) -> Option<Bounds> {
    let extent = die.extent();
    if extent.is_finite() {
        return Some(Bounds::ALL);
    }
    let attempt = solver::Attempt::<f64>::whole(&[*die], RARITIES[0], budget).ok()?;
    Some(distribution::window(&attempt.totals[0], extent, tail))
}

/// An endless total leaves out its rarest values anyway. A bounded one, such as a comparison, is
/// worth following until all of them are known.
fn is_accurate<N: Number>(
    Distribution { totals, floor, .. }: &Distribution<N>,
    extent: Bounds,
) -> bool {
    let values = &totals.values;
    floor.is_zero()
        || !extent.is_finite()
        || [values[0], values[values.len() - 1]] == [extent.min, extent.max]
            && (0..values.len()).all(|at| totals.within(at..at + 1) >= *floor)
}
