//! The bulk of a distribution, in steps few enough to draw.

use oddsworks_core::engine::Bin;
use oddsworks_core::rows::{FARTHEST, Kind};
use oddsworks_core::study::{Finding, Outcome, Sorted};

/// Each tail that is left out holds one in this many trials.
const TAIL: u64 = 1_000;
const MAX_STEPS: usize = 120;

pub struct Bulk {
    /// The steps that some trial fell in, ascending.
    pub steps: Vec<Step>,
    /// The width of each step, or `None` where each is a single value.
    pub width: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub value: f64,
    /// The share of the trials in this step.
    pub share: f64,
    /// The share in this step or a later one.
    pub tail: f64,
}

impl Bulk {
    /// The distribution that `quantile` is of. It is `None` for any other row, and with no trials.
    pub fn of(outcome: &Outcome, quantile: &Finding) -> Option<Self> {
        let Kind::Quantile { histogram, .. } = quantile.estimand.kind else { return None };
        let sorted = Sorted::of(outcome.counts.histograms.get(histogram)?);
        let axis = outcome.rows.axes().nth(histogram)?;
        let hidden = sorted.trials / TAIL;
        let first = Sorted::at(&sorted.by_min, hidden + 1)?.min;
        let last = Sorted::at(&sorted.by_min, sorted.trials - hidden)?.min;
        let bins = sorted.by_min.iter().map(|&(bin, _)| bin);
        let bins = bins.filter(|bin| (first..=last).contains(&bin.min) && bin.min > -FARTHEST);
        let bins = Vec::from_iter(bins);

        let tail = |below: f64| 1.0 - below / sorted.trials as f64;
        let step = |value: f64, [from, to]: [f64; 2]| Step {
            value,
            share: tail(from) - tail(to),
            tail: tail(from),
        };
        if bins.len() <= MAX_STEPS && bins.iter().all(|bin| bin.min == bin.max) {
            let below = |bin: &Bin| [bin.min, bin.min + 1].map(|end| sorted.below(end) as f64);
            let steps = bins.iter().map(|bin| step(axis.value(bin.min), below(bin)));
            return Some(Self { steps: steps.collect(), width: None });
        }

        let bounded = bins.iter().filter(|bin| bin.max < FARTHEST);
        let widths = bounded.map(|bin| match axis.is_double {
            true => axis.value(bin.max) - axis.value(bin.min),
            false => axis.value(bin.max + 1 - bin.min),
        });
        let widest = widths.reduce(f64::max)?;
        let least = ((axis.value(last) - axis.value(bins[0].min)) / MAX_STEPS as f64).max(widest);
        let power = least.log10().floor() as i32;
        let mut widths =
            (power..power + 3).flat_map(|power| [1.0, 2.0, 5.0].map(|by| by * 10f64.powi(power)));
        // A step holds several bins of whole numbers, or it would matter where their ends fall.
        let width = widths.find(|width| {
            let held = width / widest;
            let fits = held >= 8.0 || axis.is_double || (held - held.round()).abs() < 1e-6;
            fits && *width >= least * (1.0 - 1e-6)
        })?;
        let mut numbers =
            Vec::from_iter(bins.iter().map(|bin| (axis.value(bin.min) / width).floor()));
        numbers.dedup();
        let below = |number: f64| match axis.is_double {
            true => sorted.doubles_below(number * width),
            false => sorted.below((number * width / axis.value(1) - 1e-6).ceil() as i128) as f64,
        };
        let steps = numbers.into_iter().map(|at| step(at * width, [at, at + 1.0].map(below)));
        Some(Self { steps: steps.collect(), width: Some(width) })
    }
}
