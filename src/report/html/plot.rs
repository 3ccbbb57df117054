//! Scales, axes and the frame that every chart shares.

use maud::{Markup, html};

pub use crate::text::COLOURS;
use crate::text::{printable, rounded, shortened, width};

/// Charts are drawn this wide and scaled to fit, which keeps their text readable on a phone.
pub const WIDTH: f64 = 400.0;
pub const INK: &str = "#1a1a1a";
pub const FAINT: &str = "#e2e2e2";
/// The width of a wide character, at the charts' font size.
const CHARACTER: f64 = 7.4;

/// A coordinate, to a tenth of a unit.
pub fn at(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}

/// Users' text, cut to about `columns` wide.
pub fn label(text: &str, columns: usize) -> String {
    let text = printable(text);
    let fitting =
        (2..=columns).rev().map(|most| shortened(&text, most)).find(|cut| width(cut) <= columns);
    fitting.unwrap_or_default().into_owned()
}

pub fn text_width<'a>(labels: impl IntoIterator<Item = &'a String>) -> f64 {
    labels.into_iter().map(|label| width(label)).max().unwrap_or(0) as f64 * CHARACTER + 4.0
}

pub fn figure(title: &str, caption: &str, height: f64, drawing: Markup) -> Markup {
    html! {
        figure {
            figcaption { b { (printable(title)) } " " (printable(caption)) }
            svg role="img" aria-label=(printable(title)) viewBox={ "0 0 " (WIDTH) " " (at(height)) }
                font-family="sans-serif" font-size="12" fill=(INK) { (drawing) }
        }
    }
}

pub fn text(x: f64, y: f64, anchor: &str, content: &str) -> Markup {
    html! { text x=(at(x)) y=(at(y + 4.0)) text-anchor=(anchor) { (content) } }
}

pub fn upright_text(x: f64, y: f64, anchor: &str, content: &str) -> Markup {
    html! { text transform={ "translate(" (at(x + 4.0)) " " (at(y)) ") rotate(-90)" } text-anchor=(anchor) { (content) } }
}

pub fn segment(from: (f64, f64), to: (f64, f64), colour: &str, width: f64) -> Markup {
    html! { line x1=(at(from.0)) y1=(at(from.1)) x2=(at(to.0)) y2=(at(to.1)) stroke=(colour) stroke-width=(width) {} }
}

pub fn dot(centre: (f64, f64), colour: &str) -> Markup {
    html! { circle cx=(at(centre.0)) cy=(at(centre.1)) r="2.6" fill=(colour) {} }
}

pub fn curve(points: impl Iterator<Item = (f64, f64)>, colour: &str, dashed: bool) -> Markup {
    let points: Vec<String> = points.map(|(x, y)| format!("{},{}", at(x), at(y))).collect();
    html! { polyline points=(points.join(" ")) fill="none" stroke=(colour) stroke-width="1.4" stroke-dasharray=[dashed.then_some("5 3")] {} }
}

/// Maps values onto a stretch of the drawing.
#[derive(Clone)]
pub struct Scale {
    low: f64,
    high: f64,
    logarithmic: bool,
    pub pixels: (f64, f64),
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// Covers `values` with about `ticks` round ticks.
    pub fn linear(values: impl IntoIterator<Item = f64>, ticks: f64) -> Self {
        let (mut low, mut high) = extent(values);
        if high - low <= 1e-12 * high.abs() {
            let room = if high == 0.0 { 1.0 } else { high.abs() / 10.0 };
            (low, high) = (if low == 0.0 { 0.0 } else { low - room }, high + room);
        }
        let rough = (high - low) / ticks;
        let magnitude = 10f64.powf(rough.log10().floor());
        let step = magnitude
            * [1.0, 2.0, 5.0]
                .into_iter()
                .find(|&factor| factor * magnitude >= rough)
                .unwrap_or(10.0);
        let (first, last) =
            ((low / step + 1e-9).floor() as i64, (high / step - 1e-9).ceil() as i64);
        let ticks = (first..=last)
            .map(|index| index as f64 * step)
            .map(|value| (value, tick_label(value)))
            .collect();
        Self {
            low: first as f64 * step,
            high: last as f64 * step,
            logarithmic: false,
            pixels: (0.0, 1.0),
            ticks,
        }
    }

