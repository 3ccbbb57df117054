//! The rows that come from a histogram.

use dashu_ratio::RBig;

use super::sorted::Sorted;
use crate::engine::{Bin, Counts, Histogram};
use crate::input::to_float;
use crate::rows::{Axis, Kind, Rows};
use crate::stats::{Estimate, quantile_p_value, quantile_ranks};

pub struct Quantile<'a> {
    sorted: Sorted,
    axis: &'a Axis,
    unit: RBig,
    level: f64,
}

impl<'a> Quantile<'a> {
    /// Returns `None` for a chance or a mean.
    pub fn of(kind: Kind, rows: &'a Rows, counts: &Counts) -> Option<Self> {
        let Kind::Quantile { level, histogram } = kind else { return None };
        let axis = rows.axes().nth(histogram)?;
        let sorted = Sorted::of(counts.histograms.get(histogram).unwrap_or(&Histogram::default()));
        Some(Self { sorted, axis, unit: axis.unit(), level })
    }

    fn value(&self, steps: i128) -> f64 {
        to_float(&(&self.unit * RBig::from(steps)))
    }

    /// An end is infinite where the trials are too few to bound it. There is no standard error.
    pub fn estimate(&self, error_rate: f64) -> Estimate {
        let Self { sorted, axis, level, .. } = self;
        // A tenth of ten trials is one, even where the product is rounded up.
        let rank = (level * sorted.trials as f64 * (1.0 - 2.0 * f64::EPSILON)).ceil() as u64;
        let bin = Sorted::at(&sorted.by_min, rank);
        let [low, high] = sorted.interval(quantile_ranks(*level, sorted.trials, error_rate), axis);
        let low = low.map_or(f64::NEG_INFINITY, |low| self.value(low));
        let high = high.map_or(f64::INFINITY, |high| self.value(high));
        let value = bin.map_or(f64::NAN, |bin| self.value(bin.min.midpoint(bin.max)));
        Estimate { value: value.max(low).min(high), std_error: f64::NAN, low, high }
    }

    /// Only the bins that lie wholly on one side of `exact` count against it.
    pub fn p_value(&self, exact: f64) -> f64 {
        let Sorted { trials, by_min, by_max } = &self.sorted;
        let count = |bins: &[(Bin, u64)], is_early: &dyn Fn(&Bin) -> bool| {
            bins[..bins.partition_point(|(bin, _)| is_early(bin))].last().map_or(0, |last| last.1)
        };
        let below = count(by_max, &|bin| self.value(bin.max) < exact);
        let above = trials - count(by_min, &|bin| self.value(bin.min) <= exact);
        quantile_p_value(self.level, *trials, below, above)
    }
}
