//! A matrix of chances in colour: orange below even or fair, blue above.

use maud::{Markup, html};

use super::plot::{self, WIDTH, at, text, upright_text};
use crate::report::view::{Matrix, evenly};

const MOST_CELLS_A_SIDE: usize = 48;
const LEAST_CELL_WITH_NUMBER: f64 = 26.0;
const LABEL_PITCH: f64 = 15.0;

pub fn figure(matrix: &Matrix) -> Markup {
    let size = matrix.subjects.len();
    let shown = evenly(size, MOST_CELLS_A_SIDE);
    let labels = |names: &[&str]| {
        shown.iter().map(|&index| plot::label(names[index], 10)).collect::<Vec<_>>()
    };
    let (rows, columns) = (labels(&matrix.subjects), labels(&matrix.targets));
    let left = 26.0 + plot::text_width(&rows);
    let cell = ((WIDTH - left - 8.0) / shown.len() as f64).min(56.0);
    let upright = plot::text_width(&columns) > cell.max(LABEL_PITCH);
    let top = 24.0 + if upright { plot::text_width(&columns) } else { 14.0 };
    let (side, stride) = (cell * shown.len() as f64, (LABEL_PITCH / cell).ceil() as usize);
    let centre = |index: usize| cell * (index as f64 + 0.5);

    let [row_title, column_title, meaning] = matrix.meaning();
    let drawing = html! {
        (text(left + side / 2.0, 8.0, "middle", column_title))
        (upright_text(9.0, top + side / 2.0, "middle", row_title))
        @for index in (0..shown.len()).step_by(stride) {
            (text(left - 5.0, top + centre(index), "end", &rows[index]))
            @if upright { (upright_text(left + centre(index), top - 4.0, "start", &columns[index])) }
            @else { (text(left + centre(index), top - 10.0, "middle", &columns[index])) }
        }
        g shape-rendering="crispEdges" {
            @for (row, &subject) in shown.iter().enumerate() {
                @for (column, &target) in shown.iter().enumerate() {
                    @if let Some(line) = matrix.cell(subject, target) {
                        @let (x, y) = (left + centre(column), top + centre(row));
                        (square(x - cell / 2.0, y - cell / 2.0, cell, cell, lean(matrix, subject, target)))
                        @if cell >= LEAST_CELL_WITH_NUMBER { (text(x, y, "middle", &number(line.estimate.value, cell))) }
                    }
                }
            }
            (legend(matrix.head_to_head, top + side + 14.0))
        }
    };
    let mut caption = format!("The estimated {meaning}.");
    if !matrix.head_to_head {
        caption += &format!(" Fair is 1/{size}.");
    }
    if shown.len() < size {
        caption += &format!(
            " {} of {size} rows and columns, evenly spread; the rest is left to the CSV.",
            shown.len()
        );
    }
    plot::figure(&format!("{}: heat map.", matrix.metric), &caption, top + side + 62.0, drawing)
}

/// From -1 to 1. Dice go by wins less losses, since with ties both can be under a half.
fn lean(matrix: &Matrix, subject: usize, target: usize) -> f64 {
    let chance =
        |subject, target| matrix.cell(subject, target).map_or(0.0, |line| line.estimate.value);
    if matrix.head_to_head {
        2.0 * (chance(subject, target) - chance(target, subject))
    } else {
        (chance(subject, target) * matrix.subjects.len() as f64).log2() / 2.0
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
        (["≤ ¼", "½", "1", "2", "≥ 4"], "times the fair chance")
    };
    html! {
        @for step in 0..STEPS { (square(left + step as f64 * STEP, top, STEP, 9.0, step as f64 / 10.0 - 1.0)) }
        @for (index, tick) in ticks.iter().enumerate() { (text(left + STEP * (0.5 + 5.0 * index as f64), top + 19.0, "middle", tick)) }
        (text(WIDTH / 2.0, top + 36.0, "middle", title))
    }
}
