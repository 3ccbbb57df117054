//! Arithmetic on doubles, and draws from the laws. Their codes are columns like any others.

use oddsworks_core::double::encode;
use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::doubles::{FINITE, sum_of_doubles};
use oddsworks_language::ir::{self, Double, Expr, Fault, Law, Site};

use super::Compiler;
use super::assembler::{Column, Kind, Rows, TRUTH};
use super::lists::List;
use crate::code::{Op, width_for};

/// What lanes of 64 bits can hold, faults included.
const ANY_CODE: Bounds = Bounds { min: i64::MIN as i128, max: i64::MAX as i128 };

impl Compiler<'_> {
    /// An operation on the entries of two lists of length `len`, or on numbers.
    pub(super) fn double(
        &mut self,
        double: Double,
        [a, b]: [Column; 2],
        len: Column,
        at: Site,
    ) -> Column {
        let rows = self.rows(len);
        let args = [a, b].map(|operand| self.code.cast(operand, 8, rows)).into();
        let mut result = Column::new(self.code.pure(Op::Double(double), args, 8, rows), ANY_CODE);
        if !double.is_safe(a.bounds, b.bounds) {
            let explain = move |it: &[i64]| double.fault(it[0], it[1], at);
            result = self.demand(List::new(result, len), double.limits(), &[a, b], explain);
        }
        result.within(double.bounds(a.bounds, b.bounds))
    }

    /// The order of the terms decides the last digits, so it is the list's own.
    pub(super) fn sum_doubles(&mut self, list: List, at: Site) -> Column {
        let (rows, terms) = (self.rows(list.len), self.padded(list, 0));
        let args = vec![self.code.cast(terms, 8, rows)];
        let sum = self.code.value(Kind::Result(self.code.instructions.len()), 8, 1);
        self.code.emit(Op::SumDoubles, Some(sum), args, rows);
        self.finite(
            Column::new(sum, ANY_CODE),
            sum_of_doubles(list.entries.bounds, list.len.bounds),
            at,
        )
    }

    /// Whether `sum` adds up continuous rolls, whose order then matters to no chance.
    pub(super) fn is_running_sum(sum: &Expr) -> bool {
        let Expr { op: ir::Op::Of, args, .. } = &sum.args[0] else { return false };
        let mut parts = args[1].parts();
        let is_plain = |part: &Expr| !part.is_list() && !matches!(part.op, ir::Op::If);
        sum.is_double && args[1].parts().all(is_plain) && parts.any(|part| part.op.is_continuous())
    }

    /// Such a sum, with no list to keep and sort.
    pub(super) fn running_sum(&mut self, sum: &Expr) -> Column {
        let (rolls, total) = (&sum.args[0], self.code.storage(Kind::Scratch, FINITE, 1));
        let count = self.number(&rolls.args[0]);
        let count = self.length(count, rolls.at);
        self.code.store(total, Column::ZERO, Column::ONE, Rows::ONE);
        self.times(count, self.most(&rolls.args[0]), &rolls.args[1], |compiler, _| {
            let operands = [compiler.number(&rolls.args[1]), compiler.code.load(total)];
            let more = compiler.double(Double::Add, operands, Column::ONE, sum.at);
            let lanes = if count.view.is_some() { compiler.mask } else { Column::ONE };
            compiler.code.store(total, more, lanes, Rows::ONE);
        });
        self.code.load(total)
    }

    pub(super) fn law(&mut self, law: Law, expr: &Expr) -> Column {
        let operands = self.numbers(&expr.args);
        let is_coin = law == Law::Binomial && expr.args[0].as_number() == Some(encode(1.0));
        let mut args = vec![self.code.cast(self.mask, 1, Rows::ONE)];
        args.extend(operands[is_coin.into()..].iter().map(|&it| self.code.cast(it, 8, Rows::ONE)));
        let bounds = law.bounds(&Vec::from_iter(operands.iter().map(|operand| operand.bounds)));
        if is_coin {
            Column::new(self.code.draw(Op::Bernoulli, args, 1), TRUTH)
        } else if law.is_continuous() {
            let drawn = Column::new(self.code.draw(Op::Law(law), args, 8), ANY_CODE);
            self.finite(drawn, bounds, expr.at)
        } else {
            let drawn = Column::new(self.code.draw(Op::Law(law), args, 4), bounds);
            Column::new(self.code.cast(drawn, width_for(bounds), Rows::ONE), bounds)
        }
    }

    /// A `result` that lies within `bounds`, unless it has overflowed.
    fn finite(&mut self, mut result: Column, bounds: Bounds, at: Site) -> Column {
        if bounds.hull(FINITE) != FINITE {
            result = self.demand(result, FINITE, &[], move |_| Fault::overflow(at));
        }
        result.within(bounds)
    }
}
