//! The terminal summary: what was played, the answer, and tables small enough to read at a glance.

use oddsworks_core::contract::Column;
use oddsworks_core::study::{Convergence, Outcome};
use oddsworks_core::text::{counted, printable, shortened, width};

use super::grid::Grid;
use super::story::Story;
use super::table::{Line, Table, tables};
use super::{convergence, view};

const MAX_EXPERIMENTS: usize = 30;
/// Experiments that start past this line give their answers without their tables.
const MAX_LINES_WITH_TABLES: usize = 300;
const MAX_TABLE_LINES: usize = 24;
const LINE_COLUMNS: usize = 100;

pub fn summary(outcomes: &[Outcome]) -> String {
    let mut text = String::new();
    let mut groups = view::groups(outcomes);
    for story in groups.by_ref().take(MAX_EXPERIMENTS).map(Story::of) {
        let has_room = text.lines().count() <= MAX_LINES_WITH_TABLES;
        text +=
            &format!("{}: {}\n", printable(&story.first().experiment.name), story.run_details());
        text += &wrapped(&story.opening());
        if let Some((names, columns)) = story.wording.about.columns.split_first() {
            text.extend(columns.iter().map(|column| in_a_line(names, column)));
        }
        text.extend(story.answers().iter().chain([&story.margins()]).map(|text| wrapped(text)));
        text += "\n";
        if has_room {
            text.extend(tables(&story, MAX_TABLE_LINES).into_iter().map(|it| aligned(it) + "\n"));
        }
    }
    text + &more(groups.count())
}

pub fn convergence_summary(studies: &[Convergence]) -> String {
    let mut text = String::new();
    for study in studies.iter().take(MAX_EXPERIMENTS) {
        let experiment = &study.pooled.experiment;
        text += &format!(
            "{}: {}, {} replicates, seed {}\n",
            printable(&experiment.title()),
            experiment.setup.name,
            study.replicates,
            experiment.settings.seed
        );
        text += &aligned(convergence::table(Vec::new(), &[(Vec::new(), study)]));
        text.extend(convergence::conclusions(study).iter().map(|conclusion| wrapped(conclusion)));
        text += "\n";
    }
    text + &more(studies.len().saturating_sub(MAX_EXPERIMENTS))
}

fn aligned(Table { title, header, lines, note }: Table) -> String {
    let mut grid = Grid::with_header(header);
    for Line { names, numbers, is_mismatch } in lines {
        grid.push(names, numbers.into_iter().chain(is_mismatch.then(|| "mismatch".into())));
    }
    let note = (!note.is_empty()).then(|| wrapped(note.trim_start()));
    title.map(|title| wrapped(&title)).unwrap_or_default()
        + &grid.aligned("  ")
        + &note.unwrap_or_default()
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

fn more(experiments: usize) -> String {
    match experiments {
        0 => String::new(),
        _ => format!("({} in the CSV)\n", counted(experiments, "more experiment")),
    }
}
