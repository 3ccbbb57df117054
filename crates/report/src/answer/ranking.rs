//! Which of several rows is highest, and whether that is clear.

use oddsworks_core::stats::{Estimate, IntervalCache};

use crate::digits::{brief, stated_within};
use crate::view::RowView;

/// Exact values closer than this share differ only by rounding.
pub const ROUNDING: f64 = 1e-11;

pub struct Ranking<'a> {
    /// The highest comes first.
    pub places: Vec<Rank<'a>>,
    /// Whether every row has an exact value, which then decides.
    pub is_exact: bool,
}

#[derive(Clone, Copy)]
pub struct Rank<'a> {
    /// The number that the row came with.
    pub index: usize,
    pub row: RowView<'a>,
    /// The interval holds simultaneously with those of the other places.
    pub interval: Estimate,
}

impl Rank<'_> {
    /// The highest of many estimates is likely to be too high, so its margin is the simultaneous one.
    pub fn stated(self) -> String {
        stated_within(self.row, self.interval)
    }
}

impl<'a> Ranking<'a> {
    /// Ranks the `rows` that have an estimate, if any has. The intervals hold simultaneously over
    /// this many `rankings`.
    pub fn of(rows: impl Iterator<Item = (usize, RowView<'a>)>, rankings: usize) -> Option<Self> {
        let rows = Vec::from_iter(rows.filter(|(_, row)| row.has_estimate()));
        let is_exact = rows.iter().all(|(_, row)| row.finding.exact.is_some());
        let family = if is_exact { 1 } else { rows.len() * rankings };
        let mut intervals = IntervalCache::default();
        let mut places = Vec::from_iter(rows.into_iter().map(|(index, row)| {
            let interval = row.outcome.simultaneous_interval(family, row.finding, &mut intervals);
            Rank { index, row, interval }
        }));
        let value = if is_exact { RowView::best_value } else { RowView::value };
        places.sort_by(|a, b| value(b.row).total_cmp(&value(a.row)));
        (!places.is_empty()).then_some(Self { places, is_exact })
    }

    pub fn highest(&self) -> Rank<'a> {
        self.places[0]
    }

    pub fn lowest(&self) -> Rank<'a> {
        self.places[self.places.len() - 1]
    }

    /// The highest, and the others that are not clearly below it, in the order of their numbers.
    pub fn contenders(&self) -> Vec<Rank<'a>> {
        let top = self.highest();
        let size = top.row.best_value().abs().max(self.lowest().row.best_value().abs());
        let is_level = |place: &Rank| match self.is_exact {
            true => top.row.best_value() - place.row.best_value() <= ROUNDING * size,
            false => place.interval.high >= top.interval.low,
        };
        let mut contenders = Vec::from_iter(self.places.iter().copied().filter(is_level));
        contenders.sort_by_key(|place| place.index);
        contenders
    }

    /// Says how far the rows reach, as in `runs from 37.1% to 37.4%`.
    pub fn span(&self) -> String {
        let [low, high] = [self.lowest(), self.highest()];
        match brief(low.row.finding) == brief(high.row.finding) {
            true => format!("is {} throughout", high.stated()),
            false => format!("runs from {} to {}", low.stated(), high.stated()),
        }
    }
}
