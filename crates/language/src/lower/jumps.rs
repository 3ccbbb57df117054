//! Lowers loops and the jumps out of them.
//!
//! `break`, `continue` and `return` set flags. What follows a jump goes into the other side of its
//! `if` where there is one, and otherwise under a test of the flag. A flag that nothing tests is dropped.

use oddsworks_core::error::Result;

use super::expressions::is_zero;
use super::variables::Flow;
use super::{Lowerer, Value};
use crate::ir::{Binary, Expr, Function, Loop, Op, Site, Slot, Statement, Type};

/// The way out of a loop or a function.
pub struct Exit<'a> {
    /// The flag that skips the rest of the turn, or of the function.
    skip: Slot,
    /// The flag that ends the loop.
    stop: Option<Slot>,
    /// The flow of the trials that have left, and of those that have only ended their turn.
    pub left: Flow<'a>,
    continued: Flow<'a>,
}

pub enum Jump {
    Continue,
    Break,
    Return,
}

fn set(slot: Slot, number: i64, at: Site) -> Statement {
    Statement::Set { slot, value: Expr::number(number, at) }
}

fn flag(slot: Slot, at: Site) -> Expr {
    Expr::name(slot, Type::Number, at)
}

fn may_set(block: &[Statement], flag: Slot) -> bool {
    Statement::all(block).any(|statement| statement.target() == Some(flag))
}

fn always_sets(block: &[Statement], flag: Slot) -> bool {
    block.iter().any(|statement| match statement {
        Statement::If { then, otherwise, .. } => {
            always_sets(then, flag) && always_sets(otherwise, flag)
        }
        _ => statement.target() == Some(flag),
    })
}

/// Adds `rest` to `block`, for the trials that have not set `skip` there.
fn go_on(block: &mut Vec<Statement>, rest: Vec<Statement>, skip: Slot, at: Site) {
    if !may_set(block, skip) {
        return block.extend(rest);
    } else if always_sets(block, skip) {
        return;
    }
    if let Some((Statement::If { then, otherwise, .. }, before)) = block.split_last_mut()
        && !may_set(before, skip)
    {
        if always_sets(then, skip) {
            return go_on(otherwise, rest, skip, at);
        } else if always_sets(otherwise, skip) {
            return go_on(then, rest, skip, at);
        }
    }
    block.push(Statement::If { test: flag(skip, at), then: Vec::new(), otherwise: rest });
}

fn drop_settings(block: &mut Vec<Statement>, flag: Slot) {
    block.retain(|statement| statement.target() != Some(flag));
    block.iter_mut().flat_map(Statement::blocks_mut).for_each(|inner| drop_settings(inner, flag));
}

