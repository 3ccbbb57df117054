//! The sum of some dice that explode with no cap, where every exploding face has the same sign.
//!
//! A die is its last throw and a walk, which takes a step for each throw that explodes. The two
//! are independent. A walk never turns back, so its weights follow from the renewal equation:
//!
//! ```text
//! visits[v] = start[v] + the sum, over the steps s, of chance[s] * visits[v - s]
//! it stops at v with the weight visits[v] * chance[no explosion]
//! ```
//!
//! Each die's walk starts where the last one stopped. Walks that reach the horizon stay there.

use dashu_int::ops::Gcd;
use libm::{exp, lgamma, log1p, log2};

use super::throw::Split;
use super::weights::Weights;
use super::{Number, cost};
use crate::budget::{Budget, Result};
use oddsworks_language::dice::{Chain, Pool};

pub struct Chains<'a> {
    pub pool: &'a Pool,
    pub dice: usize,
    /// How far the walks are followed. It is a multiple of `unit`.
    pub horizon: i128,
    /// A common divisor of all the steps.
    pub unit: i128,
    /// The largest number of steps on the way to the horizon.
    pub length: i128,
}

impl<'a> Chains<'a> {
    pub fn new(pool: &'a Pool, dice: usize, horizon: i128) -> Self {
        let runs = pool.runs().into_iter().filter(|run| run.explodes);
        let steps = Vec::from_iter(runs.map(|run| run.scores).filter(|run| run.magnitude() > 0));
        let units = steps.iter().map(|run| if run.count() > 1 { 1 } else { run.magnitude() });
        let unit = units.map(i128::unsigned_abs).reduce(Gcd::gcd).unwrap_or(1) as i128;
        let shortest = steps.iter().map(|run| run.clamp(0).abs().max(1)).min();
        let horizon = shortest.map_or(0, |_| (horizon + unit - 1) / unit * unit);
        Self { pool, dice, horizon, unit, length: horizon / shortest.unwrap_or(1) + 1 }
    }

    /// A distance that the walks of `dice` dice reach with a chance below `exp(-rarity)`.
    ///
    /// It is Chernoff's bound for walks of the same mean whose steps are all the longest one. By
    /// convexity, their moment generating function is the greater.
    pub fn likely_horizon(chain: &Chain, dice: usize, rarity: f64) -> i128 {
        let longest = chain.steps.magnitude();
        if longest == 0 {
            return 0;
        }
        let mean_steps = chain.distance / chain.ending as f64 / longest as f64;
        // Every tilt gives a bound, and one of these is near the best.
        let steps = |power: i32| {
            let odds = libm::exp2(f64::from(power));
            let tilt = log1p(odds / (1.0 + odds) / mean_steps);
            (rarity + dice as f64 * log1p(odds)) / tilt
        };
        ((-10..=10).map(steps).fold(f64::INFINITY, f64::min) * longest as f64) as i128 + 1
    }

    pub fn weights<N: Number>(&self, budget: &Budget) -> Result<Weights<N>> {
        let Split { steps, mut ends } = Split::<N>::of(self.pool);
        let sign = if steps.values.first().is_some_and(|&step| step < 0) { -1 } else { 1 };
        // A step of 0 changes nothing, so the other throws share its weight.
        let moving = steps.iter().filter(|&(step, _)| step != 0);
        let mut steps = Weights::gather(moving.map(|(step, ways)| (step.abs(), ways.clone())));
        let ending = N::total(&ends.weights);
        let all = N::total(&steps.weights).plus(&ending);
        steps.weights.iter_mut().for_each(|ways| *ways = ways.over(&all));
        let stop = ending.over(&all);
        self.pay::<N>(steps.len(), budget)?;

        // Fractions are quicker as whole weights. No walk divides by `all` more often than this.
        let divisions = if N::EXACT { self.length as usize + self.dice } else { 0 };
        let start = Weights::at(0, (0..divisions).fold(N::ONE, |scale, _| scale.times(&all)));
        let walks = (0..self.dice).fold(start, |start, _| self.walk(&start, &steps, &stop));
        if !N::EXACT {
            N::normalize(&mut ends.weights);
        }
        walks.map(|distance| sign * distance).plus(&ends.repeated(self.dice, budget)?, budget)
    }

    /// Pays for the walks, which have so many different `steps`.
    fn pay<N: Number>(&self, steps: usize, budget: &Budget) -> Result<()> {
        // A distance is fixed by how often each step was taken.
        let (length, steps) = (self.length as f64, steps as f64);
        let multisets = lgamma(length + steps + 1.0) - lgamma(length + 1.0) - lgamma(steps + 1.0);
        let visits = exp(multisets).min((self.horizon / self.unit) as f64) + 2.0;
        let bits = (length + self.dice as f64) * log2(self.pool.faces.sides() as f64);
        let words = if N::EXACT { (bits / 64.0).min(1e9) as usize } else { 0 };
        cost::check_table::<N>(visits as usize, words)?;
        let visit = 1.5 + (1.0 + steps) * (0.1 + 4.0 * cost::product::<N>(words, 1));
        budget.pay(self.dice as f64 * visits * visit)
    }

    /// The values are found in order by merging a stream for each step, so gaps cost nothing.
    fn walk<N: Number>(&self, start: &Weights<N>, steps: &Weights<N>, stop: &N) -> Weights<N> {
        let mut visits = Weights::<N>::NONE;
        let mut started = 0;
        // For each step, this is the first visit that has not yet taken it.
        let mut waiting = vec![0; steps.len()];
        loop {
            let arrivals = steps.values.iter().zip(&waiting);
            let arrivals =
                arrivals.filter_map(|(step, &from)| Some(visits.values.get(from)? + step));
            let next = arrivals.chain(start.values.get(started).copied()).min();
            let Some(value) = next.filter(|&value| value < self.horizon) else { break };
            let mut weight = N::ZERO;
            if start.values.get(started) == Some(&value) {
                weight.add(&start.weights[started]);
                started += 1;
            }
            for ((step, chance), from) in steps.iter().zip(&mut waiting) {
                if visits.values.get(*from) == Some(&(value - step)) {
                    weight.add_product(&visits.weights[*from], chance);
                    *from += 1;
                }
            }
            visits.push(value, weight);
        }
        let mut beyond = N::total(&start.weights[started..]);
        for (chance, from) in steps.weights.iter().zip(waiting) {
            beyond.add_product(&N::total(&visits.weights[from..]), chance);
        }
        visits.weights.iter_mut().for_each(|weight| *weight = weight.times(stop));
        visits.push(self.horizon, beyond);
        visits
    }
}
