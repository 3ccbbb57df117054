//! The axes of a chart.

use maud::{Markup, html};

use super::Scale;
use super::svg::{self, Spot, TEXT, WIDTH, grid_line, spot, text, text_width};

/// What the labels and the title of a horizontal axis take up below it.
pub const BELOW_AXIS: f64 = 40.0;

/// Grid lines from `top` to `bottom`, with as many labels as fit and a title below.
pub fn horizontal_axis(scale: &Scale, top: f64, bottom: f64, title: &str) -> Markup {
    let labels = labelled(scale);
    let centre = scale.from.midpoint(scale.to);
    html! {
        @for (tick, is_labelled) in scale.ticks.iter().zip(labels) {
            @let x = scale.place(tick.value);
            (grid_line(spot(x, top), spot(x, bottom)))
            @if is_labelled { (text(spot(x, bottom + TEXT), "middle", &tick.label)) }
        }
        (text(spot(centre, bottom + 31.0), "middle", &svg::fitted(title, 2.0 * centre.min(WIDTH - centre))))
    }
}

/// Whether each tick gets a label. Where labels must be thinned out, zero keeps its own.
fn labelled(scale: &Scale) -> Vec<bool> {
    let anchor = scale.ticks.iter().position(|tick| tick.value == 0.0).unwrap_or(0);
    let every = |stride| (0..scale.ticks.len()).map(move |at| at.abs_diff(anchor) % stride == 0);
    let fits = |&stride: &usize| {
        let shown = scale.ticks.iter().zip(every(stride)).filter(|(_, is_shown)| *is_shown);
        Vec::from_iter(shown.map(|(tick, _)| tick)).windows(2).all(|pair| {
            let needed = text_width(&pair[0].label).midpoint(text_width(&pair[1].label)) + 5.0;
            scale.place(pair[1].value) - scale.place(pair[0].value) >= needed
        })
    };
    every((1..).find(fits).unwrap_or(1)).collect()
}

/// The room that the first or the last label of `scale` needs beyond its end.
pub fn overhang(scale: &Scale) -> f64 {
    let ends = scale.ticks.first().into_iter().chain(scale.ticks.last());
    svg::widest(ends.map(|tick| &tick.label)) / 2.0 + 2.0
}

/// A plot with two axes.
pub struct Frame {
    pub x: Scale,
    pub y: Scale,
}

impl Frame {
    /// The room that a vertical axis needs on its left.
    pub fn margin(y: &Scale) -> f64 {
        30.0 + svg::widest(y.ticks.iter().map(|tick| &tick.label))
    }

    pub fn place(&self, x: f64, y: f64) -> Spot {
        spot(self.x.place(x), self.y.place(y))
    }

    pub fn vertical_axis(&self, title: &str) -> Markup {
        let middle = self.y.from.midpoint(self.y.to);
        html! {
            @for tick in &self.y.ticks {
                @let y = self.y.place(tick.value);
                (grid_line(spot(self.x.from, y), spot(self.x.to, y)))
                (text(spot(self.x.from - 8.0, y), "end", &tick.label))
            }
            (svg::upright_text(spot(8.0, middle), "middle", &svg::fitted(title, self.y.from - self.y.to + 20.0)))
        }
    }
}
