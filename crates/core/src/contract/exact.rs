//! Where a game's solver puts its answers.

use std::collections::{BTreeMap, HashSet};
use std::ops::{Add, Div, Mul, Sub};
use std::sync::Arc;

use dashu_ratio::RBig;

use super::{Setup, USUAL_DIGITS};
use crate::error::{Error, Place, Result};
use crate::input::{from_float, to_float};
use crate::number::{Number, REACH_SECONDS, Sum};
use crate::rows::Span;
use crate::rows::tails;
use crate::rows::{Chances, Handle, Layout, Means};
use crate::wide::Wide;

/// The percentiles that reports give of every distribution.
pub const PERCENTILES: [i32; 3] = [5, 50, 95];

/// A float or an exact fraction. A solver is written once, and gives both.
pub trait Scalar:
    Number
    + From<i32>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    /// `value` where floats are asked for, and `None` where fractions are.
    fn approximate(value: f64) -> Option<Self>;

    /// Mends the values of the game `setup` that have too few right digits.
    #[doc(hidden)]
    fn corrected(exact: Exact<Self>, setup: &Setup) -> Exact<Self> {
        let _ = setup;
        exact
    }
}

impl Scalar for f64 {
    fn approximate(value: f64) -> Option<Self> {
        Some(value)
    }

    fn corrected(exact: Exact<Self>, setup: &Setup) -> Exact<Self> {
        exact.corrected(setup)
    }
}

impl Scalar for RBig {
    fn approximate(_: f64) -> Option<Self> {
        None
    }
}

impl Scalar for Wide {
    fn approximate(value: f64) -> Option<Self> {
        Some(Self::of(&from_float(value)))
    }
}

pub trait Solves<N> {
    fn solve(&self, exact: &mut Exact<N>);
}

/// The exact values of a game's rows. Rows that get none are `unchecked`.
#[derive(Debug)]
pub struct Exact<N> {
    /// The value of each row. It is empty in a survey, which only finds out the solver's reach.
    #[doc(hidden)]
    pub values: Vec<Option<N>>,
    /// The values at the `PERCENTILES`, for each of the layout's `cuts`.
    #[doc(hidden)]
    pub percentiles: Vec<[Option<i128>; 3]>,
    #[doc(hidden)]
    pub reach: Reach,
    /// A fault in the game itself, which the solver has come across.
    #[doc(hidden)]
    pub fault: Option<Error>,
    /// The place that put some rows out of reach, with what grew too large there.
    #[doc(hidden)]
    pub blame: Option<Error>,
    /// The place that leaves some rows with no value, however much work is spent.
    unsolvable: Option<Place>,
    /// Whether some rows have no value because their chances are too small for floats.
    #[doc(hidden)]
    pub has_underflow: bool,
    /// Whether a value of 0 may stand for a chance too small for floats.
    #[doc(hidden)]
    pub has_unsure_zeros: bool,
    /// Whether some rows have no value because they would be endless sums.
    #[doc(hidden)]
    pub is_endless: bool,
    /// The right digits of a float that did not cancel.
    #[doc(hidden)]
    pub digits: usize,
    /// The longest that any part of the work may take.
    #[doc(hidden)]
    pub max_seconds: f64,
    /// For each row that is a difference, about how large its terms are.
    pub(super) sizes: BTreeMap<usize, f64>,
    /// The fractions of the rows that floats could not give.
    pub(super) fractions: BTreeMap<usize, RBig>,
    layout: Arc<Layout>,
}

/// How much of a game its solver takes on.
#[derive(Debug, Clone, Copy, Default)]
pub struct Reach {
    /// The estimated running time on one core.
    pub seconds: f64,
    pub solves_some: bool,
    /// Whether only solving can tell how far it gets. `seconds` is then the most that it tries for.
    pub is_unsure: bool,
    /// The work that is out of reach, if any.
    pub beyond: Option<&'static str>,
    /// Advice that would bring that work within reach, if the game has any.
    pub help: Option<&'static str>,
}

