//! Every kernel against the solver and against itself on every CPU path. Games are written as
//! configs, so that they take the same way as a user's.

use std::collections::VecDeque;

use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::engine::{Engine, Ledger};
use crate::simd::CpuPath;
use crate::study::estimate;
use crate::testing::cases;
use crate::{Config, Estimates, Verdict};

const KNOCKOUT: &str = "game = 'knockout'\nmetrics = ['win', 'place', 'duels', 'shots']";
const DICE: &str = "game = 'dice'\nmetrics = ['win', 'tie', 'beats_all', 'loses_to_all', 'profit']";

fn play(keys: &str, trials: u64, path: CpuPath) -> Estimates {
    let config = Config::parse(&format!("[[experiment]]\ntrials = {trials}\n{keys}")).unwrap();
    let engine = Engine::new(path, Ledger::default());
    estimate(config.experiments(), |requests| engine.play(requests)).unwrap()
}

fn audit(keys: &str, trials: u64) -> Estimates {
    let estimates = play(keys, trials, CpuPath::best());
    let unconfirmed = estimates.rows().find(|row| row.verdict() != Verdict::Ok);
    assert!(
        unconfirmed.is_none(),
        "{keys}\n{:?}",
        unconfirmed.map(|row| (
            row.metric(),
            row.subject(),
            row.target(),
            row.estimate(),
            row.exact()
        ))
    );
    estimates
}

fn audit_on_every_path(keys: &str, trials: u64) {
    let sums = |estimates: Estimates| {
        estimates
            .rows()
            .map(|row| [row.estimate(), row.std_error()].map(f64::to_bits))
            .collect::<Vec<_>>()
    };
    let best = sums(audit(keys, trials));
    for path in CpuPath::all().into_iter().rev().skip(1) {
        assert!(
            sums(play(&format!("{keys}\nexact = false"), trials, path)) == best,
            "{}\n{keys}",
            path.name()
        );
    }
}

fn skills(size: usize, seed: u64) -> Vec<f64> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..size).map(|_| f64::from(rng.random_range(30..900)) / 1000.0).collect()
}

