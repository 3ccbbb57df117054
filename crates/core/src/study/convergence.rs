//! Convergence studies: how the error and the intervals really behave as trials grow.

use std::sync::Arc;

use super::outcome::{Failing, Stop, sample};
use super::quantiles::Quantile;
use super::{Ending, Experiment, Finding, Outcome, distinct_but_for_trials};
use crate::engine::{Counts, Engine, Purpose, Request};
use crate::error::{Error, Result};
use crate::limits;
use crate::parallel;
use crate::stats::{IntervalCache, Measured, chance_p_value, holm_rejections, mean_of, slope};

/// A convergence study plays independent replicates of each experiment at each count on its grid.
pub struct Study {
    pub experiments: Vec<Experiment>,
    pub replicates: u64,
}

/// One experiment's results.
pub struct Convergence {
    /// All replicates together, audited like a run.
    pub pooled: Outcome,
    pub replicates: u64,
    /// One entry for each trial count.
    pub curve: Vec<Curve>,
    /// The slope of log error against log trials. It needs two trial counts with a nonzero error.
    pub slope: Option<Measured>,
    /// It is `None` where no estimand that varies has an exact value.
    pub coverage: Option<Measured>,
}

/// The replicates at one trial count.
pub struct Curve {
    pub trials: u64,
    /// One point for each estimand.
    pub points: Vec<Point>,
    /// The root mean square error over the chances, or over the means if every chance is 0 or 1.
    pub error: Measured,
    pub predicted_error: f64,
    pub coverage: Option<Measured>,
}

pub struct Point {
    pub mean_estimate: f64,
    /// The mean estimate minus the exact value.
    pub bias: Option<Measured>,
    /// The error about the exact value, or without one the standard deviation between replicates.
    pub rmse: Measured,
    pub predicted_rmse: f64,
    pub coverage: Option<Measured>,
    pub mean_half_width: f64,
}

impl Study {
    pub fn new(experiments: &[Experiment], replicates: u64) -> Result<Self> {
        limits::REPLICATES.check(replicates)?;
        if let Some(seeking) = experiments.iter().find(|each| each.settings.seek.is_some()) {
            let error = Error::input("a convergence study needs one game, and `seek` plays many");
            return Err(seeking.locate_error(error.help("replace `seek` with a value of its key")));
        }
        let mut experiments = distinct_but_for_trials(experiments);
        // A study measures the coverage of single intervals.
        for Experiment { settings, .. } in &mut experiments {
            settings.simultaneous = false;
            settings.baseline = None;
            settings.choose = None;
        }
        let mut runs = 0;
        let mut counts = 0;
        for experiment in &experiments {
            let trials = experiment.settings.fixed_trials().saturating_mul(replicates);
            limits::TRIALS
                .check(trials)
                .and_then(|trials| experiment.check_sums_fit(2 * trials))
                .map_err(|error| experiment.locate_error(error.about("over all replicates")))?;
            let own = trial_counts(experiment).len() as u64 * replicates;
            let bins = trial_counts(experiment)
                .into_iter()
                .map(|trials| trials.min(experiment.setup.bins as u64));
            runs += own;
            counts += own * experiment.setup.row_count as u64 + replicates * bins.sum::<u64>();
        }
        let fits = limits::STUDY_RUNS.check(runs).and(limits::STUDY_COUNTS.check(counts));
        fits.map_err(|error| {
            error.help("lower --replicates, or study fewer experiments at a time")
        })?;
        Ok(Self { experiments, replicates })
    }
}

/// The grid is 100, 300, 1,000, ... up to half the trials, and then the trials. The smaller counts
/// together add less than the largest costs.
pub fn trial_counts(experiment: &Experiment) -> Vec<u64> {
    let largest = experiment.settings.fixed_trials();
    let steps = (2..16).flat_map(|power| [1, 3].map(|factor| factor * 10u64.pow(power)));
    steps.take_while(|trials| 2 * trials <= largest).chain([largest]).collect()
}

