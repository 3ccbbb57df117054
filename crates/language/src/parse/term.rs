//! What an expression can stand for while it is read, and the checks of its kind.

use std::sync::Arc;

use dashu_ratio::RBig;
use oddsworks_core::error::Result;
use oddsworks_core::input::exact_text;

use super::Parser;
use crate::limits::{self, MAX_VALUE, TOTAL_DIGITS};
use crate::{Binary, Expr, Formula, Op};

/// Exact arithmetic slows down as fractions grow, and no chance needs more than this.
const MAX_FORMULA_SIZE: usize = 200;

#[derive(Clone)]
pub enum Term {
    /// A whole number, or a list of them.
    Whole(Expr),
    Decimal {
        formula: Formula,
        inputs: Vec<Expr>,
        at: usize,
    },
    Decimals {
        entries: Arc<[RBig]>,
        at: usize,
    },
    /// An `if` with a decimal on one side at least.
    Either {
        test: Expr,
        sides: Box<[Self; 2]>,
    },
}

pub fn whole(number: &RBig) -> Option<i64> {
    let whole = i64::try_from(number.numerator()).ok().filter(|_| number.is_int());
    whole.filter(|whole| whole.unsigned_abs() <= MAX_VALUE as u64)
}

impl Term {
    pub fn constant(number: RBig, at: usize) -> Self {
        match whole(&number) {
            Some(number) => Self::Whole(Expr::number(number, at)),
            None => Self::Decimal { formula: Formula::Constant(number), inputs: Vec::new(), at },
        }
    }

    pub fn constants(entries: &[RBig], at: usize) -> Self {
        match entries.iter().map(whole).collect() {
            Some(entries) => Self::Whole(Expr::new(Op::List(entries), Vec::new(), at)),
            None => Self::Decimals { entries: entries.into(), at },
        }
    }

    /// The entries of a constant. A number has one.
    pub fn as_constants(&self) -> Option<Vec<RBig>> {
        match self {
            Self::Whole(expr) => Some(expr.as_constant()?.iter().map(|&x| x.into()).collect()),
            Self::Decimal { formula: Formula::Constant(number), .. } => Some(vec![number.clone()]),
            Self::Decimals { entries, .. } => Some(entries.to_vec()),
            _ => None,
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::Whole(Expr { is_list: true, .. }) | Self::Decimals { .. })
    }

    /// Its terms beyond the first, if it is an argument or a parameter.
    pub fn size(&self) -> usize {
        match self {
            Self::Either { sides, .. } => 2 + sides[0].size() + sides[1].size(),
            Self::Decimal { inputs, .. } => inputs.len(),
            _ => 0,
        }
    }

    pub fn at(&self) -> usize {
        match *self {
            Self::Whole(Expr { at, .. }) | Self::Either { test: Expr { at, .. }, .. } => at,
            Self::Decimal { at, .. } | Self::Decimals { at, .. } => at,
        }
    }

    /// The same term, where a name for it stands at `place`.
    pub fn moved_to(mut self, place: usize) -> Self {
        match &mut self {
            Self::Whole(Expr { at, .. }) | Self::Either { test: Expr { at, .. }, .. } => {
                *at = place
            }
            Self::Decimal { at, .. } | Self::Decimals { at, .. } => *at = place,
        }
        self
    }
}

impl Parser<'_> {
    pub(super) fn whole(&self, term: Term) -> Result<Expr> {
        let message = match term {
            Term::Whole(expr) => return Ok(expr),
            Term::Decimal { formula: Formula::Constant(ref number), .. } if number.is_int() => {
                format!("this number is past the limit of 10^{TOTAL_DIGITS}")
            }
            Term::Decimal { formula: Formula::Constant(ref number), .. } => {
                format!("expected a whole number here, not {}", exact_text(number))
            }
            _ => "expected whole numbers here, not decimals".into(),
        };
        let help = match self.is_program {
            true => {
                "only a `param` and what is given to `chance` may be a decimal, like chance(skill[i])\nfor 1.5 times, write * 3 / 2"
            }
            false => "for 1.5 times, write *3/2",
        };
        Err(self.error_at(term.at(), message).help(help))
    }

    pub(super) fn number(&self, term: Term) -> Result<Expr> {
        let expr = self.whole(term)?;
        if expr.is_list {
            let help = "to make one number of a list, use sum, max, min, count or an index\nfor example, count(xs == 6) > 0 tells whether any entry is 6";
            return Err(self.error_at(expr.at, "expected a number here, not a list").help(help));
        }
        Ok(expr)
    }

    pub(super) fn list(&self, term: Term) -> Result<Expr> {
        let expr = self.whole(term)?;
        if !expr.is_list {
            let help = "3d6 is a total; for a list, write 3 of d6, 1..n or [a, b]";
            return Err(self.error_at(expr.at, "expected a list here, not a number").help(help));
        }
        Ok(expr)
    }

    pub(super) fn formula(&self, term: Term) -> Result<(Formula, Vec<Expr>)> {
        Ok(match term {
            Term::Decimal { formula, inputs, .. } => (formula, inputs),
            Term::Either { test, .. } => {
                let help = "put the `if` outside, like chance(if tired then p / 2 else p)";
                let message = "an `if` of decimals cannot be part of a longer expression";
                return Err(self.error_at(test.at, message).help(help));
            }
            term => match self.number(term)? {
                Expr { op: Op::Number(number), .. } => (Formula::Constant(number.into()), vec![]),
                input => (Formula::Input(0), vec![input]),
            },
        })
    }

    pub(super) fn combine(
        &self,
        binary: Binary,
        left: Term,
        right: Term,
        at: usize,
    ) -> Result<Term> {
        let is_exact = self.divides_exactly && binary == Binary::Divide;
        let (left, right) = match (left, right) {
            (Term::Whole(left), Term::Whole(right)) if !is_exact => {
                return self.checked(Expr::binary(binary, left, right, at));
            }
            sides => sides,
        };
        let ((left, mut inputs), (mut right, more)) = (self.formula(left)?, self.formula(right)?);
        right.shift(inputs.len());
        inputs.extend(more);
        let formula = Formula::Binary(binary, [left, right].into());
        if formula.size() > MAX_FORMULA_SIZE {
            return Err(self
                .error_at(at, "this formula of decimals is too long")
                .help("shorten it"));
        }
        match inputs.is_empty().then(|| formula.value(&[], at)) {
            Some(Ok(number)) => Ok(Term::constant(number, at)),
            _ => Ok(Term::Decimal { formula, inputs, at }),
        }
    }

    /// Refuses an expression that is too deep, or that a die of the game `dice` cannot be.
    pub(super) fn checked(&self, expr: Expr) -> Result<Term> {
        if self.is_program {
            self.within(&limits::CHAIN, expr.depth, expr.at)?;
        } else if let (Op::Binary(binary), [left, right]) = (&expr.op, &expr.args[..]) {
            let help = "divide by a whole number other than 0, like (8d6)/2";
            let is_endless = [left, right]
                .iter()
                .filter_map(|side| side.as_roll())
                .any(|roll| !roll.extent.is_finite());
            return Err(match (binary, right.as_number()) {
                (Binary::Divide, Some(_)) => {
                    self.error_at(right.at, "this divides by zero").help(help)
                }
                (Binary::Divide, None) => {
                    self.error_at(right.at, "a divisor cannot have dice in it").help(help)
                }
                _ => super::pools::too_large(is_endless).at((self.text.place)(expr.at)),
            });
        }
        Ok(Term::Whole(expr))
    }
}
