//! Each method of the solver against a brute force, with faults, in floats and in fractions.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use oddsworks_core::input::to_float;
use oddsworks_core::number::Number;
use oddsworks_language::ir::Program;
use oddsworks_language::testing::{compile, programs};
use oddsworks_machine::ways::{self, End};
use oddsworks_solver::program::{Answers, Goal, Method, solve_by};
use oddsworks_solver::{Budget, Stop};
use proptest::prelude::*;

use crate::program::tests::{exact, is_close};

/// The chance of each value of each measure, and its mean.
#[derive(Debug, Default)]
struct Found {
    chances: BTreeMap<(usize, i64), f64>,
    means: BTreeMap<usize, f64>,
}

impl<N: Number> Answers<N> for Found {
    fn mean(&mut self, index: usize, mean: N, _: N) {
        self.means.insert(index, to_float(&mean.exact()));
    }

    fn distribution(&mut self, index: usize, weights: &[(i64, N)], _: &N) -> bool {
        let total = N::total(weights.iter().map(|(_, weight)| weight));
        for (value, weight) in weights {
            self.chances.insert((index, *value), to_float(&weight.over(&total).exact()));
        }
        true
    }
}

/// It is `None` for a program with a fault.
fn solved<N: Number>(method: Method, program: &Program) -> Option<Found> {
    let goal = |index| Goal { index, mean: true, distribution: true, horizon: None };
    let (goals, mut found) =
        (Vec::from_iter((0..program.measures.len()).map(goal)), Found::default());
    match solve_by::<N>(method, program, &goals, &mut Budget::for_programs(), &mut found) {
        Err(Stop::Fault(_)) => None,
        result => Some(result.map(|()| found).unwrap()),
    }
}

fn matches_the_brute_force(text: &str) -> Result<(), TestCaseError> {
    let program = compile(text).unwrap();
    let trials =
        ways::every_trial(&program, 3_000).ok_or(TestCaseError::reject("too many ways"))?;
    let total: f64 = trials.iter().filter(|trial| trial.1.is_ok()).map(|trial| trial.0).sum();
    let (mut expected, mut has_fault) = (Found::default(), total == 0.0);
    for (chance, ending) in trials {
        match ending {
            Ok(measures) => measures.into_iter().enumerate().for_each(|(index, value)| {
                *expected.chances.entry((index, value)).or_default() += chance / total;
                *expected.means.entry(index).or_default() += value as f64 * chance / total;
            }),
            // Past a limit, the solver may have an answer or none.
            Err(End::Fault(fault)) if fault.is_limit => return Err(TestCaseError::reject("limit")),
            Err(end) => has_fault |= matches!(end, End::Fault(_)),
        }
    }
    for method in [Method::Best, Method::Listing, Method::Diagrams] {
        for found in [solved::<f64>(method, &program), solved::<RBig>(method, &program)] {
            prop_assert_eq!(found.is_none(), has_fault, "{:?}\n{}", method, text);
            let Some(Found { chances, means }) = found else { continue };
            let are_same = chances.keys().eq(expected.chances.keys())
                && chances.iter().all(|(key, &chance)| is_close(chance, expected.chances[key]))
                && expected.means.iter().all(|(index, mean)| (mean - means[index]).abs() < 1e-8);
            prop_assert!(are_same, "{method:?}: {chances:?} {means:?} for {expected:?}\n{text}");
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(crate::testing::cases(400))]

    #[test]
    fn programs_with_pools_and_decks(text in programs::with_pools()) {
        matches_the_brute_force(&text)?;
    }

    #[test]
    fn programs_of_every_kind(text in programs::program(2)) {
        matches_the_brute_force(&text)?;
    }
}

proptest! {
    #![proptest_config(crate::testing::cases(4))]

    /// Two walks that never meet make one large part, which is swept. Each alone is easy to step.
    #[test]
    fn a_race_matches_stepping_one_racer(jumps in prop::collection::vec(1..40usize, 8)) {
        let next = Vec::from_iter((1..=46).map(|at| if at % 5 == 0 && at < 45 { jumps[at / 5 - 1] } else { at }));
        let text = format!(
            "next = {next:?}\na = 1; b = 1; turns = 0
             while a <= 40 and b <= 40 {{ a = next[a + d6]; b = next[b + d6]; turns += 1 }}
             event tie = a > 40 and b > 40; output turns = turns"
        );
        let (mut chances, mut expected) = ([0.0; 47], [0.0; 2]);
        chances[1] = 1.0;
        for _ in 0..5_000 {
            let before = std::mem::replace(&mut chances, [0.0; 47]);
            for at in 1..=40 {
                next[at..at + 6].iter().for_each(|&to| chances[to] += before[at] / 6.0);
            }
            expected[0] += chances[41..].iter().sum::<f64>().powi(2);
            expected[1] += before[..=40].iter().sum::<f64>().powi(2);
        }
        for (found, expected) in exact(&text, "").into_iter().zip(expected) {
            prop_assert!(found.is_some_and(|found| is_close(found, expected)), "{found:?} for {expected}");
        }
    }
}

/// The dice solver shares nothing with diagrams, and cuts explosions short in its own way.
#[test]
fn large_pools_match_dice_notation() {
    for (pool, notation) in [
        ("pool = 30 of d12; output x = sum(pool[1..7])", "output x = 30d12kh7"),
        ("pool = 30 of d12; output x = sum(pool[28..30])", "output x = 30d12kl3"),
        ("pool = 6 of d4!; output x = sum(pool[1..3])", "output x = 6d4!!kh3"),
        ("pool = 8 of d6!; event e = pool[1] + pool[2] >= 90", "event e = 8d6!!kh2 >= 90"),
        ("a = 40d40; b = 40d40; event e = a > b", "event e = 40d40 > 40d40"),
    ] {
        let (found, expected) = (exact(pool, "")[0], exact(notation, "")[0].unwrap());
        assert!(found.is_some_and(|found| is_close(found, expected)), "{pool}: {found:?}");
    }
}
