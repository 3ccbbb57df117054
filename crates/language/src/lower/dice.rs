//! Lowers pools, and the dice of the game `dice`.

use std::sync::Arc;

use oddsworks_core::error::Result;

use super::fractions::Unit;
use super::slips::Origin;
use super::term::Term;
use super::{Facts, Lowerer, Settings, Sort, Value};
use crate::check::Scopes;
use crate::debug::Roll;
use crate::dice::pattern::{Relation, Sides, too_large};
use crate::dice::{Pattern, Pool};
use crate::given::Wanted;
use crate::ir::{Binary, Expr, Op};
use crate::limits::MAX_VALUE;
use crate::syntax::{self, Span};
use crate::text::Sources;
use crate::{Given, habits};

pub fn die(tree: &syntax::Expr, given: &[Given], sources: &Sources) -> Result<Expr> {
    let (scopes, settings, mut facts) = (Scopes::default(), Settings::new(), Facts::default());
    let mut lowerer = Lowerer::new(&scopes, &settings, sources, &mut facts);
    lowerer.is_die = true;
    for Given { name, setting } in given {
        let Some(number) =
            setting.expr(Wanted { is_list: false, is_label: false }, 0)?.as_literal()
        else {
            let error = name.error(format!("a die needs one number for `{}`", name.text));
            return Err(error.help("to try several values, sweep it"));
        };
        lowerer.params.insert(
            &name.text,
            Value::new(Term::constant(number, Default::default()), Sort::Whole, 0),
        );
    }
    let value = lowerer.expression(tree)?;
    let mut die = lowerer.whole(value)?;
    die.number_from(&mut 0);
    Ok(die)
}

impl<'a> Lowerer<'a, '_> {
    #[inline(never)]
    pub(super) fn roll(
        &mut self,
        expr: &syntax::Expr,
        pool: &Arc<Pool>,
        pattern: &Pattern,
    ) -> Value {
        self.thrown(
            expr,
            pattern,
            Expr::roll(pool.clone(), self.site(expr.at)),
            Sort::Whole,
            Unit::WHOLE,
        )
    }

    /// Lets a trace show the draw that `expr` makes, whose results count in these steps.
    pub(super) fn note_roll(&mut self, expr: &syntax::Expr, sort: &Sort, unit: Unit) {
        let is_label = matches!(sort, Sort::Label(_));
        self.debug.rolls.insert(expr.at, Roll { span: expr.span, is_label, unit });
    }

    fn thrown(
        &mut self,
        expr: &syntax::Expr,
        pattern: &Pattern,
        total: Expr,
        sort: Sort,
        unit: Unit,
    ) -> Value {
        self.note_roll(expr, &sort, unit);
        let explosion = pattern.explosion.filter(|explosion| {
            explosion.on.is_some_and(|on| on.relation != Relation::Equal)
                && explosion.end >= expr.span.end
        });
        let explosion = explosion.map(|it| [Span { end: it.end, ..expr.span }, it.word]);
        let origin = Origin { explosion, ..Origin::default() };
        Value { origin, ..Value::new(Term::of_steps(total, unit), sort, expr.at) }
    }

    /// A pool with brackets, labels or decimals.
    #[inline(never)]
    pub(super) fn pool(
        &mut self,
        expr: &'a syntax::Expr<'a>,
        pattern: &Arc<Pattern>,
    ) -> Result<Value> {
        let values =
            self.operands(expr.args.len(), |lowerer, index| lowerer.aside(&expr.args[index]))?;
        values.iter().try_for_each(|value| self.check_single(value))?;
        let items = if let Sides::Listed(items) = &pattern.sides { &items[..] } else { &[] };
        let are_single =
            !self.is_die && !pattern.tests_faces() && items.iter().all(|item| item.last.is_none());
        let faces = Vec::from_iter(items.iter().filter(|_| are_single).map(|item| item.first));
        let sort = if faces.is_empty() {
            Sort::Whole
        } else {
            self.common_sort(faces.iter().map(|&face| &values[face]))?
        };
        let (steps, unit) =
            self.common_steps(faces.iter().map(|&face| values[face].clone()).collect(), expr.at)?;
        if unit == Unit::Double {
            let help = "keep the values in a list, and pick one like xs[d3]";
            return Err(self.error(expr.at, "the faces of a die cannot be doubles", help));
        }
        let mut steps = faces.iter().zip(steps).peekable();
        let mut numbers = Vec::new();
        for (position, value) in values.into_iter().enumerate() {
            numbers.push(match steps.next_if(|face| *face.0 == position) {
                Some((_, face)) => face,
                None => self.whole(value)?,
            });
        }
        if matches!(sort, Sort::Label(_))
            && (numbers[0].as_number() != Some(1) || pattern.keep.is_some())
        {
            let help = "for a list of several, write 3 of d{\"hit\", \"miss\"}, and count them like count(xs == \"hit\")";
            return Err(self.error(expr.at, "dice with labels cannot be added up", help));
        }
        let site = self.site(expr.at);
        let total = match numbers
            .iter()
            .map(Expr::as_number)
            .collect::<Option<Vec<_>>>()
            .map(|it| pattern.pool(&it))
        {
            Some(Ok(pool)) => Expr::roll(pool.into(), site),
            Some(Err((at, error))) if self.is_die || !pattern.has_brackets => {
                return Err(error.at(self.debug.place(at)));
            }
            None if self.is_die => {
                let message = "a die cannot have a roll as its number of dice or of sides";
                return Err(self.error(expr.at, message, habits::NEEDS_PROGRAM));
            }
            _ => Expr::new(Op::Pool(pattern.clone()), numbers, site),
        };
        Ok(self.thrown(expr, pattern, total, sort, unit))
    }

    /// Refuses an operation that a die cannot have. Its right side is at `right`.
    pub(super) fn check_notation(&mut self, value: &Value, right: usize) -> Result<()> {
        let expr = self.whole(value.clone())?;
        if let (Op::Binary(Binary::Divide), false) = (&expr.op, expr.is_notation) {
            let message = if expr.args[1].is_random {
                "a divisor cannot have dice in it"
            } else {
                "this divides by zero"
            };
            return Err(self.error(
                right,
                message,
                "divide by a whole number other than 0, like (8d6)/2",
            ));
        } else if expr.reach().magnitude() > MAX_VALUE.into() {
            return Err(too_large(!expr.extent().is_finite()).at(self.debug.place(value.at)));
        }
        Ok(())
    }
}
