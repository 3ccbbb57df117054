//! Helpers that the unit tests share.

use proptest::test_runner::RngSeed;
use rand::RngExt;

use crate::contract::{Batch, Exact, Rules, Scalar, Scores};
use crate::error::Result;
use crate::rows::{Labels, Layout, Metric, Spread};
use crate::study::Experiment;

/// A seeded property test of this many cases.
pub fn cases(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..<_>::default() }
}

/// A game that counts whether a toss is heads.
#[derive(Debug)]
struct Heads(f64);

impl Rules for Heads {
    const NAME: &str = "heads";
    const METRICS: &[Metric] = &[Metric::chance("heads", "")];

    fn play(&self, batch: &mut Batch, scores: &mut Scores) {
        let mut heads = 0;
        batch.each(|rng| heads += u64::from(rng.random_bool(self.0)));
        (0..heads).for_each(|_| scores.hit("heads", 0));
    }

    fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
        exact.chances("heads", N::approximate(self.0));
    }
}

/// A game that counts the tosses up to the first heads.
#[derive(Debug)]
struct Wait(f64);

impl Rules for Wait {
    const NAME: &str = "wait";
    const METRICS: &[Metric] = &[Metric::mean("wait", "")];

    fn lay_out(&self, layout: &mut Layout) -> Result<()> {
        layout.means("wait", Labels::one, |_| Spread::upward(1, 2.0 / self.0)).map(drop)
    }

    fn play(&self, batch: &mut Batch, scores: &mut Scores) {
        batch
            .each(|rng| scores.record("wait", 0, (1..).find(|_| rng.random_bool(self.0)).unwrap()));
    }

    fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
        exact.means("wait", N::approximate(1.0 / self.0));
    }
}

pub fn heads(chance: f64) -> Experiment {
    Experiment::new("coin", Heads(chance))
}

pub fn wait(chance: f64) -> Experiment {
    Experiment::new("coin", Wait(chance))
}
