//! Finds the totals of some dice, following their explosions further until the answers are accurate.

use std::sync::atomic::{AtomicUsize, Ordering};

use oddsworks_core::input::from_float;
use oddsworks_core::parallel;
use oddsworks_language::dice::Bounds;

use super::formula::Formula;
use super::{Die, Number, Totals, cost, expression};
use crate::budget::{Budget, Result, Stop};

/// Explosions are first followed until the chance of more is about 10^-22.
pub const FIRST_RARITY: f64 = 51.0;
/// Here that chance is less than any float, so nothing is lost.
const LAST_RARITY: f64 = 760.0;
/// The work that is risked on going all the way at once, which never has to be done again.
const CHEAP_WORK: u64 = 100_000;
/// A value has thirteen correct digits if it is this many times its error.
const MARGIN: f64 = 1e14;

pub struct Attempt<N> {
    /// An endless die's totals beyond its window count as the window's ends.
    pub totals: Vec<Totals<N>>,
    /// No chance of a die is further than its error from the true one.
    pub errors: Vec<f64>,
    rarity: f64,
}

/// Makes ever deeper attempts until `finish` gives something. It must do so for the last, which has
/// no error. Each die's totals are needed within its entry of `windows`. Dice with no endless
/// explosion have only that last attempt, and so have fractions.
pub fn deepen<N: Number, T>(
    dice: &[Die],
    windows: &[Bounds],
    mut rarity: f64,
    budget: &Budget,
    mut finish: impl FnMut(Attempt<N>) -> Result<Option<T>>,
) -> Result<T> {
    let mut last = (!N::EXACT && dice.iter().any(Die::is_endless))
        .then(|| Attempt::new(dice, windows, LAST_RARITY, &Budget::new(CHEAP_WORK)).ok())
        .flatten();
    loop {
        let attempt =
            last.take().map_or_else(|| Attempt::new(dice, windows, rarity, budget), Ok)?;
        let is_last = !attempt.has_error();
        match finish(attempt)? {
            Some(answer) => return Ok(answer),
            None if is_last => return Err(Stop::OutOfReach),
            None if 3.0 * rarity < LAST_RARITY => rarity *= 2.0,
            None => rarity = LAST_RARITY,
        }
    }
}

impl<N: Number> Attempt<N> {
    /// An attempt at every total of one die, with explosions followed to a chance of `exp(-rarity)`.
    pub fn whole(die: &[Die; 1], rarity: f64, budget: &Budget) -> Result<Self> {
        Self::new(die, &[Bounds::ALL], rarity, budget)
    }

    fn new(dice: &[Die], windows: &[Bounds], rarity: f64, budget: &Budget) -> Result<Self> {
        let rarity = if N::EXACT { f64::INFINITY } else { rarity };
        let formulas = dice.iter().zip(windows);
        let formulas =
            formulas.map(|(die, &window)| Formula::new(die.throw, die.throws, window, rarity));
        let formulas: Vec<Formula> = formulas.collect::<Option<_>>().ok_or(Stop::Endless)?;
        let held = AtomicUsize::new(0);
        let totals = parallel::try_map(&formulas, |formula| {
            let weights = expression::weights::<N>(formula, budget)?;
            let size = weights.len() * (1 + weights.words() / 4);
            cost::check_table::<N>(held.fetch_add(size, Ordering::Relaxed) + size, 0)?;
            Ok::<_, Stop>(Totals::new(weights))
        })?;
        Ok(Self { totals, errors: formulas.iter().map(|formula| formula.error).collect(), rarity })
    }

    pub fn has_error(&self) -> bool {
        self.errors.iter().any(|&error| error > 0.0)
    }

    /// Whether the totals of `die` have no error within `window`, which is within its own.
    pub fn is_exact_within(&self, die: &Die, window: Bounds) -> bool {
        let formula = Formula::new(die.throw, die.throws, window, self.rarity);
        formula.is_some_and(|formula| formula.error == 0.0)
    }

    /// The smallest size at which a value is accurate to thirteen digits, if it depends on these `dice`
    /// and moves by at most `range` where they are truncated.
    pub fn floor(&self, dice: impl IntoIterator<Item = usize>, range: f64) -> N {
        let error: f64 = dice.into_iter().map(|die| self.errors[die]).sum();
        if error > 0.0 { N::of(&from_float(MARGIN * range * error)) } else { N::ZERO }
    }
}
