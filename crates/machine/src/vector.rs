//! Arithmetic on whole columns. Each operation is one plain loop, which the compiler vectorises
//! for each CPU path.
//!
//! Bounds follow by interval arithmetic. They grow loose in a long loop, so before lanes are
//! widened, the operands are scanned for their true bounds.

use std::borrow::Cow;
use std::cell::Cell;

use fearless_simd::Simd;
use oddsworks_core::simd::{CpuPath, Vectorized};

use super::column::{Column, width_for, with_width};
use super::dice::Lane;
use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::{Binary, Site};

/// Values are counted in an array if they span less than this.
const MAX_SPAN: u64 = 1 << 10;

/// The lanes of a batch. A mask is a column of 0 and 1.
pub struct Vector {
    pub path: CpuPath,
    /// It is a multiple of 64.
    pub len: usize,
    /// The operations so far.
    pub steps: Cell<u64>,
}

struct Loop<F>(F);

impl<T, F: FnOnce() -> T> Vectorized for Loop<F> {
    type Output = T;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> T {
        (self.0)()
    }
}

/// Compiles `body` for each CPU path, and runs it as one step.
macro_rules! step {
    ($vector:expr, $body:expr) => {
        $vector.step(
            #[inline(always)]
            move || $body,
        )
    };
}
pub(super) use step;

impl Vector {
    pub fn new(path: CpuPath) -> Self {
        Self { path, len: 0, steps: 0.into() }
    }

    #[inline(always)]
    pub fn step<T>(&self, body: impl FnOnce() -> T) -> T {
        self.charge(1);
        self.path.run(Loop(body))
    }

    #[inline]
    pub fn charge(&self, steps: u64) {
        self.steps.set(self.steps.get() + steps);
    }

    /// The result of `binary`, unless some lane could pass `limit` or divide by zero.
    pub fn try_binary(&self, binary: Binary, a: &Column, b: &Column, limit: i64) -> Option<Column> {
        let width = a.width().max(b.width());
        match bounds(binary, a, b, limit) {
            Some(bounds @ [min, max]) if width_for(min, max) <= width => {
                self.apply(binary, a, b, bounds)
            }
            _ => {
                let (a, b) = (self.tightened(a), self.tightened(b));
                self.apply(binary, &a, &b, bounds(binary, &a, &b, limit)?)
            }
        }
    }

    /// For operands whose result is known to fit.
    pub fn binary(&self, binary: Binary, a: &Column, b: &Column) -> Column {
        self.try_binary(binary, a, b, i64::MAX).expect("a result that fits")
    }

    pub fn add(&self, a: &Column, b: &Column) -> Column {
        self.binary(Binary::Add, a, b)
    }

    pub fn above(&self, a: &Column, b: &Column) -> Column {
        self.binary(Binary::Above, a, b)
    }

    pub fn equal(&self, a: &Column, b: &Column) -> Column {
        self.binary(Binary::Equal, a, b)
    }

    pub fn unequal(&self, a: &Column, b: &Column) -> Column {
        match (a.as_uniform(), b.as_uniform()) {
            (Some(a), Some(b)) => Column::uniform((a != b).into()),
            (Some(_), None) => self.unequal(b, a),
            _ => {
                let width = a.width().max(b.width());
                let (a, b) = (self.converted(a, width), self.converted(b, width));
                with_width!(width, T => self.zip(&a, &b, [0, 1], |a: T, b: T| i8::from(a != b)))
            }
        }
    }

    pub fn and(&self, a: &Column, b: &Column) -> Column {
        self.binary(Binary::Min, a, b)
    }

    /// The lanes of the mask `a` that are not in `b`.
    pub fn and_not(&self, a: &Column, b: &Column) -> Column {
        self.above(a, b)
    }

    pub fn truth(&self, a: &Column) -> Column {
        if a.is_truth() { a.clone() } else { self.unequal(a, &Column::ZERO) }
    }

