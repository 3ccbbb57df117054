//! Collects instructions on values that have no registers yet.
//!
//! Most values are written once, so an instruction that is asked for twice is made once. The others
//! are read through a copy, which the layout drops wherever the original has not changed.

use std::sync::Arc;

use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::Site;
use rustc_hash::FxHashMap;

use crate::code::{self, Loop, Op, Pace, Tables, width_for};

pub type Instruction = code::Instruction<View>;
pub type Rows = code::Rows<View>;

pub const TRUTH: Bounds = Bounds { min: 0, max: 1 };

/// One row of a value, or its rows from that one on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct View {
    pub value: usize,
    pub row: usize,
    pub is_list: bool,
}

pub struct Value {
    pub width: usize,
    pub rows: usize,
    pub kind: Kind,
}

#[derive(PartialEq)]
pub enum Kind {
    /// The instruction at this position gives it.
    Result(usize),
    /// It is written in place, within one sweep.
    Scratch,
    /// It is written in place, and lasts from sweep to sweep.
    Home,
    Constant(Arc<[i64]>),
}

/// A number in each lane, or the entries of a list. Its bounds hold in the lanes that will read it.
#[derive(Clone, Copy, PartialEq)]
pub struct Column {
    pub bounds: Bounds,
    /// There is none where the bounds hold one number.
    pub view: Option<View>,
}

pub struct Skip {
    index: usize,
    /// The values that came before.
    values: usize,
}

#[derive(Default)]
pub struct Assembler {
    pub instructions: Vec<Instruction>,
    pub values: Vec<Value>,
    pub tables: Tables,
    /// What may be used again, by its instruction and its width.
    results: FxHashMap<(Instruction, usize), View>,
    /// The copy of each value that has not been written since.
    copies: FxHashMap<usize, usize>,
    constants: FxHashMap<(Arc<[i64]>, usize), usize>,
    open_loop: Option<usize>,
}

impl Column {
    pub const ZERO: Self = Self::constant(0);
    pub const ONE: Self = Self::constant(1);

    pub const fn constant(number: i128) -> Self {
        Self { bounds: Bounds { min: number, max: number }, view: None }
    }

    pub fn new(view: View, bounds: Bounds) -> Self {
        Self { bounds, view: (bounds.count() > 1).then_some(view) }
    }

    pub fn as_constant(self) -> Option<i128> {
        self.view.is_none().then_some(self.bounds.min)
    }

    pub fn is_list(self) -> bool {
        self.view.is_some_and(|view| view.is_list)
    }

    pub fn is_within(self, bounds: Bounds) -> bool {
        self.bounds.and(bounds) == self.bounds
    }

    /// The same numbers, which are known to lie within `bounds`. Where they cannot, no trial comes.
    pub fn within(self, bounds: Bounds) -> Self {
        match (self.view, self.bounds.and(bounds)) {
            (Some(view), both) if both.count() > 0 => Self::new(view, both),
            _ => Self::constant(self.bounds.min.min(bounds.max).max(bounds.min)),
        }
    }

    /// Its rows from this one on.
    pub fn skip(self, rows: usize) -> Self {
        let skip = |view: View| View { row: view.row + rows * usize::from(view.is_list), ..view };
        Self { view: self.view.map(skip), ..self }
    }
}

impl Assembler {
    pub fn value(&mut self, kind: Kind, width: usize, rows: usize) -> View {
        self.values.push(Value { width, rows: rows.max(1), kind });
        View { value: self.values.len() - 1, row: 0, is_list: rows > 1 }
    }

    /// A value that is written in place.
    pub fn storage(&mut self, kind: Kind, bounds: Bounds, rows: usize) -> Column {
        Column::new(self.value(kind, width_for(bounds), rows), bounds)
    }

    pub fn width(&self, view: View) -> usize {
        self.values[view.value].width
    }

    pub fn constants(&mut self, entries: &[i64]) -> Column {
        let bounds = entries.iter().map(|&entry| Bounds::only(entry.into())).reduce(Bounds::hull);
        let bounds = bounds.unwrap_or(Bounds::only(0));
        Column::new(self.constant_view(entries.into(), width_for(bounds)), bounds)
    }

    fn constant_view(&mut self, entries: Arc<[i64]>, width: usize) -> View {
        let (rows, key) = (entries.len(), (entries.clone(), width));
        let value = self.constants.get(&key).copied();
        let value = value.unwrap_or_else(|| self.value(Kind::Constant(entries), width, rows).value);
        self.constants.insert(key, value);
        View { value, row: 0, is_list: rows > 1 }
    }

    /// The rows of `view` from its first, if they are constants.
    pub fn as_constants(&self, view: View) -> Option<&[i64]> {
        let Kind::Constant(entries) = &self.values[view.value].kind else { return None };
        entries.get(view.row..).filter(|entries| !entries.is_empty())
    }

    /// The number in one row of a list.
    pub fn row(&self, list: Column, row: usize) -> Column {
        let Some(view) = list.skip(row).view else { return list };
        match self.as_constants(view) {
            Some(entries) => Column::constant(entries[0].into()),
            None => Column::new(View { is_list: false, ..view }, list.bounds),
        }
    }

    /// The instruction that gives `view`, if that is all of a result.
    pub fn source(&self, view: View) -> Option<&Instruction> {
        let Value { kind: Kind::Result(position), rows, .. } = self.values[view.value] else {
            return None;
        };
        (view.row == 0 && view.is_list == (rows > 1)).then(|| &self.instructions[position])
    }

