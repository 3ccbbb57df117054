//! The bulk of a distribution, in steps few enough to draw.

use oddsworks_core::input::to_float;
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
        let unit = to_float(&outcome.rows.axes().nth(histogram)?.unit());
        let hidden = sorted.trials / TAIL;
        let first = Sorted::at(&sorted.by_min, hidden + 1)?.min;
        let last = Sorted::at(&sorted.by_min, sorted.trials - hidden)?.min;
        let bins = sorted.by_min.iter().map(|&(bin, _)| bin);
        let bins = bins.filter(|bin| (first..=last).contains(&bin.min) && bin.min > -FARTHEST);
        let bins = Vec::from_iter(bins);

        let tail = |value: i128| 1.0 - sorted.below(value) as f64 / sorted.trials as f64;
        let step = |value: f64, from: i128, to: i128| Step {
            value,
            share: tail(from) - tail(to),
            tail: tail(from),
        };
        let bounded = bins.iter().filter(|bin| bin.max < FARTHEST);
        let widest = bounded.map(|bin| bin.max - bin.min + 1).max()? as f64;
        if widest == 1.0 && bins.len() <= MAX_STEPS {
            let steps = bins.iter().map(|bin| step(bin.min as f64 * unit, bin.min, bin.min + 1));
            return Some(Self { steps: steps.collect(), width: None });
        }

        // A step holds several bins, or it would matter where their ends fall.
        let least = (last.abs_diff(bins[0].min) as f64 / MAX_STEPS as f64).max(widest) * unit;
        let power = least.log10().floor() as i32;
        let mut widths =
            (power..power + 3).flat_map(|power| [1.0, 2.0, 5.0].map(|by| by * 10f64.powi(power)));
        let width = widths.find(|width| {
            let held = width / unit / widest;
            *width >= least && (held >= 8.0 || held.fract() == 0.0)
        })?;
        let mut numbers =
            Vec::from_iter(bins.iter().map(|bin| (bin.min as f64 * unit / width).floor()));
        numbers.dedup();
        let edge = |number: f64| (number * width / unit - 1e-6).ceil() as i128;
        let steps = numbers.into_iter().map(|at| step(at * width, edge(at), edge(at + 1.0)));
        Some(Self { steps: steps.collect(), width: Some(width) })
    }
}
