//! A chance in focus that had no hits.

use oddsworks_core::study::Outcome;
use oddsworks_core::text::{counted, rounded};

use crate::view::{self, MetricView};
use crate::wording::{Wording, capitalised};

/// Bounds the first such chance among `points`, and says how to estimate it.
pub fn sentence(points: &[Outcome], wording: &Wording) -> Option<String> {
    let in_focus = points.iter().filter(|point| !point.experiment.settings.focus.is_empty());
    let row = in_focus.flat_map(view::metrics).flat_map(MetricView::rows).find(|row| {
        let is_possible = row.finding.hits == Some(0)
            && (row.finding.exact != Some(0.0) || row.finding.tiny.is_some());
        is_possible && row.outcome.experiment.settings.is_in_focus(&row.finding.estimand)
    })?;
    let Outcome { experiment, trials, findings, .. } = row.outcome;
    let position = findings.iter().position(|finding| std::ptr::eq(finding, row.finding))?;
    let advice = match experiment.setup.for_rare_event(position) {
        Ok(_) => "`rare = true` can estimate it",
        Err(_) => "`rare = true` can estimate such a chance in a program",
    };
    Some(format!(
        "{} had no hits in {}{}, so it is below {} at {} confidence: {advice}.",
        capitalised(&wording.phrase(row)),
        counted(*trials, "trial"),
        if points.len() > 1 { format!(" at {}", experiment.point()) } else { String::new() },
        rounded(row.finding.estimate.high, 3),
        view::confidence(row.outcome),
    ))
}
