//! Ambiguous input is refused, or noted where one reading is far likelier.

use oddsworks_core::error::Result;
use oddsworks_core::input::table::check_is_no_summary;
use oddsworks_core::input::{Cell, Line, Separator, Source, is_number};

use super::Entry;
use super::header::{Heading, counts_up, headings};
use super::line::{check_has_no_comma, split_faces};

/// `Red,Blue,Green` above `2,1,3` may mean that each column is a die.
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
        let message = "this line is ambiguous: the dice may be the columns or the rows";
        let help =
            "write one die per line, like `Red: 2 4 9`; if they are so, start this line with #";
        return source.refuse(above.offset, message, help);
    }
    Ok(())
}

/// `separator` is that of the header, if there is one.
pub fn check_entries(
    source: &Source,
    entries: Vec<Result<Entry>>,
    separator: Option<Separator>,
) -> Result<Vec<Result<Entry>>> {
    let read = Vec::from_iter(entries.iter().flatten());
    if let ([first, rest @ ..], None) = (&read[..], separator) {
        check_is_a_die(source, first, rest)?;
    }
    let names = Vec::from_iter(read.iter().flat_map(|entry| entry.name.clone()));
    let all_are_quoted = names.iter().all(|name| source.text[name.offset..].starts_with('"'));
    let check = |entry: Entry| {
        if let Some(face) = one_face(&entry) {
            check_has_no_comma(source, face)?;
            source.note(entry.offset, format!("read as a die whose one face is {}", face.text));
        }
        let Some(name) = &entry.name else { return Ok(entry) };
        check_is_no_summary(source, name, false, all_are_quoted)?;
        if !name.quoted && separator.is_none_or(Separator::is_spaces) {
            check_name(source, name, &names)?;
        }
        Ok(entry)
    };
    Ok(entries.into_iter().map(|entry| entry.and_then(check)).collect())
}

/// `Die 1,2,3` above `Die 2,5,6` has numbered names, but `A 1,2,3` above `B 4,5,6` may not.
fn check_name(source: &Source, name: &Cell, names: &[Cell]) -> Result<()> {
    let stem = |it: &Cell| {
        it.text.rsplit_once([' ', '\t']).filter(|it| is_number(it.1)).map(|it| it.0.to_owned())
    };
    let is_alone =
        stem(name).is_some() && names.iter().filter(|it| stem(it) == stem(name)).count() == 1;
    // An indented number among words may be the first face of a die with no name.
    let is_indented =
        source.text[..name.offset].ends_with(' ') && !names.iter().all(Cell::is_number);
    if is_alone || is_indented && name.is_number() {
        let message = format!("`{}` is ambiguous: its number may be a face", name.text);
        return source.refuse(name.offset, message, "put a colon after the name");
    } else if name.text.starts_with(|c: char| c.is_ascii_digit()) {
        source.note(name.offset, format!("`{}` is read as a name, not as a face", name.text));
    }
    Ok(())
}

/// A title like `Set 1` and a header like `0,1,2` pass for dice.
fn check_is_a_die(source: &Source, first: &Entry, rest: &[&Entry]) -> Result<()> {
    let others_have_more = rest.len() > 1 && rest.iter().all(|entry| entry.faces.len() > 1);
    let is_marked = first.name.as_ref().is_some_and(|name| name.quoted);
    if !is_marked && one_face(first).is_some() && others_have_more {
        let message = "this line is ambiguous: it may be a title or a die with one face";
        let help = "start a title with #, or put a name and a colon before the face";
        return source.refuse(first.offset, message, help);
    }
    let counts = first.name.is_none() && first.faces.len() > 1 && counts_up(first.faces.iter());
    if counts && (first.faces[0].text == "0" || rest.first().is_some_and(|it| it.name.is_some())) {
        source.note(first.offset, "this line is read as a die; if it is a header, delete it");
    }
    Ok(())
}

fn one_face(entry: &Entry) -> Option<&Cell> {
    entry.faces.first().filter(|face| entry.faces.len() == 1 && face.is_number())
}
