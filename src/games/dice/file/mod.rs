//! `dice_file`: a die a line, as people save or type it. docs/files.md has the grammar.

mod doubts;
mod expressions;
mod header;
mod json;
mod split;

use dashu_ratio::RBig;

use crate::error::Result;
use crate::games::dice::notation::{parse, resembles};
use crate::games::dice::{DiceSet, Die, Shape, limits};
use crate::input::table::{Table, check_is_no_summary, content};
use crate::input::{Cell, Line, Names, Separator, Source, parse_number};
use crate::text::letters;
use header::{Role, is_header, is_title, roles};
use split::{split_faces, split_line, split_name, uncommented};

/// A die as it is written.
#[derive(Clone, Default)]
struct Entry {
    offset: usize,
    /// Counts as quoted where a colon follows it.
    name: Option<Cell>,
    faces: Vec<Cell>,
    /// In place of the faces.
    expression: Option<Cell>,
}

pub fn read_dice(source: &Source) -> Result<DiceSet> {
    let entries = json::entries(source).unwrap_or_else(|| entries(source))?;
    let mut names = Names::default();
    let mut dice = Vec::new();
    for (index, Entry { offset, name, faces, expression }) in entries.iter().enumerate() {
        let name = name.as_ref().map(|name| name.text.clone()).filter(|name| !name.is_empty());
        let name = source.locate(*offset, names.add(&name.unwrap_or_else(|| letters(index))))?;
        if let Some(expression) = expression.as_ref().map(Cell::line) {
            let notation = parse(expression.text, |at| source.place(expression.offset + at))?;
            dice.push(Die { name, shape: Shape::Written(notation.into()) });
            continue;
        }
        if faces.is_empty() {
            return Err(source
                .error(*offset, format!("die `{name}` has no faces"))
                .help("list them after the name, or start the line with #"));
        }
        source.locate(*offset, limits::FACES.check(faces.len()))?;
        let faces = faces.iter().map(|cell| face(source, cell)).collect::<Result<_>>()?;
        dice.push(Die { name, shape: Shape::Listed(faces) });
    }
    doubts::check_thousands(source, &entries)?;
    source.locate(0, DiceSet::new(dice))
}

fn entries(source: &Source) -> Result<Vec<Entry>> {
    let lines = uncommented(&content(source));
    let expressions = expressions::entries(source, &lines);
    let expression = |line: Line| expressions.iter().find(|entry| entry.offset == line.offset);
    let is_above_them =
        |cell: &Cell| expressions.first().is_none_or(|first| cell.offset < first.offset);
    let mut table = Table::find(source, |cells, separator| {
        cells.iter().all(is_above_them) && is_header(source, &lines, cells, separator)
    });
    let mut body = table.as_ref().map_or(lines.clone(), |table| uncommented(&table.body));
    if table.is_none() {
        let titles =
            body.iter().take_while(|&&line| expression(line).is_none() && is_title(line)).count();
        body.drain(..titles).for_each(|line| source.ignore(line, "a title"));
    }
    source.locate(body.last().map_or(0, |line| line.offset), limits::DICE.check(body.len()))?;
    if expressions.is_empty() {
        let above = lines.iter().rfind(|line| line.offset < body[0].offset);
        above.map_or(Ok(()), |&above| doubts::check_dice_are_rows(source, above, body[0]))?;
        body.get(1).map_or(Ok(()), |&next| doubts::check_dice_are_rows(source, body[0], next))?;
    }
    let roles = table.as_mut().map(roles).unwrap_or_default();
    let read = |&line: &Line| match expression(line) {
        Some(entry) => Ok(entry.clone()),
        None => entry(source, line, table.as_ref(), &roles),
    };
    let entries: Vec<Entry> = body.iter().map(read).collect::<Result<_>>()?;
    if table.as_ref().is_none_or(|table| table.separator.is_spaces()) {
        doubts::check_names(source, &entries)?;
    }
    doubts::check_are_dice(source, &entries, table.is_some())?;
    Ok(entries)
}

fn entry(source: &Source, line: Line, table: Option<&Table>, roles: &[Role]) -> Result<Entry> {
    // A line that does not fit the header shows its own separator.
    let fits = |row: &Vec<Cell>| {
        let has_colon_first = |(_, faces): (Cell, Line)| {
            row.get(1).is_none_or(|second| faces.offset <= second.offset)
        };
        row.len() == roles.len() && !split_name(line).is_some_and(has_colon_first)
    };
    let separator = table.map(|table| table.separator).filter(|&by| by != Separator::Space);
    let row = separator.and_then(|separator| separator.split(source, line).ok()).filter(fits);
    let Entry { offset, mut name, faces: mut cells, .. } = match row {
        Some(faces) => Entry { offset: line.offset, faces, ..Entry::default() },
        None => split_line(source, line, roles.get(1) != Some(&Role::Unused))?,
    };
    let is_name = |cell: &Cell| {
        !cell.is_number() && (roles.is_empty() || cell.text.starts_with(char::is_alphabetic))
    };
    if name.is_none() && !roles.contains(&Role::Name) && cells.first().is_some_and(is_name) {
        name = Some(cells.remove(0));
    }
    let roles: Vec<_> =
        roles.iter().filter(|&&role| role != Role::Name || name.is_none()).collect();
    // Faces may run on past the header, unless that leaves open which values are not faces.
    let runs_on = !roles.contains(&&Role::Unused)
        || roles.iter().position(|&&role| role == Role::Face) == Some(roles.len() - 1);
    if let Some(table) = table.filter(|_| cells.len() > roles.len() && !runs_on) {
        return Err(table.too_wide(&cells));
    }
    let mut faces = Vec::new();
    for (column, cell) in cells.into_iter().enumerate() {
        match roles.get(column) {
            Some(Role::Name) => name = Some(cell),
            Some(Role::Face) | None => faces.push(cell),
            Some(Role::Unused) => {}
        }
    }
    while faces.pop_if(|cell| cell.text.is_empty()).is_some() {}
    let is_alone = faces.len() == 1;
    let expression = faces.pop_if(|cell| is_alone && resembles(&cell.text));
    if let [list] = &faces[..]
        && !list.is_number()
    {
        faces = split_faces(source, list.line())?;
    }
    name.as_ref().map_or(Ok(()), |name| check_is_no_summary(source, name))?;
    Ok(Entry { offset, name, faces, expression })
}

fn face(source: &Source, cell: &Cell) -> Result<RBig> {
    if cell.text.is_empty() {
        let missing = source.error(cell.offset, "a face is missing here");
        return Err(missing.help("write 0 for a blank face"));
    }
    let text = if cell.is_number() { cell.text.replace(',', ".") } else { cell.text.clone() };
    let help = "list every face as a number, and start a title or a remark with `# `";
    source.locate(cell.offset, parse_number(&text).map_err(|error| error.help(help)))
}

#[cfg(test)]
mod tests;
