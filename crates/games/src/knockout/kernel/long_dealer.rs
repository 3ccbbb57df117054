//! Starts games whose lines are too long for a lane. They are dealt a few at a time, and played
//! down to their finalists, who then wait for a lane.

use std::ops::Range;

use fearless_simd::{mask8x64, prelude::*};
use oddsworks_core::simd::{Stream, lanes_of, vectorized};
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::dealer::at_most;
use super::duel::{Rough, Shooters};
use super::lines::Lines;
use super::long_lines::{GAMES, LongLines, Planes};
use super::scorer::Scorer;
use super::skills::{self, Laws};
use super::source::Source;
use crate::knockout::Knockout;

pub struct LongDealer<'a> {
    game: &'a Knockout,
    shooters: &'a Shooters,
    /// The line as listed.
    listed: Planes<Vec<u16>>,
    /// By player, how their chances follow from a drawn skill.
    chances: Vec<Rough<Chance>>,
    laws: Laws,
    /// It replaces the few random numbers that are rejected.
    spare: Xoshiro256PlusPlus,
    long_lines: LongLines,
    /// The games that are down to their finalists.
    waiting: Range<usize>,
}

/// A rough chance, which is `(skill & mask) ^ bits` whether it is listed or drawn.
#[derive(Clone, Copy)]
struct Chance {
    mask: u16,
    bits: u16,
}

impl<'a> LongDealer<'a> {
    pub fn new(game: &'a Knockout, shooters: &'a Shooters) -> Self {
        let plane =
            |entry: &dyn Fn(usize) -> u16| game.lineup.line.iter().copied().map(entry).collect();
        let chances = |player| {
            let (listed, is_drawn) = (shooters.rough(player), shooters.is_drawn(player));
            let chance = |listed: i16, is_drawn, bits| match is_drawn {
                true => Chance { mask: u16::MAX, bits },
                false => Chance { mask: 0, bits: listed as u16 },
            };
            Rough {
                weight: chance(listed.weight, is_drawn.weight, 0),
                miss: chance(listed.miss, is_drawn.miss, i16::MAX as u16),
            }
        };
        Self {
            game,
            shooters,
            listed: [
                plane(&|player| player as u16),
                plane(&|player| shooters.rough(player).weight as u16),
                plane(&|player| shooters.rough(player).miss as u16),
            ],
            chances: (0..game.field.size).map(chances).collect(),
            laws: Laws::new(&game.field),
            spare: Stream::default().scalar(),
            long_lines: LongLines::new(game),
            waiting: 0..0,
        }
    }

    pub fn start_block(&mut self, stream: Stream) {
        debug_assert!(self.waiting.is_empty());
        self.spare = stream.scalar();
    }

    /// Starts games in at `most` that many `idle` lanes, and returns those.
    #[inline(never)]
    pub fn deal<S: Simd>(
        &mut self,
        source: &mut Source<S>,
        lines: &mut Lines,
        scorer: &mut Scorer<S>,
        idle: u64,
        most: usize,
    ) -> u64 {
        let (simd, lanes) = (source.simd(), at_most(idle, most));
        vectorized!(simd, lines.number_seats(mask8x64::from_bitmask(simd, lanes)));
        for (started, lane) in lanes_of(lanes).enumerate() {
            if self.waiting.is_empty() {
                self.play_ahead(source, scorer, GAMES.min(most - started));
            }
            let game = self.waiting.next().expect("a game that waits");
            lines.take_over(lane, &self.long_lines, game);
            scorer.take_over(lane, &self.long_lines.games[game]);
        }
        lanes
    }

    /// Deals `count` games, and plays them down to their finalists.
    #[inline(never)]
    fn play_ahead<S: Simd>(
        &mut self,
        source: &mut Source<S>,
        scorer: &mut Scorer<S>,
        count: usize,
    ) {
        self.laws.draw(source, &mut self.spare, &mut self.long_lines.drawn_skills);
        let picks = self.game.lineup.shuffled.len();
        let bits = source.draw(count * picks);
        for game in 0..count {
            self.line_up(game, &bits[game * picks..][..picks]);
        }
        let scorer = self.game.is_watched().then_some(scorer);
        if self.game.has_rebounds {
            self.long_lines.shorten::<S, true>(count, source, self.shooters, scorer);
        } else {
            self.long_lines.shorten::<S, false>(count, source, self.shooters, scorer);
        }
        self.waiting = 0..count;
    }

    /// Writes a starting line, with `bits` for each seat that is shuffled.
    #[inline(never)]
    fn line_up(&mut self, game: usize, bits: &[u32]) {
        let ([players, weights, misses], drawn_skills) = self.long_lines.restart(game);
        let has_rebounds = self.game.has_rebounds;
        players.copy_from_slice(&self.listed[0]);
        if bits.is_empty() && drawn_skills.is_empty() {
            weights.copy_from_slice(&self.listed[1]);
            if has_rebounds {
                misses.copy_from_slice(&self.listed[2]);
            }
            return;
        }
        if bits.len() == players.len() {
            fisher_yates(players, |index| index, bits, &mut self.spare);
        } else {
            fisher_yates(players, |index| self.game.lineup.shuffled[index], bits, &mut self.spare);
        }
        let rough = |player: u16, chance: fn(Rough<Chance>) -> Chance| {
            let Chance { mask, bits } = chance(self.chances[usize::from(player)]);
            let skills = drawn_skills.get(usize::from(player));
            skills.map_or(0, |skills| skills::rough(skills[game % GAMES])) & mask ^ bits
        };
        for (weight, &player) in weights.iter_mut().zip(&*players) {
            *weight = rough(player, |chances| chances.weight);
        }
        if has_rebounds {
            for (miss, &player) in misses.iter_mut().zip(&*players) {
                *miss = rough(player, |chances| chances.miss);
            }
        }
    }
}

/// Shuffles the players in each `seat`, with Lemire's test to keep every pick fair.
#[inline(always)]
fn fisher_yates(
    players: &mut [u16],
    seat: impl Fn(usize) -> usize,
    bits: &[u32],
    spare: &mut impl Rng,
) {
    const BATCH: usize = 8;
    for (first, bits) in (0..).step_by(BATCH).zip(bits.chunks(BATCH)) {
        // Some CPUs hold every load back until the places of earlier stores are known, so the
        // picks come before the swaps.
        let mut picks = [0; BATCH];
        for ((pick, &bits), choices) in picks.iter_mut().zip(bits).zip(first as u32 + 1..) {
            let mut product = u64::from(bits) * u64::from(choices);
            while (product as u32) < choices && (product as u32) < choices.wrapping_neg() % choices
            {
                product = u64::from(spare.next_u32()) * u64::from(choices);
            }
            *pick = seat((product >> 32) as usize);
        }
        for (index, pick) in (first..first + bits.len()).zip(picks) {
            players.swap(seat(index), pick);
        }
    }
}
