//! Sizes the rows of a mean, from bounds on its values and a few trials on a stream of their own.

use oddsworks_core::rows::Spread;
use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::Expr;

/// A sample has this many trials, or fewer if they would take more than so many steps.
const SAMPLE_TRIALS: usize = 4_096;
const SAMPLE_STEPS: f64 = 3e7;
/// A value at an end of the sample is taken for the true end if it came up this often.
const MIN_REPEATS: usize = 8;

/// The trials of a sample, where each takes so many `steps`.
pub fn sample_size(steps: f64) -> usize {
    ((SAMPLE_STEPS / steps) as usize).clamp(64, SAMPLE_TRIALS)
}

/// Where nearly all values lie, by the ascending ones that were `seen`.
pub fn bulk(bounds: Bounds, seen: &[i64]) -> Option<Bounds> {
    let median = i128::from(*seen.get(seen.len() / 2)?);
    let end = |end: i64| {
        let is_true_end = seen.iter().filter(|&&value| value == end).count() >= MIN_REPEATS;
        let end = i128::from(end);
        bounds.clamp(if is_true_end { end } else { end + (end - median) / 2 })
    };
    Some(Bounds { min: end(seen[0]), max: end(seen[seen.len() - 1]) })
}

/// `bounds` hold every value, and `reached` stands in for their open ends. `scale` is how far one
/// rare draw can move a value.
pub fn spread(bounds: Bounds, reached: Bounds, bulk: Bounds, scale: f64) -> Spread {
    let reached = reached.hull(bulk);
    let min = if bounds.is_open_below() { reached.min.min(bounds.max) } else { bounds.min };
    let max = if bounds.is_open_above() { reached.max.max(min) } else { bounds.max };
    let scale = if bounds.is_finite() { scale.min((max - min) as f64) } else { scale };
    let spread = Spread::between(min, max).bulk(bulk.min, bulk.max).scale(scale);
    spread.unbounded(bounds.is_open_below(), bounds.is_open_above())
}

/// The scale of dice notation. A few rare faces can meet, and a chain of explosions can go on.
pub fn scale_of_roll(roll: &Expr) -> f64 {
    3.0 * roll.jump()
}
