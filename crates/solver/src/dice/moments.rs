//! The mean and the variance of one throw. Those of endless explosions have closed forms, which
//! carry through sums and products. Any other part gets them from its distribution.

use super::attempt::deepen;
use super::throw::Split;
use super::{Die, Number, Totals};
use crate::budget::{Budget, Result, Stop};
use oddsworks_language::dice::{Bounds, Pool};
use oddsworks_language::ir::{Binary, Expr, Op};

/// A mean is seldom tiny, so it starts with shorter explosions than a chance does.
const FIRST_RARITY: f64 = 40.0;

pub struct Moments<N> {
    pub mean: N,
    pub variance: N,
}

impl<N: Number> Moments<N> {
    pub fn of(throw: &Expr, budget: &Budget) -> Result<Self> {
        let of = |part: &Expr| Self::of(part, budget);
        match (&throw.op, &throw.args[..]) {
            _ if !throw.is_endless() => Self::from_distribution(throw, budget),
            (Op::Roll(pool), _) if pool.is_sum() => Ok(Self::of_chains(pool)),
            (Op::Binary(Binary::Add), [a, b]) => Ok(of(a)?.plus(&of(b)?)),
            (Op::Binary(Binary::Subtract), [a, b]) => Ok(of(a)?.plus(&of(b)?.negated())),
            (Op::Binary(Binary::Multiply), [a, b]) => Ok(of(a)?.times(&of(b)?)),
            // The subtraction in `rest` would cost floats the digits of a tiny mean.
            (Op::Binary(operator @ (Binary::Max | Binary::Min)), [a, b])
                if N::EXACT && !throw.extent().is_finite() =>
            {
                let other = if *operator == Binary::Max { Binary::Min } else { Binary::Max };
                let other = Expr::binary(other, a.clone(), b.clone(), throw.at);
                if !other.extent().is_finite() {
                    return Err(Stop::Endless);
                }
                Ok(Self::rest([of(a)?, of(b)?], &of(&other)?))
            }
            _ => Self::from_distribution(throw, budget),
        }
    }

    pub fn of_totals(totals: &Totals<N>) -> Self {
        Self { mean: totals.mean(), variance: totals.variance() }
    }

    fn from_distribution(throw: &Expr, budget: &Budget) -> Result<Self> {
        let reach = throw.reach().magnitude().max(1);
        deepen(&[Die { throw, throws: 1 }], &[Bounds::ALL], FIRST_RARITY, budget, |attempt| {
            let totals = &attempt.totals[0];
            let moments = Self::of_totals(totals);
            let range = totals.values.iter().map(|value| value.abs()).fold(reach, i128::max);
            let floor: N = attempt.floor([0], range as f64);
            let is_accurate = moments.mean >= floor || moments.mean <= N::ZERO.excess_over(&floor);
            Ok(is_accurate.then_some(moments))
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
