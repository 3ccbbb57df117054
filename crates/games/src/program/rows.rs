//! The rows of a program's events and outputs.

use dashu_ratio::RBig;
use oddsworks_core::error::Result;
use oddsworks_core::rows::{Chances, Labels, Layout, Means};
use oddsworks_language::ir::{Measure, Measured, Program};
use oddsworks_language::ranges::Ranges;

use super::spread;

pub struct Rows {
    pub event: Chances,
    pub output: Means,
    /// The measure of each row of `output`.
    pub outputs: Vec<usize>,
    /// Where each measure is counted.
    pub each: Vec<Row>,
    /// By measure, the position of its condition among those of the layout.
    pub conditions: Vec<Option<usize>>,
}

#[derive(Clone, Copy)]
pub enum Row {
    Event(usize),
    Output(usize),
    /// It has a row for each of its labels.
    Outcome(Chances),
    /// A condition has none.
    None,
}

impl Rows {
    pub fn lay_out(program: &Program, ranges: &Ranges, layout: &mut Layout) -> Result<Self> {
        let of_kind = |is_it: fn(&Measured) -> bool| {
            Vec::from_iter(
                (0..program.measures.len()).filter(|&index| is_it(&program.measures[index].kind)),
            )
        };
        let events = of_kind(|kind| matches!(kind, Measured::Event));
        let outputs = of_kind(|kind| matches!(kind, Measured::Output { .. } | Measured::Real));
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

        let mut each = vec![Row::None; program.measures.len()];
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

        let mut spreads =
            spread::unplayed(program, ranges, &outputs, layout.wants_distribution("output"))
                .into_iter();
        let output = layout.means(
            "output",
            || labels(&outputs),
            |_| spreads.next().expect("one for each"),
        )?;
        let condition = |it: &Measure| it.given.map(|_| layout.condition(it.name.clone()));
        let conditions = program.measures.iter().map(condition).collect();
        Ok(Self { event, output, outputs, each, conditions })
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