impl Reach {
    /// Refuses a game of which nothing is solved. `in_floats` tells whether fractions are to blame.
    pub fn check(self, in_floats: impl FnOnce() -> Self) -> Result<()> {
        if self.solves_some {
            return Ok(());
        }
        if let Self { beyond: Some(work), help: Some(help), .. } = self {
            let message = format!("the exact answer for {work} is out of reach");
            return Err(Error::input(message).help(help));
        }
        Err(match in_floats() {
            Self { solves_some: true, .. } => Self::fractions_refusal(),
            Self { beyond: Some(work), .. } => Error::input(format!(
                "the exact answer for {work} is out of reach, past the solver's limit of a GiB or about {REACH_SECONDS} seconds of one core"
            ))
            .help("`oddsworks run` estimates it, with a config"),
            _ => Error::input("there is no solver for this game").help("`oddsworks run` estimates it"),
        })
    }

    pub fn fractions_refusal() -> Error {
        Error::input(format!("the exact fractions are out of reach: they are too long for the limit of about {REACH_SECONDS} seconds"))
            .help("leave out --fractions, for 10 significant digits")
    }
}

impl<N: Scalar> Exact<N> {
    #[doc(hidden)]
    pub fn new(layout: Arc<Layout>) -> Self {
        Self { values: vec![None; layout.rows.count()], ..Self::survey(layout) }
    }

    #[doc(hidden)]
    pub fn survey(layout: Arc<Layout>) -> Self {
        let percentiles = vec![[None; 3]; layout.cuts.len()];
        Self {
            values: Vec::new(),
            percentiles,
            reach: Reach::default(),
            fault: None,
            blame: None,
            unsolvable: None,
            has_underflow: false,
            has_unsure_zeros: false,
            is_endless: false,
            digits: USUAL_DIGITS,
            max_seconds: REACH_SECONDS,
            sizes: BTreeMap::new(),
            fractions: BTreeMap::new(),
            layout,
        }
    }

    #[doc(hidden)]
    pub fn is_survey(&self) -> bool {
        self.values.is_empty()
    }

    /// Another for the same rows, with no values yet.
    #[doc(hidden)]
    pub fn blank(&self) -> Self {
        Self { max_seconds: self.max_seconds, ..Self::new(self.layout.clone()) }
    }

    #[doc(hidden)]
    pub fn chance(&mut self, metric: Chances, row: usize, value: N) {
        self.fill(metric.0.map(|rows| Span { start: rows.at(row), len: 1 }), [value]);
    }

    #[doc(hidden)]
    pub fn mean(&mut self, metric: Means, row: usize, value: N) {
        self.chance(Chances(metric.rows), row, value);
    }

    /// Says that the mean in a `row` is what is left of gains and losses of about this `size`.
    #[doc(hidden)]
    pub fn cancels(&mut self, metric: Means, row: usize, size: &N) {
        self.sizes.extend(metric.rows.map(|rows| (rows.at(row), to_float(&size.exact()))));
    }

    /// Whether to go ahead with work of about `seconds` on one core. Ask before any that takes
    /// long. `work` names it for a user who is told that it is out of reach: "so many throws".
    pub fn affords(&mut self, seconds: f64, work: &'static str) -> bool {
        if seconds > self.max_seconds {
            self.reach.beyond.get_or_insert(work);
            return false;
        }
        self.reach.seconds += seconds;
        self.reach.solves_some = true;
        !self.values.is_empty()
    }

    /// Gives a metric's chances, in the order of its [`Labels`](crate::rows::Labels).
    pub fn chances(&mut self, metric: impl Handle<Chances>, values: impl IntoIterator<Item = N>) {
        self.fill(metric.resolve(&self.layout).0, values);
    }

