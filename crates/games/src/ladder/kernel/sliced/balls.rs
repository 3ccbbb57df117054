//! Where the balls of 512 ladders are.
//!
//! For each bit of a ball's number, what is kept is its running xor over the lines. Where two
//! neighbours swap, only the entry between them changes, and by the xor of the entries beside it.

use fearless_simd::prelude::*;
use oddsworks_core::simd::{Word, any};

use super::numbers::{all_or_none, bits_for};

/// Of a ball's number, on the most lines.
pub const MAX_BITS: usize = 8;

/// Which start's ball is on each line.
pub struct Balls<S: Simd> {
    lines: usize,
    /// By bit, then by the number of lines that it covers.
    running: Vec<Word<S>>,
}

impl<S: Simd> Balls<S> {
    #[inline(always)]
    pub fn new(simd: S, lines: usize) -> Self {
        Self { lines, running: vec![Word::splat(simd, 0); bits_for(lines) * (lines + 1)] }
    }

    #[inline(always)]
    pub fn line_up(&mut self) {
        for (bit, running) in self.running.chunks_exact_mut(self.lines + 1).enumerate() {
            for line in 0..self.lines {
                running[line + 1] = running[line] ^ all_or_none(line, bit);
            }
        }
    }

    /// `rungs` has a word for each gap: the ladders that have a rung there.
    #[inline(always)]
    pub fn cross(&mut self, rungs: &[Word<S>]) {
        debug_assert!(self.is_level(rungs));
        let gaps = rungs.len();
        for running in self.running.chunks_mut(gaps + 2) {
            let running = &mut running[..gaps + 2];
            let (mut left, mut middle) = (running[0], running[1]);
            for gap in 0..gaps {
                let right = running[gap + 2];
                running[gap + 1] = middle ^ (rungs[gap] & (left ^ right));
                (left, middle) = (middle, right);
            }
        }
    }

    /// For each bit, its running xor.
    #[inline(always)]
    pub fn running_mut(&mut self) -> impl Iterator<Item = &mut [Word<S>]> {
        self.running.chunks_exact_mut(self.lines + 1)
    }

    /// Whether `rungs` fits the ladders, and none of them touch.
    #[inline(always)]
    fn is_level(&self, rungs: &[Word<S>]) -> bool {
        let mut touching = Word::splat(rungs[0].simd, 0);
        for gap in 1..rungs.len() {
            touching |= rungs[gap - 1] & rungs[gap];
        }
        rungs.len() == self.lines - 1 && !any(touching)
    }

    /// Writes the number of the ball on `line` to the first words of `ball`.
    #[inline(always)]
    pub fn read(&self, line: usize, ball: &mut [Word<S>]) {
        for (word, running) in ball.iter_mut().zip(self.running.chunks_exact(self.lines + 1)) {
            *word = running[line] ^ running[line + 1];
        }
    }
}
