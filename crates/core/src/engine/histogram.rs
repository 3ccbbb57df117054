//! How often each value came up, for percentiles. It needs no guess at their range.
//!
//! Values are kept exactly until there are more than `MAX_BINS` different ones. From then on they
//! keep as many leading bits as leave that many bins, which is a log-linear histogram. The result
//! depends only on the values, and not on their order or on how the trials were divided.

use serde::{Deserialize, Serialize};

pub const MAX_BINS: usize = 4_096;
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

    /// Adds some values, each with its trials.
    pub(crate) fn add_values(&mut self, values: impl IntoIterator<Item = (i128, u64)>) {
        self.bins.extend(values);
        *self = std::mem::take(self).compacted();
    }

    /// Returns the bins in no particular order.
    pub fn bins(&self) -> impl Iterator<Item = Bin> {
        let bins = self.bins.iter().map(|&(end, trials)| self.bin(end, trials));
        bins.chain(self.ranges.iter().copied())
    }

    /// The bin that `value` falls in, with so many `trials`.
    pub(crate) fn bin(&self, value: i128, trials: u64) -> Bin {
        let dropped = dropped_bits(value, self.bits);
        Bin { min: value & !dropped, max: value | dropped, trials }
    }

    pub(crate) fn bits(&self) -> u32 {
        self.bits
    }

    /// Sorts the bins, and joins them until they are few enough.
    fn compacted(mut self) -> Self {
        self.bins.sort_by_key(|&(value, _)| value);
        // Each further bit tells some more neighbours apart, and so makes that many more bins.
        let mut gains = [0; ALL_BITS as usize + 1];
        for pair in self.bins.windows(2).filter(|pair| pair[0].0 != pair[1].0) {
            gains[shared_bits(pair[0].0, pair[1].0) as usize] += 1;
        }
        let mut bins = 1;
        let fitting = gains.iter().take_while(|&gain| {
            bins += gain;
            bins <= MAX_BINS
        });
        self.bits = self.bits.min(fitting.count() as u32);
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

/// The number of bits in `value`. A negative value is the mirror image of its complement.
fn length(value: i128) -> u32 {
    i128::BITS - (value ^ (value >> 127)).leading_zeros()
}

/// The leading bits in which two values agree. They have none if their signs or lengths differ.
fn shared_bits(a: i128, b: i128) -> u32 {
    length(a).saturating_sub(i128::BITS - (a ^ b).leading_zeros())
}

/// A mask of what follows the leading `bits`.
fn dropped_bits(value: i128, bits: u32) -> i128 {
    (1 << length(value).saturating_sub(bits).min(126)) - 1
}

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
        Histogram::of_bins(values.iter().map(|&value| Bin { min: value, max: value, trials: 1 }))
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
            let bins_with = |bits| values.chunk_by(|&a, &b| truncated(a, bits) == truncated(b, bits)).count();
            prop_assert!(sum.bins().count() <= MAX_BINS);
            prop_assert!(sum.bits == ALL_BITS || bins_with(sum.bits + 1) > MAX_BINS);
            for Bin { min, max, trials } in sum.bins() {
                prop_assert_eq!(below(max + 1) - below(min), trials);
                prop_assert!((max - min) * 100 <= min.abs());
            }
        }
    }
}
