//! The values that an expression can have in one state, with their chances.

use std::rc::Rc;

use dashu_ratio::RBig;
use indexmap::{IndexMap, IndexSet};
use oddsworks_core::number::Number;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::blame::Blame;
use super::counts;
use super::method::Choices;
use super::symbolic::Symbolic;
use super::ways;
use crate::budget::{Budget, MAX_WORDS, Result, Stop, check_room};
use crate::dice;
use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::functions::{highest_first, length, position};
use oddsworks_language::ir::{Binary, Expr, Fault, Function, Op, Site};
use oddsworks_language::limits::MAX_VALUE;

/// The value of a trial that is not followed further: it passed a limit, or is too rare to matter.
pub const LOST: i64 = i64::MIN;

/// Different values with their chances. A list is given by its number among all lists.
pub type Outcomes<N> = Rc<[(i64, N)]>;

/// Outcomes as they are added up.
struct Mixture<N>(IndexMap<i64, N, FxBuildHasher>);

pub struct Evaluator<N> {
    pub budget: Budget,
    /// The chance below which explosions and endless loops are not followed.
    pub tolerance: f64,
    pub choices: Choices,
    pub blame: Option<Blame>,
    lists: IndexSet<Rc<[i64]>, FxBuildHasher>,
    list_words: usize,
    /// The slot and the value of each open `Let`.
    pub arguments: Vec<(usize, i64)>,
    /// The outcomes of draws, by the id of their expression and the values of its operands.
    known: FxHashMap<Vec<i64>, Outcomes<N>>,
    known_words: usize,
}

impl<N: Number> Mixture<N> {
    fn new() -> Self {
        Self(IndexMap::default())
    }

    fn add(&mut self, value: i64, chance: N, budget: &mut Budget) -> Result<()> {
        budget.spend(2 + chance.work())?;
        self.0.entry(value).or_insert(N::ZERO).add(&chance);
        check_room(8 * self.0.len())
    }

    fn finish(self) -> Outcomes<N> {
        self.0.into_iter().collect()
    }
}

fn sure<N: Number>(value: i64) -> Outcomes<N> {
    [(value, N::ONE)].into()
}

fn coin<N: Number>(chance: RBig) -> Outcomes<N> {
    let sides = [(0, RBig::ONE - &chance), (1, chance)];
    sides
        .iter()
        .filter(|side| !side.1.is_zero())
        .map(|(value, chance)| (*value, N::of(chance)))
        .collect()
}

/// Passing a limit loses the trial, and any other fault stops the solver.
#[inline]
pub fn or_lost(value: std::result::Result<i64, Fault>) -> Result<i64> {
    value.or_else(|fault| if fault.is_limit { Ok(LOST) } else { Err(fault.into()) })
}

impl<N: Number> Evaluator<N> {
    pub fn new(budget: Budget, tolerance: f64, choices: Choices) -> Self {
        // A variable that is not set holds 0, which must stand for a list too.
        let lists = IndexSet::from_iter([Rc::default()]);
        Self {
            budget,
            tolerance,
            choices,
            blame: None,
            lists,
            list_words: 0,
            arguments: Vec::new(),
            known: FxHashMap::default(),
            known_words: 0,
        }
    }

    pub fn number_of(&mut self, list: Vec<i64>) -> Result<i64> {
        self.budget.spend(6 + list.len() / 2)?;
        if let Some(number) = self.lists.get_index_of(&list[..]) {
            return Ok(number as i64);
        }
        self.list_words += 8 + list.len();
        check_room(self.list_words)?;
        Ok(self.lists.insert_full(list.into()).0 as i64)
    }

    pub fn list(&self, number: i64) -> Rc<[i64]> {
        self.lists[number as usize].clone()
    }

