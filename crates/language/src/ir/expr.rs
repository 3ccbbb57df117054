//! The expressions of the IR.

use std::sync::Arc;

use super::{Binary, Double, Failure, Formula, Function, Law, Site, Slot};
use crate::dice::{Pattern, Pool};
use crate::limits::MAX_ENTRIES;

#[derive(Clone)]
pub struct Expr {
    pub op: Op,
    pub args: Vec<Self>,
    pub ty: Type,
    /// Its number within its program, by which the back ends keep what they know of it.
    pub id: usize,
    /// The place that a fault points at.
    pub at: Site,
    pub is_random: bool,
    /// Whether its numbers are the codes of doubles.
    pub is_double: bool,
    /// Whether dice notation could say it: it has only numbers, rolls, and their operators.
    pub is_notation: bool,
    pub depth: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Type {
    Number,
    /// It has its length, if that is the same in every trial and plain to see.
    List(Option<usize>),
}

#[derive(Clone)]
pub enum Op {
    Number(i64),
    List(Arc<[i64]>),
    Name(Slot),
    /// Works out its second operand, with the first in this slot.
    Let(Slot),
    /// The slot of an open `Let`.
    Bound(Slot),
    /// It works out only the side that it needs.
    If,
    /// It goes entry by entry where an operand is a list.
    Binary(Binary),
    /// So does this.
    Double(Double),
    Function(Function),
    /// As many fresh rolls of the second operand as the first says, highest first.
    Of,
    /// The total of a pool that keeps at least one die.
    Roll(Arc<Pool>),
    /// The same for a pool whose numbers are the operands.
    Pool(Arc<Pattern>),
    /// The operands are the formula's inputs.
    Chance(Arc<Formula>),
    Law(Law),
    /// Ends the run. The operands are numbers for its message.
    Fail(Failure),
}

impl Type {
    /// A number counts as a list of one.
    pub fn known_len(self) -> Option<usize> {
        match self {
            Self::Number => Some(1),
            Self::List(len) => len,
        }
    }

    /// The type of a value that may have either. Both are numbers, or both are lists.
    pub fn or(self, other: Self) -> Self {
        if self == other { self } else { Self::List(None) }
    }

    /// The type of an operation that goes entry by entry.
    pub fn paired_with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Number, ty) | (ty, Self::Number) => ty,
            (Self::List(a), Self::List(b)) => Self::List(a.or(b)),
        }
    }

    fn of(op: &Op, args: &[Expr]) -> Self {
        let len = |index: usize| args[index].ty.known_len();
        let count = |number: i64| usize::try_from(number).ok();
        let list = |len: Option<usize>| Self::List(len.filter(|&len| len <= MAX_ENTRIES));
        match op {
            Op::List(entries) => Self::List(Some(entries.len())),
            Op::Let(_) => args[1].ty,
            Op::If => args[1].ty.or(args[2].ty),
            Op::Binary(_) => args[0].ty.paired_with(args[1].ty),
            Op::Double(_) => args[0].ty.paired_with(args[args.len() - 1].ty),
            Op::Of => list(args[0].as_number().and_then(|it| count(it)?.checked_mul(len(1)?))),
            Op::Function(function) => match function {
                Function::Join => list((0..args.len()).map(len).sum()),
                Function::Index => args[1].ty,
                Function::Abs | Function::Sort | Function::Shuffle => args[0].ty,
                Function::Draw => list(args[0].as_number().and_then(count)),
                Function::Range | Function::Filter | Function::Sets | Function::Without => {
                    list(None)
                }
                _ => Self::Number,
            },
            _ => Self::Number,
        }
    }
}

impl Expr {
    /// Works out at once whatever is constant. A constant part that has a fault stays as it is,
    /// since no trial may ever reach it.
    pub fn new(op: Op, mut args: Vec<Self>, at: Site) -> Self {
        if let (Op::If, Some(test)) = (&op, args.first().and_then(Self::as_number)) {
            return args.swap_remove(if test != 0 { 1 } else { 2 });
        }
        let is_notation = match op {
            Op::Number(_) | Op::Roll(_) => true,
            Op::Binary(Binary::Remainder | Binary::Power) => false,
            Op::Binary(Binary::Divide) => args[0].is_notation && args[1].as_number() > Some(0),
            Op::Binary(_) => args.iter().all(|arg| arg.is_notation),
            _ => false,
        };
        let is_random = op.draws() || args.iter().any(|arg| arg.is_random);
        let depth = 1 + args.iter().map(|arg| arg.depth).max().unwrap_or(0);
        let (ty, is_double) = (Type::of(&op, &args), op.gives_doubles(&args));
        let expr = Self { ty, op, args, id: 0, at, is_random, is_double, is_notation, depth };
        expr.folded().unwrap_or(expr)
    }

