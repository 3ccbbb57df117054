//! The laws against their distribution functions, and doubles and `given` through every back end.

use dashu_ratio::RBig;
use oddsworks::Config;
use oddsworks_core::simd::CpuPath;
use oddsworks_core::stats::{chance_p_value, holm_rejections};
use oddsworks_language::testing::programs;
use proptest::prelude::*;
use statrs::distribution::{Binomial, ContinuousCDF, Discrete, Exp, Normal, Poisson, Uniform};

use super::tests::{config, exact, is_close, keys};
use crate::audits::{audit_at_length, audit_edge, audit_on_every_path, play};

const TAILS: &str = "metrics = ['output', 'output_at_least', 'output_quantile']";

/// Each takes another way through the kernels, or has an argument at an edge.
const COUNTS: [&str; 16] = [
    "poisson(0.001)",
    "poisson(1.4)",
    "poisson(49.9)",
    "poisson(50)",
    "poisson(1000.5)",
    "poisson(1e6)",
    "poisson(2.5 * d30)",
    "binomial(2, 0.5)",
    "binomial(99, 0.5)",
    "binomial(100, 0.5)",
    "binomial(5000, 0.987)",
    "binomial(1e9, 3e-9)",
    "binomial(1e6, 1/3)",
    "binomial(20 * d8, (d11 - 1) / 10)",
    "binomial(0, 0.3) + binomial(7, 1) + binomial(7, 0) + poisson(0)",
    "chance(sqrt(d9) / 3)",
];

type Law = dyn ContinuousCDF<f64, f64>;

/// A continuous draw, with its law.
fn continuous() -> Vec<(&'static str, Box<Law>)> {
    vec![
        ("uniform(-2, 5)", Box::new(Uniform::new(-2.0, 5.0).unwrap())),
        ("normal(3, 0.5)", Box::new(Normal::new(3.0, 0.5).unwrap())),
        ("exponential(4)", Box::new(Exp::new(0.25).unwrap())),
        ("-log(uniform(0, 1))", Box::new(Exp::new(1.0).unwrap())),
        ("sum(9 of normal(1, 2))", Box::new(Normal::new(9.0, 6.0).unwrap())),
        ("min(exponential(2), exponential(2))", Box::new(Exp::new(1.0).unwrap())),
    ]
}

/// Holds the tails at a hundred even steps, and out to 10^-10 on both sides, to `law`.
fn assert_follows(draw: &str, law: &Law, trials: u64) {
    let far = (5..=20).map(|half_digits| 10f64.powf(-f64::from(half_digits) / 2.0));
    let levels = (1..100).map(|it| f64::from(it) / 100.0).chain(far.flat_map(|it| [it, 1.0 - it]));
    let values = Vec::from_iter(levels.map(|level| law.inverse_cdf(level)));
    let more = format!("metrics = 'output_at_least'\nvalues = {values:?}");
    let found = play(&keys(&format!("output x = {draw}"), &more), trials, CpuPath::best());
    let p_values = Vec::from_iter(found.rows().map(|row| {
        chance_p_value(row.hits().unwrap(), trials, law.sf(row.target().parse().unwrap()))
    }));
    assert!(
        p_values.len() == values.len() && !holm_rejections(&p_values).contains(&true),
        "{draw}"
    );
    let least = p_values.iter().copied().fold(1.0, f64::min);
    println!("{draw}: {trials} trials, {} rows ok, least p-value {least:.2e}", values.len());
}

#[test]
fn continuous_laws_follow_their_distribution_functions() {
    continuous().iter().for_each(|(draw, law)| assert_follows(draw, &**law, 1_000_000));
}

#[test]
#[should_panic(expected = "normal(3, 0.51)")]
fn a_law_that_is_slightly_off_is_caught() {
    assert_follows("normal(3, 0.51)", &Normal::new(3.0, 0.5).unwrap(), 1_000_000);
}

#[test]
fn counts_agree_with_the_solver_on_every_path() {
    for draw in COUNTS {
        audit_on_every_path(&keys(&format!("output x = {draw}"), TAILS), 200_000);
    }
}

#[test]
#[ignore = "takes minutes"]
fn long_audit_of_laws() {
    continuous().iter().for_each(|(draw, law)| assert_follows(draw, &**law, 1_000_000_000));
    for draw in COUNTS.into_iter().chain(["poisson(1e9)", "binomial(1e9, 0.4)"]) {
        let text = format!("output x = {draw}");
        let [mean, square] =
            [&text, &format!("x = {draw}; output y = (x - {}) ^ 2", mean_of(&text))];
        let (mean, deviation) = (mean_of(mean), (mean_of(square) as f64).sqrt().max(1.0));
        let values = (-65..=65).map(|tenths| mean + (f64::from(tenths) * deviation / 10.0) as i64);
        let mut values = Vec::from_iter(values.chain(mean..mean + 15));
        values.sort_unstable();
        values.dedup();
        audit_at_length(
            draw,
            &keys(&text, &format!("{TAILS}\nvalues = {values:?}")),
            1_000_000_000,
        );
    }
}

fn mean_of(text: &str) -> i64 {
    exact(text, "")[0].unwrap().round() as i64
}

fn chances(draw: &str, values: &[u64]) -> Vec<f64> {
    let more = format!("metrics = 'output_exactly'\nvalues = {values:?}");
    exact(&format!("output x = {draw}"), &more).into_iter().flatten().collect()
}

