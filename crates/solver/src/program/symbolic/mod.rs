//! Runs statements once for all ways that their draws can fall, with a decision diagram as each value.
//!
//! A pool or a deck is never listed. Only what is asked of it in the end is weighed, and that goes
//! face by face or card by card.

mod cards;
mod draws;
mod expressions;
mod faults;
mod weigh;

use std::rc::Rc;

use oddsworks_core::number::Number;
use oddsworks_language::ir::{Binary, Expr, Loop, Slot, Statement};

use super::diagram::{Diagrams, List, Node, ONE, Run, ZERO};
use super::plan::{Step, Stretch};
use super::slice::REWARD;
use super::values::{Evaluator, LOST, Outcomes};
use crate::budget::{Result, Stop};
use draws::Draws;

/// A `while` that goes on for longer is likely to be endless, and is left to a Markov chain.
const MAX_TURNS: usize = 1_100;
/// A loop may go on along paths that cannot happen. It is checked for that after so many turns.
const TURNS_TO_A_CHECK: usize = 8;

#[derive(Clone)]
enum Value {
    /// A number, or the number of a list, as a state holds it.
    Held(i64),
    Number(Node),
    List(Rc<List>),
}

pub struct Symbolic<'a, N> {
    values: &'a mut Evaluator<N>,
    all: Diagrams,
    draws: Draws<N>,
    /// The value of each slot, and then the reward.
    variables: Vec<Value>,
    /// The slot and the value of each open `Let`.
    arguments: Vec<(Slot, Value)>,
    /// The paths that get to what is being run are those on which all of these hold.
    guards: Vec<Node>,
    /// The paths that have passed every `require`.
    passed: Node,
    /// The reward and the value of each measure so far.
    measures: Vec<[Node; 2]>,
}

/// Rows of values, with their chances.
pub type Table<N> = Vec<(Vec<i64>, N)>;

/// What some statements do to one state. Each row starts with its reward.
pub struct Summary<N> {
    /// The values of the variables that they write.
    pub ends: Table<N>,
    pub measures: Vec<Table<N>>,
    pub rejected: N,
    pub lost: N,
}

impl<'a, N: Number> Symbolic<'a, N> {
    /// Does some `work` from this `state`. It gives none where listing is the better hope.
    pub fn attempt<T>(
        values: &mut Evaluator<N>,
        state: &[i64],
        work: impl Fn(&mut Symbolic<N>) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut own = Symbolic::new(values, state);
        let result = work(&mut own);
        own.values.budget.spend(100 + own.all.work.min(own.all.allowed) as usize)?;
        match result {
            // The question may need the cards in the order of their values after all.
            Err(Stop::OutOfReach) if own.draws.is_by_remainder => {
                values.choices.modulus = None;
                Self::attempt(values, state, work)
            }
            Err(Stop::OutOfReach) => Ok(None),
            result => result.map(Some),
        }
    }

    fn new(values: &'a mut Evaluator<N>, state: &[i64]) -> Self {
        let draws = Draws::new(values.choices.least_for_diagrams(), values.budget.left());
        Self {
            all: Diagrams::new(draws.allowance()),
            draws,
            variables: state.iter().chain(&[0]).map(|&held| Value::Held(held)).collect(),
            arguments: values.arguments.iter().map(|&(slot, it)| (slot, Value::Held(it))).collect(),
            guards: Vec::new(),
            passed: ONE,
            measures: Vec::new(),
            values,
        }
    }

    /// The outcomes of an expression that gives a number.
    pub fn outcomes(&mut self, expr: &Expr) -> Result<Outcomes<N>> {
        let value = self.operate(expr)?;
        let root = self.as_node(&value);
        let lost = Some((LOST, self.draws.lost.clone())).filter(|lost| !lost.1.is_zero());
        Ok(self.weigh(root)?.into_iter().chain(lost).collect())
    }

    pub fn summary(&mut self, steps: &[Step], writes: &[Slot]) -> Result<Summary<N>> {
        steps.iter().try_for_each(|step| self.step(step))?;
        let measures = std::mem::take(&mut self.measures);
        let measures = measures.iter().map(|it| Ok(self.table(self.passed, it)?.0));
        let measures = measures.collect::<Result<_>>()?;
        // Each variable is some runs, or one number.
        let (mut nodes, mut sizes) = (vec![self.variable(REWARD)], Vec::new());
        for &slot in writes {
            let Value::List(list) = self.variables[slot].clone() else {
                nodes.push(self.variable(slot));
                sizes.push(None);
                continue;
            };
            let runs = self.all.ordered(&list)?;
            for run in runs.iter() {
                nodes.extend([self.all.only_if(run.count, run.value)?, run.count]);
            }
            sizes.push(Some(2 * runs.len()));
        }
        let (mut ends, rejected) = self.table(self.passed, &nodes)?;
        for (row, _) in &mut ends {
            let flat = row.split_off(1);
            let mut rest = &flat[..];
            for size in &sizes {
                let own = rest.split_off(..size.unwrap_or(1)).expect("a value for each node");
                let entries = own.chunks_exact(2).flat_map(|run| vec![run[0]; run[1] as usize]);
                row.push(match size {
                    Some(_) => self.values.number_of(entries.collect())?,
                    None => own[0],
                });
            }
        }
        Ok(Summary { ends, measures, rejected, lost: self.draws.lost.clone() })
    }

