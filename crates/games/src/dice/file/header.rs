//! Tells the header of a dice file from its dice, and what each column holds.

use oddsworks_core::input::table::Sheet;
use oddsworks_core::input::{Cell, Line, Separator, Source, has_digit, is_number, words};

use super::line::{has_three_numbers, split_faces, split_name, tokens};

/// The earliest of these that a header has marks the column of names.
const NAMES: &str = "name names die dice label colour color id no number index";
const FACE: &str = "face side value";
const FACES: &str = "faces values numbers pips sides";
const EXTRAS: &str = "sum total mean average avg expected ev median min max sd std variance \
                      count num of note notes comment comments";

#[derive(Clone, Copy, PartialEq)]
pub enum Heading {
    Name,
    /// A heading such as `face 1`, `V1` or `1`.
    NumberedFace,
    Face,
    Faces,
    Extra,
    Blank,
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Name,
    Face,
    Unused,
}

pub fn headings(cells: &[Cell]) -> Vec<Heading> {
    let words: Vec<Vec<String>> = cells.iter().map(|cell| words(&cell.text)).collect();
    let heading = |(at, cell): (usize, &Cell)| {
        let own = &words[at];
        let count = |list: &str| {
            own.iter().filter(|&word| list.split(' ').any(|known| known == word)).count()
        };
        let in_series =
            [at.wrapping_sub(1), at + 1].iter().any(|&next| words.get(next) == Some(own));
        match has_digit(&cell.text) {
            _ if cell.text.contains([':', '=']) => Heading::Unknown,
            _ if count(EXTRAS) > 0 => Heading::Extra,
            true if count(FACE) > 0 || cell.is_number() => Heading::NumberedFace,
            true if in_series && !own.is_empty() && count("d die dice") == 0 => {
                Heading::NumberedFace
            }
            true => Heading::Unknown,
            false if cell.text.is_empty() || cell.text == "#" => Heading::Blank,
            false if own.is_empty() || own.len() > 2 => Heading::Unknown,
            false if count(FACES) > 0 => Heading::Faces,
            false if count(NAMES) > 0 && count(NAMES) + count(FACE) == own.len() => Heading::Name,
            false if count(FACE) > 0 => Heading::Face,
            false => Heading::Unknown,
        }
    };
    cells.iter().enumerate().map(heading).collect()
}

/// `lines` are those of the file, without comments.
pub fn is_header(source: &Source, lines: &[Line], cells: &[Cell], separator: Separator) -> bool {
    let [first, _, ..] = cells else { return false };
    let numbers = cells.iter().filter(|cell| cell.is_number());
    let is_comment = first.text.starts_with('#') && (first.text != "#" || separator.is_spaces());
    if is_comment || !counts_up(numbers.clone()) {
        return false;
    }
    let (above, below) = lines.split_at(lines.partition_point(|line| line.offset <= first.offset));
    let next = below.first().and_then(|&line| split_faces(source, line).ok()).unwrap_or_default();
    let next_width =
        below.first().and_then(|&line| Some(separator.split(source, line).ok()?.len()));
    let own = headings(cells);
    let has = |heading| own.contains(&heading);
    let is_word = |heading: &Heading| {
        matches!(heading, Heading::Name | Heading::Face | Heading::Faces | Heading::Blank)
    };
    let heads_columns = if numbers.count() > 0 {
        // `Die 1 2 3` above `Die 2 4 9` is a die.
        let next_is_alike =
            next.get(1).is_some_and(Cell::is_number) && is_word(&headings(&next)[0]);
        // pandas prints its corner as spaces.
        let is_indented = source.text[..first.offset].ends_with("  ") && first.text == "0";
        let has_corner = is_word(&own[0]) || is_indented && next_width == Some(cells.len() + 1);
        (has_corner || has(Heading::Name)) && !next_is_alike
    } else {
        has(Heading::NumberedFace)
            || has(Heading::Face)
            || has(Heading::Faces)
            || has(Heading::Name) && next_width == Some(cells.len())
    };
    // Between spaces, a word that is no heading makes a sentence.
    let is_sentence = has(Heading::Unknown)
        && (separator == Separator::Space || separator == Separator::Gap && next.len() < 2);
    heads_columns
        && !is_sentence
        && !above.iter().rev().skip(1).any(|line| has_three_numbers(line.text))
}

