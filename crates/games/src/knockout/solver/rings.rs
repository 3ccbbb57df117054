//! Every ring that a game can come to, from any of its starting lines: a layer of rings at a time,
//! from all players down to one.

use std::collections::BTreeMap;

use super::lap::{Duel, Length, lap};
use super::{Game, Number, Solution};

/// What flows from ring to ring.
pub trait Weight: Clone {
    fn absorb(&mut self, other: &Self);
}

impl<N: Number> Weight for N {
    fn absorb(&mut self, other: &Self) {
        self.add(other);
    }
}

/// For each ring, turned to start with its lowest player, the weight that enters at each seat.
struct Layer<W> {
    rings: BTreeMap<Vec<u8>, Vec<W>>,
    nothing: W,
}

impl<W: Weight> Layer<W> {
    /// `line` starts with its defender.
    fn enter(&mut self, mut line: Vec<u8>, weight: &W) {
        let size = line.len();
        let lowest = (0..size).min_by_key(|&seat| line[seat]).unwrap_or(0);
        line.rotate_left(lowest);
        let entries = self.rings.entry(line).or_insert_with(|| vec![self.nothing.clone(); size]);
        entries[(size - lowest) % size].absorb(weight);
    }

    /// Enters `line` with the players at `seats` in every order.
    fn enter_orders(&mut self, line: &mut [u8], seats: &[usize], weight: &W) {
        let Some((&first, rest)) = seats.split_first() else {
            return self.enter(line.to_vec(), weight);
        };
        for &seat in seats {
            line.swap(first, seat);
            self.enter_orders(line, rest, weight);
            line.swap(first, seat);
        }
    }
}

/// Gives each starting line the weight that `start` makes of its chance. `play` turns the weights
/// that enter a ring at each seat into those with which that seat's player leaves it. It is called
/// for the winners too, as rings of one.
pub fn descend<N: Number, W: Weight>(
    game: &Game,
    start: impl Fn(N) -> W,
    mut play: impl FnMut(&[u8], &mut [W]),
) {
    let seats = if game.needs_every_order() { game.shuffled } else { &[] };
    let orders: usize = (1..=seats.len()).product();
    let empty = || Layer { rings: BTreeMap::new(), nothing: start(N::ZERO) };
    let mut layer = empty();
    let mut line = Vec::from_iter(game.line.iter().map(|&player| player as u8));
    layer.enter_orders(&mut line, seats, &start(N::ONE.over(&N::of(&orders.into()))));
    while !layer.rings.is_empty() {
        for (ring, mut weights) in std::mem::replace(&mut layer, empty()).rings {
            play(&ring, &mut weights);
            for (loser, weight) in weights.iter().enumerate().filter(|_| ring.len() > 1) {
                // The attacker, who was just behind the loser, goes to the back.
                let mut line = [&ring[loser + 1..], &ring[..loser]].concat();
                line.rotate_left(1);
                layer.enter(line, weight);
            }
        }
    }
}

/// For each seat of `ring`, its item in a `table` by defender and then by attacker.
pub fn by_seat<'a, T>(table: &'a [T], ring: &[u8]) -> Vec<&'a T> {
    let size = table.len().isqrt();
    let player = |seat: usize| usize::from(ring[seat % ring.len()]);
    (0..ring.len()).map(|seat| &table[player(seat) * size + player(seat + 1)]).collect()
}

pub fn solve<N: Number>(game: &Game) -> Solution<N> {
    let size = game.line.len();
    let duels = Duel::<N>::all(&game.players);
    let mut places = vec![vec![N::ZERO; size]; size];
    let mut length = Length::<N>::ZERO;
    let play = |ring: &[u8], chances: &mut [N]| {
        if ring.len() > 1 {
            length.add(&lap(&by_seat(&duels, ring), chances));
        }
        for (&player, chance) in ring.iter().zip(&*chances) {
            places[ring.len() - 1][usize::from(player)].add(chance);
        }
    };
    descend(game, |chance: N| chance, play);
    Solution { places, duels: length.duels, shots: length.shots }
}