    fn apply(&self, binary: Binary, a: &Column, b: &Column, bounds: [i64; 2]) -> Option<Column> {
        use Binary::*;
        match (binary, a.as_uniform(), b.as_uniform()) {
            _ if bounds[0] == bounds[1] => {
                self.charge(1);
                return Some(Column::uniform(bounds[0]));
            }
            (Add | Multiply | Max | Min | Equal, Some(_), None) => {
                return self.apply(binary, b, a, bounds);
            }
            (Add | Subtract, _, Some(0)) | (Multiply | Divide, _, Some(1)) => {
                return Some(a.clone());
            }
            (Max, ..) if a.min >= b.max => return Some(a.clone()),
            (Min, ..) if a.max <= b.min => return Some(a.clone()),
            (Divide | Remainder, ..) => return self.divide(binary, a, b, bounds),
            _ => {}
        }
        let width = a.width().max(b.width()).max(width_for(bounds[0], bounds[1]));
        let (a, b) = (&*self.converted(a, width), &*self.converted(b, width));
        let is_flipped = a.as_uniform().is_some();
        Some(self.narrowed(with_width!(width, T => match binary {
            Add => self.zip(a, b, bounds, T::wrapping_add),
            Subtract => self.zip(&self.spread::<T>(a), b, bounds, T::wrapping_sub),
            Multiply => self.zip(a, b, bounds, T::wrapping_mul),
            Max => self.zip(a, b, bounds, T::max),
            Min => self.zip(a, b, bounds, T::min),
            Equal => self.zip(a, b, bounds, |a: T, b: T| i8::from(a == b)),
            // The bounds differ, so the uniform side has room for one more or one less.
            _ if is_flipped => {
                let a = Column::uniform(a.min - i64::from(binary == Above));
                self.zip(b, &a, bounds, |b: T, a: T| i8::from(a >= b))
            }
            Above => self.zip(a, b, bounds, |a: T, b: T| i8::from(a > b)),
            _ => self.zip(a, b, bounds, |a: T, b: T| i8::from(a >= b)),
        })))
    }

    /// Floats divide integers of 32 bits exactly, and far faster than integer instructions do.
    fn divide(&self, binary: Binary, a: &Column, b: &Column, bounds: [i64; 2]) -> Option<Column> {
        let width = a.width().max(b.width());
        let is_wide = width == 8 || a.min == i64::from(i32::MIN);
        let quotient = match b.as_uniform() {
            Some(divisor) if divisor > 0 && divisor.count_ones() == 1 => {
                let (a, shift) =
                    (self.converted(a, width), Column::uniform(divisor.ilog2().into()));
                let bounds = [a.min >> shift.min, a.max >> shift.min];
                with_width!(width, T => self.zip(&a, &shift, bounds, |a: T, shift: T| a.wrapping_shr(shift as u32)))
            }
            Some(divisor) if is_wide && divisor > 0 => {
                let bounds = [a.min, a.max].map(|end| end.div_euclid(divisor));
                self.zip(&self.converted(a, 8), b, bounds, i64::div_euclid)
            }
            _ if is_wide => return None,
            _ => {
                let size = a.max.max(-a.min);
                let (a, b) = (self.converted(a, 4), self.converted(b, 4));
                self.zip(&self.spread::<i32>(&a), &b, [-size, size], |a: i32, b: i32| {
                    // Adding this leaves a whole number in the low bits, and needs no saturating cast.
                    const SHIFT: f64 = (3u64 << 51) as f64;
                    ((f64::from(a) / f64::from(b)).floor() + SHIFT).to_bits() as i32
                })
            }
        };
        let result = match binary {
            Binary::Divide => quotient,
            _ => self.try_binary(
                Binary::Subtract,
                a,
                &self.try_binary(Binary::Multiply, &quotient, b, i64::MAX)?,
                i64::MAX,
            )?,
        };
        Some(self.narrowed(result.within(bounds)))
    }

