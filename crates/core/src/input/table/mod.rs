//! A table as people save or type it: titles, a header, and rows. docs/files.md has the grammar.

mod spaces;
mod summary;

use super::{Cell, Line, Separator, Source, are_apart, is_invisible, join_decimals};
use crate::error::Result;
use crate::limits::Limit;
use crate::text::{counted, listed, shortened};
pub use summary::check_is_no_summary;

/// A header ends within this many bytes, which keeps the search quick.
const MAX_HEADER_BYTES: usize = 100_000;
const MAX_TITLES: usize = 1_000;
/// This is far more rows than any reader accepts.
const MAX_ROWS: usize = 100_000;

pub struct Sheet<'a> {
    pub source: &'a Source,
    pub header: Vec<Cell>,
    /// The header's separator, which applies to every row.
    pub separator: Separator,
    /// The rows below the header, without comments.
    pub body: Vec<Line<'a>>,
    /// Whether the last column holds a list, which may run on past the header.
    pub runs_on: bool,
}

impl<'a> Sheet<'a> {
    /// The header is the last line that `is_header` accepts before the numbers start.
    pub fn find(
        source: &'a Source,
        is_header: impl Fn(&[Cell], Separator) -> bool,
    ) -> Option<Self> {
        let split = |by: Separator, line| by.split(source, line).unwrap_or_default();
        let lines =
            content(source).take(MAX_TITLES).take_while(|line| line.end() < MAX_HEADER_BYTES);
        let lines = Vec::from_iter(lines);
        let reach = lines.last()?.end();
        let header_at = |line: Line| {
            let occurs =
                |by: &_| !matches!(by, Separator::Char(c) if !line.text.contains(char::from(*c)));
            let row =
                |by: Separator| (source.line(by.first_row(&source.text[line.offset..reach])), by);
            let mut rows = Separator::ALL.into_iter().filter(occurs).map(row);
            rows.find(|&(row, by)| is_header(&split(by, row), by))
        };
        let is_data = |it: &Cell| it.is_number() || it.text.starts_with(char::is_numeric);
        let mut found = None;
        for &line in &lines {
            match (header_at(line), found) {
                (_, Some(_)) if is_comment(line) => {}
                (Some(header), _) => found = Some(header),
                (None, Some((_, by))) if split(by, line).iter().any(is_data) => break,
                (None, _) => {}
            }
        }
        let (top, separator) = found?;
        let titles = lines.into_iter().take_while(|line| line.offset < top.offset);
        titles.filter(|&line| !is_comment(line)).for_each(|line| source.ignore(line, "a title"));
        let header = split(separator, top);
        // A box score has its header again above the reserves, with another first heading.
        let tail = top.at(header.first()?.end..top.end()).text.trim();
        let has_tail = header.len() > 2 && !header.iter().any(Cell::is_number);
        let mut table = Self { source, header, separator, body: Vec::new(), runs_on: false };
        let mut row = top;
        while row.end() < source.text.len() && table.body.len() < MAX_ROWS {
            row = source.line(separator.first_row(&source.text[row.end() + 1..]));
            let text = row.text.trim();
            let is_header = text.eq_ignore_ascii_case(top.text.trim());
            if is_header || has_tail && text.ends_with(tail) && !is_comment(row) {
                source.ignore(row, "the header again");
            } else if !is_layout(row) && !is_comment(row) {
                table.body.push(row);
            }
        }
        if table.has_typed_tabs(top) {
            table.separator = Separator::Gap;
            table.header.retain(|heading| !heading.text.is_empty());
        }
        if table.has_row_numbers(top) {
            table.header.insert(0, Cell::of(top.at(top.offset..top.offset)));
        }
        Some(table)
    }

    /// Tabs that only line columns up vary in number from row to row.
    fn has_typed_tabs(&self, top: Line) -> bool {
        let count =
            |by: Separator, line: Line| by.split(self.source, line).map_or(0, |row| row.len());
        let width = self.header.len();
        let is_typed = |&line: &Line| match line.text.matches('\t').count() {
            0 => count(Separator::Space, line) == width,
            tabs if top.text.trim().contains("\t\t") => tabs != top.text.matches('\t').count(),
            _ => line.text.contains("\t\t") && count(self.separator, line) > width,
        };
        let has_tabs = self.separator == Separator::Char(b'\t') && !self.header[0].text.is_empty();
        has_tabs && self.body.iter().take(MAX_TITLES).any(is_typed)
    }

