//! A table as people save or type it: titles, a header, and rows. docs/files.md has the grammar.

use super::cells::is_invisible;
use super::{Cell, Line, Separator, Source, has_digit, is_number, join_words, words};
use crate::error::{Error, Result};
use crate::text::{listed, shortened};

/// A header ends within this many bytes, which keeps the search quick.
const HEADER_REACH: usize = 100_000;
const MAX_TITLES: usize = 1_000;
const SUMMARIES: [&str; 9] =
    ["total", "totals", "average", "averages", "avg", "mean", "sum", "overall", "opponents"];
const GROUPS: [&str; 9] =
    ["team", "league", "season", "career", "grand", "opponent", "all", "players", "combined"];

pub struct Table<'a> {
    pub source: &'a Source,
    pub header: Vec<Cell>,
    pub separator: Separator,
    /// The lines below the header, without comments.
    pub body: Vec<Line<'a>>,
}

impl<'a> Table<'a> {
    /// The header is the last line that `is_header` accepts before the numbers start.
    pub fn find(
        source: &'a Source,
        is_header: impl Fn(&[Cell], Separator) -> bool,
    ) -> Option<Self> {
        let split = |separator: Separator, line| separator.split(source, line).unwrap_or_default();
        let lines = content(source);
        let mut found = None;
        let top = lines.iter().take_while(|line| line.offset + line.text.len() < HEADER_REACH);
        for (index, &line) in top.enumerate().take(MAX_TITLES) {
            let makes_header = |&separator: &_| is_header(&split(separator, line), separator);
            match (Separator::ALL.into_iter().find(makes_header), found) {
                (_, Some(_)) if is_comment(line) => {}
                (Some(separator), _) => found = Some((index, separator)),
                (None, Some((_, by))) if split(by, line).iter().any(Cell::is_number) => break,
                (None, _) => {}
            }
        }
        let (index, separator) = found?;
        let mut body = Vec::new();
        for (at, &line) in lines.iter().enumerate() {
            if at == index || is_comment(line) {
                continue;
            } else if at < index {
                source.ignore(line, "a title");
            } else if line.text.trim().eq_ignore_ascii_case(lines[index].text.trim()) {
                source.ignore(line, "the header again");
            } else {
                body.push(line);
            }
        }
        // R and pandas may number the rows and give that column no heading.
        let mut header = split(separator, lines[index]);
        let rows: Vec<_> = body.iter().take(2).map(|&line| split(separator, line)).collect();
        let wider = rows.iter().filter(|row| row.len() == header.len() + 1);
        if wider.clone().count() == 2 && counts_up(wider.map(|row| &row[0])) {
            header.insert(0, Cell { offset: lines[index].offset, ..Cell::default() });
        }
        Some(Self { source, header, separator, body })
    }

    /// Each row with a cell for every heading. Those that it leaves out at its end are empty.
    pub fn rows(&self) -> impl Iterator<Item = Result<Vec<Cell>>> {
        let has_decimal_commas = self.separator == Separator::Char(',')
            && self.body.iter().any(|&line| self.shows_decimal_comma(line));
        let separator = if has_decimal_commas { Separator::LooseComma } else { self.separator };
        self.body.iter().map(move |&line| {
            let mut row = self.split(line, separator)?;
            if row.len() > self.header.len() {
                return Err(self.too_wide(&row));
            } else if row.len() < self.header.len() && separator.is_spaces() {
                self.source.note(line.offset, "a short row is read as lacking its last columns");
            }
            row.resize(self.header.len(), Cell { offset: line.offset, ..Cell::default() });
            Ok(row)
        })
    }

    /// As `Ana, 0,45` does, or `Ana,0,45` under two headings.
    fn shows_decimal_comma(&self, line: Line) -> bool {
        let [tight, loose] = [Separator::Char(','), Separator::LooseComma]
            .map(|separator| separator.split(self.source, line).unwrap_or_default());
        let mut joined = loose.iter().filter(|cell| !cell.quoted && cell.text.contains(','));
        let is_spaced = line.text.contains(", 0,") && tight.len() > loose.len();
        (is_spaced || tight.len() > self.header.len()) && joined.all(Cell::is_number)
    }

