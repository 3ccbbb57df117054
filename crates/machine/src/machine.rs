//! Plays the blocks of a program: starts trials as lanes fall free, and hands on those that end.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use fearless_simd::Simd;
use oddsworks_core::engine::{Blocks, RealSums};
use oddsworks_core::simd::{CpuPath, Stream, Vectorized};
use oddsworks_language::ir::{Fault, Program};
use oddsworks_language::limits::{MAX_REJECTIONS, MAX_STEPS};
use oddsworks_language::ranges::Ranges;

use crate::ASIDE;
use crate::code::Register;
use crate::compile::{ENDED, MEASURES, STARTING, Source, WAITING, compile};
use crate::guesses::Guesses;
use crate::plan::Plan;
use crate::probe::{self, Pilot};
use crate::tile::{Draws, STEPS_OF_AN_AGE, Stop, Tile};

/// At this age a trial may be endless, and one lane reaches the limit of steps far sooner than a tile.
const SUSPECT_AGE: i8 = 3;
const MAX_AGE: i8 = (MAX_STEPS / STEPS_OF_AN_AGE) as i8;
/// Slow trials may fail a `require` only this often in a row, once they have taken the steps of a trial.
const MAX_SLOW_REJECTIONS: u64 = 10_000;

/// A program that is ready to be played, on any number of threads.
pub struct Machine {
    program: Arc<Program>,
    ranges: Arc<Ranges>,
    plan: Plan,
    guesses: Mutex<Guesses>,
    /// What a search for an endless trial has found.
    endless: OnceLock<Result<(), Fault>>,
    /// The mean steps of the IR for each trial that counts. It does not move when the machine is tuned.
    pub steps: f64,
}

/// Some trials that have ended, and have passed every `require`.
pub trait Ended {
    /// From now on counts only those in which this condition held, or else all of them.
    fn given(&mut self, condition: Option<usize>);

    /// In how many of them an event happened.
    fn hits(&mut self, measure: usize) -> u64;

    /// The sum of a measure over them, and of its squares.
    fn sums(&mut self, measure: usize) -> [i128; 2];

    /// The same for a measure of doubles. There are none where all are 0.
    fn real_sums(&mut self, measure: usize) -> Option<RealSums>;

    /// Calls `add` with the values of a measure, and how many trials have each.
    fn count_values(&mut self, measure: usize, add: &mut dyn FnMut(i64, u64));

    /// The measures of each.
    #[cfg(test)]
    fn trials(&mut self) -> Vec<Vec<i64>>;
}

type Listener<'a> = &'a mut dyn FnMut(&mut dyn Ended);

struct Job<'a> {
    machine: &'a Machine,
    blocks: Blocks,
    listen: Listener<'a>,
}

impl Machine {
    /// A few trials are played for it, so a likely fault is found before any work starts.
    pub fn new(program: Arc<Program>, ranges: Arc<Ranges>) -> Result<Self, Fault> {
        let pilot = Pilot::of(&program)?;
        Ok(Self {
            plan: Plan::of(&program, &ranges, &pilot),
            guesses: Guesses::new(&program, &ranges, &pilot).into(),
            endless: OnceLock::new(),
            steps: pilot.steps as f64 / (pilot.passed as f64).max(0.1),
            program,
            ranges,
        })
    }

    /// Gives the number of random words that were drawn.
    pub fn play(&self, path: CpuPath, blocks: Blocks, listen: Listener) -> Result<u64, Fault> {
        path.run(Job { machine: self, blocks, listen })
    }

    /// Refuses a program whose `require` almost never holds.
    pub fn check_passes(&self) -> Result<(), Fault> {
        self.play(CpuPath::best(), Blocks::single(ASIDE, 10), &mut |_| ()).map(drop)
    }

    pub(crate) fn guesses(&self) -> MutexGuard<'_, Guesses> {
        self.guesses.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn tile<S: Simd>(&self, draws: &mut Draws<S>, explains: bool) -> Result<Tile<S>, Fault> {
        let (Self { program, ranges, plan, .. }, guesses) = (self, &self.guesses().clone());
        let code =
            compile(Source { program, ranges, plan, guesses, explains }, &mut draws.thresholds);
        let bytes = 64 * code.size;
        let mut tile =
            Tile::new(draws.random.simd, code).ok_or_else(|| Fault::out_of_memory(bytes))?;
        tile.max_age =
            if self.endless.get().is_some_and(Result::is_ok) { MAX_AGE } else { SUSPECT_AGE };
        Ok(tile)
    }

