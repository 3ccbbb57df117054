//! Splits text into rows, and a row into cells that know their place. For cells, the `csv` crate's
//! parser is called directly, since only it tells where a field starts.

use std::cell::RefCell;
use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::{Line, Source, parse_number};
use crate::error::Result;
use crate::limits::Limit;

/// This is more than the columns of a spreadsheet.
const CELLS: Limit = Limit::new("the number of values in a line", 1..=20_000);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Separator {
    Char(u8),
    /// A tab, or two spaces or more.
    Gap,
    Space,
}

#[derive(Debug, Clone, Default)]
pub struct Cell {
    /// The cell's text, trimmed and without its quotes.
    pub text: String,
    pub offset: usize,
    pub end: usize,
    pub quoted: bool,
}

impl Separator {
    /// Every separator, in order of precedence.
    pub const ALL: [Self; 6] = {
        use Separator::*;
        [Char(b'\t'), Char(b';'), Char(b','), Char(b'|'), Gap, Space]
    };

    pub fn is_spaces(self) -> bool {
        matches!(self, Self::Gap | Self::Space)
    }

    /// The row at the start of `text`: a line, unless a quoted cell has a line break in it.
    pub fn first_row(self, text: &str) -> &str {
        let line = &text[..text.find('\n').unwrap_or(text.len())];
        let Self::Char(delimiter) = self else { return line };
        if !has_open_quote(line) || line.starts_with("# ") {
            return line;
        }
        let mut builder = csv::ReaderBuilder::new();
        let mut rows = builder.delimiter(delimiter).has_headers(false).from_reader(text.as_bytes());
        rows.byte_records().next();
        text[..rows.position().byte() as usize].trim_end_matches('\n')
    }

    /// Splits a line into cells, dropping empty ones at the end and the bars round a Markdown row.
    pub fn split(self, source: &Source, line: Line) -> Result<Vec<Cell>> {
        if let Self::Char(delimiter) = self {
            let unbarred = line.text.trim().strip_prefix('|').and_then(|row| row.strip_suffix('|'));
            let text = unbarred.filter(|_| delimiter == b'|').unwrap_or(line.text);
            return fields(source, line.part(text), delimiter);
        }
        // Every blank becomes as many spaces as it has bytes, so that offsets hold.
        let blank = |c: char| if c.is_whitespace() { " ".repeat(c.len_utf8()) } else { c.into() };
        let text: String = line.text.chars().map(blank).collect();
        let words = fields(source, Line { text: &text, ..line }, b' ')?;
        Ok(join(line, &words, |_, between, next| {
            is_one_space(between) && (self == Self::Gap || next.text.starts_with('%'))
        }))
    }
}

fn fields(source: &Source, line: Line, delimiter: u8) -> Result<Vec<Cell>> {
    thread_local! {
        /// Building a reader takes a hundred times as long as reading a line with it.
        static READERS: RefCell<BTreeMap<u8, csv_core::Reader>> = RefCell::default();
    }
    READERS.with_borrow_mut(|readers| {
        let build = || csv_core::ReaderBuilder::new().delimiter(delimiter).build();
        read_fields(readers.entry(delimiter).or_insert_with(build), source, line, delimiter)
    })
}

fn read_fields(
    reader: &mut csv_core::Reader,
    source: &Source,
    line: Line,
    delimiter: u8,
) -> Result<Vec<Cell>> {
    reader.reset();
    let mut buffer = vec![0; line.text.len()];
    let mut cells = Vec::new();
    let mut rest = line.text;
    while !rest.is_empty() {
        // The parser sees a quote only at the very start of a field.
        rest = rest.trim_start_matches(|c| is_invisible(c) && (c, delimiter) != ('\t', b'\t'));
        let (_, read, written) = reader.read_field(rest.as_bytes(), &mut buffer);
        let raw = line.part(rest[..read].trim_end_matches(char::from(delimiter)).trim_end());
        let quoted = raw.text.starts_with('"');
        if quoted && has_open_quote(raw.text) {
            return source.refuse(raw.offset, "this quote is never closed", "add the closing \"");
        }
        let text = String::from_utf8_lossy(&buffer[..written]).trim_matches(is_invisible).into();
        cells.push(Cell { text, quoted, ..Cell::of(raw) });
        source.locate(line.offset, CELLS.check(cells.len()))?;
        rest = &rest[read..];
    }
    while cells.pop_if(|cell| cell.text.is_empty()).is_some() {}
    Ok(cells)
}

impl Cell {
    pub fn of(Line { offset, text }: Line) -> Self {
        Self { text: text.into(), offset, end: offset + text.len(), quoted: false }
    }

    pub fn is_number(&self) -> bool {
        is_number(&self.text)
    }

    pub fn number(&self) -> Option<RBig> {
        parse_number(&self.text.replacen(',', ".", 1)).ok()
    }

    /// Whether the cell is empty, or marked as missing as by R or on a web page.
    pub fn is_missing(&self) -> bool {
        ["", "NA", "N/A", "n/a", "-", "--", "–", "—"].contains(&self.text.as_str())
    }

    /// The cell's text as a line, to be split further.
    pub fn line(&self) -> Line<'_> {
        Line { offset: self.offset + usize::from(self.quoted), text: &self.text }
    }

    /// Whether `mark` may separate thousands, as in `1,000`, as well as decimals.
    pub fn may_have_thousands(&self, mark: char) -> bool {
        self.text.trim_start_matches('-').split_once(mark).is_some_and(|(head, tail)| {
            (1..=3).contains(&head.len()) && !head.starts_with('0') && tail.len() == 3
        })
    }
}

/// Makes one cell of neighbours in `line` that `are_one`, which is also given the text between them.
pub fn join(line: Line, cells: &[Cell], are_one: impl Fn(&Cell, &str, &Cell) -> bool) -> Vec<Cell> {
    let runs =
        cells.chunk_by(|left, right| are_one(left, line.at(left.end..right.offset).text, right));
    let joined = |run: &[Cell]| match run {
        [first, .., last] => Cell::of(line.at(first.offset..last.end)),
        _ => run[0].clone(),
    };
    runs.map(joined).collect()
}

/// Takes every comma between two digits as a decimal mark.
pub fn join_decimals(line: Line, cells: &[Cell]) -> Vec<Cell> {
    let digit = |c: char| c.is_ascii_digit();
    join(line, cells, |left, between, right| {
        let is_bare = between == "," && !left.quoted && !right.quoted;
        is_bare && left.text.ends_with(digit) && right.text.starts_with(digit)
    })
}

/// Whether more than one separator or space stands between two cells.
pub fn are_apart(pair: &[Cell]) -> bool {
    pair[1].offset > pair[0].end + 1
}

pub fn has_open_quote(text: &str) -> bool {
    text.matches('"').count() % 2 == 1
}

pub fn is_one_space(text: &str) -> bool {
    text != "\t" && text.chars().count() == 1
}

pub fn is_invisible(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}

pub fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// Whether `text` is a number, with a decimal point or a decimal comma.
pub fn is_number(text: &str) -> bool {
    has_digit(text) && parse_number(&text.replacen(',', ".", 1)).is_ok()
}

/// The runs of letters in `text`, in lower case.
pub fn words(text: &str) -> Vec<String> {
    let runs = text.split(|c: char| !c.is_alphabetic()).filter(|run| !run.is_empty());
    runs.map(str::to_lowercase).collect()
}
