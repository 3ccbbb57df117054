//! Plays ladders: 512 at a time with a bit each, or where lines are many, a rung at a time.

mod sliced;
mod swaps;

use oddsworks_core::contract::{Batch, Scores};

use super::{Ladder, Level};

/// Up to here, sweeping every gap always costs less than laying each rung alone.
pub const MAX_NARROW_LINES: usize = 65;
/// Up to here it does in a long ladder, where counting the ends is the smaller part.
const MAX_SWEPT_LINES: usize = 129;

pub fn play(ladder: &Ladder, batch: &mut Batch, scores: &mut Scores) {
    let is_long = ladder.levels >= 2 * ladder.lines as u64;
    let max_lines = if is_long { MAX_SWEPT_LINES } else { MAX_NARROW_LINES };
    if ladder.lines <= max_lines || !matches!(ladder.level, Level::OneRung) {
        batch.run(&sliced::Sliced(ladder), scores);
    } else {
        batch.run(&swaps::Swaps(ladder), scores);
    }
}

#[cfg(test)]
mod twin;
