//! The answer over the points of a sweep.

use oddsworks_core::text::{counted, listed, rounded};

use super::point::{is_ranked, leaders, no_leader, of_range, range, spread};
use super::ranking::{Rank, Ranking};
use super::{Contests, a_few};
use crate::design::Design;
use crate::digits::{supported, with_margin};
use crate::distribution::{distributions, prominent};
use crate::range::RangeView;
use crate::track::{Track, Tracked};
use crate::view::{self, MetricView};
use crate::wording::{Wording, capitalised, meaning};

/// Past this many points, the answer is given at the ends of the sweep and not at each point.
const MAX_POINTS_JUDGED: usize = 200;
const MAX_GISTS: usize = 5;

pub fn sentences(design: &Design, tracked: &[Tracked], wording: &Wording) -> Vec<String> {
    let mut sentences = Vec::new();
    for each in tracked {
        if each.tracks.iter().all(Track::never_happened)
            && !each.metric.is_ranges()
            && tracked.len() > 1
            && !each.metric.has_focus()
        {
            continue;
        }
        if each.metric.is_ranges() {
            sentences.push(ranges(design, wording));
            continue;
        }
        let followed = each.followed();
        sentences.extend(followed.iter().flat_map(|track| best_point(design, track, wording)));
        if followed.is_empty() && !each.metric.is_part() {
            sentences.extend(of_metric(design, each.metric, wording));
        }
    }
    sentences.extend(medians(design, wording));
    if sentences.is_empty() {
        sentences.push(format!(
            "Nothing that was measured happened at any of the {}.",
            counted(design.points.len(), "point")
        ));
    }
    sentences
}

fn best_point(design: &Design, track: &Track, wording: &Wording) -> Vec<String> {
    let points = Vec::from_iter((0..track.at.len()).filter(|&point| track.at[point].is_some()));
    let ranking = Ranking::of(track.at.iter().flatten().copied(), 1);
    let name = |place: Rank| design.point(points[place.index]);
    // Once the key has been named, its value will do.
    let again = |place: Rank| match &design.dimensions[..] {
        [only] if only.has_one_key() => only.value(only.step_of[points[place.index]]),
        _ => name(place),
    };
    let and_where = |place: Rank| format!("{} at {}", supported(place.row.finding), again(place));
    let highest = ranking.highest();
    let lowest = ranking.lowest();
    let phrase = capitalised(&wording.phrase(track.row));
    // The highest of many estimates is likely to be too high, so its margin is the simultaneous one.
    let best =
        format!("at {}: {}", name(highest), with_margin(highest.row.finding, highest.interval));
    let close = Vec::from_iter(ranking.contenders()[1..].iter().map(|place| points[place.index]));
    let settled = ranking.settled(|place| places(design, &[points[place.index]], true));
    let mut sentences = vec![match close.len() {
        _ if points.len() == 1 => format!("{phrase} is known only {best}."),
        0 if points.len() == 2 => {
            format!("{phrase} is clearly higher {best}, against {}.", and_where(lowest))
        }
        0 => {
            let next = and_where(ranking.places[1]);
            format!("{phrase} is highest {best}, clearly above the next, {next}.")
        }
        others if others + 1 == points.len() => {
            let range = match track.never_happened() {
                true => "too small to observe in this many trials".into(),
                false => range(lowest.row, highest.row),
            };
            let exact = tiny_exact_values(&ranking);
            return vec![format!(
                "{phrase} is {range}, with no point clearly highest.{settled}{exact}"
            )];
        }
        _ => {
            let close = places(design, &close, false);
            format!(
                "{phrase} is highest {best}, but too close to distinguish from {close}.{settled}"
            )
        }
    }];
    if points.len() > 2 {
        let start =
            if ranking.has_clear_lowest() { "It is lowest" } else { "Its lowest estimate is" };
        sentences.push(format!("{start} at {}: {}.", name(lowest), supported(lowest.row.finding)));
    }
    sentences
}

/// The range of the exact values, where no trial had the event. It starts with a space.
fn tiny_exact_values(ranking: &Ranking) -> String {
    let unseen =
        |place: &Rank| place.row.finding.exact.filter(|_| place.row.finding.hits == Some(0));
    let Some(exact) = ranking.places.iter().map(unseen).collect::<Option<Vec<f64>>>() else {
        return String::new();
    };
    let [min, max] =
        [f64::min, f64::max].map(|end| rounded(exact.iter().copied().fold(exact[0], end), 3));
    format!(" The exact probability runs from {min} to {max}.")
}

/// Lists points as `count = 1, 2 and 5 to 9`, or with several keys names a few points in full.
pub fn places(design: &Design, points: &[usize], is_in_a_list: bool) -> String {
    let [dimension] = &design.dimensions[..] else {
        let bracketed = |&point: &usize| match design.point(point) {
            point if is_in_a_list || points.len() > 1 => format!("({point})"),
            point => point,
        };
        return a_few(points.iter().map(bracketed));
    };
    let order = dimension.ordered();
    let is_in = |step: &usize| points.iter().any(|&point| dimension.step_of[point] == *step);
    let value = |step: usize| match dimension.value(step) {
        value if dimension.has_one_key() => value,
        values => format!("({values})"),
    };
    let mut parts = Vec::new();
    for run in order.split(|step| !is_in(step)) {
        match run {
            [first, _, .., last] if dimension.numbers().is_some() => {
                parts.push(format!("{} to {}", value(*first), value(*last)));
            }
            _ => parts.extend(run.iter().copied().map(value)),
        }
    }
    let values = if parts.len() > 6 { a_few(parts.into_iter()) } else { listed(&parts) };
    format!("{} = {values}", dimension.name())
}

