//! TOML values that know their place in the file, and keep numbers as they were written.

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::Arc;

use dashu_ratio::RBig;
use toml::Spanned;
use toml::de::DeValue;

use crate::error::{Error, Result};
use crate::input::{
    Chance, Names, Source, choose, exact_text, parse_number, parse_whole, to_float,
};
use crate::limits::Limit;
use crate::text::{decimal, letters};

#[derive(Clone)]
pub struct Value<'a> {
    source: &'a Source,
    offset: usize,
    content: Content<'a>,
}

#[derive(Clone)]
enum Content<'a> {
    Written(&'a DeValue<'a>),
    /// A key, or a step of a range.
    Text(Cow<'a, str>),
}

/// A table whose keys are all known ones.
#[derive(Clone)]
pub struct Table<'a> {
    pub place: Value<'a>,
    pub entries: Vec<(&'static str, Value<'a>)>,
}

impl<'a> Value<'a> {
    pub fn root(source: &'a Source, document: &'a DeValue<'a>) -> Self {
        Self { source, offset: 0, content: Content::Written(document) }
    }

    fn child(&self, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self {
            source: self.source,
            offset: value.span().start,
            content: Content::Written(value.get_ref()),
        }
    }

    /// Stands for `number` at this value's place.
    pub fn standing_for(&self, number: &RBig) -> Self {
        Self { content: Content::Text(exact_text(number).into()), ..self.clone() }
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn error(&self, message: impl Display) -> Error {
        self.source.error(self.offset, message)
    }

    pub fn locate<T>(&self, result: Result<T>) -> Result<T> {
        self.source.locate(self.offset, result)
    }

    pub fn expected(&self, what: &str) -> Error {
        self.error(format!("expected {what} here"))
    }

    pub fn as_text(&self) -> Option<&str> {
        match &self.content {
            Content::Written(value) => value.as_str(),
            Content::Text(text) => Some(text),
        }
    }

    pub fn text(&self) -> Result<&str> {
        self.as_text().ok_or_else(|| self.expected("text in quotes"))
    }

    /// The position of this text among `options`.
    pub fn choice(&self, what: &str, options: &[&str]) -> Result<usize> {
        self.locate(choose(what, self.text()?, options))
    }

    pub fn flag(&self) -> Result<bool> {
        match self.content {
            Content::Written(DeValue::Boolean(flag)) => Ok(*flag),
            _ => Err(self.expected("true or false")),
        }
    }

    /// A number in base ten, or text.
    fn spelling(&self) -> Option<Cow<'_, str>> {
        match self.content {
            Content::Written(DeValue::Float(float)) => Some(float.as_str().into()),
            Content::Written(DeValue::Integer(integer)) if integer.radix() == 10 => {
                Some(integer.as_str().into())
            }
            Content::Written(DeValue::Integer(integer)) => Some(
                u128::from_str_radix(integer.as_str(), integer.radix()).ok()?.to_string().into(),
            ),
            _ => self.as_text().map(Cow::from),
        }
    }

    fn numeric<T>(&self, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        self.locate(parse(&self.spelling().ok_or_else(|| self.expected("a number"))?))
    }

    pub fn number(&self) -> Result<RBig> {
        self.numeric(parse_number)
    }

    pub fn whole(&self, limit: &Limit) -> Result<u64> {
        self.numeric(|text| parse_whole(text, limit))
    }

    pub fn chance(&self) -> Result<Chance> {
        self.numeric(Chance::parse)
    }

    pub fn real(&self, check: fn(f64) -> Result<f64>) -> Result<f64> {
        // What is no number at all also gets the message with the allowed range.
        self.locate(check(self.number().map_or(f64::NAN, |number| to_float(&number))))
    }

    pub fn list(&self) -> Option<Vec<Self>> {
        let Content::Written(DeValue::Array(items)) = self.content else { return None };
        Some(items.iter().map(|item| self.child(item)).collect())
    }

    /// A table's keys and values, in the order written.
    pub fn entries(&self) -> Option<Vec<(Self, Self)>> {
        let Content::Written(DeValue::Table(table)) = self.content else { return None };
        let key = |key: &'a Spanned<Cow<'a, str>>| Self {
            source: self.source,
            offset: key.span().start,
            content: Content::Text(Cow::Borrowed(key.get_ref())),
        };
        Some(table.iter().map(|(name, value)| (key(name), self.child(value))).collect())
    }

    pub fn table(&self, known: &[&'static str]) -> Result<Table<'a>> {
        let mut table = Table { place: self.clone(), entries: Vec::new() };
        for (key, value) in self.entries().ok_or_else(|| self.expected("a table"))? {
            let name = known[key.choice("key", known)?];
            if table.get(name).is_some() {
                return Err(key.error(format!("`{name}` is given twice")));
            }
            table.entries.push((name, value));
        }
        Ok(table)
    }

    /// The items of a table by their keys, or those of a list as A, B, ...
    pub fn named(&self, limit: &Limit, example: &str) -> Result<Vec<(Arc<str>, Self)>> {
        if let Some(items) = self.list() {
            self.locate(limit.check(items.len()))?;
            return Ok(items
                .into_iter()
                .enumerate()
                .map(|(index, item)| (letters(index).into(), item))
                .collect());
        }
        let entries =
            self.entries().ok_or_else(|| self.expected(&format!("something like {example}")))?;
        self.locate(limit.check(entries.len()))?;
        let mut names = Names::default();
        entries
            .into_iter()
            .map(|(key, value)| Ok((key.locate(names.add(key.text()?))?, value)))
            .collect()
    }

    /// The value in a standard spelling, for the column of a swept key.
    pub fn cell(&self) -> String {
        if let Some(items) = self.list() {
            return format!("[{}]", items.iter().map(Self::cell).collect::<Vec<_>>().join(", "));
        }
        if let Some(entries) = self.entries() {
            let entry = |(key, value): &(Self, Self)| {
                format!("{} = {}", key.as_text().unwrap_or_default(), value.cell())
            };
            return format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(", "));
        }
        let spelling = self.spelling().unwrap_or_default();
        match parse_number(&spelling).map(|number| (exact_text(&number), number)) {
            Ok((text, number)) if text.contains('/') => decimal(to_float(&number)),
            Ok((text, _)) => text,
            Err(_) => spelling.into(),
        }
    }
}

impl<'a> Table<'a> {
    pub fn get(&self, key: &str) -> Option<&Value<'a>> {
        self.entries.iter().find(|entry| entry.0 == key).map(|entry| &entry.1)
    }

    /// What `read` makes of the key's value, if it is given.
    pub fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Value<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn require(&self, key: &str, example: &str) -> Result<&Value<'a>> {
        self.get(key).ok_or_else(|| {
            self.place
                .error(format!("`{key}` is missing"))
                .help(format!("add it, like {key} = {example}"))
        })
    }

    /// The one of `keys` that is given.
    pub fn one_of(&self, keys: &[&str]) -> Result<(&'static str, &Value<'a>)> {
        let mut given = self.entries.iter().filter(|entry| keys.contains(&entry.0));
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

    /// Refuses `key` unless `partner` is given too.
    pub fn only_with(&self, key: &str, partner: &str) -> Result<()> {
        match (self.get(key), self.get(partner)) {
            (Some(value), None) => Err(value
                .error(format!("`{key}` only goes with `{partner}`"))
                .help(format!("remove it, or give `{partner}`"))),
            _ => Ok(()),
        }
    }
}
