//! Where a game counts what happens.

use std::sync::Arc;

use super::{Chances, Distribution, Handle, Histogram, Layout, Means};
use crate::engine::Counts;

/// What has happened in the trials of a [`Batch`](crate::Batch).
///
/// `row` counts within a metric, in the order of its [`Labels`](crate::Labels), and a method panics
/// if there is no such row. Counting a metric that the config did not ask for does nothing.
#[derive(Debug)]
pub struct Scores {
    layout: Arc<Layout>,
    counts: Counts,
    /// By distribution, then by row of its mean.
    histograms: Vec<Vec<Histogram>>,
}

impl Scores {
    pub(super) fn new(layout: &Arc<Layout>) -> Self {
        let histograms =
            |each: &Distribution| each.axes.iter().map(|axis| Histogram::new(&axis.cuts)).collect();
        Self {
            layout: layout.clone(),
            counts: Counts::new(layout.counts()),
            histograms: layout.distributions().iter().map(histograms).collect(),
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
    pub(crate) fn add_value(&mut self, metric: Means, row: usize, value: i128, trials: u64) {
        if let Some(histogram) = self.histogram(metric, row) {
            histogram.add(value, trials);
        }
        if metric.rows.is_some() {
            let sum = value * i128::from(trials);
            self.add_moments(metric, row, sum, sum * value);
        }
    }

    /// Present if the distribution is measured.
    #[inline]
    pub(crate) fn histogram(&mut self, metric: Means, row: usize) -> Option<&mut Histogram> {
        metric.distribution.map(|position| &mut self.histograms[position][row])
    }

    #[inline]
    pub(crate) fn add_hits(&mut self, metric: Chances, row: usize, hits: u64) {
        if let Some(rows) = metric.0 {
            self.counts.add_hits(rows.at(row), hits);
        }
    }

    /// Adds the sum of some trials' values, and of their squares. Their `histogram` must get them too.
    #[inline]
    pub(crate) fn add_moments(&mut self, metric: Means, row: usize, sum: i128, squares: i128) {
        if let Some(rows) = metric.rows {
            self.counts.add_values(rows.at(row), sum, squares);
        }
    }

    pub(super) fn into_counts(mut self) -> Counts {
        for (distribution, histograms) in self.layout.distributions().iter().zip(&self.histograms) {
            for (row, histogram) in histograms.iter().enumerate() {
                distribution.count(row, &histogram.buckets, &mut self.counts);
            }
        }
        self.counts
    }
}
