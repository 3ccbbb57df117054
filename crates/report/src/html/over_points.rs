//! Values over the points of a sweep: intervals over names, lines over numbers, and a heat map
//! where the lines would be too many. All the charts of one set of values share their scale.

use super::MAX_CHARTS;
use super::chart::heat_map::{Cell, Gradient, HeatMap, Names};
use super::chart::intervals::{Interval, Intervals};
use super::chart::lines::{Curve, Guide, Lines, vertical_scale};
use super::chart::{Mark, Scale, Spacing};
use super::figure::Figure;
use crate::design::Design;
use crate::digits::Unit;
use crate::pick::{left_out, pick};
use crate::quantity::gathered;
use crate::view;

const MAX_INTERVALS: usize = 36;
const MAX_CURVES: usize = 6;
const MAX_MARKS: usize = 100;
const MAX_CELLS_PER_SIDE: usize = 30;

pub struct OverPoints<'s, 'a> {
    pub design: &'s Design<'a>,
    pub title: String,
    pub caption: String,
    pub axis_title: &'s str,
    pub unit: Unit,
    pub series: Vec<Series>,
    pub reference: Option<Reference>,
    /// The point to draw attention to.
    pub chosen: Option<usize>,
}

pub struct Series {
    pub name: String,
    /// Each mark comes with its point.
    pub marks: Vec<(usize, Mark)>,
    pub stands_out: bool,
}

/// A level to compare with.
pub struct Reference {
    pub value: f64,
    pub name: String,
}

/// The marks of one series at points that differ only on the first dimension.
struct Strand<'s> {
    series: &'s Series,
    slice: usize,
    marks: Vec<&'s (usize, Mark)>,
}

impl OverPoints<'_, '_> {
    pub fn figures(&self) -> Vec<Figure> {
        let Some(numbers) = &self.design.dimensions[0].numbers else {
            return Vec::from_iter(self.intervals());
        };
        let (slices, slice_of) = self.design.slices();
        let strands = self.series.iter().flat_map(|series| {
            let strands = gathered(series.marks.iter(), |(point, _)| slice_of[*point]).into_iter();
            strands.map(|marks| Strand { series, slice: slice_of[marks[0].0], marks })
        });
        // Each chart is of one slice or of one series, whichever leaves it something to compare.
        let is_by_slice = slices.len() == 1 || self.series.len() > MAX_CHARTS;
        let charts = match is_by_slice {
            true => gathered(strands, |strand| strand.slice),
            false => gathered(strands, |strand| std::ptr::from_ref(strand.series)),
        };
        let remark = left_out(charts.len().min(MAX_CHARTS), charts.len(), "chart");
        let others =
            |strand: &Strand| Design::along(&self.design.dimensions[1..], slices[strand.slice]);
        let draw = |strands: Vec<Strand>| {
            let (first, name) = (&strands[0], self.design.dimensions[0].name);
            let subject = if is_by_slice || self.series.len() == 1 {
                &self.title
            } else {
                &first.series.name
            };
            let title = match is_by_slice && slices.len() > 1 {
                true => format!("{subject} by {name}, with {}", others(first)),
                false => format!("{subject} by {name}"),
            };
            strands.iter().flat_map(|strand| &strand.marks).nth(1)?;
            let mut figure = match is_by_slice {
                true => self.lines(&title, &strands, numbers, |strand| strand.series.name.clone()),
                false if slices.len() <= MAX_CURVES => {
                    self.lines(&title, &strands, numbers, others)
                }
                false => self.heat_map(subject, strands),
            };
            figure.caption += &remark;
            Some(figure)
        };
        pick(charts, MAX_CHARTS, |_| false).into_iter().filter_map(draw).collect()
    }

    fn marks(&self) -> impl Iterator<Item = &Mark> + Clone {
        self.series.iter().flat_map(|series| &series.marks).map(|(_, mark)| mark)
    }

    fn spacing(&self) -> Spacing {
        Spacing::of(self.marks().map(|mark| mark.value).chain(self.level()))
    }

    fn level(&self) -> Option<f64> {
        self.reference.as_ref().map(|reference| reference.value)
    }

    /// The caption of a chart with intervals.
    fn caption(&self) -> String {
        let dashed = self.reference.as_ref().map(|it| format!(" The dashed line is {}.", it.name));
        let confidence = view::confidence(&self.design.points[0]);
        format!(
            "{} Thin lines are {confidence} intervals.{}",
            self.caption,
            dashed.unwrap_or_default()
        )
    }

