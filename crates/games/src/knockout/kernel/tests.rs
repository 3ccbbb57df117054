//! The kernels against their scalar twin.

use std::sync::Arc;

use fearless_simd::Simd;
use oddsworks::Games;
use oddsworks_core::contract::{Batch, Kernel, Rules, Scores};
use oddsworks_core::engine::{Blocks, Counts, Engine, Ledger};
use oddsworks_core::error::Result;
use oddsworks_core::rows::{Layout, Metric};
use oddsworks_core::simd::{CpuPath, Generator};
use oddsworks_core::value::{Key, Table};
use proptest::prelude::*;

use super::twin::Gym;
use crate::knockout::Knockout;
use crate::testing::fixed_requests;

/// Stands in for the game, with the same random numbers.
struct Twin(Knockout);

impl Kernel for Twin {
    fn play<S: Simd>(&self, _: &mut Generator<S>, blocks: Blocks, scores: &mut Scores) {
        blocks.for_each(|block| Gym::play(&self.0, block.stream, block.trials, scores));
    }
}

impl Rules for Twin {
    const NAME: &str = Knockout::NAME;
    const KEYS: &[Key] = Knockout::KEYS;
    const METRICS: &[Metric] = Knockout::METRICS;
    const TEMPLATE: &str = Knockout::TEMPLATE;

    fn read(keys: &Table, layout: &mut Layout) -> Result<Self> {
        Knockout::read(keys, layout).map(Self)
    }

    fn play(&self, batch: &mut Batch, scores: &mut Scores) {
        batch.run(self, scores);
    }

    fn parameters(&self) -> Option<String> {
        self.0.parameters()
    }

    fn frozen_cost(&self) -> f64 {
        self.0.frozen_cost()
    }
}

fn counts(games: &Games, config: &str, path: CpuPath) -> Arc<Counts> {
    let config = games.parse(config).unwrap();
    Engine::new(path, Ledger::default())
        .play(&fixed_requests(config.experiments()))
        .unwrap()
        .remove(0)
}

#[track_caller]
fn assert_twins(keys: &str, trials: u64) {
    let config = format!("[[experiment]]\ngame = 'knockout'\ntrials = {trials}\n{keys}");
    let expected = counts(&Games::default().with::<Twin>(), &config, CpuPath::portable());
    for path in CpuPath::all() {
        assert!(counts(&Games::default(), &config, path) == expected, "{}\n{keys}", path.name());
    }
}

const METRICS: [&str; 4] = ["win", "place", "duels", "shots"];

fn sizes() -> impl Strategy<Value = usize> {
    prop_oneof![3 => 2usize..18, 2 => 17usize..70, 1 => 60usize..450]
}

fn skills(size: usize) -> impl Strategy<Value = Vec<f64>> {
    let skill = prop_oneof![8 => 0.01..0.99, 1 => 1e-7..1e-2];
    prop::collection::vec(skill, size)
}

proptest! {
    #![proptest_config(crate::testing::cases(40))]

    #[test]
    fn every_kernel_gives_the_counts_of_its_twin(
        (skills, rebounds) in sizes().prop_flat_map(|size| (skills(size), prop::option::of(skills(size)))),
        metrics in prop::sample::subsequence(&METRICS, 1..=4),
        players_in_all in 300u64..30_000,
    ) {
        let rebounds = rebounds.map_or(String::new(), |each| format!("rebounds = {each:?}"));
        let keys = format!("players = {skills:?}\nmetrics = {metrics:?}\n{rebounds}");
        assert_twins(&keys, players_in_all / skills.len() as u64);
    }

    #[test]
    fn so_does_every_way_to_start_a_game(
        made in sizes().prop_flat_map(|size| prop::collection::vec(0..=20, size)),
        seat: prop::sample::Index,
        keys in prop::sample::subsequence(vec!["order = 'random'", "seats.B = SEAT", "uncertain = true", "rebounds.A = 0.8"], 1..=4),
        metrics in prop::sample::subsequence(&METRICS, 1..=4),
        players_in_all in 300u64..30_000,
    ) {
        let skills = Vec::from_iter(made.iter().map(|made| format!("{}/22", made + 1)));
        let keys = keys.join("\n").replace("SEAT", &(seat.index(made.len()) + 1).to_string());
        let keys = format!("players = {skills:?}\nmetrics = {metrics:?}\n{keys}");
        assert_twins(&keys, players_in_all / made.len() as u64);
    }
}

#[test]
fn so_do_chances_of_0_and_1_and_tiny_ones() {
    for ordinary in [0, 20, 70].map(|size| "0.5, ".repeat(size)) {
        for (keys, metrics) in [
            ("1, 0, 0.999, 0]", &METRICS[..]),
            ("1, 0.3, 0.2]\nrebounds = { A = 0, B = 0.9 }", &METRICS),
            ("1e-40, 0.5, 0.2]", &METRICS),
            ("0.5, 0.5, 0.5]\nrebounds = { A = 1e-40, C = 3e-40 }", &METRICS[..2]),
        ] {
            let keys = keys.replacen(']', &format!(", {ordinary}]"), 1);
            assert_twins(&format!("metrics = {metrics:?}\nplayers = [{keys}"), 1_001);
        }
    }
}

#[test]
fn so_do_the_longest_line_and_a_second_block() {
    assert_twins(&format!("metrics = {METRICS:?}\nsize = 1000\nskill = 0.4"), 70);
    assert_twins(&format!("metrics = {METRICS:?}\nsize = 50\nskill = 0.5"), 1_100);
    assert_twins("size = 1000\nskill = 0.1\norder = 'random'", 70);
    assert_twins(
        &format!("metrics = {METRICS:?}\nsize = 65\nskill = '1/30'\nuncertain = true"),
        1_100,
    );
    assert_twins("size = 12\nskill = '0/3'\nuncertain = true\nmetrics = 'win'", 1_100);
    assert_twins(&format!("metrics = {METRICS:?}\nsize = 6\nskill = 0.5"), 10_100);
}
