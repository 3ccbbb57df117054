//! Works out a program's exact answers, by carrying a distribution over its variables through it.
//!
//! The trials that it does not follow to their end are added up as lost. A value is given only if
//! those could not change its first ten digits, whatever became of them.

mod loops;
mod markov;
mod plan;
mod run;
mod slice;
mod values;
mod weight;

use oddsworks_core::input::from_float;
use oddsworks_core::number::Number;
use oddsworks_language::ir::{Fault, Program, Statement};
use oddsworks_language::limits::MAX_VALUE;

use crate::budget::{Budget, Result, Stop};
use run::{Measured, Solver, States};
use slice::Slice;
use values::Evaluator;

/// The chances below which trials are lost, in ever deeper attempts.
const TOLERANCES: [f64; 4] = [1e-15, 1e-32, 1e-100, 1e-305];
/// A value has ten true digits if it is this many times its error.
const MARGIN: f64 = 1e11;
/// Less than this is lost to rounding anyway.
const NOTHING: f64 = 1e-300;

/// What is to be found about a measure.
#[derive(Clone, Copy)]
pub struct Goal {
    pub index: usize,
    /// The chance of an event, or the mean of an output.
    pub mean: bool,
    pub distribution: bool,
    /// The values from this one on need not be told apart in the distribution.
    pub horizon: Option<i64>,
}

/// Where the answers go. A measure may be answered again, by a deeper attempt.
pub trait Answers<N> {
    fn mean(&mut self, index: usize, mean: N);

    /// Takes each value with its weight. A chance below `floor` may lack some of its ten digits.
    /// Tells whether those above it are enough.
    fn distribution(&mut self, index: usize, weights: &[(i64, N)], floor: &N) -> bool;
}

struct Passes<'a, N> {
    program: &'a Program,
    answers: &'a mut dyn Answers<N>,
    budget: &'a mut Budget,
}

/// Meets as many of the `goals` as the `budget` allows.
pub fn solve<N: Number>(
    program: &Program,
    goals: &[Goal],
    budget: &mut Budget,
    answers: &mut dyn Answers<N>,
) -> Result<()> {
    Passes { program, answers, budget }.give_all(goals)
}

impl<N: Number> Passes<'_, N> {
    /// Measures are solved together, but for those with counters. If that is too much, some may
    /// still be within reach alone.
    fn give_all(&mut self, goals: &[Goal]) -> Result<()> {
        let program = self.program;
        let (mut together, mut apart) = (Vec::new(), Vec::new());
        for mut goal in goals.iter().copied() {
            let (index, measure) = (goal.index, &program.measures[goal.index]);
            let slice = Slice::new(program, &[index]);
            if slice.counters().is_empty() {
                together.extend((goal.mean || goal.distribution).then_some(goal));
                continue;
            }
            if let Some(rewarded) = slice.clone().rewarded().filter(|_| goal.mean) {
                apart.push((rewarded, Goal { distribution: false, ..goal }));
                goal.mean = false;
            }
            let horizon = goal.horizon.filter(|horizon| horizon.abs() <= MAX_VALUE);
            if goal.mean || goal.distribution {
                let is_exact_mean = goal.mean && !measure.is_event();
                apart.push((if is_exact_mean { slice } else { slice.capped(horizon) }, goal));
            }
        }
        let mut result = Ok(());
        if !together.is_empty() {
            let slice =
                Slice::new(program, &Vec::from_iter(together.iter().map(|goal| goal.index)));
            let alone = |goal: Goal| (Slice::new(program, &[goal.index]), goal);
            let is_simpler =
                |(own, _): &(Slice, Goal), goals: usize| own.size() + goals <= slice.size();
            let goals = together.len();
            let has_more =
                !apart.is_empty() || together.iter().any(|&goal| is_simpler(&alone(goal), goals));
            result = self.give(&slice, &mut together, has_more);
            apart.extend(together.into_iter().map(alone).filter(|pass| is_simpler(pass, goals)));
        }
        apart.sort_by_key(|(slice, _)| std::cmp::Reverse(slice.size()));
        while let Some((slice, goal)) =
            apart.pop().filter(|_| !matches!(result, Err(Stop::Fault(_))))
        {
            result = self.give(&slice, &mut vec![goal], !apart.is_empty()).and(result);
        }
        result
    }

    /// Makes ever deeper attempts, and takes the `goals` that are met off their list.
    fn give(&mut self, slice: &Slice, goals: &mut Vec<Goal>, has_more: bool) -> Result<()> {
        let kept_back = if has_more { self.budget.left() / 3 } else { 0 };
        let plan = plan::plan(&slice.statements, &Default::default());
        let has_output = goals.iter().any(|goal| !self.program.measures[goal.index].is_event());
        for &tolerance in &TOLERANCES[usize::from(has_output)..] {
            let allowed = self.budget.left().saturating_sub(kept_back);
            let mut solver = Solver::new(Evaluator::new(self.budget.at_most(allowed), tolerance));
            let mut states = States::<N>::one(&vec![0; slice.slots]);
            let ending = solver.run(&plan, &mut states);
            let paid = self.budget.spend((allowed - solver.values.budget.left()) as usize);
            for measured in solver.measured {
                goals.retain(|goal| {
                    goal.index != measured.index || !self.give_measure(*goal, &measured)
                });
            }
            ending.and(paid)?;
            if goals.is_empty() {
                return Ok(());
            } else if states.weights.is_empty() && states.lost.is_zero() {
                return Err(Fault::never_holds(Statement::last_require(&slice.statements)).into());
            } else if N::EXACT {
                break;
            }
        }
        Err(Stop::OutOfReach)
    }

    /// Gives the rows of a goal that are sure, and tells whether all of them are.
    fn give_measure(&mut self, goal: Goal, measured: &Measured<N>) -> bool {
        let Measured { index, chances, total, lost } = measured;
        let number = |value: f64| N::of(&from_float(value));
        if total.chance.is_zero()
            || !N::EXACT && total.chance < number(MARGIN * NOTHING)
            || N::EXACT && !lost.is_zero()
        {
            return false;
        }
        let floor = if *lost < number(NOTHING) {
            N::ZERO
        } else {
            lost.times(&number(MARGIN)).over(&total.chance)
        };
        let is_event = self.program.measures[*index].is_event();
        let size = total.gain.plus(&total.loss).over(&total.chance);
        let has_mean = size >= floor.times(&N::whole(if is_event { 1 } else { MAX_VALUE }));
        if goal.mean && has_mean {
            let mean = total.gain.excess_over(&total.loss).over(&total.chance);
            self.answers.mean(*index, mean);
        }
        let has_rows = !goal.distribution || self.answers.distribution(*index, chances, &floor);
        has_rows && (has_mean || !goal.mean)
    }
}
