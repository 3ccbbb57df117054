//! The scalar twin of the machine. It plays one trial, and asks its caller how each draw falls.
//!
//! Asked for every way that they can fall, it is also the brute force that the solver is held to.

use oddsworks_core::input::Source;

use crate::language::dice::tests::{operate, total_of};
use crate::language::dice::{Expression, Node, Pool};
use crate::language::functions::{highest_first, length, position};
use crate::language::{Binary, Expr, Fault, Function, Op, Program, Statement, Text, parse_program};

/// Gives the position of one of these weights, or nothing to abandon the trial.
pub type Choose<'a> = &'a mut dyn FnMut(&[f64]) -> Option<usize>;

#[derive(Debug)]
pub enum End {
    Rejected,
    Abandoned,
    Fault(Fault),
}

type Result<T> = std::result::Result<T, End>;

struct Twin<'a> {
    choose: Choose<'a>,
    /// A number is a list of one here.
    slots: Vec<Vec<i64>>,
    arguments: Vec<(usize, Vec<i64>)>,
    measures: Vec<i64>,
}

impl From<Fault> for End {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

pub fn parse(text: &str) -> oddsworks_core::error::Result<Program> {
    let source = Source::new("p", text);
    parse_program(Text::within(&source, 0, &source.text), &[])
}

/// The value of each measure in one trial.
pub fn play(program: &Program, choose: Choose) -> Result<Vec<i64>> {
    let (slots, measures) = (vec![Vec::new(); program.slots], vec![0; program.measures.len()]);
    let mut twin = Twin { choose, slots, arguments: Vec::new(), measures };
    twin.run(&program.statements)?;
    Ok(twin.measures)
}

/// Every trial that can happen, with its chance, unless there are more than `limit`.
pub fn every_trial(program: &Program, limit: usize) -> Option<Vec<(f64, Result<Vec<i64>>)>> {
    let (mut unplayed, mut trials) = (vec![Vec::new()], Vec::new());
    while let Some(mut choices) = unplayed.pop() {
        let (mut made, mut chance) = (0, 1.0);
        let ending = play(program, &mut |weights| {
            if made == choices.len() {
                let mut possible = (0..weights.len()).filter(|&choice| weights[choice] > 0.0);
                let first = possible.next().filter(|_| made < 100)?;
                unplayed.extend(possible.map(|other| [&choices[..], &[other]].concat()));
                choices.push(first);
            }
            made += 1;
            chance *= weights[choices[made - 1]] / weights.iter().sum::<f64>();
            Some(choices[made - 1])
        });
        if matches!(ending, Err(End::Abandoned)) || trials.len() + unplayed.len() > limit {
            return None;
        }
        trials.push((chance, ending));
    }
    Some(trials)
}

impl Twin<'_> {
    fn run(&mut self, block: &[Statement]) -> Result<()> {
        for statement in block {
            match statement {
                Statement::Set { slot, value, .. } => self.slots[*slot] = self.evaluate(value)?,
                Statement::Add { slot, value } => {
                    let change = self.number(value)?;
                    self.slots[*slot][0] =
                        Binary::Add.apply(self.slots[*slot][0], change, value.at)?;
                }
                Statement::SetEntry { slot, index, value } => {
                    let (place, value) = (self.number(index)?, self.number(value)?);
                    let place = position(place, self.slots[*slot].len(), index.at)?;
                    self.slots[*slot][place] = value;
                }
                Statement::If { test, then, otherwise } => {
                    let block = if self.number(test)? != 0 { then } else { otherwise };
                    self.run(block)?;
                }
                Statement::While(repeat) => {
                    while self.number(&repeat.test)? != 0 {
                        self.run(&repeat.body)?;
                    }
                }
                Statement::Require(test) if self.number(test)? == 0 => return Err(End::Rejected),
                Statement::Require(_) => {}
                Statement::Measure { index, value } => {
                    self.measures[*index] = self.number(value)?
                }
            }
        }
        Ok(())
    }

    fn number(&mut self, expr: &Expr) -> Result<i64> {
        Ok(self.evaluate(expr)?[0])
    }

    fn pick(&mut self, weights: &[f64]) -> Result<usize> {
        (self.choose)(weights).ok_or(End::Abandoned)
    }

