//! `dice_file`: a die a line, as people save or type it.

use std::ops::Range;

use dashu_ratio::RBig;

use super::cells::{Cell, Delimiter, Rows, join};
use crate::error::Result;
use crate::games::dice::DiceSet;
use crate::limits;
use crate::text::{Names, Source, letters, parse_number};

const MOST_TITLE_LINES: usize = 50;
const NAME_HEADINGS: [&str; 8] = ["name", "names", "die", "dice", "label", "id", "colour", "color"];
const FACE_HEADINGS: [&str; 8] = ["face", "faces", "side", "sides", "value", "values", "f", "s"];

pub fn read_dice(source: &Source) -> Result<DiceSet> {
    let is_content =
        |text: &str| !text.trim_start().starts_with('#') && !text.chars().all(is_separator);
    let most = MOST_TITLE_LINES + limits::DICE.most() as usize + 1;
    let spans = source
        .lines()
        .filter(|line| is_content(line.1))
        .map(|(start, text)| start..start + text.len());
    let mut lines: Vec<Line> =
        spans.take(most).map(|span| Line::split(source, span)).collect::<Result<_>>()?;

    // A header comes before the dice, so the search stops at the first line that is plainly one.
    let preamble =
        lines.iter().position(Line::is_plainly_a_die).map_or(lines.len(), |first| first + 1);
    let header = (0..preamble).rfind(|&at| lines[at].is_header(lines.get(at + 1)));
    let header = header.and_then(|at| lines.drain(..=at).next_back());
    if header.is_none() {
        let titles = lines.iter().take_while(|line| line.is_title()).count();
        lines.drain(..titles);
        check_names(source, &lines)?;
    }
    let last = lines
        .get(limits::DICE.most() as usize)
        .map_or(source.text.trim_end().len(), |line| line.offset);
    source.locate(last, limits::DICE.check(lines.len().min(limits::DICE.most() as usize + 1)))?;

    let mut names = Names::default();
    let mut dice = Vec::new();
    for (index, line) in lines.into_iter().enumerate() {
        let offset = line.offset;
        let (name, faces) = line.name_and_faces(source, header.as_ref())?;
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

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '|')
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

/// Without a header, refuses names that may have swallowed a face or may be a title.
fn check_names(source: &Source, lines: &[Line]) -> Result<()> {
    fn stem(line: &Line) -> Option<&str> {
        let first = line.cells.first().filter(|cell| line.label.is_none() && !cell.quoted)?;
        let (stem, last) = first.text.rsplit_once(' ')?;
        parse_number(last).is_ok().then_some(stem)
    }
    let colon = "put a colon after the name";
    // `Die 1` and `Die 2` are names; `A 1,2,3` and `B 4,5,6` are not.
    let alike = |line: &Line| lines.iter().filter(|other| stem(other) == stem(line)).count() > 1;
    if let Some(line) = lines.iter().find(|line| stem(line).is_some() && !alike(line)) {
        let message = format!(
            "`{}` is ambiguous: its number may end the name or be a face",
            line.cells[0].text
        );
        return Err(source.error(line.offset, message).help(colon));
    }
    match lines {
        [first, rest @ ..]
            if first.label.is_none()
                && first.cells.len() == 2
                && !first.cells[0].is_number()
                && rest.iter().all(|line| line.cells.len() > 3)
                && rest.len() > 1 =>
        {
            Err(source
                .error(
                    first.offset,
                    "this line is ambiguous: it may be a title or a die with one face",
                )
                .help(format!("start a title with #, or {colon}")))
        }
        _ => Ok(()),
    }
}

struct Line {
    offset: usize,
    /// A name that was followed by `:` or `=`.
    label: Option<String>,
    cells: Vec<Cell>,
}

impl Line {
    fn split(source: &Source, span: Range<usize>) -> Result<Self> {
        let text = &source.text[span.clone()];
        let text = text
            .find(" # ")
            .filter(|_| !text.contains('"'))
            .map_or(text, |comment| &text[..comment]);
        let (label, faces) = split_label(text);
        let start = span.start + text.len() - faces.len();
        let faces = faces.trim_end_matches(|c| is_separator(c) || c == ']');
        let mut cells = split_cells(source, start..start + faces.len())?;
        if label.is_none() {
            let words = cells.iter().take_while(|cell| !cell.quoted && !cell.is_number()).count();
            if delimiter_of(faces) == Delimiter::Spaces(1) && (2..cells.len()).contains(&words) {
                join(&mut cells, 0..words);
            }
        }
        Ok(Self { offset: span.start, label, cells })
    }

    fn numbers(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| cell.is_number())
    }

    fn counts_columns(&self) -> bool {
        self.numbers().zip(1..).all(|(cell, column): (_, u32)| cell.text == column.to_string())
    }

    fn is_plainly_a_die(&self) -> bool {
        self.numbers().count() >= 3.max(self.cells.len().saturating_sub(1))
    }

    fn is_header(&self, next: Option<&Line>) -> bool {
        let Some(first) =
            self.cells.first().filter(|_| self.label.is_none() && self.counts_columns())
        else {
            return false;
        };
        let next_keyword = next.and_then(|line| line.cells.first()).map(Cell::keyword);
        let is_name = NAME_HEADINGS.contains(&first.text.to_lowercase().as_str())
            && next_keyword != Some(first.keyword());
        let is_corner = first.text.is_empty() && next_keyword.is_some_and(|word| !word.is_empty());
        let names_faces = |cell: &Cell| {
            cell.text
                .split(' ')
                .any(|word| is_face_heading(&Cell { text: word.into(), ..cell.clone() }))
        };
        let spelt_out =
            self.cells.iter().skip(1).any(names_faces) || self.cells.len() > 1 && is_name;
        spelt_out || is_corner
    }

    /// Mostly words, and unlike a name with its faces.
    fn is_title(&self) -> bool {
        let words =
            self.cells.iter().map(|cell| cell.text.split_whitespace().count()).sum::<usize>();
        let numbers = self.numbers().count();
        match &self.label {
            Some(label) => numbers == 0 && words + label.split_whitespace().count() > 1,
            None if self.cells.iter().skip(1).any(|cell| {
                cell.text.split(is_separator).all(|part| parse_number(part).is_ok())
            }) && numbers == 0 =>
            {
                false
            }
            None => 2 * numbers < words && !self.cells.last().is_some_and(Cell::is_number),
        }
    }

    fn name_and_faces(
        mut self,
        source: &Source,
        header: Option<&Line>,
    ) -> Result<(Option<String>, Vec<Cell>)> {
        let headings = header.map_or(&[][..], |header| &header.cells);
        let is_name = |cell: &Cell| {
            cell.text.is_empty()
                || NAME_HEADINGS.contains(&cell.keyword().as_str())
                    && !cell.text.contains(|c: char| c.is_ascii_digit())
        };
        let starts_with_text = self.cells.first().is_some_and(|cell| !cell.is_number());
        let name_column = headings
            .iter()
            .position(is_name)
            .or(starts_with_text.then_some(0))
            .filter(|_| self.label.is_none());
        let name = self
            .label
            .or_else(|| Some(self.cells.get(name_column?)?.text.clone()))
            .filter(|name| !name.is_empty());

        // Beside headings that number the faces, a column such as `mean` or `notes` is none.
        let numbered = headings.len() >= self.cells.len()
            && headings.iter().filter(|cell| is_face_heading(cell)).count() > 1;
        let is_extra = |cell: &Cell| numbered && !is_face_heading(cell) && !cell.is_number();
        let mut columns = 0..;
        self.cells.retain(|_| {
            columns.next().is_some_and(|at| {
                Some(at) != name_column && !headings.get(at).is_some_and(is_extra)
            })
        });
        self.cells.truncate(
            self.cells.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1),
        );

        // All the faces may sit in one cell.
        if let [only] = &self.cells[..]
            && !only.is_number()
            && let Some(at) = source.text[only.offset..].find(&only.text).filter(|&at| at <= 1)
        {
            self.cells = split_cells(source, only.offset + at..only.offset + at + only.text.len())?;
        }
        Ok((name, self.cells))
    }
}

