//! Lowers parameters, events and outputs.

use oddsworks_core::error::Result;

use super::expressions::truth;
use super::fractions::Unit;
use super::slips::Origin;
use super::term::Term;
use super::{Division, Lowerer, Sort, Value};
use crate::given::Wanted;
use crate::ir::{Expr, Function, Measure, Measured, Op, Statement};
use crate::limits;
use crate::syntax::{self, Body, Name, Span};

impl<'a> Lowerer<'a, '_> {
    #[inline(never)]
    pub(super) fn param(
        &mut self,
        name: Name<'a>,
        default: &'a syntax::Expr<'a>,
        span: Span,
    ) -> Result<()> {
        let mut value = self.constant(default)?;
        if let Some(&(given, base)) = self.settings.get(name.text) {
            let wanted = Wanted { is_list: value.is_list(), is_label: value.is_label() };
            let expr = given.setting.expr(wanted, base)?;
            // The given text has no names, so a pass of its own can lower it.
            let mut facts = Default::default();
            let mut lowerer =
                Lowerer::new(self.scopes, self.settings, &self.debug.sources, &mut facts);
            lowerer.debug.labels = std::mem::take(&mut self.debug.labels);
            let own = lowerer.constant(&expr)?;
            self.debug.labels = lowerer.debug.labels;
            self.facts.has_rounding |= own.is_double();
            if own.is_list() != value.is_list()
                || own.width.is_some() != value.width.is_some() && own.sort != Sort::Empty
                || own.sort.or(&value.sort).is_none()
            {
                let message = format!(
                    "the parameter `{}` is {}, and is given {}",
                    name.text,
                    value.noun(),
                    own.noun()
                );
                return Err(given
                    .name
                    .error(message)
                    .help("give one of its own kind; to try several values, sweep it"));
            }
            // Whether `/` rounds must not depend on the value that is given.
            let keeps_sort = matches!(value.sort, Sort::Whole | Sort::Real);
            value = Value {
                sort: if keeps_sort { value.sort } else { own.sort.clone() },
                origin: value.origin,
                ..own
            };
        }
        value.origin = Origin { is_written: value.is_list(), ..Origin::default() };
        let entries = value.term.entries(&|_| None).expect("a constant");
        self.param_texts.push((name.text.into(), self.debug.spell(&value, &entries, usize::MAX)));
        let value = self.noted(span, name.text, value);
        self.params.insert(name.text, value);
        Ok(())
    }

    fn constant(&mut self, expr: &'a syntax::Expr<'a>) -> Result<Value> {
        let is_traced = std::mem::take(&mut self.is_traced);
        let (block, value) =
            self.nested(|it| it.dividing(Division::ExactInValue, |it| it.expression(expr)))?;
        self.is_traced = is_traced;
        if !block.is_empty() || !value.term.is_constant() {
            let help = "give a number, a label or a list of them\nfor a roll, write it like: param weapon() = 2d6 + 3";
            return Err(self.error(expr.span.start, "a parameter must be a constant", help));
        }
        Ok(value)
    }

    /// A function is lowered where it is called.
    pub(super) fn definition(&mut self, function: &syntax::Function) -> Result<()> {
        if let (true, Body::Expr(roll)) = (function.is_param, &function.body) {
            let text = self.debug.sources.words(roll.span);
            self.param_texts.push((format!("{}()", function.name.text), text));
        }
        Ok(())
    }

    /// The value is worked out only where the condition holds, so `a / real(n) given n > 0` has no fault.
    #[inline(never)]
    pub(super) fn conditional_measure(
        &mut self,
        given: &'a syntax::Expr<'a>,
        measure: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (test, site) = (self.noted_test(given, given.span)?, self.site(given.at));
        let (index, probes) = (self.measures.len(), self.probes.len());
        self.measures.push(Measure {
            name: "".into(),
            kind: Measured::Condition,
            at: given.at,
            given: None,
        });
        let [(mut then, ()), (mut otherwise, ())] = self.sides(measure, |_| Ok(()))?;
        self.measures[index + 1..].iter_mut().for_each(|measure| measure.given = Some(index));
        for (block, truth) in [(&mut then, 1), (&mut otherwise, 0)] {
            block.insert(0, Statement::Measure { index, value: Expr::number(truth, site) });
        }
        // Only a trial in which it holds can tell a length, and conditions may exclude each other.
        if probes > 0 {
            self.probes.truncate(probes);
        } else if !self.probes.is_empty() {
            otherwise.push(Statement::Require(Expr::number(0, site)));
        }
        self.block.push(Statement::If { test, then, otherwise });
        Ok(())
    }

    /// A list gives a measure for each entry.
    #[inline(never)]
    pub(super) fn measure(
        &mut self,
        is_event: bool,
        name: Name<'a>,
        expr: &'a syntax::Expr<'a>,
        span: Span,
    ) -> Result<()> {
        let (mut kind, mut width) = (Measured::Event, None);
        let steps = self.enclosed_expr(|lowerer| {
            let value = lowerer.expression(expr)?;
            width = value.width;
            if is_event {
                let truths = Value { width, ..Value::whole(truth(lowerer.tests(value)?)) };
                let truths = lowerer.noted(span, name.text, truths);
                return Ok(lowerer.steps(truths)?.0);
            }
            lowerer.refuse_quotient(&value, "is an output");
            let (steps, unit) = lowerer.steps(value.clone())?;
            kind = match (&value.sort, unit) {
                (Sort::Label(labels), _) => {
                    let named =
                        |&number: &i64| (number, lowerer.debug.labels[-number as usize].clone());
                    Measured::Outcome { labels: labels.iter().rev().map(named).collect() }
                }
                (_, Unit::Over(denominator)) => Measured::Output { denominator },
                (_, Unit::Double) => Measured::Real,
            };
            if !lowerer.is_traced {
                return Ok(steps);
            }
            let steps = lowerer.share(steps);
            lowerer.noted(
                span,
                name.text,
                Value { term: Term::of_steps(steps.clone(), unit), ..value },
            );
            Ok(steps)
        })?;
        if !steps.is_list() {
            return self.add_measure(name.text.into(), kind, steps, name.at);
        }
        let site = self.site(name.at);
        let Some(len) = steps.ty.known_len().or(self.facts.lengths.get(&name.at).copied()) else {
            self.probes.push(self.measures.len());
            let len = Expr::call(Function::Len, vec![steps], site);
            return self.add_measure(
                name.text.into(),
                Measured::Output { denominator: 1 },
                len,
                name.at,
            );
        };
        if len == 0 {
            let help = "a measured list has a row for each entry, and the same length in every trial\nmeasure `len` or `sum` of it";
            return Err(self.error(name.at, "this list can be empty, so it has no rows", help));
        }
        // Entries that are written out stay apart, so that the solver can take each alone.
        let entries = match steps.op {
            Op::Function(Function::Join) if steps.args.iter().all(|entry| !entry.is_list()) => {
                steps.args
            }
            _ => {
                let list = self.sized(steps, len, name.at);
                let list = self.share(list);
                let entry = |index| {
                    Expr::call(Function::Index, vec![list.clone(), Expr::number(index, site)], site)
                };
                (1..=len as i64).map(entry).collect()
            }
        };
        for (position, entry) in entries.into_iter().enumerate() {
            let subject = match width {
                Some(width) => {
                    format!("{}[{}][{}]", name.text, position / width + 1, position % width + 1)
                }
                None => format!("{}[{}]", name.text, position + 1),
            };
            self.add_measure(subject, kind.clone(), entry, name.at)?;
        }
        Ok(())
    }

    fn add_measure(&mut self, name: String, kind: Measured, value: Expr, at: usize) -> Result<()> {
        self.block.push(Statement::Measure { index: self.measures.len(), value });
        self.measures.push(Measure { name: name.into(), kind, at, given: None });
        let help = "each entry of a measured list counts as one";
        let rows = self.measures.iter().filter(|it| it.kind != Measured::Condition);
        self.within(&limits::MEASURES, rows.count(), at).map(drop).map_err(|error| error.help(help))
    }
}
