//! A game that a user writes in the language.

mod bounds;
mod kernel;
mod keys;
mod rules;
mod sample;
mod solver;

use oddsworks_core::error::Result;
use oddsworks_core::rows::{Chances, Labels, Layout, Means};

use crate::dice::Sketch;
use bounds::Analysis;
use kernel::Sample;
use oddsworks_language::{Fault, Op, Program, Statement};
use sample::{has_power_tail, spread};

/// A batch has fewer lanes where its lists could take more bytes than this.
const LIST_BYTES: usize = 32 << 20;
/// Half of the largest block. A wide batch shares out the cost of each step and of its longest trial.
const MAX_LANES: usize = 50_048;
/// About the steps, over all its trials, of the sample that sizes a program's rows.
const SAMPLE_STEPS: f64 = 3e7;

pub struct ProgramGame {
    program: Program,
    /// The most trials in a batch.
    lanes: usize,
    /// The mean steps for each trial, unless hardly any pass the program's `require`.
    steps: Option<f64>,
    event: Chances,
    output: Means,
    /// The row of each measure within its metric.
    rows: Vec<usize>,
}

/// Plays a program in batches of so many lanes, for so many trials.
type Sampler = fn(&Program, usize, usize) -> std::result::Result<Option<Sample>, Fault>;

impl ProgramGame {
    /// A few trials are played here, so a likely fault is found before any work starts.
    fn new(program: Program, sampler: Sampler, layout: &mut Layout) -> Result<Self> {
        let [sure, brief] = [false, true].map(|is_brief| Analysis::of(&program, is_brief));
        let lanes = (LIST_BYTES / 8 / sure.entries.max(1) / 64 * 64).clamp(64, MAX_LANES);
        let play = |trials| sampler(&program, lanes, trials).map_err(|fault| program.error(fault));
        let mut sample = play(64)?;
        let steps = sample.as_ref().map(|sample| sample.steps);
        let affordable = steps.map_or(0, |steps| (SAMPLE_STEPS / steps) as usize);
        let needs_sample = |index: usize| {
            !program.measures[index].is_event && sure.measures[index].count() > 1_000
        };
        if affordable > 64 && (0..program.measures.len()).any(needs_sample) {
            sample = play(affordable.min(4_096))?.or(sample);
        }
        let seen = |index: usize| sample.as_ref().map_or(&[][..], |sample| &sample.values[index]);
        let is_suspect = |index: usize| {
            !sure.measures[index].is_finite() && has_power_tail(seen(index), 3, 0.25)
        };
        let longer = if (0..program.measures.len()).any(is_suspect) {
            play((30 * affordable).clamp(1, 1 << 16))?
        } else {
            None
        };

        let of_kind = |is_event| {
            Vec::from_iter(
                (0..program.measures.len())
                    .filter(|&index| program.measures[index].is_event == is_event),
            )
        };
        let (events, outputs) = (of_kind(true), of_kind(false));
        let mut rows = vec![0; program.measures.len()];
        for (metric, measures) in [("event", &events), ("output", &outputs)] {
            measures.iter().enumerate().for_each(|(row, &index)| rows[index] = row);
            if measures.is_empty() {
                layout.skip(metric);
            }
        }
        let labels = |measures: &[usize]| {
            Labels::each(measures.iter().map(|&index| program.measures[index].name.clone()))
        };
        let spread = |row: usize| {
            let index = outputs[row];
            let roll = program.statements.iter().find_map(|statement| match statement {
                Statement::Measure { index: own, value } if *own == index => Some(&value.op),
                _ => None,
            });
            let spread = match roll {
                Some(Op::Roll(roll)) => return Sketch::of(roll).spread(1),
                _ => spread(sure.measures[index], brief.measures[index], seen(index)),
            };
            let is_heavy = is_suspect(index)
                && longer.as_ref().is_some_and(|longer| {
                    let values = &longer.values[index];
                    has_power_tail(values, if values.len() >= 1 << 14 { 8 } else { 3 }, 0.42)
                });
            if is_heavy { spread.infinite_variance() } else { spread }
        };
        let event = layout.chances("event", || labels(&events))?;
        let output = layout.means("output", || labels(&outputs), spread)?;
        Ok(Self { program, lanes, steps, event, output, rows })
    }
}

#[cfg(test)]
mod pinned;
#[cfg(test)]
mod solver_tests;
#[cfg(test)]
mod tests;
