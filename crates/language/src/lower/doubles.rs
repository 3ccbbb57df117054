//! Lowers what cannot stay exact, as doubles.

use dashu_ratio::RBig;
use oddsworks_core::double::encode;
use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::to_float;

use super::fractions::{Unit, in_unit};
use super::term::Term;
use super::{Lowerer, Sort, Value};
use crate::ir::{Binary, Double, Expr, Function, Op, Site};

impl Lowerer<'_, '_> {
    /// The `term` as a double, or a list of them. Each part stays exact for as long as it can.
    pub(super) fn doubles(&mut self, term: Term, at: usize) -> Result<Expr> {
        let site = self.site(at);
        self.facts.has_rounding = true;
        match term {
            Term::Double(expr) => Ok(expr),
            Term::Constant(number) => Ok(Expr::number(self.nearest(&number, at)?, site).doubles()),
            Term::Constants(entries) => {
                let codes: Result<Vec<_>> = entries.iter().map(|it| self.nearest(it, at)).collect();
                Ok(Expr::list(codes?, site).doubles())
            }
            Term::Entry(entries, index) => {
                let (list, site) = (self.doubles(Term::Constants(entries), at)?, index.at);
                Ok(Expr::call(Function::Index, vec![list, index], site))
            }
            term => match (self.exact_steps(&term, at)?, term) {
                (Some((steps, unit)), _) => Ok(in_unit(steps, unit, Unit::Double, site)),
                (_, Term::Binary(binary, sides, site)) => self.of_doubles(binary, *sides, site),
                (_, Term::If(test, sides)) => {
                    let test = self.share(test);
                    let [then, otherwise] =
                        self.on_sides(&test, *sides, |it, side| it.doubles(side, at))?;
                    Ok(Expr::choice(test, then, otherwise, site))
                }
                _ => unreachable!("a whole number is exact"),
            },
        }
    }

    fn nearest(&self, number: &RBig, at: usize) -> Result<i64> {
        let nearest = Some(to_float(number)).filter(|nearest| nearest.is_finite());
        let help = "work with its logarithm";
        nearest.map(encode).ok_or_else(|| self.error(at, "this is too large for a double", help))
    }

    /// An operator on two terms, in doubles. A comparison gives whole numbers.
    pub(super) fn of_doubles(
        &mut self,
        binary: Binary,
        sides: [Term; 2],
        at: Site,
    ) -> Result<Expr> {
        let [a, b] = sides.map(|side| self.doubles(side, at.byte));
        let (a, b) = (a?, b?);
        let double = match binary {
            Binary::Equal => return Err(self.never_equal(at.byte)),
            Binary::Max | Binary::Min | Binary::AtLeast | Binary::Above => {
                return Ok(Expr::binary(binary, a, b, at));
            }
            Binary::Power if b.as_number() == Some(encode(2.0)) => {
                return Ok(Expr::double(Double::Square, vec![a], at));
            }
            Binary::Power => Double::Power,
            Binary::Add => Double::Add,
            Binary::Subtract => Double::Subtract,
            Binary::Multiply => Double::Multiply,
            Binary::Divide => Double::Divide,
            Binary::Remainder => Double::Remainder,
        };
        Ok(Expr::double(double, vec![a, b], at))
    }

    pub(super) fn never_equal(&self, at: usize) -> Error {
        let message = "doubles are rounded, so they cannot be tested for equality";
        self.error(at, message, "compare with < or >, or write abs(a - b) < 1e-9")
    }

    /// `sqrt`, `exp` or `log` of a number, or of each entry.
    pub(super) fn real_function(&mut self, double: Double, arg: Value, at: usize) -> Result<Value> {
        let operand = self.doubles(arg.term, arg.at)?;
        let term = Term::Double(Expr::new(Op::Double(double), vec![operand], self.site(at)));
        Ok(Value { term, sort: Sort::Real, origin: arg.origin.order(), ..arg })
    }
}
