//! A file of names or other labels.

use super::table::{Sheet, content, is_comment};
use super::{Cell, Line, Separator, Source, all_rows};
use crate::error::Result;
use crate::limits::Limit;

/// The column under one of `headings`, or else a label per line, or else those of the one line.
/// There, single spaces separate labels only if that gives the `expected` number of them.
pub fn read_list(
    source: &Source,
    headings: &[&str],
    limit: &Limit,
    expected: Option<usize>,
) -> Result<Vec<String>> {
    let heads = |cell: &Cell| headings.contains(&cell.text.to_lowercase().as_str());
    // `Player One` is no header, so spaces must be wide.
    let is_header =
        |cells: &[Cell], by| cells.len() > 1 && cells.iter().any(heads) && by != Separator::Space;
    if let Some(table) = Sheet::find(source, is_header) {
        let column = table.header.iter().position(heads).unwrap_or(0);
        table.note_unused_columns(|at| at == column);
        let rows = all_rows(table.rows(limit)?)?;
        return Ok(rows.into_iter().map(|mut row| row.swap_remove(column).text).collect());
    }
    let lines: Vec<Line> = content(source).filter(|&line| !is_comment(line)).collect();
    if let [line] = lines[..] {
        let split = |by: Separator| {
            Some((by, by.split(source, line).ok().filter(|cells| cells.len() > 1)?))
        };
        if let Some((by, cells)) = Separator::ALL.into_iter().find_map(split) {
            if by == Separator::Space && expected.is_some_and(|count| count != cells.len()) {
                let help = "put commas between labels, or quotes round the one";
                return source.refuse(line.offset, "this may be one label or several", help);
            }
            return Ok(cells.into_iter().map(|cell| cell.text).collect());
        }
    }
    if let Some(extra) = lines.get(limit.max() as usize + 1) {
        source.locate(extra.offset, limit.check(lines.len()))?;
    }
    let mut labels = Vec::new();
    for (index, line) in lines.into_iter().enumerate() {
        let line = line.part(line.text.trim_end_matches([',', ';', ' ', '\t']));
        let cell = Separator::Char(b'\0').split(source, line)?.pop().unwrap_or_default();
        if index == 0 && heads(&cell) {
            source.ignore(line, "a heading");
        } else {
            labels.push(cell.text);
        }
    }
    Ok(labels)
}
