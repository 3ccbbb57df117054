//! Every stopping rule through the real loop, on a game whose answer is known.

use std::sync::Mutex;

use super::*;
use crate::engine::{Engine, Ledger};
use crate::simd::CpuPath;
use crate::stats::{clopper_pearson, mean_of};
use crate::study::{Finding, Outcome, estimate, estimate_from};
use crate::testing::{heads, wait};

/// The rows of `runs` seeds, and the mean trials that they played, pilots included.
fn play(experiment: Experiment, runs: u64) -> (Vec<Outcome>, f64) {
    let experiments = Vec::from_iter((0..runs).map(|seed| experiment.clone().seed(seed)));
    let engine = Engine::new(CpuPath::best(), Ledger::default());
    let estimates = estimate(&experiments, &engine).unwrap();
    (estimates, engine.progress().played as f64 / runs as f64)
}

#[test]
fn intervals_cover_under_every_rule() {
    let mut mean_in_focus = wait(0.4).confidence(0.9).half_width(0.15);
    mean_in_focus.settings.focus = [crate::study::Focus::default()].into();
    let rules = [0.004, 0.03, 0.2, 0.5, 0.97].into_iter().flat_map(|p| {
        let coin = heads(p).confidence(0.9);
        [
            coin.clone().half_width(0.03),
            coin.clone().half_width(0.03).trials(300),
            coin.clone().relative_error(0.3).trials(3_000),
            coin.relative_error(0.1).half_width(0.01),
        ]
    });
    for experiment in
        rules.chain([wait(0.4).confidence(0.9).relative_error(0.06).trials(1 << 30), mean_in_focus])
    {
        let (estimates, _) = play(experiment.clone(), 1_000);
        let covers = |Finding { estimate, exact, .. }: &Finding| {
            f64::from((estimate.low..=estimate.high).contains(&exact.unwrap()))
        };
        let coverage =
            mean_of(&Vec::from_iter(estimates.iter().map(|outcome| covers(&outcome.findings[0]))));
        assert!(
            coverage.value + 2.0 * coverage.std_error >= 0.9,
            "{coverage:?} for {experiment:?}"
        );
    }
}

#[test]
fn a_relative_target_costs_little_more_than_knowing_the_answer() {
    let chances = [0.02, 0.2, 0.5, 0.75].map(|p| (heads(p), (1.0 - p) / p));
    for (coin, relative_variance) in
        chances.into_iter().chain([0.2, 0.7].map(|p| (wait(p), 1.0 - p)))
    {
        // One second look in a short run would decide the mean of a few.
        let runs = (200.0 / relative_variance) as u64;
        let (estimates, trials) = play(coin.clone().relative_error(0.01).trials(1 << 40), runs);
        let cost = trials / (1.96f64.powi(2) * relative_variance / 1e-4);
        assert!((1.0..1.4).contains(&cost), "{cost} for {coin:?}");
        for outcome in estimates {
            assert_eq!(outcome.stopped_by, StoppedBy::RelativeError);
            let estimate = outcome.findings[0].estimate;
            assert!(estimate.high - estimate.low <= 0.02 * estimate.value);
        }
    }
}

#[test]
fn a_half_width_costs_little_more_than_knowing_the_answer() {
    for p in [0.1, 0.3, 0.5, 0.9] {
        let (_, trials) = play(heads(p).half_width(0.002), 100);
        let cost = trials / crate::stats::trials_for_half_width(0.002, p, 0.05) as f64;
        assert!((1.0..1.3).contains(&cost), "{cost} at {p}");
    }
}

/// The pilot sees no heads, and every other trial of the estimate is heads.
#[test]
fn a_misleading_pilot_leads_to_further_looks_at_smaller_error_rates() {
    let asked = Mutex::new(Vec::new());
    let experiment = heads(0.5).half_width(0.01);
    let estimates = estimate_from(&[experiment], &false.into(), |requests| {
        let mut asked = asked.lock().unwrap();
        let mut counts = Counts::new(1);
        counts.add_hits(0, if asked.is_empty() { 0 } else { requests[0].trials.end / 2 });
        asked.push(requests[0].trials.end);
        Ok(vec![counts.into()])
    });
    let asked = asked.into_inner().unwrap();
    let [400, looks @ ..] = &asked[..] else { panic!("no pilot in {asked:?}") };
    assert!(looks.len() > 2 && looks.windows(2).all(|pair| pair[1] == 5 * pair[0] / 2));

    let interval =
        |look: usize| clopper_pearson(looks[look] / 2, looks[look], 0.005 / f64::from(1 << look));
    let last = interval(looks.len() - 1);
    assert!(interval(looks.len() - 2).half_width() > 0.01 && last.half_width() <= 0.01);
    assert!((estimates.unwrap()[0].findings[0].estimate.low - last.low).abs() < 1e-12);
}
