//! The charts of distributions.
//!
//! Rows of the CSV are drawn where there are such. The histogram fills in
//! the rest, so there are bars and a whole curve whichever part and values were asked for.

use oddsworks_core::text::decimal;

use super::chart::histogram::Histogram;
use super::chart::lines::{Curve, Lines, Mark};
use super::chart::{Scale, Spacing};
use super::figure::{Figure, left_out};
use crate::bulk::{Bulk, Step};
use crate::digits::{Unit, last_place};
use crate::distribution::{DistributionView, prominent};
use crate::track::MAX_TRACKS;
use crate::view::{RowView, evenly_with};
use crate::wording::{Wording, capitalised};

const MAX_HISTOGRAMS: usize = 6;
const MAX_BARS: usize = 1_000;
const MAX_CURVE_MARKS: usize = 100;
/// Tails with less than this share are left off a linear axis.
const HIDDEN_TAIL: f64 = 0.001;

/// A distribution, with what sets it apart from others in one chart.
pub struct Named<'v, 'a> {
    pub name: String,
    pub view: &'v DistributionView<'a>,
}

pub fn figures(subjects: &[DistributionView], wording: &Wording) -> Vec<Figure> {
    let mut figures = Vec::new();
    let compared = prominent(subjects, MAX_TRACKS).into_iter().take(MAX_TRACKS);
    let compared =
        Vec::from_iter(compared.map(|view| Named { name: wording.subject(view.subject), view }));
    let Some(first) = compared.first() else { return figures };
    let remark = left_out(compared.len(), subjects.len(), "distribution");
    if compared.len() > 1 {
        figures.push(curves(&first.view.metric.name, &compared, &remark));
    }
    let shown = Vec::from_iter(prominent(subjects, MAX_HISTOGRAMS).into_iter().take(MAX_TRACKS));
    let shared =
        Vec::from_iter(shown.iter().flat_map(|view| &view.bulk.steps).map(|step| step.value));
    figures.extend(shown.iter().map(|view| histogram(view, &shared, wording)));
    figures.extend(far_tails(&first.view.metric.name, &compared));
    figures
}

/// A share of the trials that is no row, and so has no interval.
fn bare_mark(view: &DistributionView, x: f64, name: &str, share: f64) -> Mark {
    let trials = view.rows().next().map_or(1, |row| row.outcome.trials) as f64;
    let uncertainty = 2.0 * (share * (1.0 - share) / trials).sqrt();
    let place = if uncertainty > 0.0 { last_place(uncertainty).min(-2) } else { -2 };
    let number = Unit::Percent.bare(share, place) + "%";
    Mark { x, low: share, value: share, high: share, hover: format!("{name}: {number}"), number }
}

/// The marks of `rows`, within the bulk unless they were chosen. `relation` goes before a value.
fn marks(view: &DistributionView, rows: &[RowView], relation: &str) -> Vec<Mark> {
    let bulk = &view.bulk.steps;
    let [from, to] = [bulk.first(), bulk.last()].map(|end| end.map_or(0.0, |step| step.value));
    let range = from..=to;
    let are_all_in_focus = rows.iter().all(|row| row.finding.is_in_focus);
    let is_chosen = view.has_chosen_values;
    let shown = view.values.iter().zip(rows).filter(|(value, row)| {
        let is_pointed = row.finding.is_in_focus && (is_chosen || !are_all_in_focus);
        range.contains(value) || is_pointed || is_chosen && row.value() > 0.0 && row.value() < 1.0
    });
    let mark = |(&value, row): (&f64, &RowView)| {
        Mark::of(value, &format!("{relation} {}", row.finding.estimand.target), row.finding)
    };
    shown.map(mark).collect()
}

fn thinned(mut marks: Vec<Mark>, max: usize, kept: &[f64]) -> Vec<Mark> {
    let shown = evenly_with(marks.len(), max, |index| kept.contains(&marks[index].x));
    let mut indices = 0..;
    marks.retain(|_| indices.next().is_some_and(|index| shown.binary_search(&index).is_ok()));
    marks
}

/// The values to point out: those in focus, or a few that were chosen.
fn highlighted(view: &DistributionView, rows: &[RowView]) -> Vec<f64> {
    let those = |is_wanted: &dyn Fn(&RowView) -> bool| {
        let pairs = view.values.iter().zip(rows).filter(|(_, row)| is_wanted(row));
        Vec::from_iter(pairs.map(|(value, _)| *value))
    };
    let choices = [those(&|row| row.finding.is_in_focus), those(&|_| view.has_chosen_values)];
    choices.into_iter().find(|values| (1..=MAX_TRACKS).contains(&values.len())).unwrap_or_default()
}

/// The chance of at least each value.
fn cumulative(view: &DistributionView, name: &str) -> Vec<Mark> {
    let relation = format!("{name} ≥");
    let mut curve = marks(view, &view.at_least, &relation);
    let is_new = |step: &&Step| view.at_least.is_empty() || !view.values.contains(&step.value);
    curve.extend(view.bulk.steps.iter().filter(is_new).map(|step| {
        bare_mark(view, step.value, &format!("{relation} {}", decimal(step.value)), step.tail)
    }));
    curve.sort_by(|a, b| a.x.total_cmp(&b.x));
    thinned(curve, MAX_CURVE_MARKS, &highlighted(view, &view.at_least))
}

