//! Counts the values of a distribution: between its cuts, and in its histogram.
//!
//! Searching either is slow, so trials wait in a cache. A cell of it stands for all the values that
//! share a bucket and a bin, and few such ranges hold most of the trials.

use crate::engine::{Bin, Histogram, MAX_BINS};

/// The cache starts small, since most distributions have few values.
const MIN_SETS: usize = 32;
const MAX_SETS: usize = 16_384;

#[derive(Debug)]
pub struct Recorder {
    cuts: Vec<i128>,
    /// Bucket `n` counts the values that reach exactly `n` cuts.
    buckets: Vec<u64>,
    histogram: Histogram,
    /// What has left the cache, and is not yet in the histogram.
    evicted: Vec<(i128, u64)>,
    /// A set has two cells, since a cut may divide a bin.
    sets: Vec<[Cell; 2]>,
    /// The evictions since the cache last changed its size or its `bits`.
    evictions: usize,
    /// So many leading bits of a value choose its set.
    bits: u32,
}

/// The trials whose values are among the `len` from `min` on.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(32))]
struct Cell {
    min: i128,
    len: u64,
    trials: u64,
}

impl Recorder {
    /// `cuts` is ascending.
    pub(crate) fn new(cuts: &[i128]) -> Self {
        Self {
            cuts: cuts.into(),
            buckets: vec![0; cuts.len() + 1],
            histogram: Histogram::default(),
            evicted: Vec::new(),
            sets: vec![Default::default(); MIN_SETS],
            evictions: 0,
            bits: u64::BITS,
        }
    }

    /// Notes that `trials` had this `value`.
    #[inline]
    pub fn add(&mut self, value: i128, trials: u64) {
        let set = self.set_of(value as i64);
        let mut is_counted = false;
        for cell in &mut self.sets[set] {
            let holds = (value.wrapping_sub(cell.min) as u128) < cell.len.into();
            let counts = holds & !is_counted;
            cell.trials += std::hint::select_unpredictable(counts, trials, 0);
            is_counted |= holds;
        }
        if !is_counted {
            self.admit(set, value, trials);
        }
    }

    /// Any set would give the same counts. Fibonacci hashing keeps neighbouring bins apart.
    #[inline]
    fn set_of(&self, value: i64) -> usize {
        let length = ((value ^ (value >> 63)) | 1).ilog2() + 1;
        let dropped = length.saturating_sub(self.bits);
        let key = ((value >> dropped) as u64).wrapping_add(u64::from(dropped) << 20);
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - self.sets.len().trailing_zeros()))
            as usize
    }

    #[cold]
    fn admit(&mut self, set: usize, value: i128, trials: u64) {
        let (Bin { mut min, mut max, .. }, bucket) =
            (self.histogram.bin(value, trials), self.bucket(value));
        min = self.cuts[..bucket].last().map_or(min, |&cut| min.max(cut));
        max = self.cuts.get(bucket).map_or(max, |&cut| max.min(cut - 1));
        let len = u64::try_from(max - min + 1).unwrap_or(u64::MAX);

        let [newer, older] = self.sets[set];
        self.sets[set] = [Cell { min, len, trials }, newer];
        self.evict(older);
        if self.evictions > self.sets.len() && self.sets.len() < MAX_SETS {
            self.renew(2 * self.sets.len());
        }
        if self.evicted.len() >= MAX_BINS {
            self.histogram.add_values(self.evicted.drain(..));
            // Where cuts are closer than bins, they decide how wide a cell is.
            let bits = self.histogram.bits() + (1 + 8 * self.cuts.len() / MAX_BINS).ilog2();
            if bits < self.bits {
                self.bits = bits;
                self.renew(self.sets.len());
            }
        }
    }

    fn bucket(&self, value: i128) -> usize {
        self.cuts.partition_point(|&cut| cut <= value)
    }

    fn evict(&mut self, Cell { min, trials, .. }: Cell) {
        if trials > 0 {
            let bucket = self.bucket(min);
            self.buckets[bucket] += trials;
            self.evicted.push((min, trials));
            self.evictions += 1;
        }
    }

    /// Empties the cache, and gives it so many `sets`.
    fn renew(&mut self, sets: usize) {
        let old = std::mem::replace(&mut self.sets, vec![Default::default(); sets]);
        old.into_iter().flatten().for_each(|cell| self.evict(cell));
        self.evictions = 0;
    }

    /// The counts of the buckets, and the histogram.
    pub(crate) fn finish(mut self) -> (Vec<u64>, Histogram) {
        self.renew(0);
        self.histogram.add_values(self.evicted);
        (self.buckets, self.histogram)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::{RngExt, SeedableRng};

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::cases(24))]

        #[test]
        fn it_counts_as_if_there_were_no_cache(
            seed: u64,
            width in prop_oneof![3..16u32, 16..120u32],
            cuts in prop_oneof![1..40usize, 5_000..6_000usize],
        ) {
            let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
            let mut draw = || rng.random_range(-1i128 << width..1 << width) >> rng.random_range(0..4);
            let mut cuts = Vec::from_iter((0..cuts).map(|_| draw()));
            cuts.sort_unstable();
            cuts.dedup();
            let near_cuts = cuts.iter().flat_map(|cut| [(cut - 1, 1), (*cut, 2), (cut + 1, 0)]);
            let values = Vec::from_iter((0..60_000).map(|_| (draw(), 1)).chain(near_cuts));

            let (mut recorder, mut buckets) = (Recorder::new(&cuts), vec![0; cuts.len() + 1]);
            for &(value, trials) in &values {
                recorder.add(value, trials);
                buckets[cuts.partition_point(|&cut| cut <= value)] += trials;
            }
            let bins = values.iter().map(|&(value, trials)| Bin { min: value, max: value, trials });
            prop_assert_eq!(recorder.finish(), (buckets, Histogram::of_bins(bins)));
        }
    }
}
