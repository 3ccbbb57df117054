//! Finds the lists whose order a program never sees.

use oddsworks_language::ir::liveness::Slots;
use oddsworks_language::ir::{Expr, Function, Op, Slot, Statement};

/// Takes each part of an expression, and whether the order of its entries is seen.
type Visit<'a> = &'a mut dyn FnMut(&mut Expr, bool);

pub fn visit(block: &mut [Statement], visit: Visit) {
    // These are the variables whose order is seen.
    let mut seen =
        Slots::from_iter(Statement::all(block).filter_map(|statement| match statement {
            Statement::SetEntry { slot, .. } => Some(*slot),
            _ => None,
        }));
    loop {
        let mut more = seen.clone();
        visit_block(block, &seen, &mut |expr, is_seen| {
            more.extend(name(expr).filter(|_| is_seen && expr.is_list()))
        });
        if std::mem::replace(&mut seen, more) == seen {
            break;
        }
    }
    visit_block(block, &seen, visit);
}

fn name(expr: &Expr) -> Option<Slot> {
    if let Op::Name(slot) | Op::Bound(slot) = expr.op { Some(slot) } else { None }
}

/// The variable whose entries a list follows one for one.
fn source(list: &Expr) -> Option<Slot> {
    let mut sources = list.args.iter().filter(|arg| arg.is_list()).map(source);
    match list.op {
        Op::Binary(_) => sources.next()?.filter(|&slot| sources.all(|it| it == Some(slot))),
        _ => name(list),
    }
}

fn visit_block(block: &mut [Statement], seen: &Slots, visit: Visit) {
    for statement in block {
        let is_seen = !matches!(statement, Statement::Set { slot, .. } if !seen.contains(slot));
        statement
            .expressions_mut()
            .into_iter()
            .for_each(|it| visit_parts(it, is_seen, seen, visit));
        statement.blocks_mut().into_iter().for_each(|block| visit_block(block, seen, visit));
    }
}

fn visit_parts(expr: &mut Expr, is_seen: bool, seen: &Slots, visit: Visit) {
    use Function::{
        Abs, Count, Draw, Filter, Join, Len, Max, Min, Sets, Shuffle, Sort, Sum, Without,
    };
    visit(expr, is_seen);
    let sees_args = match (&expr.op, &expr.args[..]) {
        // How it rounds depends on the order.
        (Op::Function(Sum), _) if expr.is_double => true,
        (
            Op::Function(Sum | Count | Len | Max | Min | Sets | Sort | Without | Draw | Shuffle),
            _,
        ) => false,
        (Op::Binary(_) | Op::Function(Filter), [a, b]) if a.is_list() && b.is_list() => {
            is_seen || source(a).is_none() || source(a) != source(b)
        }
        (Op::Binary(_) | Op::Function(Abs | Join) | Op::If | Op::Let(_), _) => is_seen,
        _ => true,
    };
    for (position, arg) in expr.args.iter_mut().enumerate() {
        match (&expr.op, position) {
            (Op::Let(slot), 0) => visit_parts(arg, seen.contains(slot), seen, visit),
            _ => visit_parts(arg, sees_args, seen, visit),
        }
    }
}
