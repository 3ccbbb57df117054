//! The language's operators and functions: their names, their help, and what they give for one trial.

use std::cmp::Reverse;

use super::dice::Operator;
use super::limits::{MAX_ENTRIES, MAX_VALUE};
use super::{Expr, Fault, Op};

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

/// What a function takes as one of its arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Number,
    List,
    /// A number, which stands for a list of one, or a list.
    Either,
    /// Any mix of numbers and lists, which are joined.
    Many,
}

pub struct Signature {
    pub name: &'static str,
    pub function: Function,
    pub takes: &'static [Takes],
    /// An example, and what it gives.
    pub help: &'static str,
}

pub const SIGNATURES: &[Signature] = {
    use Function::*;
    use Takes::{Either, List, Many, Number};
    const fn of(
        name: &'static str,
        function: Function,
        takes: &'static [Takes],
        help: &'static str,
    ) -> Signature {
        Signature { name, function, takes, help }
    }
    &[
        of("sum", Sum, &[Many], "sum(xs, 3) adds any mix of numbers and lists"),
        of("max", Max, &[Many], "max(xs, 3) is the greatest of any mix of numbers and lists"),
        of("min", Min, &[Many], "min(xs, 3) is the least of any mix of numbers and lists"),
        of("len", Len, &[List], "len(xs) is the number of entries in a list"),
        of("count", Count, &[List], "count(xs == 6) is the number of entries that are not zero"),
        of("abs", Abs, &[Either], "abs(x) is the size of a number, or of each entry"),
        of("sort", Sort, &[List], "sort(xs) puts the highest entry first"),
        of("filter", Filter, &[List, List], "filter(xs, xs > 3) keeps the entries that pass"),
        of("sets", Sets, &[List], "sets(xs) is how often each value occurs, largest first"),
        of("without", Without, &[List, Either], "without(xs, ys) drops one entry for each of ys"),
        of("draw", Draw, &[Number, List], "draw(5, deck) takes entries without replacement"),
        of("shuffle", Shuffle, &[List], "shuffle(xs) puts the entries in random order"),
        of("chance", Chance, &[Number, Number], "chance(0.45) or chance(9, 20) is 1 or 0"),
    ]
};

impl Function {
    pub fn gives_list(self, args: &[Expr]) -> bool {
        match self {
            Self::Sum | Self::Max | Self::Min | Self::Len | Self::Count | Self::Chance => false,
            Self::Abs => args[0].is_list,
            Self::Index => args[1].is_list,
            _ => true,
        }
    }

    pub fn draws(self) -> bool {
        matches!(self, Self::Draw | Self::Shuffle | Self::Chance)
    }
}

/// The operators that dice notation has too.
const OPERATORS: [(Binary, Operator); 8] = [
    (Binary::Add, Operator::Add),
    (Binary::Subtract, Operator::Subtract),
    (Binary::Multiply, Operator::Multiply),
    (Binary::Max, Operator::Max),
    (Binary::Min, Operator::Min),
    (Binary::AtLeast, Operator::AtLeast),
    (Binary::Above, Operator::Above),
    (Binary::Equal, Operator::Equal),
];

impl From<Operator> for Binary {
    fn from(operator: Operator) -> Self {
        OPERATORS[operator as usize].0
    }
}

impl TryFrom<Binary> for Operator {
    type Error = ();

    fn try_from(binary: Binary) -> Result<Self, ()> {
        OPERATORS.iter().find(|pair| pair.0 == binary).map(|pair| pair.1).ok_or(())
    }
}

impl Binary {
    #[inline]
    pub fn apply(self, a: i64, b: i64, at: usize) -> Result<i64, Fault> {
        let floor = || a / b - i64::from(a % b != 0 && (a < 0) != (b < 0));
        let value = match self {
            Self::Divide | Self::Remainder if b == 0 => return Err(Fault::division(at, a)),
            Self::Multiply => i128::from(a) * i128::from(b),
            Self::Add => (a + b).into(),
            Self::Subtract => (a - b).into(),
            Self::Divide => floor().into(),
            Self::Remainder => (a - b * floor()).into(),
            Self::Max => a.max(b).into(),
            Self::Min => a.min(b).into(),
            Self::AtLeast => (a >= b).into(),
            Self::Above => (a > b).into(),
            Self::Equal => (a == b).into(),
        };
        if value.abs() > MAX_VALUE.into() {
            return Err(Fault::too_large(at, value));
        }
        Ok(value as i64)
    }
}

pub fn highest_first(mut entries: Vec<i64>) -> Vec<i64> {
    entries.sort_unstable_by_key(|&entry| Reverse(entry));
    entries
}

/// The position in a list of length `len` that `index` names.
pub fn position(index: i64, len: usize, at: usize) -> Result<usize, Fault> {
    let is_inside = (1..=len as i64).contains(&index);
    is_inside.then(|| index as usize - 1).ok_or_else(|| Fault::index(at, index, len as i64))
}

/// The length of a list that is about to be made.
pub fn length(len: i64, at: usize) -> Result<usize, Fault> {
    match usize::try_from(len) {
        Ok(len @ ..=MAX_ENTRIES) => Ok(len),
        Ok(_) => Err(Fault::too_long(at, len)),
        Err(_) => Err(Fault::negative_count(at, len)),
    }
}

impl Expr {
    /// What an operator, a function or an `of` that draws nothing gives for these operands. A
    /// number is a list of one here.
    pub fn apply(&self, args: &[&[i64]]) -> Result<Vec<i64>, Fault> {
        let at = self.at;
        let [xs, ys] = [0, 1].map(|index| args.get(index).copied().unwrap_or_default());
        let same_length = || match xs.len() == ys.len() {
            true => Ok(xs.iter().zip(ys)),
            false => Err(Fault::lengths(at, xs.len() as i64, ys.len() as i64)),
        };
        let function = match self.op {
            Op::Function(function) => function,
            Op::Binary(binary) => {
                return match (self.args[0].is_list, self.args[1].is_list) {
                    (true, true) => same_length()?.map(|(&x, &y)| binary.apply(x, y, at)).collect(),
                    (true, false) => xs.iter().map(|&x| binary.apply(x, ys[0], at)).collect(),
                    (false, _) => ys.iter().map(|&y| binary.apply(xs[0], y, at)).collect(),
                };
            }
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
