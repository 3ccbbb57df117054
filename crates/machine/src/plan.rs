//! What the machine needs to know of a program's variables, by the ids of its expressions.

use std::rc::Rc;

use oddsworks_language::ir::liveness::{Slots, live_within};
use oddsworks_language::ir::{Program, Slot, Statement};

pub struct Plan {
    /// By the value of each `Set`: whether the lanes that are not being played need the slot no more.
    pub overwrites: Vec<bool>,
    /// By the test of each loop: the slots that it shares with the rest, each with whether it may change.
    pub shared: Vec<Rc<[(Slot, bool)]>>,
}

impl Plan {
    pub fn of(program: &Program) -> Self {
        let mut plan = Self {
            overwrites: vec![false; program.exprs],
            shared: vec![Rc::default(); program.exprs],
        };
        plan.add(program, &program.statements, &Slots::new(), &Slots::new());
        plan
    }

    /// `waiting` holds the slots that the lanes outside `block` will still read.
    fn add(&mut self, program: &Program, block: &[Statement], after: &Slots, waiting: &Slots) {
        for (statement, live) in block.iter().zip(live_within(block, after).windows(2)) {
            match statement {
                Statement::Set { slot, value } => {
                    self.overwrites[value.id] = !waiting.contains(slot)
                }
                Statement::If { then, otherwise, .. } => {
                    self.add(
                        program,
                        then,
                        &live[1],
                        &(waiting | &live_within(otherwise, &live[1])[0]),
                    );
                    self.add(program, otherwise, &live[1], &(waiting | &live[1]));
                }
                Statement::While(repeat) => {
                    let all = || Statement::all(std::slice::from_ref(statement));
                    let changed = Slots::from_iter(all().filter_map(Statement::target));
                    let used = &changed | &all().flat_map(Statement::reads).collect();
                    let shared =
                        used.intersection(&live[0]).map(|slot| (*slot, changed.contains(slot)));
                    // The machine's own two slots follow the program's.
                    let own = [program.all_slots, program.all_slots + 1].map(|slot| (slot, true));
                    self.shared[repeat.test.id] = shared.chain(own).collect();
                    self.add(program, &repeat.body, &live[0], &(waiting | &live[1]));
                }
                _ => {}
            }
        }
    }
}
