//! A parsed program, which is all that the machine and the solver share.
//!
//! Parameters are constants by now, calls of a `def` are written out, and a `for` is a `while`.

use std::sync::Arc;

use oddsworks_core::error::{Error, Place};
use oddsworks_core::input::Source;
use oddsworks_core::value::Value;

use super::dice::{Expression, Operator};
use super::functions::{Binary, Function};
use super::limits::MAX_VALUE;
use super::{Fault, Formula, Pattern};

/// The position of a variable among those of its program.
pub type Slot = usize;

/// A program's text, and the way from one of its bytes to a place in the user's file.
#[derive(Clone)]
pub struct Text {
    pub text: Arc<str>,
    pub place: Arc<dyn Fn(usize) -> Place + Send + Sync>,
}

pub struct Program {
    pub statements: Vec<Statement>,
    pub slots: usize,
    pub measures: Vec<Measure>,
    /// Each parameter's name, with the value that it has here.
    pub params: Vec<(String, String)>,
    pub text: Text,
}

/// An `event` or an `output`.
pub struct Measure {
    pub name: Arc<str>,
    pub is_event: bool,
}

#[derive(Clone)]
pub enum Statement {
    Set {
        slot: Slot,
        value: Expr,
        /// Whether only the trials that reach this statement can go on to read the slot.
        is_local: bool,
    },
    Add {
        slot: Slot,
        value: Expr,
    },
    SetEntry {
        slot: Slot,
        index: Expr,
        value: Expr,
    },
    If {
        test: Expr,
        then: Vec<Self>,
        otherwise: Vec<Self>,
    },
    While(Loop),
    Require(Expr),
    Measure {
        index: usize,
        value: Expr,
    },
}

#[derive(Clone)]
pub struct Loop {
    pub test: Expr,
    pub body: Vec<Statement>,
    /// Whether it was a `for`, which is sure to end.
    pub is_counted: bool,
    /// The slots from this one on belong to the body, and last for one turn.
    pub first_local: Slot,
}

#[derive(Clone)]
pub struct Expr {
    pub op: Op,
    pub args: Vec<Self>,
    /// The byte of the text that an error points at.
    pub at: usize,
    pub is_list: bool,
    pub is_random: bool,
    pub depth: usize,
}

#[derive(Clone)]
pub enum Op {
    Number(i64),
    List(Arc<[i64]>),
    /// Dice notation with no names in it.
    Roll(Arc<Expression>),
    Name(Slot),
    /// Works out its second operand, with the first as the argument of this number.
    Let(usize),
    Argument(usize),
    If,
    /// It goes entry by entry where an operand is a list.
    Binary(Binary),
    Function(Function),
    /// As many fresh rolls of the second operand as the first says.
    Of,
    /// The operands are the number of dice, and then the pool's other brackets.
    Pool(Arc<Pattern>),
    /// The operands are the formula's inputs.
    Chance(Arc<Formula>),
}

impl Text {
    /// `text` starts at this `offset` of `source`.
    pub fn within(source: &Source, offset: usize, text: &str) -> Self {
        let source = source.share();
        Self { text: text.into(), place: Arc::new(move |at| source.place(offset + at)) }
    }

    /// The text of a config's `value`.
    pub fn of(value: &Value) -> Result<Self, Error> {
        let (text, value) = (value.text()?.into(), value.clone());
        Ok(Self { text, place: Arc::new(move |at| value.place_within(at)) })
    }
}

impl Program {
    pub fn error(&self, fault: Fault) -> Error {
        fault.error.at((self.text.place)(fault.at))
    }
}

impl Statement {
    /// Its own expressions, without those of the statements inside it.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        match self {
            Self::SetEntry { index, value, .. } => [Some(index), Some(value)],
            Self::Set { value, .. } | Self::Add { value, .. } | Self::Measure { value, .. } => {
                [Some(value), None]
            }
            Self::If { test, .. } | Self::While(Loop { test, .. }) | Self::Require(test) => {
                [Some(test), None]
            }
        }
        .into_iter()
        .flatten()
    }

    pub fn target(&self) -> Option<Slot> {
        match *self {
            Self::Set { slot, .. } | Self::Add { slot, .. } | Self::SetEntry { slot, .. } => {
                Some(slot)
            }
            _ => None,
        }
    }

    pub fn blocks(&self) -> [&[Self]; 2] {
        match self {
            Self::If { then, otherwise, .. } => [then, otherwise],
            Self::While(Loop { body, .. }) => [body, &[]],
            _ => [&[], &[]],
        }
    }

    /// The statements of `block` in the order of the text, with those inside them.
    pub fn all(block: &[Self]) -> impl Iterator<Item = &Self> {
        let mut unvisited = Vec::from_iter(block.iter().rev());
        std::iter::from_fn(move || {
            let statement = unvisited.pop()?;
            unvisited.extend(statement.blocks().into_iter().flatten().rev());
            Some(statement)
        })
    }

    /// The slots that its own expressions read.
    pub fn reads(&self) -> impl Iterator<Item = Slot> {
        self.expressions().flat_map(Expr::reads)
    }
}

