//! Integer counts, which add up the same in any order.

use serde::{Deserialize, Serialize};

use super::{Histogram, Weights};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// For each row, the hits of a chance or the sum of the values of a mean.
    sums: Vec<i128>,
    /// For each row up to the last mean, the sum of the squared values. It stops at the largest
    /// number, and the mean then has no interval.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    squares: Vec<i128>,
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

    pub fn add(&mut self, other: &Self) {
        for (ours, theirs) in [(&mut self.sums, &other.sums), (&mut self.squares, &other.squares)] {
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

    pub fn squares(&self, row: usize) -> i128 {
        self.squares.get(row).copied().unwrap_or(0)
    }
}
