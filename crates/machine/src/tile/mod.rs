//! Plays bytecode on a tile of lanes.

mod arithmetic;
mod deal;
mod doubles;
mod draws;
mod folds;
mod kernels;
mod laws;
mod lists;
mod masks;
mod memory;
mod picks;
mod tally;

use std::sync::Arc;

use fearless_simd::Simd;
use oddsworks_core::simd::{Stream, vectorized};
use oddsworks_language::ir::{Fault, Site};

use crate::code::{self, Cause, Check, Code, DECK_CARDS, LookUp, Op, Register, Rows, with_width};
use arithmetic::holds;
pub use draws::Draws;
use kernels::Kernel;
use memory::Memory;
pub(crate) use memory::{At, each, for_lines};

type Instruction = code::Instruction<Register>;

/// The steps in a unit of a trial's age.
pub const STEPS_OF_AN_AGE: u64 = 1 << 20;

pub struct Tile<S: Simd> {
    pub code: Code,
    pub memory: Memory<S>,
    steps: Vec<(Step, Option<Kernel<S>>)>,
    loops: Vec<LoopState>,
    /// The steps that the loops have taken in this block.
    pub clock: u64,
    /// A trial that gets older than this stops the tile.
    pub max_age: i8,
    /// The last `require` that a trial failed.
    pub last_rejection: Site,
}

#[derive(Clone, Copy, Default)]
struct LoopState {
    /// The trials that are ready for its next turn.
    ready: usize,
    /// The trials that were in it, or in the loops inside, when this turn began.
    inside: usize,
    /// These two count from when it was entered.
    turns: usize,
    idle: f64,
}

/// An instruction, with what is read of it each time in one place.
struct Step {
    op: Op,
    out: Register,
    args: [Register; 4],
    rows: Rows<Register>,
    look_up: Option<Arc<LookUp>>,
    instruction: Instruction,
}

/// A step, with the rows that it has to work on this time. It is passed in two of the CPU's registers.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    step: &'a Step,
    rows: usize,
}

/// Why a sweep could not be finished.
pub enum Stop {
    /// This guess does not hold this value.
    Guess(usize, i64),
    /// A trial has passed the tile's `max_age` in the loop at this place.
    Old(Site),
    Unexplained,
    Fault(Box<Fault>),
}

impl<'a> Work<'a> {
    #[inline(always)]
    fn out(self) -> Register {
        self.step.out
    }

    #[inline(always)]
    fn arg(self, index: usize) -> Register {
        self.step.args[index]
    }

    fn instruction(self) -> &'a Instruction {
        &self.step.instruction
    }

    #[inline(always)]
    fn look_up(self) -> &'a LookUp {
        self.step.look_up.as_ref().expect("a table")
    }
}

impl<S: Simd> Tile<S> {
    /// There is none if the system refuses the memory.
    pub fn new(simd: S, mut code: Code) -> Option<Self> {
        let step = |instruction: Instruction| {
            let Instruction { op, out, ref args, rows, .. } = instruction;
            let args = std::array::from_fn(|index| args.get(index).copied().unwrap_or_default());
            let look_up = if let Op::LookUp(table) = op {
                Some(code.tables.look_ups[table].clone())
            } else {
                None
            };
            let kernel = kernels::of(&instruction, &code.tables);
            (Step { op, out: out.unwrap_or_default(), args, rows, look_up, instruction }, kernel)
        };
        Some(Self {
            memory: Memory::new(simd, &code)?,
            steps: std::mem::take(&mut code.instructions).into_iter().map(step).collect(),
            loops: vec![LoopState::default(); code.tables.loops.len()],
            clock: 0,
            max_age: i8::MAX,
            last_rejection: Site::default(),
            code,
        })
    }

    /// Forgets the last block. A draw reads the first rows of a deck in every lane, so they go too.
    pub fn start(&mut self, draws: &mut Draws<S>, stream: Stream) {
        draws.start(stream);
        (self.clock, self.memory.lines) = (0, self.code.lines);
        self.loops.fill(LoopState::default());
        for &(home, rows) in &self.code.homes {
            with_width!(home.width, T => for row in 0..rows.min(DECK_CARDS) {
                self.memory.lanes::<T>(home, row).fill(0);
            });
        }
    }

    /// Plays the code once through, for so many `trials`. Gives the number that are left waiting.
    pub fn sweep(&mut self, draws: &mut Draws<S>, trials: usize) -> Result<usize, Stop> {
        vectorized!(self.memory.simd, self.run(draws, trials))?;
        Ok(self.loops.iter().map(|state| state.ready).sum())
    }

