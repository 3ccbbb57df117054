//! Finds how far one trial can land from the usual, where a plain sample would not show it.
//!
//! ```text
//! play some plain trials, and note the numbers that each expression gives
//! for each expression whose bounds go past those numbers:
//!     play trials in which it is pushed one step further, as a rare test is to its other side
//!     do the same for each expression that only those trials reach
//! for each chance that varies: play trials with the inputs at which it is least, and greatest
//! for each output: play the end of its farthest trial afresh, for as long as that lands much farther
//! ```
//!
//! So what is rare is found from the program, however rare it is. These trials only size intervals,
//! and their random numbers belong to no experiment.

use std::rc::Rc;

use oddsworks_core::contract::Draws;
use oddsworks_core::double::{decode, encode};
use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::{Expr, Op, Program, Site, Statement};
use oddsworks_language::ranges::Ranges;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::scalar::{Interpreter, Watcher};

const PLAIN_TRIALS: usize = 32;
const TRIALS_OF_A_PUSH: usize = 3;
const TRIES_OF_A_PUSH: usize = 100;
const FRESH_ENDS: usize = 32;
/// The inputs of a chance are tried in up to this many combinations.
const MAX_INPUTS: i128 = 1_000;
/// A light tail soon stops growing by this factor, and one that falls like a power never does.
const MUCH_FARTHER: f64 = 1.5;
/// The work is limited to this many steps, or to so many plain trials if that is more.
const STEPS: u64 = 100_000_000;
const LONG_TRIALS: f64 = 400.0;

/// How far a measure got from its median.
pub struct Reach {
    pub median: f64,
    pub distance: f64,
}

/// An expression, by its id, and the number that it is to give.
type Push = (usize, i64);

/// What plays a trial again: its pushes, and the random words that it used.
#[derive(Clone, Default)]
struct Trial {
    pushes: Rc<[Push]>,
    words: Rc<[u64]>,
}

/// Draws from the `words`, and then from fresh ones, which it adds to them.
struct Tape {
    words: Vec<u64>,
    used: usize,
    fresh: Xoshiro256PlusPlus,
}

struct Pusher {
    /// By id, the least and the greatest number, and the last.
    seen: Vec<Option<[i64; 2]>>,
    last: Vec<i64>,
    /// Whether a push of each holds again for the same operands.
    lasts: Vec<bool>,
    pushes: Vec<(Push, Option<Made>)>,
    draws: u64,
}

/// The draws so far and the operands, when a push was made.
type Made = (u64, Vec<i64>);

/// The trial that is farthest from an output's median.
struct Record {
    measure: usize,
    /// There is none until its condition has held.
    median: Option<f64>,
    distance: f64,
    trial: Trial,
}

struct Stress<'a> {
    interpreter: Interpreter<'a, Pusher>,
    program: &'a Program,
    ranges: &'a Ranges,
    tape: Tape,
    steps_left: u64,
    /// What is to blame where the work runs out between trials.
    last_require: Site,
    records: Vec<Record>,
    /// The expressions that are yet to be pushed. Each that a trial has reached comes with that trial.
    unreached: Vec<&'a Expr>,
    reached: Vec<(&'a Expr, Trial)>,
}

/// The reach of each of the `measures` at these positions, or else the place where a trial ran past a
/// limit before that was known. A plain trial takes so many `steps` on average.
pub fn of(
    program: &Program,
    ranges: &Ranges,
    measures: &[usize],
    steps: f64,
) -> Vec<Result<Reach, Site>> {
    if measures.is_empty() {
        return Vec::new();
    }
    let exprs = Statement::parts(&program.statements);
    let mut stress = Stress {
        interpreter: Interpreter::watched(program, Pusher::new(program)),
        program,
        ranges,
        tape: Tape { words: Vec::new(), used: 0, fresh: Xoshiro256PlusPlus::seed_from_u64(0) },
        steps_left: STEPS.max((LONG_TRIALS * steps) as u64),
        last_require: Statement::last_require(&program.statements),
        records: Vec::new(),
        unreached: exprs.filter(|expr| is_worth_pushing(expr, ranges)).collect(),
        reached: Vec::new(),
    };
    let pushed = stress.play_plain(measures).and_then(|()| stress.push_each());
    let steps_left = stress.steps_left;
    let reach = |output| {
        stress.steps_left = steps_left;
        pushed.and_then(|()| stress.go_farther(output))
    };
    (0..measures.len()).map(reach).collect()
}

