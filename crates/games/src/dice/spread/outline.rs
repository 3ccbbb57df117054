//! Rough bounds on the mean and the spread of an expression, found without its distribution.

use oddsworks_language::dice::{Bounds, End, Expression, Node, Operator, Pool};

#[derive(Debug, Clone, Copy)]
pub struct Outline {
    /// The mean lies between `low` and `high`.
    pub low: f64,
    pub high: f64,
    /// An upper bound on the standard deviation.
    pub deviation: f64,
    /// The furthest that one die is likely to move the total.
    pub jump: f64,
}

impl Outline {
    /// The outline of any value that is 1 or 0.
    const TRUTH: Self = Self { low: 0.0, high: 1.0, deviation: 0.5, jump: 1.0 };

    fn around(mean: f64, deviation: f64, jump: f64) -> Self {
        Self { low: mean, high: mean, deviation, jump }
    }

    pub fn of(expression: &Expression) -> Self {
        let outline = match &expression.node {
            Node::Number(number) => Self::around(*number as f64, 0.0, 0.0),
            Node::Pool(pool) => Self::of_pool(pool),
            Node::Binary(operator, left, right) => Self::of(left).with(*operator, Self::of(right)),
            Node::Quotient(dividend, divisor) => {
                let exact = Self::of(dividend).times(Self::around(1.0 / *divisor as f64, 0.0, 0.0));
                Self {
                    low: exact.low - 1.0,
                    deviation: exact.deviation + 0.5,
                    jump: exact.jump + 1.0,
                    ..exact
                }
            }
        };
        let Bounds { min, max } = expression.bounds;
        Self { low: outline.low.max(min as f64), high: outline.high.min(max as f64), ..outline }
    }

    /// The outline of the sum of `times` such totals.
    pub fn repeated(self, times: f64) -> Self {
        Self {
            low: self.low * times,
            high: self.high * times,
            deviation: self.deviation * times.sqrt(),
            ..self
        }
    }

    fn of_pool(pool: &Pool) -> Self {
        let die = match pool.die_success() {
            Some(success) if pool.keep.is_none() && pool.explosion.is_none() => {
                Self::chance(pool.share_within(success))
            }
            Some(_) => Self::TRUTH,
            None => Self::of_die(pool),
        };
        let kept = pool.kept() as f64;
        let sum = die.repeated(kept);
        let Some(keep) = pool.keep else { return sum };
        // This bounds what choosing the dice can gain, for any distribution.
        let gain = die.deviation * (kept * (pool.dice - keep.dice) as f64).sqrt();
        let deviation = die.repeated(pool.dice as f64).deviation.min(die.jump * kept.sqrt() / 2.0);
        match keep.end {
            End::Highest => Self { high: sum.high + gain, deviation, ..sum },
            End::Lowest => Self { low: sum.low - gain, deviation, ..sum },
        }
    }

    fn chance(share: f64) -> Self {
        Self::around(share, (share * (1.0 - share)).max(0.0).sqrt(), 1.0)
    }

    fn of_die(pool: &Pool) -> Self {
        let faces = pool.faces.bounds();
        let throw = match pool.throw_success() {
            Some(success) => Self::chance(pool.share_within(success)),
            None => Self::around(
                pool.face_mean(),
                pool.face_variance().sqrt(),
                (faces.max - faces.min) as f64,
            ),
        };
        if pool.explosion.is_none() {
            return throw;
        }
        let length = pool.chain_length();
        let length_deviation = ((length - 1.0) * length).sqrt();
        let chain = throw.repeated(length);
        let deviation = chain.deviation + throw.low.abs() * length_deviation;
        Self { deviation, jump: 2.0 * (throw.jump + throw.low.abs()) * length, ..chain }
    }

    fn with(self, operator: Operator, other: Self) -> Self {
        let deviation = libm::hypot(self.deviation, other.deviation);
        let jump = self.jump.max(other.jump);
        let between = |low, high| Self { low, high, deviation, jump };
        match operator {
            Operator::Add => between(self.low + other.low, self.high + other.high),
            Operator::Subtract => between(self.low - other.high, self.high - other.low),
            Operator::Multiply => self.times(other),
            Operator::Max => {
                between(self.low.max(other.low), self.high.max(other.high) + deviation / 2.0)
            }
            Operator::Min => {
                between(self.low.min(other.low) - deviation / 2.0, self.high.min(other.high))
            }
            Operator::AtLeast | Operator::Above | Operator::Equal => Self::TRUTH,
        }
    }

    fn times(self, other: Self) -> Self {
        let size = |factor: Self| factor.low.abs().max(factor.high.abs());
        let corners = [
            self.low * other.low,
            self.low * other.high,
            self.high * other.low,
            self.high * other.high,
        ];
        let moved = self.deviation * libm::hypot(size(other), other.deviation);
        Self {
            low: corners.into_iter().fold(f64::INFINITY, f64::min),
            high: corners.into_iter().fold(f64::NEG_INFINITY, f64::max),
            deviation: libm::hypot(moved, other.deviation * size(self)),
            jump: self.jump * (size(other) + other.jump) + other.jump * size(self),
        }
    }
}
