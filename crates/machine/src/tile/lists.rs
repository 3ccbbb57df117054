//! The kernels that move entries between the rows of a list.

use fearless_simd::prelude::*;
use oddsworks_core::simd::lanes_of;

use super::Work;
use super::arithmetic::{apply, pick};
use super::folds::{in_hand, put, take};
use super::masks::Extremes;
use super::memory::{At, Line, Memory, each, for_lines};
use crate::code::{Op, Operator, Register};
use crate::dice::Lane;

/// With a list this short, it is not worth finding out which rows are named.
const FEW_ROWS: usize = 8;
/// What it costs to move one entry by itself, and to look for such in a line, in selects of a vector.
const COST_OF_A_LANE: usize = 1;
const COST_OF_A_LINE: usize = 12;

/// Runs `body` for each `lane` that is `named`. Where those are many, it is faster to run it for all.
macro_rules! for_named {
    ($lane:ident in $named:ident => $body:expr) => {
        if $named.count_ones() > 24 {
            #[allow(clippy::needless_range_loop)]
            for $lane in 0..64 {
                $body
            }
        } else {
            for $lane in lanes_of($named) {
                $body
            }
        }
    };
}

/// Where in the memory the indexes of a `line` point, and the lanes that name an entry of `list`. The
/// others point to a place that is spare.
#[inline(always)]
fn places<S: Simd, I: Lane, T: Lane>(
    memory: &mut Memory<S>,
    work: Work,
    list: Register,
    row: usize,
    line: usize,
) -> (Line<u32>, u64) {
    let (simd, spare) = (memory.simd, Memory::<S>::position::<T>(memory.spare(), 0, 0) as u32);
    let (index, mut named) = (memory.shared().row(work.arg(0), row), 0);
    for part in 0..size_of::<I>() {
        let is_named = index.vector::<S, I>(simd, At::new(line), part).simd_gt(I::default());
        named |= is_named.to_bitmask() << (32 * part);
    }
    let (index, step) =
        (index.get::<I>(At::new(line)), (list.row_step * 64 / size_of::<T>()) as u32);
    let start = (Memory::<S>::position::<T>(list, 0, 64 * line) as u32).wrapping_sub(step);
    let places = each!(lane => {
        let place = (index[lane].widen() as u32).wrapping_mul(step).wrapping_add(start);
        pick(index[lane] > I::default(), place, spare).wrapping_add(lane as u32)
    });
    (places, named)
}

/// The indexes to go through with a select for each, unless it is faster to go lane by lane.
#[inline(always)]
fn selects<S: Simd, I: Lane, T: Lane>(
    memory: &mut Memory<S>,
    work: Work,
    row: usize,
) -> Option<std::ops::Range<usize>> {
    let (Op::Gather(capacity) | Op::Scatter(capacity, _) | Op::Exchange(capacity, _)) =
        work.step.op
    else {
        unreachable!("it names rows")
    };
    if capacity <= FEW_ROWS {
        return Some(1..capacity + 1);
    }
    let (simd, memory) = (memory.simd, memory.shared());
    let (index, mut extremes, mut named) =
        (memory.row(work.arg(0), row), Extremes::<S, I>::new(simd), 0);
    for_lines!(line in memory {
        for part in 0..size_of::<I>() {
            let index = index.vector::<S, I>(simd, line, part);
            let is_named = index.simd_gt(I::default());
            extremes.add(is_named, index, index);
            named += is_named.to_bitmask().count_ones() as usize;
        }
    });
    let [least, greatest] = extremes.get();
    let indexes = (least as usize).min(capacity)..(greatest.max(0) as usize).min(capacity) + 1;
    let vectors = memory.lines * 64 * size_of::<T>().max(size_of::<I>()) / S::u8s::LEN;
    let is_faster =
        indexes.len() * vectors <= COST_OF_A_LANE * named + COST_OF_A_LINE * memory.lines;
    is_faster.then_some(indexes)
}

#[inline(always)]
pub fn gather<S: Simd, I: Lane, T: Lane>(memory: &mut Memory<S>, work: Work) {
    let (out, list) = (work.out(), work.arg(1));
    for row in 0..work.rows {
        let Some(indexes) = selects::<S, I, T>(memory, work, row) else {
            for line in 0..memory.lines {
                let (places, named) = places::<S, I, T>(memory, work, list, row, line);
                let (all, mut found) = (&*memory.all::<T>(), [T::default(); 64]);
                for_named!(lane in named => found[lane] = all[places[lane] as usize]);
                memory.shared().row(out, row).set(At::new(line), found);
            }
            continue;
        };
        let (index, before) = in_lanes::<S, I, T>(memory, work, row, indexes.start);
        let (simd, memory) = (memory.simd, memory.shared());
        for first in (0..memory.lines * size_of::<T>()).step_by(in_hand::<S>()) {
            let index = take::<S, T>(simd, memory.row(index, row), first);
            let mut found = index;
            for own in indexes.clone() {
                let entries = take::<S, T>(simd, memory.row(list, own - 1), first);
                for held in 0..in_hand::<S>() {
                    let is_own = index[held].simd_eq(T::wrap((own - before) as i64));
                    found[held] = is_own.select(entries[held], found[held]);
                }
            }
            put::<S, T>(memory, memory.row(out, row), first, found);
        }
    }
}

