//! A program as it was written.

use std::sync::Arc;

use dashu_ratio::RBig;

use crate::dice::{self, Pattern};

/// Some bytes of the text.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub text: &'a str,
    pub at: usize,
}

#[derive(Clone)]
pub struct Statement<'a> {
    pub kind: StatementKind<'a>,
    /// Its text, without the blocks that it has.
    pub span: Span,
}

pub type Block<'a> = Vec<Statement<'a>>;

#[derive(Clone)]
pub enum StatementKind<'a> {
    Param(Name<'a>, Expr<'a>),
    Def(Function<'a>),
    /// `xs[i] += value` has an index, and an operator with its byte.
    Assign {
        name: Name<'a>,
        indexes: Vec<Index<'a>>,
        operator: Option<(Operator, usize)>,
        value: Expr<'a>,
    },
    If {
        test: Expr<'a>,
        then: Block<'a>,
        otherwise: Block<'a>,
    },
    While {
        test: Expr<'a>,
        body: Block<'a>,
    },
    For {
        name: Name<'a>,
        list: Expr<'a>,
        body: Block<'a>,
    },
    Require(Expr<'a>),
    Measure {
        is_event: bool,
        name: Name<'a>,
        value: Expr<'a>,
        given: Option<Expr<'a>>,
    },
    Call(Expr<'a>),
    Break,
    Continue,
    Return(Option<Expr<'a>>),
}

/// An index, with the byte of its bracket.
pub type Index<'a> = (Expr<'a>, usize);

#[derive(Clone)]
pub struct Function<'a> {
    pub name: Name<'a>,
    pub arguments: Vec<Name<'a>>,
    pub body: Body<'a>,
    /// Whether it is a `param`, whose body may be given.
    pub is_param: bool,
}

#[derive(Clone)]
pub enum Body<'a> {
    Expr(Expr<'a>),
    Block(Block<'a>),
}

#[derive(Clone)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    /// Its operands, in the order of the text.
    pub args: Vec<Self>,
    /// The byte that an error points at: that of its operator, if it has one.
    pub at: usize,
    pub span: Span,
    pub depth: usize,
}

#[derive(Clone)]
pub enum ExprKind<'a> {
    Number {
        value: RBig,
        is_decimal: bool,
    },
    Label(&'a str),
    Name(&'a str),
    Call(&'a str),
    /// A pool whose numbers are all written out and whole.
    Roll {
        pool: Arc<dice::Pool>,
        pattern: Arc<Pattern>,
    },
    /// Any other pool. The operands are the numbers of its pattern.
    Pool(Arc<Pattern>),
    List,
    /// The operands are the entry, and then the list or the test of each clause.
    Comprehension(Vec<Clause<'a>>),
    Index,
    Negate,
    Not,
    Binary(Operator),
    And,
    Or,
    In,
    Range,
    Of,
    If,
}

#[derive(Clone, Copy)]
pub enum Clause<'a> {
    For(Name<'a>),
    If,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// `/`, which rounds only between whole numbers.
    Divide,
    /// `//`, which always rounds down.
    FloorDivide,
    Remainder,
    Power,
    Equal,
    Unequal,
    Below,
    AtMost,
    Above,
    AtLeast,
}

impl Span {
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn holds(self, byte: usize) -> bool {
        (self.start..self.end).contains(&byte)
    }
}

impl Name<'_> {
    pub fn span(self) -> Span {
        Span { start: self.at, end: self.at + self.text.len() }
    }
}

impl<'a> Expr<'a> {
    pub fn new(kind: ExprKind<'a>, args: Vec<Self>, at: usize, span: Span) -> Self {
        let depth = args.iter().map(|arg| arg.depth + 1).max().unwrap_or(0);
        Self { kind, args, at, span, depth }
    }

    pub fn whole(number: i64, span: Span) -> Self {
        let kind = ExprKind::Number { value: number.into(), is_decimal: false };
        Self::new(kind, Vec::new(), span.start, span)
    }

    /// Its value, if it is a number that is written out, with or without a sign.
    pub fn as_literal(&self) -> Option<RBig> {
        match &self.kind {
            ExprKind::Number { value, .. } => Some(value.clone()),
            ExprKind::Negate => self.args[0].as_literal().map(|value| -value),
            _ => None,
        }
    }

    /// Whether it stands in square brackets, as a table's rows do.
    pub fn is_row(&self) -> bool {
        matches!(self.kind, ExprKind::List | ExprKind::Comprehension(_))
    }
}

impl<'a> Statement<'a> {
    /// Its own expressions, without those of its blocks or of a function's body.
    pub fn expressions(&self) -> Vec<&Expr<'a>> {
        use StatementKind::*;
        match &self.kind {
            Assign { indexes, value, .. } => {
                indexes.iter().map(|(index, _)| index).chain([value]).collect()
            }
            Param(_, value) | Call(value) | For { list: value, .. } => vec![value],
            Measure { value, given, .. } => [value].into_iter().chain(given).collect(),
            If { test, .. } | While { test, .. } | Require(test) => vec![test],
            Return(value) => value.iter().collect(),
            Def(_) | Break | Continue => Vec::new(),
        }
    }

    pub fn blocks(&self) -> [&[Self]; 2] {
        match &self.kind {
            StatementKind::If { then, otherwise, .. } => [then, otherwise],
            StatementKind::While { body, .. } | StatementKind::For { body, .. } => [body, &[]],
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

    /// The name that it sets.
    pub fn target(&self) -> Option<Name<'a>> {
        match self.kind {
            StatementKind::Assign { name, .. } | StatementKind::For { name, .. } => Some(name),
            _ => None,
        }
    }

    /// Whether it has a `break`, a `continue` or a `return` that may skip the statements after it.
    pub fn may_jump(&self) -> bool {
        use StatementKind::*;
        match &self.kind {
            Break | Continue | Return(_) => true,
            If { then, otherwise, .. } => then.iter().chain(otherwise).any(Self::may_jump),
            While { body, .. } | For { body, .. } => {
                Self::all(body).any(|inner| matches!(inner.kind, Return(_)))
            }
            _ => false,
        }
    }
}
