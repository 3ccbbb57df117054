//! Follows the bounds through an expression, and back from a test to the variables that it reads.

use super::{Analysis, Known, State, joined};
use crate::dice::Bounds;
use crate::ir::{Binary, Expr, Function, Op};

/// The states in which a test fails and in which it holds, where there are any.
pub(super) type Sides = [Option<State>; 2];

impl Analysis<'_> {
    pub(super) fn evaluate(&mut self, expr: &Expr, state: &mut State) -> Known {
        let known = match &expr.op {
            Op::Name(slot) | Op::Bound(slot) => {
                let len = if expr.is_list() { state[*slot].len } else { Bounds::only(1) };
                Known { len, ..state[*slot] }
            }
            Op::Let(slot) => {
                state[*slot] = self.evaluate(&expr.args[0], state);
                self.evaluate(&expr.args[1], state)
            }
            Op::If => {
                let sides = self.split(&expr.args[0], state.clone()).1.into_iter().zip([2, 1]);
                let sides = sides
                    .filter_map(|(state, side)| Some(self.evaluate(&expr.args[side], &mut state?)));
                sides.fold(Known::EMPTY, Known::hull)
            }
            _ => {
                let args = Vec::from_iter(expr.args.iter().map(|arg| self.evaluate(arg, state)));
                Known::of(expr, &args)
            }
        };
        self.record(expr, Known { is_double: expr.is_double, ..known })
    }

    /// Evaluates `test`, and parts `state` by it.
    pub(super) fn split(&mut self, test: &Expr, mut state: State) -> (Known, Sides) {
        let (known, sides) = match (&test.op, &test.args[..]) {
            (Op::Let(slot), [value, inner]) => {
                state[*slot] = self.evaluate(value, &mut state);
                self.split(inner, state)
            }
            (Op::If, [first, then, otherwise]) => {
                let (mut known, mut sides) = (Known::EMPTY, [None, None]);
                for (state, side) in self.split(first, state).1.into_iter().zip([otherwise, then]) {
                    let Some((own, [fails, holds])) = state.map(|it| self.split(side, it)) else {
                        continue;
                    };
                    let [failed, held] = sides;
                    (known, sides) =
                        (known.hull(own), [joined(failed, fails), joined(held, holds)]);
                }
                (known, sides)
            }
            (Op::Binary(Binary::Equal), [inner, zero]) if zero.as_number() == Some(0) => {
                let (inner, [fails, holds]) = self.split(inner, state);
                (Known::of(test, &[inner, self.evaluate(zero, &mut State::new())]), [holds, fails])
            }
            (Op::Binary(binary), [a, b]) if binary.is_comparison() => {
                let known = [a, b].map(|side| self.evaluate(side, &mut state));
                let [x, y] = known.map(|side| side.values);
                let above = |by: i128| {
                    [
                        Bounds::new(y.min + by, Bounds::ALL.max),
                        Bounds::new(Bounds::ALL.min, x.max - by),
                    ]
                };
                let below = |by: i128| {
                    [
                        Bounds::new(Bounds::ALL.min, y.max - by),
                        Bounds::new(x.min + by, Bounds::ALL.max),
                    ]
                };
                let wanted = match binary {
                    Binary::AtLeast => [below(1), above(0)],
                    Binary::Above => [below(0), above(1)],
                    _ => [[apart(x, y), apart(y, x)], [y, x]],
                };
                let sides = wanted.map(|[for_a, for_b]| {
                    let mut state = state.clone();
                    let is_possible = x.and(for_a).count() > 0 && y.and(for_b).count() > 0;
                    (is_possible
                        && self.narrow(a, for_a, &mut state)
                        && self.narrow(b, for_b, &mut state))
                    .then_some(state)
                });
                (Known::of(test, &known), sides)
            }
            _ => {
                let known = self.evaluate(test, &mut state);
                let sides = [Bounds::only(0), apart(known.values, Bounds::only(0))].map(|wanted| {
                    let mut state = state.clone();
                    (known.values.and(wanted).count() > 0 && self.narrow(test, wanted, &mut state))
                        .then_some(state)
                });
                return (known, sides);
            }
        };
        (self.record(test, known), sides)
    }

    /// Narrows `state` to where `expr`, or each of its entries, is among the `wanted` values. Tells
    /// whether that can be.
    fn narrow(&mut self, expr: &Expr, wanted: Bounds, state: &mut State) -> bool {
        let up_to = Bounds::at_most(wanted.max);
        let from = Bounds::at_least(wanted.min);
        let cut = |bounds: &mut Bounds| {
            *bounds = bounds.and(wanted);
            bounds.count() > 0
        };
        match (&expr.op, &expr.args[..]) {
            _ if self.is_hurried() => true,
            (Op::Name(slot) | Op::Bound(slot), _) => cut(&mut state[*slot].values),
            (Op::Binary(_), _) if expr.is_list() => true,
            (Op::Binary(binary @ (Binary::Add | Binary::Subtract)), [a, b]) => {
                let [x, y] = [a, b].map(|side| self.peek(side, state).values);
                let (for_a, for_b) = match binary {
                    Binary::Add => (wanted.plus(y.negated()), wanted.plus(x.negated())),
                    _ => (wanted.plus(y), x.plus(wanted.negated())),
                };
                self.narrow(a, for_a, state) && self.narrow(b, for_b, state)
            }
            (Op::Binary(Binary::Multiply), [a, b]) => {
                [(a, b), (b, a)].into_iter().all(|(side, factor)| {
                    let factor = factor.as_number().filter(|&factor| factor > 0);
                    factor.is_none_or(|factor| self.narrow(side, wanted.over(factor.into()), state))
                })
            }
            (Op::Binary(Binary::Max) | Op::Function(Function::Max), args) => {
                args.iter().all(|arg| self.narrow(arg, up_to, state))
            }
            (Op::Binary(Binary::Min) | Op::Function(Function::Min), args) => {
                args.iter().all(|arg| self.narrow(arg, from, state))
            }
            (Op::Function(Function::Abs), [inner]) if !expr.is_list() => {
                self.narrow(inner, up_to.and(up_to.negated()), state)
            }
            (Op::Function(Function::Len), [Expr { op: Op::Name(slot), .. }]) => {
                cut(&mut state[*slot].len)
            }
            _ => true,
        }
    }

    /// Whether `test` is sure to fail in `state`.
    pub(super) fn fails(&mut self, test: &Expr, state: &mut State) -> bool {
        self.peek(test, state).values == Bounds::only(0)
    }

    /// Evaluates an expression that is not run here.
    fn peek(&mut self, expr: &Expr, state: &mut State) -> Known {
        let is_final = std::mem::replace(&mut self.is_final, false);
        let known = self.evaluate(expr, state);
        self.is_final = is_final;
        known
    }
}

/// The part of `bounds` that may differ from a number within `other`.
fn apart(bounds: Bounds, other: Bounds) -> Bounds {
    let is_end = |end: i128| i128::from(other == Bounds::only(end));
    Bounds { min: bounds.min + is_end(bounds.min), max: bounds.max - is_end(bounds.max) }
}
