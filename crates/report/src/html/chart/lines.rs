//! Curves of estimates over an axis of numbers.

use maud::{Markup, html};
use oddsworks_core::study::Finding;

use super::frame::{BELOW_AXIS, Frame, horizontal_axis, overhang};
use super::notes::{Notes, Side};
use super::scale::{Scale, Spacing};
use super::style::{ORANGE, Style, legend};
use super::svg::{self, Drawing, INK, Spot, TEXT, WIDTH, segment, spot};
use crate::digits::{Unit, in_full, supported};

const TOP: f64 = 22.0;
const BOTTOM: f64 = 230.0;
/// Past this many marks, most of a series' markers are small.
const MAX_FULL_MARKERS: usize = 30;
/// Past this many series, only the last mark of each has its number.
const MAX_SERIES_NUMBERED: usize = 2;

pub struct Lines {
    pub x: Scale,
    pub x_title: String,
    pub y_title: String,
    pub unit: Unit,
    pub series: Vec<Curve>,
    pub guide: Option<Guide>,
}

pub struct Curve {
    pub name: String,
    /// The marks are in ascending order of `x`.
    pub marks: Vec<Mark>,
    pub stands_out: bool,
}

pub struct Mark {
    pub x: f64,
    pub low: f64,
    pub value: f64,
    pub high: f64,
    pub number: String,
    pub hover: String,
}

/// A dashed line to compare with.
pub enum Guide {
    Level(f64),
    /// A curve through pairs of `x` and `y`.
    Curve(Vec<[f64; 2]>),
    /// A level, and the range of `x` in which the curve crosses it.
    Crossing(f64, [f64; 2]),
}

impl Mark {
    pub fn of(x: f64, name: &str, finding: &Finding) -> Self {
        let estimate = finding.estimate;
        Self {
            x,
            low: estimate.low,
            value: estimate.value,
            high: estimate.high,
            number: supported(finding),
            hover: format!("{name}: {}", in_full(finding)),
        }
    }
}

