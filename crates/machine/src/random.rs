//! The draws whose terms can differ from lane to lane: pools with brackets, chances, and cards.

use std::rc::Rc;

use rand::Rng;
use rustc_hash::FxHashMap;

use super::column::Column;
use super::dice::PoolThrower;
use super::draws::Threshold;
use super::lists::List;
use super::machine::{Machine, Result};
use oddsworks_language::dice::{Pattern, Pool};
use oddsworks_language::ir::{Binary, Expr, Fault, Formula, Site};
use oddsworks_language::limits::{MAX_VALUE, POOL_DICE, SIDES};

/// What is remembered is dropped at these sizes, so that memory stays flat.
const MAX_POOLS: usize = 256;
const MAX_THRESHOLDS: usize = 1 << 16;

/// What the machine has worked out about the expressions of its program, by their ids.
#[derive(Default)]
pub struct Memory {
    lists: FxHashMap<usize, Rc<List>>,
    rolls: FxHashMap<usize, Rc<PoolThrower>>,
    /// Each key is an id, and then the numbers that the expression was given.
    pools: FxHashMap<Vec<i64>, Rc<PoolThrower>>,
    thresholds: FxHashMap<Vec<i64>, Threshold>,
}

impl Memory {
    pub fn list(&mut self, id: usize, list: &[i64]) -> Rc<List> {
        let columns =
            || List::full(list.iter().map(|&entry| Column::uniform(entry)).collect()).into();
        self.lists.entry(id).or_insert_with(columns).clone()
    }

    pub fn roll(&mut self, id: usize, pool: &Pool) -> Rc<PoolThrower> {
        self.rolls.entry(id).or_insert_with(|| PoolThrower::new(pool).into()).clone()
    }

    /// `key` is the formula's id and its inputs.
    fn threshold(&mut self, formula: &Formula, key: &[i64], at: Site) -> Result<Threshold> {
        if let Some(&threshold) = self.thresholds.get(key) {
            return Ok(threshold);
        } else if self.thresholds.len() == MAX_THRESHOLDS {
            self.thresholds.clear();
        }
        let threshold = Threshold::new(&formula.chance(&key[1..], at)?);
        self.thresholds.insert(key.into(), threshold);
        Ok(threshold)
    }

    fn pool(
        &mut self,
        pattern: &Pattern,
        expr: &Expr,
        numbers: impl Iterator<Item = i64>,
    ) -> Result<Rc<PoolThrower>> {
        let key = Vec::from_iter([expr.id as i64].into_iter().chain(numbers));
        if let Some(thrower) = self.pools.get(&key) {
            return Ok(thrower.clone());
        } else if self.pools.len() == MAX_POOLS {
            self.pools.clear();
        }
        let thrower = Rc::new(PoolThrower::new(&pattern.pool_at(&key[1..], expr.at)?));
        self.pools.insert(key, thrower.clone());
        Ok(thrower)
    }
}

impl<'a> Machine<'a> {
    pub(super) fn numbers(&mut self, args: &'a [Expr]) -> Result<Vec<Column>> {
        args.iter().map(|arg| self.number(arg)).collect()
    }

    /// Where its total is a plain sum, a pool whose number of dice varies is thrown a die at a time.
    pub(super) fn pool(&mut self, pattern: &Pattern, expr: &'a Expr) -> Result<Column> {
        let mut numbers = self.numbers(&expr.args)?;
        let mask = self.mask();
        let dice = self.vector.tightened(&self.vector.select(&mask, &numbers[0], &Column::ZERO));
        let is_fixed = numbers[0].as_uniform().is_some() && !pattern.is_plain();
        if is_fixed || pattern.keep.is_some() || dice.min < 0 || dice.max > POOL_DICE.max() as i64 {
            return self.throw_each_kind(pattern, expr, &numbers, mask);
        }
        numbers[0] = Column::ONE;
        let mut total = Column::ZERO;
        for die in 0..dice.max {
            let is_thrown = self.vector.above(&dice, &Column::uniform(die));
            let sides = pattern
                .is_plain()
                .then(|| self.vector.select(&is_thrown, &numbers[1], &Column::ONE));
            let value = match sides.map(|sides| self.vector.tightened(&sides)) {
                Some(sides) if sides.min > 0 && sides.max <= SIDES.max() as i64 => {
                    self.draws.pick(&self.vector, &sides)
                }
                _ => self.throw_each_kind(pattern, expr, &numbers, is_thrown.clone())?,
            };
            let value = self.vector.select(&is_thrown, &value, &Column::ZERO);
            total = self.arithmetic(Binary::Add, &total, &value, &Column::ONE, expr.at)?;
        }
        Ok(total)
    }

