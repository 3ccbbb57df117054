//! The answer at one point.

use oddsworks_core::study::Outcome;
use oddsworks_core::text::{counted, grouped, listed};

use super::ranking::{Rank, Ranking};
use super::{Contests, a_few, derivatives};
use crate::digits::{Unit, lead, supported, with_margin};
use crate::distribution::{DistributionView, distributions, prominent};
use crate::range::RangeView;
use crate::view::{self, MetricView, RowView};
use crate::wording::{Wording, capitalised, meaning};

const MAX_ROWS_IN_FOCUS: usize = 4;
const MAX_VALUES: usize = 8;
const MAX_DISTRIBUTIONS: usize = 3;

pub fn sentences(outcome: &Outcome, wording: &Wording) -> Vec<String> {
    let metrics = view::metrics(outcome);
    let mut sentences = Vec::new();
    for &metric in &metrics {
        let in_focus = Vec::from_iter(metric.rows().filter(|row| row.finding.is_in_focus));
        if metric.is_ranges() {
            let ranges = RangeView::prominent(outcome, MAX_DISTRIBUTIONS).into_iter();
            sentences.extend(ranges.map(|range| capitalised(&of_range(range, wording)) + "."));
        } else if metric.is_quantiles() {
            let subjects =
                in_focus.chunk_by(|a, b| a.finding.estimand.subject == b.finding.estimand.subject);
            sentences
                .extend(subjects.take(MAX_DISTRIBUTIONS).map(|rows| of_quantiles(rows, wording)));
        } else if in_focus.len() <= MAX_ROWS_IN_FOCUS
            && (metric.is_part() || metric.findings.len() > 1)
        {
            sentences.extend(in_focus.into_iter().map(|row| of_row(row, wording)));
        } else if metric.is_part() {
            sentences.push(of_values(&in_focus, wording));
        }
        let is_an_aside = metric.is_matrix() && metric.never_happened() && metrics.len() > 1;
        if !metric.is_part() && !is_an_aside {
            sentences.extend(of_metric(metric, wording));
        }
    }
    for subjects in distributions(outcome) {
        let shown = prominent(&subjects, MAX_DISTRIBUTIONS).into_iter().take(MAX_DISTRIBUTIONS);
        sentences.extend(shown.map(|subject| of_distribution(subject, wording)));
    }
    sentences
}

fn of_row(row: RowView, wording: &Wording) -> String {
    format!(
        "{} is {}.",
        capitalised(&wording.phrase(row)),
        with_margin(row.finding, row.finding.estimate)
    )
}

/// Writes `the chance for Ana to win is 60%, and anywhere from 27% to 87%`.
pub fn of_range(range: RangeView, wording: &Wording) -> String {
    let chance = range.chance.map(|chance| format!("{}, and ", range.percent(chance.value())));
    let rough = if range.is_rough() { ", as far as so few trials can tell" } else { "" };
    format!(
        "{} is {}anywhere from {}{rough}",
        wording.uncertain_chance(range.low),
        chance.unwrap_or_default(),
        range.text()
    )
}

/// The quantiles of one subject.
fn of_quantiles(rows: &[RowView], wording: &Wording) -> String {
    if let [only] = rows {
        return of_row(*only, wording);
    }
    let each = view::evenly(rows.len(), MAX_VALUES).into_iter().map(|index| {
        let finding = rows[index].finding;
        format!("{} at {}", with_margin(finding, finding.estimate), finding.estimand.target)
    });
    format!("The quantiles of {} are {}.", wording.quantity(rows[0]), listed(&Vec::from_iter(each)))
}

/// Many rows of a distribution, in one sentence.
fn of_values(rows: &[RowView], wording: &Wording) -> String {
    let each = |index: usize| {
        format!("{} for {}", supported(rows[index].finding), wording.label(rows[index]))
    };
    let mut shown = Vec::from_iter(view::evenly(rows.len(), MAX_VALUES).into_iter().map(each));
    if shown.len() < rows.len() {
        shown.push(format!("{} in the CSV", counted(rows.len() - shown.len(), "more row")));
    }
    format!("The chances for the {} are {}.", rows[0].group.metric.meaning, listed(&shown))
}

