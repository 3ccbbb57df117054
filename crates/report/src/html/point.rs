//! The charts of one point.

use oddsworks_core::rows::Kind;
use oddsworks_core::study::Outcome;
use oddsworks_core::text::grouped;

use super::chart::bars::{self, Bar};
use super::chart::lines::{Curve, Guide, Lines, Mark};
use super::chart::{Scale, Spacing, spacings};
use super::figure::{Figure, left_out};
use super::{crossing, distribution, matrix};
use crate::crossing::Solved;
use crate::digits::Unit;
use crate::distribution::distributions;
use crate::range::RangeView;
use crate::view::{self, MetricView, RowView, evenly, sort_descending};
use crate::wording::{Wording, capitalised, meaning};

const MAX_BARS: usize = 60;
/// A list that is too long to draw whole shows this many of its highest and lowest rows.
const MAX_EXTREMES: usize = 20;
const MAX_LEADING_BARS: usize = 300;
/// Up to this many bars keep the order of their rows.
const MAX_BARS_UNSORTED: usize = 12;
const MAX_RANKS: usize = 100;

pub fn figures(outcome: &Outcome, wording: &Wording) -> Vec<Figure> {
    let metrics = view::metrics(outcome);
    let mut figures =
        Solved::of(outcome).map(|it| crossing::curves(it, wording)).unwrap_or_default();
    for &metric in &metrics {
        if metric.is_quantiles() {
            let rows = Vec::from_iter(metric.rows().filter(|row| row.leads()).take(MAX_BARS));
            let remark = left_out(rows.len(), metric.findings.len(), "row");
            figures.extend(bar_charts(&metric.group.name(), &rows, &remark, wording));
        }
        // Ranges are drawn on the bars of their chance, if it has any.
        if metric.is_ranges()
            && metrics.iter().all(|other| other.group.name() != metric.group.metric.name)
        {
            let rows = Vec::from_iter(metric.rows().take(MAX_BARS));
            let remark = left_out(rows.len(), metric.findings.len(), "row");
            figures.extend(bar_charts(&metric.group.name(), &rows, &remark, wording));
        }
        if metric.is_part() || metric.never_happened() && !metric.has_focus() {
            continue;
        }
        if metric.is_matrix() && metric.findings.len() > 1 {
            figures.extend(matrix::figures(metric, wording));
            let leading = Vec::from_iter(metric.rows().filter(|row| row.leads()));
            if (1..=MAX_BARS.min(metric.findings.len() - 1)).contains(&leading.len()) {
                let title = format!("{}: chosen rows", metric.group.metric.name);
                figures.extend(bar_charts(&title, &leading, "", wording));
            }
        } else if metric.findings.len() > 1 {
            figures.extend(list(metric, wording));
        }
    }
    // A metric with one row is a number in the answer. Several such can be compared.
    let lone = metrics.iter().filter(|metric| metric.findings.len() == 1 && !metric.is_part());
    let lone = lone.flat_map(|metric| metric.rows());
    let (chances, means): (Vec<_>, Vec<_>) = lone.partition(|row| row.finding.estimand.is_chance());
    let is_bare = figures.is_empty() && outcome.percentiles.is_empty();
    for (title, rows) in [("chances", chances), ("means", means)] {
        let is_wanted = rows.iter().any(|row| is_bare || row.finding.is_in_focus);
        if is_wanted || title == "chances" && rows.len() > 1 {
            figures.extend(bar_charts(title, &rows, "", wording));
        }
    }
    for subjects in distributions(outcome) {
        figures.extend(distribution::figures(&subjects, wording));
    }
    figures
}

fn list(metric: MetricView, wording: &Wording) -> Vec<Figure> {
    let all = metric.findings.len();
    let mut rows =
        metric.prominent(if all > MAX_BARS { MAX_EXTREMES } else { all }, MAX_LEADING_BARS);
    if rows.len() > MAX_BARS_UNSORTED {
        sort_descending(&mut rows);
    }
    let remark = match left_out(rows.len(), all, "row") {
        none if none.is_empty() => none,
        some => format!(" The highest and the lowest:{some}"),
    };
    let mut figures = bar_charts(&metric.group.metric.name, &rows, &remark, wording);
    if rows.len() < all {
        figures.extend(ranked(metric, wording));
    }
    figures
}

fn bar_charts(title: &str, rows: &[RowView], remark: &str, wording: &Wording) -> Vec<Figure> {
    let do_all_lead = rows.iter().all(|row| row.leads());
    let ranges = RangeView::all(rows[0].outcome);
    let bars = Vec::from_iter(rows.iter().map(|&row| Bar {
        heading: None,
        label: wording.label(row),
        finding: row.finding,
        stands_out: row.leads() && !do_all_lead,
        range: ranges.iter().copied().find(|range| range.is_of(row.finding)),
    }));
    let first = rows[0];
    let mut caption = String::new();
    if rows.iter().all(|row| std::ptr::eq(row.group, first.group)) {
        caption = format!("{}. ", capitalised(&meaning(first)));
    }
    let confidence = view::confidence(first.outcome);
    caption += &match bars[0].range {
        Some(_) => format!(
            "Brackets are the ranges in which the true chances lie, at {confidence} confidence.{remark}"
        ),
        None => format!("Thin lines are {confidence} intervals.{remark}"),
    };
    let spacings = spacings(rows.iter().map(|row| row.value()), Unit::of(first.finding));
    let figure = |&spacing: &Spacing| {
        let drawing = bars::draw(&bars, spacing, kind(first));
        Figure::new(format!("{title}{}", spacing.remark()), &caption, drawing)
    };
    // A long chart is not worth drawing twice, when its numbers are beside its bars.
    let max = if rows.len() > MAX_EXTREMES { 1 } else { spacings.len() };
    spacings.iter().take(max).map(figure).collect()
}

/// The kind of value that `row` holds, for the title of an axis.
pub fn kind(row: RowView) -> &'static str {
    match row.finding.estimand.kind {
        Kind::Mean(_) => "mean",
        Kind::Quantile { .. } => "quantile",
        _ => "chance",
    }
}

/// The shape of a list that is too long to name its rows.
fn ranked(metric: MetricView, wording: &Wording) -> Option<Figure> {
    let mut rows = Vec::from_iter(metric.rows());
    sort_descending(&mut rows);
    let mark = |rank: usize| {
        let name = format!("{}, at rank {}", wording.label(rows[rank]), grouped(rank as u64 + 1));
        Mark::of(rank as f64 + 1.0, &name, rows[rank].finding)
    };
    let marks = evenly(rows.len(), MAX_RANKS).into_iter().map(mark).collect();
    let lines = Lines {
        x: Scale::tight(&[1.0, rows.len() as f64]),
        x_title: "rank".into(),
        y_title: kind(rows[0]).into(),
        unit: Unit::of(rows[0].finding),
        series: vec![Curve { name: String::new(), marks, stands_out: false }],
        guide: metric.even_share().map(Guide::Level),
    };
    let spacing = *spacings(lines.values(), lines.unit).last()?;
    let title = format!("{}, from highest to lowest{}", metric.group.metric.name, spacing.remark());
    let even = if lines.guide.is_some() { " The dashed line is an even share." } else { "" };
    let caption = format!("Sorting spreads even equal rows by the width of their intervals.{even}");
    Some(Figure::new(title, caption, lines.draw(spacing)))
}
