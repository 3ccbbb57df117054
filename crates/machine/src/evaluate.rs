//! Works out an expression in every lane. Only a lane that is being played can have a fault.

use std::rc::Rc;

use super::column::Column;
use super::lists::List;
use super::machine::{Machine, Result, Value};
use oddsworks_language::ir::{Binary, Expr, Fault, Function, Op, Site};
use oddsworks_language::limits::{MAX_ENTRIES, MAX_VALUE};

impl<'a> Machine<'a> {
    pub(super) fn number(&mut self, expr: &'a Expr) -> Result<Column> {
        self.evaluate(expr).map(Value::number)
    }

    fn list(&mut self, expr: &'a Expr) -> Result<Rc<List>> {
        self.evaluate(expr).map(Value::list)
    }

    pub(super) fn evaluate(&mut self, expr: &'a Expr) -> Result<Value> {
        let Expr { op, args, at, .. } = expr;
        Ok(Value::Number(match op {
            Op::Number(number) => Column::uniform(*number),
            Op::Name(slot) | Op::Bound(slot) => {
                // A list that no lane has set is still a number.
                let value = self.slots[*slot].clone();
                return Ok(if expr.is_list() { Value::List(value.list()) } else { value });
            }
            Op::Binary(Binary::Equal) if !expr.is_list() && is_unequal(args) => {
                let (a, b) = (self.number(&args[0].args[0])?, self.number(&args[0].args[1])?);
                self.vector.unequal(&a, &b)
            }
            Op::Binary(binary) if !expr.is_list() => {
                let (a, b) = (self.number(&args[0])?, self.number(&args[1])?);
                self.arithmetic(*binary, &a, &b, &Column::ONE, *at)?
            }
            Op::Binary(binary) => return self.entry_by_entry(*binary, args, *at),
            Op::Roll(pool) => {
                let thrower = self.memory.roll(expr.id, pool);
                self.draws.roller.throw(&self.vector, self.draws.random, &thrower)
            }
            Op::If => return self.either(args),
            Op::List(list) => return Ok(Value::List(self.memory.list(expr.id, list))),
            Op::Let(slot) => {
                self.slots[*slot] = self.evaluate(&args[0])?;
                let value =
                    self.evaluate(&args[1]).map_err(|fault| self.with_values(fault, [*slot]));
                self.slots[*slot] = Value::Number(Column::ZERO);
                return value;
            }
            Op::Fail(failure) => {
                let numbers = self.numbers(args)?;
                let of_lane = |lane| Vec::from_iter(numbers.iter().map(|number| number.get(lane)));
                self.check(&Column::ONE, |lane| failure.fault(*at, &of_lane(lane)))?;
                return Ok(if expr.is_list() {
                    Value::List(List::full(Vec::new()).into())
                } else {
                    Value::Number(Column::ONE)
                });
            }
            Op::Function(function) => return self.function(*function, args, *at),
            Op::Of => return self.rolls(args, *at),
            Op::Pool(pattern) => self.pool(pattern, expr)?,
            Op::Chance(formula) => self.chance(formula, expr)?,
        }))
    }

    pub(super) fn select(&self, mask: &Column, a: Value, b: Value) -> Value {
        match (mask.as_uniform(), a, b) {
            (Some(0), _, value) | (Some(_), value, _) => value,
            (_, Value::Number(a), Value::Number(b)) => {
                Value::Number(self.vector.select(mask, &a, &b))
            }
            (_, a, b) => Value::List(self.vector.select_list(mask, &a.list(), &b.list()).into()),
        }
    }

    /// Works out `expr` for the lanes in which `test` is `side`.
    fn evaluate_where(&mut self, test: &Column, side: bool, expr: &'a Expr) -> Result<Value> {
        self.tests.push((test.clone(), side));
        let value = self.evaluate(expr);
        self.tests.pop();
        value
    }

    fn either(&mut self, args: &'a [Expr]) -> Result<Value> {
        let test = self.number(&args[0])?;
        let test = self.vector.truth(&test);
        if let Some(side) = test.as_uniform() {
            return self.evaluate(&args[2 - side as usize]);
        }
        let then = self.evaluate_where(&test, true, &args[1])?;
        let otherwise = self.evaluate_where(&test, false, &args[2])?;
        Ok(self.select(&test, then, otherwise))
    }

    /// Ends the run with the `fault` of the first lane that is being played and is in `faulty`.
    pub(super) fn check(&self, faulty: &Column, fault: impl FnOnce(usize) -> Fault) -> Result<()> {
        if faulty.max == 0 {
            return Ok(());
        }
        let faulty = self.vector.and(faulty, &self.mask());
        self.vector.first(&faulty).map_or(Ok(()), |lane| Err(self.blame(lane, fault(lane))))
    }

