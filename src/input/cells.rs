//! Splits a line into cells that know their place. The `csv` crate cannot say where a cell is,
//! split on runs of spaces, or see a quote that follows a space.

use super::{Line, Source, parse_number};
use crate::error::Result;
use crate::limits::Limit;

/// More than the columns of a spreadsheet.
const CELLS: Limit = Limit::new("the number of values in a line", 1..=20_000);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Separator {
    Char(char),
    /// A comma that is not between two digits, which leaves decimal commas whole.
    LooseComma,
    /// A tab, or two spaces or more.
    Gap,
    Space,
}

#[derive(Debug, Clone, Default)]
pub struct Cell {
    /// Trimmed, and without its quotes.
    pub text: String,
    pub offset: usize,
    pub quoted: bool,
}

impl Separator {
    /// In order of precedence.
    pub const ALL: [Self; 7] = {
        use Separator::*;
        [Char('\t'), Char(';'), Char(','), LooseComma, Char('|'), Gap, Space]
    };

    pub fn is_spaces(self) -> bool {
        matches!(self, Self::Gap | Self::Space)
    }

    /// Without empty cells at the end, or the bars round a row of Markdown.
    pub fn split(self, source: &Source, line: Line) -> Result<Vec<Cell>> {
        let unbarred = line.text.trim().strip_prefix('|').and_then(|text| text.strip_suffix('|'));
        let mut rest = unbarred.filter(|_| self == Self::Char('|')).unwrap_or(line.text);
        let mut cells = Vec::new();
        while !rest.is_empty() {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() && self != Self::Char(c));
            let offset = line.part(rest).offset;
            let mut quotes = Vec::new();
            while let Some(inside) = rest.strip_prefix('"') {
                let unclosed = || source.error(offset, "this quote is never closed");
                let closed = inside.split_once('"');
                let (quote, after) = closed.ok_or_else(|| unclosed().help("add the closing \""))?;
                quotes.push(quote);
                rest = after;
            }
            let end = rest.char_indices().find(|&(at, _)| self.splits(&rest[..at], &rest[at..]));
            // Two quotes in a row stand for one.
            let text = quotes.join("\"") + &rest[..end.map_or(rest.len(), |(at, _)| at)];
            let text = text.trim_matches(is_invisible).into();
            cells.push(Cell { text, offset, quoted: !quotes.is_empty() });
            source.locate(line.offset, CELLS.check(cells.len()))?;
            rest = end.map_or("", |(at, separator)| &rest[at + separator.len_utf8()..]);
        }
        while cells.pop_if(|cell| cell.text.is_empty()).is_some() {}
        Ok(cells)
    }

    fn splits(self, before: &str, after: &str) -> bool {
        let digit = |c: char| c.is_ascii_digit();
        let space = after.strip_prefix(char::is_whitespace);
        match self {
            Self::Char(separator) => after.starts_with(separator),
            Self::LooseComma => after
                .strip_prefix(',')
                .is_some_and(|next| !(before.ends_with(digit) && next.starts_with(digit))),
            Self::Gap if after.starts_with('\t') => true,
            Self::Gap => space.is_some_and(|next| next.starts_with(char::is_whitespace)),
            Self::Space => space.is_some_and(|next| !next.starts_with('%')),
        }
    }
}

impl Cell {
    pub fn is_number(&self) -> bool {
        is_number(&self.text)
    }

    /// Its text, to be split further.
    pub fn line(&self) -> Line<'_> {
        Line { offset: self.offset + usize::from(self.quoted), text: &self.text }
    }

    /// As in `1,000`, where `mark` may also be a decimal mark.
    pub fn may_have_thousands(&self, mark: char) -> bool {
        self.text.trim_start_matches('-').split_once(mark).is_some_and(|(head, tail)| {
            (1..=3).contains(&head.len()) && !head.starts_with('0') && tail.len() == 3
        })
    }
}

pub fn is_invisible(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}

pub fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// With a decimal point or a decimal comma.
pub fn is_number(text: &str) -> bool {
    has_digit(text) && parse_number(&text.replacen(',', ".", 1)).is_ok()
}

/// The runs of letters, in lower case.
pub fn words(text: &str) -> Vec<String> {
    let runs = text.split(|c: char| !c.is_alphabetic()).filter(|run| !run.is_empty());
    runs.map(str::to_lowercase).collect()
}

/// Makes one cell of the words from `start` to the next number or quote.
pub fn join_words(cells: &mut Vec<Cell>, start: usize) {
    let run = cells[start..].iter().take_while(|cell| !cell.quoted && !cell.is_number()).count();
    if run > 1 {
        let rest: String =
            cells.drain(start + 1..start + run).map(|cell| " ".to_owned() + &cell.text).collect();
        cells[start].text += &rest;
    }
}
