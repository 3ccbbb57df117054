//! Keeps the order of work, where an expression needs statements before it.
//!
//! Lowering an expression may add statements to the block: the body of a function, or a temporary
//! for something that is used twice but must be rolled once. Temporaries alone go back into the
//! expression, each as a `Let`.

use std::collections::BTreeSet;

use oddsworks_core::error::Result;

use super::term::Term;
use super::{Lowerer, Sort, Value};
use crate::ir::{Expr, Op, Statement};

/// `expr` where all the `tests` are on their sides. Elsewhere it is a number that harms nothing.
pub fn guarded(expr: Expr, tests: &[(Expr, bool)]) -> Expr {
    let at = expr.at;
    tests.iter().rev().fold(expr, |expr, (test, side)| match side {
        true => Expr::choice(test.clone(), expr, Expr::number(1, at), at),
        false => Expr::choice(test.clone(), Expr::number(1, at), expr, at),
    })
}

impl Lowerer<'_, '_> {
    /// Gives `lower` a block of its own.
    pub(super) fn nested<T>(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Vec<Statement>, T)> {
        let outside = std::mem::take(&mut self.block);
        let inner = lower(self);
        Ok((std::mem::replace(&mut self.block, outside), inner?))
    }

    /// Makes `expr` safe to use twice, while no variable changes.
    pub(super) fn share(&mut self, expr: Expr) -> Expr {
        if matches!(expr.op, Op::Name(_)) { expr } else { self.hold(expr) }
    }

    /// Makes `expr` safe to use twice, whatever happens between.
    pub(super) fn hold(&mut self, expr: Expr) -> Expr {
        if matches!(expr.op, Op::Name(slot) if self.temporaries.contains(&slot))
            || expr.as_constant().is_some()
        {
            return expr;
        }
        let slot = self.new_slot();
        let name = expr.held_in(slot);
        self.temporaries.insert(slot);
        self.block.push(Statement::Set { slot, value: expr });
        name
    }

    /// Applies `hold`, or `share`, to each input of `term`.
    pub(super) fn hold_inputs(&mut self, term: Term, hold: fn(&mut Self, Expr) -> Expr) -> Term {
        term.map(&mut |expr, tests| {
            let is_plain = expr.args.is_empty() && !expr.is_random;
            hold(self, if is_plain { expr } else { guarded(expr, tests) })
        })
    }

    /// The same for a value. A formula of several inputs becomes one number where it can, since the
    /// solver pays for each that is held.
    pub(super) fn hold_value(
        &mut self,
        mut value: Value,
        hold: fn(&mut Self, Expr) -> Expr,
    ) -> Value {
        if !matches!(value.term, Term::Whole(_))
            && (value.term.inputs().len() > 1 || value.sort != Sort::Real)
            && let Ok(Some((steps, unit))) = self.exact_steps(&value.term, value.at)
        {
            value.term = Term::of_steps(steps, unit);
        }
        Value { term: self.hold_inputs(value.term, hold), ..value }
    }

    /// Lowers a value, and puts the temporaries that it needs inside it where that can be done.
    pub(super) fn enclosed(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let start = self.block.len();
        let value = lower(self)?;
        if self.block.len() == start { Ok(value) } else { self.enclose(value, start) }
    }

    /// The same for a whole number or a list.
    pub(super) fn enclosed_expr(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let value = self.enclosed(|lowerer| lower(lowerer).map(Value::whole))?;
        let Term::Whole(expr) = value.term else { unreachable!("enclosing keeps the form") };
        Ok(expr)
    }

    #[inline(never)]
    fn enclose(&mut self, value: Value, start: usize) -> Result<Value> {
        const MAX_LETS: usize = 50;
        let binding = |statement: &Statement| match statement {
            Statement::Set { slot, value } if self.temporaries.contains(slot) => {
                Some((*slot, value.clone()))
            }
            _ => None,
        };
        let pending = Some(&self.block[start..]).filter(|pending| pending.len() <= MAX_LETS);
        let Some(bindings) =
            pending.and_then(|it| it.iter().map(binding).collect::<Option<Vec<_>>>())
        else {
            return Ok(value);
        };
        // Each input gets its own copy of the bindings, which would roll them again.
        let inputs = value.term.inputs().len();
        if inputs > 1 && bindings.iter().any(|(_, expr)| expr.is_random) {
            return Ok(value);
        }
        let size: usize = bindings.iter().map(|(_, expr)| expr.parts().count()).sum();
        self.count(size * inputs.saturating_sub(1), value.at)?;
        self.block.truncate(start);
        let term = value.term.map(&mut |expr, _| {
            bindings.iter().rev().fold(expr, |body, (slot, bound)| match body.as_constant() {
                Some(_) => body,
                None => {
                    let at = body.at;
                    Expr::new(Op::Let(*slot), vec![bound.clone(), body], at)
                }
            })
        });
        Ok(Value { term, ..value })
    }

    /// Lowers so many operands from the left. One that reads what a later one changes is held first.
    pub(super) fn operands(
        &mut self,
        count: usize,
        mut lower: impl FnMut(&mut Self, usize) -> Result<Value>,
    ) -> Result<Vec<Value>> {
        let mut lowered = Vec::with_capacity(count);
        for index in 0..count {
            lowered.push(self.nested(|lowerer| lower(lowerer, index))?);
        }
        Ok(self.in_order(lowered))
    }

    #[inline(never)]
    pub(super) fn in_order(&mut self, lowered: Vec<(Vec<Statement>, Value)>) -> Vec<Value> {
        let (mut changed, mut must_hold) = (BTreeSet::new(), Vec::new());
        for (block, value) in lowered.iter().rev() {
            let reads = || value.term.inputs().into_iter().flat_map(Expr::reads);
            // Holding a running sum also spares the solver from keeping each of its terms.
            must_hold.push(
                !changed.is_empty()
                    && (reads().count() > 1 || reads().any(|it| changed.contains(&it))),
            );
            changed.extend(Statement::all(block).filter_map(Statement::target));
        }
        let place = |((block, value), must_hold): ((Vec<Statement>, Value), bool)| {
            self.block.extend(block);
            if must_hold { self.hold_value(value, Self::hold) } else { value }
        };
        lowered.into_iter().zip(must_hold.into_iter().rev()).map(place).collect()
    }
}