pub fn converge(study: &Study, engine: &Engine) -> Result<Vec<Convergence>> {
    let Study { experiments, replicates } = study;
    let mut requests = Vec::new();
    for experiment in experiments {
        let series = experiment.series();
        for trials in trial_counts(experiment) {
            let request = |index| Request {
                series: series.serving(Purpose::Replicate { trials, index }),
                trials: 0..trials,
            };
            requests.extend((0..*replicates).map(request));
        }
    }
    let all = engine.play(&requests)?;
    let mut rest = &all[..];
    let take = |experiment| {
        rest.split_off(..trial_counts(experiment).len() * *replicates as usize)
            .expect("each request has its counts")
    };
    let tallies: Vec<&[Arc<Counts>]> = experiments.iter().map(take).collect();

    let pool = |tallies: &&[Arc<Counts>]| {
        let mut total = Counts::default();
        tallies.iter().for_each(|counts| total.add(counts));
        Arc::new(total)
    };
    let totals: Vec<Arc<Counts>> = parallel::map(&tallies, pool);
    let stop = |(experiment, counts): (&Experiment, _)| {
        let trials = trial_counts(experiment).iter().sum::<u64>() * replicates;
        Stop { counts, ending: Ending::after(trials, &experiment.settings) }
    };
    let pooled = Outcome::of_each(
        experiments,
        &experiments.iter().zip(totals).map(stop).collect::<Vec<_>>(),
        engine.cancelled(),
    )?;
    parallel::try_map(pooled.into_iter().zip(tallies), |(pooled, tallies)| {
        Convergence::new(pooled, tallies, *replicates)
    })
}

impl Convergence {
    fn new(mut pooled: Outcome, tallies: &[Arc<Counts>], replicates: u64) -> Result<Self> {
        let by_count =
            trial_counts(&pooled.experiment).into_iter().zip(tallies.chunks(replicates as usize));
        let curve: Vec<Curve> =
            parallel::try_map(by_count, |(trials, tallies)| Curve::new(&pooled, trials, tallies))?;

        let logarithms = curve.iter().filter(|step| step.error.value > 0.0).map(
            |Curve { trials, error, .. }| {
                (
                    libm::log(*trials as f64),
                    Measured {
                        value: libm::log(error.value),
                        std_error: error.std_error / error.value,
                    },
                )
            },
        );
        let slope = slope(&logarithms.collect::<Vec<_>>());
        let coverages = Vec::from_iter(curve.iter().filter_map(|step| step.coverage));
        let coverage = Some(coverages).filter(|all| !all.is_empty()).map(|all| Measured {
            value: all.iter().map(|each| each.value).sum::<f64>() / all.len() as f64,
            std_error: all.iter().map(|each| each.std_error.powi(2)).sum::<f64>().sqrt()
                / all.len() as f64,
        });
        pooled.failing = failing(&curve, pooled.experiment.settings.confidence, replicates);
        Ok(Self { pooled, replicates, curve, slope, coverage })
    }
}

/// The least coverage of any row, if that is too low to be chance. A mean's interval may miss 7 times
/// in 100 for a stated 5.
fn failing(curve: &[Curve], confidence: f64, replicates: u64) -> Option<Failing> {
    let all = Vec::from_iter(curve.iter().flat_map(|Curve { trials, points, .. }| {
        let each = points.iter().enumerate();
        each.filter_map(|(row, point)| {
            Some(Failing { row, trials: *trials, coverage: point.coverage?.value })
        })
    }));
    let least = *all.iter().min_by(|a, b| a.coverage.total_cmp(&b.coverage))?;
    let allowed = (1.0 - 1.4 * (1.0 - confidence)).max(0.0);
    let p_value =
        chance_p_value((least.coverage * replicates as f64).round() as u64, replicates, allowed);
    (least.coverage < allowed && holm_rejections(&[p_value * all.len() as f64])[0]).then_some(least)
}

