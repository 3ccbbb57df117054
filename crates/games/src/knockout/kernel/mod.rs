//! Plays 64 games side by side, a duel at a time.
//!
//! ```text
//! until the block's games have all started and ended:
//!     if enough lanes are idle, start new games in them
//!     play a fixed stretch of duels in every lane
//!     score the games that have ended
//! ```
//!
//! A line that is too long for a lane is first played down to its last few players on its own.

mod dealer;
mod duel;
mod history;
mod lines;
mod long_dealer;
mod long_lines;
mod rounds;
mod scorer;
pub mod sensitivity;
mod skills;
mod source;
mod tilted;

use fearless_simd::prelude::*;
use oddsworks_core::contract::{Kernel, Scores};
use oddsworks_core::engine::Blocks;
use oddsworks_core::simd::{Generator, Stream, has_shuffle};
use rand::Rng;
use rand::seq::SliceRandom;

use super::{Knockout, Lineup};
use dealer::Dealer;
use duel::Shooters;
use lines::{Lines, MAX_SEATS, MAX_STRETCH};
use long_dealer::LongDealer;
use scorer::Scorer;
use source::Source;

enum AnyDealer<'a> {
    Short(Box<Dealer<'a>>),
    Long(Box<LongDealer<'a>>),
}

impl Knockout {
    fn has_long_lines(&self) -> bool {
        self.field.size > MAX_SEATS
    }

    /// The most players that a lane starts with.
    fn seats(&self) -> usize {
        if self.has_long_lines() { long_lines::FINALISTS } else { self.field.size }
    }

    /// Whether this kernel measures anything but the winner.
    pub(super) fn is_watched(&self) -> bool {
        self.place.is_measured() || self.duels.is_measured() || self.shots.is_measured()
    }

    fn shuffles_all_lanes(&self) -> bool {
        !self.lineup.shuffled.is_empty() && !self.has_long_lines()
    }

    /// The duels between looks for idle lanes. It balances the cost of starting games against the
    /// time that lanes spend waiting.
    fn stretch(&self) -> usize {
        let duels = self.frozen_duels * self.seats() as f64 / self.field.size as f64;
        let twice_the_cost_in_duels = if self.shuffles_all_lanes() { 5.0 } else { 2.0 };
        // A longer stretch has to read more rows of a long history.
        let longest = if self.seats() > 16 { MAX_STRETCH / 2 } else { MAX_STRETCH };
        ((twice_the_cost_in_duels * duels).sqrt() as usize).clamp(1, longest)
    }

    /// How many lanes must be idle before games start. A deal that draws for all 64 lanes is best
    /// shared by many, and lines that start together read the same few rows of history.
    fn min_idle_lanes(&self) -> u32 {
        let seats = self.seats() as u32;
        let lanes = match seats {
            _ if self.has_long_lines() => 1,
            _ if self.field.is_uncertain() => 64 - 32 / seats,
            _ if self.shuffles_all_lanes() => 64u32.saturating_sub(256 / seats),
            ..=32 => 1,
            _ => 64,
        };
        // The last few games may be very long, so nothing waits for them.
        lanes.clamp(1, 60)
    }
}

impl Lineup {
    /// Shuffles the open seats of one game's `line`. `drawn` is only room to work in.
    #[inline(always)]
    fn shuffle<T: Copy>(&self, line: &mut [T], drawn: &mut Vec<T>, rng: &mut impl Rng) {
        if !self.shuffled.is_empty() {
            drawn.clear();
            drawn.extend(self.shuffled.iter().map(|&seat| line[seat]));
            drawn.shuffle(rng);
            self.shuffled.iter().zip(drawn).for_each(|(&seat, player)| line[seat] = *player);
        }
    }
}

impl Kernel for Knockout {
    #[inline(always)]
    fn play<S: Simd>(&self, random: &mut Generator<S>, blocks: Blocks, scores: &mut Scores) {
        let simd = random.simd;
        let min_idle_lanes = self.min_idle_lanes();
        let shooters = Shooters::new(self);
        let mut source = Source::new(simd);
        let mut lines = Lines::new(self, &shooters, has_shuffle(simd));
        let mut scorer = Scorer::new(simd, self, &shooters);
        let mut dealer = match self.has_long_lines() {
            true => AnyDealer::Long(Box::new(LongDealer::new(self, &shooters))),
            false => AnyDealer::Short(Box::new(Dealer::new(self, &shooters))),
        };
        for block in blocks {
            source.start(block.stream, Stream::MAIN_LANES);
            scorer.start_block(block.stream);
            match &mut dealer {
                AnyDealer::Short(dealer) => dealer.start_block(block.stream),
                AnyDealer::Long(dealer) => dealer.start_block(block.stream),
            }
            let mut unstarted = block.trials;
            let mut playing = 0u64;
            // Every game that starts is played to its end, so long games are never dropped.
            while unstarted > 0 || playing != 0 {
                if unstarted > 0 && playing.count_zeros() >= min_idle_lanes {
                    let starting = match &mut dealer {
                        AnyDealer::Short(dealer) => {
                            dealer.deal(&mut source, &mut lines, !playing, unstarted)
                        }
                        AnyDealer::Long(dealer) => {
                            dealer.deal(&mut source, &mut lines, &mut scorer, !playing, unstarted)
                        }
                    };
                    unstarted -= starting.count_ones() as usize;
                    playing |= starting;
                }
                lines.play(&mut source, &shooters);
                let finished = playing & !lines.playing(simd);
                scorer.end_stretch(&lines, finished, scores);
                playing ^= finished;
            }
        }
        random.drawn += source.words_drawn() + scorer.report(scores);
    }
}

#[cfg(test)]
mod tests;
#[cfg(test)]
mod twin;
