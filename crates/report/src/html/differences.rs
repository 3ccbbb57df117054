//! Differences from a baseline, around a line at zero.

use super::chart::Spacing;
use super::chart::intervals::{Interval, Intervals};
use super::figure::{Figure, left_out};
use crate::compared::{Change, Compared};
use crate::digits::{Unit, difference, signed};
use crate::story::Story;
use crate::view::{self, evenly};
use crate::wording::capitalised;

const MAX_POINTS: usize = 40;

pub fn figure(story: &Story, compared: &Compared) -> Figure {
    let unit = compared.unit();
    let interval = |index: usize| {
        let Change { point, difference: own } = compared.changes[index];
        let exact = own.exact.map(|exact| Unit::Plain.rounded(unit.scaled(exact), 7));
        let exact = exact.map(|exact| format!(", exactly {exact}")).unwrap_or_default();
        Interval {
            label: story.design.values(point),
            low: unit.scaled(own.estimate.low),
            value: unit.scaled(own.estimate.value),
            high: unit.scaled(own.estimate.high),
            number: signed(own.estimate, unit),
            hover: difference(own.estimate, unit) + &exact,
            stands_out: false,
        }
    };
    let chart = Intervals {
        rows: evenly(compared.changes.len(), MAX_POINTS).into_iter().map(interval).collect(),
        axis_title: if unit == Unit::Percent { "percentage points" } else { "difference" }.into(),
        spacing: Spacing::Linear,
        unit: Unit::Plain,
        guide: Some(0.0),
    };
    let caption = format!(
        "{} by {}, minus that at {}, with {} intervals.{}",
        capitalised(&story.wording.phrase(compared.row)),
        story.design.keys(),
        compared.baseline(),
        view::confidence(story.first()),
        left_out(chart.rows.len(), compared.changes.len(), "point")
    );
    let title = format!("{}: differences", story.wording.full_label(compared.row));
    Figure::new(title, caption, chart.draw())
}
