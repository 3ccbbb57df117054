//! A matrix of chances in colour: orange below even, blue above.

use maud::{Markup, html};

use super::plot::{self, WIDTH, at, text, upright_text};
use crate::contract::{Group, Shape};
use crate::report::view::{MetricView, evenly};

const MOST_CELLS_A_SIDE: usize = 48;
const LEAST_CELL_WITH_NUMBER: f64 = 26.0;
const LABEL_PITCH: f64 = 15.0;

pub fn figure(matrix: MetricView) -> Markup {
    let Group { metric, labels, .. } = matrix.group;
    let subjects = evenly(labels.subjects.len(), MOST_CELLS_A_SIDE);
    let targets = evenly(labels.targets.len(), MOST_CELLS_A_SIDE);
    let rows = Vec::from_iter(subjects.iter().map(|&at| plot::label(&labels.subjects[at], 10)));
    let columns = Vec::from_iter(targets.iter().map(|&at| plot::label(&labels.targets[at], 10)));
    let left = 26.0 + plot::text_width(&rows);
    let cell = ((WIDTH - left - 8.0) / rows.len().max(columns.len()) as f64).min(56.0);
    let upright = plot::text_width(&columns) > cell.max(LABEL_PITCH);
    let top = 24.0 + if upright { plot::text_width(&columns) } else { 14.0 };
    let side = cell * rows.len() as f64;
    let stride = (LABEL_PITCH / cell).ceil() as usize;
    let centre = |index: usize| cell * (index as f64 + 0.5);

    let head_to_head = labels.shape == Shape::Contests;
    let drawing = html! {
        (text(left + cell * columns.len() as f64 / 2.0, 8.0, "middle", metric.target))
        (upright_text(9.0, top + side / 2.0, "middle", metric.subject))
        @for index in (0..rows.len()).step_by(stride) { (text(left - 5.0, top + centre(index), "end", &rows[index])) }
        @for index in (0..columns.len()).step_by(stride) {
            @if upright { (upright_text(left + centre(index), top - 4.0, "start", &columns[index])) }
            @else { (text(left + centre(index), top - 10.0, "middle", &columns[index])) }
        }
        g shape-rendering="crispEdges" {
            @for (row, &subject) in subjects.iter().enumerate() {
                @for (column, &target) in targets.iter().enumerate() {
                    @if let Some(finding) = matrix.cell(subject, target) {
                        @let (x, y) = (left + centre(column), top + centre(row));
                        (square(x - cell / 2.0, y - cell / 2.0, cell, cell, lean(matrix, subject, target)))
                        @if cell >= LEAST_CELL_WITH_NUMBER { (text(x, y, "middle", &number(finding.estimate.value, cell))) }
                    }
                }
            }
            (legend(head_to_head, top + side + 14.0))
        }
    };
    let mut caption = format!("The estimated {}.", metric.meaning);
    if !head_to_head {
        caption += &format!(" An even share is 1/{}.", labels.targets.len());
    }
    if subjects.len() * targets.len() < labels.subjects.len() * labels.targets.len() {
        caption += &format!(
            " {} rows and {} columns, evenly spread; the rest is left to the CSV.",
            rows.len(),
            columns.len()
        );
    }
    plot::figure(&format!("{}: heat map.", metric.name), &caption, top + side + 62.0, drawing)
}

/// From -1 to 1. Rivals go by wins less losses, since with ties both can be under a half.
fn lean(matrix: MetricView, subject: usize, target: usize) -> f64 {
    let chance = |subject, target| {
        matrix.cell(subject, target).map_or(0.0, |finding| finding.estimate.value)
    };
    let labels = &matrix.group.labels;
    if labels.shape == Shape::Contests {
        2.0 * (chance(subject, target) - chance(target, subject))
    } else {
        (chance(subject, target) * labels.targets.len() as f64).log2() / 2.0
    }
}

fn number(chance: f64, cell: f64) -> String {
    let digits = if cell >= 48.0 { format!("{chance:.3}") } else { format!("{chance:.2}") };
    if cell >= 48.0 { digits } else { digits.replace("1.00", "1").trim_start_matches('0').into() }
}

fn square(x: f64, y: f64, width: f64, height: f64, lean: f64) -> Markup {
    // Both ends stay light enough for black text.
    let end = if lean < 0.0 { [232.0, 134.0, 48.0] } else { [66.0, 146.0, 206.0] };
    let [red, green, blue] =
        end.map(|full: f64| (245.0 + (full - 245.0) * lean.abs().min(1.0)) as u8);
    let (right, bottom) = (at(x + width), at(y + height));
    html! { rect x=(at(x)) y=(at(y)) width=(at(right - at(x))) height=(at(bottom - at(y))) fill=(format!("#{red:02x}{green:02x}{blue:02x}")) {} }
}

fn legend(head_to_head: bool, top: f64) -> Markup {
    const STEPS: usize = 21;
    const STEP: f64 = 12.0;
    let left = (WIDTH - STEPS as f64 * STEP) / 2.0;
    let (ticks, title) = if head_to_head {
        (["≤ −0.5", "−0.25", "0", "0.25", "≥ 0.5"], "chance of winning less chance of losing")
    } else {
        (["≤ ¼", "½", "1", "2", "≥ 4"], "times an even share")
    };
    html! {
        @for step in 0..STEPS { (square(left + step as f64 * STEP, top, STEP, 9.0, step as f64 / 10.0 - 1.0)) }
        @for (index, tick) in ticks.iter().enumerate() { (text(left + STEP * (0.5 + 5.0 * index as f64), top + 19.0, "middle", tick)) }
        (text(WIDTH / 2.0, top + 36.0, "middle", title))
    }
}
