//! The charts of a search: its bracket on the curve, and the solutions of a sweep.

use oddsworks_core::stats::IntervalCache;
use oddsworks_core::study::Probe;
use oddsworks_core::text::{counted, decimal};

use super::chart::intervals::{Interval, Intervals};
use super::chart::lines::{Curve, Guide, Lines, Mark};
use super::chart::{Scale, Spacing};
use super::figure::{Figure, left_out};
use super::point::kind;
use crate::crossing::Solved;
use crate::digits::{Unit, last_place};
use crate::story::Story;
use crate::view::{self, evenly};
use crate::wording::{Wording, capitalised};

const MAX_POINTS: usize = 40;
/// The close view reaches this many of the bracket's widths from the solution.
const CLOSE_VIEW: f64 = 5.0;

/// The whole curve, and a close view if the bracket is too thin to see on that.
pub fn curves(solved: Solved, wording: &Wording) -> Vec<Figure> {
    let mut probes = solved.crossing.probes.clone();
    probes.sort_by(|a, b| a.at.total_cmp(&b.at).then(b.sample.trials().cmp(&a.sample.trials())));
    probes.dedup_by_key(|probe| probe.at);
    let mut figures = vec![curve(solved, &probes, "", wording)];
    let [low, high] = solved.crossing.bracket.map(|probe| probe.at);
    let reach = CLOSE_VIEW * (high - low);
    if 4.0 * reach < solved.seek.to - solved.seek.from {
        probes.retain(|probe| (probe.at - solved.crossing.solution).abs() <= reach);
        figures.push(curve(solved, &probes, ", close up", wording));
    }
    figures
}

fn curve(solved: Solved, probes: &[Probe], view: &str, wording: &Wording) -> Figure {
    let Solved { row, seek, crossing, .. } = solved;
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
        let trials = counted(probe.sample.trials(), "trial");
        let hover = format!("{} = {}: {number}, after {trials}", seek.key, decimal(probe.at));
        Mark {
            x: probe.at,
            low: estimate.low,
            value: estimate.value,
            high: estimate.high,
            number,
            hover,
        }
    };
    let lines = Lines {
        x: Scale::tight(&Vec::from_iter(probes.iter().map(|probe| probe.at))),
        x_title: seek.key.to_string(),
        y_title: kind(row).into(),
        unit,
        series: vec![Curve {
            name: String::new(),
            marks: probes.iter().map(mark).collect(),
            stands_out: false,
        }],
        guide: Some(Guide::Crossing(seek.value, crossing.bracket.map(|probe| probe.at))),
    };
    let caption = format!(
        "{} wherever the search played. It crosses the dashed line at {} within the band, at {} confidence.",
        capitalised(&wording.phrase(row)),
        solved.value(),
        view::confidence(row.outcome)
    );
    let title = format!("{} by {}{view}", wording.full_label(row), seek.key);
    Figure::new(title, caption, lines.draw(Spacing::Linear))
}

/// `all` has the solution at each point.
pub fn solutions(story: &Story, all: &[Solved]) -> Figure {
    let interval = |point: usize| {
        let solved = all[point];
        let exact = solved.exact().map(|exact| format!(", exactly {exact}")).unwrap_or_default();
        Interval {
            label: story.design.values(point),
            low: solved.crossing.low,
            value: solved.crossing.solution,
            high: solved.crossing.high,
            number: solved.solution(),
            hover: solved.in_full() + &exact,
            stands_out: false,
        }
    };
    let key = &all[0].seek.key;
    let chart = Intervals {
        rows: evenly(all.len(), MAX_POINTS).into_iter().map(interval).collect(),
        axis_title: key.to_string(),
        spacing: Spacing::Linear,
        unit: Unit::Plain,
        guide: None,
    };
    let caption = format!(
        "Where {} reaches {}, with {} intervals.{}",
        story.wording.phrase(all[0].row),
        all[0].value(),
        view::confidence(story.first()),
        left_out(chart.rows.len(), all.len(), "point")
    );
    Figure::new(format!("{key} by {}", story.design.keys()), caption, chart.draw())
}
