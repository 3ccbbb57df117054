//! Plays a program one trial at a time, with its draws from the caller.
//!
//! It plays the weighted trials of a rare event, and those that are traced or stressed. Its steps define what a
//! program costs. In the tests it is the twin of the vector machine.

use std::rc::Rc;

use dashu_ratio::RBig;
use oddsworks_core::contract::Draws;
use oddsworks_core::double::{decode, encode};
use oddsworks_core::stats::normal_quantile;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use oddsworks_language::dice::{End, Faces, Pool};
use oddsworks_language::ir::doubles::OUTPUTS;
use oddsworks_language::ir::functions::{highest_first, length, position};
use oddsworks_language::ir::{
    Binary, Expr, Fault, Function, Law, Loop, Op, Program, Site, Slot, Statement,
};
use oddsworks_language::limits::MAX_STEPS;

use crate::laws::{Count, exponential, uniform};

/// What is remembered of pools and chances is dropped at this size, so that memory stays flat.
const MAX_REMEMBERED: usize = 4_096;
/// What a draw from a law costs beyond a step, with the lanes of 64 bits that it takes.
const STEPS_OF_A_LAW: u64 = 60;
const STEPS_OF_A_DOUBLE: u64 = 10;
/// So near either end of a law, its 52 bits and its rounding change the chances by a large share.
const FAR_TAIL: f64 = 1.0 / (1u64 << 44) as f64;

type Result<T> = std::result::Result<T, Box<Fault>>;

/// Is told of what happens in a trial.
#[allow(unused_variables)]
pub trait Watcher {
    /// The draw `expr` has given these dice, cards or coins.
    fn drew(&mut self, expr: &Expr, entries: impl Iterator<Item = i64>) {}

    fn set(&mut self, slot: Slot, slots: &[Vec<i64>]) {}

    /// The number in `slot`, or one of its entries, has been changed to this one.
    fn changed(&mut self, slot: Slot, number: i64) {}

    /// A loop is about to be tested for the first time.
    fn entered(&mut self) {}

    /// A loop has been left after so many `turns`, which took so many `steps`.
    fn looped(&mut self, repeat: &Loop, turns: u64, steps: u64) {}

    /// `expr` has given this number, and play goes on with the one that is returned.
    #[inline]
    fn gave(&mut self, expr: &Expr, number: i64) -> i64 {
        number
    }
}

impl Watcher for () {}

/// Draws that nothing tilts.
#[derive(Clone)]
pub struct Plain(Xoshiro256PlusPlus);

impl Plain {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }
}

impl Draws for Plain {
    fn coin(&mut self, _: usize, heads: f64, _: f64) -> bool {
        self.0.random_bool(heads)
    }

    fn rank(&mut self, _: usize, count: usize) -> usize {
        self.0.random_range(0..count as u32) as usize
    }
}

pub struct Interpreter<'a, W = ()> {
    program: &'a Program,
    /// The place of each draw, by its id. The further throws of an explosion have the next.
    places: Vec<usize>,
    /// Each key is an id, and then the numbers that it was given.
    pools: FxHashMap<Vec<i64>, Rc<Pool>>,
    chances: FxHashMap<Vec<i64>, [f64; 2]>,
    /// A number is a list of one here.
    slots: Vec<Vec<i64>>,
    pub watcher: W,
    /// Room for the dice of a pool.
    dice: Vec<i128>,
    pub steps: u64,
    pub max_steps: u64,
    /// The steps on whole lists, in all the trials so far.
    pub list_steps: u64,
    /// The comparisons so far, and how far apart the sides of the last were.
    comparisons: u32,
    margin: f64,
    pub measures: Vec<i64>,
    /// For each event, how near it came: by the comparisons that it got through, and then by the
    /// margin of the last.
    pub scores: Vec<f64>,
    /// Whether a draw of this trial came from the `FAR_TAIL` of its law.
    pub is_far_out: bool,
}

impl<'a> Interpreter<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self::watched(program, ())
    }
}

