//! Line charts over a swept key.

use std::collections::{HashMap, HashSet};

use maud::{Markup, html};

use super::plot::{self, COLOURS, Frame, Scale, WIDTH, curve, dot, text};
use crate::report::view::{self, MetricView, evenly};
use crate::study::{Finding, Outcome, Swept};
use crate::text::counted;

const MOST_POINTS: usize = 60;
const MOST_PANELS: usize = 6;

/// A chart for each metric and for each combination of the other swept keys.
pub fn charts(group: &[Outcome]) -> Markup {
    let axis = x_axis(group);
    let (mut panels, mut positions): (Vec<Vec<&Outcome>>, _) = (Vec::new(), HashMap::new());
    for outcome in group {
        let position = *positions.entry(other_keys(outcome, axis)).or_insert(panels.len());
        panels.resize(panels.len().max(position + 1), Vec::new());
        panels[position].push(outcome);
    }
    let shown = evenly(panels.len(), MOST_PANELS);
    html! {
        @for points in shown.iter().map(|&panel| &panels[panel]) {
            @let longest = points.iter().max_by_key(|outcome| outcome.findings.len()).unwrap_or(&points[0]);
            @for metric in view::metrics(longest) { (chart(points, axis, metric)) }
        }
        @if shown.len() < panels.len() {
            p.note { (shown.len()) " of " (counted(panels.len(), "combination")) " of the other swept keys; the rest is left to the CSV." }
        }
    }
}

/// The swept key that makes the best axis: numeric, not the seed, and with the most values.
fn x_axis(group: &[Outcome]) -> usize {
    let keys = &group[0].experiment.swept;
    let merit = |&axis: &usize| {
        let values: HashSet<&str> =
            group.iter().map(|outcome| outcome.experiment.swept[axis].cell.as_str()).collect();
        (
            values.len() > 1,
            &*keys[axis].key != "seed",
            values.iter().all(|value| value.parse::<f64>().is_ok()),
            values.len(),
        )
    };
    (0..keys.len()).max_by_key(merit).unwrap_or(0)
}

fn other_keys(outcome: &Outcome, axis: usize) -> Vec<String> {
    let others = outcome.experiment.swept.iter().enumerate().filter(|entry| entry.0 != axis);
    others.map(|(_, Swept { key, cell, .. })| format!(", {key} = {cell}")).collect()
}

/// The scale, and each point's position on it in ascending order.
fn positions<'a>(points: &[&'a Outcome], axis: usize) -> (Scale, Vec<(f64, &'a Outcome)>) {
    let cell = |outcome: &'a Outcome| outcome.experiment.swept[axis].cell.as_str();
    let numbers: Option<Vec<f64>> =
        points.iter().map(|outcome| cell(outcome).parse().ok()).collect();
    let Some(numbers) = numbers.filter(|_| &*points[0].experiment.swept[axis].key != "seed") else {
        let ticks = evenly(points.len(), 5)
            .into_iter()
            .map(|index| (index as f64, plot::label(cell(points[index]), 8)));
        return (
            Scale::categories(points.len(), ticks.collect()),
            (0..).map(f64::from).zip(points.iter().copied()).collect(),
        );
    };
    let mut placed: Vec<(f64, &Outcome)> =
        numbers.iter().copied().zip(points.iter().copied()).collect();
    placed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [first, middle, last] =
        [0, placed.len() / 2, placed.len() - 1].map(|index| placed[index].0);
    let scale = if first > 0.0 && middle < last / 8.0 {
        Scale::logarithmic(numbers)
    } else {
        // Whole numbers get no ticks between them.
        let whole = numbers.iter().all(|number| number.fract() == 0.0);
        Scale::linear(numbers, if whole { (last - first).clamp(1.0, 6.0) } else { 6.0 })
    };
    (scale, placed)
}

fn chart(points: &[&Outcome], axis: usize, metric: MetricView) -> Markup {
    let of_metric = metric.findings;
    let (x, placed) = positions(points, axis);
    let placed: Vec<(f64, &Outcome)> =
        evenly(placed.len(), MOST_POINTS).into_iter().map(|index| placed[index]).collect();
    let followed = &of_metric[..of_metric.len().min(COLOURS.len())];
    let follow = |wanted: &Finding| -> Vec<(f64, &Finding)> {
        placed
            .iter()
            .filter_map(|(x, outcome)| {
                Some((
                    *x,
                    outcome
                        .findings
                        .iter()
                        .find(|finding| finding.quantity.is_same(&wanted.quantity))?,
                ))
            })
            .collect()
    };
    let series: Vec<_> = followed.iter().map(follow).collect();
    let ends =
        |finding: &Finding| [finding.estimate.low, finding.estimate.value, finding.estimate.high];
    if series.iter().flatten().all(|point| point.1.hits == Some(0)) {
        return html! {};
    }
    let frame =
        Frame::new(x, Scale::linear(series.iter().flatten().flat_map(|point| ends(point.1)), 6.0));

    let (key, quantity) = (&*points[0].experiment.swept[axis].key, &of_metric[0].quantity);
    let names: Vec<String> =
        followed.iter().map(|finding| super::intervals::row_label(metric, finding)).collect();
    let columns = ((WIDTH / (plot::text_width(&names) + 30.0)) as usize).clamp(1, 4);
    let drawing = html! {
        (frame.axes(key, &format!("{} ({})", quantity.metric, if quantity.is_chance() { "chance" } else { "mean" })))
        @for (index, ((series, name), colour)) in series.iter().zip(&names).zip(COLOURS).enumerate() {
            (curve(series.iter().map(|(x, finding)| frame.place(*x, finding.exact.unwrap_or(finding.estimate.value))), colour, index >= 4))
            @for (x, finding) in series { (frame.estimate(*x, ends(finding), colour)) }
            @let (left, y) = (WIDTH / columns as f64 * (index % columns) as f64 + 4.0, Frame::HEIGHT + 10.0 + 17.0 * (index / columns) as f64);
            (curve([(left, y), (left + 20.0, y)].into_iter(), colour, index >= 4))
            (dot((left + 10.0, y), colour))
            (text(left + 24.0, y, "start", name))
        }
    };

    let joined = if series.iter().flatten().all(|point| point.1.exact.is_some()) {
        "the exact values"
    } else {
        "the exact values where known, else the estimates"
    };
    let mut caption = format!("Dots are estimates, with interval bars; lines join {joined}.");
    if followed.len() < of_metric.len() {
        caption += &format!(
            " The first {} of {}; the rest is left to the CSV.",
            followed.len(),
            counted(of_metric.len(), "row")
        );
    }
    if placed.len() < points.len() {
        caption += &format!(
            " {} of {}, evenly spread; the rest is left to the CSV.",
            placed.len(),
            counted(points.len(), "point")
        );
    }
    let others: String =
        other_keys(points[0], axis).iter().map(|other| plot::label(other, 60)).collect();
    let height = Frame::HEIGHT + 6.0 + 17.0 * followed.len().div_ceil(columns) as f64;
    plot::figure(&format!("{} by {key}{others}.", quantity.metric), &caption, height, drawing)
}
