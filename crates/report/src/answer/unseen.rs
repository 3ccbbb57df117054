//! Rows that the trials never showed.

use oddsworks_core::text::{counted, rounded};

use crate::story::Story;
use crate::verdict::is_possible;
use crate::view::{self, MetricView, RowView};
use crate::wording::capitalised;

pub fn sentences(story: &Story) -> impl Iterator<Item = String> {
    let rows = story.design.points.iter().enumerate().flat_map(|(point, outcome)| {
        view::metrics(outcome).into_iter().flat_map(MetricView::rows).map(move |row| (point, row))
    });
    let rows = Vec::from_iter(rows.filter(|(_, row)| !row.has_estimate() || has_no_hits(*row)));
    let place = |point| match story.is_sweep() {
        true => format!(" with {}", story.design.point(point)),
        false => String::new(),
    };
    let (without_hits, empty): (Vec<_>, Vec<_>) =
        rows.into_iter().partition(|(_, row)| row.has_estimate());
    let empty = empty.first().map(|&(point, row)| {
        let others = match empty.len() - 1 {
            0 => String::new(),
            others => format!(", and nor did that of {}", counted(others, "other row")),
        };
        format!(
            "The condition for {} never held{}{others}.",
            story.wording.phrase(row),
            place(point)
        )
    });
    let bound = without_hits.first().and_then(|&(point, row)| bound(story, row, &place(point)));
    empty.into_iter().chain(bound)
}

/// Whether it is a chance in `focus` that is possible, and never came up.
fn has_no_hits(row: RowView) -> bool {
    row.finding.hits == Some(0) && is_possible(row.finding) && row.is_focused()
}

/// Bounds such a chance, and says how to estimate it.
fn bound(story: &Story, row: RowView, place: &str) -> Option<String> {
    let position = row.outcome.findings.iter().position(|it| std::ptr::eq(it, row.finding))?;
    let advice = match row.outcome.experiment.setup.for_rare_event(position) {
        Ok(_) => "`rare = true` can estimate it",
        Err(_) => "`rare = true` can estimate such a chance in a program",
    };
    Some(format!(
        "{} had no hits in {}{place}, so it is below {} at {} confidence: {advice}.",
        capitalised(&story.wording.phrase(row)),
        counted(row.finding.trials, "trial"),
        rounded(row.finding.estimate.high, 3),
        view::confidence(row.outcome),
    ))
}