    pub fn logarithmic(values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extent(values.into_iter().map(f64::log10));
        let first = (low + 1e-9).floor() as i32;
        let last = ((high - 1e-9).ceil() as i32).max(first + 1);
        let powers = (first..=last).step_by(1 + (last - first) as usize / 8);
        let label = |power| {
            if (-3..=4).contains(&power) {
                tick_label(10f64.powi(power))
            } else {
                format!("1e{power}")
            }
        };
        let ticks = powers.map(|power| (10f64.powi(power), label(power))).collect();
        Self { low: first.into(), high: last.into(), logarithmic: true, pixels: (0.0, 1.0), ticks }
    }

    /// Named steps at 0, 1, 2, ...
    pub fn categories(count: usize, ticks: Vec<(f64, String)>) -> Self {
        Self { low: -0.5, high: count as f64 - 0.5, logarithmic: false, pixels: (0.0, 1.0), ticks }
    }

    pub fn over(self, from: f64, to: f64) -> Self {
        Self { pixels: (from, to), ..self }
    }

    /// Values off the scale land on its ends.
    pub fn place(&self, value: f64) -> f64 {
        let value = if self.logarithmic { value.log10() } else { value };
        let share = ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0);
        self.pixels.0 + share * (self.pixels.1 - self.pixels.0)
    }

    /// Grid lines from `top` to `bottom`, with labels and a title below.
    pub fn horizontal_axis(&self, top: f64, bottom: f64, title: &str) -> Markup {
        let room = (self.pixels.1 - self.pixels.0) / (self.ticks.len().max(2) - 1) as f64;
        let stride =
            (text_width(self.ticks.iter().map(|tick| &tick.1)) / room).ceil().max(1.0) as usize;
        // Where labels must be thinned out, zero keeps its own.
        let anchor = self.ticks.iter().position(|tick| tick.0 == 0.0).unwrap_or(0);
        html! {
            @for (index, (value, label)) in self.ticks.iter().enumerate() {
                @let x = self.place(*value);
                (segment((x, top), (x, bottom), FAINT, 1.0))
                @if index.abs_diff(anchor) % stride == 0 { (text(x, bottom + 15.0, "middle", label)) }
            }
            (text(self.pixels.0.midpoint(self.pixels.1), bottom + 31.0, "middle", title))
        }
    }
}

fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite
        .map(|value| (value, value))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .unwrap_or((0.0, 0.0))
}

fn tick_label(value: f64) -> String {
    let plain = rounded(value, 12);
    let scientific = format!("{:e}", plain.parse().unwrap_or(value));
    if plain.trim_start_matches('-').len() > 5 && scientific.len() < plain.len() {
        scientific
    } else {
        plain
    }
}

/// A chart with two axes.
pub struct Frame {
    pub x: Scale,
    pub y: Scale,
}

impl Frame {
    pub const HEIGHT: f64 = 260.0;

    pub fn new(x: Scale, y: Scale) -> Self {
        let left = 26.0 + text_width(y.ticks.iter().map(|tick| &tick.1));
        let right = WIDTH - text_width(x.ticks.last().map(|tick| &tick.1)) / 2.0 - 2.0;
        Self { x: x.over(left, right), y: y.over(Self::HEIGHT - 40.0, 10.0) }
    }

    pub fn place(&self, x: f64, y: f64) -> (f64, f64) {
        (self.x.place(x), self.y.place(y))
    }

    pub fn axes(&self, x_title: &str, y_title: &str) -> Markup {
        let ((left, right), (bottom, top)) = (self.x.pixels, self.y.pixels);
        html! {
            (self.x.horizontal_axis(top, bottom, x_title))
            @for (value, label) in &self.y.ticks {
                @let y = self.y.place(*value);
                (segment((left, y), (right, y), FAINT, 1.0))
                (text(left - 6.0, y, "end", label))
            }
            (upright_text(9.0, top.midpoint(bottom), "middle", y_title))
        }
    }

    /// A dot with a bar from `low` to `high`.
    pub fn estimate(&self, x: f64, [low, value, high]: [f64; 3], colour: &str) -> Markup {
        html! { (segment(self.place(x, low), self.place(x, high), colour, 1.4)) (dot(self.place(x, value), colour)) }
    }
}
