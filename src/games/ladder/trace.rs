//! Reads a drawn ladder and follows every ball, in one pass.

use super::limits;
use crate::error::{Error, Result};
use crate::input::Source;
use crate::text::{counted, width};

/// A line of the drawing without its surrounding space, and where it starts.
type Line<'a> = (usize, &'a str);

fn is_upright(c: char) -> bool {
    "|│┃｜├┤┼┣┫╋".contains(c)
}

fn is_rung(c: char) -> bool {
    "-─━—–－ー=_".contains(c)
}

/// Each start's label with its end's, in the order of the starts.
pub fn trace(source: &Source) -> Result<Vec<(&str, &str)>> {
    let trimmed = source
        .lines()
        .map(|(start, line)| (start + line.len() - line.trim_start().len(), line.trim()));
    let mut lines = trimmed.filter(|line| !line.1.is_empty()).peekable();
    let too_short = || {
        source
            .error(source.text.trim_end().len(), "this is not a whole ladder")
            .help("it needs a line of labels, rows like `|--|  |`, and a line of labels")
    };

    let mut top = lines.next().ok_or_else(too_short)?;
    // Two numbers right above the ladder are the labels of two lines.
    let size = size_in(top).filter(|_| lines.peek().is_some_and(|next| !is_row(next.1)));
    if size.is_some() {
        top = lines.next().ok_or_else(too_short)?;
    }
    let first = lines.next().filter(|_| lines.peek().is_some()).ok_or_else(too_short)?;
    let uprights = first.1.chars().filter(|&c| is_upright(c)).count();
    let mut balls: Vec<usize> =
        (0..source.locate(first.0, limits::LINES.check(uprights))?).collect();

    let (mut last, mut height) = (first, 2);
    for line in lines {
        cross(source, last, &mut balls)?;
        (last, height) = (line, height + 1);
    }
    if let Some(said) = size {
        check_size(source, said, [width(first.1), height])?;
    }
    let (starts, ends) = (labels(source, top, uprights)?, labels(source, last, uprights)?);
    let mut routes = vec![("", ""); uprights];
    balls.into_iter().zip(ends).for_each(|(start, end)| routes[start] = (starts[start], end));
    Ok(routes)
}

fn is_row(text: &str) -> bool {
    text.chars().filter(|&c| is_upright(c)).count() > 1
        && text.chars().all(|c| is_upright(c) || is_rung(c) || c.is_whitespace())
}

/// The width and the height, each with its offset.
fn size_in((start, text): Line) -> Option<[(usize, u64); 2]> {
    let (width, height) = text.split_once(char::is_whitespace)?;
    let height = height.trim_start();
    Some([(start, width.parse().ok()?), (start + text.len() - height.len(), height.parse().ok()?)])
}

fn check_size(source: &Source, said: [(usize, u64); 2], found: [usize; 2]) -> Result<()> {
    for (((offset, said), found), what) in said.into_iter().zip(found).zip(["width", "height"]) {
        if said != found as u64 {
            let message =
                format!("the size line gives a {what} of {said}, but the drawing's is {found}");
            return Err(source.error(offset, message).help("correct the size line, or delete it"));
        }
    }
    Ok(())
}

fn cross(source: &Source, (start, row): Line, balls: &mut [usize]) -> Result<()> {
    let fail = |at: usize, message: &str, help: &str| -> Error {
        source.error(start + at, message).help(help)
    };
    let wrong_count = |at| {
        fail(
            at,
            &format!("this row does not have the {} of the first", counted(balls.len(), "line")),
            "give every row the same lines",
        )
    };
    let (mut gaps, mut previous_had_rung, mut rungs) = (0, false, Vec::new());
    let (mut dashes, mut blank) = (None, None);
    for (at, c) in row.char_indices() {
        match c {
            _ if at == 0 && is_upright(c) => {}
            _ if at == 0 => {
                return Err(fail(at, "a row must start with a line", "start it with `|`"));
            }
            _ if gaps + 1 == balls.len() => return Err(wrong_count(at)),
            _ if is_rung(c) => dashes = dashes.or(Some(at)),
            _ if c.is_whitespace() => blank = blank.or(Some(at)),
            _ if !is_upright(c) => {
                return Err(fail(
                    at,
                    &format!("`{c}` is no part of a ladder"),
                    "draw lines with `|` and rungs with `-`",
                ));
            }
            _ => {
                match (dashes.take(), blank.take()) {
                    (Some(_), Some(hole)) => {
                        return Err(fail(
                            hole,
                            "this rung is broken",
                            "draw it from line to line, or remove it",
                        ));
                    }
                    (Some(rung), None) if previous_had_rung => {
                        return Err(fail(
                            rung,
                            "this rung touches the one before it",
                            "move one of them to a row of its own",
                        ));
                    }
                    (None, None) => {
                        return Err(fail(
                            at,
                            "two lines have no gap between them",
                            "put spaces or a rung between them",
                        ));
                    }
                    (rung, _) => previous_had_rung = rung.is_some(),
                }
                rungs.extend(previous_had_rung.then_some(gaps));
                gaps += 1;
            }
        }
    }
    if gaps + 1 < balls.len() {
        return Err(wrong_count(row.len()));
    }
    rungs.into_iter().for_each(|gap| balls.swap(gap, gap + 1));
    Ok(())
}

/// Labels are words, or phrases with two or more spaces between them.
fn labels<'a>(source: &Source, (start, text): Line<'a>, count: usize) -> Result<Vec<&'a str>> {
    if text.split_whitespace().all(|word| word.chars().all(is_upright))
        || is_row(text) && text.split_whitespace().count() != count
    {
        return Err(source
            .error(start, "expected a line of labels here")
            .help("label every line, above and below"));
    }
    let words: Vec<&str> = text.split_whitespace().take(count + 1).collect();
    let phrases = text
        .split("  ")
        .flat_map(|part| part.split('\t'))
        .map(str::trim)
        .filter(|phrase| !phrase.is_empty());
    if let Some(labels) = [words.clone(), phrases.take(count + 1).collect()]
        .into_iter()
        .find(|labels| labels.len() == count)
    {
        return Ok(labels);
    }
    let at =
        words.get(count).map_or(text.len(), |extra| extra.as_ptr().addr() - text.as_ptr().addr());
    let message = format!(
        "there are {} for {}",
        counted(text.split_whitespace().count(), "label"),
        counted(count, "line")
    );
    Err(source
        .error(start + at, message)
        .help("give each line one label; put two spaces between labels of several words"))
}
