//! Shuffles 64 short lines at once.
//!
//! ```text
//! for k in 2..=count:
//!     pick = the high byte of (a random byte * k); the low byte tells whether that was fair
//!     the k-th rank is pick, and every earlier rank that reaches it moves up one
//! ```
//!
//! A lane with an unfair pick starts no game, and waits for the next shuffle.

use fearless_simd::{mask8x64, prelude::*, u8x64, u16x32};
use oddsworks_core::simd::Generator;

use super::MAX_IN_SHORT_LINES;

/// Fills `ranks` with the numbers from 0 on, in a random order for each lane. Returns the lanes in
/// which every order was equally likely.
#[inline(always)]
pub fn shuffle<S: Simd>(random: &mut Generator<S>, ranks: &mut [u8x64<S>]) -> u64 {
    // By the number of choices, the low bytes that would make some picks more likely than others.
    const UNFAIR: [u8; MAX_IN_SHORT_LINES + 1] = {
        let mut unfair = [0; MAX_IN_SHORT_LINES + 1];
        let mut choices = 1;
        while choices <= MAX_IN_SHORT_LINES {
            unfair[choices] = (256 % choices) as u8;
            choices += 1;
        }
        unfair
    };
    let mut is_fair = mask8x64::splat(random.simd, true);
    ranks[0] = u8x64::splat(random.simd, 0);
    for newest in 1..ranks.len() {
        let bytes: u16x32<S> = random.word().bitcast();
        let even = (bytes & 0xff) * (newest as u16 + 1);
        let odd = (bytes >> 8) * (newest as u16 + 1);
        let pick: u8x64<S> = (even >> 8 | odd & 0xff00).bitcast();
        let low: u8x64<S> = (even & 0xff | odd << 8).bitcast();
        debug_assert!(pick.simd_le(newest as u8).all_true());
        is_fair &= low.simd_ge(UNFAIR[newest + 1]);
        let below = pick.cast_signed() - 1;
        for rank in &mut ranks[..newest] {
            // A true lane is -1.
            *rank -= rank.cast_signed().simd_gt(below).to_vector().cast_unsigned();
        }
        ranks[newest] = pick;
    }
    is_fair.to_bitmask()
}
