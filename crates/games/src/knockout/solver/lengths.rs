//! The distribution of a game's length: each ring is followed a duel or a shot at a time.

use std::mem::replace;

use super::lap::{Aim, ByState, Duel};
use super::rings::{Weight, by_seat, descend};
use super::{Game, Number};

#[derive(Clone, Copy)]
pub enum Unit {
    Duels,
    Shots,
}

/// The chance of each number of steps taken so far, up to the horizon.
#[derive(Clone)]
struct Timeline<N>(Vec<N>);

impl<N: Number> Weight for Timeline<N> {
    fn absorb(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| ours.add(theirs));
    }
}

struct Matchup<N> {
    defender: Aim<N>,
    attacker: Aim<N>,
    duel: Duel<N>,
}

/// The chance that play stands at one seat, by whose shot is next.
#[derive(Clone)]
struct Seat<N> {
    opening: ByState<N>,
    /// The defender shoots, and both have missed.
    rebound: N,
    attack: ByState<N>,
}

/// What leaves a seat in one step.
struct Leaving<N> {
    to_next_seat: ByState<N>,
    defender_is_out: N,
}

impl<N: Number> Seat<N> {
    const EMPTY: Self = Self { opening: ByState::ZERO, rebound: N::ZERO, attack: ByState::ZERO };

    fn step(&mut self, unit: Unit, matchup: &Matchup<N>) -> Leaving<N> {
        let Self { mut opening, rebound, attack } = replace(self, Self::EMPTY);
        let Matchup { defender, attacker, duel } = matchup;
        if let Unit::Duels = unit {
            let defender_is_out = duel.play(&mut opening).times(&duel.falls);
            return Leaving { to_next_seat: opening, defender_is_out };
        }
        self.rebound = attack.weigh(&attacker.misses);
        self.attack = ByState {
            fresh: opening.weigh(&defender.misses),
            missed: rebound.times(&defender.misses.missed),
        };
        let to_next_seat = ByState {
            fresh: opening.weigh(&defender.scores),
            missed: rebound.times(&defender.scores.missed),
        };
        Leaving { to_next_seat, defender_is_out: attack.weigh(&attacker.scores) }
    }
}

/// Turns the timelines of entering at each seat into those of that seat's player leaving. Returns
/// the chance of being in the ring at the horizon.
fn follow<N: Number>(unit: Unit, ring: &[&Matchup<N>], timelines: &mut [Timeline<N>]) -> N {
    let mut seats = vec![Seat::<N>::EMPTY; ring.len()];
    let mut exits = vec![N::ZERO; ring.len()];
    for time in 0..timelines[0].0.len() {
        let mut from_ahead = ByState::ZERO;
        for (at, seat) in seats.iter_mut().enumerate() {
            // The exits of the last step take the place of the entries of this one.
            std::mem::swap(&mut timelines[at].0[time], &mut exits[at]);
            seat.opening.fresh.add(&exits[at]);
            let leaving = seat.step(unit, ring[at]);
            seat.opening = replace(&mut from_ahead, leaving.to_next_seat);
            exits[at] = leaving.defender_is_out;
        }
        seats[0].opening = from_ahead;
    }
    let held = |seat: &Seat<N>| seat.opening.total().plus(&seat.rebound).plus(&seat.attack.total());
    seats.iter().fold(N::total(&exits), |total, seat| total.plus(&held(seat)))
}

impl Game<'_> {
    /// The chance of each length below `horizon`, and then that of all the rest.
    pub fn distribution<N: Number>(&self, unit: Unit, horizon: usize) -> Vec<N> {
        let aims = Vec::from_iter(self.players.iter().map(Aim::<N>::of));
        let against = |defender: &Aim<N>| {
            Vec::from_iter(aims.iter().map(|attacker| Matchup {
                duel: Duel::new(defender, attacker),
                defender: defender.clone(),
                attacker: attacker.clone(),
            }))
        };
        let matchups = Vec::from_iter(aims.iter().flat_map(against));
        let start = |chance: N| {
            let mut timeline = vec![N::ZERO; horizon];
            timeline[0] = chance;
            Timeline(timeline)
        };

        let mut beyond = N::ZERO;
        let mut endings;
        if self.all_are_equal() {
            // Every seat is like every other, so a ring of one stands for a ring of any size.
            endings = start(N::ONE);
            for _ in 1..self.line.len() {
                beyond.add(&follow(unit, &[&matchups[0]], std::slice::from_mut(&mut endings)));
            }
        } else {
            endings = start(N::ZERO);
            descend(self, start, |ring, timelines| match timelines {
                [winner] => endings.absorb(winner),
                _ => beyond.add(&follow(unit, &by_seat(&matchups, ring), timelines)),
            });
        }
        endings.0.into_iter().chain([beyond]).collect()
    }
}
