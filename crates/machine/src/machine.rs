//! Runs a program's statements over a batch of trials, a trial a lane.
//!
//! Both sides of an `if` are run, each under a mask. A loop runs until its last lane is done. Once
//! its idle lanes have wasted more than it costs, the others are gathered into a smaller batch, which
//! finishes the loop and is scattered back. So every trial that starts is played to its end.

use std::cell::Cell;
use std::rc::Rc;

use super::column::Column;
use super::draws::Draws;
use super::lists::List;
use super::plan::Plan;
use super::random::Memory;
use super::vector::Vector;
use oddsworks_language::ir::{Binary, Expr, Fault, Loop, Program, Site, Slot, Statement};
use oddsworks_language::limits::MAX_STEPS;

/// Gathering a column, or scattering it, costs about as much as this many steps.
const GATHER_STEPS: usize = 20;
const SAMPLED_LANES: usize = 1_024;
/// Until a batch has taken this many steps, they are not counted trial by trial.
const UNCOUNTED_STEPS: u64 = MAX_STEPS / 100;

pub type Result<T> = std::result::Result<T, Box<Fault>>;

#[derive(Clone)]
pub enum Value {
    Number(Column),
    List(Rc<List>),
}

pub struct Machine<'a> {
    pub(super) program: &'a Program,
    pub vector: Vector,
    pub draws: Draws<'a>,
    pub(super) memory: Memory,
    /// The program's variables, and then the trials that have passed every `require`, and their steps.
    pub(super) slots: Vec<Value>,
    plan: Plan,
    /// The lane of the fault that is on its way out, until its statement has named its values.
    faulty_lane: Cell<Option<usize>>,
    /// The lanes that are being played, unless an open `if` expression rules them out.
    mask: Column,
    /// The tests of those expressions, each with the side being worked out. Few sides need their
    /// mask, so it is made only when asked for.
    pub(super) tests: Vec<(Column, bool)>,
    measures: Vec<Column>,
    /// The steps of the batch that have been added to those of its trials.
    counted: u64,
    /// The place of the last `require` that turned a trial away.
    pub last_rejection: Site,
    /// The trials that have been turned away since one last passed.
    pub rejected: u64,
}

/// What became of a batch.
pub struct Played {
    pub passed: Column,
    pub measures: Vec<Column>,
}

impl Value {
    pub fn number(self) -> Column {
        let Self::Number(number) = self else { unreachable!("the parser checks kinds") };
        number
    }

    /// A number becomes a list of one.
    pub fn list(self) -> Rc<List> {
        match self {
            Self::Number(number) => List::full(vec![number]).into(),
            Self::List(list) => list,
        }
    }

