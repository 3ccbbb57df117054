//! `cargo bench`: the generator, the kernels and the solvers, each on one thread.

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use oddsworks::{Config, Options};

fn generator(criterion: &mut Criterion) {
    const WORDS: u64 = 100_000;
    let mut group = criterion.benchmark_group("generator");
    group.throughput(Throughput::Bits(512 * WORDS));
    for (path, portable) in [("auto", false), ("portable", true)] {
        group.bench_function(path, |bencher| {
            bencher.iter(|| oddsworks_core::simd::generate_words(black_box(WORDS), portable))
        });
    }
}

fn players(size: usize) -> String {
    let skills: Vec<f64> = (0..size).map(|player| (20 + player * 37 % 60) as f64 / 100.0).collect();
    format!("game = 'knockout'\nplayers = {skills:?}")
}

fn time(
    criterion: &mut Criterion,
    group: &str,
    name: &str,
    keys: &str,
    trials: u64,
    options: Options,
) {
    let config = Config::parse(&format!("[[experiment]]\ntrials = {trials}\n{keys}"))
        .expect("a valid config");
    let options = options.threads(1);
    let mut group = criterion.benchmark_group(group);
    group.throughput(Throughput::Elements(trials));
    group.bench_function(name, |bencher| {
        bencher.iter(|| oddsworks::run(config.experiments(), &options))
    });
}

fn kernels(criterion: &mut Criterion) {
    for (name, keys, trials) in [
        ("knockout-4", players(4), 10_000_000),
        ("knockout-12", players(12), 1_000_000),
        ("knockout-40", players(40), 100_000),
        ("knockout-shots", players(12) + "\nmetrics = ['shots']", 300_000),
        ("knockout-300", players(300), 20_000),
        ("knockout-shuffled", players(40) + "\norder = 'random'", 100_000),
        (
            "knockout-uncertain",
            "game = 'knockout'\nsize = 8\nskill = '9/20'\nuncertain = true\nmetrics = 'win'".into(),
            300_000,
        ),
        ("dice-small", "game = 'dice'\nset = 'grime'\ncount = 2".into(), 10_000_000),
        ("dice-decimal", "game = 'dice'\nset = 'constants'\ncount = 2".into(), 10_000_000),
        ("ladder-8", "game = 'ladder'\nlines = 8\nrungs = 100".into(), 1_000_000),
        ("ladder-30", "game = 'ladder'\nlines = 30\nrungs = 2000".into(), 50_000),
        ("ladder-100", "game = 'ladder'\nlines = 100\nrungs = 5000".into(), 10_000),
        ("ladder-rows", "game = 'ladder'\nlines = 12\nrows = 40\ndensity = 0.3".into(), 500_000),
    ] {
        let keys = keys + "\nexact = false";
        time(criterion, "kernel", name, &keys, trials, Options::default());
        time(criterion, "portable", name, &keys, trials, Options::default().portable());
    }
}

/// With a single trial, a run is all solver.
fn solvers(criterion: &mut Criterion) {
    for (name, keys) in [
        ("knockout-16", players(16)),
        ("knockout-1000-equal", "game = 'knockout'\nsize = 1000\nskill = 0.4".into()),
        (
            "dice-200-throws",
            "game = 'dice'\ndice = [[1, 2, 3, 4, 5, 6], [1, 3, 4, 4, 4, 5]]\ncount = 200".into(),
        ),
        ("ladder-100", "game = 'ladder'\nlines = 100\nrungs = 10000".into()),
    ] {
        time(criterion, "solver", name, &keys, 1, Options::default());
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
    targets = generator, kernels, solvers
}
criterion_main!(benches);
