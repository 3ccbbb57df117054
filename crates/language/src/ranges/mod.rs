//! Where a program's values can lie, and how fast they can grow, by interval analysis.
//!
//! A test narrows the variables that it reads. A loop is followed turn by turn while it is sure to go
//! on. After that its bounds are widened until they hold for any turn, and then narrowed again.

mod expressions;
mod growth;
mod known;

use crate::ir::{Expr, Loop, Program, Site, Statement};
pub use growth::Growth;
pub use known::Known;

/// After this many expressions, no loop is followed turn by turn.
const WORK_IN_TURNS: usize = 30_000;
/// After this many, a loop is taken to give any value.
const MAX_WORK: usize = 3_000_000;
/// A step that still grows after this many turns is taken to grow for ever.
const TURNS_TO_GROW: usize = 6;

pub struct Ranges {
    pub measures: Vec<Known>,
    /// By id. It is `None` for an expression that no trial reaches.
    pub exprs: Vec<Option<Known>>,
    /// All that each variable can hold.
    pub slots: Vec<Option<Known>>,
}

/// What is known of each slot.
type State = Vec<Known>;

struct Analysis<'a> {
    found: Ranges,
    /// Whether this pass is one that holds, and not a step on the way to a loop's bounds.
    is_final: bool,
    /// The tests of the open loops.
    loops: Vec<&'a Expr>,
    /// All that this turn of the innermost loop has assigned to each slot.
    assigned: State,
    work: usize,
}

impl Ranges {
    pub fn of(program: &Program) -> Self {
        let unset = vec![Known::EMPTY; program.all_slots];
        let measures = vec![Known::EMPTY; program.measures.len()];
        let (exprs, slots) = (vec![None; program.exprs], vec![None; program.all_slots]);
        let found = Self { measures, exprs, slots };
        let mut analysis =
            Analysis { found, is_final: true, loops: Vec::new(), assigned: unset.clone(), work: 0 };
        analysis.run(&program.statements, vec![unset]);
        analysis.found
    }
}

fn merged(mut state: State, other: &[Known], merge: impl Fn(Known, Known) -> Known) -> State {
    state.iter_mut().zip(other).for_each(|(own, &other)| *own = merge(*own, other));
    state
}

fn joined(a: Option<State>, b: Option<State>) -> Option<State> {
    [a, b].into_iter().flatten().reduce(|a, b| merged(a, &b, Known::hull))
}

impl<'a> Analysis<'a> {
    fn is_hurried(&self) -> bool {
        self.work > MAX_WORK
    }

    fn record(&mut self, expr: &Expr, known: Known) -> Known {
        self.work += 1;
        if self.is_final {
            let all = &mut self.found.exprs[expr.id];
            *all = Some(all.map_or(known, |earlier| earlier.hull(known)));
        }
        known
    }

    /// Gives the states after `block`, of which there are at most two.
    fn run(&mut self, block: &'a [Statement], mut states: Vec<State>) -> Vec<State> {
        for statement in block {
            states = match statement {
                Statement::If { test, then, otherwise } => {
                    let [fails, holds] = self.split_all(test, states);
                    let mut after = self.run(then, Vec::from_iter(holds));
                    after.extend(self.run(otherwise, Vec::from_iter(fails)));
                    self.grouped(after)
                }
                Statement::While(repeat) => Vec::from_iter(self.repeat(repeat, states)),
                Statement::Require(test) => Vec::from_iter(self.split_all(test, states)[1].take()),
                _ => {
                    states.iter_mut().for_each(|state| self.store(statement, state));
                    states
                }
            };
        }
        states
    }

    fn split_all(&mut self, test: &Expr, states: Vec<State>) -> expressions::Sides {
        states.into_iter().fold([None, None], |[failed, held], state| {
            let [fails, holds] = self.split(test, state).1;
            [joined(failed, fails), joined(held, holds)]
        })
    }

    /// Joins states, but keeps apart those that are about to leave their loop, as by a `break`.
    fn grouped(&mut self, states: Vec<State>) -> Vec<State> {
        let mut groups = [None, None];
        for mut state in states {
            let test = self.loops.last().copied();
            let group =
                &mut groups[usize::from(test.is_some_and(|test| self.fails(test, &mut state)))];
            *group = joined(group.take(), Some(state));
        }
        groups.into_iter().flatten().collect()
    }

