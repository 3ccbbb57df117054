//! The kernels against the solver, and against their twin.

use oddsworks_core::simd::CpuPath;
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::kernel::twin::assert_same_counts;
use crate::audits::{
    assert_outcomes_a_trial, audit, audit_at_length, audit_edge, audit_on_every_path, play,
};
use crate::testing::cases;
use oddsworks_language::testing::dice::expression;

const DICE: &str = "game = 'dice'\nmetrics = ['win', 'tie', 'beats_all', 'loses_to_all', 'profit']";
const MEANS: &str = "game = 'dice'\nmetrics = ['win', 'profit_exactly', 'profit_at_least', 'total', 'total_exactly', 'total_at_least']";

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
        let keys = format!("{DICE}\n{}\ncount = {count}\nrolls = {rolls}", dice(&sides, 10i128.pow(digits), seed));
        audit_on_every_path(&keys, trials);
        assert_same_counts(&keys, trials % 2_500 + 1);
    }

    #[test]
    fn totals_and_profits_agree_with_the_solver_and_the_twin(
        sides in prop::collection::vec(prop_oneof![6 => 1usize..21, 1 => 21usize..100], 2..5),
        digits in prop_oneof![0u32..3, 3u32..13],
        count in prop_oneof![3 => 1..4u32, 1 => 4..40u32],
        rolls in 1..3,
        seed: u64,
        trials in 5_000u64..9_000,
    ) {
        let keys = format!("{MEANS}\n{}\ncount = {count}\nrolls = {rolls}", dice(&sides, 10i128.pow(digits), seed));
        audit_on_every_path(&keys, trials);
        assert_same_counts(&keys, trials % 2_500 + 1);
    }
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn expressions_agree_with_the_solver_and_the_twin(
        first in expression(6, 3),
        second in prop_oneof![3 => expression(4, 2).prop_map(|text| format!("'{text}'")), 1 => "\\[1, 4, 4, 9(\\.5)?\\]"],
        factor in prop::sample::select(&[1, 1, 1, 1_000, 10_000_000][..]),
        count in prop_oneof![3 => Just(1), 1 => Just(2)],
        rolls in prop_oneof![3 => Just(1), 1 => Just(3)],
        trials in 5_000u64..9_000,
    ) {
        let keys = format!("{MEANS}\ndice = ['{factor} * ({first})', {second}]\ncount = {{ B = {count} }}\nrolls = {rolls}");
        audit_on_every_path(&keys, trials);
        assert_same_counts(&keys, trials % 500 + 1);
    }
}

/// Each kind of pick, look-up, cut, division and lane, at the sizes where it starts or ends.
const EXPRESSIONS: [&str; 19] = [
    "'4d6kh3', '3d6'",
    "'3d6!', '4d6'",
    "'d{-127..127}', '127d2kh63cs=2'",
    "'130d6kl70', '5d10ro1!!>=9dl2', '6d10rr<=2!cs>=8'",
    "'d1!cap20', 'd2!>=1cap20 + d{-3,-1}!'",
    "'d6!cap0', 'd6!>=2cap40', 'd6!>=2'",
    "'25d{1:5,0}!!1kh1+1', '4d6!!>=3kl2'",
    "'d{-3..3}!<=2', 'd6!-d6!', 'dF*d4!'",
    "'3d6rr6!', 'd{0,1}!0', '3d6!1cs>=5', '4d6!!cs>=8'",
    "'d40!>=2', 'd{1,1000000000}!'",
    "'d64 + d65', 'd100rr>=2 * d{0:126,100}'",
    "'d2048 + d2115', '3d3000kh1', 'd32768 + 0*d3000!'",
    "'d100000', 'd{0:99999,5:900000,9}'",
    "'d{1..20,40:3} / 3', '(d{-9..9,30} - 8d6) / -4'",
    "'(d6 * 30000 - d1000) / 7', '(d1000 * 32) / 32767'",
    "'d6 * 100000000000', '3d{1,1000000000000}kh2 / 11'",
    "'max(d8!, d6!)', '(d20+5 >= 15) * (2d6+3)', 'min(4dF, (d4 = d4))'",
    "'d4', [0.5, 2.25, 4]",
    "'7', 'd12'",
];

#[test]
fn the_edges_of_expressions_agree_with_the_solver_and_the_twin() {
    for dice in EXPRESSIONS {
        let keys =
            format!("game = 'dice'\nmetrics = ['win', 'tie', 'total_exactly']\ndice = [{dice}]");
        audit_edge(&keys);
        assert_same_counts(&keys, 130);
    }
    assert_same_counts(&format!("{MEANS}\ndice = ['7d6ro1!!kh3', '1000d2']"), 4_200);
}

