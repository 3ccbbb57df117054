//! A user's file as clean text, and errors that point into it.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Place, Result};
use crate::text::{printable, shortened, width};

/// An excerpt shows this many characters on each side of an error's place.
const EXCERPT_RADIUS: usize = 50;
/// Notes are limited because finding the line of each takes a pass over the file.
const MAX_NOTES: usize = 100;

/// A line of a user's file, or a stretch of one, and where it starts.
#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub offset: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// `part` must be a slice of the text.
    pub fn part(self, part: &'a str) -> Self {
        Self { offset: self.offset + part.as_ptr().addr() - self.text.as_ptr().addr(), text: part }
    }

    /// The stretch between two offsets in the file.
    pub fn at(self, offsets: Range<usize>) -> Self {
        self.part(&self.text[offsets.start - self.offset..offsets.end - self.offset])
    }

    pub fn end(self) -> usize {
        self.offset + self.text.len()
    }

    pub fn trimmed(self) -> Self {
        self.part(self.text.trim())
    }

    /// Markdown's fence round a block, which comes along when one is copied.
    pub fn is_fence(self) -> bool {
        let language = self.text.trim().strip_prefix("```");
        language.is_some_and(|language| language.chars().all(char::is_alphabetic))
    }
}

#[derive(Debug)]
pub struct Source {
    pub name: String,
    /// The text has no byte-order mark, and every line ends in `\n` alone.
    pub text: Arc<str>,
    notes: Mutex<Vec<String>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
        let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
        Self { name: name.into(), text: text.into(), notes: Mutex::default() }
    }

    pub fn open(path: &Path, mebibytes: u64) -> Result<Self> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|cause| unreadable(&name, cause))?;
        if file.metadata().is_ok_and(|about| about.len() > mebibytes << 20) {
            return Err(too_large(&name, mebibytes));
        }
        Self::read(name, file, mebibytes)
    }

    pub fn read(name: String, reader: impl Read, mebibytes: u64) -> Result<Self> {
        let mut bytes = Vec::new();
        let mut reader = reader.take((mebibytes << 20) + 1);
        reader.read_to_end(&mut bytes).map_err(|cause| unreadable(&name, cause))?;
        if bytes.len() as u64 > mebibytes << 20 {
            return Err(too_large(&name, mebibytes));
        }
        Self::decode(name, &bytes)
    }

    /// Reads UTF-8, or UTF-16 after its byte-order mark. A few names are too little to tell
    /// Windows' code pages apart, so those are refused.
    pub fn decode(name: String, bytes: &[u8]) -> Result<Self> {
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Self::new(name, &text);
        let fault = source.text.find(|c| c == '\0' || is_malformed && c == '\u{fffd}');
        let Some(offset) = fault else { return Ok(source) };
        let message = format!("{} is not a text file in UTF-8", source.name);
        source.refuse(offset, message, "save as UTF-8, which Excel calls `CSV UTF-8`")
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        self.text.split('\n').map(|text| self.line(text))
    }

    /// `text` must be a slice of the file's text.
    pub fn line<'a>(&'a self, text: &'a str) -> Line<'a> {
        Line { offset: 0, text: &self.text }.part(text)
    }

    /// The same text, without its notes.
    pub fn share(&self) -> Self {
        Self { name: self.name.clone(), text: self.text.clone(), notes: Mutex::default() }
    }

    pub fn place(&self, offset: usize) -> Place {
        let offset = (0..=offset).rev().find(|&at| self.text.is_char_boundary(at)).unwrap_or(0);
        let (before, after) = self.text.split_at(offset);
        let head = before.rsplit('\n').next().unwrap_or_default();
        let column = head.chars().count() + 1;
        let head: String = head.chars().skip(column.saturating_sub(EXCERPT_RADIUS + 1)).collect();
        let tail: String = after.chars().take_while(|&c| c != '\n').take(EXCERPT_RADIUS).collect();
        let [head, tail] =
            [head, tail].map(|part| printable(&part.replace('\t', " ")).into_owned());
        Place {
            file: self.name.clone(),
            line: before.matches('\n').count() + 1,
            column,
            indent: width(&head),
            excerpt: head + &tail,
        }
    }

    pub fn error(&self, offset: usize, message: impl Display) -> Error {
        Error::input(message).at(self.place(offset))
    }

    pub fn refuse<T>(&self, offset: usize, message: impl Display, help: &str) -> Result<T> {
        Err(self.error(offset, message).help(help))
    }

    /// Records a note for the user on what was ignored or assumed at `offset`. Duplicates are dropped.
    pub fn note(&self, offset: usize, message: impl Display) {
        let mut notes = self.notes();
        let message = format!(": {message}");
        if notes.len() == MAX_NOTES {
            notes.push(format!("{}: further notes are left out", self.name));
        } else if notes.len() < MAX_NOTES && !notes.iter().any(|note| note.ends_with(&message)) {
            notes.push(format!("{}:{}{message}", self.name, self.place(offset).line));
        }
    }

    /// Notes that `line` is ignored.
    pub fn ignore(&self, line: Line, what: &str) {
        let text = shortened(line.text.trim(), 60);
        self.note(line.offset, format!("ignored `{text}` as {what}"));
    }

    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.notes())
    }

    fn notes(&self) -> MutexGuard<'_, Vec<String>> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Points the error of `result`, if any, at `offset`.
    pub fn locate<T>(&self, offset: usize, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at(self.place(offset)))
    }
}

