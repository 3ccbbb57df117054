//! A config's values, which know their place in the file and keep numbers as they were written.

use std::fmt::{self, Display};
use std::sync::Arc;

use dashu_ratio::RBig;
use toml::de::DeValue;

use super::Inputs;
use crate::error::{Error, Place, Result};
use crate::input::{
    Chance, Names, Source, choose, exact_text, parse_number, parse_whole, to_float,
};
use crate::limits::Limit;
use crate::text::{decimal, letters};

/// The value of a key, or an item in one. Its errors point at it in the config.
#[derive(Clone)]
pub struct Value {
    pub(super) origin: Arc<Origin>,
    pub(super) offset: usize,
    pub(super) content: Data,
    pub(super) provenance: Provenance,
}

/// Where a value came from. Only a written one is fully described by its place in the file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Provenance {
    Written,
    /// A sweep has changed some of its entries.
    Changed,
    /// A table of just the entries that a sweep changes.
    Swept,
}

pub(super) struct Origin {
    pub(super) source: Source,
    pub(super) inputs: Arc<Inputs>,
}

#[derive(Clone)]
pub(super) enum Data {
    Flag(bool),
    /// A number in base ten.
    Number(Arc<str>),
    Text(Arc<str>),
    /// A step of a range, which serves as a number or as text.
    Step(Arc<str>),
    List(Arc<[Value]>),
    Table(Arc<[Entry]>),
    Other,
}

/// A key of a table, with its value.
#[derive(Clone)]
pub struct Entry {
    pub key: Value,
    pub value: Value,
}

impl Value {
    /// The value as a whole number.
    ///
    /// # Errors
    /// Fails if it is not one, or is outside `limit`.
    pub fn whole(&self, limit: &Limit) -> Result<u64, Error> {
        self.numeric(|text| parse_whole(text, limit))
    }

    /// The value as a finite number, which may be written `0.45`, `"45%"` or `"9/20"`.
    ///
    /// # Errors
    /// Fails if it is not one.
    pub fn float(&self) -> Result<f64, Error> {
        self.number().map(|number| to_float(&number))
    }

    /// The value as `true` or `false`.
    ///
    /// # Errors
    /// Fails if it is neither.
    pub fn flag(&self) -> Result<bool, Error> {
        match self.content {
            Data::Flag(flag) => Ok(flag),
            _ => Err(self.expected("true or false")),
        }
    }

    /// The value as text.
    ///
    /// # Errors
    /// Fails if it is not text.
    pub fn text(&self) -> Result<&str, Error> {
        self.as_text().ok_or_else(|| self.expected("text in quotes"))
    }

    /// The position of this text among `options`, in any case.
    ///
    /// # Errors
    /// Fails on an unknown `what`, and suggests the nearest option.
    pub fn choice(&self, what: &str, options: &[impl AsRef<str>]) -> Result<usize, Error> {
        self.locate(choose(what, self.text()?, options))
    }

    /// The items of a list, or else the value alone.
    pub fn items(&self) -> &[Self] {
        self.list().unwrap_or(std::slice::from_ref(self))
    }

    /// The items of a table with their names, or those of a list as A, B, ...
    ///
    /// # Errors
    /// Fails if it is neither, in which case `example` is shown, or their number is outside `limit`.
    pub fn named(&self, limit: &Limit, example: &str) -> Result<Vec<(Arc<str>, &Self)>, Error> {
        if let Some(items) = self.list() {
            self.locate(limit.check(items.len()))?;
            return Ok((0..).map(|index| letters(index).into()).zip(items).collect());
        }
        let entries =
            self.entries().ok_or_else(|| self.expected(&format!("something like {example}")))?;
        self.locate(limit.check(entries.len()))?;
        let mut names = Names::default();
        entries
            .iter()
            .map(|Entry { key, value }| Ok((key.locate(names.add(key.text()?))?, value)))
            .collect()
    }

