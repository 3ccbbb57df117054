//! Explosions with no cap, against closed forms and against the same dice under a distant cap.

use dashu_ratio::RBig;
use proptest::prelude::*;

use super::expression::weights;
use super::expression_tests::{chances, solved};
use super::formula::Formula;
use super::{Moments, Number, Totals};
use crate::Budget;
use oddsworks_language::dice::Bounds;
use oddsworks_language::testing::dice::read;

/// The pools end in `@`, which stands for their cap. No face explodes more than half the time.
fn endless() -> impl Strategy<Value = String> {
    let dice = "(d4|d\\{-3,1,2\\}|d\\{0:2,1,5\\}|d\\{-2[.][.]1\\})(ro1)?";
    let rest = "!|!1|!!kh|!!1kl|!cs>=1|!!cs>=4|!!khcs=3|!!cs<=-1";
    let others = "d\\{-4,-2,0,3,7,9\\}!<=0|d\\{-1,2,3,4\\}!<=2|2d6rr1!!>=5kl|2d\\{0,1\\}!0";
    let pool = prop_oneof![4 => ("[12]", dice, rest).prop_map(|(a, b, c)| format!("{a}{b}{c}@")), 1 => others.prop_map(|pool| pool + "@")];
    let leaf = || prop_oneof![3 => pool.clone(), 1 => "-?[0-9]|dF|d4"];
    let pair = (pool.clone(), "[-+*]|[<>]=?|=|max|min", leaf(), any::<bool>()).prop_map(
        |(a, sign, b, swaps)| {
            let [a, b] = if swaps { [b, a] } else { [a, b] };
            if sign.starts_with('m') {
                format!("{sign}({a}, {b})")
            } else {
                format!("(({a}) {sign} ({b}))")
            }
        },
    );
    (prop_oneof![1 => pool, 3 => pair], "(||/3|/-2|\\*-2|-5|\\*dF)")
        .prop_map(|(inner, outer)| format!("({inner}){outer}"))
}

fn clamped<N: Number>(
    text: &str,
    times: usize,
    window: Bounds,
    rarity: f64,
) -> Option<(Totals<N>, f64)> {
    let expression = read(text).unwrap();
    let formula = Formula::new(&expression, times, window, rarity)?;
    let totals = Totals::<N>::new(
        weights(&formula, &Budget::for_dice()).unwrap().map(|value| window.clamp(value)),
    );
    Some((totals, formula.error))
}

proptest! {
    #![proptest_config(oddsworks_language::testing::cases(200))]

    #[test]
    fn a_window_agrees_with_a_distant_cap(
        text in endless(),
        times in 1usize..4,
        min in -30i128..10,
        width in 0i128..50,
        rarity in 3.0..30.0,
    ) {
        let times = if text.contains(") * (") { 1 } else { times };
        let window = Bounds { min, max: min + width };
        let capped = clamped::<f64>(&text.replace('@', "cap60"), times, window, 0.0).unwrap().0;
        let text = text.replace('@', "");
        let (floats, error) = clamped::<f64>(&text, times, window, rarity).unwrap();
        let fractions = clamped::<RBig>(&text, times, window, f64::INFINITY).map(|(totals, _)| chances(&totals));
        let (floats, capped) = (chances(&floats), chances(&capped));
        for value in min..=window.max {
            let truth = capped.get(&value).copied().unwrap_or(0.0);
            prop_assert!((floats.get(&value).unwrap_or(&0.0) - truth).abs() <= error + 1e-14);
            if let Some(fractions) = &fractions {
                prop_assert!((fractions.get(&value).map_or(0.0, f64::of) - truth).abs() <= 1e-14);
            }
        }
    }

    #[test]
    fn moments_agree_with_a_distant_cap(text in endless()) {
        let capped = Moments::of_totals(&solved::<f64>(&text.replace('@', "cap60")));
        let expression = read(&text.replace('@', "")).unwrap();
        let budget = Budget::for_dice();
        let floats = Moments::<f64>::of(&expression, &budget).unwrap();
        let fractions = Moments::<RBig>::of(&expression, &budget).ok().map(|exact| [exact.mean, exact.variance].map(|each| f64::of(&each)));
        for [mean, variance] in [[floats.mean, floats.variance]].into_iter().chain(fractions) {
            prop_assert!((mean - capped.mean).abs() < 1e-11 && (variance - capped.variance).abs() < 1e-9 * (1.0 + variance));
        }
    }
}
