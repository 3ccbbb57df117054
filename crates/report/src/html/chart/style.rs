//! What tells one series from another: colour, marker and dashes.

use maud::{Markup, html};
use oddsworks_core::text::COLOURS;

use super::svg::{self, Drawing, INK, Spot, WIDTH, at, spot};

pub const BLUE: &str = COLOURS[0];
pub const ORANGE: &str = COLOURS[1];

/// A disc, a square, a triangle, a diamond and a triangle on its head, each about the origin.
const MARKERS: [&str; 5] = [
    "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "M-2.7-2.7h5.4v5.4h-5.4z",
    "M0-4l3.6 6.4h-7.2z",
    "M0-4l4 4l-4 4l-4-4z",
    "M0 4l3.6-6.4h-7.2z",
];

#[derive(Clone, Copy)]
pub struct Style {
    pub colour: &'static str,
    marker: &'static str,
    is_dashed: bool,
    pub is_heavy: bool,
}

impl Style {
    /// The first forty styles differ in colour or marker, which also serves in black and white.
    pub fn nth(index: usize) -> Self {
        let colour = COLOURS[index % COLOURS.len()];
        Self {
            colour: if colour == "#000000" { INK } else { colour },
            marker: MARKERS[index % MARKERS.len()],
            is_dashed: index >= COLOURS.len(),
            is_heavy: false,
        }
    }

    pub fn marker(self, centre: Spot, size: f64) -> Markup {
        html! { path transform={ "translate(" (at(centre.x)) " " (at(centre.y)) ")" @if size != 1.0 { " scale(" (size) ")" } } d=(self.marker) fill=(self.colour) {} }
    }

    pub fn curve(self, spots: impl IntoIterator<Item = Spot>) -> Markup {
        html! {
            polyline points=(svg::points(spots)) fill="none" stroke=(self.colour) stroke-linejoin="round"
                stroke-width=(if self.is_heavy { 2.6 } else { 1.4 }) stroke-dasharray=[self.is_dashed.then_some("5 3")] {}
        }
    }
}

/// A sample of each style with its name, in as many columns as fit, from `top` down.
pub fn legend(names: &[&str], styles: &[Style], top: f64) -> Drawing {
    const SAMPLE: f64 = 28.0;
    const GAP: f64 = 8.0;
    const ROW: f64 = 17.0;
    let fewest_columns = if names.len() > 4 { 2.0 } else { 1.0 };
    let labels = svg::distinct(names, WIDTH / fewest_columns - SAMPLE - GAP);
    let columns = ((WIDTH / (svg::widest(&labels) + SAMPLE + GAP)) as usize).clamp(1, 4);
    let shapes = html! {
        @for (index, (label, style)) in labels.iter().zip(styles).enumerate() {
            @let left = WIDTH / columns as f64 * (index % columns) as f64 + 2.0;
            @let y = top + ROW * ((index / columns) as f64 + 0.5);
            (svg::hovering(names[index], html! {
                (style.curve([spot(left, y), spot(left + 24.0, y)]))
                (style.marker(spot(left + 12.0, y), 1.0))
                (svg::text(spot(left + SAMPLE, y), "start", label))
            }))
        }
    };
    Drawing { height: ROW * labels.len().div_ceil(columns) as f64, shapes }
}
