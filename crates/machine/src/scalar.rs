//! Plays a program one trial at a time, with its draws from the caller.
//!
//! It plays the weighted trials of a rare event. In the tests it is the twin of the vector machine.

use std::ptr;
use std::rc::Rc;

use dashu_ratio::RBig;
use oddsworks_core::contract::Draws;
use rustc_hash::FxHashMap;

use oddsworks_language::dice::{End, Expression, Faces, Node, Pool};
use oddsworks_language::functions::{highest_first, length, position};
use oddsworks_language::limits::MAX_STEPS;
use oddsworks_language::{Binary, Expr, Fault, Function, Op, Program, Statement};

/// What is remembered of pools and chances is dropped at this size, so that memory stays flat.
const MAX_REMEMBERED: usize = 4_096;

type Result<T> = std::result::Result<T, Box<Fault>>;

pub struct Interpreter<'a> {
    program: &'a Program,
    /// The place of each draw, by its address. The further throws of an explosion have the next.
    places: FxHashMap<usize, usize>,
    /// Each key is a place, and then the numbers that it was given.
    pools: FxHashMap<Vec<i64>, Rc<Pool>>,
    chances: FxHashMap<Vec<i64>, [f64; 2]>,
    /// A number is a list of one here.
    slots: Vec<Vec<i64>>,
    arguments: Vec<(usize, Vec<i64>)>,
    /// Room for the dice of a pool.
    dice: Vec<i128>,
    pub steps: u64,
    /// The comparisons so far, and how far apart the sides of the last were.
    comparisons: u32,
    margin: i64,
    pub measures: Vec<i64>,
    /// For each event, how near it came: by the comparisons that it got through, and then by the
    /// margin of the last.
    pub scores: Vec<f64>,
}

