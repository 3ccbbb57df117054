//! Gives each line of a drawn ladder its label.

use oddsworks_core::error::Result;
use oddsworks_core::input::{Line, Source, is_number};
use oddsworks_core::text::{counted, width};

use super::is_upright;
use crate::ladder::limits;

/// More labels than any ladder has lines.
const TOO_MANY: usize = *limits::LINES.range.end() as usize + 1;

fn words(line: Line<'_>) -> Vec<&str> {
    line.text.split_whitespace().take(TOO_MANY).collect()
}

/// A phrase ends at a tab or two spaces.
fn phrases(line: Line<'_>) -> Vec<&str> {
    let parts = line.text.split("  ").flat_map(|part| part.split('\t')).map(str::trim);
    parts.filter(|phrase| !phrase.is_empty()).take(TOO_MANY).collect()
}

/// A word for each line, or else a phrase for each.
pub fn in_order(source: &Source, line: Line, count: usize) -> Result<Vec<String>> {
    if let Some(labels) = [words(line), phrases(line)].iter().find(|labels| labels.len() == count) {
        return Ok(labels.iter().map(|&label| label.into()).collect());
    }
    let at = words(line)
        .get(count)
        .map_or(line.offset + line.text.trim_end().len(), |&extra| line.part(extra).offset);
    let given = counted(line.text.split_whitespace().count(), "label");
    Err(source
        .error(at, format!("there are {given} for {}", counted(count, "line")))
        .help("put each label at its own line, with two spaces between labels of several words"))
}

pub fn are_aligned(line: Line, row: Line) -> bool {
    [words(line), phrases(line)].iter().any(|labels| {
        places(labels, line, row)
            .is_some_and(|places| places.len() == row.text.matches(is_upright).count())
    })
}

/// The labels below `row`, where some lines may have none.
pub fn ends(source: &Source, line: Line, row: Line, top_is_aligned: bool) -> Result<Vec<String>> {
    let count = row.text.matches(is_upright).count();
    let words = words(line);
    let phrases = phrases(line);
    let is_drawn = line.text.contains(|c| is_upright(c) && c != '+');
    let places = places(&phrases, line, row).filter(|_| !is_drawn && !are_aligned(line, row));
    let Some(places) = places else { return in_order(source, line, count) };
    let are_marks = words.iter().all(|word| width(word) == 1 || is_number(word));
    let is_crammed = places == [0] && words.len() > 1;
    let passes_next_line = is_crammed && column(line, line.text.trim_end().len()) > columns(row)[1];
    if words.len() == count && (are_marks || !top_is_aligned && places[0] == 0)
        || passes_next_line
        || is_crammed && are_marks
    {
        return in_order(source, line, count);
    } else if words.len() == count && is_crammed {
        return Err(source
            .error(
                line.offset,
                "this is ambiguous: it may label the first line alone, or each line",
            )
            .help("put a label under every line, with two spaces between them"));
    }
    source.note(line.offset, "an end that has no label under it is shown as `-`");
    let mut ends = vec!["-".to_owned(); count];
    places.into_iter().zip(phrases).for_each(|(place, phrase)| ends[place] = phrase.into());
    Ok(ends)
}

/// The line of `row` that each label starts at or alone touches, if each has one of its own.
fn places(labels: &[&str], line: Line, row: Line) -> Option<Vec<usize>> {
    let columns = columns(row);
    let place = |&label: &&str| {
        let start = column(line, line.part(label).offset - line.offset);
        let reach = start.saturating_sub(1)..=start + width(label);
        let mut touched = (0..columns.len()).filter(|&at| reach.contains(&columns[at]));
        let alone = touched.next().filter(|_| touched.next().is_none());
        columns.iter().position(|&column| column == start).or(alone)
    };
    let places: Vec<usize> = labels.iter().map(place).collect::<Option<_>>()?;
    places.is_sorted_by(|left, right| left < right).then_some(places)
}

fn columns(row: Line) -> Vec<usize> {
    row.text.match_indices(is_upright).map(|(at, _)| column(row, at)).collect()
}

/// Where a terminal shows the byte `at`.
fn column(line: Line, at: usize) -> usize {
    let after_tab = |column: usize, next: usize| (column / 8 + 1) * 8 + next;
    line.text[..at].split('\t').map(width).reduce(after_tab).unwrap_or(0)
}
