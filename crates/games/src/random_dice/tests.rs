//! The solver against a brute force, and the kernel against its twin and the solver.

use std::collections::HashMap;

use dashu_ratio::RBig;
use oddsworks::Config;
use oddsworks_core::engine::{Engine, Ledger};
use oddsworks_core::simd::{CpuPath, Stream};
use proptest::prelude::*;
use rand::Rng;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::kernel::{SETS, multisets, sequences};
use super::{Model, Set, solver};
use crate::audits::{assert_outcomes_a_trial, audit_at_length, audit_edge, audit_on_every_path};
use crate::testing::cases;
use crate::testing::fixed_requests;

const MODELS: [Model; 3] = [Model::Uniform, Model::Balanced, Model::Proper];

/// A die's faces, counting from 0.
type Die = Vec<usize>;

fn keys(Set { model, sides, size }: Set) -> String {
    format!("game = 'random_dice'\nmodel = '{}'\nsides = {sides}\nsize = {size}", model.name())
}

/// The row of the metric that `dice` count for, by the definitions.
fn row_of(dice: &[&Die]) -> usize {
    let wins =
        |a: &Die, b: &Die| a.iter().map(|x| b.iter().filter(|&y| x > y).count()).sum::<usize>();
    let beaten =
        |die: &&Die| dice.iter().filter(|other| wins(die, other) > wins(other, die)).count();
    let mut scores: Vec<usize> = dice.iter().map(beaten).collect();
    scores.sort_unstable();
    if scores.iter().sum::<usize>() < dice.len() * (dice.len() - 1) / 2 {
        return 0;
    }
    if scores.into_iter().eq(0..dice.len()) { 2 } else { 1 }
}

/// Every list of `length` numbers below `bound`.
fn every_list(length: usize, bound: usize) -> impl Iterator<Item = Vec<usize>> {
    let digit = move |list: usize, place: usize| list / bound.pow(place as u32) % bound;
    (0..bound.pow(length as u32)).map(move |list| (0..length).map(|at| digit(list, at)).collect())
}

/// The model's equally likely dice.
fn every_die(model: Model, sides: usize) -> Vec<Die> {
    let is_balanced = |die: &Die| die.iter().sum::<usize>() == (0..sides).sum::<usize>();
    let belongs = |die: &Die| match model {
        Model::Uniform => true,
        Model::Balanced => is_balanced(die),
        Model::Proper => is_balanced(die) && die.is_sorted(),
    };
    every_list(sides, sides).filter(belongs).collect()
}

/// The endless dice of a block.
fn twin_dice(stream: Stream, model: Model, sides: usize) -> impl Iterator<Item = Die> {
    let mut lanes: [_; 8] = std::array::from_fn(|lane| stream.lane(lane as u64));
    let mut words = move || lanes.each_mut().map(Rng::next_u64);
    let some_dice = move || match model {
        Model::Proper => multisets::twin(&mut words, sides),
        _ => sequences::twin(&mut words, sides, model),
    };
    std::iter::repeat_with(some_dice).flatten()
}

#[test]
fn the_solver_agrees_with_trying_every_set() {
    let [uniform, balanced, proper] = MODELS;
    for (model, sides, size) in [
        (uniform, 1, 3),
        (uniform, 2, 8),
        (uniform, 3, 3),
        (uniform, 4, 2),
        (balanced, 3, 4),
        (balanced, 4, 3),
        (proper, 4, 6),
        (proper, 5, 4),
        (proper, 5, 5),
        (proper, 7, 2),
    ] {
        let dice = every_die(model, sides);
        let mut sets = [0; 3];
        for picks in every_list(size, dice.len()) {
            sets[row_of(&Vec::from_iter(picks.iter().map(|&die| &dice[die])))] += 1;
        }
        let [tied, cycle, transitive] =
            sets.map(|some: u64| RBig::from(some) / RBig::from(sets.iter().sum::<u64>()));
        let set = Set { model, sides, size };
        assert_eq!(solver::solve(set), solver::Solution { tied, cycle, transitive }, "{set:?}");
    }
}

