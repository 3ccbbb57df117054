//! `dice_file`: one die per line, as people save or type it. docs/files.md has the grammar.

mod ambiguity;
mod header;
mod json;
mod line;
mod resembles;
mod table;

use dashu_ratio::RBig;

use crate::dice::set::{Compile, Notation};
use crate::dice::{DiceSet, Die, Shape, limits};
use header::{is_header, is_title};
use line::{split_line, uncommented};
use oddsworks_core::error::Result;
use oddsworks_core::input::table::{Sheet, content};
use oddsworks_core::input::{Cell, Line, Names, Source, all_rows, check_thousands, parse_number};
use oddsworks_core::text::letters;
use oddsworks_language::Text;
use resembles::resembles;

/// A die as it is written.
struct Entry {
    offset: usize,
    /// The name counts as quoted where a colon follows it.
    name: Option<Cell>,
    /// The faces may also be one expression.
    faces: Vec<Cell>,
}

impl Entry {
    /// One cell may hold all the faces.
    fn new(source: &Source, line: Line, name: Option<Cell>, faces: Vec<Cell>) -> Result<Self> {
        let faces = match &faces[..] {
            [list] if !list.is_number() && !resembles(&list.text) => {
                line::split_faces(source, list.line())?
            }
            _ => faces,
        };
        Ok(Self { offset: line.offset, name, faces })
    }
}

pub fn read_dice(source: &Source, compile: Compile) -> Result<DiceSet> {
    let json = json::entries(source);
    let is_json = json.is_some();
    let entries = json.unwrap_or_else(|| entries(source))?;
    source.locate(0, limits::DICE.check(entries.len()))?;
    let mut names = Names::default();
    let dice = all_rows(entries.iter().enumerate().map(|(index, entry)| {
        let entry = entry.as_ref().map_err(Clone::clone)?;
        let name = entry.name.as_ref().filter(|name| !name.text.is_empty());
        let name = name.map_or(letters(index), |name| name.text.clone());
        let name = source.locate(entry.offset, names.add(&name))?;
        Ok(Die { shape: shape(source, entry, &name, compile)?, name })
    }))?;
    check_thousands(
        source,
        entries.iter().flatten().flat_map(|entry| &entry.faces).filter(|_| !is_json),
    )?;
    source.locate(0, DiceSet::new(dice))
}

fn entries(source: &Source) -> Result<Vec<Result<Entry>>> {
    let lines = uncommented(content(source));
    // Titles and the header are above any expression.
    let top = line::first_expression(source, &lines).unwrap_or(usize::MAX);
    let table = Sheet::find(source, |cells, by| {
        cells.iter().all(|cell| cell.offset < top) && is_header(source, &lines, cells, by)
    });
    let separator = table.as_ref().map(|table| table.separator);
    let mut body = table.as_ref().map_or(lines.clone(), |it| uncommented(it.body.iter().copied()));
    let is_title = |line: &&Line| separator.is_none() && line.offset < top && is_title(**line);
    let titles = body.iter().take_while(is_title).count();
    body.drain(..titles).for_each(|line| source.ignore(line, "a title"));
    source.locate(body.last().map_or(0, |line| line.offset), limits::DICE.check(body.len()))?;
    let first = lines.partition_point(|line| line.offset < body[0].offset);
    for pair in lines[first.saturating_sub(1)..].windows(2).take(first.min(1) + 1) {
        if top == usize::MAX {
            ambiguity::check_dice_are_rows(source, pair[0], pair[1])?;
        }
    }
    let entries = match table {
        Some(table) => table::entries(Sheet { body, ..table })?,
        None => body.iter().map(|&line| split_line(source, line, false)).collect(),
    };
    ambiguity::check_entries(source, entries, separator)
}

fn shape(source: &Source, entry: &Entry, name: &str, compile: Compile) -> Result<Shape<Vec<RBig>>> {
    if let [only] = &entry.faces[..]
        && resembles(&only.text)
    {
        let text = Text::within(source, only.line().offset, &only.text);
        return Ok(Shape::Written(Notation::read(&text, &[], compile)?));
    } else if entry.faces.is_empty() {
        let help = "list them after the name, or start the line with #";
        return source.refuse(entry.offset, format!("die `{name}` has no faces"), help);
    }
    source.locate(entry.offset, limits::FACES.check(entry.faces.len()))?;
    let face = |cell: &Cell| {
        if cell.text.is_empty() {
            return source.refuse(
                cell.offset,
                "a face is missing here",
                "write 0 for a blank face",
            );
        }
        let help = "list every face as a number, and start a title or a remark with `# `";
        let face = cell.number().map_or_else(|| parse_number(&cell.text), Ok);
        source.locate(cell.offset, face.map_err(|error| error.help(help)))
    };
    entry.faces.iter().map(face).collect::<Result<_>>().map(Shape::Listed)
}

#[cfg(test)]
mod tests;
