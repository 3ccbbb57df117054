//! Lines of any length: scalar loads move the players, and vector floats weigh their duels.
//!
//! ```text
//! each lane has a tape; its line is the `left` entries before `back`, which all lanes share
//! each duel:  the winner is now just before the line, so copy it to `back`; back += 1
//!             front = the line's first two entries
//! restart:    the dealer writes a starting line before `back`
//! ```
//!
//! An entry holds a player's number and, roughly, their rebound chance. That brackets the chance of
//! an upset with no table of pairs, which would outgrow the caches.

use fearless_simd::{f32x16, i32x16, mask8x64, prelude::*, u8x64, u16x32, u32x16};

use super::dealer::{Dealer, PLAYER_BITS, player_of};
use super::duel::Bracket;
use super::rounds;
use super::shooters::{Pair, Shooters};
use super::{Lines, at_most};
use crate::games::knockout::Knockout;
use crate::simd::{Generator, lanes_of};

/// Bounds the error in the chance of an upset, in 65,536ths: 6 from the entries, 2 from rounding.
const MARGIN: u16 = 10;
/// The bracket holds where either player's chance is at least this, or both are 0.
const TINY: f64 = 1e-20;

/// A cache line between tapes, so that the lanes do not compete for one set of the cache.
const PADDING: usize = 16;

/// The defender's entry and the attacker's, as they lie on a tape.
type Front = [u32; 2];
type SendBack = fn(&mut [u32], usize, &[u16; 64], &mut [Front; 64]);

pub struct LongLines<S: Simd> {
    shooters: Shooters,
    dealer: Dealer,
    players: usize,
    /// One after the other.
    tapes: Vec<u32>,
    tape_length: usize,
    back: usize,
    /// Where `back` goes no further. A short stretch of tape stays in the first cache.
    end: usize,
    send_back: SendBack,
    left: [u16; 64],
    fronts: [Front; 64],
    playing: mask8x64<S>,
    margin: u16,
    simd: S,
}

impl<S: Simd> LongLines<S> {
    /// Moves every line to the start of its tape.
    #[cold]
    fn rewind(&mut self) {
        let players = self.players;
        for (tape, &left) in self.tapes.chunks_exact_mut(self.tape_length).zip(&self.left) {
            tape.copy_within(self.back - usize::from(left)..self.back, players - usize::from(left));
        }
        self.back = players;
    }

    /// The rough chances of an upset in 16 lanes from `first`, in 65,536ths.
    #[inline(always)]
    fn rough_upsets(&self, first: usize) -> u32x16<S> {
        let entries = self.fronts[first..][..16].as_flattened();
        let (defenders, attackers) = u32x16::from_slice(self.simd, &entries[..16])
            .deinterleave(u32x16::from_slice(self.simd, &entries[16..]));
        let defends: f32x16<S> = (defenders & !PLAYER_BITS).bitcast();
        let attacks: f32x16<S> = (attackers & !PLAYER_BITS).bitcast();
        let attacker_scores = attacks - attacks * defends;
        let upsets = attacker_scores * 65_535.0 / (defends + f32::MIN_POSITIVE + attacker_scores);
        upsets.to_int::<i32x16<S>>().cast_unsigned()
    }
}

impl<S: Simd> Lines<S> for LongLines<S> {
    type Fronts = [Front; 64];

    #[inline(always)]
    fn new(simd: S, game: &Knockout) -> Self {
        let players = game.field.size;
        let shooters = Shooters::new(game);
        let rebounds = (0..players).map(|player| shooters.get(0, player).rebound);
        let tiny = Vec::from_iter(rebounds.filter(|&chance| chance < TINY));
        let can_bracket = tiny.len() < 2 || tiny.iter().all(|&chance| chance == 0.0);
        let (span, send_back): (usize, SendBack) = match players {
            ..=180 => (256, send_back::<256>),
            181..=400 => (512, send_back::<512>),
            _ => (2_048, send_back::<2_048>),
        };
        let tape_length = span + PADDING;
        Self {
            dealer: Dealer::new(game, &shooters),
            players,
            shooters,
            tapes: vec![0; 64 * tape_length],
            tape_length,
            end: span.min(2 * players + 64),
            send_back,
            back: players,
            left: [1; 64],
            fronts: [[0; 2]; 64],
            playing: mask8x64::splat(simd, false),
            margin: if can_bracket { MARGIN } else { u16::MAX },
            simd,
        }
    }

    #[inline(always)]
    fn start_block(&mut self) {
        self.dealer.start_block();
    }

    #[inline(always)]
    fn restart(&mut self, random: &mut Generator<S>, most: usize) -> u64 {
        let lanes = at_most(!self.playing.to_bitmask(), most);
        let players = self.players;
        for lane in lanes_of(lanes) {
            let line = &mut self.tapes[lane * self.tape_length + self.back - players..][..players];
            self.dealer.deal(random, lane, line, &mut self.shooters);
            self.fronts[lane] = [line[0], line[1]];
            self.left[lane] = players as u16;
        }
        self.playing |= mask8x64::from_bitmask(self.simd, lanes);
        lanes
    }

    #[inline(always)]
    fn playing(&self) -> mask8x64<S> {
        self.playing
    }

