//! The kernels against the solver.

use std::collections::VecDeque;

use proptest::prelude::*;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::Config;
use crate::contract::{Kind, Quantity};
use crate::games::audits::{
    assert_outcomes_a_trial, audit, audit_at_length, audit_edge, audit_on_every_path, play,
};
use crate::simd::CpuPath;
use crate::testing::cases;
use crate::text::letters;

const KNOCKOUT: &str = "game = 'knockout'\nmetrics = ['win', 'place', 'duels', 'shots']";

fn skills(size: usize, seed: u64) -> Vec<f64> {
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
    let mean = |(quantity, exact): (Quantity, Option<f64>)| match quantity.kind {
        Kind::Mean(bounds) => Mean { exact: exact.unwrap(), scale: bounds.scale },
        Kind::Chance => unreachable!(),
    };
    setup.game().quantities().into_iter().zip(setup.solve::<f64>().values).map(mean).collect()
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

struct Played {
    /// From the first out to the winner.
    leavers: Vec<usize>,
    duels: u32,
    shots: u32,
}

/// One game by the letter of the rules. `scores` takes a player and whether they have missed.
fn shot_by_shot(line: &[usize], mut scores: impl FnMut(usize, bool) -> bool) -> Played {
    let mut line = VecDeque::from_iter(line.iter().map(|&player| (player, false)));
    let mut game = Played { leavers: Vec::new(), duels: 0, shots: 0 };
    let mut turn = 0;
    while line.len() > 1 {
        let (shooter, missed) = line[turn];
        game.shots += 1;
        if scores(shooter, missed) {
            game.leavers.extend(line.drain(..=turn).take(turn).map(|(player, _)| player));
            line.push_back((shooter, false));
            game.duels += 1;
            turn = 0;
        } else {
            line[turn].1 = true;
            turn = 1 - turn;
        }
    }
    game.leavers.push(line[0].0);
    game
}

fn assert_plays_like(keys: &str, mut game: impl FnMut(&mut Xoshiro256PlusPlus) -> Played) {
    const GAMES: u64 = 40_000;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let games = Vec::from_iter((0..GAMES).map(|_| game(&mut rng)));
    let size = games[0].leavers.len();
    let kernel = play(&format!("{KNOCKOUT}\nexact = false\n{keys}"), GAMES, CpuPath::best());
    for (index, row) in kernel.rows().skip(size).enumerate() {
        let value: &dyn Fn(&Played) -> f64 = match row.metric() {
            "place" => &|game| f64::from(game.leavers[size - 1 - index % size] == index / size),
            "duels" => &|game| game.duels.into(),
            _ => &|game| game.shots.into(),
        };
        let literal = crate::stats::mean_of(&Vec::from_iter(games.iter().map(value)));
        let names = [row.metric(), row.subject(), row.target()];
        let allowed = 5.0 * literal.std_error.hypot(row.std_error());
        assert!((literal.value - row.estimate()).abs() <= allowed, "{keys}\n{names:?}");
        let is_as_spread = (row.std_error() / literal.std_error - 1.0).abs() < 0.1;
        assert!(is_as_spread || row.hits().is_some(), "{keys}\nthe spread of {names:?}");
    }
}

/// Thirty unequal players are past the solver, so there this is the only witness.
#[test]
fn a_literal_game_agrees_with_the_kernel() {
    for (size, rebound_seed, order) in [
        (5, 1, "listed"),
        (30, 0, "listed"),
        (30, 1, "listed"),
        (13, 0, "random"),
        (20, 1, "random"),
    ] {
        let rebounds = skills(size, rebound_seed);
        let skills = skills(size, 0);
        let keys = format!("players = {skills:?}\nrebounds = {rebounds:?}\norder = '{order}'");
        assert_plays_like(&keys, |rng| {
            let mut line = Vec::from_iter(0..size);
            if order == "random" {
                line.shuffle(rng);
            }
            shot_by_shot(&line, |player, missed| {
                rng.random_bool(if missed { rebounds[player] } else { skills[player] })
            })
        });
    }
}

/// Polya's urn draws no skill: each shot scores as the record so far suggests, and joins it.
#[test]
fn uncertain_skills_agree_with_an_urn() {
    for own_rebound in [None, Some(0.9)] {
        let rebounds = own_rebound.map_or(String::new(), |chance| format!("rebounds.B = {chance}"));
        let keys = format!(
            "players = ['3/9', '7/10', 0.5, '10/40']\nuncertain = true\norder = 'random'\nseats.D = 1\n{rebounds}"
        );
        assert_plays_like(&keys, |rng| {
            let mut line = [3, 0, 1, 2];
            line[1..].shuffle(rng);
            let mut made = [3, 7, 0, 10];
            let mut attempts = [9, 10, 0, 40];
            shot_by_shot(&line, |player, missed| match own_rebound {
                Some(chance) if player == 1 && missed => rng.random_bool(chance),
                _ if player == 2 => rng.random_bool(0.5),
                _ => {
                    let scores = rng.random_ratio(made[player] + 1, attempts[player] + 2);
                    made[player] += u32::from(scores);
                    attempts[player] += 1;
                    scores
                }
            })
        });
    }
}

/// The first of two players' chance, by the midpoint rule over both skills.
fn by_quadrature(made: [i32; 2], attempts: i32) -> f64 {
    let skills = Vec::from_iter((0..2_000).map(|step| (f64::from(step) + 0.5) / 2_000.0));
    let [first, second] = made.map(|made| {
        let weights = skills.iter().map(|p| p.powi(made) * (1.0 - p).powi(attempts - made));
        let total: f64 = weights.clone().sum();
        Vec::from_iter(skills.iter().zip(weights.map(|weight| weight / total)))
    });
    let wins = |p: f64, q: f64| {
        let [holds, falls] = [p, (1.0 - q) * p].map(|chance| chance / (p + q - p * q));
        holds * falls / (1.0 - holds * (1.0 - falls))
    };
    let against = |p| second.iter().map(|(q, weight)| weight * wins(p, **q)).sum::<f64>();
    first.iter().map(|(p, weight)| weight * against(**p)).sum()
}

fn audit_by_quadrature(made: [i32; 2], attempts: i32, trials: u64) {
    let players = made.map(|made| format!("{made}/{attempts}"));
    let keys = format!("game = 'knockout'\nplayers = {players:?}\nuncertain = true");
    let estimates = play(&keys, trials, CpuPath::best());
    let row = estimates.rows().next().unwrap();
    let errors = (row.estimate() - by_quadrature(made, attempts)) / row.std_error();
    assert!(errors.abs() < 4.5, "{keys}: {errors} standard errors");
}

#[test]
fn uncertain_skills_agree_with_quadrature() {
    assert!((by_quadrature([15, 9], 20) - 0.721_666_6).abs() < 1e-7);
    audit_by_quadrature([15, 9], 20, 400_000);
    audit_by_quadrature([5, 5], 5, 100_000);
    audit_by_quadrature([0, 1], 1, 400_000);
}

#[test]
#[ignore = "plays for many minutes"]
fn long_audit() {
    let knockout = |metrics: &str, size| format!("{metrics}\nplayers = {:?}", skills(size, 1));
    let rebounds = |size| format!("{}\nrebounds = {:?}", knockout(KNOCKOUT, size), skills(size, 2));
    let all_but_three =
        Vec::from_iter((3..17).map(|at| format!("{} = {at}", letters(at)))).join(", ");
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
        ("knockout, short lines, shuffled", format!("{}\norder = 'random'", rebounds(7))),
        (
            "knockout, long lines, shuffled",
            format!("{}\norder = 'random'\nseats = {{ {all_but_three} }}", knockout(KNOCKOUT, 17)),
        ),
        (
            "knockout, distributions",
            knockout("game = 'knockout'\nmetrics = ['duels_exactly', 'shots_exactly']", 6),
        ),
    ];
    for (name, keys) in games {
        audit_at_length(name, &keys, 1_000_000_000);
    }
    audit_by_quadrature([15, 9], 20, 1_000_000_000);
    audit_by_quadrature([0, 2], 3, 1_000_000_000);
}
