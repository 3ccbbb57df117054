//! Operators on columns, each in the narrowest lanes that its bounds allow. Nothing here checks for faults.

use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::doubles::FINITE;
use oddsworks_language::ir::{Binary, Site};
use oddsworks_language::limits::MAX_VALUE;

use super::assembler::{Assembler, Column, Instruction, Rows, TRUTH, View};
use crate::code::{Fused, LookUp, Op, Operator, width_for};

/// A slow operator on a number with this many values at most becomes a table.
pub const MAX_TABULATED: i128 = 128;
/// A larger table is faster lane by lane than by shuffles.
const MAX_SHUFFLED_BYTES: usize = 512;
pub const ANY_VALUE: Bounds = Bounds { min: -MAX_VALUE as i128, max: MAX_VALUE as i128 };

/// All that a whole number or a double can be.
pub fn any_value(is_double: bool) -> Bounds {
    if is_double { FINITE } else { ANY_VALUE }
}

impl Assembler {
    /// A result that is a fault lies past the limit of values, but for a division by zero.
    pub fn binary(&mut self, binary: Binary, a: Column, b: Column, rows: Rows) -> Column {
        let apply = |a: i128, b: i128| {
            let fault = if binary == Binary::Power { MAX_VALUE + 1 } else { 0 };
            binary.apply(a as i64, b as i64, Site::default()).unwrap_or(fault)
        };
        let bounds = binary.bounds(a.bounds, b.bounds);
        if bounds.count() > 1
            && let Some(simpler) = self.regrouped(binary, a, b, rows)
        {
            return simpler.within(bounds);
        }
        let is_slow = matches!(binary, Binary::Divide | Binary::Remainder | Binary::Power);
        let is_same = a.view.is_some() && a.view == b.view;
        let operator = match (binary, a.as_constant(), b.as_constant()) {
            (Binary::Remainder | Binary::Power, Some(a), Some(b)) => {
                return Column::constant(apply(a, b).into());
            }
            _ if bounds.count() == 1 && binary != Binary::Power => {
                return Column::constant(bounds.min.clamp(i64::MIN.into(), i64::MAX.into()));
            }
            (Binary::Add | Binary::Subtract, _, Some(0)) => return a,
            (Binary::Multiply | Binary::Divide, _, Some(1)) => return a,
            (Binary::Add, Some(0), _) | (Binary::Multiply, Some(1), _) => return b,
            (Binary::Subtract | Binary::Above, ..) if is_same => return Column::ZERO,
            (Binary::AtLeast | Binary::Equal, ..) if is_same => return Column::ONE,
            (Binary::Max, ..) if a.bounds.min >= b.bounds.max => return a,
            (Binary::Max, ..) if b.bounds.min >= a.bounds.max => return b,
            (Binary::Min, ..) if a.bounds.max <= b.bounds.min => return a,
            (Binary::Min, ..) if b.bounds.max <= a.bounds.min => return b,
            (Binary::Equal, _, Some(0)) if a.bounds == TRUTH => return self.not(a, rows),
            (Binary::Multiply, ..) if a.bounds == TRUTH => return self.and(a, b, rows),
            (Binary::Multiply, ..) if b.bounds == TRUTH => return self.and(b, a, rows),
            (Binary::Power, _, Some(2)) => {
                return self.binary(Binary::Multiply, a, a, rows).within(bounds);
            }
            (_, _, Some(b)) if is_slow && a.bounds.count() <= MAX_TABULATED => {
                return self.tabulate(a, |a| apply(a, b), rows);
            }
            (_, Some(a), _) if is_slow && b.bounds.count() <= MAX_TABULATED => {
                return self.tabulate(b, |b| apply(a, b), rows);
            }
            (Binary::Divide, _, Some(b @ 2..))
                if a.is_within(Bounds { min: 0, max: (1 << 16) / b - 1 }) =>
            {
                // The reciprocal is rounded up, by too little to matter to so small a number.
                let operands = [a, Column::constant(0xffff / b + 1)];
                return Column::new(self.map(Operator::MultiplyHigh, operands, 2, rows), bounds);
            }
            (Binary::Remainder, ..) => {
                // Only the low bytes of the product matter.
                let quotient = self.binary(Binary::Divide, a, b, rows);
                let width = width_for(bounds);
                let product = self.map(Operator::Multiply, [quotient, b], width, rows);
                let operands = [a, Column::new(product, Bounds::ALL)];
                return Column::new(self.map(Operator::Subtract, operands, width, rows), bounds);
            }
            (Binary::Power, ..) => Operator::CheckedPower,
            (Binary::Multiply, ..) if bounds.magnitude() > i64::MAX.into() => {
                Operator::CheckedMultiply
            }
            (Binary::Multiply, ..) => Operator::Multiply,
            (Binary::Add, ..) => Operator::Add,
            (Binary::Subtract, ..) => Operator::Subtract,
            (Binary::Divide, ..) => Operator::Divide,
            (Binary::Max, ..) => Operator::Max,
            (Binary::Min, ..) => Operator::Min,
            (Binary::AtLeast, ..) => Operator::AtLeast,
            (Binary::Above, ..) => Operator::Above,
            (Binary::Equal, ..) => Operator::Equal,
        };
        let needed = match operator {
            Operator::Add | Operator::Subtract | Operator::Multiply => bounds,
            Operator::CheckedMultiply | Operator::CheckedPower => {
                let is_safe = bounds.magnitude() <= ANY_VALUE.max && b.bounds.min >= 0;
                let bounds = if is_safe { bounds } else { ANY_VALUE.padded() };
                return Column::new(self.map(operator, [a, b], 8, rows), bounds);
            }
            _ => bounds.hull(a.bounds).hull(b.bounds),
        };
        let width = self.common_width([a, b], needed);
        Column::new(self.map(operator, [a, b], width, rows), bounds)
    }

