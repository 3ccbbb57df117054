//! What the charts of a sweep show: its differences from a baseline, or else its quantities.

use oddsworks_core::study::StoppedBy;

use super::MAX_CHARTS;
use super::chart::Mark;
use super::figure::Figure;
use super::over_points::{OverPoints, Reference, Series};
use super::point::kind;
use crate::answer::differences::{baseline, changes, compared};
use crate::digits::{Unit, change, signed};
use crate::pick::left_out;
use crate::quantity::{Quantity, Track};
use crate::story::Story;
use crate::view::{self, RowView};
use crate::wording::capitalised;

const MAX_TRACKS: usize = 12;

pub fn figures(story: &Story) -> Vec<Figure> {
    let compared = compared(story);
    let figures = compared.iter().flat_map(|track| differences(story, track));
    let quantities = story.quantities.iter().filter(|_| compared.is_empty());
    figures.chain(quantities.flat_map(|it| of_quantity(story, it))).take(MAX_CHARTS).collect()
}

fn of_quantity(story: &Story, quantity: &Quantity) -> Vec<Figure> {
    let Story { design, wording, .. } = story;
    let tracks = quantity.shown(MAX_TRACKS);
    let first = tracks[0].first();
    let do_all_lead = tracks.iter().all(|track| track.first().leads());
    let series = tracks.iter().map(|track| {
        let name = wording.label(track.first());
        let mark =
            |(point, row)| (point, Mark::of(format!("{name}, {}", design.point(point)), row));
        let marks = track.estimated().map(mark).collect();
        Series { name, marks, stands_out: track.first().leads() && !do_all_lead }
    });
    let (title, meaning) = match tracks[..] {
        [_] => (wording.name(first), wording.phrase(first)),
        _ => (wording.title(quantity.first()), wording.meaning(quantity.first())),
    };
    let all = if quantity.has_focus() { 0 } else { quantity.tracks.len() };
    let chosen = design.points.iter().position(|point| point.stopped_by == StoppedBy::Chosen);
    let chart = OverPoints {
        design,
        title,
        caption: format!("{}.{}", capitalised(&meaning), left_out(tracks.len(), all, "row")),
        axis_title: kind(first),
        unit: Unit::of(first.finding),
        series: series.collect(),
        reference: reference(quantity, &tracks),
        chosen,
    };
    chart.figures()
}

/// The level that `tracks` are to be judged against, if there is one.
fn reference(quantity: &Quantity, tracks: &[&Track]) -> Option<Reference> {
    if tracks.iter().any(|track| is_coverage(track.first())) {
        let value = quantity.first().outcome.experiment.settings.confidence;
        return Some(Reference {
            value,
            name: format!("the stated confidence, {}", view::confidence(quantity.first().outcome)),
        });
    }
    let value = quantity.first().even_share()?;
    let is_same = |targets| targets == quantity.first().group.labels.targets.len();
    let is_general =
        quantity.views.iter().all(|(_, view)| is_same(view.group.labels.targets.len()));
    is_general.then(|| Reference { value, name: "an even share".into() })
}

/// Only its name tells that an event is that of an interval holding the truth.
fn is_coverage(row: RowView) -> bool {
    let mut words = row.finding.estimand.subject.split(|letter: char| !letter.is_alphabetic());
    row.group.metric.is_unranked
        && !row.group.metric.is_mean
        && words.any(|word| ["covers", "covered", "coverage"].contains(&word))
}

fn differences(story: &Story, track: &Track) -> Vec<Figure> {
    let Story { design, wording, .. } = story;
    let unit = Unit::of(track.first().finding);
    let marks = changes(track).into_iter().map(|(point, difference)| {
        let estimate = difference.estimate;
        let [low, value, high] =
            [estimate.low, estimate.value, estimate.high].map(|it| unit.scaled(it));
        let (number, detail) = (signed(estimate, unit), change(estimate, difference.exact, unit));
        (point, Mark { name: design.point(point), low, value, high, number, detail })
    });
    let chart = OverPoints {
        design,
        title: format!("change in {}", wording.name(track.first())),
        caption: format!(
            "{}, minus that with {}.",
            capitalised(&wording.phrase(track.first())),
            baseline(design)
        ),
        axis_title: if unit == Unit::Percent { "percentage points" } else { "change" },
        unit: Unit::Plain,
        series: vec![Series { name: String::new(), marks: marks.collect(), stands_out: false }],
        reference: Some(Reference { value: 0.0, name: "no change".into() }),
        chosen: None,
    };
    chart.figures()
}
