//! How rows differ from their baseline.

use oddsworks_core::stats::{Estimate, IntervalCache};
use oddsworks_core::study::Difference;
use oddsworks_core::text::{grouped, listed};

use crate::design::Design;
use crate::digits::{Unit, change};
use crate::quantity::{Track, narrowed};
use crate::story::Story;

const MAX_ROWS: usize = 3;
const MAX_LISTED: usize = 4;

/// The first few tracks that are compared with a baseline. It is empty without one.
pub fn compared<'s, 'a>(story: &'s Story<'a>) -> Vec<&'s Track<'a>> {
    let quantities = story.quantities.iter().filter(|quantity| !quantity.first().is_ranges());
    let tracks = quantities.flat_map(|quantity| quantity.shown(MAX_ROWS));
    let tracks =
        tracks.filter(|track| track.rows.iter().any(|(_, row)| row.difference().is_some()));
    let mut tracks = narrowed(tracks.collect(), |track| track.first().leads());
    tracks.truncate(MAX_ROWS);
    tracks
}

/// Each difference of `track` that has an estimate, with its point.
pub fn changes<'a>(track: &Track<'a>) -> Vec<(usize, &'a Difference)> {
    let all = track.rows.iter().filter_map(|&(point, row)| Some((point, row.difference()?)));
    all.filter(|(_, difference)| !difference.estimate.value.is_nan()).collect()
}

/// Describes the baseline, by the dimensions on which the points differ from it.
pub fn baseline(design: &Design) -> String {
    let compared = design.points.iter().zip(0..);
    let pairs = Vec::from_iter(
        compared.filter_map(|(it, at)| Some((at, it.comparison.as_ref()?.baseline))),
    );
    let parts = design.dimensions.chunks(1).filter_map(|one| {
        let differs =
            |&&(point, base): &&(usize, usize)| one[0].step_of[point] != one[0].step_of[base];
        Some(Design::along(one, pairs.iter().find(differs)?.1))
    });
    Vec::from_iter(parts).join(", ")
}

pub fn sentences(story: &Story) -> Vec<String> {
    compared(story).into_iter().filter_map(|track| sentence(story, track)).collect()
}

fn sentence(story: &Story, track: &Track) -> Option<String> {
    let (changes, points) = (changes(track), story.design.points);
    let start =
        format!("Against {}, {}", baseline(&story.design), story.wording.phrase(track.first()));
    let stated = |&(point, difference): &(usize, &Difference), interval: Estimate| {
        let change = change(interval, difference.exact, Unit::of(track.first().finding));
        format!("{change} with {}", story.design.point(point))
    };
    if (1..=MAX_LISTED).contains(&changes.len()) {
        let each = changes.iter().map(|change| stated(change, change.1.estimate));
        return Some(format!("{start} changes by {}.", Vec::from_iter(each).join("; ")));
    }

    let mut cache = IntervalCache::default();
    let simultaneous = |&(point, difference): &(usize, &Difference)| {
        let (point, family) = (&points[point], changes.len());
        Some(
            point
                .comparison
                .as_ref()?
                .simultaneous_interval(point, points, difference, family, &mut cache),
        )
    };
    let intervals: Vec<Estimate> = changes.iter().map(simultaneous).collect::<Option<_>>()?;
    // The ends between which each true change lies.
    let ends = changes.iter().zip(&intervals).map(|((_, difference), interval)| {
        difference.exact.map_or([interval.low, interval.high], |exact| [exact; 2])
    });
    let higher = ends.clone().filter(|[low, _]| *low > 0.0).count();
    let lower = ends.filter(|[_, high]| *high < 0.0).count();
    let unclear = changes.len() - higher - lower;
    let counts = [("higher", higher), ("lower", lower), ("not clearly different", unclear)];
    let counts = counts.into_iter().filter(|&(_, count)| count > 0);
    let counts = counts.map(|(how, count)| format!("{how} at {}", grouped(count as u64)));
    let size = |&at: &usize| changes[at].1.exact.unwrap_or(intervals[at].value).abs();
    let largest = (0..changes.len()).max_by(|a, b| size(a).total_cmp(&size(b)))?;
    Some(format!(
        "{start} is {} of the {} other points. The largest change is {}.",
        listed(&Vec::from_iter(counts)),
        grouped(changes.len() as u64),
        stated(&changes[largest], intervals[largest])
    ))
}
