//! The part of a program that some of its measures depend on, rewritten to need fewer states.
//!
//! A counter is a variable that is set once, added to in a loop, and read by nothing but a measure.
//! For a mean, what is added to it is a reward, and it needs no state at all. For a chance, it can
//! stop growing once it has passed every number that it is compared with.

use std::collections::{BTreeMap, BTreeSet};

use oddsworks_language::ir::liveness::{Slots, live_within};
use oddsworks_language::ir::{
    self, Binary, Double, Expr, Function, Loop, Op, Program, Site, Slot, Statement, Type,
};

use super::hands::{deal_hands, draw_hands};
use super::late::roll_late;
use super::mixed::pool_dice;

#[derive(Clone)]
pub struct Slice {
    /// Its measures come after any `require`. Adding to the slot `REWARD` gives a reward.
    pub statements: Vec<Statement>,
    pub slots: usize,
}

pub const REWARD: Slot = Slot::MAX;

impl Slice {
    /// It keeps every `require`. The `measures` have the same condition, which becomes one more.
    pub fn new(program: &Program, measures: &[usize]) -> Self {
        let block = match program.measures[measures[0]].given {
            Some(condition) => &requiring(&program.statements, condition),
            None => &program.statements,
        };
        let mut statements = needed_by(block, &|statement| measures_any(statement, measures));
        let has_require = |statement: &Statement| {
            Statement::all(std::slice::from_ref(statement))
                .any(|inner| matches!(inner, Statement::Require(_)))
        };
        let mut slots = program.slots;
        for position in 0..statements.iter().rposition(has_require).unwrap_or(0) {
            if let Statement::Measure { index, value } = statements[position].clone() {
                statements.push(Statement::Measure { index, value: value.held_in(slots) });
                statements[position] = Statement::Set { slot: slots, value };
                slots += 1;
            }
        }
        Self { statements, slots }.numbered()
    }

    /// The statements that may have a fault and that these `measures` do not need, if there are any,
    /// with what they need themselves.
    pub fn of_other_faults(program: &Program, measures: &[usize]) -> Option<Self> {
        let solved = needed_by(&program.statements, &|statement| measures_any(statement, measures));
        let solved = BTreeSet::from_iter(Statement::all(&solved).map(Statement::id));
        let is_other = |statement: &Statement| {
            let mut parts = statement.expressions().flat_map(Expr::parts);
            !solved.contains(&statement.id())
                && (matches!(statement, Statement::SetEntry { .. }) || parts.any(may_fault))
        };
        let has_any = Statement::all(&program.statements).any(is_other);
        has_any.then(|| Self {
            statements: needed_by(&program.statements, &is_other),
            slots: program.slots,
        })
    }

    /// The expressions that were added need ids too.
    fn numbered(mut self) -> Self {
        ir::number(&mut self.statements);
        self
    }

    pub fn simplified(mut self) -> Self {
        deal_hands(&mut self.statements, &mut self.slots);
        roll_late(&mut self.statements, &Slots::new());
        draw_hands(&mut self.statements);
        pool_dice(&mut self.statements);
        self.numbered()
    }

    /// The most variables that it needs at once, outside any block.
    pub fn width(&self) -> usize {
        live_within(&self.statements, &Slots::new()).iter().map(Slots::len).max().unwrap_or(0)
    }

    /// The largest number by which it takes the remainders of a list.
    pub fn modulus(&self) -> Option<i64> {
        let parts = Statement::parts(&self.statements);
        let remainders =
            parts.filter(|it| it.is_list() && matches!(it.op, Op::Binary(Binary::Remainder)));
        remainders.filter_map(|it| it.args[1].as_number()).filter(|&modulus| modulus > 1).max()
    }

    pub fn continuous_draw(&self) -> Option<Site> {
        continuous_draw(&self.statements)
    }

    pub fn has_loop(&self) -> bool {
        Statement::all(&self.statements).any(|statement| matches!(statement, Statement::While(_)))
    }

    pub fn size(&self) -> usize {
        Statement::all(&self.statements).count()
    }

    /// The value of its one measure.
    fn measured(&self) -> &Expr {
        let value = self.statements.iter().rev().find_map(|statement| match statement {
            Statement::Measure { value, .. } => Some(value),
            _ => None,
        });
        value.expect("a slice has a measure")
    }

    /// The counters of a slice of one measure.
    pub fn counters(&self) -> BTreeSet<Slot> {
        let last = self
            .statements
            .iter()
            .rposition(|statement| matches!(statement, Statement::Measure { .. }));
        let (before, after) = self.statements.split_at(last.unwrap_or(0));
        let is_counter = |&slot: &Slot| {
            let mut writes =
                Statement::all(before).filter(|statement| statement.target() == Some(slot));
            let loops = Statement::all(before).filter_map(|statement| match statement {
                Statement::While(repeat) => Some(&repeat.body),
                _ => None,
            });
            writes.next().is_some_and(|first| before.iter().any(|top| top.id() == first.id()))
                && writes.all(|write| matches!(write, Statement::Add { .. }))
                && loops
                    .flat_map(|body| Statement::all(body))
                    .any(|inner| inner.target() == Some(slot))
                && Statement::all(before).flat_map(Statement::reads).all(|read| read != slot)
                && Statement::all(&after[1..]).all(|later| {
                    later.target() != Some(slot) && later.reads().all(|read| read != slot)
                })
        };
        self.measured().reads().filter(is_counter).collect()
    }