    /// The value of an expression that draws nothing.
    pub fn value(&mut self, expr: &Expr, state: &[i64]) -> Result<i64> {
        let args = &expr.args;
        let first = match &expr.op {
            Op::Number(number) => return Ok(*number),
            Op::Name(slot) => return Ok(state[*slot]),
            Op::Bound(id) => {
                return Ok(self.arguments.iter().rfind(|own| own.0 == *id).expect("an argument").1);
            }
            Op::List(list) => {
                return self
                    .remembered(expr, &[], |own| own.number_of(list.to_vec()).map(sure))
                    .map(|sure| sure[0].0);
            }
            Op::Fail(_) if args.is_empty() => return self.apply(expr, &[]),
            _ => self.value(&args[0], state)?,
        };
        self.budget.spend(1)?;
        match expr.op {
            _ if first == LOST => Ok(LOST),
            Op::If => self.value(&args[if first != 0 { 1 } else { 2 }], state),
            Op::Let(id) => {
                self.with_argument(id, &args[0], first, |own| own.value(&args[1], state))
            }
            Op::Binary(binary) if !expr.is_list() => match self.value(&args[1], state)? {
                LOST => Ok(LOST),
                second => or_lost(binary.apply(first, second, expr.at)),
            },
            _ => {
                let others = args[1..].iter().map(|arg| self.value(arg, state));
                let values = [Ok(first)].into_iter().chain(others).collect::<Result<Vec<_>>>()?;
                self.apply(expr, &values)
            }
        }
    }

    /// Does `work` while the slot of a `Let` holds this `value` of `bound`.
    fn with_argument<T>(
        &mut self,
        slot: usize,
        bound: &Expr,
        value: i64,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.arguments.push((slot, value));
        let mut result = work(self);
        self.arguments.pop();
        if let Err(Stop::Fault(fault)) = &mut result {
            fault.values.push((slot, self.entries(bound, value)));
        }
        result
    }

    fn entries(&self, expr: &Expr, value: i64) -> Vec<i64> {
        if expr.is_list() { self.list(value).to_vec() } else { vec![value] }
    }

    /// Adds to a fault the variables that `expr` reads.
    #[cold]
    pub fn with_values(&self, mut stop: Stop, expr: &Expr, state: &[i64]) -> Stop {
        for part in expr.parts() {
            if let (Stop::Fault(fault), Op::Name(slot)) = (&mut stop, &part.op) {
                fault.values.push((*slot, self.entries(part, state[*slot])));
            }
        }
        stop
    }

    /// The outcomes of a statement's own expression.
    pub fn explained(&mut self, expr: &Expr, state: &[i64]) -> Result<Outcomes<N>> {
        self.outcomes(expr, state).map_err(|stop| self.with_values(stop, expr, state))
    }

    /// The result of an operation that draws nothing, on operands with these `values`.
    fn apply(&mut self, expr: &Expr, values: &[i64]) -> Result<i64> {
        match (&expr.op, values) {
            _ if values.contains(&LOST) => return Ok(LOST),
            (Op::Binary(binary), &[a, b]) if !expr.is_list() => {
                return or_lost(binary.apply(a, b, expr.at));
            }
            (Op::Double(double), &[a, ..]) if !expr.is_list() => {
                return or_lost(double.apply(a, values[values.len() - 1], expr.at));
            }
            (Op::Function(Function::Len), &[list]) => {
                return Ok(self.lists[list as usize].len() as i64);
            }
            (Op::Function(Function::Index), &[list, index]) if !expr.is_list() => {
                let list = &self.lists[list as usize];
                return Ok(list[position(index, list.len(), expr.at)?]);
            }
            _ => {}
        }
        let entries = expr.args.iter().zip(values).map(|(arg, value)| match arg.is_list() {
            true => &self.lists[*value as usize],
            false => std::slice::from_ref(value),
        });
        let entries = Vec::from_iter(entries);
        self.budget.spend(6 + entries.iter().map(|entries| entries.len()).sum::<usize>())?;
        match expr.apply(&entries) {
            Ok(list) if expr.is_list() => self.number_of(list),
            result => or_lost(result.map(|number| number[0])),
        }
    }

