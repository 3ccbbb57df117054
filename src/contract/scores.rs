//! Where a game counts what happens.

use super::{Chances, Layout, Means};
use crate::engine::Counts;

/// What has happened in the trials of a [`Batch`](crate::Batch).
///
/// `row` counts within a metric, in the order of its [`Labels`](crate::Labels), and a method panics
/// if there is no such row. Counting a metric that the config did not ask for does nothing.
#[derive(Debug)]
pub struct Scores {
    counts: Counts,
}

impl Scores {
    pub(super) fn new(layout: &Layout) -> Self {
        Self { counts: Counts::new(layout.rows()) }
    }

    /// Notes that a row's event happened in this trial. Call it at most once a trial for each row.
    #[inline]
    pub fn hit(&mut self, metric: Chances, row: usize) {
        self.add_hits(metric, row, 1);
    }

    /// Notes a row's value in this trial. Call it once a trial for each row.
    #[inline]
    pub fn record(&mut self, metric: Means, row: usize, value: i32) {
        self.add_moments(metric, row, value.into(), i128::from(value).pow(2));
    }

    #[inline]
    pub(crate) fn add_hits(&mut self, metric: Chances, row: usize, hits: u64) {
        if let Some(rows) = metric.0 {
            self.counts.add_hits(rows.at(row), hits);
        }
    }

    /// Adds the sum of some trials' values, and of their squares.
    #[inline]
    pub(crate) fn add_moments(&mut self, metric: Means, row: usize, sum: i128, squares: i128) {
        if let Some(rows) = metric.0 {
            self.counts.add_values(rows.at(row), sum, squares);
        }
    }

    pub(super) fn into_counts(self) -> Counts {
        self.counts
    }
}
