//! A line for each interval, with its name and its number.

use maud::html;

use super::frame::{BELOW_AXIS, horizontal_axis, overhang};
use super::scale::{Scale, Spacing};
use super::style::Style;
use super::svg::{self, Drawing, WIDTH, segment, spot, text};
use crate::digits::Unit;

const ROW: f64 = 19.0;
const TOP: f64 = 2.0;
const MAX_LABEL_WIDTH: f64 = 150.0;
const MAX_NUMBER_WIDTH: f64 = 110.0;

pub struct Intervals {
    pub rows: Vec<Interval>,
    pub axis_title: String,
    pub spacing: Spacing,
    pub unit: Unit,
    /// A value to compare with, which gets a dashed line.
    pub guide: Option<f64>,
}

pub struct Interval {
    pub label: String,
    /// An end that is infinite reaches the edge of the chart.
    pub low: f64,
    pub value: f64,
    pub high: f64,
    pub number: String,
    pub hover: String,
    pub stands_out: bool,
}

impl Intervals {
    pub fn draw(&self) -> Drawing {
        let rows = &self.rows;
        let labels = svg::distinct(rows.iter().map(|row| &row.label), MAX_LABEL_WIDTH);
        let numbers =
            Vec::from_iter(rows.iter().map(|row| svg::fitted(&row.number, MAX_NUMBER_WIDTH)));
        let values = rows.iter().flat_map(|row| [row.low, row.value, row.high]);
        let scale = Scale::new(self.spacing, values.chain(self.guide), 5.0, self.unit);
        let [left, right] =
            [&labels, &numbers].map(|texts| (svg::widest(texts) + 10.0).max(overhang(&scale)));
        let scale = scale.over(left, WIDTH - right);
        let bottom = TOP + ROW * rows.len() as f64;
        let shapes = html! {
            (horizontal_axis(&scale, TOP, bottom, &self.axis_title))
            @if let Some(x) = self.guide.map(|guide| scale.place(guide)) {
                (svg::dashed_line(spot(x, TOP), spot(x, bottom)))
            }
            @for (index, row) in rows.iter().enumerate() {
                @let y = TOP + ROW * (index as f64 + 0.5);
                @let [low, value, high] = [row.low, row.value, row.high].map(|each| spot(scale.place(each), y));
                @let style = Style::nth(usize::from(row.stands_out));
                (svg::hovering(&format!("{}: {}", row.label, row.hover), html! {
                    (text(spot(left - 8.0, y), "end", &labels[index]))
                    (segment(low, high, style.colour, 2.0))
                    (style.marker(value, 1.0))
                    (text(spot(WIDTH - 1.0, y), "end", &numbers[index]))
                }))
            }
        };
        Drawing { height: bottom + BELOW_AXIS, shapes }
    }
}
