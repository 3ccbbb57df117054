//! Every way that a program's draws can fall, played one at a time.

use oddsworks_core::contract::Draws;

use crate::scalar::{Interpreter, Plain};
use oddsworks_language::ir::{Fault, Program};

const STEPS_OF_A_WAY: u64 = 1_000;

#[derive(Debug)]
pub enum End {
    Rejected,
    Fault(Fault),
}

/// Follows `choices`, and after them takes the first way, leaving the others to be played.
struct Path {
    /// Each draw's way, and how many it has.
    choices: Vec<(usize, usize)>,
    made: usize,
    chance: f64,
    /// The ways that have been played or are left to be. No more than the `limit` are wanted.
    ways: usize,
    limit: usize,
    /// Past the limit the trial only has to end, which its first way may never do.
    plain: Plain,
}

impl Path {
    /// Goes back to the start, to take the next way if there is one.
    fn turn(&mut self) -> bool {
        (self.made, self.chance) = (0, 1.0);
        while let Some((way, count)) = self.choices.pop() {
            if way + 1 < count {
                self.choices.push((way + 1, count));
                return true;
            }
        }
        false
    }
}

impl Draws for Path {
    fn coin(&mut self, place: usize, heads: f64, tails: f64) -> bool {
        if heads == 0.0 || tails == 0.0 {
            return tails == 0.0;
        }
        let is_heads = self.rank(place, 2) == 1;
        self.chance *= 2.0 * if is_heads { heads } else { tails };
        is_heads
    }

    fn rank(&mut self, place: usize, count: usize) -> usize {
        if self.ways > self.limit {
            return self.plain.rank(place, count);
        }
        if self.made == self.choices.len() {
            self.ways += count - 1;
            self.choices.push((0, count));
        }
        self.made += 1;
        self.chance /= count as f64;
        self.choices[self.made - 1].0
    }
}

/// The chance of a trial, and its measures.
type Trial = (f64, Result<Vec<i64>, End>);

/// Every trial that can happen, unless there are more than `limit`, or they are long.
pub fn every_trial(program: &Program, limit: usize) -> Option<Vec<Trial>> {
    let mut path =
        Path { choices: Vec::new(), made: 0, chance: 1.0, ways: 1, limit, plain: Plain::new(0) };
    let (mut interpreter, mut trials) = (Interpreter::new(program), Vec::new());
    interpreter.max_steps = STEPS_OF_A_WAY * limit as u64;
    loop {
        let ending = interpreter.play(&mut path);
        interpreter.max_steps = interpreter.max_steps.checked_sub(interpreter.steps)?;
        let ending = match ending {
            _ if path.ways > limit => return None,
            Ok(true) => Ok(interpreter.measures.clone()),
            Ok(false) => Err(End::Rejected),
            Err(fault) => Err(End::Fault(*fault)),
        };
        trials.push((path.chance, ending));
        if !path.turn() {
            return Some(trials);
        }
    }
}