    /// The values of the names that `expr` reads from outside itself.
    fn inputs(&self, expr: &Expr, state: &[i64]) -> impl Iterator<Item = i64> {
        expr.parts().filter_map(|part| match part.op {
            Op::Name(slot) => Some(state[slot]),
            Op::Bound(slot) => self.arguments.iter().rfind(|own| own.0 == slot).map(|own| own.1),
            _ => None,
        })
    }

    pub fn outcomes(&mut self, expr: &Expr, state: &[i64]) -> Result<Outcomes<N>> {
        if !expr.is_random {
            return self.value(expr, state).map(sure);
        } else if suits_diagrams(expr) {
            let inputs = Vec::from_iter(self.inputs(expr, state));
            return self.remembered(expr, &inputs, |own| own.reduce(expr, state));
        } else if self.inputs(expr, state).next().is_some() {
            return self.work_out(expr, state);
        }
        self.remembered(expr, &[LOST], |own| own.work_out(expr, state))
    }

    fn remembered(
        &mut self,
        expr: &Expr,
        values: &[i64],
        work: impl FnOnce(&mut Self) -> Result<Outcomes<N>>,
    ) -> Result<Outcomes<N>> {
        self.budget.spend(4)?;
        let key = [&[expr.id as i64], values].concat();
        if let Some(outcomes) = self.known.get(&key) {
            return Ok(outcomes.clone());
        }
        let outcomes = work(self)?;
        self.known_words += 12 + 2 * outcomes.len();
        if self.known_words > MAX_WORDS / 4 {
            (self.known, self.known_words) = Default::default();
        }
        self.known.insert(key, outcomes.clone());
        Ok(outcomes)
    }

    /// The outcomes of a number that `suits_diagrams`.
    fn reduce(&mut self, expr: &Expr, state: &[i64]) -> Result<Outcomes<N>> {
        let place = (expr.id, 0);
        if self.choices.may_use_diagrams(place) {
            if let Some(probe) = self.start_probe(place, 1) {
                let listed = self.work_out(expr, state);
                if let Some(outcomes) = self.end_probe(probe, listed)? {
                    return Ok(outcomes);
                }
            }
            match Symbolic::attempt(self, state, |it| it.outcomes(expr))? {
                Some(outcomes) => return Ok(outcomes),
                None => self.choices.give_up_diagrams(place),
            }
        }
        self.work_out(expr, state)
    }

    fn work_out(&mut self, expr: &Expr, state: &[i64]) -> Result<Outcomes<N>> {
        let args = &expr.args[..];
        match &expr.op {
            _ if is_within_limit(expr) => self.roll(expr),
            Op::If => {
                let tests = self.outcomes(&args[0], state)?;
                let tests = self.map(&tests, |_, test| Ok((test != 0).into()))?;
                self.mix(&tests, |own, test| own.outcomes(&args[2 - test as usize], state))
            }
            Op::Let(id) => {
                let values = self.outcomes(&args[0], state)?;
                self.foresee_next_roll(&args[1], values.len(), state)?;
                self.mix(&values, |own, value| {
                    own.with_argument(*id, &args[0], value, |own| own.outcomes(&args[1], state))
                })
            }
            Op::Of => {
                self.foresee_pool(expr, state)?;
                self.rolls(expr, state, &mut |_, item| Ok(item), Self::merge)
            }
            Op::Function(function @ (Function::Sum | Function::Count))
                if is_rolls(&args[0]) && !expr.is_double =>
            {
                self.total(&args[0], *function == Function::Count, state)
            }
            _ => {
                let operands =
                    args.iter().map(|arg| self.outcomes(arg, state)).collect::<Result<Vec<_>>>()?;
                self.combine(expr, &operands)
            }
        }
    }

