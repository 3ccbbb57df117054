//! One experiment's counts, turned into estimates and audited.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::quantiles::Quantile;
use super::{
    Audit, Comparison, Crossing, Difference, Ending, Experiment, Seek, Shortfall, StoppedBy,
    solve_all,
};
use crate::contract::{Exact, PERCENTILES};
use crate::engine::Counts;
use crate::error::{Error, Result};
use crate::number::TINY;
use crate::parallel;
use crate::rows::{Content, Estimand, Kind, Part, Rows};
use crate::stats::{self, Estimate, IntervalCache, Moments, Sample, Weighted};
use crate::text::counted;

/// The experiments are turned into outcomes in about this many parts.
const TASKS: usize = 32;
/// Nothing waits longer for a condition that has not held in so many trials.
pub(super) const MAX_UNHELD: u64 = 10_000_000;

/// The audit's conclusion about an estimate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It agrees with the exact value.
    Ok,
    /// It contradicts the exact value.
    Mismatch,
    /// There is no exact value.
    Unchecked,
}

impl Verdict {
    #[doc(hidden)]
    pub fn word(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Mismatch => "mismatch",
            Self::Unchecked => "unchecked",
        }
    }
}

/// One row's estimate, with the audit's conclusion.
#[derive(Debug, Clone)]
pub struct Finding {
    pub estimand: Estimand,
    /// The trials behind this row.
    pub trials: u64,
    /// It is `None` for all but a chance.
    pub hits: Option<u64>,
    /// It is `None` where `hits` say it all, and boxed because they mostly do.
    sample: Option<Box<Sample>>,
    pub estimate: Estimate,
    pub exact: Option<f64>,
    /// The digits of an exact value that is too small for a float.
    pub tiny: Option<Box<str>>,
    pub p_value: Option<f64>,
    pub verdict: Verdict,
    /// Whether the config asks for this row in particular, by `focus`, `values` or `quantiles`.
    pub is_in_focus: bool,
}

/// The results of one experiment.
#[derive(Debug, Clone)]
pub struct Outcome {
    pub experiment: Experiment,
    pub trials: u64,
    /// The error rate of each interval, at the look where the experiment stopped.
    error_rate: f64,
    pub stopped_by: StoppedBy,
    pub shortfall: Option<Shortfall>,
    /// Says what the solver was asked for and had to leave out.
    pub out_of_reach: Option<String>,
    pub counts: Arc<Counts>,
    pub(super) solved: Option<Arc<Exact<f64>>>,
    pub rows: Arc<Rows>,
    /// The quantiles at the `PERCENTILES` of each row of each mean whose distribution is measured.
    /// They are no rows of the CSV, and the audit leaves them out.
    pub percentiles: Vec<Finding>,
    pub findings: Vec<Finding>,
    /// It is `None` without a `baseline`, and at the baseline itself.
    pub comparison: Option<Comparison>,
    /// The audit of the crossing, under `seek`.
    pub search_audit: Option<Audit>,
    /// Where a convergence study shows that its intervals cover too seldom.
    pub failing: Option<Failing>,
}

/// A row whose intervals had only this `coverage` at so many `trials`.
#[derive(Debug, Clone, Copy)]
pub struct Failing {
    pub row: usize,
    pub trials: u64,
    pub coverage: f64,
}

/// The counts at which an experiment stopped.
pub struct Stop {
    pub(crate) counts: Arc<Counts>,
    pub ending: Ending,
}

impl Outcome {
    /// Solves each experiment, and audits its counts.
    pub fn of_each(
        experiments: &[Experiment],
        stops: &[Stop],
        cancelled: &AtomicBool,
    ) -> Result<Vec<Self>> {
        let games: Vec<_> =
            experiments.iter().map(|each| each.settings.exact.then_some(each)).collect();
        let solved = solve_all::<f64>(&games, cancelled)?;
        // Neighbouring points often have the same counts, so each task keeps its intervals.
        let size = experiments.len().div_ceil(TASKS).max(1);
        let tasks = experiments.chunks(size).zip(stops.chunks(size)).zip(solved.chunks(size));
        let outcomes = parallel::try_map(tasks, |((experiments, stops), solved)| {
            let mut intervals = IntervalCache::default();
            let outcome = |((experiment, stop), solved): ((&Experiment, _), &Option<_>)| {
                Self::new(experiment, stop, solved.clone(), &mut intervals)
                    .map_err(|error| experiment.locate_error(error))
            };
            experiments.iter().zip(stops).zip(solved).map(outcome).collect::<Result<Vec<_>>>()
        })?;
        let mut outcomes = Vec::from_iter(outcomes.into_iter().flatten());
        let solvable =
            outcomes.iter_mut().filter(|it| it.solved.is_some() && it.search().is_some());
        parallel::try_map(solvable, |outcome| -> Result<()> {
            let audit =
                |(seek, crossing)| Audit::of(&outcome.experiment, seek, crossing, cancelled);
            outcome.search_audit = outcome.search().map(audit).transpose()?;
            Ok(())
        })?;
        for sweep in outcomes.chunk_by_mut(|a, b| a.experiment.name == b.experiment.name) {
            let comparisons = Comparison::of_each(sweep);
            sweep.iter_mut().zip(comparisons).for_each(|(point, own)| point.comparison = own);
            Self::audit(sweep);
        }
        Ok(outcomes)
    }