    /// `a` is not uniform. Both have lanes of type `T`.
    #[inline(always)]
    pub fn zip<T: Lane, U: Lane>(
        &self,
        a: &Column,
        b: &Column,
        bounds: [i64; 2],
        each: impl Fn(T, T) -> U,
    ) -> Column {
        let (a, uniform, b) =
            (&a.lanes::<T>()[..self.len], b.as_uniform().map(T::wrap), b.lanes::<T>());
        Column::filled(self.len, bounds, |out: &mut [U]| {
            step!(
                self,
                match uniform {
                    Some(b) => {
                        for (out, &a) in out.iter_mut().zip(a) {
                            *out = each(a, b);
                        }
                    }
                    None => {
                        for (out, (&a, &b)) in out.iter_mut().zip(a.iter().zip(b)) {
                            *out = each(a, b);
                        }
                    }
                }
            )
        })
    }

    /// `a` in the lanes of `mask`, and `b` in the others.
    pub fn select(&self, mask: &Column, a: &Column, b: &Column) -> Column {
        match (mask.as_uniform(), a.as_uniform(), b.as_uniform()) {
            (Some(0), ..) => return b.clone(),
            (Some(_), ..) => return a.clone(),
            (_, Some(1), Some(0)) => return mask.clone(),
            (_, Some(first), Some(second)) if first == second => return a.clone(),
            (_, Some(first), Some(second)) if a.width().max(b.width()) == 1 => {
                let difference = (first ^ second) as i8;
                let bounds = [first.min(second), first.max(second)];
                return self.zip(mask, b, bounds, move |mask: i8, b| {
                    b ^ (difference & mask.wrapping_neg())
                });
            }
            _ => {}
        }
        let bounds = [a.min.min(b.min), a.max.max(b.max)];
        let width = a.width().max(b.width());
        let (a, b) = (self.converted(a, width), self.converted(b, width));
        with_width!(width, T => self.select_as::<T>(mask.lanes(), &a, &b, bounds))
    }

    /// `a`, plus `b` in the lanes of `mask`, if all three vary and every sum fits a byte.
    pub fn add_bytes_where(&self, mask: &Column, a: &Column, b: &Column) -> Option<Column> {
        let bounds = [a.min + b.min.min(0), a.max + b.max.max(0)];
        if [mask, a, b].iter().any(|column| column.as_uniform().is_some() || column.width() > 1)
            || width_for(bounds[0], bounds[1]) > 1
        {
            return None;
        }
        let [mask, a, b] = [mask, a, b].map(Column::lanes::<i8>);
        Some(Column::filled(self.len, bounds, |out: &mut [i8]| {
            step!(
                self,
                for (out, (mask, (a, b))) in out.iter_mut().zip(mask.iter().zip(a.iter().zip(b))) {
                    *out = a.wrapping_add(b & mask.wrapping_neg());
                }
            )
        }))
    }

    fn select_as<T: Lane>(&self, mask: &[i8], a: &Column, b: &Column, bounds: [i64; 2]) -> Column {
        let spread;
        // A uniform side goes second, under the opposite mask.
        let (a, b, flip) = match (a.as_uniform(), b.as_uniform()) {
            (None, _) => (a, b, 0),
            (_, None) => (b, a, 1),
            _ => {
                spread = self.spread::<T>(a);
                (&*spread, b, 0)
            }
        };
        let (a, uniform, b) = (a.lanes::<T>(), b.as_uniform().map(T::wrap), b.lanes::<T>());
        Column::filled(self.len, bounds, |out: &mut [T]| {
            let lanes = out.iter_mut().zip(mask.iter().zip(a));
            // An `if` would become a choice of addresses, which does not vectorise.
            let blend = move |mask: i8, a: T, b: T| {
                b ^ ((a ^ b) & T::wrap((mask ^ flip).wrapping_neg().into()))
            };
            step!(
                self,
                match uniform {
                    Some(b) => {
                        for (out, (&mask, &a)) in lanes {
                            *out = blend(mask, a, b);
                        }
                    }
                    None => {
                        for ((out, (&mask, &a)), &b) in lanes.zip(b) {
                            *out = blend(mask, a, b);
                        }
                    }
                }
            )
        })
    }

