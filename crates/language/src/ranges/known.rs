//! What is known of one value, and of what each operation makes of such values.

use oddsworks_core::double::{self, decode_end, encode};

use super::Growth;
use crate::dice::pattern::Sides;
use crate::dice::{Bounds, Pattern};
use crate::ir::doubles::sum_of_doubles;
use crate::ir::{Double, Expr, Function, Op};
use crate::limits::{MAX_ENTRIES, MAX_VALUE};

const TRUTH: Bounds = Bounds { min: 0, max: 1 };
/// A power that may pass this is taken to have no bound. Draws have one only for want of bits.
const MAX_POWER: f64 = 1e13;
const ANY_LENGTH: Bounds = Bounds { min: 0, max: MAX_ENTRIES as i128 };

/// The bounds of a number, or of a list's entries and its length.
#[derive(Clone, Copy, PartialEq)]
pub struct Known {
    pub values: Bounds,
    pub len: Bounds,
    pub growth: Growth,
    /// Whether `values` are the codes of doubles.
    pub is_double: bool,
}

impl Known {
    /// A variable that is not set is like an empty list.
    pub(super) const EMPTY: Self = {
        let zero = Bounds { min: 0, max: 0 };
        Self { values: zero, len: zero, growth: Growth::NONE, is_double: false }
    };

    pub(super) fn any(growth: Growth) -> Self {
        Self { values: Bounds::ALL, len: ANY_LENGTH, growth, is_double: false }
    }

    pub(super) fn number(values: Bounds) -> Self {
        Self::list(values, Bounds::only(1))
    }

    fn list(values: Bounds, len: Bounds) -> Self {
        let len = Bounds { min: ANY_LENGTH.clamp(len.min), max: ANY_LENGTH.clamp(len.max) };
        Self { values, len, ..Self::EMPTY }
    }

    /// An end past the limit of such values is open.
    pub(super) fn limited(self, is_double: bool) -> Self {
        let (limit, values) =
            (i128::from(if is_double { double::MAX } else { MAX_VALUE }), self.values);
        let min = if values.min < -limit { Bounds::ALL.min } else { values.min.min(limit) };
        let max = if values.max > limit { Bounds::ALL.max } else { values.max.max(-limit) };
        Self { values: Bounds { min, max }, is_double, ..self }
    }

    /// What one of its numbers stands for.
    pub fn value(self, number: i128) -> f64 {
        if self.is_double { decode_end(number) } else { number as f64 }
    }

    /// How far the value can move at once. It is infinite where no bound on that was found.
    pub fn step(self) -> f64 {
        let least = if self.is_double { f64::MIN_POSITIVE } else { 1.0 };
        self.growth.step.max(least).min(self.span())
    }

    pub fn span(self) -> f64 {
        let Bounds { min, max } = self.values;
        if self.values.is_finite() { self.value(max) - self.value(min) } else { f64::INFINITY }
    }

    pub(super) fn size(self) -> f64 {
        if self.values.is_finite() { self.value(self.values.magnitude()) } else { f64::INFINITY }
    }

    pub(super) fn hull(self, other: Self) -> Self {
        let len = self.len.hull(other.len);
        match (self.len.max, other.len.max) {
            (0, _) => Self { len, ..other },
            (_, 0) => Self { len, ..self },
            _ => Self {
                values: self.values.hull(other.values),
                len,
                growth: Growth::either(self, other),
                is_double: self.is_double || other.is_double,
            },
        }
    }

    /// What is left where `other` holds too. If nothing is, it stays as it was.
    pub(super) fn and(self, other: Self) -> Self {
        let both = |a: Bounds, b: Bounds| if a.and(b).count() > 0 { a.and(b) } else { a };
        Self { values: both(self.values, other.values), len: both(self.len, other.len), ..self }
    }

    /// Opens each end that has moved on the way to `next`.
    pub(super) fn widened(self, next: Self) -> Self {
        let (both, is_new) = (self.hull(next), self.len.max == 0);
        let widen = |old: Bounds, new: Bounds, any: Bounds| Bounds {
            min: if new.min < old.min { any.min } else { old.min },
            max: if new.max > old.max { any.max } else { old.max },
        };
        Self {
            values: if is_new { both.values } else { widen(self.values, both.values, Bounds::ALL) },
            len: widen(self.len, both.len, ANY_LENGTH),
            ..self
        }
    }

