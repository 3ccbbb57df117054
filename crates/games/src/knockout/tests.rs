//! The kernels against the solver.

use oddsworks::Config;
use oddsworks_core::rows::{Estimand, Kind};
use oddsworks_core::text::letters;
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::unsolved_tests::{audit_by_program, audit_by_quadrature};
use crate::audits::{
    assert_outcomes_a_trial, audit, audit_at_length, audit_edge, audit_on_every_path,
};
use crate::testing::cases;

pub const KNOCKOUT: &str = "game = 'knockout'\nmetrics = ['win', 'place', 'duels', 'shots']";

pub fn skills(size: usize, seed: u64) -> Vec<f64> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..size).map(|_| f64::from(rng.random_range(30..900)) / 1000.0).collect()
}

fn extreme() -> impl Strategy<Value = f64> {
    prop::sample::select(&[0.0, 1e-6, 1e-3, 0.5, 0.999, 0.999_999, 1.0][..])
}

struct Mean {
    exact: f64,
    scale: f64,
}

/// The duels and the shots, or nothing for a game that is refused.
fn means(keys: &str) -> Vec<Mean> {
    let text = format!("[[experiment]]\ngame = 'knockout'\nmetrics = ['duels', 'shots']\n{keys}");
    let Ok(config) = Config::parse(&text) else { return Vec::new() };
    let setup = &config.experiments()[0].setup;
    let mean = |(estimand, exact): (Estimand, Option<f64>)| match estimand.kind {
        Kind::Mean(bounds) => Mean { exact: exact.unwrap(), scale: bounds.scale },
        _ => unreachable!(),
    };
    setup
        .game()
        .layout()
        .rows
        .estimands()
        .into_iter()
        .zip(setup.solve::<f64>().values)
        .map(mean)
        .collect()
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn knockout_kernels_agree_with_the_solver(size in 2usize..19, seed: u64, rebounds: bool, trials in 30_000u64..40_000) {
        let rebounds = if rebounds { format!("rebounds = {:?}", skills(size, !seed)) } else { String::new() };
        audit_on_every_path(&format!("{KNOCKOUT}\nplayers = {:?}\n{rebounds}", skills(size, seed)), trials);
    }

    #[test]
    fn so_do_seats_shuffles_and_distributions(
        size in 2usize..8,
        seed: u64,
        keys in prop::sample::subsequence(vec!["order = 'random'", "seats = { A = 2 }", "rebounds = 0.7"], 1..=3),
    ) {
        let metrics = "['win', 'place', 'duels', 'shots', 'duels_exactly', 'shots_at_least']";
        let players = skills(size, seed);
        audit(&format!("game = 'knockout'\nmetrics = {metrics}\nplayers = {players:?}\n{}", keys.join("\n")), 50_000);
    }

    /// Chances near 0 and 1 are where the lengths are hardest to foresee.
    #[test]
    fn a_scale_bounds_its_mean(games in prop::collection::vec(prop::collection::vec([extreme(), extreme()], 2..6), 25)) {
        for chances in games {
            let [skills, rebounds] = [0, 1].map(|which| Vec::from_iter(chances.iter().map(|each| each[which])));
            let keys = format!("players = {skills:?}\nrebounds = {rebounds:?}");
            for Mean { exact, scale } in means(&keys) {
                prop_assert!(exact <= 2.0 * scale, "{keys}: {exact} for a scale of {scale}");
            }
        }
    }
}

#[test]
fn the_edges_of_every_kernel_agree_with_the_solver() {
    let knockouts = [
        "players = [1, 0]",
        "players = [1, 0]\nrebounds = 1",
        "players = [0, 0.5, 0]",
        "players = [0, 0.5, 0.4, 0]\norder = 'random'\nseats = { B = 2, A = 1 }",
        "players = [0.9, 0.1]\norder = 'random'",
        "size = 16\nskill = 0.6\norder = 'random'",
        "size = 17\nskill = 0.6\norder = 'random'\nseats.C = 1",
        "players = [0.5, 0, 0.5]",
        "players = [0.3, 1, 0.999]",
        "players = [1e-9, 2e-9, 0.003]",
        "players = [0, 0, 0.5]\nrebounds = [0.5, 1, 0]",
        "size = 16\nskill = 0.9",
        "size = 32\nskill = 0.5\nrebounds = 0.9",
        "size = 33\nskill = 0.1",
    ];
    let long_lines = [256, 257, 1000].map(|size| format!("game = 'knockout'\nmetrics = ['win', 'duels', 'shots']\nsize = {size}\nskill = 0.3\nrebounds = 0.5"));
    for keys in knockouts.map(|keys| format!("{KNOCKOUT}\n{keys}")).iter().chain(&long_lines) {
        audit_edge(keys);
    }
}

