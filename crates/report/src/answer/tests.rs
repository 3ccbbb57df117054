use oddsworks_core::study::Outcome;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::story::Story;
use crate::testing::{outcome_with, played, set_counts};

fn said(points: &[Outcome]) -> String {
    Story::of(points).answers.join(" ")
}

#[test]
fn a_lead_is_called_clear_only_when_it_is() {
    let said = |wins: &[u64]| said(&[outcome_with(wins)]);
    assert_eq!(
        said(&[440_020, 186_210, 373_770]),
        "A is likeliest to win, at 44.0 ± 0.2%: 6.6 points ahead of C."
    );
    assert_eq!(
        said(&[410, 190, 400]),
        "A and C are likeliest to win, at 40% to 41%: too close to tell apart."
    );
    assert_eq!(said(&[52, 48]), "No player is clearly likeliest to win: both are at 48% to 52%.");
}

#[test]
fn intervals_that_are_apart_only_one_at_a_time_make_no_winner() {
    let mut wins = vec![1_000; 30];
    wins[0] = 1_140;
    let outcome = outcome_with(&wins);
    assert!(outcome.findings[0].estimate.low > outcome.findings[1].estimate.high);
    assert!(said(&[outcome]).starts_with("No player is clearly likeliest"));
}

#[test]
fn equal_points_are_seldom_told_apart() {
    let mut points = played(
        "game = 'random_dice'; metrics = ['cycle']; trials = 1; exact = false; sweep.sides = { from = 4, to = 43 }",
    );
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let claims = (0..100).filter(|_| {
        for point in &mut points {
            set_counts(point, &[(0..500).filter(|_| rng.random_bool(0.3)).count() as u64], 500);
        }
        !said(&points).contains("with no point clearly highest")
    });
    assert!(claims.count() <= 5);
}

#[test]
fn a_sweep_follows_the_player_whom_it_moves() {
    let mut points = played(
        "game = 'knockout'; players = { Ana = 0.5, Bo = 0.5 }; trials = 1; sweep.'players.Ana' = [0.2, 0.4, 0.6, 0.8]",
    );
    let mut said = |wins: [u64; 4]| {
        points
            .iter_mut()
            .zip(wins)
            .for_each(|(point, wins)| set_counts(point, &[wins, 10_000 - wins], 10_000));
        said(&points)
    };
    assert_eq!(
        said([1_000, 3_000, 7_000, 5_000]),
        "The chance for Ana to win is highest at players.Ana = 0.6: 70 ± 2%, clearly above the next, \
         50% at 0.8. It is lowest at players.Ana = 0.2: 10%."
    );
    assert!(
        said([1_000, 3_000, 7_000, 6_900])
            .contains("too close to distinguish from players.Ana = 0.8.")
    );
}

#[test]
fn exact_values_settle_what_estimates_cannot() {
    let near = played("game = 'knockout'; players = [0.99, 0.99]; trials = 100");
    assert!(said(&near).ends_with("The exact values put B first."));
    let level = played("game = 'dice'; set = 'miwin'; metrics = ['total']; trials = 100");
    assert!(said(&level).ends_with("Their exact values are equal."));
}

#[test]
fn contests_name_a_cycle_or_a_winner_with_its_throws() {
    let reversing = played(
        "game = 'dice'; set = 'rowett'; metrics = ['win']; trials = 1e4; sweep.count = [1, 2]",
    );
    assert_eq!(
        said(&reversing),
        "At count = 1, there is a cycle A > B > C > A. At count = 2, there is a cycle A > C > B > A."
    );
    let keys =
        "game = 'dice'; dice = { P = 'd4', C = 'd6' }; count = { P = 9, C = 6 }; exact = false";
    assert!(said(&played(&format!("{keys}; trials = 1e4"))).starts_with("P ×9 beats C ×6: 5"));
    assert!(
        said(&played(&format!("{keys}; trials = 5"))).starts_with("Neither P ×9 nor C ×6 clearly")
    );
}

#[test]
fn a_fair_draw_is_not_called_uneven() {
    let ladder = |rungs: u32| {
        said(&played(&format!("game = 'ladder'; lines = 6; rungs = {rungs}; trials = 2e4")))
    };
    assert!(ladder(10).contains("is clearly uneven"));
    assert!(ladder(1_000).contains("cannot be distinguished from an even share of 16.7%"));
}

#[test]
fn a_row_in_focus_is_answered_first() {
    let points = played(
        "game = 'knockout'; size = 3; skill = 0.5; trials = 1e3; metrics = ['win', 'place']; \
         focus = { metric = 'place', subject = 'B', target = '2' }",
    );
    assert!(said(&points).starts_with("The chance for B to finish in place 2 is "));
}

#[test]
fn the_margin_of_the_highest_point_allows_for_its_having_been_picked() {
    let mut points = played(
        "game = 'random_dice'; metrics = ['cycle']; trials = 1; exact = false; sweep.sides = { from = 4, to = 33 }",
    );
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let covered = (0..200).filter(|_| {
        for (index, point) in points.iter_mut().enumerate() {
            let chance = if index == 0 { 0.1 } else { 0.3 };
            set_counts(
                point,
                &[(0..2_000).filter(|_| rng.random_bool(chance)).count() as u64],
                2_000,
            );
        }
        let said = said(&points);
        let (value, margin) = said.split([':', '%']).nth(1).unwrap().split_once('±').unwrap();
        let [value, margin] = [value, margin].map(|text| text.trim().parse::<f64>().unwrap());
        (value - 30.0).abs() <= margin
    });
    assert!(covered.count() >= 190);
}

#[test]
fn seeds_are_pooled_and_never_ranked() {
    let keys = "game = 'ladder'; lines = 4; metrics = 'home'; trials = 1e3; sweep.seed = { from = 1, to = 100 }";
    let alone = said(&played(&format!("{keys}; rungs = 2")));
    assert!(alone.contains(" is 1.77 ± 0.02") && !alone.contains("seed"), "{alone}");
    let crossed = said(&played(&format!("{keys}; sweep.rungs = [2, 6]")));
    assert!(crossed.contains("at rungs = 2") && !crossed.contains("seed"), "{crossed}");
}

#[test]
fn chosen_values_are_answered_first_and_a_tiny_exact_value_keeps_its_digits() {
    let rare = played(
        "game = 'knockout'; size = 8; skill = 0.5; trials = 1e3; metrics = ['win', 'shots_at_least']; values = [500]",
    );
    let answer = &Story::of(&rare).answers[0];
    assert!(answer.contains("at least 500") && answer.contains("1.27e-36"), "{answer}");
    assert_eq!(crate::summary(&rare).matches("1.27e-36").count(), 2);

    let keys = "game = 'ladder'; lines = 8; trials = 1e3; metrics = 'home_exactly'; sweep.rungs = [5, 20, 80, 320]";
    for values in ["[0]", "{ from = 0, to = 8 }"] {
        let said = said(&played(&format!("{keys}; values = {values}")));
        assert!(said.contains("is exactly 0 is highest at rungs"), "{said}");
    }
}

#[test]
fn a_margin_says_that_it_leaves_out_uncertain_skills() {
    let points =
        played("game = 'knockout'; players = ['11/20', '9/20']; uncertain = true; trials = 1e3");
    let margins = Story::of(&points).margins;
    assert!(
        margins.contains("simulation's error alone") && margins.contains("doubt about the skills")
    );
}
