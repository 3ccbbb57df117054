//! A program's answers as a part of a page: its rows, and then each output's distribution.
//!
//! A chart is there in each of the `VIEWS`, and the page around it shows one.

use maud::{Markup, html};
use oddsworks_core::stats::Estimate;
use oddsworks_core::text::{counted, printable};

use super::chart::histogram::Histogram;
use super::chart::lines::{Curve, Lines};
use super::chart::{Drawing, Mark, Scale};
use super::distribution::MAX_CURVES;
use super::figure::Figure;
use super::section::table;
use crate::digits::{Unit, last_place, short};
use crate::pick::left_out;
use crate::table::{Line, Table};

const VIEWS: [View; 3] = [View::Exactly, View::AtLeast, View::AtMost];
const MAX_SPREADS: usize = 12;
/// The significant digits of an exact chance.
const DIGITS: usize = 4;

pub struct Sheet {
    /// What is asked, its value, and how that was found.
    pub rows: Vec<[String; 3]>,
    pub spreads: Vec<Spread>,
    /// What the simulated rows rest on.
    pub basis: Option<String>,
}

/// The distribution of an output.
pub struct Spread {
    pub name: String,
    pub summary: String,
    pub steps: Vec<Step>,
    /// The width of each step, or `None` where each is a single value.
    pub width: Option<f64>,
}

pub struct Step {
    pub label: String,
    /// Its first and last values. A tail has none, and is left out of the charts.
    pub ends: Option<[f64; 2]>,
    /// One for each of the `VIEWS`.
    pub chances: [Chance; 3],
}

#[derive(Clone, Copy)]
pub enum Chance {
    Exact(f64),
    /// The solver knows only that it is smaller than this.
    Below(f64),
    Simulated(Estimate),
}

#[derive(Clone, Copy, PartialEq)]
enum View {
    Exactly,
    AtLeast,
    AtMost,
}

impl Sheet {
    pub fn html(&self) -> String {
        let shown = &self.spreads[..self.spreads.len().min(MAX_SPREADS)];
        let more = self.spreads.len() - shown.len();
        let varied = Vec::from_iter(self.spreads.iter().filter(|spread| spread.is_varied()));
        let markup = html! {
            table.rows {
                @for [question, value, method] in &self.rows {
                    tr { th scope="row" { (printable(question)) } td.number { (value) } td.method { (method) } }
                }
            }
            @if let Some(basis) = &self.basis { p.note { (basis) } }
            @if varied.len() > 1 {
                section { h2 { "Outputs together" } (in_each_view(|view| overlay(&varied, view))) }
            }
            @for spread in shown { (spread.markup()) }
            @if more > 0 { p.note { "Left to the CSV: " (counted(more, "more distribution")) "." } }
        };
        markup.into_string()
    }
}

fn in_each_view(figure: impl Fn(View) -> Figure) -> Markup {
    html! { @for view in VIEWS { .view data-view=(view.name()) { (figure(view).markup("odds")) } } }
}

fn overlay(spreads: &[&Spread], view: View) -> Figure {
    let shown = &spreads[..spreads.len().min(MAX_CURVES)];
    let rest = left_out(shown.len(), spreads.len(), "distribution");
    let caption = format!("The chance of {} each value.{rest}", view.name());
    Figure::new(format!("outputs: {}", view.name()), caption, curves(shown, view, "value"))
}

fn curves(spreads: &[&Spread], view: View, x_title: &str) -> Drawing {
    let curve = |spread: &&Spread| {
        let range = spread.width.filter(|_| view == View::Exactly);
        let range = range.map(|width| format!(", in ranges of {}", short(width)));
        let mut marks = spread.marks(view);
        // Where a curve leaves the chart says nothing.
        let unnumbered = if spreads.len() == 1 { marks.len() - 1 } else { 0 };
        marks[unnumbered..].iter_mut().for_each(|(_, mark)| mark.number.clear());
        Curve { name: spread.name.clone() + &range.unwrap_or_default(), marks, stands_out: false }
    };
    let series = Vec::from_iter(spreads.iter().map(curve));
    let marks = || series.iter().flat_map(|curve| &curve.marks);
    let lines = Lines {
        x: Scale::tight(&Vec::from_iter(marks().map(|&(x, _)| x))),
        x_title: x_title.into(),
        y: Scale::linear(marks().map(|(_, mark)| mark.high).chain([0.0]), 5.0, Unit::Percent),
        y_title: view.name().into(),
        series,
        guides: Vec::new(),
    };
    lines.draw()
}

