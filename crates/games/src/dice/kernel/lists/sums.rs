//! Totals as plain integers, for dice with too many faces or digits for byte shuffles.
//! Each lane looks up its face in a table, and the CPU's vectors only compare the totals.

use std::ops::{Add, Sub};

use fearless_simd::{i8x64, prelude::*};
use oddsworks_core::contract::Scores;
use oddsworks_core::simd::vectorized;

use super::reduced::{Reduced, ReducedDie};
use super::{Picks, Totals};
use crate::dice::kernel::value_counter::ValueCounter;

/// A power of two, so that a mask can stand in for the bounds check.
const TABLE: usize = 1024;

/// A signed integer.
pub trait Sum:
    Copy
    + Ord
    + Add<Output = Self>
    + Sub<Output = Self>
    + From<i8>
    + Into<i128>
    + TryFrom<u128>
    + 'static
{
}

impl Sum for i16 {}
impl Sum for i32 {}
impl Sum for i64 {}
impl Sum for i128 {}

pub struct Sums<S, T> {
    simd: S,
    starts: Vec<T>,
    faces: Vec<[T; TABLE]>,
    /// By die, by lane.
    totals: Vec<Vec<T>>,
}

impl<S: Simd, T: Sum> Sums<S, T> {
    /// Every total must fit in `T`.
    pub fn new(simd: S, reduced: &Reduced, vectors: usize) -> Self {
        let dice = &reduced.dice;
        debug_assert!(dice.iter().all(|die| die.faces.len() <= TABLE));
        debug_assert!(T::try_from(reduced.most).is_ok());
        let narrow =
            |number: u128| T::try_from(number).ok().expect("a type chosen to fit the totals");
        let table = |die: &ReducedDie| {
            std::array::from_fn(|pick| narrow(die.faces.get(pick).copied().unwrap_or(0)))
        };
        Self {
            simd,
            starts: dice.iter().map(|die| narrow(die.start)).collect(),
            faces: dice.iter().map(table).collect(),
            totals: vec![vec![T::from(0); 64 * vectors]; dice.len()],
        }
    }
}

impl<S: Simd, T: Sum> Totals<S> for Sums<S, T> {
    fn add(&mut self, die: usize, are_first: bool, picks: Picks) {
        let start = are_first.then_some(self.starts[die]);
        let faces = &self.faces[die];
        let totals = &mut self.totals[die];
        vectorized!(
            self.simd,
            match picks {
                Picks::Bytes(picks) => add_faces(faces, picks, start, totals),
                Picks::Pairs(picks) => add_faces(faces, picks, start, totals),
            }
        )
    }

    fn compare(&self, die: usize, other: usize, signs: &mut [i8x64<S>]) {
        let [ours, theirs] = [die, other].map(|die| self.totals[die].as_chunks::<64>().0);
        vectorized!(self.simd, {
            for (signs, (ours, theirs)) in signs.iter_mut().zip(ours.iter().zip(theirs)) {
                let mut lanes = [0; 64];
                for (sign, (ours, theirs)) in lanes.iter_mut().zip(ours.iter().zip(theirs)) {
                    *sign = (*ours - *theirs).max(T::from(-1)).min(T::from(1)).into() as i8;
                }
                *signs = lanes.simd_into(self.simd);
            }
        })
    }

    fn count(
        &self,
        die: usize,
        trials: usize,
        value_counter: &mut ValueCounter,
        scores: &mut Scores,
    ) {
        value_counter.add(&self.totals[die][..trials], scores);
    }
}

/// Adds the picked faces to `start`, or without one to what `totals` holds.
#[inline(always)]
fn add_faces<T: Sum>(
    faces: &[T; TABLE],
    picks: &[&[impl Copy + Into<usize>]],
    start: Option<T>,
    totals: &mut [T],
) {
    match *picks {
        [a] => add_throws(faces, [a], start, totals),
        [a, b] => add_throws(faces, [a, b], start, totals),
        _ => add_throws(faces, [picks[0], picks[1], picks[2]], start, totals),
    }
}

#[inline(always)]
fn add_throws<T: Sum, const THROWS: usize>(
    faces: &[T; TABLE],
    picks: [&[impl Copy + Into<usize>]; THROWS],
    start: Option<T>,
    totals: &mut [T],
) {
    let groups = totals[..picks[0].len()].as_chunks_mut::<8>().0;
    let picks = picks.map(|picks| &picks.as_chunks::<8>().0[..groups.len()]);
    for (group, totals) in groups.iter_mut().enumerate() {
        let mut sums = start.map_or(*totals, |start| [start; 8]);
        for picks in picks {
            for (sum, &pick) in sums.iter_mut().zip(&picks[group]) {
                *sum = *sum + faces[pick.into() % TABLE];
            }
        }
        *totals = sums;
    }
}
