//! A line for each interval, with its name and its number.

use maud::html;

use super::Mark;
use super::frame::{BELOW_AXIS, horizontal_axis, overhang};
use super::scale::{Scale, Spacing};
use super::style::Style;
use super::svg::{self, Drawing, INK, WIDTH, segment, spot, text};
use crate::digits::Unit;

const ROW: f64 = 19.0;
const TOP: f64 = 2.0;
const MAX_LABEL_WIDTH: f64 = 190.0;
const MAX_NUMBER_WIDTH: f64 = 100.0;

pub struct Intervals {
    pub rows: Vec<Interval>,
    pub axis_title: String,
    pub spacing: Spacing,
    pub unit: Unit,
    /// Whether each value is a bar from zero, and not a dot.
    pub has_bars: bool,
    /// A value to compare with, which gets a dashed line.
    pub guide: Option<f64>,
}

pub struct Interval {
    pub mark: Mark,
    pub stands_out: bool,
    /// The ends of a bracket, for the range in which an uncertain chance lies.
    pub range: Option<[f64; 2]>,
}

impl Intervals {
    pub fn draw(&self) -> Drawing {
        let marks = self.rows.iter().map(|row| &row.mark);
        let labels = svg::distinct(marks.clone().map(|mark| &mark.name), MAX_LABEL_WIDTH);
        let numbers =
            Vec::from_iter(marks.clone().map(|mark| svg::fitted(&mark.number, MAX_NUMBER_WIDTH)));
        let values = marks.flat_map(|mark| [mark.low, mark.value, mark.high]);
        let values = values.chain(self.rows.iter().flat_map(|row| row.range).flatten());
        let values = values.chain(self.guide).chain(self.has_bars.then_some(0.0));
        let scale = Scale::new(self.spacing, values, 5.0, self.unit);
        let [left, right] =
            [&labels, &numbers].map(|texts| (svg::widest(texts) + 10.0).max(overhang(&scale)));
        let scale = scale.over(left, WIDTH - right);
        let bottom = TOP + ROW * self.rows.len() as f64;
        let shapes = html! {
            (horizontal_axis(&scale, TOP, bottom, &self.axis_title))
            @if let Some(x) = self.guide.map(|guide| scale.place(guide)) {
                (svg::dashed_line([spot(x, TOP), spot(x, bottom)]))
            }
            @for (index, Interval { mark, stands_out, range }) in self.rows.iter().enumerate() {
                @let y = TOP + ROW * (index as f64 + 0.5);
                @let [zero, low, value, high] = [0.0, mark.low, mark.value, mark.high].map(|each| scale.place(each));
                @let style = Style::nth(usize::from(*stands_out));
                (svg::hovering(&mark.hover(), html! {
                    (text(spot(left - 8.0, y), "end", &labels[index]))
                    @if self.has_bars {
                        (svg::rectangle(spot(zero, y - 7.0), spot(value, y + 7.0), style.colour, 0.8))
                    } @else if scale.can_place(mark.value) {
                        (style.marker(spot(value, y), 1.2))
                    }
                    (segment(spot(low, y), spot(high, y), INK, 1.4))
                    @if let Some([from, to]) = range.map(|ends| ends.map(|end| scale.place(end))) {
                        polyline points=(svg::points([spot(from, y - 4.0), spot(from, y + 4.0), spot(from, y), spot(to, y), spot(to, y - 4.0), spot(to, y + 4.0)])) fill="none" stroke=(INK) {}
                    }
                    (text(spot(WIDTH - 1.0, y), "end", &numbers[index]))
                }))
            }
        };
        Drawing { height: bottom + BELOW_AXIS, shapes }
    }
}
