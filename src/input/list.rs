//! A file of names or other labels.

use super::table::{Table, content, is_comment};
use super::{Cell, Line, Separator, Source};
use crate::error::Result;

/// The column under one of `headings`, or else a label a line, or else those of the one line.
pub fn read_list(source: &Source, headings: &[&str]) -> Result<Vec<String>> {
    let heads = |cell: &Cell| headings.contains(&cell.text.to_lowercase().as_str());
    // `Player One` is no header, so spaces must be wide.
    let is_header =
        |cells: &[Cell], by| cells.len() > 1 && cells.iter().any(heads) && by != Separator::Space;
    if let Some(table) = Table::find(source, is_header) {
        let column = table.header.iter().position(heads).unwrap_or(0);
        table.note_unused_columns(|at| at == column);
        return table.rows().map(|row| Ok(row?.swap_remove(column).text)).collect();
    }
    let lines: Vec<Line> = content(source).into_iter().filter(|&line| !is_comment(line)).collect();
    if let [line] = lines[..] {
        let mut splits = Separator::ALL.iter().flat_map(|separator| separator.split(source, line));
        let cells = splits.find(|cells| cells.len() > 1).unwrap_or_default();
        return Ok(cells.into_iter().map(|cell| cell.text).collect());
    }
    let mut labels = Vec::new();
    for (index, line) in lines.into_iter().enumerate() {
        let line = line.part(line.text.trim_end_matches([',', ';', ' ', '\t']));
        let cell = Separator::Char('\n').split(source, line)?.pop().unwrap_or_default();
        if index == 0 && heads(&cell) {
            source.ignore(line, "a heading");
        } else {
            labels.push(cell.text);
        }
    }
    Ok(labels)
}
