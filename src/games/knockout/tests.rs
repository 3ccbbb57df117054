//! The kernels against the solver.

use std::collections::VecDeque;

use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::games::audits::{
    assert_outcomes_a_trial, audit, audit_at_length, audit_edge, audit_on_every_path, play,
};
use crate::simd::CpuPath;
use crate::testing::cases;

const KNOCKOUT: &str = "game = 'knockout'\nmetrics = ['win', 'place', 'duels', 'shots']";

fn skills(size: usize, seed: u64) -> Vec<f64> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..size).map(|_| f64::from(rng.random_range(30..900)) / 1000.0).collect()
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn knockout_kernels_agree_with_the_solver(size in 2usize..19, seed: u64, rebounds: bool, trials in 30_000u64..40_000) {
        let rebounds = if rebounds { format!("rebounds = {:?}", skills(size, !seed)) } else { String::new() };
        audit_on_every_path(&format!("{KNOCKOUT}\nplayers = {:?}\n{rebounds}", skills(size, seed)), trials);
    }
}

#[test]
fn the_edges_of_every_kernel_agree_with_the_solver() {
    let knockouts = [
        "players = [1, 0]",
        "players = [0, 0.5, 0]",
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

/// One game by the letter of the rules: the order of leaving, the duels and the shots.
fn shot_by_shot(
    skills: &[f64],
    rebounds: &[f64],
    rng: &mut impl rand::Rng,
) -> (Vec<usize>, u32, u32) {
    let mut line: VecDeque<(usize, bool)> =
        (0..skills.len()).map(|player| (player, false)).collect();
    let (mut out, mut duels, mut shots, mut turn) = (Vec::new(), 0, 0, 0);
    while line.len() > 1 {
        let (shooter, missed) = line[turn];
        shots += 1;
        if rng.random_bool(if missed { rebounds[shooter] } else { skills[shooter] }) {
            out.extend(
                line.drain(..=turn).map(|(player, _)| player).filter(|&player| player != shooter),
            );
            line.push_back((shooter, false));
            (duels, turn) = (duels + 1, 0);
        } else {
            (line[turn].1, turn) = (true, 1 - turn);
        }
    }
    out.push(line[0].0);
    (out, duels, shots)
}

/// Thirty unequal players are past the solver, so there this is the only witness.
#[test]
fn a_literal_game_agrees_with_the_kernel() {
    const GAMES: usize = 40_000;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for (size, rebound_seed) in [(4, 0), (5, 1), (30, 0), (30, 1)] {
        let (skills, rebounds) = (skills(size, 0), skills(size, rebound_seed));
        let games: Vec<_> =
            (0..GAMES).map(|_| shot_by_shot(&skills, &rebounds, &mut rng)).collect();
        let kernel = play(
            &format!("{KNOCKOUT}\nplayers = {skills:?}\nrebounds = {rebounds:?}"),
            GAMES as u64,
            CpuPath::best(),
        );
        for (index, row) in kernel.rows().enumerate().skip(size) {
            let (player, place) = (index / size - 1, index % size);
            let values: Vec<f64> = (games.iter())
                .map(|(out, duels, shots)| match row.metric() {
                    "place" => f64::from(out[size - 1 - place] == player),
                    "duels" => f64::from(*duels),
                    _ => f64::from(*shots),
                })
                .collect();
            let literal = crate::stats::mean_of(&values);
            let allowed = 5.0 * literal.std_error.hypot(row.std_error());
            assert!(
                (literal.value - row.estimate()).abs() <= allowed,
                "{} {} {}",
                row.metric(),
                row.subject(),
                row.target()
            );
            if row.hits().is_none() {
                assert!(
                    (row.std_error() / literal.std_error - 1.0).abs() < 0.1,
                    "the spread of {}",
                    row.metric()
                );
            }
        }
    }
}

#[test]
#[ignore = "plays for many minutes"]
fn long_audit() {
    let knockout = |metrics: &str, size| format!("{metrics}\nplayers = {:?}", skills(size, 1));
    let rebounds = |size| format!("{}\nrebounds = {:?}", knockout(KNOCKOUT, size), skills(size, 2));
    let games = [
        ("knockout, short lines", knockout(KNOCKOUT, 4)),
        ("knockout, short lines, many table rows", knockout("game = 'knockout'", 13)),
        ("knockout, short lines, rebounds", rebounds(5)),
        ("knockout, long lines", knockout(KNOCKOUT, 17)),
        (
            "knockout, long lines, rebounds",
            format!(
                "game = 'knockout'\nplayers = {:?}\nrebounds = {:?}",
                skills(17, 1),
                skills(17, 2)
            ),
        ),
        ("knockout, longest lines", "game = 'knockout'\nsize = 257\nskill = 0.01".into()),
    ];
    for (name, keys) in games {
        audit_at_length(name, &keys, 1_000_000_000);
    }
}