    /// The same result with a sum taken apart, where that saves an instruction.
    fn regrouped(&mut self, binary: Binary, a: Column, b: Column, rows: Rows) -> Option<Column> {
        let is_relation = matches!(binary, Binary::Above | Binary::AtLeast | Binary::Equal);
        let (binary, a, b) = match (binary, a.as_constant(), b.as_constant()) {
            (Binary::Subtract, None, Some(b)) => (Binary::Add, a, Column::constant(-b)),
            (Binary::Add, Some(_), None) => (Binary::Add, b, a),
            (Binary::Add, None, Some(outer)) => {
                let (x, inner) = self.with_constant(a, Operator::Add)?;
                (Binary::Add, x, Column::constant(inner + outer))
            }
            (Binary::Add, None, None) => match self.with_constant(b, Operator::Subtract)? {
                (x, whole) if x.view == a.view => return Some(Column::constant(whole)),
                (x, 0) => (Binary::Subtract, a, x),
                _ => return None,
            },
            (_, None, Some(b)) if is_relation => {
                let (x, added) = self.with_constant(a, Operator::Add)?;
                (binary, x, Column::constant(b - added))
            }
            (_, Some(a), None) if is_relation => {
                let (x, added) = self.with_constant(b, Operator::Add)?;
                (binary, Column::constant(a - added), x)
            }
            _ => return None,
        };
        Some(self.binary(binary, a, b, rows))
    }

    /// The `x` and the `k` of a `result` that is `x + k`, or `k - x`.
    fn with_constant(&self, result: Column, operator: Operator) -> Option<(Column, i128)> {
        let source =
            self.source(result.view?).filter(|it| it.op == Op::Map(operator, Fused::No))?;
        let is_sum = operator == Operator::Add;
        let [x, k] = [!is_sum, is_sum].map(|second| source.args[usize::from(second)]);
        let k = i128::from(self.as_constants(k).filter(|_| !k.is_list)?[0]);
        let bounds = result.bounds.plus(Bounds::only(-k));
        let bounds = if is_sum { bounds } else { bounds.negated() };
        // Lanes that are too narrow for `x` hold only its low bytes.
        let is_whole = width_for(bounds) <= self.width(x) && bounds.magnitude() <= ANY_VALUE.max;
        is_whole.then(|| (Column::new(x, bounds), k))
    }

    /// Lanes are narrowed only to meet an operand that is narrow already.
    fn common_width(&self, operands: [Column; 2], needed: Bounds) -> usize {
        let widths = operands.iter().filter_map(|operand| Some(self.width(operand.view?)));
        widths.min().unwrap_or(1).max(width_for(needed))
    }

    pub fn map(&mut self, op: Operator, operands: [Column; 2], width: usize, rows: Rows) -> View {
        let args = operands.map(|operand| self.cast(operand, width, rows)).into();
        self.pure(Op::Map(op, Fused::No), args, if op.is_comparison() { 1 } else { width }, rows)
    }

    /// 1 where `column` is not 0.
    pub fn truth(&mut self, column: Column, rows: Rows) -> Column {
        if column.is_within(TRUTH) {
            return column;
        }
        let is_zero = self.binary(Binary::Equal, column, Column::ZERO, rows);
        self.not(is_zero, rows)
    }

    pub fn not(&mut self, truth: Column, rows: Rows) -> Column {
        let Some(view) = truth.view else { return Column::constant(1 - truth.bounds.min) };
        let opposite = self.source(view).and_then(|source| match (source.op, &source.args[..]) {
            (Op::Map(Operator::Above, _), &[a, b]) => Some((Operator::AtLeast, vec![b, a])),
            (Op::Map(Operator::AtLeast, _), &[a, b]) => Some((Operator::Above, vec![b, a])),
            (Op::Map(Operator::Equal, _), &[a, b]) => Some((Operator::Unequal, vec![a, b])),
            (Op::Map(Operator::Unequal, _), &[a, b]) => Some((Operator::Equal, vec![a, b])),
            _ => None,
        });
        let view = match opposite {
            Some((operator, args)) => self.pure(Op::Map(operator, Fused::No), args, 1, rows),
            None => self.map(Operator::Equal, [truth, Column::ZERO], 1, rows),
        };
        Column::new(view, TRUTH)
    }

