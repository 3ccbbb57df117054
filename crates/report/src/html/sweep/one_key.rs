//! Charts along the first dimension of a sweep.

use super::{Charts, MAX_PANELS};
use crate::design::Design;
use crate::digits::Unit;
use crate::html::chart::bars::{self, Bar};
use crate::html::chart::lines::{Curve, Guide, Lines, Mark};
use crate::html::chart::{Scale, Spacing, spacings};
use crate::html::figure::{Figure, left_out};
use crate::html::point::kind;
use crate::track::{MAX_TRACKS, Track};
use crate::view::{self, RowView, evenly, evenly_with};
use crate::wording::{capitalised, meaning};

const MAX_MARKS: usize = 100;
const MAX_BARS: usize = 48;

/// A track over points that differ only on the first dimension.
struct Strand<'s, 'a> {
    name: String,
    track: &'s Track<'a>,
    points: &'s [usize],
}

impl<'a> Charts<'_, 'a> {
    pub fn along_the_axis(&self) -> Vec<Figure> {
        let Design { dimensions, .. } = self.design;
        let slices = self.design.slices(1);
        let others = |points: &[usize]| Design::along(&dimensions[1..], points[0]);
        let tracks = &self.tracked.tracks;
        let alone = |track: &Track<'a>| {
            let highest = track.highest();
            let is_best = |slice: usize| slices[slice].contains(&highest);
            let max = if slices.len() > MAX_TRACKS { MAX_TRACKS - 1 } else { MAX_TRACKS };
            let shown = evenly_with(slices.len(), max, is_best);
            let strands = shown.iter().map(|&slice| &slices[slice]);
            let strands = strands.map(|points| Strand { name: others(points), track, points });
            let remark = left_out(shown.len(), slices.len(), "combination");
            let subject = self.story.wording.full_label(track.row);
            self.chart(&subject, "", &Vec::from_iter(strands), &remark)
        };
        if let [track] = &tracks[..] {
            return alone(track);
        }
        // Among its rivals, the row that the answer follows may look flat.
        let mut figures = Vec::from_iter(self.tracked.followed().into_iter().flat_map(alone));
        let panels = evenly(slices.len(), MAX_PANELS);
        let remark = left_out(tracks.len(), self.tracked.estimands, "row")
            + &left_out(panels.len(), slices.len(), "combination");
        for points in panels.iter().map(|&panel| &slices[panel]) {
            let present =
                tracks.iter().filter(|track| points.iter().any(|&at| track.at[at].is_some()));
            let strand = |track| Strand { name: self.label(track), track, points };
            for strands in Vec::from_iter(present.map(strand)).chunks(MAX_TRACKS) {
                let metric = &self.tracked.metric.group.metric.name;
                figures.extend(self.chart(metric, &others(points), strands, &remark));
            }
        }
        figures
    }

    fn label(&self, track: &Track) -> String {
        self.story.wording.label(track.row)
    }

    /// What a chart of `strands` shows, as a sentence.
    fn meaning(&self, strands: &[Strand]) -> String {
        let row = strands[0].track.row;
        let is_one_row = strands.iter().all(|strand| std::ptr::eq(strand.track, strands[0].track));
        capitalised(&match self.tracked.metric.is_part() && row.finding.estimand.is_chance() {
            _ if is_one_row => self.story.wording.phrase(row),
            true => format!("chances for the {}", row.group.metric.meaning),
            false => meaning(row),
        })
    }

    /// The rows of `strand` along the axis. Of more than `max`, it keeps an even spread and the highest.
    fn rows(&self, strand: &Strand<'_, 'a>, max: usize) -> Vec<(usize, RowView<'a>)> {
        let axis = &self.design.dimensions[0];
        let rows = strand.points.iter().filter_map(|&point| Some((point, strand.track.at[point]?)));
        let mut rows = Vec::from_iter(rows);
        if let Some(numbers) = axis.numbers() {
            rows.sort_by(|(a, _), (b, _)| {
                numbers[axis.step_of[*a]].total_cmp(&numbers[axis.step_of[*b]])
            });
        }
        let highest = strand.track.highest();
        let shown = evenly_with(rows.len(), max, |index| rows[index].0 == highest);
        shown.into_iter().map(|index| rows[index]).collect()
    }

    fn chart(
        &self,
        subject: &str,
        others: &str,
        strands: &[Strand<'_, 'a>],
        remark: &str,
    ) -> Vec<Figure> {
        let axis = &self.design.dimensions[0];
        let place = if others.is_empty() { String::new() } else { format!(", at {others}") };
        let title = format!("{subject} by {}{place}", axis.name());
        let confidence = view::confidence(self.story.first());
        let caption = format!("{}, with {confidence} intervals.{remark}", self.meaning(strands));
        match axis.numbers() {
            Some(numbers) => self.lines(&title, caption, strands, numbers),
            None => self.bars(&title, caption, strands),
        }
    }

    fn lines(
        &self,
        title: &str,
        mut caption: String,
        strands: &[Strand<'_, 'a>],
        numbers: &[f64],
    ) -> Vec<Figure> {
        let axis = &self.design.dimensions[0];
        let first = strands[0].track.row;
        let do_all_lead = strands.iter().all(|strand| strand.track.row.leads());
        let series = |strand: &Strand<'_, 'a>| {
            let mark = |(point, row): (usize, RowView)| {
                let name = format!("{}, {}", self.label(strand.track), self.design.point(point));
                Mark::of(numbers[axis.step_of[point]], &name, row.finding)
            };
            Curve {
                name: strand.name.clone(),
                marks: self.rows(strand, MAX_MARKS).into_iter().map(mark).collect(),
                stands_out: strand.track.row.leads() && !do_all_lead,
            }
        };
        let mut even_shares =
            strands[0].track.at.iter().flatten().map(|row| row.group.labels.targets.len());
        let even_share = self.tracked.metric.even_share();
        let even_share = even_share
            .filter(|_| even_shares.all(|targets| targets == first.group.labels.targets.len()));
        let lines = Lines {
            x: Scale::for_steps(numbers),
            x_title: axis.axis_name().into(),
            y_title: kind(first).into(),
            unit: Unit::of(first.finding),
            series: strands.iter().map(series).collect(),
            guide: even_share.map(Guide::Level),
        };
        if !axis.has_one_key() {
            caption +=
                &format!(" The keys change together, and the axis shows {}.", axis.axis_name());
        }
        if lines.guide.is_some() {
            caption += " The dashed line is an even share.";
        }
        if lines.x.spacing == Spacing::Logarithmic {
            caption += " The horizontal axis is logarithmic.";
        }
        caption +=
            &left_out(strands[0].points.len().min(MAX_MARKS), strands[0].points.len(), "point");
        let figure = |&spacing: &Spacing| {
            Figure::new(format!("{title}{}", spacing.remark()), &caption, lines.draw(spacing))
        };
        spacings(lines.values(), lines.unit).iter().map(figure).collect()
    }

    /// Several strands are set under the value of the key.
    fn bars(&self, title: &str, caption: String, strands: &[Strand<'_, 'a>]) -> Vec<Figure> {
        let axis = &self.design.dimensions[0];
        let do_all_lead = strands.iter().all(|strand| strand.track.row.leads());
        let max = (MAX_BARS / strands.len()).max(2);
        let mut bars = Vec::new();
        for strand in strands {
            for (point, row) in self.rows(strand, max) {
                let step = axis.step_of[point];
                let (heading, label) = match strands {
                    [_] => (None, axis.value(step)),
                    _ => (Some(axis.setting(step)), strand.name.clone()),
                };
                let stands_out = strand.track.row.leads() && !do_all_lead;
                bars.push((
                    step,
                    Bar { heading, label, finding: row.finding, stands_out, range: None },
                ));
            }
        }
        bars.sort_by_key(|(step, _)| *step);
        let bars = Vec::from_iter(bars.into_iter().map(|(_, bar)| bar));
        let all =
            strands.iter().flat_map(|each| each.points.iter().filter_map(|&at| each.track.at[at]));
        let caption = caption + &left_out(bars.len(), all.count(), "bar");
        let first = strands[0].track.row;
        let values = bars.iter().map(|bar| bar.finding.estimate.value);
        let figure = |&spacing: &Spacing| {
            let drawing = bars::draw(&bars, spacing, kind(first));
            Figure::new(format!("{title}{}", spacing.remark()), &caption, drawing)
        };
        let spacings =
            if bars.is_empty() { &[] } else { spacings(values, Unit::of(first.finding)) };
        spacings.iter().map(figure).collect()
    }
}
