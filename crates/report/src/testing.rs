//! Outcomes with chosen counts, for the tests of what reports say.

use oddsworks::{Config, Options, run};
use oddsworks_core::stats::clopper_pearson;
use oddsworks_core::study::{Outcome, Verdict};

/// A seeded property test of this many cases.
pub fn cases(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..<_>::default() }
}

/// The points of one experiment. `keys` has `; ` between its lines.
pub fn played(keys: &str) -> Vec<Outcome> {
    let config = Config::parse(&format!("[[experiment]]\n{}", keys.replace("; ", "\n")));
    run(config.unwrap().experiments(), &Options::default().threads(1)).unwrap().outcomes
}

/// Makes `hits` the counts of the first rows of `outcome`, out of `trials`.
pub fn set_counts(outcome: &mut Outcome, hits: &[u64], trials: u64) {
    outcome.trials = trials;
    for (finding, &hits) in outcome.findings.iter_mut().zip(hits) {
        finding.trials = trials;
        finding.hits = Some(hits);
        finding.estimate = clopper_pearson(hits, trials, 0.05);
        finding.exact = None;
        finding.verdict = Verdict::Unchecked;
    }
}

/// An outcome in which players A, B, C, ... have these `wins`.
pub fn outcome_with(wins: &[u64]) -> Outcome {
    let keys =
        format!("game = 'knockout'; size = {}; skill = 0.5; trials = 1; exact = false", wins.len());
    let mut outcome = played(&keys).remove(0);
    set_counts(&mut outcome, wins, wins.iter().sum());
    outcome
}
