//! The bulk of a distribution, in steps few enough to draw.

use oddsworks_core::input::to_float;
use oddsworks_core::rows::{FARTHEST, Kind};
use oddsworks_core::study::{Finding, Outcome, Sorted};

/// Each tail that is left out holds one in this many trials.
const TAIL: u64 = 1_000;
const MAX_STEPS: u128 = 120;

#[derive(Clone, Default)]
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

        // A step holds several bins, or it would matter where their ends fall.
        let bounded = bins.iter().filter(|bin| bin.max < FARTHEST);
        let widest = bounded.map(|bin| bin.max - bin.min + 1).max()?;
        let span = last.abs_diff(bins[0].min);
        let is_wide_enough = |&size: &i128| {
            let are_few = span / (size as u128) < MAX_STEPS || bins.len() as u128 <= MAX_STEPS;
            are_few && (size % widest == 0 || size / 8 >= widest)
        };
        let mut sizes = (0..38).flat_map(|power| [1, 2, 5].map(|by| by * 10i128.pow(power)));
        let size = sizes.find(is_wide_enough)?;

        let mut starts = Vec::from_iter(bins.iter().map(|bin| bin.min.div_euclid(size) * size));
        starts.dedup();
        let tail = |value: i128| 1.0 - sorted.below(value) as f64 / sorted.trials as f64;
        let step = |start: i128| Step {
            value: start as f64 * unit,
            share: tail(start) - tail(start.saturating_add(size)),
            tail: tail(start),
        };
        let width = (size > 1).then_some(size as f64 * unit);
        Some(Self { steps: starts.into_iter().map(step).collect(), width })
    }
}