    /// The outcomes of what `then` gives for each of `outcomes`.
    fn mix(
        &mut self,
        outcomes: &[(i64, N)],
        mut then: impl FnMut(&mut Self, i64) -> Result<Outcomes<N>>,
    ) -> Result<Outcomes<N>> {
        let mut mixture = Mixture::new();
        for (value, chance) in outcomes {
            let next = if *value == LOST { sure(LOST) } else { then(self, *value)? };
            if outcomes.len() == 1 {
                return Ok(next);
            }
            for (value, next) in &*next {
                mixture.add(*value, chance.times(next), &mut self.budget)?;
            }
        }
        Ok(mixture.finish())
    }

    fn map(
        &mut self,
        outcomes: &[(i64, N)],
        mut change: impl FnMut(&mut Self, i64) -> Result<i64>,
    ) -> Result<Outcomes<N>> {
        let mut mixture = Mixture::new();
        for (value, chance) in outcomes {
            let value = if *value == LOST { LOST } else { change(self, *value)? };
            mixture.add(value, chance.clone(), &mut self.budget)?;
        }
        Ok(mixture.finish())
    }

    /// Goes through every combination of the `operands`, which are independent.
    fn combine(&mut self, expr: &Expr, operands: &[Outcomes<N>]) -> Result<Outcomes<N>> {
        let combinations =
            operands.iter().fold(1usize, |all, operand| all.saturating_mul(operand.len()));
        self.foresee(expr.at, combinations as f64, [3 + operands.len() / 2, 0])?;
        self.budget.spend(10 + combinations * (1 + operands.len() / 2))?;
        let draws = expr.op.draws();
        let (mut mixture, mut values) = (Mixture::new(), vec![0; operands.len()]);
        for mut combination in 0..combinations {
            let mut chance = N::ONE;
            for (value, operand) in values.iter_mut().zip(operands) {
                let outcome = &operand[combination % operand.len()];
                (*value, chance) = (outcome.0, chance.times(&outcome.1));
                combination /= operand.len();
            }
            if !draws || values.contains(&LOST) {
                mixture.add(self.apply(expr, &values)?, chance, &mut self.budget)?;
                continue;
            }
            let drawn = self.drawn(expr, &values)?;
            if combinations == 1 {
                return Ok(drawn);
            }
            for (value, next) in &*drawn {
                mixture.add(*value, chance.times(next), &mut self.budget)?;
            }
        }
        Ok(mixture.finish())
    }

    /// The outcomes of an operation that draws, on operands with these `values`.
    pub fn drawn(&mut self, expr: &Expr, values: &[i64]) -> Result<Outcomes<N>> {
        self.remembered(expr, values, |own| own.draw(expr, values))
    }

    fn draw(&mut self, expr: &Expr, values: &[i64]) -> Result<Outcomes<N>> {
        self.budget.spend(100)?;
        match (&expr.op, values) {
            (Op::Pool(pattern), _) => {
                self.roll(&Expr::roll(pattern.pool_at(values, expr.at)?.into(), expr.at))
            }
            (Op::Law(law), _) if law.is_continuous() => Err(Stop::OutOfReach),
            (Op::Law(law), _) => counts::outcomes(*law, values, self.tolerance, &mut self.budget),
            (Op::Chance(formula), _) => Ok(coin(formula.chance(values, expr.at)?)),
            (Op::Function(Function::Chance), &[ways, all]) => {
                match all > 0 && (0..=all).contains(&ways) {
                    true => Ok(coin(RBig::from(ways) / RBig::from(all))),
                    false => Err(Fault::chance(expr.at, &format!("{ways} in {all}")).into()),
                }
            }
            (Op::Function(Function::Draw), &[count, list]) => {
                self.deal(&self.list(list), count, true, expr.at)
            }
            _ => {
                self.deal(&self.list(values[0]), self.list(values[0]).len() as i64, false, expr.at)
            }
        }
    }

