//! What a sweep or a case changes: a key, or one entry of its table.

use std::sync::Arc;

use oddsworks_core::contract::GameType;
use oddsworks_core::error::Result;
use oddsworks_core::input::{Names, choose};
use oddsworks_core::study::Swept;
use oddsworks_core::value::{Form, Key, Table, Value};

use crate::config::keys;

pub struct SweptKey {
    /// The name of its column in the CSV: `KEY` or `KEY.ENTRY`.
    pub name: Arc<str>,
    pub key: &'static Key,
    pub entry: Option<Value>,
    pub place: Value,
}

/// The columns of one experiment so far.
pub struct Columns<'a> {
    experiment: &'a Table,
    pub keys: Vec<&'static Key>,
    taken: Vec<Arc<str>>,
}

impl SweptKey {
    /// The form of its values.
    pub fn form(&self) -> &'static Form {
        self.entry.as_ref().and(self.key.form.entry()).unwrap_or(&self.key.form)
    }

    pub fn is_name(&self) -> bool {
        self.key.name == Swept::CASE
    }

    /// A game stops at its first wrong value, so a file's plain errors are found here, all at once.
    pub fn checked(&self, value: Value) -> Result<Value> {
        match self.form() {
            Form::Whole(limit) => drop(value.whole(limit)?),
            Form::Number(range) if *range == (0.0..=1.0) => drop(value.chance()?),
            Form::Flag => drop(value.flag()?),
            _ => {}
        }
        Ok(value)
    }

    pub fn check_is_not_set(&self, experiment: &Table, given: &Value) -> Result<()> {
        if self.entry.is_none() && experiment.get(self.key.name).is_some() {
            return Err(given
                .error(format!("`{}` is both set and swept", self.name))
                .help("keep one of them"));
        }
        Ok(())
    }
}

impl<'a> Columns<'a> {
    pub fn new(experiment: &'a Table, game: GameType) -> Self {
        Self { experiment, keys: keys::in_sweep(game), taken: Vec::new() }
    }

    pub fn add(&mut self, key: &Value, entry: Option<&Value>) -> Result<Arc<SweptKey>> {
        let column = self.read(key, entry)?;
        if self.taken.contains(&column.name) {
            return Err(column
                .place
                .error(format!("`{}` is swept twice", column.name))
                .help("keep one of them"));
        }
        self.taken.push(column.name.clone());
        Ok(column.into())
    }

    /// `written` is `KEY`, or without an `entry` of its own, `KEY.ENTRY`.
    pub fn read(&self, written: &Value, entry: Option<&Value>) -> Result<SweptKey> {
        let (name, entry) = match written.text()?.split_once('.') {
            Some((name, after)) if entry.is_none() => (name, Some(written.with_text(after))),
            _ => (written.text()?, entry.cloned()),
        };
        let names = Vec::from_iter(self.keys.iter().map(|key| key.name));
        let key = self.keys[written.locate(choose("key", name, &names))?];
        let Some(entry) = entry else {
            return Ok(SweptKey {
                name: key.name.into(),
                key,
                entry: None,
                place: written.clone(),
            });
        };
        let name = self.entry_name(key, &entry)?;
        Ok(SweptKey {
            name: format!("{}.{name}", key.name).into(),
            key,
            entry: Some(entry.with_text(&name)),
            place: entry,
        })
    }

    /// The entry's name as the experiment's own table spells it, if that has the entry.
    fn entry_name(&self, key: &Key, entry: &Value) -> Result<Arc<str>> {
        let key_name = key.name;
        if key.form.entry().is_none() {
            let help = format!(
                "give `{key_name}` a list like [1, 2] or a range like {{ from = 1, to = 10 }}"
            );
            return Err(entry.error(format!("`{key_name}` has no entries to sweep")).help(help));
        }
        let given = entry.locate(Names::default().add(entry.text()?))?;
        let Some(base) = self.experiment.get(key_name) else { return Ok(given) };
        let names = base.entry_names().ok_or_else(|| {
            base.error(format!(
                "`{key_name}` is one value for all, so it has no entry `{given}` to sweep"
            ))
            .help("write it as a table by name")
        })?;
        let is_near = |name: &Arc<str>| given.len() > 2 && strsim::osa_distance(name, &given) == 1;
        match choose(&format!("entry of `{key_name}`"), &given, &names) {
            Ok(index) => Ok(names[index].clone()),
            Err(unknown) if base.list().is_some() || names.iter().any(is_near) => {
                Err(entry.point_at(unknown))
            }
            Err(_) => {
                entry.note(format!(
                    "`{key_name}` has no entry `{given}`, so the sweep adds one at its end"
                ));
                Ok(given)
            }
        }
    }
}
