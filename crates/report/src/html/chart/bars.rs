//! A bar for each estimate, with its interval and its number.

use maud::html;
use oddsworks_core::study::Finding;

use super::frame::{BELOW_AXIS, horizontal_axis, overhang};
use super::scale::{Scale, Spacing};
use super::style::{BLUE, ORANGE, Style};
use super::svg::{self, Drawing, INK, WIDTH, segment, spot, text};
use crate::digits::{Unit, in_full, supported};
use crate::range::RangeView;

const ROW: f64 = 19.0;
const TOP: f64 = 2.0;
const MAX_LABEL_WIDTH: f64 = 190.0;

pub struct Bar<'a> {
    /// Neighbouring bars with the same heading are set under it.
    pub heading: Option<String>,
    pub label: String,
    pub finding: &'a Finding,
    pub stands_out: bool,
    /// The range in which the chance lies, if that is uncertain.
    pub range: Option<RangeView<'a>>,
}

/// Draws one or more `bars`. A logarithmic axis has no zero for them to start from, so it gets dots.
pub fn draw(bars: &[Bar], spacing: Spacing, axis_title: &str) -> Drawing {
    let labels = svg::distinct(bars.iter().map(|bar| &bar.label), MAX_LABEL_WIDTH);
    let headings = bars.iter().map(|bar| bar.heading.as_deref().unwrap_or_default());
    let headings = svg::distinct(headings, WIDTH * 0.85);
    let numbers = Vec::from_iter(bars.iter().map(|bar| supported(bar.finding)));

    let estimates = bars.iter().map(|bar| bar.finding.estimate);
    let ends = estimates.flat_map(|each| [each.value, each.low, each.high, 0.0]);
    let ends = ends.chain(bars.iter().flat_map(|bar| bar.range).flat_map(RangeView::ends));
    let scale = Scale::new(spacing, ends, 5.0, Unit::of(bars[0].finding));
    let left = (svg::widest(&labels) + 10.0).max(overhang(&scale));
    let right = WIDTH - (svg::widest(&numbers) + 8.0).clamp(overhang(&scale), 110.0);
    let scale = scale.over(left, right);

    let has_heading = |index: usize| {
        bars[index].heading.is_some()
            && (index == 0 || bars[index - 1].heading != bars[index].heading)
    };
    let mut bottom = TOP;
    let middles = Vec::from_iter((0..bars.len()).map(|index| {
        bottom += if has_heading(index) { 2.0 * ROW } else { ROW };
        bottom - ROW / 2.0
    }));
    let shapes = html! {
        (horizontal_axis(&scale, TOP, bottom, axis_title))
        @for (index, (bar, &y)) in bars.iter().zip(&middles).enumerate() {
            @let estimate = bar.finding.estimate;
            @let [zero, low, value, high] = [0.0, estimate.low, estimate.value, estimate.high].map(|each| scale.place(each));
            @let name = Vec::from_iter(bar.heading.iter().chain([&bar.label]).map(String::as_str)).join(", ");
            @if has_heading(index) { g font-weight="bold" { (text(spot(1.0, y - ROW), "start", &headings[index])) } }
            @let range = bar.range.map(|range| range.ends().map(|end| scale.place(end)));
            @let remark = bar.range.map(|range| format!(", and anywhere from {}", range.text())).unwrap_or_default();
            (svg::hovering(&format!("{name}: {}{remark}", in_full(bar.finding)), html! {
                (text(spot(left - 8.0, y), "end", &labels[index]))
                @if spacing == Spacing::Linear {
                    (svg::rectangle(spot(zero, y - 7.0), spot(value, y + 7.0), if bar.stands_out { ORANGE } else { BLUE }, 0.8))
                } @else if scale.can_place(estimate.value) {
                    (Style::nth(usize::from(bar.stands_out)).marker(spot(value, y), 1.3))
                }
                (segment(spot(low, y), spot(high, y), INK, 1.4))
                @if let Some([from, to]) = range {
                    polyline points=(svg::points([spot(from, y - 4.0), spot(from, y + 4.0), spot(from, y), spot(to, y), spot(to, y - 4.0), spot(to, y + 4.0)])) fill="none" stroke=(INK) {}
                }
                (text(spot(high.max(zero).max(range.map_or(zero, |[_, to]| to)) + 6.0, y), "start", &svg::fitted(&numbers[index], 102.0)))
            }))
        }
    };
    Drawing { height: bottom + BELOW_AXIS, shapes }
}
