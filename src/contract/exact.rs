//! Where a game's solver puts its answers.

use std::ops::{Add, Div, Mul, Sub};
use std::sync::Arc;

use dashu_ratio::RBig;

use super::distribution::tails;
use super::layout::Span;
use super::{Chances, Handle, Layout, Means, Part};
use crate::error::{Error, Result};
use crate::solver::{Number, REACH_SECONDS};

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
}

impl Scalar for f64 {
    fn approximate(value: f64) -> Option<Self> {
        Some(value)
    }
}

impl Scalar for RBig {
    fn approximate(_: f64) -> Option<Self> {
        None
    }
}

pub trait Solves<N> {
    fn solve(&self, exact: &mut Exact<N>);
}

/// The exact values of a game's rows. Rows that get none are `unchecked`.
#[derive(Debug)]
pub struct Exact<N> {
    /// By row. Empty in a survey, which only finds out the reach.
    pub(crate) values: Vec<Option<N>>,
    pub(crate) reach: Reach,
    layout: Arc<Layout>,
}

/// How much of a game its solver takes on.
#[derive(Debug, Clone, Copy, Default)]
pub struct Reach {
    /// Of one core, roughly.
    pub seconds: f64,
    pub solves_some: bool,
    /// What it has to leave out.
    pub beyond: Option<&'static str>,
}

impl Reach {
    /// Refuses a game of which nothing is solved. `in_floats` tells whether fractions are to blame.
    pub fn check(self, in_floats: impl FnOnce() -> Self) -> Result<()> {
        if self.solves_some {
            return Ok(());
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
    pub(crate) fn new(layout: Arc<Layout>, rows: usize) -> Self {
        Self { values: vec![None; rows], reach: Reach::default(), layout }
    }

    pub(crate) fn survey(layout: Arc<Layout>) -> Self {
        Self::new(layout, 0)
    }

    /// Whether to go ahead with work of about `seconds` on one core. Ask before any that takes
    /// long. `work` names it for a user who is told that it is out of reach: "so many throws".
    pub fn affords(&mut self, seconds: f64, work: &'static str) -> bool {
        if seconds > REACH_SECONDS {
            self.reach.beyond.get_or_insert(work);
            return false;
        }
        self.reach.seconds += seconds;
        self.reach.solves_some = true;
        !self.values.is_empty()
    }

    /// Gives a metric's chances, in the order of its [`Labels`](crate::Labels).
    pub fn chances(&mut self, metric: impl Handle<Chances>, values: impl IntoIterator<Item = N>) {
        self.fill(metric.resolve(&self.layout).0, values);
    }

    /// Gives a metric's means, in the order of its [`Labels`](crate::Labels).
    pub fn means(&mut self, metric: impl Handle<Means>, values: impl IntoIterator<Item = N>) {
        self.fill(metric.resolve(&self.layout).rows, values);
    }

    /// The value from which on the distribution of a `row` need not be told apart. `None` if it is
    /// not measured.
    pub fn horizon(&self, metric: impl Handle<Means>, row: usize) -> Option<i128> {
        let axis =
            &self.layout.distributions()[metric.resolve(&self.layout).distribution?].axes[row];
        axis.points.last().map(|point| point.passed)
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
        let Some(position) = metric.resolve(&self.layout).distribution else { return };
        let distribution = &layout.distributions()[position];
        let axis = &distribution.axes[row];
        let mut buckets = vec![N::ZERO; axis.cuts.len() + 1];
        for (value, chance) in chances {
            Number::add(&mut buckets[axis.bucket(value)], &chance);
        }
        let tails = tails(&buckets, N::plus);
        for part in Part::BOTH {
            let span = |start| Span {
                start: start + distribution.points_before(row),
                len: axis.points.len(),
            };
            // Dividing by the total keeps a certainty at exactly 1.
            let share =
                |weight: Option<&N>| weight.map_or(N::ZERO, |weight| weight.over(&tails[0]));
            self.fill(
                distribution.start(part).map(span),
                axis.rows(part, &buckets, &tails).map(share),
            );
        }
    }

    fn fill(&mut self, rows: Option<Span>, values: impl IntoIterator<Item = N>) {
        let Some(rows) = rows else { return };
        let mut values = values.into_iter().peekable();
        self.reach.solves_some |= values.peek().is_some();
        let slots = self.values.get_mut(rows.range()).unwrap_or_default();
        slots.iter_mut().zip(values).for_each(|(slot, value)| *slot = Some(value));
    }
}
