//! The chart of a distribution, or of several that share an axis.

use super::chart::histogram::Histogram;
use super::chart::lines::{Curve, Lines};
use super::chart::{Mark, Scale};
use super::figure::Figure;
use crate::bulk::{Bulk, Step};
use crate::digits::{Unit, last_place, short};
use crate::pick::{left_out, pick};
use crate::view::{MetricView, RowView};
use crate::wording::Wording;

pub const MAX_CURVES: usize = 8;

/// `quantiles` are those of each distribution to draw.
pub fn figure(quantiles: MetricView, wording: &Wording) -> Option<Figure> {
    let mut subjects = Vec::from_iter(quantiles.rows());
    subjects.dedup_by_key(|row| &row.finding.estimand.subject);
    let all = subjects.len();
    let bulks = pick(subjects, MAX_CURVES, |row| row.leads()).into_iter();
    let bulks =
        Vec::from_iter(bulks.filter_map(|row| Some((row, Bulk::of(row.outcome, row.finding)?))));
    let name = match quantiles.key() {
        [_, ""] => quantiles.group.metric.name.clone(),
        [_, subject] => wording.subject(subject),
    };
    let title = format!("{name}: distribution");
    match &bulks[..] {
        [] => None,
        [(row, bulk)] => {
            let range = bulk.width.map(|it| format!(" Each bar is a range of {}.", short(it)));
            let caption = format!(
                "How often {} took each value, and at least that value.{}",
                wording.variable(*row),
                range.unwrap_or_default()
            );
            let relation = if bulk.width.is_some() { "from" } else { "=" };
            let histogram = Histogram {
                bars: marks(*row, bulk, &format!("{name} {relation}"), |step| step.share),
                curve: marks(*row, bulk, &format!("{name} ≥"), |step| step.tail),
                width: bulk.width,
                x_title: name,
            };
            (bulk.steps.len() > 1).then(|| Figure::new(title, caption, histogram.draw()))
        }
        _ => {
            let curve = |(row, bulk): &(RowView, Bulk)| {
                let subject = wording.subject(&row.finding.estimand.subject);
                let mut marks = marks(*row, bulk, &format!("{subject} ≥"), |step| step.tail);
                // Where a curve leaves the chart says nothing.
                marks.iter_mut().for_each(|(_, mark)| mark.number.clear());
                Curve { name: subject, marks, stands_out: false }
            };
            let values = bulks.iter().flat_map(|(_, bulk)| &bulk.steps).map(|step| step.value);
            let lines = Lines {
                x: Scale::tight(&Vec::from_iter(values)),
                x_title: name,
                y: Scale::linear([0.0, 1.0], 5.0, Unit::Percent),
                y_title: "at least".into(),
                series: bulks.iter().map(curve).collect(),
                guides: Vec::new(),
            };
            let caption = format!(
                "How often the {} was at least each value.{}",
                quantiles.group.metric.meaning,
                left_out(bulks.len(), all, "distribution")
            );
            Some(Figure::new(title, caption, lines.draw()))
        }
    }
}

/// A share of the trials at each step. It is no row, and so has no interval.
fn marks(row: RowView, bulk: &Bulk, name: &str, share: fn(&Step) -> f64) -> Vec<(f64, Mark)> {
    let mark = |step: &Step| {
        let share = share(step);
        let uncertainty = 2.0 * (share * (1.0 - share) / row.finding.trials as f64).sqrt();
        let place = if uncertainty > 0.0 { last_place(uncertainty).clamp(-3, -2) } else { -2 };
        let number = Unit::Percent.bare(share, place) + "%";
        let name = format!("{name} {}", short(step.value));
        let mark =
            Mark { name, low: share, value: share, high: share, detail: number.clone(), number };
        (step.value, mark)
    };
    bulk.steps.iter().map(mark).collect()
}
