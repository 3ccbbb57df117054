//! What could be read in two ways is refused, or noted where one reading is far likelier.

use super::Entry;
use super::header::{Heading, headings};
use super::split::split_faces;
use crate::error::Result;
use crate::input::table::counts_up;
use crate::input::{Cell, Line, Separator, Source, is_number};

/// `Red,Blue,Green` above `2,1,3` may head a die a column.
pub fn check_dice_are_rows(source: &Source, above: Line, first: Line) -> Result<()> {
    let row = split_faces(source, first).unwrap_or_default();
    let names_columns = |separator: Separator, names: usize| {
        let cells = separator.split(source, above).unwrap_or_default();
        let headings = headings(&cells);
        let count = |kind| headings.iter().filter(|&&heading| heading == kind).count();
        let is_sentence = separator == Separator::Space
            && above.text.starts_with(char::is_uppercase)
            && cells.iter().any(|cell| cell.text.starts_with(char::is_lowercase));
        cells.len() == row.len()
            && count(Heading::Unknown) > 1
            && count(Heading::Name) == names
            && count(Heading::NumberedFace) == 0
            && !is_sentence
    };
    let is_unnamed = headings(&row).iter().all(|&heading| heading == Heading::NumberedFace);
    let may_head_dice = |names| {
        is_unnamed
            && !above.text.contains(':')
            && Separator::ALL.into_iter().any(|by| names_columns(by, names))
    };
    if may_head_dice(1) {
        source.note(above.offset, "the dice are read as the rows, not as these columns");
    } else if may_head_dice(0) {
        return Err(source
            .error(above.offset, "this line is ambiguous: the dice may be the columns or the rows")
            .help(
                "write a die a line, like `Red: 2 4 9`; if they are so, start this line with #",
            ));
    }
    Ok(())
}

/// `Die 1,2,3` above `Die 2,5,6` has numbered names, but `A 1,2,3` above `B 4,5,6` may not.
pub fn check_names(source: &Source, entries: &[Entry]) -> Result<()> {
    let names = || entries.iter().flat_map(|entry| &entry.name).filter(|name| !name.quoted);
    let stem = |name: &Cell| {
        name.text
            .rsplit_once(' ')
            .filter(|(_, last)| is_number(last))
            .map(|(stem, _)| stem.to_owned())
    };
    for name in names() {
        if stem(name).is_some() && names().filter(|other| stem(other) == stem(name)).count() == 1 {
            let message =
                format!("`{}` is ambiguous: its number may end the name or be a face", name.text);
            return Err(source.error(name.offset, message).help("put a colon after the name"));
        } else if name.text.starts_with(|c: char| c.is_ascii_digit()) {
            source.note(name.offset, format!("`{}` is read as a name, not as a face", name.text));
        }
    }
    Ok(())
}

/// A title like `Set 1` and a header like `0,1,2` pass for dice. There is at least one entry.
pub fn check_are_dice(source: &Source, entries: &[Entry], has_header: bool) -> Result<()> {
    let first = &entries[0];
    let rest = &entries[1..];
    let may_be_preamble = !has_header && first.name.as_ref().is_none_or(|name| !name.quoted);
    let others_have_more = rest.len() > 1 && rest.iter().all(|entry| entry.faces.len() > 1);
    if may_be_preamble && first.faces.len() == 1 && others_have_more {
        return Err(source
            .error(first.offset, "this line is ambiguous: it may be a title or a die with one face")
            .help("start a title with #, or put a name and a colon before the face"));
    }
    let counts = first.name.is_none() && first.faces.len() > 1 && counts_up(first.faces.iter());
    if may_be_preamble
        && counts
        && (first.faces[0].text == "0" || rest.first().is_some_and(|next| next.name.is_some()))
    {
        source.note(first.offset, "this line is read as a die; if it is a header, delete it");
    }
    for entry in entries.iter().filter(|entry| entry.faces.len() == 1) {
        source
            .note(entry.offset, format!("read as a die whose one face is {}", entry.faces[0].text));
    }
    Ok(())
}

/// Refuses `1,000` or `1.000` where the rest of the file leaves its meaning open.
pub fn check_thousands(source: &Source, entries: &[Entry]) -> Result<()> {
    let faces = || entries.iter().flat_map(|entry| &entry.faces);
    let comma_is_decimal =
        faces().any(|cell| cell.text.contains(',') && !cell.may_have_thousands(','));
    let mark = if comma_is_decimal { '.' } else { ',' };
    let Some(cell) = faces().find(|cell| cell.may_have_thousands(mark)) else { return Ok(()) };
    let message = format!("`{}` is ambiguous: `{mark}` may mark decimals or thousands", cell.text);
    let help = "write decimals with a point throughout, and thousands with no separator";
    Err(source.error(cell.offset, message).help(help))
}
