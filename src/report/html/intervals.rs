//! Estimates with their interval bars, beside the exact marks.

use maud::{Markup, html};

use super::plot::{self, COLOURS, INK, Scale, WIDTH, dot, segment, text};
use crate::report::view::MetricView;
use crate::study::{Line, Verdict};
use crate::text::{counted, printable, rounded};

const MOST_ROWS: usize = 24;
const ROW: f64 = 17.0;
const TOP: f64 = 4.0;

/// On the scale of the values an interval is usually thinner than its dot, so a second panel shows
/// the same bars around the exact value.
pub fn figure(view: MetricView, confidence: &str) -> Markup {
    let all = view.lines;
    let mut lines: Vec<&Line> = all.iter().collect();
    lines.sort_by_key(|line| line.verdict != Verdict::Mismatch);
    lines.truncate(MOST_ROWS);

    let labels: Vec<String> = lines.iter().map(|line| row_label(view, line)).collect();
    let (left, bottom) = (plot::text_width(&labels) + 10.0, TOP + ROW * lines.len() as f64);
    let checked = lines.iter().all(|line| line.exact.is_some());
    let split = if checked { left.midpoint(WIDTH) } else { WIDTH };
    let ends = |line: &&Line| {
        [line.estimate.low, line.estimate.high, line.estimate.value, line.exact.unwrap_or(0.0)]
    };
    let values =
        Scale::linear(lines.iter().flat_map(ends).chain([0.0]), 4.0).over(left, split - 30.0);
    let errors =
        lines.iter().flat_map(|line| ends(line).map(|end| end - line.exact.unwrap_or(0.0)));
    let errors = Scale::linear(errors.flat_map(|error| [error, -error]), 2.0)
        .over(split + 14.0, WIDTH - 26.0);

    let metric = &*all[0].quantity.metric;
    let drawing = html! {
        (values.horizontal_axis(TOP, bottom, if all[0].quantity.is_chance() { "chance" } else { "mean" }))
        @if checked { (errors.horizontal_axis(TOP, bottom, "estimate − exact")) }
        @for (index, (line, label)) in lines.iter().zip(&labels).enumerate() {
            @let y = TOP + ROW * (index as f64 + 0.5);
            g {
                title { (printable(&line.label())) ": " (rounded(line.estimate.value, 8)) ", " (line.verdict.word()) }
                (text(left - 10.0, y, "end", label))
                (bar(line, &values, 0.0, y))
                @if let Some(exact) = line.exact.filter(|_| checked) { (bar(line, &errors, exact, y)) }
            }
        }
    };
    let mut caption = format!(
        "The {}. Dots are estimates and bars their {confidence} intervals.",
        view.group.metric.meaning
    );
    if checked {
        caption += " Black ticks are the exact values; some bars should miss theirs.";
    }
    if all.len() > lines.len() {
        caption += &format!(" Left to the CSV: {}.", counted(all.len() - lines.len(), "more row"));
    }
    plot::figure(&format!("{metric}: estimates."), &caption, bottom + 41.0, drawing)
}

pub fn row_label(view: MetricView, line: &Line) -> String {
    let quantity = &line.quantity;
    let flag = if line.verdict == Verdict::Mismatch { "✗ " } else { "" };
    let relation = view.group.metric.relation;
    match (&*quantity.subject, &*quantity.target) {
        ("", "") => format!("{flag}{}", quantity.metric),
        (name, "") | ("", name) => format!("{flag}{}", plot::label(name, 14)),
        (subject, target) => {
            format!("{flag}{} {relation} {}", plot::label(subject, 7), plot::label(target, 7))
        }
    }
}

fn bar(line: &Line, scale: &Scale, origin: f64, y: f64) -> Markup {
    let colour = COLOURS[usize::from(line.verdict == Verdict::Mismatch)];
    let x = |value: f64| scale.place(value - origin);
    html! {
        @if let Some(exact) = line.exact { (segment((x(exact), y - 6.5), (x(exact), y + 6.5), INK, 1.2)) }
        (segment((x(line.estimate.low), y), (x(line.estimate.high), y), colour, 2.0))
        (dot((x(line.estimate.value), y), colour))
    }
}
