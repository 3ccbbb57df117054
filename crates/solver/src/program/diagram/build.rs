//! Builds the diagram of a machine that reads the levels in order. Every operation is such a machine.
//!
//! Each state knows the fewest dice of each pool that any path to it has used. Choices that would
//! need more dice than are then left are not followed.

use std::cmp::Reverse;
use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Diagrams, Level, MAX_POOLS, Node, ZERO};
use crate::budget::{Result, Stop, check_room};

/// An operation that has taken this much work has next to no hope of an end.
const MAX_WORK: u64 = 40_000_000;
/// It marks an edge that leads to a state, and not yet to a node.
const OPEN: u32 = 1 << 31;

/// Where an edge leads.
pub enum Next<S> {
    Done(Node),
    /// To a state that reads this level, and tells so many of its choices apart.
    State(S, Level, usize),
}

struct Open {
    number: u32,
    width: u32,
    used: [u16; MAX_POOLS],
}

/// The states that are yet to make their choice, with the lowest level first.
struct Queue<S> {
    levels: Vec<(Level, IndexMap<S, Open, FxBuildHasher>)>,
    states: u32,
}

impl<S: Hash + Eq> Queue<S> {
    #[inline]
    fn edge_to(&mut self, next: Next<S>, group: u32, used: [u16; MAX_POOLS]) -> u32 {
        let (state, level, width) = match next {
            Next::Done(node) => return node,
            Next::State(state, level, width) => (state, level, width as u32),
        };
        let place = match self.levels.last() {
            Some((last, _)) if last.id == level.id => Ok(self.levels.len() - 1),
            _ => self.levels.binary_search_by_key(&Reverse(level), |it| Reverse(it.0)),
        };
        let place = place.unwrap_or_else(|place| {
            self.levels.insert(place, (level, IndexMap::default()));
            place
        });
        let used = if level.group == group { used } else { [0; MAX_POOLS] };
        let open = self.levels[place].1.entry(state).or_insert_with(|| {
            self.states += 1;
            Open { number: self.states - 1, width, used }
        });
        open.used = std::array::from_fn(|pool| open.used[pool].min(used[pool]));
        OPEN | open.number
    }
}

impl Diagrams {
    /// `step` takes a state, its level and a choice there.
    pub(super) fn build<S: Copy + Hash + Eq>(
        &mut self,
        first: Next<S>,
        mut step: impl FnMut(&mut Self, S, Level, usize) -> Result<Next<S>>,
    ) -> Result<Node> {
        if let Next::Done(node) = first {
            return Ok(node);
        }
        let mut queue = Queue { levels: Vec::new(), states: 0 };
        queue.edge_to(first, 0, [0; MAX_POOLS]);
        let (mut done, mut edges, start) = (Vec::new(), Vec::new(), self.work);
        while let Some((level, states)) = queue.levels.pop() {
            let pool = self.pools[level.id as usize];
            for (state, Open { number, width, used }) in states {
                let left =
                    pool.map_or(usize::MAX, |pool| pool.size - usize::from(used[pool.place]));
                let width = left.min(width as usize - 1) + 1;
                done.push((number, edges.len() as u32, level));
                for choice in 0..width {
                    let mut used = used;
                    pool.inspect(|pool| used[pool.place] += choice as u16);
                    edges.push(queue.edge_to(step(self, state, level, choice)?, level.group, used));
                }
                self.spend(8 + width)?;
                check_room(16 * queue.states as usize + edges.len())?;
                if self.work - start > MAX_WORK {
                    return Err(Stop::OutOfReach);
                }
            }
            self.deepest = self.deepest.max(level);
        }
        let mut nodes = vec![ZERO; done.len()];
        for (number, first_edge, level) in done.into_iter().rev() {
            let own = &mut edges[first_edge as usize..];
            for edge in own.iter_mut().filter(|edge| **edge >= OPEN) {
                *edge = nodes[(*edge - OPEN) as usize];
            }
            nodes[number as usize] = self.branch(level, own);
            edges.truncate(first_edge as usize);
        }
        self.spend(20)?;
        Ok(nodes[0])
    }
}