    /// `column` in lanes of this `width`. Narrower lanes keep the low bytes.
    pub fn cast(&mut self, column: Column, width: usize, rows: Rows) -> View {
        let Some(view) = column.view else {
            return self.constant_view([column.bounds.min as i64].into(), width);
        };
        if self.width(view) == width {
            return view;
        } else if let Some(entries) = self.as_constants(view) {
            return self.constant_view(entries.into(), width);
        } else if let Some(Instruction { op: Op::Copy, args, .. }) = self.source(view)
            && self.width(args[0]) < self.width(view)
        {
            return self.cast(Column::new(args[0], column.bounds), width, rows);
        }
        self.pure(Op::Copy, vec![view], width, rows)
    }

    /// `column` in whatever lanes it has.
    pub fn view(&mut self, column: Column) -> View {
        column.view.unwrap_or_else(|| self.cast(column, width_for(column.bounds), Rows::ONE))
    }

    /// The result of an instruction that has no effect, and works row by row.
    pub fn pure(&mut self, op: Op, args: Vec<View>, width: usize, rows: Rows) -> View {
        let varying = if let Op::Gather(_) = op { &args[..1] } else { &args[..] };
        let rows = if varying.iter().any(|arg| arg.is_list) { rows } else { Rows::ONE };
        let key = (Instruction { op, out: None, args, rows, evidence: Vec::new() }, width);
        if let Some(&view) = self.results.get(&key) {
            return view;
        }
        let count = if let Op::Reduce(_) | Op::Count(_) = op { 1 } else { rows.count };
        let view = self.value(Kind::Result(self.instructions.len()), width, count);
        self.instructions.push(Instruction { out: Some(view), ..key.0.clone() });
        self.results.insert(key, view);
        view
    }

    /// Adds an instruction that has an effect, or writes `out` in place.
    pub fn emit(&mut self, op: Op, out: Option<View>, args: Vec<View>, rows: Rows) {
        out.inspect(|out| _ = self.copies.remove(&out.value));
        self.instructions.push(Instruction { op, out, args, rows, evidence: Vec::new() });
    }

    /// What `storage` holds now.
    pub fn load(&mut self, storage: Column) -> Column {
        let Some(view) = storage.view else { return storage };
        let value = self.copies.get(&view.value).copied().unwrap_or_else(|| {
            let Value { width, rows, .. } = self.values[view.value];
            let copy = self.value(Kind::Result(self.instructions.len()), width, rows);
            let whole = View { value: view.value, ..copy };
            self.emit(Op::Copy, Some(copy), vec![whole], Rows { count: rows, limit: None });
            copy.value
        });
        self.copies.insert(view.value, value);
        Column::new(View { value, ..view }, storage.bounds)
    }

    /// The same as `row`, but it keeps no copy of a whole list alive.
    pub fn entry(&mut self, list: Column, row: usize) -> Column {
        let entry = self.row(list, row);
        let loaded = entry.view.zip(
            self.copies.iter().find(|(_, copy)| entry.view.is_some_and(|it| it.value == **copy)),
        );
        let Some((view, (&value, _))) = loaded else { return entry };
        let copy = self.value(Kind::Result(self.instructions.len()), self.width(view), 1);
        self.emit(Op::Copy, Some(copy), vec![View { value, ..view }], Rows::ONE);
        Column::new(copy, entry.bounds)
    }

    /// The result of an instruction that draws a number.
    pub fn draw(&mut self, op: Op, args: Vec<View>, width: usize) -> View {
        let out = self.value(Kind::Result(self.instructions.len()), width, 1);
        self.emit(op, Some(out), args, Rows::ONE);
        out
    }

    /// Writes `value`, which fits, into the lanes of `mask`.
    pub fn store(&mut self, storage: Column, value: Column, mask: Column, rows: Rows) {
        let Some(out) = storage.view.filter(|_| mask != Column::ZERO) else { return };
        let value = self.cast(value, self.width(out), rows);
        if mask == Column::ONE {
            return self.emit(Op::Copy, Some(out), vec![value], rows);
        }
        let mask = self.cast(mask, 1, rows);
        self.emit(Op::Select, Some(out), vec![mask, value, out], rows);
    }

    /// Starts some code that is passed over if no trial is in `mask`.
    pub fn skip(&mut self, mask: Column) -> Skip {
        let (index, args) = (self.tables.resumes.len(), vec![self.cast(mask, 1, Rows::ONE)]);
        self.tables.resumes.push(0);
        self.emit(Op::Skip(index), None, args, Rows::ONE);
        Skip { index, values: self.values.len() }
    }

    /// Ends it. What it has worked out holds only for its own trials.
    pub fn resume(&mut self, skip: Skip) {
        self.emit(Op::Resume(skip.index), None, Vec::new(), Rows::ONE);
        self.results.retain(|_, result| result.value < skip.values);
        self.copies.retain(|_, copy| *copy < skip.values);
    }

    /// Starts a loop, whose trials are those that are `ready` for a turn and those in the loops inside.
    pub fn enter(&mut self, ready: View, pace: Pace) {
        let index = self.tables.loops.len();
        self.tables.loops.push(Loop { pace, parent: self.open_loop, ..Loop::default() });
        self.open_loop = Some(index);
        self.jump(Op::Enter(index), None, ready);
    }

    pub fn again(&mut self, ready: View, age: Option<View>, at: Site) {
        let (index, last) = (self.open_loop.expect("an open loop"), self.tables.loops.len() - 1);
        let repeat = &mut self.tables.loops[index];
        (repeat.last_inner, repeat.at, self.open_loop) = (last, at, repeat.parent);
        self.jump(Op::Again(index), age, ready);
    }

    fn jump(&mut self, op: Op, out: Option<View>, ready: View) {
        self.emit(op, out, vec![ready], Rows::ONE);
        self.results.clear();
        self.copies.clear();
    }
}
