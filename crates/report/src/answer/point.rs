//! The answer at one point.

use oddsworks_core::study::Finding;
use oddsworks_core::text::{counted, listed};

use super::ranking::{Rank, Ranking};
use super::{Contests, a_few, derivatives};
use crate::digits::{Unit, brief, own_trials, stated, stated_with};
use crate::pick::pick;
use crate::quantity::narrowed;
use crate::range::RangeView;
use crate::view::{MetricView, RowView};
use crate::wording::{Wording, capitalised, level};

/// Up to this many rows get a sentence each.
const MAX_ROWS: usize = 4;
const MAX_LEVELS: usize = 7;

pub fn sentences(metric: MetricView, wording: &Wording) -> Vec<String> {
    let rows = narrowed(Vec::from_iter(metric.rows()), |row| row.is_focused());
    let is_narrowed = rows.len() < metric.rows().count();
    let each = |rows: Vec<RowView>| {
        let phrase = |row| capitalised(&wording.phrase(row));
        Vec::from_iter(rows.into_iter().map(|row| format!("{} is {}.", phrase(row), stated(row))))
    };
    if metric.is_ranges() {
        let ranges = RangeView::leading(metric).into_iter().take(MAX_ROWS);
        ranges.map(|range| of_range(range, wording)).collect()
    } else if rows.len() == 1 || is_narrowed && rows.len() <= MAX_ROWS {
        each(rows)
    } else if metric.is_quantiles() {
        let subjects =
            rows.chunk_by(|a, b| a.finding.estimand.subject == b.finding.estimand.subject);
        let subjects = pick(subjects, MAX_ROWS, |rows| rows[0].leads());
        subjects.into_iter().map(|rows| of_quantiles(rows, wording)).collect()
    } else if metric.is_derivatives() {
        derivatives::sentence(metric, wording).into_iter().collect()
    } else if metric.is_duels() {
        Contests::of(metric, 1).sentences(wording)
    } else if metric.is_contest() && !metric.never_happened() {
        of_contest(metric, wording).into_iter().collect()
    } else if rows.len() <= MAX_ROWS && !metric.is_matrix() {
        each(rows)
    } else if metric.group.metric.is_unranked && !metric.is_part() {
        each(rows[..MAX_ROWS].into())
    } else {
        of_many(metric, rows, wording).into_iter().collect()
    }
}

/// Writes `The chance for Ana to win is 60%, and anywhere from 27% to 87%.`
fn of_range(range: RangeView, wording: &Wording) -> String {
    let chance = range.chance.map(|chance| format!("{}, and ", range.percent(chance.best_value())));
    let rough = if range.is_rough() { ", as far as so few trials can tell" } else { "" };
    format!(
        "{} is {}anywhere from {}{rough}.",
        capitalised(&wording.uncertain_chance(range.low)),
        chance.unwrap_or_default(),
        range.text()
    )
}

/// The quantiles of one subject.
fn of_quantiles(rows: &[RowView], wording: &Wording) -> String {
    let start = format!("The quantiles of {} are", wording.variable(rows[0]));
    if !rows[0].has_estimate() && rows[0].finding.exact.is_none() {
        return format!("{start} {}.", stated(rows[0]));
    }
    let each = |&row: &RowView| {
        format!("{} at {}", stated_with(row.finding, row.finding.estimate, ""), level(row))
    };
    let each = pick(rows, MAX_LEVELS, |_| false).into_iter().map(each);
    format!("{start} {}{}.", listed(&Vec::from_iter(each)), own_trials(rows[0]))
}

/// Names the leaders, as in `Ana is likeliest to win`, unless all are level.
pub fn leaders(ranking: &Ranking, wording: &Wording) -> String {
    let contenders = ranking.contenders();
    let metric = &contenders[0].row.group.metric;
    let (noun, verb) = (&metric.subject, metric.verb.as_deref().unwrap_or_default());
    let names = a_few(contenders.iter().map(|place| wording.named(place.row)));
    match contenders.len() {
        1 => format!("{names} is likeliest to {verb}"),
        some if some < ranking.places.len() => format!("{names} are likeliest to {verb}"),
        _ if ranking.is_exact => format!("each {noun} is as likely to {verb}"),
        _ => format!("no {noun} is clearly likeliest to {verb}"),
    }
}

fn of_contest(metric: MetricView, wording: &Wording) -> Option<String> {
    let ranking = Ranking::of(metric.rows().enumerate(), 1)?;
    let count = ranking.contenders().len();
    let claim = leaders(&ranking, wording);
    let claim = if count == ranking.places.len() { capitalised(&claim) } else { claim };
    let first = ranking.highest();
    Some(match ranking.places.get(count) {
        _ if count > 1 && !ranking.is_exact => {
            let last = ranking.places.iter().rfind(|it| it.interval.high >= first.interval.low)?;
            let [low, high] = [*last, first].map(|place| brief(place.row.finding));
            format!("{claim}, at {low} to {high}: too close to tell apart.")
        }
        Some(Rank { row, .. }) => {
            let next = format!("{} at {}", wording.named(*row), brief(row.finding));
            format!("{claim}, at {}, ahead of {next}.", first.stated())
        }
        None => format!("{claim}, at {}.", first.stated()),
    })
}

/// How far many rows reach, and whether they stray from an even share.
fn of_many(metric: MetricView, rows: Vec<RowView>, wording: &Wording) -> Option<String> {
    let meaning = capitalised(&wording.meaning(metric));
    let is_nil = |finding: &Finding| finding.exact.is_none_or(|exact| exact == 0.0);
    if metric.never_happened() && metric.findings.iter().all(is_nil) {
        return Some(format!(
            "{meaning} was 0 throughout {}.",
            counted(metric.outcome.trials, "trial")
        ));
    }
    let ranking = Ranking::of(rows.into_iter().enumerate(), 1)?;
    let Some(even) = metric.even_share() else {
        return Some(format!("{meaning} {}.", ranking.span()));
    };
    let share = Unit::Percent.rounded(even, 3);
    let is_off = |place: &Rank| place.interval.low > even || place.interval.high < even;
    let verdict = match ranking.places.iter().any(is_off) {
        _ if ranking.is_exact => "where an even share is",
        true => "which is clearly not an even share of",
        false => "which cannot be told from an even share of",
    };
    Some(format!("{meaning} {}, {verdict} {share}.", ranking.span()))
}
