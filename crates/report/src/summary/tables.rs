//! The summary's tables, with the rest left to the CSV.

use std::fmt::Write;

use oddsworks_core::rows::Group;
use oddsworks_core::study::{Outcome, Verdict};
use oddsworks_core::text::{counted, rounded, width};

use super::left_out;
use crate::Grid;
use crate::digits::{self, last_place, place, to_place, to_precision};
use crate::distribution::{DistributionView, distributions, prominent};
use crate::labels::distinct;
use crate::range::RangeView;
use crate::story::Story;
use crate::track::Track;
use crate::view::{self, MetricView, RowView, evenly_with};
use crate::wording::Wording;

const MAX_ROWS: usize = 32;
/// A list that is too long to show whole shows this many of its highest and lowest rows.
const MAX_EXTREMES: usize = 12;
const MAX_POINTS: usize = 12;
const MAX_COLUMNS: usize = 10;
const MAX_NAME_COLUMNS: usize = 32;
/// The headings of a table share this many terminal columns.
const HEADING_COLUMNS: usize = 96;

pub fn of_point(outcome: &Outcome, wording: &Wording) -> String {
    let metrics = view::metrics(outcome);
    let subjects = distributions(outcome).concat();
    let in_focus =
        metrics.iter().filter(|metric| !metric.is_ranges()).flat_map(|metric| metric.rows());
    let mut listed = Vec::from_iter(in_focus.filter(|row| row.finding.is_in_focus).take(MAX_ROWS));
    let has_focus = !listed.is_empty();

    let lists = metrics.iter().filter(|metric| !metric.is_matrix() && !metric.is_part());
    let lists = lists.flat_map(|list| {
        let max = if list.findings.len() > MAX_ROWS { MAX_EXTREMES } else { MAX_ROWS };
        list.prominent(max, MAX_EXTREMES)
    });
    listed.extend(lists.filter(|row| !row.finding.is_in_focus));
    let matrices = Vec::from_iter(metrics.iter().copied().filter(|metric| metric.is_matrix()));
    let mut tables = vec![list(&listed, wording)];
    tables.extend(matrices.iter().map(|&metric| matrix(metric, wording)));
    if !has_focus && metrics[0].is_matrix() {
        tables.rotate_left(1);
    }
    tables.push(ranges(outcome, wording));
    if !subjects.is_empty() {
        let shown = prominent(&subjects, MAX_ROWS).into_iter().take(MAX_ROWS);
        tables.push(percentiles(shown.map(|view| (view.name(wording), view.three())), outcome));
    }
    let others = metrics.iter().filter(|metric| !metric.is_matrix() && !metric.is_ranges());
    let others: usize = others.map(|metric| metric.findings.len()).sum();
    let is_other =
        |row: &&RowView| matrices.iter().all(|each| !std::ptr::eq(each.group, row.group));
    tables.concat() + &left_out("  ", others - listed.iter().filter(is_other).count(), "more row")
}

fn cut(names: impl Iterator<Item = String>, columns: usize) -> Vec<String> {
    distinct(&Vec::from_iter(names), |name| width(name) <= columns)
}

fn list(rows: &[RowView], wording: &Wording) -> String {
    let Some(first) = rows.first() else { return String::new() };
    let interval = format!("{} interval", view::confidence(first.outcome));
    let mut table = Grid::with_header(["", "", "estimate", &interval, "exact"]);
    let name = |row: &RowView| match &row.finding.estimand {
        estimand if estimand.subject.is_empty() => estimand.target.to_string(),
        _ => wording.label(*row),
    };
    for (row, name) in rows.iter().zip(cut(rows.iter().map(name), MAX_NAME_COLUMNS)) {
        let finding = row.finding;
        let precise = |value| to_precision(value, finding.estimate.half_width());
        let flag = if finding.verdict == Verdict::Mismatch { "mismatch" } else { "" };
        let numbers = [
            precise(finding.estimate.value),
            digits::interval(finding.estimate),
            finding.spell_exact(precise).unwrap_or("-".into()),
            flag.into(),
        ];
        table.push([&*finding.estimand.metric, &name], numbers);
    }
    table.aligned("  ")
}

fn ranges(outcome: &Outcome, wording: &Wording) -> String {
    let mut all = RangeView::all(outcome);
    if all.len() > MAX_ROWS {
        all = RangeView::prominent(outcome, MAX_ROWS);
    }
    let Some(first) = all.first() else { return String::new() };
    let mut grid = Grid::with_header(["", "", "low", "high"]);
    let names = all.iter().map(|range| wording.subject(&range.low.finding.estimand.subject));
    for (range, name) in all.iter().zip(cut(names, MAX_NAME_COLUMNS)) {
        grid.push(
            [first.low.group.name(), name],
            [range.low, range.high].map(|end| to_place(end.value(), -3)),
        );
    }
    grid.aligned("  ") + &left_out("  ", first.low.group.rows.len() / 2 - all.len(), "more range")
}

fn percentiles(rows: impl Iterator<Item = (String, [String; 3])>, outcome: &Outcome) -> String {
    let corner = format!("at {} confidence", view::confidence(outcome));
    let mut grid = Grid::with_header([&corner, "5th percentile", "median", "95th percentile"]);
    for (name, three) in rows {
        grid.push([name], three);
    }
    grid.aligned("  ")
}

