//! The points of a choice, as they dropped out.

use oddsworks_core::study::StoppedBy;
use oddsworks_core::text::counted;

use super::chart::Spacing;
use super::chart::intervals::{Interval, Intervals};
use super::figure::{Figure, left_out};
use crate::digits::{Unit, in_full, supported};
use crate::story::Story;
use crate::view::deciding_row;

const MAX_POINTS: usize = 40;

pub fn figure(story: &Story) -> Option<Figure> {
    let choose = story.first().experiment.settings.choose?;
    let points = story.design.points;
    let rows = points.iter().enumerate().filter_map(|(at, point)| Some((at, deciding_row(point)?)));
    let mut rows = Vec::from_iter(rows);
    let sign = if choose.is_highest { -1.0 } else { 1.0 };
    rows.sort_by(|(_, a), (_, b)| (sign * a.value()).total_cmp(&(sign * b.value())));
    rows.sort_by_key(|(_, row)| {
        (row.outcome.stopped_by == StoppedBy::Dropped, std::cmp::Reverse(row.outcome.trials))
    });
    rows.truncate(MAX_POINTS);
    let intervals = rows.iter().map(|&(point, row)| Interval {
        label: story.design.values(point),
        low: 0.0,
        value: row.outcome.trials as f64,
        high: row.outcome.trials as f64,
        number: supported(row.finding),
        hover: format!("{}, after {}", in_full(row.finding), counted(row.outcome.trials, "trial")),
        stands_out: row.outcome.stopped_by != StoppedBy::Dropped,
    });
    let chart = Intervals {
        rows: intervals.collect(),
        axis_title: "trials".into(),
        spacing: Spacing::Linear,
        unit: Unit::Plain,
        guide: None,
    };
    let caption = format!(
        "How long each value of {} stayed in the running, and {} by then. A square marks what was not dropped.{}",
        story.design.keys(),
        story.wording.phrase(rows.first()?.1),
        left_out(rows.len(), points.len(), "point")
    );
    Some(Figure::new("points as they dropped out", caption, chart.draw()))
}
