//! Reading and writing the entries of a list by their positions.

use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::{Binary, Site};

use super::Compiler;
use super::assembler::{Column, Rows};
use super::lists::{FEW_ROWS, List};
use crate::code::{Fused, Op, Operator, width_for};

/// The bounds of the entries of all `lists`.
fn hull(lists: &[List]) -> Bounds {
    let bounds = lists.iter().filter(|list| list.capacity() > 0).map(|list| list.entries.bounds);
    bounds.reduce(Bounds::hull).unwrap_or(Bounds::only(0))
}

impl Compiler<'_> {
    pub(super) fn range(&mut self, first: Column, last: Column, at: Site) -> List {
        let before = self.code.subtract(first, Column::ONE);
        let len = self.code.subtract(last, before);
        let len = self.code.max(len, Column::ZERO);
        let len = self.length(len, at);
        let (rows, ordinals) = (self.rows(len), self.ordinals(len));
        let entries = match before.as_constant() {
            Some(before) => self
                .code
                .constants(&Vec::from_iter((1..=len.bounds.max).map(|it| (before + it) as i64))),
            None => self.code.binary(Binary::Add, ordinals, before, rows),
        };
        List::new(entries.within(Bounds::at_most(last.bounds.max)), len)
    }

    pub(super) fn concatenate(&mut self, parts: &[List], at: Site) -> List {
        if let [only] = parts {
            return *only;
        }
        let mut ends = vec![Column::ZERO];
        for part in parts {
            ends.push(self.code.add(ends[ends.len() - 1], part.len));
        }
        let len = self.length(ends[parts.len()], at);
        self.in_both_orders(parts, |compiler, parts| {
            let entries = compiler.scratch_list(hull(parts), len.bounds.max);
            for (&part, &before) in parts.iter().zip(&ends) {
                compiler.write(entries, before, part, Column::ONE);
            }
            List::new(entries, len)
        })
    }

    /// Writes `part` into `storage`, after so many entries, for the trials that are here.
    pub(super) fn place(&mut self, storage: Column, before: Column, part: List) {
        match (before.view, part.len.view) {
            (None, Some(_)) => {
                let lanes = self.lanes(part.len);
                self.write(storage, before, part, lanes)
            }
            _ => self.write(storage, before, part, self.mask),
        }
    }

    /// The same, where what lies outside `lanes` must stay as it is.
    pub(super) fn write(&mut self, storage: Column, before: Column, part: List, lanes: Column) {
        let Some(out) = storage.view else { return };
        let room = self.code.values[out.value].rows as i128 - before.bounds.min;
        if room <= 0 || part.capacity() == 0 {
            return;
        }
        let len = part.len.within(Bounds::at_most(room));
        let rows = self.rows(len);
        if let Some(before) = before.as_constant() {
            return self.code.store(storage.skip(before as usize), part.entries, lanes, rows);
        }
        if before.bounds.count() <= FEW_ROWS as i128 && part.capacity() > 1 {
            // There are few places to try. What is written past the end of the part does no harm.
            for place in before.bounds.min.max(0)..=before.bounds.max {
                let is_here =
                    self.code.binary(Binary::Equal, before, Column::constant(place), Rows::ONE);
                let lanes = self.code.and(lanes, is_here, Rows::ONE);
                self.write(storage, Column::constant(place), part, lanes);
            }
            return;
        }
        let (ordinals, lanes) = (self.ordinals(len), self.lanes(len));
        let indexes = self.code.binary(Binary::Add, before, ordinals, rows);
        self.scatter(Operator::Replace, storage, indexes, lanes, List::new(part.entries, len));
    }

    pub(super) fn scatter(
        &mut self,
        operator: Operator,
        storage: Column,
        indexes: Column,
        lanes: Column,
        values: List,
    ) {
        let Some(out) = storage.view else { return };
        let capacity = self.code.values[out.value].rows.min(indexes.bounds.max as usize);
        let (rows, inside) = (self.rows(values.len), Bounds { min: 0, max: capacity as i128 });
        let indexes = self.code.and(lanes, indexes.within(inside), rows);
        let indexes = self.code.cast(indexes, width_for(inside), rows);
        let values = self.code.cast(values.entries, self.code.width(out), rows);
        // To add to an entry takes one pass over the list, where to read it and write it would take two.
        let entries = self.code.load(storage).view;
        let is_old = |view| {
            let source = self.code.source(view).filter(|source| matches!(source.op, Op::Gather(_)));
            source.is_some_and(|source| {
                [Some(indexes), entries] == [0, 1].map(|it| Some(source.args[it]))
            })
        };
        let sum = self.code.source(values).filter(|it| it.op == Op::Map(Operator::Add, Fused::No));
        let added = sum.filter(|sum| rows.count == 1 && is_old(sum.args[0])).map(|sum| sum.args[1]);
        let (operator, values) = added.map_or((operator, values), |added| (Operator::Add, added));
        self.code.emit(Op::Scatter(capacity, operator), Some(out), vec![indexes, values], rows);
    }

    /// The entries at `indexes`, which lie inside. They may be known to count up from a `first`.
    pub(super) fn entries_at(&mut self, list: List, indexes: List, first: Option<i128>) -> List {
        let inside = Bounds { min: 1, max: list.len.bounds.max };
        let (rows, index) = (self.rows(indexes.len), indexes.entries.within(inside));
        let entries = match (list.entries.view, first, index.as_constant()) {
            _ if inside.count() == 0 => Column::ZERO,
            _ if !list.entries.is_list() => list.entries,
            (_, _, Some(index)) => self.code.entry(list.entries, index as usize - 1),
            (_, Some(first), _) => list.entries.skip(inside.clamp(first) as usize - 1),
            (Some(view), ..) if self.code.as_constants(view).is_some() => {
                let table = self.code.as_constants(view).unwrap_or_default().to_vec();
                self.code.tabulate(
                    index,
                    |index| table[(index as usize - 1).min(table.len() - 1)],
                    rows,
                )
            }
            _ if index.bounds.count() == 2 => {
                let is_first = self.code.binary(
                    Binary::Equal,
                    index,
                    Column::constant(index.bounds.min),
                    rows,
                );
                let [first, second] = [index.bounds.min, index.bounds.max]
                    .map(|it| self.code.row(list.entries, it as usize - 1));
                self.code.select(is_first, first, second, rows)
            }
            _ => {
                let capacity = index.bounds.max as usize;
                let lanes = if capacity > FEW_ROWS { self.lanes(indexes.len) } else { Column::ONE };
                let index = self.code.and(lanes, index, rows);
                let width = width_for(Bounds::only(capacity as i128));
                let args = vec![self.code.cast(index, width, rows), self.code.view(list.entries)];
                let width = self.code.width(args[1]);
                Column::new(
                    self.code.pure(Op::Gather(capacity), args, width, rows),
                    list.entries.bounds,
                )
            }
        };
        List::new(entries, indexes.len)
    }
}
