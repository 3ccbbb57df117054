//! Where a die's total can lie, and where it is likely to. It only lays out rows and guards
//! intervals, so it must be quick, and may be rough.

mod outline;
mod support;

use std::sync::OnceLock;

use oddsworks_core::rows::Spread;
use oddsworks_language::dice::{Bounds, Expression};
use outline::Outline;
use support::Support;

/// The default values of a distribution reach this many standard deviations from the mean.
const BULK_DEVIATIONS: f64 = 5.0;

/// What is known of one throw of an expression.
#[derive(Debug)]
pub struct Sketch {
    support: Support,
    outline: Outline,
    extent: Bounds,
    /// The spread of one throw, which may list a thousand values.
    once: OnceLock<Spread>,
}

impl Sketch {
    pub fn of(expression: &Expression) -> Self {
        Self {
            support: Support::of_expression(expression),
            outline: Outline::of(expression),
            extent: expression.extent,
            once: OnceLock::new(),
        }
    }

    /// The spread of the total of some `throws`.
    pub fn spread(&self, throws: usize) -> Spread {
        if throws == 1 { self.once.get_or_init(|| self.sum(1)).clone() } else { self.sum(throws) }
    }

    /// Where nearly all totals of some `throws` lie.
    pub fn bulk(&self, throws: usize) -> Bounds {
        let outline = self.outline.repeated(throws as f64);
        let reach = BULK_DEVIATIONS * outline.deviation;
        // The tail of an explosion falls more slowly than a normal one.
        let reach = |is_open: bool| if is_open { reach + outline.jump.min(reach) } else { reach };
        Bounds {
            min: (outline.low - reach(self.extent.is_open_below())) as i128,
            max: (outline.high + reach(self.extent.is_open_above())) as i128,
        }
    }

    fn sum(&self, throws: usize) -> Spread {
        let support = self.support.repeated(throws);
        let outline = self.outline.repeated(throws as f64);
        let [below, above] = [self.extent.is_open_below(), self.extent.is_open_above()];
        let bulk = self.bulk(throws);
        let spread = Spread::between(support.min(), support.max()).bulk(bulk.min, bulk.max);
        // A rare face moves the total by its own size, however small the standard deviation.
        let scale = outline.jump + 3.0 * outline.deviation;
        if below || above {
            return spread.scale(scale).unbounded(below, above);
        }
        let spread = spread.scale(scale.min((support.max() - support.min()) as f64));
        match support.values() {
            Some(values) => spread.possible(values),
            None => spread,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use oddsworks_language::testing::dice::{expression, read};
    use oddsworks_solver::dice::{Attempt, Die, FIRST_RARITY};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::cases(300))]

        #[test]
        fn the_support_and_the_outline_fit_the_solver(text in expression(4, 3)) {
            let expression = read(&text).unwrap();
            let die = [Die { throw: &expression, throws: 1 }];
            let totals = Attempt::<f64>::whole(&die, FIRST_RARITY, &oddsworks_solver::Budget::for_dice()).unwrap().totals.remove(0);
            let support = Support::of_expression(&expression);
            prop_assert!(support.min() <= totals.values[0]);
            prop_assert!(support.max() >= totals.values[totals.values.len() - 1]);
            if let Some(values) = support.values() {
                prop_assert!(totals.values.iter().all(|value| values.binary_search(value).is_ok()));
                // Long chains of explosions are truncated, or make too many values to follow.
                prop_assert!(text.contains('!') || values == totals.values);
            }
            let Outline { low, high, deviation, .. } = Outline::of(&expression);
            prop_assert!((low - 1e-6..=high + 1e-6).contains(&totals.mean()));
            prop_assert!(totals.variance().sqrt() <= 1.5 * deviation + 1e-6);
        }
    }
}
