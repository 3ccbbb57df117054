//! Splits one line of a dice file. Each line shows its own separator.

use super::Entry;
use crate::error::Result;
use crate::input::{Cell, Line, Separator, Source, has_digit, is_number, join_words};

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];

pub fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '|')
}

/// Only a name that `split_name` finds is told from the faces.
pub fn split_line(source: &Source, line: Line, joins_words: bool) -> Result<Entry> {
    let line = without_list_mark(source, line);
    let offset = line.offset;
    if let Some((name, faces)) = split_name(line) {
        return Ok(Entry {
            offset,
            name: Some(name),
            faces: split_faces(source, faces)?,
            expression: None,
        });
    }
    let mut faces = split_faces(source, line)?;
    if joins_words
        && separator_of(line.text.trim_end_matches(is_separator)) == Separator::Space
        && faces.iter().any(Cell::is_number)
    {
        join_words(&mut faces, 0);
    }
    Ok(Entry { offset, faces, ..Entry::default() })
}

/// Each without its `# comment`.
pub fn uncommented<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let cut = |line: &Line<'a>| {
        let comment = line.text.find(" # ").filter(|&at| is_unquoted(line.text, at));
        line.part(&line.text[..comment.unwrap_or(line.text.len())])
    };
    lines.iter().filter(|line| !line.text.trim_start().starts_with('#')).map(cut).collect()
}

fn is_unquoted(text: &str, at: usize) -> bool {
    text[..at].matches('"').count().is_multiple_of(2)
}

/// `1.`, `1)` or a bullet. NumPy's `1. 6. 8.` has none.
fn without_list_mark<'a>(source: &Source, line: Line<'a>) -> Line<'a> {
    let Some((mark, rest)) = line.text.trim().split_once([' ', '\t']) else { return line };
    let is_float = |word: &str| word.trim_end_matches(CLOSING).ends_with('.') && is_number(word);
    let number = mark.strip_suffix(['.', ')']).map(|number| number.trim_start_matches('('));
    if number.is_some_and(|number| number.parse::<u8>().is_ok())
        && !rest.split(is_separator).any(is_float)
    {
        source.note(line.offset, "ignored the numbers of the list");
    } else if !["-", "*", "•"].contains(&mark) || !rest.contains([':', '=']) {
        return line;
    }
    line.part(rest)
}

/// The name and the faces of `A: 1 2 3`, `A = [1, 2, 3]` or `A (1, 2, 3)`.
pub fn split_name(line: Line) -> Option<(Cell, Line)> {
    let text = line.text.trim_start_matches(|c| is_separator(c) || c == '{');
    let ends_name = |&(at, mark): &(usize, &str)| {
        let name = &text[..at];
        let rest = &text[at + 1..];
        let stands_apart = if mark.starts_with(OPENING) {
            let encloses_rest = rest.trim_end_matches(is_separator).ends_with(CLOSING);
            encloses_rest
                && !has_digit(name)
                && !rest.starts_with(char::is_alphabetic)
                && !rest.contains(OPENING)
        } else {
            // The mark may be part of a name, like `=1+1` or `a:b`, or of a time.
            let is_time = name.ends_with(char::is_numeric) && !rest.contains(is_separator);
            !(is_time && has_digit(rest)
                || rest.starts_with(|c: char| c.is_alphabetic() || c == '='))
        };
        let name_goes_on =
            rest.trim_start().starts_with(char::is_alphabetic) && rest.contains(": ");
        stands_apart
            && !name_goes_on
            && !name.trim_matches(['=', '[', ' ']).is_empty()
            && is_unquoted(text, at)
    };
    let first = |marks: &[char]| text.match_indices(marks).take(20).find(ends_name);
    let (at, _) = first(&[':', '=']).or_else(|| first(&OPENING))?;
    let name = text[..at].trim_end_matches(is_separator);
    let inside_quotes = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
    let name = inside_quotes.map_or(name.into(), |name| name.replace("\"\"", "\""));
    let faces = line.part(text[at + 1..].trim_start_matches(is_separator));
    Some((Cell { text: name, offset: line.offset, quoted: true }, faces))
}

pub fn split_faces(source: &Source, line: Line) -> Result<Vec<Cell>> {
    let whole = line.text.trim_end_matches(is_separator).trim_start_matches([' ', '|']);
    let inside = whole.trim_start_matches(OPENING).trim_start_matches(' ');
    let inside = inside.trim_end_matches(|c| is_separator(c) || CLOSING.contains(&c));
    // A name may be in brackets too, as in `(a) 1 2 3`.
    let is_name = inside.starts_with(char::is_alphabetic) && inside.contains(CLOSING);
    let text = if is_name { whole } else { inside };
    let separator = separator_of(text);
    let cells = separator.split(source, line.part(text))?;

    // In `1, 2,5, 3` the tight comma may be a decimal or a space left out.
    let numbers = || cells.iter().filter(|cell| !cell.quoted && cell.is_number());
    let is_mixed =
        separator == Separator::LooseComma && numbers().any(|cell| !cell.text.contains(','));
    match numbers().find(|cell| is_mixed && cell.text.contains(',')) {
        Some(cell) => Err(source
            .error(cell.offset, format!("`{}` is ambiguous: it may be one face or two", cell.text))
            .help("write decimals with a point, and put a space after every comma")),
        None => Ok(cells),
    }
}

fn separator_of(text: &str) -> Separator {
    let bare = text.split('"').step_by(2).collect::<Vec<_>>().join("_");
    if let Some(c) = [';', '|', '\t'].into_iter().find(|&c| bare.contains(c)) {
        return Separator::Char(c);
    }
    let digit = |c: char| c.is_ascii_digit();
    let joins_numbers = |pair: &[&str]| {
        pair[0].ends_with(digit) && pair[1].trim_start_matches(['-', '.']).starts_with(digit)
    };
    let has_spaced_numbers = Vec::from_iter(bare.split_whitespace()).windows(2).any(joins_numbers);
    let commas_may_be_decimal = Vec::from_iter(bare.split(',')).windows(2).all(joins_numbers);
    match has_spaced_numbers {
        _ if !bare.contains(',') => Separator::Space,
        true if commas_may_be_decimal => Separator::Space,
        false if !bare.contains(", ") => Separator::Char(','),
        _ => Separator::LooseComma,
    }
}