/// Whether the cells are 0, 1, 2, ... or 1, 2, 3, ...
pub fn counts_up<'a>(cells: impl Iterator<Item = &'a Cell> + Clone) -> bool {
    (0..2).any(|first| cells.clone().zip(first..).all(|(cell, at)| cell.text == format!("{at}")))
}

/// Single spaces split headings like `die name`, `face values`, and `face 1` beside `face 2`.
fn rejoin(header: &mut Vec<Cell>) {
    let numbers_faces =
        headings(header).iter().filter(|&&heading| heading == Heading::Face).count() > 1;
    header.dedup_by(|next, cell| {
        let is_one = match headings(&[cell.clone(), next.clone()])[..] {
            [Heading::Name, Heading::Name | Heading::Blank] => cell.text.starts_with(['d', 'D']),
            [Heading::Face, Heading::Faces] => true,
            [Heading::Face, _] => numbers_faces && next.is_number(),
            _ => false,
        };
        if is_one {
            (cell.text, cell.end) = (format!("{} {}", cell.text, next.text), next.end);
        }
        is_one
    });
}

pub fn roles(table: &mut Sheet) -> Vec<Role> {
    if table.separator == Separator::Space {
        rejoin(&mut table.header);
    }
    let header = &table.header;
    if header.iter().any(Cell::is_number) {
        table.source.note(header[0].offset, "this line is read as a header that numbers the faces");
    }
    let headings = headings(header);
    let count = |kind| headings.iter().filter(|&&other| other == kind).count();
    let earliest = |kind, list: &str| {
        let has = |at: usize, known: &str| {
            headings[at] == kind && words(&header[at].text).iter().any(|word| word == known)
        };
        list.split(' ').find_map(|known| (0..headings.len()).find(|&at| has(at, known)))
    };
    let list = earliest(Heading::Faces, FACES);
    let kinds = [Heading::NumberedFace, Heading::Face];
    let series = kinds.into_iter().find(|&kind| count(kind) > usize::from(list.is_some()));
    let is_face = |at: usize| match series {
        Some(kind) => headings[at] == kind,
        None => list.map_or(headings[at] == Heading::Unknown, |list| at == list),
    };
    let corner = Some(0).filter(|_| !is_face(0) && headings[0] != Heading::Extra);
    let name = earliest(Heading::Name, NAMES).or(corner);
    let role = |at| match at {
        _ if Some(at) == name => Role::Name,
        _ if is_face(at) => Role::Face,
        _ => Role::Unused,
    };
    table.note_unused_columns(|at| role(at) != Role::Unused);
    (0..headings.len()).map(role).collect()
}

/// Whether `line` is mostly words, and not shaped like a die.
pub fn is_title(line: Line) -> bool {
    let tokens = tokens(line.text);
    let is_date =
        |token: &&str| token.split(['-', '/', '.']).filter(|part| has_digit(part)).count() > 2;
    match split_name(line) {
        Some((name, rest)) if rest.text.is_empty() => {
            tokens.len() > 1 || headings(&[name]) != [Heading::Unknown]
        }
        Some((_, rest)) if words(rest.text).iter().all(|word| word.len() == 1) => {
            tokens.iter().any(is_date)
        }
        _ => {
            2 * tokens.iter().filter(|token| is_number(token)).count() < tokens.len()
                && !tokens.last().is_some_and(|token| is_number(token))
                && !has_three_numbers(line.text)
        }
    }
}
