//! The charts of chances by subject and target.

use oddsworks_core::rows::{Group, Shape};

use super::chart::Mark;
use super::chart::graph::{self, Arrow};
use super::chart::heat_map::{Cell, ColourKey, Gradient, HeatMap, Names};
use super::figure::Figure;
use crate::answer::Contests;
use crate::digits::{Unit, brief};
use crate::pick::{left_out, pick};
use crate::view::{MetricView, RowView};
use crate::wording::{Wording, capitalised};

const MAX_PER_SIDE: usize = 30;
const MAX_RIVALS: usize = 12;

pub fn figures(matrix: MetricView, wording: &Wording) -> Vec<Figure> {
    let graph = matrix.is_duels().then(|| who_beats_whom(matrix, wording));
    graph.into_iter().chain([heat_map(matrix, wording)]).collect()
}

/// Up to `max` subjects, with those that have a leading row.
fn subjects(matrix: MetricView, max: usize) -> Vec<usize> {
    let labels = &matrix.group.labels;
    let rows = |subject| (0..labels.targets.len()).filter_map(move |at| matrix.cell(subject, at));
    pick(0..labels.subjects.len(), max, |&subject| rows(subject).any(RowView::leads))
}

fn heat_map(matrix: MetricView, wording: &Wording) -> Figure {
    let Group { metric, labels, .. } = matrix.group;
    let subjects = subjects(matrix, MAX_PER_SIDE);
    let targets = match labels.shape {
        Shape::Grid => pick(0..labels.targets.len(), MAX_PER_SIDE, |&target| {
            subjects.iter().filter_map(|&it| matrix.cell(it, target)).any(RowView::is_focused)
        }),
        _ => subjects.clone(),
    };
    let unit = Unit::of(&matrix.findings[0]);
    let centre = matrix.even_share().or(matrix.is_derivatives().then_some(0.0));
    let gradient = Gradient::over(matrix.rows().map(RowView::value), centre, unit);
    let are_all_focused = matrix.rows().all(RowView::is_focused);
    let mut cells = Vec::new();
    for (row, &subject) in subjects.iter().enumerate() {
        cells.extend(targets.iter().enumerate().filter_map(|(column, &target)| {
            let own = matrix.cell(subject, target)?;
            // With ties, both rivals can win under half of the time.
            let shade = match matrix.is_duels() {
                true => 2.0 * (own.value() - matrix.cell(target, subject)?.value()),
                false => gradient.shade(own.value()),
            };
            let stands_out = own.is_focused() && !are_all_focused;
            Some(Cell { row, column, mark: Mark::of(wording.label(own), own), shade, stands_out })
        }));
    }
    let key = match matrix.is_duels() {
        true => ColourKey {
            title: "chance of winning minus chance of losing".into(),
            from: -1.0,
            ticks: ["≤ −50%", "−25%", "0", "25%", "≥ 50%"].map(String::from).into(),
        },
        false => gradient.key(if matrix.is_derivatives() { "derivative" } else { "chance" }),
    };
    let target = |&target: &usize| match labels.shape {
        Shape::Grid => labels.targets[target].to_string(),
        _ => wording.subject(&labels.targets[target]),
    };
    let map = HeatMap {
        rows: Names {
            title: metric.subject.clone(),
            names: subjects.iter().map(|&at| wording.subject(&labels.subjects[at])).collect(),
        },
        columns: Names {
            title: metric.target.clone(),
            names: targets.iter().map(target).collect(),
        },
        cells,
        unit,
        key,
    };
    let scale = if matrix.is_derivatives() { "in points for each point" } else { "in percent" };
    let even =
        matrix.even_share().map(|even| format!(" An even share is {}.", unit.rounded(even, 3)));
    let caption = format!(
        "{}, {scale}.{}{}",
        capitalised(&wording.meaning(matrix)),
        even.unwrap_or_default(),
        left_out(map.cells.len(), matrix.findings.len(), "cell")
    );
    Figure::new(format!("{}: heat map", metric.name), caption, map.draw())
}

fn who_beats_whom(matrix: MetricView, wording: &Wording) -> Figure {
    let names = &matrix.group.labels.subjects;
    let rivals = subjects(matrix, MAX_RIVALS);
    let contests = Contests::of(matrix, 1);
    let pairs = (0..rivals.len()).flat_map(|from| (0..rivals.len()).map(move |to| [from, to]));
    let arrows = pairs.filter_map(|[from, to]| {
        let edge = contests.edge(rivals[from], rivals[to])?;
        let [won, lost] = [edge.wins, edge.losses].map(|row| brief(row.finding));
        let hover = format!("{}: {won}, against {lost}", wording.label(edge.wins));
        Some(Arrow { from, to, weight: edge.size, number: won, hover })
    });
    let labels = Vec::from_iter(rivals.iter().map(|&rival| wording.subject(&names[rival])));
    let basis = match matrix.findings[0].exact {
        Some(_) => "The exact values decide.",
        None => "Pairs that are too close to tell have no arrow.",
    };
    let caption = format!(
        "An arrow runs from each {} to one that it beats more often than it loses to; a thicker arrow is a larger edge. {basis}{}",
        matrix.group.metric.subject,
        left_out(rivals.len(), names.len(), "rival")
    );
    Figure::new("who beats whom", caption, graph::draw(&labels, &Vec::from_iter(arrows)))
}