#[test]
fn every_trial_has_exactly_one_outcome() {
    assert_outcomes_a_trial("game = 'knockout'\nplayers = [0.3, 0.6, 0.5]", 1);
    assert_outcomes_a_trial("game = 'knockout'\nsize = 17\nskill = 0.1", 1);
}

#[test]
fn measuring_more_changes_no_winner() {
    let wins = |metrics| {
        let estimates = audit(&format!("{metrics}\nplayers = [0.2, 0.7, 0.4]"), 50_000);
        estimates.rows().take(3).map(|row| row.hits()).collect::<Vec<_>>()
    };
    assert_eq!(wins(KNOCKOUT), wins("game = 'knockout'"));
}

#[test]
fn the_scales_of_ordinary_games_are_within_100_standard_deviations() {
    let equals = [2, 30, 1_000]
        .into_iter()
        .flat_map(|size| [0.01, 0.5, 0.95].map(|skill| format!("size = {size}\nskill = {skill}")));
    let unequal = [2, 5, 14].map(|size| format!("players = {:?}", skills(size, 3)));
    for keys in equals.chain(unequal).chain(["players = [1e-200, 0.5]".into()]) {
        let config = format!("game = 'knockout'\nmetrics = ['duels', 'shots']\n{keys}");
        let estimates = audit(&config, 400);
        for (row, Mean { scale, .. }) in estimates.rows().zip(means(&keys)) {
            let deviation = (row.std_error() * 20.0).max(0.5);
            assert!(scale < 100.0 * deviation, "{keys}: {scale} against {deviation}");
        }
    }
}

#[test]
#[ignore = "plays for many minutes"]
fn long_audit() {
    let knockout = |metrics: &str, size| format!("{metrics}\nplayers = {:?}", skills(size, 1));
    let rebounds = |size| format!("{}\nrebounds = {:?}", knockout(KNOCKOUT, size), skills(size, 2));
    let all_but_three =
        Vec::from_iter((3..17).map(|at| format!("{} = {at}", letters(at)))).join(", ");
    let equals = |size: u32, keys: &str| format!("{KNOCKOUT}\nsize = {size}\nskill = 0.4\n{keys}");
    let games = [
        ("by pair", knockout(KNOCKOUT, 4), 9),
        ("by player", knockout("game = 'knockout'", 13), 9),
        ("rebounds", rebounds(5), 9),
        ("shuffled", format!("{}\norder = 'random'", rebounds(7)), 8),
        ("weak", "game = 'knockout'\nmetrics = ['win', 'shots']\nplayers = [0.001, 0.02, 0.004, 0.01, 0.03]".into(), 8),
        ("distributions", knockout("game = 'knockout'\nmetrics = ['duels_exactly', 'shots_exactly']", 6), 9),
        ("two table rows", knockout(KNOCKOUT, 17), 8),
        ("two table rows, rebounds", rebounds(17), 8),
        (
            "two table rows, seats",
            format!("{}\norder = 'random'\nseats = {{ {all_but_three} }}", knockout(KNOCKOUT, 17)),
            8,
        ),
        ("the most seats, shuffled", "game = 'knockout'\nsize = 64\nskill = 0.4\norder = 'random'".into(), 8),
        ("long lines", equals(65, ""), 8),
        ("long lines, rebounds, shuffled", equals(65, "rebounds = 0.6\norder = 'random'"), 8),
        ("longer lines", "game = 'knockout'\nsize = 257\nskill = 0.01".into(), 8),
    ];
    for (name, keys, digits) in games {
        audit_at_length(&format!("knockout, {name}"), &keys, 10u64.pow(digits));
    }
    for (size, trials) in [(30, 10_000_000), (70, 2_000_000), (300, 100_000)] {
        audit_by_program(size, trials);
    }
    audit_by_quadrature([15, 9], 20, 1_000_000_000);
    audit_by_quadrature([0, 2], 3, 1_000_000_000);
}
