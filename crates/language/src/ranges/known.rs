//! What is known of one value, and of what each operation makes of such values.

use super::Growth;
use crate::dice::pattern::Sides;
use crate::dice::{Bounds, Pattern};
use crate::ir::{Expr, Function, Op};
use crate::limits::{MAX_ENTRIES, MAX_VALUE};

const TRUTH: Bounds = Bounds { min: 0, max: 1 };
const ANY_LENGTH: Bounds = Bounds { min: 0, max: MAX_ENTRIES as i128 };

/// The bounds of a number, or of a list's entries and its length.
#[derive(Clone, Copy, PartialEq)]
pub struct Known {
    pub values: Bounds,
    pub len: Bounds,
    pub growth: Growth,
}

impl Known {
    /// A variable that is not set is like an empty list.
    pub(super) const EMPTY: Self = {
        let zero = Bounds { min: 0, max: 0 };
        Self { values: zero, len: zero, growth: Growth::NONE }
    };

    pub(super) fn any(growth: Growth) -> Self {
        Self { values: Bounds::ALL, len: ANY_LENGTH, growth }
    }

    pub(super) fn number(values: Bounds) -> Self {
        Self::list(values, Bounds::only(1))
    }

    /// An end past the limit of values is open.
    fn list(values: Bounds, len: Bounds) -> Self {
        let limit = i128::from(MAX_VALUE);
        let min = if values.min < -limit { Bounds::ALL.min } else { values.min.min(limit) };
        let max = if values.max > limit { Bounds::ALL.max } else { values.max.max(-limit) };
        let len = Bounds { min: ANY_LENGTH.clamp(len.min), max: ANY_LENGTH.clamp(len.max) };
        Self { values: Bounds { min, max }, len, growth: Growth::NONE }
    }

    /// How far the value can move at once. It is infinite where no bound on that was found.
    pub fn step(self) -> f64 {
        self.growth.step.max(1.0).min(self.span())
    }

    pub fn span(self) -> f64 {
        if self.values.is_finite() { (self.values.count() - 1) as f64 } else { f64::INFINITY }
    }

    pub(super) fn size(self) -> f64 {
        if self.values.is_finite() { self.values.magnitude() as f64 } else { f64::INFINITY }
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
            (Op::Of, &[count, item]) => Self::list(item.values, count.values.product(item.len)),
            (Op::Function(function), _) => of_function(*function, args),
            _ => Self::number(TRUTH),
        };
        let growth = Growth::of(expr, args, known);
        Self { growth: Growth { step: growth.step.min(known.span()), ..growth }, ..known }
    }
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