impl Spread {
    fn is_varied(&self) -> bool {
        self.steps.iter().filter(|step| step.ends.is_some()).count() > 1
    }

    fn markup(&self) -> Markup {
        let line = |step: &Step| Line {
            names: vec![step.label.clone()],
            numbers: step.chances.map(Chance::text).into(),
            is_mismatch: false,
        };
        let is_simulated = matches!(self.steps[0].chances[0], Chance::Simulated(_));
        let numbers = Table {
            title: None,
            header: ["value"].into_iter().chain(VIEWS.map(View::name)).map(Into::into).collect(),
            lines: self.steps.iter().map(line).collect(),
            note: if is_simulated { "Each margin is at 95% confidence." } else { "" }.into(),
        };
        html! {
            section {
                h2 { (printable(&self.name)) }
                p.note { (self.summary) }
                .results {
                    @if self.is_varied() { (in_each_view(|view| self.figure(view))) }
                    (table(&numbers))
                }
            }
        }
    }

    fn figure(&self, view: View) -> Figure {
        let mut caption = format!("The chance of {} each value.", view.name());
        let drawing = if view == View::Exactly {
            caption.extend(self.width.map(|it| format!(" Each bar is a range of {}.", short(it))));
            let (bars, curve) = (self.marks(view), self.marks(View::AtLeast));
            Histogram { x_title: self.name.clone(), bars, width: self.width, curve }.draw()
        } else {
            curves(&[self], view, &self.name)
        };
        Figure::new(format!("{}: {}", self.name, view.name()), caption, drawing)
    }

    fn marks(&self, view: View) -> Vec<(f64, Mark)> {
        let mark = |step: &Step| {
            let [first, last] = step.ends?;
            let (x, name) = match view {
                View::Exactly => (first, format!("{} = {}", self.name, step.label)),
                View::AtLeast => (first, format!("{} ≥ {}", self.name, short(first))),
                View::AtMost => (last, format!("{} ≤ {}", self.name, short(last))),
            };
            let chance = step.chances[view as usize];
            let [low, value, high] = chance.range();
            let number = chance.place().max(-3);
            let number = Unit::Percent.bare(value, number) + "%";
            Some((x, Mark { name, low, value, high, number, detail: chance.text() }))
        };
        self.steps.iter().filter_map(mark).collect()
    }
}

impl Chance {
    fn range(self) -> [f64; 3] {
        match self {
            Self::Exact(value) => [value; 3],
            Self::Below(floor) => [0.0, 0.0, floor],
            Self::Simulated(Estimate { low, value, high, .. }) => [low, value, high],
        }
    }

    /// How far its further end lies.
    fn margin(self) -> f64 {
        let [low, value, high] = self.range();
        (high - value).max(value - low)
    }

    /// The power of ten of its last digit that is worth writing.
    fn place(self) -> i32 {
        if self.margin() > 0.0 { last_place(self.margin()).min(-2) } else { i32::MIN }
    }

    fn text(self) -> String {
        let unit = Unit::Percent;
        match self {
            Self::Exact(value) => {
                // A chance never rounds to 1 unless it is that, as far as the solver can tell.
                let nines = -(1.0 - value).log10();
                unit.rounded(
                    value,
                    if nines < 10.0 { DIGITS.max(nines as usize + 2) } else { DIGITS },
                )
            }
            Self::Below(floor) => format!("<{}", unit.rounded(floor, 1)),
            Self::Simulated(estimate) => {
                let (place, step) = (self.place(), 10f64.powi(self.place()));
                let margin = (self.margin() / step).ceil() * step;
                format!("{} ± {}%", unit.bare(estimate.value, place), unit.bare(margin, place))
            }
        }
    }
}

impl View {
    fn name(self) -> &'static str {
        match self {
            Self::Exactly => "exactly",
            Self::AtLeast => "at least",
            Self::AtMost => "at most",
        }
    }
}
