//! The charts of a sweep: lines over numbers, bars over names, and a heat map over two keys.

mod one_key;
mod two_keys;

use super::distribution::{self, Named};
use super::figure::{Figure, left_out};
use super::{choice, crossing, differences};
use crate::crossing::Solved;
use crate::design::Design;
use crate::distribution::{distributions, prominent};
use crate::story::Story;
use crate::track::{MAX_TRACKS, Track, Tracked};
use crate::view::evenly;

const MAX_PANELS: usize = 6;

pub fn figures(story: &Story) -> Vec<Figure> {
    if let Some(all) = Solved::all(story.design.points) {
        return vec![crossing::solutions(story, &all)];
    }
    let mut figures =
        Vec::from_iter(story.compared.iter().map(|row| differences::figure(story, row)));
    figures.extend(choice::figure(story));
    for tracked in &story.tracked {
        let leads = tracked.tracks.iter().any(|track| track.row.leads());
        // Each point's own heat map says more than many lines through two or three points.
        let is_better_in_full = story.shows_every_point() && tracked.metric.is_matrix();
        if !leads && (is_better_in_full || tracked.tracks.iter().all(Track::never_happened)) {
            continue;
        }
        let charts = Charts { story, design: &story.design, tracked };
        figures.extend(charts.heat_maps());
        figures.extend(charts.along_the_axis());
    }
    figures.extend(compared_distributions(story));
    figures
}

/// The charts of one metric.
struct Charts<'s, 'a> {
    story: &'s Story<'a>,
    design: &'s Design<'a>,
    tracked: &'s Tracked<'a>,
}

/// For each distribution, the curves of its first subject at some of the points.
fn compared_distributions(story: &Story) -> Vec<Figure> {
    let design = &story.design;
    let max = if design.points.len() > MAX_TRACKS { 8 } else { MAX_TRACKS };
    let points = evenly(design.points.len(), max);
    let by_point =
        Vec::from_iter(points.iter().map(|&at| distributions(&design.points[at]).concat()));
    let mut figures = Vec::new();
    for subjects in distributions(story.first()) {
        for wanted in prominent(&subjects, 1).into_iter().take(MAX_PANELS) {
            let compared =
                Vec::from_iter(points.iter().zip(&by_point).filter_map(|(&point, views)| {
                    let view = views.iter().find(|view| view.is_same(wanted))?;
                    Some(Named { name: design.point(point), view })
                }));
            let title = wanted.name(&story.wording);
            let remark = left_out(points.len(), design.points.len(), "point");
            figures.push(distribution::curves(&title, &compared, &remark));
            figures.extend(distribution::far_tails(&title, &compared));
        }
    }
    figures
}