    /// The lanes of `mask`, among the first `len`.
    pub fn count(&self, mask: &Column, len: usize) -> usize {
        if let Some(all) = mask.as_uniform() {
            return all as usize * len;
        }
        let (chunks, rest) = mask.lanes::<i8>()[..len].as_chunks::<64>();
        step!(self, {
            let mut total = rest.iter().filter(|&&lane| lane != 0).count();
            for chunks in chunks.chunks(u8::MAX.into()) {
                let mut counts = [0u8; 64];
                for chunk in chunks {
                    for (count, &lane) in counts.iter_mut().zip(chunk) {
                        *count = count.wrapping_add(lane as u8);
                    }
                }
                let mut sum = 0u16;
                for count in counts {
                    sum = sum.wrapping_add(count.into());
                }
                total += usize::from(sum);
            }
            total
        })
    }

    /// Tells `add` of the values in the first `len` lanes, each with a number of lanes that hold it.
    pub fn count_values(&self, column: &Column, len: usize, add: &mut dyn FnMut(i64, u64)) {
        let column = self.tightened(column);
        let counts = match column.max.abs_diff(column.min) {
            0 => vec![len],
            ..16 if column.width() == 1 => (column.min..=column.max)
                .map(|value| self.count(&self.equal(&column, &Column::uniform(value)), len))
                .collect(),
            span @ ..MAX_SPAN => {
                let mut counts = vec![0; span as usize + 1];
                with_width!(column.width(), T => for lane in &column.lanes::<T>()[..len] {
                    counts[(lane.widen() - column.min) as usize] += 1;
                });
                counts
            }
            _ => return (0..len).for_each(|lane| add(column.get(lane), 1)),
        };
        (column.min..)
            .zip(counts)
            .filter(|&(_, count)| count > 0)
            .for_each(|(value, count)| add(value, count as u64));
    }

    pub fn any(&self, mask: &Column) -> bool {
        self.first(mask).is_some()
    }

    /// The first lane of `mask`.
    pub fn first(&self, mask: &Column) -> Option<usize> {
        self.charge(1);
        if mask.min == 1 {
            Some(0)
        } else {
            memchr::memchr(1, bytemuck::cast_slice(mask.lanes::<i8>()))
        }
    }

