//! The machine against its twin, lane by lane.

use std::collections::HashMap;
use std::sync::Arc;

use oddsworks_core::double::decode;
use oddsworks_core::engine::{Blocks, RealSums};
use oddsworks_core::simd::CpuPath;
use oddsworks_core::stats::Bounds;
use oddsworks_language::ir::{Fault, Program};
use oddsworks_language::limits::MAX_VALUE;
use oddsworks_language::ranges::Ranges;
use oddsworks_language::testing::programs::{self, INPUTS};
use proptest::prelude::*;

use crate::ways::{self, End};
use crate::{ASIDE, Machine, probe};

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
            if values.iter().all(|value| value.abs() <= MAX_VALUE) {
                assert_eq!(ended.sums(measure), [1, 2].map(sum));
            } else {
                assert_real_sums(&ended.real_sums(measure).unwrap(), &values);
            }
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

fn assert_real_sums(sums: &RealSums, codes: &[i64]) {
    let any = Bounds { scale: 1.0, min: None, max: None, unit: 1.0, has_variance: true };
    let (moments, Bounds { unit, .. }) = sums.moments(codes.len() as u64, any);
    for (power, found) in [(1, moments.sum), (2, moments.squares)] {
        let terms = codes.iter().map(|&code| decode(code).powi(power));
        let error = found as f64 * unit.powi(power) - terms.clone().sum::<f64>();
        assert!(error.abs() <= 1e-11 * terms.map(f64::abs).sum::<f64>());
    }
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

#[test]
fn doubles_have_the_bits_of_the_twin_and_its_faults() {
    for value in [
        "exp(x) - log(n)",
        "n ^ x + 10 ^ (x / 7) + (-1.5) ^ (n % 9)",
        "sqrt(n) % 0.3 + x // 0.7 + round(x * 2) + ceil(x)",
        "sum(sqrt(1..n) * x) + sum((n % 4) of (1 / x))",
        "log(x)",
        "sqrt(x + 3)",
        "1 / floor(x) ^ 0.5",
        "exp(n * n) * 0",
        "exp(n * 2)",
        "floor(exp(n))",
    ] {
        let text = format!("n = d90; output n = n; x = (n - 40.5) / sqrt(61); output y = {value}");
        assert_matches_twin(&text, &[90], 2_048);
    }
}

/// Its results are held to the distribution functions where whole programs are tested.
#[test]
fn the_twin_draws_from_the_same_laws() {
    for draw in [
        "uniform(-1, 3)",
        "normal(1, 2)",
        "exponential(3)",
        "poisson(exponential(40))",
        "binomial(d300, uniform(0, 1))",
        "binomial(1, uniform(0, 0.5))",
    ] {
        let program = compile(&format!("output x = {draw}"));
        let machine = machine(&program).unwrap();
        assert_one_stream(&machine);
        let (lanes, twin) =
            (block(&machine, CpuPath::best(), 50_000).unwrap(), &probe::sample(&program)[0]);
        for &cut in twin.iter().step_by(100) {
            let ours = lanes.iter().filter(|trial| trial[0] < cut).count() as f64 / 50_000.0;
            let theirs = twin.partition_point(|&value| value < cut) as f64 / twin.len() as f64;
            assert!((ours - theirs).abs() < 0.045, "{draw}");
        }
    }
}
