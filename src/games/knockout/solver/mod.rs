//! Knockout, solved by following probability from the full line down to the last player.
//!
//! Players keep their cyclic order, so between two eliminations the game goes round one fixed
//! ring. `lap` solves a ring; `unequal` and `equal` chain the rings together.

mod equal;
mod lap;
mod unequal;

use dashu_ratio::RBig;

use crate::solver::{Number, bits, reduction_seconds};

/// Two layers of sets of this many players fit in about half a GiB.
pub const MOST_UNEQUAL_PLAYERS: usize = 24;

#[derive(Debug, Clone, PartialEq)]
pub struct Player<'a> {
    pub first_shot: &'a RBig,
    /// The chance to score once the player has missed.
    pub rebound: &'a RBig,
}

#[derive(Debug)]
pub struct Solution<N> {
    /// By place from the first, then by player. Only the first place, unless all were asked for.
    pub places: Vec<Vec<N>>,
    pub duels: N,
    pub shots: N,
}

/// The game must be one that ends.
pub fn solve<N: Number>(players: &[Player], all_places: bool) -> Solution<N> {
    let places = if all_places { players.len() } else { 1 };
    if all_equal(players) {
        return equal::solve(&players[0], players.len(), places);
    }
    let mut solution = unequal::solve(players);
    solution.places.truncate(places);
    solution
}

/// Rough seconds that `solve` takes on one core.
pub fn seconds<N: Number>(players: &[Player], all_places: bool) -> f64 {
    let size = players.len() as f64;
    let digits = players.iter().map(|player| bits(player.first_shot).max(bits(player.rebound)));
    let digits = digits.sum::<f64>() / size;
    if all_equal(players) {
        let seats = size * size / 2.0 * if all_places { size / 1.5 } else { 2.0 };
        return seats
            * if N::EXACT { 6.0 * reduction_seconds(size * size * digits / 2.0) } else { 2e-8 };
    }
    if players.len() > MOST_UNEQUAL_PLAYERS {
        return f64::INFINITY;
    }
    // A set's fractions carry a factor from each set that contains it.
    let layer = |left: usize| {
        let supersets = (1u64 << (players.len() - left)) as f64;
        let seat =
            if N::EXACT { 15.0 * reduction_seconds(supersets * size * digits) } else { 4e-8 };
        (unequal::binomial(players.len(), left) * left) as f64 * seat
    };
    (2..=players.len()).map(layer).sum()
}

fn all_equal(players: &[Player]) -> bool {
    players.iter().all(|player| *player == players[0])
}

#[cfg(test)]
mod tests;
