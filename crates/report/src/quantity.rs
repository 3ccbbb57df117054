//! What can share an axis, followed from one point of a sweep to the next.

use std::collections::HashMap;

use oddsworks_core::rows::Shape;
use oddsworks_core::study::Outcome;

use super::pick::pick;
use super::view::{self, MetricView, RowView};

/// Sentences follow up to this many rows one by one.
const MAX_FOLLOWED: usize = 3;

pub struct Quantity<'a> {
    /// Its rows at each point that has any, with the position of that point.
    pub views: Vec<(usize, MetricView<'a>)>,
    pub tracks: Vec<Track<'a>>,
}

/// One row at each point that has it, with the position of that point.
pub struct Track<'a> {
    pub rows: Vec<(usize, RowView<'a>)>,
}

impl<'a> Track<'a> {
    pub fn first(&self) -> RowView<'a> {
        self.rows[0].1
    }

    pub fn at(&self, point: usize) -> Option<RowView<'a>> {
        let position = self.rows.binary_search_by_key(&point, |&(point, _)| point).ok()?;
        Some(self.rows[position].1)
    }

    pub fn estimated(&self) -> impl Iterator<Item = (usize, RowView<'a>)> {
        self.rows.iter().copied().filter(|(_, row)| row.has_estimate())
    }

    pub fn is_focused(&self) -> bool {
        self.rows.iter().any(|(_, row)| row.is_focused())
    }
}

impl<'a> Quantity<'a> {
    /// The quantities that an experiment is about: those in `focus`, or else all that can happen.
    pub fn all(points: &'a [Outcome]) -> Vec<Self> {
        let views = points.iter().enumerate().flat_map(|(point, outcome)| {
            view::metrics(outcome).into_iter().map(move |metric| (point, metric))
        });
        let all = gathered(views, |(_, metric)| metric.key());
        let all = Vec::from_iter(all.into_iter().map(Self::of));
        let is_of_note = |row: RowView| row.finding.is_in_focus || row.best_value() != 0.0;
        let has_happened = |view: MetricView| !view.never_happened() || view.rows().any(is_of_note);
        narrowed(narrowed(all, Self::has_focus), |it| {
            it.views.iter().any(|&(_, view)| has_happened(view))
        })
    }

    fn of(views: Vec<(usize, MetricView<'a>)>) -> Self {
        let rows = views.iter().flat_map(|&(point, view)| view.rows().map(move |row| (point, row)));
        let tracks = gathered(rows, |(_, row)| row.finding.estimand.key());
        Self { tracks: tracks.into_iter().map(|rows| Track { rows }).collect(), views }
    }

    pub fn first(&self) -> MetricView<'a> {
        self.views[0].1
    }

    pub fn has_focus(&self) -> bool {
        self.tracks.iter().any(Track::is_focused)
    }

    fn in_focus(&self) -> Vec<&Track<'a>> {
        narrowed(Vec::from_iter(&self.tracks), |track| track.is_focused())
    }

    /// Up to `max` tracks for a chart or a table of a sweep.
    pub fn shown(&self, max: usize) -> Vec<&Track<'a>> {
        let metric = self.first();
        let subjects = &metric.group.labels.subjects;
        // Of several distributions the medians will do. Of a matrix, each pair one way, or the first subject.
        let is_typical = |track: &&Track| {
            let estimand = &track.first().finding.estimand;
            let position = |name| subjects.iter().position(|subject| subject == name);
            match metric.group.labels.shape {
                _ if track.first().finding.is_in_focus || track.first().is_moved() => true,
                _ if metric.is_quantiles() => {
                    self.tracks.len() <= MAX_FOLLOWED || *estimand.target == *"0.5"
                }
                _ if !metric.is_matrix() => true,
                Shape::Grid => position(&estimand.subject) == Some(0),
                _ => position(&estimand.subject) < position(&estimand.target),
            }
        };
        pick(narrowed(self.in_focus(), is_typical), max, |track| track.first().is_moved())
    }

    /// The tracks in `focus`, or those of the subject that the sweep moves, or all, if they are few.
    pub fn followed(&self) -> Vec<&Track<'a>> {
        let tracks = narrowed(self.in_focus(), |track| track.first().is_moved());
        if tracks.len() <= MAX_FOLLOWED { tracks } else { Vec::new() }
    }
}

/// The `items` that are wanted, or all if none is.
pub fn narrowed<T>(mut items: Vec<T>, is_wanted: impl Fn(&T) -> bool) -> Vec<T> {
    if items.iter().any(&is_wanted) {
        items.retain(is_wanted);
    }
    items
}

/// The `items` of each key, in the order that the keys first come in.
pub fn gathered<T, K: Eq + std::hash::Hash>(
    items: impl Iterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let (mut positions, mut groups) = (HashMap::new(), Vec::<Vec<T>>::new());
    for item in items {
        let position = *positions.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(item);
    }
    groups
}
