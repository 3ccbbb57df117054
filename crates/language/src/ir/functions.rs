//! The operators and functions of the IR, and what they give for one trial.

use std::cmp::Reverse;

use super::{Double, Expr, Fault, Op, Site};
use crate::dice::Bounds;
use crate::limits::{MAX_ENTRIES, MAX_VALUE};

/// The comparisons give 1 or 0.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// It rounds down.
    Divide,
    /// It has the divisor's sign.
    Remainder,
    Power,
    Max,
    Min,
    AtLeast,
    Above,
    Equal,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Function {
    /// `[a, xs, b]`.
    Join,
    /// `a..b`.
    Range,
    /// `xs[i]`, or `xs[indexes]`.
    Index,
    /// It adds doubles from the first to the last.
    Sum,
    Max,
    Min,
    Len,
    Count,
    Abs,
    Sort,
    Filter,
    Sets,
    Without,
    Draw,
    Shuffle,
    /// `chance(a, b)`.
    Chance,
}

impl Function {
    pub fn draws(self) -> bool {
        matches!(self, Self::Draw | Self::Shuffle | Self::Chance)
    }
}

impl Binary {
    #[inline]
    pub fn apply(self, a: i64, b: i64, at: Site) -> Result<i64, Fault> {
        let floor = || a / b - i64::from(a % b != 0 && (a < 0) != (b < 0));
        let value = match self {
            Self::Divide | Self::Remainder if b == 0 => return Err(Fault::division(at, a)),
            Self::Multiply => i128::from(a) * i128::from(b),
            Self::Add => (a + b).into(),
            Self::Subtract => (a - b).into(),
            Self::Divide => floor().into(),
            Self::Remainder => (a - b * floor()).into(),
            Self::Power => return power(a, b, at),
            Self::Max => return Ok(a.max(b)),
            Self::Min => return Ok(a.min(b)),
            Self::AtLeast => (a >= b).into(),
            Self::Above => (a > b).into(),
            Self::Equal => (a == b).into(),
        };
        if value.abs() > MAX_VALUE.into() {
            return Err(Fault::too_large(at, value));
        }
        Ok(value as i64)
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Self::AtLeast | Self::Above | Self::Equal)
    }

    /// Bounds on every result that is no fault. They are one number where both operands are, but
    /// for a remainder or a power.
    #[inline]
    pub fn bounds(self, a: Bounds, b: Bounds) -> Bounds {
        let truth = |always: bool, ever: bool| Bounds { min: always.into(), max: ever.into() };
        match self {
            Self::Add => a.plus(b),
            Self::Subtract => a.plus(b.negated()),
            Self::Multiply => a.product(b),
            Self::Divide if b.min > 0 => a.over(b.min).hull(a.over(b.max)),
            Self::Divide if b.max < 0 => a.negated().over(-b.min).hull(a.negated().over(-b.max)),
            Self::Divide if b.min == 0 => a.hull(Bounds::only(0)),
            Self::Divide => a.hull(a.negated()),
            Self::Remainder => Bounds::new((b.min + 1).min(0), (b.max - 1).max(0)),
            Self::Power => {
                let max = a.power_magnitude(b.max);
                Bounds::new(if a.min < 0 { -max } else { a.min.min(1) }, max)
            }
            Self::Max => Bounds { min: a.min.max(b.min), max: a.max.max(b.max) },
            Self::Min => Bounds { min: a.min.min(b.min), max: a.max.min(b.max) },
            Self::AtLeast => truth(a.min >= b.max, a.max >= b.min),
            Self::Above => truth(a.min > b.max, a.max > b.min),
            Self::Equal => truth(a == b && a.count() == 1, a.and(b).count() > 0),
        }
    }
}

fn power(base: i64, exponent: i64, at: Site) -> Result<i64, Fault> {
    checked_power(base, exponent).ok_or_else(|| match exponent {
        ..0 => Fault::negative_power(at, exponent),
        _ => Fault::too_large(at, format!("{base} ^ {exponent}")),
    })
}

/// There is none where it is a fault.
#[inline]
pub fn checked_power(base: i64, exponent: i64) -> Option<i64> {
    // Past 64 only the parity matters, to the bases that do not overflow.
    let times = match exponent {
        ..0 => return None,
        0..64 => exponent,
        _ => 64 + exponent % 2,
    };
    base.checked_pow(times as u32).filter(|power| power.unsigned_abs() <= MAX_VALUE as u64)
}