impl Stress<'_> {
    fn play_plain(&mut self, measures: &[usize]) -> Result<(), Site> {
        let (mut trials, enough) = (Vec::new(), self.steps_left / 2);
        while trials.len() < PLAIN_TRIALS && (self.steps_left > enough || trials.is_empty()) {
            if self.play(&Rc::default(), &[])? {
                trials.push((self.interpreter.measures.clone(), self.last_trial(&Rc::default())));
            }
        }
        for &measure in measures {
            let counted = |(values, trial): &'_ (Vec<_>, Trial)| {
                Some((self.value(measure, values)?, trial.clone()))
            };
            let mut counted = Vec::from_iter(trials.iter().filter_map(counted));
            counted.sort_by_key(|&(value, _)| encode(value));
            let median = counted.get(counted.len() / 2).map(|&(value, _)| value);
            let distances =
                counted.into_iter().filter_map(|(it, trial)| Some(((it - median?).abs(), trial)));
            let (distance, trial) = distances.max_by_key(|it| encode(it.0)).unwrap_or_default();
            self.records.push(Record { measure, median, distance, trial });
        }
        Ok(())
    }

    /// The value of a `measure` in a trial that has these `values`, if it counts there.
    fn value(&self, measure: usize, values: &[i64]) -> Option<f64> {
        let counts = self.program.measures[measure].counts_in(values);
        counts.then(|| self.ranges.measures[measure].value(values[measure].into()))
    }

    fn push_each(&mut self) -> Result<(), Site> {
        let ranges = self.ranges;
        while let Some((expr, Trial { pushes, words })) = self.reached.pop() {
            let seen = self.interpreter.watcher.seen[expr.id].expect("it was reached");
            let further = beyond(seen, expr, ranges).map(|number| vec![(expr.id, number)]);
            for further in further.chain(extreme_inputs(expr, ranges)) {
                let pushes = [&pushes[..], &further].concat().into();
                // A trial that fails a `require` shows nothing, so ever less of it is kept.
                let mut passed = 0;
                for attempt in 0..TRIES_OF_A_PUSH {
                    let kept = words.len() - words.len() * attempt / TRIES_OF_A_PUSH;
                    passed += usize::from(self.play(&pushes, &words[..kept])?);
                    if passed == TRIALS_OF_A_PUSH {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    fn go_farther(&mut self, output: usize) -> Result<Reach, Site> {
        let mut reached = 0.0;
        loop {
            let Record { median, distance, ref trial, .. } = self.records[output];
            if distance <= MUCH_FARTHER * reached {
                return Ok(Reach { median: median.unwrap_or(0.0), distance });
            }
            let Trial { pushes, words } = trial.clone();
            reached = distance;
            for attempt in 0..FRESH_ENDS {
                let dropped = (words.len() >> (1 + attempt % 4)).max(1);
                self.play(&pushes, &words[..words.len().saturating_sub(dropped)])?;
            }
        }
    }

    /// Plays a trial that starts with these `words`, and tells whether it counts. A push may lead to
    /// a fault that no true trial has, so only one at a limit ends the search.
    fn play(&mut self, pushes: &Rc<[Push]>, words: &[u64]) -> Result<bool, Site> {
        words.clone_into(&mut self.tape.words);
        self.tape.used = 0;
        self.interpreter.watcher.pushes = pushes.iter().map(|&push| (push, None)).collect();
        self.interpreter.max_steps = self.steps_left;
        let ending = self.interpreter.play(&mut self.tape);
        self.steps_left = self.steps_left.saturating_sub(1 + self.interpreter.steps);
        let is_seen = |expr: &mut &Expr| self.interpreter.watcher.seen[expr.id].is_some();
        let new = Vec::from_iter(self.unreached.extract_if(.., is_seen));
        if !new.is_empty() {
            let trial = self.last_trial(pushes);
            self.reached.extend(new.into_iter().map(|expr| (expr, trial.clone())));
        }
        match ending {
            Err(fault) if fault.is_limit => return Err(fault.at),
            _ if self.steps_left == 0 => return Err(self.last_require),
            Ok(true) => {}
            _ => return Ok(false),
        }
        for output in 0..self.records.len() {
            let Record { measure, distance: farthest, .. } = self.records[output];
            let Some(value) = self.value(measure, &self.interpreter.measures) else { continue };
            let median = *self.records[output].median.get_or_insert(value);
            let distance = (value - median).abs();
            if distance > farthest {
                self.records[output] = Record {
                    measure,
                    median: Some(median),
                    distance,
                    trial: self.last_trial(pushes),
                };
            }
        }
        Ok(true)
    }

    fn last_trial(&self, pushes: &Rc<[Push]>) -> Trial {
        Trial { pushes: pushes.clone(), words: self.tape.words[..self.tape.used].into() }
    }
}

/// A name only hands on what is pushed elsewhere, but a flag may be a test by itself.
fn is_worth_pushing(expr: &Expr, ranges: &Ranges) -> bool {
    let span = ranges.exprs[expr.id].map_or(0.0, |known| known.span());
    match expr.op {
        _ if expr.is_list() => false,
        Op::If | Op::Let(_) => false,
        Op::Name(_) | Op::Bound(_) => span == 1.0 && !expr.is_double,
        _ => span > 0.0,
    }
}

/// The numbers that are one step past those that were `seen`, as far as `expr` can give them.
fn beyond(seen: [i64; 2], expr: &Expr, ranges: &Ranges) -> impl Iterator<Item = i64> + use<> {
    let known = ranges.exprs[expr.id].filter(|known| known.step().is_finite());
    let ends = known.into_iter().flat_map(move |known| {
        let ends = [(seen[0], -known.step()), (seen[1], known.step())].map(|(end, step)| {
            if known.is_double { encode(decode(end) + step) } else { end + step as i64 }
        });
        ends.map(|end| known.values.clamp(end.into()) as i64)
    });
    ends.filter(move |end| !(seen[0]..=seen[1]).contains(end))
}

/// The pushes that make a chance least and greatest, short of 0 and 1.
fn extreme_inputs(expr: &Expr, ranges: &Ranges) -> Vec<Vec<Push>> {
    let Op::Chance(formula) = &expr.op else { return Vec::new() };
    let each = libm::pow(MAX_INPUTS as f64, 1.0 / expr.args.len() as f64) as i128;
    let mut combinations = vec![Vec::new()];
    for input in &expr.args {
        let Some(known) = ranges.exprs[input.id].filter(|it| it.values.is_finite()) else {
            return Vec::new();
        };
        let Bounds { min, max } = known.values;
        let near_ends = (min..=max)
            .take(each as usize / 2 + 1)
            .chain((min + each / 2 + 1..=max).rev().take(each as usize / 2));
        let longer = |number: i128| {
            combinations.iter().map(move |earlier| [&earlier[..], &[number as i64]].concat())
        };
        combinations = near_ends.flat_map(longer).collect();
    }
    let chances = combinations
        .iter()
        .filter_map(|inputs| Some((formula.chance(inputs, expr.at).ok()?, inputs)));
    let chances = Vec::from_iter(chances.filter(|(chance, _)| !chance.is_int()));
    let pushes = |(_, inputs): &(_, &Vec<i64>)| {
        expr.args.iter().map(|arg| arg.id).zip(inputs.iter().copied()).collect()
    };
    [chances.iter().min(), chances.iter().max()]
        .into_iter()
        .flatten()
        .filter(|_| combinations.len() > 1)
        .map(pushes)
        .collect()
}

impl Pusher {
    /// What draws nothing gives the same again for the same operands, or the state that a rare test
    /// leads to would not last. A variable's own update is pushed once, or it might never move on.
    fn new(program: &Program) -> Self {
        let mut lasts = vec![false; program.exprs];
        for statement in Statement::all(&program.statements) {
            let is_update = statement.reads().any(|slot| statement.target() == Some(slot));
            statement
                .expressions()
                .flat_map(Expr::parts)
                .for_each(|part| lasts[part.id] = !part.is_random && !is_update);
        }
        Self {
            seen: vec![None; program.exprs],
            last: vec![0; program.exprs],
            lasts,
            pushes: Vec::new(),
            draws: 0,
        }
    }
}

impl Watcher for Pusher {
    fn drew(&mut self, _: &Expr, _: impl Iterator<Item = i64>) {
        self.draws += 1;
    }

    #[inline]
    fn gave(&mut self, expr: &Expr, mut number: i64) -> i64 {
        let [least, most] = self.seen[expr.id].get_or_insert([number; 2]);
        (*least, *most) = (number.min(*least), number.max(*most));
        if let Some(((_, pushed), made_at)) =
            self.pushes.iter_mut().find(|((id, _), _)| *id == expr.id)
        {
            let operands =
                Vec::from_iter(expr.args.iter().map(|arg| self.last[arg.id]).chain([number]));
            // With no draw in between, the same again could go on for ever.
            let is_again =
                |(draws, earlier): &(u64, _)| *earlier == operands && *draws < self.draws;
            if made_at.as_ref().is_none_or(|made| self.lasts[expr.id] && is_again(made)) {
                (number, *made_at) = (*pushed, Some((self.draws, operands)));
            }
        }
        self.last[expr.id] = number;
        number
    }
}

impl Tape {
    fn word(&mut self) -> u64 {
        if self.used == self.words.len() {
            self.words.push(self.fresh.next_u64());
        }
        self.used += 1;
        self.words[self.used - 1]
    }
}

impl Draws for Tape {
    fn coin(&mut self, _: usize, heads: f64, tails: f64) -> bool {
        tails == 0.0 || (self.word() as f64) < heads * u64::MAX as f64
    }

    fn rank(&mut self, _: usize, count: usize) -> usize {
        ((u128::from(self.word()) * count as u128) >> 64) as usize
    }
}
