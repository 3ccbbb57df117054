//! Lines of any length: scalar loads move the players, and vectors weigh their duels.
//!
//! ```text
//! each lane has a tape; its line is the `left` entries before `back`, which all lanes share
//! each duel:  the winner is now just before the line, so copy it to `back`; back += 1
//!             front = the line's first two entries
//! restart:    the dealer writes a starting line before `back`
//! ```
//!
//! An entry holds a player's number and their weight, so a duel needs no look-up.

use fearless_simd::{mask8x64, prelude::*, u8x64, u16x32, u32x16};
use oddsworks_core::simd::{Generator, lanes_of};

use super::dealer::{Dealer, WEIGHT_SHIFT, player_of};
use super::duel::Comparison;
use super::rounds;
use super::shooters::{Pair, Shooters};
use super::weights::Weights;
use super::{Lines, at_most};
use crate::knockout::Knockout;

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
    weights: Weights,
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

    /// The weights in 16 lanes from `first`, the defender's in the low half of each.
    #[inline(always)]
    fn packed_weights(&self, first: usize) -> u32x16<S> {
        let entries = self.fronts[first..][..16].as_flattened();
        let front = u32x16::from_slice(self.simd, &entries[..16]) >> WEIGHT_SHIFT;
        let back = u32x16::from_slice(self.simd, &entries[16..]) >> WEIGHT_SHIFT;
        front.relaxed_narrow(back).bitcast()
    }

    /// Those in 32 lanes from `first`.
    #[inline(always)]
    fn weights_from(&self, first: usize) -> Pair<u16x32<S>> {
        let front = self.packed_weights(first);
        let back = self.packed_weights(first + 16);
        Pair {
            defender: (front & 0xffff).relaxed_narrow(back & 0xffff),
            attacker: (front >> 16).relaxed_narrow(back >> 16),
        }
    }
}

impl<S: Simd> Lines<S> for LongLines<S> {
    type Fronts = [Front; 64];

    #[inline(always)]
    fn new(simd: S, game: &Knockout) -> Self {
        let players = game.field.size;
        let shooters = Shooters::new(game);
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
            weights: Weights::of(game),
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
    fn compare_upsets(&self, bytes: u8x64<S>) -> Comparison<S> {
        self.weights.compare(bytes, [self.weights_from(0), self.weights_from(32)])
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
        for lane in lanes_of(first.simd_eq(2).narrow(second.simd_eq(2)).to_bitmask()) {
            self.fronts[lane][1] = self.tapes[lane * self.tape_length + self.back];
        }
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

/// Copies each tape's entry at `winners` to `back`, and reads the two after it. The last player of
/// a finished game is thus carried along until the lane restarts.
///
/// A constant `SPAN` leaves five instructions a lane. The read comes before the copy, which it
/// would otherwise wait for, so it gets the attacker wrong in a line of two.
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
    let fronts = fronts.as_chunks_mut::<GROUP>().0;
    for ((tapes, winners), fronts) in
        tapes.chunks_exact_mut(GROUP * length).zip(winners).zip(fronts)
    {
        for lane in 0..GROUP {
            let winner = lane * length + usize::from(winners[lane]) % SPAN;
            fronts[lane].copy_from_slice(&tapes[winner + 1..winner + 3]);
            tapes[lane * length + back % SPAN] = tapes[winner];
        }
    }
}
