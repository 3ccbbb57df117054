//! Plays 64 games side by side, a duel at a time.
//!
//! ```text
//! until the block's games have all started and ended:
//!     score the games that have ended, and start new ones in idle lanes
//!     for a fixed stretch of duels:
//!         settle the duel at the front of every line
//!         drop the defender if out, and send the winner to the back
//! ```
//!
//! A line of `m` players is therefore just the last `m` winners. All lanes append to their history
//! in step, and differ only in how far back they read.

mod dealer;
mod duel;
mod lengths;
mod long_lines;
mod medium_lines;
mod rounds;
mod scorer;
mod shooters;
mod short_lines;
mod shuffle;
mod skills;
mod tables;
mod weights;

use fearless_simd::{mask8x64, prelude::*, u8x64};

use super::Knockout;
use duel::{Comparison, Referee};
use long_lines::LongLines;
use medium_lines::MediumLines;
use oddsworks_core::contract::{Kernel, Scores};
use oddsworks_core::engine::Blocks;
use oddsworks_core::simd::{Generator, Stream, has_shuffle, vectorized};
use scorer::Scorer;
use shooters::{Pair, Shooters};
use short_lines::ShortLines;

/// A pair of this many players fits in a byte.
pub const MAX_IN_SHORT_LINES: usize = 16;
const MAX_IN_MEDIUM_LINES: usize = 64;
/// The scorer's byte counters hold four shots for each of this many duels.
const LONGEST_STRETCH: f64 = 60.0;

/// The lines of 64 games.
trait Lines<S: Simd> {
    /// The first two players of every line.
    type Fronts: Copy;

    /// No lane has a game at first.
    fn new(simd: S, game: &Knockout) -> Self;

    fn start_block(&mut self) {}

    /// Starts games in at `most` that many idle lanes, and returns those.
    fn restart(&mut self, random: &mut Generator<S>, most: usize) -> u64;

    /// The lanes with more than one player left.
    fn playing(&self) -> mask8x64<S>;

    fn shooters(&self) -> &Shooters;
    fn fronts(&self) -> &Self::Fronts;
    fn pair(fronts: &Self::Fronts, lane: usize) -> Pair<usize>;

    /// Compares random `bytes` with the chances of an upset.
    fn compare_upsets(&self, bytes: u8x64<S>) -> Comparison<S>;

    /// The first bytes of the chances of each player's first shot in this duel.
    fn first_shots(&self, after_miss: mask8x64<S>) -> Pair<u8x64<S>>;

    /// The `rounds::scale` of each pair.
    fn round_scales(&self, fronts: &Self::Fronts, scales: &mut [f32; 64]);

    /// Sends each duel's winner to the back. Lanes without a game keep their last player.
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
    pub(super) fn has_short_lines(&self) -> bool {
        self.field.size <= MAX_IN_SHORT_LINES && !self.has_long_lines()
    }

    /// The others hold tables of chances, which drawn skills would change.
    pub(super) fn has_long_lines(&self) -> bool {
        self.field.size > MAX_IN_MEDIUM_LINES || self.field.is_uncertain()
    }

    /// The duels between restarts, which balances their cost against the lanes that wait for one.
    pub(super) fn stretch(&self) -> usize {
        let shuffles_all_lanes = self.has_short_lines() && !self.lineup.shuffled.is_empty();
        let twice_the_cost_in_duels = if shuffles_all_lanes { 5.0 } else { 1.5 };
        (twice_the_cost_in_duels * self.frozen_duels).sqrt().min(LONGEST_STRETCH) as usize
    }

    fn play_sized<S: Simd, const REBOUNDS: bool>(
        &self,
        random: &mut Generator<S>,
        blocks: Blocks,
        scores: &mut Scores,
    ) {
        match self.field.size {
            _ if self.has_long_lines() => {
                self.play_on::<S, LongLines<S>, REBOUNDS>(random, blocks, scores)
            }
            ..=4 => self.play_on::<S, ShortLines<S, 4>, REBOUNDS>(random, blocks, scores),
            5..=8 => self.play_on::<S, ShortLines<S, 8>, REBOUNDS>(random, blocks, scores),
            9..=16 => self.play_on::<S, ShortLines<S, 16>, REBOUNDS>(random, blocks, scores),
            // These two play alike, and the first is only quicker with a byte shuffle.
            _ if has_shuffle(random.simd) => {
                self.play_on::<S, MediumLines<S>, REBOUNDS>(random, blocks, scores)
            }
            _ => self.play_on::<S, LongLines<S>, REBOUNDS>(random, blocks, scores),
        }
    }

    #[inline(never)]
    fn play_on<S: Simd, L: Lines<S>, const REBOUNDS: bool>(
        &self,
        generator: &mut Generator<S>,
        blocks: Blocks,
        scores: &mut Scores,
    ) {
        let simd = generator.simd;
        let stretch = self.stretch();
        debug_assert!(stretch > 0);
        let is_watched =
            self.place.is_measured() || self.duels.is_measured() || self.shots.is_measured();
        vectorized!(simd, {
            let mut random = *generator;
            let mut lines = L::new(simd, self);
            let mut scorer = Scorer::new(simd, self);
            for block in blocks {
                random.start(block.stream, Stream::MAIN_LANES);
                lines.start_block();
                scorer.start(block.stream);
                let mut referee = Referee::new(block.stream);
                let mut after_miss = mask8x64::splat(simd, false);
                let mut unstarted = block.trials;
                let mut playing = 0;
                // Every game that starts is played to its end, so long games are never dropped.
                while unstarted > 0 || playing != 0 {
                    after_miss &= lines.playing();
                    let starting = lines.restart(&mut random, unstarted);
                    debug_assert_eq!(starting & playing, 0);
                    unstarted -= starting.count_ones() as usize;
                    for _ in 0..stretch {
                        let rulings =
                            referee.settle::<S, REBOUNDS>(&mut random, &lines, after_miss);
                        if is_watched {
                            scorer.watch::<REBOUNDS>(&lines, &rulings);
                        }
                        if REBOUNDS {
                            after_miss = rulings.reply_missed & !rulings.defender_is_out;
                        }
                        lines.advance(rulings.defender_is_out);
                    }
                    let occupied = playing | starting;
                    playing = lines.playing().to_bitmask();
                    debug_assert_eq!(playing & !occupied, 0);
                    lines.count_winners(occupied & !playing, &mut scorer.wins);
                    if is_watched {
                        scorer.end_stretch(&lines, occupied & !playing, scores);
                    }
                }
            }
            random.drawn += scorer.report(scores);
            *generator = random;
        })
    }
}

/// The last `count` of `lanes`.
#[inline(always)]
fn at_most(mut lanes: u64, count: usize) -> u64 {
    while lanes.count_ones() as usize > count {
        lanes &= lanes - 1;
    }
    lanes
}

#[cfg(test)]
mod tests;
#[cfg(test)]
mod twin;