#[inline]
pub fn highest_first(mut entries: Vec<i64>) -> Vec<i64> {
    entries.sort_unstable_by_key(|&entry| Reverse(entry));
    entries
}

/// The position in a list of length `len` that `index` names.
#[inline]
pub fn position(index: i64, len: usize, at: Site) -> Result<usize, Fault> {
    let is_inside = (1..=len as i64).contains(&index);
    is_inside.then(|| index as usize - 1).ok_or_else(|| Fault::index(at, index, len as i64))
}

/// The length of a list that is about to be made.
#[inline]
pub fn length(len: i64, at: Site) -> Result<usize, Fault> {
    match usize::try_from(len) {
        Ok(len @ ..=MAX_ENTRIES) => Ok(len),
        Ok(_) => Err(Fault::too_long(at, len)),
        Err(_) => Err(Fault::negative_count(at, len)),
    }
}

impl Expr {
    /// What an operator, a function or an `of` that draws nothing gives for these operands. A
    /// number is a list of one here.
    #[inline]
    pub fn apply(&self, args: &[&[i64]]) -> Result<Vec<i64>, Fault> {
        let at = self.at;
        let [xs, ys] = [0, 1].map(|index| args.get(index).copied().unwrap_or_default());
        let same_length = || match xs.len() == ys.len() {
            true => Ok(xs.iter().zip(ys)),
            false => Err(Fault::lengths(at, xs.len() as i64, ys.len() as i64)),
        };
        let paired = |apply: &dyn Fn(i64, i64) -> Result<i64, Fault>| match &self.args[..] {
            [_] => xs.iter().map(|&x| apply(x, x)).collect(),
            [a, b] if a.is_list() && b.is_list() => {
                same_length()?.map(|(&x, &y)| apply(x, y)).collect()
            }
            [a, _] if a.is_list() => xs.iter().map(|&x| apply(x, ys[0])).collect(),
            _ => ys.iter().map(|&y| apply(xs[0], y)).collect(),
        };
        let function = match self.op {
            Op::Function(function) => function,
            Op::Binary(binary) => return paired(&|x, y| binary.apply(x, y, at)),
            Op::Double(double) => return paired(&|x, y| double.apply(x, y, at)),
            Op::Fail(failure) => return Err(failure.fault(at, &args.concat())),
            _ => {
                let count = length(xs[0], at)?;
                length((count * ys.len()) as i64, at)?;
                return Ok(highest_first(ys.repeat(count)));
            }
        };
        Ok(match function {
            Function::Join => {
                length(args.iter().map(|arg| arg.len() as i64).sum(), at)?;
                args.concat()
            }
            Function::Range => {
                length((ys[0] - xs[0] + 1).max(0), at)?;
                (xs[0]..=ys[0]).collect()
            }
            Function::Index => {
                return ys.iter().map(|&index| Ok(xs[position(index, xs.len(), at)?])).collect();
            }
            Function::Sum if self.is_double => {
                vec![xs.iter().try_fold(0, |sum, &x| Double::Add.apply(sum, x, at))?]
            }
            Function::Sum => vec![xs.iter().try_fold(0, |sum, &x| Binary::Add.apply(sum, x, at))?],
            Function::Max => vec![*xs.iter().max().ok_or_else(|| Fault::empty(at, "max"))?],
            Function::Min => vec![*xs.iter().min().ok_or_else(|| Fault::empty(at, "min"))?],
            Function::Len => vec![xs.len() as i64],
            Function::Count => vec![xs.iter().filter(|&&x| x != 0).count() as i64],
            Function::Abs => xs.iter().map(|x| x.abs()).collect(),
            Function::Sort => highest_first(xs.into()),
            Function::Filter => {
                same_length()?.filter(|&(_, &test)| test != 0).map(|(&x, _)| x).collect()
            }
            Function::Sets => {
                let sorted = highest_first(xs.into());
                highest_first(sorted.chunk_by(i64::eq).map(|run| run.len() as i64).collect())
            }
            Function::Without => {
                let mut left = highest_first(xs.into());
                for y in ys {
                    left.binary_search_by(|x| y.cmp(x)).map(|found| left.remove(found)).ok();
                }
                left
            }
            Function::Draw | Function::Shuffle | Function::Chance => {
                unreachable!("the caller makes the draws")
            }
        })
    }
}