impl<'a, W: Watcher> Interpreter<'a, W> {
    pub fn watched(program: &'a Program, watcher: W) -> Self {
        let mut places = vec![0; program.exprs];
        let draws = Statement::parts(&program.statements).filter(|part| part.op.draws());
        draws.zip((0..).step_by(2)).for_each(|(draw, place)| places[draw.id] = place);
        Self {
            program,
            places,
            pools: FxHashMap::default(),
            chances: FxHashMap::default(),
            slots: vec![Vec::new(); program.all_slots],
            watcher,
            dice: Vec::new(),
            steps: 0,
            list_steps: 0,
            max_steps: MAX_STEPS,
            comparisons: 0,
            margin: 0.0,
            measures: vec![0; program.measures.len()],
            scores: vec![0.0; program.measures.len()],
            is_far_out: false,
        }
    }

    /// Plays a trial, and tells whether it passed every `require`.
    pub fn play(&mut self, draws: &mut impl Draws) -> Result<bool> {
        (self.steps, self.margin, self.is_far_out) = (0, 0.0, false);
        self.measures.fill(0);
        self.run(&self.program.statements, draws)
    }

    fn run(&mut self, block: &[Statement], draws: &mut impl Draws) -> Result<bool> {
        for statement in block {
            if !self.statement(statement, draws)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn statement(&mut self, statement: &Statement, draws: &mut impl Draws) -> Result<bool> {
        match statement {
            Statement::If { test, then, otherwise } => {
                let block = if self.test(test, draws)? { then } else { otherwise };
                self.run(block, draws)
            }
            Statement::While(repeat) => {
                let (before, mut turns, mut passes) = (self.steps, 0, true);
                self.watcher.entered();
                while passes && self.test(&repeat.test, draws)? {
                    self.check_steps(repeat.test.at)?;
                    (passes, turns) = (self.run(&repeat.body, draws)?, turns + 1);
                }
                self.watcher.looped(repeat, turns, self.steps - before);
                Ok(passes)
            }
            Statement::Require(test) => self.test(test, draws),
            _ => match self.store(statement, draws) {
                Ok(()) => Ok(true),
                Err(fault) => Err(self.with_values(fault, statement.uses())),
            },
        }
    }

    fn test(&mut self, test: &Expr, draws: &mut impl Draws) -> Result<bool> {
        let number =
            self.number(test, draws).map_err(|fault| self.with_values(fault, test.reads()));
        Ok(number? != 0)
    }

    fn store(&mut self, statement: &Statement, draws: &mut impl Draws) -> Result<()> {
        match statement {
            Statement::Set { slot, value } => {
                self.set(*slot, value, draws)?;
                self.watcher.set(*slot, &self.slots);
            }
            Statement::Add { slot, value } => {
                let change = self.number(value, draws)?;
                let number = &mut self.slots[*slot][0];
                *number = Binary::Add.apply(*number, change, value.at)?;
                self.watcher.changed(*slot, *number);
            }
            Statement::SetEntry { slot, index, value } => {
                let (entry, value) = (self.number(index, draws)?, self.number(value, draws)?);
                let entry = position(entry, self.slots[*slot].len(), index.at)?;
                self.slots[*slot][entry] = value;
                self.watcher.changed(*slot, value);
            }
            Statement::Measure { index, value } => {
                self.comparisons = 0;
                let number = self.number(value, draws)?;
                if value.is_double && !OUTPUTS.holds(number.into()) {
                    return Err(Fault::large_output(value.at, number).into());
                }
                self.measures[*index] = number;
                // The logarithm of any margin is less than one comparison's worth.
                self.scores[*index] =
                    100.0 * f64::from(self.comparisons) - libm::log1p(self.margin.min(1e40));
            }
            _ => unreachable!("the other statements store nothing"),
        }
        Ok(())
    }

    fn set(&mut self, slot: Slot, value: &Expr, draws: &mut impl Draws) -> Result<()> {
        if value.is_list() {
            self.slots[slot] = self.list(value, draws)?;
        } else {
            let number = self.number(value, draws)?;
            self.slots[slot].clear();
            self.slots[slot].push(number);
        }
        Ok(())
    }

    #[cold]
    fn with_values(
        &self,
        mut fault: Box<Fault>,
        slots: impl IntoIterator<Item = Slot>,
    ) -> Box<Fault> {
        fault.values.extend(slots.into_iter().map(|slot| (slot, self.slots[slot].clone())));
        fault
    }

    fn coin(&mut self, expr: &Expr, [heads, tails]: [f64; 2], draws: &mut impl Draws) -> i64 {
        let side = draws.coin(self.places[expr.id], heads, tails).into();
        self.watcher.drew(expr, [side].into_iter());
        side
    }

    fn check_steps(&self, at: Site) -> Result<()> {
        if self.steps > self.max_steps { Err(Fault::too_many_steps(at).into()) } else { Ok(()) }
    }

    fn note_comparison(&mut self, side: &Expr, a: i64, b: i64) {
        let margin = if side.is_double { decode(a) - decode(b) } else { (a - b) as f64 };
        (self.comparisons, self.margin) = (self.comparisons.wrapping_add(1), margin.abs());
    }

    /// Numbers have a way of their own, which allocates nothing.
    fn number(&mut self, expr: &Expr, draws: &mut impl Draws) -> Result<i64> {
        let Expr { op, args, at, .. } = expr;
        self.steps += 1;
        let number = match op {
            Op::Number(number) => *number,
            Op::Name(slot) | Op::Bound(slot) => self.slots[*slot][0],
            Op::Roll(pool) => self.throw(pool, expr, draws),
            Op::Let(slot) => {
                self.set(*slot, &args[0], draws)?;
                self.number(&args[1], draws).map_err(|fault| self.with_values(fault, [*slot]))?
            }
            Op::If => {
                let side = if self.number(&args[0], draws)? != 0 { 1 } else { 2 };
                self.number(&args[side], draws)?
            }
            Op::Binary(binary) => {
                let (a, b) = (self.number(&args[0], draws)?, self.number(&args[1], draws)?);
                // `not`, `and` and `or` compare a truth with 0, which says nothing of how near it was.
                if binary.is_comparison()
                    && !matches!(
                        args[0].op,
                        Op::If | Op::Binary(Binary::AtLeast | Binary::Above | Binary::Equal)
                    )
                {
                    self.note_comparison(&args[0], a, b);
                }
                binary.apply(a, b, *at)?
            }
            Op::Double(double) => {
                let a = self.number(&args[0], draws)?;
                let b = args.get(1).map_or(Ok(a), |second| self.number(second, draws))?;
                self.steps += STEPS_OF_A_DOUBLE;
                double.apply(a, b, *at)?
            }
            Op::Law(law) => self.draw(*law, expr, draws)?,
            Op::Pool(pattern) => {
                let key = self.key(expr, draws)?;
                let pool =
                    remembered(&mut self.pools, key, |it| pattern.pool_at(it, *at).map(Rc::new))?;
                self.throw(&pool, expr, draws)
            }
            Op::Chance(formula) => {
                let key = self.key(expr, draws)?;
                let sides = remembered(&mut self.chances, key, |inputs| {
                    let chance = formula.chance(inputs, *at)?;
                    Ok([chance.clone(), RBig::ONE - chance].map(|side| side.to_f64().value()))
                })?;
                self.coin(expr, sides, draws)
            }
            Op::Function(Function::Chance) => {
                let (ways, all) = (self.number(&args[0], draws)?, self.number(&args[1], draws)?);
                if all < 1 || !(0..=all).contains(&ways) {
                    return Err(Fault::chance(*at, &format!("{ways} in {all}")).into());
                }
                self.coin(expr, [ways, all - ways].map(|side| side as f64 / all as f64), draws)
            }
            Op::Function(Function::Len) if self.held(&args[0]).is_some() => {
                self.held(&args[0]).unwrap_or_default().len() as i64
            }
            Op::Function(Function::Index) if self.held(&args[0]).is_some() => {
                let index = self.number(&args[1], draws)?;
                let list = self.held(&args[0]).unwrap_or_default();
                list[position(index, list.len(), *at)?]
            }
            _ => self.apply(expr, draws)?[0],
        };
        Ok(self.watcher.gave(expr, number))
    }

    /// The entries of a name or a constant, which can be read with no copy.
    fn held<'b>(&'b self, expr: &'b Expr) -> Option<&'b [i64]> {
        match expr.op {
            Op::Name(slot) | Op::Bound(slot) => Some(&self.slots[slot]),
            _ => expr.as_constant(),
        }
    }

    fn list(&mut self, expr: &Expr, draws: &mut impl Draws) -> Result<Vec<i64>> {
        if expr.is_list() { self.apply(expr, draws) } else { Ok(vec![self.number(expr, draws)?]) }
    }

    fn apply(&mut self, expr: &Expr, draws: &mut impl Draws) -> Result<Vec<i64>> {
        let Expr { op, args, at, .. } = expr;
        let entries = match op {
            Op::List(list) => list.to_vec(),
            Op::Name(slot) | Op::Bound(slot) => self.slots[*slot].clone(),
            Op::Let(slot) => {
                self.set(*slot, &args[0], draws)?;
                self.list(&args[1], draws).map_err(|fault| self.with_values(fault, [*slot]))?
            }
            Op::If => {
                let side = if self.number(&args[0], draws)? != 0 { 1 } else { 2 };
                self.list(&args[side], draws)?
            }
            Op::Of => {
                let mut rolls = Vec::new();
                for _ in 0..length(self.number(&args[0], draws)?, *at)? {
                    rolls.extend(self.list(&args[1], draws)?);
                    length(rolls.len() as i64, *at)?;
                    self.check_steps(*at)?;
                }
                highest_first(rolls)
            }
            _ => {
                let args = args.iter().map(|arg| self.list(arg, draws));
                let args = args.collect::<Result<Vec<_>>>()?;
                match op {
                    Op::Function(Function::Shuffle) => {
                        self.deal(expr, args[0].len() as i64, &args[0], draws)?
                    }
                    Op::Function(Function::Draw) => {
                        highest_first(self.deal(expr, args[0][0], &args[1], draws)?)
                    }
                    _ => expr.apply(&Vec::from_iter(args.iter().map(Vec::as_slice)))?,
                }
            }
        };
        let steps = 4 + entries.len() as u64;
        (self.steps, self.list_steps) = (self.steps + steps, self.list_steps + steps);
        Ok(entries)
    }

    /// The id of `expr`, and its operands.
    fn key(&mut self, expr: &Expr, draws: &mut impl Draws) -> Result<Vec<i64>> {
        let operands = expr.args.iter().map(|arg| self.number(arg, draws));
        [Ok(expr.id as i64)].into_iter().chain(operands).collect()
    }

    /// A higher uniform number gives a farther draw, so that a tilt can favour either tail.
    fn draw(&mut self, law: Law, expr: &Expr, draws: &mut impl Draws) -> Result<i64> {
        let mut operands = [0.0; 3];
        for (operand, arg) in operands.iter_mut().zip(&expr.args) {
            *operand = decode(self.number(arg, draws)?);
        }
        let ([a, b, c], place) = (operands, self.places[expr.id]);
        let mut bits = || {
            let bits = draws.bits(place);
            self.is_far_out |= !(FAR_TAIL..1.0 - FAR_TAIL).contains(&uniform(bits));
            bits
        };
        // Further tries are not the caller's to steer, since it might never let one be accepted.
        let count = |law: Count, bits: u64| {
            let (mut first, mut further) = (Some(bits), Xoshiro256PlusPlus::seed_from_u64(bits));
            law.draw(|| uniform(first.take().unwrap_or_else(|| further.random())))
        };
        let value = match law {
            Law::Uniform => a + b * uniform(bits()),
            Law::Normal => {
                let share = uniform(bits());
                a + b * normal_quantile(share.min(1.0 - share)).copysign(share - 0.5)
            }
            Law::Exponential => a * exponential(uniform(bits())),
            Law::Binomial if a == 1.0 => draws.coin(place, b / c, (c - b) / c).into(),
            Law::Binomial => count(Count::binomial(a, b, c), bits()),
            Law::Poisson => count(Count::poisson(a), bits()),
        };
        if !value.is_finite() {
            return Err(Fault::overflow(expr.at).into());
        }
        let number = if law.is_continuous() { encode(value) } else { value as i64 };
        self.steps += STEPS_OF_A_LAW;
        self.watcher.drew(expr, [number].into_iter());
        Ok(number)
    }

    /// The cards are in order, so that a tilt can favour the high or the low ones.
    fn deal(
        &mut self,
        expr: &Expr,
        count: i64,
        cards: &[i64],
        draws: &mut impl Draws,
    ) -> Result<Vec<i64>> {
        if !(0..=cards.len() as i64).contains(&count) {
            return Err(Fault::draw(expr.at, count, cards.len() as i64).into());
        }
        let mut left = highest_first(cards.into());
        let hand = Vec::from_iter(
            (0..count).map(|_| left.remove(draws.rank(self.places[expr.id], left.len()))),
        );
        self.watcher.drew(expr, hand.iter().copied());
        Ok(hand)
    }

    fn throw(&mut self, pool: &Pool, expr: &Expr, draws: &mut impl Draws) -> i64 {
        let place = self.places[expr.id];
        let cap = pool.explosion.and_then(|explosion| explosion.cap).unwrap_or(usize::MAX);
        let compounds = pool.explosion.is_some_and(|explosion| explosion.compounds);
        let dice = &mut self.dice;
        dice.clear();
        for _ in 0..pool.dice {
            let (mut last, mut further) = (face(pool, place, draws), 0);
            dice.push(last);
            while further < cap && pool.explodes_on(last) {
                (last, further) = (face(pool, place + 1, draws), further + 1);
                let earlier = if compounds { dice.pop() } else { None };
                dice.push(earlier.unwrap_or(0) + last);
            }
        }
        self.steps += dice.len() as u64;
        self.watcher.drew(expr, dice.iter().map(|&die| die as i64));
        if let Some(keep) = pool.keep {
            dice.sort_unstable_by_key(|&die| if keep.end == End::Highest { -die } else { die });
            dice.truncate(keep.dice);
        }
        let score = |&die: &i128| pool.success.map_or(die, |success| success.holds(die).into());
        dice.iter().map(score).sum::<i128>() as i64
    }
}

/// One throw, after its rerolls.
fn face(pool: &Pool, place: usize, draws: &mut impl Draws) -> i128 {
    let mut throw = || match (&pool.faces, draws.rank(place, pool.faces.sides())) {
        (Faces::Range(range), side) => range.min + side as i128,
        (Faces::Listed(faces), side) => {
            let mut passed = 0;
            let shown = faces.iter().find(|face| {
                passed += face.sides;
                passed > side
            });
            shown.expect("a side of the die").value
        }
    };
    let mut face = throw();
    while let Some(reroll) = pool.reroll.filter(|reroll| reroll.on.holds(face)) {
        face = throw();
        if reroll.is_once {
            break;
        }
    }
    face
}

fn remembered<T: Clone>(
    memory: &mut FxHashMap<Vec<i64>, T>,
    key: Vec<i64>,
    work_out: impl FnOnce(&[i64]) -> std::result::Result<T, Fault>,
) -> Result<T> {
    if let Some(known) = memory.get(&key) {
        return Ok(known.clone());
    } else if memory.len() == MAX_REMEMBERED {
        memory.clear();
    }
    let value = work_out(&key[1..])?;
    memory.insert(key, value.clone());
    Ok(value)
}
