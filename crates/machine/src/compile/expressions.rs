//! Expressions, in the order in which one trial would work them out.

use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::{Binary, Expr, Fault, Function, Op};
use oddsworks_language::limits::MAX_ENTRIES;

use super::Compiler;
use super::arithmetic::{ANY_VALUE, any_value};
use super::assembler::{Assembler, Column, Kind, Rows};
use super::lists::{List, Unordered};
use super::variables::Variable;
use crate::code::Operator;

impl Compiler<'_> {
    pub(super) fn number(&mut self, expr: &Expr) -> Column {
        let entries = self.list(expr).entries;
        self.code.row(entries, 0)
    }

    pub(super) fn numbers(&mut self, exprs: &[Expr]) -> Vec<Column> {
        exprs.iter().map(|expr| self.number(expr)).collect()
    }

    /// A number is a list of one here.
    pub(super) fn list(&mut self, expr: &Expr) -> List {
        let known = self.source.ranges.exprs[expr.id].filter(|_| self.mask != Column::ZERO);
        let Some(known) = known else {
            return if expr.is_list() { List::EMPTY } else { Column::ZERO.into() };
        };
        let list = self.unbounded(expr);
        let within = |entries: Column| entries.within(known.values);
        match expr.is_list() {
            true => List {
                entries: within(list.entries),
                len: list.len.within(known.len),
                unordered: list.unordered.map(|it| Unordered { entries: within(it.entries), ..it }),
                ..list
            },
            false => within(self.code.row(list.entries, 0)).into(),
        }
    }

    /// The most that `expr` gives, or the longest that it is, whatever has been guessed.
    pub(super) fn most(&self, expr: &Expr) -> i128 {
        let known = self.source.ranges.exprs[expr.id];
        known.map_or(0, |known| if expr.is_list() { known.len.max } else { known.values.max })
    }

    fn unbounded(&mut self, expr: &Expr) -> List {
        let Expr { op, args, at, .. } = expr;
        match op {
            Op::Number(number) => Column::constant((*number).into()).into(),
            Op::List(entries) => self.constant_list(entries),
            Op::Name(slot) | Op::Bound(slot) => self.read(*slot),
            Op::Let(slot) => {
                self.variables[*slot] = Variable::Held(self.list(&args[0]));
                self.mentioned.push(*slot);
                let result = self.list(&args[1]);
                self.mentioned.pop();
                result
            }
            Op::If => self.choice(args),
            Op::Of => self.rolls(expr),
            Op::Roll(pool) => self.roll(pool).into(),
            Op::Pool(pattern) => self.pool(pattern, expr).into(),
            Op::Chance(formula) => {
                let inputs = self.numbers(args);
                self.toss(formula, &inputs, expr).into()
            }
            Op::Fail(failure) => {
                let (numbers, failure, at) = (self.numbers(args), *failure, *at);
                let explain = move |numbers: &[i64]| failure.fault(at, numbers);
                self.demand(Column::ONE, Bounds::only(0), &numbers, explain).into()
            }
            Op::Function(Function::Index) => self.index(expr),
            Op::Law(law) => self.law(*law, expr).into(),
            Op::Function(Function::Sum) if Self::is_running_sum(expr) => {
                self.running_sum(expr).into()
            }
            Op::Binary(_) | Op::Double(_) | Op::Function(_) => {
                let operands = Vec::from_iter(args.iter().map(|arg| self.list(arg)));
                self.folded(expr, &operands).unwrap_or_else(|| self.apply(expr, &operands))
            }
        }
    }

    fn choice(&mut self, args: &[Expr]) -> List {
        let (outer, test) = (self.mask, self.test(&args[0]));
        let masks = self.split(test);
        let [then, otherwise] = [0, 1].map(|side| {
            self.mask = masks[side];
            self.list(&args[1 + side])
        });
        self.mask = outer;
        self.choose(test, then, otherwise)
    }

    fn folded(&mut self, expr: &Expr, operands: &[List]) -> Option<List> {
        if expr.op.draws() || !operands.iter().all(|&operand| self.is_constant(operand)) {
            return None;
        }
        let operands = Vec::from_iter(operands.iter().filter_map(|&it| self.constant_entries(it)));
        let entries = expr.apply(&Vec::from_iter(operands.iter().map(Vec::as_slice))).ok()?;
        Some(self.constant_list(&entries))
    }

    #[inline(never)]
    fn apply(&mut self, expr: &Expr, operands: &[List]) -> List {
        let (at, xs, ys) = (expr.at, operands[0], operands[operands.len() - 1]);
        let function = match expr.op {
            Op::Function(function) => function,
            Op::Binary(binary) => return self.operate(binary, expr, xs, ys),
            Op::Double(double) => {
                let len = self.paired_length(expr, xs, ys);
                return List::new(self.double(double, [xs.entries, ys.entries], len, at), len);
            }
            _ => unreachable!("the others work out their own operands"),
        };
        match function {
            Function::Join => self.concatenate(operands, at),
            Function::Range => self.range(xs.entries, ys.entries, at),
            Function::Len => xs.len.into(),
            Function::Sum if expr.is_double => self.sum_doubles(xs, at).into(),
            Function::Sum => {
                let sum = self.reduce(Operator::Add, xs.in_any_order());
                self.demand(sum, ANY_VALUE, &[sum], move |it| Fault::too_large(at, it[0])).into()
            }
            Function::Count => self.count(xs.in_any_order()).into(),
            Function::Max | Function::Min => {
                let (operator, name) = if function == Function::Max {
                    (Operator::Max, "max")
                } else {
                    (Operator::Min, "min")
                };
                let len =
                    self.demand(xs.len, Bounds::at_least(1), &[], move |_| Fault::empty(at, name));
                self.reduce(operator, List { len, ..xs.in_any_order() }).into()
            }
            Function::Abs => {
                let (rows, size) = (self.rows(xs.len), xs.entries.bounds.magnitude());
                let negated = self.code.binary(Binary::Subtract, Column::ZERO, xs.entries, rows);
                let entries = self.code.binary(Binary::Max, xs.entries, negated, rows);
                List::new(entries.within(Bounds { min: 0, max: size }), xs.len)
            }
            Function::Sort => self.sort(xs),
            Function::Filter => {
                let len = self.same_length(xs.len, ys.len, at);
                let lists = [xs, ys].map(|list| List {
                    unordered: list.unordered.filter(|_| xs.matches(ys)),
                    len,
                    ..list
                });
                self.in_both_orders(&lists, |compiler, lists| {
                    compiler.filter(lists[0], lists[1].entries)
                })
            }
            Function::Sets => self.sets(xs),
            Function::Without => self.without(xs, ys, &expr.args[1]),
            Function::Shuffle => self.draw(xs.len, xs),
            Function::Draw => {
                let (count, explain) =
                    (xs.entries, move |it: &[i64]| Fault::draw(at, it[0], it[1]));
                let numbers = [count, ys.len];
                let count = self.demand(
                    count,
                    Bounds { min: 0, max: ys.len.bounds.max },
                    &numbers,
                    explain,
                );
                let is_short = self.code.above(count, ys.len);
                self.demand(is_short, Bounds::only(0), &numbers, explain);
                let hand = self.draw(count, ys);
                self.sort(hand)
            }
            Function::Chance => self.toss_ratio(xs.entries, ys.entries, expr).into(),
            Function::Index => unreachable!("it works out its own operands"),
        }
    }

    /// The length of what goes entry by entry through its first operand and its last.
    fn paired_length(&mut self, expr: &Expr, a: List, b: List) -> Column {
        match (expr.args[0].is_list(), expr.args[expr.args.len() - 1].is_list()) {
            (true, true) => self.same_length(a.len, b.len, expr.at),
            (true, false) => a.len,
            (false, _) => b.len,
        }
    }

    fn operate(&mut self, binary: Binary, expr: &Expr, a: List, b: List) -> List {
        let len = self.paired_length(expr, a, b);
        let entries = self.checked(binary, [a.entries, b.entries], len, expr.at);
        let apply = |code: &mut Assembler, a, b, rows| {
            code.binary(binary, a, b, rows).within(entries.bounds)
        };
        let forms = match (expr.args[0].is_list(), expr.args[1].is_list()) {
            (true, false) => self.map_entries(a, |code, a, rows| apply(code, a, b.entries, rows)),
            (false, _) => self.map_entries(b, |code, b, rows| apply(code, a.entries, b, rows)),
            (true, true) => {
                let (rows, other) = (self.rows(len), b.in_any_order().entries);
                let unordered = a.unordered.filter(|_| a.matches(b));
                let unordered = unordered.map(|it| Unordered {
                    entries: apply(&mut self.code, it.entries, other, rows),
                    ..it
                });
                List { unordered, ..List::EMPTY }
            }
        };
        List { entries, len, ..forms }
    }

    #[inline(never)]
    fn index(&mut self, expr: &Expr) -> List {
        let (list, wanted) = (self.list(&expr.args[0]), &expr.args[1]);
        let slot = if let Op::Name(slot) = expr.args[0].op { Some(slot) } else { None };
        let (indexes, first) = if let Op::Function(Function::Range) = wanted.op {
            let [first, last] = [0, 1].map(|end| self.number(&wanted.args[end]));
            let indexes = self.range(first, last, wanted.at);
            // A slice lies inside if its first index does, and so does any just past the end.
            let (outer, has_any) = (self.mask, self.code.truth(indexes.len, Rows::ONE));
            self.mask = self.code.and(outer, has_any, Rows::ONE);
            self.inside(first.into(), list.len, expr.at);
            let past = self.code.add(list.len, Column::ONE);
            let is_past = self.code.above(last, list.len);
            let at = expr.at;
            self.demand(is_past, Bounds::only(0), &[past, list.len], move |it| {
                Fault::index(at, it[0], it[1])
            });
            self.mask = outer;
            let entries = indexes.entries.within(Bounds { min: 1, max: list.len.bounds.max });
            (
                List::new(entries, indexes.len.within(Bounds::at_most(list.len.bounds.max))),
                Some(first),
            )
        } else {
            let indexes = self.list(wanted);
            let entries = self.inside(indexes, list.len, expr.at);
            let is_run = |all: &Vec<i64>| all.windows(2).all(|pair| pair[1] == pair[0] + 1);
            let first =
                self.constant_entries(indexes).filter(is_run).map(|_| self.code.row(entries, 0));
            (List::new(entries, indexes.len), first)
        };
        let first = first.and_then(Column::as_constant);
        if let Some(packed) =
            slot.and_then(|slot| self.packed_of(slot)).filter(|_| !wanted.is_list())
        {
            return self.truth_at(packed, indexes.entries).into();
        }
        let Some(deck) = slot.and_then(|slot| self.deck_of(slot)) else {
            return self.entries_at(list, indexes, first);
        };
        let order = self.deal_to(deck, indexes, list.len);
        let positions = self.entries_at(order, indexes, first);
        self.entries_at(list, positions, None)
    }

    /// `count of item`.
    #[inline(never)]
    fn rolls(&mut self, expr: &Expr) -> List {
        let (count, item, at) = (self.number(&expr.args[0]), &expr.args[1], expr.at);
        let count = self.length(count, at);
        if !item.is_random && !item.is_list() {
            let (outer, has_any) = (self.mask, self.code.truth(count, Rows::ONE));
            self.mask = self.code.and(outer, has_any, Rows::ONE);
            let entry = self.number(item);
            self.mask = outer;
            return List::new(entry, count);
        }
        let most = self.most(&expr.args[0]);
        if !item.is_list() {
            let rolls = self.collect(count, most, item, |compiler| compiler.number(item));
            return self.sort(rolls);
        }
        let known = self.source.ranges.exprs[item.id];
        let values =
            known.map_or(Bounds::only(0), |known| known.values.and(any_value(item.is_double)));
        let lengths =
            Bounds { min: 0, max: (count.bounds.max * self.most(item)).min(MAX_ENTRIES as i128) };
        let (entries, len) =
            (self.scratch_list(values, lengths.max), self.code.storage(Kind::Scratch, lengths, 1));
        self.code.store(len, Column::ZERO, Column::ONE, Rows::ONE);
        self.times(count, most, item, |compiler, _| {
            let (more, before) = (compiler.list(item), compiler.code.load(len));
            let after = compiler.code.add(before, more.len);
            let after = compiler.length(after, at);
            compiler.place(entries, before, more);
            compiler.code.store(len, after, compiler.mask, Rows::ONE);
        });
        self.sort(List::new(entries, len))
    }
}
