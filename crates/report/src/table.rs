//! An experiment's tables, for the terminal and the page alike.

use oddsworks_core::rows::Group;
use oddsworks_core::study::{Outcome, StoppedBy, Verdict};
use oddsworks_core::text::{grouped, width};

use super::crossing::Solved;
use super::digits::{self, NONE, Unit, last_place};
use super::labels::distinct;
use super::pick::{left_out, pick};
use super::quantity::Track;
use super::story::Story;
use super::view::{self, MetricView, RowView};

const MAX_COLUMNS: usize = 8;
/// The headings of a table's numbers share this many characters.
const HEADING_COLUMNS: usize = 80;
const MIN_COLUMN_WIDTH: usize = HEADING_COLUMNS / MAX_COLUMNS;
const MAX_NAME_COLUMNS: usize = 40;

#[derive(Default)]
pub struct Table {
    /// What the numbers are, where the header does not say.
    pub title: Option<String>,
    pub header: Vec<String>,
    pub lines: Vec<Line>,
    /// What was left out, in sentences that start with a space.
    pub note: String,
}

pub struct Line {
    pub names: Vec<String>,
    pub numbers: Vec<String>,
    pub is_mismatch: bool,
}

/// The tables of `story`, of up to `max` lines each. The first is the one that matters most, and only
/// a single point has others.
pub fn tables(story: &Story, max: usize) -> Vec<Table> {
    if story.is_sweep() || story.first().search().is_some() {
        return vec![of_points(story, max)];
    }
    let metrics = view::metrics(story.first());
    let rows = metrics.iter().flat_map(|&metric| {
        metric.rows().filter(move |row| !metric.is_matrix() || row.is_focused())
    });
    let matrices = metrics.iter().filter(|metric| metric.is_matrix() && !metric.never_happened());
    let mut tables = vec![of_rows(story, rows.collect(), max)];
    tables.extend(matrices.map(|&matrix| of_matrix(story, matrix, max)));
    tables.retain(|table| !table.lines.is_empty());
    tables
}

fn cut(names: impl Iterator<Item = String>, columns: usize) -> Vec<String> {
    distinct(&Vec::from_iter(names), |name| width(name) <= columns.min(MAX_NAME_COLUMNS))
}

fn is_mismatch(row: &RowView) -> bool {
    row.finding.verdict == Verdict::Mismatch
}

/// The headings of an estimate called `name`, its interval and its exact value.
fn three_headings(story: &Story, name: &str) -> [String; 3] {
    [name.into(), format!("{} interval", view::confidence(story.first())), "exact".into()]
}

fn of_rows(story: &Story, rows: Vec<RowView>, max: usize) -> Table {
    let all = rows.len();
    let rows = pick(rows, max, |row| row.leads() || is_mismatch(row));
    let names = cut(rows.iter().map(|&row| story.wording.name(row)), MAX_NAME_COLUMNS);
    let line = |(row, name)| Line {
        names: vec![name],
        numbers: Vec::new(),
        is_mismatch: is_mismatch(row),
    };
    let mut table = Table {
        title: None,
        header: vec![String::new()],
        lines: rows.iter().zip(names).map(line).collect(),
        note: left_out(rows.len(), all, "row"),
    };
    table.add(
        three_headings(story, "estimate"),
        rows.iter().map(|row| Some(digits::cells(row.finding))),
    );
    if rows.iter().any(|row| row.has_own_trials()) {
        table.add(["trials".into()], rows.iter().map(|row| Some([grouped(row.finding.trials)])));
    }
    table
}

fn of_matrix(story: &Story, matrix: MetricView, max: usize) -> Table {
    let Group { metric, labels, .. } = matrix.group;
    let subjects = pick(0..labels.subjects.len(), max, |_| false);
    let targets = pick(0..labels.targets.len(), MAX_COLUMNS, |_| false);
    let unit = Unit::of(&matrix.findings[0]);
    let widest = matrix.rows().map(|row| row.finding.estimate.half_width()).fold(0.0, f64::max);
    let number = |row: RowView| unit.bare(row.value(), last_place(widest).min(-2)) + unit.sign();

    let headings = targets.iter().map(|&target| labels.targets[target].to_string());
    let header = [vec![String::new()], cut(headings, HEADING_COLUMNS / targets.len())].concat();
    let names = subjects.iter().map(|&subject| story.wording.subject(&labels.subjects[subject]));
    let lines = subjects.iter().zip(cut(names, MAX_NAME_COLUMNS)).map(|(&subject, name)| {
        let rows = targets.iter().map(|&target| matrix.cell(subject, target));
        Line {
            names: vec![name],
            is_mismatch: rows.clone().flatten().any(|row| is_mismatch(&row)),
            numbers: rows.map(|row| row.map_or(NONE.into(), number)).collect(),
        }
    });
    let margin = unit.rounded(widest, 2);
    Table {
        title: Some(format!("{}: {}, to within {margin}", metric.name, metric.meaning)),
        header,
        lines: lines.collect(),
        note: left_out(subjects.len(), labels.subjects.len(), "row")
            + &left_out(targets.len(), labels.targets.len(), "column"),
    }
}