    pub fn number(number: i64, at: Site) -> Self {
        Self::new(Op::Number(number), Vec::new(), at)
    }

    pub fn list(entries: impl Into<Arc<[i64]>>, at: Site) -> Self {
        Self::new(Op::List(entries.into()), Vec::new(), at)
    }

    pub fn roll(pool: Arc<Pool>, at: Site) -> Self {
        if pool.kept() == 0 {
            Self::number(0, at)
        } else {
            Self::new(Op::Roll(pool), Vec::new(), at)
        }
    }

    pub fn name(slot: Slot, ty: Type, at: Site) -> Self {
        Self { ty, ..Self::new(Op::Name(slot), Vec::new(), at) }
    }

    /// The name of a `slot` that holds its value.
    pub fn held_in(&self, slot: Slot) -> Self {
        Self { is_double: self.is_double, ..Self::name(slot, self.ty, self.at) }
    }

    /// Says that a constant or a name has the codes of doubles.
    pub fn doubles(self) -> Self {
        Self { is_double: true, is_notation: false, ..self }
    }

    pub fn double(double: Double, args: Vec<Self>, at: Site) -> Self {
        Self::new(Op::Double(double), args, at)
    }

    pub fn binary(binary: Binary, left: Self, right: Self, at: Site) -> Self {
        Self::new(Op::Binary(binary), vec![left, right], at)
    }

    pub fn call(function: Function, args: Vec<Self>, at: Site) -> Self {
        Self::new(Op::Function(function), args, at)
    }

    pub fn choice(test: Self, then: Self, otherwise: Self, at: Site) -> Self {
        Self::new(Op::If, vec![test, then, otherwise], at)
    }

    /// Makes its faults point at `at`. A draw keeps its own place, by which a trace knows it.
    pub(crate) fn placed(self, at: Site) -> Self {
        if self.op.draws() { self } else { Self { at, ..self } }
    }

    pub fn is_list(&self) -> bool {
        self.ty != Type::Number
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

    /// It and all its parts.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut unvisited = vec![self];
        std::iter::from_fn(move || unvisited.pop().inspect(|part| unvisited.extend(&part.args)))
    }

    pub fn reads(&self) -> impl Iterator<Item = Slot> {
        self.parts().filter_map(|part| if let Op::Name(slot) = part.op { Some(slot) } else { None })
    }

    fn folded(&self) -> Option<Self> {
        let is_operation =
            matches!(self.op, Op::Binary(_) | Op::Double(_) | Op::Function(_) | Op::Of);
        if self.is_random || !is_operation {
            return None;
        }
        let args: Vec<&[i64]> = self.args.iter().map(Self::as_constant).collect::<Option<_>>()?;
        let entries = self.apply(&args).ok()?;
        let constant = match self.is_list() {
            true => Self::list(entries, self.at),
            false => Self::number(entries[0], self.at),
        };
        Some(if self.is_double { constant.doubles() } else { constant })
    }
}

impl Op {
    pub fn draws(&self) -> bool {
        match self {
            Self::Function(function) => function.draws(),
            op => matches!(op, Self::Roll(_) | Self::Pool(_) | Self::Chance(_) | Self::Law(_)),
        }
    }

    pub fn is_continuous(&self) -> bool {
        matches!(self, Self::Law(law) if law.is_continuous())
    }

    fn gives_doubles(&self, args: &[Expr]) -> bool {
        let passed_on = match self {
            Self::Double(double) => return !double.gives_whole(),
            Self::Law(law) => return law.is_continuous(),
            Self::If | Self::Let(_) | Self::Of => &args[1..],
            Self::Binary(Binary::Max | Binary::Min) => args,
            Self::Function(Function::Len | Function::Count | Function::Sets) => &[],
            Self::Function(_) => args,
            _ => &[],
        };
        passed_on.iter().any(|arg| arg.is_double)
    }
}
