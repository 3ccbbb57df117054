//! The diagrams of expressions.

use std::rc::Rc;

use oddsworks_core::number::Number;
use oddsworks_language::ir::{Binary, Expr, Fault, Function, Op, Site, Slot};
use oddsworks_language::limits::MAX_ENTRIES;

use super::{Symbolic, Value};
use crate::budget::{Result, Stop};
use crate::program::diagram::{List, Node, ONE, Run, ZERO};

impl<N: Number> Symbolic<'_, N> {
    pub(super) fn as_node(&mut self, value: &Value) -> Node {
        match *value {
            Value::Held(number) => self.all.leaf(number),
            Value::Number(node) => node,
            Value::List(_) => unreachable!("a name keeps its kind"),
        }
    }

    /// A number is a list of one here.
    pub(super) fn as_list(&mut self, value: &Value) -> Result<Rc<List>> {
        Ok(match value {
            Value::Held(number) => self.all.constant(&self.values.list(*number))?.into(),
            Value::Number(node) => List::new([Run::one(*node)]).with_len(Some(ONE)).into(),
            Value::List(list) => list.clone(),
        })
    }

    pub(super) fn choose(&mut self, test: Node, then: &Value, otherwise: &Value) -> Result<Value> {
        Ok(match (then, otherwise) {
            // Neither side has set it.
            (Value::Held(_), Value::Held(_)) => then.clone(),
            (Value::List(a), Value::List(b)) if Rc::ptr_eq(a, b) => then.clone(),
            (Value::List(_), _) | (_, Value::List(_)) => {
                let (then, otherwise) = (self.as_list(then)?, self.as_list(otherwise)?);
                Value::List(self.all.choose_list(test, &then, &otherwise)?.into())
            }
            _ => {
                let (then, otherwise) = (self.as_node(then), self.as_node(otherwise));
                Value::Number(self.all.choose(test, then, otherwise)?)
            }
        })
    }

    pub(super) fn node(&mut self, expr: &Expr) -> Result<Node> {
        let value = self.value(expr)?;
        Ok(self.as_node(&value))
    }

    pub(super) fn list(&mut self, expr: &Expr) -> Result<Rc<List>> {
        let value = self.value(expr)?;
        self.as_list(&value)
    }

    /// A random number that depends on no diagram is one choice, however it comes about.
    pub(super) fn value(&mut self, expr: &Expr) -> Result<Value> {
        if expr.is_random
            && !expr.is_list()
            && !expr.is_double
            && let Some(outcomes) = self.plain_outcomes(expr)?
        {
            return self.pick(&outcomes).map(Value::Number);
        }
        self.operate(expr)
    }

    pub(super) fn operate(&mut self, expr: &Expr) -> Result<Value> {
        self.all.spend(2)?;
        let args = &expr.args[..];
        if args.iter().chain([expr]).any(|part| part.is_double) {
            return Err(Stop::OutOfReach);
        } else if args.iter().any(Expr::is_list)
            && let Some(value) = self.side_by_side(expr)?
        {
            return Ok(value);
        }
        let list = match &expr.op {
            Op::Number(number) => return Ok(Value::Number(self.all.leaf(*number))),
            Op::Name(_) | Op::Bound(_) => {
                let value = self.named(expr).expect("a name has a value");
                return Ok(match expr.is_list() {
                    true => Value::List(self.as_list(&value)?),
                    false => Value::Number(self.as_node(&value)),
                });
            }
            Op::Let(slot) => {
                let value = self.kept(&args[0])?;
                self.arguments.push((*slot, value));
                let result = self.value(&args[1]);
                self.arguments.pop();
                return result;
            }
            Op::If => return self.either(args),
            _ if !expr.is_list() => return self.number(expr).map(Value::Number),
            Op::List(entries) => self.all.constant(entries)?,
            Op::Binary(binary) => self.entry_by_entry(*binary, expr)?,
            Op::Of => self.rolls(expr)?,
            Op::Function(function) => self.list_function(*function, expr)?,
            _ => return Err(Stop::OutOfReach),
        };
        Ok(Value::List(list.into()))
    }

    /// The value of a name. There is none for a `Let` that is not yet open.
    pub(super) fn named(&self, name: &Expr) -> Option<Value> {
        match name.op {
            Op::Name(slot) => Some(self.variables[slot].clone()),
            Op::Bound(slot) => {
                self.arguments.iter().rfind(|it| it.0 == slot).map(|it| it.1.clone())
            }
            _ => None,
        }
    }

    /// Works out `expr` for each side of a list that it reads, if any has sides.
    fn side_by_side(&mut self, expr: &Expr) -> Result<Option<Value>> {
        let sides = |slot: Slot| match &self.variables[slot] {
            Value::List(list) => Some((slot, list.sides.clone()?)),
            _ => None,
        };
        let Some((slot, (test, sides))) = expr.reads().find_map(sides) else { return Ok(None) };
        let (whole, mut values) = (self.variables[slot].clone(), Vec::new());
        for (guard, side) in [test, self.all.not(test)?].into_iter().zip(sides) {
            self.variables[slot] = Value::List(side);
            values.push(self.guarded(guard, |own| own.operate(expr))?);
        }
        self.variables[slot] = whole;
        self.choose(test, &values[0], &values[1]).map(Some)
    }

    fn either(&mut self, args: &[Expr]) -> Result<Value> {
        let test = self.node(&args[0])?;
        if let Some(test) = self.all.as_number(test) {
            return self.value(&args[if test != 0 { 1 } else { 2 }]);
        }
        let fails = self.all.not(test)?;
        let then = self.guarded(test, |own| own.value(&args[1]))?;
        let otherwise = self.guarded(fails, |own| own.value(&args[2]))?;
        self.choose(test, &then, &otherwise)
    }

    fn number(&mut self, expr: &Expr) -> Result<Node> {
        let (args, at) = (&expr.args[..], expr.at);
        let is_sum = |arg: &Expr| matches!(arg.op, Op::Function(Function::Sum | Function::Count));
        match expr.op {
            // One running difference has far fewer values than two running sums.
            Op::Binary(
                binary @ (Binary::Subtract | Binary::Above | Binary::AtLeast | Binary::Equal),
            ) if args.iter().all(is_sum) => {
                let mut terms = self.terms(&args[0])?;
                for term in self.terms(&args[1])? {
                    terms.push(self.all.map(term, i64::saturating_neg)?);
                }
                let difference = self.all.sum(terms)?;
                self.all.binary(binary, difference, ZERO)
            }
            Op::Binary(binary) => {
                let operands = [self.node(&args[0])?, self.node(&args[1])?];
                self.binary(binary, operands, ONE, at)
            }
            Op::Function(Function::Abs) => {
                let value = self.node(&args[0])?;
                self.all.map(value, i64::abs)
            }
            Op::Function(Function::Index) => {
                let (list, index) = (self.list(&args[0])?, self.node(&args[1])?);
                self.index(&list, Run::one(index), at)
            }
            Op::Function(Function::Len) => {
                let list = self.list(&args[0])?;
                self.all.len(&list)
            }
            Op::Function(Function::Sum | Function::Count) => {
                let terms = self.terms(expr)?;
                self.all.sum(terms)
            }
            Op::Function(Function::Max) => self.extreme(expr, Binary::Max, "max"),
            Op::Function(Function::Min) => self.extreme(expr, Binary::Min, "min"),
            _ => {
                let operands = args.iter().map(|arg| self.node(arg)).collect::<Result<Vec<_>>>()?;
                let Op::Fail(failure) = expr.op else { return self.draw(expr, &operands) };
                self.fail_if(ONE, &operands, |values| failure.fault(at, values)).map(|()| ZERO)
            }
        }
    }

    /// What a `call` of `sum` or `count` adds up.
    fn terms(&mut self, call: &Expr) -> Result<Vec<Node>> {
        let runs = self.in_any_order(&call.args[0])?;
        let term = |run: &Run| match call.op {
            Op::Function(Function::Sum) => self.all.binary(Binary::Multiply, run.value, run.count),
            _ => self.all.only_if(run.value, run.count),
        };
        runs.iter().map(term).collect()
    }

    fn extreme(&mut self, call: &Expr, which: Binary, name: &str) -> Result<Node> {
        let runs = self.in_any_order(&call.args[0])?;
        if call.args[0].ty.known_len().is_none_or(|len| len == 0) {
            let counts = runs.iter().map(|run| run.count).collect();
            let is_empty = self.all.reduce(counts, 1, |all, count| all & i64::from(count == 0))?;
            self.fail_if(is_empty, &[], |_| Fault::empty(call.at, name))?;
        }
        self.all.extreme(&runs, which)
    }

    /// The runs of a list whose order does not matter, so that nothing needs to be sorted.
    fn in_any_order(&mut self, expr: &Expr) -> Result<Vec<Run>> {
        match (&expr.op, &expr.args[..]) {
            (Op::Function(Function::Join), args) => {
                let parts = args.iter().map(|arg| self.in_any_order(arg));
                let runs = parts.collect::<Result<Vec<_>>>()?.concat();
                self.draws.note_kept(&runs, &mut self.all);
                Ok(runs)
            }
            (Op::Binary(binary), [left, right]) if left.is_list() != right.is_list() => {
                let (left, right) = (self.in_any_order(left)?, self.in_any_order(right)?);
                self.with_number(*binary, expr, &left, &right)
            }
            _ => {
                let list = self.list(expr)?;
                Ok(self.all.unordered(&list)?.to_vec())
            }
        }
    }

    /// An operator between a list and a number, which is one run.
    fn with_number(
        &mut self,
        binary: Binary,
        expr: &Expr,
        left: &[Run],
        right: &[Run],
    ) -> Result<Vec<Run>> {
        let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
        let run = |(a, b): (&Run, &Run)| {
            let count = if expr.args[0].is_list() { a.count } else { b.count };
            Ok(Run { value: self.binary(binary, [a.value, b.value], count, expr.at)?, count })
        };
        pairs.map(run).collect()
    }

    fn entry_by_entry(&mut self, binary: Binary, expr: &Expr) -> Result<List> {
        let (left, right) = (self.list(&expr.args[0])?, self.list(&expr.args[1])?);
        let len = if expr.args[0].is_list() { left.known_len() } else { right.known_len() };
        let runs = if expr.args.iter().all(Expr::is_list) {
            let pairs = self.pairs(&left, &right, expr.at)?;
            let run = |(Run { value, count }, other)| {
                Ok(Run { value: self.binary(binary, [value, other], count, expr.at)?, count })
            };
            pairs.into_iter().map(run).collect::<Result<_>>()?
        } else {
            let (left, right) = (self.all.ordered(&left)?, self.all.ordered(&right)?);
            self.with_number(binary, expr, &left, &right)?
        };
        Ok(List::new(runs).with_len(len))
    }

    /// The entry that `index` names, where its count is not zero.
    fn index(&mut self, list: &List, index: Run, at: Site) -> Result<Node> {
        self.check_index(list, index, at)?;
        let indexes = self.all.values(index.value)?.into_iter();
        let cases = indexes.map(|index| Ok((index, self.all.entry(list, index)?)));
        let cases = cases.collect::<Result<Vec<_>>>()?;
        self.all.select(index.value, &cases)
    }

    fn list_function(&mut self, function: Function, expr: &Expr) -> Result<List> {
        let (args, at) = (&expr.args[..], expr.at);
        match function {
            Function::Sets => {
                let runs = self.in_any_order(&args[0])?;
                return self.all.sets(&runs);
            }
            Function::Without => {
                let (runs, others) = (self.in_any_order(&args[0])?, self.in_any_order(&args[1])?);
                return self.all.without(&runs, &others);
            }
            Function::Range => {
                let ends = [self.node(&args[0])?, self.node(&args[1])?];
                return self.range(ends);
            }
            Function::Draw => {
                let (count, deck) = (self.node(&args[0])?, self.list(&args[1])?);
                return self.deal(count, &deck, expr);
            }
            _ => {}
        }
        let lists = args.iter().map(|arg| self.list(arg)).collect::<Result<Vec<_>>>()?;
        Ok(match (function, &lists[..]) {
            (Function::Shuffle, [deck]) => self.shuffle(deck, expr)?,
            (Function::Sort, [list]) => {
                List::highest_first(self.all.unordered(list)?.to_vec()).with_len(list.known_len())
            }
            (Function::Abs, [list]) => {
                let mut runs = self.all.ordered(list)?.to_vec();
                for run in &mut runs {
                    run.value = self.all.map(run.value, i64::abs)?;
                }
                List::new(runs).with_len(list.known_len())
            }
            (Function::Filter, [list, tests]) => {
                let pairs = self.pairs(list, tests, at)?;
                let kept = |(run, test): (Run, Node)| {
                    Ok(Run { count: self.all.only_if(test, run.count)?, ..run })
                };
                List::new(pairs.into_iter().map(kept).collect::<Result<Vec<_>>>()?)
            }
            (Function::Index, [list, indexes]) => {
                let runs = self.all.ordered(indexes)?;
                let entry = |&run: &Run| Ok(Run { value: self.index(list, run, at)?, ..run });
                let part = List::new(runs.iter().map(entry).collect::<Result<Vec<_>>>()?);
                let plain = self.all.as_entries(&runs).unwrap_or_default();
                self.all.as_part_of(part.with_len(indexes.known_len()), list, &plain)
            }
            _ => {
                let joined = self.all.join(&lists)?;
                self.draws.note_kept(&joined.contents(), &mut self.all);
                joined
            }
        })
    }

    fn range(&mut self, [first, last]: [Node; 2]) -> Result<List> {
        let (low, high) = (self.all.bounds(first)[0], self.all.bounds(last)[1]);
        if high - low >= MAX_ENTRIES as i64 {
            return Err(Stop::OutOfReach);
        }
        let mut runs = Vec::new();
        for value in low..=high {
            let value = self.all.leaf(value);
            let is_outside = self.outside(value, first, last)?;
            runs.push(Run { value, count: self.all.not(is_outside)? });
        }
        Ok(List::new(runs))
    }
}
