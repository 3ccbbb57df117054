//! The sums of real values, kept so that they add up the same in any order.
//!
//! A game rounds the values of a few trials to 50 bits of the largest of them, and adds those up as
//! whole numbers. Nothing rounds after that.

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use serde::{Deserialize, Serialize};

use crate::stats::{Bounds, Moments};

/// The bits of the squares in `Moments`.
const SQUARE_BITS: usize = 124;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RealSums {
    /// The values are in steps of 2 to this power.
    exponent: i32,
    sum: IBig,
    squares: IBig,
}

impl RealSums {
    pub fn new(exponent: i32, [sum, squares]: [i128; 2]) -> Self {
        Self { exponent, sum: sum.into(), squares: squares.into() }
    }

    pub fn add(&mut self, other: &Self) {
        let exponent = self.exponent.min(other.exponent);
        let [ours, theirs] = [self.exponent, other.exponent].map(|it| (it - exponent) as usize);
        self.sum = (&self.sum << ours) + (&other.sum << theirs);
        self.squares = (&self.squares << (2 * ours)) + (&other.squares << (2 * theirs));
        self.exponent = exponent;
    }

    /// The moments of so many `trials` in a unit in which they fit, and the `bounds` in that unit.
    pub fn moments(&self, trials: u64, bounds: Bounds) -> (Moments, Bounds) {
        let shift = self.squares.bit_len().saturating_sub(SQUARE_BITS).div_ceil(2);
        // The variance is a small difference of large terms, so it is taken before any bit is dropped.
        let spread = (&self.squares * trials - self.sum.sqr()) >> (2 * shift);
        let sum = &self.sum >> shift;
        let squares = (spread + sum.sqr() + (trials - 1)) / trials;
        let [sum, squares] = [sum, squares].map(|it| it.try_into().unwrap_or(i128::MAX));
        let unit = libm::scalbn(1.0, self.exponent + shift as i32);
        let in_steps = |value: f64| (value / unit).clamp(f64::MIN, f64::MAX);
        let (min, max) = (bounds.min.map(in_steps), bounds.max.map(in_steps));
        let bounds = Bounds { scale: in_steps(bounds.scale), min, max, unit, ..bounds };
        (Moments { trials, sum, squares }, bounds)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const ANY: Bounds = Bounds { scale: 1.0, min: None, max: None, unit: 1.0, has_variance: true };

    fn total(values: &[(i32, i64)]) -> RealSums {
        let one = |&(exponent, value): &(i32, i64)| {
            RealSums::new(exponent, [1, 2].map(|power| i128::from(value).pow(power)))
        };
        let mut total = one(&values[0]);
        values[1..].iter().for_each(|value| total.add(&one(value)));
        total
    }

    proptest! {
        #![proptest_config(crate::testing::cases(200))]

        #[test]
        fn the_order_changes_nothing(
            mut values in prop::collection::vec((-300..100, -1i64 << 52..1 << 52), 1..20),
        ) {
            let before = total(&values);
            values.sort_unstable();
            prop_assert_eq!(total(&values), before);
        }
    }

    #[test]
    fn a_small_variance_survives_a_large_mean_and_many_trials() {
        let mut sums = total(&[(-2, (1 << 52) - 1), (-2, (1 << 52) - 3)]);
        (0..39).for_each(|_| sums.add(&sums.clone()));
        let (moments, Bounds { unit, .. }) = sums.moments(1 << 40, ANY);
        assert_eq!(moments.mean() * unit, (1u64 << 50) as f64 - 0.5);
        assert!((moments.variance() * unit * unit * 16.0 - 1.0).abs() < 1e-5);
    }
}
