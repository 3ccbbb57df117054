//! Plays 64 games side by side, a duel at a time.
//!
//! Every duel sends its winner to the back, so a line of `m` players is just the last `m` winners.
//! All lanes therefore append to one history in step, and differ only in how far back they read.

mod code;
mod duel;
mod long_lines;
mod rounds;
mod scorer;
mod short_lines;

use fearless_simd::{mask8x64, prelude::*, u8x64};

use super::Knockout;
use crate::contract::{Kernel, Scores};
use crate::engine::Blocks;
use crate::simd::{Generator, Stream, vectorized};
use code::Code;
use duel::Referee;
use long_lines::LongLines;
use scorer::Scorer;
use short_lines::ShortLines;

/// The scorer's byte counters hold four shots for each of this many duels.
const MOST_DUELS_BETWEEN_RESTARTS: f64 = 60.0;

/// The lines of 64 games.
pub trait Lines<S: Simd> {
    /// The tables that the look-ups are given are as long as its span.
    type Code: Code;

    /// No lane has a game at first.
    fn new(simd: S, players: usize) -> Self;

    /// Starts a new game in each of `lanes`.
    fn restart(&mut self, lanes: u64);

    /// The lanes with more than one player left.
    fn playing(&self) -> mask8x64<S>;

    /// Brings the first two of each line forward, for `pairs` and the look-ups.
    fn face_off(&mut self);

    fn pairs(&self) -> &[Self::Code; 64];
    fn players_left(&self) -> &[Self::Code; 64];
    fn by_pair(&self, table: &[u8]) -> u8x64<S>;
    fn by_defender(&self, table: &[u8]) -> u8x64<S>;
    fn by_attacker(&self, table: &[u8]) -> u8x64<S>;

    /// Sends each duel's winner to the back. Lanes without a game stay as they are.
    fn advance(&mut self, defender_is_out: mask8x64<S>);

    /// Adds the last player left in each of `lanes` to `wins`.
    fn count_winners(&self, lanes: u64, wins: &mut [u64]);
}

impl Kernel for Knockout {
    #[inline(always)]
    fn play<S: Simd>(&self, random: &mut Generator<S>, blocks: Blocks, scores: &mut Scores) {
        if self.has_rebounds {
            self.play_sized::<S, true>(random, blocks, scores);
        } else {
            self.play_sized::<S, false>(random, blocks, scores);
        }
    }
}

impl Knockout {
    /// The duels between restarts. A restart costs about a duel, and waiting for it wastes lanes.
    fn stretch(&self) -> usize {
        (1.5 * self.rough_duels).sqrt().min(MOST_DUELS_BETWEEN_RESTARTS) as usize
    }

    fn play_sized<S: Simd, const REBOUNDS: bool>(
        &self,
        random: &mut Generator<S>,
        blocks: Blocks,
        scores: &mut Scores,
    ) {
        match self.players.len() {
            ..=4 => self.play_on::<S, ShortLines<S, 4>, REBOUNDS>(random, blocks, scores),
            5..=8 => self.play_on::<S, ShortLines<S, 8>, REBOUNDS>(random, blocks, scores),
            9..=16 => self.play_on::<S, ShortLines<S, 16>, REBOUNDS>(random, blocks, scores),
            size if size <= u16::MOST_PLAYERS => {
                self.play_on::<S, LongLines<S, u16>, REBOUNDS>(random, blocks, scores)
            }
            _ => self.play_on::<S, LongLines<S, u32>, REBOUNDS>(random, blocks, scores),
        }
    }

    #[inline(never)]
    fn play_on<S: Simd, L: Lines<S>, const REBOUNDS: bool>(
        &self,
        generator: &mut Generator<S>,
        blocks: Blocks,
        scores: &mut Scores,
    ) {
        vectorized!(generator.simd, {
            let (mut random, simd) = (*generator, generator.simd);
            let mut lines = L::new(simd, self.players.len());
            let mut referee = Referee::new(&self.players, L::Code::SPAN);
            let mut scorer = Scorer::new(simd, self, L::Code::SPAN);
            let watched =
                self.place.is_measured() || self.duels.is_measured() || self.shots.is_measured();
            let stretch = self.stretch();

            for block in blocks {
                random.start(block.stream, Stream::MAIN_LANES);
                referee.start(block.stream);
                scorer.start(block.stream);
                let mut after_miss = mask8x64::splat(simd, false);
                let (mut unstarted, mut occupied) = (block.trials, 0);
                // Every game that starts is played to its end, so long games are never dropped.
                loop {
                    let idle = !lines.playing().to_bitmask();
                    lines.count_winners(idle & occupied, &mut scorer.wins);
                    if watched {
                        scorer.finish_games(idle & occupied);
                    }
                    let starting = at_most(idle, unstarted);
                    unstarted -= starting.count_ones() as usize;
                    occupied = !idle | starting;
                    if occupied == 0 {
                        break;
                    }
                    after_miss &= lines.playing();
                    lines.restart(starting);
                    for _ in 0..stretch {
                        lines.face_off();
                        let outcome =
                            referee.settle::<S, REBOUNDS>(&mut random, &lines, after_miss);
                        if watched {
                            scorer.watch::<L, REBOUNDS>(&lines, &outcome);
                        }
                        if REBOUNDS {
                            after_miss = outcome.reply_missed & !outcome.defender_is_out;
                        }
                        lines.advance(outcome.defender_is_out);
                    }
                }
            }
            random.drawn += scorer.report(scores);
            *generator = random;
        })
    }
}

#[inline(always)]
fn at_most(mut lanes: u64, count: usize) -> u64 {
    while lanes.count_ones() as usize > count {
        lanes &= lanes - 1;
    }
    lanes
}

#[cfg(test)]
mod twin;