impl Curve {
    /// Rows of one replicate are correlated, so uncertainties come from the spread between replicates.
    fn new(pooled: &Outcome, trials: u64, tallies: &[Arc<Counts>]) -> Result<Self> {
        let variances: Vec<f64> = (pooled.findings.iter())
            .map(|finding| match finding.exact.filter(|_| finding.hits.is_some()) {
                Some(chance) => {
                    chance * (1.0 - chance) * (pooled.trials as f64 / finding.trials as f64)
                }
                None => finding.estimate.std_error.powi(2) * pooled.trials as f64,
            })
            .collect();
        // Weights that cannot be trusted have no known variance, but their error is still measured.
        let varies =
            |finding: &Finding, variance: f64| variance > 0.0 || finding.untrusted().is_some();
        let by_chances = (pooled.findings.iter().zip(&variances))
            .any(|(finding, &variance)| finding.estimand.is_chance() && varies(finding, variance));

        let replicates = tallies.len() as f64;
        let error_rate = pooled.experiment.settings.error_rate();
        let confidence = pooled.experiment.settings.confidence;
        let mut squared_errors = vec![0.0; tallies.len()];
        let mut covered = vec![0.0; tallies.len()];
        let mut erring_rows = 0.0;
        let mut checked_rows = 0.0;
        let mut variance_sum = 0.0;
        let mut intervals = IntervalCache::default();
        let mut points = Vec::new();
        for (index, (finding, &variance)) in pooled.findings.iter().zip(&variances).enumerate() {
            let estimate = |counts: &Arc<Counts>| {
                if let Some(quantile) =
                    Quantile::of(finding.estimand.kind, &pooled.rows, counts, confidence)
                {
                    return Ok(quantile.estimate(error_rate));
                }
                Ok(sample(&finding.estimand, counts, index, trials)?
                    .estimate(error_rate, &mut intervals))
            };
            let estimates = tallies.iter().map(estimate).collect::<Result<Vec<_>>>()?;
            let mean = mean_of(&Vec::from_iter(estimates.iter().map(|each| each.value)));
            let mean_estimate = mean.value;
            let (centre, bessel) = finding
                .exact
                .map_or((mean_estimate, replicates / (replicates - 1.0)), |exact| (exact, 1.0));
            let squares = estimates.iter().map(|each| bessel * (each.value - centre).powi(2));
            // The solver's rounding must not count against an interval of no width.
            let slack = 1e-12 * centre.abs();
            let covers = estimates
                .iter()
                .map(|each| f64::from((each.low - slack..=each.high + slack).contains(&centre)));

            // A condition may have held in no trial of some replicate.
            let has_error = varies(finding, variance) && !mean_estimate.is_nan();
            if has_error && finding.estimand.is_chance() == by_chances {
                (erring_rows, variance_sum) = (erring_rows + 1.0, variance_sum + variance);
                squared_errors
                    .iter_mut()
                    .zip(squares.clone())
                    .for_each(|(sum, square)| *sum += square);
            }
            // A replicate with no interval neither covers nor misses.
            let is_checked = finding.exact.is_some()
                && estimates.iter().all(|each| each.half_width().is_finite());
            if variance > 0.0 && is_checked {
                checked_rows += 1.0;
                covered.iter_mut().zip(covers.clone()).for_each(|(sum, covers)| *sum += covers);
            }
            let share = covers.sum::<f64>() / replicates;
            let coverage =
                Measured { value: share, std_error: (share * (1.0 - share) / replicates).sqrt() };
            points.push(Point {
                mean_estimate,
                bias: finding.exact.map(|exact| Measured { value: mean_estimate - exact, ..mean }),
                rmse: mean_of(&Vec::from_iter(squares)).root(),
                predicted_rmse: (variance / trials as f64).sqrt(),
                coverage: is_checked.then_some(coverage),
                mean_half_width: estimates.iter().map(|each| each.half_width()).sum::<f64>()
                    / replicates,
            });
        }

        let per_row = |sums: &[f64], rows: f64| {
            mean_of(&sums.iter().map(|sum| sum / rows.max(1.0)).collect::<Vec<_>>())
        };
        Ok(Self {
            trials,
            points,
            error: per_row(&squared_errors, erring_rows).root(),
            predicted_error: (variance_sum / f64::max(erring_rows, 1.0) / trials as f64).sqrt(),
            coverage: (checked_rows > 0.0).then(|| per_row(&covered, checked_rows)),
        })
    }
}
