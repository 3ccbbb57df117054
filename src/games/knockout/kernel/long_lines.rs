//! Lines of any length: vector code works out where each lane reads, and scalar loads fetch it.

use std::hint::select_unpredictable;

use fearless_simd::{mask8x64, prelude::*, u8x64};

use super::Lines;
use super::code::{Code, gather, pair_shift};
use crate::simd::lanes_of;

pub struct LongLines<S: Simd, C> {
    players: usize,
    shift: u32,
    /// First a ring of rows of 64, the latest pairs of successive winners. Then the pairs of the
    /// starting line, which all lanes share, so that a restart writes no history.
    pairs: Vec<C>,
    next_row: usize,
    /// Players who have left the front in this game, counted until the starting line is used up.
    passed: [C; 64],
    left: [C; 64],
    last_winner: [C; 64],
    front: [C; 64],
    playing: mask8x64<S>,
    simd: S,
}

impl<S: Simd, C: Code> LongLines<S, C> {
    #[inline(always)]
    fn player_bits(&self) -> usize {
        (1 << self.shift) - 1
    }

    #[inline(always)]
    fn by_player(&self, table: &[u8], shift: u32) -> u8x64<S> {
        let (mut players, mut found) = (self.front, [0; 64]);
        for player in &mut players {
            *player = *player >> shift & C::of(self.player_bits());
        }
        gather(table, &players, &mut found);
        found.simd_into(self.simd)
    }
}

impl<S: Simd, C: Code> Lines<S> for LongLines<S, C> {
    type Code = C;

    #[inline(always)]
    fn new(simd: S, players: usize) -> Self {
        let (shift, [zeros, ones]) =
            (pair_shift(players), [0, 1].map(|number| [C::of(number); 64]));
        let mut pairs = vec![C::of(0); C::SPAN];
        for (pair, attacker) in pairs[64 << shift..].iter_mut().zip(1..players) {
            *pair = C::of((attacker - 1) << shift | attacker);
        }
        let playing = mask8x64::splat(simd, false);
        Self {
            players,
            shift,
            pairs,
            next_row: 0,
            passed: zeros,
            left: ones,
            last_winner: zeros,
            front: zeros,
            playing,
            simd,
        }
    }

    #[inline(always)]
    fn restart(&mut self, lanes: u64) {
        for lane in lanes_of(lanes) {
            self.passed[lane] = C::of(0);
            self.left[lane] = C::of(self.players);
            self.last_winner[lane] = C::of(self.players - 1);
        }
        self.playing |= mask8x64::from_bitmask(self.simd, lanes);
    }

    #[inline(always)]
    fn playing(&self) -> mask8x64<S> {
        self.playing
    }

    #[inline(always)]
    fn face_off(&mut self) {
        let (rows, past_the_back) =
            (C::of(self.player_bits()), C::of(self.next_row + 1 + (1 << self.shift)));
        let (starting_line, starting_pairs) = (C::of(64 << self.shift), C::of(self.players - 1));
        let mut places = self.passed;
        for (lane, place) in places.iter_mut().enumerate() {
            let in_history = ((past_the_back - self.left[lane]) & rows) << 6 | C::of(lane);
            *place = if *place < starting_pairs { starting_line + *place } else { in_history };
        }
        gather(&self.pairs, &places, &mut self.front);
    }

    #[inline(always)]
    fn pairs(&self) -> &[C; 64] {
        &self.front
    }

    #[inline(always)]
    fn players_left(&self) -> &[C; 64] {
        &self.left
    }

    #[inline(always)]
    fn by_pair(&self, table: &[u8]) -> u8x64<S> {
        let mut found = [0; 64];
        gather(table, &self.front, &mut found);
        found.simd_into(self.simd)
    }

    #[inline(always)]
    fn by_defender(&self, table: &[u8]) -> u8x64<S> {
        self.by_player(table, self.shift)
    }

    #[inline(always)]
    fn by_attacker(&self, table: &[u8]) -> u8x64<S> {
        self.by_player(table, 0)
    }

    #[inline(always)]
    fn advance(&mut self, defender_is_out: mask8x64<S>) {
        let outs = *((defender_is_out & self.playing).to_vector().cast_unsigned() & 1);
        let (one, players, player_bits) =
            (C::of(1), C::of(self.players), C::of(self.player_bits()));
        let (mut row, mut alone) = ([one; 64], [0; 64]);
        for lane in 0..64 {
            let (out, front, last) =
                (C::from(outs[lane]), self.front[lane], self.last_winner[lane]);
            let winner = if out == one { front & player_bits } else { front >> self.shift };
            row[lane] = last << self.shift | winner;
            // An idle lane's winner must outlast the noise that the lane goes on writing.
            self.last_winner[lane] = select_unpredictable(self.left[lane] == one, last, winner);
            self.passed[lane] = players.min(self.passed[lane] + one + out);
            self.left[lane] = self.left[lane] - out;
            alone[lane] = -i8::from(self.left[lane] == one);
        }
        self.pairs[self.next_row * 64..][..64].copy_from_slice(&row);
        self.next_row = (self.next_row + 1) & self.player_bits();
        self.playing = !mask8x64::from_slice(self.simd, &alone);
    }

    #[inline(always)]
    fn count_winners(&self, lanes: u64, wins: &mut [u64]) {
        for lane in lanes_of(lanes) {
            wins[self.last_winner[lane].index()] += 1;
        }
    }
}
