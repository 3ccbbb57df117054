//! Lines of any length: vector code works out where each lane reads, and scalar loads fetch it.

use fearless_simd::{mask8x64, prelude::*, u8x64};

use super::kernel::{Lines, pair_shift};
use crate::simd::lanes_of;

pub struct LongLines<S: Simd> {
    players: u32,
    shift: u32,
    /// First a ring of rows of 64, the latest pairs of successive winners. Then the pairs of the
    /// starting line, which all lanes share, so that a restart writes no history.
    pairs: Vec<u32>,
    next_row: u32,
    /// Players who have left the front in this game, counted until the starting line is used up.
    passed: [u32; 64],
    left: [u32; 64],
    last_winner: [u32; 64],
    front: [u32; 64],
    playing: mask8x64<S>,
    simd: S,
}

impl<S: Simd> LongLines<S> {
    #[inline(always)]
    fn fetch(&self, table: &[u8], shift: u32, mask: u32) -> u8x64<S> {
        let table = &table[..=mask as usize];
        let mut found = [0; 64];
        for (found, pair) in found.iter_mut().zip(&self.front) {
            *found = table[(pair >> shift & mask) as usize];
        }
        found.simd_into(self.simd)
    }

    #[inline(always)]
    fn player_bits(&self) -> u32 {
        (1 << self.shift) - 1
    }
}

impl<S: Simd> Lines<S> for LongLines<S> {
    type Code = u32;

    #[inline(always)]
    fn new(simd: S, players: usize) -> Self {
        let (shift, players) = (pair_shift(players), players as u32);
        let mut pairs = vec![0; 64 << shift];
        pairs.extend((1..players).map(|attacker| (attacker - 1) << shift | attacker));
        let (zeros, playing) = ([0; 64], mask8x64::splat(simd, false));
        Self {
            players,
            shift,
            pairs,
            next_row: 0,
            passed: zeros,
            left: [1; 64],
            last_winner: zeros,
            front: zeros,
            playing,
            simd,
        }
    }

    #[inline(always)]
    fn restart(&mut self, lanes: u64) {
        for lane in lanes_of(lanes) {
            (self.passed[lane], self.left[lane], self.last_winner[lane]) =
                (0, self.players, self.players - 1);
        }
        self.playing |= mask8x64::from_bitmask(self.simd, lanes);
    }

    #[inline(always)]
    fn playing(&self) -> mask8x64<S> {
        self.playing
    }

    #[inline(always)]
    fn face_off(&mut self) {
        let (rows, starting_line) = (self.player_bits(), 64 << self.shift);
        let mut places = [0; 64];
        for (lane, place) in places.iter_mut().enumerate() {
            let in_history =
                ((self.next_row + 1).wrapping_sub(self.left[lane]) & rows) * 64 + lane as u32;
            let passed = self.passed[lane];
            *place = if passed < self.players - 1 { starting_line + passed } else { in_history };
        }
        for (front, &place) in self.front.iter_mut().zip(&places) {
            *front = self.pairs[place as usize];
        }
    }

    #[inline(always)]
    fn pairs(&self) -> [u32; 64] {
        self.front
    }

    #[inline(always)]
    fn players_left(&self) -> [u32; 64] {
        self.left
    }

    #[inline(always)]
    fn by_pair(&self, table: &[u8]) -> u8x64<S> {
        self.fetch(table, 0, (1 << (2 * self.shift)) - 1)
    }

    #[inline(always)]
    fn by_defender(&self, table: &[u8]) -> u8x64<S> {
        self.fetch(table, self.shift, self.player_bits())
    }

    #[inline(always)]
    fn by_attacker(&self, table: &[u8]) -> u8x64<S> {
        self.fetch(table, 0, self.player_bits())
    }

    #[inline(always)]
    fn advance(&mut self, defender_is_out: mask8x64<S>) {
        let (outs, player_bits) =
            (*(defender_is_out & self.playing).to_vector(), self.player_bits());
        let (mut row, mut alone) = ([0; 64], [0; 64]);
        for lane in 0..64 {
            let (out, front, last) =
                (i32::from(outs[lane]) as u32, self.front[lane], self.last_winner[lane]);
            let winner = front & player_bits & out | front >> self.shift & !out;
            row[lane] = last << self.shift | winner;
            self.last_winner[lane] = if self.left[lane] == 1 { last } else { winner };
            self.passed[lane] = (self.passed[lane] + 1).wrapping_sub(out).min(self.players);
            self.left[lane] = self.left[lane].wrapping_add(out);
            alone[lane] = -i8::from(self.left[lane] == 1);
        }
        self.pairs[self.next_row as usize * 64..][..64].copy_from_slice(&row);
        self.next_row = (self.next_row + 1) & player_bits;
        self.playing = !mask8x64::from_slice(self.simd, &alone);
    }

    #[inline(always)]
    fn count_winners(&self, lanes: u64, wins: &mut [u64]) {
        for lane in lanes_of(lanes) {
            wins[self.last_winner[lane] as usize] += 1;
        }
    }
}
