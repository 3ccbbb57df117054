//! Carries a distribution over states through a program's statements.

use std::rc::Rc;

use indexmap::IndexMap;
use oddsworks_core::double::decode;
use oddsworks_core::input::from_float;
use oddsworks_core::number::{Number, Sum};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::plan::{Step, Stretch};
use super::slice::REWARD;
use super::symbolic::Summary;
use super::values::{Evaluator, LOST, or_lost};
use super::weight::Weight;
use crate::budget::{MAX_WORDS, Result, Stop, check_room};
use oddsworks_language::ir::doubles::OUTPUTS;
use oddsworks_language::ir::functions::position;
use oddsworks_language::ir::{Binary, Expr, Site, Slot, Statement};

/// A state holds the value of each variable.
#[derive(Clone)]
pub struct States<N> {
    pub weights: IndexMap<Box<[i64]>, Weight<N>, FxBuildHasher>,
    /// The chance of failing a `require`.
    pub rejected: N,
    /// The chance of the trials that were not followed further.
    pub lost: N,
}

/// What a stretch does: each change to the variables that it writes, with its weight.
pub struct Effects<N> {
    pub changes: Vec<i64>,
    pub weights: Vec<Weight<N>>,
    pub rejected: Option<N>,
    pub lost: Option<N>,
}

/// What is found out about one measure.
pub struct Measured<N> {
    pub index: usize,
    pub chances: Vec<(i64, N)>,
    /// The weight of all those values, with their rewards.
    pub total: Weight<N>,
    pub lost: N,
}

pub struct Solver<N> {
    pub values: Evaluator<N>,
    pub measured: Vec<Measured<N>>,
    /// Each key is the id of a stretch's first statement, and then the values of its keys.
    effects: FxHashMap<Vec<i64>, Rc<Effects<N>>>,
    /// Each key names a region, and then has the values that it reads.
    pub summaries: FxHashMap<Vec<i64>, Rc<Summary<N>>>,
    pub remembered_words: usize,
    /// The statement that is being run.
    pub at: Site,
    key: Vec<i64>,
}

impl<N: Number> States<N> {
    pub fn none() -> Self {
        Self { weights: IndexMap::default(), rejected: N::ZERO, lost: N::ZERO }
    }

    pub fn one(state: &[i64]) -> Self {
        let mut states = Self::none();
        states.weights.insert(state.into(), Weight::ONE);
        states
    }

    /// Takes the states out, and leaves what was rejected or lost.
    pub fn take(&mut self) -> impl Iterator<Item = (Box<[i64]>, Weight<N>)> + use<N> {
        std::mem::take(&mut self.weights).into_iter()
    }
}

impl<N: Number> Solver<N> {
    pub fn new(values: Evaluator<N>) -> Self {
        Self {
            values,
            measured: Vec::new(),
            effects: FxHashMap::default(),
            summaries: FxHashMap::default(),
            remembered_words: 0,
            at: Site::default(),
            key: Vec::new(),
        }
    }

    pub fn forget(&mut self) {
        (self.effects, self.summaries, self.remembered_words) = Default::default();
    }

    /// Adds `weight` to `state`, once its `dead` variables are 0.
    pub fn add(
        &mut self,
        states: &mut States<N>,
        state: &mut [i64],
        dead: &[Slot],
        weight: Weight<N>,
    ) -> Result<()> {
        self.values.budget.spend(4 + state.len() / 4 + weight.work())?;
        dead.iter().for_each(|&slot| state[slot] = 0);
        match states.weights.get_mut(&*state) {
            Some(old) => old.add(&weight),
            None => {
                states.weights.insert((&*state).into(), weight);
                let state = |index| &**states.weights.get_index(index).expect("a state").0;
                self.values.watch(self.at, states.weights.len(), state);
            }
        }
        check_room(states.weights.len() * (state.len() + 12))
    }

    /// A stretch is remembered only where many states share its keys.
    pub fn run(&mut self, block: &[Stretch], states: &mut States<N>) -> Result<()> {
        for stretch in block {
            if states.weights.is_empty() {
                break;
            } else if !self.repeats(stretch, states)? {
                self.steps(&stretch.steps, states)?;
                continue;
            }
            for (state, weight) in states.take() {
                let effects = self.effects(stretch, &state)?;
                self.at = stretch.steps[0].statement.site();
                let mut next = state.clone();
                for (index, effect) in effects.weights.iter().enumerate() {
                    match effects.apply(index, stretch, &state, &mut next) {
                        true => self.add(states, &mut next, &[], weight.then(effect))?,
                        false => states.lost.add_product(&weight.chance, &effect.chance),
                    }
                }
                effects
                    .rejected
                    .iter()
                    .for_each(|chance| states.rejected.add_product(&weight.chance, chance));
                effects
                    .lost
                    .iter()
                    .for_each(|chance| states.lost.add_product(&weight.chance, chance));
            }
        }
        Ok(())
    }