impl<'a> Interpreter<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut addresses = Vec::new();
        let expressions = Statement::all(&program.statements).flat_map(Statement::expressions);
        for part in expressions.flat_map(Expr::parts).filter(|part| part.is_random) {
            match &part.op {
                Op::Roll(roll) => addresses.extend(roll.pools().map(|it| ptr::from_ref(it).addr())),
                Op::Pool(_) | Op::Chance(_) | Op::Function(_) => {
                    addresses.push(ptr::from_ref(part).addr())
                }
                _ => {}
            }
        }
        Self {
            program,
            places: addresses.into_iter().zip((0..).step_by(2)).collect(),
            pools: FxHashMap::default(),
            chances: FxHashMap::default(),
            slots: vec![Vec::new(); program.slots],
            arguments: Vec::new(),
            dice: Vec::new(),
            steps: 0,
            comparisons: 0,
            margin: 0,
            measures: vec![0; program.measures.len()],
            scores: vec![0.0; program.measures.len()],
        }
    }

    /// Plays a trial, and tells whether it passed every `require`.
    pub fn play(&mut self, draws: &mut impl Draws) -> Result<bool> {
        (self.steps, self.margin) = (0, 0);
        self.run(&self.program.statements, draws)
    }

    fn run(&mut self, block: &[Statement], draws: &mut impl Draws) -> Result<bool> {
        for statement in block {
            let mut passes = true;
            match statement {
                Statement::Set { slot, value, .. } if !value.is_list => {
                    let number = self.number(value, draws)?;
                    self.slots[*slot].clear();
                    self.slots[*slot].push(number);
                }
                Statement::Set { slot, value, .. } => {
                    self.slots[*slot] = self.list(value, draws)?
                }
                Statement::Add { slot, value } => {
                    let change = self.number(value, draws)?;
                    let number = &mut self.slots[*slot][0];
                    *number = Binary::Add.apply(*number, change, value.at)?;
                }
                Statement::SetEntry { slot, index, value } => {
                    let (entry, value) = (self.number(index, draws)?, self.number(value, draws)?);
                    let entry = position(entry, self.slots[*slot].len(), index.at)?;
                    self.slots[*slot][entry] = value;
                }
                Statement::If { test, then, otherwise } => {
                    let block = if self.number(test, draws)? != 0 { then } else { otherwise };
                    passes = self.run(block, draws)?;
                }
                Statement::While(repeat) => {
                    while passes && self.number(&repeat.test, draws)? != 0 {
                        self.check_steps(repeat.test.at)?;
                        passes = self.run(&repeat.body, draws)?;
                    }
                }
                Statement::Require(test) => passes = self.number(test, draws)? != 0,
                Statement::Measure { index, value } => {
                    self.comparisons = 0;
                    self.measures[*index] = self.number(value, draws)?;
                    // The logarithm of any margin is less than one comparison's worth.
                    self.scores[*index] =
                        100.0 * f64::from(self.comparisons) - libm::log1p(self.margin as f64);
                }
            }
            if !passes {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn check_steps(&self, at: usize) -> Result<()> {
        if self.steps > MAX_STEPS { Err(Fault::too_many_steps(at).into()) } else { Ok(()) }
    }

    fn note_comparison(&mut self, binary: Binary, a: i64, b: i64) {
        if matches!(binary, Binary::AtLeast | Binary::Above | Binary::Equal) {
            (self.comparisons, self.margin) = (self.comparisons.wrapping_add(1), (a - b).abs());
        }
    }

    /// Numbers have a way of their own, which allocates nothing.
    fn number(&mut self, expr: &Expr, draws: &mut impl Draws) -> Result<i64> {
        let Expr { op, args, at, .. } = expr;
        self.steps += 1;
        Ok(match op {
            Op::Number(number) => *number,
            Op::Name(slot) => self.slots[*slot][0],
            Op::Roll(roll) => self.roll(roll, *at, draws)?,
            Op::If => {
                let side = if self.number(&args[0], draws)? != 0 { 1 } else { 2 };
                self.number(&args[side], draws)?
            }
            Op::Binary(binary) => {
                let (a, b) = (self.number(&args[0], draws)?, self.number(&args[1], draws)?);
                // `not`, `and` and `or` compare a truth with 0, which says nothing of how near it was.
                if !matches!(
                    args[0].op,
                    Op::If | Op::Binary(Binary::AtLeast | Binary::Above | Binary::Equal)
                ) {
                    self.note_comparison(*binary, a, b);
                }
                binary.apply(a, b, *at)?
            }
            Op::Pool(pattern) => {
                let (place, key) = self.key(expr, draws)?;
                let pool = remembered(&mut self.pools, key, |it| pattern.pool(it).map(Rc::new))?;
                self.throw(&pool, place, draws)
            }
            Op::Chance(formula) => {
                let (place, key) = self.key(expr, draws)?;
                let [heads, tails] = remembered(&mut self.chances, key, |inputs| {
                    let chance = formula.chance(inputs, *at)?;
                    Ok([chance.clone(), RBig::ONE - chance].map(|side| side.to_f64().value()))
                })?;
                draws.coin(place, heads, tails).into()
            }
            Op::Function(Function::Chance) => {
                let (ways, all) = (self.number(&args[0], draws)?, self.number(&args[1], draws)?);
                if all < 1 || !(0..=all).contains(&ways) {
                    return Err(Fault::chance(*at, &format!("{ways} in {all}")).into());
                }
                let [heads, tails] = [ways, all - ways].map(|side| side as f64 / all as f64);
                draws.coin(self.place(expr), heads, tails).into()
            }
            _ => self.apply(expr, draws)?[0],
        })
    }

    fn list(&mut self, expr: &Expr, draws: &mut impl Draws) -> Result<Vec<i64>> {
        if expr.is_list { self.apply(expr, draws) } else { Ok(vec![self.number(expr, draws)?]) }
    }

    fn apply(&mut self, expr: &Expr, draws: &mut impl Draws) -> Result<Vec<i64>> {
        let Expr { op, args, at, .. } = expr;
        let entries = match op {
            Op::List(list) => list.to_vec(),
            Op::Name(slot) => self.slots[*slot].clone(),
            Op::Argument(id) => {
                let argument = self.arguments.iter().rfind(|argument| argument.0 == *id);
                argument.expect("an argument of an open call").1.clone()
            }
            Op::Let(id) => {
                let argument = self.list(&args[0], draws)?;
                self.arguments.push((*id, argument));
                let value = self.list(&args[1], draws);
                self.arguments.pop();
                value?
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
        self.steps += 4 + entries.len() as u64;
        Ok(entries)
    }

    fn place<T>(&self, part: &T) -> usize {
        self.places[&ptr::from_ref(part).addr()]
    }

    /// The place of `expr`, and that again with its operands.
    fn key(&mut self, expr: &Expr, draws: &mut impl Draws) -> Result<(usize, Vec<i64>)> {
        let place = self.place(expr);
        let operands = expr.args.iter().map(|arg| self.number(arg, draws));
        Ok((place, [Ok(place as i64)].into_iter().chain(operands).collect::<Result<_>>()?))
    }

    /// The cards are in order, so that a tilt can favour the high or the low ones.
    fn deal(
        &self,
        expr: &Expr,
        count: i64,
        cards: &[i64],
        draws: &mut impl Draws,
    ) -> Result<Vec<i64>> {
        if !(0..=cards.len() as i64).contains(&count) {
            return Err(Fault::draw(expr.at, count, cards.len() as i64).into());
        }
        let mut left = highest_first(cards.into());
        Ok((0..count).map(|_| left.remove(draws.rank(self.place(expr), left.len()))).collect())
    }

    fn roll(&mut self, roll: &Expression, at: usize, draws: &mut impl Draws) -> Result<i64> {
        let (binary, a, b) = match &roll.node {
            Node::Number(number) => return Ok(*number as i64),
            Node::Pool(pool) => return Ok(self.throw(pool, self.place::<Pool>(pool), draws)),
            Node::Binary(operator, a, b) => {
                ((*operator).into(), self.roll(a, at, draws)?, self.roll(b, at, draws)?)
            }
            Node::Quotient(a, divisor) => {
                (Binary::Divide, self.roll(a, at, draws)?, *divisor as i64)
            }
        };
        self.note_comparison(binary, a, b);
        Ok(binary.apply(a, b, at)?)
    }

    fn throw(&mut self, pool: &Pool, place: usize, draws: &mut impl Draws) -> i64 {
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
