//! Counts the trials that the machine plays.

use fearless_simd::Simd;
use oddsworks_core::contract::{Attempt, Kernel, Question, Scores, Tiltable};
use oddsworks_core::engine::Blocks;
use oddsworks_core::error::Result;
use oddsworks_core::simd::Generator;
use oddsworks_language::ir::{Program, Statement};
use oddsworks_language::{Given, Options, Text};
use oddsworks_machine::scalar::Interpreter;
use oddsworks_machine::{Column, Vector};
pub use oddsworks_machine::{check_passes, probe, stress, trace, ways};

use super::rows::{self, Row};
use super::{ProgramGame, threshold};

pub fn compile(text: &Text, given: &[Given], is_traced: bool) -> Result<Program> {
    oddsworks_language::compile(text, Options { given, probe: &probe::one_trial, is_traced })
}

impl Kernel for ProgramGame {
    fn play<S: Simd>(&self, random: &mut Generator<S>, blocks: Blocks, scores: &mut Scores) {
        let mut count = |vector: &Vector, measures: &[Column], trials: usize| {
            measures
                .iter()
                .enumerate()
                .for_each(|(index, column)| self.count(index, vector, column, trials, scores))
        };
        let played = oddsworks_machine::play(&self.program, self.lanes, random, blocks, &mut count);
        if let Err(fault) = played {
            scores.fail(self.program.error(fault));
        }
    }
}

impl ProgramGame {
    /// Counts the first so many lanes of the measure at `index`.
    fn count(
        &self,
        index: usize,
        vector: &Vector,
        column: &Column,
        trials: usize,
        scores: &mut Scores,
    ) {
        match self.rows.each[index] {
            Row::Event(row) => scores.add_hits(
                self.rows.event,
                row,
                vector.count(&vector.truth(column), trials) as u64,
            ),
            Row::Output(row) if self.rows.output.is_measured() => {
                vector.count_values(column, trials, &mut |value, trials| {
                    scores.add_value(self.rows.output, row, value.into(), trials)
                })
            }
            Row::Outcome(rows) if rows.is_measured() => {
                vector.count_values(column, trials, &mut |value, trials| {
                    let row = rows::labels(&self.program, index).position(|label| label == value);
                    scores.add_hits(rows, row.expect("one of its labels"), trials)
                })
            }
            _ => {}
        }
    }

    pub(super) fn play_one_at_a_time(&self, question: &Question) -> Tiltable<'_> {
        let (program, question) = (&self.program, question.clone());
        let index = program.measures.iter().position(|measure| *measure.name == *question.subject);
        let (index, mut interpreter) = (index.expect("a row"), Interpreter::new(program));
        let label = rows::labels(program, index).nth(question.row);
        let mut statements = Statement::all(&program.statements);
        Tiltable {
            is_reached: label.is_none()
                && threshold::is_one(program, index, question.is_for_one_value()),
            can_reject: statements.any(|statement| matches!(statement, Statement::Require(_))),
            player: Box::new(move |draws, work| {
                let passed = interpreter.play(draws);
                *work += interpreter.steps / 2;
                let value = interpreter.measures[index];
                Ok(match self.rows.each[index] {
                    _ if !passed.map_err(|fault| program.error(*fault))? => Attempt::Rejected,
                    Row::Output(_) => question.judge(value),
                    _ if value == label.unwrap_or(1) => Attempt::Hit,
                    _ => Attempt::Miss { score: interpreter.scores[index] },
                })
            }),
        }
    }
}
