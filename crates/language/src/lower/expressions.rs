//! Lowers an expression, and those that choose: `if`, `and`, `or` and `not`.

use oddsworks_core::error::Result;

use super::slips::Origin;
use super::term::Term;
use super::{Division, Lowerer, Sort, Value};
use crate::ir::{Binary, Expr, Function, Op, Statement};
use crate::limits;
use crate::syntax::{self, ExprKind, Name};

/// A side of a choice: its statements, and its value.
pub type Side = (Vec<Statement>, Value);

impl<'a> Lowerer<'a, '_> {
    pub(super) fn expression(&mut self, expr: &'a syntax::Expr<'a>) -> Result<Value> {
        let value =
            self.deeper(expr.at, |lowerer| lowerer.enclosed(|lowerer| lowerer.by_kind(expr)))?;
        self.check_size(&value, expr)?;
        Ok(value)
    }

    fn check_size(&mut self, value: &Value, expr: &syntax::Expr) -> Result<()> {
        let depth = value.term.inputs().iter().map(|input| input.depth).max();
        self.within(&limits::DEPTH, depth.unwrap_or(0), expr.at)?;
        let is_term =
            expr.args.is_empty() || matches!(expr.kind, ExprKind::Call(_) | ExprKind::List);
        self.count(is_term.into(), expr.at)
    }

    fn by_kind(&mut self, expr: &'a syntax::Expr<'a>) -> Result<Value> {
        match &expr.kind {
            ExprKind::Number { value, is_decimal } => {
                let sort = if *is_decimal { Sort::Real } else { Sort::Whole };
                Ok(Value::new(Term::constant(value.clone(), self.site(expr.at)), sort, expr.at))
            }
            ExprKind::Label(label) => Ok(self.label(label, expr.at)),
            ExprKind::Name(text) => self.read(Name { text, at: expr.at }),
            ExprKind::Call(name) => self.call_for_value(name, expr),
            ExprKind::Roll { pool, pattern } => Ok(self.roll(expr, pool, pattern)),
            ExprKind::Pool(pattern) => self.pool(expr, pattern),
            ExprKind::List => self.list(expr),
            ExprKind::Comprehension(clauses) => self.comprehension(expr, clauses),
            ExprKind::Index => self.indexed(expr),
            ExprKind::Negate => self.negate(expr),
            ExprKind::Binary(operator) => self.operation(expr, *operator),
            ExprKind::Not => self.not(expr),
            ExprKind::And | ExprKind::Or => self.logic(expr),
            ExprKind::In => self.membership(expr),
            ExprKind::Range => self.range(expr),
            ExprKind::Of => self.rolls(expr),
            ExprKind::If => self.conditional(expr),
        }
    }

    pub(super) fn args(&mut self, args: &'a [syntax::Expr<'a>]) -> Result<Vec<Value>> {
        self.operands(args.len(), |lowerer, index| lowerer.expression(&args[index]))
    }

    pub(super) fn pair(&mut self, args: &'a [syntax::Expr<'a>]) -> Result<[Value; 2]> {
        Ok(self.args(args)?.try_into().unwrap_or_else(|_| unreachable!("two operands")))
    }

    /// Lowers an index, a test or a count, whose value goes no further than there.
    pub(super) fn aside(&mut self, expr: &'a syntax::Expr<'a>) -> Result<Value> {
        let division =
            if self.division == Division::Exact { Division::Exact } else { Division::Rounds };
        self.dividing(division, |lowerer| lowerer.expression(expr))
    }

    /// The first label is the highest, so that sorting keeps the order of the text.
    pub(super) fn label(&mut self, label: &str, at: usize) -> Value {
        let labels = &mut self.debug.labels;
        let position = labels.iter().position(|known| **known == *label).unwrap_or_else(|| {
            labels.push(label.into());
            labels.len() - 1
        });
        let number = -(position as i64);
        Value {
            sort: Sort::Label([number].into()),
            ..Value::whole(Expr::number(number, self.site(at)))
        }
    }

    /// A number that is taken as true or false.
    pub(super) fn test(&mut self, expr: &'a syntax::Expr<'a>) -> Result<Expr> {
        self.enclosed_expr(|lowerer| {
            let value = lowerer.aside(expr)?;
            lowerer.check_single(&value)?;
            lowerer.tests(value)
        })
    }

    /// Whole numbers that are 0 where the entries of `value` are.
    pub(super) fn tests(&mut self, value: Value) -> Result<Expr> {
        self.check_numeric(&value)?;
        self.refuse_explosion(&value);
        if let Some(ratio) = self.exactly(&value.term, value.at)? {
            return Ok(ratio.top);
        }
        let (doubles, site) = (self.doubles(value.term, value.at)?, self.site(value.at));
        let size = Expr::call(Function::Abs, vec![doubles], site);
        Ok(Expr::binary(Binary::Above, size, Expr::number(0, site).doubles(), site))
    }

    #[inline(never)]
    fn not(&mut self, expr: &'a syntax::Expr<'a>) -> Result<Value> {
        let value = self.expression(&expr.args[0])?;
        let (width, origin) = (value.width, value.origin.order());
        let tests = self.tests(value)?.placed(self.site(expr.at));
        Ok(Value { width, origin, ..Value::whole(is_zero(tests)) })
    }

    /// Between numbers, the right side is worked out only where it is needed.
    #[inline(never)]
    fn logic(&mut self, expr: &'a syntax::Expr<'a>) -> Result<Value> {
        let is_or = matches!(expr.kind, ExprKind::Or);
        let truths = |lowerer: &mut Self, side: &'a syntax::Expr<'a>| {
            lowerer.enclosed(|lowerer| {
                let value = lowerer.expression(side)?;
                let (width, origin) = (value.width, value.origin.order());
                Ok(Value { width, origin, ..Value::whole(truth(lowerer.tests(value)?)) })
            })
        };
        let left = truths(self, &expr.args[0])?;
        let skipped = Value::whole(Expr::number(is_or.into(), self.site(expr.at)));
        let [right, skipped] =
            self.sides(|lowerer| truths(lowerer, &expr.args[1]), |_| Ok(skipped))?;
        if let Some(number) = expr.args[1].as_literal().filter(|it| *it > 1.into()) {
            let help = "compare on both sides, like x == 7 or x == 11, or write x in [7, 11]";
            self.warn(expr.args[1].at, format!("{number} is always true"), help);
        }
        if left.is_list() || right.1.is_list() {
            let [left, right] = self
                .in_order(vec![(Vec::new(), left), right])
                .try_into()
                .unwrap_or_else(|_| unreachable!("two sides"));
            return self.arithmetic(
                if is_or { Binary::Max } else { Binary::Min },
                left,
                right,
                expr.at,
            );
        }
        let test = self.whole(left)?;
        self.choose(test, if is_or { [skipped, right] } else { [right, skipped] }, expr.at)
    }

    #[inline(never)]
    fn conditional(&mut self, expr: &'a syntax::Expr<'a>) -> Result<Value> {
        let test = self.test(&expr.args[0])?;
        let sides =
            self.sides(|it| it.expression(&expr.args[1]), |it| it.expression(&expr.args[2]))?;
        self.choose(test, sides, expr.at)
    }

    /// Lowers two things of which a trial does one.
    pub(super) fn sides<T>(
        &mut self,
        then: impl FnOnce(&mut Self) -> Result<T>,
        otherwise: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<[(Vec<Statement>, T); 2]> {
        let before = self.flow.clone();
        let then = self.nested(then)?;
        let after_then = std::mem::replace(&mut self.flow, before);
        let otherwise = self.nested(otherwise)?;
        self.flow.join(after_then);
        Ok([then, otherwise])
    }

    /// The value of the side that `test` picks.
    #[inline(never)]
    pub(super) fn choose(&mut self, test: Expr, sides: [Side; 2], at: usize) -> Result<Value> {
        let [(then_block, then), (otherwise_block, otherwise)] = sides;
        if !then.is_like(&otherwise) {
            let message = format!(
                "one side of this `if` is {}, and the other {}",
                then.noun(),
                otherwise.noun()
            );
            return Err(self.error(at, message, "make them alike; a list may be [x] or []"));
        }
        let sort = self.common_sort([&then, &otherwise].into_iter())?;
        let (width, origin) = (then.width.or(otherwise.width), Origin::of_any([&then, &otherwise]));
        let term = if let Some(test) = test.as_number() {
            let (block, side) =
                if test != 0 { (then_block, then) } else { (otherwise_block, otherwise) };
            self.block.extend(block);
            side.term
        } else if !then_block.is_empty() || !otherwise_block.is_empty() {
            let key = (self.call_at(at, 0), "");
            let (mut result, mut blocks) = (None, [then_block, otherwise_block]);
            for (block, side) in blocks.iter_mut().zip([then, otherwise]) {
                let (storing, stored) = self.nested(|lowerer| lowerer.store(key, side, at))?;
                block.extend(storing);
                result = Some(stored.term);
            }
            self.flow.forget(key.0);
            let [then, otherwise] = blocks;
            self.block.push(Statement::If { test, then, otherwise });
            result.expect("two sides")
        } else if then.is_list()
            || then.is_double()
            || otherwise.is_double()
            || [&then, &otherwise].iter().all(|side| matches!(side.term, Term::Whole(_)))
        {
            let (mut steps, unit) = self.common_steps(vec![then, otherwise], at)?;
            steps.insert(0, test);
            Term::of_steps(Expr::new(Op::If, steps, self.site(at)), unit)
        } else {
            Term::If(test, [then.term, otherwise.term].into())
        };
        Ok(Value { term, sort, width, origin, at })
    }
}

pub fn is_zero(expr: Expr) -> Expr {
    let at = expr.at;
    Expr::binary(Binary::Equal, expr, Expr::number(0, at), at)
}

/// 1 where `expr` is true, and otherwise 0.
pub fn truth(expr: Expr) -> Expr {
    if is_truth(&expr) { expr } else { is_zero(is_zero(expr)) }
}

fn is_truth(expr: &Expr) -> bool {
    match &expr.op {
        Op::Number(number) => matches!(number, 0 | 1),
        Op::Roll(_) => expr.extent().min >= 0 && expr.extent().max <= 1,
        Op::If | Op::Let(_) => expr.args[1..].iter().all(is_truth),
        Op::Binary(binary) => binary.is_comparison(),
        op => matches!(op, Op::Chance(_) | Op::Function(Function::Chance)),
    }
}
