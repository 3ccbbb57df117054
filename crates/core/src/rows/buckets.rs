//! Counts values between cuts, in about the same time however many cuts there are.

/// This many slots keep the directory within the L1 cache.
const SLOTS_LOG: u32 = 12;

#[derive(Debug)]
pub struct Buckets {
    cuts: Vec<i128>,
    /// The span of the cuts is divided into slots of `1 << shift` values.
    shift: u32,
    /// The bucket of the first value in each slot.
    directory: Vec<u32>,
    /// Bucket `n` counts the values that reach exactly `n` cuts.
    pub(crate) buckets: Vec<u64>,
}

impl Buckets {
    /// `cuts` is ascending and not empty.
    pub(crate) fn new(cuts: &[i128]) -> Self {
        let span = cuts[cuts.len() - 1].abs_diff(cuts[0]);
        let shift = (u128::BITS - span.leading_zeros()).saturating_sub(SLOTS_LOG);
        let mut bucket = 0;
        let bucket_of_slot = |slot: i128| {
            let first = cuts[0] + (slot << shift);
            bucket += cuts[bucket..].iter().take_while(|&&cut| cut <= first).count();
            bucket as u32
        };
        let directory = (0..(span >> shift) as i128 + 2).map(bucket_of_slot).collect();
        Self { cuts: cuts.into(), shift, directory, buckets: vec![0; cuts.len() + 1] }
    }

    /// Notes that `trials` had this `value`.
    #[inline]
    pub fn add(&mut self, value: i128, trials: u64) {
        let bucket = self.bucket(value);
        self.buckets[bucket] += trials;
    }

    #[inline]
    fn bucket(&self, value: i128) -> usize {
        if value < self.cuts[0] {
            return 0;
        }
        let slot = (value.abs_diff(self.cuts[0]) >> self.shift).min(self.directory.len() as u128);
        match self.directory[slot as usize..] {
            [first, _, ..] if self.shift == 0 => first as usize,
            [first, next, ..] => {
                let within = &self.cuts[first as usize..next as usize];
                first as usize + within.partition_point(|&cut| cut <= value)
            }
            _ => self.cuts.len(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::cases(300))]

        #[test]
        fn a_value_lands_after_the_cuts_that_it_reaches(
            steps in prop::collection::btree_set(-300i128..300, 1..40),
            stride in prop_oneof![Just(1i128), 2i128..100, Just(1 << 100)],
        ) {
            let cuts: Vec<i128> = steps.iter().map(|step| step * stride).collect();
            let buckets = Buckets::new(&cuts);
            let near = cuts.iter().flat_map(|cut| [cut - 1, *cut, cut + 1, cut + stride / 2]);
            for value in near.chain([-(1 << 115), 1 << 115]) {
                prop_assert_eq!(buckets.bucket(value), cuts.iter().filter(|&&cut| cut <= value).count());
            }
        }
    }
}
