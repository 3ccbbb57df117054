//! Where a game counts what happens.

use std::sync::Arc;

use crate::engine::{Counts, RealSums};
use crate::error::Error;
use crate::rows::{Chances, Handle, Layout, Means, Recorder, tails};

/// What has happened in the trials of a [`Batch`](super::Batch).
///
/// `row` counts within a metric, in the order of its [`Labels`](crate::rows::Labels), and a method panics
/// if there is no such row. Counting a metric that the config did not ask for does nothing.
#[derive(Debug)]
pub struct Scores {
    layout: Arc<Layout>,
    counts: Counts,
    /// One for each of the layout's `cuts`.
    distributions: Vec<Recorder>,
    pub(super) fault: Option<Error>,
}

impl Scores {
    pub(super) fn new(layout: &Arc<Layout>) -> Self {
        Self {
            layout: layout.clone(),
            counts: Counts::new(layout.rows.counts()),
            distributions: layout.cuts.iter().map(|cuts| Recorder::new(&cuts.cuts)).collect(),
            fault: None,
        }
    }

    /// Notes that a row's event happened in this trial. Call it at most once a trial for each row.
    #[inline]
    pub fn hit(&mut self, metric: impl Handle<Chances>, row: usize) {
        self.add_hits(metric.resolve(&self.layout), row, 1);
    }

    /// Notes a row's value in this trial. Call it once a trial for each row.
    #[inline]
    pub fn record(&mut self, metric: impl Handle<Means>, row: usize, value: i32) {
        self.add_value(metric.resolve(&self.layout), row, value.into(), 1);
    }

    /// Notes that `trials` had this `value`.
    #[inline]
    #[doc(hidden)]
    pub fn add_value(&mut self, metric: Means, row: usize, value: i128, trials: u64) {
        self.add_to_distribution(metric, row, value, trials);
        if let Some(rows) = metric.rows {
            let sum = value * i128::from(trials);
            self.counts.add_values(rows.at(row), sum, sum * value);
        }
    }

    /// The same for its distribution alone. The value of a double is its code.
    #[inline]
    #[doc(hidden)]
    pub fn add_to_distribution(&mut self, metric: Means, row: usize, value: i128, trials: u64) {
        if let Some(distribution) = metric.distribution {
            self.distributions[distribution.at(row)].add(value, trials);
        }
    }

    #[doc(hidden)]
    pub fn add_real_sums(&mut self, metric: Means, row: usize, sums: &RealSums) {
        if let Some(rows) = metric.rows {
            self.counts.add_reals(rows.at(row), sums);
        }
    }

    /// Notes that a condition held in so many `trials`, which alone its rows have counted.
    #[doc(hidden)]
    pub fn add_held(&mut self, condition: usize, trials: u64) {
        self.counts.add_held(condition, trials);
    }

    /// Notes the `sum` of some trials' values and of their `squares`, for a mean alone.
    #[doc(hidden)]
    pub fn add_sums(&mut self, metric: Means, row: usize, sum: i128, squares: i128) {
        if let Some(rows) = metric.rows {
            self.counts.add_values(rows.at(row), sum, squares);
        }
    }

    #[inline]
    #[doc(hidden)]
    pub fn add_hits(&mut self, metric: Chances, row: usize, hits: u64) {
        if let Some(rows) = metric.0 {
            self.counts.add_hits(rows.at(row), hits);
        }
    }

    pub(super) fn add_to_histogram(&mut self, histogram: usize, value: i128) {
        self.distributions[histogram].add(value, 1);
    }

    /// Ends the run with `fault`. Nothing that this batch has counted is kept.
    pub fn fail(&mut self, fault: Error) {
        self.fault.get_or_insert(fault);
    }

    pub(super) fn into_counts(mut self) -> Counts {
        for (cuts, recorder) in self.layout.cuts.iter().zip(self.distributions) {
            let (buckets, histogram) = recorder.finish();
            for (row, hits) in cuts.rows(&buckets, &tails(&buckets, |a, b| a + b)) {
                self.counts.add_hits(row, hits.copied().unwrap_or(0));
            }
            self.counts.histograms.push(histogram);
        }
        self.counts
    }
}
