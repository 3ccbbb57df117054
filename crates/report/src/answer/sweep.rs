//! The answer over the points of a sweep.

use oddsworks_core::text::counted;

use super::point::{self, leaders};
use super::ranking::Ranking;
use super::{Contests, a_few};
use crate::design::{Design, Dimension};
use crate::digits::stated;
use crate::pick::pick;
use crate::quantity::{Quantity, Track, gathered};
use crate::story::Story;
use crate::view::{MetricView, RowView};
use crate::wording::{capitalised, uncapitalised};

/// Judging a contest takes long, so only this many points are.
const MAX_POINTS_JUDGED: usize = 200;
const MAX_GISTS: usize = 4;
/// Up to this many points each have their value stated.
const MAX_POINTS_STATED: usize = 3;

pub fn sentences(story: &Story, quantity: &Quantity) -> Vec<String> {
    let metric = quantity.first();
    let followed = quantity.followed();
    let is_asked =
        |track: &&Track| track.is_focused() || metric.is_contest() && track.first().is_moved();
    match followed[..] {
        [_, ..] if followed.iter().all(is_asked) => {
            followed.iter().filter_map(|track| extremes(story, track)).flatten().collect()
        }
        _ if metric.is_contest() => who_leads(story, quantity),
        [_, ..] if !metric.is_ranges() && !metric.is_quantiles() => {
            followed.iter().filter_map(|track| values(story, track)).collect()
        }
        // Of many rows, only the first quantity is worth telling at both ends of the sweep.
        _ if !std::ptr::eq(quantity, &story.quantities[0]) && !metric.is_ranges() => Vec::new(),
        _ => {
            let at = |&(point, metric): &(usize, MetricView)| {
                let sentence = point::sentences(metric, &story.wording).into_iter().next()?;
                Some(format!("With {}, {}", story.design.point(point), uncapitalised(&sentence)))
            };
            pick(&quantity.views, 2, |_| false).into_iter().filter_map(at).collect()
        }
    }
}

/// The value at each of a few points, or else how far the values reach.
fn values(story: &Story, track: &Track) -> Option<String> {
    let phrase = capitalised(&story.wording.phrase(track.first()));
    if track.rows.len() > MAX_POINTS_STATED {
        return Some(format!("{phrase} {}.", Ranking::of(track.estimated(), 1)?.span()));
    }
    let at = |&(point, row): &(usize, RowView)| {
        format!("{} with {}", stated(row), story.design.point(point))
    };
    Some(format!("{phrase} is {}.", Vec::from_iter(track.rows.iter().map(at)).join("; ")))
}

/// The highest point and the lowest.
fn extremes(story: &Story, track: &Track) -> Option<Vec<String>> {
    let ranking = Ranking::of(track.estimated(), 1)?;
    let phrase = capitalised(&story.wording.phrase(track.first()));
    let (highest, lowest) = (ranking.highest(), ranking.lowest());
    let mut close = ranking.contenders();
    if close.len() == ranking.places.len() {
        let remark = if ranking.is_exact { "" } else { ", with no point clearly highest" };
        return Some(vec![format!("{phrase} {}{remark}.", ranking.span())]);
    }
    close.retain(|place| place.index != highest.index);
    let close = places(story, &Vec::from_iter(close.iter().map(|place| place.index)));
    let [top, bottom] = [highest, lowest].map(|place| story.design.point(place.index));
    let close = match close.is_empty() {
        true => close,
        false if ranking.is_exact => format!(", and as high with {close}"),
        false => format!(", but too close to tell from {close}"),
    };
    let is = if ranking.is_exact { "is" } else { "seems" };
    Some(vec![
        format!("{phrase} is highest with {top}: {}{close}.", highest.stated()),
        format!("It {is} lowest with {bottom}: {}.", lowest.stated()),
    ])
}

/// Lists points as `count = 1, 2 and 5 to 9`, or names a few in full.
pub fn places(story: &Story, points: &[usize]) -> String {
    let dimensions = &story.design.dimensions;
    // `size = 4` will do for all the points that have it.
    let is_one_step = |one: &&[Dimension]| {
        let at_step = |&point: &usize| one[0].step_of[point] == one[0].step_of[points[0]];
        (0..story.design.points.len()).filter(at_step).eq(points.iter().copied())
    };
    if let Some(one) = dimensions.chunks(1).filter(|_| !points.is_empty()).find(is_one_step) {
        return Design::along(one, points[0]);
    }
    let only = match &dimensions[..] {
        [only] if only.numbers.is_some() && !points.is_empty() => only,
        _ => return a_few(points.iter().map(|&point| listed_point(story, point))),
    };
    let is_in = |step: &usize| points.iter().any(|&point| only.step_of[point] == *step);
    let mut parts = Vec::new();
    for run in only.ordered().split(|step| !is_in(step)) {
        match *run {
            [first, _, .., last] => {
                parts.push(format!("{} to {}", only.labels[first], only.labels[last]));
            }
            _ => parts.extend(run.iter().map(|&step| only.labels[step].clone())),
        }
    }
    format!("{} = {}", only.name, a_few(parts.into_iter()))
}

/// The answer of a contest without its numbers, and where each such answer holds.
fn who_leads(story: &Story, quantity: &Quantity) -> Vec<String> {
    let judged = pick(&quantity.views, MAX_POINTS_JUDGED, |_| false);
    let gist = |&&(point, metric): &&(usize, MetricView)| {
        let text = match metric.is_duels() {
            true => Contests::of(metric, judged.len()).gist(&story.wording),
            false => {
                leaders(&Ranking::of(metric.rows().enumerate(), judged.len())?, &story.wording)
            }
        };
        Some((text, point))
    };
    let mut gists = gathered(judged.iter().filter_map(gist), |(text, _)| text.clone());
    gists.sort_by_key(|gist| std::cmp::Reverse(gist.len()));
    let sentence = |gist: &Vec<(String, usize)>| {
        let points = Vec::from_iter(gist.iter().map(|&(_, point)| point));
        match points.len() == story.design.points.len() {
            true => format!("At every point, {}.", gist[0].0),
            false if judged.len() < quantity.views.len() => {
                format!("With {} among others, {}.", listed_point(story, points[0]), gist[0].0)
            }
            false => format!("With {}, {}.", places(story, &points), gist[0].0),
        }
    };
    let mut sentences = Vec::from_iter(gists.iter().take(MAX_GISTS).map(sentence));
    let rest: usize = gists.iter().skip(MAX_GISTS).map(Vec::len).sum();
    if rest > 0 {
        sentences.push(format!("The answer differs again at {}.", counted(rest, "other point")));
    }
    sentences
}

/// Describes a point among others in a list, where its own commas would confuse.
fn listed_point(story: &Story, point: usize) -> String {
    let point = story.design.point(point);
    if point.contains(", ") { format!("({point})") } else { point }
}
