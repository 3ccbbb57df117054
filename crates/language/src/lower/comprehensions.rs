//! Lowers `[e for x in xs if t]`. Over a list of a known length it is written out, so that it stays
//! an expression, and constant if it can. Over any other it is a loop.

use oddsworks_core::error::Result;

use super::slips::Origin;
use super::term::Term;
use super::{Lowerer, Sort, Value};
use crate::ir::Expr;
use crate::syntax::{self, Clause, Name};

/// The entry of a comprehension, and the clauses that are left, each with its list or its test.
#[derive(Clone, Copy)]
struct Rest<'a> {
    entry: &'a syntax::Expr<'a>,
    clauses: &'a [Clause<'a>],
    args: &'a [syntax::Expr<'a>],
}

impl<'a> Lowerer<'a, '_> {
    #[inline(never)]
    pub(super) fn comprehension(
        &mut self,
        expr: &'a syntax::Expr<'a>,
        clauses: &'a [Clause<'a>],
    ) -> Result<Value> {
        let rest = Rest { entry: &expr.args[0], clauses, args: &expr.args[1..] };
        Ok(Value { at: expr.at, ..self.clauses(rest)? })
    }

    fn empty(&self, at: usize) -> Value {
        Value::new(Term::Whole(Expr::list([], self.site(at))), Sort::Empty, at)
    }

    fn clauses(&mut self, Rest { entry, clauses, args }: Rest<'a>) -> Result<Value> {
        let Some((clause, clauses)) = clauses.split_first() else {
            let value = self.expression(entry)?;
            let value = if entry.is_row() { self.row(value)? } else { value };
            return self.join(vec![value], entry.at);
        };
        let (arg, rest) = (&args[0], Rest { entry, clauses, args: &args[1..] });
        let lower = |lowerer: &mut Self| match *clause {
            Clause::For(name) => lowerer.each_entry(name, arg, rest),
            Clause::If => {
                let test = lowerer.test(arg)?;
                let sides = lowerer.sides(|it| it.clauses(rest), |it| Ok(it.empty(arg.at)))?;
                lowerer.choose(test, sides, arg.span.end)
            }
        };
        self.deeper(arg.at, |lowerer| lowerer.enclosed(lower))
    }

    fn each_entry(
        &mut self,
        name: Name<'a>,
        list: &'a syntax::Expr<'a>,
        rest: Rest<'a>,
    ) -> Result<Value> {
        let list = self.aside(list)?;
        self.check_many(&list)?;
        let list = self.hold_value(list, Self::hold);
        let order = list.origin.order();
        let mut result = match list.term.known_len() {
            Some(len) => {
                let turns = self.operands(len / list.width.unwrap_or(1), |lowerer, turn| {
                    lowerer.count(1, name.at)?;
                    let index = Value::whole(Expr::number(turn as i64 + 1, lowerer.site(name.at)));
                    lowerer.enclosed(|lowerer| {
                        let item = lowerer.look_up(list.clone(), vec![(index, name.at)])?;
                        lowerer.turn(name, turn, item, rest)
                    })
                })?;
                self.join(turns, name.at)?
            }
            None => self.entries_in_loop(name, list, rest)?,
        };
        // Fresh rolls for the entries of a sorted roll are in no order that could be mistaken.
        result.origin = Origin {
            is_written: order.is_written,
            is_sorted_roll: order.is_sorted_roll,
            ..result.origin
        };
        Ok(result)
    }

    fn entries_in_loop(&mut self, name: Name<'a>, list: Value, rest: Rest<'a>) -> Result<Value> {
        let (at, key) = (name.at, (self.call_at(name.at, 0), ""));
        self.store(key, self.empty(at), at)?;
        self.loop_over(list, at, |lowerer, item| {
            let more = lowerer.turn(name, 0, item, rest)?;
            let so_far = lowerer.read_variable(key).expect("the list that was set");
            let longer = lowerer.join(vec![so_far, more], at)?;
            lowerer.store(key, longer, at).map(drop)
        })?;
        let result = self.read_variable(key).expect("the list that was set");
        self.flow.forget(key.0);
        Ok(result)
    }

    /// The entries that one `item` gives.
    fn turn(&mut self, name: Name<'a>, turn: usize, item: Value, rest: Rest<'a>) -> Result<Value> {
        let call = self.call_at(name.at, turn + 1);
        let outside = std::mem::replace(&mut self.call, call);
        let item = self.hold_value(item, Self::hold);
        self.frame.entries.push((name.text, item));
        let entries = self.clauses(rest);
        self.frame.entries.pop();
        self.call = outside;
        entries
    }
}