    fn split(&self, line: Line, separator: Separator) -> Result<Vec<Cell>> {
        let width = self.header.len();
        if separator.is_spaces() {
            return self.split_at_spaces(line, width);
        }
        let row = separator.split(self.source, line)?;
        let has_empty = |cells: &[Cell]| cells.iter().any(|cell| cell.text.is_empty());
        // Typed tabs line columns up, so their number varies from row to row.
        if separator == Separator::Char('\t')
            && row.len() != width
            && !self.header[0].text.is_empty()
        {
            let named = self.header.iter().filter(|heading| !heading.text.is_empty()).count();
            let mut cells = self.split_at_spaces(line, named)?.into_iter();
            if cells.len() == named
                && (row.len() == 1 || has_empty(&row) || has_empty(&self.header))
            {
                let under =
                    |heading: &Cell| if heading.text.is_empty() { None } else { cells.next() };
                return Ok(self.header.iter().map(under).map(Option::unwrap_or_default).collect());
            }
        }
        Ok(row)
    }

    /// At wide gaps where that is enough, so that a cell may have several words.
    fn split_at_spaces(&self, line: Line, width: usize) -> Result<Vec<Cell>> {
        let wide = Separator::Gap.split(self.source, line)?;
        // `Player 1` is a name where another row starts with `Player` too.
        let hides_number = |cell: &Cell| {
            let stem = cell.text.trim_end_matches(|c: char| c.is_ascii_digit());
            let sharing = self.body.iter().filter(|row| row.text.starts_with(stem));
            !cell.is_number() && cell.text.split(' ').any(is_number) && sharing.count() < 2
        };
        if wide.len() == width || wide.len() > 1 && !wide.iter().any(hides_number) {
            return Ok(wide);
        }
        let row = Separator::Space.split(self.source, line)?;
        let mut joined = row.clone();
        join_words(&mut joined, row.iter().take_while(|cell| cell.is_number()).count());
        Ok(if joined.len() == width { joined } else { row })
    }

    pub fn too_wide(&self, row: &[Cell]) -> Error {
        let message =
            format!("this row has {} values for {} columns", row.len(), self.header.len());
        self.source
            .error(row[row.len() - 1].offset, message)
            .help("put quotes round a name, a list or a decimal that has the separator in it")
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

/// The lines that are more than layout. One runs on while a quoted cell does.
pub fn content(source: &Source) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut rest = source.text.as_str();
    while !rest.is_empty() {
        let (text, after) = rest.split_at(row_length(rest));
        lines.extend(Some(source.line(text)).filter(|&line| !is_layout(line)));
        rest = after.strip_prefix('\n').unwrap_or(after);
    }
    lines
}

fn row_length(text: &str) -> usize {
    let mut at = 0;
    while let Some(found) = text[at..].find(['"', '\n']) {
        let (before, after) = text.split_at(at + found);
        let Some(inside) = after.strip_prefix('"') else { return before.len() };
        let previous = before.trim_end_matches(' ').chars().next_back();
        let opens = previous.is_none_or(|c| ",;|\t\"".contains(c)) && !text.starts_with("# ");
        at += found + 1 + opens.then(|| inside.find('"')).flatten().map_or(0, |close| close + 1);
    }
    text.len()
}

/// Bare separators or brackets, a rule, a fence, or Excel's `sep=;`.
fn is_layout(line: Line) -> bool {
    let only = |marks: &str| line.text.chars().all(|c| is_invisible(c) || marks.contains(c));
    let is_rule = ["--", "==", "|-", ":-"].iter().any(|run| line.text.contains(run));
    let names_separator = line.text.starts_with("sep=") && line.text.len() <= 5;
    only(",;|\"[]{}()") || is_rule && only("-=+:|") || line.is_fence() || names_separator
}

pub fn is_comment(line: Line) -> bool {
    let after = line.text.trim_start().strip_prefix('#');
    after.is_some_and(|after| !after.starts_with(char::is_alphanumeric))
}

/// 0, 1, 2, ... or 1, 2, 3, ...
pub fn counts_up<'a>(cells: impl Iterator<Item = &'a Cell> + Clone) -> bool {
    (0..2).any(|first| {
        cells.clone().zip(first..).all(|(cell, count)| cell.text == format!("{count}"))
    })
}

/// A spreadsheet's row of totals would pass for a player or a die.
pub fn check_is_no_summary(source: &Source, name: &Cell) -> Result<()> {
    let words = words(&name.text);
    let is_summary = |word: &String| SUMMARIES.contains(&word.as_str());
    let says_no_more = words.iter().all(|word| is_summary(word) || GROUPS.contains(&word.as_str()));
    let message = || format!("`{}` may be a summary of the other rows", shortened(&name.text, 40));
    if words.iter().any(is_summary) && says_no_more && !name.quoted {
        let help = "delete the row or, if it takes part, put its name in quotes";
        return Err(source.error(name.offset, message()).help(help));
    } else if words.iter().any(is_summary)
        || says_no_more && !has_digit(&name.text) && !words.is_empty()
    {
        source.note(name.offset, message() + ", but it takes part");
    }
    Ok(())
}

#[cfg(test)]
pub mod tests;