    /// Gives a metric's means, in the order of its [`Labels`](crate::rows::Labels).
    pub fn means(&mut self, metric: impl Handle<Means>, values: impl IntoIterator<Item = N>) {
        self.fill(metric.resolve(&self.layout).rows, values);
    }

    /// The value from which on a `row`'s distribution may be lumped together, or `None` if the
    /// distribution is not measured.
    pub fn horizon(&self, metric: impl Handle<Means>, row: usize) -> Option<i128> {
        self.layout.cuts[metric.resolve(&self.layout).distribution?.at(row)].horizon()
    }

    /// Gives the distribution of a `row` of a mean: values with their chances, which add up to 1.
    /// Those from the [`horizon`](Self::horizon) on may come as one, at the horizon.
    pub fn distribution(
        &mut self,
        metric: impl Handle<Means>,
        row: usize,
        chances: impl IntoIterator<Item = (i128, N)>,
    ) {
        let layout = self.layout.clone();
        let Some(distribution) = metric.resolve(&layout).distribution else { return };
        let cuts = &layout.cuts[distribution.at(row)];
        let mut chances = Vec::from_iter(chances);
        let mut buckets = vec![Sum::ZERO; cuts.cuts.len() + 1];
        chances.iter().for_each(|(value, chance)| buckets[cuts.bucket(*value)].add(chance));
        let buckets = Vec::from_iter(buckets.into_iter().map(|sum| sum.total));
        let tails = tails(&buckets, N::plus);
        for (start, weight) in cuts.rows(&buckets, &tails) {
            // Dividing by the total keeps a certainty at exactly 1.
            let share = weight.map_or(N::ZERO, |weight| weight.over(&tails[0]));
            self.fill(Some(Span { start, len: 1 }), [share]);
        }
        let left_out = cuts.other.map(|_| N::total(cuts.left_out(&buckets)).over(&tails[0]));
        self.fill(cuts.other.map(|start| Span { start, len: 1 }), left_out);
        chances.sort_by_key(|&(value, _)| value);
        let known =
            |level: &RBig| quantile(&chances, level).filter(|&value| Some(value) != cuts.horizon());
        if !N::EXACT {
            self.percentiles[distribution.at(row)] =
                PERCENTILES.map(|percent| known(&(RBig::from(percent) / RBig::from(100))));
        }
        for (start, level) in cuts.quantiles.into_iter().flat_map(Span::range).zip(&*layout.levels)
        {
            let value = known(level).map(|steps| N::of(&cuts.spread.value(steps)));
            self.fill(Some(Span { start, len: 1 }), value);
        }
    }

    /// Notes that `work` is out of reach, and what to do about it.
    #[doc(hidden)]
    pub fn refuse(&mut self, work: &'static str, help: &'static str) {
        self.reach = Reach { beyond: Some(work), help: Some(help), ..self.reach };
        self.unsolvable = None;
    }

    /// Notes that some `rows` can have no value, because of what is at a `place`.
    #[doc(hidden)]
    pub fn leave_out(&mut self, rows: &'static str, help: &'static str, place: Place) {
        self.refuse(rows, help);
        self.unsolvable = Some(place);
    }

    /// Whether more work could give no more rows.
    #[doc(hidden)]
    pub fn is_settled(&self) -> bool {
        self.reach.beyond.is_none() || self.unsolvable.is_some()
    }

    /// Says what is out of reach, and why, if anything is.
    #[doc(hidden)]
    pub fn beyond(&self) -> Option<String> {
        let work = self.reach.beyond?;
        if let Some(place) = &self.unsolvable {
            return Some(
                Error::input(format!("there is no exact answer for {work}"))
                    .at(place.clone())
                    .on_one_line(),
            );
        }
        let why = self.blame.as_ref().map(|blame| format!(" ({})", blame.on_one_line()));
        Some(format!("the exact answer for {work} is out of reach{}", why.unwrap_or_default()))
    }

