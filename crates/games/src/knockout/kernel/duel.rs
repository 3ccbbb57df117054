//! Settles 64 duels at once, with a random byte for each decision.
//!
//! ```text
//! decide(chance):
//!     if byte != the first byte of chance: return byte < it
//!     return 53 more random bits < the rest of chance        one lane in 256
//!
//! upset = decide(the attacker scores first, if both shoot rebounds until one does)
//! without rebounds: the defender is out if upset
//! with rebounds:    opening = decide(the defender's first shot)
//!                   reply = decide(the attacker's first shot)
//!                   the defender is out if not opening, and reply or upset
//! ```

use fearless_simd::{mask8x64, prelude::*, u8x64};
use oddsworks_core::simd::{Generator, Stream, lanes_of};
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Lines;
use super::shooters::{Pair, Shooter, first_byte};

/// How each lane's duel went. Lanes without a game hold nothing of meaning.
pub struct Rulings<S: Simd> {
    pub defender_is_out: mask8x64<S>,
    /// With rebounds: the defender missed the opening shot, and then so did the attacker.
    pub opening_missed: mask8x64<S>,
    pub reply_missed: mask8x64<S>,
}

/// How each lane's random byte compares with the first byte of its chance.
pub struct Comparison<S: Simd> {
    pub below: mask8x64<S>,
    /// The lanes that tie, and any that are too close to tell.
    pub close: mask8x64<S>,
}

impl<S: Simd> Comparison<S> {
    #[inline(always)]
    pub fn of(bytes: u8x64<S>, first_bytes: u8x64<S>) -> Self {
        Self { below: bytes.simd_lt(first_bytes), close: bytes.simd_eq(first_bytes) }
    }
}

#[derive(Clone, Copy)]
enum Decision {
    /// The defender's first shot, which is a rebound in the lanes of this mask.
    Opening {
        after_miss: u64,
    },
    Reply,
    Upset,
}

impl Decision {
    #[inline(always)]
    fn chance(self, lane: usize, pair: Pair<&Shooter>) -> f64 {
        match self {
            Self::Opening { after_miss } if after_miss >> lane & 1 == 1 => pair.defender.rebound,
            Self::Opening { .. } => pair.defender.skill,
            Self::Reply => pair.attacker.skill,
            Self::Upset => pair.upset(),
        }
    }
}

pub struct Referee {
    tie_breaker: Xoshiro256PlusPlus,
}

impl Referee {
    pub fn new(stream: Stream) -> Self {
        Self { tie_breaker: stream.scalar() }
    }

    /// `after_miss` marks the defenders who missed in their last duel.
    #[inline(always)]
    pub fn settle<S: Simd, const REBOUNDS: bool>(
        &mut self,
        random: &mut Generator<S>,
        lines: &impl Lines<S>,
        after_miss: mask8x64<S>,
    ) -> Rulings<S> {
        let bytes = random.word().bitcast();
        let upset = self.decide(lines, bytes, lines.compare_upsets(bytes), Decision::Upset);
        if !REBOUNDS {
            return Rulings {
                defender_is_out: upset,
                opening_missed: after_miss,
                reply_missed: after_miss,
            };
        }
        let first_shots = lines.first_shots(after_miss);
        let opening = Decision::Opening { after_miss: after_miss.to_bitmask() };
        let bytes = random.word().bitcast();
        let opening =
            self.decide(lines, bytes, Comparison::of(bytes, first_shots.defender), opening);
        let bytes = random.word().bitcast();
        let reply =
            self.decide(lines, bytes, Comparison::of(bytes, first_shots.attacker), Decision::Reply);
        Rulings {
            defender_is_out: !opening & (reply | upset),
            opening_missed: !opening,
            reply_missed: !opening & !reply,
        }
    }

    #[inline(always)]
    fn decide<S: Simd, L: Lines<S>>(
        &mut self,
        lines: &L,
        bytes: u8x64<S>,
        Comparison { below, close }: Comparison<S>,
        decision: Decision,
    ) -> mask8x64<S> {
        debug_assert!(!(below & close).any_true());
        let close = close & lines.playing();
        if !close.any_true() {
            return below;
        }
        let mut happened = 0;
        for lane in lanes_of(close.to_bitmask()) {
            let pair = lines.shooters().pair(lane, L::pair(lines.fronts(), lane));
            let chance = decision.chance(lane, pair);
            happened |= u64::from(self.look_closely(bytes[lane], chance)) << lane;
        }
        below | mask8x64::from_bitmask(bytes.simd, happened)
    }

    #[inline(always)]
    fn look_closely(&mut self, byte: u8, chance: f64) -> bool {
        if byte != first_byte(chance) {
            return byte < first_byte(chance);
        }
        let uniform = (self.tie_breaker.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
        uniform < chance * 256.0 - f64::from(byte)
    }
}