#[test]
fn the_kernel_equals_its_scalar_twin() {
    let small = [(1, 3), (2, 2), (4, 3), (7, 4), (12, 8), (32, 3), (33, 5)];
    let sizes = small.map(|(sides, size)| (sides, size, 1_050)).into_iter();
    for (sides, size, trials) in
        sizes.chain([(3, 3, 10_040), (66, 3, 200), (200, 3, 40), (1_000, 3, 20)])
    {
        for model in MODELS.into_iter().filter(|&model| model != Model::Proper || sides <= 200) {
            let set = Set { model, sides, size };
            let config = format!("[[experiment]]\ntrials = {trials}\n{}", keys(set));
            let config = Config::parse(&config).unwrap();
            let requests = fixed_requests(config.experiments());
            let mut expected = [0; 3];
            for block in requests[0].series.blocks(0..trials) {
                let dice = twin_dice(block.stream, model, sides);
                let dice = Vec::from_iter(dice.take(block.trials.next_multiple_of(SETS) * size));
                for trial in 0..block.trials {
                    let own =
                        dice[trial / SETS * SETS * size + trial % SETS..].iter().step_by(SETS);
                    expected[row_of(&Vec::from_iter(own.take(size)))] += 1;
                }
            }
            for path in CpuPath::all() {
                let counts = &Engine::new(path, Ledger::default()).play(&requests).unwrap()[0];
                assert_eq!(
                    [0, 1, 2].map(|row| counts.sum(row)),
                    expected,
                    "{set:?} on {}",
                    path.name()
                );
            }
        }
    }
}

#[test]
fn every_die_of_a_model_is_as_likely_as_any_other() {
    for (model, sides) in [(Model::Uniform, 4), (Model::Balanced, 5), (Model::Proper, 7)] {
        let all = every_die(model, sides);
        let mut seen: HashMap<&Die, f64> = all.iter().map(|die| (die, 0.0)).collect();
        for die in twin_dice(Stream::default(), model, sides).take(400 * all.len()) {
            *seen.get_mut(&die).expect("a die of the model") += 1.0;
        }
        let statistic = seen.values().map(|count| (count - 400.0).powi(2) / 400.0).sum();
        let p_value = ChiSquared::new(all.len() as f64 - 1.0).unwrap().sf(statistic);
        assert!(p_value > 1e-4, "{model:?}: {p_value}");
    }
}

proptest! {
    #![proptest_config(cases(30))]

    #[test]
    fn the_kernel_agrees_with_the_solver(
        model in prop::sample::select(&MODELS[..]),
        sides in 1usize..=6,
        size in 2usize..=6,
        trials in 50_000u64..60_000,
    ) {
        let size = if model == Model::Uniform && sides > 4 { size.min(3) } else { size };
        audit_on_every_path(&keys(Set { model, sides, size }), trials);
    }
}

#[test]
fn every_trial_has_exactly_one_outcome() {
    for model in MODELS {
        assert_outcomes_a_trial(&keys(Set { model, sides: 5, size: 3 }), 1);
        audit_edge(&keys(Set { model, sides: 4, size: 8 }));
    }
}

#[test]
#[ignore = "plays for many minutes"]
fn long_audit() {
    let [uniform, balanced, proper] = MODELS;
    for (model, sides, size) in [
        (uniform, 4, 3),
        (uniform, 7, 3),
        (uniform, 5, 5),
        (balanced, 6, 3),
        (balanced, 10, 3),
        (balanced, 7, 5),
        (proper, 6, 3),
        (proper, 10, 3),
        (proper, 8, 4),
    ] {
        let keys = keys(Set { model, sides, size });
        audit_at_length(&keys, &keys, if model == proper { 100_000_000 } else { 1_000_000_000 });
    }
}