    /// The values that the `nodes` have together where the `test` holds, and the chance that it does not.
    fn table(&mut self, test: Node, nodes: &[Node]) -> Result<(Table<N>, N)> {
        let nodes = nodes.iter().map(|&node| self.all.only_if(test, node));
        let nodes = nodes.chain([Ok(test)]).collect::<Result<Vec<_>>>()?;
        let (root, rows) = self.all.zip(&nodes)?;
        let (mut table, mut others) = (Vec::new(), N::ZERO);
        for (number, chance) in self.weigh(root)? {
            let mut row = rows.get(number);
            self.all.spend(4 + row.len())?;
            if row.pop() == Some(0) { others.add(&chance) } else { table.push((row, chance)) }
        }
        Ok((table, others))
    }

    fn place(&self, slot: Slot) -> usize {
        slot.min(self.variables.len() - 1)
    }

    fn variable(&mut self, slot: Slot) -> Node {
        self.as_node(&self.variables[self.place(slot)].clone())
    }

    fn block(&mut self, block: &[Stretch]) -> Result<()> {
        block.iter().flat_map(|stretch| &stretch.steps).try_for_each(|step| self.step(step))
    }

    fn step(&mut self, step: &Step) -> Result<()> {
        match step.statement {
            Statement::Set { slot, value } => self.variables[*slot] = self.kept(value)?,
            Statement::Add { slot, value } => {
                let (place, old, more) =
                    (self.place(*slot), self.variable(*slot), self.node(value)?);
                let sum = self.binary(Binary::Add, [old, more], ONE, value.at)?;
                self.variables[place] = Value::Number(sum);
            }
            Statement::SetEntry { slot, index, value } => self.set_entry(*slot, index, value)?,
            Statement::If { test, .. } => self.branch(test, step)?,
            Statement::While(repeat) => self.repeat(repeat, step)?,
            Statement::Require(test) => {
                let test = self.node(test)?;
                let fails = self.all.not(test)?;
                let fails = self.where_reached(fails)?;
                self.passed = self.all.choose(fails, ZERO, self.passed)?;
            }
            Statement::Measure { value, .. } => {
                let measure = [self.variable(REWARD), self.node(value)?];
                self.measures.push(measure);
            }
        }
        self.forget(step);
        Ok(())
    }

    fn forget(&mut self, step: &Step) {
        step.dead.iter().for_each(|&slot| self.variables[slot] = Value::Held(0));
    }

    fn set_entry(&mut self, slot: Slot, index: &Expr, value: &Expr) -> Result<()> {
        let (at, index, value) = (index.at, self.node(index)?, self.node(value)?);
        let list = self.as_list(&self.variables[slot].clone())?;
        self.check_index(&list, Run::one(index), at)?;
        let mut runs = self.all.entries(&list)?;
        for (position, run) in (1..).zip(&mut runs) {
            let is_it = self.all.test(index, |index| index == position)?;
            run.value = self.all.choose(is_it, value, run.value)?;
        }
        self.draws.note_kept(&runs, &mut self.all);
        self.variables[slot] = Value::List(List::new(runs).with_len(list.known_len()).into());
        Ok(())
    }

    /// Does `work` on the paths where the `guard` holds.
    fn guarded<T>(&mut self, guard: Node, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.guards.push(guard);
        let result = work(self);
        self.guards.pop();
        result
    }

    fn branch(&mut self, test: &Expr, step: &Step) -> Result<()> {
        let test = self.node(test)?;
        if let Some(test) = self.all.as_number(test) {
            return self.block(&step.blocks[usize::from(test == 0)]);
        }
        let (before, fails) = (self.variables.clone(), self.all.not(test)?);
        self.guarded(test, |own| own.block(&step.blocks[0]))?;
        self.forget(step);
        let then = std::mem::replace(&mut self.variables, before);
        self.guarded(fails, |own| own.block(&step.blocks[1]))?;
        self.forget(step);
        self.merge(test, &then)
    }

    /// Gives the variables these `values` where the `test` holds.
    fn merge(&mut self, test: Node, values: &[Value]) -> Result<()> {
        self.all.spend(values.len())?;
        for (place, value) in values.iter().enumerate() {
            self.variables[place] = self.choose(test, value, &self.variables[place].clone())?;
        }
        Ok(())
    }

    /// The paths that leave are merged only at the end, so that a counter stays a plain number.
    fn repeat(&mut self, repeat: &Loop, step: &Step) -> Result<()> {
        let (mut running, mut exits) = (ONE, Vec::new());
        for turn in 1.. {
            if turn > MAX_TURNS && !repeat.is_counted {
                return Err(Stop::OutOfReach);
            }
            let test = self.guarded(running, |own| own.node(&repeat.test))?;
            running = self.all.only_if(test, running)?;
            if running == ZERO || turn % TURNS_TO_A_CHECK == 0 && !self.can_happen(running)? {
                break;
            }
            if self.all.as_number(test).is_none() {
                let inside = self.variables.clone();
                self.forget(step);
                exits.push((test, std::mem::replace(&mut self.variables, inside)));
            }
            self.draws.close_group();
            self.guarded(running, |own| own.block(&step.blocks[0]))?;
        }
        self.forget(step);
        for (test, values) in exits.into_iter().rev() {
            let leaves = self.all.not(test)?;
            self.merge(leaves, &values)?;
        }
        Ok(())
    }
}
