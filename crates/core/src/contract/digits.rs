//! Which digits of a solver's floats are right, and fractions for the rows that keep too few.
//!
//! Floats lose digits in three ways: a long sum drifts, a difference cancels, and a product underflows.

use dashu_ratio::RBig;

use super::{Exact, Setup};
use crate::input::{from_float, to_float};
use crate::number::Number;
use crate::text::{rounded, rounded_fraction};

/// Every row should have this many right digits. Work of up to `SHORT_SECONDS` drifts too little to
/// touch two more.
pub const DIGITS: usize = 10;
const SHORT_SECONDS: f64 = 0.003;
/// Fractions get this long, or after cancellation only so many times as long as the floats took.
const FRACTION_SECONDS: f64 = 3.0;
const FRACTION_FACTOR: f64 = 100.0;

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
    /// The right digits of a row that did not cancel.
    #[doc(hidden)]
    pub fn digits(&self) -> usize {
        if self.reach.seconds <= SHORT_SECONDS { DIGITS + 2 } else { DIGITS }
    }

    /// How far the value of a `row` may be from the truth.
    #[doc(hidden)]
    pub fn error(&self, row: usize) -> f64 {
        let size = self.sizes.get(&row).copied().unwrap_or(0.0);
        size.max(self.values[row].unwrap_or(0.0).abs()) / libm::exp10(self.digits() as f64 + 1.0)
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
            (Some(fraction), _) => rounded_fraction(fraction, self.digits()),
            (None, value) => value.map(|value| rounded(value, self.digits())).unwrap_or_default(),
        }
    }

    /// Solves the game again in fractions, if some rows have too few right digits and that is quick.
    /// Otherwise such a row keeps the digits that survive, or has no value.
    pub(crate) fn corrected(mut self, setup: &Setup) -> Self {
        let is_tiny =
            |value: Option<f64>| value.map_or(self.has_underflow, |value| value.is_tiny());
        let tiny = Vec::from_iter((0..self.values.len()).filter(|&row| is_tiny(self.values[row])));
        let is_rough = |&row: &usize| {
            let (value, error) = (self.values[row], self.error(row));
            error > 0.0 && value.is_some_and(|value| surviving(value, error) < DIGITS)
        };
        let rough = Vec::from_iter(self.sizes.keys().copied().filter(is_rough));
        let seconds = if tiny.is_empty() {
            FRACTION_FACTOR * self.reach.seconds.max(1e-4)
        } else {
            f64::INFINITY
        };
        let is_needed = self.fault.is_none() && tiny.len() + rough.len() > 0;
        let mut exact = if is_needed {
            setup.solve_within::<RBig>(seconds.min(FRACTION_SECONDS)).values
        } else {
            Vec::new()
        };
        for &row in tiny.iter().chain(&rough) {
            if let Some(fraction) = exact.get_mut(row).and_then(Option::take) {
                self.values[row] = Some(to_float(&fraction));
                self.sizes.remove(&row);
                self.fractions.insert(row, fraction);
            }
        }
        for row in Vec::from_iter(self.sizes.keys().copied()) {
            self.values[row] = self.values[row].map(|value| without_noise(value, self.error(row)));
        }
        for &row in tiny.iter().filter(|row| !self.fractions.contains_key(row)) {
            self.values[row] = None;
            self.reach.beyond.get_or_insert("chances below 10^-290");
        }
        if self.values.iter().all(Option::is_some) && is_needed {
            (self.reach.beyond, self.reach.help, self.reach.solves_some) = (None, None, true);
        }
        self
    }
}
