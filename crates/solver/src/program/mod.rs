//! Works out a program's exact answers, by carrying a distribution over its variables through it.
//!
//! The trials that it does not follow to their end are added up as lost. A value is given only if
//! those could not change its first thirteen digits, whatever became of them.

mod blame;
mod counts;
mod diagram;
mod hands;
mod late;
mod loops;
mod markov;
mod method;
mod mixed;
mod order;
mod plan;
mod regions;
mod run;
mod slice;
mod sweeps;
mod symbolic;
mod values;
mod ways;
mod weight;

use oddsworks_core::input::from_float;
use oddsworks_core::number::Number;
use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::{Expr, Fault, Measured as Kind, Op, Program, Site, Statement};
use oddsworks_language::limits::{MAX_REAL_OUTPUT, MAX_VALUE};

use crate::budget::{Budget, Result, Stop};
pub use blame::Blame;
use method::Choices;
pub use method::Method;
use run::{Measured, Solver, States};
use slice::Slice;
use values::Evaluator;
use weight::Weight;

/// The chances below which trials are lost, in ever deeper attempts.
const TOLERANCES: [f64; 4] = [1e-18, 1e-35, 1e-100, 1e-305];
/// A value has thirteen true digits if it is this many times its error.
const MARGIN: f64 = 1e14;
/// Less than this is lost to rounding anyway.
const NOTHING: f64 = 1e-300;

/// Dividing by a chance of at least this leaves a tiny weight tiny.
const LIKELY: f64 = 1e-6;
const WORK_FOR_FAULTS: u64 = 40_000_000;
const WORK_FOR_MESSAGE: u64 = 4_000_000;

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
    /// The mean is what is left of gains and losses of this `size`.
    fn mean(&mut self, index: usize, mean: N, size: N);

    /// Tells that some trials were too unlikely to follow, so that what they alone give is missing.
    fn may_miss_values(&mut self) {}

    /// Tells why some measures were out of reach.
    fn blame(&mut self, _: Blame) {}

    /// Tells that a measure depends on the continuous draw at this place.
    fn is_continuous(&mut self, _: Site) {}

    /// Tells that no trial meets this condition.
    fn never_holds(&mut self, _: usize) {}

    /// Takes each value with its weight. A chance below `floor` may lack some of its digits.
    /// Tells whether those above it are enough.
    fn distribution(&mut self, index: usize, weights: &[(i64, N)], floor: &N) -> bool;
}

struct Passes<'a, N> {
    program: &'a Program,
    answers: &'a mut dyn Answers<N>,
    budget: &'a mut Budget,
    method: Method,
}

/// Meets as many of the `goals` as the `budget` allows.
pub fn solve<N: Number>(
    program: &Program,
    goals: &[Goal],
    budget: &mut Budget,
    answers: &mut dyn Answers<N>,
) -> Result<()> {
    if N::IS_FRACTION && program.has_rounding {
        return Err(Stop::Rounded);
    }
    let result = solve_by(Method::Best, program, goals, budget, answers);
    let Err(Stop::Fault(_)) = result else { return result };
    // Only listing can show the values of the variables.
    match solve_by(Method::Listing, program, goals, &mut Budget::new(WORK_FOR_MESSAGE), answers) {
        fault @ Err(Stop::Fault(_)) => fault,
        _ => result,
    }
}

pub fn solve_by<N: Number>(
    method: Method,
    program: &Program,
    goals: &[Goal],
    budget: &mut Budget,
    answers: &mut dyn Answers<N>,
) -> Result<()> {
    let mut passes = Passes { program, answers, budget, method };
    passes.find_other_faults(goals)?;
    let mut goals = Vec::from_iter(goals.iter().copied().filter(|it| it.mean || it.distribution));
    let given = |goal: &Goal| program.measures[goal.index].given;
    goals.sort_by_key(given);
    let (mut groups, mut result) = (goals.chunk_by(|a, b| given(a) == given(b)).peekable(), Ok(()));
    while let Some(group) = groups.next().filter(|_| !matches!(result, Err(Stop::Fault(_)))) {
        result = passes.give_all(group, groups.peek().is_some()).and(result);
    }
    result
}

