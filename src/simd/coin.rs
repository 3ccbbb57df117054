//! 512 tosses of a biased coin at once, a bit a toss.

use fearless_simd::prelude::*;

use super::{Generator, Word};

/// Digits compared before the first look at whether every toss is settled. Each digit settles half.
const SURE_DIGITS: u32 = 9;

/// A coin whose chance of heads is held to 64 binary digits.
#[derive(Debug, Clone, Copy)]
pub enum Coin {
    Always,
    Digits(u64),
}

impl Coin {
    pub fn new(chance: f64) -> Self {
        if chance >= 1.0 {
            Self::Always
        } else {
            Self::Digits((chance * (1u128 << 64) as f64) as u64)
        }
    }

    /// Heads among the lanes of `open`. Each lane reveals a uniform number digit by digit, and is
    /// settled at the first digit that differs from the chance's.
    #[inline(always)]
    pub fn toss<S: Simd>(self, random: &mut Generator<S>, mut open: Word<S>) -> Word<S> {
        let Self::Digits(mut digits) = self else {
            return open;
        };
        let mut heads = Word::splat(random.simd, 0);
        let mut compared = 0;
        while digits != 0 && (compared < SURE_DIGITS || any(open)) {
            let settled = open & random.word();
            heads |= settled & ((digits as i64) >> 63) as u64;
            open ^= settled;
            digits <<= 1;
            compared += 1;
        }
        heads
    }
}

#[inline(always)]
pub fn any<S: Simd>(word: Word<S>) -> bool {
    let (low, high) = word.split();
    (low | high).bitcast::<fearless_simd::u8x32<S>>().simd_eq(0).any_false()
}