/// A bar for each step of the bulk. Where those are ranges, they are `width` wide.
fn step_bars(view: &DistributionView, width: f64) -> Vec<Mark> {
    let name = &view.metric.name;
    let bar = |step: &Step| {
        let from = decimal(step.value);
        let name = match view.bulk.width.is_some() {
            true => format!("{from} ≤ {name} < {}", decimal(step.value + width)),
            false => format!("{name} = {from}"),
        };
        bare_mark(view, step.value, &name, step.share)
    };
    view.bulk.steps.iter().map(bar).collect()
}

fn histogram(view: &DistributionView, shared: &[f64], wording: &Wording) -> Figure {
    let [fifth, median, ninety_fifth] = view.three();
    let Bulk { steps, width } = &view.bulk;
    let name = &view.metric.name;
    let gaps = |values: Vec<f64>| Vec::from_iter(values.windows(2).map(|pair| pair[1] - pair[0]));
    let own_gaps = gaps(steps.iter().map(|step| step.value).collect());
    let step = width.unwrap_or_default();
    let bars = match view.exactly[..] {
        [] => step_bars(view, step),
        _ => marks(view, &view.exactly, &format!("{name} =")),
    };
    let mut caption = format!(
        "{}. The median is {median}, the 5th percentile {fifth} and the 95th {ninety_fifth}.",
        capitalised(&format!("the {}", view.meaning(wording)))
    );
    let is_binned = width.is_some() && view.exactly.is_empty();
    let bar_reach = if is_binned {
        caption += &format!(" Each bar is a range of {}.", decimal(step));
        [0.0, 0.85 * step]
    } else {
        let gaps = gaps(bars.iter().map(|bar| bar.x).collect()).into_iter().chain(own_gaps);
        [0.42 * gaps.reduce(f64::min).unwrap_or(1.0); 2]
    };
    if !view.exactly.is_empty()
        && (width.is_some() || steps.iter().any(|step| !view.values.contains(&step.value)))
    {
        caption += " Each bar is one value, and values between them have none.";
    }
    caption += &left_out(bars.len().min(MAX_BARS), bars.len(), "bar");
    let mut bars_in_focus = highlighted(view, &view.exactly);
    bars_in_focus.retain(|_| view.exactly.iter().any(|row| row.finding.is_in_focus));
    let histogram = Histogram {
        x_title: name.into(),
        bars_title: if is_binned { "within" } else { "exactly" }.into(),
        bars: thinned(bars, MAX_BARS, &bars_in_focus),
        bar_reach,
        curve: cumulative(view, name),
        bars_in_focus,
        curve_in_focus: highlighted(view, &view.at_least),
        shared: shared.into(),
    };
    Figure::new(format!("{}: distribution", view.name(wording)), caption, histogram.draw())
}

fn lines(name: &str, series: Vec<Curve>) -> Lines {
    let values = Vec::from_iter(series.iter().flat_map(|each| &each.marks).map(|mark| mark.x));
    Lines {
        x: Scale::tight(&values),
        x_title: name.into(),
        y_title: "chance of at least that".into(),
        unit: Unit::Percent,
        series,
        guide: None,
    }
}

/// The cumulative curves of several distributions together.
pub fn curves(title: &str, compared: &[Named], remark: &str) -> Figure {
    let metric = &compared[0].view.metric;
    let series = |Named { name, view }: &Named| {
        let mut marks = cumulative(view, &format!("{name}, {}", metric.name));
        // Where a curve leaves the chart says nothing.
        marks.iter_mut().for_each(|mark| mark.number.clear());
        Curve { name: name.clone(), marks, stands_out: false }
    };
    let lines = lines(&metric.name, compared.iter().map(series).collect());
    let caption = format!("The chance that the {} is at least each value.{remark}", metric.meaning);
    Figure::new(format!("{title}: at least"), caption, lines.draw(Spacing::Linear))
}

/// The `_at_least` rows on a logarithmic axis, if some are too small for a linear one.
pub fn far_tails(title: &str, compared: &[Named]) -> Option<Figure> {
    let metric = &compared[0].view.metric;
    let series = |Named { name, view }: &Named| {
        let seen = view.values.iter().zip(&view.at_least).filter(|(_, row)| row.value() > 0.0);
        let marks = seen.map(|(&value, row)| {
            let name = format!("{name}, {} ≥ {}", metric.name, row.finding.estimand.target);
            Mark::of(value, name.trim_start_matches(", "), row.finding)
        });
        let marks = thinned(marks.collect(), MAX_CURVE_MARKS, &highlighted(view, &view.at_least));
        Curve { name: name.clone(), marks, stands_out: false }
    };
    let lines = lines(&metric.name, compared.iter().map(series).collect());
    let caption = format!(
        "The chance that the {} is at least each value, as far as any trial reached. Vertical lines are intervals.",
        metric.meaning
    );
    let is_needed = lines.values().count() > 1 && lines.values().any(|chance| chance < HIDDEN_TAIL);
    let title = format!("{title}: the tail{}", Spacing::Logarithmic.remark());
    is_needed.then(|| Figure::new(title, caption, lines.draw(Spacing::Logarithmic)))
}
