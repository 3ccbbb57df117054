//! Any players, in O(n 2^n): a layer of sets at a time, from all players down to one.
//!
//! A layer holds, for each set in increasing order of its bits, the chance that each member is
//! eliminated from just that set.

use oddsworks_core::parallel;

use super::lap::{Duel, Length, lap};
use super::{MAX_UNEQUAL_PLAYERS as MAX, Number, Player, Solution};

const PASCAL: [[usize; MAX + 2]; MAX + 1] = {
    let mut table = [[0; MAX + 2]; MAX + 1];
    let mut n = 0;
    while n <= MAX {
        table[n][0] = 1;
        let mut k = 1;
        while k <= n {
            table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    table
};

pub fn binomial(n: usize, k: usize) -> usize {
    PASCAL[n][k]
}

pub fn solve<N: Number>(players: &[Player]) -> Solution<N> {
    let size = players.len();
    let game = Game { size, duels: Duel::<N>::all(players) };
    // Fixed chunks, summed in order, give the same digits on any number of threads.
    let chunk_sets = if N::IS_FRACTION { 4 } else { 4096 };

    let mut places = Vec::new();
    let mut length = Length::<N>::ZERO;
    let mut above = Vec::new();
    for left in (1..=size).rev() {
        let mut layer = vec![N::ZERO; binomial(size, left) * left];
        let chunks: Vec<_> =
            parallel::map(layer.chunks_mut(chunk_sets * left).enumerate(), |(index, chunk)| {
                game.fill(chunk, set_ranked(index * chunk_sets, left), &above)
            });
        let place = |player: usize| N::total(chunks.iter().map(|chunk| &chunk.finishes[player]));
        places.push((0..size).map(place).collect());
        chunks.iter().for_each(|chunk| length.add(&chunk.length));
        above = layer;
    }
    places.reverse();
    Solution { places, duels: length.duels, shots: length.shots }
}

struct Game<N> {
    size: usize,
    /// The duels, indexed by defender and then by attacker.
    duels: Vec<Duel<N>>,
}

/// What happens in some sets.
struct Totals<N> {
    /// Each player's chance of finishing in those sets.
    finishes: Vec<N>,
    length: Length<N>,
}

impl<N: Number> Game<N> {
    /// Solves the sets from `members` on.
    fn fill(&self, chunk: &mut [N], mut members: Vec<usize>, above: &[N]) -> Totals<N> {
        let mut finishes = vec![N::ZERO; self.size];
        let mut length = Length::<N>::ZERO;
        let mut ring = Vec::with_capacity(members.len());
        for chances in chunk.chunks_mut(members.len()) {
            self.gather(chances, &members, above);
            if members.len() > 1 {
                let attackers = members[1..].iter().chain(&members[..1]);
                ring.clear();
                ring.extend(
                    members.iter().zip(attackers).map(|(d, a)| &self.duels[d * self.size + a]),
                );
                length.add(&lap(&ring, chances));
            }
            members
                .iter()
                .zip(&*chances)
                .for_each(|(&member, chance)| finishes[member].add(chance));
            advance(&mut members);
        }
        Totals { finishes, length }
    }

    /// The chance that the set forms with each seat defending: a player outside it has just lost
    /// to the next member, who went to the back.
    fn gather(&self, entries: &mut [N], members: &[usize], above: &[N]) {
        let left = members.len();
        if left == self.size {
            entries[0] = N::ONE;
            return;
        }
        let mut rank: usize = members.iter().zip(2..).map(|(&member, k)| binomial(member, k)).sum();
        let mut outsider = 0;
        for seat in 0..=left {
            let member = members.get(seat).copied().unwrap_or(self.size);
            let front = if seat + 1 < left { seat + 1 } else { (seat + 1) % left };
            for loser in outsider..member {
                entries[front].add(&above[(rank + binomial(loser, seat + 1)) * (left + 1) + seat]);
            }
            if seat < left {
                rank = rank + binomial(member, seat + 1) - binomial(member, seat + 2);
            }
            outsider = member + 1;
        }
    }
}

/// The members of the set at `rank` among the sets of `left` players.
fn set_ranked(mut rank: usize, left: usize) -> Vec<usize> {
    let mut members = vec![0; left];
    for k in (1..=left).rev() {
        members[k - 1] = (0..=MAX).rfind(|&n| binomial(n, k) <= rank).unwrap_or(0);
        rank -= binomial(members[k - 1], k);
    }
    members
}

/// Steps to the set of the next rank.
fn advance(members: &mut [usize]) {
    let mut seat = 0;
    while members.get(seat + 1) == Some(&(members[seat] + 1)) {
        members[seat] = seat;
        seat += 1;
    }
    members[seat] += 1;
}
