//! Which variables may still be read.

use std::collections::BTreeSet;

use super::{Slot, Statement};

pub type Slots = BTreeSet<Slot>;

/// The slots that are live before each statement of `block`, and then those that are `after` it.
pub fn live_within(block: &[Statement], after: &Slots) -> Vec<Slots> {
    let mut live = vec![after.clone()];
    for statement in block.iter().rev() {
        let mut before = live[live.len() - 1].clone();
        step_back(statement, &mut before);
        live.push(before);
    }
    live.reverse();
    live
}

/// Turns the slots that are `live` after `statement` into those that are live before it.
fn step_back(statement: &Statement, live: &mut Slots) {
    let through = |block: &[Statement], live: &mut Slots| {
        block.iter().rev().for_each(|statement| step_back(statement, live))
    };
    match statement {
        Statement::If { then, otherwise, .. } => {
            let mut other = live.clone();
            through(then, live);
            through(otherwise, &mut other);
            live.extend(other);
        }
        Statement::While(repeat) => {
            let mut inner = Slots::new();
            through(&repeat.body, &mut inner);
            live.extend(inner);
        }
        Statement::Set { slot, .. } => _ = live.remove(slot),
        _ => {}
    }
    live.extend(statement.uses());
}
