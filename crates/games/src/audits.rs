//! What every game's tests hold its kernels to: the solver, and the same counts on every CPU path.
//! Games are written as configs, so that they take the same way as a user's.

use oddsworks::{Config, Estimates, Verdict};
use oddsworks_core::engine::{Engine, Ledger};
use oddsworks_core::simd::CpuPath;
use oddsworks_core::study::estimate;

pub fn play(keys: &str, trials: u64, path: CpuPath) -> Estimates {
    let config = Config::parse(&format!("[[experiment]]\ntrials = {trials}\n{keys}")).unwrap();
    let engine = Engine::new(path, Ledger::default());
    Estimates { outcomes: estimate(config.experiments(), &engine).unwrap() }
}

pub fn audit(keys: &str, trials: u64) -> Estimates {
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

pub fn audit_on_every_path(keys: &str, trials: u64) {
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

/// Checks a single trial, and a number that fills no vector.
pub fn audit_edge(keys: &str) {
    audit_on_every_path(keys, 1);
    audit_on_every_path(keys, 3_001);
}

/// Checks that each trial is counted in exactly `outcomes` rows, however the last vector is filled.
pub fn assert_outcomes_a_trial(keys: &str, outcomes: u64) {
    for trials in [1, 63, 65, 513, 200_003] {
        let hits: u64 = audit(keys, trials).rows().filter_map(|row| row.hits()).sum();
        assert_eq!(hits, outcomes * trials, "{keys}");
    }
}

/// For `cargo test --release -p oddsworks-games -- --ignored --nocapture long_audit`.
pub fn audit_at_length(name: &str, keys: &str, trials: u64) {
    let estimates = audit(keys, trials);
    let least = estimates.rows().filter_map(|row| row.p_value()).fold(1.0, f64::min);
    let rows = estimates.rows().count();
    println!(
        "{}: {trials} trials, {rows} rows ok, least p-value {least:.2e}",
        name.replace('\n', ", ")
    );
}
