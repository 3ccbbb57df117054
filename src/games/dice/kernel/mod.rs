//! Rolls a batch of trials a stage at a time: picks, totals, comparisons, counts.

mod lists;

use fearless_simd::{i8x64, prelude::*};

use super::Dice;
use crate::contract::{Kernel, Scores};
use crate::engine::Blocks;
use crate::simd::{Generator, Picker, Stream};
use lists::{self as totals, Picks, THROWS_A_PASS, Totals};

impl Kernel for Dice {
    #[inline(always)]
    fn play<S: Simd>(&self, random: &mut Generator<S>, blocks: Blocks, scores: &mut Scores) {
        let mut table = Table::new(random.simd, self);
        let batch = 64 * table.signs.len();
        for block in blocks {
            random.start(block.stream, Stream::MAIN_LANES);
            for done in (0..block.trials).step_by(batch) {
                table.play_matches(random, batch.min(block.trials - done), scores);
            }
        }
    }
}

/// The working space of a batch.
struct Table<'a, S: Simd> {
    game: &'a Dice,
    byte_picks: bool,
    pickers: Vec<Picker>,
    picks: [Vec<u16>; THROWS_A_PASS],
    totals: Box<dyn Totals<S>>,
    signs: Vec<i8x64<S>>,
    /// By pair: rolls won less rolls lost. Empty unless a match has several rolls.
    leads: Vec<Vec<[i16; 64]>>,
    /// By die: dice beaten less dice lost to. Empty unless a metric needs it.
    margins: Vec<Vec<i8x64<S>>>,
}

impl<'a, S: Simd> Table<'a, S> {
    #[inline(always)]
    fn new(simd: S, game: &'a Dice) -> Self {
        let size = game.dice.len();
        // Large batches hide the stages' overhead; many dice need small ones to stay in cache.
        let vectors = match size {
            ..=4 => 64,
            5..=16 => 32,
            _ => 16,
        };
        let byte_picks = game.dice.iter().all(|die| die.faces.len() <= Picker::MOST_BYTE_SIDES);
        let picker = if byte_picks { Picker::of_bytes } else { Picker::of_pairs };
        let needs_margins = game.beats_all.is_measured()
            || game.loses_to_all.is_measured()
            || game.profit.is_measured();
        let zeros = vec![i8x64::splat(simd, 0); vectors];
        Self {
            game,
            byte_picks,
            pickers: game.dice.iter().map(|die| picker(die.faces.len())).collect(),
            picks: std::array::from_fn(|_| vec![0; 64 * vectors + Picker::SLACK / 2]),
            totals: totals::fastest(simd, game, vectors, byte_picks),
            leads: vec![
                vec![[0; 64]; vectors];
                if game.rolls > 1 { size * (size - 1) / 2 } else { 0 }
            ],
            margins: vec![zeros.clone(); if needs_margins { size } else { 0 }],
            signs: zeros,
        }
    }

    #[inline(always)]
    fn play_matches(&mut self, random: &mut Generator<S>, trials: usize, scores: &mut Scores) {
        let (game, vectors) = (self.game, trials.div_ceil(64));
        let size = game.dice.len();
        for roll in 0..game.rolls {
            self.roll(random, 64 * vectors);
            let signs = &mut self.signs[..vectors];
            let mut pair = 0;
            for die in 0..size {
                for other in die + 1..size {
                    self.totals.compare(die, other, signs);
                    // Lanes past the last trial count as ties, which are never counted directly.
                    signs[vectors - 1].as_mut_slice()[(trials - 1) % 64 + 1..].fill(0);
                    if roll == 0 && !self.margins.is_empty() {
                        let (earlier, later) = self.margins.split_at_mut(other);
                        add_to_margins(signs, &mut earlier[die], &mut later[0]);
                    }
                    let is_last = roll + 1 == game.rolls;
                    if let Some(leads) = self.leads.get_mut(pair) {
                        add_to_leads(signs, leads, is_last);
                    }
                    if is_last {
                        let (wins, losses) = (count(signs, 1), count(signs, -1));
                        scores.add_hits(game.win, die * (size - 1) + other - 1, wins);
                        scores.add_hits(game.win, other * (size - 1) + die, losses);
                        scores.add_hits(game.tie, pair, trials as u64 - wins - losses);
                    }
                    pair += 1;
                }
            }
        }
        self.count_margins(vectors, scores);
    }

    #[inline(always)]
    fn roll(&mut self, random: &mut Generator<S>, lanes: usize) {
        let used = if self.byte_picks { lanes / 2 } else { lanes };
        for (die, picker) in self.pickers.iter().enumerate() {
            for thrown in (0..self.game.throws[die]).step_by(THROWS_A_PASS) {
                let throws = THROWS_A_PASS.min(self.game.throws[die] - thrown);
                for picks in &mut self.picks[..throws] {
                    picker.fill(random, &mut picks[..used + Picker::SLACK / 2]);
                }
                let pairs = self.picks.each_ref().map(|picks| &picks[..used]);
                let bytes = pairs.map(bytemuck::cast_slice);
                let picks = if self.byte_picks {
                    Picks::Bytes(&bytes[..throws])
                } else {
                    Picks::Pairs(&pairs[..throws])
                };
                self.totals.add(die, thrown == 0, picks);
            }
        }
    }

    #[inline(always)]
    fn count_margins(&mut self, vectors: usize, scores: &mut Scores) {
        let game = self.game;
        let opponents = game.dice.len() as i8 - 1;
        for (die, margins) in self.margins.iter_mut().enumerate() {
            let margins = &mut margins[..vectors];
            for (metric, margin) in [(game.beats_all, opponents), (game.loses_to_all, -opponents)] {
                if metric.is_measured() {
                    scores.add_hits(metric, die, count(margins, margin));
                }
            }
            if game.profit.is_measured() {
                let (mut sum, mut squares) = (0, 0);
                for margins in &*margins {
                    for margin in margins.map(i32::from) {
                        sum += margin;
                        squares += margin * margin;
                    }
                }
                scores.add_moments(game.profit, die, sum.into(), squares.into());
            }
            margins.fill(i8x64::splat(margins[0].simd, 0));
        }
    }
}

#[inline(always)]
fn add_to_margins<S: Simd>(signs: &[i8x64<S>], ours: &mut [i8x64<S>], theirs: &mut [i8x64<S>]) {
    for (sign, (ours, theirs)) in signs.iter().zip(ours.iter_mut().zip(theirs)) {
        *ours += *sign;
        *theirs -= *sign;
    }
}

/// After the last roll, `signs` become the matches' results and the leads start over.
#[inline(always)]
fn add_to_leads<S: Simd>(signs: &mut [i8x64<S>], leads: &mut [[i16; 64]], is_last: bool) {
    for (signs, leads) in signs.iter_mut().zip(leads) {
        let mut lanes = **signs;
        for (lead, sign) in leads.iter_mut().zip(lanes) {
            *lead += i16::from(sign);
        }
        if is_last {
            for (sign, lead) in lanes.iter_mut().zip(*leads) {
                *sign = lead.signum() as i8;
            }
            (**signs, *leads) = (lanes, [0; 64]);
        }
    }
}

/// The lanes equal to `value`, in up to 255 vectors.
#[inline(always)]
fn count<S: Simd>(vectors: &[i8x64<S>], value: i8) -> u64 {
    let mut counts = i8x64::splat(vectors[0].simd, 0);
    for vector in vectors {
        counts -= vector.simd_eq(value).to_vector();
    }
    let mut total = 0;
    for count in *counts.cast_unsigned() {
        total += u32::from(count);
    }
    total.into()
}
