//! The distribution of a die's total, with its tails.

use std::ops::Range;

use oddsworks_core::number::Sum;

use super::weights::Weights;
use super::{Number, cost};

pub struct Totals<N> {
    /// The values are in ascending order.
    pub values: Vec<i128>,
    pub weights: Vec<N>,
    /// The weight of the values before each index, and of those from it on.
    before: Vec<N>,
    from: Vec<N>,
    zero: N,
}

/// One item each for the totals of a die that are below, equal to and above some value.
pub struct Around<T> {
    pub below: T,
    pub equal: T,
    pub above: T,
}

impl<N: Number> Totals<N> {
    pub(super) fn new(Weights { values, weights }: Weights<N>) -> Self {
        let mut from = running_totals(weights.iter().rev());
        from.reverse();
        Self { before: running_totals(weights.iter()), from, values, weights, zero: N::ZERO }
    }

    /// Takes values with their weights, in any order.
    pub fn of(weights: impl Iterator<Item = (i128, N)>) -> Self {
        Self::new(Weights::gather(weights))
    }

    pub fn weight(&self) -> &N {
        &self.from[0]
    }

    /// The units of work in giving the chance of each value.
    pub fn listing_work(&self) -> f64 {
        2.0 * self.values.len() as f64 * cost::quotient::<N>(self.weight().words())
    }

    /// Each value with its weight.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (i128, &N)> + Clone {
        self.values.iter().copied().zip(&self.weights)
    }

    pub fn mean(&self) -> N {
        let (mut above_zero, mut below_zero) = (Sum::ZERO, Sum::ZERO);
        for (value, weight) in self.iter() {
            let side = if value < 0 { &mut below_zero } else { &mut above_zero };
            side.add_product(weight, &N::of(&value.abs().into()));
        }
        above_zero.total.excess_over(&below_zero.total).over(self.weight())
    }

    pub fn variance(&self) -> N {
        // From the median, the two terms are never close enough to cancel.
        let middle =
            self.before[1..].iter().zip(&self.from[1..]).take_while(|(before, from)| before < from);
        let median = self.values[middle.count()];
        let mut squares = N::ZERO;
        let mut rise = N::ZERO;
        let mut fall = N::ZERO;
        for (value, weight) in self.iter() {
            let distance = N::of(&value.abs_diff(median).into());
            let moment = weight.times(&distance);
            squares.add_product(&moment, &distance);
            let side = if value < median { &mut fall } else { &mut rise };
            side.add(&moment);
        }
        let offset = rise.excess_over(&fall).over(self.weight());
        squares.over(self.weight()).excess_over(&offset.times(&offset))
    }

    /// The chance of the values at these `positions`.
    pub fn within(&self, positions: Range<usize>) -> N {
        Sum::of(&self.weights[positions]).over(self.weight())
    }

    /// The chance of the values from `position` on.
    pub fn at_least(&self, position: usize) -> N {
        self.from[position].over(self.weight())
    }

    /// The positions that are left without the longest tails of a chance below `tail`.
    pub fn between_tails(&self, tail: &N) -> Range<usize> {
        let tail = tail.times(self.weight());
        let start = self.before[1..].partition_point(|before| *before < tail);
        start..self.from.partition_point(|from| *from >= tail)
    }

    /// The weights below, at and above each of the ascending `values`.
    pub fn around<'a>(&'a self, values: &'a [i128]) -> impl Iterator<Item = Around<&'a N>> {
        let mut index = 0;
        values.iter().map(move |value| {
            index += self.values[index..].iter().take_while(|own| *own < value).count();
            let below = &self.before[index];
            if self.values.get(index) == Some(value) {
                Around { below, equal: &self.weights[index], above: &self.from[index + 1] }
            } else {
                Around { below, equal: &self.zero, above: &self.from[index] }
            }
        })
    }
}

fn running_totals<'a, N: Number + 'a>(weights: impl Iterator<Item = &'a N>) -> Vec<N> {
    let (mut totals, mut sum) = (vec![N::ZERO], Sum::ZERO);
    for weight in weights {
        sum.add(weight);
        totals.push(sum.total.clone());
    }
    totals
}
