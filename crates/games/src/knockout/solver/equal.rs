//! Equal players, in O(n^2) for each place: only a player's position in line matters.

use oddsworks_core::parallel;

use super::lap::{Aim, Duel, Length, lap};
use super::{Number, Player, Solution};

pub fn solve<N: Number>(player: &Player, size: usize, places: usize) -> Solution<N> {
    let aim = Aim::of(player);
    let duel = Duel::<N>::new(&aim, &aim);
    let ring = vec![&duel; size];
    let mut length = Length::<N>::ZERO;
    for left in 2..=size {
        let mut entries = vec![N::ZERO; left];
        entries[0] = N::ONE;
        length.add(&lap(&ring[..left], &mut entries));
    }
    let places = parallel::map(1..=places, |place| chances_of(place, &ring));
    Solution { places, duels: length.duels, shots: length.shots }
}

/// The chance of finishing in `place`, by position in line, built up a player at a time.
fn chances_of<N: Number>(place: usize, ring: &[&Duel<N>]) -> Vec<N> {
    let mut chances = vec![if place == 1 { N::ONE } else { N::ZERO }; (place - 1).max(1)];
    for left in place.max(2)..=ring.len() {
        // Each position's chance, should the front player be out now: the second goes to the back.
        chances.rotate_right(1);
        chances.insert(0, if left == place { N::ONE } else { N::ZERO });
        // With every seat alike a lap is a cyclic convolution, which averages these over who is out.
        lap(&ring[..left], &mut chances);
    }
    chances
}
