//! A direct interpreter of the syntax tree. The machine and the solver share lowering, so their audit
//! cannot see a fault in it. This shares none of it: values know their own kinds, calls are calls,
//! and a jump unwinds.
//!
//! It takes programs that compile, and in which whatever divides a real number is real itself, and no
//! double is rounded.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use oddsworks_core::input::{Source, from_float, to_float};

use super::dice::total_of;
use crate::dice::Pool;
use crate::syntax::{Body, Clause, Expr, ExprKind, Function, Operator, Statement, StatementKind};
use crate::{Text, parse};

/// How a trial ends.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// Each measure's name, with its value as a fraction or a label.
    Measured(Vec<(String, String)>),
    Rejected,
    Fault,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Value {
    /// Whether it is real comes second, so that numbers sort by size.
    Number(RBig, bool),
    /// It sorts by where it first stands in the text.
    Label(std::cmp::Reverse<usize>, String),
    List(Vec<Self>),
}

enum Unwind {
    Break,
    Continue,
    Return(Option<Value>),
    End(Ending),
}

type Result<T> = std::result::Result<T, Unwind>;
type Names<'a> = BTreeMap<&'a str, Value>;

const FAULT: Unwind = Unwind::End(Ending::Fault);

struct Trial<'a> {
    text: &'a str,
    /// Each with the names that were set above it.
    functions: BTreeMap<&'a str, (&'a Function<'a>, Vec<&'a str>)>,
    globals: Names<'a>,
    /// The own names of the open call, and the program's that it may change.
    call: Option<(Names<'a>, Vec<&'a str>)>,
    entries: Vec<(&'a str, Value)>,
    is_in_chance: bool,
    measures: Vec<(String, String)>,
    /// The draws to repeat. Past them it takes the first way, and leaves the others `unplayed`.
    path: Vec<usize>,
    drawn: usize,
    chance: RBig,
    unplayed: &'a mut Vec<Vec<usize>>,
}

/// The chance of each ending, unless the draws can fall in more than `limit` ways.
pub fn endings(text: &str, limit: usize) -> Option<BTreeMap<Ending, RBig>> {
    let source = Text::all(&Source::new("p", text));
    let program = parse::program(&source, 0).expect("a program");
    let (mut unplayed, mut endings) = (vec![Vec::new()], BTreeMap::<_, RBig>::new());
    for _ in 0..=limit {
        let Some(path) = unplayed.pop() else { return Some(endings) };
        let mut trial = Trial {
            text,
            functions: BTreeMap::new(),
            globals: Names::new(),
            call: None,
            entries: Vec::new(),
            is_in_chance: false,
            measures: Vec::new(),
            path,
            drawn: 0,
            chance: RBig::ONE,
            unplayed: &mut unplayed,
        };
        let ending = match trial.run(&program) {
            Err(Unwind::End(ending)) => ending,
            _ => Ending::Measured(trial.measures),
        };
        *endings.entry(ending).or_default() += trial.chance;
    }
    None
}

fn whole(number: impl Into<RBig>) -> Value {
    Value::Number(number.into(), false)
}

fn truth(holds: bool) -> Value {
    whole(u8::from(holds))
}

impl Value {
    fn number(&self) -> &RBig {
        let Self::Number(number, _) = self else { panic!("expected a number") };
        number
    }

    fn integer(&self) -> i64 {
        assert!(self.number().is_int());
        self.number().numerator().try_into().unwrap()
    }

    fn holds(&self) -> bool {
        !self.number().is_zero()
    }

    fn items(self) -> Vec<Self> {
        if let Self::List(items) = self { items } else { vec![self] }
    }

    fn leaves(self) -> Vec<Self> {
        if let Self::List(items) = self {
            items.into_iter().flat_map(Self::leaves).collect()
        } else {
            vec![self]
        }
    }

    fn equals(&self, other: &Self) -> bool {
        if let (Self::Number(a, _), Self::Number(b, _)) = (self, other) {
            a == b
        } else {
            self == other
        }
    }

    fn entry(&mut self, index: &Self) -> Result<&mut Self> {
        let Self::List(items) = self else { panic!("expected a list") };
        items.get_mut((index.integer() as usize).wrapping_sub(1)).ok_or(FAULT)
    }

