//! Lowers the calls of built-in functions.

use oddsworks_core::error::Result;

use super::expressions::truth;
use super::fractions::Unit;
use super::slips::Origin;
use super::term::Term;
use super::{Division, Lowerer, Sort, Value};
use crate::builtins::{self, Meaning, Rounding, Takes};
use crate::ir::{Binary, Expr, Failure, Function, Law, Op};
use crate::syntax;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn builtin(&mut self, name: &str, expr: &'a syntax::Expr<'a>) -> Result<Value> {
        let builtin = builtins::find(name).expect("a name that was checked");
        let takes = |index: usize| builtin.takes[index.min(builtin.takes.len() - 1)];
        let is_chance = |index: usize| {
            matches!(
                (builtin.meaning, index),
                (Meaning::Ir(Function::Chance), _) | (Meaning::Law(Law::Binomial), 1)
            )
        };
        let args = self.operands(expr.args.len(), |lowerer, index| match takes(index) {
            _ if is_chance(index) => {
                lowerer.dividing(Division::Exact, |it| it.expression(&expr.args[index]))
            }
            Takes::Whole => lowerer.aside(&expr.args[index]),
            _ => lowerer.expression(&expr.args[index]),
        })?;
        for (index, arg) in args.iter().enumerate() {
            match takes(index) {
                Takes::List => self.check_many(arg),
                Takes::Entries => Ok(()),
                _ => self.check_numeric(arg),
            }?;
        }
        self.apply(builtin.meaning, name, args, expr)
    }

    #[inline(never)]
    fn apply(
        &mut self,
        meaning: Meaning,
        name: &str,
        mut args: Vec<Value>,
        expr: &syntax::Expr,
    ) -> Result<Value> {
        let at = expr.at;
        let value = match meaning {
            Meaning::Ir(function @ (Function::Sum | Function::Max | Function::Min)) => {
                self.reduce(function, name, args, expr)?
            }
            Meaning::Ir(Function::Len) => Value::whole(self.length(args.remove(0), at)?),
            Meaning::Ir(Function::Count) => {
                Value::whole(total(self.tests(args.remove(0))?, true, self.site(at)))
            }
            Meaning::Ir(Function::Abs) => self.abs(args.remove(0), at)?,
            Meaning::Ir(Function::Chance) => self.chance(args, expr)?,
            Meaning::Ir(function) => self.rearrange(function, args, expr)?,
            Meaning::Double(double) => {
                self.refuse_quotient(&args[0], &format!("goes to `{name}`"));
                self.real_function(double, args.remove(0), at)?
            }
            Meaning::Law(law) => {
                let reals = args.iter().skip((law == Law::Binomial).into());
                reals.for_each(|arg| self.refuse_quotient(arg, &format!("goes to `{name}`")));
                self.law(law, args, expr)?
            }
            Meaning::Clamp => self.clamp(args, at)?,
            Meaning::Real => {
                self.refuse_quotient(&args[0], "goes to `real`");
                Value { sort: Sort::Real, origin: args[0].origin.order(), ..args.remove(0) }
            }
            Meaning::Round(rounding) => {
                // The floor of a rounded quotient is the same either way.
                if rounding != Rounding::Down || args[0].origin.from_quotient.is_some() {
                    self.refuse_any_quotient(&args[0], &format!("goes to `{name}`"));
                }
                let Value { term, width, origin, .. } = args.remove(0);
                Value {
                    width,
                    origin: origin.order(),
                    ..Value::whole(self.rounded(term, rounding, at)?)
                }
            }
        };
        Ok(Value { at, ..value })
    }

    fn reduce(
        &mut self,
        function: Function,
        name: &str,
        mut args: Vec<Value>,
        expr: &syntax::Expr,
    ) -> Result<Value> {
        let (at, site) = (expr.at, self.site(expr.at));
        let binary = match function {
            Function::Max => Binary::Max,
            Function::Min => Binary::Min,
            _ => Binary::Add,
        };
        if !args.iter().any(Value::is_list) {
            if args.len() < 2 && function != Function::Sum {
                let end = if function == Function::Max { "kh1" } else { "kl1" };
                let list = if self.is_die { String::new() } else { format!("{name}(4 of d6) or ") };
                let help = format!(
                    "4d6 is a total; for one die of a pool, write {list}2d20{end}\nfor several totals, write {name}(d8, d6)"
                );
                return Err(self.error(
                    at,
                    format!("`{name}` of one number is just that number"),
                    help,
                ));
            }
            let first = args.remove(0);
            return args
                .into_iter()
                .try_fold(first, |left, right| self.arithmetic(binary, left, right, at));
        }
        let flat = args.into_iter().map(|arg| Value { width: None, ..arg }).collect();
        let list = self.join(flat, at)?;
        let (sort, origin) = (
            list.sort.or(&Sort::Whole).expect("numbers"),
            self.worked_out(list.origin.unordered()),
        );
        if let Term::Constants(entries) = &list.term {
            let entries = entries.iter().map(|entry| Term::constant(entry.clone(), site));
            let term = entries.reduce(|a, b| Term::binary(binary, a, b, site)).expect("a fraction");
            return Ok(Value { origin, ..Value::new(term, sort, at) });
        }
        let (mut steps, unit) = self.steps(list)?;
        if matches!(steps.op, Op::Function(Function::Join))
            && steps.args.len() == 1
            && steps.args[0].is_list()
        {
            steps = steps.args.remove(0);
        }
        let result = if function == Function::Sum && unit != Unit::Double {
            total(steps, false, site)
        } else {
            Expr::call(function, vec![steps], site)
        };
        Ok(Value { origin, ..Value::new(Term::of_steps(result, unit), sort, at) })
    }

    fn abs(&mut self, value: Value, at: usize) -> Result<Value> {
        let origin = self.worked_out(value.origin);
        if let Term::Whole(_) | Term::Double(_) = value.term {
            let site = self.site(at);
            let term = value.term.map(&mut |expr, _| Expr::call(Function::Abs, vec![expr], site));
            return Ok(Value { term, origin, ..value });
        }
        let value = Value { term: self.hold_inputs(value.term, Self::share), ..value };
        let negated = self.negated(value.clone(), at)?;
        self.arithmetic(Binary::Max, value, negated, at)
    }

    fn clamp(&mut self, args: Vec<Value>, at: usize) -> Result<Value> {
        let site = self.site(at);
        let [value, low, high] =
            args.try_into().unwrap_or_else(|_| unreachable!("three arguments"));
        self.check_single(&low).and(self.check_single(&high))?;
        let [low, high] = [low, high].map(|end| self.hold_value(end, Self::share));
        let is_ordered = self.arithmetic(Binary::AtLeast, high.clone(), low.clone(), at)?;
        let fail = Expr::new(Op::Fail(Failure::EmptyRange), Vec::new(), site);
        let sides = [low.clone(), Value::whole(fail)].map(|side| (Vec::new(), side));
        let test = self.tests(is_ordered)?;
        let low = self.choose(test, sides, at)?;
        let raised = self.arithmetic(Binary::Max, value, low, at)?;
        self.arithmetic(Binary::Min, raised, high, at)
    }

    fn chance(&mut self, args: Vec<Value>, expr: &syntax::Expr) -> Result<Value> {
        let at = expr.at;
        for arg in &args {
            let help = "for a coin with each chance, write [chance(p) for p in ps]";
            self.check_single(arg).map_err(|error| error.help(help))?;
            self.refuse_explosion(arg);
            match args.len() {
                1 => self.refuse_any_quotient(arg, "goes to `chance`"),
                _ => self.refuse_quotient(arg, "goes to `chance`"),
            }
        }
        self.note_roll(expr, &Sort::Whole, Unit::WHOLE);
        let mut terms = args.into_iter().map(|arg| arg.term);
        let coin = match (terms.next().expect("an argument"), terms.next()) {
            (Term::Whole(ways), Some(Term::Whole(all))) => {
                Expr::call(Function::Chance, vec![ways, all], self.site(at))
            }
            (ways, Some(all)) => {
                let chance = self.of_terms(Binary::Divide, ways, all, at)?;
                self.coin(chance, at)?
            }
            (chance, None) => self.coin(chance, at)?,
        };
        Ok(Value::whole(coin))
    }

    /// A function that gives some entries of a list in some order, or counts them.
    fn rearrange(
        &mut self,
        function: Function,
        mut args: Vec<Value>,
        expr: &syntax::Expr,
    ) -> Result<Value> {
        let at = expr.at;
        args.iter().try_for_each(|arg| self.check_flat(arg))?;
        let count = (function == Function::Draw).then(|| self.whole(args.remove(0))).transpose()?;
        let (mut sort, mut origin) = (args[0].sort.clone(), args[0].origin.unordered());
        let mut tests = None;
        if function == Function::Filter {
            self.refuse_pairing(&args[0], &args[1], at);
            origin = args[0].origin;
            tests = Some(self.tests(args.remove(1))?);
        }
        self.common_sort(args.iter())?;
        let (lists, mut unit) = self.common_steps(args, at)?;
        if matches!(function, Function::Sets | Function::Without) && unit == Unit::Double {
            return Err(self.never_equal(at));
        } else if function == Function::Sets {
            (sort, origin, unit) = (Sort::Whole, Origin::default(), Unit::WHOLE);
        } else if function.draws() {
            self.note_roll(expr, &sort, unit);
        }
        let list = Expr::call(
            function,
            count.into_iter().chain(lists).chain(tests).collect(),
            self.site(at),
        );
        Ok(Value { origin, ..Value::new(Term::of_steps(list, unit), sort, at) })
    }
}

/// The sum of `list`, or its `count`. Parts that are joined are added up apart, so that no back end
/// makes the list.
fn total(mut list: Expr, counts: bool, at: crate::ir::Site) -> Expr {
    match list.op {
        _ if !list.is_list() => {
            if counts {
                truth(list)
            } else {
                list
            }
        }
        Op::Let(_) | Op::If => {
            let totals = list.args.split_off(1).into_iter().map(|side| total(side, counts, at));
            Expr::new(list.op, list.args.into_iter().chain(totals).collect(), list.at)
        }
        Op::Function(Function::Join) if list.args.len() == 1 => {
            total(list.args.remove(0), counts, at)
        }
        Op::Function(Function::Join) => {
            // Halves keep the expression shallow.
            let later = list.args.split_off(list.args.len() / 2);
            let [a, b] = [list.args, later]
                .map(|half| total(Expr::call(Function::Join, half, at), counts, at));
            Expr::binary(Binary::Add, a, b, at)
        }
        _ => Expr::call(if counts { Function::Count } else { Function::Sum }, vec![list], at),
    }
}
