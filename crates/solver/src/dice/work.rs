//! The cost of solving, by a formula that is the same on every machine.

use oddsworks_core::number::{Number, product_seconds, reduction_seconds};

use super::effort::Effort;

/// At most this many totals are held at once over all dice, which is about a GiB of floats.
const MAX_TOTALS: f64 = 2e7;

/// Estimated seconds on one core. The other fields come on top of `totals`.
pub struct Work {
    /// The time to find the totals, which is infinite where they would not fit in memory.
    pub totals: f64,
    pub comparisons: f64,
    pub profits: f64,
    /// The time to list the chance of each total.
    pub listing: f64,
}

impl Work {
    /// `plans` has one entry for each die.
    pub(super) fn of<N: Number>(plans: &[Effort], rolls: usize) -> Self {
        let bits = plans.iter().map(|plan| plan.bits).fold(1.0, f64::max);
        let totals: f64 = plans.iter().map(|plan| plan.totals).sum();
        let held = plans.iter().map(|plan| plan.scratch).fold(totals, f64::max);
        let weight = if N::EXACT { 2.0 + bits / 100.0 } else { 1.0 };
        let no_room = if held * weight > MAX_TOTALS { f64::INFINITY } else { 0.0 };
        let count = plans.len() as f64;
        let rolls = rolls as f64;
        let pairs = count * (count - 1.0) / 2.0;
        let match_steps = 3.0 * pairs * rolls * rolls;
        let profit_steps = 3.0 * totals * count * count;
        if !N::EXACT {
            return Self {
                totals: no_room + plans.iter().map(|plan| plan.float_seconds).sum::<f64>(),
                comparisons: totals * count * 1e-8 + match_steps * 7e-10,
                profits: totals * count * 4e-8 + profit_steps * 7e-10,
                listing: totals * 2e-8,
            };
        }
        let product = product_seconds(bits);
        Self {
            totals: no_room + plans.iter().map(|plan| plan.exact_seconds).sum::<f64>(),
            comparisons: totals * count * (3.0 + count) * product
                + match_steps * product * (2.0 + rolls * 0.02)
                + pairs * 3.0 * reduction_seconds(2.0 * bits * rolls)
                + count * count * 4.0 * reduction_seconds(bits * count.min(4.0)),
            profits: profit_steps * count * product
                + count * count * 4.0 * reduction_seconds(bits * count),
            listing: totals * 2.0 * reduction_seconds(bits),
        }
    }
}
