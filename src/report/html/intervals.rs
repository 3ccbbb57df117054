//! Estimates with their interval bars, beside the exact marks.

use maud::{Markup, html};

use super::plot::{self, COLOURS, INK, Scale, WIDTH, dot, segment, text};
use crate::report::view::MetricView;
use crate::study::{Finding, Verdict};
use crate::text::{counted, printable, rounded};

const MOST_ROWS: usize = 24;
const ROW: f64 = 17.0;
const TOP: f64 = 4.0;

/// On the scale of the values an interval is usually thinner than its dot, so a second panel shows
/// the same bars around the exact value.
pub fn figure(view: MetricView, confidence: &str) -> Markup {
    let all = view.findings;
    let is_mismatch = |finding: &&Finding| finding.verdict == Verdict::Mismatch;
    let mut findings = Vec::from_iter(all.iter().filter(is_mismatch));
    findings.extend(view.extremes(MOST_ROWS).into_iter().filter(|finding| !is_mismatch(finding)));
    findings.truncate(MOST_ROWS);

    let labels: Vec<String> = findings.iter().map(|finding| row_label(view, finding)).collect();
    let (left, bottom) = (plot::text_width(&labels) + 10.0, TOP + ROW * findings.len() as f64);
    let checked = findings.iter().all(|finding| finding.exact.is_some());
    let split = if checked { left.midpoint(WIDTH) } else { WIDTH };
    let ends = |finding: &&Finding| {
        [
            finding.estimate.low,
            finding.estimate.high,
            finding.estimate.value,
            finding.exact.unwrap_or(0.0),
        ]
    };
    let values =
        Scale::linear(findings.iter().flat_map(ends).chain([0.0]), 4.0).over(left, split - 30.0);
    let errors = findings
        .iter()
        .flat_map(|finding| ends(finding).map(|end| end - finding.exact.unwrap_or(0.0)));
    let errors = Scale::linear(errors.flat_map(|error| [error, -error]), 2.0)
        .over(split + 14.0, WIDTH - 26.0);

    let metric = &*all[0].quantity.metric;
    let drawing = html! {
        (values.horizontal_axis(TOP, bottom, if all[0].quantity.is_chance() { "chance" } else { "mean" }))
        @if checked { (errors.horizontal_axis(TOP, bottom, "estimate − exact")) }
        @for (index, (finding, label)) in findings.iter().zip(&labels).enumerate() {
            @let y = TOP + ROW * (index as f64 + 0.5);
            g {
                title { (printable(&finding.label())) ": " (rounded(finding.estimate.value, 8)) ", " (finding.verdict.word()) }
                (text(left - 10.0, y, "end", label))
                (bar(finding, &values, 0.0, y))
                @if let Some(exact) = finding.exact.filter(|_| checked) { (bar(finding, &errors, exact, y)) }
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
    if all.len() > findings.len() {
        caption += &format!(
            " The highest and the lowest. Left to the CSV: {}.",
            counted(all.len() - findings.len(), "more row")
        );
    }
    plot::figure(&format!("{metric}: estimates."), &caption, bottom + 41.0, drawing)
}

pub fn row_label(view: MetricView, finding: &Finding) -> String {
    let quantity = &finding.quantity;
    let flag = if finding.verdict == Verdict::Mismatch { "✗ " } else { "" };
    let relation = view.group.metric.relation;
    match (&*quantity.subject, &*quantity.target) {
        ("", "") => format!("{flag}{}", quantity.metric),
        (name, "") | ("", name) => format!("{flag}{}", plot::label(name, 14)),
        (subject, target) => {
            format!("{flag}{} {relation} {}", plot::label(subject, 7), plot::label(target, 7))
        }
    }
}

fn bar(finding: &Finding, scale: &Scale, origin: f64, y: f64) -> Markup {
    let colour = COLOURS[usize::from(finding.verdict == Verdict::Mismatch)];
    let x = |value: f64| scale.place(value - origin);
    html! {
        @if let Some(exact) = finding.exact { (segment((x(exact), y - 6.5), (x(exact), y + 6.5), INK, 1.2)) }
        (segment((x(finding.estimate.low), y), (x(finding.estimate.high), y), colour, 2.0))
        (dot((x(finding.estimate.value), y), colour))
    }
}