    fn store(&mut self, statement: &Statement, state: &mut State) {
        let operands = statement.expressions().map(|expr| (self.evaluate(expr, state), expr.at));
        let (value, at) = operands.fold((Known::EMPTY, Site::default()), |_, last| last);
        let (slot, new, assigned) = match *statement {
            Statement::Measure { index, .. } => {
                return self.found.measures[index] = self.found.measures[index].hull(value);
            }
            Statement::Add { slot, .. } => {
                let growth = Growth::of_total(state[slot], value, at);
                let sum = Known::number(state[slot].values.plus(value.values)).limited(false);
                let sum = Known { growth, ..sum };
                (slot, sum, sum)
            }
            Statement::SetEntry { slot, .. } => {
                let (growth, len) = (Growth::of_entries(state[slot], value, at), state[slot].len);
                (slot, Known { len, growth, ..state[slot].hull(value) }, Known { len, ..value })
            }
            Statement::Set { slot, .. } if statement.reads().any(|read| read == slot) => {
                (slot, Known { growth: Growth::of_change(state[slot], value, at), ..value }, value)
            }
            _ => (statement.target().expect("an assignment"), value, value),
        };
        (state[slot], self.assigned[slot]) = (new, self.assigned[slot].hull(assigned));
        if self.is_final {
            let all = &mut self.found.slots[slot];
            *all = Some(all.map_or(new, |earlier| earlier.hull(new)));
        }
    }

    /// Gives the state in which the loop is left, if it ever is.
    fn repeat(&mut self, repeat: &'a Loop, states: Vec<State>) -> Option<State> {
        let [mut exit, mut next] = self.split_all(&repeat.test, states);
        self.loops.push(&repeat.test);
        while let Some(mut start) = next {
            let is_followed = (repeat.is_counted || exit.is_none()) && self.work < WORK_IN_TURNS;
            if !is_followed {
                start = self.settle(repeat, start);
            }
            let [left, going_on] = self.turn(repeat, start);
            (exit, next) = (joined(exit, left), going_on.filter(|_| is_followed));
        }
        let own = self.own_bit();
        self.loops.pop();
        exit.iter_mut().flatten().for_each(|known| known.growth.loops &= !own);
        exit
    }

    fn own_bit(&self) -> u64 {
        1 << (self.loops.len() - 1).min(63)
    }

    /// Runs the body of a loop, and then its test.
    fn turn(&mut self, repeat: &'a Loop, mut state: State) -> expressions::Sides {
        let targets = Statement::all(&repeat.body).filter_map(Statement::target);
        targets.for_each(|slot| state[slot].growth.loops |= self.own_bit());
        let states = self.run(&repeat.body, vec![state]);
        self.split_all(&repeat.test, states)
    }

    /// A state that holds at the start of any turn, from the `first` on.
    fn settle(&mut self, repeat: &'a Loop, first: State) -> State {
        let (is_final, assigned) =
            (std::mem::replace(&mut self.is_final, false), self.assigned.clone());
        let state = self
            .bounds_of_turns(repeat, &first)
            .and_then(|state| self.steps_of_turns(repeat, state));
        (self.is_final, self.assigned) = (is_final, assigned);
        state.unwrap_or_else(|| {
            let (mut state, any) = (first, Known::any(Growth::unbounded(repeat.test.at)));
            Statement::all(&repeat.body)
                .filter_map(Statement::target)
                .for_each(|slot| state[slot] = any);
            state
        })
    }

    /// The start of the next turn, or `state` again where there is none. It is `None` in a hurry.
    fn following(&mut self, repeat: &'a Loop, state: &State) -> Option<State> {
        self.assigned.fill(Known::EMPTY);
        let [_, next] = (!self.is_hurried()).then(|| self.turn(repeat, state.clone()))?;
        Some(next.unwrap_or_else(|| state.clone()))
    }

    fn bounds_of_turns(&mut self, repeat: &'a Loop, first: &State) -> Option<State> {
        // A variable that only swaps between two values needs no widening.
        let second = self.following(repeat, first)?;
        let (mut state, mut has_settled) = (merged(first.clone(), &second, Known::hull), false);
        loop {
            let next = self.following(repeat, &state)?;
            let wider = merged(state.clone(), &next, Known::widened);
            if wider != state && !has_settled {
                state = wider;
                continue;
            }
            // A variable holds what a turn left in it, and that is something assigned or its first value.
            let [left, assigned] =
                [&next, &self.assigned].map(|it| merged(first.clone(), it, Known::hull));
            let narrower = merged(merged(state.clone(), &left, Known::and), &assigned, Known::and);
            if has_settled || narrower == state {
                return Some(narrower);
            }
            (state, has_settled) = (narrower, true);
        }
    }

    fn steps_of_turns(&mut self, repeat: &'a Loop, mut state: State) -> Option<State> {
        for turn in 0.. {
            let grown = |old: Known, new: Known| {
                let new = Known { growth: new.growth, ..old };
                let step = if turn < TURNS_TO_GROW { new.step() } else { f64::INFINITY };
                let step = if new.step() > old.step() { step } else { 0.0 };
                let growth = Growth { loops: old.growth.loops | new.growth.loops, ..old.growth };
                Known { growth: growth.at_least(step, new.growth.at), ..old }
            };
            let next = merged(state.clone(), &self.following(repeat, &state)?, grown);
            if std::mem::replace(&mut state, next) == state {
                break;
            }
        }
        Some(state)
    }
}
