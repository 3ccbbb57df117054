//! Reads a drawn ladder and follows every ball, in one pass. docs/files.md has the grammar.

mod labels;

use oddsworks_core::error::Result;
use oddsworks_core::input::{Line, Source};
use oddsworks_core::text::{counted, letters, width};

use super::limits;

const BARS: &str = "|│┃｜║";
const RIGHT_ARMS: &str = "├┣┠┝╟╠";
const LEFT_ARMS: &str = "┤┫┨┥╢╣";
const CROSSES: &str = "+┼╋╬";
const RUNGS: &str = "-‐‑‒–—―−－ーｰ─━╌┄┈=＝_═";

/// Where a ball starts and ends, by their labels.
#[derive(Debug, PartialEq)]
pub struct Route {
    pub start: String,
    pub end: String,
}

fn is_upright(c: char) -> bool {
    c != ' '
        && c != '-'
        && [BARS, RIGHT_ARMS, LEFT_ARMS, CROSSES].iter().any(|kind| kind.contains(c))
}

/// A faulty row counts too, or it would pass for labels. `+1 +2` does not.
fn is_row(line: &Line) -> bool {
    let text = line.text.trim();
    let is_drawn = |c: char| is_upright(c) || RUNGS.contains(c) || c.is_whitespace();
    text.starts_with(is_upright)
        && (text.matches(|c| is_upright(c) && c != '+').nth(1).is_some()
            || ["+-", "+=", "++"].iter().any(|rung| text.contains(rung))
                && text.chars().all(is_drawn))
}

/// In the order of the starts.
pub fn trace(source: &Source) -> Result<Vec<Route>> {
    let is_drawing = |line: &Line| !line.text.trim().is_empty() && !line.is_fence();
    let mut lines = source.lines().filter(is_drawing).peekable();
    let mut size = None;
    let mut top = None;
    while let Some(line) = lines.next_if(|line| !is_row(line)) {
        size.inspect(|&title| source.ignore(title, "a title"));
        size = top.replace(line);
    }
    if let Some(title) = size.take_if(|&mut line| size_in(line).is_none()) {
        source.ignore(title, "a title");
    }
    let Some(&first) = lines.peek() else {
        return Err(source
            .error(source.text.trim_end().len(), "this is not a whole ladder")
            .help("it needs rows like `|--|  |`, with labels above and below"));
    };
    let count =
        source.locate(first.offset, limits::LINES.check(first.text.matches(is_upright).count()))?;
    let mut balls: Vec<usize> = (0..count).collect();
    let mut last = first;
    let mut rows = 0;
    while let Some(row) = lines.next_if(is_row) {
        cross(source, row.trimmed(), &mut balls)?;
        last = row;
        rows += 1;
    }
    let bottom = lines.next();
    for line in lines {
        if let Some(faulty) = bottom.filter(|above| is_row(&line) || above.text.contains('|')) {
            cross(source, faulty.trimmed(), &mut balls)?;
        }
        source.ignore(line, "a remark below the labels");
    }
    // A size is the lines and the rows, or the width and the height with the labels.
    let sizes = |labels: usize| [[count, rows], [width(first.text.trim()), rows + labels]];
    let below = usize::from(bottom.is_some());
    if let Some(line) = top.filter(|&line| size.is_none() && size_in(line).is_some()) {
        if count > 2 {
            size = top.take();
        } else if size_in(line).is_some_and(|said| sizes(below).contains(&said)) {
            let help = "delete it if it is the size, or write the size above it if it is not";
            let message = "this line is ambiguous: it may be the size, or two labels";
            return source.refuse(line.offset, message, help);
        }
    }
    if let Some(line) = size {
        // With a height, labels on top promise labels below, so the drawing may be cut short.
        if top.is_some() && bottom.is_none() && size_in(line) != Some([count, rows]) {
            let help = "label the ends, or delete the size line";
            return source.refuse(last.offset, "expected a line of labels here", help);
        }
        check_size(source, line, sizes(usize::from(top.is_some()) + below))?;
    }

    let starts = top.map(|top| labels::in_order(source, top, count));
    let starts = starts.unwrap_or_else(|| Ok((0..count).map(letters).collect()))?;
    let is_aligned = top.is_none_or(|top| labels::are_aligned(top, first));
    let ends = bottom.map(|bottom| labels::ends(source, bottom, last, is_aligned));
    let ends = ends.unwrap_or_else(|| Ok((1..=count).map(|end| end.to_string()).collect()))?;
    let mut arrivals: Vec<(usize, String)> = balls.into_iter().zip(ends).collect();
    arrivals.sort();
    Ok(starts.into_iter().zip(arrivals).map(|(start, (_, end))| Route { start, end }).collect())
}