/// The indexes of a `row` in lanes of `T`, and what has been taken from each to make them fit. Only a few
/// from the `least` on are named.
#[inline(always)]
fn in_lanes<S: Simd, I: Lane, T: Lane>(
    memory: &mut Memory<S>,
    work: Work,
    row: usize,
    least: usize,
) -> (Register, usize) {
    if size_of::<I>() == size_of::<T>() {
        return (work.arg(0), 0);
    }
    let (spare, before, memory) = (memory.spare(), least - 1, memory.shared());
    let (index, out) = (memory.row(work.arg(0), row), memory.row(spare, 0));
    for_lines!(line in memory {
        let index = index.get::<I>(line);
        out.set::<T>(line, each!(lane => {
            T::wrap(Ord::max(index[lane].plus(I::wrap(-(before as i64))), I::default()).widen())
        }));
    });
    (spare, before)
}

/// If it `exchanges`, its result is the old entries.
#[inline(always)]
pub fn scatter<S: Simd, I: Lane, T: Lane>(
    memory: &mut Memory<S>,
    work: Work,
    operator: Operator,
    exchanges: bool,
) {
    let (list, values) = (if exchanges { work.arg(2) } else { work.out() }, work.arg(1));
    for row in 0..work.rows {
        let Some(indexes) = selects::<S, I, T>(memory, work, row) else {
            for line in 0..memory.lines {
                let (places, named) = places::<S, I, T>(memory, work, list, row, line);
                let values = memory.shared().row(values, row).get::<T>(At::new(line));
                let (all, mut found) = (memory.all::<T>(), [T::default(); 64]);
                for_named!(lane in named => {
                    let entry = &mut all[places[lane] as usize];
                    (found[lane], *entry) = (*entry, apply(operator, *entry, values[lane]));
                });
                if exchanges {
                    memory.shared().row(work.out(), row).set(At::new(line), found);
                }
            }
            continue;
        };
        let (index, before) = in_lanes::<S, I, T>(memory, work, row, indexes.start);
        let (simd, memory) = (memory.simd, memory.shared());
        for first in (0..memory.lines * size_of::<T>()).step_by(in_hand::<S>()) {
            let index = take::<S, T>(simd, memory.row(index, row), first);
            let values = take::<S, T>(simd, memory.row(values, row), first);
            let mut found = index;
            for own in indexes.clone() {
                let mut entries = take::<S, T>(simd, memory.row(list, own - 1), first);
                for held in 0..in_hand::<S>() {
                    let new = match operator {
                        Operator::Add => entries[held] + values[held],
                        Operator::BitOr => entries[held] | values[held],
                        _ => values[held],
                    };
                    let is_own = index[held].simd_eq(T::wrap((own - before) as i64));
                    found[held] = is_own.select(entries[held], found[held]);
                    entries[held] = is_own.select(new, entries[held]);
                }
                put::<S, T>(memory, memory.row(list, own - 1), first, entries);
            }
            if exchanges {
                put::<S, T>(memory, memory.row(work.out(), row), first, found);
            }
        }
    }
}

#[inline(always)]
pub fn longest<S: Simd, T: Lane>(memory: &mut Memory<S>, work: Work) {
    let [_, longest] = memory.extremes::<T>(work.arg(0), work.arg(1));
    memory.from::<i16>(work.out(), 0)[0] = longest.max(1) as i16;
}

/// Batcher's merge exchange, which compares the same rows in every lane.
#[inline(always)]
pub fn sort<S: Simd, T: Lane>(memory: &mut Memory<S>, work: Work) {
    let (memory, top) = (memory.shared(), work.rows.next_power_of_two() / 2);
    let mut bit = top;
    while bit > 0 {
        let (mut span, mut side, mut distance) = (top, 0, bit);
        while distance > 0 {
            for row in 0..work.rows - distance {
                if row & bit != side {
                    continue;
                }
                let (high, low) =
                    (memory.row(work.out(), row), memory.row(work.out(), row + distance));
                for_lines!(line in memory {
                    let (a, b) = (high.get::<T>(line), low.get::<T>(line));
                    high.set::<T>(line, each!(lane => Ord::max(a[lane], b[lane])));
                    low.set::<T>(line, each!(lane => Ord::min(a[lane], b[lane])));
                });
            }
            (distance, span, side) = (span - bit, span / 2, bit);
        }
        bit /= 2;
    }
}