impl Lines {
    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.series.iter().flat_map(|series| &series.marks).map(|mark| mark.value)
    }

    pub fn draw(&self, spacing: Spacing) -> Drawing {
        let frame = self.frame(spacing);
        let style = |(index, series): (usize, &Curve)| {
            let mut style = Style::nth(index);
            style.is_heavy = series.stands_out;
            style
        };
        let styles = Vec::from_iter(self.series.iter().enumerate().map(style));
        let names = Vec::from_iter(self.series.iter().map(|series| series.name.as_str()));
        let legend = (names.len() > 1).then(|| legend(&names, &styles, BOTTOM + BELOW_AXIS + 2.0));
        let shapes = html! {
            (horizontal_axis(&frame.x, TOP, BOTTOM, &self.x_title))
            (frame.vertical_axis(&self.y_title))
            @match &self.guide {
                Some(Guide::Level(level) | Guide::Crossing(level, _)) => {
                    @if let Some(Guide::Crossing(_, [low, high])) = self.guide {
                        (svg::rectangle(spot(frame.x.place(low) - 1.0, TOP), spot(frame.x.place(high) + 1.0, BOTTOM), ORANGE, 0.35))
                    }
                    @let y = frame.y.place(*level);
                    (svg::dashed_line(spot(frame.x.from, y), spot(frame.x.to, y)))
                }
                Some(Guide::Curve(pairs)) => {
                    polyline points=(svg::points(pairs.iter().map(|&[x, y]| frame.place(x, y)))) fill="none" stroke=(INK) stroke-dasharray="4 3" {}
                }
                None => {}
            }
            @for (series, &style) in self.series.iter().zip(&styles).rev() { (series.draw(&frame, style)) }
            (self.numbers(&frame))
            @if let Some(legend) = &legend { (legend.shapes) }
        };
        let height = BOTTOM + BELOW_AXIS + legend.map_or(0.0, |legend| legend.height + 4.0);
        Drawing { height, shapes }
    }

    fn frame(&self, spacing: Spacing) -> Frame {
        let marks = self.series.iter().flat_map(|series| &series.marks);
        // The far end of a rare event's interval would waste a logarithmic axis.
        let reach = |mark: &Mark| if spacing == Spacing::Linear { mark.low } else { mark.value };
        let ends = marks.flat_map(|mark| [reach(mark), mark.value, mark.high]);
        let guide = match &self.guide {
            Some(Guide::Level(level) | Guide::Crossing(level, _)) => vec![*level],
            Some(Guide::Curve(pairs)) => pairs.iter().map(|&[_, y]| y).collect(),
            None => Vec::new(),
        };
        let y = Scale::new(spacing, ends.chain(guide), 7.0, self.unit).over(BOTTOM, TOP);
        let lasts = self.series.iter().filter_map(|series| Some(&series.marks.last()?.number));
        let right = (svg::widest(lasts) + 10.0).min(80.0).max(overhang(&self.x));
        Frame { x: self.x.clone().over(Frame::margin(&y), WIDTH - right), y }
    }

    /// The numbers at the ends and the peaks are placed first, in case not all fit.
    fn numbers(&self, frame: &Frame) -> Markup {
        let mut notes =
            Notes::within(spot(frame.x.from - 6.0, 0.0), spot(WIDTH, BOTTOM + TEXT / 2.0));
        for series in &self.series {
            let spots = series.spots(frame);
            notes.avoid_curve(&spots);
            for (mark, Spot { x, y }) in series.placed(frame).zip(spots) {
                let [low, high] = [mark.low, mark.high].map(|end| frame.y.place(end));
                notes.avoid(spot(x - 3.0, high.min(y - 3.0)), spot(x + 3.0, low.max(y + 3.0)));
            }
        }
        let mut written = String::new();
        let anywhere =
            [Side::Above, Side::Below, Side::FarAbove, Side::AboveRight, Side::AboveLeft];
        for series in &self.series {
            let mut marks = Vec::from_iter(series.placed(frame));
            let Some(last) = marks.pop() else { continue };
            let place = |mark: &Mark| frame.place(mark.x, mark.value);
            written +=
                &notes.write(&last.number, place(last), &[0.0, 4.0, -4.0].map(Side::Right)).0;
            if self.series.len() <= MAX_SERIES_NUMBERED || series.stands_out {
                let peak = marks.iter().map(|mark| mark.value).fold(last.value, f64::max);
                let stride = marks.len().div_ceil(10).max(1);
                let mut marks = Vec::from_iter(marks.into_iter().enumerate());
                marks.retain(|(index, mark)| index % stride == 0 || mark.value == peak);
                marks.dedup_by(|(_, mark), (_, before)| mark.number == before.number);
                marks.sort_by_key(|(_, mark)| mark.value < peak);
                for (_, mark) in marks {
                    written += &notes.write(&mark.number, place(mark), &anywhere).0;
                }
            }
        }
        maud::PreEscaped(written)
    }
}

impl Curve {
    fn placed(&self, frame: &Frame) -> impl Iterator<Item = &Mark> {
        self.marks.iter().filter(|mark| frame.y.can_place(mark.value))
    }

    fn spots(&self, frame: &Frame) -> Vec<Spot> {
        self.placed(frame).map(|mark| frame.place(mark.x, mark.value)).collect()
    }

    /// An estimate of 0 has no place on a logarithmic axis, so there only its interval is drawn.
    fn draw(&self, frame: &Frame, style: Style) -> Markup {
        let stride = if self.marks.len() > MAX_FULL_MARKERS { self.marks.len() / 10 } else { 1 };
        html! {
            (style.curve(self.spots(frame)))
            @for (index, mark) in self.marks.iter().enumerate() {
                (svg::hovering(&mark.hover, html! {
                    (segment(frame.place(mark.x, mark.low), frame.place(mark.x, mark.high), style.colour, 1.4))
                    @if frame.y.can_place(mark.value) {
                        (style.marker(frame.place(mark.x, mark.value), if index % stride == 0 { 1.0 } else { 0.5 }))
                    }
                }))
            }
        }
    }
}