    /// The slice in which the mean of the measure is the reward, if it is linear in its counters.
    pub fn rewarded(mut self) -> Option<Self> {
        let (counters, mut factors) = (self.counters(), BTreeMap::new());
        let rest = without_counters(self.measured(), 1, &counters, &mut factors)?;
        rewrite(&mut self.statements, &mut |statement| match &*statement {
            Statement::Set { slot, value, .. } | Statement::Add { slot, value }
                if counters.contains(slot) =>
            {
                let value = Expr::binary(
                    Binary::Multiply,
                    value.clone(),
                    Expr::number(factors[slot], value.at),
                    value.at,
                );
                *statement = Statement::Add { slot: REWARD, value };
            }
            &Statement::Measure { index, .. } => {
                *statement = Statement::Measure { index, value: rest.clone() }
            }
            _ => {}
        });
        Some(self.numbered())
    }

    /// Stops each counter that never falls at a cap. A measure that is the counter itself needs it
    /// up to the `horizon`.
    pub fn capped(mut self, horizon: Option<i64>) -> Self {
        for counter in self.counters() {
            let never_falls = Statement::all(&self.statements).all(|statement| match statement {
                Statement::Add { slot, value } if *slot == counter => is_never_negative(value),
                _ => true,
            });
            let is_itself = matches!(self.measured().op, Op::Name(_));
            let cap = if is_itself { horizon } else { cap(self.measured(), counter) };
            let Some(cap) = cap.filter(|_| never_falls) else { continue };
            rewrite(&mut self.statements, &mut |statement| {
                if let Statement::Add { slot, value } = statement
                    && *slot == counter
                {
                    let at = value.at;
                    let sum = Expr::binary(
                        Binary::Add,
                        Expr::name(counter, Type::Number, at),
                        value.clone(),
                        at,
                    );
                    let value = Expr::binary(Binary::Min, sum, Expr::number(cap, at), at);
                    *statement = Statement::Set { slot: counter, value };
                }
            });
        }
        self.numbered()
    }
}

type Wanted<'a> = &'a dyn Fn(&Statement) -> bool;

fn measures_any(statement: &Statement, measures: &[usize]) -> bool {
    matches!(statement, Statement::Measure { index, .. } if measures.contains(index))
}

/// The same statements, for the trials in which the measure `condition` is 1.
fn requiring(block: &[Statement], condition: usize) -> Vec<Statement> {
    let rewritten = |statement: &Statement| match statement {
        Statement::If { test, then, .. }
            if then.first().is_some_and(|it| measures_any(it, &[condition])) =>
        {
            [&[Statement::Require(test.clone())], &then[1..]].concat()
        }
        _ => vec![statement.clone()],
    };
    block.iter().flat_map(rewritten).collect()
}

/// Whether the operation can fail, short of passing a limit.
pub fn may_fault(expr: &Expr) -> bool {
    let is_within = |numbers: &Expr, least: i64, list: &Expr| {
        let range = least..=list.ty.known_len().map_or(-1, |len| len as i64);
        numbers.as_constant().is_some_and(|all| all.iter().all(|number| range.contains(number)))
    };
    match &expr.op {
        Op::Binary(Binary::Divide | Binary::Remainder | Binary::Power)
            if expr.args[1].as_number() < Some(1) =>
        {
            true
        }
        Op::Double(
            Double::Divide | Double::Remainder | Double::Power | Double::Sqrt | Double::Log,
        ) => true,
        Op::Binary(_) | Op::Double(_) => expr.args.len() > 1 && expr.args.iter().all(Expr::is_list),
        Op::Function(Function::Index) => !is_within(&expr.args[1], 1, &expr.args[0]),
        Op::Function(Function::Draw) => !is_within(&expr.args[0], 0, &expr.args[1]),
        Op::Function(Function::Max | Function::Min) => expr.args[0].ty.known_len() < Some(1),
        Op::Function(Function::Chance) => match [0, 1].map(|side| expr.args[side].as_number()) {
            [Some(ways @ 0..), Some(all @ 1..)] => ways > all,
            _ => true,
        },
        Op::Chance(formula) => !expr.args.is_empty() || formula.chance(&[], expr.at).is_err(),
        Op::Of => expr.args[0].as_number() < Some(0),
        op => matches!(op, Op::Function(Function::Filter) | Op::Pool(_) | Op::Fail(_)),
    }
}

fn continuous_draw(block: &[Statement]) -> Option<Site> {
    Statement::parts(block).find(|part| part.op.is_continuous()).map(|draw| draw.at)
}

