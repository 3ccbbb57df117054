//! A distribution as bars, over its cumulative curve.

use maud::{Markup, html};

use super::frame::{BELOW_AXIS, Frame, horizontal_axis, overhang};
use super::lines::Mark;
use super::notes::{Notes, Side};
use super::scale::Scale;
use super::style::{BLUE, ORANGE, Style};
use super::svg::{self, Drawing, INK, WIDTH, segment, spot};
use crate::digits::Unit;

const BARS_TOP: f64 = 20.0;
const BARS_BOTTOM: f64 = 160.0;
const CURVE_TOP: f64 = 184.0;
const CURVE_BOTTOM: f64 = 284.0;
const MAX_NUMBERS: usize = 12;

pub struct Histogram {
    pub x_title: String,
    pub bars_title: String,
    pub bars: Vec<Mark>,
    /// How far a bar reaches below its value, and how far above.
    pub bar_reach: [f64; 2],
    /// The chance of at least each value.
    pub curve: Vec<Mark>,
    /// The values of the marks to point out, in the bars and on the curve.
    pub bars_in_focus: Vec<f64>,
    pub curve_in_focus: Vec<f64>,
    /// What the axis must cover beside the marks, so that charts can be compared.
    pub shared: Vec<f64>,
}

impl Histogram {
    pub fn draw(&self) -> Drawing {
        let values = self.bars.iter().chain(&self.curve).map(|mark| mark.x);
        let x = Scale::tight(&Vec::from_iter(values.chain(self.shared.iter().copied())));
        let heights = self.bars.iter().map(|bar| bar.high).chain([0.0]);
        let heights = Scale::linear(heights, 4.0, Unit::Percent).over(BARS_BOTTOM, BARS_TOP);
        let shares = Scale::linear([0.0, 1.0], 2.0, Unit::Percent).over(CURVE_BOTTOM, CURVE_TOP);
        let left = Frame::margin(&heights).max(Frame::margin(&shares));
        let right = WIDTH - overhang(&x);
        let x = x.padded(1.2 * self.bar_reach[1]).over(left, right);
        let upper = Frame { x: x.clone(), y: heights };
        let lower = Frame { x, y: shares };
        let shapes = html! {
            (horizontal_axis(&lower.x, BARS_TOP, CURVE_BOTTOM, &self.x_title))
            (upper.vertical_axis(&self.bars_title))
            (lower.vertical_axis("at least"))
            (self.draw_bars(&upper))
            (self.draw_curve(&lower))
        };
        Drawing { height: CURVE_BOTTOM + BELOW_AXIS, shapes }
    }

    fn draw_bars(&self, frame: &Frame) -> Markup {
        let mut notes = Notes::within(spot(frame.x.from - 6.0, 0.0), spot(WIDTH, BARS_BOTTOM));
        let sides = |bar: &Mark| {
            let left = frame.x.place(bar.x - self.bar_reach[0]);
            let right = frame.x.place(bar.x + self.bar_reach[1]);
            let thickening = (0.8 - (right - left)).max(0.0) / 2.0;
            [left - thickening, right + thickening]
        };
        for bar in &self.bars {
            let [left, right] = sides(bar);
            notes.avoid(spot(left, frame.y.place(bar.high)), spot(right, BARS_BOTTOM));
        }
        let is_in_focus = |bar: &Mark| self.bars_in_focus.contains(&bar.x);
        let mut tallest = Vec::from_iter(self.bars.iter().filter(|bar| bar.value > 0.0));
        tallest
            .sort_by(|a, b| is_in_focus(b).cmp(&is_in_focus(a)).then(b.value.total_cmp(&a.value)));
        html! {
            @for bar in &self.bars {
                @let [left, right] = sides(bar);
                @let [low, high] = [bar.low, bar.high].map(|end| spot(left.midpoint(right), frame.y.place(end)));
                (svg::hovering(&bar.hover, html! {
                    (svg::rectangle(spot(left, frame.y.place(bar.value)), spot(right, BARS_BOTTOM), if is_in_focus(bar) { ORANGE } else { BLUE }, 0.8))
                    @if low.y - high.y > 1.0 { (segment(low, high, INK, svg::at(((right - left) / 3.0).clamp(0.3, 1.2)))) }
                }))
            }
            @for bar in tallest.into_iter().take(MAX_NUMBERS) {
                @let [left, right] = sides(bar);
                (notes.write(&bar.number, spot(left.midpoint(right), frame.y.place(bar.high) + 3.0), &[Side::Above, Side::AboveRight]))
            }
        }
    }

    /// Numbers go by the marks in focus, and by some on the way down.
    fn draw_curve(&self, frame: &Frame) -> Markup {
        let spots = Vec::from_iter(self.curve.iter().map(|mark| frame.place(mark.x, mark.value)));
        let mut notes =
            Notes::within(spot(frame.x.from, CURVE_TOP - 16.0), spot(WIDTH, CURVE_BOTTOM));
        notes.avoid_curve(&spots);
        let is_in_focus = |mark: &&Mark| self.curve_in_focus.contains(&mark.x);
        let below = |share: f64| self.curve.iter().find(|mark| mark.value <= share);
        let mut numbered = Vec::from_iter(self.curve.iter().filter(is_in_focus).take(MAX_NUMBERS));
        for mark in [0.5, 0.05, 0.95].into_iter().filter_map(below).filter(|mark| mark.value > 0.0)
        {
            if numbered.iter().all(|other| other.x != mark.x) {
                numbered.push(mark);
            }
        }
        let style = Style::nth(0);
        html! {
            (style.curve(spots.iter().copied()))
            @for (mark, &centre) in self.curve.iter().zip(&spots) {
                @let is_numbered = numbered.iter().any(|other| other.x == mark.x);
                @let style = Style::nth(usize::from(is_in_focus(&mark)));
                (svg::hovering(&mark.hover, style.marker(centre, if is_numbered { 1.1 } else { 0.5 })))
            }
            @for mark in &numbered {
                @let text = format!("≥ {}: {}", oddsworks_core::text::decimal(mark.x), mark.number);
                (notes.write(&text, frame.place(mark.x, mark.value), &[Side::AboveRight, Side::Right(0.0), Side::Above, Side::FarAbove]))
            }
        }
    }
}
