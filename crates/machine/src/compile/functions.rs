//! The functions of whole lists.

use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::{Binary, Expr};
use oddsworks_language::limits::MAX_ENTRIES;

use super::Compiler;
use super::arithmetic::any_value;
use super::assembler::{Assembler, Column, Rows, TRUTH};
use super::lists::{FEW_ROWS, List, Marked};
use crate::code::{Fused, Op, Operator, width_for};

impl Compiler<'_> {
    /// The sum, the greatest or the least of `list`.
    pub(super) fn reduce(&mut self, operator: Operator, list: List) -> Column {
        let each = list.entries.bounds;
        let known = match operator {
            Operator::Add => list.sum.or_else(|| self.count_comparisons(list)),
            Operator::Max => list.max,
            _ => None,
        };
        if let Some(known) = known {
            return known;
        }
        let (filler, bounds) = match operator {
            Operator::Add if !list.entries.is_list() => {
                return self.code.multiply(list.entries, list.len);
            }
            _ if !list.entries.is_list() => return list.entries,
            Operator::Add => (0, each.product(list.len.bounds)),
            Operator::Max => (each.min, each),
            _ => (each.max, each),
        };
        if let Some(Marked { entries, marks, len }) = list.marked {
            let rows = self.rows(len);
            let entries =
                self.code.select(marks, entries.within(each), Column::constant(filler), rows);
            return self.reduce(operator, List::new(entries, len)).within(bounds);
        }
        let (rows, entries) = (self.rows(list.len), self.padded(list, filler));
        if !entries.is_list() {
            return entries;
        }
        let width = width_for(bounds.hull(entries.bounds));
        let args = vec![self.code.cast(entries, width, rows)];
        Column::new(self.code.pure(Op::Reduce(operator), args, width, rows), bounds)
    }

    /// The sum of `truths` in one instruction, where they compare a list with a number.
    fn count_comparisons(&mut self, truths: List) -> Option<Column> {
        let source =
            self.code.source(truths.marked.map_or(truths.entries, |it| it.entries).view?)?;
        let (Op::Map(operator, _), &[a, b]) = (source.op, &source.args[..]) else { return None };
        let len = truths.marked.map_or(truths.len, |it| it.len);
        let width = self.code.width(a);
        let (operator, is_opposite) = match operator {
            _ if width < width_for(len.bounds) || a.is_list == b.is_list => return None,
            Operator::Equal | Operator::Unequal => (Operator::Equal, operator == Operator::Unequal),
            Operator::Above | Operator::AtLeast if a.is_list => (operator, false),
            Operator::Above => (Operator::AtLeast, true),
            Operator::AtLeast => (Operator::Above, true),
            _ => return None,
        };
        let (rows, [mut list, number]) = (self.rows(len), if a.is_list { [a, b] } else { [b, a] });
        if let Some(Marked { marks, .. }) = truths.marked {
            // The least that a lane holds passes none of these comparisons with a greater number.
            let lane = Bounds { min: -1 << (8 * width - 1), max: 0 };
            self.code.as_constants(number).filter(|it| i128::from(it[0]) > lane.min)?;
            list = self
                .code
                .select(marks, Column::new(list, lane), Column::constant(lane.min), rows)
                .view?;
        }
        let args = vec![list, number, self.code.cast(len, width, Rows::ONE)];
        let bounds = Bounds { min: 0, max: truths.len.bounds.max };
        let count = Column::new(self.code.pure(Op::Count(operator), args, width, rows), bounds);
        Some(if is_opposite { self.code.subtract(truths.len, count).within(bounds) } else { count })
    }

    pub(super) fn count(&mut self, list: List) -> Column {
        let truths = if list.entries.is_within(TRUTH) {
            list
        } else {
            self.map_entries(list, Assembler::truth)
        };
        self.reduce(Operator::Add, truths)
    }

    pub(super) fn sort(&mut self, list: List) -> List {
        if list.is_sorted || !list.entries.is_list() {
            return list;
        }
        let list = list.in_any_order();
        let (rows, padded) = (self.rows(list.len), self.padded(list, list.entries.bounds.min));
        let sorted = self.scratch_list(list.entries.bounds, list.len.bounds.max);
        self.code.store(sorted, padded, Column::ONE, rows);
        self.code.emit(Op::Sort, sorted.view, Vec::new(), rows);
        List {
            entries: sorted,
            is_sorted: true,
            unordered: Some(self.unordered(list.entries)),
            ..list
        }
    }

    /// A list of `first`, and then for each of `marks`: the entry before plus 1 where it is 1, and else
    /// `otherwise`, or the entry before if there is no such thing.
    fn running(&mut self, marks: List, first: i128, otherwise: Option<Column>) -> Column {
        let most = marks.len.bounds.max.max(1);
        let counts = self.scratch_list(Bounds { min: 0, max: first + most }, most + 1);
        self.code.store(counts, Column::constant(first), Column::ONE, Rows::ONE);
        let (rows, before) = (self.rows(marks.len), self.code.view(counts));
        let width = self.code.width(before);
        let args = vec![
            before,
            self.code.cast(Column::ONE, width, rows),
            self.code.cast(marks.entries, 1, rows),
            self.code.cast(otherwise.unwrap_or(counts), width, rows),
        ];
        self.code.emit(Op::Map(Operator::Add, Fused::Then), counts.skip(1).view, args, rows);
        counts
    }

    pub(super) fn filter(&mut self, list: List, tests: Column) -> List {
        let rows = self.rows(list.len);
        let marks = List::new(self.code.truth(tests, rows), list.len);
        let len = self.count(marks);
        if !list.entries.is_list() || list.capacity() < 2 {
            return List::new(list.entries, len);
        }
        let entries = self.scratch_list(list.entries.bounds, list.len.bounds.max);
        let marked = Some(Marked { entries: list.entries, marks: marks.entries, len: list.len });
        let filtered = List { marked, ..List::new(entries, len) };
        if rows.count <= FEW_ROWS {
            // From the last entry to the first, those after one that goes move up.
            self.code.store(entries, list.entries, Column::ONE, rows);
            for row in (0..rows.count - 1).rev() {
                let (stays, rest) = (self.code.row(marks.entries, row), entries.skip(row));
                let args = vec![
                    self.code.cast(stays, 1, Rows::ONE),
                    self.code.view(rest),
                    self.code.view(rest.skip(1)),
                ];
                self.code.emit(
                    Op::Select,
                    rest.view,
                    args,
                    Rows { count: rows.count - 1 - row, limit: None },
                );
            }
            return filtered;
        }
        let indexes = self.running(marks, 0, None).skip(1);
        let lanes = self.lanes(list.len);
        let lanes = self.code.and(lanes, marks.entries, rows);
        self.scatter(Operator::Replace, entries, indexes, lanes, list);
        filtered
    }

    pub(super) fn sets(&mut self, list: List) -> List {
        let (sorted, rows, ordinals) =
            (self.sort(list), self.rows(list.len), self.ordinals(list.len));
        let has_next = self.code.binary(Binary::Above, sorted.len, ordinals, rows);
        let is_same = self.code.binary(Binary::Equal, sorted.entries, sorted.entries.skip(1), rows);
        let goes_on = self.code.and(has_next, is_same, rows);
        // How many are alike up to each.
        let alike = self.running(List::new(goes_on, sorted.len), 1, Some(Column::ONE));
        let alike = alike.within(Bounds { min: 1, max: sorted.len.bounds.max.max(1) });
        let sizes = List::new(self.code.select(goes_on, Column::ZERO, alike, rows), list.len);
        let len = self.count(sizes).within(Bounds::at_least(list.len.bounds.min.min(1)));
        let max = self.reduce(Operator::Max, List::new(alike, list.len));
        List { max: Some(max), ..List::new(self.sort(sizes).entries, len) }
    }

    /// For each that is taken and is there, the entries from the first like it on move up.
    pub(super) fn without(&mut self, list: List, taken: List, of_taken: &Expr) -> List {
        let (sorted, rows) = (self.sort(list), self.rows(list.len));
        let entries = self.scratch_list(sorted.entries.bounds, list.len.bounds.max);
        let len = self.scratch_list(Bounds { min: 0, ..list.len.bounds }, 1);
        self.code.store(entries, sorted.entries, Column::ONE, rows);
        self.code.store(len, list.len, Column::ONE, Rows::ONE);
        let turns = if of_taken.is_list() { self.most(of_taken) } else { 1 };
        self.times(taken.len, turns, of_taken, |compiler, turn| {
            let index = compiler.code.add(turn, Column::ONE);
            let entry = compiler.entries_at(taken.in_any_order(), index.into(), None).entries;
            let (so_far, before) = (compiler.code.load(entries), compiler.code.load(len));
            let is_same = compiler.code.binary(Binary::Equal, so_far, entry, rows);
            let alike = compiler.count(List::new(is_same, before));
            let code = &mut compiler.code;
            let is_there = code.truth(alike, Rows::ONE);
            let lanes = code.and(compiler.mask, is_there, Rows::ONE);
            let is_after = code.binary(Binary::AtLeast, entry, so_far, rows);
            let (moves, after) = (code.and(lanes, is_after, rows), code.subtract(before, lanes));
            code.store(entries, so_far.skip(1), moves, rows);
            code.store(len, after, Column::ONE, Rows::ONE);
        });
        List { is_sorted: true, ..List::new(entries, len) }
    }

    /// What `draw` gives, `count` times in each trial. See `times` for `most` and `item`.
    pub(super) fn collect(
        &mut self,
        count: Column,
        most: i128,
        item: &Expr,
        mut draw: impl FnMut(&mut Self) -> Column,
    ) -> List {
        // The lanes must be as wide as the entries, which are known once one has been compiled.
        let mut storage = None;
        self.times(count, most.min(MAX_ENTRIES as i128), item, |compiler, turn| {
            let entry = draw(compiler);
            let each = entry.bounds.and(any_value(item.is_double));
            let sums = each.hull(Bounds::only(0)).times(count.bounds.max as usize);
            let [entries, sum] = *storage.get_or_insert_with(|| {
                [compiler.scratch_list(each, count.bounds.max), compiler.scratch_list(sums, 1)]
            });
            compiler.write(entries, turn, entry.into(), Column::ONE);
            let code = &mut compiler.code;
            let (is_later, so_far) = (code.truth(turn, Rows::ONE), code.load(sum));
            let so_far = code.and(is_later, so_far, Rows::ONE);
            let more = code.map(Operator::Add, [so_far, entry], width_for(sum.bounds), Rows::ONE);
            code.store(sum, Column::new(more, sum.bounds), compiler.mask, Rows::ONE);
        });
        let ([entries, sum], has_any) =
            (storage.unwrap_or([Column::ZERO; 2]), self.code.truth(count, Rows::ONE));
        let sum =
            self.code.and(has_any, sum, Rows::ONE).within(entries.bounds.product(count.bounds));
        List { sum: Some(sum), ..List::new(entries, count) }
    }
}
