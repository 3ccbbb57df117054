//! How often each value came up, for percentiles. It needs no guess at their range.
//!
//! Values are kept exactly until there are more than `MAX_BINS` different ones. From then on they
//! keep as many leading bits as leave that many bins, which is a log-linear histogram. The result
//! depends only on the values, and not on their order or on how the trials were divided.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub const MAX_BINS: usize = 4_096;
/// A `Recorder` holds this many values before it drops bits, so that it seldom has to.
const MAX_RECORDED: usize = 4 * MAX_BINS;
const ALL_BITS: u32 = 127;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Histogram {
    /// The leading bits that a value keeps.
    bits: u32,
    /// The bins in ascending order, each as its end that is nearest to 0 and its number of trials.
    bins: Vec<(i128, u64)>,
    /// The trials whose values are known only to lie in a wider range.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ranges: Vec<Bin>,
}

/// The trials whose values lie from `min` to `max`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Bin {
    #[serde(rename = "least")]
    pub min: i128,
    #[serde(rename = "most")]
    pub max: i128,
    pub trials: u64,
}

impl Default for Histogram {
    fn default() -> Self {
        Self { bits: ALL_BITS, bins: Vec::new(), ranges: Vec::new() }
    }
}

impl Histogram {
    pub fn of_bins(bins: impl IntoIterator<Item = Bin>) -> Self {
        let filled = bins.into_iter().filter(|bin| bin.trials > 0);
        let (exact, ranges): (Vec<Bin>, _) = filled.partition(|bin| bin.min == bin.max);
        let bins = exact.iter().map(|bin| (bin.min, bin.trials)).collect();
        Self { bits: ALL_BITS, bins, ranges }.compacted()
    }

    pub fn add(&mut self, other: &Self) {
        let mut sum = std::mem::take(self);
        sum.bits = sum.bits.min(other.bits);
        sum.bins.extend(&other.bins);
        sum.ranges.extend(&other.ranges);
        *self = sum.compacted();
    }

    /// Returns the bins in no particular order.
    pub fn bins(&self) -> impl Iterator<Item = Bin> {
        let bin = |&(end, trials): &(i128, u64)| {
            let other_end = end ^ dropped_bits(end, self.bits);
            Bin { min: end.min(other_end), max: end.max(other_end), trials }
        };
        self.bins.iter().map(bin).chain(self.ranges.iter().copied())
    }

    /// Sorts the bins, and joins them until they are few enough.
    fn compacted(mut self) -> Self {
        self.bins.sort_by_key(|&(value, _)| value);
        let fits = |bits: &u32| {
            self.bins.chunk_by(|a, b| truncated(a.0, *bits) == truncated(b.0, *bits)).count()
                <= MAX_BINS
        };
        if !fits(&self.bits) {
            self.bits = Vec::from_iter(1..self.bits).partition_point(fits) as u32;
        }
        self.bins.iter_mut().for_each(|(value, _)| *value = truncated(*value, self.bits));
        self.bins.dedup_by(|next, bin| {
            bin.1 += if next.0 == bin.0 { next.1 } else { 0 };
            next.0 == bin.0
        });
        self.bins.shrink_to_fit();
        self.ranges.sort_unstable();
        self.ranges.dedup_by(|next, range| {
            let is_same = (next.min, next.max) == (range.min, range.max);
            range.trials += if is_same { next.trials } else { 0 };
            is_same
        });
        self
    }
}

/// Builds a histogram a value at a time.
#[derive(Debug)]
pub struct Recorder {
    bits: u32,
    bins: FxHashMap<Key, u64>,
}

/// Truncated values differ only in their high bits, which a multiplying hash would not bring down.
#[derive(Debug, PartialEq, Eq)]
struct Key(i128);

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let folded = (self.0 ^ (self.0 >> 64)) as u64;
        state.write_u64(folded ^ (folded >> 32));
    }
}

impl Default for Recorder {
    fn default() -> Self {
        Self { bits: ALL_BITS, bins: FxHashMap::default() }
    }
}

impl Recorder {
    #[inline]
    pub fn add(&mut self, value: i128, trials: u64) {
        *self.bins.entry(Key(truncated(value, self.bits))).or_default() += trials;
        if self.bins.len() > MAX_RECORDED {
            self.drop_bits();
        }
    }

    #[cold]
    fn drop_bits(&mut self) {
        let Histogram { bits, bins, .. } = std::mem::take(self).finish();
        *self = Self {
            bits,
            bins: bins.into_iter().map(|(value, trials)| (Key(value), trials)).collect(),
        };
    }

    pub fn finish(self) -> Histogram {
        let filled = self.bins.into_iter().filter(|&(_, trials)| trials > 0);
        let bins = filled.map(|(Key(value), trials)| (value, trials)).collect();
        Histogram { bits: self.bits, bins, ranges: Vec::new() }.compacted()
    }
}

/// A mask of what follows the leading `bits`. A negative value is the mirror image of its complement.
#[inline]
fn dropped_bits(value: i128, bits: u32) -> i128 {
    let length = i128::BITS - (value ^ (value >> 127)).leading_zeros();
    (1 << length.saturating_sub(bits).min(126)) - 1
}

#[inline]
fn truncated(value: i128, bits: u32) -> i128 {
    let dropped = dropped_bits(value, bits);
    if value < 0 { value | dropped } else { value & !dropped }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn of(values: &[i128]) -> Histogram {
        let mut recorder = Recorder::default();
        values.iter().for_each(|&value| recorder.add(value, 1));
        recorder.finish()
    }

    #[test]
    fn few_values_stay_exact_however_large() {
        let values = [-1 << 100, -3, 0, (1 << 100) + 1, (1 << 100) + 2];
        assert!(of(&values).bins().map(|bin| [bin.min, bin.max]).eq(values.map(|at| [at, at])));
    }

    proptest! {
        #![proptest_config(crate::testing::cases(12))]

        #[test]
        fn bins_hold_their_values_however_the_trials_are_divided(
            seed: u64,
            width in 10..60u32,
            part in 500..30_000usize,
        ) {
            let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
            let draw = |_| i128::from(rng.random_range(-1i64 << width..1 << width) >> rng.random_range(0..8));
            let mut values = Vec::from_iter((0..40_000).map(draw));
            let mut sum = Histogram::default();
            values.chunks(part).rev().for_each(|part| sum.add(&of(part)));
            prop_assert_eq!(&sum, &of(&values));

            values.sort_unstable();
            let below = |value: i128| values.partition_point(|&other| other < value) as u64;
            prop_assert!(sum.bins().count() <= MAX_BINS);
            for Bin { min, max, trials } in sum.bins() {
                prop_assert_eq!(below(max + 1) - below(min), trials);
                prop_assert!((max - min) * 100 <= min.abs());
            }
        }
    }
}
