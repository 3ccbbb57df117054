//! The machine against its twin, lane by lane.

use std::collections::HashMap;
use std::sync::Arc;

use oddsworks_core::engine::Blocks;
use oddsworks_core::simd::CpuPath;
use oddsworks_language::ir::{Fault, Program};
use oddsworks_language::ranges::Ranges;
use oddsworks_language::testing::programs::{self, INPUTS};
use proptest::prelude::*;

use crate::ways::{self, End};
use crate::{ASIDE, Machine};

pub fn compile(text: &str) -> Arc<Program> {
    oddsworks_language::testing::compile(text)
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
        .into()
}

pub fn machine(program: &Arc<Program>) -> Result<Machine, Fault> {
    Machine::new(program.clone(), Ranges::of(program).into())
}

/// The measures of each trial of one block. Their sums and their counts must agree with them.
pub fn block(machine: &Machine, path: CpuPath, trials: u64) -> Result<Vec<Vec<i64>>, Fault> {
    let mut all = Vec::new();
    machine.play(path, Blocks::single(ASIDE, trials), &mut |ended| {
        let trials = ended.trials();
        for measure in 0..trials[0].len() {
            let mut values = Vec::from_iter(trials.iter().map(|trial| trial[measure]));
            let sum = |power| values.iter().map(|&value| i128::from(value).pow(power)).sum();
            assert_eq!(ended.sums(measure), [1, 2].map(sum));
            let mut counted = Vec::new();
            ended.count_values(measure, &mut |value, times| {
                counted.extend((0..times).map(|_| value))
            });
            counted.sort_unstable();
            values.sort_unstable();
            assert_eq!(counted, values);
        }
        all.extend(trials);
    })?;
    assert_eq!(all.len() as u64, trials);
    Ok(all)
}

/// The first outputs of `text` must be its only draws, and the batch must hold every way that they fall.
pub fn assert_matches_twin(text: &str, inputs: &[i64], trials: u64) {
    let program = compile(text);
    let (mut expected, mut faults) = (HashMap::new(), Vec::new());
    for (_, ending) in ways::every_trial(&program, 10_000).unwrap() {
        match ending {
            Ok(measures) => drop(expected.insert(measures[..inputs.len()].to_vec(), measures)),
            Err(End::Fault(fault)) => faults.push(fault.at),
            Err(_) => {}
        }
    }
    if expected.is_empty() && faults.is_empty() {
        return;
    }
    for path in CpuPath::all() {
        match machine(&program).and_then(|machine| block(&machine, path, trials)) {
            Err(fault) => assert!(faults.contains(&fault.at), "{}\n{text}", program.error(fault)),
            Ok(trials) => {
                assert!(faults.is_empty(), "no fault at {faults:?} in\n{text}");
                let mut unseen = expected.clone();
                for trial in &trials {
                    assert_eq!(Some(trial), expected.get(&trial[..inputs.len()]), "\n{text}");
                    unseen.remove(&trial[..inputs.len()]);
                }
                assert!(unseen.is_empty(), "{unseen:?}\n{text}");
            }
        }
    }
}

pub fn assert_one_stream(machine: &Machine) {
    let on = |path| block(machine, path, 4_500).map_err(|fault| fault.at);
    let first = on(CpuPath::best());
    for path in CpuPath::all() {
        assert!(on(path) == first, "{}", path.name());
    }
    for is_wide in [false, true] {
        machine.guesses().reset(is_wide);
        assert!(on(CpuPath::best()) == first, "{is_wide}");
    }
}

proptest! {
    #![proptest_config(oddsworks_language::testing::cases(1_500))]

    #[test]
    fn every_lane_ends_as_the_twin_does(text in programs::program(0)) {
        assert_matches_twin(&text, &INPUTS, 512);
    }
}

proptest! {
    #![proptest_config(oddsworks_language::testing::cases(300))]

    #[test]
    fn neither_the_cpu_path_nor_a_guess_changes_a_trial(text in programs::program(6)) {
        let program = compile(&text);
        machine(&program).iter().filter(|machine| machine.steps < 10_000.0).for_each(assert_one_stream);
    }
}

#[test]
fn trials_that_wait_in_uneven_loops_keep_their_own_variables() {
    let collatz = "n = d300; output n = n; steps = 0; odd = []; peak = n
        while n > 1 {
          if n % 2 { odd = [odd, n % 100]; n = 3 * n + 1; require n != 7288 }
          while n % 2 == 0 { peak = max(peak, n); n = n / 2; steps += 1 }
        }
        output steps = steps; output peak = peak; output odd = sum(odd * (1..len(odd)))";
    assert_matches_twin(collatz, &[300], 8_192);
}

#[test]
fn lanes_widen_as_a_loop_makes_their_values_grow() {
    for (change, turns) in [("x += 1", 300), ("x -= 127", 300), ("x = x * -3 + 1", 30)] {
        let text = format!(
            "n = d{turns}; output n = n; x = 0; while n > 0 {{ {change}; n -= 1 }}; output x = x"
        );
        assert_matches_twin(&text, &[turns], 8_192);
    }
}

#[test]
fn long_lists_match_the_twin() {
    let text = "n = d150; output n = n; xs = (1..n) * 37 % 101
        xs[n] = 500; ys = without(xs, 1..40); zs = sort(xs); kinds = sets(xs % 9)
        output a = sum(zs * (1..n)); output b = len(ys); output c = kinds[len(kinds)]
        output d = xs[n / 2 + 1]; output e = sum(filter(xs, xs % 3)[1..n / 3])";
    assert_matches_twin(text, &[150], 4_096);
}
