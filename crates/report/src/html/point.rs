//! The charts of one point.

use oddsworks_core::rows::Kind;

use super::chart::intervals::{Interval, Intervals};
use super::chart::{Mark, Spacing};
use super::figure::Figure;
use super::{MAX_CHARTS, distribution, matrix};
use crate::digits::Unit;
use crate::pick::{left_out, pick};
use crate::quantity::narrowed;
use crate::range::RangeView;
use crate::story::Story;
use crate::view::{self, MetricView, RowView};
use crate::wording::capitalised;

const MAX_BARS: usize = 30;
/// Up to this many bars keep the order of their rows.
const MAX_BARS_UNSORTED: usize = 12;
/// Only this many quantities are drawn, to pick the charts from.
const MAX_CANDIDATES: usize = 12;

/// One row makes no chart, so a row in `focus` is shown among its neighbours, or by its distribution.
pub fn figures(story: &Story) -> Vec<Figure> {
    let all = view::metrics(story.first());
    let focused = all.iter().flat_map(|metric| metric.rows()).filter(|row| row.is_focused());
    let focused =
        Vec::from_iter(focused.map(|row| (&row.group.metric.name, &row.finding.estimand.subject)));
    let is_asked = |row: RowView| {
        row.is_focused()
            || row.finding.estimand.is_quantile()
                && focused.contains(&(&row.group.metric.name, &row.finding.estimand.subject))
    };
    let mut metrics = narrowed(all.clone(), |metric| metric.rows().any(is_asked));
    // Ranges are drawn on the bars of their chance, if it has any.
    let has_chance =
        |ranges: &MetricView| all.iter().any(|it| it.key()[0] == ranges.group.metric.name);
    metrics.retain(|it| {
        it.findings.len() > 1 && !it.never_happened() && !(it.is_ranges() && has_chance(it))
    });

    // A distribution says most that the table cannot.
    let drawn = pick(metrics, MAX_CANDIDATES, |metric| metric.is_quantiles()).into_iter();
    let drawn =
        drawn.flat_map(|metric| of_metric(story, metric).into_iter().map(move |it| (metric, it)));
    let shown = pick(drawn, MAX_CHARTS, |(metric, _)| metric.is_quantiles());
    shown.into_iter().map(|(_, figure)| figure).collect()
}

fn of_metric(story: &Story, metric: MetricView) -> Vec<Figure> {
    match metric {
        _ if metric.is_quantiles() => Vec::from_iter(distribution::figure(metric, &story.wording)),
        _ if metric.is_matrix() => matrix::figures(metric, &story.wording),
        _ => Vec::from_iter(bars(story, metric)),
    }
}

fn bars(story: &Story, metric: MetricView) -> Option<Figure> {
    // The values of a distribution may run on far past any trial.
    let is_drawn = |row: &RowView| row.has_estimate() && (row.value() > 0.0 || !metric.is_part());
    let mut rows = Vec::from_iter(metric.rows().filter(is_drawn));
    let all = metric.rows().count();
    if all > MAX_BARS_UNSORTED && !metric.is_part() {
        rows.sort_by(|a, b| b.value().total_cmp(&a.value()));
    }
    let rows = pick(rows, MAX_BARS, |row| row.leads());
    let do_all_lead = rows.iter().all(|row| row.leads());
    let ranges = RangeView::all(metric.outcome);
    let bars = Vec::from_iter(rows.iter().map(|&row| Interval {
        mark: Mark::of(story.wording.label(row), row),
        stands_out: row.leads() && !do_all_lead,
        range: ranges.iter().find(|range| range.is_of(row.finding)).map(|range| range.ends()),
    }));
    let confidence = view::confidence(metric.outcome);
    let lines = match bars.get(1)?.range {
        Some(_) => format!(
            "Brackets are the ranges in which the true chances lie, at {confidence} confidence."
        ),
        None => format!("Thin lines are {confidence} intervals."),
    };
    let spacing = Spacing::of(rows.iter().map(|row| row.value()));
    let chart = Intervals {
        rows: bars,
        axis_title: kind(rows[0]).into(),
        spacing,
        unit: Unit::of(rows[0].finding),
        has_bars: spacing == Spacing::Linear,
        guide: None,
    };
    let meaning = capitalised(&story.wording.meaning(metric));
    let caption = format!("{meaning}. {lines}{}", left_out(rows.len(), all, "row"));
    Some(Figure::new(story.wording.title(metric) + spacing.remark(), caption, chart.draw()))
}

/// The kind of value that `row` holds, for the title of an axis.
pub fn kind(row: RowView) -> &'static str {
    match row.finding.estimand.kind {
        Kind::Mean(_) => "mean",
        Kind::Quantile { .. } => "quantile",
        _ => "chance",
    }
}
