//! Where a program's outputs lie, and how far one trial can land from their means.
//!
//! docs/statistics.md has the rules. Only rows and intervals go by them, and never a trial.

use std::collections::BTreeSet;

use oddsworks_core::double::{decode, encode};
use oddsworks_core::error::Error;
use oddsworks_core::rows::{MAX_POSSIBLE_VALUES, Spread};
use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::doubles::FINITE;
use oddsworks_language::ir::{Measured, Program, Site, Statement};
use oddsworks_language::ranges::{Known, Ranges};

use super::kernel::{probe, stress, ways};
use super::rows::unit;
use crate::spread;

/// Up to this span, the scale is the span, and nothing is played to find a smaller one.
const NARROW: f64 = MAX_POSSIBLE_VALUES as f64;
/// A program with up to this many ways for its draws to fall has its values listed.
const FEW_WAYS: usize = 5_000;
/// The scale is this many times the distance of the farthest trial under stress.
const MARGIN: f64 = 2.0;

/// The spreads of the measures at these positions, with their whole spans as scales. Only the rows
/// of a distribution need anything played.
pub fn unplayed(
    program: &Program,
    ranges: &Ranges,
    outputs: &[usize],
    has_distribution: bool,
) -> Vec<Spread> {
    let is_wide = |&index: &usize| {
        ranges.measures[index].is_double || ranges.measures[index].span() >= NARROW
    };
    let is_wide = has_distribution && outputs.iter().any(is_wide);
    let all = is_wide.then(|| ways::every_trial(program, FEW_WAYS)).flatten();
    let sample = (is_wide && all.is_none()).then(|| probe::sample(program));
    let spread = |&index: &usize| {
        let known = ranges.measures[index];
        let measure = &program.measures[index];
        let mut seen = sample.as_ref().map_or(Vec::new(), |sample| sample[index].clone());
        let endings = all.iter().flatten().filter_map(|(_, ending)| ending.as_ref().ok());
        seen.extend(endings.filter(|trial| measure.counts_in(trial)).map(|trial| trial[index]));
        seen.sort_unstable();
        if measure.kind == Measured::Real {
            return of_doubles(known, &seen);
        }
        let near_zero =
            [-NARROW, NARROW].map(|end| known.values.clamp(known.values.clamp(0) + end as i128));
        let bulk = spread::bulk(known.values, &seen)
            .unwrap_or(Bounds { min: near_zero[0], max: near_zero[1] });
        let spread =
            spread::spread(known.values, bulk, bulk, known.span()).unit(unit(program, index));
        let distinct = Vec::from_iter(BTreeSet::from_iter(seen.into_iter().map(i128::from)));
        match all {
            _ if known.span() < NARROW || distinct.is_empty() => spread,
            Some(_) => spread.possible(distinct),
            None => spread.likely(distinct),
        }
    };
    outputs.iter().map(spread).collect()
}

/// The spread of a real output, whose ascending codes were `seen` in a sample.
fn of_doubles(known: Known, seen: &[i64]) -> Spread {
    let bounds = known.values;
    let bulk = match seen {
        [] => [-1.0, 1.0].map(|end| bounds.clamp(encode(end).into())),
        [first, .., last] | [first @ last] => {
            let median = decode(seen[seen.len() / 2]);
            let further = |end: f64| bounds.clamp(encode(end + (end - median) / 4.0).into());
            [first, last].map(|&end| further(decode(end)))
        }
    };
    let spread = Spread::between(FINITE.clamp(bounds.min), FINITE.clamp(bounds.max));
    let spread = spread.unbounded(bounds.is_open_below(), bounds.is_open_above());
    spread.bulk(bulk[0], bulk[1]).of_doubles(known.span())
}

/// The same with scales that hold, or with the reason why none does. A trial takes so many `steps`.
pub fn stressed(program: &Program, ranges: &Ranges, outputs: &[usize], steps: f64) -> Vec<Spread> {
    let roll = |index: usize| {
        program.statements.iter().find_map(|statement| match statement {
            Statement::Measure { index: own, value } if *own == index && value.is_notation => {
                Some(value)
            }
            _ => None,
        })
    };
    let needs_stress = |&index: &usize| {
        let known = ranges.measures[index];
        (known.is_double || known.span() > NARROW)
            && known.step() < known.span()
            && roll(index).is_none()
    };
    let tried = Vec::from_iter(outputs.iter().copied().filter(needs_stress));
    let found = stress::of(program, ranges, &tried, steps);
    let spread = |(&index, spread): (&usize, Spread)| {
        let known = ranges.measures[index];
        let reach = tried.iter().position(|&own| own == index).map(|output| &found[output]);
        match (roll(index), reach) {
            (Some(roll), _) => spread.scale(spread::scale_of_roll(roll).min(known.span())),
            (_, Some(Ok(reach))) => {
                let scale = known.step().max(MARGIN * reach.distance).min(known.span());
                let largest = if known.is_double { 0.0 } else { reach.median.abs() + scale };
                spread.scale(scale).largest(largest)
            }
            _ if known.span().is_finite() => spread,
            (_, Some(Err(at))) => {
                unbounded(program, index, spread, *at, "how long a trial can go on here")
            }
            (_, None) => {
                unbounded(program, index, spread, known.growth.at, "how fast it can grow here")
            }
        }
    };
    outputs.iter().zip(unplayed(program, ranges, outputs, false)).map(spread).collect()
}

fn unbounded(program: &Program, index: usize, spread: Spread, at: Site, what: &str) -> Spread {
    let name = program.measures[index].name.split('[').next().unwrap_or_default();
    let doubt =
        Error::input(format!("no bound was found on {what}")).at(program.debug.place(at.byte));
    spread.without_interval(
        doubt.help(format!("bound it, like: output {name} = clamp(..., -1000, 1000)")),
    )
}
