//! Where a program's values can lie, by interval analysis. It only lays out rows, guards intervals
//! and sizes batches, so it must be quick, and may be loose.

use crate::dice::{Bounds, Pool};
use crate::ir::{Expr, Function, Loop, Op, Program, Statement};
use crate::limits::{MAX_ENTRIES, MAX_VALUE};

/// After this many statements, every loop is taken to reach any value.
const MAX_STATEMENTS: usize = 5_000;
/// The turns of a `while` that are followed one by one.
const TURNS: usize = 3;

const TRUTH: Bounds = Bounds { min: 0, max: 1 };

/// The bounds of a number, or of a list's entries and its length.
#[derive(Clone, Copy, PartialEq)]
struct Known {
    values: Bounds,
    len: Bounds,
}

pub struct Analysis {
    /// The bounds of each measure.
    pub measures: Vec<Bounds>,
    /// The most entries that the program's lists can hold, added up.
    pub entries: usize,
    /// Whether loops and explosions are cut short, to find how far a single rare draw can move a value.
    is_brief: bool,
    longest: Vec<usize>,
    arguments: Vec<(usize, Known)>,
    statements: usize,
}

impl Known {
    const ANY: Self =
        Self { values: Bounds::ALL, len: Bounds { min: 0, max: MAX_ENTRIES as i128 } };

    fn number(values: Bounds) -> Self {
        Self::list(values, Bounds::only(1))
    }

    /// An end past the limit of values is open.
    fn list(values: Bounds, len: Bounds) -> Self {
        let limit = i128::from(MAX_VALUE);
        let min = if values.min < -limit { Bounds::ALL.min } else { values.min.min(limit) };
        let max = if values.max > limit { Bounds::ALL.max } else { values.max.max(-limit) };
        let len = Bounds { min: Self::ANY.len.clamp(len.min), max: Self::ANY.len.clamp(len.max) };
        Self { values: Bounds { min, max }, len }
    }

    fn hull(self, other: Self) -> Self {
        let values = match (self.len.max, other.len.max) {
            (0, _) => other.values,
            (_, 0) => self.values,
            _ => self.values.hull(other.values),
        };
        Self { values, len: self.len.hull(other.len) }
    }

    /// Opens each end that has moved on the way to `next`.
    fn widened(self, next: Self) -> Self {
        let widen = |old: Bounds, new: Bounds, any: Bounds| Bounds {
            min: if new.min < old.min { any.min } else { old.min },
            max: if new.max > old.max { any.max } else { old.max },
        };
        Self {
            values: widen(self.values, next.values, Bounds::ALL),
            len: widen(self.len, next.len, Self::ANY.len),
        }
    }
}

fn merge(state: &mut [Known], other: &[Known], merge: fn(Known, Known) -> Known) {
    state.iter_mut().zip(other).for_each(|(own, &other)| *own = merge(*own, other));
}

impl Analysis {
    pub fn of(program: &Program, is_brief: bool) -> Self {
        let measures = vec![TRUTH; program.measures.len()];
        let mut analysis = Self {
            measures,
            entries: 0,
            is_brief,
            longest: vec![0; program.exprs],
            arguments: Vec::new(),
            statements: 0,
        };
        let unset = Known::list(Bounds::only(0), Bounds::only(0));
        analysis.run(&program.statements, &mut vec![unset; program.slots]);
        Self { entries: analysis.longest.iter().sum(), ..analysis }
    }

    fn run(&mut self, block: &[Statement], state: &mut Vec<Known>) {
        for statement in block {
            self.statements += 1;
            let mut operands = statement.expressions().map(|expr| self.evaluate(expr, state));
            let (first, second) = (operands.next().expect("an expression"), operands.next());
            drop(operands);
            match statement {
                Statement::Set { slot, .. } => state[*slot] = first,
                Statement::Add { slot, .. } => {
                    state[*slot] = Known::number(state[*slot].values.plus(first.values))
                }
                Statement::SetEntry { slot, .. } => {
                    state[*slot].values = state[*slot].values.hull(second.unwrap_or(first).values);
                }
                Statement::If { then, otherwise, .. } => {
                    let mut other = state.clone();
                    self.run(then, state);
                    self.run(otherwise, &mut other);
                    merge(state, &other, Known::hull);
                }
                Statement::While(repeat) => self.repeat(repeat, state),
                Statement::Require(_) => {}
                Statement::Measure { index, .. } => self.measures[*index] = first.values,
            }
        }
    }

    fn repeat(&mut self, repeat: &Loop, state: &mut Vec<Known>) {
        let mut exits: Option<Vec<Known>> = None;
        for turn in 0.. {
            let test = self.evaluate(&repeat.test, state).values;
            let is_last = self.statements > MAX_STATEMENTS || turn >= TURNS && !repeat.is_counted;
            if test.holds(0) || is_last {
                merge(exits.get_or_insert_with(|| state.clone()), state, Known::hull);
            }
            if test == Bounds::only(0) || is_last && self.is_brief && turn > 0 {
                break;
            } else if is_last && !self.is_brief {
                self.settle(repeat, state);
                merge(exits.get_or_insert_default(), state, Known::hull);
                break;
            }
            self.run(&repeat.body, state);
        }
        *state = exits.expect("a loop is left where its test may fail");
    }

