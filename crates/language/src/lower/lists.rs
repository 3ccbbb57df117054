//! Lowers lists and tables. A table is the list of its rows, one after another.

use oddsworks_core::error::Result;

use super::fractions::times;
use super::operators::between;
use super::slips::Origin;
use super::term::Term;
use super::{Lowerer, Sort, Value};
use crate::ir::{Binary, Expr, Failure, Function, Op, Type};
use crate::limits;
use crate::syntax::{self, ExprKind};

impl<'a> Lowerer<'a, '_> {
    /// Items that all stand in square brackets are the rows of a table. Any others are joined.
    #[inline(never)]
    pub(super) fn list(&mut self, expr: &'a syntax::Expr<'a>) -> Result<Value> {
        let mut items = self.args(&expr.args)?;
        let is_table = |item: &Value| item.width.is_some();
        if expr.args.iter().all(syntax::Expr::is_row) {
            items = items.into_iter().map(|item| self.row(item)).collect::<Result<_>>()?;
        } else if items.iter().any(is_table) {
            let row = |item| if is_table(&item) { Ok(item) } else { self.row(item) };
            items = items.into_iter().map(row).collect::<Result<_>>()?;
        }
        let is_written = items.iter().any(|item| !item.is_list());
        let list = self.join(items, expr.at)?;
        Ok(Value {
            origin: Origin { is_written: list.origin.is_written || is_written, ..list.origin },
            ..list
        })
    }

    /// A table of one row.
    pub(super) fn row(&self, list: Value) -> Result<Value> {
        let joining = "to join lists, leave out the inner brackets, like [1, 2, xs]";
        let message = match list.term.known_len() {
            _ if list.width.is_some() => "a row cannot be a table itself",
            _ if !list.is_list() => "beside a table, each item must be a row",
            Some(0) => "a row of a table cannot be empty",
            None => "the length of this row may vary, and a table's rows are equally long",
            width => return Ok(Value { width, ..list }),
        };
        Err(self.error(list.at, message, format!("write a table like [[1, 2], [3, 4]]\n{joining}")))
    }

    /// The entries of all `items` in order. They are all tables, or none is.
    pub(super) fn join(&mut self, items: Vec<Value>, at: usize) -> Result<Value> {
        let (site, origin) = (self.site(at), Origin::of_any(&items));
        let sort = self.common_sort(items.iter())?;
        let width = items.iter().find_map(|item| item.width);
        if let Some(other) =
            items.iter().find(|item| item.width != width && item.sort != Sort::Empty)
        {
            let [own, first] = [other.width, width].map(Option::unwrap_or_default);
            let message =
                format!("this row has a length of {own}, and the table's first one of {first}");
            let help = "a table's rows are equally long: fill it up with 0\nto join lists, leave out the inner brackets";
            return Err(self.error(other.at, message, help));
        }
        let is_constant = items.iter().all(|item| item.term.is_constant());
        if is_constant {
            self.within(
                &limits::ENTRIES,
                items.iter().filter_map(|item| item.term.known_len()).sum(),
                at,
            )?;
        }
        let has_fractions = items.iter().any(|item| !matches!(item.term, Term::Whole(_)));
        let term = if is_constant && has_fractions && !items.iter().any(Value::is_double) {
            let entries = Vec::from_iter(
                items.iter().filter_map(|item| item.term.entries(&|_| None)).flatten(),
            );
            self.count(entries.len() / 20, at)?;
            Term::constants(entries, site)
        } else {
            let (steps, unit) = self.common_steps(items, at)?;
            let parts = |expr: Expr| {
                if matches!(expr.op, Op::Function(Function::Join)) { expr.args } else { vec![expr] }
            };
            Term::of_steps(
                Expr::call(Function::Join, steps.into_iter().flat_map(parts).collect(), site),
                unit,
            )
        };
        Ok(Value { term, sort, width, origin, at })
    }

    #[inline(never)]
    pub(super) fn range(&mut self, expr: &'a syntax::Expr<'a>) -> Result<Value> {
        let ends = self.range_ends(expr)?;
        let origin = Origin { is_written: true, ..Origin::default() };
        Ok(Value { origin, ..Value::whole(Expr::call(Function::Range, ends, self.site(expr.at))) })
    }

    pub(super) fn range_ends(&mut self, range: &'a syntax::Expr<'a>) -> Result<Vec<Expr>> {
        let ends = self.operands(2, |lowerer, index| lowerer.aside(&range.args[index]))?;
        ends.into_iter().map(|end| self.whole(end)).collect()
    }

    /// `n of item`. An item that needs statements is rolled in a loop.
    #[inline(never)]
    pub(super) fn rolls(&mut self, expr: &'a syntax::Expr<'a>) -> Result<Value> {
        let (at, site) = (expr.at, self.site(expr.at));
        let count = self.aside(&expr.args[0])?;
        let count = self.whole(count)?;
        let top = self.enter_loop(at);
        let (body, item) = self.nested(|lowerer| {
            lowerer.enclosed(|lowerer| {
                let item = lowerer.expression(&expr.args[1])?;
                lowerer.check_flat(&item)?;
                let (steps, unit) = lowerer.steps(item.clone())?;
                Ok(Value { term: Term::of_steps(steps, unit), ..item })
            })
        })?;
        self.end_turn(at, &top);
        self.flow = top;
        let (sort, origin) = (item.sort.clone(), item.origin.unordered());
        let (item, unit) = self.steps(item)?;
        let is_sorted_roll = item.is_random || !body.is_empty();
        let rolls = match body.is_empty() {
            true => Expr::new(Op::Of, vec![count, item], site),
            false => self.rolls_in_loop(count, body, item, site),
        };
        let origin = Origin { is_sorted_roll, ..origin };
        Ok(Value { origin, ..Value::new(Term::of_steps(rolls, unit), sort, at) })
    }

    /// `list[index]`, or `table[row][column]`.
    #[inline(never)]
    pub(super) fn indexed(&mut self, expr: &'a syntax::Expr<'a>) -> Result<Value> {
        let (mut base, mut indexes) = (expr, Vec::new());
        while let ExprKind::Index = base.kind {
            indexes.insert(0, base);
            base = &base.args[0];
        }
        let mut values = self.operands(1 + indexes.len(), |lowerer, index| match index {
            0 => lowerer.expression(base),
            _ => lowerer.aside(&indexes[index - 1].args[1]),
        })?;
        let list = values.remove(0);
        self.look_up(list, values.into_iter().zip(indexes.iter().map(|index| index.at)).collect())
    }

    /// Applies each of `indexes`, which come with the bytes of their brackets.
    pub(super) fn look_up(
        &mut self,
        mut list: Value,
        mut indexes: Vec<(Value, usize)>,
    ) -> Result<Value> {
        while let Some(&(_, at)) = indexes.first() {
            self.check_many(&list)?;
            if list.width.is_some() {
                list = self.hold_value(list, Self::share);
            }
            let positions = self.positions(&list, &mut indexes)?;
            list = self.entries_at(list, positions, at)?;
        }
        Ok(list)
    }

    /// The position or the positions that the first one or two `indexes` name, which it takes. A
    /// table must be safe to use twice.
    pub(super) fn positions(
        &mut self,
        list: &Value,
        indexes: &mut Vec<(Value, usize)>,
    ) -> Result<Expr> {
        let (index, at) = indexes.remove(0);
        let site = self.site(at);
        let Some(width) = list.width else { return Ok(self.wholes(index)?.placed(site)) };
        let width = Expr::number(width as i64, site);
        let (row, rows) = (self.whole(index)?, self.length(list.clone(), at)?);
        let row = self.position(row, rows, at);
        let before = times(
            Expr::binary(Binary::Subtract, row, Expr::number(1, site), site),
            width.clone(),
            site,
        );
        let columns = match indexes.first() {
            Some((column, _)) if !column.is_list() => {
                let (column, at) = indexes.remove(0);
                let column = self.whole(column)?;
                self.position(column, width, at)
            }
            _ => Expr::call(Function::Range, vec![Expr::number(1, site), width], site),
        };
        Ok(Expr::binary(Binary::Add, before, columns, site))
    }

    /// `index`, once it is checked against `len`.
    fn position(&mut self, index: Expr, len: Expr, at: usize) -> Expr {
        let (index, len, site) = (self.share(index), self.share(len), self.site(at));
        let is_inside = between(index.clone(), Expr::number(1, site), len.clone(), site);
        Expr::choice(
            is_inside,
            index.clone(),
            Expr::new(Op::Fail(Failure::Index), vec![index, len], site),
            site,
        )
    }

    pub(super) fn entries_at(&mut self, list: Value, positions: Expr, at: usize) -> Result<Value> {
        let site = self.site(at);
        let mut origin = list.origin.unordered();
        origin.is_written = list.origin.is_written && positions.is_list();
        let sort = if list.sort == Sort::Empty && !positions.is_list() {
            Sort::Whole
        } else {
            list.sort.clone()
        };
        let term = match list.term {
            Term::Constants(entries) if !positions.is_list() => {
                let entry = Term::Entry(entries, positions);
                entry
                    .entries(&|_| None)
                    .map_or(entry, |mut found| Term::constant(found.remove(0), site))
            }
            term => {
                let (steps, unit) = self.steps(Value { term, ..list })?;
                Term::of_steps(Expr::call(Function::Index, vec![steps, positions], site), unit)
            }
        };
        Ok(Value { origin, ..Value::new(term, sort, at) })
    }

    /// The entries of a list, or the rows of a table.
    pub(super) fn length(&mut self, list: Value, at: usize) -> Result<Expr> {
        let (site, width) = (self.site(at), list.width);
        let entries = match &list.term {
            Term::Constants(entries) => Expr::number(entries.len() as i64, site),
            _ => Expr::call(Function::Len, vec![self.steps(list)?.0], site),
        };
        Ok(width.into_iter().fold(entries, |entries, width| {
            Expr::binary(Binary::Divide, entries, Expr::number(width as i64, site), site)
        }))
    }

    /// `list`, once it is checked to have so many entries.
    pub(super) fn sized(&mut self, list: Expr, len: usize, at: usize) -> Expr {
        let ty = Type::List(Some(len));
        if list.ty == ty {
            return list;
        }
        let (list, site) = (self.share(list), self.site(at));
        let lengths =
            [Expr::call(Function::Len, vec![list.clone()], site), Expr::number(len as i64, site)];
        let fail = Expr { ty, ..Expr::new(Op::Fail(Failure::Length), lengths.to_vec(), site) };
        let [found, wanted] = lengths;
        Expr {
            ty,
            ..Expr::choice(Expr::binary(Binary::Equal, found, wanted, site), list, fail, site)
        }
    }
}
