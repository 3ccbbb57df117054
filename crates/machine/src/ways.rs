//! Every way that a program's draws can fall, played one at a time.

use oddsworks_core::contract::Draws;

use crate::scalar::Interpreter;
use oddsworks_language::ir::{Fault, Program};

const STEPS_OF_A_WAY: u64 = 1_000;

#[derive(Debug)]
pub enum End {
    Rejected,
    Fault(Fault),
}

/// Follows `choices`, and after them takes the first way, leaving the others to be played.
struct Path<'a> {
    choices: Vec<usize>,
    made: usize,
    chance: f64,
    unplayed: &'a mut Vec<Vec<usize>>,
    /// No more than so many are listed.
    limit: usize,
}

impl Draws for Path<'_> {
    fn coin(&mut self, place: usize, heads: f64, tails: f64) -> bool {
        if heads == 0.0 || tails == 0.0 {
            return tails == 0.0;
        }
        let is_heads = self.rank(place, 2) == 1;
        self.chance *= 2.0 * if is_heads { heads } else { tails };
        is_heads
    }

    fn rank(&mut self, _: usize, count: usize) -> usize {
        if self.made == self.choices.len() {
            let room = self.limit.saturating_sub(self.unplayed.len());
            self.unplayed
                .extend((1..count).take(room).map(|other| [&self.choices[..], &[other]].concat()));
            self.choices.push(0);
        }
        self.made += 1;
        self.chance /= count as f64;
        self.choices[self.made - 1]
    }
}

/// The chance of a trial, and its measures.
type Trial = (f64, Result<Vec<i64>, End>);

/// Every trial that can happen, unless there are more than `limit`, or they are long.
pub fn every_trial(program: &Program, limit: usize) -> Option<Vec<Trial>> {
    let (mut unplayed, mut trials) = (vec![Vec::new()], Vec::new());
    let mut interpreter = Interpreter::new(program);
    interpreter.max_steps = STEPS_OF_A_WAY * limit as u64;
    while let Some(choices) = unplayed.pop() {
        let mut path = Path { choices, made: 0, chance: 1.0, unplayed: &mut unplayed, limit };
        let ending = interpreter.play(&mut path);
        interpreter.max_steps = interpreter.max_steps.checked_sub(interpreter.steps)?;
        let ending = match ending {
            Ok(true) => Ok(interpreter.measures.clone()),
            Ok(false) => Err(End::Rejected),
            Err(fault) => Err(End::Fault(*fault)),
        };
        trials.push((path.chance, ending));
        if trials.len() + unplayed.len() > limit {
            return None;
        }
    }
    Some(trials)
}