    /// Widens `state` until another turn changes nothing.
    fn settle(&mut self, repeat: &Loop, state: &mut Vec<Known>) {
        loop {
            let is_hurried = self.statements > MAX_STATEMENTS;
            if is_hurried {
                Statement::all(&repeat.body)
                    .filter_map(Statement::target)
                    .for_each(|slot| state[slot] = Known::ANY);
            }
            let (old, mut next) = (state.clone(), state.clone());
            self.evaluate(&repeat.test, state);
            self.run(&repeat.body, &mut next);
            merge(state, &next, Known::widened);
            if *state == old || is_hurried {
                return;
            }
        }
    }

    fn evaluate(&mut self, expr: &Expr, state: &[Known]) -> Known {
        if let Op::Let(id) = expr.op {
            let argument = self.evaluate(&expr.args[0], state);
            self.arguments.push((id, argument));
            let value = self.evaluate(&expr.args[1], state);
            self.arguments.pop();
            return value;
        }
        let args = Vec::from_iter(expr.args.iter().map(|arg| self.evaluate(arg, state)));
        let known = match (&expr.op, &args[..]) {
            (Op::Name(slot), _) => return state[*slot],
            (Op::Bound(id), _) => {
                return self
                    .arguments
                    .iter()
                    .rfind(|own| own.0 == *id)
                    .map_or(Known::ANY, |own| own.1);
            }
            (Op::Number(number), _) => Known::number(Bounds::only((*number).into())),
            (Op::List(list), _) => {
                let values =
                    list.iter().map(|&entry| Bounds::only(entry.into())).reduce(Bounds::hull);
                Known::list(values.unwrap_or(Bounds::only(0)), Bounds::only(list.len() as i128))
            }
            (Op::Roll(pool), _) => Known::number(self.of_roll(pool)),
            (Op::Fail(_), _) => Known::list(Bounds::only(0), Bounds::only(0)),
            (Op::If, &[_, then, otherwise]) => then.hull(otherwise),
            (Op::Binary(binary), &[a, b]) => Known::list(
                binary.bounds(a.values, b.values),
                if expr.args[0].is_list() { a.len } else { b.len },
            ),
            (Op::Of, &[count, item]) => Known::list(item.values, count.values.product(item.len)),
            (Op::Function(function), _) => of_function(*function, &args),
            (Op::Pool(pattern), _) => {
                let highest = Vec::from_iter(
                    args.iter().map(|arg| arg.values.max.clamp(0, 1_000_000) as i64),
                );
                let dice = Bounds { min: 0, max: args[0].values.max.clamp(0, 1_000) };
                let die =
                    pattern.pool(&[&[1], &highest[1..]].concat()).map(|pool| self.of_roll(&pool));
                let has_fixed_terms = args[1..].iter().all(|arg| arg.values.count() == 1);
                match die {
                    Ok(die)
                        if self.is_brief
                            || pattern.is_plain()
                            || has_fixed_terms && die.count() > 1 =>
                    {
                        Known::number(die.product(dice))
                    }
                    _ => Known::number(if self.is_brief { dice } else { Bounds::ALL }),
                }
            }
            _ => Known::number(TRUTH),
        };
        let longest = &mut self.longest[expr.id];
        *longest = (*longest).max(known.len.max as usize);
        known
    }

    fn of_roll(&self, pool: &Pool) -> Bounds {
        pool.total(if self.is_brief { pool.likely_die_bounds() } else { pool.die_extent() })
    }
}

fn of_function(function: Function, args: &[Known]) -> Known {
    let (first, last) = (args[0], args[args.len() - 1]);
    let fewer = |list: Known| Bounds { min: 0, max: list.len.max };
    match function {
        Function::Join => {
            let join = |a: Known, b: Known| Known::list(a.hull(b).values, a.len.plus(b.len));
            args.iter().copied().reduce(join).unwrap_or(first)
        }
        Function::Range => Known::list(
            first.values.hull(last.values),
            last.values.plus(first.values.negated()).plus(Bounds::only(1)),
        ),
        Function::Index => Known::list(first.values, last.len),
        Function::Sum => Known::number(first.values.product(first.len)),
        Function::Max | Function::Min => Known::number(first.values),
        Function::Len => Known::number(first.len),
        Function::Count => Known::number(fewer(first)),
        Function::Abs => Known::list(Bounds::new(0, first.values.magnitude()), first.len),
        Function::Sort | Function::Shuffle => first,
        Function::Filter | Function::Without => Known::list(first.values, fewer(first)),
        Function::Sets => Known::list(Bounds { min: 1, max: first.len.max.max(1) }, fewer(first)),
        Function::Draw => {
            Known::list(last.values, Bounds { min: 0, max: first.values.max.min(last.len.max) })
        }
        Function::Chance => Known::number(TRUTH),
    }
}