fn of_metric(metric: MetricView, wording: &Wording) -> Vec<String> {
    match Vec::from_iter(metric.rows().take(2))[..] {
        [only] => vec![of_row(only, wording)],
        _ if metric.group.metric.is_unranked => {
            let rest = metric.rows().filter(|row| !row.finding.is_in_focus);
            rest.take(MAX_ROWS_IN_FOCUS).map(|row| of_row(row, wording)).collect()
        }
        _ if metric.is_derivatives() => derivatives::sentences(metric, wording),
        _ if metric.is_contests() => Contests::of(metric, 1).sentences(wording),
        _ if is_ranked(metric) => vec![of_ranking(metric, wording)],
        [first, ..] => {
            vec![format!("{} {}.", capitalised(&meaning(first)), spread(metric, 1, wording))]
        }
        [] => Vec::new(),
    }
}

/// Whether the question is which row is highest.
pub fn is_ranked(metric: MetricView) -> bool {
    !metric.is_matrix() && metric.even_share().is_none() && !metric.never_happened()
}

/// Names the leaders, as in `Ana is likeliest to win` or `the mean gain is highest for A and B`.
pub fn leaders(places: &[Rank], wording: &Wording) -> String {
    let row = places[0].row;
    let names = a_few(places.iter().map(|place| wording.named(place.row)));
    match row.group.metric.verb.as_ref().filter(|_| row.finding.estimand.target.is_empty()) {
        Some(verb) if places.len() == 1 => format!("{names} is likeliest to {verb}"),
        Some(verb) => format!("{names} are likeliest to {verb}"),
        None => format!("{} is highest for {names}", meaning(row)),
    }
}

fn of_ranking(metric: MetricView, wording: &Wording) -> String {
    let ranking = Ranking::of(metric.rows(), 1);
    let contenders = ranking.contenders();
    let [first, second] = [0, 1].map(|place| ranking.places[place].row);
    let starts_with_a_name = first.group.metric.verb.is_some();
    let claim = leaders(&contenders, wording);
    let claim = if starts_with_a_name { claim } else { capitalised(&claim) };
    if contenders.len() == 1 {
        return format!(
            "{claim}, at {}: {} ahead of {}.",
            with_margin(first.finding, ranking.highest().interval),
            lead(first.finding, second.finding),
            wording.named(second)
        );
    }
    let range = range(contenders[contenders.len() - 1].row, first);
    let settled = ranking.settled(|place| wording.named(place.row));
    if contenders.len() < ranking.places.len() {
        return format!("{claim}, at {range}: too close to tell apart.{settled}");
    }
    let all = match contenders.len() {
        2 => "both".into(),
        count => format!("all {}", grouped(count as u64)),
    };
    format!("{}: {all} are at {range}.{settled}", capitalised(&no_leader(first)))
}

pub fn no_leader(row: RowView) -> String {
    let metric = &row.group.metric;
    let noun =
        if row.finding.estimand.subject.is_empty() { &metric.target } else { &metric.subject };
    match &metric.verb {
        Some(verb) => format!("no {noun} is clearly likeliest to {verb}"),
        None => format!("no {noun} is clearly highest in {}", meaning(row)),
    }
}

/// Writes a range such as `37.1% to 37.4%`.
pub fn range(lowest: RowView, highest: RowView) -> String {
    match [lowest, highest].map(|row| supported(row.finding)) {
        [low, high] if low == high => low,
        [low, high] => format!("{low} to {high}"),
    }
}

/// Says how the rows differ, to follow the metric's meaning. It is one of this many simultaneous `claims`.
pub fn spread(metric: MetricView, claims: usize, wording: &Wording) -> String {
    if metric.never_happened() {
        return format!("was 0 throughout {}", counted(metric.outcome.trials, "trial"));
    }
    let ranking = Ranking::of(metric.rows(), claims);
    let [low, high] = [ranking.lowest(), ranking.highest()]
        .map(|place| format!("{} ({})", supported(place.row.finding), wording.label(place.row)));
    let Some(even) = metric.even_share() else {
        if ranking.contenders().len() < ranking.places.len() {
            return format!("runs from {low} to {high}");
        }
        return format!("is {} throughout", range(ranking.lowest().row, ranking.highest().row));
    };
    let share = Unit::Percent.rounded(even, 3);
    let is_off = |place: &Rank| place.interval.low > even || place.interval.high < even;
    if ranking.places.iter().any(is_off) {
        format!("is clearly uneven, from {low} to {high} where an even share is {share}")
    } else {
        let range = range(ranking.lowest().row, ranking.highest().row);
        format!("cannot be distinguished from an even share of {share}, with estimates of {range}")
    }
}

fn of_distribution(view: &DistributionView, wording: &Wording) -> String {
    let [fifth, median, ninety_fifth] = view.three();
    format!(
        "The median {} is {median}; the 5th percentile is {fifth}, and the 95th is {ninety_fifth}.",
        view.meaning(wording)
    )
}
