//! Every stopping rule through the real loop, on a game whose answer is known.

use std::sync::Mutex;

use rand::RngExt;

use super::*;
use crate::engine::{Engine, Ledger};
use crate::simd::CpuPath;
use crate::stats::{clopper_pearson, mean_of};
use crate::{Game, Row, Tally};

/// Whether a toss is heads, or the tosses up to the first heads.
#[derive(Clone, Copy, Debug)]
enum Coin {
    Heads(f64),
    Wait(f64),
}

impl Game for Coin {
    fn name(&self) -> &str {
        "coin"
    }

    fn quantities(&self) -> Vec<Quantity> {
        vec![match self {
            Self::Heads(_) => Quantity::chance("heads"),
            Self::Wait(p) => Quantity::mean("wait", 2.0 / p),
        }]
    }

    fn play(&self, rng: &mut impl rand::Rng, tally: &mut Tally) {
        match *self {
            Self::Heads(p) if rng.random_bool(p) => tally.hit(0),
            Self::Heads(_) => {}
            Self::Wait(p) => tally.record(0, (1..).find(|_| rng.random_bool(p)).unwrap()),
        }
    }

    fn exact(&self, _: usize) -> Option<f64> {
        Some(match *self {
            Self::Heads(p) => p,
            Self::Wait(p) => 1.0 / p,
        })
    }
}

/// The rows of `runs` seeds, and the mean trials that they played, pilots included.
fn play(experiment: Experiment, runs: u64) -> (Estimates, f64) {
    let experiments = Vec::from_iter((0..runs).map(|seed| experiment.clone().seed(seed)));
    let engine = Engine::new(CpuPath::best(), Ledger::default());
    let estimates = estimate(&experiments, |requests| engine.play(requests)).unwrap();
    (estimates, engine.progress().played as f64 / runs as f64)
}

#[test]
fn intervals_cover_under_every_rule() {
    let coin = |coin| Experiment::new("coin", coin).confidence(0.9);
    let mut mean_in_focus = coin(Coin::Wait(0.4)).half_width(0.15);
    mean_in_focus.settings.focus = [crate::study::Focus::default()].into();
    let rules = [0.004, 0.03, 0.2, 0.5, 0.97].into_iter().flat_map(|p| {
        let coin = coin(Coin::Heads(p));
        [
            coin.clone().half_width(0.03),
            coin.clone().half_width(0.03).trials(300),
            coin.clone().relative_error(0.3).trials(3_000),
            coin.relative_error(0.1).half_width(0.01),
        ]
    });
    for experiment in
        rules.chain([coin(Coin::Wait(0.4)).relative_error(0.06).trials(1 << 30), mean_in_focus])
    {
        let (estimates, _) = play(experiment.clone(), 1_000);
        let covers = |row: Row| f64::from(row.interval().contains(&row.exact().unwrap()));
        let coverage = mean_of(&Vec::from_iter(estimates.rows().map(covers)));
        assert!(
            coverage.value + 2.0 * coverage.std_error >= 0.9,
            "{coverage:?} for {experiment:?}"
        );
    }
}

#[test]
fn a_relative_target_costs_little_more_than_knowing_the_answer() {
    let chances = [0.02, 0.2, 0.5, 0.75].map(|p| (Coin::Heads(p), (1.0 - p) / p));
    for (coin, relative_variance) in
        chances.into_iter().chain([0.2, 0.7].map(|p| (Coin::Wait(p), 1.0 - p)))
    {
        // One second look in a short run would decide the mean of a few.
        let runs = (200.0 / relative_variance) as u64;
        let (estimates, trials) =
            play(Experiment::new("coin", coin).relative_error(0.01).trials(1 << 40), runs);
        let cost = trials / (1.96f64.powi(2) * relative_variance / 1e-4);
        assert!((1.0..1.4).contains(&cost), "{cost} for {coin:?}");
        for row in estimates.rows() {
            assert_eq!(row.stopped_by(), StoppedBy::RelativeError);
            assert!(row.interval().end() - row.interval().start() <= 0.02 * row.estimate());
        }
    }
}

/// The pilot sees no heads, and every other trial of the estimate is heads.
#[test]
fn a_misleading_pilot_leads_to_further_looks_at_smaller_error_rates() {
    let asked = Mutex::new(Vec::new());
    let experiment = Experiment::new("coin", Coin::Heads(0.5)).half_width(0.01);
    let estimates = estimate(&[experiment], |requests| {
        let mut asked = asked.lock().unwrap();
        let mut counts = Counts::new(1);
        counts.add_hits(0, if asked.is_empty() { 0 } else { requests[0].trials.end / 2 });
        asked.push(requests[0].trials.end);
        Ok(vec![counts.into()])
    });
    let asked = asked.into_inner().unwrap();
    let [400, looks @ ..] = &asked[..] else { panic!("no pilot in {asked:?}") };
    assert!(looks.len() > 2 && looks.windows(2).all(|pair| pair[1] == 2 * pair[0]));

    let interval =
        |look: usize| clopper_pearson(looks[look] / 2, looks[look], 0.005 / f64::from(1 << look));
    let last = interval(looks.len() - 1);
    assert!(interval(looks.len() - 2).half_width() > 0.01 && last.half_width() <= 0.01);
    assert!(
        (estimates.unwrap().rows().next().unwrap().interval().start() - last.low).abs() < 1e-12
    );
}
