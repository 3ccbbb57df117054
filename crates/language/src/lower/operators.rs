//! Lowers arithmetic and comparisons.

use oddsworks_core::error::Result;

use super::expressions::is_zero;
use super::fractions::Unit;
use super::slips::{Origin, Quotient};
use super::term::Term;
use super::{Division, Lowerer, Sort, Value};
use crate::builtins::Rounding;
use crate::ir::{Binary, Expr, Function};
use crate::syntax::{self, ExprKind, Operator, Span};

/// Exact arithmetic slows down as a formula grows, and no chance needs more than this.
const MAX_FORMULA_SIZE: usize = 200;

impl<'a> Lowerer<'a, '_> {
    #[inline(never)]
    pub(super) fn negate(&mut self, expr: &'a syntax::Expr<'a>) -> Result<Value> {
        let value = self.expression(&expr.args[0])?;
        let origin = value.origin;
        Ok(Value { origin, ..self.negated(value, expr.at)? })
    }

    pub(super) fn negated(&mut self, value: Value, at: usize) -> Result<Value> {
        self.arithmetic(Binary::Subtract, Value::whole(Expr::number(0, self.site(at))), value, at)
    }

    #[inline(never)]
    pub(super) fn operation(
        &mut self,
        expr: &'a syntax::Expr<'a>,
        operator: Operator,
    ) -> Result<Value> {
        let sides = self.pair(&expr.args)?;
        let is_fraction = !self.is_die && expr.args.iter().all(|arg| arg.as_literal().is_some());
        match operator {
            Operator::Divide if is_fraction => self.fraction(sides, expr.at),
            _ => self.operate(operator, sides, [expr.args[0].span, expr.args[1].span], expr.at),
        }
    }

    /// One number that is written over another.
    #[inline(never)]
    fn fraction(&mut self, [top, bottom]: [Value; 2], at: usize) -> Result<Value> {
        let value = self.arithmetic(Binary::Divide, top, bottom, at)?;
        Ok(if matches!(value.term, Term::Whole(_)) {
            value
        } else {
            Value { sort: Sort::Real, ..value }
        })
    }

    /// `spans` are those of the two sides.
    #[inline(never)]
    pub(super) fn operate(
        &mut self,
        operator: Operator,
        [a, b]: [Value; 2],
        spans: [Span; 2],
        at: usize,
    ) -> Result<Value> {
        let divisor_at = b.at;
        let value = match operator {
            Operator::Add => self.arithmetic(Binary::Add, a, b, at),
            Operator::Subtract => self.arithmetic(Binary::Subtract, a, b, at),
            Operator::Multiply => self.arithmetic(Binary::Multiply, a, b, at),
            Operator::Remainder => self.arithmetic(Binary::Remainder, a, b, at),
            Operator::Divide => self.divide(a, b, Quotient { at, sides: spans }),
            Operator::FloorDivide => self.floor_divide(a, b, at),
            Operator::Power => self.power(a, b, at),
            Operator::AtLeast => self.arithmetic(Binary::AtLeast, a, b, at),
            Operator::AtMost => self.arithmetic(Binary::AtLeast, b, a, at),
            Operator::Above => self.arithmetic(Binary::Above, a, b, at),
            Operator::Below => self.arithmetic(Binary::Above, b, a, at),
            Operator::Equal => self.arithmetic(Binary::Equal, a, b, at),
            Operator::Unequal => {
                let equal = self.arithmetic(Binary::Equal, a, b, at)?;
                let (width, origin) = (equal.width, equal.origin);
                Ok(Value { width, origin, ..Value::whole(is_zero(self.tests(equal)?)) })
            }
        }?;
        if self.is_die {
            self.check_notation(&value, divisor_at)?;
        }
        Ok(value)
    }

    /// Checks two operands, and gives what their result is besides its term.
    fn paired(
        &mut self,
        binary: Binary,
        a: &Value,
        b: &Value,
        at: usize,
    ) -> Result<(Sort, Option<usize>, Origin)> {
        if binary != Binary::Equal {
            self.check_numeric(a).and(self.check_numeric(b))?;
        }
        if a.is_list() && b.is_list() && a.width != b.width {
            let message = format!("{} cannot be paired with {}", a.noun(), b.noun());
            return Err(self.error(
                at,
                message,
                "pair a table with a number, or with a table of its own size",
            ));
        }
        self.refuse_pairing(a, b, at);
        if let (Sort::Label(ours), Sort::Label(theirs)) = (&a.sort, &b.sort)
            && ours.is_disjoint(theirs)
            && !(a.term.is_constant() && b.term.is_constant())
        {
            self.warn(at, "these labels are never equal".into(), "check their spelling");
        }
        let sort = self.common_sort([a, b].into_iter())?;
        let origin = Origin::of_any([a, b]);
        let (sort, origin) = if binary.is_comparison() {
            (Sort::Whole, origin.order())
        } else {
            (sort, self.worked_out(origin))
        };
        Ok((sort, a.width.or(b.width), origin))
    }

    /// Here a division does not round.
    pub(super) fn arithmetic(
        &mut self,
        binary: Binary,
        a: Value,
        b: Value,
        at: usize,
    ) -> Result<Value> {
        let (sort, width, origin) = self.paired(binary, &a, &b, at)?;
        let term = match (a.term, b.term) {
            (Term::Whole(a), Term::Whole(b))
                if !matches!(binary, Binary::Divide | Binary::Power) =>
            {
                Term::Whole(Expr::binary(binary, a, b, self.site(at)))
            }
            (a, b) => self.of_terms(binary, a, b, at)?,
        };
        let mut value = Value { term, sort, width, origin, at };
        if let Term::Constants(entries) = &value.term {
            self.count(entries.len() * value.term.size() / 20, at)?;
        }
        // Only `chance` has a use for a formula, and it takes neither a list nor a long one.
        if value.term.size() > MAX_FORMULA_SIZE
            || value.is_list() && matches!(value.term, Term::Binary(..))
        {
            let (steps, unit) = self.steps(value.clone())?;
            value.term = Term::of_steps(steps, unit);
        }
        Ok(value)
    }

    /// It is exact unless either side is a double.
    pub(super) fn of_terms(&mut self, binary: Binary, a: Term, b: Term, at: usize) -> Result<Term> {
        let site = self.site(at);
        if !matches!((&a, &b), (Term::Double(_), _) | (_, Term::Double(_))) {
            return Ok(Term::binary(binary, a, b, site));
        }
        let unit = if binary.is_comparison() { Unit::WHOLE } else { Unit::Double };
        Ok(Term::of_steps(self.of_doubles(binary, [a, b], site)?, unit))
    }

    fn divide(&mut self, a: Value, b: Value, quotient: Quotient) -> Result<Value> {
        let at = quotient.at;
        if self.division != Division::Rounds || a.sort == Sort::Real || b.sort == Sort::Real {
            return self.arithmetic(Binary::Divide, a, b, at);
        }
        let is_exact = match (&a.term, &b.term) {
            (Term::Whole(a), Term::Whole(b)) => {
                let constants = a.as_constant().zip(b.as_number().filter(|&divisor| divisor != 0));
                constants.is_some_and(|(entries, divisor)| {
                    entries.iter().all(|entry| entry % divisor == 0)
                })
            }
            _ => false,
        };
        for side in [&a, &b] {
            if !side.is_label()
                && self.nested(|it| it.wholes(Value { width: None, ..side.clone() })).is_err()
            {
                let message = "`/` would round here for a whole number, but a parameter makes this a fraction";
                let help = "declare the parameter with a point, like param n = 2.0, or write real(a) / b or a // b";
                return Err(self.error(side.at, message, help));
            }
        }
        let from_quotient = self.worked_out(Origin::of_any([&a, &b])).from_quotient;
        let value = self.floor_divide(a, b, at)?;
        let origin =
            Origin { quotient: (!is_exact).then_some(quotient), from_quotient, ..value.origin };
        Ok(Value { origin, ..value })
    }

    fn floor_divide(&mut self, a: Value, b: Value, at: usize) -> Result<Value> {
        let (_, width, origin) = self.paired(Binary::Divide, &a, &b, at)?;
        let site = self.site(at);
        let quotient = match (a.term, b.term) {
            // Dice notation divides only by what is positive.
            (Term::Whole(a), Term::Whole(b)) => match b.as_number() {
                Some(divisor @ ..0) => {
                    let negated = Expr::binary(Binary::Subtract, Expr::number(0, site), a, site);
                    Expr::binary(Binary::Divide, negated, Expr::number(-divisor, site), site)
                }
                _ => Expr::binary(Binary::Divide, a, b, site),
            },
            (a, b) => {
                let quotient = self.of_terms(Binary::Divide, a, b, at)?;
                self.rounded(quotient, Rounding::Down, at)?
            }
        };
        Ok(Value { width, origin: origin.order(), at, ..Value::whole(quotient) })
    }

    fn power(&mut self, base: Value, exponent: Value, at: usize) -> Result<Value> {
        [&base, &exponent].into_iter().for_each(|side| self.refuse_quotient(side, "meets `^`"));
        // A real base may meet an exponent that is negative, or past what whole numbers hold.
        let may_stay_exact = exponent.term.is_constant()
            || self.division != Division::Rounds
            || base.sort != Sort::Real
            || !matches!(base.term, Term::Whole(_));
        let exact = may_stay_exact.then(|| self.exact_steps(&exponent.term, exponent.at));
        let whole = match exact.transpose()?.flatten() {
            Some((whole, Unit::WHOLE)) => whole,
            Some((steps, unit)) => {
                return self.real_power(base, Term::of_steps(steps, unit), exponent, at);
            }
            None => return self.real_power(base, exponent.term.clone(), exponent, at),
        };
        let is_negative = whole.as_number().is_some_and(|exponent| exponent < 0);
        let sort = if exponent.is_label() { exponent.sort } else { Sort::Whole };
        let exponent = Value { term: Term::Whole(whole), sort, ..exponent };
        let mut value = self.arithmetic(Binary::Power, base, exponent, at)?;
        if is_negative {
            value.sort = Sort::Real;
        } else if self.division == Division::Rounds && value.sort == Sort::Whole {
            value = self.hold_value(value, |_, expr| expr);
        }
        Ok(value)
    }

    fn real_power(&mut self, base: Value, term: Term, exponent: Value, at: usize) -> Result<Value> {
        let term = Term::Double(self.doubles(term, exponent.at)?);
        let power = self.arithmetic(Binary::Power, base, Value { term, ..exponent }, at)?;
        Ok(Value { sort: Sort::Real, ..power })
    }

    /// `x in xs`.
    #[inline(never)]
    pub(super) fn membership(&mut self, expr: &'a syntax::Expr<'a>) -> Result<Value> {
        let (at, site, list) = (expr.at, self.site(expr.at), &expr.args[1]);
        let is_range = matches!(list.kind, ExprKind::Range);
        let mut values =
            self.operands(2 + usize::from(is_range), |lowerer, index| match index {
                0 => lowerer.expression(&expr.args[0]),
                _ if is_range => lowerer.aside(&list.args[index - 1]),
                _ => lowerer.expression(list),
            })?;
        let item = values.remove(0);
        if item.is_list() {
            let help = "to test each entry, write [x in ys for x in xs]";
            return Err(self.error(
                item.at,
                format!("`in` looks for one value, not {}", item.noun()),
                help,
            ));
        }
        if !is_range {
            self.check_many(&values[0])?;
            let equal = self.arithmetic(Binary::Equal, values.remove(0), item, at)?;
            let count = Expr::call(Function::Count, vec![self.tests(equal)?], site);
            return Ok(Value::whole(Expr::binary(
                Binary::Above,
                count,
                Expr::number(0, site),
                site,
            )));
        }
        // A range is only compared with, so it may be longer than a list.
        let help =
            "a range has whole numbers; for the span between its ends, write x >= 1 and x <= 5";
        let item = self.whole(item).map_err(|error| error.help(help))?;
        let item = self.share(item);
        let (first, last) = (self.whole(values.remove(0))?, self.whole(values.remove(0))?);
        Ok(Value::whole(between(item, first, last, site)))
    }
}

/// Whether `item`, which is safe to use twice, is from `first` to `last`.
pub fn between(item: Expr, first: Expr, last: Expr, at: crate::ir::Site) -> Expr {
    let from_first = Expr::binary(Binary::AtLeast, item.clone(), first, at);
    Expr::binary(Binary::Min, from_first, Expr::binary(Binary::AtLeast, last, item, at), at)
}