    /// Throws once for each different set of `numbers` among the lanes of `open`.
    fn throw_each_kind(
        &mut self,
        pattern: &Pattern,
        expr: &Expr,
        numbers: &[Column],
        mut open: Column,
    ) -> Result<Column> {
        let (mut totals, lanes) = (Column::ZERO, self.vector.len);
        let is_uniform = numbers.iter().all(|number| number.as_uniform().is_some());
        while let Some(first) = self.vector.first(&open) {
            let thrower =
                self.memory.pool(pattern, expr, numbers.iter().map(|number| number.get(first)));
            let thrower = thrower.map_err(|fault| self.blame(first, fault))?;
            if is_uniform {
                return Ok(self.draws.roller.throw(&self.vector, self.draws.random, &thrower));
            }
            let alike = numbers.iter().fold(open.clone(), |alike, number| {
                self.vector
                    .and(&alike, &self.vector.equal(number, &Column::uniform(number.get(first))))
            });
            let positions = self.vector.positions(&alike);
            self.vector.len = positions.len().next_multiple_of(64);
            let thrown = self.draws.roller.throw(&self.vector, self.draws.random, &thrower);
            self.vector.len = lanes;
            totals = self.vector.scatter(&totals, &thrown, &positions);
            open = self.vector.and_not(&open, &alike);
        }
        Ok(totals)
    }

    pub(super) fn chance(&mut self, formula: &Formula, expr: &'a Expr) -> Result<Column> {
        let (inputs, at) = (self.numbers(&expr.args)?, expr.at);
        let mut key = Vec::from_iter(
            [expr.id as i64].into_iter().chain(inputs.iter().map(|input| input.min)),
        );
        let mut varying = inputs.iter().zip(1..).filter(|(input, _)| input.as_uniform().is_none());
        let (input, place) = varying
            .next()
            .map_or((Column::ZERO, 0), |(input, place)| (self.vector.tightened(input), place));
        if varying.next().is_some() || input.max - input.min > i8::MAX.into() {
            let mut heads = vec![0; self.vector.len];
            self.vector.charge(100);
            for lane in self.vector.positions(&self.mask()).into_iter().map(usize::from) {
                key[1..].iter_mut().zip(&inputs).for_each(|(key, input)| *key = input.get(lane));
                heads[lane] = self
                    .memory
                    .threshold(formula, &key, at)
                    .map_err(|fault| self.blame(lane, fault))?
                    .is_heads(self.draws.scalar.next_u64())
                    .into();
            }
            return Ok(self.vector.collect(&heads));
        }
        // At most one input varies, over a few values, as a player's number does.
        let mut thresholds = Vec::new();
        for value in input.min..=input.max {
            if place > 0 {
                key[place] = value;
            }
            thresholds.push(self.memory.threshold(formula, &key, at).or_else(|fault| {
                self.check(&self.vector.equal(&input, &Column::uniform(value)), |_| *fault)
                    .map(|()| Threshold::NEVER)
            })?);
        }
        let chosen = self.vector.binary(Binary::Subtract, &input, &Column::uniform(input.min));
        Ok(self.draws.coins(&self.vector, &thresholds, &chosen))
    }

    /// `chance(a, b)`.
    pub(super) fn ratio(&mut self, args: &'a [Expr], at: Site) -> Result<Column> {
        let (ways, all) = (self.number(&args[0])?, self.number(&args[1])?);
        let vector = &self.vector;
        let sides = vector.binary(Binary::Max, &all, &Column::ONE);
        let faults = [
            vector.above(&Column::ZERO, &ways),
            vector.above(&ways, &all),
            vector.above(&sides, &all),
        ];
        for faulty in &faults {
            self.check(faulty, |lane| {
                Fault::chance(at, &format!("{} in {}", ways.get(lane), all.get(lane)))
            })?;
        }
        Ok(vector.binary(Binary::AtLeast, &ways, &self.draws.pick(vector, &sides)))
    }

    /// The first `count` entries of a Fisher-Yates shuffle.
    pub(super) fn draw(&mut self, count: &Column, list: &List, at: Site) -> Result<List> {
        let vector = &self.vector;
        for faulty in [vector.above(&Column::ZERO, count), vector.above(count, &list.len)] {
            self.check(&faulty, |lane| Fault::draw(at, count.get(lane), list.len.get(lane)))?;
        }
        let len = self.length(&vector.binary(Binary::Min, count, &list.len), at)?;
        let mut entries = list.entries.clone();
        for taken in 0..len.max {
            let left = vector.binary(
                Binary::Max,
                &vector.add(&list.len, &Column::uniform(-taken)),
                &Column::ONE,
            );
            let (pick, rest) = (self.draws.pick(vector, &left), &mut entries[taken as usize..]);
            let (first, picked) = (rest[0].clone(), vector.entry(rest, &pick));
            vector.set_entry(rest, &pick, &first);
            rest[0] = picked;
        }
        debug_assert!(entries.iter().all(|entry| entry.max <= MAX_VALUE));
        Ok(vector.list(entries, &len))
    }
}
