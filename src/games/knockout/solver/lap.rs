//! One ring of players, from the moment it forms until someone is out.

use dashu_ratio::RBig;

use super::{Number, Player};

/// Chances indexed by whether the defender has already missed.
type ByState<N> = [N; 2];

/// What happens when one player defends against another.
#[derive(Clone)]
pub struct Duel<N> {
    scores_at_once: ByState<N>,
    misses: ByState<N>,
    /// The rest are given that the defender's opening shot missed. If the defender still wins,
    /// the attacker has missed too.
    holds: N,
    falls: N,
    further_shots: N,
}

impl<N: Number> Duel<N> {
    pub fn new(defender: &Player, attacker: &Player) -> Self {
        let hit_and_miss = |chance: &RBig| (N::of(chance), N::of(&(RBig::ONE - chance)));
        let (opening, opening_miss) = hit_and_miss(defender.first_shot);
        let (rebound, rebound_miss) = hit_and_miss(defender.rebound);
        let (reply, reply_miss) = hit_and_miss(attacker.first_shot);

        let attacker_ends_round = rebound_miss.times(&N::of(attacker.rebound));
        let round_ends = rebound.plus(&attacker_ends_round);
        // A game that ends never has two players trading rebounds that cannot score.
        let share = |part: &N| {
            if round_ends.is_zero() { N::ONE } else { part.over(&round_ends) }.times(&reply_miss)
        };
        Self {
            holds: if rebound.is_zero() { N::ZERO } else { share(&rebound) },
            falls: reply.plus(&share(&attacker_ends_round)),
            further_shots: N::ONE.plus(&share(&N::ONE.plus(&rebound_miss))),
            scores_at_once: [opening, rebound],
            misses: [opening_miss, rebound_miss],
        }
    }

    /// Plays the duel from `visits`. Moves them on to the next seat, and returns the chance of
    /// getting past the opening shot.
    #[inline(always)]
    fn play(&self, visits: &mut ByState<N>) -> N {
        let weigh = |by: &ByState<N>| visits[0].times(&by[0]).plus(&visits[1].times(&by[1]));
        let (at_once, onward) = (weigh(&self.scores_at_once), weigh(&self.misses));
        *visits = [at_once, onward.times(&self.holds)];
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
        visits[0].add(chance);
        length.duels.add(&visits[0].plus(&visits[1]));
        let onward = duel.play(&mut visits);
        length.shots.add_product(&onward, &duel.further_shots);
        *chance = onward.times(&duel.falls);
    }
    length.shots.add(&length.duels);
    length
}

/// The expected number of times that play passes from the last seat to the first.
fn visits_from_behind<N: Number>(duels: &[&Duel<N>], entries: &[N]) -> ByState<N> {
    let mut arrivals = [N::ZERO, N::ZERO];
    let mut returns = [[N::ONE, N::ZERO], [N::ZERO, N::ONE]];
    let mut exits = [N::ZERO, N::ZERO];
    for (duel, entry) in duels.iter().zip(entries) {
        arrivals[0].add(entry);
        duel.play(&mut arrivals);
        for (returns, exits) in returns.iter_mut().zip(&mut exits) {
            exits.add_product(&duel.play(returns), &duel.falls);
        }
    }
    // Solves visits = arrivals + visits * returns. The chance of not returning to a state is
    // summed from the ways to leave it, where one minus the chance of returning would cancel.
    let leaves_missed = exits[1].plus(&returns[1][0]);
    let via_missed = |chance: &N| chance.over(&leaves_missed);
    let leaves_fresh = exits[0].plus(&returns[0][1].times(&via_missed(&exits[1])));
    let fresh =
        arrivals[0].plus(&arrivals[1].times(&via_missed(&returns[1][0]))).over(&leaves_fresh);
    let missed = via_missed(&arrivals[1].plus(&fresh.times(&returns[0][1])));
    [fresh, missed]
}
