//! Lowers statements.

use oddsworks_core::error::Result;

use super::jumps::Jump;
use super::{Lowerer, Value};
use crate::debug::{Note, Shown};
use crate::ir::{Expr, Function, Statement};
use crate::syntax::{self, ExprKind, Index, Name, Operator, Span, StatementKind};

impl<'a> Lowerer<'a, '_> {
    pub(super) fn statements(&mut self, block: &'a [syntax::Statement<'a>]) -> Result<()> {
        for (position, statement) in block.iter().enumerate() {
            let (rest, at) = (&block[position + 1..], statement.span.start);
            self.count(self.frame.scope.is_some().into(), at)?;
            if statement.may_jump() && !rest.is_empty() {
                let (jumping, ()) = self.nested(|lowerer| lowerer.statement(statement))?;
                let (rest, ()) =
                    self.nested(|it| it.deeper(at, |lowerer| lowerer.statements(rest)))?;
                self.after_jump(jumping, rest, at);
                break;
            }
            self.statement(statement)?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &'a syntax::Statement<'a>) -> Result<()> {
        let span = statement.span;
        self.deeper(span.start, |lowerer| match &statement.kind {
            StatementKind::Param(name, default) => lowerer.param(*name, default, span),
            StatementKind::Def(function) => lowerer.definition(function),
            StatementKind::Measure { is_event, name, value, given } => {
                let measure = |lowerer: &mut Self| lowerer.measure(*is_event, *name, value, span);
                match given {
                    Some(test) => lowerer.conditional_measure(test, measure),
                    None => measure(lowerer),
                }
            }
            StatementKind::Assign { name, indexes, operator, value } => {
                lowerer.assignment(*name, indexes, *operator, value, span)
            }
            StatementKind::If { test, then, otherwise } => {
                lowerer.branch(test, [then, otherwise], span)
            }
            StatementKind::While { test, body } => lowerer.while_loop(test, body, span),
            StatementKind::For { name, list, body } => lowerer.for_loop(*name, list, body, span),
            StatementKind::Require(test) => lowerer.require(test, span),
            StatementKind::Call(call) => {
                lowerer.note(span, Shown::Nothing);
                lowerer.call_as_statement(call)
            }
            StatementKind::Break => lowerer.leave(Jump::Break, None, span),
            StatementKind::Continue => lowerer.leave(Jump::Continue, None, span),
            StatementKind::Return(result) => lowerer.leave(Jump::Return, result.as_ref(), span),
        })
    }

    /// Marks the end of the statement at `span`, for a trace.
    pub(super) fn note(&mut self, span: Span, result: Shown) {
        if self.is_traced {
            let (slot, value) = (self.new_slot(), Expr::number(0, self.site(span.start)));
            self.block.push(Statement::Set { slot, value });
            self.debug.notes.insert(slot, Note { span, result });
        }
    }

    /// The same for a statement that gives the `name` a `value`, which it returns.
    pub(super) fn noted(&mut self, span: Span, name: &str, value: Value) -> Value {
        if !self.is_traced {
            return value;
        }
        let value = self.hold_value(value, Self::share);
        let whose = if name.is_empty() { String::new() } else { format!("{name} = ") };
        self.note(span, Shown::Value(whose, value.clone()));
        value
    }

    pub(super) fn noted_test(&mut self, test: &'a syntax::Expr<'a>, span: Span) -> Result<Expr> {
        let test = self.test(test)?;
        let test = if self.is_traced { self.share(test) } else { return Ok(test) };
        self.note(span, Shown::Truth(Value::whole(test.clone())));
        Ok(test)
    }

    #[inline(never)]
    fn require(&mut self, test: &'a syntax::Expr<'a>, span: Span) -> Result<()> {
        let test = self.noted_test(test, span)?.placed(self.site(span.start));
        self.block.push(Statement::Require(test));
        Ok(())
    }

    #[inline(never)]
    fn leave(
        &mut self,
        jump: Jump,
        result: Option<&'a syntax::Expr<'a>>,
        span: Span,
    ) -> Result<()> {
        match result {
            Some(result) => {
                let value = self.expression(result)?;
                let value = self.store((self.frame.call, ""), value, span.start)?;
                self.noted(span, "", value);
            }
            None => self.note(span, Shown::Nothing),
        }
        self.jump(jump, span.start);
        Ok(())
    }

    #[inline(never)]
    fn branch(
        &mut self,
        test: &'a syntax::Expr<'a>,
        blocks: [&'a syntax::Block<'a>; 2],
        span: Span,
    ) -> Result<()> {
        let test = self.noted_test(test, span)?;
        let [(then, ()), (otherwise, ())] =
            self.sides(|it| it.statements(blocks[0]), |it| it.statements(blocks[1]))?;
        match test.as_number() {
            Some(0) => self.block.extend(otherwise),
            Some(_) => self.block.extend(then),
            None => self.block.push(Statement::If { test, then, otherwise }),
        }
        Ok(())
    }

    #[inline(never)]
    fn while_loop(
        &mut self,
        test: &'a syntax::Expr<'a>,
        body: &'a [syntax::Statement<'a>],
        span: Span,
    ) -> Result<()> {
        // With no jump out, what follows `while true` is still checked as if it could be reached.
        let is_left_by_jumps = test.as_literal().is_some_and(|it| !it.is_zero())
            && body.iter().any(syntax::Statement::may_jump);
        let test = |lowerer: &mut Self| Ok((lowerer.noted_test(test, span)?, !is_left_by_jumps));
        self.repeat(span.start, test, |lowerer| lowerer.statements(body), None)
    }

    #[inline(never)]
    fn for_loop(
        &mut self,
        name: Name<'a>,
        list: &'a syntax::Expr<'a>,
        body: &'a [syntax::Statement<'a>],
        span: Span,
    ) -> Result<()> {
        let body = |lowerer: &mut Self, item| {
            let item = lowerer.assign(name, item)?;
            lowerer.noted(span, name.text, item);
            lowerer.statements(body)
        };
        // A range is only counted through, so it may be longer than a list.
        if let ExprKind::Range = list.kind {
            let ends =
                self.range_ends(list)?.try_into().unwrap_or_else(|_| unreachable!("two ends"));
            return self.count_through(ends, span.start, body);
        }
        let list = self.expression(list)?;
        self.loop_over(list, span.start, body)
    }

    #[inline(never)]
    fn assignment(
        &mut self,
        name: Name<'a>,
        indexes: &'a [Index<'a>],
        operator: Option<(Operator, usize)>,
        value: &'a syntax::Expr<'a>,
        span: Span,
    ) -> Result<()> {
        let positions = (!indexes.is_empty())
            .then(|| self.target(name, indexes, operator.is_some(), value))
            .transpose()?;
        let value = match operator {
            None => self.expression(value)?,
            Some((operator, at)) => self.enclosed(|lowerer| {
                let sides = lowerer.operands(2, |lowerer, side| match (side, &positions) {
                    (0, None) => lowerer.read(name),
                    (0, Some(positions)) => {
                        let list = lowerer.read(name)?;
                        lowerer.entries_at(list, positions.clone(), indexes[0].1)
                    }
                    _ => lowerer.expression(value),
                })?;
                let sides = sides.try_into().unwrap_or_else(|_| unreachable!("two sides"));
                lowerer.operate(operator, sides, [Span { start: name.at, end: at }, value.span], at)
            })?,
        };
        let stored = match positions {
            None => self.assign(name, value)?,
            Some(positions) => self.set_entries(name, positions, value)?,
        };
        self.noted(span, name.text, stored);
        Ok(())
    }

    /// The positions that the `indexes` of an assignment name.
    fn target(
        &mut self,
        name: Name<'a>,
        indexes: &'a [Index<'a>],
        is_read: bool,
        value: &syntax::Expr,
    ) -> Result<Expr> {
        let positions = self.enclosed_expr(|lowerer| {
            let values =
                lowerer.operands(indexes.len(), |it, index| it.aside(&indexes[index].0))?;
            let list = lowerer.read(name)?;
            lowerer.check_many(&list)?;
            values.iter().try_for_each(|value| lowerer.check_single(value))?;
            let mut indexes =
                Vec::from_iter(values.into_iter().zip(indexes.iter().map(|index| index.1)));
            let positions = lowerer.positions(&list, &mut indexes)?;
            match indexes.first() {
                Some(&(_, at)) => Err(lowerer.error(
                    at,
                    "this is one index too many",
                    "a list takes one index, and a table two",
                )),
                None => Ok(positions),
            }
        })?;
        let must_hold = is_read || positions.is_list() || self.scopes.may_change(value);
        Ok(if must_hold { self.hold(positions) } else { positions })
    }

    fn set_entries(&mut self, name: Name<'a>, positions: Expr, value: Value) -> Result<Value> {
        let (list, site) = (self.read(name)?, positions.at);
        let Some(width) = list.width.filter(|_| positions.is_list()) else {
            self.check_single(&value)?;
            return self.store_entries(name, list, vec![positions], value);
        };
        self.check_many(&value).and(self.check_flat(&value))?;
        self.count(width, name.at)?;
        let (steps, unit) = self.steps(value.clone())?;
        let row = super::term::Term::of_steps(self.sized(steps, width, value.at), unit);
        let position = |number| {
            Expr::call(Function::Index, vec![positions.clone(), Expr::number(number, site)], site)
        };
        self.store_entries(
            name,
            list,
            (1..=width as i64).map(position).collect(),
            Value { term: row, ..value },
        )
    }
}
