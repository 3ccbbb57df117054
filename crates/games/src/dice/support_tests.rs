//! The values that a total can take, against the solver.

use oddsworks_language::testing::dice::{expression, read};
use oddsworks_solver::Budget;
use oddsworks_solver::dice::{Attempt, Die, FIRST_RARITY};
use proptest::prelude::*;

use super::support::Support;

proptest! {
    #![proptest_config(crate::testing::cases(300))]

    #[test]
    fn the_support_fits_the_solver(text in expression(4, 3)) {
        let expression = read(&text).unwrap();
        let die = [Die { throw: &expression, throws: 1 }];
        let totals = Attempt::<f64>::whole(&die, FIRST_RARITY, &Budget::for_dice()).unwrap().totals.remove(0);
        let support = Support::of_expression(&expression);
        prop_assert!(support.min() <= totals.values[0]);
        prop_assert!(support.max() >= totals.values[totals.values.len() - 1]);
        if let Some(values) = support.values() {
            prop_assert!(totals.values.iter().all(|value| values.binary_search(value).is_ok()));
            // Long chains of explosions are truncated, or make too many values to follow.
            prop_assert!(text.contains('!') || values == totals.values);
        }
    }
}
