//! Plays ladders: 512 at a time with a bit each, or where lines are many, a rung at a time.

mod sliced;
mod swaps;

use oddsworks_core::contract::{Batch, Scores};

use super::{Ladder, Level};

/// Past this, sweeping every gap to lay a few rungs costs more than laying each alone.
pub const MAX_SLICED_LINES: usize = 65;

pub fn play(ladder: &Ladder, batch: &mut Batch, scores: &mut Scores) {
    if ladder.lines <= MAX_SLICED_LINES || !matches!(ladder.level, Level::OneRung) {
        batch.run(&sliced::Sliced(ladder), scores);
    } else {
        batch.run(&swaps::Swaps(ladder), scores);
    }
}

#[cfg(test)]
mod twin;
