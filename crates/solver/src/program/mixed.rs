//! Mixed dice that are sorted or matched become pools, which go face by face.
//!
//! Die by die, `sets([d4, d6, d8])` would have to remember every face that has come up.

use oddsworks_language::ir::{Expr, Function, Op, Statement};

use super::order;
use super::slice::may_fault;
use super::ways::{MANY_ROLLS, fit_side_by_side};

pub fn pool_dice(block: &mut [Statement]) {
    use Function::{Join, Sets, Sort, Without};
    // Sums, counts and extremes are quicker die by die.
    if !Statement::parts(block).any(|part| matches!(part.op, Op::Function(Sets | Sort | Without))) {
        return;
    }
    order::visit(block, &mut |expr, is_seen| {
        if !is_seen
            && matches!(expr.op, Op::Function(Join))
            && let Some(parts) = pooled(&expr.args)
        {
            *expr = Expr::call(Join, parts, expr.at);
        }
    });
}

/// The `parts` of a list, with a pool for each kind of roll.
fn pooled(parts: &[Expr]) -> Option<Vec<Expr>> {
    let (rolls, others): (Vec<&Expr>, _) =
        parts.iter().partition(|it| it.is_random && !it.is_list() && !it.parts().any(may_fault));
    let mut kinds = Vec::<(&Expr, usize)>::new();
    for &roll in &rolls {
        match kinds.iter_mut().find(|kind| are_alike(kind.0, roll)) {
            Some((_, dice)) => *dice += 1,
            None => kinds.push((roll, 1)),
        }
    }
    let pool = |(roll, dice): (&Expr, usize)| {
        Expr::new(Op::Of, vec![Expr::number(dice as i64, roll.at), roll.clone()], roll.at)
    };
    (rolls.len() >= MANY_ROLLS && fit_side_by_side(kinds.iter().map(|kind| kind.1)))
        .then(|| kinds.into_iter().map(pool).chain(others.into_iter().cloned()).collect())
}

fn are_alike(a: &Expr, b: &Expr) -> bool {
    match (&a.op, &b.op) {
        (Op::Roll(a), Op::Roll(b)) => a == b,
        (Op::Name(a), Op::Name(b)) => a == b,
        (Op::Number(a), Op::Number(b)) => a == b,
        (Op::Binary(ours), Op::Binary(theirs)) => {
            ours == theirs && a.args.iter().zip(&b.args).all(|(a, b)| are_alike(a, b))
        }
        _ => false,
    }
}
