//! The chart of a search: its bracket on the curve, or the solutions of a sweep.

use oddsworks_core::stats::IntervalCache;
use oddsworks_core::study::Probe;
use oddsworks_core::text::{counted, decimal};

use super::chart::lines::{Curve, Guide, Lines, vertical_scale};
use super::chart::{Mark, Scale, Spacing};
use super::figure::Figure;
use super::over_points::{OverPoints, Series};
use super::point::kind;
use crate::crossing::Solved;
use crate::digits::{Unit, last_place};
use crate::pick::pick;
use crate::story::Story;
use crate::view;
use crate::wording::{Wording, capitalised};

const MAX_PROBES: usize = 100;

/// `all` has the solution at each point.
pub fn figures(story: &Story, all: &[Solved]) -> Vec<Figure> {
    let first = all[0];
    if !story.is_sweep() {
        return vec![curve(first, &story.wording)];
    }
    let marks = all.iter().enumerate().map(|(point, solved)| {
        let mark = Mark {
            name: story.design.point(point),
            low: solved.crossing.low,
            value: solved.best_value(),
            high: solved.crossing.high,
            number: solved.exact().unwrap_or_else(|| solved.solution()),
            detail: solved.stated(),
        };
        (point, mark)
    });
    let chart = OverPoints {
        design: &story.design,
        title: first.key().into(),
        caption: format!("Where {} reaches {}.", story.wording.phrase(first.row), first.value()),
        axis_title: first.key(),
        unit: Unit::Plain,
        series: vec![Series { name: String::new(), marks: marks.collect(), stands_out: false }],
        reference: None,
        chosen: None,
    };
    chart.figures()
}

fn curve(solved: Solved, wording: &Wording) -> Figure {
    let Solved { row, seek, crossing, .. } = solved;
    let mut probes = crossing.probes.clone();
    probes.sort_by(|a, b| a.at.total_cmp(&b.at).then(b.sample.trials().cmp(&a.sample.trials())));
    probes.dedup_by_key(|probe| probe.at);
    let bracket = crossing.bracket.map(|probe| probe.at);
    let probes = pick(probes, MAX_PROBES, |probe| bracket.contains(&probe.at));

    let unit = Unit::of(row.finding);
    let error_rate = row.outcome.experiment.settings.error_rate();
    let mark = |probe: &Probe| {
        let estimate = probe.sample.estimate(error_rate, &mut IntervalCache::default());
        let number = match estimate.half_width() {
            width if width.is_normal() => {
                unit.bare(estimate.value, last_place(width)) + unit.sign()
            }
            _ => unit.rounded(estimate.value, 6),
        };
        let mark = Mark {
            name: format!("{} = {}", solved.key(), decimal(probe.at)),
            low: estimate.low,
            value: estimate.value,
            high: estimate.high,
            detail: format!("{number}, after {}", counted(probe.sample.trials(), "trial")),
            number,
        };
        (probe.at, mark)
    };
    let marks = Vec::from_iter(probes.iter().map(mark));
    let lines = Lines {
        x: Scale::tight(&Vec::from_iter(probes.iter().map(|probe| probe.at))),
        x_title: solved.key().into(),
        y: vertical_scale(marks.iter().map(|(_, mark)| mark), [seek.value], Spacing::Linear, unit),
        y_title: kind(row).into(),
        series: vec![Curve { name: String::new(), marks, stands_out: false }],
        guides: vec![Guide::Band(bracket), Guide::Level(seek.value)],
    };
    let caption = format!(
        "{} wherever the search played. It crosses the dashed line at {} within the band, at {} confidence.",
        capitalised(&wording.phrase(row)),
        solved.value(),
        view::confidence(row.outcome)
    );
    Figure::new(format!("{} by {}", wording.name(row), solved.key()), caption, lines.draw())
}
