//! Plays one trial of a traced program, and keeps each statement that ran.

use oddsworks_core::error::{Error, Result};
use oddsworks_core::text::counted;
use oddsworks_language::debug::Step;
use oddsworks_language::ir::{Expr, Program, Site, Slot};

use crate::scalar::{Interpreter, Plain, Watcher};

/// A longer trial shows this many steps of its start, and as many of its end.
const SHOWN_STEPS: u64 = 40;
/// The dice that one statement shows.
const SHOWN_DICE: usize = 60;
/// The search for a trial ends after this many steps of the IR, which take some seconds.
const SEARCH_STEPS: u64 = 1_000_000_000;

pub struct Trace {
    /// The number of the trial, among those that passed every `require`.
    pub trial: u64,
    /// Each with its number from 0, and its rolls as text.
    pub steps: Vec<(u64, Step, String)>,
    /// What ended the trial, after the rolls of the statement that it was in.
    pub fault: Option<(String, Error)>,
}

struct Recorder<'a> {
    program: &'a Program,
    /// The steps of the whole trial, if it has been played before, and those so far.
    all: Option<u64>,
    done: u64,
    rolls: Vec<(Site, Vec<i64>)>,
    steps: Vec<(u64, Step, String)>,
}

/// The first trial from this `seed` in which the measure at `wanted` is not 0, or else just the first.
/// A trial with a fault comes before either.
pub fn first(program: &Program, seed: u64, wanted: Option<usize>) -> Result<Trace> {
    let (mut interpreter, mut draws) = (Interpreter::new(program), Plain::new(seed));
    let (mut work, mut passed) = (0, 0);
    while work < SEARCH_STEPS {
        let start = draws.clone();
        let ending = interpreter.play(&mut draws);
        passed += u64::from(!matches!(ending, Ok(false)));
        if ending.map_or(true, |passes| {
            passes && wanted.is_none_or(|index| interpreter.measures[index] != 0)
        }) {
            // Only a first playing can tell where the end of a long trial starts.
            let all = record(program, start.clone(), None).0.done;
            let (Recorder { steps, rolls, .. }, fault) = record(program, start, Some(all));
            return Ok(Trace {
                trial: passed,
                steps,
                fault: fault.map(|fault| (spelt(program, rolls), fault)),
            });
        }
        work += 10 + interpreter.steps;
    }
    let trials = counted(passed, "trial");
    Err(match wanted {
        Some(index) if passed > 0 => {
            Error::input(format!("`{}` held in none of {trials}", program.measures[index].name))
        }
        _ => Error::input("no trial that was played passed every `require`"),
    }
    .help("make it likelier with --set, or set the values that lead to it"))
}

fn record(program: &Program, mut draws: Plain, all: Option<u64>) -> (Recorder<'_>, Option<Error>) {
    let recorder = Recorder { program, all, done: 0, rolls: Vec::new(), steps: Vec::new() };
    let mut interpreter = Interpreter::watched(program, recorder);
    let fault = interpreter.play(&mut draws).err().map(|fault| program.error(*fault));
    (interpreter.watcher, fault)
}

fn spelt(program: &Program, rolls: Vec<(Site, Vec<i64>)>) -> String {
    let roll = |(site, entries): (Site, Vec<i64>)| {
        let (text, entries) = program.debug.roll(site, &entries);
        let more = if entries.len() > SHOWN_DICE { " ..." } else { "" };
        format!("{text}: {}{more}", entries[..entries.len().min(SHOWN_DICE)].join(" "))
    };
    Vec::from_iter(rolls.into_iter().map(roll)).join(", ")
}

impl Recorder<'_> {
    fn shows(&self) -> bool {
        self.all.is_some_and(|all| self.done < SHOWN_STEPS || self.done + SHOWN_STEPS >= all)
    }
}

impl Watcher for Recorder<'_> {
    fn drew(&mut self, expr: &Expr, entries: impl Iterator<Item = i64>) {
        if !self.shows() {
            return;
        }
        match self.rolls.iter_mut().find(|(site, _)| site.byte == expr.at.byte) {
            Some((_, earlier)) if earlier.len() > SHOWN_DICE => {}
            Some((_, earlier)) => earlier.extend(entries),
            None => self.rolls.push((expr.at, entries.collect())),
        }
    }

    fn set(&mut self, slot: Slot, slots: &[Vec<i64>]) {
        if !self.program.debug.marks_step(slot) {
            return;
        } else if self.shows() {
            let step = self.program.debug.step(slot, &|slot| Some(slots[slot].clone()));
            self.steps.push((
                self.done,
                step,
                spelt(self.program, std::mem::take(&mut self.rolls)),
            ));
        }
        self.done += 1;
    }
}
