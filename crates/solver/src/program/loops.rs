//! A `while` loop as an absorbing Markov chain, whose states are the variables and a place in the body.
//!
//! The chain may be endless, so it is explored a part at a time, and solved each time. That goes on
//! from the states that enough weight reaches, until what is left is within the tolerance.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use oddsworks_core::input::from_float;
use oddsworks_core::number::Number;
use rustc_hash::FxBuildHasher;

use super::markov::Chain;
use super::plan::Stretch;
use super::run::{Solver, States};
use super::values::LOST;
use super::weight::Weight;
use crate::budget::{Result, Stop, check_room};
use oddsworks_language::ir::Expr;

/// The states that are explored before the chain is first solved, and by how much that grows.
const FIRST_STATES: usize = 1_000;
const GROWTH: usize = 4;
/// While much weight still gets to states that are not explored, sweeps may leave this much.
const ROUGH: f64 = 1e-4;
/// Fractions cannot be cut short, and a longer chain is likely to be endless.
const MAX_EXACT_STATES: usize = 200_000;

/// The places that are not before a stretch of the body. The first two states are the last two.
const TEST: i64 = -1;
const EXIT: i64 = -2;
const REJECTED: u32 = 0;
const DROPPED: u32 = 1;

/// Each state is a row of variables, and then its place.
struct Explored<N> {
    rows: Vec<i64>,
    width: usize,
    numbers: HashTable<u32>,
    chain: Chain<N>,
    /// The states that are to be explored, and for each state whether it is or was among them.
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
}

impl<N: Number> Explored<N> {
    fn row(&self, state: u32) -> &[i64] {
        &self.rows[state as usize * self.width..][..self.width]
    }

    /// The number of a state, which is queued if it is yet to be explored.
    fn reach(&mut self, row: &[i64]) -> u32 {
        let (rows, width) = (&self.rows, self.width);
        let row_of = |&state: &u32| &rows[state as usize * width..][..width];
        let entry = self.numbers.entry(
            FxBuildHasher.hash_one(row),
            |state| row_of(state) == row,
            |state| FxBuildHasher.hash_one(row_of(state)),
        );
        let state = *entry.or_insert(self.is_queued.len() as u32).get();
        if state as usize == self.is_queued.len() {
            self.rows.extend_from_slice(row);
            self.chain.spans.push(0..0);
            self.is_queued.push(row[width - 1] <= EXIT);
        }
        self.enqueue(state);
        state
    }

    fn enqueue(&mut self, state: u32) {
        if !std::mem::replace(&mut self.is_queued[state as usize], true) {
            self.queue.push_back(state);
        }
    }
}

