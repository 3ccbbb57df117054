//! The weights of the hits of importance sampling, kept so that they add up the same in any order.
//!
//! Each is rounded to a mantissa of 32 bits, and the mantissas are summed for each binary exponent.

use std::collections::BTreeMap;

use libm::scalbn;
use serde::{Deserialize, Serialize};

use crate::stats::Weighted;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Weights {
    by_exponent: BTreeMap<i32, Mantissas>,
    /// The hits and the trials among those that were not tilted.
    #[serde(default)]
    plain: [u64; 2],
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Mantissas {
    sum: u128,
    squares: u128,
    max: u64,
}

impl Weights {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn push(&mut self, weight: f64) {
        if weight.is_normal() {
            let (fraction, exponent) = libm::frexp(weight);
            let max = scalbn(fraction, 32).round() as u64;
            let own = Mantissas { sum: max.into(), squares: u128::from(max).pow(2), max };
            self.by_exponent.entry(exponent - 32).or_default().add(own);
        }
    }

    pub fn push_plain(&mut self, is_hit: bool) {
        self.plain = [self.plain[0] + u64::from(is_hit), self.plain[1] + 1];
    }

    pub fn add(&mut self, other: &Self) {
        self.plain = [0, 1].map(|count| self.plain[count] + other.plain[count]);
        for (&exponent, &mantissas) in &other.by_exponent {
            self.by_exponent.entry(exponent).or_default().add(mantissas);
        }
    }

    pub fn over(&self, trials: u64, is_reached: bool) -> Weighted {
        // The squares of the weights themselves could underflow.
        let (&top, &Mantissas { max, .. }) =
            self.by_exponent.last_key_value().unwrap_or((&0, &Mantissas::ZERO));
        let (mut sum, mut squares) = (0.0, 0.0);
        for (exponent, mantissas) in &self.by_exponent {
            sum += scalbn(mantissas.sum as f64, exponent - top);
            squares += scalbn(mantissas.squares as f64, 2 * (exponent - top));
        }
        Weighted {
            trials,
            mean: scalbn(sum / trials as f64, top),
            effective_trials: sum * sum / squares.max(1.0),
            largest_share: max as f64 / sum.max(1.0),
            plain: self.plain,
            is_reached,
        }
    }
}

impl Mantissas {
    const ZERO: Self = Self { sum: 0, squares: 0, max: 0 };

    fn add(&mut self, other: Self) {
        self.sum += other.sum;
        self.squares += other.squares;
        self.max = self.max.max(other.max);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Weights;

    fn of(weights: &[f64]) -> Weights {
        let mut all = Weights::default();
        weights.iter().for_each(|&weight| all.push(weight));
        all
    }

    proptest! {
        #![proptest_config(crate::testing::cases(200))]

        #[test]
        fn they_add_up_alike_in_any_order_and_at_any_scale(
            sizes in prop::collection::vec(1e-3..1e3, 2..40),
            power in -290..0,
        ) {
            let weights = Vec::from_iter(sizes.iter().map(|size| size * 10f64.powi(power)));
            let (first, second) = weights.split_at(weights.len() / 2);
            let mut joined = of(second);
            joined.add(&of(first));
            prop_assert_eq!(&joined, &of(&weights));

            let (found, sum) = (joined.over(100, true), sizes.iter().sum::<f64>());
            let squares: f64 = sizes.iter().map(|size| size * size).sum();
            let largest = sizes.iter().copied().fold(0.0, f64::max);
            for (found, expected) in [
                (found.mean, sum * 10f64.powi(power) / 100.0),
                (found.effective_trials, sum * sum / squares),
                (found.largest_share, largest / sum),
            ] {
                prop_assert!((found / expected - 1.0).abs() < 1e-9);
            }
        }
    }
}