    /// `value` where `truth` is 1, and otherwise 0. So it is a mask, if `truth` is one and `value` a truth.
    pub fn and(&mut self, truth: Column, value: Column, rows: Rows) -> Column {
        self.select(truth, value, Column::ZERO, rows)
    }

    pub fn select(&mut self, truth: Column, a: Column, b: Column, rows: Rows) -> Column {
        let bounds = a.bounds.hull(b.bounds);
        match (truth.as_constant(), a.as_constant(), b.as_constant()) {
            (Some(0), ..) => return b,
            (Some(_), ..) => return a,
            (_, Some(1), Some(0)) => return truth,
            (_, Some(0), Some(1)) => return self.not(truth, rows),
            _ if a.view == b.view && (a.view.is_some() || a == b) => return Column { bounds, ..a },
            _ => {}
        }
        let width = self.common_width([a, b], bounds);
        let [a, b] = [a, b].map(|side| self.cast(side, width, rows));
        let test = self.cast(truth, 1, rows);
        // A select compares its test with 0 by itself.
        let is_zero = |view: View| self.width(view) == 1 && self.is_constant(view, 0);
        let args = match self.source(test) {
            Some(Instruction { op: Op::Map(Operator::Equal, _), args, .. }) if is_zero(args[1]) => {
                vec![args[0], b, a]
            }
            Some(Instruction { op: Op::Map(Operator::Unequal, _), args, .. })
                if is_zero(args[1]) =>
            {
                vec![args[0], a, b]
            }
            _ => vec![test, a, b],
        };
        Column::new(self.pure(Op::Select, args, width, rows), bounds)
    }

    fn is_constant(&self, view: View, number: i64) -> bool {
        !view.is_list && self.as_constants(view).is_some_and(|entries| entries[0] == number)
    }

    /// Any function of a number that has a few thousand values at most.
    pub fn tabulate(&mut self, x: Column, function: impl Fn(i128) -> i64, rows: Rows) -> Column {
        let Bounds { min, max } = x.bounds;
        let results = Vec::from_iter((min..=max).map(function));
        let bounds = results.iter().map(|&it| Bounds::only(it.into())).reduce(Bounds::hull);
        let bounds = bounds.expect("a number has a value");
        if bounds.count() == 1 {
            return Column::constant(bounds.min);
        } else if results.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])) {
            return self.binary(Binary::Add, x, Column::constant(bounds.min - min), rows);
        }
        // A table that starts at 0 needs no subtraction.
        let size = |first: i128| ((max - first + 1) as usize).next_power_of_two().max(16);
        let first = if (0..=max).contains(&min) && size(0) == size(min) { 0 } else { min };
        let mut table = vec![0; size(first)];
        table[(min - first) as usize..][..results.len()].copy_from_slice(&results);
        let index = self.binary(Binary::Subtract, x, Column::constant(first), rows);
        let width = width_for(bounds);
        let (look_up, index) = if table.len() <= 256 && table.len() * width <= MAX_SHUFFLED_BYTES {
            let bytes = |byte| {
                std::array::from_fn(|index| table.get(index).map_or(0, |it| it.to_le_bytes()[byte]))
            };
            (LookUp::Bytes((0..width).map(bytes).collect(), table.len()), self.cast(index, 1, rows))
        } else {
            (LookUp::Numbers(table), self.cast(index, 2, rows))
        };
        let look_ups = &mut self.tables.look_ups;
        let table = look_ups.iter().position(|known| **known == look_up).unwrap_or_else(|| {
            look_ups.push(look_up.into());
            look_ups.len() - 1
        });
        Column::new(self.pure(Op::LookUp(table), vec![index], width, rows), bounds)
    }

    pub fn add(&mut self, a: Column, b: Column) -> Column {
        self.binary(Binary::Add, a, b, Rows::ONE)
    }

    pub fn subtract(&mut self, a: Column, b: Column) -> Column {
        self.binary(Binary::Subtract, a, b, Rows::ONE)
    }

    pub fn multiply(&mut self, a: Column, b: Column) -> Column {
        self.binary(Binary::Multiply, a, b, Rows::ONE)
    }

    pub fn above(&mut self, a: Column, b: Column) -> Column {
        self.binary(Binary::Above, a, b, Rows::ONE)
    }

    pub fn max(&mut self, a: Column, b: Column) -> Column {
        self.binary(Binary::Max, a, b, Rows::ONE)
    }

    pub fn min(&mut self, a: Column, b: Column) -> Column {
        self.binary(Binary::Min, a, b, Rows::ONE)
    }
}
