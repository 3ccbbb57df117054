//! Explosions with no cap, against closed forms and against the same dice under a distant cap.

use dashu_ratio::RBig;
use oddsworks::{Config, Solution};
use proptest::prelude::*;

use super::effort::Effort;
use super::expression::weights;
use super::expression_tests::{chances, solved};
use super::formula::Formula;
use super::{Moments, Number, Throw, Totals};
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
    let totals = Totals::<N>::new(weights(&formula).map(|value| window.clamp(value)));
    assert!(totals.values.len() as f64 <= Effort::of(&formula).totals + 0.01, "{text}");
    Some((totals, formula.error))
}

fn is_close(ours: f64, truth: f64) -> bool {
    (ours - truth).abs() <= 1e-10 * truth.abs()
}

proptest! {
    #![proptest_config(crate::testing::cases(200))]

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
        let throw = Throw::Written(&expression);
        let floats = Moments::<f64>::of(throw).unwrap();
        let fractions = Moments::<RBig>::of(throw).map(|exact| [exact.mean, exact.variance].map(|each| f64::of(&each)));
        for [mean, variance] in [[floats.mean, floats.variance]].into_iter().chain(fractions) {
            prop_assert!((mean - capped.mean).abs() < 1e-11 && (variance - capped.variance).abs() < 1e-9 * (1.0 + variance));
        }
    }
}

/// What `solve` prints as the exact value of each row, or its error.
fn rows(keys: &str, fractions: bool) -> Result<Vec<String>, String> {
    let keys = keys.replace("; ", "\n");
    let config = Config::parse(&format!("[[experiment]]\ngame = 'dice'\n{keys}")).unwrap();
    let solution = if fractions { Solution::fractions(&config) } else { Solution::floats(&config) };
    let mut csv = Vec::new();
    solution.map_err(|error| error.to_string())?.write_csv(&mut csv).unwrap();
    let last_cell = |line: &str| line.rsplit(',').next().unwrap().into();
    Ok(String::from_utf8(csv).unwrap().lines().skip(1).map(last_cell).collect())
}

#[test]
fn floats_keep_ten_digits() {
    let mean = |die: &str| format!("dice = ['{die}']; metrics = 'total'");
    let tail = |die: &str, value: i32| {
        format!("dice = ['{die}']; metrics = 'total_at_least'; values = [{value}]")
    };
    let sixes = |count: i32| 6f64.powi(-count);
    for (keys, truth) in [
        (mean("d6!>=2"), 21.0),
        (mean("25d{1:5,0}!!1kh1+1"), 21.429_824_453_3),
        (mean("d1000!>=2"), 500_500.0),
        (mean("max(d100!>=2, 0)"), 5_050.0),
        (mean("d6! * d6!"), 4.2 * 4.2),
        (mean("max(d6! - 600, 0)"), 4.2 * sixes(100)),
        (mean("((10d10!!kh3) >= 120)"), 8.574_571_217_62e-8),
        (tail("10d10!!kh3", 120), 8.574_571_217_62e-8),
        (tail("d6!", 500), 5.0 * sixes(84)),
        (tail("d6!", 2_000), 5.0 * sixes(334)),
        (tail("d{0,1:99}!", 20_000), 0.99f64.powi(20_000)),
        (tail("d{0,1}! - d{0,1}!", 300), 0.5f64.powi(300) * 2.0 / 3.0),
        (tail("d{0,1}!", 400) + "; count = 2", 402.0 * 0.5f64.powi(401)),
        ("dice = ['d{0,1}!', 'd{0,1}! + 200']; metrics = 'win'".into(), 0.5f64.powi(200) / 3.0),
        ("dice = ['d6!', '600']; metrics = 'win'; rolls = 2".into(), sixes(100).powi(2)),
        ("dice = ['d{0,1}!', 'd{0,1}!']; metrics = 'tie'; rolls = 2".into(), 1.0 / 3.0),
    ] {
        let ours: f64 = rows(&keys, false).unwrap()[0].parse().unwrap();
        assert!(is_close(ours, truth), "{keys}: {ours} for {truth}");
    }
}

#[test]
fn a_row_that_is_too_rare_for_the_solver_is_left_empty() {
    let keys = "dice = ['d6!*d6!*d6! - d6!']; metrics = 'total_at_least'; values = [-900, 1e9]";
    assert_eq!(rows(keys, false).unwrap()[1], "");
}

#[test]
fn fractions_are_true_or_ask_for_a_cap() {
    let mean = |die: &str| format!("dice = ['{die}']; metrics = 'total'");
    let row = |die: &str, part: &str, value: i32| {
        format!("dice = ['{die}']; metrics = 'total_{part}'; values = [{value}]")
    };
    for (keys, truth) in [
        (mean("3d6!"), "63/5"),
        (mean("d100!>=2"), "5050"),
        (mean("d{-1,2,3}!<=2"), "4"),
        (mean("6d10!cs>=8"), "2"),
        (mean("(d20+5 >= 15) * (d6! - d4!)"), "143/300"),
        (mean("max(d10!+3 - 10, 0)"), "109/90"),
        (mean("d6!cap1"), "49/12"),
        (row("3d6!", "at_least", 16), "329/1296"),
        (row("d100!>=2", "exactly", 3), "1/10000"),
        (row("d6!", "exactly", 12), "0"),
        (row("-d6!", "exactly", -13), "1/216"),
        (row("5d10!!kh3", "at_least", 29), "66757/250000"),
        (row("max(d8!, d6!)", "at_least", 7), "3/8"),
        ("dice = ['d6!', 'd12']; metrics = 'tie'".into(), "35/432"),
    ] {
        assert_eq!(rows(&keys, true).unwrap()[0], truth, "{keys}");
    }
    for keys in [
        mean("5d10!!kh3"),
        row("d6!-d6!", "exactly", 0),
        "dice = ['d6!', 'd8!']".into(),
        row("d100!>=2", "exactly", 100_000),
    ] {
        assert!(rows(&keys, true).unwrap_err().contains("`cap`"), "{keys}");
    }
}
