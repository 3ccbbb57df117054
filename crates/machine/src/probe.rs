//! What a few trials, played one at a time on a stream that belongs to no experiment, say of a program.

use oddsworks_core::error::Result;
use oddsworks_language::ir::{Fault, Program, Statement};
use oddsworks_language::limits::MAX_REJECTIONS;

use crate::scalar::{Interpreter, Plain};

/// A cost goes by this many trials, or by those that start within this many steps.
const COST_TRIALS: u64 = 16;
const COST_STEPS: u64 = 100_000;
const SAMPLE_TRIALS: usize = 2_048;
const SAMPLE_STEPS: u64 = 30_000_000;

/// The mean steps of the IR for each trial that counts. It does not move when the machine is tuned.
pub fn cost(program: &Program) -> Result<f64, Fault> {
    let (mut interpreter, mut draws) = (Interpreter::new(program), Plain::new(0));
    let (mut steps, mut passed) = (0, 0);
    while passed < COST_TRIALS && steps < COST_STEPS {
        passed += u64::from(interpreter.play(&mut draws).map_err(|fault| *fault)?);
        steps += 1 + interpreter.steps;
    }
    Ok(steps as f64 / (passed as f64).max(0.1))
}

/// The measures of the first trial that passes every `require`.
pub fn one_trial(program: &Program) -> Result<Vec<i64>> {
    let (mut interpreter, mut draws) = (Interpreter::new(program), Plain::new(0));
    let (mut steps, mut rejected) = (0, 0);
    while !interpreter.play(&mut draws).map_err(|fault| program.error(*fault))? {
        (steps, rejected) = (steps + interpreter.steps, rejected + 1);
        if rejected >= MAX_REJECTIONS || steps >= 20 * MAX_REJECTIONS {
            return Err(program.error(Fault::rarely_holds(
                Statement::last_require(&program.statements),
                rejected,
            )));
        }
    }
    Ok(interpreter.measures)
}

/// The values of each measure in a sample, ascending. It has fewer trials where they are long.
pub fn sample(program: &Program) -> Vec<Vec<i64>> {
    let (mut interpreter, mut draws) = (Interpreter::new(program), Plain::new(0));
    let (mut values, mut passed) = (vec![Vec::new(); program.measures.len()], 0);
    interpreter.max_steps = SAMPLE_STEPS;
    while passed < SAMPLE_TRIALS && interpreter.max_steps > 0 {
        if interpreter.play(&mut draws).is_ok_and(|passes| passes) {
            values.iter_mut().zip(&interpreter.measures).for_each(|(all, &value)| all.push(value));
            passed += 1;
        }
        interpreter.max_steps = interpreter.max_steps.saturating_sub(1 + interpreter.steps);
    }
    values.iter_mut().for_each(|values| values.sort_unstable());
    values
}
