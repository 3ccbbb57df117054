//! Where the weight that enters an absorbing Markov chain ends up.
//!
//! The strongly connected parts are solved in order. Within one, states are eliminated cheapest
//! first. As in the method of Grassmann, Taksar and Heyman, the chance of leaving a state is a sum
//! and never 1 less a chance, so no digits cancel. Where that fills in too many edges, sweeps take over.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use oddsworks_core::number::Number;

use super::sweeps::Sweeps;
use super::weight::Weight;
use crate::budget::{Budget, Result, Stop, check_room};
use oddsworks_language::ir::{Fault, Site};

type Edge<N> = (u32, Weight<N>);

/// A state with no edges absorbs.
pub struct Chain<N> {
    pub edges: Vec<Edge<N>>,
    /// For each state, where its edges are.
    pub spans: Vec<Range<u32>>,
    /// The place of the loop, for the error if it cannot be left.
    pub at: Site,
}

const UNSEEN: u32 = u32::MAX;
/// The states that are left cost at least about so many times the cheapest of them, as edges fill in.
const FILL_GROWTH: usize = 2;

impl<N: Number> Chain<N> {
    pub fn edges_of(&self, state: u32) -> &[Edge<N>] {
        let span = &self.spans[state as usize];
        &self.edges[span.start as usize..span.end as usize]
    }

