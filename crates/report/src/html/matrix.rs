//! The charts of chances by subject and target.

use std::sync::Arc;

use oddsworks_core::rows::{Group, Shape};

use super::chart::graph::{self, Arrow};
use super::chart::heat_map::{Cell, ColourKey, HeatMap, Names};
use super::figure::{Figure, left_out};
use crate::answer::Contests;
use crate::digits::{Unit, supported};
use crate::view::{MetricView, RowView, evenly_with};
use crate::wording::{Wording, capitalised};

const MAX_PER_SIDE: usize = 40;
const MAX_RIVALS: usize = 20;

pub fn figures(matrix: MetricView, wording: &Wording) -> Vec<Figure> {
    let mut figures = vec![heat_map(matrix, wording)];
    if matrix.is_contests() && matrix.group.labels.subjects.len() > 2 {
        figures.push(who_beats_whom(matrix, wording));
    }
    figures
}

/// Picks up to about `max` subjects, and those that have a leading row.
fn subjects(matrix: MetricView, max: usize) -> Vec<usize> {
    let labels = &matrix.group.labels;
    let rows = |subject| (0..labels.targets.len()).filter_map(move |at| matrix.cell(subject, at));
    let is_general = matrix.rows().all(RowView::leads);
    evenly_with(labels.subjects.len(), max, |subject| {
        !is_general && rows(subject).any(RowView::leads)
    })
}

fn heat_map(matrix: MetricView, wording: &Wording) -> Figure {
    let Group { metric, labels, .. } = matrix.group;
    let subjects = subjects(matrix, MAX_PER_SIDE);
    let in_focus = matrix.findings.iter().filter(|finding| finding.is_in_focus).count();
    let is_pointed =
        |row: RowView| row.finding.is_in_focus && 2 * in_focus <= matrix.findings.len();
    let targets = match labels.shape {
        Shape::Grid => evenly_with(labels.targets.len(), MAX_PER_SIDE, |target| {
            let mut rows = subjects.iter().filter_map(|&subject| matrix.cell(subject, target));
            in_focus < labels.targets.len() && rows.any(is_pointed)
        }),
        _ => subjects.clone(),
    };
    let shading = Shading::of(matrix);
    let cells = subjects.iter().enumerate().flat_map(|(row, &subject)| {
        let shading = &shading;
        targets.iter().enumerate().filter_map(move |(column, &target)| {
            let own = matrix.cell(subject, target)?;
            Some(Cell {
                row,
                column,
                name: wording.label(own),
                finding: own.finding,
                shade: shading.shade(own, || matrix.cell(target, subject)),
                stands_out: is_pointed(own),
            })
        })
    });
    let target = |name: &Arc<str>| match labels.shape {
        Shape::Grid => name.to_string(),
        _ => wording.subject(name),
    };
    let map = HeatMap {
        rows: Names {
            title: metric.subject.clone(),
            names: subjects.iter().map(|&at| wording.subject(&labels.subjects[at])).collect(),
        },
        columns: Names {
            title: metric.target.clone(),
            names: targets.iter().map(|&at| target(&labels.targets[at])).collect(),
        },
        cells: cells.collect(),
        key: shading.key(),
    };
    let mut caption = match matrix.is_derivatives() {
        true => format!("The {}, in points for each point.", metric.meaning),
        false => capitalised(&format!("the {}, in percent.", metric.meaning)),
    };
    if let Shading::Share(even) = shading {
        caption += &format!(" An even share is {}.", Unit::Percent.rounded(even, 3));
    }
    caption += &left_out(map.cells.len(), matrix.findings.len(), "cell");
    Figure::new(format!("{}: heat map", metric.name), caption, map.draw())
}

enum Shading {
    /// Shades by wins minus losses, since with ties both can be under a half.
    Edge,
    /// Shades by the ratio to this even share.
    Share(f64),
    /// Shades from 0 to this value.
    UpTo(f64),
    /// Shades as far as this on both sides of 0.
    Signed(f64),
}

impl Shading {
    fn of(matrix: MetricView) -> Self {
        match matrix.even_share() {
            _ if matrix.is_contests() => Self::Edge,
            _ if matrix.is_derivatives() => {
                Self::Signed(matrix.rows().map(|row| row.value().abs()).fold(1e-9, f64::max))
            }
            Some(even) => Self::Share(even),
            None => Self::UpTo(matrix.rows().map(RowView::value).fold(1e-9, f64::max)),
        }
    }

    fn shade<'a>(&self, row: RowView, reverse: impl Fn() -> Option<RowView<'a>>) -> f64 {
        match self {
            Self::Edge => 2.0 * (row.value() - reverse().map_or(0.0, RowView::value)),
            Self::Share(even) => (row.value() / even).log2() / 2.0,
            Self::UpTo(max) | Self::Signed(max) => row.value() / max,
        }
    }

    fn key(&self) -> ColourKey {
        let about_zero = |title: &str, ticks: [&str; 5]| ColourKey {
            title: title.into(),
            from: -1.0,
            ticks: ticks.map(String::from).into(),
        };
        match self {
            Self::Edge => about_zero(
                "chance of winning minus chance of losing",
                ["≤ −50%", "−25%", "0", "25%", "≥ 50%"],
            ),
            Self::Share(_) => about_zero("times an even share", ["≤ ¼", "½", "1", "2", "≥ 4"]),
            Self::Signed(max) => {
                let ticks = [-max, 0.0, *max].map(|tick| Unit::Plain.rounded(tick, 2));
                ColourKey { title: "derivative".into(), from: -1.0, ticks: ticks.into() }
            }
            Self::UpTo(max) => {
                let ticks = [0.0, 0.5, 1.0].map(|share| Unit::Percent.rounded(share * max, 2));
                ColourKey { title: "chance".into(), from: 0.0, ticks: ticks.into() }
            }
        }
    }
}

fn who_beats_whom(matrix: MetricView, wording: &Wording) -> Figure {
    let names = &matrix.group.labels.subjects;
    let rivals =
        subjects(matrix, if names.len() > MAX_RIVALS { MAX_RIVALS / 2 } else { MAX_RIVALS });
    let contests = Contests::of(matrix, 1);
    let pairs = (0..rivals.len()).flat_map(|from| (0..rivals.len()).map(move |to| [from, to]));
    let arrows = pairs.filter_map(|[from, to]| {
        let edge = contests.edge(rivals[from], rivals[to])?;
        let [won, lost] = [edge.wins, edge.losses].map(|row| supported(row.finding));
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