    fn repeats(&mut self, stretch: &Stretch, states: &States<N>) -> Result<bool> {
        let mut new_keys = rustc_hash::FxHashSet::default();
        let measures =
            stretch.steps.iter().any(|step| matches!(step.statement, Statement::Measure { .. }));
        for state in states.weights.keys() {
            self.find_key(stretch, state)?;
            if !self.effects.contains_key(&self.key) && !new_keys.contains(&self.key) {
                new_keys.insert(self.key.clone());
            }
            if measures || 4 * new_keys.len() > states.weights.len() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn find_key(&mut self, stretch: &Stretch, state: &[i64]) -> Result<()> {
        self.values.budget.spend(3 + stretch.key_slots.len() / 2)?;
        self.key.clear();
        self.key.push(stretch.steps[0].statement.id() as i64);
        self.key.extend(stretch.key_slots.iter().map(|&slot| state[slot]));
        for part in &stretch.keys {
            // A part with a fault may be on a side that this state does not take.
            self.key.push(match self.values.value(part, state) {
                Err(Stop::Fault(_)) => LOST + 1,
                value => value?,
            });
        }
        Ok(())
    }

    pub fn effects(&mut self, stretch: &Stretch, state: &[i64]) -> Result<Rc<Effects<N>>> {
        self.find_key(stretch, state)?;
        if let Some(effects) = self.effects.get(&self.key) {
            return Ok(effects.clone());
        }
        let key = self.key.clone();
        let mut states = States::one(state);
        self.steps(&stretch.steps, &mut states)?;
        let changes = states.weights.keys().flat_map(|next| {
            stretch.writes.iter().map(|&slot| next[slot].wrapping_sub(state[slot]))
        });
        let effects = Rc::new(Effects {
            changes: changes.collect(),
            weights: states.weights.into_values().collect(),
            rejected: Some(states.rejected).filter(|chance| !chance.is_zero()),
            lost: Some(states.lost).filter(|chance| !chance.is_zero()),
        });
        self.values.budget.spend(30)?;
        self.remembered_words += 24 + key.len() + effects.changes.len() + 3 * effects.weights.len();
        if self.remembered_words > MAX_WORDS / 4 {
            self.forget();
        }
        self.effects.insert(key, effects.clone());
        Ok(effects)
    }

    /// Leaves the states in which `test` holds, and gives the others.
    pub fn split(&mut self, test: &Expr, states: &mut States<N>) -> Result<States<N>> {
        let mut others = States::none();
        for (mut state, weight) in states.take() {
            for (value, chance) in &*self.values.explained(test, &state)? {
                match *value {
                    LOST => states.lost.add_product(&weight.chance, chance),
                    0 => self.add(&mut others, &mut state, &[], weight.times(chance))?,
                    _ => self.add(states, &mut state, &[], weight.times(chance))?,
                }
            }
        }
        Ok(others)
    }

    /// Moves the `others` into `states`.
    pub fn join(
        &mut self,
        states: &mut States<N>,
        mut others: States<N>,
        dead: &[Slot],
    ) -> Result<()> {
        states.rejected.add(&others.rejected);
        states.lost.add(&others.lost);
        others.take().try_for_each(|(mut state, weight)| self.add(states, &mut state, dead, weight))
    }

    pub fn step(&mut self, step: &Step, states: &mut States<N>) -> Result<()> {
        self.at = step.statement.site();
        self.values.budget.spend(10)?;
        let mut done = States::none();
        match step.statement {
            Statement::If { test, .. } => {
                let mut others = self.split(test, states)?;
                self.run(&step.blocks[0], states)?;
                self.run(&step.blocks[1], &mut others)?;
                self.join(&mut done, others, &step.dead)?;
            }
            Statement::While(repeat) if repeat.is_counted => {
                while !states.weights.is_empty() {
                    let others = self.split(&repeat.test, states)?;
                    self.join(&mut done, others, &step.dead)?;
                    self.run(&step.blocks[0], states)?;
                }
            }
            Statement::While(repeat) => self.absorb(&repeat.test, &step.blocks[0], states)?,
            Statement::Require(test) => {
                let others = self.split(test, states)?;
                others.weights.values().for_each(|weight| states.rejected.add(&weight.chance));
            }
            Statement::Measure { index, value } => self.measure(*index, value, states)?,
            _ => return self.assign(step, states),
        }
        let rest = std::mem::replace(states, done);
        self.join(states, rest, &step.dead)
    }

    pub fn measure(&mut self, index: usize, value: &Expr, states: &States<N>) -> Result<()> {
        let mut chances = IndexMap::<i64, Sum<N>, FxBuildHasher>::default();
        let (mut sums, mut lost) = ([const { Sum::<N>::ZERO }; 3], states.lost.clone());
        let is_double = value.is_double;
        for (state, weight) in &states.weights {
            for (value, chance) in &*self.values.explained(value, state)? {
                let weight = weight.times(chance);
                self.values.budget.spend(3 + weight.work() + 3 * sums[0].total.work())?;
                if *value == LOST || is_double && !OUTPUTS.holds((*value).into()) {
                    lost.add(&weight.chance);
                } else {
                    chances.entry(*value).or_insert(Sum::ZERO).add(&weight.chance);
                    let Weight { chance, gain, loss } =
                        weight.then(&if is_double { real_reward(*value) } else { reward(*value) });
                    sums.iter_mut()
                        .zip([chance, gain, loss])
                        .for_each(|(sum, term)| sum.add(&term));
                }
            }
            check_room(8 * chances.len())?;
        }
        let chances = chances.into_iter().map(|(value, sum)| (value, sum.total)).collect();
        let [chance, gain, loss] = sums.map(|sum| sum.total);
        self.measured.push(Measured { index, chances, total: Weight { chance, gain, loss }, lost });
        Ok(())
    }

    /// A roll that reads nothing multiplies the states by its outcomes.
    fn foresee_product(&mut self, step: &Step, states: &States<N>) -> Result<()> {
        let (Statement::Set { slot, value }, Some((state, _))) =
            (step.statement, states.weights.first())
        else {
            return Ok(());
        };
        if !value.is_random || value.reads().next().is_some() || step.dead.contains(slot) {
            return Ok(());
        }
        let count = self.values.explained(value, state).map(|it| it.len() * states.weights.len());
        let result =
            count.and_then(|it| self.values.foresee(self.at, it as f64, [4, state.len() + 12]));
        if result.is_err() {
            self.values.name_blamed(self.at, *slot, states.weights.keys().map(|it| &**it));
        }
        result
    }

    fn assign(&mut self, step: &Step, states: &mut States<N>) -> Result<()> {
        let slot = step.statement.target().expect("an assignment");
        self.foresee_product(step, states)?;
        for (state, weight) in states.take() {
            let mut operands =
                step.statement.expressions().map(|expr| self.values.explained(expr, &state));
            let (first, second) =
                (operands.next().expect("a value")?, operands.next().transpose()?);
            drop(operands);
            let mut next = state.clone();
            let once = [(0, N::ONE)];
            for (first, chance) in &*first {
                for (second, also) in second.as_deref().unwrap_or(&once) {
                    let mut weight = weight.times(&chance.times(also));
                    let value = match step.statement {
                        _ if *first == LOST || *second == LOST => LOST,
                        Statement::Add { slot: REWARD, .. } => {
                            weight = weight.then(&reward(*first));
                            0
                        }
                        Statement::Add { value, .. } => {
                            or_lost(Binary::Add.apply(state[slot], *first, value.at))?
                        }
                        Statement::SetEntry { index, .. } => {
                            let mut list = self.values.list(state[slot]).to_vec();
                            let position =
                                position(*first, list.len(), index.at).map_err(|mut fault| {
                                    fault.values.push((slot, list.clone()));
                                    self.values.with_values(fault.into(), index, &state)
                                })?;
                            list[position] = *second;
                            self.values.number_of(list)?
                        }
                        _ => *first,
                    };
                    if value == LOST {
                        states.lost.add(&weight.chance);
                        continue;
                    }
                    if slot != REWARD {
                        next[slot] = value;
                    }
                    self.add(states, &mut next, &step.dead, weight)?;
                }
            }
        }
        Ok(())
    }
}

pub fn reward<N: Number>(value: i64) -> Weight<N> {
    let size = |value: i64| N::whole(value.max(0));
    Weight { chance: N::ONE, gain: size(value), loss: size(-value) }
}

fn real_reward<N: Number>(code: i64) -> Weight<N> {
    let size = |code: i64| N::of(&from_float(decode(code.max(0))));
    Weight { chance: N::ONE, gain: size(code), loss: size(-code) }
}

impl<N> Effects<N> {
    /// Makes `next` the `state` after the change at `index`, and tells whether its values are within the limit.
    #[inline]
    pub fn apply(&self, index: usize, stretch: &Stretch, state: &[i64], next: &mut [i64]) -> bool {
        stretch.dead.iter().for_each(|&slot| next[slot] = 0);
        let changes = &self.changes[index * stretch.writes.len()..];
        stretch.writes.iter().zip(changes).all(|(&slot, change)| {
            next[slot] = state[slot].wrapping_add(*change);
            // A key had this very value, which may be a double's code, when the change was worked out.
            next[slot].abs() <= oddsworks_language::limits::MAX_VALUE
                || stretch.key_slots.contains(&slot)
        })
    }
}
