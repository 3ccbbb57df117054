//! Reads and sets variables, and knows which are sure to be set.

use std::collections::BTreeMap;

use oddsworks_core::error::Result;

use super::fractions::{Unit, in_unit};
use super::slips::Origin;
use super::term::Term;
use super::{Lowerer, Sort, Value};
use crate::ir::{Binary, Expr, Op, Slot, Statement, Type};
use crate::syntax::Name;

/// A variable, by the call that owns it and its name. A call's result has no name.
pub type Key<'a> = (usize, &'a str);

/// What a variable that is set in several places holds.
#[derive(Clone, PartialEq)]
pub struct Kind {
    sort: Sort,
    ty: Type,
    width: Option<usize>,
    unit: Unit,
}

/// The variables that every trial has set when it gets here, or `None` if no trial does.
#[derive(Clone, Default, PartialEq)]
pub struct Flow<'a>(Option<BTreeMap<Key<'a>, Origin>>);

impl<'a> Flow<'a> {
    pub fn start() -> Self {
        Self(Some(BTreeMap::new()))
    }

    /// Lets the trials of `other` come here too.
    pub fn join(&mut self, other: Self) {
        let Some(theirs) = other.0 else { return };
        let Some(ours) = &mut self.0 else { return self.0 = Some(theirs) };
        ours.retain(|key, origin| {
            theirs.get(key).inspect(|&&other| *origin = origin.or(other)).is_some()
        });
    }

    pub fn forget(&mut self, call: usize) {
        self.0.iter_mut().for_each(|set| set.retain(|key, _| key.0 != call));
    }
}

impl Kind {
    fn value(&self, slot: Slot, at: crate::ir::Site) -> Value {
        let term = Term::of_steps(Expr::name(slot, self.ty, at), self.unit);
        Value { width: self.width, ..Value::new(term, self.sort.clone(), at.byte) }
    }
}

