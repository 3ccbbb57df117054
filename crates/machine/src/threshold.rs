//! Chances as the machine compares them with random bits.

use dashu_ratio::RBig;
use oddsworks_language::ir::{Formula, Site};
use rustc_hash::FxHashMap;

/// What is remembered is dropped at this size, so that memory stays flat.
const MAX_REMEMBERED: usize = 1 << 16;

/// A chance in 64 binary digits: heads is a random word below it. It may be all of 2^64.
#[derive(Clone, Copy)]
pub struct Threshold(u128);

impl Threshold {
    const ALWAYS: u128 = 1 << 64;

    pub fn of_fraction(numerator: i64, denominator: i64) -> Self {
        Self(((numerator as u128) << 64) / denominator as u128)
    }

    /// A random byte decides a toss, unless it equals this one.
    pub fn first_byte(self) -> u8 {
        (self.0 >> 56).min(255) as u8
    }

    /// For a word that starts with `byte`. The `rest` of it is drawn only where it matters.
    pub fn is_heads(self, byte: u8, rest: impl FnOnce() -> u64) -> bool {
        match byte == self.first_byte() {
            true => u128::from(u64::from(byte) << 56 | rest() >> 8) < self.0,
            false => byte < self.first_byte(),
        }
    }
}

/// The chances that have been worked out, since exact arithmetic is slow.
#[derive(Default)]
pub struct Thresholds(FxHashMap<Box<[i64]>, Option<Threshold>>);

impl Thresholds {
    /// `key` is the id of the formula's expression, and then its inputs. A fault has no threshold.
    pub fn of(&mut self, formula: &Formula, key: &[i64]) -> Option<Threshold> {
        if let Some(&threshold) = self.0.get(key) {
            return threshold;
        } else if self.0.len() == MAX_REMEMBERED {
            self.0.clear();
        }
        let threshold = formula.chance(&key[1..], Site::default()).ok().map(|chance| {
            let digits = (chance * RBig::from(Threshold::ALWAYS)).floor();
            Threshold(digits.try_into().expect("a chance"))
        });
        self.0.insert(key.into(), threshold);
        threshold
    }
}
