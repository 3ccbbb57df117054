//! What a small gain in each one's own chance is worth to them.

use oddsworks_core::stats::IntervalCache;
use oddsworks_core::text::{counted, listed};

use crate::digits::{Unit, difference};
use crate::view::{MetricView, RowView, sort_descending};
use crate::wording::Wording;

const FIVE_POINTS: f64 = 0.05;
const MAX_NAMED: usize = 12;

pub fn sentences(metric: MetricView, wording: &Wording) -> Vec<String> {
    let (text, size) = (&metric.group.metric, metric.group.labels.subjects.len());
    let [by, verb] = [&text.derivative_by, &text.verb].map(|it| it.as_deref().unwrap_or_default());
    let mut own = Vec::from_iter((0..size).filter_map(|subject| metric.cell(subject, subject)));
    sort_descending(&mut own);
    let name = |row: &RowView| wording.subject(&row.finding.estimand.subject);
    let worth = |row: &RowView| {
        let gain = row.finding.estimate.times(FIVE_POINTS);
        format!("{} for {}", difference(gain, Unit::Percent), name(row))
    };
    let mut each = Vec::from_iter(own.iter().take(MAX_NAMED).map(worth));
    each.extend(
        (size > MAX_NAMED).then(|| format!("less for {}", counted(size - MAX_NAMED, "other"))),
    );

    let mut intervals = IntervalCache::default();
    let widened =
        |row: &RowView| metric.outcome.simultaneous_interval(size, row.finding, &mut intervals);
    let widened = Vec::from_iter(own.iter().map(widened));
    let lead = match widened[1..].iter().all(|other| other.high < widened[0].low) {
        true => format!("They are clearly worth most to {}.", name(&own[0])),
        false => "It is not clear to whom they are worth most.".into(),
    };
    vec![format!(
        "At this slope, five more points of {by} change one's own chance to {verb} by {}. {lead}",
        listed(&each)
    )]
}
