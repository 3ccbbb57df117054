//! A long list of truths that is set an entry at a time keeps seven entries in each byte of its home.
//!
//! The first entries have the lowest bit of each row, the next ones the second bit, and so on.

use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::Binary;

use super::Compiler;
use super::arithmetic::MAX_TABULATED;
use super::assembler::{Column, Kind, Rows, TRUTH};
use super::lists::List;
use crate::code::Operator;

pub const BITS: usize = 7;
const BYTE: Bounds = Bounds { min: 0, max: (1 << BITS) - 1 };

#[derive(Clone, Copy)]
pub struct Packed {
    bytes: Column,
    rows: usize,
}

impl Packed {
    fn all(self) -> Rows {
        Rows { count: self.rows, limit: None }
    }
}

impl Compiler<'_> {
    pub(super) fn packed(&mut self, capacity: usize) -> Packed {
        let rows = capacity.div_ceil(BITS);
        Packed { bytes: self.code.storage(Kind::Home, BYTE, rows), rows }
    }

    pub(super) fn pack(&mut self, home: Packed, truths: List) {
        let (mut bytes, rows) = (Column::ZERO, home.all());
        for bit in 0..truths.capacity().div_ceil(home.rows) {
            let bits = self.code.and(
                truths.entries.skip(bit * home.rows),
                Column::constant(1 << bit),
                rows,
            );
            bytes = self.code.binary(Binary::Add, bytes, bits, rows);
        }
        self.code.store(home.bytes, bytes, self.mask, rows);
    }

    /// These instructions are dropped where only single entries are read.
    pub(super) fn unpack(&mut self, home: Packed) -> Column {
        let (bytes, rows) = (self.code.load(home.bytes), home.all());
        let truths = self.scratch_list(TRUTH, (BITS * home.rows) as i128);
        for bit in 0..BITS {
            let bits = self.bit_and(bytes, Column::constant(1 << bit), rows);
            let is_set = self.code.truth(bits, rows);
            self.code.store(truths.skip(bit * home.rows), is_set, Column::ONE, rows);
        }
        truths
    }

    pub(super) fn truth_at(&mut self, home: Packed, index: Column) -> Column {
        let [_, byte, bit] = self.locate(home, index);
        let bits = self.bit_and(byte, bit, Rows::ONE);
        self.code.truth(bits, Rows::ONE)
    }

    pub(super) fn set_truth(&mut self, home: Packed, index: Column, truth: Column) {
        let [row, byte, bit] = self.locate(home, index);
        if truth == Column::ONE {
            return self.scatter(Operator::BitOr, home.bytes, row, self.mask, bit.into());
        }
        let (old, new) = (self.bit_and(byte, bit, Rows::ONE), self.code.and(truth, bit, Rows::ONE));
        let others = self.code.subtract(byte, old).within(BYTE);
        let byte = self.code.map(Operator::Add, [others, new], 1, Rows::ONE);
        let before = self.code.subtract(row, Column::ONE);
        self.place(home.bytes, before, Column::new(byte, BYTE).into());
    }

    /// The row of an entry, from 1, the byte that is there, and the entry's bit in it.
    fn locate(&mut self, home: Packed, index: Column) -> [Column; 3] {
        let rows = home.rows as i128;
        let bit_of = |plane: i128| 1 << plane.clamp(0, BITS as i128 - 1);
        let [row, bit] = if index.bounds.count() <= MAX_TABULATED {
            let row = self.code.tabulate(index, |index| ((index - 1) % rows + 1) as i64, Rows::ONE);
            [row, self.code.tabulate(index, |index| bit_of((index - 1) / rows), Rows::ONE)]
        } else {
            let before = self.code.subtract(index, Column::ONE);
            let [plane, row] = [Binary::Divide, Binary::Remainder]
                .map(|it| self.code.binary(it, before, Column::constant(rows), Rows::ONE));
            [self.code.add(row, Column::ONE), self.code.tabulate(plane, bit_of, Rows::ONE)]
        };
        let bytes = List::new(self.code.load(home.bytes), Column::constant(rows));
        [row, self.entries_at(bytes, row.into(), None).entries, bit]
    }

    fn bit_and(&mut self, bytes: Column, bits: Column, rows: Rows) -> Column {
        Column::new(self.code.map(Operator::BitAnd, [bytes, bits], 1, rows), BYTE)
    }
}
