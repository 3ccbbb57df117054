//! The rows of a table that spaces separate. An empty cell leaves no mark there, and a cell may
//! have spaces of its own, so a row is read only where no value can have slid to another column.

use std::ops::Range;

use super::Sheet;
use crate::error::Result;
use crate::input::{Cell, Line, Separator, Source, are_apart, has_digit, is_one_space, join};
use crate::text::width;

const HELP: &str = "write `-` in an empty cell and put quotes round one of several words, \
                    or separate the cells with commas";
const AMBIGUOUS: &str = "it is ambiguous which column this value is in";

pub fn rows(table: &Sheet) -> Vec<Result<Vec<Cell>>> {
    let headings = spans(table.source, &table.header);
    let rows = Vec::from_iter(table.body.iter().map(|&line| row(table, &headings, line)));
    let has_numbers = |at: usize| rows.iter().flatten().any(|row| row[at].is_number());
    let has_numbers = Vec::from_iter((0..headings.len()).map(has_numbers));
    // Two words side by side may be one cell, where one of them stands among numbers.
    let check = |row: Vec<Cell>| {
        let has_slid = |(pair, numbers): &(&[Cell], &[bool])| {
            let are_words = pair.iter().all(|cell| is_word(cell) && !has_digit(&cell.text));
            are_words && numbers[0] != numbers[1] && !are_apart(pair)
        };
        let slid = row.windows(2).zip(has_numbers.windows(2)).find(has_slid);
        let offset = slid.map(|(pair, _)| pair[1].offset);
        offset.map_or(Ok(row), |offset| table.source.refuse(offset, AMBIGUOUS, HELP))
    };
    rows.into_iter().map(|row| row.and_then(check)).collect()
}

/// A wide gap always ends a cell. Single spaces do so only as far as the header needs them to.
fn row(table: &Sheet, headings: &[Range<usize>], line: Line) -> Result<Vec<Cell>> {
    let Sheet { source, separator, runs_on, .. } = *table;
    let count = headings.len();
    let phrases = Separator::Gap.split(source, line)?;
    let mut row = Separator::Space.split(source, line)?;
    let has_gaps = phrases.len() > 1 || row.len() == 1;
    let is_lined_up = separator == Separator::Gap && has_gaps && !line.text.contains('\t');
    if phrases.len() == count {
        return Ok(phrases);
    } else if is_lined_up && let Some(columns) = flush(headings, spans(source, &phrases)) {
        row = table.padded(line, Vec::new());
        columns.into_iter().zip(phrases).for_each(|(column, cell)| row[column] = cell);
        return Ok(row);
    } else if row.len() > count && !runs_on {
        row = join(line, &row, |a, gap, b| is_word(a) && is_word(b) && is_one_space(gap));
    }
    if row.len() < count || row.len() > count && !runs_on {
        return table.wrong_width(line.offset, &row, HELP);
    }
    // A gap or an indent may be an empty cell, if a word of another could have made up the number.
    let own = spans(source, &row[..count]);
    let has_room = phrases.len() > 1 || own[0].start > headings[0].start && headings[0].end > 0;
    let spare = row.windows(2).find(|it| is_word(&it[1]) && !are_apart(it));
    // `Player 2` may be one name, where another row starts with `Player` too.
    let is_alike = |other: &&Line| other.text.split_whitespace().next() == Some(&row[0].text);
    let is_numbered = || table.body.iter().take(100).filter(is_alike).count() > 1;
    let spare =
        spare.or(row.get(..2).filter(|it| is_word(&it[0]) && !are_apart(it) && is_numbered()));
    match spare.map(|pair| &pair[1]).or(row.last().filter(|_| runs_on)) {
        Some(cell) if has_room && flush(headings, own).is_none() => {
            source.refuse(cell.offset, AMBIGUOUS, HELP)
        }
        _ => Ok(row),
    }
}

fn is_word(cell: &Cell) -> bool {
    !cell.quoted && !cell.is_number() && !cell.is_missing()
}

/// The column of each cell, if each starts or ends with a heading of its own and is under no other.
fn flush(headings: &[Range<usize>], cells: Vec<Range<usize>>) -> Option<Vec<usize>> {
    let column = |cell: Range<usize>| {
        let at = headings.partition_point(|it| it.end <= cell.start && it.start < cell.start);
        let is_flush = headings.get(at)?.start == cell.start || headings[at].end == cell.end;
        (is_flush && headings.get(at + 1).is_none_or(|next| cell.end <= next.start)).then_some(at)
    };
    let columns: Vec<usize> = cells.into_iter().map(column).collect::<Option<_>>()?;
    columns.is_sorted_by(|left, right| left < right).then_some(columns)
}

/// Where a terminal shows the cells of one line.
fn spans(source: &Source, cells: &[Cell]) -> Vec<Range<usize>> {
    let before = &source.text[..cells.first().map_or(0, |first| first.offset)];
    let (mut offset, mut column) = (before.rfind('\n').map_or(0, |at| at + 1), 0);
    let mut column_at = |next: usize| {
        column += width(&source.text[std::mem::replace(&mut offset, next)..next]);
        column
    };
    cells.iter().map(|cell| column_at(cell.offset)..column_at(cell.end)).collect()
}