#[test]
fn the_solver_agrees_with_statrs_on_small_counts_and_keeps_more_digits_of_large_ones() {
    let values = [0, 1, 7, 30];
    let (binomial, poisson) = (Binomial::new(0.3, 30).unwrap(), Poisson::new(2.5).unwrap());
    for (draw, law) in
        [("binomial(30, 0.3)", &binomial as &dyn Discrete<u64, f64>), ("poisson(2.5)", &poisson)]
    {
        let found = chances(draw, &values);
        assert!(
            found.len() == 4 && values.iter().zip(found).all(|(&at, it)| is_close(it, law.pmf(at)))
        );
    }

    let (trials, hits) = (10_000, 2_450);
    let ways = (0..hits)
        .fold(RBig::ONE, |ways, hit| ways * RBig::from(trials - hit) / RBig::from(hit + 1));
    let truth =
        ways * RBig::from(3).pow((trials - hits) as isize) / RBig::from(4).pow(trials as isize);
    let error = |found: f64| (found / truth.to_f64().value() - 1.0).abs();
    assert!(error(chances("binomial(10000, 0.25)", &[hits])[0]) < 1e-14);
    assert!(error(Binomial::new(0.25, trials).unwrap().pmf(hits)) > 1e-13);
}

#[test]
fn doubles_from_finitely_many_states_are_solved() {
    let per_round =
        "n = 0; total = 0; while total < 12 { total += d6; n += 1 }; output x = total / real(n)";
    for text in [
        per_round,
        "x = 100; for year in 1..8 { x *= if chance(0.6) then 1.25 else 0.9 }; output x = x",
        "xs = [sqrt(d4), 0.5, log(d3)]; xs[d3] -= 2; output x = sum(sort(xs) * [1, 2, 3]) given xs[1] > 1",
        "output x = sqrt(poisson(3)); output y = -exp(binomial(5, 0.2)) / 1e20",
    ] {
        audit_edge(&keys(text, TAILS));
    }
    let harmonic = exact("output x = 1.0 / d4; event e = 3 / real(d10) >= 0.3", "");
    assert!(harmonic[0] == Some(1.0) && is_close(harmonic[1].unwrap(), 25.0 / 48.0));
}

#[test]
fn a_mean_that_the_tail_of_doubles_makes_infinite_gets_no_value() {
    assert_eq!(exact("n = 0; while d2 == 1 { n += 1 }; output pot = 2.0 ^ n", ""), [None]);
}

#[test]
fn only_the_rows_that_depend_on_a_continuous_draw_are_left_unsolved() {
    let text = "t = 0; n = 0; while t < 5 { t += exponential(1); n += 1 }; roll = 2d6
        event seven = roll == 7; event late = roll == 7 given t > 6; output n = n; output roll = roll";
    let found = exact(text, "");
    assert_eq!(Vec::from_iter(found.iter().map(Option::is_some)), [true, false, false, true]);
    assert_eq!(exact("require uniform(0, 1) < 0.5; output roll = d6", ""), [None]);
}

#[test]
fn fractions_are_exact_for_a_binomial_and_refused_once_anything_is_rounded() {
    let solve = |text: &str| {
        let config = Config::parse(&config(text, "")).unwrap();
        let exact = config.experiments()[0].setup.all_exact::<RBig>();
        exact.map(|exact| exact.values[0].clone().unwrap().to_string())
    };
    assert_eq!(solve("event e = binomial(3, 0.1) > 1 given d6 > 2").unwrap(), "7/250");
    for text in ["event e = chance(sqrt(0.5))", "output x = 1.0 / d3", "event e = 1.05 ^ d20 > 2"] {
        assert!(solve(text).unwrap_err().to_string().contains("leave out --fractions"), "{text}");
    }
}

#[test]
fn conditional_rows_count_their_own_trials_through_later_loops() {
    let text = "n = d6 - 1; output share = 10 // n given n > 0; output xs = [n, d2] given n < 3
        output size = (if n > 3 then \"high\" else \"low\") given n != 2
        turns = 0; while d6 > 1 { turns += 1 }; require turns != 2
        event long = turns > 4 given n == 0; output turns = turns given turns > 0";
    audit_on_every_path(
        &keys(text, "metrics = ['event', 'outcome', 'output', 'output_exactly']"),
        30_000,
    );
    let found = play(
        &keys("x = d4; event one = x == 1; output x = x given x == 1", ""),
        9_999,
        CpuPath::best(),
    );
    let rows = Vec::from_iter(found.rows());
    assert_eq!(
        (rows[0].trials(), rows[0].hits(), rows[1].estimate()),
        (9_999, Some(rows[1].trials()), 1.0)
    );
}

proptest! {
    #![proptest_config(crate::testing::cases(60))]

    #[test]
    fn given_is_a_require_for_one_row(text in programs::program(2)) {
        let last = |ending: &str| {
            let config = Config::parse(&config(&format!("{text}{ending}"), "metrics = 'output'")).ok()?;
            let exact = config.experiments()[0].setup.solve::<f64>();
            exact.values.last().copied().flatten().filter(|_| exact.fault.is_none())
        };
        prop_assume!(last("output z = a % 9").is_some());
        let given = last("output z = a % 9 given b > c");
        let required = last("require b > c; output z = a % 9");
        prop_assert_eq!(given.is_some(), required.is_some());
        prop_assert!(is_close(given.unwrap_or(1.0), required.unwrap_or(1.0)));
    }
}