    /// Starts just so many trials that the block has its number if they all pass, and plays each to
    /// its end. Where no trial can wait, it starts more, and counts those in the first lanes.
    fn play_block<S: Simd>(
        &self,
        tile: &mut Tile<S>,
        draws: &mut Draws<S>,
        stream: Stream,
        trials: usize,
        mut listen: impl FnMut(&mut dyn Ended),
    ) -> Result<(), Stop> {
        let [starting, waits, ended] = [STARTING, WAITING, ENDED].map(|port| tile.code.ports[port]);
        let (full, may_wait) = (64 * tile.code.lines, self.plan.refills());
        let (mut wanted, mut has_rejected) = (trials, false);
        let (mut rejected, mut last_pass) = (0, 0);
        tile.start(draws, stream);
        while wanted > 0 {
            let busy = if has_rejected && !may_wait { full } else { wanted.min(full) };
            if !may_wait {
                tile.memory.lines = busy.div_ceil(64);
            } else if 4 * busy.div_ceil(64) <= 3 * tile.memory.lines {
                tile.memory.shrink(busy.div_ceil(64), waits, &tile.code.homes);
            }
            tile.memory.set_to_others(starting, waits);
            tile.memory.drop_last(starting, 64 * tile.memory.lines - busy);

            let finished = busy - tile.sweep(draws, busy)?;
            let passed = tile.memory.count(ended);
            has_rejected |= passed < finished;
            if passed > 0 {
                tile.memory.drop_last(ended, passed.saturating_sub(wanted));
                listen(&mut Counted { tile, mask: ended });
                (wanted, rejected, last_pass) = (wanted.saturating_sub(passed), 0, tile.clock);
                continue;
            }
            rejected += finished as u64;
            let is_slow = tile.clock - last_pass > MAX_STEPS;
            if rejected >= if is_slow { MAX_SLOW_REJECTIONS } else { MAX_REJECTIONS } {
                return Err(Stop::Fault(Fault::rarely_holds(tile.last_rejection, rejected).into()));
            }
        }
        Ok(())
    }
}

impl Vectorized for Job<'_> {
    type Output = Result<u64, Fault>;

    /// A block that stops is played again from the same bits, with what it lacked. The sweeps that were
    /// counted the first time come out the same, and are passed over.
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Self { machine, blocks, listen } = self;
        let (mut draws, mut explains) = (Draws::new(simd), false);
        let mut tile = machine.tile(&mut draws, explains)?;
        for block in blocks {
            let (drawn, mut counted) = (draws.random.drawn, 0);
            loop {
                let mut sweeps = 0;
                let played = machine.play_block(
                    &mut tile,
                    &mut draws,
                    block.stream,
                    block.trials,
                    |ended| {
                        sweeps += 1;
                        if sweeps > counted {
                            counted = sweeps;
                            listen(ended);
                        }
                    },
                );
                match played {
                    Ok(()) => break,
                    Err(Stop::Fault(fault)) => return Err(*fault),
                    Err(Stop::Guess(guess, value)) => machine.guesses().widen(guess, value),
                    Err(Stop::Unexplained) => explains = true,
                    Err(Stop::Old(at)) if tile.max_age == MAX_AGE => {
                        return Err(Fault::too_many_steps(at));
                    }
                    Err(Stop::Old(_)) => {
                        machine.endless.get_or_init(|| probe::search(&machine.program)).clone()?
                    }
                }
                drop(tile);
                (tile, draws.random.drawn) = (machine.tile(&mut draws, explains)?, drawn);
            }
        }
        Ok(draws.random.drawn)
    }
}

/// The lanes of a tile that are counted.
struct Counted<'a, S: Simd> {
    tile: &'a mut Tile<S>,
    mask: Register,
}

impl<S: Simd> Ended for Counted<'_, S> {
    fn given(&mut self, condition: Option<usize>) {
        let Tile { code, memory, .. } = self.tile;
        let held = |condition| memory.both(code.ports[ENDED], code.ports[MEASURES + condition]);
        self.mask = condition.map_or(code.ports[ENDED], held);
    }

    fn hits(&mut self, measure: usize) -> u64 {
        self.tile.memory.hits(self.mask, self.tile.code.ports[MEASURES + measure])
    }

    fn sums(&mut self, measure: usize) -> [i128; 2] {
        self.tile.memory.sums(self.mask, self.tile.code.ports[MEASURES + measure])
    }

    fn real_sums(&mut self, measure: usize) -> Option<RealSums> {
        self.tile.memory.real_sums(self.mask, self.tile.code.ports[MEASURES + measure])
    }

    fn count_values(&mut self, measure: usize, add: &mut dyn FnMut(i64, u64)) {
        self.tile.memory.count_values(self.mask, self.tile.code.ports[MEASURES + measure], add)
    }

    #[cfg(test)]
    fn trials(&mut self) -> Vec<Vec<i64>> {
        let Tile { code, memory, .. } = self.tile;
        let ended =
            (0..64 * memory.lines).filter(|&lane| memory.get(code.ports[ENDED], 0, lane) != 0);
        ended
            .map(|lane| code.ports[MEASURES..].iter().map(|&it| memory.get(it, 0, lane)).collect())
            .collect()
    }
}
