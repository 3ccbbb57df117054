//! Intervals about their exact values. On the scale of the values they are too thin to judge.

use maud::html;
use oddsworks_core::study::{Finding, Verdict};

use super::frame::{BELOW_AXIS, horizontal_axis, overhang};
use super::scale::Scale;
use super::style::Style;
use super::svg::{self, Drawing, INK, WIDTH, segment, spot, text};
use crate::digits::{Unit, in_full};

const ROW: f64 = 17.0;
const TOP: f64 = 2.0;
const MAX_LABEL_WIDTH: f64 = 190.0;

pub struct Residual<'a> {
    label: String,
    finding: &'a Finding,
    /// The interval's ends and the estimate between them, in half-widths from the exact value.
    offsets: [f64; 3],
}

impl<'a> Residual<'a> {
    /// Returns `None` for a row without an exact value.
    pub fn of(label: String, finding: &'a Finding) -> Option<Self> {
        let exact = finding.exact?;
        let estimate = finding.estimate;
        // An interval may have no width, or no ends.
        let unit = Some(estimate.half_width()).filter(|width| width.is_normal()).unwrap_or(1.0);
        let offsets =
            [estimate.low, estimate.value, estimate.high].map(|each| (each - exact) / unit);
        let flag = if finding.verdict == Verdict::Mismatch { "✗ " } else { "" };
        Some(Self { label: format!("{flag}{label}"), finding, offsets })
    }
}

pub fn draw(residuals: &[Residual]) -> Drawing {
    let labels = svg::distinct(residuals.iter().map(|each| &each.label), MAX_LABEL_WIDTH);
    let offsets = residuals.iter().flat_map(|each| each.offsets).chain([2.0]);
    let scale = Scale::linear(offsets.flat_map(|offset| [offset, -offset]), 6.0, Unit::Plain);
    let margin = overhang(&scale);
    let scale = scale.over(svg::widest(&labels) + 10.0 + margin, WIDTH - margin);
    let bottom = TOP + ROW * residuals.len() as f64;
    let shapes = html! {
        (horizontal_axis(&scale, TOP, bottom, "error, in half-widths"))
        (segment(spot(scale.place(0.0), TOP), spot(scale.place(0.0), bottom), INK, 1.0))
        @for (index, (residual, label)) in residuals.iter().zip(&labels).enumerate() {
            @let y = TOP + ROW * (index as f64 + 0.5);
            @let [low, value, high] = residual.offsets.map(|offset| spot(scale.place(offset), y));
            @let style = Style::nth(usize::from(residual.finding.verdict == Verdict::Mismatch));
            (svg::hovering(&format!("{}: {}", residual.label, in_full(residual.finding)), html! {
                (text(spot(scale.from - margin - 8.0, y), "end", label))
                (segment(low, high, style.colour, 2.0))
                (style.marker(value, 1.0))
            }))
        }
    };
    Drawing { height: bottom + BELOW_AXIS, shapes }
}
