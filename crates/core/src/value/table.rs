//! A table whose keys are all known ones.

use super::{Entry, Value};
use crate::error::{Error, Result};

/// The keys of an `[[experiment]]`, at one point of its sweep. Unknown keys are already refused.
#[derive(Debug, Clone)]
pub struct Table {
    place: Value,
    entries: Vec<(&'static str, Value)>,
}

pub struct Sourced<'a> {
    pub key: &'static str,
    pub value: &'a Value,
    pub changes: &'a [Entry],
}

impl Table {
    /// The value of `key`, if it is given.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries.iter().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// Applies `read` to the value of `key`, if it is given.
    ///
    /// # Errors
    /// Fails if `read` fails.
    pub fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Value) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.get(key).map(read).transpose()
    }

    /// The value of `key`.
    ///
    /// # Errors
    /// Fails if it is not given. The user is shown `example`.
    pub fn require(&self, key: &str, example: &str) -> Result<&Value, Error> {
        self.get(key).ok_or_else(|| {
            self.place
                .error(format!("`{key}` is missing"))
                .help(format!("add it, like {key} = {example}"))
        })
    }

    #[doc(hidden)]
    pub fn of(value: &Value, known: &[&'static str]) -> Result<Self> {
        let mut table = Self { place: value.clone(), entries: Vec::new() };
        for Entry { key, value } in value.entries().ok_or_else(|| value.expected("a table"))? {
            let name = known[key.choice("key", known)?];
            if table.get(name).is_some() {
                return Err(key.error(format!("`{name}` is given twice")));
            }
            table.entries.push((name, value.clone()));
        }
        Ok(table)
    }

    #[doc(hidden)]
    pub fn set(&mut self, key: &'static str, value: Value) {
        self.entries.retain(|(name, _)| *name != key);
        self.entries.push((key, value));
    }

    #[doc(hidden)]
    pub fn locate<T>(&self, result: Result<T>) -> Result<T> {
        self.place.locate(result)
    }

    /// Finds which of `keys` supplies some items, such as a file of them, and the changes that a
    /// sweep makes to those items through `table`, the key that would have listed them.
    #[doc(hidden)]
    pub fn source_of(&self, keys: &[&str], table: &str) -> Result<Sourced<'_>> {
        let others = Vec::from_iter(keys.iter().copied().filter(|&key| key != table));
        let changes =
            self.get(table).filter(|value| value.is_only_swept()).and_then(Value::entries);
        let changes = changes.filter(|_| others.iter().any(|key| self.get(key).is_some()));
        let (key, value) = self.one_of(if changes.is_some() { &others } else { keys })?;
        Ok(Sourced { key, value, changes: changes.unwrap_or_default() })
    }

    /// The one of `keys` that is given.
    #[doc(hidden)]
    pub fn one_of(&self, keys: &[&str]) -> Result<(&'static str, &Value)> {
        let mut given = self.entries.iter().filter(|(name, _)| keys.contains(name));
        match (given.next(), given.next()) {
            (Some((key, value)), None) => Ok((key, value)),
            (Some((first, _)), Some((second, value))) => Err(value
                .error(format!("`{first}` and `{second}` cannot both be given"))
                .help("keep one of them")),
            _ => Err(self
                .place
                .error(format!("this experiment needs one of `{}`", keys.join("`, `")))),
        }
    }

    /// Tells the user of what is probably a slip.
    #[doc(hidden)]
    pub fn warn(&self, warning: &Error) {
        self.place.origin.inputs.warn(warning);
    }

    /// Refuses `key` unless `partner` is given too.
    #[doc(hidden)]
    pub fn only_with(&self, key: &str, partner: &str) -> Result<()> {
        match (self.get(key), self.get(partner)) {
            (Some(value), None) => Err(value
                .error(format!("`{key}` only goes with `{partner}`"))
                .help(format!("remove it, or give `{partner}`"))),
            _ => Ok(()),
        }
    }
}
