//! Cuts blocks into stretches, and finds the variables that are no longer needed after each step.
//!
//! What a stretch does to a state depends only on its keys: the largest parts of its expressions
//! that draw nothing and read nothing that it has changed. A round of Risk has the keys `min(a, 3)`
//! and `min(b, 2)`, so it is worked out six times, whatever the armies.

use super::regions::{Region, draws_list, named_rolls, regions};
use super::slice::REWARD;
use oddsworks_language::ir::liveness::{Slots, live_within};
use oddsworks_language::ir::{Expr, Op, Slot, Statement};

pub struct Stretch<'a> {
    pub steps: Vec<Step<'a>>,
    pub keys: Vec<&'a Expr>,
    /// The variables that are keys as they stand.
    pub key_slots: Vec<Slot>,
    /// The variables that it may change, and that are needed later.
    pub writes: Vec<Slot>,
    /// The variables that it uses, and that are not needed later.
    pub dead: Vec<Slot>,
}

pub struct Step<'a> {
    pub statement: &'a Statement,
    /// The two sides of an `if`, or the body of a loop.
    pub blocks: [Vec<Stretch<'a>>; 2],
    /// The variables to set to 0 after it, so that states which differ only in them merge.
    pub dead: Vec<Slot>,
    /// The regions that start with it.
    pub regions: Vec<Region>,
    /// Whether it draws a list that outlives its stretch, and so needs a region further out.
    is_open: bool,
}

/// `after` holds the variables that are needed after the block.
pub fn plan<'a>(block: &'a [Statement], after: &Slots) -> Vec<Stretch<'a>> {
    let mut live = live_within(block, after);
    live.iter_mut().for_each(|live| _ = live.remove(&REWARD));
    let (mut stretches, mut start, mut written) = (Vec::new(), 0, Slots::new());
    for (position, statement) in block.iter().enumerate() {
        written.extend(targets(std::slice::from_ref(statement)));
        // A stretch goes on while it has set a variable that only the rest of the block reads.
        if !live[position + 1].intersection(&written).any(|slot| !after.contains(slot)) {
            stretches.push(Stretch::new(&block[start..=position], &live[start..]));
            (start, written) = (position + 1, Slots::new());
        }
    }
    stretches
}

pub fn targets(block: &[Statement]) -> impl Iterator<Item = Slot> {
    Statement::all(block).filter_map(Statement::target).filter(|&slot| slot != REWARD)
}

/// The variables that `block` uses, and that are not among those needed `after` it.
pub fn dead_after(block: &[Statement], after: &Slots) -> Vec<Slot> {
    let used =
        Slots::from_iter(targets(block).chain(Statement::all(block).flat_map(Statement::reads)));
    used.difference(after).copied().collect()
}

impl<'a> Stretch<'a> {
    /// `live` holds the variables that are needed before each statement, and after the last.
    fn new(block: &'a [Statement], live: &[Slots]) -> Self {
        let step = |(position, statement): (usize, &'a Statement)| {
            let live = &live[position..];
            let after = if matches!(statement, Statement::While(_)) { &live[0] } else { &live[1] };
            let dead = dead_after(std::slice::from_ref(statement), &live[1]);
            let blocks = statement.blocks().map(|block| plan(block, after));
            let mut inner = blocks.iter().flatten().flat_map(|stretch| &stretch.steps);
            let draws = draws_list(statement) || inner.any(|step| step.is_open);
            let starts = draws || named_rolls(&block[position..]).is_some();
            let regions = if starts { regions(&block[position..], live) } else { Vec::new() };
            Step { statement, blocks, dead, is_open: draws && regions.is_empty(), regions }
        };
        let after = &live[block.len()];
        let mut keys = Keys::default();
        keys.add_block(block);
        Self {
            steps: block.iter().enumerate().map(step).collect(),
            keys: keys.parts,
            key_slots: keys.slots.into_iter().collect(),
            writes: after.intersection(&keys.written).copied().collect(),
            dead: dead_after(block, after),
        }
    }
}

#[derive(Default)]
struct Keys<'a> {
    parts: Vec<&'a Expr>,
    slots: Slots,
    written: Slots,
}

impl<'a> Keys<'a> {
    fn add_block(&mut self, block: &'a [Statement]) {
        for statement in Statement::all(block) {
            if let Statement::While(repeat) = statement {
                self.written.extend(targets(&repeat.body));
            }
            statement.expressions().for_each(|expr| self.add(expr));
            self.written.extend(statement.target().filter(|&slot| slot != REWARD));
            // A change is remembered as a difference, so only adding is the same from every value.
            self.slots
                .extend(statement.target().filter(|_| !matches!(statement, Statement::Add { .. })));
        }
    }

    fn add(&mut self, expr: &'a Expr) {
        let is_known = |part: &Expr| match part.op {
            Op::Name(slot) => !self.written.contains(&slot),
            ref op => !matches!(op, Op::Bound(_) | Op::Fail(_)),
        };
        match expr.op {
            Op::Name(slot) => _ = self.slots.insert(slot),
            _ if expr.reads().next().is_none() => {}
            _ if !expr.is_random && expr.parts().all(is_known) => self.parts.push(expr),
            _ => expr.args.iter().for_each(|arg| self.add(arg)),
        }
    }
}
