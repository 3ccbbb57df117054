//! Counts the values in the lanes of a mask.

use fearless_simd::{i32x16, prelude::*};
use oddsworks_core::double::decode;
use oddsworks_core::engine::RealSums;
use oddsworks_core::simd::{lanes_of, vectorized};

use oddsworks_language::ir::elementary::to_whole;

use super::arithmetic::pick;
use super::memory::{Memory, each, for_lines};
use crate::code::{Register, with_width};
use crate::dice::Lane;

/// Up to so many values are counted a value at a time, and up to so many in an array.
const MAX_COMPARED: u64 = 16;
const MAX_LISTED: u64 = 4_096;
/// A double is added up as a whole number of so many bits, in two halves.
const REAL_BITS: i32 = 50;
const HALF_BITS: u32 = 25;
/// No finer step is used, so that an ordinary number is still a double in such steps.
const LEAST_EXPONENT: i32 = -900;

impl<S: Simd> Memory<S> {
    /// The sum of the `values`, and of their squares.
    pub fn sums(&mut self, mask: Register, values: Register) -> [i128; 2] {
        match values.width {
            1 => vectorized!(self.simd, self.small_sums::<i8>(mask, values)),
            2 => vectorized!(self.simd, self.small_sums::<i16>(mask, values)),
            width => with_width!(width, T => {
                let mut sums = [0; 2];
                self.for_each::<T>(mask, values, |value| {
                    sums = [sums[0] + i128::from(value), sums[1] + i128::from(value) * i128::from(value)];
                });
                sums
            }),
        }
    }

    /// The same for doubles, each rounded to the leading bits of the largest.
    pub fn real_sums(&mut self, mask: Register, codes: Register) -> Option<RealSums> {
        let [min, max] =
            with_width!(codes.width, T => vectorized!(self.simd, self.extremes::<T>(mask, codes)));
        let largest =
            (min <= max).then(|| decode(max.max(-min))).filter(|&largest| largest > 0.0)?;
        let exponent = (libm::frexp(largest).1 - REAL_BITS).max(LEAST_EXPONENT);
        let factor = libm::scalbn(1.0, -exponent);
        let sums = with_width!(codes.width, T => vectorized!(self.simd, self.scaled_sums::<T>(mask, codes, factor)));
        Some(RealSums::new(exponent, sums))
    }

    /// The products of halves are added apart, so that 64 bits hold the sums of a whole tile.
    #[inline(always)]
    fn scaled_sums<T: Lane>(&mut self, mask: Register, codes: Register, factor: f64) -> [i128; 2] {
        let memory = self.shared();
        let (mask, codes) = (memory.row(mask, 0), memory.row(codes, 0));
        let (mut sum, [mut lows, mut middles, mut highs]) = (0, [0u64; 3]);
        for_lines!(line in memory {
            let (mask, codes) = (mask.get::<i8>(line), codes.get::<T>(line));
            let values = each!(lane => pick(mask[lane] != 0, to_whole(decode(codes[lane].widen()) * factor), 0));
            for value in values {
                let size = value.unsigned_abs();
                let [high, low] = [size >> HALF_BITS, size % (1 << HALF_BITS)].map(|it| u64::from(it as u32));
                sum += value;
                (lows, middles, highs) = (lows + low * low, middles + low * high, highs + high * high);
            }
        });
        let [lows, middles, highs] = [lows, middles, highs].map(i128::from);
        [sum.into(), lows + (middles << (HALF_BITS + 1)) + (highs << (2 * HALF_BITS))]
    }

    /// The lanes of `mask` in which `truths` is 1, in the spare row.
    pub fn both(&mut self, mask: Register, truths: Register) -> Register {
        let both = Register { width: 1, ..self.spare() };
        with_width!(truths.width, T => vectorized!(self.simd, {
            let memory = self.shared();
            let [out, mask, truths] = [both, mask, truths].map(|it| memory.row(it, 0));
            for_lines!(line in memory {
                let (mask, truths) = (mask.get::<i8>(line), truths.get::<T>(line));
                out.set::<i8>(line, each!(lane => mask[lane] & truths[lane].widen() as i8));
            });
        }));
        both
    }

