//! Splits one line of a dice file. Each line shows its own separator.

use std::ops::Range;

use crate::error::Result;
use crate::input::Source;
use crate::input::cells::{Cell, Delimiter, Rows, join};

pub struct Line {
    pub offset: usize,
    /// A name that was followed by `:` or `=`.
    pub label: Option<String>,
    pub cells: Vec<Cell>,
}

pub fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '|')
}

pub fn split_line(source: &Source, span: Range<usize>) -> Result<Line> {
    let text = &source.text[span.clone()];
    let comment = text.find(" # ").filter(|_| !text.contains('"'));
    let text = &text[..comment.unwrap_or(text.len())];
    let (label, faces) = split_label(text);
    let start = span.start + text.len() - faces.len();
    let faces = faces.trim_end_matches(|c| is_separator(c) || c == ']');
    let mut cells = split_cells(source, start..start + faces.len())?;

    // Where spaces separate, the words before the first number are all one name.
    let words = cells.iter().take_while(|cell| !cell.quoted && !cell.is_number()).count();
    let spaced = delimiter_of(faces) == Delimiter::Spaces(1);
    if label.is_none() && spaced && (2..cells.len()).contains(&words) {
        join(&mut cells, 0..words);
    }
    Ok(Line { offset: span.start, label, cells })
}

/// Splits `A: 1 2 3` or `A = [1, 2, 3]` after its name.
fn split_label(text: &str) -> (Option<String>, &str) {
    let outside_quotes = |&at: &usize| text[..at].matches('"').count().is_multiple_of(2);
    let Some(mark) = text.rfind([':', '=']).filter(outside_quotes) else {
        return (None, text.trim_start_matches([' ', '[']));
    };
    let (name, faces) = (text[..mark].trim(), &text[mark + 1..]);
    let is_padding = |c| is_separator(c) || c == '[';
    // The mark may be part of a name, like `=1+1` or `a:b`.
    if name.is_empty() || faces.starts_with(char::is_alphabetic) {
        return (None, text);
    }
    let inside_quotes = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
    let name = inside_quotes.map_or(name.into(), |name| name.replace("\"\"", "\""));
    (Some(name), faces.trim_start_matches(is_padding))
}

fn delimiter_of(text: &str) -> Delimiter {
    let bare = text.split('"').step_by(2).collect::<Vec<_>>().join("_");
    if let Some(c) = [';', '|', '\t'].into_iter().find(|&c| bare.contains(c)) {
        return Delimiter::Char(c);
    }
    let ends_number = |text: &str| text.ends_with(|c: char| c.is_ascii_digit());
    let starts_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let words: Vec<&str> = bare.split_whitespace().collect();
    let spaces_between_numbers = words
        .windows(2)
        .any(|pair| ends_number(pair[0]) && starts_number(pair[1].trim_start_matches(['-', '.'])));
    let parts: Vec<&str> = bare.split(',').collect();
    let commas_may_be_decimal =
        parts.windows(2).all(|pair| ends_number(pair[0]) && starts_number(pair[1]));
    match (spaces_between_numbers, commas_may_be_decimal) {
        _ if parts.len() == 1 => Delimiter::Spaces(1),
        (true, true) => Delimiter::Spaces(1),
        (true, false) => Delimiter::LooseComma,
        (false, _) if bare.contains(", ") => Delimiter::LooseComma,
        (false, _) => Delimiter::Char(','),
    }
}

pub fn split_cells(source: &Source, span: Range<usize>) -> Result<Vec<Cell>> {
    let delimiter = delimiter_of(&source.text[span.clone()]);
    let cells = Rows::new(source, span, delimiter).next().transpose()?.unwrap_or_default();

    // In `1, 2,5, 3` the tight comma may be a decimal or a space left out.
    let numbers = || cells.iter().filter(|cell| !cell.quoted && cell.is_number());
    match numbers().find(|cell| cell.text.contains(',')) {
        Some(cell)
            if delimiter == Delimiter::LooseComma
                && numbers().any(|cell| !cell.text.contains(',')) =>
        {
            Err(source
                .error(
                    cell.offset,
                    format!("`{}` is ambiguous: it may be one face or two", cell.text),
                )
                .help("write decimals with a point, and put a space after every comma"))
        }
        _ => Ok(cells),
    }
}