    /// The text of the file that the value names, relative to the config. It becomes part of the
    /// config's snapshot, so that shards and merges need only that.
    ///
    /// # Errors
    /// Fails if it cannot be read as text.
    pub fn file_text(&self) -> Result<String, Error> {
        self.read_file(|source| Ok(source.text.to_string()))
    }

    /// An error that points at this value.
    pub fn error(&self, message: impl Display) -> Error {
        self.origin.source.error(self.offset, message)
    }
}

impl Value {
    #[doc(hidden)]
    pub fn root(source: Source, inputs: Arc<Inputs>, document: &DeValue) -> Self {
        Self::of_toml(&Arc::new(Origin { source, inputs }), 0, document)
    }

    pub(super) fn of_toml(origin: &Arc<Origin>, offset: usize, toml: &DeValue) -> Self {
        let child =
            |value: &toml::Spanned<_>| Self::of_toml(origin, value.span().start, value.get_ref());
        let content = match toml {
            DeValue::Boolean(flag) => Data::Flag(*flag),
            DeValue::String(text) => Data::Text(text.as_ref().into()),
            DeValue::Float(float) => Data::Number(float.as_str().into()),
            DeValue::Integer(whole) if whole.radix() == 10 => Data::Number(whole.as_str().into()),
            DeValue::Integer(whole) => u128::from_str_radix(whole.as_str(), whole.radix())
                .map_or(Data::Other, |whole| Data::Number(whole.to_string().into())),
            DeValue::Array(items) => Data::List(items.iter().map(child).collect()),
            DeValue::Table(table) => {
                let entries = table.iter().map(|(key, value)| {
                    let content = Data::Text(key.get_ref().as_ref().into());
                    let key = Self {
                        origin: origin.clone(),
                        offset: key.span().start,
                        content,
                        provenance: Provenance::Written,
                    };
                    Entry { key, value: child(value) }
                });
                Data::Table(entries.collect())
            }
            DeValue::Datetime(_) => Data::Other,
        };
        Self { origin: origin.clone(), offset, content, provenance: Provenance::Written }
    }

    /// A value that holds `number` and has this value's place.
    #[doc(hidden)]
    pub fn standing_for(&self, number: &RBig) -> Self {
        Self { content: Data::Step(exact_text(number).into()), ..self.clone() }
    }

