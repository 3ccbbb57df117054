//! The kernels that work lane by lane.

use fearless_simd::prelude::*;
use oddsworks_core::simd::look_up;
use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::elementary::{to_double, to_whole};
use oddsworks_language::ir::functions::checked_power;
use oddsworks_language::limits::MAX_VALUE;

use super::Work;
use super::memory::{Line, Mask, Memory, each, for_lines};
use crate::code::{Fused, LookUp, Operator};
use crate::dice::Lane;

/// The sum of this and a smaller number has that number, rounded, in its low bits.
const SINGLE: f32 = (3 << 22) as f32;

/// Floats have vectors for this, and enough bits that no quotient is rounded onto a whole number.
#[inline(always)]
fn divide<T: Lane>(a: i64, b: i64) -> i64 {
    if size_of::<T>() <= 2 {
        let quotient = a as i32 as f32 / b as i32 as f32;
        let nearest = (quotient + SINGLE).to_bits().wrapping_sub(SINGLE.to_bits());
        return nearest.wrapping_sub((quotient + SINGLE - SINGLE > quotient).into()).into();
    }
    let quotient = to_double(a) / to_double(b);
    let nearest = to_whole(quotient);
    nearest.wrapping_sub((to_double(nearest) > quotient).into())
}

#[inline(always)]
pub fn apply<T: Lane, O: Lane>(operator: Operator, a: T, b: T) -> O {
    let (x, y) = (a.widen(), b.widen());
    O::wrap(match operator {
        Operator::Add => x.wrapping_add(y),
        Operator::Subtract => x.wrapping_sub(y),
        Operator::Multiply => x.wrapping_mul(y),
        Operator::MultiplyHigh => ((u32::from(x as u16) * u32::from(y as u16)) >> 16).into(),
        Operator::Divide => divide::<T>(x, y),
        Operator::Min => Ord::min(a, b).widen(),
        Operator::Max => Ord::max(a, b).widen(),
        Operator::BitAnd => x & y,
        Operator::BitOr => x | y,
        Operator::Replace => y,
        Operator::FirstByte => divide::<T>(x << 8, y).wrapping_sub((a == b).into()),
        Operator::Above => (a > b).into(),
        Operator::AtLeast => (a >= b).into(),
        Operator::Equal => (a == b).into(),
        Operator::Unequal => (a != b).into(),
        Operator::CheckedMultiply => {
            let fits = (to_double(x) * to_double(y)).abs() <= MAX_VALUE as f64;
            if fits { x.wrapping_mul(y) } else { MAX_VALUE + 1 }
        }
        Operator::CheckedPower => checked_power(x, y).unwrap_or(MAX_VALUE + 1),
    })
}

#[inline(always)]
pub fn pick<T>(test: bool, then: T, otherwise: T) -> T {
    std::hint::select_unpredictable(test, then, otherwise)
}

#[inline(always)]
pub fn copy<S: Simd, T: Lane, O: Lane>(memory: &mut Memory<S>, work: Work) {
    let memory = memory.shared();
    for row in 0..work.rows {
        let (out, from) = (memory.row(work.out(), row), memory.row(work.arg(0), row));
        for_lines!(line in memory {
            let from = from.get::<T>(line);
            out.set(line, each!(lane => O::wrap(from[lane].widen())));
        });
    }
}

#[inline(always)]
pub fn select<S: Simd, T: Lane>(memory: &mut Memory<S>, work: Work) {
    let memory = memory.shared();
    for row in 0..work.rows {
        let (out, test) = (memory.row(work.out(), row), memory.row(work.arg(0), row));
        let (a, b) = (memory.row(work.arg(1), row), memory.row(work.arg(2), row));
        for_lines!(line in memory {
            let (test, a, b) = (test.get::<i8>(line), a.get::<T>(line), b.get::<T>(line));
            out.set::<T>(line, each!(lane => pick(test[lane] != 0, a[lane], b[lane])));
        });
    }
}

