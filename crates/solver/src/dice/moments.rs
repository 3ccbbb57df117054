//! The mean and the variance of one throw. Those of endless explosions have closed forms, which
//! carry through sums and products. Any other part gets them from its distribution.

use oddsworks_core::number::REACH_SECONDS;

use super::attempt::attempts;
use super::throw::Split;
use super::{Die, Number, Throw, Totals};
use oddsworks_language::dice::{Bounds, Expression, Node, Operator, Pool};

/// A mean is seldom tiny, so it starts with shorter explosions than a chance does.
const FIRST_RARITY: f64 = 35.0;

pub struct Moments<N> {
    pub mean: N,
    pub variance: N,
}

impl<N: Number> Moments<N> {
    /// Estimates the seconds that `of` takes on one core, unless a mean turns out to be tiny.
    pub fn seconds(throw: Throw) -> f64 {
        let mut seconds = 0.0;
        let parts = Self::from_parts(throw, &mut |part| {
            seconds += match plain_chains(part) {
                Some(pool) => pool.faces.distinct() as f64 * if N::EXACT { 2e-6 } else { 2e-7 },
                None => {
                    let die = [Die { throw: part, throws: 1 }];
                    let first = attempts::<N>(&die, &[Bounds::ALL], 1, FIRST_RARITY).next();
                    first?.work.totals
                }
            };
            Some(Self { mean: N::ZERO, variance: N::ZERO })
        });
        parts.map_or(f64::INFINITY, |_| seconds)
    }

    /// Returns `None` where they are out of reach.
    pub fn of(throw: Throw) -> Option<Self> {
        if Self::seconds(throw) > REACH_SECONDS {
            return None;
        }
        Self::from_parts(throw, &mut |part| match plain_chains(part) {
            Some(pool) => Some(Self::of_chains(pool)),
            None => Self::from_distribution(part),
        })
    }

    pub fn of_totals(totals: &Totals<N>) -> Self {
        Self { mean: totals.mean(), variance: totals.variance() }
    }

    /// `leaf` gives the moments of the parts that cannot be taken apart further.
    fn from_parts(throw: Throw, leaf: &mut impl FnMut(Throw) -> Option<Self>) -> Option<Self> {
        let Throw::Written(whole @ Expression { node: Node::Binary(operator, a, b), .. }) = throw
        else {
            return leaf(throw);
        };
        let mut of = |part: &Expression| Self::from_parts(Throw::Written(part), leaf);
        match operator {
            _ if !whole.is_endless() => leaf(throw),
            Operator::Add => Some(of(a)?.plus(&of(b)?)),
            Operator::Subtract => Some(of(a)?.plus(&of(b)?.negated())),
            Operator::Multiply => Some(of(a)?.times(&of(b)?)),
            // The subtraction in `rest` would cost floats the digits of a tiny mean.
            Operator::Max | Operator::Min if N::EXACT && !whole.extent.is_finite() => {
                let other = if *operator == Operator::Max { Operator::Min } else { Operator::Max };
                let other = Expression::binary(other, (**a).clone(), (**b).clone());
                if !other.extent.is_finite() {
                    return None;
                }
                Some(Self::rest([of(a)?, of(b)?], &of(&other)?))
            }
            _ => leaf(throw),
        }
    }

    fn from_distribution(throw: Throw) -> Option<Self> {
        let die = [Die { throw, throws: 1 }];
        let reach = match throw {
            Throw::Listed(_) => 1,
            Throw::Written(expression) => expression.bounds.magnitude().max(1),
        };
        attempts::<N>(&die, &[Bounds::ALL], 1, FIRST_RARITY)
            .take_while(|attempt| attempt.work.totals <= REACH_SECONDS)
            .find_map(|attempt| {
                let totals = &attempt.totals::<N>()[0];
                let moments = Self::of_totals(totals);
                let range = totals.values.iter().map(|value| value.abs()).fold(reach, i128::max);
                let floor: N = attempt.floor([0], range as f64);
                let is_accurate =
                    moments.mean >= floor || moments.mean <= N::ZERO.excess_over(&floor);
                is_accurate.then_some(moments)
            })
    }

    /// A die is its last throw and a geometric number of steps, all independent.
    fn of_chains(pool: &Pool) -> Self {
        let Split { steps, ends } = Split::<N>::of(pool);
        let count = N::total(&steps.weights).over(&N::total(&ends.weights));
        let mut die = Self::of_totals(&Totals::new(ends));
        if !count.is_zero() {
            let step = Self::of_totals(&Totals::new(steps));
            let of_count = N::ONE.plus(&count).times(&step.mean).times(&step.mean);
            let variance = count.times(&step.variance.plus(&of_count));
            die = die.plus(&Self { mean: count.times(&step.mean), variance });
        }
        let dice = N::of(&pool.dice.into());
        Self { mean: die.mean.times(&dice), variance: die.variance.times(&dice) }
    }

    fn negated(self) -> Self {
        Self { mean: N::ZERO.excess_over(&self.mean), ..self }
    }

    fn plus(self, other: &Self) -> Self {
        // With the greater one first, means that cancel leave exactly 0.
        let [a, b] = [&self.mean, &other.mean];
        let [greater, less] = if a > b { [a, b] } else { [b, a] };
        let mean = greater.excess_over(&N::ZERO.excess_over(less));
        Self { mean, variance: self.variance.plus(&other.variance) }
    }

    fn times(self, other: &Self) -> Self {
        let mut variance = self.variance.times(&other.square());
        variance.add_product(&other.variance, &self.mean.times(&self.mean));
        Self { mean: self.mean.times(&other.mean), variance }
    }

    /// The mean of the square.
    fn square(&self) -> N {
        self.variance.plus(&self.mean.times(&self.mean))
    }

    /// The maximum and the minimum of two totals are those two in some order. So the moments of the
    /// totals and of one `extreme` give those of the other.
    fn rest([a, b]: [Self; 2], extreme: &Self) -> Self {
        let mean = a.mean.plus(&b.mean).excess_over(&extreme.mean);
        let square = a.square().plus(&b.square()).excess_over(&extreme.square());
        Self { variance: square.excess_over(&mean.times(&mean)), mean }
    }
}

/// The pool, if `throw` is the plain sum of dice that explode with no cap.
fn plain_chains(throw: Throw<'_>) -> Option<&Pool> {
    match throw {
        Throw::Written(Expression { node: Node::Pool(pool), .. }) => {
            (pool.is_endless() && pool.is_sum()).then_some(pool)
        }
        _ => None,
    }
}
