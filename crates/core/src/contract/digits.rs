//! Which digits of a solver's floats are right, and a second solve for the rows that keep too few.
//!
//! Floats lose digits in three ways: a long sum drifts, a difference cancels, and a product underflows.

use dashu_ratio::RBig;

use super::{Exact, Setup};
use crate::input::{from_float, to_float};
use crate::number::Number;
use crate::text::{rounded, rounded_fraction};
use crate::wide::Wide;

/// Every row should have this many right digits.
pub const DIGITS: usize = 10;
/// Those that a solver keeps unless it says otherwise.
pub const USUAL_DIGITS: usize = 13;
const WIDE_SECONDS: f64 = 6.0;
/// Fractions get so many times as long as the floats took, within these limits.
const FRACTION_FACTOR: f64 = 100.0;
const FRACTION_SECONDS: [f64; 2] = [0.01, 2.0];

/// The digits of `value` that an `error` leaves.
fn surviving(value: f64, error: f64) -> usize {
    (libm::log10(value.abs() / error) + 1e-6).clamp(0.0, 17.0) as usize
}

/// `value` without the digits that an `error` reaches.
pub fn without_noise(value: f64, error: f64) -> f64 {
    match surviving(value, error) {
        0 => 0.0,
        digits => rounded(value, digits).parse().unwrap_or(value),
    }
}

impl Exact<f64> {
    /// How far the value of a `row` may be from the truth.
    #[doc(hidden)]
    pub fn error(&self, row: usize) -> f64 {
        let size = self.sizes.get(&row).copied().unwrap_or(0.0);
        size.max(self.values[row].unwrap_or(0.0).abs())
            / libm::exp10(self.digits.min(12) as f64 + 1.0)
    }

    /// The value of a `row`, which may be too small for a float.
    #[doc(hidden)]
    pub fn fraction(&self, row: usize) -> Option<RBig> {
        self.fractions.get(&row).cloned().or(self.values[row].map(from_float))
    }

    /// The value of a `row` in decimals, all of which are right. It is empty if there is none.
    #[doc(hidden)]
    pub fn text(&self, row: usize) -> String {
        match (self.fractions.get(&row), self.values.get(row).copied().flatten()) {
            (Some(fraction), _) => rounded_fraction(fraction, self.digits),
            (None, value) => value.map(|value| rounded(value, self.digits)).unwrap_or_default(),
        }
    }

    /// Solves the game again for the rows that have too few right digits, as far as that is quick.
    pub(crate) fn corrected(mut self, setup: &Setup) -> Self {
        if self.fault.is_none() {
            self.correct_underflow(setup);
            self.correct_cancellation(setup);
        }
        self
    }

    /// A row that wider floats cannot give has no value.
    fn correct_underflow(&mut self, setup: &Setup) {
        let is_doubtful = |&row: &usize| match self.values[row] {
            None => self.has_underflow,
            Some(value) => value.is_tiny() || value == 0.0 && self.has_unsure_zeros,
        };
        let doubtful = Vec::from_iter((0..self.values.len()).filter(is_doubtful));
        if doubtful.is_empty() {
            return;
        }
        let wide = setup.solve_within::<Wide>(WIDE_SECONDS);
        self.digits = self.digits.min(wide.digits);
        for row in doubtful {
            match wide.values[row]
                .map(|value| value.exact())
                .filter(|value| to_float(value).is_finite())
            {
                Some(value) => self.set(row, value),
                None if wide.is_endless && self.values[row] == Some(0.0) => {}
                None => {
                    self.values[row] = None;
                    self.reach.beyond.get_or_insert("chances below 10^-290");
                }
            }
        }
        self.sizes.extend(wide.sizes);
    }

    /// A row that fractions cannot give keeps the digits that survive.
    fn correct_cancellation(&mut self, setup: &Setup) {
        let rows = Vec::from_iter(self.sizes.keys().copied());
        let is_rough = |&row: &usize| {
            let error = self.error(row);
            error > 0.0 && self.values[row].is_some_and(|value| surviving(value, error) < DIGITS)
        };
        let seconds =
            (FRACTION_FACTOR * self.reach.seconds).clamp(FRACTION_SECONDS[0], FRACTION_SECONDS[1]);
        let mut exact =
            rows.iter().any(is_rough).then(|| setup.solve_within::<RBig>(seconds).values);
        for row in rows {
            if let Some(fraction) = exact.as_mut().and_then(|exact| exact[row].take()) {
                self.sizes.remove(&row);
                self.set(row, fraction);
            } else if let Some(value) =
                self.values[row].filter(|&it| surviving(it, self.error(row)) < self.digits)
            {
                self.fractions.remove(&row);
                self.values[row] = Some(without_noise(value, self.error(row)));
            }
        }
    }

    fn set(&mut self, row: usize, value: RBig) {
        self.values[row] = Some(to_float(&value));
        self.fractions.insert(row, value);
        self.reach.solves_some = true;
    }
}