impl<N: Number> Passes<'_, N> {
    fn prepared(&self, slice: Slice) -> Slice {
        if self.method == Method::Listing { slice } else { slice.simplified() }
    }

    fn solver<M: Number>(&self, slice: &Slice, allowed: u64, tolerance: f64) -> Solver<M> {
        let choices = Choices::new(self.method, slice.modulus());
        Solver::new(Evaluator::new(self.budget.at_most(allowed), tolerance, choices))
    }

    /// A fault ends a run even where no measure depends on its statement, so those are run too.
    fn find_other_faults(&mut self, goals: &[Goal]) -> Result<()> {
        let wanted = goals.iter().filter(|goal| goal.mean || goal.distribution);
        let Some(slice) =
            Slice::of_other_faults(self.program, &Vec::from_iter(wanted.map(|goal| goal.index)))
        else {
            return Ok(());
        };
        let allowed = self.budget.left().min(WORK_FOR_FAULTS);
        let slice = self.prepared(slice);
        let mut solver = self.solver(&slice, allowed, TOLERANCES[0]);
        let plan = plan::plan(&slice.statements, &Default::default());
        match solver.run(&plan, &mut States::<f64>::one(&vec![0; slice.slots])) {
            Err(Stop::Fault(fault)) => Err(Stop::Fault(fault)),
            _ => self.budget.spend((allowed - solver.values.budget.left()) as usize),
        }
    }

    /// Measures with the same condition are solved together, but for those with counters, and those that need fewer
    /// variables alone. If that is too much, some may still be within reach alone.
    fn give_all(&mut self, goals: &[Goal], has_more: bool) -> Result<()> {
        let program = self.program;
        let (mut plain, mut apart) = (Vec::new(), Vec::new());
        for mut goal in goals.iter().copied() {
            let (index, measure) = (goal.index, &program.measures[goal.index]);
            let slice = Slice::new(program, &[index]);
            if let Some(draw) = slice.continuous_draw() {
                self.answers.is_continuous(draw);
                continue;
            } else if slice.counters().is_empty() {
                plain.push((self.prepared(slice), goal));
                continue;
            }
            if let Some(rewarded) = slice.clone().rewarded().filter(|_| goal.mean) {
                apart.push((self.prepared(rewarded), Goal { distribution: false, ..goal }));
                goal.mean = false;
            }
            let horizon = goal.horizon.filter(|horizon| horizon.abs() <= MAX_VALUE);
            if goal.mean || goal.distribution {
                let is_exact_mean = goal.mean && !measure.is_event();
                let slice = if is_exact_mean { slice } else { slice.capped(horizon) };
                apart.push((self.prepared(slice), goal));
            }
        }
        if plain.len() > 1 {
            let width = self.joint(&plain).width();
            apart.extend(plain.extract_if(.., |(own, _)| !own.has_loop() && own.width() < width));
        }
        let mut result = Ok(());
        if plain.len() > 1 {
            let (slice, goals) = (self.joint(&plain), plain.len());
            let mut unmet = Vec::from_iter(plain.iter().map(|(_, goal)| *goal));
            plain.retain(|(own, _)| own.size() + goals <= slice.size());
            result =
                self.give(&slice, &mut unmet, has_more || !apart.is_empty() || !plain.is_empty());
            plain.retain(|(_, goal)| unmet.iter().any(|other| other.index == goal.index));
        }
        apart.append(&mut plain);
        apart.sort_by_key(|(slice, _)| std::cmp::Reverse(slice.size()));
        while let Some((slice, goal)) =
            apart.pop().filter(|_| !matches!(result, Err(Stop::Fault(_))))
        {
            result = self.give(&slice, &mut vec![goal], has_more || !apart.is_empty()).and(result);
        }
        result
    }

    fn joint(&self, passes: &[(Slice, Goal)]) -> Slice {
        let measures = Vec::from_iter(passes.iter().map(|(_, goal)| goal.index));
        self.prepared(Slice::new(self.program, &measures))
    }

    /// Makes ever deeper attempts, and takes the `goals` that are met off their list.
    fn give(&mut self, slice: &Slice, goals: &mut Vec<Goal>, has_more: bool) -> Result<()> {
        let kept_back = if has_more { self.budget.left() / 3 } else { 0 };
        let plan = plan::plan(&slice.statements, &Default::default());
        // The larger a lost trial's value could be, the less may be lost.
        let depth = |goal: &Goal| match self.program.measures[goal.index].kind {
            Kind::Event => 0,
            Kind::Real if goal.mean => 2,
            _ => 1,
        };
        for &tolerance in &TOLERANCES[goals.iter().map(depth).max().unwrap_or(0)..] {
            let allowed = self.budget.left().saturating_sub(kept_back);
            let mut solver = self.solver(slice, allowed, tolerance);
            let mut states = States::<N>::one(&vec![0; slice.slots]);
            let ending = solver.run(&plan, &mut states);
            let paid = self.budget.spend((allowed - solver.values.budget.left()) as usize);
            let has_underflow = solver.measured.iter().any(Measured::has_underflow);
            for measured in solver.measured.iter().filter(|measured| !measured.has_underflow()) {
                goals.retain(|goal| {
                    goal.index != measured.index || !self.give_measure(*goal, measured)
                });
            }
            if let Err(Stop::OutOfReach) = ending {
                self.answers.blame(solver.values.blame.unwrap_or(Blame::uncounted(solver.at)));
            }
            ending.and(paid)?;
            if has_underflow {
                return Err(Stop::Underflow);
            }
            if goals.is_empty() {
                return Ok(());
            } else if states.weights.is_empty() && states.lost.is_zero() {
                if let Some(condition) = self.program.measures[goals[0].index].given {
                    self.answers.never_holds(condition);
                    goals.clear();
                    return Ok(());
                }
                return Err(Fault::never_holds(Statement::last_require(&slice.statements)).into());
            } else if N::EXACT {
                return Err(Stop::Endless);
            }
        }
        Err(Stop::OutOfReach)
    }

    /// Gives the rows of a goal that are sure, and tells whether all of them are.
    fn give_measure(&mut self, goal: Goal, measured: &Measured<N>) -> bool {
        let Measured { index, chances, total, lost } = measured;
        let number = |value: f64| N::of(&from_float(value));
        if total.chance.is_zero() || N::EXACT && !lost.is_zero() {
            return false;
        }
        let floor = if *lost < number(NOTHING).times(&total.chance) {
            if !lost.is_zero() {
                self.answers.may_miss_values();
            }
            N::ZERO
        } else {
            lost.times(&number(MARGIN)).over(&total.chance)
        };
        let size = total.gain.plus(&total.loss).over(&total.chance);
        let has_mean = size >= floor.times(&number(largest(self.program, *index)));
        if goal.mean && has_mean {
            let mean = total.gain.minus(&total.loss).over(&total.chance);
            self.answers.mean(*index, mean, size);
        }
        let has_rows = !goal.distribution || self.answers.distribution(*index, chances, &floor);
        has_rows && (has_mean || !goal.mean)
    }
}

