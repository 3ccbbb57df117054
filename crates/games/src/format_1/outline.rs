//! Where release 0.1.0 took the totals of a die to lie. That gave a distribution its default values,
//! which are part of the key of its counts.

use oddsworks_language::dice::{Bounds, End, Faces, Pool};
use oddsworks_language::ir::{Binary, Expr, Op};

/// The default values reached this many standard deviations from the mean.
const DEVIATIONS: f64 = 5.0;

pub fn bulk(die: &Expr, throws: usize) -> Bounds {
    let Outline { low, high, deviation, .. } = Outline::of(die).repeated(throws as f64);
    Bounds {
        min: (low - DEVIATIONS * deviation) as i128,
        max: (high + DEVIATIONS * deviation) as i128,
    }
}

#[derive(Debug, Clone, Copy)]
struct Outline {
    /// The mean lies between `low` and `high`.
    low: f64,
    high: f64,
    /// An upper bound on the standard deviation.
    deviation: f64,
    /// The furthest that one die is likely to move the total.
    jump: f64,
}

impl Outline {
    /// The outline of any value that is 1 or 0.
    const TRUTH: Self = Self { low: 0.0, high: 1.0, deviation: 0.5, jump: 1.0 };

    fn around(mean: f64, deviation: f64, jump: f64) -> Self {
        Self { low: mean, high: mean, deviation, jump }
    }

    fn of(expression: &Expr) -> Self {
        let outline = match (&expression.op, &expression.args[..]) {
            (Op::Roll(pool), _) => Self::of_pool(pool),
            (Op::Binary(Binary::Divide), [dividend, divisor]) => {
                let exact = Self::of(dividend).times(Self::around(
                    1.0 / divisor.reach().min as f64,
                    0.0,
                    0.0,
                ));
                Self {
                    low: exact.low - 1.0,
                    deviation: exact.deviation + 0.5,
                    jump: exact.jump + 1.0,
                    ..exact
                }
            }
            (Op::Binary(binary), [left, right]) => Self::of(left).with(*binary, Self::of(right)),
            _ => Self::around(expression.reach().min as f64, 0.0, 0.0),
        };
        let Bounds { min, max } = expression.reach();
        Self { low: outline.low.max(min as f64), high: outline.high.min(max as f64), ..outline }
    }

    /// The outline of the sum of `times` such totals.
    fn repeated(self, times: f64) -> Self {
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
                face_mean(pool),
                face_variance(pool).sqrt(),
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

    fn with(self, operator: Binary, other: Self) -> Self {
        let deviation = libm::hypot(self.deviation, other.deviation);
        let jump = self.jump.max(other.jump);
        let between = |low, high| Self { low, high, deviation, jump };
        match operator {
            Binary::Add => between(self.low + other.low, self.high + other.high),
            Binary::Subtract => between(self.low - other.high, self.high - other.low),
            Binary::Multiply => self.times(other),
            Binary::Max => {
                between(self.low.max(other.low), self.high.max(other.high) + deviation / 2.0)
            }
            Binary::Min => {
                between(self.low.min(other.low) - deviation / 2.0, self.high.min(other.high))
            }
            _ => Self::TRUTH,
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

fn face_mean(pool: &Pool) -> f64 {
    pool.average(|within| sum_within(&pool.faces, within, |middle, _| middle))
}

fn face_variance(pool: &Pool) -> f64 {
    let mean = face_mean(pool);
    let squares = |middle: f64, variance| (middle - mean) * (middle - mean) + variance;
    pool.average(|within| sum_within(&pool.faces, within, squares)).max(0.0)
}

/// `average` is given the mean and the variance of some sides.
fn sum_within(faces: &Faces, bounds: Bounds, average: impl Fn(f64, f64) -> f64) -> f64 {
    match faces {
        Faces::Range(range) => {
            let range = range.and(bounds);
            let sides = range.count() as f64;
            sides * average((range.min + range.max) as f64 / 2.0, (sides * sides - 1.0) / 12.0)
        }
        Faces::Listed(faces) => {
            let faces = faces.iter().filter(|face| bounds.holds(face.value));
            faces.map(|face| face.sides as f64 * average(face.value as f64, 0.0)).sum()
        }
    }
}