#[test]
fn long_chains_are_thrown_in_pieces_as_in_the_twin() {
    let keys = "game = 'dice'\nmetrics = 'total'\ndice = ['90d400!>=2', '60d1!cap600']";
    assert_same_counts(keys, 3);
    audit(keys, 200);
}

#[test]
fn the_edges_of_every_kernel_agree_with_the_solver() {
    let dice_sets: [String; 6] = [
        "dice = [[0, 255], [1, 254]]\ncount = 1000".into(),
        "dice = [[0, 127], [1, 128]]\ncount = 2".into(),
        "dice = [[1], [1]]\nrolls = 300".into(),
        "set = 'constants'\ncount = 16".into(),
        dice(&[3; 100], 10, 1),
        format!("dice = [{:?}, {:?}]", Vec::from_iter(0..1000), Vec::from_iter(0..999)),
    ];
    for keys in dice_sets {
        audit_edge(&format!("{DICE}\n{keys}"));
        assert_same_counts(&format!("{DICE}\n{keys}"), 65);
    }
}

#[test]
fn batches_and_blocks_follow_each_other_as_in_the_twin() {
    assert_same_counts(&format!("{DICE}\nset = 'grime'\ncount = 2\nrolls = 2"), 12_345);
}

#[test]
fn the_edges_of_totals_agree_with_the_solver_and_the_twin() {
    let huge = "dice = [[-1e30, 1e30, 1]]\ncount = 2\nmetrics = 'total_exactly'";
    for keys in [
        format!("{MEANS}\ndice = [[0.1, 0.25], [-0.5, '1/3']]\ncount = 3"),
        format!("{MEANS}\ndice = [[0, 1], [120, 140]]"),
        format!("{MEANS}\nset = 'constants'"),
        format!("{MEANS}\n{}", dice(&[3; 40], 10, 1)),
        format!("game = 'dice'\n{huge}"),
        "game = 'dice'\ndice = [[7]]\nmetrics = 'total'".into(),
    ] {
        audit_edge(&keys);
        assert_same_counts(&keys, 130);
    }
}

#[test]
fn asking_for_totals_changes_no_other_row() {
    for keys in ["set = 'constants'", "set = 'grime'\ncount = 2\nrolls = 3"] {
        let wins = |metrics: &str| {
            let estimates = play(&format!("{metrics}\n{keys}"), 20_000, CpuPath::best());
            Vec::from_iter(
                estimates.rows().filter(|row| row.metric() == "win").map(|row| row.hits()),
            )
        };
        assert_eq!(wins(DICE), wins(MEANS));
    }
}

#[test]
fn every_trial_has_exactly_one_outcome() {
    assert_outcomes_a_trial("game = 'dice'\nset = 'miwin'", 3);
}

#[test]
#[ignore = "plays for many minutes"]
fn long_audit() {
    let spread =
        |sides: i64, step: i64| Vec::from_iter((0..sides).map(|face| face * step + face % 2));
    let pair = |a, b, count| format!("{DICE}\ndice = [{a:?}, {b:?}]\ncount = {count}");
    let games = [
        ("dice, one digit", format!("{DICE}\nset = 'grime'\ncount = 2")),
        ("dice, totals of one digit", format!("{MEANS}\nset = 'grime'\ncount = 2")),
        ("dice, totals of two digits", format!("{MEANS}\nset = 'miwin'\ncount = 40")),
        ("dice, matches", format!("{DICE}\nset = 'miwin'\nrolls = 4")),
        ("dice, many digits", format!("{DICE}\nset = 'constants'\ncount = 17")),
        ("dice, 2 and 3 sides", pair(spread(2, 3), spread(3, 2), 3)),
        ("dice, several table rows", pair(spread(20, 3), spread(61, 1), 2)),
        ("dice, 16-bit sums", pair(spread(1000, 1), spread(67, 15), 1)),
        ("dice, 32-bit sums", pair(spread(100, 1 << 20), spread(101, 1 << 20), 2)),
        ("dice, 64-bit sums of byte picks", pair(spread(63, 1 << 50), spread(62, 1 << 50), 2)),
        ("dice, 128-bit sums", format!("{DICE}\n{}\ncount = 2", dice(&[70, 7], 10i128.pow(25), 1))),
    ];
    for (name, keys) in games {
        audit_at_length(name, &keys, 1_000_000_000);
    }
    for dice in EXPRESSIONS {
        let keys = format!("game = 'dice'\nmetrics = ['win', 'total_exactly']\ndice = [{dice}]");
        audit_at_length(dice, &keys, 1_000_000_000);
    }
}
