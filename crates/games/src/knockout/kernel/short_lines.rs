//! Lines of up to 16 players: a pair fits in a byte, and tables fit in byte shuffles.
//!
//! ```text
//! each duel:  append (the last winner, this winner) to a ring of pairs that all lanes share
//!             front = the pair that is `left - 2` back in the ring, chosen by blends
//! restart:    write the pairs of the starting line over the lane's last `players - 1`
//! ```

use fearless_simd::{mask8x64, prelude::*, u8x64, u16x32};
use oddsworks_core::simd::{Generator, choose, look_up};

use super::duel::Comparison;
use super::rounds;
use super::shooters::{Pair, Shooters, first_byte};
use super::shuffle::shuffle;
use super::tables::{FirstShots, gather, split_code};
use super::{Lines, at_most};
use crate::knockout::Knockout;

/// For up to `SEATS` players, a power of two.
pub struct ShortLines<S: Simd, const SEATS: usize> {
    players: usize,
    shooters: Shooters,
    first_shots: FirstShots,
    /// By pair: the first byte of the chance of an upset, and the `rounds::scale`.
    upsets: [u8; 256],
    round_scales: [f32; 256],
    /// By seat, the player who starts there.
    starting_line: [u8x64<S>; SEATS],
    shuffled_seats: Vec<usize>,
    shuffled_players: [u8; 256],
    /// A ring of the latest pairs of successive winners. `newest` is the back of the line.
    history: [u8x64<S>; SEATS],
    newest: usize,
    last_winner: u8x64<S>,
    left: u8x64<S>,
    front: u8x64<S>,
}

impl<S: Simd, const SEATS: usize> ShortLines<S, SEATS> {
    #[inline(always)]
    fn join(pair: Pair<u8x64<S>>) -> u8x64<S> {
        (pair.defender.bitcast::<u16x32<S>>() << SEATS.ilog2()).bitcast::<u8x64<S>>()
            | pair.attacker
    }

    #[inline(always)]
    fn split(codes: u8x64<S>) -> Pair<u8x64<S>> {
        let shifted: u8x64<S> = (codes.bitcast::<u16x32<S>>() >> SEATS.ilog2()).bitcast();
        Pair { defender: shifted & (SEATS as u8 - 1), attacker: codes & (SEATS as u8 - 1) }
    }

    /// Gives every lane a new starting line, and returns those that may use it.
    #[inline(always)]
    fn reshuffle(&mut self, random: &mut Generator<S>) -> u64 {
        let mut ranks = [self.front; SEATS];
        let is_fair = shuffle(random, &mut ranks[..self.shuffled_seats.len()]);
        for (&seat, &rank) in self.shuffled_seats.iter().zip(&ranks) {
            self.starting_line[seat] = look_up::<S, 1>(&self.shuffled_players, rank);
        }
        is_fair
    }
}

impl<S: Simd, const SEATS: usize> Lines<S> for ShortLines<S, SEATS> {
    type Fronts = u8x64<S>;

    #[inline(always)]
    fn new(simd: S, game: &Knockout) -> Self {
        let players = game.field.size;
        let shooters = Shooters::new(game);
        let zero = u8x64::splat(simd, 0);
        let mut lines = Self {
            players,
            first_shots: FirstShots::new(&shooters, players),
            upsets: [0; 256],
            round_scales: [0.0; 256],
            shooters,
            starting_line: [zero; SEATS],
            shuffled_seats: game.lineup.shuffled.clone(),
            shuffled_players: [0; 256],
            history: [zero; SEATS],
            newest: 0,
            last_winner: zero,
            left: zero + 1,
            front: zero,
        };
        for (seat, &player) in lines.starting_line.iter_mut().zip(&game.lineup.line) {
            *seat = u8x64::splat(simd, player as u8);
        }
        for (player, &seat) in lines.shuffled_players.iter_mut().zip(&game.lineup.shuffled) {
            *player = game.lineup.line[seat] as u8;
        }
        for code in (0..players * SEATS).filter(|code| code % SEATS < players) {
            let pair = lines.shooters.pair(0, split_code(code, SEATS));
            lines.upsets[code] = first_byte(pair.upset());
            lines.round_scales[code] = rounds::scale(pair.miss_rate());
        }
        lines
    }

    #[inline(always)]
    fn restart(&mut self, random: &mut Generator<S>, most: usize) -> u64 {
        let simd = random.simd;
        let mut idle = !self.playing().to_bitmask();
        if most == 0 || idle == 0 {
            return 0;
        }
        if !self.shuffled_seats.is_empty() {
            idle &= self.reshuffle(random);
        }
        let starting = at_most(idle, most);
        let lanes = mask8x64::from_bitmask(simd, starting);
        let mut attacker = self.starting_line[self.players - 1];
        self.last_winner = lanes.select(attacker, self.last_winner);
        let mut pair = attacker;
        let defenders = self.starting_line[..self.players - 1].iter().rev();
        for (slot, &defender) in (self.newest..).zip(defenders) {
            pair = Self::join(Pair { defender, attacker });
            self.history[slot % SEATS] = lanes.select(pair, self.history[slot % SEATS]);
            attacker = defender;
        }
        self.front = lanes.select(pair, self.front);
        self.left = lanes.select(u8x64::splat(simd, self.players as u8), self.left);
        starting
    }

    #[inline(always)]
    fn playing(&self) -> mask8x64<S> {
        self.left.cast_signed().simd_gt(1)
    }

    #[inline(always)]
    fn shooters(&self) -> &Shooters {
        &self.shooters
    }

    #[inline(always)]
    fn fronts(&self) -> &u8x64<S> {
        &self.front
    }

    #[inline(always)]
    fn pair(fronts: &u8x64<S>, lane: usize) -> Pair<usize> {
        split_code(fronts[lane].into(), SEATS)
    }

    #[inline(always)]
    fn compare_upsets(&self, bytes: u8x64<S>) -> Comparison<S> {
        let first_bytes = match SEATS {
            4 => look_up::<S, 1>(&self.upsets, self.front),
            8 => look_up::<S, 4>(&self.upsets, self.front),
            _ => look_up::<S, 16>(&self.upsets, self.front),
        };
        Comparison::of(bytes, first_bytes)
    }

    #[inline(always)]
    fn first_shots(&self, after_miss: mask8x64<S>) -> Pair<u8x64<S>> {
        self.first_shots.look_up::<S, 1>(Self::split(self.front), after_miss)
    }

    #[inline(always)]
    fn round_scales(&self, fronts: &u8x64<S>, scales: &mut [f32; 64]) {
        gather(&self.round_scales, fronts.as_array(), scales);
    }

    #[inline(always)]
    fn advance(&mut self, defender_is_out: mask8x64<S>) {
        let playing = self.playing();
        let front = Self::split(self.front);
        let winner = defender_is_out.select(front.attacker, front.defender);
        self.newest = (self.newest + SEATS - 1) % SEATS;
        self.history[self.newest] =
            Self::join(Pair { defender: self.last_winner, attacker: winner });
        self.last_winner = playing.select(winner, self.last_winner);
        // A true lane is -1.
        self.left += (defender_is_out & playing).to_vector().cast_unsigned();
        debug_assert!((self.left - 1).simd_lt(self.players as u8).all_true());
        self.front = choose(self.history, self.left + (self.newest + SEATS - 2) as u8, 0);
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