    #[inline(always)]
    fn shooters(&self) -> &Shooters {
        &self.shooters
    }

    #[inline(always)]
    fn fronts(&self) -> &[Front; 64] {
        &self.fronts
    }

    #[inline(always)]
    fn pair(fronts: &[Front; 64], lane: usize) -> Pair<usize> {
        let [defender, attacker] = fronts[lane];
        Pair { defender: player_of(defender), attacker: player_of(attacker) }
    }

    #[inline(always)]
    fn upsets(&self) -> Bracket<S> {
        let first = self.rough_upsets(0).relaxed_narrow(self.rough_upsets(16));
        let second = self.rough_upsets(32).relaxed_narrow(self.rough_upsets(48));
        Bracket {
            low: high_bytes(first.saturating_sub(self.margin), second.saturating_sub(self.margin)),
            high: high_bytes(first.saturating_add(self.margin), second.saturating_add(self.margin)),
        }
    }

    #[inline(always)]
    fn first_shots(&self, after_miss: mask8x64<S>) -> Pair<u8x64<S>> {
        let mut skills = [0; 64];
        let mut rebounds = [0; 64];
        let mut replies = [0; 64];
        for lane in 0..64 {
            let pair = self.shooters.pair(lane, Self::pair(&self.fronts, lane));
            skills[lane] = pair.defender.skill_byte;
            rebounds[lane] = pair.defender.rebound_byte;
            replies[lane] = pair.attacker.skill_byte;
        }
        let rebounds = u8x64::load_array(self.simd, rebounds);
        Pair {
            defender: after_miss.select(rebounds, u8x64::load_array(self.simd, skills)),
            attacker: u8x64::load_array(self.simd, replies),
        }
    }

    #[inline(always)]
    fn round_scales(&self, fronts: &[Front; 64], scales: &mut [f32; 64]) {
        let mut rates = [0.0; 64];
        for (lane, rate) in rates.iter_mut().enumerate() {
            *rate = self.shooters.pair(lane, Self::pair(fronts, lane)).miss_rate();
        }
        for (scale, rate) in scales.iter_mut().zip(rates) {
            *scale = rounds::scale(rate);
        }
    }

    #[inline(always)]
    fn advance(&mut self, defender_is_out: mask8x64<S>) {
        let (first_out, second_out) = (defender_is_out & self.playing).widen();
        // A true lane is -1.
        let first =
            first_out.to_vector().cast_unsigned() + u16x32::from_slice(self.simd, &self.left[..32]);
        let second = second_out.to_vector().cast_unsigned()
            + u16x32::from_slice(self.simd, &self.left[32..]);
        first.store_slice(&mut self.left[..32]);
        second.store_slice(&mut self.left[32..]);
        self.playing = first.cast_signed().simd_gt(1).narrow(second.cast_signed().simd_gt(1));
        debug_assert!((first - 1).max(second - 1).simd_lt(self.players as u16).all_true());

        let back = u16x32::splat(self.simd, self.back as u16);
        let winners = [*(back - first), *(back - second)];
        (self.send_back)(
            &mut self.tapes,
            self.back,
            bytemuck::cast_ref(&winners),
            &mut self.fronts,
        );
        self.back += 1;
        if self.back == self.end {
            self.rewind();
        }
    }

    #[inline(always)]
    fn count_winners(&self, lanes: u64, wins: &mut [u64]) {
        for lane in lanes_of(lanes) {
            debug_assert_eq!(self.left[lane], 1);
            wins[player_of(self.tapes[lane * self.tape_length + self.back - 1])] += 1;
        }
    }
}

#[inline(always)]
fn high_bytes<S: Simd>(first: u16x32<S>, second: u16x32<S>) -> u8x64<S> {
    (first >> 8).relaxed_narrow(second >> 8)
}

/// Copies each tape's entry at `winners` to `back`, and reads the two after it. The last player of
/// a finished game is thus carried along until the lane restarts.
///
/// A constant `SPAN` leaves three instructions a lane in each loop. In one loop, the read of a line
/// of two would wait for the copy.
#[inline(never)]
fn send_back<const SPAN: usize>(
    tapes: &mut [u32],
    back: usize,
    winners: &[u16; 64],
    fronts: &mut [Front; 64],
) {
    const GROUP: usize = 16;
    let length = SPAN + PADDING;
    let tapes = &mut tapes[..64 * length];
    let winners = winners.as_chunks::<GROUP>().0;
    for (tapes, winners) in tapes.chunks_exact_mut(GROUP * length).zip(winners) {
        for (lane, &winner) in winners.iter().enumerate() {
            tapes[lane * length + back % SPAN] = tapes[lane * length + usize::from(winner) % SPAN];
        }
    }
    let fronts = fronts.as_chunks_mut::<GROUP>().0;
    for ((tapes, winners), fronts) in tapes.chunks_exact(GROUP * length).zip(winners).zip(fronts) {
        for (lane, &winner) in winners.iter().enumerate() {
            let first = lane * length + usize::from(winner) % SPAN + 1;
            fronts[lane].copy_from_slice(&tapes[first..first + 2]);
        }
    }
}