    fn paired(self, other: Self, apply: &dyn Fn(Self, Self) -> Result<Self>) -> Result<Self> {
        let pairs = match (self, other) {
            (Self::List(a), Self::List(b)) if a.len() != b.len() => return Err(FAULT),
            (Self::List(a), Self::List(b)) => Vec::from_iter(a.into_iter().zip(b)),
            (Self::List(a), b) => a.into_iter().map(|a| (a, b.clone())).collect(),
            (a, Self::List(b)) => b.into_iter().map(|b| (a.clone(), b)).collect(),
            (a, b) => return apply(a, b),
        };
        pairs.into_iter().map(|(a, b)| a.paired(b, apply)).collect::<Result<_>>().map(Self::List)
    }

    fn each(self, apply: impl Fn(&RBig, bool) -> Self) -> Result<Self> {
        self.paired(whole(0), &|value, _| {
            Ok(apply(value.number(), matches!(value, Self::Number(_, true))))
        })
    }
}

fn list(items: Vec<Value>) -> Result<Value> {
    if items.len() > 1_000 { Err(FAULT) } else { Ok(Value::List(items)) }
}

fn highest_first(mut items: Vec<Value>) -> Result<Value> {
    items.sort_by(|a, b| b.cmp(a));
    list(items)
}

fn operate(operator: Operator, a: Value, b: Value, is_exact: bool) -> Result<Value> {
    a.paired(b, &|a, b| {
        let (Value::Number(x, a_is_real), Value::Number(y, b_is_real)) = (&a, &b) else {
            return Ok(truth((a == b) == (operator == Operator::Equal)));
        };
        let is_real = *a_is_real || *b_is_real;
        let floor = || RBig::from((x / y).floor());
        let number = match operator {
            Operator::Divide | Operator::FloorDivide | Operator::Remainder if y.is_zero() => {
                return Err(FAULT);
            }
            Operator::Add => x + y,
            Operator::Subtract => x - y,
            Operator::Multiply => x * y,
            Operator::Divide if is_real || is_exact => x / y,
            Operator::Divide | Operator::FloorDivide => return Ok(whole(floor())),
            Operator::Remainder => x - floor() * y,
            Operator::Power => (0..b.integer()).fold(RBig::ONE, |power, _| power * x),
            Operator::Equal => return Ok(truth(x == y)),
            Operator::Unequal => return Ok(truth(x != y)),
            Operator::Below => return Ok(truth(x < y)),
            Operator::AtMost => return Ok(truth(x <= y)),
            Operator::Above => return Ok(truth(x > y)),
            Operator::AtLeast => return Ok(truth(x >= y)),
        };
        let limit = RBig::from(crate::limits::MAX_VALUE);
        if number > limit || number < -limit {
            Err(FAULT)
        } else {
            Ok(Value::Number(number, is_real))
        }
    })
}

impl<'a> Trial<'a> {
    /// One of these ways, by its weight.
    fn draw(&mut self, weights: &[RBig]) -> usize {
        let mut ways = (0..weights.len()).filter(|&way| !weights[way].is_zero());
        if self.drawn == self.path.len() {
            let first = ways.next().unwrap();
            self.unplayed.extend(ways.map(|way| [&self.path[..], &[way]].concat()));
            self.path.push(first);
        }
        let way = self.path[self.drawn];
        self.drawn += 1;
        self.chance *= &weights[way] / weights.iter().fold(RBig::ZERO, |sum, weight| sum + weight);
        way
    }

    fn variable(&mut self, name: &'a str) -> &mut Value {
        let names = match &mut self.call {
            Some((own, above)) if own.contains_key(name) || !above.contains(&name) => own,
            _ => &mut self.globals,
        };
        names.entry(name).or_insert(whole(0))
    }

    fn read(&self, name: &str) -> Value {
        let entry = self.entries.iter().rfind(|entry| entry.0 == name).map(|entry| &entry.1);
        entry
            .or(self.call.as_ref().and_then(|call| call.0.get(name)))
            .unwrap_or_else(|| &self.globals[name])
            .clone()
    }

