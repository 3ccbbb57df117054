//! Statements. Both sides of an `if` are played, each under its mask, and a loop is played while
//! enough trials are in it.

use std::slice;

use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::doubles::OUTPUTS;
use oddsworks_language::ir::liveness::Slots;
use oddsworks_language::ir::{self, Binary, Expr, Fault, Function, Loop, Site, Slot, Statement};

use super::Compiler;
use super::assembler::{Column, Kind, Rows, Skip, TRUTH};
use super::lists::FEW_ROWS;
use super::variables::{Side, Variable};
use crate::code::{Op, Pace};
use crate::plan::Form;

/// The most terms that a repeated expression is written out to.
const MAX_UNROLLED_TERMS: i128 = 128;

/// With fewer terms and entries than this, it is not worth asking whether any trial takes a side.
const MIN_SKIPPED_WORK: i128 = 40;

/// A test whose first side is being compiled.
struct Fork {
    test: Column,
    mask: Column,
    first_mask: Column,
    second: Side,
    skip: Option<Skip>,
}

impl Compiler<'_> {
    pub(super) fn block(&mut self, block: &[Statement]) {
        for statement in block {
            if self.mask != Column::ZERO {
                self.mentioned = statement.uses().collect();
                self.statement(statement);
            }
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let plan = self.source.plan;
        match statement {
            Statement::Set { slot, value } => self.set(*slot, value),
            Statement::Add { slot, value } => {
                let (change, old) = (self.number(value), self.read(*slot).entries);
                let old = self.code.row(old, 0);
                let sum = self.checked(Binary::Add, [old, change], Column::ONE, value.at);
                self.variables[*slot] = Variable::Held(sum.within(self.proved(*slot)).into());
            }
            Statement::SetEntry { slot, index, value } => {
                let (position, value) = (self.number(index), self.number(value));
                self.set_entry(*slot, position, value, index.at);
            }
            Statement::Measure { index, value } => {
                let slot = self.source.program.all_slots + index;
                let (mut number, at) = (self.number(value), value.at);
                if value.is_double {
                    number = self.demand(number, OUTPUTS, &[number], move |it| {
                        Fault::large_output(at, it[0])
                    });
                }
                self.variables[slot] = Variable::Held(number.into());
            }
            Statement::Require(test) => {
                let holds = self.test(test);
                let [passing, failing] = self.split(holds);
                let requires = &mut self.code.tables.requires;
                requires.push(test.at);
                let op = Op::Reject(requires.len() - 1);
                let args = vec![self.code.cast(failing, 1, Rows::ONE)];
                self.code.emit(op, None, args, Rows::ONE);
                self.mask = passing;
            }
            Statement::If { test, then, otherwise } => {
                let test = self.test(test);
                if let Some(holds) = test.as_constant() {
                    return self.block(if holds != 0 { then } else { otherwise });
                }
                // A long list is changed in place, where a short one would be chosen from both sides.
                for slot in Statement::all(slice::from_ref(statement)).filter_map(Statement::target)
                {
                    let is_long = matches!(self.variables[slot], Variable::Held(list) if list.capacity() > FEW_ROWS);
                    if is_long && plan.live[&statement.id()].contains(&slot) {
                        self.send_home(slot);
                    }
                }
                let fork = self.fork(test, then);
                self.block(then);
                self.join(fork, otherwise, &plan.live[&statement.id()]);
            }
            Statement::While(repeat) => {
                let live = &plan.live[&statement.id()];
                match plan.loops[&statement.id()] {
                    Form::Unrolled(turns) => self.unroll(repeat, turns, live),
                    Form::Lockstep(pace) => self.repeat(repeat, pace, false, live),
                    Form::Refilled(pace) => self.repeat(repeat, pace, true, live),
                }
            }
        }
    }

    fn set(&mut self, slot: Slot, value: &Expr) {
        let list = match (&value.op, &value.args[..]) {
            (
                ir::Op::Function(Function::Join),
                [Expr { op: ir::Op::Name(first), .. }, rest @ ..],
            ) if *first == slot
                && self.variables[slot] == Variable::AtHome
                && self.packed_of(slot).is_none() =>
            {
                let parts = Vec::from_iter(rest.iter().map(|part| self.list(part)));
                let more = self.concatenate(&parts, value.at);
                return self.append(slot, more, value.at);
            }
            _ => match self.deck_of(slot) {
                Some(deck) => {
                    let cards = self.list(&value.args[0]);
                    self.gather_deck(slot, deck, cards)
                }
                None => self.list(value),
            },
        };
        self.variables[slot] = Variable::Held(list);
    }

    pub(super) fn test(&mut self, test: &Expr) -> Column {
        let number = self.number(test);
        self.code.truth(number, Rows::ONE)
    }

    /// The masks of the trials for which `test` holds, and of the others.
    pub(super) fn split(&mut self, test: Column) -> [Column; 2] {
        let fails = self.code.select(test, Column::ZERO, self.mask, Rows::ONE);
        [self.code.and(self.mask, test, Rows::ONE), fails]
    }

    fn fork(&mut self, test: Column, first: &[Statement]) -> Fork {
        let [first_mask, second_mask] = self.split(test);
        let second = Side { mask: second_mask, variables: self.variables.clone() };
        let mask = std::mem::replace(&mut self.mask, first_mask);
        Fork { test, mask, first_mask, second, skip: self.skip(first) }
    }

    /// A long `block` is passed over where no trial comes to it, unless it changes the mask.
    fn skip(&mut self, block: &[Statement]) -> Option<Skip> {
        let changes_mask = |statement: &Statement| match statement {
            Statement::While(_) => {
                matches!(self.source.plan.loops[&statement.id()], Form::Refilled(_))
            }
            _ => matches!(statement, Statement::Require(_)),
        };
        let parts = Statement::parts(block);
        let work: i128 = parts.map(|part| if part.is_list() { self.most(part) } else { 1 }).sum();
        (work >= MIN_SKIPPED_WORK && !Statement::all(block).any(changes_mask))
            .then(|| self.code.skip(self.mask))
    }

    /// Ends the first side of `fork`, and plays `otherwise` as its second.
    fn join(&mut self, fork: Fork, otherwise: &[Statement], live: &Slots) {
        fork.skip.into_iter().for_each(|skip| self.code.resume(skip));
        let variables = std::mem::replace(&mut self.variables, fork.second.variables);
        let first = Side { mask: std::mem::replace(&mut self.mask, fork.second.mask), variables };
        let skip = self.skip(otherwise);
        self.block(otherwise);
        skip.into_iter().for_each(|skip| self.code.resume(skip));
        if (first.mask, self.mask) == (fork.first_mask, fork.second.mask) {
            return self.merge(first, fork.test, fork.mask, live);
        }
        // Trials have left, or have come back from waiting, and the test says nothing of those.
        let (test, mask) = (first.mask, self.code.max(first.mask, self.mask));
        self.merge(first, test, mask, live);
    }

    fn loop_test(&mut self, repeat: &Loop) -> Column {
        self.mentioned = repeat.test.reads().collect();
        self.test(&repeat.test)
    }

    fn unroll(&mut self, repeat: &Loop, turns: usize, live: &Slots) {
        let mut forks = Vec::new();
        for _ in 0..turns {
            match self.loop_test(repeat) {
                Column::ZERO => break,
                Column::ONE => {}
                test => forks.push(self.fork(test, &repeat.body)),
            }
            self.block(&repeat.body);
        }
        forks.into_iter().rev().for_each(|fork| self.join(fork, &[], live));
    }

    fn repeat(&mut self, repeat: &Loop, pace: Pace, may_wait: bool, live: &Slots) {
        let changed = Slots::from_iter(Statement::all(&repeat.body).filter_map(Statement::target));
        let (entering, holds) = (self.mask, self.loop_test(repeat));
        let mut kept = vec![Variable::Unset; self.variables.len()];
        for slot in self.needed(live) {
            let is_own =
                matches!(self.variables[slot], Variable::Held(list) if !self.is_constant(list));
            if changed.contains(&slot) || (may_wait && is_own) {
                self.send_home(slot);
            }
            kept[slot] = self.variables[slot];
        }
        self.variables.clone_from(&kept);

        let ready = self.code.storage(Kind::Home, TRUTH, 1);
        let waited = if may_wait { self.code.load(ready) } else { Column::ZERO };
        let members = self.code.max(entering, waited);
        let left = self.code.storage(Kind::Scratch, TRUTH, 1);
        let [_, leaving] = self.split(holds);
        self.code.store(left, leaving, Column::ONE, Rows::ONE);
        self.code.store(ready, holds, entering, Rows::ONE);

        let turning = self.enter(ready, pace);
        self.block(&repeat.body);
        for slot in (0..kept.len()).filter(|&slot| kept[slot] == Variable::AtHome) {
            self.send_home(slot);
        }
        self.variables.clone_from(&kept);
        let holds = self.loop_test(repeat);
        let (is_whole, [going_on, leaving]) = (self.mask == turning, self.split(holds));
        self.code.store(left, Column::ONE, leaving, Rows::ONE);
        self.again(ready, going_on, repeat.test.at);

        self.variables = kept;
        self.waiting.extend(may_wait.then_some(ready));
        let waiting = if may_wait { self.code.load(ready) } else { Column::ZERO };
        // Where every trial gets through each turn, nothing need note who leaves.
        self.mask = if is_whole {
            self.code.subtract(members, waiting).within(TRUTH)
        } else {
            self.code.load(left)
        };
    }

    /// Starts a turn for the trials that are `ready`, and gives their mask.
    fn enter(&mut self, ready: Column, pace: Pace) -> Column {
        let view = self.code.view(ready);
        self.code.enter(view, pace);
        self.mask = self.code.load(ready);
        self.mask
    }

    fn again(&mut self, ready: Column, going_on: Column, at: Site) {
        self.code.store(ready, going_on, Column::ONE, Rows::ONE);
        let ready = self.code.view(ready);
        self.code.again(ready, self.age.view, at);
    }

    /// Plays `body` `count` times in each trial, and gives it the number of turns before. Analysis has
    /// shown that there are `most` turns at most. `body` stands for the expression `item`.
    pub(super) fn times(
        &mut self,
        count: Column,
        most: i128,
        item: &Expr,
        mut body: impl FnMut(&mut Self, Column),
    ) {
        let (outer, terms) = (self.mask, item.parts().count() as i128);
        let is_nested = item.parts().skip(1).any(|part| {
            matches!(part.op, ir::Op::Of | ir::Op::Pool(_) | ir::Op::Function(Function::Without))
        });
        let going_on = |compiler: &mut Self, mask: Column, turns: Column| {
            let has_more = compiler.code.above(count, turns);
            compiler.code.and(mask, has_more, Rows::ONE)
        };
        if most.saturating_mul(terms) <= MAX_UNROLLED_TERMS && !is_nested {
            for turn in (0..count.bounds.max).map(Column::constant) {
                self.mask = going_on(self, outer, turn);
                body(self, turn);
            }
        } else if count.bounds.max > 0 {
            let turns =
                self.code.storage(Kind::Scratch, Bounds { min: 0, max: count.bounds.max }, 1);
            let (ready, first) =
                (self.code.storage(Kind::Scratch, TRUTH, 1), going_on(self, outer, Column::ZERO));
            self.code.store(turns, Column::ZERO, Column::ONE, Rows::ONE);
            self.code.store(ready, first, Column::ONE, Rows::ONE);
            let turning = self.enter(ready, Pace { steps: terms as u64, ..Pace::default() });
            let turn = self.code.load(turns).within(Bounds::at_most(count.bounds.max - 1));
            body(self, turn);
            let next = self.code.add(turn, Column::ONE);
            let going_on = going_on(self, turning, next);
            self.code.store(turns, next, Column::ONE, Rows::ONE);
            self.again(ready, going_on, item.at);
        }
        self.mask = outer;
    }
}
