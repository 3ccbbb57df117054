//! What a few trials, played one at a time on a stream that belongs to no experiment, say of a program.

use oddsworks_core::error::Result;
use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::{Expr, Fault, Function, Loop, Op, Program, Slot, Statement};
use oddsworks_language::limits::{MAX_REJECTIONS, MAX_STEPS};
use rustc_hash::FxHashMap;

use crate::scalar::{Interpreter, Plain, Watcher};

/// A pilot ends once so many trials have passed, and so many steps were taken.
const PILOT_ENDS: [(u64, u64); 3] = [(16, 0), (4, 2_000), (0, 100_000)];
const STEPS_OF_A_DRAW: u64 = 6;
const STEPS_OF_A_LANE: u64 = 40;
const SAMPLE_TRIALS: usize = 2_048;
const SAMPLE_STEPS: u64 = 30_000_000;

/// What the first few trials did.
#[derive(Default)]
pub(crate) struct Pilot {
    pub trials: u64,
    pub passed: u64,
    pub steps: u64,
    /// Those of the steps that were on whole lists.
    pub list_steps: u64,
    /// By slot, and then by measure: the values that it held, and its lengths.
    pub slots: Vec<Option<[Bounds; 2]>>,
    /// What the machine spends beyond those steps, in steps.
    pub extra: u64,
    /// By the id of each loop.
    pub loops: FxHashMap<usize, Looped>,
    /// The `extra` as each open loop was entered.
    entered: Vec<u64>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Looped {
    pub turns: u64,
    pub steps: u64,
    /// The steps, with the extra ones.
    pub effort: u64,
}

impl Pilot {
    pub fn of(program: &Program) -> Result<Self, Fault> {
        let slots = vec![None; program.all_slots + program.measures.len()];
        let pilot = Self { slots, ..Self::default() };
        let (mut interpreter, mut draws) = (Interpreter::watched(program, pilot), Plain::new(0));
        let has_ended = |pilot: &Self| {
            PILOT_ENDS.iter().any(|&(passed, steps)| pilot.passed >= passed && pilot.steps >= steps)
        };
        while !has_ended(&interpreter.watcher) {
            let passes = interpreter.play(&mut draws).map_err(|fault| *fault)?;
            let pilot = &mut interpreter.watcher;
            pilot.trials += 1;
            pilot.passed += u64::from(passes);
            pilot.steps += 1 + interpreter.steps;
            for (slot, &measure) in (program.all_slots..).zip(&interpreter.measures) {
                pilot.note(slot, &[measure], 1);
            }
        }
        Ok(Self { list_steps: interpreter.list_steps, ..interpreter.watcher })
    }

    /// Finding an entry takes a pass over each row, or else a look at each lane.
    fn index(&mut self, slot: Slot) {
        self.extra += self.slots[slot].map_or(0, |[_, len]| (len.max as u64).min(STEPS_OF_A_LANE));
    }

    fn note(&mut self, slot: Slot, entries: &[i64], len: usize) {
        let len = Bounds::only(len as i128);
        let [values, lengths] = self.slots[slot].get_or_insert([Bounds::only(0), len]);
        let (min, max) =
            entries.iter().fold((0, 0), |(min, max), &entry| (entry.min(min), entry.max(max)));
        *values = Bounds { min: values.min.min(min.into()), max: values.max.max(max.into()) };
        *lengths = lengths.hull(len);
    }
}

impl Watcher for Pilot {
    fn set(&mut self, slot: Slot, slots: &[Vec<i64>]) {
        self.note(slot, &slots[slot], slots[slot].len());
    }

    fn changed(&mut self, slot: Slot, number: i64) {
        self.note(slot, &[number], 1);
        self.index(slot);
    }

    fn gave(&mut self, expr: &Expr, number: i64) -> i64 {
        match (&expr.op, expr.args.first().map(|list| &list.op)) {
            (Op::Function(Function::Index), Some(&Op::Name(slot))) => self.index(slot),
            (op, _) if op.draws() => self.extra += STEPS_OF_A_DRAW,
            _ => {}
        }
        number
    }

    fn entered(&mut self) {
        self.entered.push(self.extra);
    }

    fn looped(&mut self, repeat: &Loop, turns: u64, steps: u64) {
        let all = self.loops.entry(repeat.test.id).or_default();
        let extra = self.extra - self.entered.pop().expect("an open loop");
        *all = Looped {
            turns: all.turns + turns,
            steps: all.steps + steps,
            effort: all.effort + steps + extra,
        };
    }
}

/// Looks for a trial that passes the limit of steps, for about as long as one would take.
pub(crate) fn search(program: &Program) -> Result<(), Fault> {
    let (mut interpreter, mut draws, mut steps) = (Interpreter::new(program), Plain::new(1), 0);
    while steps < MAX_STEPS / 4 {
        interpreter.play(&mut draws).map_err(|fault| *fault)?;
        steps += 1 + interpreter.steps;
    }
    Ok(())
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
            for (index, measure) in program.measures.iter().enumerate() {
                let trial = &interpreter.measures;
                values[index].extend(measure.counts_in(trial).then_some(trial[index]));
            }
            passed += 1;
        }
        interpreter.max_steps = interpreter.max_steps.saturating_sub(1 + interpreter.steps);
    }
    values.iter_mut().for_each(|values| values.sort_unstable());
    values
}