    /// Gives the verdicts of all the points of a sweep, which share one family-wise error rate.
    fn audit(sweep: &mut [Self]) {
        let tests = sweep.iter_mut().flat_map(Self::tests);
        let (p_values, verdicts): (Vec<f64>, Vec<_>) =
            tests.filter_map(|(p_value, verdict)| Some((p_value?, verdict))).unzip();
        for (verdict, is_rejected) in verdicts.into_iter().zip(stats::holm_rejections(&p_values)) {
            *verdict = if is_rejected { Verdict::Mismatch } else { Verdict::Ok };
        }
    }

    /// The p-value of all that is audited, with the place for its verdict.
    fn tests(&mut self) -> impl Iterator<Item = (Option<f64>, &mut Verdict)> {
        let findings = self.findings.iter_mut().map(|each| (each.p_value, &mut each.verdict));
        let differences = self.comparison.iter_mut().flat_map(|own| &mut own.differences);
        let search = self.search_audit.iter_mut().map(|each| (each.p_value, &mut each.verdict));
        findings.chain(differences.map(|each| (each.p_value, &mut each.verdict))).chain(search)
    }

    pub(super) fn new(
        experiment: &Experiment,
        stop: &Stop,
        solved: Option<Arc<Exact<f64>>>,
        intervals: &mut IntervalCache,
    ) -> Result<Self> {
        let rows = experiment.setup.rows();
        let Ending { trials, error_rate, .. } = stop.ending;
        let finding = |(row, estimand): (usize, Estimand)| {
            let exact = solved.as_ref().and_then(|solved| *solved.values.get(row)?);
            let is_in_focus = experiment.settings.is_in_focus(&estimand);
            let own_trials = stop.counts.trials_given(estimand.given, trials);
            let finding = match Quantile::of(
                estimand.kind,
                &rows,
                &stop.counts,
                experiment.settings.confidence,
            ) {
                Some(quantile) => {
                    Finding::of_quantile(estimand, &quantile, own_trials, error_rate, exact)
                }
                None => {
                    let sample = sample(&estimand, &stop.counts, row, trials)?;
                    Finding::new(estimand, sample, sample.estimate(error_rate, intervals), exact)?
                }
            };
            let tiny = solved.as_ref().filter(|_| exact.is_some_and(|exact| exact.abs() < TINY));
            let tiny =
                tiny.map(|solved| solved.text(row)).filter(|text| text != "0").map(Box::from);
            Ok(Finding { is_in_focus, tiny, ..finding })
        };
        let mut findings =
            rows.estimands().into_iter().enumerate().map(finding).collect::<Result<Vec<_>>>()?;
        for group in &rows.groups {
            let own = &mut findings[group.rows.clone()];
            if let Content::Part(part, position) = group.content
                && (part == Part::Quantile || rows.distributions[position].has_chosen_values)
                && !own.iter().any(|finding| finding.is_in_focus)
            {
                own.iter_mut().for_each(|finding| finding.is_in_focus = true);
            }
        }
        let percentiles = percentiles(&rows, stop, solved.as_deref());
        let is_untrusted = findings.iter().any(|finding| finding.untrusted().is_some());
        let out_of_reach = solved.as_ref().and_then(|solved| solved.beyond());
        Ok(Self {
            experiment: experiment.clone(),
            trials: stop.ending.trials,
            error_rate: stop.ending.error_rate,
            stopped_by: if is_untrusted { StoppedBy::Cap } else { stop.ending.stopped_by },
            shortfall: stop.ending.shortfall,
            out_of_reach,
            counts: stop.counts.clone(),
            solved,
            percentiles,
            rows,
            findings,
            comparison: None,
            failing: None,
            search_audit: experiment.found.as_ref().map(|_| Audit::NONE),
        })
    }