    fn columns(&self) -> usize {
        match self {
            Self::Number(number) => number.as_uniform().is_none().into(),
            Self::List(list) => list.entries.len() + 1,
        }
    }
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program, vector: Vector, draws: Draws<'a>) -> Self {
        Self {
            program,
            vector,
            draws,
            memory: Memory::default(),
            slots: Vec::new(),
            plan: Plan::of(program),
            faulty_lane: Cell::new(None),
            mask: Column::ONE,
            tests: Vec::new(),
            measures: Vec::new(),
            counted: 0,
            last_rejection: Site::default(),
            rejected: 0,
        }
    }

    /// Plays so many `lanes`, a multiple of 64.
    pub fn play(&mut self, lanes: usize) -> Result<Played> {
        self.vector.len = lanes;
        self.vector.steps.set(0);
        self.counted = UNCOUNTED_STEPS;
        self.mask = Column::ONE;
        self.slots.clear();
        self.slots.resize(self.program.all_slots + 2, Value::Number(Column::ZERO));
        self.slots[self.program.all_slots] = Value::Number(Column::ONE);
        self.measures = vec![Column::ZERO; self.program.measures.len()];
        self.run(&self.program.statements)?;
        Ok(Played { passed: self.passed(), measures: std::mem::take(&mut self.measures) })
    }

    fn passed(&self) -> Column {
        self.slots[self.program.all_slots].clone().number()
    }

    pub(super) fn mask(&self) -> Column {
        self.tests.iter().fold(self.mask.clone(), |mask, (test, side)| match side {
            true => self.vector.and(&mask, test),
            false => self.vector.and_not(&mask, test),
        })
    }

    /// Goes back to the lanes of `mask`, less any that a `require` has turned away since.
    fn resume(&mut self, mask: &Column) {
        self.mask = self.vector.and(mask, &self.passed());
    }

    fn run(&mut self, block: &'a [Statement]) -> Result<()> {
        block.iter().try_for_each(|statement| {
            self.statement(statement).map_err(|fault| {
                let fault = self.with_values(fault, statement.uses());
                self.faulty_lane.set(None);
                fault
            })
        })
    }

    /// Notes that `fault` is that of this `lane`.
    pub(super) fn blame(&self, lane: usize, fault: impl Into<Box<Fault>>) -> Box<Fault> {
        self.faulty_lane.set(Some(lane));
        fault.into()
    }

    /// Adds what these `slots` hold in the faulty lane.
    pub(super) fn with_values(
        &self,
        mut fault: Box<Fault>,
        slots: impl IntoIterator<Item = Slot>,
    ) -> Box<Fault> {
        let Some(lane) = self.faulty_lane.get() else { return fault };
        for slot in slots {
            let list = self.slots[slot].clone().list();
            let entries = list.entries.iter().take(list.len.get(lane) as usize);
            fault.values.push((slot, entries.map(|entry| entry.get(lane)).collect()));
        }
        fault
    }

    fn test(&mut self, test: &'a Expr) -> Result<Column> {
        let value = self.number(test)?;
        Ok(self.vector.truth(&value))
    }

    fn statement(&mut self, statement: &'a Statement) -> Result<()> {
        match statement {
            Statement::Set { slot, value } => {
                let overwrites = self.plan.overwrites[value.id];
                let value = self.evaluate(value)?;
                self.slots[*slot] = if overwrites {
                    value
                } else {
                    self.select(&self.mask, value, self.slots[*slot].clone())
                };
            }
            Statement::Add { slot, value } => {
                let (change, old) = (self.number(value)?, self.slots[*slot].clone().number());
                let new = match self.vector.add_bytes_where(&self.mask, &old, &change) {
                    Some(new) => new,
                    None => {
                        let change = self.vector.select(&self.mask, &change, &Column::ZERO);
                        self.arithmetic(Binary::Add, &old, &change, &Column::ONE, value.at)?
                    }
                };
                self.slots[*slot] = Value::Number(new);
            }
            Statement::SetEntry { slot, index, value } => {
                let (position, value) = (self.number(index)?, self.number(value)?);
                self.check_index(
                    &self.slots[*slot].clone().list(),
                    &position,
                    &Column::ONE,
                    index.at,
                )?;
                let mut list =
                    std::mem::replace(&mut self.slots[*slot], Value::Number(Column::ZERO)).list();
                let entries = &mut Rc::make_mut(&mut list).entries;
                match position
                    .as_uniform()
                    .and_then(|index| entries.get_mut((index as usize).wrapping_sub(1)))
                {
                    Some(entry) => *entry = self.vector.select(&self.mask, &value, entry),
                    None => self.vector.set_entry(
                        entries,
                        &self.vector.select(&self.mask, &position, &Column::ZERO),
                        &value,
                    ),
                }
                self.slots[*slot] = Value::List(list);
            }
            Statement::If { test, then, otherwise } => {
                let (test, outer) = (self.test(test)?, self.mask.clone());
                for (block, side) in [(then, Binary::Min), (otherwise, Binary::Above)] {
                    if !block.is_empty() {
                        self.mask = self.vector.binary(side, &outer, &test);
                        if self.vector.any(&self.mask) {
                            self.run(block)?;
                        }
                    }
                }
                self.resume(&outer);
            }
            Statement::While(repeat) => {
                let outer = self.mask.clone();
                self.repeat(repeat, false, true)?;
                self.resume(&outer);
            }
            Statement::Require(test) => {
                let holds = self.test(test)?;
                let fails = self.vector.and_not(&self.mask, &holds);
                if self.vector.any(&fails) {
                    self.last_rejection = test.at;
                    self.slots[self.program.all_slots] =
                        Value::Number(self.vector.and_not(&self.passed(), &fails));
                    self.mask = self.vector.and(&self.mask, &holds);
                }
            }
            Statement::Measure { index, value } => self.measures[*index] = self.number(value)?,
        }
        Ok(())
    }

    /// Runs a loop to its end in the lanes of the mask. If they have passed its test already, it
    /// starts with the body.
    fn repeat(&mut self, repeat: &'a Loop, mut has_passed: bool, may_split: bool) -> Result<()> {
        let first_step = self.vector.steps.get();
        let shared = self.plan.shared[repeat.test.id].clone();
        let mut wasted = 0;
        loop {
            let (start, lanes) = (self.vector.steps.get(), self.vector.len);
            if !std::mem::take(&mut has_passed) {
                let test = self.test(&repeat.test)?;
                self.mask = self.vector.and(&self.mask, &test);
            }
            if !self.vector.any(&self.mask) {
                return Ok(());
            }
            // Lanes are alike, so the first few tell well enough how many are busy.
            let sampled = lanes.min(SAMPLED_LANES);
            let active = self.vector.count(&self.mask, sampled).max(1) * lanes / sampled;
            let is_sparse = 3 * active.next_multiple_of(64) <= 2 * lanes;
            let columns =
                || shared.iter().map(|&(slot, _)| self.slots[slot].columns()).sum::<usize>();
            if is_sparse && wasted >= GATHER_STEPS * (columns() * active + lanes / 2) {
                return self.finish_apart(
                    repeat,
                    &shared,
                    &self.vector.positions(&self.mask),
                    may_split,
                );
            }
            // A few lanes reach the limit of steps far sooner than all of them, if the loop is endless.
            if may_split && lanes > 64 && start - first_step > UNCOUNTED_STEPS / 10 {
                let positions = self.vector.positions(&self.mask);
                let (few, others) = positions.split_at(positions.len().min(64));
                self.finish_apart(repeat, &shared, few, false)?;
                return self.finish_apart(repeat, &shared, others, false);
            }
            self.run(&repeat.body)?;
            wasted += (self.vector.steps.get() - start) as usize * (lanes - active);
            self.count_steps(repeat.test.at)?;
        }
    }

    /// Finishes a loop in the lanes at `positions`, as a batch of their own.
    fn finish_apart(
        &mut self,
        repeat: &'a Loop,
        shared: &[(Slot, bool)],
        positions: &[u16],
        may_split: bool,
    ) -> Result<()> {
        let Some(&first) = positions.first() else { return Ok(()) };
        // The spare lanes of the last vector play copies of a trial, and are thrown away.
        let mut padded = positions.to_vec();
        padded.resize(positions.len().next_multiple_of(64), first);
        let mut outer = vec![Value::Number(Column::ZERO); self.slots.len()];
        for &(slot, _) in shared {
            let gather = |column| self.vector.gather(column, &padded);
            outer[slot] = match &self.slots[slot] {
                Value::Number(number) => Value::Number(gather(number)),
                Value::List(list) => Value::List(
                    List {
                        entries: list.entries.iter().map(gather).collect(),
                        len: gather(&list.len),
                    }
                    .into(),
                ),
            };
        }
        std::mem::swap(&mut self.slots, &mut outer);
        let lanes = std::mem::replace(&mut self.vector.len, padded.len());
        self.mask = Column::ONE;
        self.repeat(repeat, true, may_split)?;
        self.vector.len = lanes;
        let inner = std::mem::replace(&mut self.slots, outer);
        let scatter = |old: &Column, new: &Column| self.vector.scatter(old, new, positions);
        for &(slot, _) in shared.iter().filter(|(_, is_written)| *is_written) {
            self.slots[slot] = match (self.slots[slot].clone(), inner[slot].clone()) {
                (Value::Number(old), Value::Number(new)) => Value::Number(scatter(&old, &new)),
                (old, new) => {
                    Value::List(self.vector.merge_lists(&old.list(), &new.list(), scatter).into())
                }
            };
        }
        Ok(())
    }

    /// Adds the batch's latest steps to those of the trials that are in a loop now.
    pub(super) fn count_steps(&mut self, at: Site) -> Result<()> {
        let uncounted = self.vector.steps.get().saturating_sub(self.counted);
        if uncounted < 1_000 {
            return Ok(());
        }
        let slot = self.program.all_slots + 1;
        let taken =
            self.vector.select(&self.mask(), &Column::uniform(uncounted as i64), &Column::ZERO);
        let mut steps = self.vector.add(&self.slots[slot].clone().number(), &taken);
        if steps.max > MAX_STEPS as i64 {
            steps = self.vector.tightened(&steps);
        }
        self.counted = self.vector.steps.get();
        self.slots[slot] = Value::Number(steps.clone());
        if steps.max > MAX_STEPS as i64 { Err(Fault::too_many_steps(at).into()) } else { Ok(()) }
    }
}
