//! Gives expressions their ids, and slots their order.

use super::{Expr, Loop, Op, Slot, Statement};

/// Gives each expression of `block` an id of its own, and returns how many there are.
pub fn number(block: &mut [Statement]) -> usize {
    let mut count = 0;
    visit(block, &mut |statement| {
        statement.expressions_mut().into_iter().for_each(|expr| expr.number_from(&mut count))
    });
    count
}

/// Renumbers so many `slots`, with those that statements use before those of each `Let`. Returns the
/// new number of each, and how many the statements use.
pub fn pack(block: &mut [Statement], slots: usize) -> (Vec<Slot>, usize) {
    let mut is_bound = vec![false; slots];
    for part in Statement::parts(block) {
        if let Op::Let(slot) = part.op {
            is_bound[slot] = true;
        }
    }
    let mut order = Vec::from_iter(0..slots);
    order.sort_by_key(|&slot| is_bound[slot]);
    let mut packed = vec![0; slots];
    order.iter().enumerate().for_each(|(new, &old)| packed[old] = new);
    visit(block, &mut |statement| {
        if let Statement::Set { slot, .. }
        | Statement::Add { slot, .. }
        | Statement::SetEntry { slot, .. } = statement
        {
            *slot = packed[*slot];
        }
        for expr in statement.expressions_mut() {
            expr.visit(&mut |part| match part.op {
                Op::Name(slot) if is_bound[slot] => part.op = Op::Bound(packed[slot]),
                Op::Name(slot) => part.op = Op::Name(packed[slot]),
                Op::Let(slot) => part.op = Op::Let(packed[slot]),
                _ => {}
            });
        }
    });
    (packed, is_bound.iter().filter(|&&is_bound| !is_bound).count())
}

fn visit(block: &mut [Statement], change: &mut impl FnMut(&mut Statement)) {
    for statement in block {
        change(statement);
        statement.blocks_mut().into_iter().for_each(|block| visit(block, change));
    }
}

impl Statement {
    pub fn expressions_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Self::SetEntry { index, value, .. } => vec![index, value],
            Self::Set { value, .. } | Self::Add { value, .. } | Self::Measure { value, .. } => {
                vec![value]
            }
            Self::If { test, .. } | Self::While(Loop { test, .. }) | Self::Require(test) => {
                vec![test]
            }
        }
    }
}

impl Expr {
    /// Gives it and its parts the ids from `next` on.
    pub fn number_from(&mut self, next: &mut usize) {
        self.visit(&mut |part| {
            part.id = *next;
            *next += 1;
        });
    }

    fn visit(&mut self, change: &mut impl FnMut(&mut Self)) {
        change(self);
        self.args.iter_mut().for_each(|arg| arg.visit(change));
    }
}
