//! Lines of up to 16 players: a pair fits in a byte, and tables fit in byte shuffles.

use fearless_simd::{mask8x64, prelude::*, u8x64, u16x32};

use super::Lines;
use crate::simd::{choose, look_up};

/// For up to `SEATS` players, a power of two.
pub struct ShortLines<S: Simd, const SEATS: usize> {
    players: usize,
    /// A ring of the latest pairs of successive winners. `newest` is the back of the line.
    history: [u8x64<S>; SEATS],
    newest: usize,
    last_winner: u8x64<S>,
    left: u8x64<S>,
    front: u8x64<S>,
}

impl<S: Simd, const SEATS: usize> ShortLines<S, SEATS> {
    const SHIFT: u32 = SEATS.ilog2();
    const PLAYER_BITS: u8 = SEATS as u8 - 1;

    #[inline(always)]
    fn defenders(&self) -> u8x64<S> {
        (self.front.bitcast::<u16x32<S>>() >> Self::SHIFT).bitcast::<u8x64<S>>() & Self::PLAYER_BITS
    }

    #[inline(always)]
    fn attackers(&self) -> u8x64<S> {
        self.front & Self::PLAYER_BITS
    }
}

impl<S: Simd, const SEATS: usize> Lines<S> for ShortLines<S, SEATS> {
    type Code = u8;

    #[inline(always)]
    fn new(simd: S, players: usize) -> Self {
        let zero = u8x64::splat(simd, 0);
        Self {
            players,
            history: [zero; SEATS],
            newest: 0,
            last_winner: zero,
            left: zero + 1,
            front: zero,
        }
    }

    #[inline(always)]
    fn restart(&mut self, lanes: u64) {
        let simd = self.left.simd;
        let lanes = mask8x64::from_bitmask(simd, lanes);
        let (mut pair, next_pair) = (u8x64::splat(simd, 1), 1 << Self::SHIFT | 1);
        for left in (2..self.players + 1).rev() {
            let slot = (self.newest + left - 2) % SEATS;
            self.history[slot] = lanes.select(pair, self.history[slot]);
            pair += next_pair;
        }
        let players = u8x64::splat(simd, self.players as u8);
        self.last_winner = lanes.select(players - 1, self.last_winner);
        self.left = lanes.select(players, self.left);
    }

    #[inline(always)]
    fn playing(&self) -> mask8x64<S> {
        self.left.cast_signed().simd_gt(1)
    }

    #[inline(always)]
    fn face_off(&mut self) {
        self.front = choose(self.history, self.left + (self.newest + SEATS - 2) as u8, 0);
    }

    #[inline(always)]
    fn pairs(&self) -> &[u8; 64] {
        &self.front
    }

    #[inline(always)]
    fn players_left(&self) -> &[u8; 64] {
        &self.left
    }

    #[inline(always)]
    fn by_pair(&self, table: &[u8]) -> u8x64<S> {
        match SEATS {
            4 => look_up::<S, 1>(whole(table), self.front),
            8 => look_up::<S, 4>(whole(table), self.front),
            _ => look_up::<S, 16>(whole(table), self.front),
        }
    }

    #[inline(always)]
    fn by_defender(&self, table: &[u8]) -> u8x64<S> {
        look_up::<S, 1>(whole(table), self.defenders())
    }

    #[inline(always)]
    fn by_attacker(&self, table: &[u8]) -> u8x64<S> {
        look_up::<S, 1>(whole(table), self.attackers())
    }

    #[inline(always)]
    fn advance(&mut self, defender_is_out: mask8x64<S>) {
        let playing = self.playing();
        let winner = defender_is_out.select(self.attackers(), self.defenders());
        let ahead: u8x64<S> = (self.last_winner.bitcast::<u16x32<S>>() << Self::SHIFT).bitcast();
        self.newest = (self.newest + SEATS - 1) % SEATS;
        self.history[self.newest] = ahead | winner;
        self.last_winner = playing.select(winner, self.last_winner);
        // A true lane is -1.
        self.left += (defender_is_out & playing).to_vector().cast_unsigned();
    }

    #[inline(always)]
    fn count_winners(&self, lanes: u64, wins: &mut [u64]) {
        let mut countdown = self.last_winner;
        for wins in wins {
            *wins += u64::from((countdown.simd_eq(0).to_bitmask() & lanes).count_ones());
            countdown -= 1;
        }
    }
}

#[inline(always)]
fn whole(table: &[u8]) -> &[u8; 256] {
    table.first_chunk().expect("a table of a byte's span")
}
