//! Dice as people write them: `2d6+1`, `4d6kh3`. docs/notation.md has the table.
//!
//! An `Expression` is all that the simulator and the solver share.

mod averages;
mod cursor;
mod modifiers;
mod parse;
mod pool;

use std::fmt::{self, Display};

pub use parse::{parse, resembles};
pub use pool::{End, Face, Faces, Keep, MOST_EXPLOSIONS, Pool};

#[derive(Debug, Clone, PartialEq)]
pub struct Notation {
    /// As it was written.
    pub text: String,
    pub expression: Expression,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Expression {
    pub node: Node,
    /// They hold every total, but need not be reached.
    pub bounds: Bounds,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Node {
    Number(i128),
    Pool(Box<Pool>),
    Binary(Operator, Box<Expression>, Box<Expression>),
    /// Rounded down. The divisor is positive.
    Quotient(Box<Expression>, i128),
}

/// The comparisons give 1 or 0.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Max,
    Min,
    AtLeast,
    Above,
    Equal,
}

/// The whole numbers from `least` to `most`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    pub least: i128,
    pub most: i128,
}

impl Bounds {
    /// Wider than any total, and far from overflow.
    pub const ALL: Self = Self { least: -(1 << 120), most: 1 << 120 };

    pub fn only(value: i128) -> Self {
        Self { least: value, most: value }
    }

    pub fn at_least(least: i128) -> Self {
        Self { least, ..Self::ALL }
    }

    pub fn at_most(most: i128) -> Self {
        Self { most, ..Self::ALL }
    }

    pub fn holds(self, value: i128) -> bool {
        (self.least..=self.most).contains(&value)
    }

    /// The numbers that both hold, which may be none.
    pub fn and(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.min(other.most) }
    }

    pub fn count(self) -> i128 {
        (self.most - self.least + 1).max(0)
    }

    /// Of the sum of `terms` such numbers.
    pub fn times(self, terms: usize) -> Self {
        Self { least: self.least * terms as i128, most: self.most * terms as i128 }
    }

    pub fn magnitude(self) -> i128 {
        self.least.abs().max(self.most.abs())
    }
}

impl Operator {
    /// Where both operands are single numbers, so is the result.
    pub fn bounds(self, a: Bounds, b: Bounds) -> Bounds {
        let truth = |always: bool, ever: bool| Bounds { least: always.into(), most: ever.into() };
        match self {
            Self::Add => Bounds { least: a.least + b.least, most: a.most + b.most },
            Self::Subtract => Bounds { least: a.least - b.most, most: a.most - b.least },
            Self::Multiply => {
                let mut corners =
                    [a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most];
                corners.sort_unstable();
                Bounds { least: corners[0], most: corners[3] }
            }
            Self::Max => Bounds { least: a.least.max(b.least), most: a.most.max(b.most) },
            Self::Min => Bounds { least: a.least.min(b.least), most: a.most.min(b.most) },
            Self::AtLeast => truth(a.least >= b.most, a.most >= b.least),
            Self::Above => truth(a.least > b.most, a.most > b.least),
            Self::Equal => truth(a == b && a.count() == 1, a.and(b).count() > 0),
        }
    }
}

impl Expression {
    pub fn number(number: i128) -> Self {
        Self { node: Node::Number(number), bounds: Bounds::only(number) }
    }

    pub fn pool(pool: Pool) -> Self {
        match pool.kept() {
            0 => Self::number(0),
            kept => Self { bounds: pool.score_bounds().times(kept), node: Node::Pool(pool.into()) },
        }
    }

    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        let bounds = operator.bounds(left.bounds, right.bounds);
        match (&left.node, &right.node) {
            (Node::Number(_), Node::Number(_)) => Self::number(bounds.least),
            _ => Self { node: Node::Binary(operator, left.into(), right.into()), bounds },
        }
    }

    fn negated(self) -> Self {
        Self::binary(Operator::Subtract, Self::number(0), self)
    }

    fn over(self, divisor: i128) -> Self {
        if divisor < 0 {
            return self.negated().over(-divisor);
        }
        let Bounds { least, most } = self.bounds;
        let bounds = Bounds { least: least.div_euclid(divisor), most: most.div_euclid(divisor) };
        match self.node {
            Node::Number(_) => Self::number(bounds.least),
            _ => Self { node: Node::Quotient(self.into(), divisor), bounds },
        }
    }

    /// Its parts and then itself, each after its own parts.
    pub fn parts(&self) -> Vec<&Self> {
        let mut parts = Vec::new();
        let mut unvisited = vec![self];
        while let Some(part) = unvisited.pop() {
            parts.push(part);
            match &part.node {
                Node::Binary(_, left, right) => unvisited.extend([&**left, &**right]),
                Node::Quotient(dividend, _) => unvisited.push(dividend),
                Node::Number(_) | Node::Pool(_) => {}
            }
        }
        parts.reverse();
        parts
    }

    pub fn pools(&self) -> impl Iterator<Item = &Pool> {
        self.parts().into_iter().filter_map(|part| match &part.node {
            Node::Pool(pool) => Some(&**pool),
            _ => None,
        })
    }
}

/// A standard spelling. It decides the random numbers, so it never changes.
impl Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.node {
            Node::Number(number) => write!(f, "{number}"),
            Node::Pool(pool) => write!(f, "({pool})"),
            Node::Quotient(dividend, divisor) => write!(f, "({dividend}/{divisor})"),
            Node::Binary(operator, a, b) => match operator {
                Operator::Add => write!(f, "({a}+{b})"),
                Operator::Subtract => write!(f, "({a}-{b})"),
                Operator::Multiply => write!(f, "({a}*{b})"),
                Operator::Max => write!(f, "max({a},{b})"),
                Operator::Min => write!(f, "min({a},{b})"),
                Operator::AtLeast => write!(f, "({a}>={b})"),
                Operator::Above => write!(f, "({a}>{b})"),
                Operator::Equal => write!(f, "({a}={b})"),
            },
        }
    }
}

#[cfg(test)]
pub mod tests;