fn is_face_heading(cell: &Cell) -> bool {
    FACE_HEADINGS.contains(&cell.keyword().as_str()) && cell.text.len() > 1
}

/// Splits `A: 1 2 3` or `A = [1, 2, 3]` after its name.
fn split_label(text: &str) -> (Option<String>, &str) {
    let closing_quote = text
        .trim_start()
        .starts_with('"')
        .then(|| text.rfind("\":").or(text.rfind("\" =")))
        .flatten();
    let mark =
        text.rfind([':', '=']).filter(|&at| closing_quote.is_some() || !text[..at].contains('"'));
    let Some((name, faces)) = mark.map(|at| (text[..at].trim(), &text[at + 1..])) else {
        return (None, text.trim_start_matches([' ', '[']));
    };
    // A mark with no space after it is part of a name in a CSV, like `=1+1` or `a:b`.
    let in_name = !faces.starts_with(|c: char| is_separator(c) || c == '[')
        && faces.contains(|c: char| c.is_alphabetic() || c == '+');
    if name.is_empty() || in_name {
        return (None, text);
    }
    let unquoted = name
        .strip_prefix('"')
        .and_then(|name| name.strip_suffix('"'))
        .map(|name| name.replace("\"\"", "\""));
    (
        Some(unquoted.unwrap_or_else(|| name.into())),
        faces.trim_start_matches(|c| is_separator(c) || c == '['),
    )
}

