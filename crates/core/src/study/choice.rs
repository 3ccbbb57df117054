//! Chooses the best point of a sweep by successive elimination.
//!
//! The leader is the point that has had the highest lower bound at any look. Another point drops
//! out once its upper bound is no more than `within` above that bound, which can only rise. So the
//! choice is wrong only if an upper bound of the best point fails, or a lower bound of another
//! does. Each of those two gets half the error rate, shared over the looks.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::outcome::{Stop, deciding_sample};
use super::rounds::Rule;
use super::{Ending, Experiment, StoppedBy};
use crate::engine::{Counts, Request};
use crate::error::Result;
use crate::rows::Estimand;
use crate::stats::{IntervalCache, share_of_look};

const FIRST_LOOK: u64 = 10_000;

/// What `choose` and `within` ask for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Choose {
    pub is_highest: bool,
    pub within: f64,
}

pub(super) struct Choice<'a> {
    choose: Choose,
    points: Vec<Contender<'a>>,
    /// Looks are whole blocks, so that each adds to the one before.
    block: u64,
    cap: u64,
    /// The number of earlier looks.
    look: u32,
    trials: u64,
    leader: usize,
    /// The leader's lower bound. Where the lowest is best, all bounds are of the row's negative.
    bar: f64,
}

struct Contender<'a> {
    experiment: &'a Experiment,
    row: usize,
    estimand: Estimand,
    stop: Option<Stop>,
}

impl<'a> Choice<'a> {
    pub fn new(points: &'a [Experiment], choose: Choose) -> Result<Self> {
        let contender = |experiment: &'a Experiment| {
            let (row, estimand) =
                experiment.deciding_row().map_err(|it| experiment.locate_error(it))?;
            Ok(Contender { experiment, row, estimand, stop: None })
        };
        let block = points.iter().map(|point| point.series().block_size()).fold(1, u64::max);
        let cap = points[0].settings.max_trials();
        Ok(Self {
            choose,
            points: points.iter().map(contender).collect::<Result<_>>()?,
            block,
            cap,
            look: 0,
            trials: FIRST_LOOK.next_multiple_of(block).min(cap),
            leader: 0,
            bar: f64::NEG_INFINITY,
        })
    }

    fn running(&self) -> impl Iterator<Item = usize> {
        (0..self.points.len()).filter(|&index| self.points[index].stop.is_none())
    }

    /// The lower and the upper bound of a point at this look.
    fn bounds(&self, index: usize, counts: &Counts) -> Result<[f64; 2]> {
        let Contender { experiment, row, estimand, .. } = &self.points[index];
        let sample = deciding_sample(estimand, counts, *row, [self.trials, self.cap])
            .map_err(|error| experiment.locate_error(error))?;
        let error_rate = (1.0 - experiment.settings.confidence) * share_of_look(self.look);
        let rivals = (self.points.len() - 1).max(1) as f64;
        let [wide, narrow] = [error_rate / rivals, error_rate]
            .map(|error_rate| sample.estimate(error_rate, &mut IntervalCache::default()));
        Ok(if self.choose.is_highest { [wide.low, narrow.high] } else { [-wide.high, -narrow.low] })
    }
}

impl Rule for Choice<'_> {
    fn requests(&self) -> Vec<Request<'_>> {
        let series = self.running().map(|index| self.points[index].experiment.series());
        series.map(|series| Request { series, trials: 0..self.trials }).collect()
    }

    fn advance(&mut self, counts: Vec<Arc<Counts>>) -> Result<()> {
        let mut looked = Vec::new();
        for (index, counts) in Vec::from_iter(self.running()).into_iter().zip(counts) {
            let [lower, upper] = self.bounds(index, &counts)?;
            if lower > self.bar || looked.is_empty() && self.look == 0 {
                (self.leader, self.bar) = (index, lower);
            }
            looked.push((index, upper, counts));
        }
        let is_out = |index, upper| index != self.leader && upper <= self.bar + self.choose.within;
        let left = looked.iter().filter(|&&(index, upper, _)| !is_out(index, upper)).count();
        for (index, upper, counts) in looked {
            let stopped_by = match left {
                _ if is_out(index, upper) => StoppedBy::Dropped,
                1 => StoppedBy::Chosen,
                _ if self.trials == self.cap => StoppedBy::Cap,
                _ => continue,
            };
            let point = &mut self.points[index];
            let error_rate = point.experiment.settings.error_rate() * share_of_look(self.look);
            let ending = Ending { trials: self.trials, error_rate, stopped_by, shortfall: None };
            point.stop = Some(Stop { counts, ending });
        }
        self.look += 1;
        self.trials = (self.trials + self.trials / 2).next_multiple_of(self.block).min(self.cap);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Vec<(Experiment, Stop)> {
        let points = self.points.into_iter();
        points.filter_map(|point| Some((point.experiment.clone(), point.stop?))).collect()
    }
}
