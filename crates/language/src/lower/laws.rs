//! Lowers draws from the laws, with the checks of their arguments.

use oddsworks_core::double::encode;
use oddsworks_core::error::Result;

use super::fractions::Unit;
use super::term::Term;
use super::{Lowerer, Sort, Value};
use crate::ir::{Binary, Double, Expr, Failure, Law, Op, Site};
use crate::limits::MAX_COUNT;
use crate::syntax;

impl Lowerer<'_, '_> {
    pub(super) fn law(&mut self, law: Law, args: Vec<Value>, expr: &syntax::Expr) -> Result<Value> {
        let (at, site) = (expr.at, self.site(expr.at));
        for arg in &args {
            let help = "for a draw with each entry, write it like [normal(m, 1) for m in means]";
            self.check_single(arg).map_err(|error| error.help(help))?;
        }
        let (first, last) = (args[0].clone(), args[args.len() - 1].clone());
        let first = match law {
            Law::Binomial => Expr::double(Double::FromWhole, vec![self.whole(first)?], site),
            _ => self.doubles(first.term, at)?,
        };
        let operands = match law {
            Law::Uniform => {
                let (low, high) = (self.share(first), self.doubles(last.term, at)?);
                let width = Expr::double(Double::Subtract, vec![high, low.clone()], site);
                vec![low, self.not_negative(width, Failure::Width, site)]
            }
            Law::Normal => {
                let deviation = self.doubles(last.term, at)?;
                vec![first, self.not_negative(deviation, Failure::Deviation, site)]
            }
            Law::Exponential => vec![self.not_negative(first, Failure::Mean, site)],
            Law::Poisson => {
                let mean = self.not_negative(first, Failure::Mean, site);
                vec![self.countable(mean, site)]
            }
            Law::Binomial => {
                self.refuse_any_quotient(&last, "goes to `binomial`");
                let trials = self.not_negative(first, Failure::Trials, site);
                let trials = self.countable(trials, site);
                let [ways, all] = self.as_chance(last.term, at)?;
                vec![trials, ways, all]
            }
        };
        let (sort, unit) = if law.is_continuous() {
            (Sort::Real, Unit::Double)
        } else {
            (Sort::Whole, Unit::WHOLE)
        };
        self.note_roll(expr, &sort, unit);
        Ok(Value::new(Term::of_steps(Expr::new(Op::Law(law), operands, site), unit), sort, at))
    }

    /// A coin whose chance is a double.
    pub(super) fn rounded_coin(&mut self, chance: Term, at: usize) -> Result<Expr> {
        let (site, [ways, all]) = (self.site(at), self.as_chance(chance, at)?);
        Ok(Expr::new(Op::Law(Law::Binomial), vec![constant(1.0, site), ways, all], site))
    }

    /// The two terms of a chance. Doubles hold those of an exact fraction with no rounding.
    fn as_chance(&mut self, chance: Term, at: usize) -> Result<[Expr; 2]> {
        let site = self.site(at);
        let [ways, all] = match self.exactly(&chance, at)? {
            Some(ratio) => {
                [ratio.top, ratio.bottom].map(|it| Expr::double(Double::FromWhole, vec![it], site))
            }
            None => [self.doubles(chance, at)?, constant(1.0, site)],
        };
        let (ways, all) = (self.share(ways), self.share(all));
        let fail = Expr::new(Op::Fail(Failure::Chance), vec![ways.clone(), all.clone()], site);
        let is_chance =
            super::operators::between(ways.clone(), constant(0.0, site), all.clone(), site);
        Ok([Expr::choice(is_chance, ways, fail, site), all])
    }

    fn not_negative(&mut self, value: Expr, failure: Failure, at: Site) -> Expr {
        let value = self.share(value);
        let holds = Expr::binary(Binary::AtLeast, value.clone(), constant(0.0, at), at);
        Expr::choice(holds, value.clone(), Expr::new(Op::Fail(failure), vec![value], at), at)
    }

    fn countable(&mut self, value: Expr, at: Site) -> Expr {
        let value = self.share(value);
        let holds = Expr::binary(Binary::AtLeast, constant(MAX_COUNT, at), value.clone(), at);
        Expr::choice(holds, value.clone(), Expr::new(Op::Fail(Failure::Count), vec![value], at), at)
    }
}

fn constant(value: f64, at: Site) -> Expr {
    Expr::number(encode(value), at).doubles()
}
