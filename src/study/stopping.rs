//! Plays each experiment until it should stop. All of them share each round of play.

use std::sync::Arc;

use rayon::prelude::*;

use super::outcome::{Stop, hits, moments};
use super::{Estimates, Experiment, Outcome, StoppedBy};
use crate::engine::{Counts, Purpose, Request};
use crate::error::Result;
use crate::stats::Look;

#[derive(Clone)]
enum Stage {
    Pilot(u64),
    Looking(Look),
    Stopped(Look, StoppedBy, Arc<Counts>),
}

/// `counts` supplies the tally of each request, by playing or from storage.
pub fn estimate(
    experiments: &[Experiment],
    counts: impl Fn(&[Request]) -> Result<Vec<Arc<Counts>>>,
) -> Result<Estimates> {
    let first_stage = |Experiment { settings, .. }: &Experiment| match settings.target() {
        Some(target) => Stage::Pilot(target.pilot_trials()),
        None => Stage::Looking(Look::only(settings.fixed_trials(), settings.error_rate())),
    };
    let mut stages: Vec<Stage> = experiments.iter().map(first_stage).collect();
    loop {
        let going = experiments.par_iter().zip(&mut stages).filter_map(|(experiment, stage)| {
            let (purpose, trials) = match stage {
                Stage::Pilot(trials) => (Purpose::Pilot, *trials),
                Stage::Looking(look) => (Purpose::Estimate, look.trials),
                Stage::Stopped(..) => return None,
            };
            Some((
                (experiment, stage),
                Request { series: experiment.series().serving(purpose), trials: 0..trials },
            ))
        });
        let (going, requests): (Vec<_>, Vec<_>) = going.unzip();
        if going.is_empty() {
            break;
        }
        going.into_par_iter().zip(counts(&requests)?).try_for_each(
            |((experiment, stage), tally)| {
                *stage =
                    advance(experiment, stage, tally).map_err(|error| experiment.blame(error))?;
                Ok(())
            },
        )?;
    }
    let stops = stages.iter().filter_map(|stage| match stage {
        Stage::Stopped(look, stopped_by, tally) => {
            Some(Stop { tally, look: *look, stopped_by: *stopped_by })
        }
        _ => None,
    });
    Ok(Estimates { outcomes: Outcome::of_each(experiments, &stops.collect::<Vec<_>>())? })
}

fn advance(experiment: &Experiment, stage: &Stage, tally: Arc<Counts>) -> Result<Stage> {
    Ok(match (stage, experiment.settings.target()) {
        (&Stage::Pilot(trials), Some(target)) => {
            Stage::Looking(target.first_look(widest(experiment, &tally, trials)?))
        }
        (&Stage::Looking(look), Some(target)) => match target.next_look(look) {
            _ if target.is_met(look, widest(experiment, &tally, look.trials)?) => {
                Stage::Stopped(look, StoppedBy::HalfWidth, tally)
            }
            Some(next) => Stage::Looking(next),
            None => Stage::Stopped(look, StoppedBy::Cap, tally),
        },
        (&Stage::Looking(look), None) => Stage::Stopped(look, StoppedBy::Trials, tally),
        _ => stage.clone(),
    })
}

/// The hits or misses of the chance nearest to 1/2, whose interval is the widest.
fn widest(experiment: &Experiment, tally: &Counts, trials: u64) -> Result<u64> {
    let chances = experiment
        .setup
        .game()
        .quantities()
        .into_iter()
        .enumerate()
        .filter(|(_, quantity)| quantity.is_chance());
    let mut counts = chances.map(|(index, _)| hits(moments(tally, index, trials)));
    counts.try_fold(0, |widest, hits| hits.map(|hits| widest.max(hits.min(trials - hits))))
}

/// What experiments without a precision target need played.
pub fn fixed_requests(experiments: &[Experiment]) -> Vec<Request<'_>> {
    experiments
        .par_iter()
        .map(|each| Request { series: each.series(), trials: 0..each.settings.fixed_trials() })
        .collect()
}