    /// The interval of `finding`, widened by Bonferroni's rule to hold simultaneously over a `family`.
    pub fn simultaneous_interval(
        &self,
        family: usize,
        finding: &Finding,
        intervals: &mut IntervalCache,
    ) -> Estimate {
        self.widened(
            if self.experiment.settings.simultaneous { 1 } else { family },
            finding,
            intervals,
        )
    }

    /// The interval of `finding` at its error rate divided by `family`.
    pub(super) fn widened(
        &self,
        family: usize,
        finding: &Finding,
        intervals: &mut IntervalCache,
    ) -> Estimate {
        if family == 1 {
            return finding.estimate;
        }
        let confidence = self.experiment.settings.confidence;
        if let Some(quantile) =
            Quantile::of(finding.estimand.kind, &self.rows, &self.counts, confidence)
        {
            return quantile.estimate(self.error_rate / family as f64);
        }
        let plain = Sample::Chance { hits: finding.hits.unwrap_or(0), trials: finding.trials };
        let sample = finding.sample.as_deref().unwrap_or(&plain);
        sample.estimate(self.error_rate / family as f64, intervals)
    }

    /// The exact value of a `row` in decimals, all of which are right. It is empty if there is none.
    pub fn exact_text(&self, row: usize) -> String {
        self.solved.as_ref().map(|solved| solved.text(row)).unwrap_or_default()
    }

    pub fn ending(&self) -> Ending {
        let Self { trials, error_rate, stopped_by, shortfall, .. } = *self;
        Ending { trials, error_rate, stopped_by, shortfall }
    }

    /// What `seek` asked for, and what it found.
    pub fn search(&self) -> Option<(&Seek, &Crossing)> {
        Some((self.experiment.settings.seek.as_deref()?, &self.experiment.found.as_ref()?.crossing))
    }

    pub fn differences(&self) -> &[Difference] {
        self.comparison.as_ref().map_or(&[], |own| &own.differences)
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        let findings = self.findings.iter().map(|each| each.verdict);
        let all = findings.chain(self.differences().iter().map(|each| each.verdict));
        let all = all.chain(self.search_audit.map(|audit| audit.verdict));
        all.filter(|&own| own == verdict).count()
    }
}

impl Finding {
    fn new(
        estimand: Estimand,
        sample: Sample,
        estimate: Estimate,
        exact: Option<f64>,
    ) -> Result<Self> {
        // Rounding may carry a certainty a hair past 1.
        let range = if estimand.is_chance() { 0.0..=1.0 + 1e-9 } else { f64::MIN..=f64::MAX };
        if let Some(exact) = exact.filter(|exact| !range.contains(exact)) {
            return Err(Error::input(format!(
                "{exact} cannot be the exact value of `{}`",
                estimand.metric
            )));
        }
        let exact = exact.map(|exact| if estimand.is_chance() { exact.min(1.0) } else { exact });
        let (hits, is_testable) = match sample {
            Sample::Chance { hits, .. } => (Some(hits), true),
            Sample::Mean(..) => (None, estimand.has_variance()),
            Sample::Weighted(weighted) => (None, weighted.is_trusted()),
        };
        let p_value =
            exact.filter(|_| is_testable && sample.trials() > 0).map(|exact| sample.p_value(exact));
        Ok(Self {
            estimand,
            trials: sample.trials(),
            hits,
            sample: hits.is_none().then(|| sample.into()),
            estimate,
            exact,
            tiny: None,
            p_value,
            verdict: Verdict::Unchecked,
            is_in_focus: false,
        })
    }

    fn of_quantile(
        estimand: Estimand,
        quantile: &Quantile,
        trials: u64,
        error_rate: f64,
        exact: Option<f64>,
    ) -> Self {
        Self {
            estimand,
            trials,
            hits: None,
            sample: None,
            estimate: quantile.estimate(error_rate),
            exact,
            tiny: None,
            p_value: exact.filter(|_| trials > 0).map(|exact| quantile.p_value(exact)),
            verdict: Verdict::Unchecked,
            is_in_focus: false,
        }
    }

    /// Its exact value as `spell` writes it, or in full if it is too small for a float.
    pub fn spell_exact(&self, spell: impl FnOnce(f64) -> String) -> Option<String> {
        self.tiny.as_deref().map(String::from).or(self.exact.map(spell))
    }