fn unreadable(name: &str, cause: std::io::Error) -> Error {
    Error::input(format!("cannot read {name}: {cause}"))
}

fn too_large(name: &str, mebibytes: u64) -> Error {
    Error::input(format!("{name} is larger than the limit of {mebibytes} MiB"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        let wide =
            |bytes: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(bytes).collect();
        let saved: [Vec<u8>; 5] = [
            "Zoë,1\r\nBo,2".into(),
            "\u{feff}Zoë,1\rBo,2".into(),
            "Zoë,1\nBo,2\x1a".into(),
            wide(u16::to_le_bytes, "\u{feff}Zoë,1\r\nBo,2"),
            wide(u16::to_be_bytes, "\u{feff}Zoë,1\nBo,2"),
        ];
        for bytes in saved {
            assert_eq!(Source::decode("f".into(), &bytes).unwrap().text.as_ref(), "Zoë,1\nBo,2");
        }
    }

    #[test]
    fn a_code_page_is_refused_at_its_first_letter() {
        use encoding_rs::{EUC_KR, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
        for (encoding, name) in [
            (WINDOWS_1252, "Núñez"),
            (WINDOWS_1250, "Kamiński"),
            (WINDOWS_1251, "Иван"),
            (SHIFT_JIS, "中村"),
            (EUC_KR, "김민수"),
        ] {
            let text = format!("name,skill\r\n{name},0.6");
            let error = Source::decode("f".into(), &encoding.encode(&text).0).unwrap_err();
            assert_eq!(error.place().unwrap().line, 2);
            assert!(error.to_string().contains("save as UTF-8"));
        }
    }

    #[test]
    fn notes_name_their_line_and_neither_repeat_nor_run_on() {
        let source = Source::new("f", "a\nb");
        (0..1_000).for_each(|count| source.note(2, count / 2));
        let notes = source.take_notes();
        assert_eq!(notes[..2], ["f:2: 0", "f:2: 1"]);
        assert_eq!(notes[MAX_NOTES..], ["f: further notes are left out"]);
    }

    #[test]
    fn a_place_counts_characters_and_keeps_long_lines_short() {
        let source = Source::new("f", &format!("first\n{}!{}", "é".repeat(500), "x".repeat(500)));
        let place = source.place(source.text.find('!').unwrap());
        assert_eq!((place.line, place.column), (2, 501));
        assert_eq!(place.excerpt.chars().nth(place.indent), Some('!'));
        assert_eq!(place.excerpt.chars().count(), 2 * EXCERPT_RADIUS);
    }
}
