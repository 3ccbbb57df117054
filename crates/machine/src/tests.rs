//! The machine against its twin, lane by lane.

use std::collections::HashMap;

use oddsworks_core::simd::CpuPath;
use proptest::prelude::*;

use super::aside;
use crate::ways::{self, End};
use oddsworks_language::ir::{Fault, Program};
use oddsworks_language::testing::programs::{self, INPUTS};

/// The measures of each trial of one batch, with nothing for those that fail a `require`.
fn batch(program: &Program, path: CpuPath, lanes: usize) -> Result<Vec<Option<Vec<i64>>>, Fault> {
    let played = aside(program, path, 0, |machine| machine.play(lanes)).map_err(|fault| *fault)?;
    let trial = |lane| Vec::from_iter(played.measures.iter().map(|column| column.get(lane)));
    Ok((0..lanes).map(|lane| (played.passed.get(lane) != 0).then(|| trial(lane))).collect())
}

/// The first outputs of `text` must be its only draws, and the batch must hold every way that they fall.
fn assert_matches_twin(text: &str, inputs: &[i64], lanes: usize) {
    let program = oddsworks_language::testing::compile(text)
        .unwrap_or_else(|error| panic!("{error}\n{text}"));
    let (mut expected, mut faults) = (HashMap::new(), Vec::new());
    for (_, ending) in ways::every_trial(&program, 10_000).unwrap() {
        match ending {
            Ok(measures) => drop(expected.insert(measures[..inputs.len()].to_vec(), measures)),
            Err(End::Fault(fault)) => faults.push(fault.at),
            Err(_) => {}
        }
    }
    for path in CpuPath::all() {
        match batch(&program, path, lanes) {
            Err(fault) => assert!(faults.contains(&fault.at), "{}\n{text}", program.error(fault)),
            Ok(trials) => {
                assert!(faults.is_empty(), "no fault at {faults:?} in\n{text}");
                let mut unseen = expected.clone();
                for trial in trials.iter().flatten() {
                    assert_eq!(Some(trial), expected.get(&trial[..inputs.len()]), "\n{text}");
                    unseen.remove(&trial[..inputs.len()]);
                }
                assert!(unseen.is_empty(), "{unseen:?}\n{text}");
            }
        }
    }
}

proptest! {
    #![proptest_config(oddsworks_language::testing::cases(1_500))]

    #[test]
    fn every_lane_ends_as_the_twin_does(text in programs::program(0)) {
        assert_matches_twin(&text, &INPUTS, 512);
    }

    #[test]
    fn every_cpu_path_gives_the_same_lanes(text in programs::program(6)) {
        let program = oddsworks_language::testing::compile(&text).unwrap();
        let on = |path| batch(&program, path, 192).map_err(|fault| fault.at);
        for path in CpuPath::all() {
            prop_assert!(on(path) == on(CpuPath::best()), "{}", path.name());
        }
    }
}

#[test]
fn lanes_that_are_gathered_out_of_uneven_loops_come_back_to_their_own_trials() {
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