    /// The halves of a square are added apart, so that 32 bits hold the sums of a whole tile.
    #[inline(always)]
    fn small_sums<T: Lane>(&mut self, mask: Register, values: Register) -> [i128; 2] {
        let (simd, memory) = (self.simd, self.shared());
        let (mask, values) = (memory.row(mask, 0), memory.row(values, 0));
        let [mut sums, mut lows, mut highs] = [i32x16::splat(simd, 0); 3];
        for_lines!(line in memory {
            for part in 0..size_of::<T>() {
                let (values, zero) = (values.vector::<S, T>(simd, line, part), SimdBase::splat(simd, T::default()));
                let packed: i32x16<S> = mask.mask::<S, T>(simd, line, part).select(values, zero).bitcast();
                let bits = 8 * size_of::<T>() as u32;
                for place in 0..32 / bits {
                    let values = (packed << (bits * place)) >> (32 - bits);
                    let squares = values * values;
                    sums += values;
                    lows += if bits == 8 { squares } else { squares & 0xffff };
                    highs += if bits == 8 { i32x16::splat(simd, 0) } else { squares >> 16 };
                }
            }
        });
        [
            sums.reduce_sum().into(),
            i128::from(lows.reduce_sum()) + (i128::from(highs.reduce_sum()) << 16),
        ]
    }

    /// How many of the `truths` are 1.
    pub fn hits(&mut self, mask: Register, truths: Register) -> u64 {
        with_width!(truths.width, T => vectorized!(self.simd, self.count_equal::<T>(mask, truths, 1)))
    }

    /// Calls `add` with values, and how many lanes hold each.
    pub fn count_values(
        &mut self,
        mask: Register,
        values: Register,
        add: &mut dyn FnMut(i64, u64),
    ) {
        with_width!(values.width, T => self.count_as::<T>(mask, values, add))
    }

    fn count_as<T: Lane>(
        &mut self,
        mask: Register,
        values: Register,
        add: &mut dyn FnMut(i64, u64),
    ) {
        let [min, max] = vectorized!(self.simd, self.extremes::<T>(mask, values));
        let counts = match max.abs_diff(min) {
            _ if min > max => return,
            ..MAX_COMPARED => Vec::from_iter((min..=max).map(|value| {
                vectorized!(self.simd, self.count_equal(mask, values, T::wrap(value)))
            })),
            span @ ..MAX_LISTED => {
                let mut counts = vec![0; span as usize + 1];
                self.for_each::<T>(mask, values, |value| counts[(value - min) as usize] += 1);
                counts
            }
            _ => return self.for_each::<T>(mask, values, |value| add(value, 1)),
        };
        (min..)
            .zip(counts)
            .filter(|&(_, count)| count > 0)
            .for_each(|(value, count)| add(value, count));
    }

    #[inline(always)]
    fn for_each<T: Lane>(&mut self, mask: Register, values: Register, mut visit: impl FnMut(i64)) {
        let (bits, lines) = (self.bits(mask), self.lines);
        for (line, &bits) in bits[..lines].iter().enumerate() {
            let values = &self.all::<T>()[Self::position::<T>(values, 0, 64 * line)..][..64];
            match bits {
                u64::MAX => values.iter().for_each(|value| visit(value.widen())),
                _ => lanes_of(bits).for_each(|lane| visit(values[lane].widen())),
            }
        }
    }

    #[inline(always)]
    fn count_equal<T: Lane>(&mut self, mask: Register, values: Register, value: T) -> u64 {
        let (simd, memory, mut count) = (self.simd, self.shared(), 0);
        let (mask, values) = (memory.row(mask, 0), memory.row(values, 0));
        for_lines!(line in memory {
            for part in 0..size_of::<T>() {
                let is_equal = values.vector::<S, T>(simd, line, part).simd_eq(value);
                count += (is_equal & mask.mask::<S, T>(simd, line, part)).to_bitmask().count_ones();
            }
        });
        count.into()
    }
}
