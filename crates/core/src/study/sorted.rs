//! Order statistics from a histogram.

use crate::double::encode;
use crate::engine::{Bin, Histogram};
use crate::rows::{Axis, FARTHEST};

/// A histogram's trials in order. Bins may overlap, so they are ordered by each of their ends.
pub struct Sorted {
    pub trials: u64,
    /// Each bin, with the trials in it and in those before it.
    pub by_min: Vec<(Bin, u64)>,
    pub by_max: Vec<(Bin, u64)>,
}

impl Sorted {
    pub fn of(histogram: &Histogram) -> Self {
        let by = |end: fn(&Bin) -> i128| {
            let mut bins = Vec::from_iter(histogram.bins());
            bins.sort_by_key(end);
            let mut so_far = 0;
            Vec::from_iter(bins.into_iter().map(|bin| {
                so_far += bin.trials;
                (bin, so_far)
            }))
        };
        let trials = histogram.bins().map(|bin| bin.trials).sum();
        Self { trials, by_min: by(|bin| bin.min), by_max: by(|bin| bin.max) }
    }

    /// The bin of the trial at `rank`, from 1.
    pub fn at(bins: &[(Bin, u64)], rank: u64) -> Option<Bin> {
        let found = bins.get(bins.partition_point(|&(_, so_far)| so_far < rank));
        found.filter(|_| rank > 0).map(|&(bin, _)| bin)
    }

    /// The value of the trial at `rank`, as far as its bin tells. Doubles are taken to fill it evenly.
    pub fn value_at(&self, rank: u64, axis: &Axis) -> Option<f64> {
        let bin = Self::at(&self.by_min, rank)?;
        if !axis.is_double {
            return Some(axis.value(bin.min.midpoint(bin.max)));
        }
        let share = ((rank - self.below(bin.min)) as f64 - 0.5) / bin.trials as f64;
        Some(axis.value(bin.min + ((bin.max - bin.min) as f64 * share) as i128))
    }

    /// The number of trials in the bins that start below `value`.
    pub fn below(&self, value: i128) -> u64 {
        let before = self.by_min.partition_point(|(bin, _)| bin.min < value);
        self.by_min[..before].last().map_or(0, |&(_, so_far)| so_far)
    }

    /// About how many doubles are below `value`, if they fill each bin evenly.
    pub fn doubles_below(&self, value: f64) -> f64 {
        let code = i128::from(encode(value));
        let started = self.below(code);
        let beyond = |bin: Bin| (bin.max + 1 - code).max(0) as f64 / (bin.max + 1 - bin.min) as f64;
        let last = Self::at(&self.by_min, started);
        started as f64 - last.map_or(0.0, |bin| bin.trials as f64 * beyond(bin))
    }

    /// Bounds on the values from one rank to another.
    pub fn interval(&self, [first, last]: [u64; 2], axis: &Axis) -> [Option<i128>; 2] {
        // The end of a wide bin has digits that mean nothing, so it is rounded outwards.
        let step = |bin: Bin| 10i128.pow((bin.max - bin.min).max(1).ilog10());
        let is_bounded = |bin: &Bin| !axis.is_double && bin.min > -FARTHEST && bin.max < FARTHEST;
        let low = Self::at(&self.by_min, first).map(|bin| match is_bounded(&bin) {
            true => bin.min - bin.min.rem_euclid(step(bin)),
            false => bin.min,
        });
        let high = Self::at(&self.by_max, last).map(|bin| match is_bounded(&bin) {
            true => bin.max + (-bin.max).rem_euclid(step(bin)),
            false => bin.max,
        });
        let low = low.into_iter().chain(axis.min).max().filter(|&low| low > -FARTHEST);
        let high = high.into_iter().chain(axis.max).min().filter(|&high| high < FARTHEST);
        [low, high]
    }
}
