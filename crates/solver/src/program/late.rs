//! Rolls late: moves each roll down to its first use, and into it if that is its only one.
//!
//! So a name adds no states, and parts that share no names are worked out apart.

use oddsworks_language::ir::liveness::{Slots, live_within};
use oddsworks_language::ir::{Expr, Op, Slot, Statement};

use super::slice::may_fault;

/// The solver's stack must hold the expressions that this makes.
const MAX_DEPTH: usize = 200;

/// `after` holds the variables that are needed after the block.
pub fn roll_late(block: &mut Vec<Statement>, after: &Slots) {
    let live = live_within(block, after);
    let all = |position: usize| Statement::all(&block[position..=position]);
    let survey = |position| {
        let writes = Slots::from_iter(all(position).filter_map(Statement::target));
        let rejects = all(position).any(|inner| matches!(inner, Statement::Require(_)));
        (Slots::from_iter(all(position).flat_map(Statement::uses)), writes, rejects)
    };
    let surveys = Vec::from_iter((0..block.len()).map(survey));
    // Each statement comes after the rolls that were moved down to it.
    let mut places = Vec::from_iter(block.drain(..).map(|statement| (Vec::new(), Some(statement))));
    for position in 0..places.len() {
        let ((_, own), later) = places[position..].split_first_mut().expect("a place");
        let statement = own.as_mut().expect("only earlier statements have moved");
        let after = &live[position + usize::from(!matches!(statement, Statement::While(_)))];
        statement.blocks_mut().into_iter().for_each(|block| roll_late(block, after));
        let Statement::Set { slot, value: value @ Expr { is_random: true, .. } } = statement else {
            continue;
        };
        let (reads, is_safe) = (Slots::from_iter(value.reads()), !value.parts().any(may_fault));
        let stops = |(uses, writes, rejects): &(Slots, Slots, bool)| {
            let meets_it = uses.contains(slot) || writes.contains(slot);
            meets_it || !writes.is_disjoint(&reads) || *rejects && !is_safe
        };
        let Some(distance) = surveys[position + 1..].iter().position(stops) else { continue };
        let to = position + 1 + distance;
        // Keeping what it reads for longer could cost more states than it saves.
        if !surveys[to].0.contains(slot) || distance > 0 && !reads.is_subset(&live[to]) {
            continue;
        }
        let (before, user) = &mut later[distance];
        match only_reader(user.as_mut().expect("a later statement"), *slot, &live[to + 1]) {
            Some(reader) if reader.depth + value.depth < MAX_DEPTH => {
                bind(reader, *slot, value, is_safe);
                *own = None;
            }
            _ => before.extend(own.take()),
        }
    }
    block.extend(places.into_iter().flat_map(|(before, own)| before.into_iter().chain(own)));
}

/// The expression of `statement`, if it is worked out once and is the last to need the `slot`.
fn only_reader<'a>(statement: &'a mut Statement, slot: Slot, live: &Slots) -> Option<&'a mut Expr> {
    let is_replaced = matches!(statement, Statement::Set { slot: own, .. } if *own == slot);
    let inner = statement.blocks().into_iter().flat_map(Statement::all);
    if live.contains(&slot) && !is_replaced || inner.flat_map(Statement::uses).any(|it| it == slot)
    {
        return None;
    }
    match statement {
        Statement::Add { slot: own, .. } if *own == slot => None,
        Statement::Set { value, .. } | Statement::Add { value, .. } => Some(value),
        Statement::Measure { value, .. } => Some(value),
        Statement::If { test, .. } | Statement::Require(test) => Some(test),
        Statement::SetEntry { .. } | Statement::While(_) => None,
    }
}

/// Rolls `value` in the smallest part of `expr` that has every reading of the `slot`. That part must
/// be worked out at most once, and exactly once unless the value `is_safe` from faults.
fn bind(expr: &mut Expr, slot: Slot, value: &Expr, is_safe: bool) {
    let reads_it = |&arg: &usize| expr.args[arg].reads().any(|read| read == slot);
    let may_enter = |arg: usize| match expr.op {
        Op::Of => arg == 0,
        Op::If => arg == 0 || is_safe,
        _ => true,
    };
    let (op, args) = match Vec::from_iter((0..expr.args.len()).filter(reads_it))[..] {
        [] => return *expr = value.clone(),
        [arg] if may_enter(arg) => {
            bind(&mut expr.args[arg], slot, value, is_safe);
            (expr.op.clone(), std::mem::take(&mut expr.args))
        }
        _ => {
            rename(expr, slot);
            (Op::Let(slot), vec![value.clone(), expr.clone()])
        }
    };
    *expr = Expr { ty: expr.ty, is_double: expr.is_double, ..Expr::new(op, args, expr.at) };
}

fn rename(expr: &mut Expr, slot: Slot) {
    if matches!(expr.op, Op::Name(own) if own == slot) {
        expr.op = Op::Bound(slot);
    }
    expr.args.iter_mut().for_each(|arg| rename(arg, slot));
}
