//! One line of a dice file that is not a row of a table. Each line shows its own separator.

use oddsworks_core::error::Result;
use oddsworks_core::input::{Cell, Line, Separator, Source};
use oddsworks_core::input::{are_apart, has_digit, has_open_quote, is_number, join, join_decimals};

use super::Entry;
use super::resembles;
use oddsworks_language::{Text, compile_die};

/// A name holds fewer spaces and other marks than this.
const MAX_MARKS: usize = 20;
const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '|')
}

/// Without a colon or a bracket, the name is a first value that is no number, or any if `has_name`.
pub fn split_line(source: &Source, line: Line, has_name: bool) -> Result<Entry> {
    if let Some((name, written)) = expression(source, line) {
        return Entry::new(source, line, name, vec![Cell::of(written)]);
    }
    let rest = without_list_mark(source, line);
    if let Some((name, faces)) = split_name(rest) {
        return Entry::new(source, line, Some(name), split_faces(source, faces)?);
    }
    let mut cells = split_faces(source, rest)?;
    let run = cells.iter().take_while(|cell| !cell.quoted && !cell.is_number()).count();
    let separator = separator_of(rest.text.trim_end_matches(is_separator));
    if run < cells.len() && separator == Separator::Space {
        let name = join(line, &cells[..run], |_, _, _| true);
        cells.splice(..run, name);
    }
    let has_name = cells.first().is_some_and(|first| has_name || !first.is_number());
    Entry::new(source, line, has_name.then(|| cells.remove(0)), cells)
}

/// A line such as `Sword: 2d6+1`. The name ends at the first mark that an expression follows.
pub fn expression<'a>(source: &Source, line: Line<'a>) -> Option<(Option<Cell>, Line<'a>)> {
    let whole = unwrapped(without_list_mark(source, line));
    // A malformed expression counts too, so that its error is shown, unless it may be a list with a
    // name like `d4`.
    let has_faces = || split_faces(source, whole).is_ok_and(|it| it.iter().any(Cell::is_number));
    let is_right = || compile_die(&Text::within(source, 0, whole.text), &[]).is_ok();
    if resembles(whole.text) && (is_right() || !whole.text.contains(" = ") && !has_faces()) {
        return Some((None, whole));
    }
    let is_mark = |c| is_separator(c) || ":=".contains(c);
    let after = |rest| unwrapped(whole.part(str::trim_start_matches(rest, is_mark)));
    let marks = whole.text.match_indices(is_mark).take(MAX_MARKS);
    let mut splits = marks.map(|(at, _)| whole.text.split_at(at));
    let (name, rest) =
        splits.find(|&(name, rest)| !has_open_quote(name) && resembles(after(rest).text))?;
    let is_one_value =
        name.starts_with('"') || !name.contains([',', ';', '|', '\t', '(', '{', '[', ':']);
    (is_one_value || rest.starts_with(':')).then(|| (Some(marked_name(line, name)), after(rest)))
}

/// Where the first line with an expression starts. `Fair d6` above lists of faces is a title.
pub fn first_expression(source: &Source, lines: &[Line]) -> Option<usize> {
    let mut written = lines.iter().take(1_000).filter(|&&it| expression(source, it).is_some());
    let first = written.next()?;
    let (name, sides) = first.text.trim().rsplit_once(" d").unwrap_or_default();
    let is_caption = sides.parse::<u32>().is_ok()
        && name.ends_with(char::is_alphanumeric)
        && expression(source, *first)?.1.text.len() == sides.len() + 1;
    let is_on_top = lines.get(1).is_some_and(|next| first.offset < next.offset);
    (!is_caption || !is_on_top || written.next().is_some()).then_some(first.offset)
}

/// Strips the separators round `line`, and the quotes of a CSV.
fn unwrapped(line: Line) -> Line {
    let text = line.text.trim_matches(is_separator);
    let inside = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    line.part(inside.filter(|inside| !inside.contains('"')).unwrap_or(text))
}