impl Exit<'_> {
    /// Starts `block` by clearing the flag that skips, or drops that flag. Tells whether it is tested.
    pub fn close(&self, block: &mut Vec<Statement>, at: Site) -> bool {
        let is_tested =
            Statement::all(block).flat_map(Statement::reads).any(|slot| slot == self.skip);
        match is_tested {
            true => block.insert(0, set(self.skip, 0, at)),
            false => drop_settings(block, self.skip),
        }
        is_tested
    }
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn exit(&mut self, is_loop: bool) -> Exit<'a> {
        let (skip, stop) = (self.new_slot(), is_loop.then(|| self.new_slot()));
        Exit { skip, stop, left: Flow::default(), continued: Flow::default() }
    }

    pub(super) fn jump(&mut self, jump: Jump, at: usize) {
        let (site, flow, exits) =
            (self.site(at), std::mem::take(&mut self.flow), &mut self.frame.exits);
        let first = if let Jump::Return = jump { 0 } else { exits.len() - 1 };
        for exit in &exits[first..] {
            let stop = exit.stop.filter(|_| !matches!(jump, Jump::Continue));
            self.block.extend(stop.into_iter().chain([exit.skip]).map(|slot| set(slot, 1, site)));
        }
        match jump {
            Jump::Continue => exits[first].continued.join(flow),
            _ => exits[first].left.join(flow),
        }
    }

    /// Adds the statements `jumping`, and then the `rest` for the trials that have not jumped.
    pub(super) fn after_jump(
        &mut self,
        mut jumping: Vec<Statement>,
        rest: Vec<Statement>,
        at: usize,
    ) {
        let skip = self.frame.exits.last().expect("a jump has somewhere to go").skip;
        go_on(&mut jumping, rest, skip, self.site(at));
        self.block.extend(jumping);
    }

    /// A loop. `test` may need statements, and gives whether it can ever be false. Each turn ends with `step`.
    pub(super) fn repeat(
        &mut self,
        at: usize,
        test: impl FnOnce(&mut Self) -> Result<(Expr, bool)>,
        body: impl FnOnce(&mut Self) -> Result<()>,
        step: Option<Statement>,
    ) -> Result<()> {
        let (site, top) = (self.site(at), self.enter_loop(at));
        let (mut testing, (mut test, may_fail)) = self.nested(test)?;
        let mut after = if may_fail { self.flow.clone() } else { Flow::default() };
        let exit = self.exit(true);
        self.frame.exits.push(exit);
        let (mut body, ()) = self.nested(body)?;
        let exit = self.frame.exits.pop().expect("the loop's own");
        exit.close(&mut body, site);
        self.flow.join(exit.continued);
        self.end_turn(at, &top);
        after.join(exit.left);
        self.flow = after;

        let (is_counted, stop) = (step.is_some(), exit.stop.expect("a loop can be stopped"));
        body.extend(step);
        if !testing.is_empty() {
            testing.push(Statement::If { test, then: body, otherwise: vec![set(stop, 1, site)] });
            (test, body) = (Expr::number(1, site), testing);
        }
        if may_set(&body, stop) {
            self.block.push(set(stop, 0, site));
            test = match test.as_number() {
                Some(1) => is_zero(flag(stop, site)),
                _ => Expr::choice(flag(stop, site), Expr::number(0, site), test, site),
            };
        }
        self.block.push(Statement::While(Loop { test: test.placed(site), body, is_counted }));
        Ok(())
    }

    /// Sets a counter to `first`. Returns it, the test that it has not passed `last`, and its step.
    fn counter(&mut self, first: Expr, last: Expr, at: Site) -> (Expr, Expr, Statement) {
        let slot = self.new_slot();
        self.block.push(Statement::Set { slot, value: first });
        let (counter, last) = (flag(slot, at), self.hold(last));
        let next = Expr::binary(Binary::Add, counter.clone(), Expr::number(1, at), at);
        (
            counter.clone(),
            Expr::binary(Binary::AtLeast, last, counter, at),
            Statement::Set { slot, value: next },
        )
    }

    /// A loop that gives its `body` each whole number from `first` to `last`.
    pub(super) fn count_through(
        &mut self,
        [first, last]: [Expr; 2],
        at: usize,
        body: impl FnOnce(&mut Self, Value) -> Result<()>,
    ) -> Result<()> {
        let (counter, test, step) = self.counter(first, last, self.site(at));
        self.repeat(
            at,
            |_| Ok((test, true)),
            |lowerer| body(lowerer, Value::whole(counter)),
            Some(step),
        )
    }

    /// The same for each entry of a list, or each row of a table.
    pub(super) fn loop_over(
        &mut self,
        list: Value,
        at: usize,
        body: impl FnOnce(&mut Self, Value) -> Result<()>,
    ) -> Result<()> {
        self.check_many(&list)?;
        let list = self.hold_value(list, Self::hold);
        let ends = [Expr::number(1, self.site(at)), self.length(list.clone(), at)?];
        self.count_through(ends, at, |lowerer, index| {
            let item = lowerer.enclosed(|lowerer| lowerer.look_up(list, vec![(index, at)]))?;
            body(lowerer, item)
        })
    }

    /// `count of item`, where `body` must run before each item.
    pub(super) fn rolls_in_loop(
        &mut self,
        count: Expr,
        mut body: Vec<Statement>,
        item: Expr,
        at: Site,
    ) -> Expr {
        // A list of that many zeros checks the count as `of` does.
        let zeros = Expr::new(Op::Of, vec![count, Expr::number(0, at)], at);
        let len = zeros.ty.known_len().zip(item.ty.known_len()).map(|(count, each)| count * each);
        let (_, test, step) =
            self.counter(Expr::number(1, at), Expr::call(Function::Len, vec![zeros], at), at);
        let slot = self.new_slot();
        let rolls = Expr { ty: Type::List(None), at, ..item.held_in(slot) };
        let longer = Expr::call(Function::Join, vec![rolls.clone(), item], at);
        // Sorting as it grows lets the solver merge the orders of the same rolls.
        body.extend([
            Statement::Set { slot, value: Expr::call(Function::Sort, vec![longer], at) },
            step,
        ]);
        self.block.push(Statement::Set { slot, value: Expr::list([], at) });
        self.block.push(Statement::While(Loop { test, body, is_counted: true }));
        Expr { ty: Type::List(len), ..rolls }
    }
}