    /// The weights behind a rare event.
    pub fn weighted(&self) -> Option<&Weighted> {
        let Sample::Weighted(weighted) = self.sample.as_deref()? else { return None };
        Some(weighted)
    }

    /// Those weights, if they give only a lower end.
    pub fn untrusted(&self) -> Option<&Weighted> {
        self.weighted().filter(|weighted| !weighted.is_trusted())
    }

    pub fn label(&self) -> String {
        self.estimand.label()
    }
}

fn percentiles(rows: &Rows, stop: &Stop, solved: Option<&Exact<f64>>) -> Vec<Finding> {
    let Ending { trials, error_rate, .. } = stop.ending;
    let mut findings = Vec::new();
    // A rare event keeps no histogram.
    for (histogram, axis) in rows.axes().enumerate().take(stop.counts.histograms.len()) {
        let exact = solved.and_then(|solved| solved.percentiles.get(histogram).copied());
        for (percent, exact) in PERCENTILES.into_iter().zip(exact.unwrap_or_default()) {
            let level = f64::from(percent) / 100.0;
            let Some(estimand) = rows.quantile(histogram, level) else { continue };
            let exact = exact.map(|steps| axis.value(steps));
            let trials = stop.counts.trials_given(estimand.given, trials);
            // Only the ends of a range go by the confidence.
            findings.extend(Quantile::of(estimand.kind, rows, &stop.counts, f64::NAN).map(
                |quantile| Finding::of_quantile(estimand, &quantile, trials, error_rate, exact),
            ));
        }
    }
    findings
}

/// The sample of the row that `choose` or `seek` goes by, which can play up to a `cap`.
pub(super) fn deciding_sample(
    estimand: &Estimand,
    counts: &Counts,
    row: usize,
    [trials, cap]: [u64; 2],
) -> Result<Sample> {
    let sample = sample(estimand, counts, row, trials)?;
    if sample.trials() == 0 && trials >= cap.min(MAX_UNHELD) {
        let (label, trials) = (estimand.label(), counted(trials, "trial"));
        return Err(Error::input(format!(
            "the condition of {label} never held in {trials}, so it decides nothing"
        ))
        .help("leave out the values of the key at which it cannot hold"));
    }
    Ok(sample)
}

pub fn sample(estimand: &Estimand, counts: &Counts, row: usize, trials: u64) -> Result<Sample> {
    let trials = counts.trials_given(estimand.given, trials);
    let sum = match estimand.kind {
        Kind::Other { start, end } => {
            i128::from(trials) - (start..end).map(|row| counts.sum(row)).sum::<i128>()
        }
        _ => counts.sum(row),
    };
    if let Kind::Mean(bounds) = estimand.kind {
        let whole = (Moments { trials, sum, squares: counts.squares(row) }, bounds);
        let (moments, bounds) = counts.reals(row).map_or(whole, |it| it.moments(trials, bounds));
        return Ok(Sample::Mean(moments, bounds));
    } else if let Kind::Rare { is_reached } = estimand.kind {
        return Ok(Sample::Weighted(counts.weights.over(trials, is_reached)));
    }
    match u64::try_from(sum) {
        Ok(hits) if hits <= trials => Ok(Sample::Chance { hits, trials }),
        _ => Err(Error::input(format!("`{}` has {sum} hits in {trials} trials", estimand.metric))
            .help("count a chance at most once a trial")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::study::Settings;
    use crate::testing::heads;

    /// 4,250 heads of 10,000 at a chance of 0.4 have a p-value of 3.8e-7.
    #[test]
    fn a_sweep_shares_one_rate_of_false_alarms() {
        let mismatches = |points: u32| {
            let experiments = Vec::from_iter((0..points).map(|seed| heads(0.4).seed(seed.into())));
            let counts = (0..points).map(|point| {
                let mut counts = Counts::new(1);
                counts.add_hits(0, if point == 0 { 4_250 } else { 4_000 });
                counts
            });
            let ending = Ending::after(10_000, &Settings::default());
            let stops = counts.map(|counts| Stop { counts: counts.into(), ending });
            let outcomes =
                Outcome::of_each(&experiments, &Vec::from_iter(stops), &false.into()).unwrap();
            outcomes[0].count(Verdict::Mismatch)
        };
        assert_eq!([mismatches(1), mismatches(100)], [1, 0]);
    }
}