    /// Gives a `refusal` of these rows the place that is to blame.
    #[doc(hidden)]
    pub fn explain(&self, refusal: Error) -> Error {
        let Some(blame) = self.blame.as_ref().filter(|_| self.unsolvable.is_none()) else {
            return self.unsolvable.iter().cloned().fold(refusal, Error::at);
        };
        blame.place().cloned().into_iter().fold(refusal, Error::at).note(blame.message_and_help().0)
    }

    /// A lower bound on the values that have rows in the distribution of a `row`.
    #[doc(hidden)]
    pub fn lowest(&self, metric: Means, row: usize) -> Option<i128> {
        self.layout.cuts[metric.distribution?.at(row)].lowest()
    }

    /// Keeps the chances from `give` that reach `floor`, and tells whether all of them do. It is
    /// for a solver whose error would show in the others.
    #[doc(hidden)]
    pub fn keep_from(&mut self, floor: &N, give: impl FnOnce(&mut Self)) -> bool {
        if floor.is_zero() {
            give(self);
            return true;
        }
        let blank = vec![None; self.values.len()];
        let earlier = std::mem::replace(&mut self.values, blank);
        let percentiles = self.percentiles.clone();
        give(self);
        let is_too_rough = *floor > N::from(1) / N::from(100);
        if is_too_rough {
            self.percentiles = percentiles;
        }
        let quantiles = self.layout.cuts.iter().flat_map(|cuts| cuts.quantiles);
        let quantiles = HashSet::<usize>::from_iter(quantiles.flat_map(Span::range));
        let mut keeps_all = true;
        for (row, (value, earlier)) in self.values.iter_mut().zip(earlier).enumerate() {
            let is_lost = |value: &mut N| {
                if quantiles.contains(&row) { is_too_rough } else { *value < *floor }
            };
            keeps_all &= value.take_if(is_lost).is_none();
            *value = value.take().or(earlier);
        }
        keeps_all
    }

    /// Makes each row the one that was at its entry of `earlier`.
    pub(super) fn keep_rows(&mut self, earlier: &[Option<usize>]) {
        fn moved<T: Clone>(
            all: &BTreeMap<usize, T>,
            earlier: &[Option<usize>],
        ) -> BTreeMap<usize, T> {
            earlier
                .iter()
                .zip(0..)
                .filter_map(|(from, to)| Some((to, all.get(&(*from)?)?.clone())))
                .collect()
        }
        self.values = earlier.iter().map(|from| self.values[(*from)?].take()).collect();
        (self.sizes, self.fractions) =
            (moved(&self.sizes, earlier), moved(&self.fractions, earlier));
    }

    fn fill(&mut self, rows: Option<Span>, values: impl IntoIterator<Item = N>) {
        let Some(rows) = rows else { return };
        let mut values = values.into_iter().peekable();
        self.reach.solves_some |= values.peek().is_some();
        let slots = self.values.get_mut(rows.range()).unwrap_or_default();
        slots.iter_mut().zip(values).for_each(|(slot, value)| *slot = Some(value));
    }
}

/// The smallest of the ascending values whose cumulative share of the weight reaches `level`.
pub fn quantile<N: Scalar>(weights: &[(i128, N)], level: &RBig) -> Option<i128> {
    let (mut below, mut above) = (Sum::<N>::ZERO, Sum::<N>::ZERO);
    let after = |(_, weight): &(i128, N)| {
        let after = above.total.clone();
        above.add(weight);
        after
    };
    let after = Vec::from_iter(weights.iter().rev().map(after));
    // Ten faces of a d20 make a half, even where rounding leaves their sum a hair short. Odds keep
    // their digits at both ends.
    let odds =
        N::of(&(level / (RBig::ONE - level))).times(&N::approximate(1.0 - 1e-12).unwrap_or(N::ONE));
    let reaching = weights.iter().zip(after.iter().rev()).find(|((_, weight), after)| {
        below.add(weight);
        below.total >= odds.times(after)
    });
    reaching.map(|((value, _), _)| *value)
}