    /// Checks the lanes of `present` against `index`.
    pub(super) fn check_index(
        &self,
        list: &List,
        index: &Column,
        present: &Column,
        at: Site,
    ) -> Result<()> {
        let vector = &self.vector;
        let outside = vector.binary(
            Binary::Max,
            &vector.above(index, &list.len),
            &vector.above(&Column::ONE, index),
        );
        self.check(&vector.and(&outside, present), |lane| {
            Fault::index(at, index.get(lane), list.len.get(lane))
        })
    }

    /// The length of a list that is about to be made, with 0 in the lanes that are not being played.
    pub(super) fn length(&self, len: &Column, at: Site) -> Result<Column> {
        let len = match len.as_uniform() {
            Some(len @ 0..) if len <= MAX_ENTRIES as i64 => return Ok(Column::uniform(len)),
            _ => self.vector.tightened(&self.vector.select(&self.mask(), len, &Column::ZERO)),
        };
        self.check(&self.vector.above(&Column::ZERO, &len), |lane| {
            Fault::negative_count(at, len.get(lane))
        })?;
        let is_too_long = self.vector.above(&len, &Column::uniform(MAX_ENTRIES as i64));
        self.check(&is_too_long, |lane| Fault::too_long(at, len.get(lane)))?;
        Ok(len)
    }

    /// Only the lanes of `present` can have a fault. One that is not being played and would have
    /// had one gets `a`.
    #[inline]
    pub(super) fn arithmetic(
        &self,
        binary: Binary,
        a: &Column,
        b: &Column,
        present: &Column,
        at: Site,
    ) -> Result<Column> {
        match self.vector.try_binary(binary, a, b, MAX_VALUE) {
            Some(result) => Ok(result),
            None => self.lane_by_lane(binary, a, b, present, at),
        }
    }

    fn lane_by_lane(
        &self,
        binary: Binary,
        a: &Column,
        b: &Column,
        present: &Column,
        at: Site,
    ) -> Result<Column> {
        let mask = self.vector.and(&self.mask(), present);
        let neutral = Column::uniform((!matches!(binary, Binary::Add | Binary::Subtract)).into());
        let b = self.vector.select(&mask, b, &neutral);
        if let Some(result) = self.vector.try_binary(binary, a, &b, MAX_VALUE) {
            return Ok(result);
        }
        self.vector.charge(10);
        let result = |lane| {
            binary.apply(a.get(lane), b.get(lane), at).map_err(|fault| self.blame(lane, fault))
        };
        Ok(self.vector.collect(&(0..self.vector.len).map(result).collect::<Result<Vec<_>>>()?))
    }

    fn check_lengths(&self, a: &List, b: &List, at: Site) -> Result<Column> {
        let differ = self.vector.unequal(&a.len, &b.len);
        self.check(&differ, |lane| Fault::lengths(at, a.len.get(lane), b.len.get(lane)))?;
        Ok(self.vector.binary(Binary::Min, &a.len, &b.len))
    }

    fn entry_by_entry(&mut self, binary: Binary, args: &'a [Expr], at: Site) -> Result<Value> {
        let sides = [self.evaluate(&args[0])?, self.evaluate(&args[1])?];
        let len = match &sides {
            [Value::List(a), Value::List(b)] => self.check_lengths(a, b, at)?,
            [Value::List(list), _] | [_, Value::List(list)] => list.len.clone(),
            _ => unreachable!("one side is a list"),
        };
        let mut list = List { entries: Vec::new(), len };
        for position in 0..list.len.max as usize {
            let [a, b] = sides.each_ref().map(|side| match side {
                Value::Number(number) => number,
                Value::List(list) => &list.entries[position],
            });
            list.entries.push(match self.vector.try_binary(binary, a, b, MAX_VALUE) {
                Some(entry) => entry,
                None => self.lane_by_lane(binary, a, b, &self.vector.has(&list, position), at)?,
            });
        }
        Ok(Value::List(list.into()))
    }

    fn join(&self, first: List, second: &List, at: Site) -> Result<List> {
        let mut len = self.vector.add(&first.len, &second.len);
        if len.max > MAX_ENTRIES as i64 {
            len = self.length(&len, at)?;
        }
        Ok(self.vector.join(first, second, &len))
    }

    fn rolls(&mut self, args: &'a [Expr], at: Site) -> Result<Value> {
        let count = self.number(&args[0])?;
        let mut list = List { entries: Vec::new(), len: self.length(&count, at)? };
        let mut joined = List::full(Vec::new());
        for position in 0..list.len.max as usize {
            let is_rolled = self.vector.has(&list, position);
            match self.evaluate_where(&is_rolled, true, &args[1])? {
                Value::Number(number) => list.entries.push(number),
                Value::List(item) => {
                    let len = self.vector.select(&is_rolled, &item.len, &Column::ZERO);
                    joined =
                        self.join(joined, &self.vector.list(item.entries.clone(), &len), at)?;
                }
            }
            self.count_steps(at)?;
        }
        Ok(Value::List(self.vector.sort(if args[1].is_list() { &joined } else { &list }).into()))
    }

