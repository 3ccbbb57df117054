//! Dice as people write them: `2d6+1`, `4d6kh3`. docs/notation.md has the table.
//!
//! An `Expression` is all that the simulator and the solver share.

mod averages;
mod bounds;
mod chain;
mod pool;

use std::fmt::{self, Display};

pub use bounds::Bounds;
pub use chain::Chain;
pub use pool::{End, Explosion, Face, Faces, Keep, Pool, Reroll};

#[derive(Debug, Clone, PartialEq)]
pub struct Notation {
    /// The expression as it was written.
    pub text: String,
    pub expression: Expression,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Expression {
    pub node: Node,
    /// These bounds hold every total, but need not be reached. Explosions can leave them open.
    pub extent: Bounds,
    /// The extent, with each open end brought in to what the pools' `depth` allows.
    pub bounds: Bounds,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Node {
    Number(i128),
    Pool(Box<Pool>),
    Binary(Operator, Box<Expression>, Box<Expression>),
    /// A quotient, rounded down. The divisor is positive.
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

impl Operator {
    /// Where both operands are single numbers, so is the result.
    pub fn bounds(self, a: Bounds, b: Bounds) -> Bounds {
        let truth = |always: bool, ever: bool| Bounds { min: always.into(), max: ever.into() };
        match self {
            Self::Add => a.plus(b),
            Self::Subtract => a.plus(b.negated()),
            Self::Multiply => a.product(b),
            Self::Max => Bounds { min: a.min.max(b.min), max: a.max.max(b.max) },
            Self::Min => Bounds { min: a.min.min(b.min), max: a.max.min(b.max) },
            Self::AtLeast => truth(a.min >= b.max, a.max >= b.min),
            Self::Above => truth(a.min > b.max, a.max > b.min),
            Self::Equal => truth(a == b && a.count() == 1, a.and(b).count() > 0),
        }
    }
}

impl Expression {
    fn new(node: Node, extent: Bounds, reached: Bounds) -> Self {
        let bounds = Bounds {
            min: if extent.is_open_below() { reached.min } else { extent.min },
            max: if extent.is_open_above() { reached.max } else { extent.max },
        };
        Self { node, extent, bounds }
    }

    pub fn number(number: i128) -> Self {
        Self::new(Node::Number(number), Bounds::only(number), Bounds::only(number))
    }

    pub fn as_number(&self) -> Option<i128> {
        let Node::Number(number) = self.node else { return None };
        Some(number)
    }

    pub fn pool(pool: Pool) -> Self {
        if pool.kept() == 0 {
            return Self::number(0);
        }
        let [extent, bounds] = [pool.die_extent(), pool.die_bounds()].map(|die| pool.total(die));
        Self::new(Node::Pool(pool.into()), extent, bounds)
    }

    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        let extent = operator.bounds(left.extent, right.extent);
        let bounds = operator.bounds(left.bounds, right.bounds);
        match (&left.node, &right.node) {
            (Node::Number(_), Node::Number(_)) => Self::number(bounds.min),
            _ => Self::new(Node::Binary(operator, left.into(), right.into()), extent, bounds),
        }
    }

    fn negated(self) -> Self {
        Self::binary(Operator::Subtract, Self::number(0), self)
    }

    pub fn over(self, divisor: i128) -> Self {
        if divisor < 0 {
            return self.negated().over(-divisor);
        }
        let [extent, bounds] = [self.extent, self.bounds].map(|bounds| bounds.over(divisor));
        match self.node {
            Node::Number(_) => Self::number(bounds.min),
            _ => Self::new(Node::Quotient(self.into(), divisor), extent, bounds),
        }
    }

    /// Whether any of its dice explode with no cap. Its total may be bounded all the same.
    pub fn is_endless(&self) -> bool {
        match &self.node {
            Node::Number(_) => false,
            Node::Pool(pool) => pool.is_endless(),
            Node::Binary(_, left, right) => left.is_endless() || right.is_endless(),
            Node::Quotient(dividend, _) => dividend.is_endless(),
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
mod tests;
