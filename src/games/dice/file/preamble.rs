//! Tells the titles and the header of a dice file from its dice.

use super::split::{Line, is_separator};
use crate::error::Result;
use crate::input::cells::Cell;
use crate::input::{Source, parse_number};

const NAME_HEADINGS: [&str; 8] = ["name", "names", "die", "dice", "label", "id", "colour", "color"];
const FACE_HEADINGS: [&str; 8] = ["face", "faces", "side", "sides", "value", "values", "f", "s"];

/// Removes what comes before the dice, and returns the header's cells if there is one.
pub fn strip_preamble(source: &Source, lines: &mut Vec<Line>) -> Result<Vec<Cell>> {
    // A header may look like a die, as `name,1,2,3` does, but none comes after a real one.
    let last_candidate =
        lines.iter().position(Line::looks_like_a_die).map_or(lines.len(), |at| at + 1);
    if let Some(at) = (0..last_candidate).rfind(|&at| lines[at].is_header(lines.get(at + 1))) {
        return Ok(lines.drain(..=at).next_back().map(|header| header.cells).unwrap_or_default());
    }
    let titles = lines.iter().take_while(|line| line.is_title()).count();
    lines.drain(..titles);
    check_numbered_names(source, lines)?;
    check_short_first_line(source, lines)?;
    Ok(Vec::new())
}

/// The letters that `text` starts with, in lower case.
fn keyword(text: &str) -> String {
    text.chars().take_while(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

/// An empty corner heads the names too.
pub fn heads_names(cell: &Cell) -> bool {
    let numbered = cell.text.contains(|c: char| c.is_ascii_digit());
    cell.text.is_empty() || NAME_HEADINGS.contains(&keyword(&cell.text).as_str()) && !numbered
}

pub fn heads_faces(cell: &Cell) -> bool {
    let is_face = |word: &str| word.len() > 1 && FACE_HEADINGS.contains(&keyword(word).as_str());
    cell.text.split(' ').any(is_face)
}

impl Line {
    fn numbers(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| cell.is_number())
    }

    fn first_keyword(&self) -> String {
        self.cells.first().map(|cell| keyword(&cell.text)).unwrap_or_default()
    }

    fn looks_like_a_die(&self) -> bool {
        self.numbers().count() >= 3.max(self.cells.len().saturating_sub(1))
    }

    fn is_header(&self, next: Option<&Line>) -> bool {
        let counts_columns =
            self.numbers().zip(1u32..).all(|(cell, column)| cell.text == column.to_string());
        let ([first, second, ..], None, true) = (&self.cells[..], &self.label, counts_columns)
        else {
            return false;
        };
        // `Die 1 2 3` above `Die 2 ...` is a die, and an empty corner stands only above names.
        let differs_from_next =
            next.is_none_or(|next| next.first_keyword() != self.first_keyword());
        heads_faces(second)
            || heads_names(second) && heads_faces(first)
            || self.cells[2..].iter().any(heads_faces)
            || heads_names(first) && differs_from_next
    }

    /// Mostly words, and not ending in a number as a die would.
    fn is_title(&self) -> bool {
        let words: Vec<&str> = (self.label.iter().chain(self.cells.iter().map(|cell| &cell.text)))
            .flat_map(|text| text.split(is_separator))
            .filter(|word| !word.is_empty())
            .collect();
        let is_number = |word: &&str| parse_number(word).is_ok();
        let numbers = words.iter().copied().filter(is_number).count();
        let is_empty_die = self.label.is_some() && words.len() == 1;
        2 * numbers < words.len() && !words.last().is_some_and(is_number) && !is_empty_die
    }

    /// `Die` for a line that starts with the unquoted name `Die 1`.
    fn stem_of_numbered_name(&self) -> Option<&str> {
        let first = self.cells.first().filter(|cell| self.label.is_none() && !cell.quoted)?;
        let (stem, last) = first.text.rsplit_once(' ')?;
        parse_number(last).is_ok().then_some(stem)
    }
}

/// `Die 1,2,3` above `Die 2,5,6` has numbered names, but `A 1,2,3` above `B 4,5,6` may not.
fn check_numbered_names(source: &Source, lines: &[Line]) -> Result<()> {
    let stems: Vec<Option<&str>> = lines.iter().map(Line::stem_of_numbered_name).collect();
    let is_alone = |stem: &Option<&str>| {
        stem.is_some() && stems.iter().filter(|&other| other == stem).count() == 1
    };
    let Some(line) = stems.iter().position(is_alone).map(|at| &lines[at]) else {
        return Ok(());
    };
    let message =
        format!("`{}` is ambiguous: its number may end the name or be a face", line.cells[0].text);
    Err(source.error(line.offset, message).help("put a colon after the name"))
}

/// `Dice 2026` above dice of many faces.
fn check_short_first_line(source: &Source, lines: &[Line]) -> Result<()> {
    let [Line { offset, label: None, cells }, rest @ ..] = lines else {
        return Ok(());
    };
    let has_one_face = matches!(&cells[..], [name, _] if !name.is_number());
    if has_one_face && rest.len() > 1 && rest.iter().all(|line| line.cells.len() > 3) {
        let message = "this line is ambiguous: it may be a title or a die with one face";
        return Err(source
            .error(*offset, message)
            .help("start a title with #, or put a colon after the name"));
    }
    Ok(())
}
