//! Values with weights, and the one operation that builds them from others.

use dashu_int::ops::Gcd;
use oddsworks_core::number::Sum;

use super::{Number, cost};
use crate::budget::{Budget, Result};

/// An array is used where it has at most this many slots for each product.
const SLOTS_PER_PRODUCT: usize = 8;

#[derive(Clone)]
pub struct Weights<N> {
    /// The values are distinct and in ascending order.
    pub values: Vec<i128>,
    pub weights: Vec<N>,
}

/// `part`, with `shift` added to its values and its weights multiplied by `factor`.
pub struct Term<'a, N> {
    pub shift: i128,
    pub factor: &'a N,
    pub part: &'a Weights<N>,
}

impl<N: Number> Weights<N> {
    pub const NONE: Self = Self { values: Vec::new(), weights: Vec::new() };

    pub fn at(value: i128, weight: N) -> Self {
        Self { values: vec![value], weights: vec![weight] }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (i128, &N)> + Clone {
        self.values.iter().copied().zip(&self.weights)
    }

    /// The words of a large weight among them.
    pub fn words(&self) -> usize {
        self.weights.get(self.len() / 2).map_or(0, N::words)
    }

    /// `value` must be greater than every value so far.
    pub fn push(&mut self, value: i128, weight: N) {
        if !weight.is_zero() {
            self.values.push(value);
            self.weights.push(weight);
        }
    }

    /// Collects values that come in any order and may repeat.
    pub fn gather(entries: impl Iterator<Item = (i128, N)>) -> Self {
        let mut entries: Vec<_> = entries.filter(|(_, weight)| !weight.is_zero()).collect();
        entries.sort_by_key(|&(value, _)| value);
        let mut gathered = Self::NONE;
        for equal in entries.chunk_by(|a, b| a.0 == b.0) {
            gathered.push(equal[0].0, Sum::of(equal.iter().map(|(_, weight)| weight)));
        }
        gathered
    }

    pub fn map(&self, change: impl Fn(i128) -> i128) -> Self {
        Self::gather(self.iter().map(|(value, weight)| (change(value), weight.clone())))
    }

    /// The sum of `terms`: in an array where their values are dense, and by sorting where not.
    pub fn mix<'a>(terms: impl Iterator<Item = Term<'a, N>>, budget: &Budget) -> Result<Self> {
        let terms: Vec<_> =
            terms.filter(|term| term.part.len() > 0 && !term.factor.is_zero()).collect();
        let Some(min) = terms.iter().map(Term::min).min() else { return Ok(Self::NONE) };
        let max = terms.iter().map(Term::max).fold(min, i128::max);
        let products: usize = terms.iter().map(|term| term.part.len()).sum();
        let middle = &terms[terms.len() / 2];
        let (words, other) = (middle.part.words(), middle.factor.words());
        if max - min >= (SLOTS_PER_PRODUCT * products) as i128 {
            cost::check_table::<N>(products, words + other)?;
            budget.pay(products as f64 * cost::sorted::<N>(words, other))?;
            return Ok(Self::gather(terms.iter().flat_map(|term| {
                term.part
                    .iter()
                    .map(|(value, weight)| (value + term.shift, weight.times(term.factor)))
            })));
        }
        let span = (max - min) as usize + 1;
        cost::check_table::<N>(span / 2, words + other)?;
        let with_gaps = terms.iter().filter(|term| term.has_gaps()).map(|term| term.part.len());
        let moves = (span + with_gaps.sum::<usize>() / 4) as f64 / 4.0;
        budget.pay(10.0 + moves + products as f64 * cost::product::<N>(words, other))?;
        let mut slots = vec![N::ZERO; span];
        for term in &terms {
            term.add_to(&mut slots[(term.min() - min) as usize..=(term.max() - min) as usize]);
        }
        let filled = (min..).zip(&slots).filter(|(_, weight)| !weight.is_zero());
        let mut values = Vec::with_capacity(slots.len().min(products));
        values.extend(filled.map(|(value, _)| value));
        slots.retain(|weight| !weight.is_zero());
        Ok(Self { values, weights: slots })
    }

    /// The distribution of the sum of two independent totals.
    pub fn plus(&self, other: &Self, budget: &Budget) -> Result<Self> {
        if self.len() < other.len() {
            return other.plus(self, budget);
        }
        Self::mix(other.iter().map(|(shift, factor)| Term { shift, factor, part: self }), budget)
    }

    /// The distribution of the sum of `times` such totals.
    pub fn repeated(mut self, times: usize, budget: &Budget) -> Result<Self> {
        if times == 1 {
            return Ok(self);
        }
        // Each further total adds at least as many values as it has, less one.
        let products = (times * times) as f64 / 2.0 * (self.len() * (self.len() - 1)) as f64;
        let bits = times as f64 * libm::log2(self.len() as f64);
        budget.foresee(products * cost::product::<N>(bits as usize / 128, self.words()))?;

        // Counted in their common step, the values are as dense as they can be.
        let min = self.values[0];
        let gaps = self.values[1..].iter().map(|value| value.abs_diff(min));
        let step = gaps.reduce(Gcd::gcd).unwrap_or(1) as i128;
        self.values.iter_mut().for_each(|value| *value = (*value - min) / step);
        let mut sum = (0..times).try_fold(Self::at(0, N::ONE), |sum, _| sum.plus(&self, budget))?;
        sum.values.iter_mut().for_each(|value| *value = min * times as i128 + step * *value);
        Ok(sum)
    }
}

impl<N: Number> Term<'_, N> {
    fn min(&self) -> i128 {
        self.part.values[0] + self.shift
    }

    fn max(&self) -> i128 {
        self.part.values[self.part.len() - 1] + self.shift
    }

    fn has_gaps(&self) -> bool {
        self.max() - self.min() >= self.part.len() as i128
    }

    /// `slots` run from the term's smallest value to its largest.
    fn add_to(&self, slots: &mut [N]) {
        if !self.has_gaps() {
            let pairs = slots.iter_mut().zip(&self.part.weights);
            return pairs.for_each(|(slot, weight)| slot.add_product(weight, self.factor));
        }
        let first = self.part.values[0];
        for (value, weight) in self.part.iter() {
            slots[(value - first) as usize].add_product(weight, self.factor);
        }
    }
}