    /// The result of an operation that works out all its operands.
    pub(super) fn of(expr: &Expr, args: &[Self]) -> Self {
        let known = match (&expr.op, args) {
            (Op::Number(number), _) => Self::number(Bounds::only((*number).into())),
            (Op::List(list), _) => {
                let values =
                    list.iter().map(|&entry| Bounds::only(entry.into())).reduce(Bounds::hull);
                Self::list(values.unwrap_or(Bounds::only(0)), Bounds::only(list.len() as i128))
            }
            (Op::Roll(pool), _) => Self::number(pool.total(pool.die_extent())),
            (Op::Pool(pattern), _) => Self::number(of_pool(pattern, args)),
            (Op::Fail(_), _) => Self::EMPTY,
            (Op::Binary(binary), &[a, b]) => {
                let len = if expr.args[0].is_list() { a.len } else { b.len };
                Self::list(binary.bounds(a.values, b.values), len)
            }
            (Op::Double(double), _) => of_double(*double, expr, args),
            (Op::Law(law), _) => {
                Self::number(law.bounds(&Vec::from_iter(args.iter().map(|arg| arg.values))))
            }
            (Op::Function(Function::Sum), &[list]) if expr.is_double => {
                Self::number(sum_of_doubles(list.values, list.len))
            }
            (Op::Of, &[count, item]) => Self::list(item.values, count.values.product(item.len)),
            (Op::Function(function), _) => of_function(*function, args),
            _ => Self::number(TRUTH),
        };
        let known = known.limited(expr.is_double);
        let growth = Growth::of(expr, args, known);
        Self { growth: Growth { step: growth.step.min(known.span()), ..growth }, ..known }
    }
}

/// The last operand of an operation on doubles. A whole divisor is at least 1, unless it is a fault.
pub(super) fn last_operand(expr: &Expr, args: &[Known]) -> Known {
    let mut last = args[args.len() - 1];
    if let (Op::Double(Double::Divide), [_, Expr { op: Op::Double(Double::FromWhole), .. }], 0) =
        (&expr.op, &expr.args[..], last.values.min)
    {
        last.values.min = last.values.max.min(encode(1.0).into());
    }
    last
}

fn of_double(double: Double, expr: &Expr, args: &[Known]) -> Known {
    let (a, b) = (args[0], last_operand(expr, args));
    let mut values = double.bounds(a.values, b.values);
    if matches!(double, Double::Exp | Double::Power) && values.max > encode(MAX_POWER).into() {
        values.max = Bounds::ALL.max;
    }
    Known::list(values, if expr.args[0].is_list() { a.len } else { b.len })
}

/// The bounds of what one throw adds to a pool that has these `numbers`.
pub(super) fn of_throw(pattern: &Pattern, numbers: &[Known]) -> Bounds {
    let number = |position: usize| numbers[position].values;
    match &pattern.sides {
        _ if pattern.success.is_some() => TRUTH,
        Sides::Counted(sides) => Bounds { min: 1, max: number(*sides).max.clamp(1, 1_000_000) },
        Sides::Named(faces) => *faces,
        Sides::Listed(items) => {
            let ends = items.iter().flat_map(|item| [item.first].into_iter().chain(item.last));
            ends.map(number).reduce(Bounds::hull).unwrap_or(TRUTH)
        }
    }
}

fn of_pool(pattern: &Pattern, numbers: &[Known]) -> Bounds {
    let dice = numbers[0].values;
    let dice = Bounds { min: ANY_LENGTH.clamp(dice.min), max: ANY_LENGTH.clamp(dice.max) };
    let kept = if pattern.keep.is_some() { Bounds { min: 0, ..dice } } else { dice };
    let throws = if pattern.explosion.is_some() { Bounds::at_least(kept.min) } else { kept };
    of_throw(pattern, numbers).product(throws)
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
            let max = first.values.max.min(last.len.max);
            Known::list(last.values, Bounds { min: first.values.min.min(max), max })
        }
        Function::Chance => Known::number(TRUTH),
    }
}
