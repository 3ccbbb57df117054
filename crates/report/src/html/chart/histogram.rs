//! A distribution as bars, over its cumulative curve.

use maud::{Markup, html};

use super::Mark;
use super::frame::{BELOW_AXIS, Frame, horizontal_axis, overhang};
use super::notes::{Notes, Side};
use super::scale::Scale;
use super::style::{BLUE, Style};
use super::svg::{self, Drawing, WIDTH, spot};
use crate::digits::{Unit, short};

const BARS_TOP: f64 = 20.0;
const BARS_BOTTOM: f64 = 160.0;
const CURVE_TOP: f64 = 184.0;
const CURVE_BOTTOM: f64 = 284.0;
const MAX_NUMBERS: usize = 6;

/// Each mark comes with its value, in ascending order.
pub struct Histogram {
    pub x_title: String,
    pub bars: Vec<(f64, Mark)>,
    /// How far each bar reaches above its value, or `None` where each is that value alone.
    pub width: Option<f64>,
    /// The chance of at least each value.
    pub curve: Vec<(f64, Mark)>,
}

impl Histogram {
    pub fn draw(&self) -> Drawing {
        let values = Vec::from_iter(self.bars.iter().map(|&(x, _)| x));
        let gap = values.windows(2).map(|pair| pair[1] - pair[0]).fold(f64::INFINITY, f64::min);
        let reach = self.width.map_or([0.42 * gap; 2], |width| [0.0, 0.85 * width]);
        let x = Scale::tight(&values);
        let heights = self.bars.iter().map(|(_, bar)| bar.value).chain([0.0]);
        let heights = Scale::linear(heights, 4.0, Unit::Percent).over(BARS_BOTTOM, BARS_TOP);
        let shares = Scale::linear([0.0, 1.0], 2.0, Unit::Percent).over(CURVE_BOTTOM, CURVE_TOP);
        let left = Frame::margin(&heights).max(Frame::margin(&shares));
        let right = WIDTH - overhang(&x);
        let x = x.padded(1.2 * reach[1]).over(left, right);
        let upper = Frame { x: x.clone(), y: heights };
        let lower = Frame { x, y: shares };
        let shapes = html! {
            (horizontal_axis(&lower.x, BARS_TOP, CURVE_BOTTOM, &self.x_title))
            (upper.vertical_axis(if self.width.is_some() { "within" } else { "exactly" }))
            (lower.vertical_axis("at least"))
            (self.draw_bars(&upper, reach))
            (self.draw_curve(&lower))
        };
        Drawing { height: CURVE_BOTTOM + BELOW_AXIS, shapes }
    }

    /// A bar reaches so far below its value, and so far above.
    fn draw_bars(&self, frame: &Frame, [below, above]: [f64; 2]) -> Markup {
        let mut notes = Notes::within(spot(frame.x.from - 6.0, 0.0), spot(WIDTH, BARS_BOTTOM));
        let mut bars = Vec::from_iter(self.bars.iter().map(|(x, bar)| {
            let [left, right] = [x - below, x + above].map(|side| frame.x.place(side));
            (bar, spot(left, frame.y.place(bar.value)), spot(right.max(left + 0.8), BARS_BOTTOM))
        }));
        bars.iter().for_each(|&(_, top, bottom)| notes.avoid(top, bottom));
        bars.sort_by(|a, b| b.0.value.total_cmp(&a.0.value));
        html! {
            @for &(bar, top, bottom) in &bars { (svg::hovering(&bar.hover(), svg::rectangle(top, bottom, BLUE, 0.8))) }
            @for (bar, top, bottom) in bars.iter().take(MAX_NUMBERS) {
                (notes.write(&bar.number, spot(top.x.midpoint(bottom.x), top.y + 3.0), &[Side::Above]))
            }
        }
    }

    /// Numbers go by some marks on the way down.
    fn draw_curve(&self, frame: &Frame) -> Markup {
        let spots = Vec::from_iter(self.curve.iter().map(|(x, mark)| frame.place(*x, mark.value)));
        let mut notes =
            Notes::within(spot(frame.x.from, CURVE_TOP - 16.0), spot(WIDTH, CURVE_BOTTOM));
        notes.avoid_curve(&spots);
        let below = |share: f64| self.curve.iter().position(|(_, mark)| mark.value <= share);
        let mut numbered = Vec::from_iter([0.05, 0.5, 0.95].into_iter().filter_map(below));
        numbered.dedup();
        let style = Style::nth(0);
        html! {
            (style.curve(spots.iter().copied()))
            @for (index, (_, mark)) in self.curve.iter().enumerate() {
                (svg::hovering(&mark.hover(), style.marker(spots[index], if numbered.contains(&index) { 1.1 } else { 0.5 })))
            }
            @for &index in &numbered {
                @let (x, mark) = &self.curve[index];
                (notes.write(&format!("≥ {}: {}", short(*x), mark.number), spots[index], &[Side::AboveRight, Side::Right(0.0), Side::Above, Side::FarAbove]))
            }
        }
    }
}
