//! Finds the lines of a dice file that hold an expression, such as `Sword: 2d6+1`.

use super::Entry;
use super::split::{is_separator, split_faces};
use crate::games::dice::limits;
use crate::games::dice::notation::{parse, resembles};
use crate::input::{Cell, Line, Source};

/// Spaces and other marks that a name may hold.
const MAX_MARKS: usize = 20;

/// The entries of those `lines` that have an expression, with or without a name before it.
pub fn entries(source: &Source, lines: &[Line]) -> Vec<Entry> {
    let mut entries: Vec<Entry> = lines
        .iter()
        .filter_map(|&line| entry(source, line))
        .take(limits::DICE.most() as usize + 1)
        .collect();
    // `Fair d6` above lists of faces is a title.
    if let [Entry { name: Some(name), expression: Some(expression), .. }] = &entries[..]
        && source.text[name.offset..].starts_with(&format!("{} d", name.text))
        && expression.text[1..].bytes().all(|byte| byte.is_ascii_digit())
        && lines.len() > 1
        && name.offset < lines[1].offset
    {
        entries.clear();
    }
    entries
}

fn entry(source: &Source, line: Line) -> Option<Entry> {
    let (mark, rest) = line.text.trim().split_once([' ', '\t']).unwrap_or_default();
    let is_number =
        mark.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u8>().is_ok());
    let is_bullet = ["-", "*", "•"].contains(&mark) && rest.contains(": ");
    let text = unwrapped(if is_number || is_bullet { line.part(rest) } else { line });
    let entry = unnamed(source, text).or_else(|| named(text))?;
    if is_number {
        source.note(line.offset, "ignored the numbers of the list");
    }
    Some(Entry { offset: line.offset, ..entry })
}

/// A wrong expression counts too, for the sake of its error, unless it may be a list with a name
/// like `d4`.
fn unnamed(source: &Source, line: Line) -> Option<Entry> {
    let has_faces =
        || split_faces(source, line).is_ok_and(|cells| cells.iter().any(Cell::is_number));
    let may_be_list = || line.text.contains(" = ") || has_faces();
    let is_right = || parse(line.text, |_| source.place(0)).is_ok();
    (resembles(line.text) && (is_right() || !may_be_list())).then(|| written(None, line))
}

/// The name ends at the first mark that an expression follows.
fn named(line: Line) -> Option<Entry> {
    let marks = line.text.match_indices(is_mark).map(|(at, _)| at).take(MAX_MARKS);
    let mut splits = marks.map(|at| line.text.split_at(at));
    let after = |rest| unwrapped(line.part(str::trim_start_matches(rest, is_mark)));
    let (name, rest) = splits.find(|&(name, rest)| {
        name.matches('"').count().is_multiple_of(2) && resembles(after(rest).text)
    })?;
    let is_one_value =
        name.starts_with('"') || !name.contains([',', ';', '|', '\t', '(', '{', '[', ':']);
    let text = name.trim_matches('"').replace("\"\"", "\"");
    (is_one_value || rest.starts_with(':'))
        .then(|| written(Some(Cell { text, offset: line.offset, quoted: true }), after(rest)))
}

fn is_mark(c: char) -> bool {
    is_separator(c) || ":=".contains(c)
}

/// Without the separators round it, or the quotes of a CSV.
fn unwrapped(line: Line) -> Line {
    let text = line.text.trim_matches(is_separator);
    let inside = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    line.part(inside.filter(|inside| !inside.contains('"')).unwrap_or(text))
}

fn written(name: Option<Cell>, expression: Line) -> Entry {
    let expression =
        Cell { text: expression.text.into(), offset: expression.offset, quoted: false };
    Entry { name, expression: Some(expression), ..Entry::default() }
}
