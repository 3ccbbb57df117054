//! The chances of a binomial or a Poisson count.
//!
//! Each is its neighbour's times a simple ratio, from the likeliest outwards, and their sum then scales
//! them. That works in fractions too, and keeps the digits that logarithms of factorials would lose.

use dashu_ratio::RBig;
use oddsworks_core::double::decode;
use oddsworks_core::input::{from_float, to_float};
use oddsworks_core::number::Number;
use oddsworks_language::ir::Law;

use super::values::{LOST, Outcomes};
use crate::budget::{Budget, Result, Stop, check_room};

/// A binomial with up to so many trials is followed to both its ends, so that every chance is there.
const FEW_TRIALS: i64 = 200;

/// The tails that are each below the `tolerance` are left out, and a bound on them is lost.
pub fn outcomes<N: Number>(
    law: Law,
    codes: &[i64],
    tolerance: f64,
    budget: &mut Budget,
) -> Result<Outcomes<N>> {
    let args = Vec::from_iter(codes.iter().map(|&code| from_float(decode(code))));
    let (trials, odds, mode) = match &args[..] {
        [_] if N::EXACT => return Err(Stop::Endless),
        [mean] => (None, mean.clone(), decode(codes[0]) as i64),
        [_, ways, all] if ways == all => return Ok([(decode(codes[0]) as i64, N::ONE)].into()),
        [trials, ways, all] => {
            let mode = to_float(&((trials + RBig::ONE) * ways / all).floor().into());
            (Some(decode(codes[0]) as i64), ways / (all - ways), mode as i64)
        }
        _ => unreachable!("{law:?} is no count"),
    };
    if odds.is_zero() {
        return Ok([(0, N::ONE)].into());
    }
    // The chance of `count` over that of the one before is the first of these over the second.
    let odds = N::of(&odds);
    let ratio = |count: i64| {
        [odds.times(&N::whole(trials.map_or(1, |it| it + 1 - count))), N::whole(count)]
    };
    let is_cut = !N::EXACT && trials.is_none_or(|trials| trials > FEW_TRIALS);
    let tolerance = N::of(&from_float(if is_cut { tolerance } else { 0.0 }));

    let (mut weights, mut lost) = (vec![(mode, N::ONE)], N::ZERO);
    for (step, end) in [(1, trials), (-1, Some(0))] {
        let (mut count, mut weight) = (mode, N::ONE);
        while Some(count) != end {
            let [top, bottom] = ratio(count.max(count + step));
            let factor = if step > 0 { top.over(&bottom) } else { bottom.over(&top) };
            (count, weight) = (count + step, weight.times(&factor));
            // The factors only fall, so a geometric series bounds the rest.
            let rest = (factor < N::ONE).then(|| weight.over(&N::ONE.minus(&factor)));
            if let Some(rest) = rest.filter(|rest| *rest < tolerance) {
                lost.add(&rest);
                break;
            }
            budget.spend(12 + 4 * weight.work())?;
            weights.push((count, weight.clone()));
            check_room(weights.len() * (2 + weight.work()))?;
        }
    }
    let total = N::total(weights.iter().map(|(_, weight)| weight));
    weights.sort_by_key(|&(count, _)| count);
    weights.extend((!lost.is_zero()).then_some((LOST, lost)));
    Ok(weights.into_iter().map(|(count, weight)| (count, weight.over(&total))).collect())
}
