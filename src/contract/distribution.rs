//! The distribution of a mean: its `_exactly` and `_at_least` rows, and its percentiles.
//!
//! Every row is a difference of tails, the trials at or above some cut. A game counts values
//! between neighbouring cuts, and the rows are added up from that once a batch is over.

use std::sync::Arc;

use dashu_ratio::RBig;

use super::{Metric, Spread};
use crate::engine::Counts;
use crate::input::{exact_text, to_float};
use crate::text::decimal;

/// Past any value that a game can count, and far enough from overflow to subtract.
const FARTHEST: i128 = 1 << 120;

#[derive(Debug)]
pub struct Distribution {
    pub metric: &'static Metric,
    /// By row of the mean.
    pub axes: Vec<Axis>,
    /// Where the rows start, if they are measured.
    pub(super) exactly: Option<usize>,
    pub(super) at_least: Option<usize>,
    /// Where the tails at the game's own values start. They follow the experiment's rows, and
    /// give the percentiles whichever values were asked for.
    pub(super) usual_tails: usize,
}

/// The values of one row of a mean.
#[derive(Debug)]
pub struct Axis {
    /// A row each, ascending.
    pub points: Vec<Point>,
    spread: Spread,
    usual: Vec<i128>,
    /// Ascending.
    pub(super) cuts: Vec<i128>,
}

#[derive(Debug)]
pub struct Point {
    pub label: Arc<str>,
    pub value: f64,
    /// In the game's units, the least value that reaches this one and the least that passes it.
    reached: i128,
    pub(super) passed: i128,
}

/// Part of a distribution that has rows of its own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Part {
    Exactly,
    AtLeast,
}

impl Part {
    pub const BOTH: [Self; 2] = [Self::Exactly, Self::AtLeast];

    pub fn name_for(self, mean: &str) -> String {
        match self {
            Self::Exactly => format!("{mean}_exactly"),
            Self::AtLeast => format!("{mean}_at_least"),
        }
    }
}

impl Point {
    fn new(value: &RBig, spread: &Spread) -> Self {
        let units = value / spread.value(1);
        let far = if units > RBig::ZERO { FARTHEST } else { -FARTHEST };
        let whole =
            |units| i128::try_from(units).map_or(far, |units| units.clamp(-FARTHEST, FARTHEST));
        Self {
            label: label(value).into(),
            value: to_float(value),
            reached: whole(units.ceil()),
            passed: whole(units.floor()) + 1,
        }
    }
}

fn label(value: &RBig) -> String {
    let text = exact_text(value);
    if text.contains('/') { decimal(to_float(value)) } else { text }
}

impl Axis {
    /// `asked` is ascending. Without it, the rows are at the game's own values.
    pub(super) fn new(spread: Spread, asked: Option<&[RBig]>) -> Self {
        let usual = spread.usual_values();
        let points: Vec<Point> = match asked {
            Some(asked) => asked.iter().map(|value| Point::new(value, &spread)).collect(),
            None => usual.iter().map(|&units| Point::new(&spread.value(units), &spread)).collect(),
        };
        let mut cuts = usual.clone();
        cuts.extend(points.iter().flat_map(|point| [point.reached, point.passed]));
        cuts.sort_unstable();
        cuts.dedup();
        Self { points, spread, usual, cuts }
    }

    /// The bucket that starts at `cut`. Bucket 0 is below every cut.
    pub(super) fn bucket(&self, cut: i128) -> usize {
        self.cuts.partition_point(|&other| other <= cut)
    }

