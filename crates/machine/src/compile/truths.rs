//! A long list of truths that is set an entry at a time keeps seven entries in each byte of its home.
//!
//! The first entries have the lowest bit of each row, the next ones the second bit, and so on.

use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::Binary;

use super::Compiler;
use super::arithmetic::MAX_TABULATED;
use super::assembler::{Column, Kind, Rows, TRUTH, View};
use super::lists::{FEW_ROWS, List};
use crate::code::Operator;

pub const BITS: usize = 7;
const BYTE: Bounds = Bounds { min: 0, max: (1 << BITS) - 1 };

#[derive(Clone, Copy)]
pub struct Packed {
    bytes: Column,
    rows: usize,
}

/// An entry that has been read, by the trials of a `mask`.
#[derive(Clone, Copy)]
pub struct Tested {
    /// The load of the home, and the index.
    at: [Option<View>; 2],
    mask: Column,
    truth: Column,
    row: Column,
    bit: Column,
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
        let [row, byte, bit] = self.locate(home, index);
        let bits = self.bit_and(byte, bit, Rows::ONE);
        let (truth, at) =
            (self.code.truth(bits, Rows::ONE), [self.code.load(home.bytes).view, index.view]);
        self.tested = Some(Tested { at, mask: self.mask, truth, row, bit });
        truth
    }

    /// The last test, if it was of this entry, and the trials here are just those for which it was 0.
    fn found_unset(&mut self, home: Packed, index: Column) -> Option<Tested> {
        let at = [self.code.load(home.bytes).view, Some(index.view?)];
        let Tested { mask, truth, .. } = self.tested.filter(|tested| tested.at == at)?;
        let is_unset = self.code.not(truth, Rows::ONE);
        let ways = [
            self.code.and(mask, is_unset, Rows::ONE),
            self.code.select(truth, Column::ZERO, mask, Rows::ONE),
        ];
        self.tested.filter(|_| ways.contains(&self.mask))
    }

    pub(super) fn set_truth(&mut self, home: Packed, index: Column, truth: Column) {
        let [row, byte, bit] = self.locate(home, index);
        if truth == Column::ONE {
            // It is no change to set it where it was set, and the test and the set are then one pass.
            let tested = self.found_unset(home, index);
            let (mask, row, bit) =
                tested.map_or((self.mask, row, bit), |it| (it.mask, it.row, it.bit));
            return self.scatter(Operator::BitOr, home.bytes, row, mask, bit.into());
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
        // Few rows need no mask to be read, but with one the index is that of a set.
        let named = match row.view {
            Some(_) if home.rows <= FEW_ROWS => {
                self.code.and(self.mask, row, Rows::ONE).within(row.bounds)
            }
            _ => row,
        };
        [row, self.entries_at(bytes, named.into(), None).entries, bit]
    }

    fn bit_and(&mut self, bytes: Column, bits: Column, rows: Rows) -> Column {
        Column::new(self.code.map(Operator::BitAnd, [bytes, bits], 1, rows), BYTE)
    }
}