    fn intervals(&self) -> Option<Figure> {
        let marks = self.series.iter().flat_map(|it| it.marks.iter().map(move |mark| (it, mark)));
        let marks = Vec::from_iter(marks);
        marks.get(1)?;
        let all = marks.len();
        let marks = pick(marks, MAX_INTERVALS, |(_, (point, _))| Some(*point) == self.chosen);
        let dimensions = &self.design.dimensions;
        let rows = marks.iter().map(|(series, (point, mark))| {
            let name = (self.series.len() > 1).then_some(series.name.as_str());
            let place = match &dimensions[..] {
                [only] if only.labels[0].parse::<f64>().is_err() => only.label(*point).into(),
                _ => self.design.point(*point),
            };
            let name = name.map_or(place.clone(), |name| format!("{name}, {place}"));
            let stands_out = series.stands_out || Some(*point) == self.chosen;
            Interval { mark: Mark { name, ..mark.clone() }, stands_out, range: None }
        });
        let spacing = self.spacing();
        let chart = Intervals {
            rows: rows.collect(),
            axis_title: self.axis_title.into(),
            spacing,
            unit: self.unit,
            has_bars: false,
            guide: self.level(),
        };
        let title = format!("{} by {}{}", self.title, Design::names(dimensions), spacing.remark());
        Some(Figure::new(
            title,
            self.caption() + &left_out(marks.len(), all, "value"),
            chart.draw(),
        ))
    }

    fn lines(
        &self,
        title: &str,
        strands: &[Strand],
        numbers: &[f64],
        name: impl Fn(&Strand) -> String,
    ) -> Figure {
        let axis = &self.design.dimensions[0];
        let x = |point: usize| numbers[axis.step_of[point]];
        let curve = |strand: &Strand| {
            let mut marks = strand.marks.clone();
            marks.sort_by(|a, b| x(a.0).total_cmp(&x(b.0)));
            let marks =
                pick(marks, MAX_MARKS, |(point, _)| Some(*point) == self.chosen).into_iter();
            let marks = marks.map(|(point, mark)| (x(*point), mark.clone())).collect();
            Curve { name: name(strand), marks, stands_out: strand.series.stands_out }
        };
        let spacing = self.spacing();
        let chosen = self.chosen.map(|point| Guide::Band([x(point); 2]));
        let lines = Lines {
            x: Scale::for_steps(numbers),
            x_title: axis.name.into(),
            y: vertical_scale(self.marks(), self.level(), spacing, self.unit),
            y_title: self.axis_title.into(),
            series: strands.iter().map(curve).collect(),
            guides: self.level().map(Guide::Level).into_iter().chain(chosen).collect(),
        };
        let mut caption = self.caption();
        if self.chosen.is_some() {
            caption += " The upright line is the simulation's choice.";
        }
        caption += &left_out(numbers.len().min(MAX_MARKS), numbers.len(), "value");
        Figure::new(format!("{title}{}", spacing.remark()), caption, lines.draw())
    }

    /// The key with most values runs down the page, where there is room for their numbers.
    fn heat_map(&self, title: &str, strands: Vec<Strand>) -> Figure {
        let (axis, others) = self.design.dimensions.split_at(1);
        let axis = &axis[0];
        let all = strands.iter().map(|strand| strand.marks.len()).sum();
        let rows = pick(axis.ordered(), MAX_CELLS_PER_SIDE, |_| false);
        let strands = pick(strands, MAX_CELLS_PER_SIDE, |_| false);
        let gradient = Gradient::over(self.marks().map(|mark| mark.value), self.level(), self.unit);
        let mut cells = Vec::new();
        for (column, strand) in strands.iter().enumerate() {
            cells.extend(strand.marks.iter().filter_map(|(point, mark)| {
                let row = rows.iter().position(|&step| step == axis.step_of[*point])?;
                let (shade, stands_out) = (gradient.shade(mark.value), Some(*point) == self.chosen);
                Some(Cell { row, column, mark: mark.clone(), shade, stands_out })
            }));
        }
        let column = |strand: &Strand| {
            Vec::from_iter(others.iter().map(|other| other.label(strand.marks[0].0))).join(", ")
        };
        let white = self.reference.as_ref().map(|it| format!(" The palest shade is {}.", it.name));
        let caption = format!(
            "{}{}{}",
            self.caption,
            white.unwrap_or_default(),
            left_out(cells.len(), all, "point")
        );
        let names = rows.iter().map(|&step| axis.labels[step].clone()).collect();
        let map = HeatMap {
            rows: Names { title: axis.name.into(), names },
            columns: Names {
                title: Design::names(others),
                names: strands.iter().map(column).collect(),
            },
            cells,
            unit: self.unit,
            key: gradient.key(self.axis_title),
        };
        Figure::new(
            format!("{title} by {}", Design::names(&self.design.dimensions)),
            caption,
            map.draw(),
        )
    }
}
