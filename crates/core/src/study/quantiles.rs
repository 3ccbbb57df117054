//! The rows that come from a histogram.

use super::noise::Noise;
use super::sorted::Sorted;
use crate::engine::{Bin, Counts, Histogram};
use crate::rows::{Axis, Kind, Rows};
use crate::stats::{Estimate, quantile_p_value, quantile_ranks};

pub struct Quantile<'a> {
    sorted: Sorted,
    axis: &'a Axis,
    level: f64,
    /// For the end of a range, whose values are noisy estimates themselves.
    noise: Option<Noise>,
}

impl<'a> Quantile<'a> {
    /// Returns `None` for a chance or a mean. A range holds its chance at `confidence`.
    pub fn of(kind: Kind, rows: &'a Rows, counts: &Counts, confidence: f64) -> Option<Self> {
        let (level, position) = match kind {
            Kind::Chance | Kind::Rare { .. } | Kind::Other { .. } | Kind::Mean(_) => return None,
            Kind::Quantile { level, histogram } => (level, histogram),
            Kind::RangeEnd { is_high: false, histogram } => ((1.0 - confidence) / 2.0, histogram),
            Kind::RangeEnd { is_high: true, histogram } => (confidence.midpoint(1.0), histogram),
        };
        let axis = rows.axes().nth(position)?;
        let empty = Histogram::default();
        let histogram = counts.histograms.get(position).unwrap_or(&empty);
        let noise = matches!(kind, Kind::RangeEnd { .. }).then(|| Noise::of(histogram));
        Some(Self { sorted: Sorted::of(histogram), axis, level, noise })
    }

    /// An end is infinite where the trials are too few to bound it. There is no standard error.
    pub fn estimate(&self, error_rate: f64) -> Estimate {
        let Self { sorted, axis, level, .. } = self;
        // A tenth of ten trials is one, even where the product is rounded up.
        let rank = (level * sorted.trials as f64 * (1.0 - 2.0 * f64::EPSILON)).ceil() as u64;
        let Some(middle) = sorted.value_at(rank, axis) else { return Estimate::NONE };
        let [low, high] = sorted.interval(quantile_ranks(*level, sorted.trials, error_rate), axis);
        let low = low.map_or(f64::NEG_INFINITY, |low| axis.value(low));
        let high = high.map_or(f64::INFINITY, |high| axis.value(high));
        let raw = Estimate { value: middle.max(low).min(high), std_error: f64::NAN, low, high };
        self.noise.as_ref().map_or(raw, |noise| noise.corrected(raw, *level))
    }

    /// Only the bins that lie wholly on one side of `exact` count against it.
    pub fn p_value(&self, exact: f64) -> f64 {
        let Sorted { trials, by_min, by_max } = &self.sorted;
        let count = |bins: &[(Bin, u64)], is_early: &dyn Fn(&Bin) -> bool| {
            bins[..bins.partition_point(|(bin, _)| is_early(bin))].last().map_or(0, |last| last.1)
        };
        let below = count(by_max, &|bin| self.axis.value(bin.max) < exact);
        let above = trials - count(by_min, &|bin| self.axis.value(bin.min) <= exact);
        quantile_p_value(self.level, *trials, below, above)
    }
}
