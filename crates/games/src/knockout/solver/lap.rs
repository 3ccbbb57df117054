//! One ring of players, from the moment it forms until someone is out.

use dashu_ratio::RBig;

use super::{Number, Player};

/// Chances by the state of the defender.
#[derive(Clone)]
pub struct ByState<N> {
    pub fresh: N,
    /// The defender has missed already, as the attacker in the last duel.
    pub missed: N,
}

impl<N: Number> ByState<N> {
    pub const ZERO: Self = Self { fresh: N::ZERO, missed: N::ZERO };

    #[inline(always)]
    pub fn weigh(&self, by: &Self) -> N {
        self.fresh.times(&by.fresh).plus(&self.missed.times(&by.missed))
    }

    pub fn total(&self) -> N {
        self.fresh.plus(&self.missed)
    }
}

/// A player's chances with the next shot.
#[derive(Clone)]
pub struct Aim<N> {
    pub scores: ByState<N>,
    pub misses: ByState<N>,
}

impl<N: Number> Aim<N> {
    pub fn of(player: &Player) -> Self {
        let by_state = |of: fn(&RBig, i64) -> N| ByState {
            fresh: of(player.first_shot, player.slopes[0]),
            missed: of(player.rebound, player.slopes[1]),
        };
        let misses = by_state(|chance, slope| N::varying(&(RBig::ONE - chance), -slope));
        Self { scores: by_state(N::varying), misses }
    }
}

/// What happens when one player defends against another.
#[derive(Clone)]
pub struct Duel<N> {
    opening: Aim<N>,
    /// This and the later fields assume that the defender's opening shot missed. If the defender
    /// still wins, the attacker has missed too.
    holds: N,
    pub falls: N,
    further_shots: N,
}

impl<N: Number> Duel<N> {
    pub fn new(defender: &Aim<N>, attacker: &Aim<N>) -> Self {
        let rebound = &defender.scores.missed;
        let attacker_ends_round = defender.misses.missed.times(&attacker.scores.missed);
        let round_ends = rebound.plus(&attacker_ends_round);
        // A game that ends never has two players trading rebounds that cannot score.
        let share = |part: &N| {
            let share = if round_ends.is_zero() { N::ONE } else { part.over(&round_ends) };
            share.times(&attacker.misses.fresh)
        };
        Self {
            opening: defender.clone(),
            holds: if rebound.is_zero() { N::ZERO } else { share(rebound) },
            falls: attacker.scores.fresh.plus(&share(&attacker_ends_round)),
            further_shots: N::ONE.plus(&share(&N::ONE.plus(&defender.misses.missed))),
        }
    }

    /// Every duel among `players`, indexed by defender and then by attacker.
    pub fn all(players: &[Player]) -> Vec<Self> {
        let aims = Vec::from_iter(players.iter().map(Aim::of));
        let against = |defender| aims.iter().map(move |attacker| Self::new(defender, attacker));
        aims.iter().flat_map(against).collect()
    }

    /// Plays the duel from `visits`. Moves them on to the next seat, and returns the chance of
    /// getting past the opening shot.
    #[inline(always)]
    pub fn play(&self, visits: &mut ByState<N>) -> N {
        let onward = visits.weigh(&self.opening.misses);
        let fresh = visits.weigh(&self.opening.scores);
        *visits = ByState { fresh, missed: onward.times(&self.holds) };
        onward
    }
}

/// Expected duels and shots, weighted by the chance of getting there.
#[derive(Clone)]
pub struct Length<N> {
    pub duels: N,
    pub shots: N,
}

impl<N: Number> Length<N> {
    pub const ZERO: Self = Self { duels: N::ZERO, shots: N::ZERO };

    pub fn add(&mut self, other: &Self) {
        self.duels.add(&other.duels);
        self.shots.add(&other.shots);
    }
}

/// `chances[seat]` comes in as the chance that the ring forms with that seat defending, and goes
/// out as the chance that the player in that seat is the one eliminated.
pub fn lap<N: Number>(duels: &[&Duel<N>], chances: &mut [N]) -> Length<N> {
    let mut length = Length::<N>::ZERO;
    if chances.iter().all(N::is_zero) {
        return length;
    }
    let mut visits = visits_from_behind(duels, chances);
    for (duel, chance) in duels.iter().zip(chances) {
        visits.fresh.add(chance);
        length.duels.add(&visits.total());
        let onward = duel.play(&mut visits);
        length.shots.add_product(&onward, &duel.further_shots);
        *chance = onward.times(&duel.falls);
    }
    length.shots.add(&length.duels);
    length
}

/// What becomes of one visit to the first seat, by the end of a lap.
struct Circuit<N> {
    returns: ByState<N>,
    exits: N,
}

/// The expected number of times that play passes from the last seat to the first.
fn visits_from_behind<N: Number>(duels: &[&Duel<N>], entries: &[N]) -> ByState<N> {
    let circuit = |returns| Circuit { returns, exits: N::ZERO };
    let mut arrivals = ByState::<N>::ZERO;
    let mut from_fresh = circuit(ByState { fresh: N::ONE, missed: N::ZERO });
    let mut from_missed = circuit(ByState { fresh: N::ZERO, missed: N::ONE });
    for (duel, entry) in duels.iter().zip(entries) {
        arrivals.fresh.add(entry);
        duel.play(&mut arrivals);
        for Circuit { returns, exits } in [&mut from_fresh, &mut from_missed] {
            exits.add_product(&duel.play(returns), &duel.falls);
        }
    }
    // Solves visits = arrivals + visits * returns. The chance of not returning to a state is
    // summed from the ways to leave it, where one minus the chance of returning would cancel.
    let leaves_missed = from_missed.exits.plus(&from_missed.returns.fresh);
    let via_missed = |chance: &N| chance.over(&leaves_missed);
    let exits_later = from_fresh.returns.missed.times(&via_missed(&from_missed.exits));
    let freshened = arrivals.missed.times(&via_missed(&from_missed.returns.fresh));
    let fresh = arrivals.fresh.plus(&freshened).over(&from_fresh.exits.plus(&exits_later));
    let missed = via_missed(&arrivals.missed.plus(&fresh.times(&from_fresh.returns.missed)));
    ByState { fresh, missed }
}