    /// The weight of each row of `part`, from that of each bucket and of each tail of buckets.
    pub(super) fn rows<'a, T>(
        &'a self,
        part: Part,
        buckets: &'a [T],
        tails: &'a [T],
    ) -> impl Iterator<Item = Option<&'a T>> {
        self.points.iter().map(move |point| match part {
            Part::AtLeast => Some(&tails[self.bucket(point.reached)]),
            Part::Exactly => {
                (point.reached < point.passed).then(|| &buckets[self.bucket(point.reached)])
            }
        })
    }

    /// The least value that a `share` of the trials do not pass, as far as the counts tell.
    fn percentile(&self, share: f64, tail: impl Fn(usize) -> i128, trials: u64) -> String {
        let is_reached =
            |index: &usize| trials as f64 * share > (i128::from(trials) - tail(*index)) as f64;
        let value = |index: usize| label(&self.spread.value(self.usual[index]));
        let Some(index) = (0..self.usual.len()).take_while(is_reached).last() else {
            return format!("under {}", value(0));
        };
        match self.usual.get(index + 1) {
            _ if self.spread.lists_every_value() => value(index),
            Some(&next) if next == self.usual[index] + 1 => value(index),
            Some(_) => format!("about {}", value(index)),
            None => format!("{} or more", value(index)),
        }
    }
}

/// Of one row of a mean: three in words, and the tails that they come from.
#[derive(Debug, Clone)]
pub struct Percentiles {
    pub fifth: String,
    pub median: String,
    pub ninety_fifth: String,
    /// At the game's own values, ascending.
    pub tails: Vec<Tail>,
    /// Whether values are possible between those of the tails.
    pub is_stepped: bool,
    /// Whether no other values are possible at all.
    pub is_complete: bool,
}

/// The share of trials at or above a value.
#[derive(Debug, Clone, Copy)]
pub struct Tail {
    pub value: f64,
    pub share: f64,
}

impl Distribution {
    pub(super) fn start(&self, part: Part) -> Option<usize> {
        match part {
            Part::Exactly => self.exactly,
            Part::AtLeast => self.at_least,
        }
    }

    /// The rows that each part has before those of `row` of the mean.
    pub fn points_before(&self, row: usize) -> usize {
        self.axes[..row].iter().map(|axis| axis.points.len()).sum()
    }

    pub(super) fn usual_before(&self, row: usize) -> usize {
        self.axes[..row].iter().map(|axis| axis.usual.len()).sum()
    }

    /// What is counted, in a form that never changes.
    pub(super) fn measures(&self) -> String {
        let axis = |axis: &Axis| {
            let asked = axis.points.iter().map(|point| [point.reached, point.passed]);
            format!(" {:?} {:?}", Vec::from_iter(asked), axis.usual)
        };
        self.axes.iter().map(axis).collect()
    }

    /// Adds the trials in the `buckets` of `row` of the mean.
    pub(super) fn count(&self, row: usize, buckets: &[u64], counts: &mut Counts) {
        let axis = &self.axes[row];
        let tails = tails(buckets, |a, b| a + b);
        for part in Part::BOTH {
            let Some(start) = self.start(part) else { continue };
            for (at, hits) in
                (start + self.points_before(row)..).zip(axis.rows(part, buckets, &tails))
            {
                counts.add_hits(at, hits.copied().unwrap_or(0));
            }
        }
        for (at, &value) in (self.usual_tails + self.usual_before(row)..).zip(&axis.usual) {
            counts.add_hits(at, tails[axis.bucket(value)]);
        }
    }

    /// By row of the mean.
    pub fn percentiles(&self, counts: &Counts, trials: u64) -> Vec<Percentiles> {
        let of_row = |(row, axis): (usize, &Axis)| {
            let start = self.usual_tails + self.usual_before(row);
            let at = |share| axis.percentile(share, |index| counts.sum(start + index), trials);
            let tail = |(index, &units): (usize, &i128)| Tail {
                value: to_float(&axis.spread.value(units)),
                share: counts.sum(start + index) as f64 / trials as f64,
            };
            Percentiles {
                fifth: at(0.05),
                median: at(0.5),
                ninety_fifth: at(0.95),
                tails: axis.usual.iter().enumerate().map(tail).collect(),
                is_complete: axis.spread.lists_every_value(),
                is_stepped: !axis.spread.lists_every_value()
                    && axis.usual.windows(2).any(|pair| pair[1] > pair[0] + 1),
            }
        };
        self.axes.iter().enumerate().map(of_row).collect()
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