    /// The lanes of `mask`, in order.
    pub fn positions(&self, mask: &Column) -> Vec<u16> {
        let Some(all) = mask.as_uniform() else {
            let mut positions = vec![0; self.len + 8];
            let mut found = 0;
            for (first, &bytes) in
                (0..).step_by(8).zip(bytemuck::cast_slice::<i8, u64>(mask.lanes()))
            {
                // The product gathers the low bit of each byte in the top one.
                let bits = (u64::from_le(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56) as usize;
                positions[found..][..8]
                    .copy_from_slice(&POSITIONS[bits].map(|offset| first + offset));
                found += (bytes.wrapping_mul(0x0101_0101_0101_0101) >> 56) as usize;
            }
            positions.truncate(found);
            return positions;
        };
        (0..all as u16 * self.len as u16).collect()
    }

    /// The numbers at `positions`, which are a multiple of 64.
    pub fn gather(&self, column: &Column, positions: &[u16]) -> Column {
        if column.as_uniform().is_some() {
            return column.clone();
        }
        with_width!(column.width(), T => Column::filled(positions.len(), [column.min, column.max], |out: &mut [T]| {
            let lanes = column.lanes::<T>();
            out.iter_mut().zip(positions).for_each(|(out, &from)| *out = lanes[usize::from(from)]);
        }))
    }

    /// `old`, with the first lanes of `new` at `positions`.
    pub fn scatter(&self, old: &Column, new: &Column, positions: &[u16]) -> Column {
        let bounds = [old.min.min(new.min), old.max.max(new.max)];
        if bounds[0] == bounds[1] {
            return old.clone();
        }
        let width = old.width().max(new.width());
        let (old, new) = (self.converted(old, width), self.converted(new, width));
        with_width!(width, T => Column::filled(self.len, bounds, |out: &mut [T]| {
            match old.as_uniform() {
                Some(old) => out.fill(T::wrap(old)),
                None => out.copy_from_slice(old.lanes()),
            }
            match new.as_uniform() {
                Some(new) => positions.iter().for_each(|&to| out[usize::from(to)] = T::wrap(new)),
                None => positions.iter().zip(new.lanes()).for_each(|(&to, &new)| out[usize::from(to)] = new),
            }
        }))
    }

    /// The column with its true bounds, in lanes that fit them.
    pub fn tightened(&self, column: &Column) -> Column {
        if column.as_uniform().is_some() {
            return column.clone();
        }
        let bounds = with_width!(column.width(), T => {
            let lanes = column.lanes::<T>();
            step!(self, {
                let (mut min, mut max) = (T::MAX, T::MIN);
                for &lane in lanes {
                    (min, max) = (min.min(lane), max.max(lane));
                }
                [min.widen(), max.widen()]
            })
        });
        self.narrowed(column.clone().within(bounds))
    }

    pub fn narrowed(&self, column: Column) -> Column {
        let width = width_for(column.min, column.max);
        if width == column.width() { column } else { self.converted(&column, width).into_owned() }
    }

    /// The column in lanes of `width` bytes. A uniform one stays as it is.
    #[inline]
    pub fn converted<'a>(&self, column: &'a Column, width: usize) -> Cow<'a, Column> {
        match column.as_uniform().is_some() || column.width() == width {
            true => Cow::Borrowed(column),
            false => Cow::Owned(self.convert(column, width)),
        }
    }

    fn convert(&self, column: &Column, width: usize) -> Column {
        with_width!(column.width(), T => with_width!(width, U => {
            let lanes = column.lanes::<T>();
            Column::filled(lanes.len(), [column.min, column.max], |out: &mut [U]| {
                step!(self, {
                    for (out, &lane) in out.iter_mut().zip(lanes) {
                        *out = U::wrap(lane.widen());
                    }
                })
            })
        }))
    }

    /// The column with lanes of type `T`, even if it is uniform. Its bounds may then be loose.
    pub fn spread<'a, T: Lane>(&self, column: &'a Column) -> Cow<'a, Column> {
        let Some(value) = column.as_uniform() else {
            return self.converted(column, size_of::<T>());
        };
        let fill = |out: &mut [T]| out.fill(T::wrap(value));
        Cow::Owned(Column::filled(self.len, [value.min(0), value.max(1)], fill))
    }

    /// A column of any numbers, one for each lane.
    pub fn collect(&self, values: &[i64]) -> Column {
        let fill = |out: &mut [i64]| out.copy_from_slice(values);
        self.tightened(&Column::filled(self.len, [i64::MIN, i64::MAX], fill))
    }
}

/// For each byte, the positions of its set bits.
static POSITIONS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut at = 0usize;
    while at < 256 * 8 {
        let (byte, bit) = (at / 8, at % 8);
        if byte >> bit & 1 == 1 {
            table[byte][(byte % (1 << bit)).count_ones() as usize] = bit as u16;
        }
        at += 1;
    }
    table
};

/// The bounds of a result, unless they pass `limit`, the divisor may be zero, or it is a power.
#[inline]
fn bounds(binary: Binary, a: &Column, b: &Column, limit: i64) -> Option<[i64; 2]> {
    let of = |column: &Column| Bounds { min: column.min.into(), max: column.max.into() };
    let Bounds { min, max } = match binary {
        Binary::Power => return None,
        Binary::Divide | Binary::Remainder if of(b).holds(0) => return None,
        // Two uniform columns must give one.
        Binary::Remainder if a.min == a.max && b.min == b.max => {
            Bounds::only(binary.apply(a.min, b.min, Site::default()).ok()?.into())
        }
        _ => binary.bounds(of(a), of(b)),
    };
    (min >= (-limit).into() && max <= limit.into()).then_some([min as i64, max as i64])
}
