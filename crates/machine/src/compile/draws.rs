//! Coins and cards.

use std::sync::Arc;

use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::{Binary, Expr, Fault, Formula, Slot};

use super::Compiler;
use super::assembler::{Column, Kind, Rows, TRUTH};
use super::lists::List;
use crate::code::{Coin, DECK_CARDS, DECK_DEALT, DECK_SIZE, Fused, Op, Operator, width_for};
use crate::guesses::Guesses;

/// A chance whose inputs have this many values at most, between them, becomes a table. So does one with
/// up to so many, if it is no fraction.
const FEW_KEYS: i128 = 256;
const MAX_KEYS: i128 = 1_024;
/// The terms of a fraction stay below this, so that 256 times one can be divided in floats.
const MAX_TERM: i128 = 1 << 42;

/// The numerator and the denominator, which is positive.
type Fraction = [Column; 2];

impl Compiler<'_> {
    /// A toss needs only the first byte of its chance in most lanes. The tile works out the whole
    /// chance where that does not decide it, and in the lanes that are left in doubt.
    pub(super) fn toss(
        &mut self,
        formula: &Arc<Formula>,
        inputs: &[Column],
        expr: &Expr,
    ) -> Column {
        let mut coin = Coin { formula: formula.clone(), id: expr.id, thresholds: Vec::new() };
        let keys =
            inputs.iter().fold(1, |keys: i128, input| keys.saturating_mul(input.bounds.count()));
        let fraction = (keys > FEW_KEYS).then(|| self.divide_out(formula, inputs)).flatten();
        let [first_byte, doubt, key, denominator] = match fraction {
            Some(fraction) => fraction,
            None if keys <= MAX_KEYS => self.tabulate_chance(&mut coin, inputs),
            None => [Column::ZERO, Column::ONE, Column::ZERO, Column::ZERO],
        };
        let (formula, at) = (formula.clone(), expr.at);
        let (check, evidence) = self.check(Bounds::ALL, inputs, move |inputs| {
            formula.chance(inputs, at).expect_err("a fault")
        });
        let mut args =
            Vec::from([self.mask, first_byte, doubt].map(|it| self.code.cast(it, 1, Rows::ONE)));
        args.extend([key, denominator].map(|it| self.code.view(it)));
        let inputs = if coin.thresholds.is_empty() { inputs } else { &[] };
        args.extend(inputs.iter().map(|&input| self.code.view(input)));
        self.code.tables.coins.push(coin);
        let heads = self.code.storage(Kind::Scratch, TRUTH, 1);
        let op = Op::Toss { coin: self.code.tables.coins.len() - 1, check };
        self.code.emit(op, heads.view, args, Rows::ONE);
        self.attach(evidence);
        heads
    }

    fn tabulate_chance(&mut self, coin: &mut Coin, inputs: &[Column]) -> [Column; 4] {
        let (mut key, mut all) = (Column::ZERO, vec![vec![coin.id as i64]]);
        for &input in inputs {
            let Bounds { min, max } = input.bounds;
            let offset = self.code.subtract(input, Column::constant(min));
            key = self.code.multiply(key, Column::constant(input.bounds.count()));
            key = self.code.add(key, offset);
            let longer =
                |start: Vec<i64>| (min..=max).map(move |it| [&start[..], &[it as i64]].concat());
            all = all.into_iter().flat_map(longer).collect();
        }
        coin.thresholds = all.iter().map(|key| self.thresholds.of(&coin.formula, key)).collect();
        let threshold = |key: i128| coin.thresholds[key as usize];
        let first_byte = |key| threshold(key).map_or(0, |it| (it.first_byte() as i8).into());
        let first_byte = self.code.tabulate(key, first_byte, Rows::ONE);
        let doubt = self.code.tabulate(key, |key| threshold(key).is_none().into(), Rows::ONE);
        [first_byte, doubt, key, Column::ZERO]
    }

    /// The first byte, the doubt and the two terms, for a formula that is a fraction of modest whole numbers.
    fn divide_out(&mut self, formula: &Formula, inputs: &[Column]) -> Option<[Column; 4]> {
        let mut doubt = Column::ZERO;
        let [top, bottom] = self.fraction(formula, inputs, &mut doubt)?;
        for is_outside in [self.code.above(Column::ZERO, top), self.code.above(top, bottom)] {
            doubt = self.code.max(doubt, is_outside);
        }
        let width = width_for(top.bounds.hull(bottom.bounds));
        let args = [top, bottom].map(|term| self.code.cast(term, width, Rows::ONE)).into();
        let first_byte =
            self.code.pure(Op::Map(Operator::FirstByte, Fused::No), args, 1, Rows::ONE);
        Some([Column::new(first_byte, Bounds { min: 0, max: 255 }), doubt, top, bottom])
    }

    /// It adds to `doubt` the lanes in which a divisor is not positive.
    fn fraction(
        &mut self,
        formula: &Formula,
        inputs: &[Column],
        doubt: &mut Column,
    ) -> Option<Fraction> {
        let fraction = match formula {
            Formula::Constant(value) => {
                let terms = [
                    i64::try_from(value.numerator()).ok()?,
                    i64::try_from(value.denominator()).ok()?,
                ];
                terms.map(|term| Column::constant(term.into()))
            }
            Formula::Input(input) => [inputs[*input], Column::ONE],
            Formula::Entry(..) | Formula::Binary(Binary::Power | Binary::Remainder, _) => {
                return None;
            }
            Formula::Binary(binary, sides) => {
                let [a, b] = self.fraction(&sides[0], inputs, doubt)?;
                let [c, d] = self.fraction(&sides[1], inputs, doubt)?;
                let code = &mut self.code;
                match binary {
                    Binary::Multiply => [code.multiply(a, c), code.multiply(b, d)],
                    Binary::Divide => {
                        let is_not_positive = code.above(Column::ONE, c);
                        *doubt = code.max(*doubt, is_not_positive);
                        [code.multiply(a, d), code.multiply(b, c.within(Bounds::at_least(1)))]
                    }
                    _ => {
                        let [a, c, bottom] = match b == d {
                            true => [a, c, b],
                            false => {
                                [code.multiply(a, d), code.multiply(c, b), code.multiply(b, d)]
                            }
                        };
                        let is_modest = a.bounds.hull(c.bounds).magnitude() < MAX_TERM;
                        let top = is_modest.then(|| code.binary(*binary, a, c, Rows::ONE))?;
                        [top, if binary.is_comparison() { Column::ONE } else { bottom }]
                    }
                }
            }
        };
        fraction.iter().all(|term| term.bounds.magnitude() < MAX_TERM).then_some(fraction)
    }

    /// `chance(ways, all)`.
    pub(super) fn toss_ratio(&mut self, ways: Column, all: Column, expr: &Expr) -> Column {
        let (numbers, at) = ([ways, all], expr.at);
        let explain = move |it: &[i64]| Fault::chance(at, &format!("{} in {}", it[0], it[1]));
        let all = self.demand(all, Bounds::at_least(1), &numbers, explain);
        let ways = self.demand(ways, Bounds::at_least(0), &numbers, explain);
        let is_over = self.code.above(ways, all);
        self.demand(is_over, Bounds::only(0), &numbers, explain);
        let ratio = Formula::Binary(Binary::Divide, Box::new([0, 1].map(Formula::Input)));
        self.toss(&ratio.into(), &[ways, all], expr)
    }

    /// Room to deal so many `cards` from a deck of this `size`, and for the picks that led to them.
    pub(super) fn deck(&mut self, kind: Kind, size: i128, cards: i128) -> Column {
        self.code.storage(
            kind,
            Bounds { min: 0, max: size.max(1) },
            DECK_CARDS + 2 * cards as usize,
        )
    }

    /// Puts every card back in the deck of `slot`, which now holds these `cards`.
    pub(super) fn gather_deck(&mut self, slot: Slot, deck: Column, cards: List) -> List {
        let len = self.fit(cards.len, Guesses::of(slot)[1]);
        self.code.store(deck.skip(DECK_DEALT), Column::ZERO, self.mask, Rows::ONE);
        self.code.store(deck.skip(DECK_SIZE), len, self.mask, Rows::ONE);
        List::new(cards.entries, len)
    }

    /// Deals as far as the greatest of `indexes`. Gives the order of a deck of length `len`.
    pub(super) fn deal_to(&mut self, deck: Column, indexes: List, len: Column) -> List {
        let greatest = self.reduce(Operator::Max, indexes);
        let has_any = self.code.truth(indexes.len, Rows::ONE);
        let count = self.code.and(has_any, greatest, Rows::ONE);
        List::new(self.deal(deck, count, len), len)
    }

    fn deal(&mut self, deck: Column, count: Column, len: Column) -> Column {
        let out = self.code.view(deck);
        let count = self.code.and(self.mask, count, Rows::ONE);
        let args = vec![self.code.cast(count, self.code.width(out), Rows::ONE)];
        let cards = (self.code.values[out.value].rows - DECK_CARDS) / 2;
        self.code.emit(Op::Deal(cards), Some(out), args, Rows::ONE);
        self.code.load(deck).skip(DECK_CARDS).within(Bounds { min: 1, max: len.bounds.max.max(1) })
    }

    /// The first `count` of a shuffle of `cards`.
    pub(super) fn draw(&mut self, count: Column, cards: List) -> List {
        let deck = self.deck(Kind::Scratch, cards.len.bounds.max, count.bounds.max);
        let size = self.code.and(self.mask, cards.len, Rows::ONE);
        self.code.store(deck.skip(DECK_DEALT), Column::ZERO, Column::ONE, Rows::ONE);
        self.code.store(deck.skip(DECK_SIZE), size, Column::ONE, Rows::ONE);
        let positions = self.deal(deck, count, cards.len);
        self.entries_at(cards, List::new(positions, count), None)
    }
}
