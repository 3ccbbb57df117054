//! 512 counts of rungs still to lay.
//!
//! Subtracting from every bit at every draw would cost more than the draw. So a draw subtracts
//! from the low bits alone, and what they borrow is taken from the high bits later. That is in
//! time, since a lane borrows at most once in `DRAWS_A_BORROW` draws.

use fearless_simd::prelude::*;
use oddsworks_core::simd::{Word, any};

use super::numbers::{at_most, bits_for, decrement, fill};

const LOW_BITS: usize = 3;
pub const HIGH_BITS: usize = 17;
const DRAWS_A_BORROW: usize = 1 << LOW_BITS;

pub struct Countdown<'a, S: Simd> {
    /// The lanes that have not yet been asked for more than they had.
    pub running: Word<S>,
    low: [Word<S>; LOW_BITS],
    /// Kept apart, so that the rest can stay in registers.
    high: &'a mut [Word<S>],
    /// The lanes whose high bits are 0, and so have nothing to lend.
    nearly_done: Word<S>,
    /// The lanes whose high bits are one too many.
    borrowed: Word<S>,
    unsettled_draws: usize,
}

impl<'a, S: Simd> Countdown<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, count: usize, room: &'a mut [Word<S>; HIGH_BITS]) -> Self {
        let none = Word::splat(simd, 0);
        let mut low = [none; LOW_BITS];
        let high = &mut room[..bits_for((count >> LOW_BITS) + 1)];
        fill(&mut low, count);
        fill(high, count >> LOW_BITS);
        let nearly_done = at_most(simd, high, 0);
        Self { running: !none, low, high, nearly_done, borrowed: none, unsettled_draws: 0 }
    }

    /// Subtracts 1 in `lanes`, and returns those that had it to give.
    #[inline(always)]
    pub fn take_one(&mut self, lanes: Word<S>) -> Word<S> {
        let borrowing = decrement(&mut self.low, lanes);
        debug_assert!(!any(borrowing & self.borrowed), "a lane borrowed twice");
        self.borrowed |= borrowing;
        self.running &= !(borrowing & self.nearly_done);
        lanes & self.running
    }

    /// To be called after every `draws` calls of `take_one`.
    #[inline(always)]
    pub fn settle_after(&mut self, draws: usize) {
        self.unsettled_draws += draws;
        if self.unsettled_draws + draws > DRAWS_A_BORROW {
            decrement(self.high, self.borrowed);
            self.nearly_done = at_most(self.running.simd, self.high, 0);
            self.borrowed = Word::splat(self.running.simd, 0);
            self.unsettled_draws = 0;
        }
    }
}
