//! The guess at a crossing. An error here affects only the cost, and never the coverage.

use super::Probe;
use crate::stats::Sample;

/// The slope comes from the probes within this many of the bracket's widths of its middle.
const SLOPE_WINDOW: f64 = 2.0;

/// The row near the crossing, taken as straight.
pub struct Line {
    pub crossing: f64,
    steepness: f64,
    /// The variance of one trial.
    variance: f64,
}

impl Line {
    /// The ends of `bracket` are on opposite sides of `value`.
    pub fn through(probes: &[Probe], [low, high]: [Probe; 2], value: f64) -> Self {
        let width = high.at - low.at;
        let middle = low.at.midpoint(high.at);
        let near = probes.iter().filter(|probe| (probe.at - middle).abs() <= SLOPE_WINDOW * width);
        let inside = probes.iter().filter(|probe| (low.at..=high.at).contains(&probe.at));

        let centre = mean(near.clone(), |probe| probe.at);
        let rise = mean(near.clone(), |probe| (probe.at - centre) * (probe.value() - value));
        let fitted = rise / mean(near, |probe| (probe.at - centre).powi(2));
        // Where the row is far from straight, the bracket's own slope is the safer one.
        let secant = (high.value() - low.value()) / width;
        let slope = if (0.5..2.0).contains(&(fitted / secant)) { fitted } else { secant };

        let gap = mean(inside.clone(), Probe::value) - value;
        let crossing = mean(inside.clone(), |probe| probe.at) - gap / slope;
        let variance = mean(inside, |probe| match probe.sample {
            Sample::Chance { .. } => value * (1.0 - value),
            // `max` ignores the NaN variance of a single trial.
            Sample::Mean(moments, bounds) => moments.variance().max(0.0) * bounds.unit.powi(2),
            Sample::Weighted(weighted) => weighted.relative_variance() * value * value,
        });
        Self { crossing: crossing.max(low.at).min(high.at), steepness: slope.abs(), variance }
    }

    /// The trials that put the row `z` standard errors off the value, at `distance` from the crossing.
    pub fn trials_to_resolve(&self, distance: f64, z: f64) -> f64 {
        (self.variance * (z / (self.steepness * distance)).powi(2)).min(1e15)
    }
}

/// The mean over `probes`, weighted by their trials.
fn mean<'a>(probes: impl Iterator<Item = &'a Probe> + Clone, of: impl Fn(&Probe) -> f64) -> f64 {
    let trials = |probe: &Probe| probe.sample.trials() as f64;
    probes.clone().map(|probe| trials(probe) * of(probe)).sum::<f64>()
        / probes.map(trials).sum::<f64>()
}
