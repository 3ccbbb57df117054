//! Splits delimited text into cells that know their place. The `csv` crate cannot say where a
//! cell is, split on runs of spaces, or see a quote that follows a space.

use std::ops::Range;

use super::{Source, parse_number};
use crate::error::Result;
use crate::text::grouped;

/// More than the columns of a spreadsheet.
const MOST_CELLS: usize = 20_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Delimiter {
    Char(char),
    /// A comma that is not between two digits, which leaves decimal commas whole.
    LooseComma,
    /// A run of at least this many spaces.
    Spaces(usize),
}

#[derive(Debug, Clone)]
pub struct Cell {
    /// Trimmed, and without its quotes.
    pub text: String,
    pub offset: usize,
    pub quoted: bool,
}

impl Cell {
    /// Refuses the name of a spreadsheet's row of totals, which would pass for a player or a die.
    pub fn check_is_no_summary(&self, source: &Source) -> Result<()> {
        let word = self.text.trim_end_matches(':').to_lowercase();
        if self.quoted || !["total", "totals", "average"].contains(&word.as_str()) {
            return Ok(());
        }
        Err(source
            .error(self.offset, "this row looks like a summary of the others")
            .help("delete it, or put its name in quotes"))
    }

    pub fn is_number(&self) -> bool {
        self.text.contains(|c: char| c.is_ascii_digit())
            && parse_number(&self.text.replacen(',', ".", 1)).is_ok()
    }
}

/// Replaces `range` of `cells` by one cell of their texts.
pub fn join(cells: &mut Vec<Cell>, range: Range<usize>) {
    let texts: Vec<&str> = cells[range.clone()].iter().map(|cell| cell.text.as_str()).collect();
    let joined = Cell { text: texts.join(" "), offset: cells[range.start].offset, quoted: false };
    cells.splice(range, [joined]);
}

/// The rows of a stretch of a file, without blank rows or empty trailing cells.
pub struct Rows<'a> {
    source: &'a Source,
    unread: Range<usize>,
    delimiter: Delimiter,
}

impl<'a> Rows<'a> {
    pub fn new(source: &'a Source, unread: Range<usize>, delimiter: Delimiter) -> Self {
        Self { source, unread, delimiter }
    }

    fn rest(&self) -> &'a str {
        &self.source.text[self.unread.clone()]
    }

    fn row(&mut self) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();
        loop {
            cells.push(self.cell()?);
            if cells.len() > MOST_CELLS {
                let limit = grouped(MOST_CELLS as u64);
                return Err(self.source.error(
                    cells[0].offset,
                    format!("this line is past the limit of {limit} values"),
                ));
            }
            let separator = self.rest().chars().next();
            self.unread.start += separator.map_or(0, char::len_utf8);
            if matches!(separator, None | Some('\n')) {
                cells.truncate(
                    cells.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1),
                );
                return Ok(cells);
            }
        }
    }

    /// Stops at the delimiter or line end after the cell.
    fn cell(&mut self) -> Result<Cell> {
        let is_padding =
            |c: char| c.is_whitespace() && c != '\n' && self.delimiter != Delimiter::Char(c);
        self.unread.start = self.unread.end - self.rest().trim_start_matches(is_padding).len();
        let (offset, mut text) = (self.unread.start, String::new());
        let quoted = self.rest().starts_with('"');
        while let Some(inside) = self.rest().strip_prefix('"') {
            let unclosed = || {
                self.source.error(offset, "this quote is never closed").help("add the closing \"")
            };
            let length = inside.find('"').ok_or_else(unclosed)?;
            // Two quotes in a row stand for one.
            text.push_str(if self.unread.start == offset { "" } else { "\"" });
            text.push_str(&inside[..length]);
            self.unread.start += length + 2;
        }
        let rest = self.rest();
        let end =
            rest.char_indices().find(|&(at, c)| c == '\n' || self.splits(&rest[..at], &rest[at..]));
        let length = end.map_or(rest.len(), |(at, _)| at);
        text.push_str(&rest[..length]);
        self.unread.start += length;
        let invisible = |c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}');
        Ok(Cell { text: text.trim_matches(invisible).into(), offset, quoted })
    }

    fn splits(&self, before: &str, after: &str) -> bool {
        let digit = |c: char| c.is_ascii_digit();
        match self.delimiter {
            Delimiter::Char(delimiter) => after.starts_with(delimiter),
            Delimiter::LooseComma => after
                .strip_prefix(',')
                .is_some_and(|next| !(before.ends_with(digit) && next.starts_with(digit))),
            Delimiter::Spaces(least) => after.chars().take(least).all(char::is_whitespace),
        }
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Vec<Cell>>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.unread.is_empty() {
            self.unread.start = self.unread.end - self.rest().trim_start_matches('\n').len();
            match self.row() {
                Ok(cells) if cells.is_empty() => {}
                Ok(cells) => return Some(Ok(cells)),
                Err(error) => {
                    self.unread.start = self.unread.end;
                    return Some(Err(error));
                }
            }
        }
        None
    }
}
