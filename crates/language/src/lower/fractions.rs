//! Turns exact fractions into whole numbers: a numerator and a denominator in the IR.

use dashu_int::ops::Gcd;
use dashu_ratio::RBig;
use oddsworks_core::error::{Error, Result};

use super::term::{Term, as_whole};
use super::{Lowerer, Value};
use crate::builtins::Rounding;
use crate::ir::{Binary, Expr, Failure, Formula, Function, Op, Site};
use crate::limits::{MAX_VALUE, TOTAL_DIGITS};

/// `bottom` is one positive number, which is safe to use twice.
pub struct Ratio {
    pub top: Expr,
    pub bottom: Expr,
}

pub fn common_multiple(a: i64, b: i64) -> Option<i64> {
    (a / common_divisor(a, b)).checked_mul(b).filter(|&multiple| multiple <= MAX_VALUE)
}

/// `b` is not 0.
fn common_divisor(a: i64, b: i64) -> i64 {
    a.unsigned_abs().gcd(b.unsigned_abs()) as i64
}

/// A product with no factor of 1, which would hide a counter from the solver.
pub fn times(a: Expr, b: Expr, at: Site) -> Expr {
    match (a.as_number(), b.as_number()) {
        (_, Some(1)) => a,
        (Some(1), _) => b,
        _ => Expr::binary(Binary::Multiply, a, b, at),
    }
}

/// Takes what two constants have in common out of both.
fn cancel(top: Expr, bottom: Expr) -> [Expr; 2] {
    let Some((a, b)) = top.as_number().zip(bottom.as_number()) else { return [top, bottom] };
    [a, b].map(|number| Expr::number(number / common_divisor(a, b), top.at))
}

impl Lowerer<'_, '_> {
    pub(super) fn too_fine(&self, at: usize) -> Error {
        let message = format!("this fraction cannot be kept exactly in {TOTAL_DIGITS} digits");
        let help = "give it fewer decimals, or round it as it is made, like round(100 * x) / 100.0\ninside `chance`, a fraction may have any length";
        self.error(at, message, help)
    }

    pub(super) fn ratio(&mut self, term: Term, at: usize) -> Result<Ratio> {
        let site = self.site(at);
        let ratio = match term {
            Term::Whole(top) => Ratio { top, bottom: Expr::number(1, site) },
            Term::Constant(number) => {
                let (steps, bottom) = self.in_steps(&[number], at)?;
                Ratio { top: Expr::number(steps[0], site), bottom }
            }
            Term::Constants(entries) => {
                let (steps, bottom) = self.in_steps(&entries, at)?;
                Ratio { top: Expr::list(steps, site), bottom }
            }
            Term::Entry(entries, index) => {
                let (Ratio { top, bottom }, site) =
                    (self.ratio(Term::Constants(entries), at)?, index.at);
                Ratio { top: Expr::call(Function::Index, vec![top, index], site), bottom }
            }
            Term::Binary(binary, sides, site) => {
                let [left, right] = sides.map(|side| self.ratio(side, at));
                self.combined(binary, left?, right?, site)?
            }
            Term::If(test, sides) => self.either(test, *sides, at)?,
        };
        let is_constant = ratio
            .bottom
            .parts()
            .all(|part| matches!(part.op, Op::Number(_) | Op::Binary(Binary::Multiply)));
        if is_constant && ratio.bottom.as_number().is_none() {
            return Err(self.too_fine(at));
        }
        Ok(Ratio { bottom: self.share(ratio.bottom), ..ratio })
    }

    /// The `entries` over their common denominator.
    fn in_steps(&mut self, entries: &[RBig], at: usize) -> Result<(Vec<i64>, Expr)> {
        self.count(entries.len() / 20, at)?;
        let widen =
            |common, entry: &RBig| common_multiple(common, entry.denominator().try_into().ok()?);
        let common = entries.iter().try_fold(1, widen).ok_or_else(|| self.too_fine(at))?;
        let steps: Option<_> =
            entries.iter().map(|entry| as_whole(&(entry * RBig::from(common)))).collect();
        Ok((steps.ok_or_else(|| self.too_fine(at))?, Expr::number(common, self.site(at))))
    }

