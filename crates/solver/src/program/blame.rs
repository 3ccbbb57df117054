//! What made a program too much for the solver: the largest table that it met, or foresaw.

use oddsworks_core::number::Number;
use oddsworks_language::ir::{Site, Slot};
use rustc_hash::FxHashSet;

use super::values::Evaluator;
use crate::budget::{Result, Stop, check_room};

/// The states that are looked at, to tell which variables differ most.
const SAMPLE: usize = 512;
const MAX_VARIABLES: usize = 6;

#[derive(Debug, Clone)]
pub struct Blame {
    pub at: Site,
    /// The variables with the most values first. One operation may have none.
    pub slots: Vec<Slot>,
    /// There are at least so many states or outcomes, if that is known.
    pub count: Option<f64>,
}

impl Blame {
    pub fn uncounted(at: Site) -> Self {
        Self { at, slots: Vec::new(), count: None }
    }
}

impl<N: Number> Evaluator<N> {
    fn is_worst(&self, count: f64) -> bool {
        self.blame.as_ref().is_none_or(|blame| blame.count.is_some_and(|worst| count > worst))
    }

    /// Takes note of a table of states each time that it has doubled.
    #[inline]
    pub fn watch<'a>(&mut self, at: Site, count: usize, state: impl Fn(usize) -> &'a [i64]) {
        if count.is_power_of_two() && count >= SAMPLE && self.is_worst(count as f64) {
            self.blame =
                Some(Blame { at, slots: varied(count, &state), count: Some(count as f64) });
        }
    }

    /// Gives up at once on so many `outcomes`, if their `work` and `words` cannot be afforded.
    pub fn foresee(&mut self, at: Site, outcomes: f64, [work, words]: [usize; 2]) -> Result<()> {
        let fits = check_room((outcomes * words as f64) as usize).is_ok();
        if fits && outcomes * (work as f64) < self.budget.left() as f64 {
            return Ok(());
        }
        if self.is_worst(outcomes) {
            self.blame = Some(Blame { at, slots: Vec::new(), count: Some(outcomes) });
        }
        Err(Stop::OutOfReach)
    }

    /// If the statement `at` is blamed for what it would set, names that `slot`, and what differs
    /// between the `states` already.
    pub fn name_blamed<'a>(
        &mut self,
        at: Site,
        slot: Slot,
        states: impl Iterator<Item = &'a [i64]>,
    ) {
        if let Some(blame) = self.blame.as_mut().filter(|blame| blame.at == at) {
            let states = Vec::from_iter(states);
            blame.slots = [vec![slot], varied(states.len(), &|index| states[index])].concat();
        }
    }
}

#[cold]
fn varied<'a>(count: usize, state: &dyn Fn(usize) -> &'a [i64]) -> Vec<Slot> {
    // A prime stride does not fall in step with the order in which states are made.
    let states =
        Vec::from_iter((0..SAMPLE.min(count)).map(|index| state(index * 1_000_003 % count)));
    let values = |slot: Slot| FxHashSet::from_iter(states.iter().map(|state| state[slot])).len();
    let mut counts = Vec::from_iter((0..states[0].len()).map(|slot| (slot, values(slot))));
    counts.retain(|&(_, values)| values > 1);
    counts.sort_by_key(|&(_, values)| std::cmp::Reverse(values));
    counts.into_iter().take(MAX_VARIABLES).map(|(slot, _)| slot).collect()
}