    fn function(&mut self, function: Function, args: &'a [Expr], at: Site) -> Result<Value> {
        let list = match function {
            Function::Join => args.iter().try_fold(List::full(Vec::new()), |joined, arg| {
                let next = self.list(arg)?;
                self.join(joined, &next, at)
            })?,
            Function::Range => {
                let (first, last) = (self.number(&args[0])?, self.number(&args[1])?);
                let span = self
                    .vector
                    .add(&self.vector.binary(Binary::Subtract, &last, &first), &Column::ONE);
                let len =
                    self.length(&self.vector.binary(Binary::Max, &span, &Column::ZERO), at)?;
                // Stopping at the last keeps every lane within the limit of values.
                let entry = |offset| match self.vector.add(&first, &Column::uniform(offset)) {
                    entry if entry.max > MAX_VALUE => {
                        self.vector.binary(Binary::Min, &entry, &last)
                    }
                    entry => entry,
                };
                List { entries: (0..len.max).map(entry).collect(), len }
            }
            Function::Chance => return self.ratio(args, at).map(Value::Number),
            Function::Draw => {
                let (count, list) = (self.number(&args[0])?, self.list(&args[1])?);
                let drawn = self.draw(&count, &list, at)?;
                self.vector.sort(&drawn)
            }
            _ => {
                let list = self.list(&args[0])?;
                let other = args.get(1).map(|arg| self.evaluate(arg)).transpose()?;
                return self.of_list(function, &list, other, args[0].is_list(), at);
            }
        };
        Ok(Value::List(list.into()))
    }

    fn of_list(
        &mut self,
        function: Function,
        list: &List,
        other: Option<Value>,
        is_list: bool,
        at: Site,
    ) -> Result<Value> {
        let vector = &self.vector;
        let look_up = |index: &Column, present: &Column| {
            self.check_index(list, index, present, at).map(|()| vector.entry(&list.entries, index))
        };
        let list = match (function, other) {
            (Function::Index, Some(Value::Number(index))) => {
                return look_up(&index, &Column::ONE).map(Value::Number);
            }
            (Function::Index, Some(Value::List(indexes))) => {
                let entries = indexes.entries.iter().enumerate();
                let entries = entries
                    .map(|(position, index)| look_up(index, &vector.has(&indexes, position)));
                List { entries: entries.collect::<Result<_>>()?, len: indexes.len.clone() }
            }
            (Function::Filter, Some(Value::List(tests))) => {
                let len = self.check_lengths(list, &tests, at)?;
                let keeps = vector.padded(&vector.list(tests.entries.clone(), &len), 0);
                let keeps = Vec::from_iter(keeps.iter().map(|keep| vector.truth(keep)));
                vector.filter(list.entries[..keeps.len()].into(), &keeps)
            }
            (Function::Without, Some(others)) => vector.without(list, &others.list()),
            (Function::Sort, _) => vector.sort(list),
            (Function::Sets, _) => vector.sets(list),
            (Function::Shuffle, _) => self.draw(&list.len, list, at)?,
            (Function::Abs, _) => {
                let size = |entry: &Column| {
                    let negated = vector.binary(Binary::Subtract, &Column::ZERO, entry);
                    vector.binary(Binary::Max, entry, &negated).within([0, MAX_VALUE])
                };
                if !is_list {
                    return Ok(Value::Number(size(&list.entries[0])));
                }
                List { entries: list.entries.iter().map(size).collect(), len: list.len.clone() }
            }
            _ => return self.reduce(function, list, at).map(Value::Number),
        };
        Ok(Value::List(list.into()))
    }

    fn reduce(&self, function: Function, list: &List, at: Site) -> Result<Column> {
        let vector = &self.vector;
        let (name, binary) = match function {
            Function::Len => return Ok(list.len.clone()),
            Function::Max => ("max", Binary::Max),
            Function::Min => ("min", Binary::Min),
            _ => {
                return vector.padded(list, 0).into_iter().try_fold(Column::ZERO, |sum, entry| {
                    let term =
                        if function == Function::Count { vector.truth(&entry) } else { entry };
                    self.arithmetic(Binary::Add, &sum, &term, &Column::ONE, at)
                });
            }
        };
        self.check(&vector.equal(&list.len, &Column::ZERO), |_| Fault::empty(at, name))?;
        let first = list.entries.first().cloned().unwrap_or(Column::ZERO);
        Ok(list.entries.iter().enumerate().skip(1).fold(first, |best, (position, entry)| {
            vector.select(&vector.has(list, position), &vector.binary(binary, &best, entry), &best)
        }))
    }
}

/// Whether the operands of `==` make it `(a == b) == 0`, which is how `a != b` is parsed.
fn is_unequal(args: &[Expr]) -> bool {
    matches!(args[0].op, Op::Binary(Binary::Equal)) && args[1].as_number() == Some(0)
}
