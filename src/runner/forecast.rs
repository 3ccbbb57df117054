//! How long a run will take, before anything is played.

use rayon::prelude::*;

use super::supervisor::SAVE_EVERY;
use crate::contract::Reach;
use crate::engine::block_size;
use crate::simd::CpuPath;
use crate::study::Experiment;
use crate::text::{counted, duration};

/// The games' estimates are for AVX2.
const PORTABLE_SLOWDOWN: f64 = 3.0;
const SECONDS_A_ROW: f64 = 4e-6;

/// What one experiment will take.
pub struct Forecast {
    /// At most, where it plays to a precision.
    pub trials: u64,
    /// `None` where the solver is off.
    pub reach: Option<Reach>,
    /// Of all cores together.
    pub seconds: f64,
    /// Of the longest block. No thread can share it, and no save can keep part of it.
    pub block_seconds: f64,
}

impl Forecast {
    pub fn of(experiment: &Experiment, path: CpuPath) -> Self {
        let Experiment { setup, settings, .. } = experiment;
        let game = setup.game();
        let slowdown = slowdown(path);
        let trials = experiment.likely_trials();
        let block = block_size(game.frozen_cost()).min(trials);
        let block_seconds = slowdown * game.seconds(block);
        let last_block = match trials % block {
            0 => 0.0,
            rest => slowdown * game.seconds(rest),
        };
        let reach = settings.exact.then(|| setup.reach::<f64>());
        let seconds = (trials / block) as f64 * block_seconds
            + last_block
            + reach.map_or(0.0, |reach| reach.seconds)
            + setup.rows as f64 * SECONDS_A_ROW;
        Self { trials, reach, seconds, block_seconds }
    }

    /// The time on the clock for all of `forecasts`.
    pub fn wall_seconds(forecasts: &[Self], cores: usize) -> f64 {
        let shared = forecasts.iter().map(|each| each.seconds).sum::<f64>() / cores as f64;
        forecasts.iter().map(|each| each.block_seconds).fold(shared, f64::max)
    }
}

fn slowdown(path: CpuPath) -> f64 {
    if path.name() == "portable" { PORTABLE_SLOWDOWN } else { 1.0 }
}

/// Says how much work a stopped run can lose, where that is more than goes between two saves.
pub fn long_block_warning(experiments: &[Experiment], path: CpuPath) -> Option<String> {
    let block = |experiment: &Experiment| {
        let game = experiment.setup.game();
        let trials = block_size(game.frozen_cost()).min(experiment.settings.most_trials());
        (trials, slowdown(path) * game.seconds(trials))
    };
    let blocks = experiments.par_iter().map(|experiment| (experiment, block(experiment)));
    let (experiment, (trials, seconds)) =
        blocks.max_by(|(_, (_, a)), (_, (_, b))| a.total_cmp(b))?;
    (seconds > SAVE_EVERY.as_secs_f64()).then(|| {
        format!(
            "`{}`: a block of {} takes about {} and is saved only when whole, so stopping or killing the run can lose that much on each thread",
            experiment.title(),
            counted(trials, "trial"),
            duration(seconds)
        )
    })
}
