//! For each ladder, a count of the rungs still to lay.
//!
//! Subtracting from every bit at every draw would cost more than the draw. So a draw subtracts
//! from the low bits alone, and what they borrow is taken from the high bits later. That is in
//! time, since a lane borrows at most once in `DRAWS_A_BORROW` draws.

use fearless_simd::prelude::*;

use super::numbers::{above, bits_for, decrement, fill};

const LOW_BITS: usize = 4;
pub const HIGH_BITS: usize = 16;
const DRAWS_A_BORROW: usize = 1 << LOW_BITS;

pub struct Countdown<'a, S: Simd> {
    /// The lanes that have not yet been asked for more than they had.
    running: S::u64s,
    low: [S::u64s; LOW_BITS],
    /// They are kept apart, so that the rest can stay in registers.
    high: &'a mut [S::u64s],
    /// The lanes whose high bits are not 0.
    can_lend: S::u64s,
    /// The lanes whose high bits are one too many.
    borrowed: S::u64s,
    unsettled_draws: usize,
}

impl<'a, S: Simd> Countdown<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, count: usize, room: &'a mut [S::u64s; HIGH_BITS]) -> Self {
        let none = S::u64s::splat(simd, 0);
        let mut low = [none; LOW_BITS];
        let high = &mut room[..bits_for((count >> LOW_BITS) + 1)];
        fill(simd, &mut low, count);
        fill(simd, high, count >> LOW_BITS);
        let can_lend = above(simd, high, 0);
        Self { running: !none, low, high, can_lend, borrowed: none, unsettled_draws: 0 }
    }

    #[inline(always)]
    pub fn is_running(&self) -> bool {
        !self.running.simd_eq(0).all_true()
    }

    /// For each of `draws` in turn, subtracts 1 in its lanes, and keeps those that had it to give.
    #[inline(always)]
    pub fn take<const DRAWS: usize>(&mut self, draws: &mut [S::u64s; DRAWS]) {
        const { assert!(DRAWS <= DRAWS_A_BORROW) };
        let simd = self.running.token();
        if self.unsettled_draws + DRAWS > DRAWS_A_BORROW {
            decrement::<S>(self.high, self.borrowed);
            self.can_lend = above(simd, self.high, 0);
            self.borrowed = S::u64s::splat(simd, 0);
            self.unsettled_draws = 0;
        }
        self.unsettled_draws += DRAWS;
        for lanes in draws {
            let borrowing = decrement::<S>(&mut self.low, *lanes);
            self.borrowed |= borrowing;
            self.running &= !borrowing | self.can_lend;
            *lanes &= self.running;
        }
    }
}
