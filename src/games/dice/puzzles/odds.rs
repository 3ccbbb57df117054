//! The whole distribution of each die's total, and who beats whom.

use std::ops::Range;

use dashu_ratio::RBig;

use crate::games::dice::solver::{self, Solution, Totals, Work};
use crate::games::dice::{Die, Shape};
use crate::input::from_float;
use crate::solver::{Number, REACH_SECONDS};

/// Past this many values, each tail of less than `FAINT` makes one band.
const MAX_UNFOLDED: usize = 60;
const FAINT: f64 = 5e-5;
/// Past this many between the tails, values share bands.
const MAX_BANDS: i128 = 100;

pub struct Odds<N> {
    /// By die.
    pub totals: Vec<Totals<N>>,
    /// Present if it was asked for.
    pub solution: Option<Solution<N>>,
}

impl Die {
    /// Of one throw, which must be within the solver's reach. It is exact for a list of faces.
    pub fn mean(&self, fractions: bool) -> RBig {
        let once = self.for_solver(1);
        match self.shape {
            Shape::Written(_) if !fractions => from_float(Totals::of(&once).mean()),
            _ => Totals::of(&once).mean(),
        }
    }
}

impl<N: Number> Odds<N> {
    /// `None` where that is out of the solver's reach. Without `compares`, the time goes to listing
    /// every value instead.
    pub fn of(dice: &[Die], compares: bool) -> Option<Self> {
        let dice: Vec<_> = dice.iter().map(|die| die.for_solver(1)).collect();
        let work = Work::of::<N>(&dice, 1);
        let seconds = work.totals + if compares { work.comparisons } else { work.listing };
        let totals = (seconds <= REACH_SECONDS).then(|| solver::totals(&dice))?;
        Some(Self { solution: compares.then(|| solver::compare(&totals, 1)), totals })
    }

    /// Splits the positions of a die's values into few enough bands to draw.
    pub fn bands(&self, die: usize) -> Vec<Range<usize>> {
        let totals = &self.totals[die];
        let values = &totals.values;
        let mut middle = 0..values.len();
        if values.len() > MAX_UNFOLDED {
            let positions: Vec<usize> = middle.collect();
            let faint = N::of(&from_float(FAINT));
            let start = positions.partition_point(|&at| totals.below(at + 1) < faint);
            middle = start..positions.partition_point(|&at| totals.at_least(at) >= faint);
        }
        let span = values[middle.end - 1] - values[middle.start];
        let mut widths =
            (0..36).flat_map(|power| [1, 2, 5].map(|factor| factor * 10i128.pow(power)));
        let is_narrowest =
            |width: &i128| middle.len() as i128 <= MAX_BANDS || span / width < MAX_BANDS / 2;
        let width = widths.find(is_narrowest).unwrap_or(span);
        let mut bands = Vec::new();
        let mut start = 0;
        let inner =
            values[middle.clone()].chunk_by(|a, b| a.div_euclid(width) == b.div_euclid(width));
        let lengths = [middle.start]
            .into_iter()
            .chain(inner.map(<[_]>::len))
            .chain([values.len() - middle.end]);
        for length in lengths.filter(|&length| length > 0) {
            bands.push(start..start + length);
            start += length;
        }
        bands
    }
}
