//! A distribution as bars, over its cumulative curve.

use maud::{Markup, html};

use super::plot::{self, COLOURS, Frame, Scale, at, curve};
use crate::contract::Percentiles;
use crate::report::distribution::DistributionView;
use crate::report::view::evenly;

const MOST_BARS: usize = 1_000;
/// Tails with less than this share are left off the axis.
const UNSEEN: f64 = 0.0005;

struct Bar {
    value: f64,
    chance: f64,
}

pub fn figure(view: &DistributionView) -> Markup {
    let Percentiles { fifth, median, ninety_fifth, tails, .. } = view.percentiles;
    let first = tails.iter().rposition(|tail| tail.share > 1.0 - UNSEEN).unwrap_or(0);
    let last = tails.iter().position(|tail| tail.share < UNSEEN).unwrap_or(tails.len() - 1);
    let tails = &tails[first..=last];
    let chosen = view.values.iter().copied().filter(|_| view.has_chosen_values());
    let values = Vec::from_iter(tails.iter().map(|tail| tail.value).chain(chosen));
    let is_shown = |bar: &Bar| values.contains(&bar.value);
    let bars = Vec::from_iter(bars(view).into_iter().filter(is_shown));
    let step = tails.windows(2).map(|pair| pair[1].value - pair[0].value).reduce(f64::min);
    let step = step.unwrap_or(1.0);

    let x = Scale::linear(values.iter().flat_map(|value| [value - step, value + step]), 8.0);
    let heights = Scale::linear(bars.iter().map(|bar| bar.chance).chain([0.0]), 4.0);
    let upper = Frame::new(x, heights);
    let shares = Scale::linear([0.0, 1.0], 2.0).over(Frame::HEIGHT + 100.0, Frame::HEIGHT);
    let lower = Frame { x: upper.x.clone(), y: shares };
    let width = (0.8 * (upper.x.place(values[0] + step) - upper.x.place(values[0]))).max(1.0);
    let drawing = html! {
        (upper.axes(view.metric.name, "chance"))
        @for bar in evenly(bars.len(), MOST_BARS).into_iter().map(|index| &bars[index]) {
            @let (x, y) = upper.place(bar.value, bar.chance);
            rect x=(at(x - width / 2.0)) y=(at(y)) width=(at(width)) height=(at(upper.y.place(0.0) - y)) fill=(COLOURS[0]) {}
        }
        (lower.axes(view.metric.name, "at least"))
        (curve(tails.iter().map(|tail| lower.place(tail.value, tail.share)), COLOURS[1], false))
    };
    let title = format!("{} {}", view.metric.name, view.subject);
    let caption = format!(
        "The {}. The median is {median}, and the 5th and 95th percentiles are {fifth} and {ninety_fifth}.",
        view.metric.meaning
    );
    let title = format!("{}: distribution.", title.trim_end());
    plot::figure(&title, &caption, Frame::HEIGHT + 140.0, drawing)
}

/// The rows of `_exactly`, or without those what lies between one tail and the next.
fn bars(view: &DistributionView) -> Vec<Bar> {
    if view.exactly.is_empty() {
        let tails = &view.percentiles.tails;
        let beyond = tails.iter().skip(1).map(|tail| tail.share).chain([0.0]);
        let bars = tails.iter().zip(beyond);
        return bars
            .map(|(tail, next)| Bar { value: tail.value, chance: tail.share - next })
            .collect();
    }
    let rows = view.values.iter().zip(view.exactly);
    rows.map(|(&value, finding)| Bar { value, chance: finding.estimate.value }).collect()
}