    /// The numerators of both over one denominator, and that.
    fn aligned(&self, a: Ratio, b: Ratio, at: Site) -> [Expr; 3] {
        let [a_part, b_part] = cancel(a.bottom.clone(), b.bottom);
        [times(a.top, b_part.clone(), at), times(b.top, a_part, at), times(a.bottom, b_part, at)]
    }

    fn combined(&mut self, binary: Binary, a: Ratio, b: Ratio, at: Site) -> Result<Ratio> {
        Ok(match binary {
            Binary::Multiply => {
                let ([a_top, b_bottom], [b_top, a_bottom]) =
                    (cancel(a.top, b.bottom), cancel(b.top, a.bottom));
                Ratio { top: times(a_top, b_top, at), bottom: times(a_bottom, b_bottom, at) }
            }
            Binary::Divide => {
                let inverse = self.inverse(b, at)?;
                self.combined(Binary::Multiply, a, inverse, at)?
            }
            Binary::Power => {
                let is_negative = b.top.as_number().is_some_and(|exponent| exponent < 0);
                let (a, exponent) = match is_negative {
                    true => (self.inverse(a, at)?, Expr::call(Function::Abs, vec![b.top], at)),
                    false => (a, self.share(b.top)),
                };
                let bottom = match a.bottom.as_number() {
                    Some(1) => a.bottom,
                    _ if exponent.is_list() => return Err(self.unsteady(at.byte)),
                    _ => Expr::binary(Binary::Power, a.bottom, exponent.clone(), at),
                };
                Ratio { top: Expr::binary(Binary::Power, a.top, exponent, at), bottom }
            }
            _ => {
                let [a, b, bottom] = self.aligned(a, b, at);
                let bottom = if binary.is_comparison() { Expr::number(1, at) } else { bottom };
                Ratio { top: Expr::binary(binary, a, b, at), bottom }
            }
        })
    }

    fn inverse(&mut self, Ratio { top, bottom }: Ratio, at: Site) -> Result<Ratio> {
        if top.is_list() {
            let help = "divide each entry, like [1.0 / x for x in xs]";
            return Err(self.error(at.byte, "a fraction cannot have a list below its line", help));
        }
        let top = self.share(top);
        let [zero, one] = [0, 1].map(|number| Expr::number(number, at));
        let fail = Expr::new(Op::Fail(Failure::Division), Vec::new(), at);
        let is_negative = Expr::binary(Binary::Above, zero, top.clone(), at);
        let sign = Expr::choice(is_negative, Expr::number(-1, at), one.clone(), at);
        let sign = Expr::choice(top.clone(), sign, fail, at);
        let size = match top.as_number() {
            Some(0) => one,
            _ => self.share(Expr::call(Function::Abs, vec![top], at)),
        };
        Ok(Ratio { top: times(bottom, sign, at), bottom: size })
    }

    /// Each side is worked out only where it is taken.
    fn either(&mut self, test: Expr, sides: [Term; 2], at: usize) -> Result<Ratio> {
        let (site, test) = (self.site(at), self.share(test));
        let held = self.hold_inputs(Term::If(test.clone(), sides.into()), Self::share);
        let Term::If(_, sides) = held else { unreachable!("holding keeps the form") };
        let mut ratios = Vec::new();
        for (term, side) in sides.into_iter().zip([true, false]) {
            let (mut block, ratio) = self.nested(|lowerer| lowerer.ratio(term, at))?;
            for statement in &mut block {
                if let crate::ir::Statement::Set { value, .. } = statement {
                    *value = super::sequence::guarded(value.clone(), &[(test.clone(), side)]);
                }
            }
            self.block.extend(block);
            ratios.push(ratio);
        }
        let otherwise = ratios.pop().expect("two sides");
        let [then, otherwise, bottom] = self.aligned(ratios.remove(0), otherwise, site);
        Ok(Ratio { top: Expr::choice(test, then, otherwise, site), bottom })
    }

