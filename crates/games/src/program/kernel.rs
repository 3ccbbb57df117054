//! Counts the trials that the machine plays.

use fearless_simd::Simd;
use oddsworks_core::contract::{Attempt, Kernel, Question, Scores, Tiltable};
use oddsworks_core::engine::Blocks;
use oddsworks_core::simd::Generator;
use oddsworks_language::Statement;
use oddsworks_machine::scalar::Interpreter;
use oddsworks_machine::{Column, Vector};
pub use oddsworks_machine::{Sample, check_passes, sample};

use super::ProgramGame;

impl Kernel for ProgramGame {
    fn play<S: Simd>(&self, random: &mut Generator<S>, blocks: Blocks, scores: &mut Scores) {
        let mut count = |vector: &Vector, measures: &[Column], trials: usize| {
            for ((column, measure), &row) in
                measures.iter().zip(&self.program.measures).zip(&self.rows)
            {
                if measure.is_event {
                    let hits = vector.count(&vector.truth(column), trials);
                    scores.add_hits(self.event, row, hits as u64);
                } else if self.output.is_measured() {
                    vector.count_values(column, trials, &mut |value, trials| {
                        scores.add_value(self.output, row, value.into(), trials)
                    });
                }
            }
        };
        let played = oddsworks_machine::play(&self.program, self.lanes, random, blocks, &mut count);
        if let Err(fault) = played {
            scores.fail(self.program.error(fault));
        }
    }
}

impl ProgramGame {
    pub(super) fn play_one_at_a_time(&self, question: &Question) -> Tiltable<'_> {
        let (program, question) = (&self.program, question.clone());
        let is_event = question.metric == "event";
        let mut measures = program.measures.iter().zip(&self.rows);
        let index = measures.position(|(it, &row)| it.is_event == is_event && row == question.row);
        let (index, mut interpreter) = (index.expect("a row"), Interpreter::new(program));
        let mut statements = Statement::all(&program.statements);
        Tiltable {
            can_reject: statements.any(|statement| matches!(statement, Statement::Require(_))),
            player: Box::new(move |draws, work| {
                let passed = interpreter.play(draws);
                *work += interpreter.steps / 2;
                Ok(match interpreter.measures[index] {
                    _ if !passed.map_err(|fault| program.error(*fault))? => Attempt::Rejected,
                    value if !is_event => question.judge(value),
                    0 => Attempt::Miss { score: interpreter.scores[index] },
                    _ => Attempt::Hit,
                })
            }),
        }
    }
}
