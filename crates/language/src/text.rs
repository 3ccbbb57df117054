//! The texts that a program is read from, and the way from their bytes to places in users' files.

use std::fmt::Display;
use std::sync::Arc;

use oddsworks_core::error::{Error, Place, Result};
use oddsworks_core::input::{Source, composed};
use oddsworks_core::text::shortened;
use oddsworks_core::value::Value;

use crate::syntax::Span;

#[derive(Clone)]
pub struct Text {
    pub text: Arc<str>,
    pub place: Arc<dyn Fn(usize) -> Place + Send + Sync>,
}

impl Text {
    /// A name is the same however its accents are saved. `place` goes by the bytes as they are `written`.
    fn new(written: &str, place: impl Fn(usize) -> Place + Send + Sync + 'static) -> Self {
        let text = composed(written);
        if text == written {
            return Self { text: text.into(), place: Arc::new(place) };
        }
        let written = written.to_owned();
        let place = move |at: usize| {
            let ends =
                Vec::from_iter(written.char_indices().map(|(end, _)| end).chain([written.len()]));
            place(ends[ends.partition_point(|&end| composed(&written[..end]).len() <= at) - 1])
        };
        Self { text: text.into(), place: Arc::new(place) }
    }

    pub fn all(source: &Source) -> Self {
        Self::within(source, 0, &source.text)
    }

    /// `text` starts at this `offset` of `source`.
    pub fn within(source: &Source, offset: usize, text: &str) -> Self {
        let source = source.share();
        Self::new(text, move |at| source.place(offset + at))
    }

    /// The text of a config's `value`.
    pub fn of(value: &Value) -> Result<Self> {
        Ok(Self::standing_for(value, value.text()?))
    }

    pub(crate) fn standing_for(value: &Value, text: &str) -> Self {
        let value = value.clone();
        Self::new(text, move |at| value.place_within(at))
    }

    /// An error that points at its start.
    pub fn error(&self, message: impl Display) -> Error {
        Error::input(message).at((self.place)(0))
    }
}

/// A program's text, and then those that its parameters are given. Their bytes are numbered as if
/// they stood in a row.
#[derive(Clone, Default)]
pub struct Sources(Vec<(usize, Text)>);

impl Sources {
    /// Returns the number of its first byte.
    pub fn add(&mut self, text: &Text) -> usize {
        let start = self.0.last().map_or(0, |(start, last)| start + last.text.len() + 1);
        self.0.push((start, text.clone()));
        start
    }

    pub fn program(&self) -> &Text {
        &self.0[0].1
    }

    fn find(&self, byte: usize) -> (&Text, usize) {
        let (start, text) = &self.0[self.0.partition_point(|(start, _)| *start <= byte) - 1];
        (text, byte - start)
    }

    pub fn place(&self, byte: usize) -> Place {
        let (text, offset) = self.find(byte);
        (text.place)(offset)
    }

    pub fn error(&self, byte: usize, message: impl Display) -> Error {
        Error::input(message).at(self.place(byte))
    }

    /// The text of `span` on one line.
    pub fn words(&self, span: Span) -> String {
        let (text, offset) = self.find(span.start);
        Vec::from_iter(text.text[offset..][..span.end - span.start].split_whitespace()).join(" ")
    }

    /// The start of that, to quote.
    pub fn quote(&self, span: Span) -> String {
        shortened(&self.words(span), 60).into()
    }

    /// The line of `byte`, with its line break.
    pub fn line(&self, byte: usize) -> Span {
        let (text, offset) = self.find(byte);
        let (before, after) = text.text.split_at(offset);
        Span {
            start: byte - before.rsplit('\n').next().unwrap_or_default().len(),
            end: byte + after.find('\n').unwrap_or(after.len()) + 1,
        }
    }
}
