//! Stops an experiment after its trials, or once it meets its precision target.

use std::sync::Arc;

use super::outcome::{MAX_UNHELD, Stop, sample};
use super::rounds::Rule;
use super::{Ending, Experiment, Shortfall, StoppedBy};
use crate::engine::{Counts, Purpose, Request};
use crate::error::Result;
use crate::rows::Estimand;
use crate::stats::{IntervalCache, Look, Sample, Target};

enum Stage {
    /// This round of the pilot plays `trials` more, and `earlier` holds the rounds before it.
    Pilot {
        round: u64,
        trials: u64,
        earlier: Arc<Counts>,
    },
    Looking(Look),
    /// The ending is known, and only its counts are needed.
    Ending(Ending),
    Stopped(Stop),
}

/// Whether a look meets the precision target.
pub enum Judgement {
    Ended(Ending),
    Further(Look),
}

/// The rule of one experiment on its own.
pub struct Single<'a> {
    experiment: &'a Experiment,
    stage: Stage,
}

impl<'a> Single<'a> {
    pub fn new(experiment: &'a Experiment) -> Self {
        Self { experiment, stage: Stage::first(experiment) }
    }
}

impl Rule for Single<'_> {
    fn requests(&self) -> Vec<Request<'_>> {
        self.stage.request(self.experiment).into_iter().collect()
    }

    fn advance(&mut self, mut counts: Vec<Arc<Counts>>) -> Result<()> {
        let advanced = self.stage.advance(self.experiment, counts.remove(0));
        advanced.map_err(|error| self.experiment.locate_error(error))
    }

    fn finish(self: Box<Self>) -> Vec<(Experiment, Stop)> {
        let Stage::Stopped(stop) = self.stage else { return Vec::new() };
        vec![(self.experiment.clone(), stop)]
    }
}

impl Stage {
    fn first(experiment: &Experiment) -> Self {
        let settings = &experiment.settings;
        let (None, Some(target)) = (experiment.ending, settings.target()) else {
            return Self::Ending(
                experiment.ending.unwrap_or(Ending::after(settings.fixed_trials(), settings)),
            );
        };
        let has_means = targeted_rows(experiment).iter().any(|(_, estimand)| !estimand.is_chance());
        Self::Pilot { round: 0, trials: target.pilot_trials(has_means), earlier: Arc::default() }
    }

    fn request<'a>(&self, experiment: &'a Experiment) -> Option<Request<'a>> {
        let (purpose, trials) = match *self {
            Self::Pilot { round, trials, .. } => (Purpose::Pilot { round }, trials),
            Self::Looking(look) => (Purpose::Estimate, look.trials),
            Self::Ending(ending) => (Purpose::Estimate, ending.trials),
            Self::Stopped(_) => return None,
        };
        Some(Request { series: experiment.series().serving(purpose), trials: 0..trials })
    }

    fn advance(&mut self, experiment: &Experiment, mut counts: Arc<Counts>) -> Result<()> {
        *self = match (&*self, experiment.settings.target()) {
            (&Self::Pilot { round, trials, ref earlier }, Some(target)) => {
                let trials = if round == 0 { trials } else { 2 * trials };
                Arc::make_mut(&mut counts).add(earlier);
                let rows = targeted_rows(experiment);
                let mut samples = samples(&rows, &counts, trials)?;
                samples.retain(|sample| sample.trials() > 0 || trials < MAX_UNHELD);
                let is_conditional = rows.iter().any(|(_, estimand)| estimand.given.is_some());
                match target.first_look(&samples, trials, is_conditional) {
                    Some(look) => Self::Looking(look),
                    None => Self::Pilot { round: round + 1, trials, earlier: counts },
                }
            }
            (&Self::Looking(look), Some(target)) => match judge(experiment, target, look, &counts)?
            {
                Judgement::Ended(ending) => Self::Stopped(Stop { counts, ending }),
                Judgement::Further(next) => Self::Looking(next),
            },
            (&Self::Ending(ending), _) => Self::Stopped(Stop { counts, ending }),
            _ => return Ok(()),
        };
        Ok(())
    }
}

pub fn judge(
    experiment: &Experiment,
    target: Target,
    look: Look,
    counts: &Counts,
) -> Result<Judgement> {
    let rows = targeted_rows(experiment);
    let samples = samples(&rows, counts, look.trials)?;
    let mut intervals = IntervalCache::default();
    let estimates: Vec<_> =
        samples.iter().map(|sample| sample.estimate(look.error_rate, &mut intervals)).collect();
    // The pilot has given up on a row whose condition never holds.
    let may_narrow = estimates.iter().any(|&it| !target.is_met(it) && !it.value.is_nan());
    let mut shortfall = None;
    let stopped_by = if estimates.iter().all(|&estimate| target.is_met_absolutely(estimate)) {
        StoppedBy::HalfWidth
    } else if estimates.iter().all(|&estimate| target.is_met(estimate)) {
        StoppedBy::RelativeError
    } else if let Some(next) = target.next_look(look).filter(|_| may_narrow) {
        return Ok(Judgement::Further(next));
    } else {
        let (hardest, trials) = target.shortfall(&samples, look.trials);
        let trials = trials.map(|trials| trials.max(look.trials + 1));
        shortfall = Some(Shortfall { row: rows[hardest].0, trials });
        StoppedBy::Cap
    };
    let Look { trials, error_rate, .. } = look;
    Ok(Judgement::Ended(Ending { trials, error_rate, stopped_by, shortfall }))
}

/// The rows that the precision target applies to, with their positions.
pub fn targeted_rows(experiment: &Experiment) -> Vec<(usize, Estimand)> {
    let rows = experiment.setup.rows().estimands().into_iter().enumerate();
    rows.filter(|(_, estimand)| experiment.settings.is_targeted(estimand)).collect()
}

fn samples(rows: &[(usize, Estimand)], counts: &Counts, trials: u64) -> Result<Vec<Sample>> {
    rows.iter().map(|(row, estimand)| sample(estimand, counts, *row, trials)).collect()
}

#[cfg(test)]
mod tests;
