//! The error rates of the rule's looks. study/stopping/tests.rs tests the loop.

use super::*;
use crate::stats::clopper_pearson;

fn absolute(half_width: f64) -> Target {
    Target { half_width: Some(half_width), relative_error: None, error_rate: 0.05, cap: u64::MAX }
}

/// Whatever look a run stops at, it misses only if that look's interval does.
#[test]
fn the_error_rates_of_all_looks_fit_in_the_stated_one() {
    let relative =
        Target { relative_error: Some(0.1), half_width: None, cap: 1 << 50, ..absolute(0.0) };
    for target in
        [Target { cap: 1 << 50, ..absolute(0.01) }, Target { cap: 900, ..absolute(0.03) }, relative]
    {
        for hits in [0, 1, 40, 5_000, 10_000] {
            let first =
                target.first_look(&[Sample::Chance { hits, trials: 10_000 }], 10_000, false);
            let looks = std::iter::successors(first, |&look| target.next_look(look));
            let is_sufficient = |look: &Look| Some(look.trials) == target.trials_for_any_chance();
            let spent: f64 = match first.filter(is_sufficient) {
                Some(only) => only.error_rate,
                None => looks.map(|look| look.error_rate).sum(),
            };
            assert!(spent <= 0.05 + 1e-15, "{spent} after {hits} hits for {target:?}");
        }
    }
}

/// Such a look takes the whole error rate, so it must be the last.
#[test]
fn the_trials_for_any_chance_meet_the_target_at_every_count() {
    for target in [0.3, 0.1, 0.03].map(absolute) {
        let trials = target.trials_for_any_chance().unwrap();
        assert!((0..=trials).all(|hits| target.is_met(clopper_pearson(hits, trials, 0.05))));
    }
}

#[test]
fn zero_hits_meet_a_half_width_once_the_interval_is_narrow_and_never_a_share() {
    let never = |trials| clopper_pearson(0, trials, 0.05);
    assert!(!absolute(0.001).is_met(never(1_000)) && absolute(0.001).is_met(never(2_000)));
    let relative = Target { half_width: None, relative_error: Some(0.5), ..absolute(0.0) };
    assert!(!relative.is_met(never(1 << 50)));
}
