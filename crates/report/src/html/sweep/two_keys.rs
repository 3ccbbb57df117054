//! Heat maps over the first two dimensions of a sweep.

use super::{Charts, MAX_PANELS};
use crate::design::{Design, Dimension};
use crate::digits::Unit;
use crate::html::chart::heat_map::{Cell, ColourKey, HeatMap, Names};
use crate::html::chart::{Spacing, spacings};
use crate::html::figure::{Figure, left_out};
use crate::html::point::kind;
use crate::track::Track;
use crate::view::evenly_with;
use crate::wording::capitalised;

const MAX_CELLS_PER_SIDE: usize = 40;

impl Charts<'_, '_> {
    /// Draws heat maps for the rows that the answer follows, or else for the first rows.
    pub fn heat_maps(&self) -> Vec<Figure> {
        if self.design.dimensions.len() < 2 {
            return Vec::new();
        }
        let mut tracks = self.tracked.followed();
        if tracks.is_empty() {
            tracks.extend(self.tracked.tracks.first());
        }
        let slices = self.design.slices(2);
        let mut figures = Vec::new();
        for track in &tracks {
            let highest = track.highest();
            let is_best = |slice: usize| slices[slice].contains(&highest);
            let shown = evenly_with(slices.len(), MAX_PANELS / tracks.len(), is_best);
            let remark = left_out(shown.len(), slices.len(), "combination");
            figures
                .extend(shown.iter().filter_map(|&at| self.heat_map(track, &slices[at], &remark)));
        }
        figures
    }

    fn heat_map(&self, track: &Track, points: &[usize], remark: &str) -> Option<Figure> {
        // The key with more values runs down the page, where there is room for their numbers.
        let [down, across, others @ ..] = &self.design.dimensions[..] else { return None };
        let highest = track.highest();
        let steps = |dimension: &Dimension| {
            let order = dimension.ordered();
            let is_best = |index: usize| order[index] == dimension.step_of[highest];
            let shown = evenly_with(order.len(), MAX_CELLS_PER_SIDE, is_best);
            Vec::from_iter(shown.into_iter().map(|index| order[index]))
        };
        let [rows, columns] = [down, across].map(steps);
        let shading = Gradient::over(track);
        let cells = Vec::from_iter(points.iter().filter_map(|&point| {
            let row = track.at[point]?;
            Some(Cell {
                row: rows.iter().position(|&step| step == down.step_of[point])?,
                column: columns.iter().position(|&step| step == across.step_of[point])?,
                name: self.design.point(point),
                finding: row.finding,
                shade: shading.shade(row.value()),
                stands_out: point == highest,
            })
        }));
        cells.first()?;
        let names = |dimension: &Dimension, steps: &[usize]| Names {
            title: dimension.name(),
            names: steps.iter().map(|&step| dimension.value(step)).collect(),
        };
        let mut title = format!(
            "{} by {} and {}",
            self.story.wording.full_label(track.row),
            down.name(),
            across.name()
        );
        if !others.is_empty() {
            title += &format!(", at {}", Design::along(others, points[0]));
        }
        let caption = format!(
            "{}. The highest estimate of the sweep is outlined.{remark}{}",
            capitalised(&self.story.wording.phrase(track.row)),
            left_out(cells.len(), points.iter().filter_map(|&at| track.at[at]).count(), "point")
        );
        let key = shading.key(kind(track.row));
        let map =
            HeatMap { rows: names(down, &rows), columns: names(across, &columns), cells, key };
        Some(Figure::new(title, caption, map.draw()))
    }
}

/// Shades from the lowest estimate of a track to its highest.
struct Gradient {
    spacing: Spacing,
    unit: Unit,
    low: f64,
    high: f64,
}

impl Gradient {
    fn over(track: &Track) -> Self {
        let unit = Unit::of(track.row.finding);
        let values = track.at.iter().flatten().map(|row| row.value());
        // A log scale would give one shade to most cells, unless most are small.
        let tenth = values.clone().fold(0.0, f64::max) / 10.0;
        let is_skewed =
            2 * values.clone().filter(|&value| value < tenth).count() > values.clone().count();
        let spacing = spacings(values.clone(), unit).last().copied().filter(|_| is_skewed);
        let spacing = spacing.unwrap_or(Spacing::Linear);
        let values = values.filter(|&value| spacing == Spacing::Linear || value > 0.0);
        let low = values.clone().fold(f64::INFINITY, f64::min);
        Self { spacing, unit, low, high: values.fold(low, f64::max) }
    }

    fn shade(&self, value: f64) -> f64 {
        match self.spacing {
            _ if value <= self.low => 0.0,
            Spacing::Linear => (value - self.low) / (self.high - self.low),
            Spacing::Logarithmic => (value / self.low).ln() / (self.high / self.low).ln(),
        }
    }

    fn key(&self, kind: &str) -> ColourKey {
        let middle = match self.spacing {
            Spacing::Linear => self.low.midpoint(self.high),
            Spacing::Logarithmic => (self.low * self.high).sqrt(),
        };
        let ticks = [self.low, middle, self.high].map(|value| self.unit.rounded(value, 3));
        ColourKey {
            title: format!("{kind}{}", self.spacing.remark()),
            from: 0.0,
            ticks: ticks.into(),
        }
    }
}