/// The same metric at `point`.
fn at<'a>(design: &Design<'a>, metric: MetricView, point: usize) -> Option<MetricView<'a>> {
    let is_same = |other: &MetricView| other.group.name() == metric.group.name();
    view::metrics(&design.points[point]).into_iter().find(is_same)
}

fn of_metric(design: &Design, metric: MetricView, wording: &Wording) -> Vec<String> {
    let count = design.points.len();
    if !metric.is_contests() && !is_ranked(metric) {
        let ends = [0, count - 1].into_iter().filter_map(|point| {
            let own = at(design, metric, point)?;
            let meaning = if point == 0 { meaning(own.rows().next()?) } else { "it".into() };
            Some(format!("At {}, {meaning} {}.", design.point(point), spread(own, 2, wording)))
        });
        return vec![Vec::from_iter(ends).join(" ")];
    }
    let judged =
        if count <= MAX_POINTS_JUDGED { Vec::from_iter(0..count) } else { vec![0, count - 1] };
    let mut gists: Vec<Gist> = Vec::new();
    for &point in &judged {
        let Some(own) = at(design, metric, point) else { continue };
        let text = gist(own, judged.len(), wording);
        match gists.iter_mut().find(|gist| gist.text == text) {
            Some(gist) => gist.points.push(point),
            None => gists.push(Gist { text, points: vec![point] }),
        }
    }
    if gists.len() > MAX_GISTS {
        gists.sort_by_key(|gist| std::cmp::Reverse(gist.points.len()));
    }
    let sentence = |Gist { text, points }: &Gist| match points.len() {
        all if all == count => format!("At every point, {text}."),
        _ => format!("At {}, {text}.", describe_points(design, points)),
    };
    let mut sentences = Vec::from_iter(gists.iter().take(MAX_GISTS).map(sentence));
    let rest: usize = gists.iter().skip(MAX_GISTS).map(|gist| gist.points.len()).sum();
    if rest > 0 {
        sentences.push(format!("The answer differs again at {}.", counted(rest, "other point")));
    }
    vec![sentences.join(" ")]
}

/// An answer without its numbers, and where it holds.
struct Gist {
    text: String,
    points: Vec<usize>,
}

fn gist(metric: MetricView, points: usize, wording: &Wording) -> String {
    if metric.is_contests() {
        return Contests::of(metric, points).gist(wording);
    }
    let ranking = Ranking::of(metric.rows(), points);
    match ranking.contenders() {
        clear if clear.len() == 1 => leaders(&clear, wording),
        _ => match ranking.exactly_highest().filter(|exact| exact.len() == 1) {
            Some(exact) => leaders(&exact, wording),
            None => no_leader(ranking.highest().row),
        },
    }
}

/// Like `places`, but `size = 4` will do for all the points that have it.
fn describe_points(design: &Design, points: &[usize]) -> String {
    for dimension in design.dimensions.iter().filter(|_| design.dimensions.len() > 1) {
        let step = dimension.step_of[points[0]];
        let at_step = (0..design.points.len()).filter(|&point| dimension.step_of[point] == step);
        if at_step.eq(points.iter().copied()) {
            return dimension.setting(step);
        }
    }
    if design.dimensions.len() > 1 && points.len() > 2 {
        let example = design.point(points[0]);
        return format!("{}, such as ({example})", counted(points.len(), "point"));
    }
    places(design, points, false)
}

/// One range at each end of the sweep.
fn ranges(design: &Design, wording: &Wording) -> String {
    let ends = [0, design.points.len() - 1].into_iter().flat_map(|point| {
        let ranges = RangeView::prominent(&design.points[point], 1).into_iter();
        ranges
            .map(move |range| format!("At {}, {}.", design.point(point), of_range(range, wording)))
    });
    Vec::from_iter(ends).join(" ")
}

/// How the median of each distribution moves between the ends of the sweep.
fn medians(design: &Design, wording: &Wording) -> Vec<String> {
    let ends = [0, design.points.len() - 1];
    let [firsts, lasts] = ends.map(|point| distributions(&design.points[point]));
    let lasts = lasts.concat();
    let sentences = firsts.iter().filter_map(|subjects| {
        let first = *prominent(subjects, 1).first()?;
        let last = lasts.iter().find(|last| last.is_same(first))?;
        let [start, end] = ends.map(|point| design.point(point));
        Some(format!(
            "The median {} is {} at {start}, and {} at {end}.",
            first.meaning(wording),
            first.three()[1],
            last.three()[1]
        ))
    });
    sentences.collect()
}
