//! A part of a shuffle whose order is never seen is a `draw`, which goes face by face.
//!
//! So the sum of ten cards from a hundred different ones need not know which ten they are.

use std::collections::BTreeSet;

use oddsworks_language::ir::{Expr, Function, Op, Statement};

use super::order;

pub fn draw_hands(block: &mut [Statement]) {
    order::visit(block, &mut |expr, is_seen| {
        if let Some(draw) = as_draw(expr).filter(|_| !is_seen) {
            *expr = draw;
        }
    });
}

fn as_draw(expr: &Expr) -> Option<Expr> {
    let (Op::Function(Function::Index), [deck, indexes]) = (&expr.op, &expr.args[..]) else {
        return None;
    };
    let (Op::Function(Function::Shuffle), Op::List(indexes)) = (&deck.op, &indexes.op) else {
        return None;
    };
    let places = 1..=deck.ty.known_len()? as i64;
    let different = BTreeSet::from_iter(indexes.iter().filter(|index| places.contains(index)));
    let args = vec![Expr::number(indexes.len() as i64, deck.at), deck.args[0].clone()];
    (different.len() == indexes.len()).then(|| Expr::call(Function::Draw, args, deck.at))
}
