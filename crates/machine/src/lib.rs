//! The machine that plays programs and dice notation, a batch of trials at a time.
//!
//! It walks the parsed program once for a whole batch. Each value is a column with a lane for each
//! trial, so the cost of the walk is shared by thousands of trials. No step depends on the CPU path.

pub mod buffer;
mod column;
pub mod dice;
mod draws;
mod evaluate;
mod lists;
mod machine;
mod plan;
pub mod probe;
mod random;
pub mod scalar;
pub mod stress;
pub mod trace;
mod vector;
pub mod ways;

use fearless_simd::Simd;
use oddsworks_core::engine::Blocks;
use oddsworks_core::simd::{CpuPath, Generator, Stream, Vectorized};

pub use column::Column;
use draws::Draws;
use draws::Random;
pub use draws::{Notation, Roller};
use machine::{Machine, Result};
use oddsworks_language::ir::{Expr, Fault, Program};
use oddsworks_language::limits::MAX_REJECTIONS;
pub use vector::Vector;

/// The key of the streams that belong to no experiment.
const ASIDE: [u64; 4] = [5, 6, 7, 8];

/// Hears of the trials of a batch that count: the first so many lanes of each measure.
type Listener<'a> = &'a mut dyn FnMut(&Vector, &[Column], usize);

/// Plays `blocks` in batches of at most so many `lanes`, on the CPU path of `random`.
pub fn play<S: Simd>(
    program: &Program,
    lanes: usize,
    random: &mut Generator<S>,
    blocks: Blocks,
    listen: Listener,
) -> std::result::Result<(), Fault> {
    let mut machine = Machine::on(program, CpuPath::of(random.simd), random);
    for block in blocks {
        machine.draws.start(block.stream);
        let work = machine.play_trials(block.trials, lanes, MAX_REJECTIONS, listen);
        work.map_err(|fault| *fault)?.ok_or_else(|| machine.starved())?;
    }
    Ok(())
}

impl<'a> Machine<'a> {
    fn on(program: &'a Program, path: CpuPath, random: &'a mut dyn Random) -> Self {
        let draws = Draws { random, scalar: Stream::default().scalar(), roller: Roller::default() };
        Self::new(program, Vector::new(path), draws)
    }

    /// Plays batches until so many `trials` have passed every `require`. It gives up once `patience`
    /// trials in a row have failed.
    /// Which trials count depends only on their lanes and on whether they passed.
    fn play_trials(
        &mut self,
        trials: usize,
        max_lanes: usize,
        patience: u64,
        listen: Listener,
    ) -> Result<Option<()>> {
        let mut wanted = trials;
        let (mut rejected_steps, mut has_rejected) = (0, false);
        while wanted > 0 {
            let lanes = if has_rejected {
                max_lanes
            } else {
                wanted.div_ceil(wanted.div_ceil(max_lanes)).next_multiple_of(64)
            };
            let mut played = self.play(lanes)?;
            let mut passed = lanes;
            if played.passed.min == 0 {
                let mut positions = self.vector.positions(&played.passed);
                (passed, has_rejected) = (positions.len(), true);
                positions.resize(passed.next_multiple_of(64), 0);
                self.vector.len = positions.len();
                played
                    .measures
                    .iter_mut()
                    .for_each(|column| *column = self.vector.gather(column, &positions));
            }
            if passed == 0 {
                self.rejected += lanes as u64;
                rejected_steps += self.vector.steps.get();
                if self.rejected >= patience || rejected_steps >= 2 * patience {
                    return Ok(None);
                }
                continue;
            }
            (self.rejected, rejected_steps) = (0, 0);
            listen(&self.vector, &played.measures, passed.min(wanted));
            wanted -= passed.min(wanted);
        }
        Ok(Some(()))
    }

    fn starved(&self) -> Fault {
        Fault::rarely_holds(self.last_rejection, self.rejected)
    }
}

/// Plays so many `trials` on a stream that belongs to no experiment, unless hardly any pass. Gives the
/// values of each measure, ascending.
pub fn sample(
    program: &Program,
    lanes: usize,
    trials: usize,
) -> std::result::Result<Option<Vec<Vec<i64>>>, Fault> {
    let mut values = vec![Vec::new(); program.measures.len()];
    let work = aside(program, CpuPath::best(), trials as u64, |machine| {
        machine.play_trials(trials, lanes, MAX_REJECTIONS / 100, &mut |_, measures, trials| {
            for (values, column) in values.iter_mut().zip(measures) {
                values.extend((0..trials).map(|lane| column.get(lane)));
            }
        })
    });
    values.iter_mut().for_each(|values| values.sort_unstable());
    Ok(work.map_err(|fault| *fault)?.map(|()| values))
}

/// Refuses a program whose `require` almost never holds.
pub fn check_passes(program: &Program, lanes: usize) -> std::result::Result<(), Fault> {
    aside(program, CpuPath::best(), 0, |machine| {
        let work = machine.play_trials(10, lanes, MAX_REJECTIONS, &mut |_, _, _| ());
        work.map_err(|fault| *fault)?.ok_or_else(|| machine.starved())
    })
}

/// Gives `work` a machine on a stream that belongs to no experiment.
fn aside<T>(
    program: &Program,
    path: CpuPath,
    block: u64,
    work: impl FnOnce(&mut Machine) -> T,
) -> T {
    let mut random = generator(path);
    let mut machine = Machine::on(program, path, &mut *random);
    machine.draws.start(Stream { key: ASIDE, block });
    work(&mut machine)
}

/// The same for the totals of so many `throws` of a die, ascending.
pub fn sample_die(die: &Expr, throws: usize, trials: usize) -> Vec<i64> {
    let (mut vector, mut random) = (Vector::new(CpuPath::best()), generator(CpuPath::best()));
    vector.len = trials.next_multiple_of(64);
    random.start(Stream { key: ASIDE, block: 0 });
    let totals = Roller::default().total(&vector, &mut *random, &Notation::new(die), throws);
    let mut totals = Vec::from_iter((0..vector.len).map(|lane| totals.get(lane)));
    totals.sort_unstable();
    totals
}

fn generator(path: CpuPath) -> Box<dyn Random> {
    struct Start;

    impl Vectorized for Start {
        type Output = Box<dyn Random>;

        fn run<S: Simd>(self, simd: S) -> Self::Output {
            Box::new(Generator::new(simd))
        }
    }

    path.run(Start)
}

#[cfg(test)]
mod lowering_tests;
#[cfg(test)]
mod range_tests;
#[cfg(test)]
mod tests;
