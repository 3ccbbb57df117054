//! Lines of up to 16 players: a pair fits in a byte, and tables fit in byte shuffles.

use fearless_simd::{mask8x64, prelude::*, u8x64, u16x32};

use super::kernel::{Lines, pair_shift};
use crate::simd::look_up;

pub const MOST_PLAYERS: usize = 16;

pub struct ShortLines<S: Simd> {
    players: usize,
    shift: u32,
    /// A ring of the latest pairs of successive winners. `newest` is the back of the line.
    history: [u8x64<S>; MOST_PLAYERS],
    newest: usize,
    last_winner: u8x64<S>,
    left: u8x64<S>,
    front: u8x64<S>,
}

impl<S: Simd> ShortLines<S> {
    /// Where the first two of a line of `left` players are.
    #[inline(always)]
    fn slot(&self, left: usize) -> usize {
        (self.newest + left - 2) % MOST_PLAYERS
    }

    #[inline(always)]
    fn defenders(&self) -> u8x64<S> {
        (self.front.bitcast::<u16x32<S>>() >> self.shift).bitcast::<u8x64<S>>() & self.player_bits()
    }

    #[inline(always)]
    fn attackers(&self) -> u8x64<S> {
        self.front & self.player_bits()
    }

    #[inline(always)]
    fn player_bits(&self) -> u8 {
        (1 << self.shift) - 1
    }
}

impl<S: Simd> Lines<S> for ShortLines<S> {
    type Code = u8;

    #[inline(always)]
    fn new(simd: S, players: usize) -> Self {
        let zero = u8x64::splat(simd, 0);
        let (shift, history) = (pair_shift(players), [zero; MOST_PLAYERS]);
        Self { players, shift, history, newest: 0, last_winner: zero, left: zero + 1, front: zero }
    }

    #[inline(always)]
    fn restart(&mut self, lanes: u64) {
        let simd = self.left.simd;
        let lanes = mask8x64::from_bitmask(simd, lanes);
        let (mut pair, next_pair) = (u8x64::splat(simd, 1), 1 << self.shift | 1);
        for left in (2..self.players + 1).rev() {
            let slot = self.slot(left);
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
        let mut countdown = self.left - 2;
        self.front = self.history[self.slot(2)];
        for left in 3..self.players + 1 {
            countdown -= 1;
            self.front = countdown.simd_eq(0).select(self.history[self.slot(left)], self.front);
        }
    }

    #[inline(always)]
    fn pairs(&self) -> [u8; 64] {
        *self.front
    }

    #[inline(always)]
    fn players_left(&self) -> [u8; 64] {
        *self.left
    }

    #[inline(always)]
    fn by_pair(&self, table: &[u8]) -> u8x64<S> {
        look_up(whole(table), (self.players << self.shift).div_ceil(16), self.front)
    }

    #[inline(always)]
    fn by_defender(&self, table: &[u8]) -> u8x64<S> {
        look_up(whole(table), 1, self.defenders())
    }

    #[inline(always)]
    fn by_attacker(&self, table: &[u8]) -> u8x64<S> {
        look_up(whole(table), 1, self.attackers())
    }

    #[inline(always)]
    fn advance(&mut self, defender_is_out: mask8x64<S>) {
        let playing = self.playing();
        let winner = defender_is_out.select(self.attackers(), self.defenders());
        let ahead: u8x64<S> = (self.last_winner.bitcast::<u16x32<S>>() << self.shift).bitcast();
        self.newest = (self.newest + MOST_PLAYERS - 1) % MOST_PLAYERS;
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
    table.first_chunk().expect("a table of at least 256 bytes")
}
