//! The way back from the IR to what was written, for errors in play and for traces.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_ratio::RBig;
use oddsworks_core::double::decode;
use oddsworks_core::error::{Error, Place};
use oddsworks_core::input::{exact_text, to_float};

use crate::ir::doubles::spelt;
use crate::ir::{Fault, Site, Slot};
use crate::lower::{Sort, Unit, Value};
use crate::syntax::Span;
use crate::text::Sources;

/// A longer list is shown by its start.
const SHOWN_ENTRIES: usize = 60;

#[derive(Default)]
pub struct Debug {
    pub(crate) sources: Sources,
    /// The label that the number `-k` stands for is at `k`.
    pub(crate) labels: Vec<Arc<str>>,
    /// For each call, the one that it is within.
    pub(crate) callers: Vec<usize>,
    /// Each reading of a name.
    pub(crate) mentions: Vec<(Site, String, Value)>,
    /// By the slot whose setting marks them. Only a program that is traced has any.
    pub(crate) notes: BTreeMap<Slot, Note>,
    /// By the byte of each roll.
    pub(crate) rolls: BTreeMap<usize, Roll>,
    /// The values here name slots as lowering numbered them. This has the final number of each.
    pub(crate) packed: Vec<Slot>,
}

/// A statement that has run.
pub(crate) struct Note {
    pub span: Span,
    pub result: Shown,
}

pub(crate) enum Shown {
    Nothing,
    Truth(Value),
    /// A value, after the words that say whose it is.
    Value(String, Value),
}

pub(crate) struct Roll {
    pub span: Span,
    pub is_label: bool,
    pub unit: Unit,
}

/// A statement that has run, as a trace shows it.
pub struct Step {
    pub line: usize,
    pub text: String,
    pub result: String,
}

/// Gives the entries of a slot, if they are known.
pub type Slots<'a> = &'a dyn Fn(Slot) -> Option<Vec<i64>>;

impl Debug {
    /// The program as it was written.
    pub fn text(&self) -> &crate::Text {
        self.sources.program()
    }

    pub fn place(&self, byte: usize) -> Place {
        self.sources.place(byte)
    }

    pub(crate) fn explain(&self, Fault { error, at, values, .. }: Fault) -> Error {
        let line = self.sources.line(at.byte);
        let calls =
            std::iter::successors(Some(at.call), |&call| (call > 0).then(|| self.callers[call]));
        let calls = Vec::from_iter(calls);
        let slots = |slot| values.iter().find(|known| known.0 == slot).map(|known| known.1.clone());
        let mut shown = Vec::new();
        for (site, name, value) in &self.mentions {
            if line.holds(site.byte) && calls.contains(&site.call) {
                let text = self.show(value, &slots).map(|value| format!("{name} = {value}"));
                shown.extend(text.filter(|text| !shown.contains(text)));
            }
        }
        let error = error.at(self.place(at.byte));
        if shown.is_empty() { error } else { error.note(format!("here {}", shown.join(", "))) }
    }

    /// The name by which the variable in `slot` is first read. Those that lowering adds have none.
    pub fn name(&self, slot: Slot) -> Option<&str> {
        let is_it = |value: &Value| {
            let found = std::cell::Cell::new(false);
            value.term.entries(&|read| {
                found.set(self.packed[read] == slot);
                None
            });
            found.get()
        };
        self.mentions.iter().find(|(_, _, value)| is_it(value)).map(|(_, name, _)| &**name)
    }

    /// Whether setting `slot` marks the end of a statement.
    pub fn marks_step(&self, slot: Slot) -> bool {
        self.notes.contains_key(&slot)
    }

    /// The statement that `slot` marks, with what it gave.
    pub fn step(&self, slot: Slot, slots: Slots) -> Step {
        let Note { span, result } = &self.notes[&slot];
        let result = match result {
            Shown::Nothing => None,
            Shown::Truth(value) => self.show(value, slots).map(|it| (it != "0").to_string()),
            Shown::Value(whose, value) => self.show(value, slots).map(|it| format!("{whose}{it}")),
        };
        let (line, text) = (self.place(span.start).line, self.sources.quote(*span));
        Step { line, text, result: result.unwrap_or_default() }
    }

    /// The text of the roll at `site`, and of each of these `entries` that it gave.
    pub fn roll(&self, site: Site, entries: &[i64]) -> (String, Vec<String>) {
        let Roll { span, is_label, unit } = self.rolls[&site.byte];
        let entry = |&steps: &i64| match unit {
            Unit::Over(denominator) => {
                self.entry(&(RBig::from(steps) / RBig::from(denominator)), is_label)
            }
            Unit::Double => spelt(decode(steps)),
        };
        (self.sources.quote(span), entries.iter().map(entry).collect())
    }

    fn show(&self, value: &Value, slots: Slots) -> Option<String> {
        let entries = value.term.entries(&|slot| slots(self.packed[slot]))?;
        Some(self.spell(value, &entries, SHOWN_ENTRIES))
    }

    /// `value` as a program would write it, if it has these `entries`, with at most `max` of them.
    pub(crate) fn spell(&self, value: &Value, entries: &[RBig], max: usize) -> String {
        let is_label = matches!(value.sort, Sort::Label(_));
        let text = |entry: &RBig| match value.is_double() {
            true => spelt(to_float(entry)),
            false => self.entry(entry, is_label),
        };
        let texts = Vec::from_iter(entries.iter().take(max).map(text));
        let listed = match value.width {
            Some(width) => {
                Vec::from_iter(texts.chunks(width).map(|row| format!("[{}]", row.join(", "))))
            }
            None => texts,
        };
        let more = if entries.len() > max { ", ..." } else { "" };
        if value.is_list() { format!("[{}{more}]", listed.join(", ")) } else { listed.concat() }
    }

    fn entry(&self, entry: &RBig, is_label: bool) -> String {
        let label = usize::try_from(-entry.floor()).ok().and_then(|index| self.labels.get(index));
        label.filter(|_| is_label).map_or_else(|| exact_text(entry), |label| format!("\"{label}\""))
    }
}
