//! Pools of dice. Those whose numbers vary are thrown a die at a time, where their dice do not
//! depend on each other's numbers.

use std::sync::Arc;

use oddsworks_language::dice::pattern::{Keeping, Relation, Sides};
use oddsworks_language::dice::{Bounds, End, Faces, Pattern, Pool};
use oddsworks_language::ir::{Binary, Expr};
use oddsworks_language::limits::{POOL_DICE, SIDES};

use super::Compiler;
use super::arithmetic::ANY_VALUE;
use super::assembler::{Assembler, Column, Kind, Rows};
use super::lists::List;
use crate::code::{Op, Operator};
use crate::dice::PoolThrower;

impl Assembler {
    pub fn roll(&mut self, pool: &Pool, mask: Column) -> Column {
        let thrower = PoolThrower::new(pool);
        let (width, bounds, args) =
            (thrower.width, thrower.bounds, vec![self.cast(mask, 1, Rows::ONE)]);
        self.tables.throwers.push(thrower);
        Column::new(self.draw(Op::Roll(self.tables.throwers.len() - 1), args, width), bounds)
    }
}

impl Compiler<'_> {
    pub(super) fn roll(&mut self, pool: &Pool) -> Column {
        self.code.roll(pool, self.mask)
    }

    #[inline(never)]
    pub(super) fn pool(&mut self, pattern: &Arc<Pattern>, expr: &Expr) -> Column {
        let (numbers, most) = (self.numbers(&expr.args), self.most(&expr.args[0]));
        let (own, at) = (pattern.clone(), expr.at);
        let explain = move |numbers: &[i64]| own.pool_at(numbers, at).expect_err("a fault");
        let demand = |compiler: &mut Self, position: usize, min: i128, max: i128| {
            compiler.demand(numbers[position], Bounds { min, max }, &numbers, explain.clone())
        };

        if let Some(die) = one_die(pattern, expr) {
            let count = demand(self, 0, 0, POOL_DICE.max().into());
            let dice = self.collect(count, most, expr, |compiler| compiler.roll(&die));
            return self.reduce(Operator::Add, dice);
        }
        let (Sides::Counted(of_sides), None, None) =
            (&pattern.sides, pattern.reroll, pattern.explosion)
        else {
            let (check, evidence) = self.check(Bounds::ALL, &numbers, explain);
            let mut args = vec![self.code.cast(self.mask, 1, Rows::ONE)];
            args.extend(numbers.iter().map(|&number| self.code.view(number)));
            self.code.tables.patterns.push(pattern.clone());
            let op = Op::Pool { pattern: self.code.tables.patterns.len() - 1, check };
            let total = self.code.storage(Kind::Scratch, ANY_VALUE, 1);
            self.code.emit(op, total.view, args, Rows::ONE);
            self.attach(evidence);
            return total;
        };

        let count = demand(self, 0, 0, POOL_DICE.max().into());
        let sides = demand(self, *of_sides, 1, SIDES.max().into());
        let keep = pattern.keep.map(|keep| (keep, demand(self, keep.dice, 0, ANY_VALUE.max)));
        let is_fixed = expr.args[*of_sides].as_number().is_some();
        let mut dice = self.collect(count, most, expr, |compiler| match is_fixed {
            true => compiler.roll(&Pool::plain(1, Faces::Range(Bounds { min: 1, ..sides.bounds }))),
            false => compiler.pick(sides),
        });
        if let Some((keep, named)) = keep {
            dice = self.kept(dice, keep, named);
        }
        if let Some(success) = pattern.success {
            let (face, rows) = (numbers[success.face], self.rows(dice.len));
            let successes = match success.relation {
                Relation::Equal => self.code.binary(Binary::Equal, dice.entries, face, rows),
                Relation::AtLeast => self.code.binary(Binary::AtLeast, dice.entries, face, rows),
                Relation::AtMost => self.code.binary(Binary::AtLeast, face, dice.entries, rows),
            };
            dice = List::new(successes, dice.len);
        }
        self.reduce(Operator::Add, dice)
    }

    /// A die with so many `sides`.
    fn pick(&mut self, sides: Column) -> Column {
        let masked = self.code.and(self.mask, sides, Rows::ONE);
        let args =
            vec![self.code.cast(self.mask, 1, Rows::ONE), self.code.cast(masked, 4, Rows::ONE)];
        let out = self.code.draw(Op::Pick, args, 4);
        let pick = Column::new(out, Bounds { min: 0, max: sides.bounds.max - 1 });
        self.code.add(pick, Column::ONE)
    }

    fn kept(&mut self, dice: List, keep: Keeping, named: Column) -> List {
        let named = self.code.min(named, dice.len);
        let len = if keep.drops { self.code.subtract(dice.len, named) } else { named };
        // The lowest dice are the highest of their negatives.
        let sign = Column::constant(if (keep.end == End::Highest) != keep.drops { 1 } else { -1 });
        let rows = self.rows(dice.len);
        let signed = self.code.binary(Binary::Multiply, dice.entries, sign, rows);
        let sorted = self.sort(List::new(signed, dice.len)).entries;
        List::new(
            self.code.binary(Binary::Multiply, sorted, sign, rows),
            len.within(Bounds::at_least(0)),
        )
    }
}

/// One die of a pool that keeps them all, and of which only the number of dice varies.
fn one_die(pattern: &Pattern, expr: &Expr) -> Option<Pool> {
    let others = expr.args[1..].iter().map(Expr::as_number);
    let numbers: Vec<i64> =
        [Some(POOL_DICE.max() as i64)].into_iter().chain(others).collect::<Option<_>>()?;
    let largest = pattern.pool(&numbers).ok().filter(|_| pattern.keep.is_none())?;
    Some(Pool { dice: 1, ..largest })
}