fn matrix(matrix: MetricView, wording: &Wording) -> String {
    let Group { metric, labels, .. } = matrix.group;
    let findings = matrix.findings;
    if matrix.never_happened() && findings.iter().all(|each| each.verdict != Verdict::Mismatch) {
        return format!("  {}: never happened\n", metric.name);
    }
    let is_moved = |subject: &usize| view::is_moved(matrix.outcome, &labels.subjects[*subject]);
    let subjects = (0..labels.subjects.len()).filter(|each| *each < MAX_COLUMNS || is_moved(each));
    let subjects = Vec::from_iter(subjects);
    let columns = labels.targets.len().min(MAX_COLUMNS);
    let widest = findings.iter().map(|finding| finding.estimate.half_width()).fold(0.0, f64::max);

    let headings = labels.targets[..columns].iter().map(ToString::to_string);
    let headings = cut(headings, (HEADING_COLUMNS / columns).min(MAX_NAME_COLUMNS) - 2);
    let mut grid = Grid::with_header([String::new()].into_iter().chain(headings));
    let names = subjects.iter().map(|&subject| wording.subject(&labels.subjects[subject]));
    for (&subject, name) in subjects.iter().zip(cut(names, MAX_NAME_COLUMNS)) {
        let cells = (0..columns).map(|target| matrix.cell(subject, target));
        grid.push([name], cells.map(|row| cell(row, |_| last_place(widest).min(-2))));
    }
    let mut text =
        format!("  {}: {}, to within {}\n", metric.name, metric.meaning, rounded(widest, 2));
    text += &grid.aligned("  ");
    if labels.subjects.len() > subjects.len() || labels.targets.len() > columns {
        let _ = writeln!(
            text,
            "  ({} by {columns} of {} by {}; the rest is in the CSV)",
            subjects.len(),
            labels.subjects.len(),
            labels.targets.len()
        );
    }
    text
}

fn cell(row: Option<RowView>, place: impl Fn(RowView) -> i32) -> String {
    let Some(row) = row else { return "-".into() };
    let flag = if row.finding.verdict == Verdict::Mismatch { "!" } else { "" };
    to_place(row.value(), place(row)) + flag
}

/// A row for each of some points, with the estimates that lead.
pub fn of_sweep(story: &Story) -> String {
    let Story { design, wording, .. } = story;
    let best = story.best_points();
    let points = evenly_with(design.points.len(), MAX_POINTS, |point| best.contains(&point));
    let tracks = story.tracked.iter().flat_map(|tracked| &tracked.tracks);
    let mut tracks =
        Vec::from_iter(tracks.filter(|track| track.row.leads() || !track.never_happened()));
    tracks.sort_by_key(|track| [!track.row.finding.is_in_focus, !track.row.leads()]);
    let has_long_names = tracks.iter().any(|track| width(&wording.label(track.row)) > 12);
    tracks.truncate(if has_long_names { 3 } else { 8 });

    let mut text = String::new();
    if !tracks.is_empty() {
        let first = tracks[0].row;
        let is_alike =
            |track: &&Track| track.row.finding.estimand.metric == first.finding.estimand.metric;
        let has_one_metric = tracks.len() > 1 && tracks.iter().all(is_alike);
        if has_one_metric {
            let _ = writeln!(
                text,
                "  {}: {}",
                first.finding.estimand.metric, first.group.metric.meaning
            );
        }
        let headings = tracks.iter().map(|track| match track.row {
            row if has_one_metric => wording.label(row),
            row => wording.full_label(row),
        });
        let headings = cut(headings, (HEADING_COLUMNS / tracks.len()).min(MAX_NAME_COLUMNS));
        let keys = design.dimensions.iter().map(|dimension| dimension.name());
        let mut grid = Grid::with_header(keys.chain(headings));
        let columns = Vec::from_iter(tracks.iter().map(|track| {
            align_decimal_points(
                points.iter().map(|&at| cell(track.at[at], |row| place(row.finding))),
            )
        }));
        for (index, &point) in points.iter().enumerate() {
            let values = design.dimensions.iter().map(|each| each.value(each.step_of[point]));
            grid.push(values, columns.iter().map(|column| &column[index]));
        }
        text += &grid.aligned("  ");
    }
    let subjects = points.iter().flat_map(|&point| {
        let all = distributions(&design.points[point]);
        let views = all.iter().filter_map(|subjects| prominent(subjects, 1).first().copied());
        let name =
            |view: &DistributionView| format!("{}, {}", view.name(wording), design.point(point));
        Vec::from_iter(views.map(|view| (name(view), view.three())))
    });
    let mut subjects = subjects.peekable();
    if subjects.peek().is_some() {
        text += &percentiles(subjects, story.first());
    }
    let estimands: usize = story.tracked.iter().map(|tracked| tracked.estimands).sum();
    if points.len() < design.points.len() || tracks.len() < estimands {
        let _ = writeln!(
            text,
            "  ({}, and {} of {} at each; the rest is in the CSV)",
            counted(points.len(), "point"),
            tracks.len(),
            counted(estimands, "estimate")
        );
    }
    text
}

/// Pads `numbers` so that, set flush right, their decimal points line up.
fn align_decimal_points(numbers: impl Iterator<Item = String>) -> Vec<String> {
    let numbers = Vec::from_iter(numbers);
    let tail = |number: &String| number.find('.').map_or(0, |point| number.len() - point);
    let longest = numbers.iter().map(tail).max().unwrap_or(0);
    numbers.iter().map(|number| number.clone() + &" ".repeat(longest - tail(number))).collect()
}
