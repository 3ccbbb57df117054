//! Settling 64 duels at once.
//!
//! A decision compares one random byte with the first byte of its chance. One lane in 256 ties,
//! and draws 53 more bits against the rest of the chance.

use fearless_simd::{mask8x64, prelude::*, u8x64};
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Lines;
use super::code::pair_shift;
use crate::games::knockout::Player;
use crate::simd::{Generator, Stream, lanes_of};

/// How each lane's duel went. Lanes without a game hold nothing of meaning.
pub struct Outcome<S: Simd> {
    pub defender_is_out: mask8x64<S>,
    /// With rebounds: the defender missed the opening shot, and then so did the attacker.
    pub opening_missed: mask8x64<S>,
    pub reply_missed: mask8x64<S>,
}

pub struct Referee<'a> {
    players: &'a [Player],
    /// First bytes of chances: by player, by player, and by pair.
    first_shots: Vec<u8>,
    rebounds: Vec<u8>,
    upsets: Vec<u8>,
    tie_breaker: Xoshiro256PlusPlus,
}

#[derive(Clone, Copy)]
enum Decision {
    /// The defender's opening shot, which is a rebound in the lanes of this mask.
    Opening {
        after_miss: u64,
    },
    Reply,
    /// The attacker scores first when both shoot rebounds in turn, the defender first.
    Upset,
}

impl<'a> Referee<'a> {
    pub fn new(players: &'a [Player], table_length: usize) -> Self {
        let shift = pair_shift(players.len());
        let by_player = |chance: fn(&Player) -> f64| {
            let mut table = vec![0; table_length];
            table
                .iter_mut()
                .zip(players)
                .for_each(|(byte, player)| *byte = first_byte(chance(player)));
            table
        };
        let rebounds: Vec<f64> = players.iter().map(|player| player.rebound.hit).collect();
        let mut upsets = vec![0; table_length];
        for (row, defender) in upsets.chunks_mut(1 << shift).zip(players) {
            row.iter_mut()
                .zip(&rebounds)
                .for_each(|(byte, &attack)| *byte = first_byte(upset(defender, attack)));
        }
        Self {
            players,
            first_shots: by_player(|player| player.skill.hit),
            rebounds: by_player(|player| player.rebound.hit),
            upsets,
            tie_breaker: Stream::default().scalar(),
        }
    }

    pub fn start(&mut self, stream: Stream) {
        self.tie_breaker = stream.scalar();
    }

    /// `after_miss` marks the defenders who missed in their last duel.
    #[inline(always)]
    pub fn settle<S: Simd, const REBOUNDS: bool>(
        &mut self,
        random: &mut Generator<S>,
        lines: &impl Lines<S>,
        after_miss: mask8x64<S>,
    ) -> Outcome<S> {
        let upset = self.decide(random, lines, lines.by_pair(&self.upsets), Decision::Upset);
        if !REBOUNDS {
            return Outcome {
                defender_is_out: upset,
                opening_missed: after_miss,
                reply_missed: after_miss,
            };
        }
        let openings = after_miss
            .select(lines.by_defender(&self.rebounds), lines.by_defender(&self.first_shots));
        let opening = Decision::Opening { after_miss: after_miss.to_bitmask() };
        let opening_missed = !self.decide(random, lines, openings, opening);
        let reply =
            self.decide(random, lines, lines.by_attacker(&self.first_shots), Decision::Reply);
        Outcome {
            defender_is_out: opening_missed & (reply | upset),
            opening_missed,
            reply_missed: opening_missed & !reply,
        }
    }

    #[inline(always)]
    fn decide<S: Simd>(
        &mut self,
        random: &mut Generator<S>,
        lines: &impl Lines<S>,
        first_bytes: u8x64<S>,
        decision: Decision,
    ) -> mask8x64<S> {
        let bytes: u8x64<S> = random.word().bitcast();
        let (below, tied) =
            (bytes.simd_lt(first_bytes), bytes.simd_eq(first_bytes) & lines.playing());
        if !tied.any_true() {
            return below;
        }
        let (pairs, mut won) = (lines.pairs(), 0);
        for lane in lanes_of(tied.to_bitmask()) {
            won |= u64::from(self.break_tie(decision, lane, pairs[lane].into())) << lane;
        }
        below | mask8x64::from_bitmask(random.simd, won)
    }

    #[inline(always)]
    fn break_tie(&mut self, decision: Decision, lane: usize, pair: u32) -> bool {
        let shift = pair_shift(self.players.len());
        let defender = &self.players[(pair >> shift) as usize];
        let attacker = &self.players[(pair & ((1 << shift) - 1)) as usize];
        let chance = match decision {
            Decision::Opening { after_miss } if after_miss >> lane & 1 == 1 => defender.rebound.hit,
            Decision::Opening { .. } => defender.skill.hit,
            Decision::Reply => attacker.skill.hit,
            Decision::Upset => upset(defender, attacker.rebound.hit),
        };
        let uniform = (self.tie_breaker.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
        uniform < chance * 256.0 - f64::from(first_byte(chance))
    }
}

/// A chance of 1 gives 255, and then wins every tie.
#[inline]
fn first_byte(chance: f64) -> u8 {
    (chance * 256.0) as u8
}

/// Of the ways in which a round of two shots can end the duel, the attacker's share.
#[inline]
fn upset(defender: &Player, attack: f64) -> f64 {
    let attacker_scores = defender.rebound.miss * attack;
    attacker_scores / (defender.rebound.hit + attacker_scores)
}