    #[doc(hidden)]
    pub fn locate<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| self.point_at(error))
    }

    #[doc(hidden)]
    pub fn point_at(&self, error: Error) -> Error {
        error.at(self.origin.source.place(self.offset))
    }

    /// The place of a byte of this text. Past an escape, it is that of the whole value.
    #[doc(hidden)]
    pub fn place_within(&self, offset: usize) -> Place {
        let source = &self.origin.source;
        let written = source.text.get(self.offset..).unwrap_or_default();
        let inside = written.trim_start_matches(['"', '\'']);
        // TOML drops a line break that follows the opening quotes.
        let inside = inside.strip_prefix('\n').unwrap_or(inside);
        let before = self.as_text().and_then(|text| text.get(..offset));
        match before.filter(|before| inside.starts_with(before)) {
            Some(_) => source.place(self.offset + written.len() - inside.len() + offset),
            None => source.place(self.offset),
        }
    }

    #[doc(hidden)]
    pub fn expected(&self, what: &str) -> Error {
        self.error(format!("expected {what} here"))
    }

    #[doc(hidden)]
    pub fn as_text(&self) -> Option<&str> {
        match &self.content {
            Data::Text(text) | Data::Step(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn spelling(&self) -> Option<&str> {
        match &self.content {
            Data::Number(digits) => Some(digits),
            _ => self.as_text(),
        }
    }

    fn numeric<T>(&self, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        self.locate(parse(self.spelling().ok_or_else(|| self.expected("a number"))?))
    }

    #[doc(hidden)]
    pub fn number(&self) -> Result<RBig> {
        self.numeric(parse_number)
    }

    #[doc(hidden)]
    pub fn chance(&self) -> Result<Chance> {
        self.numeric(Chance::parse)
    }

    #[doc(hidden)]
    pub fn real(&self, check: fn(f64) -> Result<f64>) -> Result<f64> {
        // A value that is not a number also gets the message with the allowed range.
        self.locate(check(self.float().unwrap_or(f64::NAN)))
    }

    #[doc(hidden)]
    pub fn list(&self) -> Option<&[Self]> {
        let Data::List(items) = &self.content else { return None };
        Some(items)
    }

    /// The entries of a table, in the order written.
    #[doc(hidden)]
    pub fn entries(&self) -> Option<&[Entry]> {
        let Data::Table(entries) = &self.content else { return None };
        Some(entries)
    }

    /// Parses the file that this value names with `read`. The points of a sweep share the result.
    #[doc(hidden)]
    pub fn read_file<T: Clone + Send + Sync + 'static>(
        &self,
        read: impl FnOnce(&Source) -> Result<T>,
    ) -> Result<T> {
        let inputs = &self.origin.inputs;
        let path = self.text()?;
        self.locate(inputs.cached(format!("file {path}"), || {
            let source = inputs.open(path)?;
            read(&source).inspect(|_| inputs.keep_notes(&source))
        }))
    }

    /// Parses this value with `read`. The points of a sweep share the result.
    #[doc(hidden)]
    pub fn read_once<T: Clone + Send + Sync + 'static>(
        &self,
        read: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        if self.provenance != Provenance::Written {
            return self.locate(read(self));
        }
        let origin = format!("{} {} {:?}", self.origin.source.name, self.offset, self.spelling());
        self.locate(self.origin.inputs.cached(origin, || read(self)))
    }

    /// The value in a standard spelling, for the column of a swept key.
    #[doc(hidden)]
    pub fn cell(&self) -> String {
        self.spelt(|_, spelling| standard(spelling))
    }

    /// Like `cell`, but a fraction keeps its two counts.
    #[doc(hidden)]
    pub fn cell_with_counts(&self) -> String {
        self.spelt(|value, spelling| match value.counts() {
            Some([part, whole]) => format!("{}/{}", exact_text(&part), exact_text(&whole)),
            None => standard(spelling),
        })
    }

    /// The two numbers of a fraction, as they were written.
    pub(crate) fn counts(&self) -> Option<[RBig; 2]> {
        let (part, whole) = self.as_text()?.split_once('/')?;
        Some([parse_number(part).ok()?, parse_number(whole).ok()?])
    }

    /// The value with its numbers as they were written.
    #[doc(hidden)]
    pub fn written(&self) -> String {
        self.spelt(|_, spelling| spelling.into())
    }

    /// A spelling that no different value has. A file's name comes with its text.
    pub(crate) fn unambiguous(&self) -> String {
        self.spelt(|value, spelling| {
            match (&value.content, value.origin.inputs.text_of(spelling)) {
                (_, Some(file)) => format!("{spelling:?}:{file:?}"),
                (Data::Text(_), None) => format!("{spelling:?}"),
                _ => value.number().map_or(spelling.into(), |number| exact_text(&number)),
            }
        })
    }

    fn spelt(&self, single: fn(&Self, &str) -> String) -> String {
        match &self.content {
            Data::Flag(flag) => flag.to_string(),
            Data::List(items) => {
                let items: Vec<String> = items.iter().map(|item| item.spelt(single)).collect();
                format!("[{}]", items.join(", "))
            }
            Data::Table(entries) => {
                let entry = |Entry { key, value }: &Entry| {
                    format!("{} = {}", key.as_text().unwrap_or_default(), value.spelt(single))
                };
                format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
            }
            _ => single(self, self.spelling().unwrap_or_default()),
        }
    }
}

fn standard(spelling: &str) -> String {
    match parse_number(spelling) {
        Ok(number) if exact_text(&number).contains('/') => decimal(to_float(&number)),
        Ok(number) => exact_text(&number),
        Err(_) => spelling.into(),
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cell())
    }
}
