//! Integer counts, which add up the same in any order.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Histogram, RealSums, Weights};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// For each row, the hits of a chance or the sum of the values of a mean.
    sums: Vec<i128>,
    /// For each row up to the last mean, the sum of the squared values. It stops at the largest
    /// number, and the mean then has no interval.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    squares: Vec<i128>,
    /// By row, what stands in for both where the values are doubles, unless they were all 0.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    reals: BTreeMap<usize, RealSums>,
    /// For each condition, the trials in which it held.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    held: Vec<i128>,
    /// One histogram for each row of each mean whose distribution is measured.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub histograms: Vec<Histogram>,
    /// Those of the one row of a rare event.
    #[serde(default, skip_serializing_if = "Weights::is_empty")]
    pub weights: Weights,
}

impl Counts {
    pub fn new(rows: usize) -> Self {
        Self { sums: vec![0; rows], ..Self::default() }
    }

    pub fn rows(&self) -> usize {
        self.sums.len()
    }

    #[inline]
    pub fn add_hits(&mut self, row: usize, hits: u64) {
        self.sums[row] += i128::from(hits);
    }

    #[inline]
    pub fn add_values(&mut self, row: usize, sum: i128, squares: i128) {
        self.sums[row] += sum;
        if self.squares.len() <= row {
            self.squares.resize(row + 1, 0);
        }
        self.squares[row] = self.squares[row].saturating_add(squares);
    }

    pub fn add_reals(&mut self, row: usize, sums: &RealSums) {
        self.reals.entry(row).and_modify(|ours| ours.add(sums)).or_insert_with(|| sums.clone());
    }

    pub fn add_held(&mut self, condition: usize, trials: u64) {
        self.held.resize(self.held.len().max(condition + 1), 0);
        self.held[condition] += i128::from(trials);
    }

    pub fn add(&mut self, other: &Self) {
        other.reals.iter().for_each(|(&row, sums)| self.add_reals(row, sums));
        for (ours, theirs) in [
            (&mut self.sums, &other.sums),
            (&mut self.squares, &other.squares),
            (&mut self.held, &other.held),
        ] {
            ours.resize(ours.len().max(theirs.len()), 0);
            ours.iter_mut()
                .zip(theirs)
                .for_each(|(ours, theirs)| *ours = ours.saturating_add(*theirs));
        }
        self.weights.add(&other.weights);
        self.histograms
            .resize_with(self.histograms.len().max(other.histograms.len()), Histogram::default);
        self.histograms
            .iter_mut()
            .zip(&other.histograms)
            .for_each(|(ours, theirs)| ours.add(theirs));
    }

    /// Removes and returns the sums after the first `rows`.
    pub fn split_off(&mut self, rows: usize) -> Vec<i128> {
        self.sums.split_off(rows.min(self.sums.len()))
    }

    pub fn sum(&self, row: usize) -> i128 {
        self.sums.get(row).copied().unwrap_or(0)
    }

    pub fn reals(&self, row: usize) -> Option<&RealSums> {
        self.reals.get(&row)
    }

    /// How many of all the `trials` count for a row that is `given` a condition, or none.
    pub fn trials_given(&self, given: Option<usize>, trials: u64) -> u64 {
        given.map_or(trials, |condition| self.held.get(condition).map_or(0, |&held| held as u64))
    }

    pub fn squares(&self, row: usize) -> i128 {
        self.squares.get(row).copied().unwrap_or(0)
    }
}
