//! Hand-written twins of the programs that draw from the laws, with rand_distr.

use rand::Rng;
use rand_distr::{Binomial, Exp1, Poisson, StandardNormal};

use crate::Gen;
use crate::tabletop::simple;

const RATINGS: [f64; 8] = [1720.0, 1650.0, 1600.0, 1540.0, 1500.0, 1470.0, 1410.0, 1350.0];

fn normal(rng: &mut Gen) -> f64 {
    rng.sample(StandardNormal)
}

fn exponential(mean: f64, rng: &mut Gen) -> f64 {
    mean * rng.sample::<f64, _>(Exp1)
}

fn poisson(mean: f64) -> Poisson<f64> {
    Poisson::new(mean).expect("a mean")
}

fn binomial(trials: u64, chance: f64, rng: &mut Gen) -> u64 {
    rng.sample(Binomial::new(trials, chance).expect("a chance"))
}

fn darts(rng: &mut Gen) -> [u64; 1] {
    let (x, y): (f64, f64) = (rng.random(), rng.random());
    [4 * u64::from(x * x + y * y <= 1.0)]
}

fn normals(rng: &mut Gen) -> [f64; 2] {
    let total: f64 = (0..50).map(|_| normal(rng)).sum();
    [(total > 10.0).into(), total]
}

fn queue(rng: &mut Gen) -> [f64; 1] {
    let (mut wait, mut total) = (0.0, 0.0);
    for _ in 0..100 {
        total += wait;
        wait = f64::max(0.0, wait + exponential(0.8, rng) - exponential(1.0, rng));
    }
    [total / 100.0]
}

/// Each fixture has its two teams, and the laws of their goals.
fn league(fixtures: &[([usize; 2], [Poisson<f64>; 2])], rng: &mut Gen) -> [u64; 2] {
    let mut points = [0; 8];
    for ([home, away], [ours, theirs]) in fixtures {
        let lead = rng.sample(ours) - rng.sample(theirs);
        points[*home] += 3 * u64::from(lead > 0.0) + u64::from(lead == 0.0);
        points[*away] += 3 * u64::from(lead < 0.0) + u64::from(lead == 0.0);
    }
    [points.iter().all(|&other| other <= points[0]).into(), points[0]]
}

fn fixtures() -> Vec<([usize; 2], [Poisson<f64>; 2])> {
    let pairs = (0..8).flat_map(|home| (0..8).map(move |away| [home, away]));
    let fixture = |[home, away]: [usize; 2]| {
        let lead = RATINGS[home] + 60.0 - RATINGS[away];
        ([home, away], [lead, -lead].map(|lead| poisson(1.35 * 10f64.powf(lead / 1000.0))))
    };
    pairs.filter(|[home, away]| home != away).map(fixture).collect()
}

fn option(rng: &mut Gen) -> [f64; 1] {
    let (mut price, mut total) = (100.0, 0.0);
    for _ in 0..24 {
        price *= (0.002 + 0.05 * normal(rng)).exp();
        total += price;
    }
    [f64::clamp(total / 24.0 - 100.0, 0.0, 500.0)]
}

fn claims(number: &Poisson<f64>, rng: &mut Gen) -> [f64; 2] {
    let total: f64 = (0..rng.sample(number) as u64).map(|_| exponential(250.0, rng)).sum();
    [(total > 5000.0).into(), total]
}

fn poll(size: &Poisson<f64>, rng: &mut Gen) -> [u64; 2] {
    let asked = rng.sample(size) as u64;
    let ayes = binomial(asked, rng.random_range(0.48..0.56), rng);
    [(2 * ayes > asked).into(), ayes]
}

fn elo(rng: &mut Gen) -> [u64; 1] {
    let mut lead = 0.0;
    for _ in 0..40 {
        let expected = 1.0 / (1.0 + 10f64.powf(-lead / 400.0));
        lead += 32.0 * (f64::from(rng.random::<bool>()) - expected);
    }
    [(lead > 50.0).into()]
}

fn outbreak(rng: &mut Gen) -> [u64; 1] {
    let (mut well, mut ill) = (199, 1);
    while ill > 0 {
        ill = binomial(well, 1.0 - 0.992f64.powi(ill as i32), rng);
        well -= ill;
    }
    [200 - well]
}

pub fn play(trials: u64, name: &str) -> Option<Vec<[f64; 2]>> {
    let (fixtures, number, size) = (fixtures(), poisson(12.0), poisson(1200.0));
    Some(match name {
        "darts" => simple(trials, darts),
        "normals" => simple(trials, normals),
        "queue" => simple(trials, queue),
        "league" => simple(trials, |rng| league(&fixtures, rng)),
        "option" => simple(trials, option),
        "claims" => simple(trials, |rng| claims(&number, rng)),
        "poll" => simple(trials, |rng| poll(&size, rng)),
        "elo" => simple(trials, elo),
        "outbreak" => simple(trials, outbreak),
        _ => return None,
    })
}