impl<N: Number> Measured<N> {
    /// Whether dividing by the chance of passing every `require` would hide that a weight is tiny.
    fn has_underflow(&self) -> bool {
        let Weight { chance, gain, loss } = &self.total;
        let mut weights = self.chances.iter().map(|(_, weight)| weight).chain([gain, loss]);
        *chance < N::of(&from_float(LIKELY)) && weights.any(N::is_tiny)
    }
}

/// The largest size that a measure can have, going by its own expression alone, as by a `clamp`.
fn largest(program: &Program, index: usize) -> f64 {
    fn bounds(expr: &Expr) -> Bounds {
        match &expr.op {
            Op::Number(number) => Bounds::only((*number).into()),
            Op::Let(_) => bounds(&expr.args[1]),
            Op::If => bounds(&expr.args[1]).hull(bounds(&expr.args[2])),
            Op::Binary(binary) => binary.bounds(bounds(&expr.args[0]), bounds(&expr.args[1])),
            _ => Bounds::ALL,
        }
    }
    let value = program.statements.iter().find_map(|statement| match statement {
        Statement::Measure { index: own, value } if *own == index => Some(value),
        _ => None,
    });
    match program.measures[index].kind {
        Kind::Event => 1.0,
        Kind::Real => MAX_REAL_OUTPUT,
        _ => value.map_or(Bounds::ALL, bounds).magnitude().clamp(1, MAX_VALUE.into()) as f64,
    }
}