fn size_in(line: Line) -> Option<[usize; 2]> {
    let (across, down) = line.text.trim().split_once(char::is_whitespace)?;
    Some([across.parse().ok()?, down.trim_start().parse().ok()?])
}

fn check_size(source: &Source, line: Line, sizes: [[usize; 2]; 2]) -> Result<()> {
    let Some(said) = size_in(line).filter(|said| !sizes.contains(said)) else { return Ok(()) };
    let [[lines, rows], [width, height]] = sizes;
    let (at, what) = match said {
        [across, _] if across == width => {
            (1, format!("a height of {}, but the drawing's is {height}", said[1]))
        }
        [across, _] if across == lines => {
            (1, format!("{}, but the drawing has {rows}", counted(said[1], "row")))
        }
        [across, _] => {
            (0, format!("a width of {across}, but the drawing's is {width}, with {lines} lines"))
        }
    };
    let number = line.text.split_whitespace().nth(at).map_or(line, |number| line.part(number));
    source.refuse(
        number.offset,
        format!("the size line gives {what}"),
        "correct the size line, or delete it",
    )
}

fn cross(source: &Source, row: Line, balls: &mut [usize]) -> Result<()> {
    let fail =
        |at, message: &str, help: &str| Err(source.error(row.offset + at, message).help(help));
    let count = balls.len();
    let wrong_count = |at| {
        let message = format!("this row does not have the {} of the first", counted(count, "line"));
        fail(at, &message, "give every row the same lines")
    };
    let Some(mut left) = row.text.chars().next().filter(|&c| is_upright(c)) else {
        return fail(0, "a row must start with a line", "start it with `|`");
    };
    let mut gap = 0;
    let mut previous_had_rung = false;
    let mut rung = None;
    let mut hole = None;
    for (at, c) in row.text.char_indices().skip(1) {
        if gap + 1 == count {
            return wrong_count(at);
        } else if c.is_whitespace() {
            hole.get_or_insert(at);
        } else if RUNGS.contains(c) {
            rung.get_or_insert(at);
        } else if !is_upright(c) {
            let help = "draw lines with `|` and rungs with `-`";
            return fail(at, &format!("`{c}` is no part of a ladder"), help);
        } else {
            // With no gap between two lines, their arms are the rung.
            if rung.or(hole).is_none() {
                let reaches = |c, arms: &str| arms.contains(c) || CROSSES.contains(c);
                let has_arms = reaches(left, RIGHT_ARMS) && reaches(c, LEFT_ARMS);
                *(if has_arms { &mut rung } else { &mut hole }) = Some(at);
            }
            let is_begun = rung.is_some() || RIGHT_ARMS.contains(left) || LEFT_ARMS.contains(c);
            if let Some(hole) = hole.take().filter(|_| is_begun) {
                return fail(
                    hole,
                    "this rung is broken",
                    "draw it from line to line, or remove it",
                );
            } else if let Some(rung) = rung.filter(|_| previous_had_rung) {
                let help = "move one of them to a row of its own";
                return fail(rung, "this rung touches the one before it", help);
            }
            previous_had_rung = rung.take().is_some();
            balls.swap(gap, gap + usize::from(previous_had_rung));
            gap += 1;
            left = c;
        }
    }
    if gap + 1 < count { wrong_count(row.text.len()) } else { Ok(()) }
}

#[cfg(test)]
mod tests;
