//! A region runs from the drawing of a list to where nothing is left of it but numbers.
//!
//! Diagrams take a state across it in one go, so that the list never becomes part of a state.

use std::rc::Rc;

use indexmap::IndexSet;
use oddsworks_core::number::Number;
use oddsworks_language::ir::liveness::Slots;
use oddsworks_language::ir::{Expr, Function, Op, Site, Slot, Statement, Type};
use rustc_hash::FxBuildHasher;

use super::plan::{Step, dead_after, targets};
use super::run::{Solver, States, reward};
use super::symbolic::{Summary, Symbolic};
use super::ways::MANY_ROLLS;
use crate::budget::{MAX_WORDS, Result};

pub struct Region {
    /// The number of its statements.
    len: usize,
    /// The variables that it starts from, those that it leaves, and those that it is the end of.
    reads: Vec<Slot>,
    writes: Vec<Slot>,
    dead: Vec<Slot>,
}

pub fn draws_list(statement: &Statement) -> bool {
    matches!(statement, Statement::Set { value, .. } if value.is_random && value.is_list())
}

/// The variables of the rolls that `block` starts with, if they are many.
pub fn named_rolls(block: &[Statement]) -> Option<Slots> {
    let rolls = Slots::from_iter(block.iter().map_while(|statement| match statement {
        Statement::Set { slot, value } if value.is_random => Some(*slot),
        _ => None,
    }));
    (rolls.len() >= MANY_ROLLS).then_some(rolls)
}

/// The regions that start with `block`, longest first. `live` holds the variables that are needed
/// before each statement, and after the last. The shorter one ends where only parts of the list are left.
pub fn regions(block: &[Statement], live: &[Slots]) -> Vec<Region> {
    let len = |follows_parts: bool| {
        let mut lists = named_rolls(block).unwrap_or_default();
        (1..=block.len()).find(|&len| {
            while spread(&block[len - 1..len], &mut lists, follows_parts) {}
            lists.is_disjoint(&live[len])
        })
    };
    let mut lens = Vec::from_iter([true, false].into_iter().filter_map(len));
    lens.dedup();
    let region = |len: usize| {
        let (block, used) = (&block[..len], dead_after(&block[..len], &Slots::new()));
        let written = Slots::from_iter(targets(block));
        Region {
            len,
            reads: used.into_iter().filter(|slot| live[0].contains(slot)).collect(),
            writes: written.intersection(&live[len]).copied().collect(),
            dead: dead_after(block, &live[len]),
        }
    };
    lens.into_iter().map(region).collect()
}

/// Adds the `lists` that `block` draws, or makes from those, and tells whether any was new.
fn spread(block: &[Statement], lists: &mut Slots, follows_parts: bool) -> bool {
    let before = lists.len();
    for statement in Statement::all(block) {
        if let Statement::Set { slot, value } = statement
            && value.is_list()
            && (value.is_random || value.reads().any(|read| lists.contains(&read)))
            && (follows_parts || !matches!(value.op, Op::Function(Function::Index)))
        {
            lists.insert(*slot);
        }
    }
    lists.len() > before
}

impl Region {
    fn key(&self, steps: &[Step], state: &[i64]) -> Vec<i64> {
        let place = [steps[0].statement.id() as i64, self.len as i64];
        place.into_iter().chain(self.reads.iter().map(|&slot| state[slot])).collect()
    }
}

impl<N: Number> Solver<N> {
    pub fn steps(&mut self, mut steps: &[Step], states: &mut States<N>) -> Result<()> {
        while let [step, ..] = steps {
            let mut done = None;
            for region in step.regions.iter().filter(|region| region.len <= steps.len()) {
                if done.is_none() && self.cross(region, &steps[..region.len], states)? {
                    done = Some(region.len);
                }
            }
            if done.is_none() {
                self.step(step, states)?;
            }
            steps = &steps[done.unwrap_or(1)..];
        }
        Ok(())
    }

