//! 512 tosses of a biased coin at once, a bit a toss.
//!
//! A toss is heads if a uniform number is below the chance. The first binary digit at which the two
//! differ decides that, and each digit differs with chance 1/2:
//!
//! ```text
//! for each digit of the chance, while any toss is open:
//!     the open tosses that draw a 1 differ here, and are heads if the digit is 1
//! ```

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
        debug_assert!((0.0..=1.0).contains(&chance));
        if chance >= 1.0 {
            Self::Always
        } else {
            Self::Digits((chance * (1u128 << 64) as f64) as u64)
        }
    }

    /// Heads among the lanes of `open`.
    #[inline(always)]
    pub fn toss<S: Simd>(self, random: &mut Generator<S>, mut open: Word<S>) -> Word<S> {
        let Self::Digits(mut digits) = self else {
            return open;
        };
        let mut heads = Word::splat(random.simd, 0);
        for _ in 0..SURE_DIGITS.min(u64::BITS - digits.trailing_zeros()) {
            reveal(random, &mut digits, &mut open, &mut heads);
        }
        while digits != 0 && any(open) {
            reveal(random, &mut digits, &mut open, &mut heads);
        }
        heads
    }
}

#[inline(always)]
fn reveal<S: Simd>(
    random: &mut Generator<S>,
    digits: &mut u64,
    open: &mut Word<S>,
    heads: &mut Word<S>,
) {
    let settled = *open & random.word();
    *open ^= settled;
    if *digits >> 63 == 1 {
        // Keeps this a branch: the digits repeat from toss to toss, and a mask would cost registers.
        std::hint::black_box(());
        *heads |= settled;
    }
    *digits <<= 1;
}

#[inline(always)]
pub fn any<S: Simd>(word: Word<S>) -> bool {
    let (low, high) = word.split();
    let [a, b, c, d] = *(low | high);
    a | b | c | d != 0
}
