//! Which of several estimates is highest, and whether that is significant.

use oddsworks_core::stats::{Estimate, IntervalCache};

use crate::view::RowView;

/// Exact values closer than this share differ only by rounding.
pub const ROUNDING: f64 = 1e-11;

pub struct Ranking<'a> {
    /// The highest estimate comes first.
    pub places: Vec<Rank<'a>>,
}

#[derive(Clone, Copy)]
pub struct Rank<'a> {
    /// The row's position among the rows as they were given.
    pub index: usize,
    pub row: RowView<'a>,
    /// The interval holds simultaneously with those of the other places.
    pub interval: Estimate,
}

impl<'a> Ranking<'a> {
    /// Ranks one or more `rows`, with intervals that hold simultaneously over this many `rankings`.
    pub fn of(rows: impl IntoIterator<Item = RowView<'a>>, rankings: usize) -> Self {
        let rows = Vec::from_iter(rows);
        let mut intervals = IntervalCache::default();
        let mut places = Vec::from_iter(rows.iter().enumerate().map(|(index, &row)| {
            let family = rows.len() * rankings;
            Rank {
                index,
                row,
                interval: row.outcome.simultaneous_interval(family, row.finding, &mut intervals),
            }
        }));
        places.sort_by(|a, b| b.row.value().total_cmp(&a.row.value()));
        Self { places }
    }

    pub fn highest(&self) -> Rank<'a> {
        self.places[0]
    }

    pub fn lowest(&self) -> Rank<'a> {
        self.places[self.places.len() - 1]
    }

    /// The highest, and the others that are not clearly below it.
    pub fn contenders(&self) -> Vec<Rank<'a>> {
        let bar = self.highest().interval.low;
        self.places.iter().copied().filter(|place| place.interval.high >= bar).collect()
    }

    pub fn has_clear_lowest(&self) -> bool {
        let bar = self.lowest().interval.high;
        self.places.iter().rev().skip(1).all(|place| place.interval.low > bar)
    }

    /// The rows with the highest exact value, if all have one.
    pub fn exactly_highest(&self) -> Option<Vec<Rank<'a>>> {
        let values = self.places.iter().map(|place| place.row.finding.exact);
        let values: Vec<f64> = values.collect::<Option<_>>()?;
        let top = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let size = values.iter().fold(0.0, |size, value| value.abs().max(size));
        let places = self.places.iter().zip(values);
        let tied = places.filter(|(_, value)| top - value <= ROUNDING * size);
        let mut tied = Vec::from_iter(tied.map(|(place, _)| *place));
        tied.sort_by_key(|place| place.index);
        Some(tied)
    }

    /// A sentence on how the exact values settle a lead that the estimates leave open. It starts
    /// with a space.
    pub fn settled(&self, name: impl Fn(Rank) -> String) -> String {
        match self.exactly_highest() {
            None => String::new(),
            Some(tied) if tied.len() == self.places.len() => {
                " Their exact values are equal.".into()
            }
            Some(tied) => {
                let level = if tied.len() > 1 { "equal first" } else { "first" };
                format!(
                    " The exact values put {} {level}.",
                    super::a_few(tied.into_iter().map(name))
                )
            }
        }
    }
}
