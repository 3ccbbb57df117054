//! The rows of a program's events and outputs.

use dashu_ratio::RBig;
use oddsworks_core::error::Result;
use oddsworks_core::rows::{Chances, Labels, Layout, Means};
use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::{Measured, Program, Statement};
use oddsworks_language::ranges::Analysis;

use crate::spread::{self, has_power_tail};

/// Plays so many trials, and gives the values of each measure in ascending order.
pub type Sampler<'a> = &'a dyn Fn(usize) -> Result<Option<Vec<Vec<i64>>>>;

pub struct Rows {
    pub event: Chances,
    pub output: Means,
    /// Where each measure is counted.
    pub each: Vec<Row>,
}

#[derive(Clone, Copy)]
pub enum Row {
    Event(usize),
    Output(usize),
    /// It has a row for each of its labels.
    Outcome(Chances),
}

impl Rows {
    pub fn lay_out(
        program: &Program,
        ranges: &Analysis,
        steps: f64,
        play: Sampler,
        layout: &mut Layout,
    ) -> Result<Self> {
        let of_kind = |is_it: fn(&Measured) -> bool| {
            Vec::from_iter(
                (0..program.measures.len()).filter(|&index| is_it(&program.measures[index].kind)),
            )
        };
        let events = of_kind(|kind| matches!(kind, Measured::Event));
        let outputs = of_kind(|kind| matches!(kind, Measured::Output { .. }));
        let outcomes = of_kind(|kind| matches!(kind, Measured::Outcome { .. }));
        for (metric, measures) in [("event", &events), ("outcome", &outcomes), ("output", &outputs)]
        {
            if measures.is_empty() {
                layout.skip(metric);
            }
        }
        let labels = |measures: &[usize]| {
            Labels::each(measures.iter().map(|&index| program.measures[index].name.clone()))
        };

        let mut each = vec![Row::Event(0); program.measures.len()];
        events.iter().enumerate().for_each(|(row, &index)| each[index] = Row::Event(row));
        outputs.iter().enumerate().for_each(|(row, &index)| each[index] = Row::Output(row));
        let event = layout.chances("event", || labels(&events))?;
        // Each has labels of its own, so each is a group of its own.
        for (row, measure) in each.iter_mut().zip(&program.measures) {
            if let Measured::Outcome { labels } = &measure.kind {
                let labels = || {
                    Labels::grid([measure.name.clone()], labels.iter().map(|label| label.1.clone()))
                };
                *row = Row::Outcome(layout.chances("outcome", labels)?);
            }
        }

        let brief = Analysis::of(program, true);
        let is_wide = |&index: &usize| ranges.measures[index].count() > 1_000;
        let sample =
            if outputs.iter().any(is_wide) { play(spread::sample_size(steps))? } else { None };
        let seen = |index: usize| sample.as_ref().map_or(&[][..], |sample| &sample[index]);
        let is_suspect = |&index: &usize| {
            !ranges.measures[index].is_finite() && has_power_tail(seen(index), 3, 0.25)
        };
        let longer = if outputs.iter().any(is_suspect) {
            play((9e8 / steps).clamp(1.0, 65_536.0) as usize)?
        } else {
            None
        };
        let spread = |row: usize| {
            let index = outputs[row];
            let bounds = ranges.measures[index];
            let brief = brief.measures[index].and(Bounds { min: -(1 << 50), max: 1 << 50 });
            let bulk = spread::bulk(bounds, seen(index)).unwrap_or(brief);
            let roll = program.statements.iter().find_map(|statement| match statement {
                Statement::Measure { index: own, value } if *own == index && value.is_notation => {
                    Some(value)
                }
                _ => None,
            });
            let scale = match roll {
                Some(roll) => spread::scale_of_roll(roll),
                None if bounds.is_finite() => f64::INFINITY,
                None => bulk.count().max(brief.count()) as f64,
            };
            let spread = spread::spread(bounds, brief, bulk, scale).unit(unit(program, index));
            let is_heavy = is_suspect(&index)
                && longer.as_ref().is_some_and(|longer| {
                    has_power_tail(
                        &longer[index],
                        if longer[index].len() >= 1 << 14 { 8 } else { 3 },
                        0.42,
                    )
                });
            if is_heavy { spread.infinite_variance() } else { spread }
        };
        let output = layout.means("output", || labels(&outputs), spread)?;
        Ok(Self { event, output, each })
    }
}

/// What 1 stands for in the values of a measure.
pub fn unit(program: &Program, index: usize) -> RBig {
    match program.measures[index].kind {
        Measured::Output { denominator } => RBig::ONE / RBig::from(denominator),
        _ => RBig::ONE,
    }
}

/// The numbers that stand for the labels of a measure, in the order of its rows.
pub fn labels(program: &Program, index: usize) -> impl Iterator<Item = i64> {
    let labels = if let Measured::Outcome { labels } = &program.measures[index].kind {
        &labels[..]
    } else {
        &[]
    };
    labels.iter().map(|label| label.0)
}
