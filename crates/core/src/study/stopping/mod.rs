//! Plays each experiment until it should stop. All of them share each round of play.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::outcome::{Stop, sample};
use super::{Ending, Experiment, Outcome, Shortfall, StoppedBy};
use crate::engine::{Counts, Engine, Purpose, Request};
use crate::error::Result;
use crate::parallel;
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

/// Estimates every row, playing the trials that `engine` lacks.
pub fn estimate(experiments: &[Experiment], engine: &Engine) -> Result<Vec<Outcome>> {
    estimate_from(experiments, engine.cancelled(), |requests| engine.play(requests))
}

/// Like `estimate`, where `counts` supplies the counts of each request, by playing or from storage.
pub fn estimate_from(
    experiments: &[Experiment],
    cancelled: &AtomicBool,
    counts: impl Fn(&[Request]) -> Result<Vec<Arc<Counts>>>,
) -> Result<Vec<Outcome>> {
    let mut stages: Vec<Stage> = parallel::map(experiments, Stage::first);
    loop {
        let going = experiments.iter().zip(&mut stages).filter_map(|(experiment, stage)| {
            let request = stage.request(experiment)?;
            Some(((experiment, stage), request))
        });
        let (going, requests): (Vec<_>, Vec<_>) = going.unzip();
        if going.is_empty() {
            break;
        }
        parallel::try_map(
            going.into_iter().zip(counts(&requests)?),
            |((experiment, stage), counts)| {
                stage.advance(experiment, counts).map_err(|error| experiment.locate_error(error))
            },
        )?;
    }
    let stops = stages.into_iter().filter_map(|stage| match stage {
        Stage::Stopped(stop) => Some(stop),
        _ => None,
    });
    Outcome::of_each(experiments, &stops.collect::<Vec<_>>(), cancelled)
}

/// What each experiment needs next, after all that is `stored`. One that has stopped needs nothing.
pub fn next_requests<'a>(
    experiments: &'a [Experiment],
    stored: impl Fn(&Request) -> Option<Arc<Counts>> + Sync,
) -> Result<Vec<Request<'a>>> {
    let next = |experiment: &'a Experiment| {
        let mut stage = Stage::first(experiment);
        while let Some(request) = stage.request(experiment) {
            let Some(counts) = stored(&request) else { return Ok(Some(request)) };
            stage.advance(experiment, counts).map_err(|error| experiment.locate_error(error))?;
        }
        Ok(None)
    };
    Ok(parallel::try_map(experiments, next)?.into_iter().flatten().collect())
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
                match target
                    .first_look(&samples(&targeted_rows(experiment), &counts, trials)?, trials)
                {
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
    let mut shortfall = None;
    let stopped_by = if estimates.iter().all(|&estimate| target.is_met_absolutely(estimate)) {
        StoppedBy::HalfWidth
    } else if estimates.iter().all(|&estimate| target.is_met(estimate)) {
        StoppedBy::RelativeError
    } else if let Some(next) = target.next_look(look) {
        return Ok(Judgement::Further(next));
    } else {
        let (hardest, trials) = target.shortfall(&samples);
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
