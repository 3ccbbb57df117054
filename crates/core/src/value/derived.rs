//! Values that are not written in the config as they stand: those of sweeps, and of tables of cases.

use std::fmt::Display;
use std::sync::Arc;

use toml::de::DeValue;

use super::written::{Data, Origin, Provenance};
use super::{Entry, Value};
use crate::error::Result;
use crate::input::{Cell, Source};
use crate::text::letters;

impl Value {
    /// A value that holds `text` and has this value's place.
    #[doc(hidden)]
    pub fn with_text(&self, text: &str) -> Self {
        Self { content: Data::Text(text.into()), ..self.clone() }
    }

    /// `base`, a table or a list, with `value` as its entry `name`. Without one, a table of that entry.
    #[doc(hidden)]
    pub fn with_entry(base: Option<&Self>, name: &Self, value: Self) -> Self {
        let names = base.and_then(Self::entry_names).unwrap_or_default();
        let position = names.iter().position(|other| Some(&**other) == name.as_text());
        let content = match (base.and_then(Self::list), position) {
            (Some(items), Some(position)) => {
                let mut items = items.to_vec();
                items[position] = value;
                Data::List(items.into())
            }
            _ => {
                let mut entries = base.and_then(Self::entries).unwrap_or_default().to_vec();
                match position {
                    Some(position) => entries[position].value = value,
                    None => entries.push(Entry { key: name.clone(), value }),
                }
                Data::Table(entries.into())
            }
        };
        let provenance = if base.is_none_or(Self::is_only_swept) {
            Provenance::Swept
        } else {
            Provenance::Changed
        };
        Self { content, provenance, ..base.unwrap_or(name).clone() }
    }

    pub(crate) fn is_only_swept(&self) -> bool {
        self.provenance == Provenance::Swept
    }

    /// The keys of a table, or A, B, ... for a list.
    #[doc(hidden)]
    pub fn entry_names(&self) -> Option<Vec<Arc<str>>> {
        let name = |entry: &Entry| entry.key.as_text().unwrap_or_default().trim().into();
        let letters =
            |items: &[Self]| (0..items.len()).map(|index| letters(index).into()).collect();
        self.entries()
            .map(|entries| entries.iter().map(name).collect())
            .or(self.list().map(letters))
    }

    /// Whether a table is written `key.entry = 1`, and not `key = { entry = 1 }`.
    #[doc(hidden)]
    pub fn is_dotted(&self) -> bool {
        !self.source().text[self.offset..].starts_with(['{', '['])
    }

    /// The start of the file that this value names, as a place to read other values from.
    #[doc(hidden)]
    pub fn open_file(&self) -> Result<Self> {
        let inputs = self.origin.inputs.clone();
        let source = self.locate(inputs.open(self.text()?))?;
        Ok(Self { origin: Origin { source, inputs }.into(), offset: 0, ..self.clone() })
    }

    #[doc(hidden)]
    pub fn source(&self) -> &Source {
        &self.origin.source
    }

    #[doc(hidden)]
    pub fn at(&self, offset: usize) -> Self {
        Self { offset, ..self.clone() }
    }

    /// The value of a cell in this file. Only a list or a table needs TOML's spelling.
    #[doc(hidden)]
    pub fn of_cell(&self, cell: &Cell) -> Result<Self> {
        let place = self.at(cell.offset);
        let text = cell.text.as_str();
        if text.starts_with(['[', '{']) {
            let toml = DeValue::parse(text).map_err(|error| {
                place
                    .error(format!("this is not a list or a table: {}", error.message()))
                    .help("write it as in a config")
            })?;
            let value = Self::of_toml(&self.origin, 0, toml.get_ref());
            return Ok(value.moved_by(cell.offset + usize::from(cell.quoted)));
        }
        // `0.125` and `2.500` are decimals, but `1.000` and `1,500` are as likely thousands.
        if cell.is_number()
            && (cell.may_have_thousands(',')
                || cell.may_have_thousands('.') && text.ends_with("000"))
        {
            let message =
                format!("`{text}` is ambiguous: its mark may be for decimals or for thousands");
            return Err(place.error(message).help("write thousands with no separator"));
        }
        let content = match text.to_lowercase().parse() {
            Ok(flag) => Data::Flag(flag),
            Err(_) if cell.is_number() => Data::Step(text.replace(',', ".").into()),
            Err(_) => Data::Text(text.into()),
        };
        Ok(Self { content, ..place })
    }

    fn moved_by(&self, shift: usize) -> Self {
        let moved = |Entry { key, value }: &Entry| Entry {
            key: key.moved_by(shift),
            value: value.moved_by(shift),
        };
        let content = match &self.content {
            Data::List(items) => {
                Data::List(items.iter().map(|item| item.moved_by(shift)).collect())
            }
            Data::Table(entries) => Data::Table(entries.iter().map(moved).collect()),
            single => single.clone(),
        };
        Self { content, ..self.at(self.offset + shift) }
    }

    /// Tells the user what was assumed about this value.
    #[doc(hidden)]
    pub fn note(&self, message: impl Display) {
        self.source().note(self.offset, message);
        self.keep_notes();
    }

    #[doc(hidden)]
    pub fn keep_notes(&self) {
        self.origin.inputs.keep_notes(self.source());
    }
}