/// A line for each point.
fn of_points(story: &Story, max: usize) -> Table {
    let design = &story.design;
    let has_mismatch = |point: &Outcome| point.count(Verdict::Mismatch) > 0;
    let points = pick(0..design.points.len(), max, |&point| {
        design.points[point].stopped_by == StoppedBy::Chosen || has_mismatch(&design.points[point])
    });
    let line = |&point: &usize| Line {
        names: design.dimensions.iter().map(|each| each.label(point).into()).collect(),
        numbers: Vec::new(),
        is_mismatch: has_mismatch(&design.points[point]),
    };
    let mut table = Table {
        title: None,
        header: design.dimensions.iter().map(|each| each.name.into()).collect(),
        lines: points.iter().map(line).collect(),
        note: left_out(points.len(), design.points.len(), "point"),
    };
    if let Some(all) = Solved::all(design.points) {
        let cells = points.iter().map(|&point| Some(all[point].cells()));
        table.add(three_headings(story, all[0].key()), cells);
        return table;
    }

    let tracks = story.quantities.iter().flat_map(|quantity| quantity.shown(MAX_COLUMNS));
    let mut taken = 0;
    let fits = |track: &&Track| {
        taken +=
            width(&story.wording.name(track.first())).clamp(MIN_COLUMN_WIDTH, MAX_NAME_COLUMNS);
        taken <= HEADING_COLUMNS
    };
    let mut tracks = Vec::from_iter(tracks.take_while(fits));
    let is_compared = story.first().experiment.settings.baseline.is_some();
    if is_compared {
        tracks = pick(tracks, 1, |track| track.first().leads());
    }
    let names = tracks.iter().map(|track| story.wording.name(track.first()));
    let names = cut(names, MAX_NAME_COLUMNS);
    for (track, name) in tracks.iter().zip(names) {
        let rows = || points.iter().map(|&point| track.at(point));
        if tracks.len() == 1 && !is_compared {
            let cells = rows().map(|row| Some(digits::cells(row?.finding)));
            table.add(three_headings(story, &name), cells);
        } else {
            table.add([name], rows().map(|row| Some([digits::supported(row?.finding)])));
        }
        if is_compared {
            let change =
                |row: RowView| Some(digits::change_cells(row.difference()?, Unit::of(row.finding)));
            table.add(three_headings(story, "change"), rows().map(|row| change(row?)));
        }
        if has_trials_of_note(story, track, tracks.len()) {
            table.add(["trials".into()], rows().map(|row| Some([grouped(row?.finding.trials)])));
        }
    }
    let all = story.quantities.iter().map(|quantity| quantity.tracks.len()).sum();
    if !story.quantities.iter().any(|quantity| quantity.has_focus()) {
        table.note += &left_out(tracks.len(), all, "column");
    }
    table
}

/// Whether `track`, which is one of so many `columns`, has trials that the line does not imply.
fn has_trials_of_note(story: &Story, track: &Track, columns: usize) -> bool {
    let is_swept = story.design.dimensions.iter().any(|each| each.name == "trials");
    let vary = track.rows.iter().any(|(_, row)| row.outcome.trials != story.first().trials);
    columns == 1 && vary && !is_swept || track.rows.iter().any(|(_, row)| row.has_own_trials())
}

impl Table {
    /// Adds columns of numbers, with the cells of each line that has any. Of those after the first,
    /// one with no number at all is left out.
    fn add<const N: usize>(
        &mut self,
        headings: [String; N],
        cells: impl Iterator<Item = Option<[String; N]>>,
    ) {
        let cells = Vec::from_iter(cells.map(|own| own.unwrap_or([(); N].map(|()| NONE.into()))));
        for (column, heading) in headings.into_iter().enumerate() {
            if column == 0 || cells.iter().any(|own| own[column] != NONE) {
                self.header.push(heading);
                let lines = self.lines.iter_mut().zip(&cells);
                lines.for_each(|(line, own)| line.numbers.push(own[column].clone()));
            }
        }
    }
}