/// The operator takes lanes of `T`, and the result has lanes of `O`.
#[inline(always)]
pub fn map<S: Simd, T: Lane, O: Lane>(
    memory: &mut Memory<S>,
    work: Work,
    operator: Operator,
    fused: Fused,
) {
    let memory = memory.shared();
    let others = if fused == Fused::No { 0 } else { 2 };
    for row in 0..work.rows {
        let out = memory.row(work.out(), row);
        let (a, b) = (memory.row(work.arg(0), row), memory.row(work.arg(1), row));
        let (c, d) = (memory.row(work.arg(others), row), memory.row(work.arg(others + 1), row));
        for_lines!(line in memory {
            let (a, b) = (a.get::<T>(line), b.get::<T>(line));
            let result: Line<O> = match fused {
                Fused::No => each!(lane => apply(operator, a[lane], b[lane])),
                Fused::Test => {
                    let (c, d) = (c.get(line), d.get(line));
                    each!(lane => pick(apply::<T, i8>(operator, a[lane], b[lane]) != 0, c[lane], d[lane]))
                }
                Fused::Then | Fused::Otherwise => {
                    let (test, other) = (c.get::<i8>(line), d.get(line));
                    each!(lane => {
                        let is_own = (test[lane] != 0) == (fused == Fused::Then);
                        pick(is_own, apply(operator, a[lane], b[lane]), other[lane])
                    })
                }
            };
            out.set(line, result);
        });
    }
}

/// The table has 16 bytes for each of `PARTS`.
#[inline(always)]
pub fn look_up_bytes<S: Simd, T: Lane, const PARTS: usize>(memory: &mut Memory<S>, work: Work) {
    let LookUp::Bytes(tables, _) = work.look_up() else { unreachable!("a table of bytes") };
    let (simd, memory) = (memory.simd, memory.shared());
    for row in 0..work.rows {
        let (out, index) = (memory.row(work.out(), row), memory.row(work.arg(0), row));
        for (byte, &table) in tables[..size_of::<T>()].iter().rev().enumerate() {
            for_lines!(line in memory {
                let found = *look_up::<S, PARTS>(&table, index.vector::<S, i8>(simd, line, 0).cast_unsigned());
                let higher = if byte == 0 { [T::default(); 64] } else { out.get::<T>(line) };
                out.set::<T>(line, each!(lane => T::wrap(higher[lane].widen() << 8 | i64::from(found[lane]))));
            });
        }
    }
}

#[inline(always)]
pub fn look_up_numbers<S: Simd, T: Lane>(memory: &mut Memory<S>, work: Work) {
    let LookUp::Numbers(table) = work.look_up() else { unreachable!("a table of numbers") };
    let (last, memory) = (table.len().checked_sub(1).expect("an entry"), memory.shared());
    for row in 0..work.rows {
        let (out, index) = (memory.row(work.out(), row), memory.row(work.arg(0), row));
        for_lines!(line in memory {
            let index = index.get::<i16>(line);
            out.set(line, each!(lane => T::wrap(table[usize::from(index[lane] as u16) & last])));
        });
    }
}

/// Whether the values of a guard lie within `bounds`, in every lane of its mask.
#[inline(always)]
pub fn holds<S: Simd, T: Lane, const IS_MASKED: bool>(
    memory: &mut Memory<S>,
    work: Work,
    bounds: Bounds,
) -> bool {
    let half = 1 << (8 * size_of::<T>() - 1);
    let (min, max) = (bounds.min.max(-half), bounds.max.min(half - 1));
    // With the least value moved to the least of the lanes, one comparison tests both ends.
    let (shift, most) = (T::wrap((-half - min) as i64), T::wrap((max - min - half) as i64));
    let (simd, memory) = (memory.simd, memory.shared());
    let (mut outside, is_empty) =
        (Mask::<S, T>::splat(simd, false), Mask::<S, T>::splat(simd, min > max));
    for row in 0..work.rows {
        let (mask, values) = (memory.row(work.arg(0), row), memory.row(work.arg(1), row));
        for_lines!(line in memory {
            for part in 0..size_of::<T>() {
                let is_past = (values.vector::<S, T>(simd, line, part) + shift).simd_gt(most) | is_empty;
                outside |= if IS_MASKED { is_past & mask.mask::<S, T>(simd, line, part) } else { is_past };
            }
        });
    }
    !outside.any_true()
}
