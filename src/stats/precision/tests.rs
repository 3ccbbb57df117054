//! The rule's coverage and cost, summed over every likely outcome. study/stopping.rs tests the loop.

use statrs::distribution::{Binomial, Discrete};

use super::*;

fn likely_hits(trials: u64, p: f64) -> Vec<(u64, f64)> {
    let binomial = Binomial::new(p, trials).unwrap();
    let mean = trials as f64 * p;
    let reach = 7.0 * (mean * (1.0 - p)).sqrt() + 10.0;
    let hits = (mean - reach) as u64..=trials.min((mean + reach) as u64);
    hits.map(|hits| (hits, binomial.pmf(hits))).filter(|(_, chance)| *chance > 1e-10).collect()
}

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
            let first = target.first_look(&[Sample::Chance { hits, trials: 10_000 }], 10_000);
            let looks = std::iter::successors(first, |&look| target.next_look(look));
            let is_sure = |look: &Look| Some(look.trials) == target.trials_for_any_chance();
            let spent: f64 = match first.filter(is_sure) {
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
fn not_knowing_the_chance_costs_little() {
    let target = absolute(0.001);
    let pilot = target.pilot_trials(false);
    let first_look =
        |hits| target.first_look(&[Sample::Chance { hits, trials: pilot }], pilot).unwrap();
    for p in [0.1, 0.3, 0.5, 0.9] {
        let first_looks = likely_hits(pilot, p).into_iter();
        let trials: f64 =
            first_looks.map(|(hits, chance)| chance * first_look(hits).trials as f64).sum();
        // Fewer than one pilot in 200 misleads, and a second look then doubles the cost.
        let cost = (pilot as f64 + 1.005 * trials) / Plain(0.001).trials_for(p, 0.05) as f64;
        assert!((1.0..1.3).contains(&cost), "{cost} at {p}");
    }
}

#[test]
fn zero_hits_meet_a_half_width_once_the_interval_is_narrow_and_never_a_share() {
    let never = |trials| clopper_pearson(0, trials, 0.05);
    assert!(!absolute(0.001).is_met(never(1_000)) && absolute(0.001).is_met(never(2_000)));
    let relative = Target { half_width: None, relative_error: Some(0.5), ..absolute(0.0) };
    assert!(!relative.is_met(never(1 << 50)));
}