    fn run(&mut self, block: &'a [Statement<'a>]) -> Result<()> {
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    /// Runs a loop's body, and tells whether the loop goes on.
    fn turn(&mut self, body: &'a [Statement<'a>]) -> Result<bool> {
        match self.run(body) {
            Ok(()) | Err(Unwind::Continue) => Ok(true),
            Err(Unwind::Break) => Ok(false),
            Err(other) => Err(other),
        }
    }

    fn statement(&mut self, statement: &'a Statement<'a>) -> Result<()> {
        match &statement.kind {
            StatementKind::Param(name, value) => {
                *self.variable(name.text) = self.evaluate(value)?
            }
            StatementKind::Def(function) => {
                self.functions
                    .insert(function.name.text, (function, self.globals.keys().copied().collect()));
            }
            StatementKind::Assign { name, indexes, operator, value } => {
                let indexes: Vec<_> =
                    indexes.iter().map(|index| self.evaluate(&index.0)).collect::<Result<_>>()?;
                let target = |trial: &'_ mut Self, value: Option<Value>| {
                    let target =
                        indexes.iter().try_fold(trial.variable(name.text), Value::entry)?;
                    value.into_iter().for_each(|value| *target = value);
                    Ok(target.clone())
                };
                let old = operator.map(|_| target(self, None)).transpose()?;
                let mut value = self.evaluate(value)?;
                if let Some(((operator, _), old)) = operator.zip(old) {
                    value = operate(operator, old, value, false)?;
                }
                target(self, Some(value))?;
            }
            StatementKind::If { test, then, otherwise } => {
                let block = if self.evaluate(test)?.holds() { then } else { otherwise };
                self.run(block)?;
            }
            StatementKind::While { test, body } => {
                while self.evaluate(test)?.holds() && self.turn(body)? {}
            }
            StatementKind::For { name, list, body } => {
                for item in self.evaluate(list)?.items() {
                    *self.variable(name.text) = item;
                    if !self.turn(body)? {
                        break;
                    }
                }
            }
            StatementKind::Require(test) if !self.evaluate(test)?.holds() => {
                return Err(Unwind::End(Ending::Rejected));
            }
            StatementKind::Require(_) => {}
            StatementKind::Measure { given: Some(test), .. } if !self.evaluate(test)?.holds() => {}
            StatementKind::Measure { is_event, name, value, .. } => {
                let value = self.evaluate(value)?;
                self.measure(
                    name.text.into(),
                    if *is_event { value.each(|it, _| truth(!it.is_zero()))? } else { value },
                );
            }
            StatementKind::Call(call) => _ = self.evaluate(call)?,
            StatementKind::Break => return Err(Unwind::Break),
            StatementKind::Continue => return Err(Unwind::Continue),
            StatementKind::Return(value) => {
                return Err(Unwind::Return(
                    value.as_ref().map(|value| self.evaluate(value)).transpose()?,
                ));
            }
        }
        Ok(())
    }

    fn measure(&mut self, name: String, value: Value) {
        match value {
            Value::Number(number, _) => self.measures.push((name, number.to_string())),
            Value::Label(_, label) => self.measures.push((name, label)),
            Value::List(items) => (1..)
                .zip(items)
                .for_each(|(index, item)| self.measure(format!("{name}[{index}]"), item)),
        }
    }

    fn evaluate(&mut self, expr: &'a Expr<'a>) -> Result<Value> {
        let args = &expr.args;
        match &expr.kind {
            ExprKind::If => {
                let side = if self.evaluate(&args[0])?.holds() { 1 } else { 2 };
                self.evaluate(&args[side])
            }
            ExprKind::And | ExprKind::Or => {
                let (is_or, left) = (matches!(expr.kind, ExprKind::Or), self.evaluate(&args[0])?);
                if matches!(left, Value::Number(..)) && left.holds() == is_or {
                    return Ok(truth(is_or));
                }
                left.paired(self.evaluate(&args[1])?, &|a, b| {
                    Ok(truth(if a.holds() == is_or { is_or } else { b.holds() }))
                })
            }
            ExprKind::Of => {
                let count =
                    usize::try_from(self.evaluate(&args[0])?.integer()).map_err(|_| FAULT)?;
                let rolls: Vec<_> =
                    (0..count).map(|_| self.evaluate(&args[1])).collect::<Result<_>>()?;
                highest_first(Value::List(rolls).leaves())
            }
            ExprKind::Comprehension(clauses) => {
                self.comprehend(&args[0], clauses, &args[1..]).and_then(list)
            }
            _ => {
                let outside = self.is_in_chance;
                self.is_in_chance |= matches!(expr.kind, ExprKind::Call("chance"));
                let values = args.iter().map(|arg| self.evaluate(arg)).collect::<Result<_>>();
                self.is_in_chance = outside;
                self.apply(expr, values?)
            }
        }
    }

    fn comprehend(
        &mut self,
        entry: &'a Expr<'a>,
        clauses: &[Clause<'a>],
        args: &'a [Expr<'a>],
    ) -> Result<Vec<Value>> {
        let Some((clause, later)) = clauses.split_first() else {
            let value = self.evaluate(entry)?;
            return Ok(if entry.is_row() { vec![value] } else { value.items() });
        };
        let (value, mut entries) = (self.evaluate(&args[0])?, Vec::new());
        match clause {
            Clause::If if value.holds() => entries = self.comprehend(entry, later, &args[1..])?,
            Clause::If => {}
            Clause::For(name) => {
                for item in value.items() {
                    self.entries.push((name.text, item));
                    entries.extend(self.comprehend(entry, later, &args[1..])?);
                    self.entries.pop();
                }
            }
        }
        Ok(entries)
    }

    fn apply(&mut self, expr: &'a Expr<'a>, mut values: Vec<Value>) -> Result<Value> {
        let mut next = || values.remove(0);
        match &expr.kind {
            ExprKind::Number { value, is_decimal } => Ok(Value::Number(value.clone(), *is_decimal)),
            ExprKind::Label(label) => Ok(Value::Label(
                std::cmp::Reverse(self.text.find(&format!("\"{label}\"")).unwrap()),
                (*label).into(),
            )),
            ExprKind::Name(name) => Ok(self.read(name)),
            ExprKind::Roll { pool, .. } => Ok(self.throw(pool)),
            ExprKind::Pool(pattern) => self.pool(pattern, values),
            ExprKind::List if expr.args.iter().all(Expr::is_row) => list(values),
            ExprKind::List => list(values.into_iter().flat_map(Value::items).collect()),
            ExprKind::Index => match (next(), next()) {
                (mut items, Value::List(indexes)) => {
                    list(indexes.iter().map(|it| items.entry(it).cloned()).collect::<Result<_>>()?)
                }
                (mut items, index) => items.entry(&index).cloned(),
            },
            ExprKind::Negate => operate(Operator::Subtract, whole(0), next(), false),
            ExprKind::Not => next().each(|number, _| truth(number.is_zero())),
            ExprKind::Binary(Operator::Divide)
                if expr.args.iter().all(|arg| arg.as_literal().is_some()) =>
            {
                operate(Operator::Divide, next(), next(), true)?
                    .each(|it, is_real| Value::Number(it.clone(), is_real || !it.is_int()))
            }
            ExprKind::Binary(operator) => operate(*operator, next(), next(), self.is_in_chance),
            ExprKind::In => {
                let item = next();
                Ok(truth(next().leaves().iter().any(|other| other.equals(&item))))
            }
            ExprKind::Range => {
                list((next().integer()..=next().integer()).take(1_001).map(whole).collect())
            }
            ExprKind::Call(name) if self.functions.contains_key(name) => self.call(name, values),
            ExprKind::Call(name) => self.builtin(name, values),
            _ => unreachable!("the others work out their own operands"),
        }
    }

    fn call(&mut self, name: &str, values: Vec<Value>) -> Result<Value> {
        let (function, above) = self.functions[name].clone();
        let own = function.arguments.iter().map(|argument| argument.text).zip(values).collect();
        let outside =
            (self.call.replace((own, above)), std::mem::take(&mut self.entries), self.is_in_chance);
        self.is_in_chance &= matches!(function.body, Body::Expr(_));
        let result = match &function.body {
            Body::Expr(body) => self.evaluate(body),
            Body::Block(body) => match self.run(body) {
                Ok(()) | Err(Unwind::Return(None)) => Ok(whole(0)),
                Err(Unwind::Return(Some(value))) => Ok(value),
                Err(other) => Err(other),
            },
        };
        (self.call, self.entries, self.is_in_chance) = outside;
        result
    }

    fn builtin(&mut self, name: &str, values: Vec<Value>) -> Result<Value> {
        let (first, last) = (values[0].clone(), values[values.len() - 1].clone());
        let all = Value::List(values.clone()).leaves();
        let is_real = all.iter().any(|value| matches!(value, Value::Number(_, true)));
        let widened =
            |value: Option<Value>| Ok(Value::Number(value.ok_or(FAULT)?.number().clone(), is_real));
        let half = RBig::ONE / RBig::from(2);
        match name {
            "sum" => all
                .into_iter()
                .try_fold(whole(0), |sum, term| operate(Operator::Add, sum, term, false)),
            "max" => widened(all.into_iter().max()),
            "min" => widened(all.into_iter().min()),
            "len" => Ok(whole(first.items().len())),
            "count" => Ok(whole(all.iter().filter(|value| value.holds()).count())),
            "abs" => first.each(|it, is_real| Value::Number(it.clone().max(-it), is_real)),
            "clamp" if values[1].number() > last.number() => Err(FAULT),
            "clamp" => first.each(|it, _| {
                Value::Number(it.clamp(values[1].number(), last.number()).clone(), is_real)
            }),
            "real" => first.each(|it, _| Value::Number(it.clone(), true)),
            "sqrt" => first.each(|it, _| Value::Number(from_float(to_float(it).sqrt()), true)),
            "floor" => first.each(|it, _| whole(it.floor())),
            "ceil" => first.each(|it, _| whole(it.ceil())),
            "round" => first.each(|it, _| {
                whole(if *it < RBig::ZERO { (it - &half).ceil() } else { (it + &half).floor() })
            }),
            "sort" => highest_first(all),
            "filter" => {
                let kept = first.paired(last, &|item, test| {
                    list(test.holds().then_some(item).into_iter().collect())
                })?;
                list(kept.leaves())
            }
            "sets" => {
                let sorted = highest_first(all)?.items();
                highest_first(sorted.chunk_by(Value::equals).map(|run| whole(run.len())).collect())
            }
            "without" => {
                let mut left = first.items();
                for other in last.items() {
                    left.iter()
                        .position(|item| item.equals(&other))
                        .map(|found| left.remove(found));
                }
                highest_first(left)
            }
            "draw" => self.deal(first.integer(), last.items()).and_then(highest_first),
            "shuffle" => self.deal(all.len() as i64, all).and_then(list),
            "chance" => {
                let all = if values.len() == 1 { whole(1) } else { last };
                let chance = operate(Operator::Divide, first, all, true)?.number().clone();
                let is_chance = (RBig::ZERO..=RBig::ONE).contains(&chance);
                is_chance.then(|| whole(self.draw(&[RBig::ONE - &chance, chance]))).ok_or(FAULT)
            }
            _ => panic!("the interpreter lacks `{name}`"),
        }
    }

    fn deal(&mut self, count: i64, mut deck: Vec<Value>) -> Result<Vec<Value>> {
        if !(0..=deck.len() as i64).contains(&count) {
            return Err(FAULT);
        }
        Ok((0..count).map(|_| deck.remove(self.draw(&vec![RBig::ONE; deck.len()]))).collect())
    }

    /// Labels and decimals are the faces of one plain die here.
    fn pool(&mut self, pattern: &crate::dice::Pattern, numbers: Vec<Value>) -> Result<Value> {
        if let crate::dice::pattern::Sides::Listed(items) = &pattern.sides
            && numbers.iter().any(|number| !matches!(number, Value::Number(_, false)))
        {
            let sides = |item: &crate::dice::pattern::Item| {
                item.sides.map_or(RBig::ONE, |it| numbers[it].number().clone())
            };
            return Ok(
                numbers[items[self.draw(&Vec::from_iter(items.iter().map(sides)))].first].clone()
            );
        }
        let pool =
            pattern.pool(&Vec::from_iter(numbers.iter().map(Value::integer))).map_err(|_| FAULT)?;
        Ok(self.throw(&pool))
    }

    /// Its explosions have a cap, and it rerolls only once.
    fn throw(&mut self, pool: &Pool) -> Value {
        let faces = pool.faces.each();
        let weights = Vec::from_iter(faces.iter().map(|face| RBig::from(face.sides)));
        let mut chains = vec![Vec::new(); pool.dice];
        for chain in &mut chains {
            while chain
                .last()
                .is_none_or(|&last| pool.explodes_on(last) && chain.len() <= pool.depth())
            {
                let face = faces[self.draw(&weights)].value;
                let is_rerolled = pool.reroll.is_some_and(|reroll| reroll.on.holds(face));
                chain.push(if is_rerolled { faces[self.draw(&weights)].value } else { face });
            }
        }
        whole(total_of(pool, chains.iter()))
    }
}