impl<N: Number> Solver<N> {
    /// Turns `states` into those in which the loop is left.
    pub fn absorb(&mut self, test: &Expr, body: &[Stretch], states: &mut States<N>) -> Result<()> {
        let Some(width) = states.weights.keys().next().map(|state| state.len() + 1) else {
            return Ok(());
        };
        let chain = Chain { edges: Vec::new(), spans: Vec::new(), at: test.at };
        let mut explored = Explored {
            rows: Vec::new(),
            width,
            numbers: HashTable::new(),
            chain,
            queue: VecDeque::new(),
            is_queued: Vec::new(),
        };
        for place in [EXIT - 1, EXIT - 2] {
            explored.reach(&vec![place; width]);
        }
        let mut entering = vec![Weight::ZERO; 2];
        for (state, weight) in states.take() {
            explored.reach(&[&state[..], &[TEST]].concat());
            entering.push(weight);
        }
        let total = N::total(entering.iter().map(|weight| &weight.chance));
        let share = |share: f64| total.times(&N::of(&from_float(share)));
        let [tolerance, fine, rough] =
            [self.values.tolerance, self.values.tolerance / 2.0, ROUGH].map(share);
        let mut is_close = false;
        let (mut done, mut planned) = (
            0,
            if N::EXACT { MAX_EXACT_STATES } else { FIRST_STATES.max(GROWTH * entering.len()) },
        );
        let mut rows = [vec![0; width], vec![0; width]];
        loop {
            while done < planned
                && let Some(state) = explored.queue.pop_front()
            {
                self.explore(test, body, &mut explored, state, &mut rows)?;
                done += 1;
                self.values
                    .watch(test.at, done, |state| &explored.row(state as u32 + 2)[..width - 1]);
            }
            if N::EXACT && !explored.queue.is_empty() {
                return Err(Stop::Endless);
            }
            let mut weights = entering.clone();
            weights.resize(explored.is_queued.len(), Weight::ZERO);
            let slack = if explored.queue.is_empty() || is_close { &fine } else { &rough };
            let row = |state| explored.row(state);
            let unswept = explored.chain.flow(row, &mut weights, slack, &mut self.values.budget)?;
            let absorbing = (2..weights.len() as u32)
                .filter(|&state| explored.chain.edges_of(state).is_empty());
            let (exits, open): (Vec<u32>, Vec<u32>) =
                absorbing.partition(|&state| explored.row(state)[width - 1] == EXIT);
            let left = N::total(open.iter().map(|&state| &weights[state as usize].chance));
            is_close = left <= fine;
            let left = left.plus(&unswept);
            if left <= tolerance {
                states.rejected.add(&weights[REJECTED as usize].chance);
                states.lost.add(&weights[DROPPED as usize].chance.plus(&left));
                return exits.into_iter().try_for_each(|state| {
                    let weight = std::mem::replace(&mut weights[state as usize], Weight::ZERO);
                    self.add(states, &mut explored.row(state)[..width - 1].to_vec(), &[], weight)
                });
            }
            let negligible = tolerance.over(&N::whole(4 * open.len() as i64));
            explored.queue.clear();
            open.iter().for_each(|&state| explored.is_queued[state as usize] = false);
            open.iter()
                .filter(|&&state| weights[state as usize].chance > negligible)
                .for_each(|&state| explored.enqueue(state));
            planned = done * GROWTH;
        }
    }

    /// Finds the edges of a state. It goes on, for one turn at most, until there is a choice.
    fn explore(
        &mut self,
        test: &Expr,
        body: &[Stretch],
        explored: &mut Explored<N>,
        state: u32,
        [row, next]: &mut [Vec<i64>; 2],
    ) -> Result<()> {
        row.copy_from_slice(explored.row(state));
        let (last, first_edge) = (row.len() - 1, explored.chain.edges.len());
        let following = |place: i64| if place + 1 < body.len() as i64 { place + 1 } else { TEST };
        let mut so_far = Weight::ONE;
        for steps_left in (0..=body.len()).rev() {
            let place = row[last];
            if place == TEST {
                let place_for = |value: i64| if value == 0 { EXIT } else { following(TEST) };
                if !test.is_random
                    && steps_left > 0
                    && self.values.value(test, row).is_ok_and(|value| ![0, LOST].contains(&value))
                {
                    row[last] = following(TEST);
                    continue;
                }
                for (value, chance) in &*self.values.explained(test, row)? {
                    row[last] = place_for(*value);
                    let to = if *value == LOST { DROPPED } else { explored.reach(row) };
                    explored.chain.edges.push((to, so_far.times(chance)));
                }
                break;
            }
            let stretch = &body[place as usize];
            let effects = self.effects(stretch, &row[..last])?;
            next.copy_from_slice(row);
            next[last] = following(place);
            let is_sure =
                effects.weights.len() == 1 && effects.rejected.is_none() && effects.lost.is_none();
            if is_sure && steps_left > 0 && effects.apply(0, stretch, row, next) {
                so_far = so_far.then(&effects.weights[0]);
                std::mem::swap(row, next);
                continue;
            }
            for (index, weight) in effects.weights.iter().enumerate() {
                let to = if effects.apply(index, stretch, row, next) {
                    explored.reach(next)
                } else {
                    DROPPED
                };
                explored.chain.edges.push((to, so_far.then(weight)));
            }
            for (to, chance) in [(REJECTED, &effects.rejected), (DROPPED, &effects.lost)] {
                explored
                    .chain
                    .edges
                    .extend(chance.as_ref().map(|chance| (to, so_far.times(chance))));
            }
            break;
        }
        let edges = explored.chain.edges.len();
        explored.chain.spans[state as usize] = first_edge as u32..edges as u32;
        self.values.budget.spend((edges - first_edge) * (3 + last / 4 + so_far.work()))?;
        check_room(4 * edges)?;
        check_room(explored.rows.len() + 8 * explored.is_queued.len())
    }
}
