//! What a small gain in each one's own chance is worth to them.

use super::a_few;
use super::ranking::{Rank, Ranking};
use crate::digits::{Unit, change};
use crate::view::MetricView;
use crate::wording::Wording;

const FIVE_POINTS: f64 = 0.05;

pub fn sentence(metric: MetricView, wording: &Wording) -> Option<String> {
    let (text, size) = (&metric.group.metric, metric.group.labels.subjects.len());
    let [by, verb] = [&text.derivative_by, &text.verb].map(|it| it.as_deref().unwrap_or_default());
    let own = (0..size).filter_map(|subject| Some((subject, metric.cell(subject, subject)?)));
    let ranking = Ranking::of(own, 1)?;
    let name = |place: &Rank| wording.subject(&place.row.finding.estimand.subject);
    let worth = |place: &Rank| {
        let finding = place.row.finding;
        let exact = finding.exact.map(|exact| exact * FIVE_POINTS);
        let gain = change(finding.estimate.times(FIVE_POINTS), exact, Unit::Percent);
        format!("{gain} for {}", name(place))
    };
    let lead = match ranking.contenders()[..] {
        [only] => format!("They are worth most to {}.", name(&only)),
        _ => "They are worth clearly most to nobody.".into(),
    };
    Some(format!(
        "At this slope, five more points of {by} change one's own chance to {verb} by {}. {lead}",
        a_few(ranking.places.iter().map(worth))
    ))
}
