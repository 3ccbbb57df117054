use oddsworks_core::stats::Estimate;
use oddsworks_core::study::Outcome;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::story::Story;
use crate::testing::{outcome_with, played, set_counts};

fn said(points: &[Outcome]) -> String {
    Story::of(points).answers().join(" ")
}

#[test]
fn a_lead_is_called_clear_only_when_it_is() {
    let said = |wins: &[u64]| said(&[outcome_with(wins)]);
    assert_eq!(
        said(&[440_020, 186_210, 373_770]),
        "A is likeliest to win, at 44.0 ± 0.2%, ahead of C at 37.4%."
    );
    assert_eq!(
        said(&[410, 190, 400]),
        "A and C are likeliest to win, at 40% to 41%: too close to tell apart."
    );
    assert_eq!(
        said(&[52, 48]),
        "No player is clearly likeliest to win, at 48% to 52%: too close to tell apart."
    );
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
        "game = 'random_dice'; metrics = ['cycle']; focus.metric = 'cycle'; trials = 1; exact = false; sweep.sides = { from = 4, to = 43 }",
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
        "The chance for Ana to win is highest with players.Ana = 0.6: 70 ± 2%. \
         It seems lowest with players.Ana = 0.2: 10 ± 1%."
    );
    assert!(
        said([1_000, 3_000, 7_000, 6_900]).contains("too close to tell from players.Ana = 0.8.")
    );
}

#[test]
fn exact_values_settle_what_estimates_cannot() {
    let near = played("game = 'knockout'; players = [0.99, 0.99]; trials = 100");
    assert!(said(&near).starts_with("B is likeliest to win, at 50.25% (simulated: "));
    let level = played("game = 'dice'; dice = ['d6', 'd6']; metrics = ['beats_all']; trials = 100");
    assert!(said(&level).starts_with("Each die is as likely to beat every other die"));
}

#[test]
fn contests_name_a_cycle_or_a_winner_with_its_throws() {
    let reversing = played(
        "game = 'dice'; set = 'rowett'; metrics = ['win']; trials = 1e4; sweep.count = [1, 2]",
    );
    assert_eq!(
        said(&reversing),
        "With count = 1, there is a cycle A > B > C > A. With count = 2, there is a cycle A > C > B > A."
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
        said(&played(&format!(
            "game = 'ladder'; lines = 6; rungs = {rungs}; trials = 2e4; exact = false"
        )))
    };
    assert!(ladder(10).contains("is clearly not an even share"));
    assert!(ladder(1_000).contains("cannot be told from an even share of 16.7%"));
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
        "game = 'random_dice'; metrics = ['cycle']; focus.metric = 'cycle'; trials = 1; exact = false; sweep.sides = { from = 4, to = 33 }",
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
    let alone = said(&played(&format!("{keys}; rungs = 2; exact = false")));
    assert!(alone.contains(" is 1.77 ± 0.02") && !alone.contains("seed"), "{alone}");
    let crossed = said(&played(&format!("{keys}; sweep.rungs = [2, 6]")));
    assert!(crossed.contains("with rungs = 2") && !crossed.contains("seed"), "{crossed}");
}

#[test]
fn chosen_values_are_answered_and_a_tiny_exact_value_keeps_its_digits() {
    let rare = played(
        "game = 'knockout'; size = 8; skill = 0.5; trials = 1e3; metrics = ['win', 'shots_at_least']; values = [500]",
    );
    assert!(said(&rare).contains("at least 500 is 1.267e-36"), "{}", said(&rare));
    assert!(crate::summary(&rare).contains(" 1.267e-34%\n"));

    let keys = "game = 'ladder'; lines = 8; trials = 1e3; metrics = 'home_exactly'; sweep.rungs = [5, 20, 80, 320]";
    let said = said(&played(&format!("{keys}; values = [0]")));
    assert!(said.contains("is exactly 0 runs from "), "{said}");
}

#[test]
fn no_point_is_called_highest_unless_the_config_asks() {
    let keys = "game = 'ladder'; lines = 8; trials = 1e3; metrics = 'home'; sweep.rungs = [5, 20, 80, 320]";
    let plain = said(&played(keys));
    assert!(plain.contains(" runs from 1") && !plain.contains("rungs"), "{plain}");
    let focused = said(&played(&format!("{keys}; focus.metric = 'home'")));
    assert!(focused.contains("is highest with rungs = 5: "), "{focused}");
}

#[test]
fn the_solver_settles_a_choice_that_the_trials_leave_open() {
    let points = played(
        "game = 'knockout'; players = [0.5, 0.5]; focus.subject = 'A'; trials = 100; \
         sweep.'players.A' = [0.5, 0.501]; choose = 'lowest'; within = 0.0001",
    );
    let said = said(&points);
    assert!(said.contains("is lowest with players.A = 0.5: 40% (simulated: "), "{said}");
    assert!(said.contains("chose no point"), "{said}");
}

#[test]
fn a_row_has_its_own_trials_and_may_have_none() {
    let program = "game = 'program'; exact = false; trials = 1e3; program = \"param n = 1\\noutput a = d6 + n\\noutput b = d8\"";
    for sweep in ["", "; sweep.'params.n' = [1, 2, 3]"] {
        let mut points = played(&format!("{program}{sweep}"));
        points[0].findings[0].trials = 123;
        for point in &mut points {
            let nan = f64::NAN;
            point.findings[1].trials = 0;
            point.findings[1].estimate =
                Estimate { value: nan, std_error: nan, low: nan, high: nan };
        }
        let page = crate::html::estimates_page(&points, &Default::default());
        assert_eq!(page.matches("<figure").count(), usize::from(!sweep.is_empty()));
        for text in [crate::summary(&points).replace("\n    ", " "), page] {
            assert!(text.contains("never held") && !text.contains("NaN"), "{text}");
            assert!(text.contains("in the 123 trials that met its condition"), "{text}");
        }
        let mut csv = Vec::new();
        crate::write_estimates(&mut csv, &points).unwrap();
        assert!(String::from_utf8(csv).unwrap().contains("output,b,,0,,,,,,,,,unchecked"));
    }
}

#[test]
fn a_margin_says_that_it_leaves_out_uncertain_skills() {
    let points =
        played("game = 'knockout'; players = ['11/20', '9/20']; uncertain = true; trials = 1e3");
    let margins = Story::of(&points).margins();
    assert!(
        margins.contains("simulation's error alone") && margins.contains("doubt about the skills")
    );
}

#[test]
fn the_quantiles_of_a_conditional_row_give_its_trials_once() {
    let keys = "metrics = 'output_quantile'; program = 'output a = normal(0, 1) given d6 > 3'";
    let text = crate::summary(&played(&format!("game = 'program'; trials = 1e3; {keys}")));
    assert_eq!(text.replace("\n    ", " ").matches("that met its condition").count(), 1, "{text}");
}

#[test]
fn points_that_are_unsolved_for_one_reason_share_a_warning() {
    let keys = "sweep.'params.n' = [1, 2, 3]; program = \"param n = 1\\noutput a = normal(n, 1)\"";
    let points = played(&format!("game = 'program'; trials = 100; {keys}"));
    let warnings = crate::warnings::warnings(&Vec::from_iter(&points));
    assert!(matches!(&warnings[..], [only] if only.contains("and 2 more points")), "{warnings:?}");
}
