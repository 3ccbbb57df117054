//! The differences from a baseline that reports dwell on.

use oddsworks_core::stats::{Estimate, IntervalCache};
use oddsworks_core::study::{Difference, Outcome};
use oddsworks_core::text::shortened;

use super::digits::Unit;
use super::track::{Track, Tracked};
use super::view::RowView;

const MAX_ROWS: usize = 3;

/// One row's difference at each point that is compared.
pub struct Compared<'a> {
    pub row: RowView<'a>,
    pub changes: Vec<Change<'a>>,
}

#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub point: usize,
    pub difference: &'a Difference,
}

impl<'a> Compared<'a> {
    /// The rows that the sweep is plainly about, or else those that change most clearly.
    pub fn all(points: &'a [Outcome], tracked: &[Tracked<'a>]) -> Vec<Self> {
        if points.iter().all(|point| point.comparison.is_none()) {
            return Vec::new();
        }
        let followed =
            tracked.iter().filter(|each| !each.metric.is_ranges()).flat_map(Tracked::followed);
        let mut all = Vec::from_iter(followed.filter_map(|track| Self::of(points, track)));
        if all.is_empty() {
            let tracks = tracked.iter().flat_map(|each| &each.tracks);
            all.extend(tracks.filter_map(|track| Self::of(points, track)));
            all.sort_by(|a, b| b.clarity().total_cmp(&a.clarity()));
        }
        all.truncate(MAX_ROWS);
        all
    }

    fn of(points: &'a [Outcome], track: &Track<'a>) -> Option<Self> {
        let change = |(point, outcome): (usize, &'a Outcome)| {
            let is_it = |each: &&Difference| {
                outcome.findings[each.row].estimand.is_same(&track.row.finding.estimand)
            };
            Some(Change { point, difference: outcome.differences().iter().find(is_it)? })
        };
        let changes = Vec::from_iter(points.iter().enumerate().filter_map(change));
        (!changes.is_empty()).then_some(Self { row: track.row, changes })
    }

    /// The largest difference, in half-widths.
    fn clarity(&self) -> f64 {
        let estimates = self.changes.iter().map(|change| change.difference.estimate);
        estimates.map(|each| each.value.abs() / each.half_width()).fold(0.0, f64::max)
    }

    pub fn unit(&self) -> Unit {
        Unit::of(self.row.finding)
    }

    /// The interval of each change, such that all hold simultaneously.
    pub fn simultaneous_intervals(&self, points: &[Outcome]) -> Vec<Estimate> {
        let mut intervals = IntervalCache::default();
        let family = self.changes.len();
        let interval = |&Change { point, difference }: &Change| {
            let point = &points[point];
            let comparison = point.comparison.as_ref()?;
            Some(comparison.simultaneous_interval(
                point,
                points,
                difference,
                family,
                &mut intervals,
            ))
        };
        self.changes.iter().filter_map(interval).collect()
    }

    /// The baseline's keys and values, such as `players.Ana = 0.6`.
    pub fn baseline(&self) -> String {
        let keys = self.row.outcome.experiment.settings.baseline.as_deref().unwrap_or_default();
        let keys = keys.iter().map(|it| format!("{} = {}", it.key, shortened(&it.cell, 40)));
        Vec::from_iter(keys).join(", ")
    }
}
