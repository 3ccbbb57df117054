//! Playing until every chance is known to a half-width, without breaking the intervals' coverage.
//!
//! A pilot fixes the looks in advance. Their error rates add up to no more than the stated one, so
//! the interval covers whichever look the run stops at.

use super::{clopper_pearson, normal};

const PILOT_ERROR_RATE: f64 = 0.01;
const FIRST_LOOK_SHARE: f64 = 0.9;

#[derive(Debug, Clone, Copy)]
pub struct Target {
    pub half_width: f64,
    pub error_rate: f64,
    pub cap: u64,
}

/// A number of trials at which to stop if the intervals, at this error rate, are narrow enough.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Look {
    pub trials: u64,
    pub error_rate: f64,
    number: u32,
}

impl Look {
    /// The only look of a run of fixed length.
    pub fn only(trials: u64, error_rate: f64) -> Self {
        Self { trials, error_rate, number: 0 }
    }
}

impl Target {
    pub fn pilot_trials(&self) -> u64 {
        ((4.0 / self.half_width).ceil() as u64).min(self.cap)
    }

    /// `pilot_hits` are those of the row nearest to 1/2, which has the widest interval.
    pub fn first_look(&self, pilot_hits: u64) -> Look {
        let pilot = clopper_pearson(pilot_hits, self.pilot_trials(), PILOT_ERROR_RATE);
        let hardest = 0.5f64.clamp(pilot.low, pilot.high);
        let error_rate = FIRST_LOOK_SHARE * self.error_rate;
        // A look that is sure to be the last can have the whole error rate.
        let last = self.trials_for_any_chance().min(self.cap);
        match self.trials_for(hardest, error_rate) {
            trials if trials < last => Look { trials, error_rate, number: 0 },
            _ => Look::only(last, self.error_rate),
        }
    }

    pub fn is_met(&self, look: Look, hits: u64) -> bool {
        clopper_pearson(hits, look.trials, look.error_rate).half_width() <= self.half_width
    }

    /// `None` at the cap.
    pub fn next_look(&self, look: Look) -> Option<Look> {
        let number = look.number + 1;
        let error_rate = (1.0 - FIRST_LOOK_SHARE) * self.error_rate / (1u64 << number) as f64;
        (look.trials < self.cap).then(|| Look {
            trials: self.cap.min(2 * look.trials),
            error_rate,
            number,
        })
    }

    /// A fixed number of trials that meets the target whatever the chances are.
    pub fn trials_for_any_chance(&self) -> u64 {
        self.trials_for(0.5, self.error_rate)
    }

    /// The trials at which an interval around `chance` has the target's half-width. The number is
    /// even, so that at 1/2 the interval measured is the widest there is.
    pub fn trials_for(&self, chance: f64, error_rate: f64) -> u64 {
        let chance = chance.min(1.0 - chance);
        let enough = |pairs: u64| {
            let hits = (chance * (2 * pairs) as f64).ceil() as u64;
            self.is_met(Look::only(2 * pairs, error_rate), hits)
        };
        let wald = normal::quantile(error_rate / 2.0).powi(2) * chance * (1.0 - chance)
            / self.half_width.powi(2);
        let (mut few, mut plenty) = (0, (wald / 2.0 + 1.0 / self.half_width) as u64);
        while !enough(plenty) {
            (few, plenty) = (plenty, 2 * plenty);
        }
        while plenty - few > 1 {
            let middle = few.midpoint(plenty);
            *if enough(middle) { &mut plenty } else { &mut few } = middle;
        }
        2 * plenty
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::IntervalCache;
    use statrs::distribution::{Binomial, Discrete};
    use std::collections::BTreeMap;

    fn likely_hits(trials: u64, p: f64) -> Vec<(u64, f64)> {
        let (binomial, mean) = (Binomial::new(p, trials).unwrap(), trials as f64 * p);
        let reach = 7.0 * (mean * (1.0 - p)).sqrt() + 10.0;
        let hits = (mean - reach) as u64..=trials.min((mean + reach) as u64);
        hits.map(|hits| (hits, binomial.pmf(hits))).filter(|outcome| outcome.1 > 1e-10).collect()
    }

    /// The rule's coverage and mean trials, pilot included, summed over every likely outcome.
    fn follow_the_rule(target: Target, p: f64, intervals: &mut IntervalCache) -> (f64, f64) {
        let (mut coverage, mut trials) = (0.0, target.pilot_trials() as f64);
        for (pilot_hits, pilot_chance) in likely_hits(target.pilot_trials(), p) {
            let (mut look, mut played) = (target.first_look(pilot_hits), 0);
            let mut going = BTreeMap::from([(0, pilot_chance)]);
            while going.values().sum::<f64>() > 1e-9 {
                let (next, more) = (target.next_look(look), likely_hits(look.trials - played, p));
                let mut reached = BTreeMap::new();
                for (hits, chance) in std::mem::take(&mut going) {
                    more.iter().for_each(|(more, also)| {
                        *reached.entry(hits + more).or_insert(0.0) += chance * also
                    });
                }
                for (hits, chance) in reached {
                    let interval = intervals.chance(hits, look.trials, look.error_rate);
                    if interval.half_width() <= target.half_width || next.is_none() {
                        coverage += chance * f64::from((interval.low..=interval.high).contains(&p));
                        trials += chance * look.trials as f64;
                    } else {
                        going.insert(hits, chance);
                    }
                }
                (played, look) = (look.trials, next.unwrap_or(look));
            }
        }
        (coverage, trials)
    }

    #[test]
    fn coverage_is_at_least_nominal_at_every_chance() {
        let mut intervals = IntervalCache::default();
        let chances = (0..40).map(|step| 0.5 * 0.85f64.powi(step)).chain([1e-5, 0.7, 0.999]);
        for p in chances {
            for (half_width, error_rate, cap) in
                [(0.1, 0.05, u64::MAX), (0.03, 0.2, u64::MAX), (0.03, 0.05, 500)]
            {
                let (coverage, _) =
                    follow_the_rule(Target { half_width, error_rate, cap }, p, &mut intervals);
                assert!(coverage >= 1.0 - error_rate, "{coverage} at {p}, {half_width}, {cap}");
            }
        }
    }

    #[test]
    fn not_knowing_the_chance_costs_little() {
        let target = Target { half_width: 0.001, error_rate: 0.05, cap: u64::MAX };
        let pilot = target.pilot_trials();
        for p in [0.1, 0.3, 0.5, 0.9] {
            let first_looks = likely_hits(pilot, p).into_iter();
            let trials: f64 = first_looks
                .map(|(hits, chance)| chance * target.first_look(hits).trials as f64)
                .sum();
            // Fewer than one pilot in 200 misleads, and a second look then doubles the cost.
            let cost = (pilot as f64 + 1.005 * trials) / target.trials_for(p, 0.05) as f64;
            assert!((1.0..1.3).contains(&cost), "{cost} at {p}");
        }
    }

    #[test]
    fn zero_hits_are_precise_only_once_the_interval_is_narrow() {
        let target = Target { half_width: 0.001, error_rate: 0.05, cap: u64::MAX };
        assert!(!target.is_met(Look::only(1_000, 0.05), 0));
        assert!(target.is_met(Look::only(2_000, 0.05), 0));
    }
}
