//! Counts the trials that the machine plays.

use fearless_simd::Simd;
use oddsworks_core::contract::{Attempt, Kernel, Question, Scores, Tiltable};
use oddsworks_core::engine::Blocks;
use oddsworks_core::error::Result;
use oddsworks_core::simd::{CpuPath, Generator};
use oddsworks_language::ir::{Measured, Program, Statement};
use oddsworks_language::{Given, Options, Text};
use oddsworks_machine::Ended;
use oddsworks_machine::scalar::Interpreter;
pub use oddsworks_machine::{Machine, probe, stress, trace, ways};

use super::rows::{self, Row, Rows};
use super::{ProgramGame, threshold};

pub fn compile(text: &Text, given: &[Given], is_traced: bool) -> Result<Program> {
    oddsworks_language::compile(text, Options { given, probe: &probe::one_trial, is_traced })
}

impl Kernel for ProgramGame {
    fn play<S: Simd>(&self, random: &mut Generator<S>, blocks: Blocks, scores: &mut Scores) {
        let played = self.machine().and_then(|machine| {
            let mut count = |ended: &mut dyn Ended| self.count(ended, scores);
            let played = machine.play(CpuPath::of(random.simd), blocks, &mut count);
            played.map_err(|fault| self.program.error(fault))
        });
        match played {
            Ok(words) => random.drawn += words,
            Err(error) => scores.fail(error),
        }
    }
}

impl ProgramGame {
    pub(super) fn machine(&self) -> Result<&Machine> {
        let make = || {
            let machine = Machine::new(self.program.clone(), self.ranges.clone());
            machine.map_err(|fault| self.program.error(fault))
        };
        self.machine.get_or_init(make).as_ref().map_err(Clone::clone)
    }

    fn count(&self, ended: &mut dyn Ended, scores: &mut Scores) {
        let Rows { event, output, each, conditions, .. } = &self.rows;
        for (index, (&row, measure)) in each.iter().zip(&self.program.measures).enumerate() {
            ended.given(measure.given);
            if let Some((condition, given)) = conditions[index].zip(measure.given) {
                scores.add_held(condition, ended.hits(given));
            }
            match row {
                Row::Event(row) => scores.add_hits(*event, row, ended.hits(index)),
                Row::Output(row) => {
                    match measure.kind {
                        _ if !output.has_mean() => {}
                        Measured::Real => {
                            if let Some(sums) = ended.real_sums(index) {
                                scores.add_real_sums(*output, row, &sums);
                            }
                        }
                        _ => {
                            let [sum, squares] = ended.sums(index);
                            scores.add_sums(*output, row, sum, squares);
                        }
                    }
                    if output.has_distribution() {
                        ended.count_values(index, &mut |value, trials| {
                            scores.add_to_distribution(*output, row, value.into(), trials)
                        })
                    }
                }
                Row::Outcome(rows) if rows.is_measured() => {
                    ended.count_values(index, &mut |value, trials| {
                        let row =
                            rows::labels(&self.program, index).position(|label| label == value);
                        scores.add_hits(rows, row.expect("one of its labels"), trials)
                    })
                }
                _ => {}
            }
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
                && program.measures[index].given.is_none()
                && threshold::is_one(program, index, question.is_for_one_value()),
            can_reject: program.measures[index].given.is_some()
                || statements.any(|statement| matches!(statement, Statement::Require(_))),
            player: Box::new(move |draws, work| {
                let passed = interpreter.play(draws);
                *work += interpreter.steps / 2;
                let value = interpreter.measures[index];
                Ok(match self.rows.each[index] {
                    _ if !passed.map_err(|fault| program.error(*fault))? => Attempt::Rejected,
                    _ if !program.measures[index].counts_in(&interpreter.measures) => {
                        Attempt::Rejected
                    }
                    // Such a trial may be far likelier here than under the true law. Laws give only a
                    // lower end, which holds without it.
                    _ if interpreter.is_far_out => Attempt::Miss { score: f64::NEG_INFINITY },
                    Row::Output(_) => {
                        question.judge(self.ranges.measures[index].value(value.into()))
                    }
                    _ if value == label.unwrap_or(1) => Attempt::Hit,
                    _ => Attempt::Miss { score: interpreter.scores[index] },
                })
            }),
        }
    }
}
