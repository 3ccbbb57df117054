//! Turns exact fractions into whole numbers: a numerator and a denominator in the IR. One that is too
//! fine for that, or is kept and has no fixed denominator, becomes a double.

use dashu_int::ops::Gcd;
use dashu_ratio::RBig;
use oddsworks_core::double::decode;
use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::from_float;

use super::term::{Term, as_whole};
use super::{Lowerer, Value};
use crate::builtins::Rounding;
use crate::ir::{Binary, Double, Expr, Failure, Formula, Function, Op, Site};
use crate::limits::MAX_DENOMINATOR;

/// `bottom` is one positive number, which is safe to use twice.
pub struct Ratio {
    pub top: Expr,
    pub bottom: Expr,
}

/// What the numbers of the IR stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    /// Steps of 1 over this denominator.
    Over(i64),
    Double,
}

/// Why a term has no ratio.
enum Inexact {
    Rounds,
    Refused(Error),
}

type Exact<T> = std::result::Result<T, Inexact>;

impl From<Error> for Inexact {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl Unit {
    pub const WHOLE: Self = Self::Over(1);

    /// The one that holds the values of both.
    pub fn or(self, other: Self) -> Self {
        let (Self::Over(a), Self::Over(b)) = (self, other) else { return Self::Double };
        common_multiple(a, b).map_or(Self::Double, Self::Over)
    }
}

/// The same values in a unit that holds them.
pub fn in_unit(steps: Expr, from: Unit, to: Unit, at: Site) -> Expr {
    let double = |whole| Expr::double(Double::FromWhole, vec![whole], at);
    match (from, to) {
        (Unit::Double, _) => steps,
        (Unit::Over(own), Unit::Over(common)) => times(steps, Expr::number(common / own, at), at),
        (Unit::WHOLE, Unit::Double) => double(steps),
        (Unit::Over(own), Unit::Double) => {
            Expr::double(Double::Divide, vec![double(steps), double(Expr::number(own, at))], at)
        }
    }
}

fn common_multiple(a: i64, b: i64) -> Option<i64> {
    (a / common_divisor(a, b)).checked_mul(b).filter(|&multiple| multiple <= MAX_DENOMINATOR)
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
    /// The `term` as a quotient of whole numbers, unless it is a double or is too fine for one.
    pub(super) fn exactly(&mut self, term: &Term, at: usize) -> Result<Option<Ratio>> {
        self.if_exact(|lowerer| lowerer.ratio(term.clone(), at))
    }

    /// The same where its denominator is a constant too.
    pub(super) fn exact_steps(&mut self, term: &Term, at: usize) -> Result<Option<(Expr, Unit)>> {
        self.if_exact(|lowerer| {
            let Ratio { top, bottom } = lowerer.ratio(term.clone(), at)?;
            Ok((top, Unit::Over(bottom.as_number().ok_or(Inexact::Rounds)?)))
        })
    }

    /// An attempt that is given up leaves no statements.
    fn if_exact<T>(&mut self, lower: impl FnOnce(&mut Self) -> Exact<T>) -> Result<Option<T>> {
        let start = self.block.len();
        match lower(self) {
            Ok(exact) => Ok(Some(exact)),
            Err(Inexact::Refused(error)) => Err(error),
            Err(Inexact::Rounds) => {
                self.block.truncate(start);
                Ok(None)
            }
        }
    }

    fn ratio(&mut self, term: Term, at: usize) -> Exact<Ratio> {
        let site = self.site(at);
        let whole = |top| Ratio { top, bottom: Expr::number(1, site) };
        let ratio = match term {
            Term::Double(_) => return Err(Inexact::Rounds),
            Term::Whole(top) => whole(top),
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
            Term::Binary(binary, sides, site) if binary.is_comparison() => {
                match self.if_exact(|it| it.of_sides(binary, *sides.clone(), site, at))? {
                    Some(truth) => truth,
                    None => whole(self.of_doubles(binary, *sides, site)?),
                }
            }
            Term::Binary(binary, sides, site) => self.of_sides(binary, *sides, site, at)?,
            Term::If(test, sides) => {
                let test = self.share(test);
                let [then, otherwise] =
                    self.on_sides(&test, *sides, |it, side| it.ratio(side, at))?;
                let [then, otherwise, bottom] = self.aligned(then, otherwise, site);
                Ratio { top: Expr::choice(test, then, otherwise, site), bottom }
            }
        };
        let is_constant = |it: &Expr| matches!(it.op, Op::Number(_) | Op::Binary(_));
        let is_modest = ratio.bottom.as_number().is_some_and(|it| it <= MAX_DENOMINATOR);
        if ratio.bottom.parts().all(is_constant) && !is_modest {
            return Err(Inexact::Rounds);
        }
        Ok(Ratio { bottom: self.share(ratio.bottom), ..ratio })
    }

    fn of_sides(
        &mut self,
        binary: Binary,
        sides: [Term; 2],
        site: Site,
        at: usize,
    ) -> Exact<Ratio> {
        let [left, right] = sides.map(|side| self.ratio(side, at));
        self.combined(binary, left?, right?, site)
    }

    /// The `entries` over their common denominator.
    fn in_steps(&mut self, entries: &[RBig], at: usize) -> Exact<(Vec<i64>, Expr)> {
        self.count(entries.len() / 20, at)?;
        let widen =
            |common, entry: &RBig| common_multiple(common, entry.denominator().try_into().ok()?);
        let common = entries.iter().try_fold(1, widen).ok_or(Inexact::Rounds)?;
        let steps: Option<_> =
            entries.iter().map(|entry| as_whole(&(entry * RBig::from(common)))).collect();
        Ok((steps.ok_or(Inexact::Rounds)?, Expr::number(common, self.site(at))))
    }

    /// The numerators of both over one denominator, and that.
    fn aligned(&self, a: Ratio, b: Ratio, at: Site) -> [Expr; 3] {
        let [a_part, b_part] = cancel(a.bottom.clone(), b.bottom);
        [times(a.top, b_part.clone(), at), times(b.top, a_part, at), times(a.bottom, b_part, at)]
    }

    fn combined(&mut self, binary: Binary, a: Ratio, b: Ratio, at: Site) -> Exact<Ratio> {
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
                    // Its digits would grow with the exponent.
                    _ if exponent.as_number().is_none() => return Err(Inexact::Rounds),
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

    fn inverse(&mut self, Ratio { top, bottom }: Ratio, at: Site) -> Exact<Ratio> {
        if top.is_list() {
            return Err(Inexact::Rounds);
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

    /// Lowers the `sides` of a `test` that is safe to use twice. Each is worked out only where it is taken.
    pub(super) fn on_sides<T, E>(
        &mut self,
        test: &Expr,
        sides: [Term; 2],
        lower: impl Fn(&mut Self, Term) -> std::result::Result<T, E>,
    ) -> std::result::Result<[T; 2], E> {
        let held = self.hold_inputs(Term::If(test.clone(), sides.into()), Self::share);
        let Term::If(_, sides) = held else { unreachable!("holding keeps the form") };
        let [then, otherwise] = *sides;
        let [then, otherwise] = [(then, true), (otherwise, false)].map(|(term, side)| {
            let start = self.block.len();
            let lowered = lower(self, term);
            for statement in &mut self.block[start..] {
                if let crate::ir::Statement::Set { value, .. } = statement {
                    *value = super::sequence::guarded(value.clone(), &[(test.clone(), side)]);
                }
            }
            lowered
        });
        Ok([then?, otherwise?])
    }

    /// The value as the IR keeps it: in steps of a constant size if it can be, and else as doubles.
    pub(super) fn steps(&mut self, value: Value) -> Result<(Expr, Unit)> {
        if let Some(exact) = self.exact_steps(&value.term, value.at)? {
            return Ok(exact);
        }
        Ok((self.doubles(value.term, value.at)?, Unit::Double))
    }

    /// The `values` in one unit.
    pub(super) fn common_steps(
        &mut self,
        values: Vec<Value>,
        at: usize,
    ) -> Result<(Vec<Expr>, Unit)> {
        let each: Vec<_> =
            values.into_iter().map(|value| self.steps(value)).collect::<Result<_>>()?;
        let (common, site) =
            (each.iter().fold(Unit::WHOLE, |unit, it| unit.or(it.1)), self.site(at));
        self.facts.has_rounding |= common == Unit::Double;
        Ok((
            each.into_iter().map(|(steps, own)| in_unit(steps, own, common, site)).collect(),
            common,
        ))
    }

    pub(super) fn rounded(&mut self, term: Term, rounding: Rounding, at: usize) -> Result<Expr> {
        let site = self.site(at);
        let Some(Ratio { top, bottom }) = self.exactly(&term, at)? else {
            let double = match rounding {
                Rounding::Down => Double::Floor,
                Rounding::Up => Double::Ceil,
                Rounding::Nearest => Double::Round,
            };
            return Ok(Expr::double(double, vec![self.doubles(term, at)?], site));
        };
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
        match self.if_exact(|lowerer| lowerer.formula(term.clone(), &mut inputs, at))? {
            Some(formula) => Ok(Expr::new(Op::Chance(formula.into()), inputs, site)),
            None => self.rounded_coin(term, at),
        }
    }

    fn formula(&mut self, term: Term, inputs: &mut Vec<Expr>, at: usize) -> Exact<Formula> {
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
            Term::Double(Expr { op: Op::Number(code), .. }) => {
                Formula::Constant(from_float(decode(code)))
            }
            Term::Whole(expr) => Formula::Input(input(expr)),
            Term::Entry(list, index) => Formula::Entry(list, input(index)),
            Term::Binary(binary, sides, _) => {
                let [left, right] = sides.map(|side| self.formula(side, inputs, at));
                Formula::Binary(binary, [left?, right?].into())
            }
            Term::If(..) | Term::Constants(_) | Term::Double(_) => {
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
