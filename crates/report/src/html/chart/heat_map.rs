//! A table of estimates in colour.

use maud::{Markup, html};

use super::Mark;
use super::scale::{Spacing, extent};
use super::style::{BLUE, ORANGE};
use super::svg::{self, Drawing, INK, Spot, TEXT, WIDTH, at, spot, text, upright_text};
use crate::digits::Unit;

const MAX_ROW_LABEL_WIDTH: f64 = 130.0;
const MAX_COLUMN_LABEL_WIDTH: f64 = 110.0;
/// Text stays legible over this opacity, on a light page and a dark one.
const DEEPEST: f64 = 0.72;
const PALEST: f64 = 0.04;

pub struct HeatMap {
    pub rows: Names,
    pub columns: Names,
    pub cells: Vec<Cell>,
    pub unit: Unit,
    pub key: ColourKey,
}

pub struct Names {
    pub title: String,
    pub names: Vec<String>,
}

pub struct Cell {
    pub row: usize,
    pub column: usize,
    pub mark: Mark,
    /// The shade runs from -1, deep orange, to 1, deep blue.
    pub shade: f64,
    pub stands_out: bool,
}

pub struct ColourKey {
    pub title: String,
    /// The shade at the left end of the key. The shade at its right end is 1.
    pub from: f64,
    /// The labels are spread evenly from end to end.
    pub ticks: Vec<String>,
}

impl HeatMap {
    pub fn draw(&self) -> Drawing {
        let rows = svg::distinct(&self.rows.names, MAX_ROW_LABEL_WIDTH);
        let columns = svg::distinct(&self.columns.names, MAX_COLUMN_LABEL_WIDTH);
        let left = 26.0 + svg::widest(&rows);
        let width = ((WIDTH - left - 8.0) / columns.len() as f64).min(84.0);
        // Letters and numbers can be counted off between their labels, but names cannot.
        let can_skip = svg::widest(&rows) < 28.0 && !self.cells.iter().any(|cell| cell.stands_out);
        let height = width.clamp(if can_skip { 0.0 } else { TEXT }, 32.0);
        let is_upright = svg::widest(&columns) + 4.0 > width.max(22.0);
        let top = 24.0 + if is_upright { svg::widest(&columns) } else { 14.0 };
        let column_pitch = if is_upright { TEXT } else { svg::widest(&columns) + 4.0 };
        let corner = |row: usize, column: usize| {
            spot(left + width * column as f64, top + height * row as f64)
        };
        let centre = |row, column| {
            let Spot { x, y } = corner(row, column);
            spot(x + width / 2.0, y + height / 2.0)
        };
        let end = corner(rows.len(), columns.len());
        let numbers = self.numbers(width - 5.0).filter(|_| height >= TEXT);

        let shapes = html! {
            (text(spot(left.midpoint(end.x), 8.0), "middle", &svg::fitted(&self.columns.title, 200.0)))
            (upright_text(spot(8.0, top.midpoint(end.y)), "middle", &svg::fitted(&self.rows.title, end.y - top + 60.0)))
            @for row in (0..rows.len()).step_by((TEXT / height).ceil() as usize) {
                (text(spot(left - 5.0, centre(row, 0).y), "end", &rows[row]))
            }
            @for column in (0..columns.len()).step_by((column_pitch / width).ceil() as usize) {
                @let x = centre(0, column).x;
                @if is_upright { (upright_text(spot(x, top - 4.0), "start", &columns[column])) }
                @else { (text(spot(x, top - 10.0), "middle", &columns[column])) }
            }
            g shape-rendering="crispEdges" {
                @for (index, cell) in self.cells.iter().enumerate() {
                    (svg::hovering(&cell.mark.hover(), html! {
                        (shaded(corner(cell.row, cell.column), corner(cell.row + 1, cell.column + 1), cell.shade))
                        @if let Some(numbers) = &numbers { (text(centre(cell.row, cell.column), "middle", &numbers[index])) }
                    }))
                }
                @for cell in self.cells.iter().filter(|cell| cell.stands_out) {
                    @let Spot { x, y } = corner(cell.row, cell.column);
                    rect x=(at(x)) y=(at(y)) width=(at(width)) height=(at(height)) fill="none" stroke=(INK) {}
                }
                (self.key.draw(end.y + 14.0))
            }
        };
        Drawing { height: end.y + 60.0, shapes }
    }

