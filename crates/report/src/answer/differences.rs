//! How a row differs from its baseline.

use oddsworks_core::stats::Estimate;
use oddsworks_core::text::{grouped, listed};

use crate::compared::Compared;
use crate::design::Design;
use crate::digits::difference;
use crate::wording::Wording;

const MAX_LISTED: usize = 4;

pub fn sentence(design: &Design, compared: &Compared, wording: &Wording) -> String {
    let start = format!("Against {}, {}", compared.baseline(), wording.phrase(compared.row));
    let stated = |index: usize, interval: Estimate| {
        let point = design.point(compared.changes[index].point);
        let point = if point.contains(", ") { format!("({point})") } else { point };
        format!("{} at {point}", difference(interval, compared.unit()))
    };
    if compared.changes.len() <= MAX_LISTED {
        let each = compared.changes.iter().enumerate();
        let each = each.map(|(index, change)| stated(index, change.difference.estimate));
        return format!("{start} changes by {}.", listed(&Vec::from_iter(each)));
    }

    let intervals = compared.simultaneous_intervals(design.points);
    let higher = intervals.iter().filter(|each| each.low > 0.0).count();
    let lower = intervals.iter().filter(|each| each.high < 0.0).count();
    let unclear = intervals.len() - higher - lower;
    let counts =
        [("clearly higher", higher), ("clearly lower", lower), ("not clearly different", unclear)];
    let counts = counts.into_iter().filter(|&(_, count)| count > 0);
    let counts = counts.map(|(how, count)| format!("{how} at {}", grouped(count as u64)));
    let size = |index: &usize| intervals[*index].value.abs();
    let largest = (0..intervals.len()).max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(0);
    format!(
        "{start} is {} of the {} other points. The largest change is {}.",
        listed(&Vec::from_iter(counts)),
        grouped(intervals.len() as u64),
        stated(largest, intervals[largest])
    )
}
