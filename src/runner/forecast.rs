//! How long a run will take, found by timing short batches of its games.
//!
//! A long sweep is timed at some of its points. Each of the others goes by the nearest of those, in
//! proportion to the games' own frozen costs.

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use oddsworks_core::contract::Reach;
use oddsworks_core::parallel;
use oddsworks_core::simd::CpuPath;
use oddsworks_core::study::Experiment;

/// No further points are timed after this many seconds.
const BUDGET: f64 = 0.6;
/// A batch has to last this long for its time to mean much.
const MIN_BATCH_SECONDS: f64 = 0.01;
/// A batch that lasts this long is not followed by a longer one.
const MAX_BATCH_SECONDS: f64 = 0.25;
const SECONDS_PER_ROW: f64 = 4e-6;

/// What one experiment will take.
pub struct Forecast {
    /// The number of trials, which is an upper estimate under a precision target.
    pub trials: u64,
    /// It is `None` where the solver is off.
    pub reach: Option<Reach>,
    /// The seconds of all cores together. They are infinite where no sample can tell.
    pub seconds: f64,
    /// The seconds of one block. No thread can share it, and no save can keep part of it.
    pub block_seconds: f64,
    pub block_trials: u64,
    /// The seconds of one trial.
    pub pace: f64,
}

/// What is known of an experiment before it is timed.
struct Survey<'a> {
    experiment: &'a Experiment,
    trials: u64,
    reach: Option<Reach>,
    cost: f64,
    block_size: u64,
    lanes: u64,
    has_mean_time: bool,
}

impl Forecast {
    pub fn of_each(experiments: &[Experiment], path: CpuPath) -> Vec<Self> {
        let surveys: Vec<Survey> = parallel::map(experiments, Survey::of);
        let paces = Paces::measure(&surveys, path);
        let forecast = |(index, survey): (usize, &Survey)| {
            let Survey { experiment, trials, reach, has_mean_time, .. } = *survey;
            let pace =
                paces.nearest(index, survey).filter(|_| has_mean_time).unwrap_or(f64::INFINITY);
            let block_trials = survey.block_size.min(trials);
            let seconds = trials as f64 * pace
                + reach.map_or(0.0, |reach| reach.seconds)
                + experiment.setup.row_count as f64 * SECONDS_PER_ROW;
            Self {
                trials,
                reach,
                seconds,
                block_seconds: block_trials as f64 * pace,
                block_trials,
                pace,
            }
        };
        surveys.iter().enumerate().map(forecast).collect()
    }

    /// The wall-clock time for all of `forecasts`.
    pub fn wall_seconds(forecasts: &[Self], cores: usize) -> f64 {
        let shared = forecasts.iter().map(|each| each.seconds).sum::<f64>() / cores as f64;
        forecasts.iter().map(|each| each.block_seconds).fold(shared, f64::max)
    }
}

impl<'a> Survey<'a> {
    fn of(experiment: &'a Experiment) -> Self {
        let game = experiment.setup.game();
        Self {
            experiment,
            trials: experiment.likely_trials(),
            reach: experiment
                .settings
                .exact
                .then(|| experiment.setup.survey_of::<f64>(&*game).reach),
            cost: game.frozen_cost().max(1e-3),
            block_size: game.block_size(),
            lanes: game.lanes(),
            has_mean_time: game.has_mean_time(),
        }
    }

    /// The seconds that a trial takes. Batches grow until setting up is the lesser part of one.
    fn time(&self, path: CpuPath) -> f64 {
        let game = self.experiment.setup.game();
        let mut trials = self.lanes.min(self.trials);
        let mut shorter = f64::INFINITY;
        loop {
            let start = Instant::now();
            let pace = game.time(path, trials) / trials as f64;
            let seconds = start.elapsed().as_secs_f64();
            let is_telling = seconds > MIN_BATCH_SECONDS && seconds > 2.5 * shorter;
            if is_telling || seconds > MAX_BATCH_SECONDS || trials == self.trials {
                return pace;
            }
            (trials, shorter) = (self.trials.min(4 * trials), seconds);
        }
    }
}

/// For each game, the points that were timed, with their seconds per unit of frozen cost.
#[derive(Default)]
struct Paces<'a>(HashMap<&'a str, BTreeMap<usize, f64>>);

impl<'a> Paces<'a> {
    /// Times the cheapest point of each game, and then others that are ever closer together.
    fn measure(surveys: &[Survey<'a>], path: CpuPath) -> Self {
        let mut order = Vec::from_iter((0..surveys.len()).filter(|&at| surveys[at].has_mean_time));
        order.sort_by(|&a, &b| surveys[a].cost.total_cmp(&surveys[b].cost));
        let mut spread = order.clone();
        spread.sort_by_key(|index| index.reverse_bits());

        let mut paces = Self::default();
        let mut time = |index: usize, is_due: &dyn Fn(Option<f64>) -> bool| {
            let survey = &surveys[index];
            if is_due(paces.nearest(index, survey)) {
                let pace = survey.time(path) / survey.cost;
                paces.0.entry(&survey.experiment.setup.name).or_default().insert(index, pace);
            }
        };
        order.into_iter().for_each(|index| time(index, &|guess| guess.is_none()));
        let start = Instant::now();
        for index in spread {
            let left = BUDGET - start.elapsed().as_secs_f64();
            time(index, &|guess| {
                guess.is_some_and(|pace| pace * (surveys[index].lanes as f64) < left)
            });
        }
        paces
    }

    /// The seconds of a trial, going by the nearest point of the same game that was timed.
    fn nearest(&self, index: usize, survey: &Survey) -> Option<f64> {
        let timed = self.0.get(&*survey.experiment.setup.name)?;
        let neighbours =
            timed.range(..index).next_back().into_iter().chain(timed.range(index..).next());
        neighbours.min_by_key(|(at, _)| at.abs_diff(index)).map(|(_, pace)| pace * survey.cost)
    }
}