    /// R and pandas may number the rows and give that column no heading.
    fn has_row_numbers(&self, top: Line) -> bool {
        let is_numbered = |(at, &line): (usize, &Line), from: usize| {
            let row = self.separator.split(self.source, line).ok()?;
            let first = row.first()?.text.split(' ').next()?;
            let number: usize = first.parse().ok()?;
            let is_left =
                row[0].offset + first.len() - line.offset < self.header[0].offset - top.offset;
            let counts = row[0].quoted || self.body.len() > 1 && number == from + at;
            let is_wider = row.len() == self.header.len() + 1;
            Some(is_left && self.separator.is_spaces() || counts && is_wider)
        };
        let rows = || self.body.iter().enumerate().take(2);
        !self.body.is_empty()
            && (0..2).any(|from| rows().all(|row| is_numbered(row, from) == Some(true)))
    }

    /// Returns each row with a cell for every heading, or its error. More than `limit` are refused.
    pub fn rows(&self, limit: &Limit) -> Result<Vec<Result<Vec<Cell>>>> {
        if let Some(extra) = self.body.get(limit.max() as usize) {
            self.source.locate(extra.offset, limit.check(self.body.len()))?;
        }
        if self.separator.is_spaces() {
            return Ok(spaces::rows(self));
        }
        let has_decimal_commas = self.has_decimal_commas();
        let row = |&line: &Line| {
            let mut row = self.separator.split(self.source, line)?;
            if has_decimal_commas {
                row = join_decimals(line, &row);
            }
            if row.len() > self.header.len() && !self.runs_on {
                let help =
                    "put quotes round a name, a list or a decimal that has the separator in it";
                return self.wrong_width(row[self.header.len()].offset, &row, help);
            }
            Ok(self.padded(line, row))
        };
        Ok(self.body.iter().map(row).collect())
    }

    /// Whether commas mark decimals, as in `Ana, 0,45`, or in `Ana,0,45` under two headings where
    /// every row then fits.
    fn has_decimal_commas(&self) -> bool {
        let (mut is_spaced, mut is_wide, mut all_fit) = (false, false, !self.runs_on);
        for &line in self.body.iter().filter(|_| self.separator == Separator::Char(b',')) {
            let row = self.separator.split(self.source, line).unwrap_or_default();
            let joined = join_decimals(line, &row);
            let is_list = |it: &Cell| !it.quoted && it.text.contains(',') && !it.is_number();
            if joined.iter().any(is_list) {
                return false;
            }
            let is_sure = self.runs_on
                || line.text.contains(", 0,")
                || self.header.windows(2).all(are_apart) && row.len() > self.header.len();
            is_spaced |= is_sure && joined.len() < row.len() && row.windows(2).any(are_apart);
            is_wide |= row.len() > self.header.len();
            all_fit &= joined.len() == self.header.len();
        }
        is_spaced || is_wide && all_fit
    }

    fn padded(&self, line: Line, mut row: Vec<Cell>) -> Vec<Cell> {
        row.resize(row.len().max(self.header.len()), Cell::of(line.at(line.end()..line.end())));
        row
    }

    fn wrong_width<T>(&self, offset: usize, row: &[Cell], help: &str) -> Result<T> {
        let [values, columns] = [counted(row.len(), "value"), counted(self.header.len(), "column")];
        self.source.refuse(offset, format!("this row has {values} for {columns}"), help)
    }

    pub fn note_unused_columns(&self, is_used: impl Fn(usize) -> bool) {
        let name = |column: usize| match self.header[column].text.as_str() {
            "" => format!("{} (no heading)", column + 1),
            heading => format!("`{}`", shortened(heading, 40)),
        };
        let unused: Vec<_> = (0..self.header.len()).filter(|&at| !is_used(at)).map(name).collect();
        if !unused.is_empty() {
            let noun = if unused.len() == 1 { "column" } else { "columns" };
            let message = format!("ignored the {noun} {}", listed(&unused));
            self.source.note(self.header[0].offset, message);
        }
    }
}

/// The lines that are more than layout.
pub fn content(source: &Source) -> impl Iterator<Item = Line<'_>> {
    source.lines().filter(|&line| !is_layout(line))
}

/// Whether `line` is only separators or brackets, a rule, a fence, or Excel's `sep=;`.
fn is_layout(line: Line) -> bool {
    let only = |marks: &str| line.text.chars().all(|c| is_invisible(c) || marks.contains(c));
    let is_rule =
        ["--", "==", "|-", ":-", "-,", "-;", "-\t", "- "].iter().any(|run| line.text.contains(run));
    let names_separator = line.text.starts_with("sep=") && line.text.len() <= 5;
    only(",;|\"[]{}()") || is_rule && only("-=+:|,;") || line.is_fence() || names_separator
}

pub fn is_comment(line: Line) -> bool {
    let after = line.text.trim_start().strip_prefix('#');
    after.is_some_and(|after| !after.starts_with(char::is_alphanumeric))
}
