//! Looks for the set of dice with the best profit against the worst opponents, by annealing.
//!
//! ```text
//! for each of many climbs, from random dice:
//!     while the temperature falls:
//!         give some equal faces of one die another value
//!         keep that if the worst profit holds, or else with a chance that falls with the loss
//! ```
//!
//! Work is counted and never timed, and each climb has its own random numbers. So a seed gives the
//! same set on any machine.

use oddsworks_core::error::{Error, Result};
use oddsworks_core::parallel;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::wager::{Picks, Run, Wager};
use crate::dice::limits::WAGER_VALUES;

const CLIMBS: u64 = 64;
/// The work of one climb, roughly in look-ups. Sets of any size thus take about the same time.
const WORK: usize = 30_000_000;
/// At the start, a loss of this much profit is kept about one time in three.
const FIRST_TEMPERATURE: f64 = 0.012;

pub struct Annealing {
    dice: usize,
    sides: i64,
    values: usize,
    tables: Vec<Picks>,
    work: usize,
}

#[derive(Debug, PartialEq)]
pub struct Best {
    /// Each die's faces in ascending order, counting from 0.
    pub dice: Vec<Vec<u16>>,
    /// The profit against the worst opponents, in units of `1 / sides^4`.
    pub profit: i64,
}

impl Annealing {
    /// Searches sets of `dice` dice whose `sides` faces each take one of `values` values.
    pub fn new(dice: usize, sides: usize, values: u64, opponents: usize) -> Result<Self> {
        if opponents >= dice {
            let message = format!("{opponents} opponents leave none of {dice} dice to pick");
            return Err(Error::input(message).help("use more --dice, or fewer --opponents"));
        }
        let values = WAGER_VALUES.check(values).map_err(|error| error.help("narrow --faces"))?;
        let tables = Picks::all(dice, opponents);
        Ok(Self { dice, sides: sides as i64, values: values as usize, tables, work: WORK })
    }

    /// How often `run` calls `advance`.
    pub fn steps(&self) -> u64 {
        CLIMBS
    }

    pub fn run(&self, seed: u64, advance: impl Fn(u64) + Sync) -> Best {
        let mut seeds = Random::seed_from_u64(seed);
        let generators = Vec::from_iter((0..CLIMBS).map(|_| Random::from_rng(&mut seeds)));
        let bests = parallel::map(generators, |rng| {
            let best = self.climb(rng);
            advance(1);
            best
        });
        bests.into_iter().max_by_key(|best| best.profit).expect("there are climbs")
    }

    fn climb(&self, mut rng: Random) -> Best {
        let plain = |_| vec![Run { face: below(self.values, &mut rng), sides: self.sides }];
        let mut wager = Wager::new(&Vec::from_iter((0..self.dice).map(plain)), self.values);
        let mut work = 0;
        let mut profit = self.worst_profit(&wager, i64::MIN, &mut work);
        let mut best = Best::of(&wager, profit);
        let mut runs = Vec::new();
        while work < self.work {
            let temperature = FIRST_TEMPERATURE * (1.0 - work as f64 / self.work as f64);
            let loss = -libm::log(1.0 - rng.random::<f64>()) * temperature;
            let floor = profit - (loss * self.sides.pow(4) as f64) as i64;

            let die = below(self.dice, &mut rng);
            runs.clone_from(&wager.dice()[die]);
            self.perturb(&mut runs, &mut rng);
            wager.try_out(die, &runs);
            work += 60 + 2 * self.dice * runs.len().pow(2);
            let tried = self.worst_profit(&wager, floor, &mut work);
            if tried < floor {
                wager.put_back(die);
                continue;
            }
            wager.keep(die, &runs);
            work += 4 * self.values;
            profit = tried;
            if profit > best.profit {
                best = Best::of(&wager, profit);
            }
        }
        best
    }

    /// Stops at the first profit below `floor`.
    fn worst_profit(&self, wager: &Wager, floor: i64, work: &mut usize) -> i64 {
        let mut worst = i64::MAX;
        for table in &self.tables {
            *work += 2 * table.free.len() * (1 + table.taken.len());
            worst = worst.min(wager.profit(table));
            if worst < floor {
                break;
            }
        }
        worst
    }

    /// Moves one, some or all of a run's sides: anywhere, to another run, or a little way.
    fn perturb(&self, runs: &mut Vec<Run>, rng: &mut Random) {
        let source = below(runs.len(), rng);
        let run = runs[source];
        let sides = match below(3, rng) {
            0 => 1,
            1 => 1 + below(run.sides as usize, rng) as i64,
            _ => run.sides,
        };
        let step = 1 + below(self.values.div_ceil(10), rng);
        let face = match below(6, rng) {
            0 | 1 => below(self.values, rng),
            2 | 3 => runs[below(runs.len(), rng)].face,
            4 => (run.face + step).min(self.values - 1),
            _ => run.face.saturating_sub(step),
        };
        runs[source].sides -= sides;
        match runs.iter_mut().find(|run| run.face == face) {
            Some(run) => run.sides += sides,
            None => runs.push(Run { face, sides }),
        }
        runs.retain(|run| run.sides > 0);
    }
}

impl Best {
    fn of(wager: &Wager, profit: i64) -> Self {
        let faces = |runs: &Vec<Run>| {
            let repeated = |run: &Run| std::iter::repeat_n(run.face as u16, run.sides as usize);
            let mut faces = Vec::from_iter(runs.iter().flat_map(repeated));
            faces.sort_unstable();
            faces
        };
        Self { dice: wager.dice().iter().map(faces).collect(), profit }
    }
}

/// Draws a number below `bound` in 32 bits, so that every machine draws the same one.
fn below(bound: usize, rng: &mut Random) -> usize {
    rng.random_range(0..bound as u32) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    fn short(dice: usize, sides: usize, values: u64, opponents: usize) -> Annealing {
        Annealing { work: 200_000, ..Annealing::new(dice, sides, values, opponents).unwrap() }
    }

    #[test]
    fn a_seed_gives_the_same_set_on_any_number_of_threads() {
        let run = |seed, threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| short(5, 6, 20, 2).run(seed, |_| {}))
        };
        assert_eq!(run(1, 1), run(1, 3));
        assert_ne!(run(1, 1), run(2, 1));
    }

    #[test]
    fn it_finds_the_best_of_a_space_that_can_be_tried_whole() {
        let search = short(3, 3, 5, 1);
        let faces = (0..125).map(|die| [die % 5, die / 5 % 5, die / 25]);
        let runs = |faces: [usize; 3]| faces.map(|face| Run { face, sides: 1 }).to_vec();
        let dice = Vec::from_iter(faces.filter(|faces| faces.is_sorted()).map(runs));
        let profit = |set: usize| {
            let set = [1, 35, 35 * 35].map(|unit| dice[set / unit % 35].clone());
            search.worst_profit(&Wager::new(&set, 5), i64::MIN, &mut 0)
        };
        let best = (0..dice.len().pow(3)).map(profit).max().unwrap();
        assert!(best > 0);
        assert_eq!(search.run(0, |_| {}).profit, best);
    }

    #[test]
    fn the_edges_of_its_limits_give_whole_dice() {
        for (dice, sides, values, opponents) in [(3, 2, 1, 2), (12, 100, 1_000, 6), (12, 2, 2, 11)]
        {
            let best = short(dice, sides, values, opponents).run(0, |_| {});
            assert_eq!(Vec::from_iter(best.dice.iter().map(Vec::len)), vec![sides; dice]);
            assert!(best.dice.iter().flatten().all(|&face| u64::from(face) < values));
        }
    }
}
