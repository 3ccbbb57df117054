//! The kernels against the solver.

use proptest::prelude::*;

use crate::audits::{
    assert_outcomes_a_trial, audit, audit_at_length, audit_edge, audit_on_every_path,
};
use crate::testing::cases;

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn ladder_kernels_agree_with_the_solver(
        lines in prop_oneof![3 => 2..36, 1 => 36..100],
        levels in 0..80,
        density in prop_oneof![3 => Just(None), 1 => Just(Some("'uniform'".to_owned())), 2 => (0..=20).prop_map(|n| Some(format!("'{n}/20'")))],
        trials in 20_000u64..30_000,
    ) {
        let kind = density.map_or(format!("rungs = {levels}"), |density| format!("rows = {levels}\ndensity = {density}"));
        audit_on_every_path(&format!("game = 'ladder'\nlines = {lines}\n{kind}\nmetrics = ['end', 'home']"), trials);
    }

    #[test]
    fn whole_ladders_agree_with_the_solver(
        lines in 2..=8,
        levels in 0..40,
        kind in prop::sample::select(&["rungs", "density = 'uniform'\nrows", "density = 0.3\nrows", "density = 0.999\nrows"][..]),
        trials in 20_000u64..30_000,
    ) {
        let outcome = if lines <= 6 { "'outcome'" } else { "" };
        let metrics = format!("metrics = ['home', 'home_exactly', 'home_at_least', {outcome}]");
        audit_on_every_path(&format!("game = 'ladder'\nlines = {lines}\n{kind} = {levels}\n{metrics}"), trials);
    }
}

#[test]
fn the_edges_of_every_kernel_agree_with_the_solver() {
    let ladders = [
        "lines = 129\nrungs = 300",
        "lines = 256\nrungs = 700",
        "lines = 256\nrows = 3\ndensity = 0.4",
        "lines = 2\nrungs = 1023",
        "lines = 5\nrows = 9\ndensity = 1e-4",
    ];
    for keys in ladders {
        audit_edge(&format!("game = 'ladder'\n{keys}\nmetrics = ['end', 'home']"));
    }
}

#[test]
fn every_trial_has_exactly_one_outcome() {
    for lines in [5, 40, super::kernel::MAX_NARROW_LINES as u64 + 1] {
        assert_outcomes_a_trial(&format!("game = 'ladder'\nlines = {lines}\nrungs = 3"), lines);
    }
    assert_outcomes_a_trial("game = 'ladder'\nlines = 5\nrows = 3\ndensity = 0.4", 5);
    for lines in [4, 7] {
        let metrics = "metrics = ['home_exactly', 'outcome']";
        assert_outcomes_a_trial(
            &format!("game = 'ladder'\nlines = {lines}\nrungs = 9\n{metrics}"),
            2,
        );
    }
}

#[test]
fn the_most_rungs_are_all_laid() {
    // On two lines, one rung more or less would turn the outcome round.
    for rungs in [super::limits::RUNGS.max() - 1, super::limits::RUNGS.max()] {
        audit(&format!("game = 'ladder'\nlines = 2\nrungs = {rungs}"), 3);
    }
}

#[test]
#[ignore = "plays for many minutes"]
fn long_audit() {
    let rungs = [2, 3, 4, 6, 8, 10, 17, 18, 30, 40, 66, 100, 129, 256]
        .map(|lines| format!("lines = {lines}\nrungs = {}", 3 * lines + 1));
    let rows = ["0.3", "0.001", "'uniform'"]
        .map(|density| format!("lines = 12\nrows = 10\ndensity = {density}"));
    for keys in rungs.iter().chain(&rows) {
        let metrics = "metrics = ['end', 'home']";
        audit_at_length(keys, &format!("game = 'ladder'\n{keys}\n{metrics}"), 100_000_000);
    }
    for lines in [4, 5, 7] {
        for kind in ["rungs = 30", "rows = 8\ndensity = 0.3", "rows = 8\ndensity = 'uniform'"] {
            let keys = format!("lines = {lines}\n{kind}\nmetrics = ['home_exactly', 'outcome']");
            audit_at_length(&keys, &format!("game = 'ladder'\n{keys}"), 1_000_000_000);
        }
    }
}