    #[inline(always)]
    fn run(&mut self, draws: &mut Draws<S>, trials: usize) -> Result<(), Stop> {
        let tables = &self.code.tables;
        let (memory, mut position) = (&mut self.memory, 0);
        while let Some((step, kernel)) = self.steps.get(position) {
            let rows = match step.rows.limit {
                Some(limit) => (memory.from::<i16>(limit, 0)[0] as usize).min(step.rows.count),
                None => step.rows.count,
            };
            let work = Work { step, rows };
            position += 1;
            if let Some(kernel) = kernel {
                kernel(memory, work);
                continue;
            }
            let mask = work.arg(0);
            match step.op {
                Op::Guard(check) => guard(memory, work, &tables.checks[check])?,
                Op::Roll(pool) => draws.roll(memory, work, &tables.throwers[pool]),
                Op::Pool { pattern, check } => {
                    if let Some(lane) = draws.pool(memory, work, pattern, &tables.patterns[pattern])
                    {
                        return Err(stop(memory, work, &tables.checks[check], 0, lane));
                    }
                }
                Op::Pick if memory.any(mask) => draws.pick(memory, work),
                Op::Toss { coin, check } if memory.any(mask) => {
                    if let Some(lane) = draws.toss(memory, work, &tables.coins[coin]) {
                        return Err(stop(memory, work, &tables.checks[check], 0, lane));
                    }
                }
                Op::Law(law) => draws.law(memory, work, law),
                Op::Bernoulli => draws.bernoulli(memory, work),
                Op::Deal(cards) => with_width!(mask.width, T => {
                    vectorized!(memory.simd, deal::deal::<S, T>(draws, memory, work, cards))
                }; 1: i8, _: i16),
                Op::Skip(index) if !memory.any(mask) => position = tables.resumes[index] + 1,
                Op::Reject(require) if memory.any(mask) => {
                    self.last_rejection = tables.requires[require]
                }
                Op::Enter(index) | Op::Again(index) => {
                    let (repeat, is_entered) = (&tables.loops[index], step.op == Op::Enter(index));
                    self.loops[index].ready = memory.count(mask);
                    let inside =
                        self.loops[index..=repeat.last_inner].iter().map(|it| it.ready).sum();
                    let around = repeat.parent.map_or(trials, |parent| self.loops[parent].inside);
                    let (state, share) = (&mut self.loops[index], inside as f64 / around as f64);
                    let (turns, idle) =
                        if is_entered { (0, 0.0) } else { (state.turns + 1, state.idle) };
                    *state = LoopState { inside, turns, idle: idle + 1.0 - share, ..*state };
                    let goes_on = repeat.pace.goes_on(turns, state.idle, share);
                    position = 1 + if goes_on { repeat.start } else { repeat.end };

                    let before = self.clock;
                    self.clock += if is_entered { 0 } else { repeat.pace.steps };
                    let ages = self.clock / STEPS_OF_AN_AGE - before / STEPS_OF_AN_AGE;
                    if ages > 0 && grow_older(memory, work, ages) > self.max_age {
                        return Err(Stop::Old(repeat.at));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// Adds to the ages of the trials that are in a loop, and gives the greatest.
#[cold]
fn grow_older<S: Simd>(memory: &mut Memory<S>, work: Work, ages: u64) -> i8 {
    let mut oldest = 0;
    for lane in 0..64 * memory.lines {
        if memory.get(work.arg(0), 0, lane) != 0 {
            let age = &mut memory.from::<i8>(work.out(), 0)[lane];
            *age = age.saturating_add(ages.try_into().unwrap_or(i8::MAX));
            oldest = oldest.max(*age);
        }
    }
    oldest
}

fn guard<S: Simd>(memory: &mut Memory<S>, work: Work, check: &Check) -> Result<(), Stop> {
    let (mask, values) = (work.arg(0), work.arg(1));
    let holds = with_width!(values.width, T => match mask.is_constant() && memory.get(mask, 0, 0) == 1 && mask.row_step == 0 {
        true => vectorized!(memory.simd, holds::<S, T, false>(memory, work, check.bounds)),
        false => vectorized!(memory.simd, holds::<S, T, true>(memory, work, check.bounds)),
    });
    if holds {
        return Ok(());
    }
    let mut all =
        (0..64 * memory.lines).flat_map(|lane| (0..work.rows).map(move |row| (row, lane)));
    let is_outside = |&(row, lane): &(usize, usize)| {
        memory.get(mask, row, lane) != 0
            && !check.bounds.holds(memory.get(values, row, lane).into())
    };
    let (row, lane) = all.find(is_outside).expect("a lane outside the bounds");
    Err(stop(memory, work, check, row, lane))
}

#[cold]
fn stop<S: Simd>(memory: &Memory<S>, work: Work, check: &Check, row: usize, lane: usize) -> Stop {
    let (explain, variables) = match &check.cause {
        Cause::Guess(guess) => return Stop::Guess(*guess, memory.get(work.arg(1), row, lane)),
        Cause::Unexplained => return Stop::Unexplained,
        Cause::Fault { explain, variables } => (explain, variables),
    };
    let evidence = &work.instruction().evidence;
    let (numbers, lists) = evidence.split_at(evidence.len() - 2 * variables.len());
    let mut fault = explain(&Vec::from_iter(numbers.iter().map(|&it| memory.get(it, row, lane))));
    for (&slot, &[len, entries]) in variables.iter().zip(lists.as_chunks().0) {
        let rows = 0..memory.get(len, 0, lane) as usize;
        fault.values.push((slot, rows.map(|row| memory.get(entries, row, lane)).collect()));
    }
    Stop::Fault(fault.into())
}