fn marked_name(line: Line, name: &str) -> Cell {
    let inside_quotes = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
    let text = inside_quotes.map_or(name.into(), |name| name.replace("\"\"", "\""));
    Cell { text, quoted: true, ..Cell::of(line) }
}

/// Strips the `# comment` from each line.
pub fn uncommented<'a>(lines: impl Iterator<Item = Line<'a>>) -> Vec<Line<'a>> {
    let cut = |line: Line<'a>| {
        let comment = line.text.find(" # ").filter(|&at| !has_open_quote(&line.text[..at]));
        line.part(&line.text[..comment.unwrap_or(line.text.len())])
    };
    lines.filter(|line| !line.text.trim_start().starts_with('#')).map(cut).collect()
}

/// Strips a leading `1.`, `1)` or bullet. NumPy's `1. 6. 8.` has none.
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
                && name.starts_with(|c: char| !c.is_ascii_digit())
                && !tokens(name).into_iter().rev().skip(1).any(is_number)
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
            && !has_open_quote(name)
    };
    let first = |marks: &[char]| text.match_indices(marks).take(MAX_MARKS).find(ends_name);
    let (at, _) = first(&[':', '=']).or_else(|| first(&OPENING))?;
    let faces = line.part(text[at + 1..].trim_start_matches(is_separator));
    Some((marked_name(line, text[..at].trim_end_matches(is_separator)), faces))
}

pub fn split_faces(source: &Source, line: Line) -> Result<Vec<Cell>> {
    let whole = line.text.trim_end_matches(is_separator).trim_start_matches([' ', '|']);
    let inside = whole.trim_start_matches(OPENING).trim_start_matches(' ');
    let inside = inside.trim_end_matches(|c| is_separator(c) || CLOSING.contains(&c));
    // A name may be in brackets too, as in `(a) 1 2 3`.
    let is_name = inside.starts_with(char::is_alphabetic) && inside.contains(CLOSING);
    let text = if is_name { whole } else { inside };
    let separator = separator_of(text);
    let mut cells = separator.split(source, line.part(text))?;
    if separator == Separator::Char(b',') && cells.windows(2).any(are_apart) {
        // In `1, 2,5, 3` the tight comma may be a decimal or a space left out.
        cells = join_decimals(line, &cells);
        let numbers = || cells.iter().filter(|cell| !cell.quoted && cell.is_number());
        if numbers().any(|cell| !cell.text.contains(',')) {
            numbers().try_for_each(|cell| check_has_no_comma(source, cell))?;
        }
    }
    Ok(cells)
}

fn separator_of(text: &str) -> Separator {
    let bare = text.split('"').step_by(2).collect::<Vec<_>>().join("_");
    if let Some(c) = b";|\t".iter().copied().find(|c| bare.as_bytes().contains(c)) {
        return Separator::Char(c);
    }
    let digit = |c: char| c.is_ascii_digit();
    let joins_numbers = |pair: &[&str]| {
        pair[0].ends_with(digit) && pair[1].trim_start_matches(['-', '.']).starts_with(digit)
    };
    let has_spaced_numbers = Vec::from_iter(bare.split_whitespace()).windows(2).any(joins_numbers);
    let commas_may_be_decimal = Vec::from_iter(bare.split(',')).windows(2).all(joins_numbers);
    if !bare.contains(',') || has_spaced_numbers && commas_may_be_decimal {
        Separator::Space
    } else {
        Separator::Char(b',')
    }
}

pub fn tokens(text: &str) -> Vec<&str> {
    let is_mark = |c| is_separator(c) || "\"[]{}()".contains(c);
    text.split(is_mark).filter(|token| !token.is_empty()).collect()
}

pub fn has_three_numbers(text: &str) -> bool {
    tokens(text).windows(3).any(|run| run.iter().all(|token| is_number(token)))
}

pub fn check_has_no_comma(source: &Source, face: &Cell) -> Result<()> {
    let message = || format!("`{}` is ambiguous: it may be one face or two", face.text);
    let help = "write decimals with a point, and put a space after every comma";
    if face.text.contains(',') { source.refuse(face.offset, message(), help) } else { Ok(()) }
}
