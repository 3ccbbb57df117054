//! The audit: a badge, and its evidence folded away unless it fails.

use maud::{Markup, html};
use oddsworks_core::study::{Outcome, Verdict};
use oddsworks_core::text::{grouped, printable};

use super::chart::residuals::{self, Residual};
use super::figure::{Figure, Gallery, Text, left_out};
use crate::digits::{interval, to_precision};
use crate::story::Story;
use crate::verdict::{Summary, verdict};
use crate::view::{self, RowView};

const MAX_ROWS: usize = 24;

pub fn summary(points: &[Outcome]) -> Summary {
    verdict(&Vec::from_iter(points))
}

/// The CSS class of the badge. A missed target deserves as much attention as an unchecked row.
pub fn class(summary: &Summary) -> &'static str {
    if summary.capped && summary.verdict == Verdict::Ok {
        "unchecked"
    } else {
        summary.verdict.word()
    }
}

pub fn badge(summary: &Summary) -> Markup {
    let sign = match summary.verdict {
        Verdict::Ok => "✓",
        Verdict::Mismatch => "✗",
        _ => "–",
    };
    html! {
        span.badge.(class(summary)) title=(summary.detail) {
            (sign) " " (summary.verdict.word()) @if summary.capped { ", short of target" }
        }
    }
}

/// A row, with the point of the sweep that it is at.
#[derive(Clone, Copy)]
struct Placed<'a> {
    point: usize,
    row: RowView<'a>,
}

pub fn details(story: &Story, summary: &Summary, gallery: &mut Gallery) -> Markup {
    let all = story.design.points.iter().enumerate().flat_map(|(point, outcome)| {
        let rows = view::metrics(outcome).into_iter().flat_map(|metric| metric.rows());
        rows.map(move |row| Placed { point, row })
    });
    let count = all.clone().count();
    let shown = sample(all.clone());
    let label = |Placed { point, row }: Placed| match story.wording.full_label(row) {
        label if story.is_sweep() => format!("{label}, {}", story.design.point(point)),
        label => label,
    };
    let residuals = shown.iter().filter_map(|&each| Residual::of(label(each), each.row.finding));
    let residuals = Vec::from_iter(residuals);
    let figure = (!residuals.is_empty()).then(|| {
        let checked = all.filter_map(|each| Some((each.row.finding.estimate, each.row.finding.exact?)));
        let held = checked.clone().filter(|(estimate, exact)| (estimate.low..=estimate.high).contains(exact));
        let caption = format!(
            "Each estimate and its {} interval, minus the exact value. Some should miss it: here {} of {} cover it.",
            view::confidence(story.first()),
            grouped(held.count() as u64),
            grouped(checked.count() as u64)
        );
        Figure::new("estimates against exact values", caption, residuals::draw(&residuals))
    });
    let markup = html! {
        table.numbers {
            tr { th {} th { "estimate" } th { "interval" } th { "exact" } }
            @for &each in &shown {
                @let finding = each.row.finding;
                @let precise = |value| to_precision(value, finding.estimate.half_width());
                tr class=[(finding.verdict == Verdict::Mismatch).then_some("mismatch")] {
                    th { (printable(&label(each))) }
                    td { (precise(finding.estimate.value)) }
                    td { (interval(finding.estimate)) }
                    td { (finding.spell_exact(precise).unwrap_or("–".into())) }
                }
            }
        }
        @if shown.len() < count { p.note { (left_out(shown.len(), count, "row")) } }
    };
    let table = Text { markup, height: 20.0 * shown.len() as f64 };
    html! {
        details.audit open[summary.verdict == Verdict::Mismatch] {
            summary { "Audit: " (summary.detail) }
            (gallery.lay_out(table, figure))
        }
    }
}

/// Picks mismatches, rows in focus, and then an even spread of the others, checked ones if there
/// are any.
fn sample<'a>(all: impl Iterator<Item = Placed<'a>> + Clone) -> Vec<Placed<'a>> {
    let has_checked = all.clone().any(|each| each.row.finding.exact.is_some());
    let is_short = all.clone().count() <= MAX_ROWS;
    let rank = |each: &Placed| match each.row.finding {
        finding if finding.verdict == Verdict::Mismatch => 0,
        finding if finding.is_in_focus => 1,
        _ if is_short => 2,
        finding if finding.hits == Some(0) || has_checked && finding.exact.is_none() => 3,
        _ => 2,
    };
    let mut shown = Vec::new();
    for wanted in 0..=3 {
        let those = all.clone().filter(|each| rank(each) == wanted);
        let chosen = view::evenly(those.clone().count(), MAX_ROWS - shown.len());
        let those = those.enumerate().filter(|(index, _)| chosen.binary_search(index).is_ok());
        shown.extend(those.map(|(_, each)| each));
    }
    shown
}
