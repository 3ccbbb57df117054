//! Finds the totals of some dice, following their explosions further until the answers are accurate.

use oddsworks_core::input::from_float;
use oddsworks_core::parallel;

use super::effort::Effort;
use super::formula::Formula;
use super::lists::Plan;
use super::{Die, Number, Throw, Totals, Work, expression};
use oddsworks_language::dice::Bounds;

/// Explosions are first followed until the chance of more is about 10^-20.
pub const FIRST_RARITY: f64 = 45.0;
/// Here that chance is less than any float, so nothing is lost.
const LAST_RARITY: f64 = 760.0;
/// A value has ten correct digits if it is this many times its error.
const MARGIN: f64 = 1e11;

/// The totals of some dice, planned but not yet found.
pub struct Attempt<'a> {
    recipes: Vec<Recipe<'a>>,
    rarity: f64,
    pub work: Work,
}

enum Recipe<'a> {
    Listed(Plan<'a>),
    Written(Formula<'a>),
}

/// Yields ever deeper attempts, of which the last has no error. Each die's totals are needed within
/// its entry of `windows`. Dice with no endless explosion have only that last attempt. So have
/// fractions, which have none at all where they would be infinite sums.
pub fn attempts<'a, N: Number>(
    dice: &'a [Die],
    windows: &'a [Bounds],
    rolls: usize,
    first_rarity: f64,
) -> impl Iterator<Item = Attempt<'a>> {
    let at = move |rarity| Attempt::new::<N>(dice, windows, rolls, rarity);
    let first = at(if N::EXACT { f64::INFINITY } else { first_rarity }).map(|first| {
        // To go all the way at once is often about as cheap, and never has to be done again.
        let cheap = (3.0 * first.work.totals).clamp(0.001, 1.0);
        let last = first.has_error().then(|| at(LAST_RARITY)).flatten();
        last.filter(|last| last.work.totals <= cheap).unwrap_or(first)
    });
    std::iter::successors(first, move |attempt| {
        let rarity = 2.0 * attempt.rarity;
        let rarity = if 1.5 * rarity < LAST_RARITY { rarity } else { LAST_RARITY };
        attempt.has_error().then(|| at(rarity)).flatten()
    })
}

impl<'a> Attempt<'a> {
    /// An attempt at every total of one die, with explosions followed to a chance of `exp(-rarity)`.
    pub fn whole<N: Number>(die: &'a [Die; 1], rarity: f64) -> Option<Self> {
        Self::new::<N>(die, &[Bounds::ALL], 1, if N::EXACT { f64::INFINITY } else { rarity })
    }

    fn new<N: Number>(
        dice: &'a [Die],
        windows: &[Bounds],
        rolls: usize,
        rarity: f64,
    ) -> Option<Self> {
        let recipe = |(die, &window): (&Die<'a>, _)| match die.throw {
            Throw::Listed(lattice) => Some(Recipe::Listed(Plan::of(lattice, die.throws))),
            Throw::Written(expression) => {
                Formula::new(expression, die.throws, window, rarity).map(Recipe::Written)
            }
        };
        let recipes: Vec<Recipe> = dice.iter().zip(windows).map(recipe).collect::<Option<_>>()?;
        let effort = |recipe: &Recipe| match recipe {
            Recipe::Listed(plan) => plan.effort(),
            Recipe::Written(formula) => Effort::of(formula),
        };
        let work = Work::of::<N>(&Vec::from_iter(recipes.iter().map(effort)), rolls);
        Some(Self { recipes, rarity, work })
    }

    /// Returns the totals of each die. An endless die's totals beyond its window count as the
    /// window's ends.
    pub fn totals<N: Number>(&self) -> Vec<Totals<N>> {
        let weights = |recipe: &Recipe| match recipe {
            Recipe::Listed(plan) => plan.weights(),
            Recipe::Written(formula) => expression::weights(formula),
        };
        parallel::map(&self.recipes, |recipe| Totals::new(weights(recipe)))
    }

    pub fn has_error(&self) -> bool {
        (0..self.recipes.len()).any(|die| self.error(die) > 0.0)
    }

    /// Whether the totals of `die` have no error within `window`, which is within its own.
    pub fn is_exact_within(&self, die: &Die, window: Bounds) -> bool {
        let Throw::Written(expression) = die.throw else { return true };
        let formula = Formula::new(expression, die.throws, window, self.rarity);
        formula.is_some_and(|formula| formula.error == 0.0)
    }

    pub fn error(&self, die: usize) -> f64 {
        match &self.recipes[die] {
            Recipe::Listed(_) => 0.0,
            Recipe::Written(formula) => formula.error,
        }
    }

    /// The smallest size at which a value is accurate to ten digits, if it depends on these `dice`
    /// and moves by at most `range` where they are truncated.
    pub fn floor<N: Number>(&self, dice: impl IntoIterator<Item = usize>, range: f64) -> N {
        let error: f64 = dice.into_iter().map(|die| self.error(die)).sum();
        if error > 0.0 { N::of(&from_float(MARGIN * range * error)) } else { N::ZERO }
    }
}
