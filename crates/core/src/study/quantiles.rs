//! The rows that come from a histogram.

use dashu_ratio::RBig;

use super::sorted::Sorted;
use crate::engine::{Bin, Counts, Histogram};
use crate::input::to_float;
use crate::rows::{Axis, Kind, Rows, SCENARIO_TRIALS};
use crate::stats::{Estimate, quantile_p_value, quantile_ranks};

pub struct Quantile<'a> {
    sorted: Sorted,
    axis: &'a Axis,
    unit: RBig,
    level: f64,
    /// For the end of a range, whose values are noisy estimates themselves.
    noise: Option<Noise>,
}

/// The scenarios' rates spread wider than their chances, by the noise of their own trials. On
/// Anscombe's arcsine scale that noise has one variance, so it can be taken out of the total.
struct Noise {
    mean: f64,
    /// The share of each distance from the mean that is not noise.
    kept: f64,
}

impl Noise {
    const TRIALS: f64 = SCENARIO_TRIALS as f64;

    fn of(histogram: &Histogram) -> Self {
        let count: f64 = histogram.bins().map(|bin| bin.trials as f64).sum();
        let average = |of: &dyn Fn(f64) -> f64| {
            let term =
                |bin: Bin| bin.trials as f64 * of(Self::angle(bin.min as f64 / Self::TRIALS));
            histogram.bins().map(term).sum::<f64>() / count
        };
        let mean = average(&|angle| angle);
        let variance = average(&|angle| (angle - mean).powi(2));
        Self { mean, kept: (1.0 - 1.0 / (4.0 * Self::TRIALS + 2.0) / variance).max(0.0).sqrt() }
    }

    fn angle(rate: f64) -> f64 {
        libm::asin(((rate * Self::TRIALS + 0.375) / (Self::TRIALS + 0.75)).sqrt())
    }

    fn removed(&self, rate: f64) -> f64 {
        let angle = self.mean + self.kept * (Self::angle(rate) - self.mean);
        let hits = libm::sin(angle).powi(2) * (Self::TRIALS + 0.75) - 0.375;
        // Rounding must not move a certainty.
        (hits * 1e6).round() / 1e6 / Self::TRIALS
    }

    /// The correction is approximate, so the interval allows for half of it, and for one hit.
    fn corrected(&self, raw: Estimate) -> Estimate {
        let value = self.removed(raw.value);
        let doubt = (value - raw.value).abs() / 2.0 + 1.0 / Self::TRIALS;
        let low = if raw.low > 0.0 { (self.removed(raw.low) - doubt).max(0.0) } else { 0.0 };
        let high = if raw.high < 1.0 { (self.removed(raw.high) + doubt).min(1.0) } else { 1.0 };
        Estimate { value, low, high, ..raw }
    }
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
        Some(Self { sorted: Sorted::of(histogram), axis, unit: axis.unit(), level, noise })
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
        let raw = Estimate { value: value.max(low).min(high), std_error: f64::NAN, low, high };
        self.noise.as_ref().map_or(raw, |noise| noise.corrected(raw))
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