/// Faces from a few multiples of `unit`, nudged so that both ties and near misses happen.
fn dice(sides: &[usize], unit: i128, seed: u64) -> String {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut face = || (rng.random_range(-2..3) * unit + rng.random_range(0..2)).to_string();
    format!(
        "dice = {:?}",
        sides.iter().map(|&sides| (0..sides).map(|_| face()).collect()).collect::<Vec<Vec<_>>>()
    )
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn knockout_kernels_agree_with_the_solver(size in 2usize..19, seed: u64, rebounds: bool, trials in 30_000u64..40_000) {
        let rebounds = if rebounds { format!("rebounds = {:?}", skills(size, !seed)) } else { String::new() };
        audit_on_every_path(&format!("{KNOCKOUT}\nplayers = {:?}\n{rebounds}", skills(size, seed)), trials);
    }

    #[test]
    fn dice_kernels_agree_with_the_solver(
        sides in prop::collection::vec(prop_oneof![6 => 1usize..21, 2 => 21usize..66, 1 => 66usize..1001], 2..7),
        digits in 0u32..26,
        count in prop_oneof![3 => 1..4u32, 2 => 4..34u32],
        first_count in prop::option::of(1..9u32),
        rolls in prop_oneof![3 => Just(1), 1 => 2..6],
        seed: u64,
        trials in 30_000u64..40_000,
    ) {
        let count = first_count.map_or(count.to_string(), |first| format!("{{ A = {first}, B = {count} }}"));
        audit_on_every_path(&format!("{DICE}\n{}\ncount = {count}\nrolls = {rolls}", dice(&sides, 10i128.pow(digits), seed)), trials);
    }

    #[test]
    fn ladder_kernels_agree_with_the_solver(
        lines in prop_oneof![3 => 2..36, 1 => 36..100],
        levels in 0..80,
        density in prop_oneof![3 => Just(None), 1 => Just(Some("'uniform'".to_owned())), 2 => (0..=20).prop_map(|n| Some(format!("'{n}/20'")))],
        trials in 20_000u64..30_000,
    ) {
        let kind = density.map_or(format!("rungs = {levels}"), |density| format!("rows = {levels}\ndensity = {density}"));
        audit_on_every_path(&format!("game = 'ladder'\nlines = {lines}\n{kind}"), trials);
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
    let dice_sets = [
        "dice = [[0, 255], [1, 254]]\ncount = 1000".into(),
        "dice = [[0, 127], [1, 128]]\ncount = 2".into(),
        "dice = [[1], [1]]\nrolls = 300".into(),
        "set = 'constants'\ncount = 16".into(),
        dice(&[3; 100], 10, 1),
        format!("dice = [{:?}, {:?}]", Vec::from_iter(0..1000), Vec::from_iter(0..999)),
    ];
    let ladders = [
        "lines = 256\nrungs = 700",
        "lines = 256\nrows = 3\ndensity = 0.4",
        "lines = 2\nrungs = 1023",
        "lines = 5\nrows = 9\ndensity = 1e-4",
    ];
    let all = knockouts.map(|keys| format!("{KNOCKOUT}\n{keys}")).into_iter().chain(long_lines);
    for keys in all
        .chain(dice_sets.map(|keys: String| format!("{DICE}\n{keys}")))
        .chain(ladders.map(|keys| format!("game = 'ladder'\n{keys}")))
    {
        audit_on_every_path(&keys, 1);
        audit_on_every_path(&keys, 3_001);
    }
}

#[test]
fn every_trial_has_exactly_one_outcome() {
    for trials in [1, 63, 65, 513, 1_000_003] {
        for (keys, outcomes) in [
            ("game = 'knockout'\nplayers = [0.3, 0.6, 0.5]", 1),
            ("game = 'knockout'\nsize = 17\nskill = 0.1", 1),
            ("game = 'dice'\nset = 'miwin'", 3),
            ("game = 'ladder'\nlines = 5\nrungs = 3", 5),
            ("game = 'ladder'\nlines = 40\nrungs = 3", 40),
        ] {
            assert_eq!(
                audit(keys, trials).rows().filter_map(|row| row.hits()).sum::<u64>(),
                outcomes * trials,
                "{keys}"
            );
        }
    }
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

/// `cargo test --release --lib -- --ignored --nocapture long_audit`
#[test]
#[ignore = "plays for many minutes"]
fn long_audit() {
    let knockout = |metrics: &str, size| format!("{metrics}\nplayers = {:?}", skills(size, 1));
    let rebounds = |size| format!("{}\nrebounds = {:?}", knockout(KNOCKOUT, size), skills(size, 2));
    let spread =
        |sides: i64, step: i64| Vec::from_iter((0..sides).map(|face| face * step + face % 2));
    let pair = |a, b, count| format!("{DICE}\ndice = [{a:?}, {b:?}]\ncount = {count}");
    let billions = [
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
        ("dice, one digit", format!("{DICE}\nset = 'grime'\ncount = 2")),
        ("dice, matches", format!("{DICE}\nset = 'miwin'\nrolls = 4")),
        ("dice, many digits", format!("{DICE}\nset = 'constants'\ncount = 17")),
        ("dice, 2 and 3 sides", pair(spread(2, 3), spread(3, 2), 3)),
        ("dice, several table rows", pair(spread(20, 3), spread(61, 1), 2)),
        ("dice, 16-bit sums", pair(spread(1000, 1), spread(67, 15), 1)),
        ("dice, 32-bit sums", pair(spread(100, 1 << 20), spread(101, 1 << 20), 2)),
        ("dice, 64-bit sums of byte picks", pair(spread(63, 1 << 50), spread(62, 1 << 50), 2)),
        ("dice, 128-bit sums", format!("{DICE}\n{}\ncount = 2", dice(&[70, 7], 10i128.pow(25), 1))),
    ];
    let rungs = [2, 3, 4, 6, 8, 10, 17, 18, 30, 40, 100, 256]
        .map(|lines| format!("lines = {lines}\nrungs = {}", 3 * lines + 1));
    let rows = ["0.3", "0.001", "'uniform'"]
        .map(|density| format!("lines = 12\nrows = 10\ndensity = {density}"));
    let ladders = rungs
        .iter()
        .chain(&rows)
        .map(|keys| (keys.as_str(), format!("game = 'ladder'\n{keys}"), 100_000_000));
    for (name, keys, trials) in
        billions.into_iter().map(|(name, keys)| (name, keys, 1_000_000_000)).chain(ladders)
    {
        let estimates = audit(&keys, trials);
        let least = estimates.rows().filter_map(|row| row.p_value()).fold(1.0, f64::min);
        println!(
            "{}: {trials} trials, {} rows ok, least p-value {least:.2e}",
            name.replace('\n', ", "),
            estimates.rows().count()
        );
    }
}
