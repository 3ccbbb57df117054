//! Pushes weight round a strongly connected part, until next to none is left in it.
//!
//! What is left bounds the error from both sides, so a chain that drains slowly cannot fool this, as
//! it does value iteration. Such a chain only makes elimination the cheaper way.

use oddsworks_core::input::to_float;
use oddsworks_core::number::Number;

use super::markov::Chain;
use super::weight::Weight;
use crate::budget::{Budget, Result};

/// Rounding adds up with each sweep.
const MAX_SWEEPS: f64 = 5_000.0;
/// Finding out how fast the part drains may take this share of the work of elimination.
const PROBE_SHARE: f64 = 1.0 / 16.0;

pub struct Sweeps<'a, N> {
    chain: &'a Chain<N>,
    part: &'a [u32],
    local: &'a [u32],
    tolerance: &'a N,
    /// For each state of the part, the weight that is yet to leave it, and all that has.
    waiting: Vec<Weight<N>>,
    pub visits: Vec<Weight<N>>,
    /// The chance that is still waiting.
    pub left: N,
    /// Whether most edges lead to earlier states.
    is_backwards: bool,
    /// The work of one sweep, and the sweeps that were made and that seem to be left.
    work: usize,
    done: f64,
    needed: f64,
}

impl<'a, N: Number> Sweeps<'a, N> {
    /// `local` numbers the states of the `part`, and has larger numbers for all others.
    pub fn new(
        chain: &'a Chain<N>,
        [part, local]: [&'a [u32]; 2],
        weights: &[Weight<N>],
        tolerance: &'a N,
    ) -> Self {
        let waiting = Vec::from_iter(part.iter().map(|&state| weights[state as usize].clone()));
        let edges =
            part.iter().flat_map(|&from| chain.edges_of(from).iter().map(move |it| (from, it.0)));
        let direction =
            |(from, to): (u32, u32)| local[to as usize].cmp(&local[from as usize]) as i64;
        Self {
            is_backwards: edges.map(direction).sum::<i64>() < 0,
            left: N::total(waiting.iter().map(|weight| &weight.chance)),
            visits: vec![Weight::ZERO; part.len()],
            work: part.iter().map(|&state| 2 + chain.edges_of(state).len()).sum::<usize>() / 3,
            done: 0.0,
            needed: f64::INFINITY,
            chain,
            part,
            local,
            tolerance,
            waiting,
        }
    }

    /// Sweeps for as long as that looks cheaper than this `other_work`, and tells whether it is done.
    pub fn race(&mut self, other_work: usize, budget: &mut Budget) -> Result<bool> {
        let affordable = other_work as f64 / self.work as f64;
        while !N::EXACT
            && !self.tolerance.is_tiny()
            && self.done < MAX_SWEEPS
            && (self.needed < affordable.min(MAX_SWEEPS)
                || self.done + 2.0 < PROBE_SHARE * affordable)
        {
            let before = self.left.clone();
            budget.spend(self.work)?;
            self.sweep();
            if self.left <= *self.tolerance {
                return Ok(true);
            }
            let log = |of: &N, over: &N| libm::log(to_float(&of.over(over).exact()));
            self.needed = log(&self.left, self.tolerance) / log(&before, &self.left).max(0.0);
        }
        Ok(false)
    }

    fn sweep(&mut self) {
        for step in 0..self.part.len() {
            let index = if self.is_backwards { self.part.len() - 1 - step } else { step };
            let state = self.part[index];
            let weight = std::mem::replace(&mut self.waiting[index], Weight::ZERO);
            self.visits[index].add(&weight);
            // Most chains have no rewards, and then an edge is one product.
            let is_plain = |weight: &Weight<N>| weight.gain.is_zero() && weight.loss.is_zero();
            let has_no_reward = is_plain(&weight);
            for (to, edge) in self.chain.edges_of(state) {
                let Some(waiting) = self.waiting.get_mut(self.local[*to as usize] as usize) else {
                    continue;
                };
                if has_no_reward && is_plain(edge) {
                    waiting.chance.add_product(&weight.chance, &edge.chance);
                } else {
                    waiting.add(&weight.then(edge));
                }
            }
        }
        self.left = N::total(self.waiting.iter().map(|weight| &weight.chance));
        self.done += 1.0;
    }
}
