//! A whole distribution, as `odds` and `dice odds` list and draw it.

use std::ops::Range;

use dashu_ratio::RBig;
use oddsworks_core::input::from_float;
use oddsworks_core::number::{Number, TINY};
use oddsworks_language::dice::Bounds;
pub use oddsworks_solver::dice::Totals;

/// Past this many values, each tail of less than `FOLDED_TAIL` makes one band.
const MAX_UNFOLDED: usize = 60;
pub const FOLDED_TAIL: f64 = 5e-5;
/// Past this many between the tails, values share bands.
const MAX_BANDS: i128 = 100;
/// A list of values stops where an endless tail has less than this chance left.
pub const UNLISTED: f64 = 1e-12;

pub struct Distribution<N> {
    pub totals: Totals<N>,
    /// The values at its ends and beyond them stand for endless tails.
    pub window: Bounds,
    /// A chance below this floor may be inaccurate.
    pub floor: N,
}

/// Neighbouring values, with the chance of any of them, and of the first or more.
#[derive(Clone)]
pub struct Band {
    /// An end that is open is that of an endless tail.
    pub values: Bounds,
    pub exactly: RBig,
    pub at_least: RBig,
}

/// It ends where each open side of `extent` has less than `tail` left. Its other ends are open.
pub fn window<N: Number>(totals: &Totals<N>, extent: Bounds, tail: f64) -> Bounds {
    let bulk = totals.between_tails(&N::of(&from_float(tail)));
    Bounds {
        min: if extent.is_open_below() { totals.values[bulk.start] - 1 } else { Bounds::ALL.min },
        max: if extent.is_open_above() { totals.values[bulk.end - 1] + 1 } else { Bounds::ALL.max },
    }
}

impl<N: Number> Distribution<N> {
    pub fn new(totals: Totals<N>, window: Bounds, floor: N) -> Self {
        let tiny = totals.weights.iter().any(N::is_tiny).then(|| N::of(&from_float(TINY)));
        Self { totals, window, floor: tiny.filter(|tiny| *tiny > floor).unwrap_or(floor) }
    }

    /// The positions of the values that stand for themselves.
    pub fn single(&self) -> Range<usize> {
        let values = &self.totals.values;
        values.partition_point(|&it| it <= self.window.min)
            ..values.partition_point(|&it| it < self.window.max)
    }

    /// A band for each value, and one for each endless tail.
    pub fn listed(&self) -> Vec<Band> {
        let single = self.single();
        self.split([single.start].into_iter().chain(single.map(|_| 1)))
    }

    /// Few enough bands to draw.
    pub fn drawn(&self) -> Vec<Band> {
        let (values, single) = (&self.totals.values, self.single());
        let bulk = self.totals.between_tails(&N::of(&from_float(FOLDED_TAIL)));
        let is_long = values.len() > MAX_UNFOLDED;
        let start =
            if is_long || !self.window.is_open_below() { bulk.start.max(single.start) } else { 0 };
        let end = if is_long || !self.window.is_open_above() {
            bulk.end.min(single.end)
        } else {
            values.len()
        };
        let middle = &values[start..end.max(start)];
        let span = middle.last().map_or(0, |last| last - middle[0]);
        let mut widths =
            (0..36).flat_map(|power| [1, 2, 5].map(|factor| factor * 10i128.pow(power)));
        let is_narrowest =
            |width: &i128| middle.len() as i128 <= MAX_BANDS || span / width < MAX_BANDS / 2;
        let width = widths.find(is_narrowest).unwrap_or(span);
        let inner = middle.chunk_by(|a, b| a.div_euclid(width) == b.div_euclid(width));
        self.split([start].into_iter().chain(inner.map(<[_]>::len)))
    }

    /// Bands of so many values each, and one of those that are left.
    fn split(&self, lengths: impl Iterator<Item = usize>) -> Vec<Band> {
        let (values, mut start) = (&self.totals.values, 0);
        let mut bands = Vec::new();
        for length in lengths.chain([values.len()]) {
            let end = values.len().min(start + length);
            if start < end {
                let is_tail = [
                    start == 0 && !self.window.is_open_below(),
                    end == values.len() && !self.window.is_open_above(),
                ];
                let min = if is_tail[0] { Bounds::ALL.min } else { values[start] };
                let max = if is_tail[1] { Bounds::ALL.max } else { values[end - 1] };
                let [exactly, at_least] =
                    [self.totals.within(start..end), self.totals.at_least(start)]
                        .map(|it| it.exact());
                bands.push(Band { values: Bounds { min, max }, exactly, at_least });
            }
            start = end;
        }
        bands
    }
}