fn delimiter_of(text: &str) -> Delimiter {
    let bare: String = text.split('"').step_by(2).collect::<Vec<_>>().join("_");
    let digit = |c: char| c.is_ascii_digit();
    let words: Vec<&str> = bare.split_whitespace().collect();
    let spaced = words.windows(2).any(|pair| {
        pair[0].ends_with(digit) && pair[1].trim_start_matches(['-', '.']).starts_with(digit)
    });
    match [';', '|', '\t'].into_iter().find(|&c| bare.contains(c)) {
        Some('\t')
            if spaced
                && bare.contains(' ')
                && !bare.trim_start().starts_with(char::is_alphabetic) =>
        {
            Delimiter::Spaces(1)
        }
        Some(c) => Delimiter::Char(c),
        None if bare.contains(", ") => Delimiter::LooseComma,
        None if spaced && bare.split_once(',').is_some_and(|(name, _)| !name.ends_with(digit)) => {
            Delimiter::LooseComma
        }
        None if bare.contains(',') && !spaced => Delimiter::Char(','),
        None => Delimiter::Spaces(1),
    }
}

fn split_cells(source: &Source, span: Range<usize>) -> Result<Vec<Cell>> {
    let split =
        |delimiter| Rows::new(source, span.clone(), delimiter).next().unwrap_or(Ok(Vec::new()));
    let delimiter = delimiter_of(&source.text[span.clone()]);
    let cells = split(delimiter)?;
    if delimiter != Delimiter::LooseComma {
        return Ok(cells);
    }
    // In `1, 2,5, 3` the tight comma may be a decimal or a space left out.
    let mut numbers = cells.iter().filter(|cell| !cell.quoted && cell.is_number());
    let (tight, loose) = (
        numbers.clone().find(|cell| cell.text.contains(',')),
        numbers.find(|cell| !cell.text.contains(',')),
    );
    match (tight, loose) {
        (Some(cell), Some(_)) => Err(source
            .error(cell.offset, format!("`{}` is ambiguous: it may be one face or two", cell.text))
            .help("write decimals with a point, and put a space after every comma")),
        _ => Ok(cells),
    }
}