    /// Deals so many cards from a `deck`, one at a time. Hands that are sorted merge as they grow.
    fn deal(&mut self, deck: &[i64], count: i64, sorts: bool, at: Site) -> Result<Outcomes<N>> {
        if !(0..=deck.len() as i64).contains(&count) {
            return Err(Fault::draw(at, count, deck.len() as i64).into());
        }
        let deck = highest_first(deck.into());
        let copies = Vec::from_iter(deck.chunk_by(i64::eq).map(<[_]>::len));
        let hands = ways::of_hand(count as usize, &copies, sorts);
        self.foresee(at, hands, [8 + count as usize; 2])?;
        let empty = sure(self.number_of(Vec::new())?);
        (0..count as usize).try_fold(empty, |hands: Outcomes<N>, dealt| {
            let share =
                |copies: usize| N::of(&(RBig::from(copies) / RBig::from(deck.len() - dealt)));
            let shares = Vec::from_iter(
                (0..=deck.chunk_by(i64::eq).map(<[_]>::len).max().unwrap_or(0)).map(share),
            );
            self.budget.spend(20 * shares.len())?;
            let mut next = Mixture::new();
            for (hand, chance) in &*hands {
                let hand = self.list(*hand);
                for run in deck.chunk_by(i64::eq) {
                    let left = run.len() - hand.iter().filter(|&&card| card == run[0]).count();
                    if left > 0 {
                        let longer = [&hand, &run[..1]].concat();
                        let longer =
                            self.number_of(if sorts { highest_first(longer) } else { longer })?;
                        next.add(longer, chance.times(&shares[left]), &mut self.budget)?;
                    }
                }
            }
            Ok(next.finish())
        })
    }

    /// If the `body` of a `Let` names a roll that reads nothing, that multiplies its `values`.
    fn foresee_next_roll(&mut self, body: &Expr, values: usize, state: &[i64]) -> Result<()> {
        let (Op::Let(_), [roll, _]) = (&body.op, &body.args[..]) else { return Ok(()) };
        if !roll.is_notation {
            return Ok(());
        }
        let pairs = values * self.outcomes(roll, state)?.len();
        self.foresee(roll.at, pairs as f64, [4, 0])
    }

    fn foresee_pool(&mut self, of: &Expr, state: &[i64]) -> Result<()> {
        let counts = self.outcomes(&of.args[0], state)?;
        let dice = counts.iter().filter_map(|&(count, _)| length(count, of.at).ok()).max();
        let Some(dice @ 2..) = dice.filter(|_| !of.args[1].is_list()) else { return Ok(()) };
        let faces = self.outcomes(&of.args[1], state)?.iter().filter(|it| it.0 != LOST).count();
        self.foresee(of.at, ways::of_pool(dice, faces), [8 + dice; 2])
    }

    /// The outcomes of `n of item`, where each item is changed by `change` and added by `add`.
    fn rolls(
        &mut self,
        of: &Expr,
        state: &[i64],
        change: &mut dyn FnMut(&mut Self, i64) -> Result<i64>,
        add: fn(&mut Self, &Expr, Option<i64>, Option<i64>) -> Result<i64>,
    ) -> Result<Outcomes<N>> {
        let counts = self.outcomes(&of.args[0], state)?;
        let mut items = None;
        let mut totals: Vec<Outcomes<N>> = vec![sure(add(self, of, None, None)?)];
        self.mix(&counts, |own, count| {
            if or_lost(length(count, of.at).map(|_| 0))? == LOST {
                return Ok(sure(LOST));
            }
            while totals.len() <= count as usize {
                if items.is_none() {
                    let unchanged = own.outcomes(&of.args[1], state)?;
                    items = Some(own.map(&unchanged, &mut *change)?);
                }
                let mut next = Mixture::new();
                for (total, so_far) in &*totals[totals.len() - 1] {
                    for (item, chance) in items.iter().flat_map(|items| items.iter()) {
                        let is_lost = *total == LOST || *item == LOST;
                        let total =
                            if is_lost { LOST } else { add(own, of, Some(*total), Some(*item))? };
                        next.add(total, so_far.times(chance), &mut own.budget)?;
                    }
                }
                totals.push(next.finish());
            }
            Ok(totals[count as usize].clone())
        })
    }