/// The statements that are `wanted`, and all that they depend on. Each `while` is wanted too, since it
/// might never end, unless that brings in a continuous draw.
fn needed_by(block: &[Statement], is_wanted: Wanted) -> Vec<Statement> {
    let may_not_end =
        |it: &Statement| matches!(it, Statement::While(Loop { is_counted: false, .. }));
    let with_loops = closure(block, &|statement| is_wanted(statement) || may_not_end(statement));
    if continuous_draw(&with_loops).is_none() { with_loops } else { closure(block, is_wanted) }
}

fn closure(block: &[Statement], is_wanted: Wanted) -> Vec<Statement> {
    let mut needed = BTreeSet::new();
    loop {
        let known = needed.len();
        let kept = keep(block, is_wanted, &mut needed);
        if needed.len() == known {
            return kept;
        }
    }
}

/// The statements of `block` that matter, given the slots that are `needed` so far. It adds to those.
fn keep(block: &[Statement], is_wanted: Wanted, needed: &mut BTreeSet<Slot>) -> Vec<Statement> {
    let mut kept = Vec::new();
    for statement in block.iter().rev() {
        let statement = match statement {
            Statement::If { test, then, otherwise } => {
                let [then, otherwise] =
                    [then, otherwise].map(|block| keep(block, is_wanted, needed));
                if then.is_empty() && otherwise.is_empty() && !is_wanted(statement) {
                    continue;
                }
                Statement::If { test: test.clone(), then, otherwise }
            }
            Statement::While(repeat) => match keep(&repeat.body, is_wanted, needed) {
                body if body.is_empty() && !is_wanted(statement) => continue,
                body => Statement::While(Loop { body, test: repeat.test.clone(), ..*repeat }),
            },
            _ if is_wanted(statement) => statement.clone(),
            Statement::Measure { .. } => continue,
            _ if statement.target().is_some_and(|slot| !needed.contains(&slot)) => continue,
            _ => statement.clone(),
        };
        needed.extend(statement.uses());
        kept.push(statement);
    }
    kept.reverse();
    kept
}

fn rewrite(block: &mut [Statement], change: &mut impl FnMut(&mut Statement)) {
    for statement in block {
        match statement {
            Statement::If { then, otherwise, .. } => {
                [then, otherwise].into_iter().for_each(|block| rewrite(block, change))
            }
            Statement::While(repeat) => rewrite(&mut repeat.body, change),
            _ => change(statement),
        }
    }
}

/// `expr` with 0 for each counter, whose factor in `factor * expr` goes to `factors`. It is `None`
/// unless `expr` is linear in them.
fn without_counters(
    expr: &Expr,
    factor: i64,
    counters: &BTreeSet<Slot>,
    factors: &mut BTreeMap<Slot, i64>,
) -> Option<Expr> {
    let (binary, scales) = match (&expr.op, &expr.args[..]) {
        _ if !expr.reads().any(|slot| counters.contains(&slot)) => return Some(expr.clone()),
        (Op::Name(slot), _) => {
            let total = factors.entry(*slot).or_default();
            *total = Binary::Add.apply(*total, factor, expr.at).ok()?;
            return Some(Expr::number(0, expr.at));
        }
        (Op::Binary(Binary::Add), _) => (Binary::Add, [1, 1]),
        (Op::Binary(Binary::Subtract), _) => (Binary::Subtract, [1, -1]),
        (Op::Binary(Binary::Multiply), [a, b]) => {
            (Binary::Multiply, [a.as_number().or(b.as_number())?; 2])
        }
        _ => return None,
    };
    let mut side = |index: usize| {
        without_counters(
            &expr.args[index],
            Binary::Multiply.apply(factor, scales[index], expr.at).ok()?,
            counters,
            factors,
        )
    };
    Some(Expr::binary(binary, side(0)?, side(1)?, expr.at))
}

/// A value past every number that `expr` compares the `counter` with, if it does nothing else with it.
fn cap(expr: &Expr, counter: Slot) -> Option<i64> {
    let is_counter = |expr: &Expr| matches!(expr.op, Op::Name(slot) if slot == counter);
    match (&expr.op, &expr.args[..]) {
        (Op::Binary(Binary::AtLeast | Binary::Above | Binary::Equal), [a, b])
            if is_counter(a) || is_counter(b) =>
        {
            Some(a.as_number().or(b.as_number())? + 1)
        }
        _ if is_counter(expr) => None,
        (_, args) => args.iter().try_fold(0, |highest, arg| Some(cap(arg, counter)?.max(highest))),
    }
}

fn is_never_negative(expr: &Expr) -> bool {
    match &expr.op {
        _ if expr.is_notation => expr.extent().min >= 0,
        Op::If | Op::Let(_) => expr.args[1..].iter().all(is_never_negative),
        Op::Binary(Binary::Add | Binary::Multiply) => expr.args.iter().all(is_never_negative),
        Op::Binary(binary) => binary.is_comparison(),
        Op::Function(function) => {
            matches!(function, Function::Count | Function::Len | Function::Abs | Function::Chance)
        }
        op => matches!(op, Op::Chance(_) | Op::Law(_)),
    }
}
