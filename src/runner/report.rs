//! What a finished job has to show.

use std::io::{self, Write};
use std::sync::Arc;

use oddsworks_core::engine::{Progress, Shard};
use oddsworks_core::error::Error;
use oddsworks_core::study::{Convergence, Outcome, Verdict};
use oddsworks_report::{self as report, html};

use crate::Estimates;
use crate::config::Config;
use crate::store::Folder;

type WriteTable = fn(&Report, &mut dyn Write) -> io::Result<()>;

/// The results of a [`Job`](crate::Job), in each of the forms that the command gives them in.
/// A shard's results are empty.
pub struct Report {
    pub(super) results: Results,
    pub(super) config: Arc<Config>,
    pub(super) progress: Progress,
    pub(crate) seconds: f64,
}

pub enum Results {
    Estimates(Estimates),
    Convergence(Vec<Convergence>),
    Shard(Shard),
}

impl Report {
    /// The rows of a run or a merge.
    pub fn estimates(&self) -> Option<&Estimates> {
        let Results::Estimates(estimates) = &self.results else { return None };
        Some(estimates)
    }

    /// Returns `Mismatch` if any row is one, and `Unchecked` if no row was checked.
    pub fn verdict(&self) -> Verdict {
        report::verdict(&self.outcomes()).verdict
    }

    /// Whether every precision target was met within its cap. A `seek` that the solver settles has.
    pub fn met_targets(&self) -> bool {
        !report::verdict(&self.outcomes()).falls_short
    }

    /// Warnings about mismatches, work out of the solver's reach, and targets that were not met.
    pub fn warnings(&self) -> Vec<String> {
        report::warnings(&self.outcomes())
    }

    /// The trials that were played, and those that were reused.
    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// Tables for a terminal.
    pub fn summary(&self) -> String {
        match &self.results {
            Results::Estimates(estimates) => report::summary(&estimates.outcomes),
            Results::Convergence(studies) => report::convergence_summary(studies),
            Results::Shard(_) => String::new(),
        }
    }

    /// Writes `estimates.csv`, or for a study `convergence.csv`.
    ///
    /// # Errors
    /// Fails if writing to `out` does.
    pub fn write_csv(&self, mut out: impl Write) -> io::Result<()> {
        match &self.results {
            Results::Estimates(estimates) => estimates.write_csv(out),
            Results::Convergence(studies) => report::write_convergence(&mut out, studies),
            Results::Shard(_) => Ok(()),
        }
    }

    /// Writes `differences.csv`. It has no rows unless some experiment has a `baseline`.
    ///
    /// # Errors
    /// Fails if writing to `out` does.
    pub fn write_differences(&self, mut out: impl Write) -> io::Result<()> {
        report::write_differences(&mut out, &self.outcomes())
    }

    /// Writes `solutions.csv`. It has no rows unless some experiment has a `seek`.
    ///
    /// # Errors
    /// Fails if writing to `out` does.
    pub fn write_solutions(&self, mut out: impl Write) -> io::Result<()> {
        report::write_solutions(&mut out, &self.outcomes())
    }

    /// The further CSVs that its config calls for, by their names.
    pub(crate) fn extra_tables(&self) -> Vec<(&'static str, WriteTable)> {
        let outcomes = self.outcomes();
        let mut tables: Vec<(_, WriteTable)> = Vec::new();
        if outcomes.iter().any(|outcome| outcome.comparison.is_some()) {
            tables.push((Folder::DIFFERENCES, |report, out| report.write_differences(out)));
        }
        if outcomes.iter().any(|outcome| outcome.search().is_some()) {
            tables.push((Folder::SOLUTIONS, |report, out| report.write_solutions(out)));
        }
        tables
    }

    /// The text of `report.html`.
    pub fn html(&self) -> String {
        let snapshot = &self.config.snapshot;
        match &self.results {
            Results::Estimates(estimates) => html::estimates_page(&estimates.outcomes, snapshot),
            Results::Convergence(studies) => html::convergence_page(studies, snapshot),
            Results::Shard(_) => String::new(),
        }
    }

    /// What is probably a slip in the config's programs.
    pub(crate) fn slips(&self) -> &[Error] {
        &self.config.slips
    }

    pub(crate) fn shard(&self) -> Option<Shard> {
        let Results::Shard(shard) = self.results else { return None };
        Some(shard)
    }

    pub(crate) fn outcomes(&self) -> Vec<&Outcome> {
        match &self.results {
            Results::Estimates(estimates) => estimates.outcomes.iter().collect(),
            Results::Convergence(studies) => studies.iter().map(|study| &study.pooled).collect(),
            Results::Shard(_) => Vec::new(),
        }
    }
}
