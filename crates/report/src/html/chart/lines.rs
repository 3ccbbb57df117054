//! Curves of estimates over an axis of numbers.

use maud::{Markup, html};

use super::Mark;
use super::frame::{BELOW_AXIS, Frame, horizontal_axis, overhang};
use super::notes::{Notes, Side};
use super::scale::{Scale, Spacing};
use super::style::{ORANGE, Style, legend};
use super::svg::{self, Drawing, Spot, TEXT, WIDTH, segment, spot};
use crate::digits::Unit;
use crate::pick::pick;

const TOP: f64 = 22.0;
const BOTTOM: f64 = 230.0;
/// Past this many marks, most of a series' markers are small.
const MAX_FULL_MARKERS: usize = 30;
/// Past this many series, only the last mark of each has its number.
const MAX_SERIES_NUMBERED: usize = 2;
const MAX_NUMBERS: usize = 10;

pub struct Lines {
    pub x: Scale,
    pub x_title: String,
    pub y: Scale,
    pub y_title: String,
    pub series: Vec<Curve>,
    pub guides: Vec<Guide>,
}

pub struct Curve {
    pub name: String,
    /// Each mark comes with its `x`, in ascending order.
    pub marks: Vec<(f64, Mark)>,
    pub stands_out: bool,
}

/// Something to compare with.
pub enum Guide {
    Level(f64),
    /// A curve through pairs of `x` and `y`.
    Curve(Vec<[f64; 2]>),
    /// A range of `x`.
    Band([f64; 2]),
}

/// A scale that reaches `marks` and `levels`.
pub fn vertical_scale<'a>(
    marks: impl Iterator<Item = &'a Mark>,
    levels: impl IntoIterator<Item = f64>,
    spacing: Spacing,
    unit: Unit,
) -> Scale {
    // The far end of a rare event's interval would waste a logarithmic axis.
    let reach = |mark: &Mark| if spacing == Spacing::Linear { mark.low } else { mark.value };
    let ends = marks.flat_map(|mark| [reach(mark), mark.value, mark.high]);
    Scale::new(spacing, ends.chain(levels), 7.0, unit)
}

impl Lines {
    pub fn draw(&self) -> Drawing {
        let frame = self.frame();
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
            @for guide in &self.guides { (guide.draw(&frame)) }
            @for (series, &style) in self.series.iter().zip(&styles).rev() { (series.draw(&frame, style)) }
            (self.numbers(&frame))
            @if let Some(legend) = &legend { (legend.shapes) }
        };
        let height = BOTTOM + BELOW_AXIS + legend.map_or(0.0, |legend| legend.height + 4.0);
        Drawing { height, shapes }
    }

    fn frame(&self) -> Frame {
        let y = self.y.clone().over(BOTTOM, TOP);
        let lasts = self.series.iter().filter_map(|series| Some(&series.marks.last()?.1.number));
        let right = (svg::widest(lasts) + 10.0).min(80.0).max(overhang(&self.x));
        Frame { x: self.x.clone().over(Frame::margin(&y), WIDTH - right), y }
    }

    /// The numbers at the ends and the peaks are placed first, in case not all fit.
    fn numbers(&self, frame: &Frame) -> Markup {
        let mut notes =
            Notes::within(spot(frame.x.from - 6.0, 0.0), spot(WIDTH, BOTTOM + TEXT / 2.0));
        for series in &self.series {
            notes.avoid_curve(&series.spots(frame));
            for (mark, Spot { x, y }) in series.placed(frame) {
                let [low, high] = [mark.low, mark.high].map(|end| frame.y.place(end));
                notes.avoid(spot(x - 3.0, high.min(y - 3.0)), spot(x + 3.0, low.max(y + 3.0)));
            }
        }
        let mut written = String::new();
        let anywhere = [
            Side::Above,
            Side::Below,
            Side::FarAbove,
            Side::AboveRight,
            Side::AboveLeft,
            Side::Right(8.0),
        ];
        for series in &self.series {
            let mut marks = Vec::from_iter(series.placed(frame));
            let Some((last, end)) = marks.pop() else { continue };
            written += &notes.write(&last.number, end, &[0.0, 4.0, -4.0].map(Side::Right)).0;
            if self.series.len() <= MAX_SERIES_NUMBERED || series.stands_out {
                let peak = marks.iter().map(|(mark, _)| mark.value).fold(last.value, f64::max);
                let mut marks = pick(marks, MAX_NUMBERS, |(mark, _)| mark.value == peak);
                marks.dedup_by(|(mark, _), (before, _)| mark.number == before.number);
                marks.sort_by_key(|(mark, _)| mark.value < peak);
                for (mark, centre) in marks {
                    written += &notes.write(&mark.number, centre, &anywhere).0;
                }
            }
        }
        maud::PreEscaped(written)
    }
}

impl Guide {
    fn draw(&self, frame: &Frame) -> Markup {
        match self {
            Self::Level(level) => {
                svg::dashed_line([frame.x.from, frame.x.to].map(|x| spot(x, frame.y.place(*level))))
            }
            Self::Curve(pairs) => svg::dashed_line(pairs.iter().map(|&[x, y]| frame.place(x, y))),
            Self::Band(ends) => {
                let [left, right] = ends.map(|end| frame.x.place(end));
                svg::rectangle(spot(left - 1.0, TOP), spot(right + 1.0, BOTTOM), ORANGE, 0.45)
            }
        }
    }
}

impl Curve {
    fn placed(&self, frame: &Frame) -> impl Iterator<Item = (&Mark, Spot)> {
        let marks = self.marks.iter().filter(|(_, mark)| frame.y.can_place(mark.value));
        marks.map(|(x, mark)| (mark, frame.place(*x, mark.value)))
    }

    fn spots(&self, frame: &Frame) -> Vec<Spot> {
        self.placed(frame).map(|(_, centre)| centre).collect()
    }

    /// An estimate of 0 has no place on a logarithmic axis, so there only its interval is drawn.
    fn draw(&self, frame: &Frame, style: Style) -> Markup {
        let stride = if self.marks.len() > MAX_FULL_MARKERS { self.marks.len() / 10 } else { 1 };
        html! {
            (style.curve(self.spots(frame)))
            @for (index, &(x, ref mark)) in self.marks.iter().enumerate() {
                (svg::hovering(&mark.hover(), html! {
                    (segment(frame.place(x, mark.low), frame.place(x, mark.high), style.colour, 1.4))
                    @if frame.y.can_place(mark.value) {
                        (style.marker(frame.place(x, mark.value), if index % stride == 0 { 1.0 } else { 0.5 }))
                    }
                }))
            }
        }
    }
}
