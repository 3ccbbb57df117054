//! Rows followed from one point of a sweep to the next.

use std::collections::HashSet;

use oddsworks_core::rows::Shape;
use oddsworks_core::study::Outcome;

use super::view::{self, MetricView, RowView, evenly, sort_descending};

/// One chart can tell this many tracks apart.
pub const MAX_TRACKS: usize = 12;
const MAX_IN_FOCUS: usize = 4 * MAX_TRACKS;
/// This many points are searched for rows, where not all points have the same rows.
const MAX_POINTS_SEARCHED: usize = 60;

/// One estimand at every point.
pub struct Track<'a> {
    /// The row at some point that has it.
    pub row: RowView<'a>,
    /// The row at each point.
    pub at: Vec<Option<RowView<'a>>>,
}

/// The tracks of one metric that are worth showing.
pub struct Tracked<'a> {
    /// The metric at the point where it has the most rows.
    pub metric: MetricView<'a>,
    pub tracks: Vec<Track<'a>>,
    /// How many estimands the metric has in all.
    pub estimands: usize,
}

impl<'a> Track<'a> {
    fn of(row: RowView<'a>, metrics: &[Option<MetricView<'a>>]) -> Self {
        let mut guess = 0;
        let at = metrics.iter().map(|metric| {
            let MetricView { outcome, group, findings } = (*metric)?;
            let is_it = |&at: &usize| {
                findings.get(at).is_some_and(|each| each.estimand.is_same(&row.finding.estimand))
            };
            guess = [guess].into_iter().chain(0..findings.len()).find(is_it)?;
            Some(RowView { outcome, group, finding: &findings[guess] })
        });
        Self { row, at: at.collect() }
    }

    /// The point at which the estimate is highest.
    pub fn highest(&self) -> usize {
        let value = |point: usize| self.at[point].map_or(f64::NEG_INFINITY, RowView::value);
        (0..self.at.len()).rev().max_by(|&a, &b| value(a).total_cmp(&value(b))).unwrap_or(0)
    }

    pub fn never_happened(&self) -> bool {
        self.at.iter().flatten().all(|row| row.finding.hits == Some(0))
    }
}

impl<'a> Tracked<'a> {
    /// Returns an entry for each metric of the sweep. Metrics with a row in focus come first.
    pub fn all(points: &'a [Outcome]) -> Vec<Self> {
        let by_point = Vec::from_iter(points.iter().map(view::metrics));
        // Several groups may have one name, so each goes by its turn among those too.
        let name = |MetricView { outcome, group, findings }: &MetricView<'a>| {
            let earlier = outcome.rows.groups.iter().filter(|it| it.rows.start < group.rows.start);
            (&*findings[0].estimand.metric, earlier.filter(|it| it.name() == group.name()).count())
        };
        let mut names = Vec::from_iter(by_point.iter().flatten().map(name));
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(*name));
        let tracked = names.into_iter().filter_map(|wanted| {
            let find = |metrics: &Vec<_>| metrics.iter().find(|each| name(each) == wanted).copied();
            Self::of(&Vec::from_iter(by_point.iter().map(find)))
        });
        tracked.collect()
    }

    fn of(metrics: &[Option<MetricView<'a>>]) -> Option<Self> {
        let metric = *metrics.iter().flatten().rev().max_by_key(|each| each.findings.len())?;
        let searched = evenly(metrics.len(), MAX_POINTS_SEARCHED);
        let others = searched.into_iter().filter_map(|point| metrics[point]);
        let mut seen = HashSet::new();
        let rows = [metric].into_iter().chain(others).flat_map(MetricView::rows).filter(|row| {
            seen.insert([&row.finding.estimand.subject, &row.finding.estimand.target])
        });
        let rows = Vec::from_iter(rows);
        let tracks = chosen(metric, &rows).into_iter().map(|row| Track::of(row, metrics)).collect();
        Some(Self { metric, tracks, estimands: rows.len() })
    }

    /// The few tracks that the experiment is plainly about, if there are such.
    pub fn followed(&self) -> Vec<&Track<'a>> {
        const MAX: usize = 3;
        let those = |is_wanted: fn(RowView) -> bool| {
            Vec::from_iter(self.tracks.iter().filter(|track| is_wanted(track.row)))
        };
        let choices =
            [those(|row| row.finding.is_in_focus), those(|row| row.leads()), those(|_| true)];
        let max = [MAX, MAX, 1];
        let choice = choices.into_iter().zip(max).find(|(tracks, _)| !tracks.is_empty());
        match choice {
            Some((tracks, max)) if tracks.len() <= max => tracks,
            // Nothing else speaks for chosen values of a distribution, or for rows that are not compared.
            Some((tracks, _)) if self.metric.is_part() || self.metric.group.metric.is_unranked => {
                evenly(tracks.len(), MAX).into_iter().map(|index| tracks[index]).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn chosen<'a>(metric: MetricView<'a>, rows: &[RowView<'a>]) -> Vec<RowView<'a>> {
    let those = |is_wanted: &dyn Fn(RowView<'a>) -> bool| {
        Vec::from_iter(rows.iter().copied().filter(|&row| is_wanted(row)))
    };
    let spread = |rows: Vec<RowView<'a>>, max| {
        Vec::from_iter(evenly(rows.len(), max).into_iter().map(|index| rows[index]))
    };
    let in_focus = spread(those(&|row| row.finding.is_in_focus), MAX_IN_FOCUS);
    if metric.is_part() {
        return spread(in_focus, MAX_TRACKS);
    }
    if !metric.is_matrix() && rows.len() <= MAX_TRACKS {
        return rows.into();
    }
    let mut chosen = in_focus;
    let is_other = |row: RowView| {
        chosen.iter().all(|own| own.finding.estimand.subject != row.finding.estimand.subject)
    };
    let moved = those(&|row| row.leads() && !row.finding.is_in_focus && is_other(row));
    chosen.extend(spread(moved, MAX_TRACKS));
    if !metric.is_matrix() {
        let mut others = those(&|row| !row.leads());
        sort_descending(&mut others);
        chosen.extend(others.into_iter().take(8usize.saturating_sub(chosen.len())));
    } else if chosen.is_empty() {
        let first = &rows[0].finding.estimand.subject;
        let some = match metric.group.labels.shape {
            Shape::Contests => one_way(metric),
            Shape::Pairs => rows.into(),
            _ => those(&|row| row.finding.estimand.subject == *first),
        };
        chosen = spread(some, MAX_TRACKS);
    }
    chosen
}

/// For each pair of rivals, the row of the one that is ahead.
fn one_way(contests: MetricView<'_>) -> Vec<RowView<'_>> {
    let rivals = contests.group.labels.subjects.len();
    let pairs = (0..rivals).flat_map(|rival| (rival + 1..rivals).map(move |other| [rival, other]));
    let ahead = pairs.filter_map(|[rival, other]| {
        let [own, reverse] = [contests.cell(rival, other)?, contests.cell(other, rival)?];
        Some(if reverse.value() > own.value() { reverse } else { own })
    });
    ahead.collect()
}
