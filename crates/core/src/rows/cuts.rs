//! How the `_exactly` and `_at_least` rows of a mean are counted.
//!
//! Every row is a difference of tails, the trials at or above some cut. A game counts values
//! between neighbouring cuts, and the rows are added up from that once a batch is over.

use dashu_ratio::RBig;

use super::Span;
use super::{Axis, Part, Spread, value_text};
use crate::double::encode;
use crate::input::to_float;

/// This is past any value that a game can count, and far enough from overflow to subtract.
pub const FARTHEST: i128 = 1 << 120;

/// The cuts of one row of a mean.
#[derive(Debug)]
pub struct Cuts {
    pub spread: Spread,
    /// The game's default values, in its units.
    pub defaults: Vec<i128>,
    /// For each value with a row, the smallest value that reaches it and the smallest that exceeds
    /// it, in the game's units.
    points: Vec<[i128; 2]>,
    /// The points and the defaults together, in ascending order.
    pub(crate) cuts: Vec<i128>,
    /// The rows of each part that is measured by its values.
    pub(crate) parts: Vec<(Part, Span)>,
    /// The rows of its quantiles. They have no counts, since they come from the histogram.
    pub(crate) quantiles: Option<Span>,
    /// The row of the values that have no `_exactly` row, if it has one.
    pub(crate) other: Option<usize>,
}

impl Cuts {
    /// `asked` is ascending. Without it, the rows are at the game's default values.
    pub(crate) fn new(spread: Spread, asked: Option<&[RBig]>) -> (Self, Axis) {
        // Where only the histogram is wanted, one cut is enough.
        let own = if let Some([]) = asked { vec![RBig::ZERO] } else { spread.default_values() };
        let unit = if spread.is_double { RBig::ONE } else { spread.value(1) };
        let point = |value: &RBig| {
            if spread.is_double {
                let nearest = i128::from(encode(to_float(value)));
                return [nearest, nearest + 1];
            }
            let units = value / &unit;
            let far = if units > RBig::ZERO { FARTHEST } else { -FARTHEST };
            let whole =
                |units| i128::try_from(units).map_or(far, |units| units.clamp(-FARTHEST, FARTHEST));
            [whole(units.ceil()), whole(units.floor()) + 1]
        };
        let (values, defaults) =
            (asked.unwrap_or(&own), Vec::from_iter(own.iter().map(|it| point(it)[0])));
        let points = Vec::from_iter(values.iter().map(point));
        let mut cuts = [&points.concat()[..], &defaults].concat();
        cuts.sort_unstable();
        cuts.dedup();
        let [min, max] = spread.ends();
        let values = values.iter().map(|value| value_text(value).into()).collect();
        let axis = Axis { values, unit: unit.to_string(), is_double: spread.is_double, min, max };
        (
            Self {
                spread,
                defaults,
                points,
                cuts,
                parts: Vec::new(),
                quantiles: None,
                other: None,
            },
            axis,
        )
    }

    /// The bucket that starts at `cut`. Bucket 0 is below every cut.
    pub(crate) fn bucket(&self, cut: i128) -> usize {
        self.cuts.partition_point(|&other| other <= cut)
    }

    /// A lower bound on the values that have rows.
    pub(crate) fn lowest(&self) -> Option<i128> {
        self.points.first().map(|&[_, passed]| passed - 1).filter(|_| self.quantiles.is_none())
    }

    /// The smallest value that exceeds the value of every row, and with quantiles the bulk too.
    pub(crate) fn horizon(&self) -> Option<i128> {
        let past_bulk = self.quantiles.and(self.defaults.last()).map(|last| last + 1);
        self.points.last().map(|&[_, passed]| passed).max(past_bulk)
    }

    /// Each row with its weight, from that of each bucket and of each tail of buckets. A row that
    /// no value falls in has none.
    pub(crate) fn rows<'a, T>(
        &'a self,
        buckets: &'a [T],
        tails: &'a [T],
    ) -> impl Iterator<Item = (usize, Option<&'a T>)> {
        self.parts.iter().flat_map(move |&(part, rows)| {
            rows.range().zip(self.points.iter().map(move |&[reached, passed]| match part {
                Part::Exactly => (reached < passed).then(|| &buckets[self.bucket(reached)]),
                _ => Some(&tails[self.bucket(reached)]),
            }))
        })
    }

    /// The weights of the `buckets` that have no `_exactly` row.
    pub(crate) fn left_out<'a, T>(&'a self, buckets: &'a [T]) -> impl Iterator<Item = &'a T> {
        let is_listed = |cut: i128| self.points.binary_search(&[cut, cut + 1]).is_ok();
        buckets
            .iter()
            .enumerate()
            .filter(move |&(at, _)| at == 0 || !is_listed(self.cuts[at - 1]))
            .map(|it| it.1)
    }

    /// What is counted, as it goes into the key of stored counts.
    pub(crate) fn measures(&self) -> String {
        // The number of quantiles moves the rows that follow them.
        let levels = self.quantiles.map(|rows| format!(" {}", rows.len)).unwrap_or_default();
        format!(" {:?} {:?}{levels}", self.points, self.defaults)
    }
}

/// The total of the buckets from each on. Adding from the far end keeps the digits of tiny tails.
pub fn tails<T: Clone>(buckets: &[T], add: impl Fn(&T, &T) -> T) -> Vec<T> {
    let mut tails = buckets.to_vec();
    for index in (1..tails.len()).rev() {
        tails[index - 1] = add(&tails[index - 1], &tails[index]);
    }
    tails
}