    fn unsteady(&self, at: usize) -> Error {
        let message = "this fraction has no fixed denominator, so it cannot be kept here";
        self.error(at, message, "round it to some decimals, like round(1000 * x) / 1000.0")
    }

    /// The value in steps of 1 over a constant denominator, and that.
    pub(super) fn steps(&mut self, value: Value) -> Result<(Expr, i64)> {
        let Ratio { top, bottom } = self.ratio(value.term, value.at)?;
        Ok((top, bottom.as_number().ok_or_else(|| self.unsteady(value.at))?))
    }

    /// The `values` in steps of one size.
    pub(super) fn common_steps(
        &mut self,
        values: Vec<Value>,
        at: usize,
    ) -> Result<(Vec<Expr>, i64)> {
        let each: Vec<_> =
            values.into_iter().map(|value| self.steps(value)).collect::<Result<_>>()?;
        let common = each.iter().try_fold(1, |common, each| common_multiple(common, each.1));
        let (common, site) = (common.ok_or_else(|| self.too_fine(at))?, self.site(at));
        let scaled = |(steps, own)| times(steps, Expr::number(common / own, site), site);
        Ok((each.into_iter().map(scaled).collect(), common))
    }

    pub(super) fn rounded(&mut self, term: Term, rounding: Rounding, at: usize) -> Result<Expr> {
        let site = self.site(at);
        let Ratio { top, bottom } = self.ratio(term, at)?;
        let binary = |binary, left, right| Expr::binary(binary, left, right, site);
        let number = |number| Expr::number(number, site);
        Ok(match rounding {
            _ if bottom.as_number() == Some(1) => top,
            Rounding::Down => binary(Binary::Divide, top, bottom),
            Rounding::Up => {
                let spare = binary(Binary::Subtract, bottom.clone(), number(1));
                binary(Binary::Divide, binary(Binary::Add, top, spare), bottom)
            }
            Rounding::Nearest => {
                let top = self.share(top);
                let is_negative = binary(Binary::Above, number(0), top.clone());
                let half = binary(
                    Binary::Divide,
                    binary(Binary::Subtract, bottom.clone(), is_negative),
                    number(2),
                );
                binary(Binary::Divide, binary(Binary::Add, top, half), bottom)
            }
        })
    }

    /// A coin with the chance `term`.
    pub(super) fn coin(&mut self, term: Term, at: usize) -> Result<Expr> {
        let site = self.site(at);
        if let Term::If(test, sides) = term {
            let [then, otherwise] = sides.map(|side| self.coin(side, at));
            return Ok(Expr::choice(test, then?, otherwise?, site));
        }
        let mut inputs = Vec::new();
        let formula = self.formula(term, &mut inputs, at)?;
        Ok(Expr::new(Op::Chance(formula.into()), inputs, site))
    }

    fn formula(&mut self, term: Term, inputs: &mut Vec<Expr>, at: usize) -> Result<Formula> {
        let mut input = |expr: Expr| {
            let is_same =
                |own: &Expr| matches!((&own.op, &expr.op), (Op::Name(a), Op::Name(b)) if a == b);
            inputs.iter().position(is_same).unwrap_or_else(|| {
                inputs.push(expr);
                inputs.len() - 1
            })
        };
        Ok(match term {
            Term::Constant(number) => Formula::Constant(number),
            Term::Whole(Expr { op: Op::Number(number), .. }) => Formula::Constant(number.into()),
            Term::Whole(expr) => Formula::Input(input(expr)),
            Term::Entry(list, index) => Formula::Entry(list, input(index)),
            Term::Binary(binary, sides, _) => {
                let [left, right] = sides.map(|side| self.formula(side, inputs, at));
                Formula::Binary(binary, [left?, right?].into())
            }
            Term::If(..) | Term::Constants(_) => {
                let Ratio { top, bottom } = self.ratio(term, at)?;
                let quotient = Term::binary(
                    Binary::Divide,
                    Term::Whole(top),
                    Term::Whole(bottom),
                    self.site(at),
                );
                self.formula(quotient, inputs, at)?
            }
        })
    }
}
