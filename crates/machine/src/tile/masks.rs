//! Questions about a whole row, and moving trials between lanes.

use fearless_simd::prelude::*;
use oddsworks_core::simd::{lanes_of, vectorized};

use super::memory::{Mask, Memory, each, for_lines};
use crate::code::{MAX_LINES, Register, with_width};
use crate::dice::Lane;

/// The least and the greatest of some lanes.
pub struct Extremes<S: Simd, T: Lane> {
    least: T::Vector<S>,
    greatest: T::Vector<S>,
}

impl<S: Simd, T: Lane> Extremes<S, T> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let top = i64::MAX >> (64 - 8 * size_of::<T>());
        let [least, greatest] = [T::wrap(top), T::wrap(!top)];
        Self { least: SimdBase::splat(simd, least), greatest: SimdBase::splat(simd, greatest) }
    }

    /// Takes in the `low` and the `high` values within `mask`.
    #[inline(always)]
    pub fn add(&mut self, mask: Mask<S, T>, low: T::Vector<S>, high: T::Vector<S>) {
        let none = Self::new(low.token());
        self.least = self.least.min(mask.select(low, none.least));
        self.greatest = self.greatest.max(mask.select(high, none.greatest));
    }

    /// They are the wrong way round if there was no lane.
    #[inline(always)]
    pub fn get(self) -> [i64; 2] {
        [self.least.reduce_min().widen(), self.greatest.reduce_max().widen()]
    }
}

impl<S: Simd> Memory<S> {
    pub fn count(&mut self, mask: Register) -> usize {
        if mask.is_constant() {
            return 64 * self.lines * self.get(mask, 0, 0) as usize;
        }
        vectorized!(self.simd, {
            let (simd, memory) = (self.simd, self.shared());
            let (mask, mut count) = (memory.row(mask, 0), 0);
            for_lines!(line in memory {
                count += mask.bits(simd, line).count_ones() as usize;
            });
            count
        })
    }

    #[inline(always)]
    pub fn any(&mut self, mask: Register) -> bool {
        let (simd, memory) = (self.simd, self.shared());
        let mask = memory.row(mask, 0);
        for_lines!(line in memory {
            if mask.bits(simd, line) != 0 {
                return true;
            }
        });
        false
    }

    /// The lanes of `mask` in each line.
    pub fn bits(&mut self, mask: Register) -> [u64; MAX_LINES] {
        vectorized!(self.simd, {
            let (simd, memory, mut all) = (self.simd, self.shared(), [0; MAX_LINES]);
            let mask = memory.row(mask, 0);
            for_lines!(line in memory {
                all[line.line()] = mask.bits(simd, line);
            });
            all
        })
    }

    /// The least and the greatest of the `values` within `mask`.
    #[inline(always)]
    pub fn extremes<T: Lane>(&mut self, mask: Register, values: Register) -> [i64; 2] {
        let (simd, memory) = (self.simd, self.shared());
        let (mask, values) = (memory.row(mask, 0), memory.row(values, 0));
        let mut extremes = Extremes::<S, T>::new(simd);
        for_lines!(line in memory {
            for part in 0..size_of::<T>() {
                let values = values.vector::<S, T>(simd, line, part);
                extremes.add(mask.mask::<S, T>(simd, line, part), values, values);
            }
        });
        extremes.get()
    }

    /// Sets `mask` to the lanes that are not `taken`.
    pub fn set_to_others(&mut self, mask: Register, taken: Register) {
        vectorized!(self.simd, {
            let memory = self.shared();
            let (mask, taken) = (memory.row(mask, 0), memory.row(taken, 0));
            for_lines!(line in memory {
                let taken = taken.get::<i8>(line);
                mask.set::<i8>(line, each!(lane => taken[lane] ^ 1));
            })
        })
    }

    /// Takes the last so many `lanes` out of `mask`, which has them and is no constant.
    pub fn drop_last(&mut self, mask: Register, mut lanes: usize) {
        for lane in self.lanes::<i8>(mask, 0).iter_mut().rev() {
            if lanes == 0 {
                return;
            }
            lanes -= std::mem::take(lane) as usize;
        }
    }

    /// Goes on with fewer `lines`, into which it moves the `homes` of the trials that are `waiting`.
    pub fn shrink(&mut self, lines: usize, waiting: Register, homes: &[(Register, usize)]) {
        let taken = self.bits(waiting);
        let (mut moves, mut home_line, mut free) =
            (Vec::with_capacity(64 * (self.lines - lines)), 0, !taken[0]);
        for (line, &lanes) in taken.iter().enumerate().skip(lines) {
            for lane in lanes_of(lanes) {
                while free == 0 {
                    (home_line, free) = (home_line + 1, !taken[home_line + 1]);
                }
                moves.push((64 * line + lane, 64 * home_line + free.trailing_zeros() as usize));
                free &= free - 1;
            }
        }
        for &(home, rows) in homes.iter().filter(|_| !moves.is_empty()) {
            with_width!(home.width, T => for row in 0..rows {
                let row = self.lanes::<T>(home, row);
                moves.iter().for_each(|&(from, to)| row[to] = row[from]);
            });
        }
        self.lines = lines;
    }
}
