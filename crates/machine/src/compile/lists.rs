//! Lists, as a row of lanes for each entry.
//!
//! A list is compiled in every form that is cheap to have, and the layout drops those that nothing reads.

use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::Binary;

use super::Compiler;
use super::assembler::{Assembler, Column, Kind, Rows};
use crate::code::Op;

/// With more rows than this, it pays to find out how many of them are in use.
pub const FEW_ROWS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub struct List {
    /// Past its length, a lane holds junk.
    pub entries: Column,
    pub len: Column,
    pub is_sorted: bool,
    /// The same entries before they were sorted. Where only these are read, the sort is dropped.
    pub unordered: Option<Unordered>,
    /// The same entries among others, as they were before a filter. Where only these are read, it is dropped.
    pub marked: Option<Marked>,
    /// The sum, where it was kept on the way. If nothing else is read, the list is never made.
    pub sum: Option<Column>,
    /// The greatest entry, in the same way.
    pub max: Option<Column>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Unordered {
    pub entries: Column,
    /// Two lists with the same number here are out of order in the same way.
    pub order: usize,
}

/// Those entries of a list whose marks are 1, in any order.
#[derive(Clone, Copy, PartialEq)]
pub struct Marked {
    pub entries: Column,
    pub marks: Column,
    pub len: Column,
}

impl From<Column> for List {
    fn from(number: Column) -> Self {
        Self::new(number, Column::ONE)
    }
}

impl List {
    pub const EMPTY: Self = Self::new(Column::ZERO, Column::ZERO);

    pub const fn new(entries: Column, len: Column) -> Self {
        Self { entries, len, is_sorted: false, unordered: None, marked: None, sum: None, max: None }
    }

    pub fn capacity(self) -> usize {
        self.len.bounds.max as usize
    }

    /// Whether it is out of order as the `other` is.
    pub fn matches(self, other: Self) -> bool {
        self.unordered.map(|it| it.order) == other.unordered.map(|it| it.order)
    }

    pub fn in_any_order(self) -> Self {
        let Some(Unordered { entries, .. }) = self.unordered else { return self };
        Self { entries, is_sorted: false, unordered: None, ..self }
    }
}

impl Compiler<'_> {
    /// The rows of a list of length `len`.
    pub(super) fn rows(&mut self, len: Column) -> Rows {
        let count = (len.bounds.max as usize).max(1);
        let limit = len.view.filter(|_| count > FEW_ROWS).map(|len| {
            let args = vec![self.code.cast(self.mask, 1, Rows::ONE), len];
            self.code.pure(Op::Longest, args, 2, Rows::ONE)
        });
        Rows { count, limit }
    }

    /// 1, 2, 3 and so on, for each row of a list of length `len`.
    pub(super) fn ordinals(&mut self, len: Column) -> Column {
        self.code.constants(&Vec::from_iter(1..=len.bounds.max.max(1) as i64))
    }

    /// 1 in each row that holds an entry.
    fn filled(&mut self, len: Column) -> Column {
        let (rows, ordinals) = (self.rows(len), self.ordinals(len));
        self.code.binary(Binary::AtLeast, len, ordinals, rows)
    }

    /// The mask of each row of a list of length `len`.
    pub(super) fn lanes(&mut self, len: Column) -> Column {
        let (rows, filled) = (self.rows(len), self.filled(len));
        self.code.and(self.mask, filled, rows)
    }

    /// The entries of `list`, and `filler` in the rows after them.
    pub(super) fn padded(&mut self, list: List, filler: i128) -> Column {
        let (rows, filled) = (self.rows(list.len), self.filled(list.len));
        self.code.select(filled, list.entries, Column::constant(filler), rows)
    }

    pub(super) fn constant_list(&mut self, entries: &[i64]) -> List {
        List::new(self.code.constants(entries), Column::constant(entries.len() as i128))
    }

    /// Whether it is the same in every trial.
    pub(super) fn is_constant(&self, list: List) -> bool {
        let is_known = |view| self.code.as_constants(view).is_some();
        list.len.view.is_none() && list.entries.view.is_none_or(is_known)
    }

    pub(super) fn constant_entries(&self, list: List) -> Option<Vec<i64>> {
        let entry = |row| Some(self.code.row(list.entries, row).as_constant()? as i64);
        (0..list.len.as_constant()? as usize).map(entry).collect()
    }

    pub(super) fn scratch_list(&mut self, bounds: Bounds, capacity: i128) -> Column {
        self.code.storage(Kind::Scratch, bounds, capacity as usize)
    }

    pub(super) fn choose(&mut self, test: Column, a: List, b: List) -> List {
        let len = self.code.select(test, a.len, b.len, Rows::ONE);
        if a == b {
            return a;
        }
        let chosen = self.in_both_orders(&[a, b], |compiler, sides| {
            let entries = match (a.capacity(), b.capacity()) {
                (0, _) => sides[1].entries,
                (_, 0) => sides[0].entries,
                _ => {
                    let rows = compiler.rows(len);
                    compiler.code.select(test, sides[0].entries, sides[1].entries, rows)
                }
            };
            List::new(entries, len)
        });
        let marked = a.marked.or(b.marked).map(|other| {
            let [a, b] = [a, b].map(|side| match side.marked {
                Some(marked) => marked,
                None if side.capacity() == 0 => Marked { marks: Column::ZERO, ..other },
                None => Marked {
                    entries: side.in_any_order().entries,
                    marks: Column::ONE,
                    len: side.len,
                },
            });
            let len = self.code.select(test, a.len, b.len, Rows::ONE);
            let rows = self.rows(len);
            let entries = self.code.select(test, a.entries, b.entries, rows);
            Marked { entries, marks: self.code.select(test, a.marks, b.marks, rows), len }
        });
        List { marked, ..chosen }
    }

    /// What `make` gives for these `lists`, and for the same as they were before any sort.
    pub(super) fn in_both_orders(
        &mut self,
        lists: &[List],
        make: impl Fn(&mut Self, &[List]) -> List,
    ) -> List {
        let made = make(self, lists);
        if lists.iter().all(|list| list.unordered.is_none()) {
            return made;
        }
        let other = make(self, &Vec::from_iter(lists.iter().map(|list| list.in_any_order())));
        List { entries: made.entries, unordered: Some(self.unordered(other.entries)), ..other }
    }

    pub(super) fn unordered(&mut self, entries: Column) -> Unordered {
        self.orders += 1;
        Unordered { entries, order: self.orders }
    }

    /// The same `function` of each entry, in every form that `list` has.
    pub(super) fn map_entries(
        &mut self,
        list: List,
        function: impl Fn(&mut Assembler, Column, Rows) -> Column,
    ) -> List {
        let mut map = |entries, len| {
            let rows = self.rows(len);
            function(&mut self.code, entries, rows)
        };
        List {
            unordered: list
                .unordered
                .map(|it| Unordered { entries: map(it.entries, list.len), ..it }),
            marked: list.marked.map(|it| Marked { entries: map(it.entries, it.len), ..it }),
            ..List::new(map(list.entries, list.len), list.len)
        }
    }
}