    /// Each cell's number, or two digits of it, if they fit in `room`.
    fn numbers(&self, room: f64) -> Option<Vec<String>> {
        let largest = self.cells.iter().fold(0.0, |max, cell| cell.mark.value.abs().max(max));
        let place = (largest.max(1e-300) * 0.999).log10().floor() as i32 - 1;
        let short = |sign: &str| {
            Vec::from_iter(self.cells.iter().map(|it| self.unit.bare(it.mark.value, place) + sign))
        };
        let full = self.cells.iter().map(|cell| cell.mark.number.clone()).collect();
        [full, short(self.unit.sign()), short("")].into_iter().find(|all| svg::widest(all) <= room)
    }
}

/// Shades from the lowest value to the highest, or outwards on both sides of a centre.
pub struct Gradient {
    spacing: Spacing,
    unit: Unit,
    ends: [f64; 2],
    centre: Option<f64>,
}

impl Gradient {
    pub fn over(
        values: impl Iterator<Item = f64> + Clone,
        centre: Option<f64>,
        unit: Unit,
    ) -> Self {
        let spacing = if centre.is_some() { Spacing::Linear } else { Spacing::of(values.clone()) };
        let values = values.filter(|&value| spacing == Spacing::Linear || value > 0.0);
        let [low, high] = extent(values);
        // Values that hardly stray from the centre stay pale.
        let ends = centre.map_or([low, high], |centre| {
            let reach = match unit {
                Unit::Percent => centre.min(1.0 - centre),
                Unit::Plain => (centre - low).max(high - centre),
            };
            [low.min(centre - reach), high.max(centre + reach)]
        });
        Self { spacing, unit, ends, centre }
    }

    pub fn shade(&self, value: f64) -> f64 {
        let [low, high] = self.ends;
        let start = self.centre.unwrap_or(low);
        match self.spacing {
            Spacing::Linear if value < start => (value - start) / (start - low),
            _ if value <= start => 0.0,
            Spacing::Linear => (value - start) / (high - start),
            Spacing::Logarithmic => (value / low).ln() / (high / low).ln(),
        }
    }

    pub fn key(&self, title: &str) -> ColourKey {
        let [low, high] = self.ends;
        let middle = self.centre.unwrap_or(match self.spacing {
            Spacing::Linear => low.midpoint(high),
            Spacing::Logarithmic => (low * high).sqrt(),
        });
        ColourKey {
            title: format!("{title}{}", self.spacing.remark()),
            from: if self.centre.is_some() { -1.0 } else { 0.0 },
            ticks: [low, middle, high].map(|value| self.unit.rounded(value, 3)).into(),
        }
    }
}

fn shaded(one: Spot, other: Spot, shade: f64) -> Markup {
    let opacity = PALEST + (DEEPEST - PALEST) * shade.abs().min(1.0);
    svg::rectangle(one, other, if shade < 0.0 { ORANGE } else { BLUE }, opacity)
}

impl ColourKey {
    fn draw(&self, top: f64) -> Markup {
        const STEPS: usize = 21;
        const STEP: f64 = 13.0;
        let x = |step: f64| (WIDTH - STEPS as f64 * STEP) / 2.0 + step * STEP;
        let last = (STEPS - 1) as f64;
        html! {
            @for step in (0..STEPS).map(|step| step as f64) {
                (shaded(spot(x(step), top), spot(x(step + 1.0), top + 9.0), self.from + (1.0 - self.from) * step / last))
            }
            @for (index, tick) in self.ticks.iter().enumerate() {
                @let step = last * index as f64 / (self.ticks.len() - 1) as f64;
                (text(spot(x(step + 0.5), top + 19.0), "middle", &svg::fitted(tick, 120.0)))
            }
            (text(spot(WIDTH / 2.0, top + 36.0), "middle", &svg::fitted(&self.title, WIDTH)))
        }
    }
}