    /// Turns the weight that enters at each state into the weight that each absorbing one ends with.
    /// It returns the chance that it has lost, which is within the `tolerance`. A part is put in the order
    /// of its states' `values`, since those mostly drift one way, and a sweep should go along with them.
    pub fn flow<'a>(
        &self,
        values: impl Fn(u32) -> &'a [i64],
        weights: &mut [Weight<N>],
        tolerance: &N,
        budget: &mut Budget,
    ) -> Result<N> {
        budget.spend(self.edges.len() + 2 * self.spans.len())?;
        let (mut order, ends) = self.components();
        let (tolerance, mut lost) = (tolerance.over(&N::whole(ends.len() as i64)), N::ZERO);
        let mut local = vec![UNSEEN; self.spans.len()];
        for ends in ends.windows(2).rev() {
            let part = &mut order[ends[0] as usize..ends[1] as usize];
            part.sort_unstable_by_key(|&state| values(state));
            let part = &*part;
            (0..).zip(part).for_each(|(index, &state)| local[state as usize] = index);
            match *part {
                [state] if self.edges_of(state).iter().all(|edge| edge.0 != state) => {}
                _ => lost.add(&self.count_visits([part, &local], weights, &tolerance, budget)?),
            }
            for &state in part {
                let visits = weights[state as usize].clone();
                for (to, weight) in
                    self.edges_of(state).iter().filter(|edge| local[edge.0 as usize] == UNSEEN)
                {
                    weights[*to as usize].add(&visits.then(weight));
                    budget.spend(weights[*to as usize].work())?;
                }
            }
            part.iter().for_each(|&state| local[state as usize] = UNSEEN);
        }
        Ok(lost)
    }

    /// Tarjan's algorithm: the states part by part, last first, and where each part starts and ends.
    fn components(&self) -> (Vec<u32>, Vec<u32>) {
        const DONE: u32 = UNSEEN - 1;
        let mut lowest = vec![UNSEEN; self.spans.len()];
        let (mut order, mut ends, mut open) = (Vec::new(), vec![0], Vec::new());
        // Each call has its state, that state's place among the open ones, and its next edge.
        let mut calls: Vec<(u32, u32, usize)> = Vec::new();
        for root in 0..self.spans.len() as u32 {
            let mut next = (lowest[root as usize] == UNSEEN).then_some(root);
            loop {
                if let Some(state) = next.take() {
                    lowest[state as usize] = open.len() as u32;
                    calls.push((state, open.len() as u32, 0));
                    open.push(state);
                }
                let Some((state, place, edge)) = calls.last_mut() else { break };
                match self.edges_of(*state).get(*edge) {
                    Some(&(to, _)) if lowest[to as usize] == UNSEEN => next = Some(to),
                    Some(&(to, _)) => {
                        lowest[*state as usize] = lowest[*state as usize].min(lowest[to as usize]);
                        *edge += 1;
                    }
                    None => {
                        if lowest[*state as usize] == *place {
                            order.extend(
                                open.drain(*place as usize..)
                                    .inspect(|&done| lowest[done as usize] = DONE),
                            );
                            ends.push(order.len() as u32);
                        }
                        calls.pop();
                    }
                }
            }
        }
        (order, ends)
    }

    /// Turns the weight that enters each state of a `part` into that of all its visits. `local`
    /// numbers the part's states. It returns the chance that it has lost.
    fn count_visits(
        &self,
        [part, local]: [&[u32]; 2],
        weights: &mut [Weight<N>],
        tolerance: &N,
        budget: &mut Budget,
    ) -> Result<N> {
        let mut sweeps = Sweeps::new(self, [part, local], weights, tolerance);
        let mut rows: Vec<Vec<Edge<N>>> = vec![Vec::new(); part.len()];
        let mut sources: Vec<Vec<u32>> = vec![Vec::new(); part.len()];
        let mut exits = vec![N::ZERO; part.len()];
        let mut has_exit = false;
        for (from, &state) in part.iter().enumerate() {
            for (to, weight) in self.edges_of(state) {
                match local[*to as usize] {
                    UNSEEN => {
                        has_exit = true;
                        exits[from].add(&weight.chance);
                    }
                    to => rows[from].push((to, weight.clone())),
                }
            }
            rows[from].sort_by_key(|edge| edge.0);
            rows[from].dedup_by(|later, kept| {
                (later.0 == kept.0).then(|| kept.1.add(&later.1)).is_some()
            });
            rows[from].iter().for_each(|edge| sources[edge.0 as usize].push(from as u32));
        }
        if !has_exit {
            return Err(Fault::endless(self.at).into());
        }
        // Markowitz's rule bounds the edges that eliminating a state adds.
        let mut degrees = Vec::from_iter(sources.iter().map(Vec::len));
        let mut queue = BinaryHeap::from_iter(
            (0..part.len()).map(|k| Reverse((rows[k].len() * degrees[k], k))),
        );
        let (mut eliminated, mut is_gone, mut words) = (Vec::new(), vec![false; part.len()], 0);
        while let Some(Reverse((cost, k))) = queue.pop() {
            if rows[k].len() * degrees[k] > cost {
                queue.push(Reverse((rows[k].len() * degrees[k], k)));
                continue;
            }
            if sweeps.race(FILL_GROWTH * cost * (part.len() - eliminated.len()), budget)? {
                part.iter()
                    .zip(sweeps.visits)
                    .for_each(|(&state, all)| weights[state as usize] = all);
                return Ok(sweeps.left);
            }
            is_gone[k] = true;
            let mut row = std::mem::take(&mut rows[k]);
            let cycle = take_edge(&mut row, k).unwrap_or(Weight::ZERO);
            let leaving = N::total(row.iter().map(|edge| &edge.1.chance)).plus(&exits[k]);
            if leaving.is_tiny() {
                return Err(Stop::Underflow);
            }
            let stays = cycle.repeated(&leaving);
            if ![&stays.chance, &stays.gain, &stays.loss].into_iter().all(N::is_finite) {
                return Err(Stop::OutOfReach);
            }
            let entering = weights[part[k] as usize].then(&stays);
            for (to, weight) in &row {
                weights[part[*to as usize] as usize].add(&entering.then(weight));
                degrees[*to as usize] -= 1;
            }
            weights[part[k] as usize] = entering;
            let mut column = Vec::new();
            for from in
                std::mem::take(&mut sources[k]).into_iter().filter(|&from| !is_gone[from as usize])
            {
                let own = &mut rows[from as usize];
                let through = take_edge(own, k).expect("a source has its edge").then(&stays);
                budget.spend(10 + own.len() / 4 + row.len() * through.work() / 4)?;
                add_scaled(own, &through, &row, |to| {
                    sources[to].push(from);
                    degrees[to] += 1;
                    words += 5;
                });
                let escapes = through.chance.times(&exits[k]);
                exits[from as usize].add(&escapes);
                column.push((from, through));
            }
            check_room(words)?;
            eliminated.push((k, column));
        }
        for (k, column) in eliminated.into_iter().rev() {
            for (from, through) in column {
                let visits = weights[part[from as usize] as usize].then(&through);
                budget.spend(visits.work())?;
                weights[part[k] as usize].add(&visits);
            }
        }
        Ok(N::ZERO)
    }
}

fn take_edge<N>(row: &mut Vec<Edge<N>>, to: usize) -> Option<Weight<N>> {
    row.binary_search_by_key(&(to as u32), |edge| edge.0).ok().map(|found| row.remove(found).1)
}

/// Adds `factor` times `other` to a sorted `row`, and tells of each edge that is new to it.
fn add_scaled<N: Number>(
    row: &mut Vec<Edge<N>>,
    factor: &Weight<N>,
    other: &[Edge<N>],
    mut is_new: impl FnMut(usize),
) {
    let (old, mut at) = (row.len(), 0);
    for (to, weight) in other {
        while at < old && row[at].0 < *to {
            at += 1;
        }
        if at < old && row[at].0 == *to {
            row[at].1.add(&factor.then(weight));
        } else {
            row.push((*to, factor.then(weight)));
            is_new(*to as usize);
        }
    }
    if row.len() > old {
        row.sort_by_key(|edge| edge.0);
    }
}