impl Expr {
    /// Works out at once whatever is constant, and joins dice notation into one roll. A constant
    /// part that has a fault stays as it is, since no trial may ever reach it.
    pub fn new(op: Op, mut args: Vec<Self>, at: usize) -> Self {
        let is_list = match &op {
            Op::List(_) | Op::Of => true,
            Op::Let(_) | Op::If => args[1].is_list,
            Op::Binary(_) => args.iter().any(|arg| arg.is_list),
            Op::Function(function) => function.gives_list(&args),
            _ => false,
        };
        if let (Op::If, Some(test)) = (&op, args.first().and_then(Self::as_number)) {
            return args.swap_remove(if test != 0 { 1 } else { 2 });
        }
        let draws = match &op {
            Op::Function(function) => function.draws(),
            op => matches!(op, Op::Roll(_) | Op::Pool(_) | Op::Chance(_)),
        };
        let is_random = draws || args.iter().any(|arg| arg.is_random);
        let depth = 1 + args.iter().map(|arg| arg.depth).max().unwrap_or(0);
        let expr = Self { op, args, at, is_list, is_random, depth };
        expr.folded().or_else(|| expr.joined_roll()).unwrap_or(expr)
    }

    pub fn number(number: i64, at: usize) -> Self {
        Self::new(Op::Number(number), Vec::new(), at)
    }

    pub fn roll(roll: Expression, at: usize) -> Self {
        match roll.as_number() {
            Some(number) => Self::number(number as i64, at),
            None => Self::new(Op::Roll(roll.into()), Vec::new(), at),
        }
    }

    /// A name or an argument.
    pub fn variable(op: Op, is_list: bool, at: usize) -> Self {
        Self { is_list, ..Self::new(op, Vec::new(), at) }
    }

    pub fn binary(binary: Binary, left: Self, right: Self, at: usize) -> Self {
        Self::new(Op::Binary(binary), vec![left, right], at)
    }

    pub fn call(function: Function, args: Vec<Self>, at: usize) -> Self {
        Self::new(Op::Function(function), args, at)
    }

    pub fn as_number(&self) -> Option<i64> {
        let Op::Number(number) = self.op else { return None };
        Some(number)
    }

    /// The entries of a constant. A number has one.
    pub fn as_constant(&self) -> Option<&[i64]> {
        match &self.op {
            Op::Number(number) => Some(std::slice::from_ref(number)),
            Op::List(list) => Some(list),
            _ => None,
        }
    }

    pub fn as_roll(&self) -> Option<Expression> {
        match &self.op {
            Op::Number(number) => Some(Expression::number((*number).into())),
            Op::Roll(roll) => Some(Expression::clone(roll)),
            _ => None,
        }
    }

    /// It and all its parts.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut unvisited = vec![self];
        std::iter::from_fn(move || unvisited.pop().inspect(|part| unvisited.extend(&part.args)))
    }

    pub fn reads(&self) -> impl Iterator<Item = Slot> {
        self.parts().filter_map(|part| if let Op::Name(slot) = part.op { Some(slot) } else { None })
    }

    fn folded(&self) -> Option<Self> {
        if self.is_random || !matches!(self.op, Op::Binary(_) | Op::Function(_) | Op::Of) {
            return None;
        }
        let args: Vec<&[i64]> = self.args.iter().map(Self::as_constant).collect::<Option<_>>()?;
        let entries = self.apply(&args).ok()?;
        let op = if self.is_list { Op::List(entries.into()) } else { Op::Number(entries[0]) };
        Some(Self::new(op, Vec::new(), self.at))
    }

    fn joined_roll(&self) -> Option<Self> {
        let Op::Binary(binary) = self.op else { return None };
        let (left, right) = (self.args[0].as_roll()?, self.args[1].as_roll()?);
        let Ok(operator) = Operator::try_from(binary) else {
            let divisor =
                right.as_number().filter(|&divisor| divisor != 0 && binary == Binary::Divide)?;
            return Some(Self { depth: self.depth, ..Self::roll(left.over(divisor), self.at) });
        };
        let roll = Expression::binary(operator, left, right);
        let fits = roll.bounds.magnitude() <= MAX_VALUE.into();
        fits.then(|| Self { depth: self.depth, ..Self::roll(roll, self.at) })
    }
}
