//! Where a die's total can lie, and where it is likely to. It only lays out rows and guards
//! intervals, so it must be quick, and may be rough.

mod outline;
mod support;

use dashu_ratio::RBig;

use super::notation::Expression;
use crate::contract::Spread;
use outline::Outline;
use support::Support;

/// The default values of a distribution reach this many standard deviations from the mean.
const BULK_DEVIATIONS: f64 = 5.0;

/// Of the total of `throws` of `expression`, in steps of `unit`.
pub fn of(expression: &Expression, throws: usize, unit: RBig) -> Spread {
    let support = Support::of_expression(expression).repeated(throws);
    let outline = Outline::of(expression).repeated(throws as f64);
    let reach = BULK_DEVIATIONS * outline.deviation;
    // A rare face surprises by its own size, however small the deviation.
    let scale = outline.jump + 3.0 * outline.deviation;
    let spread = Spread::between(support.least(), support.most())
        .bulk((outline.low - reach) as i128, (outline.high + reach) as i128)
        .scale(scale.min((support.most() - support.least()) as f64))
        .unit(unit);
    match support.values() {
        Some(values) => spread.possible(values),
        None => spread,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::dice::notation::tests::{expression, read};
    use crate::games::dice::solver::Totals;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::cases(300))]

        #[test]
        fn the_support_and_the_outline_fit_the_solver(text in expression(4, 3)) {
            let expression = read(&text).unwrap();
            let totals = Totals::<f64>::of_expression(&expression, 1);
            let support = Support::of_expression(&expression);
            prop_assert!(support.least() <= totals.values[0]);
            prop_assert!(support.most() >= totals.values[totals.values.len() - 1]);
            if let Some(values) = support.values() {
                prop_assert!(totals.values.iter().all(|value| values.binary_search(value).is_ok()));
                // Long chains of explosions underflow, or make too many values to follow.
                prop_assert!(text.contains('!') || values == totals.values);
            }
            let Outline { low, high, deviation, .. } = Outline::of(&expression);
            prop_assert!((low - 1e-6..=high + 1e-6).contains(&totals.mean()));
            prop_assert!(totals.variance().sqrt() <= 1.5 * deviation + 1e-6);
        }
    }
}