    /// The sorted list of the entries of `list` and `item`.
    fn merge(&mut self, of: &Expr, list: Option<i64>, item: Option<i64>) -> Result<i64> {
        let mut entries = list.map_or(Vec::new(), |list| self.list(list).to_vec());
        match item {
            Some(item) if of.args[1].is_list() => entries.extend_from_slice(&self.list(item)),
            item => entries.extend(item),
        }
        match length(entries.len() as i64, of.at) {
            Ok(_) => self.number_of(highest_first(entries)),
            Err(_) => Ok(LOST),
        }
    }

    /// The sum or the count of a `list` that `is_rolls`. Order does not matter, so it needs no lists.
    fn total(&mut self, list: &Expr, counts: bool, state: &[i64]) -> Result<Outcomes<N>> {
        let (mut of, mut changes) = (list, Vec::new());
        while let Op::Binary(binary) = of.op {
            let side = usize::from(of.args[1].is_list());
            changes.push((binary, side, self.value(&of.args[1 - side], state)?, of.at));
            of = &of.args[side];
        }
        let mut change = |_: &mut Self, item: i64| {
            let item = changes.iter().rev().try_fold(
                item,
                |item, &(binary, side, other, at)| match side {
                    _ if item == LOST || other == LOST => Ok(LOST),
                    0 => or_lost(binary.apply(item, other, at)),
                    _ => or_lost(binary.apply(other, item, at)),
                },
            )?;
            Ok(if counts && item != LOST { (item != 0).into() } else { item })
        };
        self.rolls(of, state, &mut change, |_, of, total, item| {
            or_lost(Binary::Add.apply(total.unwrap_or(0), item.unwrap_or(0), of.at))
        })
    }

    /// Dice notation goes to the solver of the game `dice`.
    fn roll(&mut self, roll: &Expr) -> Result<Outcomes<N>> {
        let rarity = 7.0 - libm::log(self.tolerance);
        let die = [dice::Die { throw: roll, throws: 1 }];
        self.budget.spend(200)?;
        let attempt = dice::Attempt::<N>::whole(&die, rarity, &self.budget).inspect_err(|_| {
            self.blame.get_or_insert(Blame::uncounted(roll.at));
        })?;
        let totals = &attempt.totals[0];
        self.budget.pay(totals.listing_work())?;
        let outcomes =
            totals.iter().map(|(value, weight)| (value as i64, weight.over(totals.weight())));
        let lost = attempt
            .has_error()
            .then(|| (LOST, N::of(&oddsworks_core::input::from_float(attempt.errors[0]))));
        Ok(outcomes.chain(lost).collect())
    }
}

/// Whether `expr` is dice notation that has no fault.
fn is_within_limit(expr: &Expr) -> bool {
    let limit = Bounds { min: (-MAX_VALUE).into(), max: MAX_VALUE.into() };
    expr.is_notation && expr.parts().all(|part| part.reach().hull(limit) == limit)
}

/// Whether `expr` makes a number of lists that it draws, other than by adding up single rolls, or of
/// many rolls that it names.
fn suits_diagrams(expr: &Expr) -> bool {
    let adds = matches!(expr.op, Op::Function(Function::Sum | Function::Count));
    let is_drawn = |arg: &Expr| arg.is_list() && arg.is_random && !(adds && is_rolls(arg));
    let bodies = std::iter::successors(Some(expr), |outer| outer.args.get(1));
    let named = bodies.take_while(|it| matches!(it.op, Op::Let(_)) && it.args[0].is_random);
    !expr.is_list() && (expr.args.iter().any(is_drawn) || named.count() >= ways::MANY_ROLLS)
}

/// Whether a list is `n of` a number, changed entry by entry with numbers that draw nothing.
fn is_rolls(list: &Expr) -> bool {
    match (&list.op, &list.args[..]) {
        (Op::Of, [_, item]) => !item.is_list(),
        (Op::Binary(_), [a, b]) => [(a, b), (b, a)]
            .iter()
            .any(|(list, other)| !other.is_list() && !other.is_random && is_rolls(list)),
        _ => false,
    }
}
