//! The kernels' twin: the same random words give the same games, here a trial at a time.

use fearless_simd::Simd;
use oddsworks::Games;
use oddsworks_core::contract::{Batch, Kernel, Rules, Scores};
use oddsworks_core::engine::{Blocks, Engine, Ledger};
use oddsworks_core::error::Result;
use oddsworks_core::rows::{Layout, Metric};
use oddsworks_core::simd::{CpuPath, Generator, Picker, Stream};
use oddsworks_core::value::{Key, Table};

use crate::dice::Dice;
use crate::testing::fixed_requests;
use oddsworks_machine::dice::{self as pools, twin::Words};

/// Checks that the kernel gives the twin's counts, on every CPU path.
#[track_caller]
pub fn assert_same_counts(keys: &str, trials: u64) {
    let counts = |games: Games, path| {
        let config = games.parse(&format!("[[experiment]]\ntrials = {trials}\n{keys}")).unwrap();
        Engine::new(path, Ledger::default()).play(&fixed_requests(config.experiments())).unwrap()
    };
    let plain = counts(Games::default().with::<Twin>(), CpuPath::portable());
    for path in CpuPath::all() {
        assert!(counts(Games::default(), path) == plain, "on {}:\n{keys}", path.name());
    }
}

struct Twin(Dice);

impl Twin {
    /// Returns a total for each die and each of `lanes`.
    fn roll(&self, words: Words, lanes: usize) -> Vec<Vec<i128>> {
        let game = &self.0;
        let bytes = game.dice.iter().all(|die| die.faces().len() <= Picker::MAX_BYTE_SIDES);
        let picker = if bytes { Picker::of_bytes } else { Picker::of_pairs };
        let mut totals = vec![vec![0; lanes]; game.dice.len()];
        for ((die, &throws), totals) in game.dice.iter().zip(&game.throws).zip(&mut totals) {
            for _ in 0..throws {
                let thrown = if game.has_notation() {
                    pools::twin::totals(words, die.expression(), lanes)
                } else {
                    let picks = picker(die.faces().len()).pick_plainly(words, lanes);
                    picks.into_iter().map(|pick| die.faces()[pick]).collect()
                };
                totals.iter_mut().zip(thrown).for_each(|(total, thrown)| *total += thrown);
            }
        }
        totals
    }

    /// `rolls` holds the totals of one match, by roll and then by die.
    fn score(&self, rolls: &[Vec<i128>], scores: &mut Scores) {
        let game = &self.0;
        let dice = 0..game.dice.len();
        let mut contest = 0;
        let mut pair = 0;
        for die in dice.clone() {
            for other in dice.clone().filter(|&other| other != die) {
                let lead: i128 = rolls.iter().map(|roll| (roll[die] - roll[other]).signum()).sum();
                scores.add_hits(game.win, contest, (lead > 0).into());
                contest += 1;
                if other > die {
                    scores.add_hits(game.tie, pair, (lead == 0).into());
                    pair += 1;
                }
            }
            let first = &rolls[0];
            let profit: i128 = first.iter().map(|total| (first[die] - total).signum()).sum();
            let opponents = first.len() as i128 - 1;
            scores.add_hits(game.beats_all, die, (profit == opponents).into());
            scores.add_hits(game.loses_to_all, die, (profit == -opponents).into());
            scores.add_value(game.profit, die, profit, 1);
            scores.add_value(game.total, die, first[die], 1);
        }
    }
}

impl Kernel for Twin {
    fn play<S: Simd>(&self, random: &mut Generator<S>, blocks: Blocks, scores: &mut Scores) {
        let batch = 64 * self.0.batch_vectors();
        for block in blocks {
            random.start(block.stream, Stream::MAIN_LANES);
            let mut words = || bytemuck::cast(*random.word());
            for done in (0..block.trials).step_by(batch) {
                let trials = batch.min(block.trials - done);
                let roll = |_| self.roll(&mut words, trials.next_multiple_of(64));
                let rolls: Vec<_> = (0..self.0.rolls).map(roll).collect();
                for lane in 0..trials {
                    let of_lane =
                        |roll: &Vec<Vec<i128>>| roll.iter().map(|die| die[lane]).collect();
                    self.score(&Vec::from_iter(rolls.iter().map(of_lane)), scores);
                }
            }
        }
    }
}

impl Rules for Twin {
    const NAME: &str = Dice::NAME;
    const KEYS: &[Key] = Dice::KEYS;
    const METRICS: &[Metric] = Dice::METRICS;
    const TEMPLATE: &str = Dice::TEMPLATE;

    fn read(keys: &Table, layout: &mut Layout) -> Result<Self> {
        Dice::read(keys, layout).map(Self)
    }

    fn play(&self, batch: &mut Batch, scores: &mut Scores) {
        batch.run(self, scores);
    }

    fn parameters(&self) -> Option<String> {
        self.0.parameters()
    }

    fn frozen_cost(&self) -> f64 {
        self.0.frozen_cost()
    }
}
