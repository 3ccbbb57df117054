//! Folds many diagrams into one in a single pass, where a pass for each would be quadratic.
//!
//! A state is the running value, and a front: the terms that have been started and are not yet
//! known. Each move of a front is worked out once, for all running values.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use indexmap::IndexSet;
use oddsworks_language::limits::MAX_VALUE;
use rustc_hash::FxBuildHasher;

use super::build::Next;
use super::{BOTTOM, Diagrams, Level, Node, ZERO};
use crate::budget::{Result, Stop, check_room};

#[derive(Clone)]
struct Move {
    front: u32,
    /// Where the terms that it makes known are.
    known: Range<usize>,
}

struct Fronts {
    terms: Vec<Node>,
    /// The first level that any term from each one on reads.
    tops: Vec<Level>,
    /// Whether a term that is known waits for those before it.
    is_in_order: bool,
    /// Each has the terms that are open, and then the number of terms that were started.
    fronts: IndexSet<Box<[Node]>, FxBuildHasher>,
    /// For each front, its level and its move for each choice there.
    moves: Vec<(Level, Vec<Option<Move>>)>,
    /// Terms by their position, with their values.
    known: Vec<(usize, i64)>,
    words: usize,
}

impl Fronts {
    /// Starts the terms that read the next level, and takes out those that are known.
    fn settle(&mut self, all: &mut Diagrams, mut open: Vec<Node>, mut next: usize) -> Result<Move> {
        let mut top = all.top(&open).0;
        while next < self.terms.len() && self.tops[next] <= top {
            top = top.min(all.level(self.terms[next]));
            open.push(self.terms[next]);
            next += 1;
        }
        all.spend(6 + open.len() / 2)?;
        let (start, mut position, mut waits) = (self.known.len(), next - open.len(), false);
        open.retain(|&node| {
            let value = all.as_number(node).filter(|_| !waits);
            self.known.extend(value.map(|value| (position, value)));
            (position, waits) = (position + 1, self.is_in_order && value.is_none());
            value.is_none()
        });
        let width = all.top(&open).1;
        open.push(next as Node);
        let size = open.len();
        let (front, is_new) = self.fronts.insert_full(open.into());
        if is_new {
            self.moves.push((top, vec![None; width]));
            self.words += 16 + size / 2 + 4 * width;
        }
        check_room(self.words + 4 * self.known.len())?;
        Ok(Move { front: front as u32, known: start..self.known.len() })
    }

    fn follow(&mut self, all: &mut Diagrams, front: usize, choice: usize) -> Result<Move> {
        let (level, moves) = &self.moves[front];
        if let Some(known) = &moves[choice] {
            return Ok(known.clone());
        }
        let (&next, open) = self.fronts[front].split_last().expect("a front has its count");
        let open = open.iter().map(|&node| all.after(node, *level, choice)).collect();
        let found = self.settle(all, open, next as usize)?;
        Ok(self.moves[front].1[choice].insert(found).clone())
    }
}

impl Diagrams {
    /// `step` takes the running value, and a term's position and value. It may end the fold early.
    fn fold(
        &mut self,
        terms: Vec<Node>,
        is_in_order: bool,
        start: i64,
        mut step: impl FnMut(i64, (usize, i64)) -> ControlFlow<i64, i64>,
    ) -> Result<Node> {
        let mut tops = vec![BOTTOM; terms.len() + 1];
        for (position, &term) in terms.iter().enumerate().rev() {
            tops[position] = tops[position + 1].min(self.level(term));
        }
        let (fronts, moves, known) = Default::default();
        let mut fronts = Fronts { terms, tops, is_in_order, fronts, moves, known, words: 0 };
        let mut next = |own: &mut Self, fronts: &Fronts, so_far: i64, Move { front, known }| {
            let (level, moves) = &fronts.moves[front as usize];
            match fronts.known[known].iter().copied().try_fold(so_far, &mut step) {
                Continue(so_far) if *level != BOTTOM => {
                    Next::State((front, so_far), *level, moves.len())
                }
                Continue(result) | Break(result) => Next::Done(own.leaf(result)),
            }
        };
        let first = fronts.settle(self, Vec::new(), 0)?;
        let first = next(self, &fronts, start, first);
        self.build(first, |own, (front, so_far), _, choice| {
            let found = fronts.follow(own, front as usize, choice)?;
            Ok(next(own, &fronts, so_far, found))
        })
    }

    /// Folds by an operation for which the order does not matter.
    pub fn reduce(
        &mut self,
        mut terms: Vec<Node>,
        start: i64,
        mut combine: impl FnMut(i64, i64) -> i64,
    ) -> Result<Node> {
        terms.sort_by_key(|&term| self.level(term));
        self.fold(terms, false, start, |so_far, (_, value)| Continue(combine(so_far, value)))
    }

    /// It gives up where a sum might pass the limit of values.
    pub fn sum(&mut self, mut terms: Vec<Node>) -> Result<Node> {
        terms.retain(|&term| term != ZERO);
        let ends = terms.iter().flat_map(|&term| self.bounds(term));
        if ends.map(i64::unsigned_abs).fold(0, u64::saturating_add) > MAX_VALUE as u64 {
            return Err(Stop::OutOfReach);
        }
        match terms[..] {
            [] => Ok(ZERO),
            [only] => Ok(only),
            _ => self.reduce(terms, 0, |sum, term| sum + term),
        }
    }

    /// The value that has this `rank` among the `terms`, counted from the highest, or else the lowest.
    pub fn ranked(&mut self, terms: Vec<Node>, rank: usize) -> Result<Node> {
        let mut highest = IndexSet::<Vec<i64>, FxBuildHasher>::from_iter([Vec::new()]);
        let mut more = Vec::new();
        let numbers = self.reduce(terms, 0, |number, value| {
            let old = &highest[number as usize];
            let place = old.partition_point(|&own| own >= value);
            if place == rank {
                return number;
            }
            more.clone_from(old);
            more.insert(place, value);
            more.truncate(rank);
            let known = highest.get_index_of(&more);
            known.unwrap_or_else(|| highest.insert_full(more.clone()).0) as i64
        })?;
        self.map(numbers, |number| highest[number as usize].last().copied().unwrap_or(0))
    }

    /// Which of the `counts` brings their running total up to `wanted`, or else the last.
    pub fn first_to_reach(&mut self, mut counts: Vec<Node>, wanted: i64) -> Result<Node> {
        counts.pop();
        counts.push(self.leaf(wanted));
        self.fold(counts, true, wanted, |left, (position, count)| match left - count {
            ..=0 => Break(position as i64),
            left => Continue(left),
        })
    }

    /// One diagram for all the `nodes`, whose values are the numbers of rows.
    pub fn zip(&mut self, nodes: &[Node]) -> Result<(Node, Rows)> {
        let mut rows = Rows(IndexSet::from_iter([(-1, 0)]));
        let longer = |row, (_, value)| Continue(rows.0.insert_full((row, value)).0 as i64);
        Ok((self.fold(nodes.into(), true, 0, longer)?, rows))
    }
}

/// Each row is a shorter one and a last value. The first is empty.
pub struct Rows(IndexSet<(i64, i64), FxBuildHasher>);

impl Rows {
    pub fn get(&self, mut number: i64) -> Vec<i64> {
        let mut row = Vec::new();
        while number > 0 {
            let (shorter, value) = self.0[number as usize];
            row.push(value);
            number = shorter;
        }
        row.reverse();
        row
    }
}
