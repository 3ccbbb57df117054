//! What a few trials, played on a stream of their own, say about the size of a program's outputs.

use oddsworks_core::rows::Spread;

use oddsworks_language::dice::Bounds;

/// A value at an end of the sample is taken for the true end if it came up this often.
const MIN_REPEATS: usize = 8;

/// `bounds` hold every value, and `brief` those that one rare draw can reach. `seen` is ascending.
pub fn spread(bounds: Bounds, brief: Bounds, seen: &[i64]) -> Spread {
    let brief = brief.and(Bounds { min: -(1 << 50), max: 1 << 50 });
    let bulk = match (seen.first(), seen.last()) {
        (Some(&low), Some(&high)) => {
            let median = seen[seen.len() / 2];
            let end = |end: i64| {
                let is_true_end = seen.iter().filter(|&&value| value == end).count() >= MIN_REPEATS;
                bounds.clamp((if is_true_end { end } else { end + (end - median) / 2 }).into())
            };
            Bounds { min: end(low), max: end(high) }
        }
        _ => brief,
    };
    let reached = bulk.hull(brief);
    let min = if bounds.is_open_below() { reached.min.min(bounds.max) } else { bounds.min };
    let max = if bounds.is_open_above() { reached.max.max(min) } else { bounds.max };
    let spread = Spread::between(min, max).bulk(bulk.min, bulk.max);
    match bounds.is_finite() {
        true => spread,
        false => spread
            .scale(bulk.count().max(brief.count()) as f64)
            .unbounded(bounds.is_open_below(), bounds.is_open_above()),
    }
}

/// Whether a tail of the ascending values falls like a power, with at least so large an `index`.
///
/// Far out in such a tail, the gap between two quantiles grows by `ratio` to the power of the index,
/// each time that their chances fall by `ratio`. The variance is infinite from an index of 1/2.
pub fn has_power_tail(seen: &[i64], ratio: usize, index: f64) -> bool {
    let growth = libm::pow(ratio as f64, index);
    let ranks = [3, 2, 1, 0].map(|level| 8 * ratio.pow(level));
    let is_heavy = |quantiles: [i64; 4]| {
        let gaps = [0, 1, 2].map(|level| quantiles[level].abs_diff(quantiles[level + 1]) as f64);
        gaps[0] > 0.0 && gaps[1] >= growth * gaps[0] && gaps[2] >= growth * gaps[1]
    };
    seen.len() >= 2 * ranks[0]
        && (is_heavy(ranks.map(|rank| seen[rank]))
            || is_heavy(ranks.map(|rank| seen[seen.len() - rank])))
}
