//! How much each point of a sweep differs from its baseline.

use std::collections::HashMap;

use super::{Experiment, Finding, Outcome, Swept, Verdict};
use crate::contract::without_noise;
use crate::stats::{Estimate, IntervalCache, Tested, difference_p_value};

/// A point against its baseline.
#[derive(Debug, Clone)]
pub struct Comparison {
    /// The baseline's position among the points of the sweep.
    pub baseline: usize,
    /// Whether both were played with the same random numbers, so that they are not independent.
    pub shares_stream: bool,
    /// One for each row that both points have.
    pub differences: Vec<Difference>,
}

/// A row of `differences.csv`.
#[derive(Debug, Clone)]
pub struct Difference {
    pub row: usize,
    baseline_row: usize,
    pub estimate: Estimate,
    pub exact: Option<f64>,
    pub p_value: Option<f64>,
    pub verdict: Verdict,
}

/// The swept keys of the point that `experiment` is compared with, unless it is a baseline itself.
pub fn baseline_point(experiment: &Experiment) -> Option<Vec<Swept>> {
    let baseline = experiment.settings.baseline.as_ref()?;
    let at_baseline =
        |own: &Swept| baseline.iter().find(|it| it.key == own.key).unwrap_or(own).clone();
    Some(Vec::from_iter(experiment.swept.iter().map(at_baseline)))
        .filter(|point| *point != experiment.swept)
}

impl Comparison {
    /// Compares each point of `sweep` that has a baseline.
    pub(super) fn of_each(sweep: &[Outcome]) -> Vec<Option<Self>> {
        let swept = sweep.iter().map(|point| &point.experiment.swept);
        let positions: HashMap<_, _> = swept.zip(0..).collect();
        let mut intervals = IntervalCache::default();
        let compare = |point: &Outcome| {
            let baseline = *positions.get(&baseline_point(&point.experiment)?)?;
            Some(Self::new(point, sweep, baseline, &mut intervals))
        };
        sweep.iter().map(compare).collect()
    }

    fn new(
        point: &Outcome,
        sweep: &[Outcome],
        baseline: usize,
        intervals: &mut IntervalCache,
    ) -> Self {
        let base = &sweep[baseline];
        let shares_stream = point.experiment.series().shares_stream(&base.experiment.series());
        let mut comparison = Self { baseline, shares_stream, differences: Vec::new() };
        let names = base.findings.iter().map(|finding| finding.estimand.key());
        let rows: HashMap<_, _> = names.zip(0..).collect();
        for (row, ours) in point.findings.iter().enumerate() {
            let Some(&baseline_row) = rows.get(&ours.estimand.key()) else { continue };
            let theirs: &Finding = &base.findings[baseline_row];
            let pair = [(point, ours), (base, theirs)];
            let p_value = match pair.map(|(_, finding)| tested(finding)) {
                [Some(a), Some(b)] if shares_stream || ours.estimand.is_quantile() => {
                    Some((2.0 * a.p_value.min(b.p_value)).min(1.0))
                }
                [Some(a), Some(b)] => Some(difference_p_value(a, b)),
                _ => None,
            };
            let errors = [(point, row), (base, baseline_row)]
                .map(|(at, row)| Some(at.solved.as_ref()?.error(row)));
            let error = errors.into_iter().flatten().fold(0.0, f64::max);
            comparison.differences.push(Difference {
                row,
                baseline_row,
                estimate: comparison.interval(pair, 1, intervals),
                exact: ours
                    .exact
                    .zip(theirs.exact)
                    .map(|(ours, theirs)| without_noise(ours - theirs, error)),
                p_value,
                verdict: Verdict::Unchecked,
            });
        }
        comparison
    }

    /// The interval of a `difference` at `point`, widened to hold simultaneously over a `family`.
    pub fn simultaneous_interval(
        &self,
        point: &Outcome,
        sweep: &[Outcome],
        difference: &Difference,
        family: usize,
        intervals: &mut IntervalCache,
    ) -> Estimate {
        if point.experiment.settings.simultaneous {
            return difference.estimate;
        }
        let base = &sweep[self.baseline];
        let pair = [(point, difference.row), (base, difference.baseline_row)];
        self.interval(pair.map(|(at, row)| (at, &at.findings[row])), family, intervals)
    }

    fn interval(
        &self,
        pair: [(&Outcome, &Finding); 2],
        family: usize,
        intervals: &mut IntervalCache,
    ) -> Estimate {
        let mut both = |family| pair.map(|(at, finding)| at.widened(family, finding, intervals));
        // Intervals between order statistics are too far from normal to add in squares.
        if self.shares_stream || pair[0].1.estimand.is_quantile() {
            let [ours, theirs] = both(2 * family);
            return ours.minus_dependent(theirs);
        }
        let [ours, theirs] = both(family);
        let are_chances = pair.iter().all(|(_, finding)| finding.estimand.is_chance());
        if are_chances { ours.minus_chance(theirs) } else { ours.minus(theirs) }
    }
}

fn tested(finding: &Finding) -> Option<Tested> {
    let exact = finding.exact?;
    let std_error = match finding.hits {
        Some(_) => (exact * (1.0 - exact) / finding.trials as f64).sqrt(),
        // `max` ignores the NaN of a single trial.
        None => finding.estimate.std_error.max(0.0),
    };
    Some(Tested { error: finding.estimate.value - exact, std_error, p_value: finding.p_value? })
}
