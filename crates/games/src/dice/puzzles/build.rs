//! Sets in which any picks by the other players have a common counter.

use oddsworks_core::error::{Error, Result};
use oddsworks_core::text::letters;

use super::{Mask, Matchups, reversed};
use crate::dice::Die;

/// The smallest primes whose quadratic residues have this property for 3, 4 and 5 players.
const SIZES: [usize; 3] = [7, 19, 67];

/// Die `i` beats die `j` when `j - i` is a nonzero square modulo the number of dice.
///
/// The pairs split into rounds of disjoint pairs. A round deals two blocks of faces, the second in
/// reverse order except within each pair, so it cancels out between all dice but partners.
pub fn build(players: usize) -> Result<Vec<Die>> {
    let size = SIZES[players - 3];
    let beats = |i: usize, j: usize| (1..size).any(|root| (i + root * root) % size == j);
    let mut faces = vec![Vec::new(); size];
    let mut next_face = 1..;
    for round in 0..size {
        let pairs =
            (1..=size / 2).map(|step| ((round + step) % size, (round + size - step) % size));
        let losers_first = pairs.map(|(i, j)| if beats(i, j) { vec![j, i] } else { vec![i, j] });
        let groups: Vec<Vec<usize>> = losers_first.chain([vec![round]]).collect();
        groups
            .iter()
            .chain(groups.iter().rev())
            .flatten()
            .for_each(|&die| faces[die].extend(next_face.next()));
    }
    let dice: Vec<Die> =
        (0..).zip(faces).map(|(index, faces)| Die::listed(letters(index), faces)).collect();
    if has_counters(&dice, players - 1) {
        Ok(dice)
    } else {
        Err(Error::failed("the dice that were built failed their own check"))
    }
}

/// Whether any `picks` of the dice are all beaten by some other, going by the faces alone.
fn has_counters(dice: &[Die], picks: usize) -> bool {
    fn countered(victors: &[Mask], candidates: Mask, picks: usize) -> bool {
        let after =
            |die: usize| countered(&victors[die + 1..], candidates & victors[die], picks - 1);
        candidates != 0 && (picks == 0 || (0..victors.len()).all(after))
    }
    Matchups::of(dice, 1, false)
        .is_some_and(|matchups| countered(&reversed(&matchups.victims), Mask::MAX, picks))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::DiceSet;

    #[test]
    fn the_check_tells_sets_with_counters_from_sets_without() {
        let [grime, oskar] = ["grime", "oskar"].map(|name| DiceSet::built_in(name).unwrap().dice);
        assert!(has_counters(&grime, 1) && !has_counters(&grime, 2));
        assert!(has_counters(&oskar, 2) && !has_counters(&oskar, 3));
        assert!(!has_counters(&build(4).unwrap(), 4));
    }
}
