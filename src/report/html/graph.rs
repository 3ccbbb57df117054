//! Who beats whom.

use std::f64::consts::TAU;

use maud::{Markup, html};

use super::plot::{self, COLOURS, INK, WIDTH, at, segment, text};
use crate::report::view::MetricView;

const MOST_RIVALS: usize = 20;
const RADIUS: f64 = 104.0;
const CENTRE: (f64, f64) = (WIDTH / 2.0, RADIUS + 28.0);

pub fn figure(matrix: MetricView) -> Markup {
    let names = &matrix.group.labels.subjects;
    let size = names.len().min(MOST_RIVALS);
    let direction = |rival: usize| (TAU * rival as f64 / size as f64).sin_cos();
    let spot = |rival: usize, radius: f64| {
        (CENTRE.0 + radius * direction(rival).0, CENTRE.1 - radius * direction(rival).1)
    };
    let drawing = html! {
        @for (rival, other) in (0..size).flat_map(|rival| (0..size).map(move |other| (rival, other))) {
            @if let Some(edge) = edge(matrix, rival, other) {
                (arrow(spot(rival, RADIUS), spot(other, RADIUS), (0.8 + 5.0 * edge) * (7.0 / size as f64).min(1.0)))
            }
        }
        @for rival in 0..size {
            @let ((x, y), across) = (spot(rival, RADIUS), direction(rival).0);
            @let anchor = if across > 0.1 { "start" } else if across < -0.1 { "end" } else { "middle" };
            @let (label_x, label_y) = spot(rival, RADIUS + if anchor == "middle" { 18.0 } else { 11.0 });
            circle cx=(at(x)) cy=(at(y)) r="5" fill=(INK) {}
            (text(label_x, label_y, anchor, &plot::label(&names[rival], if size > 12 { 4 } else { 10 })))
        }
    };
    let mut caption = format!(
        "An arrow runs from each {} to one that it beats more often than it loses to; a thicker arrow is a larger edge.",
        matrix.group.metric.subject
    );
    if matrix.cell(0, 1).is_some_and(|finding| finding.exact.is_none()) {
        caption += " Pairs whose intervals overlap have no arrow.";
    }
    if names.len() > size {
        caption += &format!(" The first {size} of {}; the rest is left to the CSV.", names.len());
    }
    plot::figure("Who beats whom.", &caption, 2.0 * CENTRE.1, drawing)
}

/// By how much `rival` beats `other`, where that is beyond doubt. Noise must not draw an arrow.
fn edge(matrix: MetricView, rival: usize, other: usize) -> Option<f64> {
    let (wins, losses) = (matrix.cell(rival, other)?, matrix.cell(other, rival)?);
    match wins.exact.zip(losses.exact) {
        Some((wins, losses)) => (wins > losses * (1.0 + 1e-11)).then_some(wins - losses),
        None => (wins.estimate.low > losses.estimate.high)
            .then_some(wins.estimate.value - losses.estimate.value),
    }
}

fn arrow(from: (f64, f64), to: (f64, f64), width: f64) -> Markup {
    let length = (to.0 - from.0).hypot(to.1 - from.1);
    let (along, across) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
    let back = |distance: f64, aside: f64| {
        (to.0 - along * distance - across * aside, to.1 - across * distance + along * aside)
    };
    // The head sits well short of the rival, where the heads of other arrows do not crowd it.
    let (tip, head) = (0.18 * length, 7.0 + 2.0 * width);
    let corners = [back(tip, 0.0), back(tip + head, head * 0.42), back(tip + head, -head * 0.42)];
    html! {
        (segment(from, back(tip + head - 1.0, 0.0), COLOURS[0], at(width)))
        (segment(back(tip + 1.0, 0.0), to, COLOURS[0], 0.5))
        polygon points=(corners.map(|(x, y)| format!("{},{}", at(x), at(y))).join(" ")) fill=(COLOURS[0]) {}
    }
}
