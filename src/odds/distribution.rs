//! The distribution of an output, from the solver or from trials.

use dashu_ratio::RBig;
use oddsworks_core::contract::{Exact, PERCENTILES, Reach, Scalar, Setup, quantile};
use oddsworks_core::engine::Histogram;
use oddsworks_core::error::Result;
use oddsworks_core::input::to_float;
use oddsworks_core::study::Outcome;
use oddsworks_games::Budget;
use oddsworks_games::distribution::{Band, Distribution, Totals};
use oddsworks_games::program::distribution as solver;
use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::Program;

use super::reals;

/// A CSV lists ranges where more values than this occur.
const MAX_LISTED: usize = 10_000;

#[derive(Clone)]
pub struct Described {
    /// What 1 stands for in the values of the bands.
    pub unit: RBig,
    /// Whether a band holds every real up to its last value, and not that value itself.
    pub is_real: bool,
    pub drawn: Vec<Band>,
    pub listed: Vec<Band>,
    /// A chance below this may be inaccurate.
    pub floor: RBig,
    pub deviation: Option<f64>,
    /// At each of the `PERCENTILES`.
    pub percentiles: [Percentile; 3],
    /// There are none if it is exact.
    pub trials: Option<u64>,
}

#[derive(Clone)]
pub enum Percentile {
    Is(RBig),
    Among(Bounds),
}

pub struct Output<'a> {
    pub program: &'a Program,
    pub name: &'a str,
    /// Its position among the outputs.
    pub position: usize,
}

impl Output<'_> {
    /// `game` has its rows. The solver tries less hard where it did not reach the mean.
    pub fn solved(
        &self,
        game: &Setup,
        has_mean: bool,
        fractions: bool,
    ) -> Result<Option<Described>> {
        let index = self.program.measures.iter().position(|measure| *measure.name == *self.name);
        let index = index.expect("a row has its measure");
        let axis = &game.named_rows().distributions[0].axes[self.position];
        let unit = axis.unit();
        let horizon = Exact::<f64>::survey(game.game().layout()).horizon("output", self.position);
        let horizon = horizon.and_then(|horizon| horizon.try_into().ok());
        let budget = || Budget::new(Budget::for_programs().left() / if has_mean { 1 } else { 10 });

        // Only the whole distribution has a deviation, but one that stops at a horizon is cheaper.
        let whole =
            solver::in_floats(self.program, index, None, &mut Budget::new(budget().left() / 4));
        if axis.is_double {
            return Ok(whole.map(|whole| reals::solved(&whole, axis)));
        }
        let deviation = whole.as_ref().and_then(solver::deviation);
        if fractions {
            let horizon = horizon.filter(|_| whole.is_none_or(|whole| whole.floor > 0.0));
            let found = solver::in_fractions(self.program, index, horizon, &mut budget());
            return Ok(Some(Described::of(
                &found.ok_or_else(Reach::fractions_refusal)?,
                unit,
                deviation,
            )));
        }
        let found =
            whole.or_else(|| solver::in_floats(self.program, index, horizon, &mut budget()));
        Ok(found.map(|found| Described::of(&found, unit, deviation)))
    }
}

impl Described {
    /// `deviation` is in steps of `unit`.
    pub fn of<N: Scalar>(
        distribution: &Distribution<N>,
        unit: RBig,
        deviation: Option<f64>,
    ) -> Self {
        let Distribution { totals, window, floor } = distribution;
        let weights = Vec::from_iter(totals.iter().map(|(value, weight)| (value, weight.clone())));
        let percentile = |percent: i32| {
            let value = quantile(&weights, &(RBig::from(percent) / RBig::from(100)));
            match value.filter(|&value| value < window.max) {
                Some(value) => Percentile::Is(&unit * RBig::from(value)),
                None => Percentile::Among(Bounds::at_least(window.max)),
            }
        };
        Self {
            drawn: distribution.drawn(),
            listed: if distribution.single().len() > MAX_LISTED {
                distribution.drawn()
            } else {
                distribution.listed()
            },
            floor: floor.exact(),
            deviation: deviation.map(|deviation| deviation * to_float(&unit)),
            percentiles: PERCENTILES.map(percentile),
            unit,
            is_real: false,
            trials: None,
        }
    }

    /// The trials of the output in this `row`, which has this `position` among the outputs. There may
    /// be none.
    pub fn simulated(outcome: &Outcome, row: usize, position: usize) -> Option<Self> {
        let mean = Some(&outcome.findings[row]).filter(|mean| mean.trials > 0)?;
        let axis = &outcome.rows.distributions[0].axes[position];
        let described = match axis.is_double {
            true => reals::simulated(outcome, mean, position, axis),
            false => Self::of_histogram(&outcome.counts.histograms[position], axis.unit()),
        };
        let deviation = mean.estimate.std_error * (mean.trials as f64).sqrt();
        let deviation = Some(deviation).filter(|deviation| deviation.is_finite());
        Some(Self { deviation, trials: Some(mean.trials), ..described })
    }

    fn of_histogram(histogram: &Histogram, unit: RBig) -> Self {
        let bins = Vec::from_iter(histogram.bins());
        let totals = Totals::of(bins.iter().map(|bin| (bin.min, RBig::from(bin.trials))));
        let mut described =
            Self::of(&Distribution::new(totals, Bounds::ALL, RBig::ZERO), unit, None);
        // A bin is known by its first value, and may hold later ones.
        let last_of = |first: i128| bins[bins.partition_point(|bin| bin.min < first)].max;
        for band in described.drawn.iter_mut().chain(&mut described.listed) {
            band.values.max = last_of(band.values.max);
        }
        for percentile in &mut described.percentiles {
            if let Percentile::Is(value) = percentile
                && let Ok(min) = i128::try_from((&*value / &described.unit).floor())
                && last_of(min) > min
            {
                *percentile = Percentile::Among(Bounds { min, max: last_of(min) });
            }
        }
        described
    }
}
