//! The solver against a brute force, and against values that are known in closed form.

use std::collections::HashMap;

use dashu_ratio::RBig;
use oddsworks::Config;
use oddsworks_language::ir::Measured;
use proptest::prelude::*;

use crate::program::tests::{config, exact, is_close};
use oddsworks_language::testing::programs;
use oddsworks_machine::ways::{self, End};

proptest! {
    #![proptest_config(crate::testing::cases(300))]

    #[test]
    fn random_programs_match_the_brute_force(text in programs::program(3)) {
        let program = oddsworks_language::testing::compile(&text).unwrap();
        let trials = ways::every_trial(&program, 3_000);
        prop_assume!(trials.is_some());
        let trials = trials.unwrap().into_iter().filter(|trial| !matches!(trial.1, Err(End::Rejected)));
        // Programs with faults are in `method_tests.rs`.
        let passed: Option<Vec<_>> = trials.map(|(chance, ending)| Some((chance, ending.ok()?))).collect();
        let passed = passed.unwrap_or_default();
        prop_assume!(!passed.is_empty());
        let metrics = "metrics = ['event', 'outcome', 'output', 'output_exactly']\nvalues = [0, 1, 2, 3, 999]";
        let config = Config::parse(&config(&text, metrics)).unwrap();
        let setup = &config.experiments()[0].setup;
        let (floats, fractions) = (setup.solve::<f64>().values, setup.solve::<RBig>().values);
        let total: f64 = passed.iter().map(|trial| trial.0).sum();
        let index: HashMap<_, _> = program.measures.iter().map(|each| &*each.name).zip(0..).collect();
        for (row, estimand) in setup.rows().estimands().iter().enumerate() {
            let kind = &program.measures[index[&*estimand.subject]].kind;
            let score = |value: i64| match (kind, &*estimand.metric) {
                (Measured::Event, _) => f64::from(value != 0),
                (Measured::Outcome { labels }, _) => f64::from(labels.contains(&(value, estimand.target.clone()))),
                (Measured::Output { denominator }, "output") => value as f64 / *denominator as f64,
                (Measured::Output { denominator }, _) => f64::from(value == denominator * estimand.target.parse::<i64>().unwrap()),
                (Measured::Real | Measured::Condition, _) => unreachable!("no random program has one"),
            };
            let terms = passed.iter().map(|(chance, values)| chance * score(values[index[&*estimand.subject]]));
            let expected = terms.sum::<f64>() / total;
            let found = [floats[row], fractions[row].as_ref().map(|value| value.to_f64().value())];
            let is_right = |value: f64| is_close(value, expected) || value.abs() + expected.abs() < 1e-13;
            prop_assert!(
                found[..if program.has_rounding { 1 } else { 2 }].iter().all(|value| value.is_some_and(is_right)),
                "{} {} {}: {found:?} for {expected}\n{text}", estimand.metric, estimand.subject, estimand.target
            );
        }
    }

    /// The brute force cannot follow a loop that returns to a state, but stepping its chain can.
    #[test]
    fn loops_with_cycles_match_stepping_their_chain(next in prop::collection::vec(0..6usize, 10)) {
        let text = format!(
            "next = {next:?}\nat = 1; turns = 0; gain = 0
             while at > 0 and at < 6 {{
               roll = d5
               at = if roll == 5 then 6 else next[2 * at - roll % 2]
               turns += 1; gain += at - 2
             }}
             event top = at == 6; output turns = turns; output gain = gain"
        );
        let (mut chances, mut expected) = ([0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0], [0.0; 3]);
        for _ in 0..200 {
            let before = std::mem::take(&mut chances);
            for at in 1..6 {
                for (to, chance) in [(6, 0.2), (next[2 * at - 2], 0.4), (next[2 * at - 1], 0.4)] {
                    let chance = before[at] * chance;
                    chances[to] += chance;
                    let scores = [f64::from(to == 6), 1.0, to as f64 - 2.0];
                    expected.iter_mut().zip(scores).for_each(|(sum, score)| *sum += chance * score);
                }
            }
        }
        for (found, expected) in exact(&text, "").into_iter().zip(expected) {
            prop_assert!(found.is_some_and(|found| (found - expected).abs() < 1e-11 * expected.abs().max(1.0)), "{found:?} for {expected}");
        }
    }
}

#[test]
fn endless_chains_give_ten_digits() {
    for (text, expected) in [
        ("n = 1; while d1000 > 1 { n += 1 }; output n = n", 1000.0),
        ("n = 1; while d6 < 6 { n += 1 }; output square = n * n", 66.0),
        ("n = 1; while d2 == 1 { n += 1 }; event long = n > 200", 0.5f64.powi(200)),
        (
            "x = 1; while x > 0 and chance(0.9) { x += 2 * d2 - 3 }; event home = x == 0",
            (1.0 - 0.19f64.sqrt()) / 0.9,
        ),
        ("x = d6!; require x > 12; output x = x", 16.2),
        ("n = 0; x = 0; while x < 6 { x = d6; n += 1; require x % 2 == 0 }; output n = n", 1.5),
    ] {
        let found = exact(text, "")[0];
        assert!(found.is_some_and(|found| is_close(found, expected)), "{text}: {found:?}");
    }
}

#[test]
fn a_mean_that_its_rare_trials_could_change_is_not_given() {
    let doubling = "n = 0; while d2 == 1 { n += 1 }; x = 1; for i in 1..min(n, 45) { x = x * 2 }; output x = x";
    assert!(exact(doubling, "")[0].is_some_and(|found| is_close(found, 23.5)));
    let unbounded = "x = 1; while chance(0.4) { x = x * 2 }; output x = x";
    assert!(exact(unbounded, "")[0].is_none_or(|found| is_close(found, 3.0)));
}

#[test]
fn small_chains_are_solved_in_fractions() {
    let ruin = "x = 1; n = 0; while x > 0 and x < 3 { x += if chance(0.4) then 1 else -1; n += 1 }
        event won = x == 3; output n = n";
    let config = Config::parse(&config(ruin, "")).unwrap();
    let values = config.experiments()[0].setup.solve::<RBig>().values;
    assert_eq!(Vec::from_iter(values.iter().flatten().map(RBig::to_string)), ["4/19", "35/19"]);
}
