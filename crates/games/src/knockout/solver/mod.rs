//! Knockout, solved by following probability from the full line down to the last player.
//!
//! Players keep their cyclic order, so between two eliminations the game goes round one fixed
//! ring. `lap` solves a ring, and `lengths` follows one step by step. `equal`, `unequal` and
//! `rings` chain the rings together: for equal players, for one starting line, and for many.

mod answers;
mod dual;
mod equal;
mod lap;
mod lengths;
mod reach;
mod rings;
mod unequal;

pub use answers::answer;
use dashu_ratio::RBig;
use oddsworks_core::number::Number;

pub use lengths::Unit;

/// Two layers of sets of this many players fit in about half a GiB.
const MAX_UNEQUAL_PLAYERS: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Player<'a> {
    pub first_shot: &'a RBig,
    /// The chance to score once the player has missed.
    pub rebound: &'a RBig,
    /// How each of the two changes with what a derivative is taken by.
    pub slopes: [i64; 2],
}

/// A game that ends.
pub struct Game<'a> {
    /// There is just one entry if all players are equal.
    players: Vec<Player<'a>>,
    /// The number of the player in each seat.
    line: &'a [usize],
    /// The seats whose players come in every order, all equally likely.
    shuffled: &'a [usize],
}

#[derive(Debug)]
pub struct Solution<N> {
    /// The chances by place and then by player. Only the first place is here, unless all were asked for.
    pub places: Vec<Vec<N>>,
    pub duels: N,
    pub shots: N,
}

impl<'a> Game<'a> {
    /// Equal `players` need not all be given.
    pub fn new(mut players: Vec<Player<'a>>, line: &'a [usize], shuffled: &'a [usize]) -> Self {
        if players.iter().all(|player| *player == players[0]) {
            players.truncate(1);
        }
        Self { players, line, shuffled }
    }

    fn all_are_equal(&self) -> bool {
        self.players.len() == 1
    }

    /// If this is false, the shuffled players are equal, and one order stands for all.
    pub fn needs_every_order(&self) -> bool {
        let at = |seat: usize| self.players[self.line[seat]];
        !self.all_are_equal() && self.shuffled.windows(2).any(|seats| at(seats[0]) != at(seats[1]))
    }

    pub fn solve<N: Number>(&self, all_places: bool) -> Solution<N> {
        let places = if all_places { self.line.len() } else { 1 };
        let mut solution = if self.needs_every_order() {
            rings::solve(self)
        } else if self.all_are_equal() {
            self.by_player(equal::solve(&self.players[0], self.line.len(), places))
        } else {
            let in_line = self.line.iter().map(|&player| self.players[player]);
            self.by_player(unequal::solve(&Vec::from_iter(in_line)))
        };
        solution.places.truncate(places);
        solution
    }

    /// Turns chances by seat into chances by player.
    fn by_player<N: Number>(&self, mut solution: Solution<N>) -> Solution<N> {
        for chances in &mut solution.places {
            let mut by_seat = chances.clone();
            if !self.shuffled.is_empty() {
                let total = N::total(self.shuffled.iter().map(|&seat| &by_seat[seat]));
                let share = total.over(&N::of(&self.shuffled.len().into()));
                self.shuffled.iter().for_each(|&seat| by_seat[seat] = share.clone());
            }
            self.line.iter().zip(by_seat).for_each(|(&player, chance)| chances[player] = chance);
        }
        solution
    }
}

#[cfg(test)]
mod tests;