    /// Takes the `states` across a region, or else tells that they are as they were.
    fn cross(&mut self, region: &Region, steps: &[Step], states: &mut States<N>) -> Result<bool> {
        let place = (steps[0].statement.id(), region.len);
        if states.weights.is_empty() || !self.values.choices.may_use_diagrams(place) {
            return Ok(false);
        }
        let mut keys = IndexSet::<_, FxBuildHasher>::default();
        let key_of = |state: &[i64]| keys.insert_full(region.key(steps, state)).0;
        let numbers = Vec::from_iter(states.weights.keys().map(|it| &**it).map(key_of));
        self.values.budget.spend(4 * numbers.len())?;
        if let Some(probe) = self.values.start_probe(place, keys.len()) {
            let (mut copy, measured) = (states.clone(), self.measured.len());
            let listed = self.step(&steps[0], &mut copy);
            let listed = listed.and_then(|()| self.steps(&steps[1..], &mut copy));
            if self.values.end_probe(probe, listed)?.is_some() {
                *states = copy;
                return Ok(true);
            }
            self.measured.truncate(measured);
        }
        let mut summaries = Vec::new();
        for (state, &number) in states.weights.keys().zip(&numbers) {
            if number == summaries.len() {
                let Some(summary) = self.summary(region, steps, state)? else {
                    self.values.choices.give_up_diagrams(place);
                    return Ok(false);
                };
                summaries.push(summary);
            }
        }
        let summaries = Vec::from_iter(numbers.into_iter().map(|number| &*summaries[number]));
        self.follow(region, steps, &summaries, states).map(|()| true)
    }

    fn summary(
        &mut self,
        region: &Region,
        steps: &[Step],
        state: &[i64],
    ) -> Result<Option<Rc<Summary<N>>>> {
        let key = region.key(steps, state);
        if let Some(summary) = self.summaries.get(&key) {
            return Ok(Some(summary.clone()));
        }
        let found =
            Symbolic::attempt(&mut self.values, state, |it| it.summary(steps, &region.writes));
        let Some(summary) = found?.map(Rc::new) else { return Ok(None) };
        self.remembered_words += 24 + key.len() + summary.ends.len() * (8 + region.writes.len());
        if self.remembered_words > MAX_WORDS / 4 {
            self.forget();
        }
        self.summaries.insert(key, summary.clone());
        Ok(Some(summary))
    }

    /// Takes each of the `states` where its summary says.
    fn follow(
        &mut self,
        region: &Region,
        steps: &[Step],
        summaries: &[&Summary<N>],
        states: &mut States<N>,
    ) -> Result<()> {
        for (weight, summary) in states.weights.values().zip(summaries) {
            states.rejected.add_product(&weight.chance, &summary.rejected);
            states.lost.add_product(&weight.chance, &summary.lost);
        }
        let measures = steps.iter().filter_map(|step| match step.statement {
            Statement::Measure { index, .. } => Some(*index),
            _ => None,
        });
        for (position, index) in measures.enumerate() {
            let mut values = States { lost: states.lost.clone(), ..States::none() };
            for (weight, summary) in states.weights.values().zip(summaries) {
                for (row, chance) in &summary.measures[position] {
                    let weight = weight.then(&reward(row[0])).times(chance);
                    self.add(&mut values, &mut [row[1]], &[], weight)?;
                }
            }
            self.measure(index, &Expr::name(0, Type::Number, Site::default()), &values)?;
        }
        for ((mut state, weight), summary) in states.take().zip(summaries) {
            for (row, chance) in &summary.ends {
                region.writes.iter().zip(&row[1..]).for_each(|(&slot, &value)| state[slot] = value);
                let weight = weight.then(&reward(row[0])).times(chance);
                self.add(states, &mut state, &region.dead, weight)?;
            }
        }
        Ok(())
    }
}
