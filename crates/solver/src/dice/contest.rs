//! Which totals a contest of dice needs, and when its chances are accurate.

use super::attempt::{Attempt, FIRST_RARITY, deepen};
use super::{Die, Number, Solution, compare};
use crate::budget::{Budget, Result};
use oddsworks_language::dice::Bounds;

/// The parts of a `Solution` that are wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Pairs,
    All,
}

/// The window of each die. Its totals beyond those of all the other dice need not be told apart.
pub fn windows(dice: &[Die]) -> Vec<Bounds> {
    let extents = Vec::from_iter(dice.iter().map(Die::extent));
    let window = |die: usize| {
        let others = extents[..die].iter().chain(&extents[die + 1..]);
        others.copied().reduce(Bounds::hull).unwrap_or(Bounds::only(0)).padded()
    };
    (0..dice.len()).map(window).collect()
}

/// The chances of one roll.
pub fn solve<N: Number>(dice: &[Die], wanted: Wanted, budget: &Budget) -> Result<Solution<N>> {
    deepen(dice, &windows(dice), FIRST_RARITY, budget, |attempt| {
        let roll = compare(&attempt.totals, 1, budget)?;
        Ok(is_accurate(dice, &attempt, &roll, 1, wanted).then_some(roll))
    })
}

/// Whether the chances of one `roll` are close enough for those of a match of `rolls`, which
/// multiplies their relative error by no more than that.
pub fn is_accurate<N: Number>(
    dice: &[Die],
    attempt: &Attempt<N>,
    roll: &Solution<N>,
    rolls: usize,
    wanted: Wanted,
) -> bool {
    if !attempt.has_error() {
        return true;
    }
    let extents = Vec::from_iter(dice.iter().map(Die::extent));
    let others = |die: usize| (0..dice.len()).filter(move |&other| other != die);
    // A chance that the extents rule out is 0, however the dice were truncated.
    let cannot_beat = |die: usize, other: usize| extents[die].max <= extents[other].min;
    let is_exact =
        |die: usize, other: usize| attempt.is_exact_within(&dice[die], extents[other].padded());
    let pair_is_sure = |die: usize, other: usize| {
        let floor = attempt.floor([die, other], rolls as f64);
        (roll.wins[die][other] >= floor || cannot_beat(die, other))
            && (roll.ties[die][other] >= floor || extents[die].and(extents[other]).count() == 0)
            || is_exact(die, other) && is_exact(other, die)
    };
    let floor = attempt.floor(0..dice.len(), dice.len() as f64);
    let standing_is_sure = |die: usize| {
        let stakes = others(die).flat_map(|other| [&roll.wins[die][other], &roll.wins[other][die]]);
        (roll.beats_all[die] >= floor || others(die).any(|other| cannot_beat(die, other)))
            && (roll.loses_to_all[die] >= floor || others(die).any(|other| cannot_beat(other, die)))
            && N::total(stakes) >= floor
    };
    (0..dice.len()).all(|die| {
        others(die).all(|other| pair_is_sure(die, other))
            && (wanted == Wanted::Pairs || standing_is_sure(die))
    })
}
