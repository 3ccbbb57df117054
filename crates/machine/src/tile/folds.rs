//! The kernels that join the rows of a list. They keep a few vectors at a time in the CPU's registers.

use fearless_simd::prelude::*;

use super::Work;
use super::memory::{At, Memory, Row, Shared};
use crate::code::Operator;
use crate::dice::Lane;

const MAX_HELD: usize = 8;

type Hand<S, T> = [<T as Lane>::Vector<S>; MAX_HELD];

/// So many vectors are in hand. Those past the last line are read, but not written.
#[inline(always)]
pub fn in_hand<S: Simd>() -> usize {
    MAX_HELD * S::u8s::LEN / 64
}

/// The line and the part of one of the vectors in hand.
#[inline(always)]
fn place<S: Simd, T>(first: usize, held: usize) -> (At, usize) {
    let vector = first / in_hand::<S>() * in_hand::<S>() + held;
    (At::new(vector / size_of::<T>()), vector % size_of::<T>())
}

/// The vectors of `row` from the `first` on.
#[inline(always)]
pub fn take<S: Simd, T: Lane>(simd: S, row: Row, first: usize) -> Hand<S, T> {
    let mut hand = [T::Vector::<S>::splat(simd, T::default()); MAX_HELD];
    for (held, vector) in hand[..in_hand::<S>()].iter_mut().enumerate() {
        let (at, part) = place::<S, T>(first, held);
        *vector = row.vector::<S, T>(simd, at, part);
    }
    hand
}

#[inline(always)]
pub fn put<S: Simd, T: Lane>(memory: Shared, row: Row, first: usize, hand: Hand<S, T>) {
    for (held, &vector) in hand[..in_hand::<S>()].iter().enumerate() {
        let (at, part) = place::<S, T>(first, held);
        if first + held < memory.lines * size_of::<T>() {
            row.set_vector::<S, T>(at, part, vector);
        }
    }
}

#[inline(always)]
pub fn reduce<S: Simd, T: Lane>(memory: &mut Memory<S>, work: Work, operator: Operator) {
    let (simd, memory) = (memory.simd, memory.shared());
    for first in (0..memory.lines * size_of::<T>()).step_by(in_hand::<S>()) {
        let mut joined = take::<S, T>(simd, memory.row(work.arg(0), 0), first);
        for row in 1..work.rows {
            let next = take::<S, T>(simd, memory.row(work.arg(0), row), first);
            for held in 0..in_hand::<S>() {
                joined[held] = match operator {
                    Operator::Add => joined[held] + next[held],
                    Operator::Min => joined[held].min(next[held]),
                    _ => joined[held].max(next[held]),
                };
            }
        }
        put::<S, T>(memory, memory.row(work.out(), 0), first, joined);
    }
}

/// Counts the entries of a list that compare so with a number. The list `is_ragged` if its
/// length varies.
#[inline(always)]
pub fn count<S: Simd, T: Lane>(
    memory: &mut Memory<S>,
    work: Work,
    operator: Operator,
    is_ragged: bool,
) {
    let (simd, memory) = (memory.simd, memory.shared());
    for first in (0..memory.lines * size_of::<T>()).step_by(in_hand::<S>()) {
        let numbers = take::<S, T>(simd, memory.row(work.arg(1), 0), first);
        let lengths = take::<S, T>(simd, memory.row(work.arg(2), 0), first);
        let (zero, minus_one) =
            (T::Vector::<S>::splat(simd, T::default()), T::Vector::<S>::splat(simd, T::wrap(-1)));
        let mut counts = [zero; MAX_HELD];
        for row in 0..work.rows {
            let entries = take::<S, T>(simd, memory.row(work.arg(0), row), first);
            for held in 0..in_hand::<S>() {
                let mut holds = match operator {
                    Operator::Equal => entries[held].simd_eq(numbers[held]),
                    Operator::Above => entries[held].simd_gt(numbers[held]),
                    _ => entries[held].simd_ge(numbers[held]),
                };
                if is_ragged {
                    holds &= lengths[held].simd_gt(T::wrap(row as i64));
                }
                counts[held] -= holds.select(minus_one, zero);
            }
        }
        put::<S, T>(memory, memory.row(work.out(), 0), first, counts);
    }
}