    fn evaluate(&mut self, expr: &Expr) -> Result<Vec<i64>> {
        let Expr { op, args, at, .. } = expr;
        match op {
            Op::Number(number) => return Ok(vec![*number]),
            Op::List(list) => return Ok(list.to_vec()),
            Op::Roll(roll) => return Ok(vec![self.roll(roll)? as i64]),
            Op::Name(slot) => return Ok(self.slots[*slot].clone()),
            Op::Argument(id) => {
                return Ok(self.arguments.iter().rfind(|each| each.0 == *id).unwrap().1.clone());
            }
            Op::Let(id) => {
                let argument = self.evaluate(&args[0])?;
                self.arguments.push((*id, argument));
                let value = self.evaluate(&args[1]);
                self.arguments.pop();
                return value;
            }
            Op::If => {
                let side = if self.number(&args[0])? != 0 { 1 } else { 2 };
                return self.evaluate(&args[side]);
            }
            Op::Of => {
                let mut rolls = Vec::new();
                for _ in 0..length(self.number(&args[0])?, *at)? {
                    rolls.extend(self.evaluate(&args[1])?);
                }
                return Ok(highest_first(rolls));
            }
            _ => {}
        }
        let args = args.iter().map(|arg| self.evaluate(arg)).collect::<Result<Vec<_>>>()?;
        let numbers = args.concat();
        Ok(match op {
            Op::Pool(pattern) => vec![self.throw(&pattern.pool(&numbers)?)? as i64],
            Op::Chance(formula) => {
                let chance = formula.chance(&numbers, *at)?.to_f64().value();
                vec![self.pick(&[1.0 - chance, chance])? as i64]
            }
            Op::Function(Function::Chance) => match numbers[..] {
                [ways, all] if all > 0 && (0..=all).contains(&ways) => {
                    vec![self.pick(&[(all - ways) as f64, ways as f64])? as i64]
                }
                _ => return Err(Fault::chance(*at, "").into()),
            },
            Op::Function(Function::Shuffle) => self.draw(args[0].len() as i64, &args[0], *at)?,
            Op::Function(Function::Draw) => highest_first(self.draw(args[0][0], &args[1], *at)?),
            _ => expr.apply(&Vec::from_iter(args.iter().map(Vec::as_slice)))?,
        })
    }

    fn draw(&mut self, count: i64, list: &[i64], at: usize) -> Result<Vec<i64>> {
        if !(0..=list.len() as i64).contains(&count) {
            return Err(Fault::draw(at, count, list.len() as i64).into());
        }
        let mut left = list.to_vec();
        (0..count)
            .map(|_| self.pick(&vec![1.0; left.len()]).map(|pick| left.remove(pick)))
            .collect()
    }

    fn roll(&mut self, roll: &Expression) -> Result<i128> {
        Ok(match &roll.node {
            Node::Number(number) => *number,
            Node::Pool(pool) => self.throw(pool)?,
            Node::Binary(operator, a, b) => operate(*operator, self.roll(a)?, self.roll(b)?),
            Node::Quotient(dividend, divisor) => self.roll(dividend)?.div_euclid(*divisor),
        })
    }

    fn throw(&mut self, pool: &Pool) -> Result<i128> {
        let cap = pool.explosion.and_then(|explosion| explosion.cap).unwrap_or(usize::MAX);
        let mut chains = vec![Vec::new(); pool.dice];
        for chain in &mut chains {
            while chain.last().is_none_or(|&last| chain.len() <= cap && pool.explodes_on(last)) {
                chain.push(self.face(pool)?);
            }
        }
        Ok(total_of(pool, chains.iter()))
    }

    fn face(&mut self, pool: &Pool) -> Result<i128> {
        let faces = pool.faces.each();
        let weights = Vec::from_iter(faces.iter().map(|face| face.sides as f64));
        let mut rerolls = 0;
        loop {
            let face = faces[self.pick(&weights)?].value;
            if !pool
                .reroll
                .is_some_and(|rule| rule.on.holds(face) && !(rule.is_once && rerolls > 0))
            {
                return Ok(face);
            }
            rerolls += 1;
        }
    }
}
