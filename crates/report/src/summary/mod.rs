//! The terminal summary: what was played, the answer, and tables small enough to read at a glance.

mod convergence;
mod decisions;
mod tables;

pub use convergence::{biases, conclusions, convergence_summary, error_name};

use oddsworks_core::contract::Column;
use oddsworks_core::study::Outcome;
use oddsworks_core::text::{counted, printable, shortened, width};

use super::story::Story;
use super::view;

const MAX_GROUPS: usize = 30;
/// Experiments that start past this line give their answers without their tables.
const MAX_LINES_WITH_TABLES: usize = 300;
const LINE_COLUMNS: usize = 100;

pub fn summary(outcomes: &[Outcome]) -> String {
    let mut text = String::new();
    let mut groups = view::groups(outcomes);
    for story in groups.by_ref().take(MAX_GROUPS).map(Story::of) {
        let name = &story.first().experiment.name;
        if text.lines().count() > MAX_LINES_WITH_TABLES {
            text += &opening(name, &story);
        } else if !story.is_sweep() {
            text += &in_full(&story.first().experiment.title(), &story);
        } else if story.shows_every_point() {
            text += &(opening(name, &story) + &decisions::differences(&story));
            for point in 0..story.design.points.len() {
                text +=
                    &in_full(&format!("{name} ({})", story.design.point(point)), &story.at(point));
            }
        } else {
            text += &(opening(name, &story) + &decisions::differences(&story));
            text += &decisions::solutions(&story).unwrap_or_else(|| tables::of_sweep(&story));
            text += "\n";
        }
    }
    text + &left_out("", groups.count(), "more experiment")
}

fn in_full(title: &str, story: &Story) -> String {
    opening(title, story) + &tables::of_point(story.first(), &story.wording) + "\n"
}

fn opening(title: &str, story: &Story) -> String {
    let mut text = format!("{}: {}\n", printable(title), story.run_details);
    text += &wrapped(&story.opening);
    if let Some((names, columns)) = story.wording.about.columns.split_first()
        && !story.shows_every_point()
    {
        text.extend(columns.iter().map(|column| in_a_line(names, column)));
    }
    text.extend(story.answers.iter().map(|answer| wrapped(answer)));
    if !story.margins.is_empty() {
        text += &wrapped(&story.margins);
    }
    text + "\n"
}

/// Writes a column as `skill: Ana = 0.6; Bo = 0.4`, as far as one line holds it.
fn in_a_line(names: &Column, column: &Column) -> String {
    const ROOM_FOR_THE_REST: usize = 18;
    let mut line = format!("    {}: ", printable(&column.heading));
    for (index, (name, cell)) in names.cells.iter().zip(&column.cells).enumerate() {
        let entry = format!("{} = {}", shortened(name, 30), shortened(cell, 44));
        let entry = printable(&entry);
        let left = column.cells.len() - index;
        let room = LINE_COLUMNS - if left > 1 { ROOM_FOR_THE_REST } else { 2 };
        if index > 0 && width(&line) + width(&entry) > room {
            return format!("{line}; and {left} more\n");
        }
        line += if index > 0 { "; " } else { "" };
        line += &entry;
    }
    line + "\n"
}

/// Wraps `sentence` with a hanging indent.
fn wrapped(sentence: &str) -> String {
    let mut text = String::new();
    let mut line = String::from(" ");
    for word in printable(sentence).split(' ') {
        if width(&line) + 1 + width(word) > LINE_COLUMNS && !line.trim().is_empty() {
            text += &(std::mem::replace(&mut line, "   ".into()) + "\n");
        }
        line = line + " " + word;
    }
    text + &line + "\n"
}

fn left_out(indent: &str, count: usize, noun: &str) -> String {
    if count == 0 {
        String::new()
    } else {
        format!("{indent}({} in the CSV)\n", counted(count, noun))
    }
}
