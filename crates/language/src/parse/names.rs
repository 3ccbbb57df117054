//! What each name stands for, and which variables are sure to be set.

use std::collections::{BTreeMap, BTreeSet};

use super::Term;
use crate::Slot;

#[derive(Default)]
pub struct Names {
    pub params: BTreeMap<String, Term>,
    pub functions: BTreeMap<String, Definition>,
    /// The calls that are being written out, with their arguments. The last is the innermost.
    pub calls: Vec<(String, BTreeMap<String, Term>)>,
    /// The arguments that have been numbered so far.
    pub arguments: usize,
    /// Whether each variable that was ever set is a list.
    pub kinds: BTreeMap<String, bool>,
    /// The variables that every trial has set when it gets here.
    pub set: BTreeSet<String>,
    /// The slots of the variables that belong to the innermost loop, or else to the program.
    pub local: BTreeMap<String, Slot>,
    /// The same for each enclosing loop, and first for the program.
    pub outer: Vec<BTreeMap<String, Slot>>,
    pub slots: usize,
}

/// A `def`. Its body is read at each call, when the kinds of its arguments are known.
#[derive(Clone)]
pub struct Definition {
    pub arguments: Vec<String>,
    /// The bytes at which its body starts and ends.
    pub body: [usize; 2],
}

impl Names {
    /// The slot of a variable that is sure to be set.
    pub fn slot(&self, name: &str) -> Option<Slot> {
        let mut scopes = self.outer.iter().chain([&self.local]).rev();
        scopes.find_map(|scope| scope.get(name).copied()).filter(|_| self.set.contains(name))
    }

    /// The slot in which to set a variable.
    pub fn assign(&mut self, name: &str, is_list: bool) -> Slot {
        let slot = self.slot(name).or_else(|| self.local.get(name).copied()).unwrap_or_else(|| {
            let slot = self.new_slot();
            self.local.insert(name.into(), slot);
            slot
        });
        self.kinds.insert(name.into(), is_list);
        self.set.insert(name.into());
        slot
    }

    pub fn new_slot(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }

    pub fn argument(&self, name: &str) -> Option<&Term> {
        self.calls.last()?.1.get(name)
    }

    pub fn knows(&self, name: &str) -> bool {
        self.argument(name).is_some()
            || self.params.contains_key(name)
            || self.kinds.contains_key(name)
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        let arguments = self.calls.last().into_iter().flat_map(|call| call.1.keys());
        let names = self.params.keys().chain(self.kinds.keys()).chain(self.functions.keys());
        arguments.chain(names).map(String::as_str)
    }
}
