//! `dice_file`: a die a line, as people save or type it.

mod preamble;
mod split;

use dashu_ratio::RBig;

use crate::error::Result;
use crate::games::dice::DiceSet;
use crate::games::dice::limits;
use crate::input::cells::Cell;
use crate::input::{Names, Source, parse_number};
use crate::text::letters;
use preamble::{heads_faces, heads_names, strip_preamble};
use split::{Line, is_separator, split_cells, split_line};

pub fn read_dice(source: &Source) -> Result<DiceSet> {
    let is_content =
        |text: &str| !text.trim_start().starts_with('#') && !text.chars().all(is_separator);
    let mut content = source.lines().filter(|line| is_content(line.1));
    // Twice the limit leaves room for titles, and a file of more is refused without being split.
    let split = |(start, text): (usize, &str)| split_line(source, start..start + text.len());
    let mut lines: Vec<Line> = content
        .by_ref()
        .take(2 * limits::DICE.most() as usize)
        .map(split)
        .collect::<Result<_>>()?;
    let header = strip_preamble(source, &mut lines)?;
    let last = lines.last().map_or(0, |line| line.offset);
    source.locate(last, limits::DICE.check(lines.len()))?;
    if let Some((unread, _)) = content.next() {
        return source.locate(unread, Err(limits::DICE.refuse("this many lines")));
    }

    let mut names = Names::default();
    let mut dice = Vec::new();
    for (index, line) in lines.into_iter().enumerate() {
        let offset = line.offset;
        let (name, faces) = name_and_faces(source, line, &header)?;
        let name = source.locate(offset, names.add(&name.unwrap_or_else(|| letters(index))))?;
        if faces.is_empty() {
            return Err(source
                .error(offset, format!("die `{name}` has no faces"))
                .help("list them after the name, or start the line with #"));
        }
        source.locate(offset, limits::FACES.check(faces.len()))?;
        dice.push((name, faces));
    }
    check_marks(source, dice.iter().flat_map(|die| &die.1))?;
    let read = |(name, faces): (_, Vec<Cell>)| {
        Ok((name, faces.iter().map(|cell| face(source, cell)).collect::<Result<_>>()?))
    };
    source.locate(0, DiceSet::new(dice.into_iter().map(read).collect::<Result<_>>()?))
}

fn name_and_faces(
    source: &Source,
    line: Line,
    header: &[Cell],
) -> Result<(Option<String>, Vec<Cell>)> {
    let Line { label, cells, .. } = line;
    let starts_with_text = cells.first().is_some_and(|cell| !cell.is_number());
    let name_column = header
        .iter()
        .position(heads_names)
        .or(starts_with_text.then_some(0))
        .filter(|_| label.is_none());
    let name_cell = name_column.and_then(|column| cells.get(column));
    name_cell.map_or(Ok(()), |cell| cell.check_is_no_summary(source))?;
    let name = label.or(name_cell.map(|cell| cell.text.clone()));

    // Beside headings for single faces, a column such as `mean` or `notes` is no face.
    let has_face_columns =
        header.len() >= cells.len() && header.iter().filter(|cell| heads_faces(cell)).count() > 1;
    let is_extra =
        |heading: &Cell| has_face_columns && !heads_faces(heading) && !heading.is_number();
    let is_face =
        |column: usize| Some(column) != name_column && !header.get(column).is_some_and(is_extra);
    let mut faces: Vec<Cell> =
        (0..).zip(cells).filter(|cell| is_face(cell.0)).map(|cell| cell.1).collect();
    while faces.pop_if(|cell| cell.text.is_empty()).is_some() {}

    // All the faces may sit in one cell.
    if let [only] = &faces[..]
        && !only.is_number()
        && let start = only.offset + usize::from(only.quoted)
        && source.text[start..].starts_with(&only.text)
    {
        faces = split_cells(source, start..start + only.text.len())?;
    }
    Ok((name.filter(|name| !name.is_empty()), faces))
}

fn face(source: &Source, cell: &Cell) -> Result<RBig> {
    if cell.text.is_empty() {
        return Err(source
            .error(cell.offset, "a face is missing here")
            .help("write 0 for a blank face"));
    }
    let text = if cell.is_number() { cell.text.replace(',', ".") } else { cell.text.clone() };
    source.locate(cell.offset, parse_number(&text))
}

/// Refuses `1,000` or `1.000` where the rest of the file leaves its meaning open.
fn check_marks<'a>(source: &Source, faces: impl Iterator<Item = &'a Cell> + Clone) -> Result<()> {
    let could_be_thousands = |cell: &Cell, mark: char| {
        let parts = cell.text.trim_start_matches('-').split_once(mark);
        parts.is_some_and(|(head, tail)| {
            (1..=3).contains(&head.len()) && !head.starts_with('0') && tail.len() == 3
        })
    };
    let comma_is_decimal =
        faces.clone().any(|cell| cell.text.contains(',') && !could_be_thousands(cell, ','));
    let doubtful = if comma_is_decimal { '.' } else { ',' };
    match faces.into_iter().find(|cell| could_be_thousands(cell, doubtful)) {
        Some(cell) => Err(source
            .error(
                cell.offset,
                format!(
                    "`{}` is ambiguous: `{doubtful}` may mark decimals or thousands",
                    cell.text
                ),
            )
            .help("write decimals with a point throughout, and thousands with no separator")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests;
