//! The library's entry point: run experiments, and read the rows.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use oddsworks_core::engine::{Engine, Ledger};
use oddsworks_core::error::Result;
use oddsworks_core::study::{
    Experiment, Finding, Options, Outcome, StoppedBy, Verdict, check_names, estimate,
};

/// Plays, solves and audits `experiments`. It writes no files and prints nothing.
///
/// ```
/// use oddsworks::{Config, Options, Verdict};
///
/// let config = Config::parse("[[experiment]]\ngame = 'knockout'\nplayers = [0.5, 0.5]")?;
/// let estimates = oddsworks::run(config.experiments(), &Options::default().threads(2))?;
/// let first = estimates.rows().next().unwrap();
/// assert_eq!((first.subject(), first.verdict()), ("A", Verdict::Ok));
/// assert!((first.estimate() - 0.4).abs() < 0.005);
/// # Ok::<(), oddsworks::Error>(())
/// ```
///
/// # Errors
/// Fails if a setting is out of range, two games of your own share a name, or a game would
/// practically never end.
pub fn run(experiments: &[Experiment], options: &Options) -> Result<Estimates> {
    experiments.iter().try_for_each(Experiment::check_playable)?;
    check_names(experiments)?;
    let engine = Engine::new(options.path(), Ledger::default());
    options
        .pool()?
        .install(|| estimate(experiments, &engine))
        .map(|outcomes| Estimates { outcomes })
}

/// The results of a [`run`].
#[derive(Debug, Clone)]
pub struct Estimates {
    #[doc(hidden)]
    pub outcomes: Vec<Outcome>,
}

impl Estimates {
    /// The rows of `estimates.csv`, in order.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.outcomes.iter().flat_map(|outcome| {
            outcome.findings.iter().map(move |finding| Row { outcome, finding })
        })
    }

    /// Writes the rows in the format of `estimates.csv`.
    ///
    /// # Errors
    /// Fails if writing to `out` does.
    pub fn write_csv(&self, mut out: impl Write) -> io::Result<()> {
        oddsworks_report::write_estimates(&mut out, &self.outcomes)
    }

    /// How many estimates contradict their exact values.
    pub fn mismatches(&self) -> usize {
        self.outcomes.iter().map(|outcome| outcome.count(Verdict::Mismatch)).sum()
    }
}

/// One estimate. Its methods are named after the columns of `estimates.csv`.
#[derive(Debug, Clone, Copy)]
pub struct Row<'a> {
    outcome: &'a Outcome,
    finding: &'a Finding,
}

impl<'a> Row<'a> {
    /// The experiment's name.
    pub fn experiment(&self) -> &'a str {
        &self.outcome.experiment.name
    }

    /// The game's name.
    pub fn game(&self) -> &'a str {
        &self.outcome.experiment.setup.name
    }

    /// What is measured, such as `win`.
    pub fn metric(&self) -> &'a str {
        &self.finding.estimand.metric
    }

    /// Who it is measured for. It may be empty.
    pub fn subject(&self) -> &'a str {
        &self.finding.estimand.subject
    }

    /// The other party or the outcome. It may be empty.
    pub fn target(&self) -> &'a str {
        &self.finding.estimand.target
    }

    /// The value of a swept key in this row, as it reads in the CSV.
    pub fn swept(&self, key: &str) -> Option<&'a str> {
        self.outcome.experiment.swept_value(key)
    }

    /// The trials behind the estimate.
    pub fn trials(&self) -> u64 {
        self.finding.trials
    }

    /// The trials that showed the event, or `None` for all but a plain chance.
    pub fn hits(&self) -> Option<u64> {
        self.finding.hits
    }

    /// Under `rare`, the number of even weights that the hits are worth.
    pub fn effective_trials(&self) -> Option<f64> {
        self.finding.weighted().map(|weighted| weighted.effective_trials)
    }

    /// The estimated chance, mean or quantile.
    pub fn estimate(&self) -> f64 {
        self.finding.estimate.value
    }

    /// The estimate's standard error. It is NaN for a quantile, and for a mean of a single trial or of
    /// infinite variance.
    pub fn std_error(&self) -> f64 {
        self.finding.estimate.std_error
    }

    /// The interval from `ci_low` to `ci_high`. An end is infinite where the CSV has none.
    pub fn interval(&self) -> RangeInclusive<f64> {
        self.finding.estimate.low..=self.finding.estimate.high
    }

    /// The exact value, where there is one.
    pub fn exact(&self) -> Option<f64> {
        self.finding.exact
    }

    /// The two-sided p-value of the estimate against the exact value.
    pub fn p_value(&self) -> Option<f64> {
        self.finding.p_value
    }

    /// The audit's conclusion about the estimate.
    pub fn verdict(&self) -> Verdict {
        self.finding.verdict
    }

    /// Why the experiment ended when it did.
    pub fn stopped_by(&self) -> StoppedBy {
        self.outcome.stopped_by
    }
}