impl<'a> Lowerer<'a, '_> {
    /// The variable that `name` means here, and whether it is set in several places.
    fn resolve(&self, name: &'a str) -> (Key<'a>, bool) {
        match self.frame.scope.filter(|scope| scope.names.contains_key(name)) {
            Some(scope) => ((self.frame.call, name), scope.changing.contains(name)),
            None => ((0, name), self.scopes.program.changing.contains(name)),
        }
    }

    pub(super) fn read(&mut self, Name { text, at }: Name<'a>) -> Result<Value> {
        let (key, _) = self.resolve(text);
        let entry = self.frame.entries.iter().rfind(|entry| entry.0 == text).map(|entry| &entry.1);
        let value = match entry.or(self.params.get(text).filter(|_| key.0 == 0)) {
            Some(value) => value.clone(),
            None => self.read_variable(key).ok_or_else(|| self.unset(key, at))?,
        };
        self.count(value.term.size() - 1, at)?;
        let site = self.site(at);
        self.debug.mentions.push((site, text.into(), value.clone()));
        Ok(Value { term: value.term.map(&mut |expr, _| expr.placed(site)), at, ..value })
    }

    pub(super) fn read_variable(&self, key: Key<'a>) -> Option<Value> {
        let origin =
            self.flow.0.as_ref().map_or(Some(Origin::default()), |set| set.get(&key).copied())?;
        Some(Value { origin, ..self.variables.get(&key)?.clone() })
    }

    fn unset(&self, key: Key<'a>, at: usize) -> oddsworks_core::error::Error {
        let name = key.1;
        let help = match self.variables.contains_key(&key) {
            true => "it is set only inside an `if` or a loop: give it a value before that".into(),
            false if key.0 > 0 => format!(
                "a name that a function sets is its own, unless it is set above the `def`: set `{name}` there"
            ),
            false => format!("it is set only later: give it a value first, like {name} = 0"),
        };
        self.error(at, format!("`{name}` may not be set here"), help)
    }

    /// Sets a name, and returns what reading it gives.
    pub(super) fn assign(&mut self, name: Name<'a>, value: Value) -> Result<Value> {
        match self.resolve(name.text) {
            (key, true) => self.store(key, value, name.at),
            (key, false) => {
                let value = self.hold_value(value, Self::hold);
                Ok(self.bind(key, value))
            }
        }
    }

    /// Lets `key` stand for a `value` that is safe to use twice.
    pub(super) fn bind(&mut self, key: Key<'a>, value: Value) -> Value {
        self.flow.0.iter_mut().for_each(|set| _ = set.insert(key, value.origin));
        self.variables.insert(key, value.clone());
        value
    }

    /// Sets a variable that is set in other places too.
    pub(super) fn store(&mut self, key: Key<'a>, value: Value, at: usize) -> Result<Value> {
        let origin = value.origin;
        let (slot, steps, held) = self.widen(key, value, at)?;
        self.block.push(match increment(slot, &steps) {
            Some(value) => Statement::Add { slot, value },
            None => Statement::Set { slot, value: steps },
        });
        Ok(self.bind(key, Value { origin, ..held }))
    }

    /// Sets the entries of a list or a table at these `positions`, which are safe to use twice.
    pub(super) fn store_entries(
        &mut self,
        name: Name<'a>,
        list: Value,
        positions: Vec<Expr>,
        entries: Value,
    ) -> Result<Value> {
        let (key, site) = (self.resolve(name.text).0, self.site(name.at));
        let origin = list.origin.or(entries.origin.unordered());
        let (sort, is_row) = (self.common_sort([&list, &entries].into_iter())?, entries.is_list());
        let (steps, unit) = self.steps(entries)?;
        // A list like this one, with the fraction that the entries have, says how wide it must be.
        let ty = self.facts.kinds[&key].ty;
        let like = Value { term: Term::of_steps(Expr::name(0, ty, site), unit), sort, ..list };
        let (slot, _, held) = self.widen(key, like, name.at)?;
        let steps = in_unit(steps, unit, self.facts.kinds[&key].unit, site);
        let steps = if is_row { self.hold(steps) } else { steps };
        for (number, index) in (1..).zip(positions) {
            let entry = || {
                Expr::call(
                    crate::ir::Function::Index,
                    vec![steps.clone(), Expr::number(number, site)],
                    site,
                )
            };
            self.block.push(Statement::SetEntry {
                slot,
                index,
                value: if is_row { entry() } else { steps.clone() },
            });
        }
        Ok(self.bind(key, Value { origin, ..held }))
    }

    /// Makes room in a variable for `value`. Returns its slot, the value in its steps, and what
    /// reading it gives.
    fn widen(&mut self, key: Key<'a>, value: Value, at: usize) -> Result<(Slot, Expr, Value)> {
        let site = self.site(at);
        let slot = self.variable_slots.get(&key).copied().unwrap_or_else(|| self.new_slot());
        self.variable_slots.insert(key, slot);
        let old = self.facts.kinds.get(&key).cloned();
        let (mut sort, mut width) = (value.sort.clone(), value.width);
        if let Some(held) = old.as_ref().map(|old| old.value(slot, site)) {
            if !held.is_like(&value) {
                let whose =
                    if key.1.is_empty() { "the result".into() } else { format!("`{}`", key.1) };
                let message =
                    format!("{whose} is {}, and cannot become {}", held.noun(), value.noun());
                return Err(self.error(
                    at,
                    message,
                    "a name or a result keeps its kind: make both alike, or use another name",
                ));
            }
            (sort, width) = (self.common_sort([&held, &value].into_iter())?, width.or(held.width));
        }
        let (steps, own) = self.steps(value)?;
        let unit = old.as_ref().map_or(own, |old| old.unit.or(own));
        self.facts.has_rounding |= unit == Unit::Double;
        let ty = old.as_ref().map_or(steps.ty, |old| old.ty.or(steps.ty));
        let kind = Kind { sort, ty, width, unit };
        self.facts.has_wider_kinds |= old.is_some_and(|old| old != kind);
        let held = kind.value(slot, site);
        self.facts.kinds.insert(key, kind);
        Ok((slot, in_unit(steps, own, unit, site), held))
    }

    /// Lets the flow at the top of a loop allow for what its turns may leave in the variables.
    pub(super) fn enter_loop(&mut self, at: usize) -> Flow<'a> {
        let turns = self.facts.turns.get(&(self.call, at)).and_then(|turns| turns.0.as_ref());
        for (key, origin) in self.flow.0.iter_mut().flatten() {
            *origin =
                turns.and_then(|turns| turns.get(key)).map_or(*origin, |&later| origin.or(later));
        }
        self.flow.clone()
    }

    /// Notes the flow at the end of a turn of the loop that was entered with `top`.
    pub(super) fn end_turn(&mut self, at: usize, top: &Flow<'a>) {
        let mut again = top.clone();
        again.join(std::mem::take(&mut self.flow));
        if again != *top {
            self.facts.turns.insert((self.call, at), again);
            self.facts.has_wider_turns = true;
        }
    }
}

/// What `value` adds to the number in `slot`, if it is that number plus or minus other terms.
fn increment(slot: Slot, value: &Expr) -> Option<Expr> {
    let Op::Binary(binary @ (Binary::Add | Binary::Subtract)) = value.op else { return None };
    let [left, right] = &value.args[..] else { return None };
    let rest = match left.op {
        _ if value.is_list() => return None,
        Op::Name(name) if name == slot && binary == Binary::Add => {
            return Some(right.clone().placed(value.at));
        }
        Op::Name(name) if name == slot => Expr::number(0, value.at),
        _ => increment(slot, left)?,
    };
    Some(Expr::binary(binary, rest, right.clone(), value.at))
}
