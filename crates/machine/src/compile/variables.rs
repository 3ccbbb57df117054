//! Where a variable is: in some columns that were worked out, or at home.
//!
//! A home is written in place, under a mask. A variable goes there when a loop changes it, when its
//! trial may wait, and when one of its entries is set.

use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::liveness::Slots;
use oddsworks_language::ir::{Site, Slot};

use super::Compiler;
use super::assembler::{Column, Kind, Rows, TRUTH};
use super::lists::{FEW_ROWS, List};
use super::truths::Packed;
use crate::guesses::Guesses;

#[derive(Clone, Copy, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "nearly all are held, and a box could not be copied")]
pub enum Variable {
    Unset,
    /// A number is a list of one here.
    Held(List),
    AtHome,
}

#[derive(Clone, Copy)]
pub struct Home {
    entries: Column,
    len: Column,
    /// The order of its cards, if it is a deck. The entries are then the cards as they were.
    deck: Option<Column>,
    /// Its cards, if they are the same in every trial and every shuffle. They then need no keeping.
    fixed_cards: Option<List>,
    /// It stands in for the entries, if they are truths and many.
    packed: Option<Packed>,
}

/// How one side of a test has ended.
pub struct Side {
    pub mask: Column,
    pub variables: Vec<Variable>,
}

impl Compiler<'_> {
    fn home(&mut self, slot: Slot) -> Home {
        let home = self.homes[slot].unwrap_or_else(|| {
            let [values, len] =
                Guesses::of(slot).map(|guess| self.source.guesses.get(guess).bounds);
            let is_deck = self.source.plan.decks.contains(&slot);
            let is_packed = values == TRUTH
                && len.max > FEW_ROWS as i128
                && self.source.plan.edited.contains(&slot);
            let fixed_cards =
                self.source.plan.packs.get(&slot).map(|cards| self.constant_list(cards));
            Home {
                fixed_cards,
                packed: is_packed.then(|| self.packed(len.max as usize)),
                entries: self.code.storage(Kind::Home, values, len.max as usize),
                len: self.code.storage(Kind::Home, len, 1),
                deck: is_deck.then(|| self.deck(Kind::Home, len.max, len.max)),
            }
        });
        *self.homes[slot].insert(home)
    }

    pub(super) fn deck_of(&mut self, slot: Slot) -> Option<Column> {
        self.source.plan.decks.contains(&slot).then(|| self.home(slot).deck)?
    }

    /// The home of `slot`, if it is there and is packed.
    pub(super) fn packed_of(&self, slot: Slot) -> Option<Packed> {
        self.homes[slot].filter(|_| self.variables[slot] == Variable::AtHome)?.packed
    }

    pub(super) fn read(&mut self, slot: Slot) -> List {
        match self.variables[slot] {
            Variable::Unset => List::EMPTY,
            Variable::Held(list) => list,
            Variable::AtHome => {
                let Home { entries, len, packed, fixed_cards, .. } = self.home(slot);
                if let Some(cards) = fixed_cards {
                    return cards;
                }
                let entries = match packed {
                    Some(packed) => self.unpack(packed),
                    None => self.code.load(entries),
                };
                List::new(entries, self.code.load(len))
            }
        }
    }

    /// The `live` slots, and the measures.
    pub(super) fn needed(&self, live: &Slots) -> Vec<Slot> {
        live.iter().copied().chain(self.source.program.all_slots..self.variables.len()).collect()
    }

    pub(super) fn send_home(&mut self, slot: Slot) {
        if let Variable::Held(list) = self.variables[slot]
            && self.home(slot).fixed_cards.is_none()
        {
            let (home, [of_values, of_len]) = (self.home(slot), Guesses::of(slot));
            let len = self.keep(home.len, list.len, of_len);
            if home.len == Column::ONE {
                let number = self.code.row(list.entries, 0);
                self.keep(home.entries, number, of_values);
            } else if len.bounds.max > 0 {
                let (entries, rows) = (self.fit(List { len, ..list }, of_values), self.rows(len));
                match home.packed {
                    Some(packed) => self.pack(packed, List::new(entries, len)),
                    None => self.code.store(home.entries, entries, self.mask, rows),
                }
            }
        }
        self.variables[slot] = Variable::AtHome;
    }

    pub(super) fn set_entry(&mut self, slot: Slot, index: Column, value: Column, at: Site) {
        let len = self.read(slot).len;
        let index = self.inside(index.into(), len, at);
        self.send_home(slot);
        let (home, value) = (self.home(slot), self.fit(value, Guesses::of(slot)[0]));
        if let Some(packed) = home.packed {
            return self.set_truth(packed, index, value);
        }
        let before = self.code.subtract(index, Column::ONE);
        self.place(home.entries, before, value.into());
    }

    /// Adds to the end of a list that is at home.
    pub(super) fn append(&mut self, slot: Slot, more: List, at: Site) {
        let (home, [of_values, of_len]) = (self.home(slot), Guesses::of(slot));
        let before = self.read(slot).len;
        let len = self.code.add(before, more.len);
        let len = self.length(len, at);
        let (len, entries) = (self.fit(len, of_len), self.fit(more, of_values));
        self.place(home.entries, before, List::new(entries, more.len));
        self.code.store(home.len, len, self.mask, Rows::ONE);
    }

    /// Joins the trials of the `other` side, for which `test` is 1, to those that are here. Together
    /// they have this `mask`.
    pub(super) fn merge(&mut self, other: Side, test: Column, mask: Column, live: &Slots) {
        let own_mask = self.mask;
        let mut merged = vec![Variable::Unset; self.variables.len()];
        for slot in self.needed(live) {
            merged[slot] = match (other.variables[slot], self.variables[slot]) {
                // A conditional measure may be kept for lanes that never set it, so it needs a value there.
                (Variable::Held(only), Variable::Unset)
                    if slot >= self.source.program.all_slots =>
                {
                    self.mask = mask;
                    let filler = Column::constant(only.entries.bounds.clamp(0));
                    Variable::Held(self.choose(test, only, filler.into()))
                }
                (Variable::Unset, only) | (only, Variable::Unset) => only,
                (Variable::Held(a), Variable::Held(b)) => {
                    self.mask = mask;
                    Variable::Held(self.choose(test, a, b))
                }
                (theirs, ours) => {
                    for (variable, mask) in [(theirs, other.mask), (ours, own_mask)] {
                        (self.variables[slot], self.mask) = (variable, mask);
                        self.send_home(slot);
                    }
                    Variable::AtHome
                }
            };
        }
        (self.variables, self.mask) = (merged, mask);
    }

    /// What analysis has shown of every value of `slot`.
    pub(super) fn proved(&self, slot: Slot) -> Bounds {
        self.source.guesses.get(Guesses::of(slot)[0]).proved
    }
}
