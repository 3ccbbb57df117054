//! Where the balls of 512 ladders are.

use fearless_simd::prelude::*;

use super::numbers::{all_or_none, bits_for};
use crate::simd::{Word, any};

/// Of a ball's number, on the most lines.
pub const MOST_BITS: usize = 8;

/// Which start's ball is on each line.
pub struct Balls<S: Simd> {
    lines: usize,
    /// For each bit of a ball's number, its running xor over the lines, from the empty one on.
    /// Swapping two neighbours changes one entry of that, where it would change two balls.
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

    /// `rungs` has a word for each gap. Where two neighbours swap, the running xor between them
    /// changes by both.
    #[inline(always)]
    pub fn cross(&mut self, rungs: &[Word<S>]) {
        debug_assert_eq!(rungs.len(), self.lines - 1);
        for gap in 1..rungs.len() {
            debug_assert!(!any(rungs[gap - 1] & rungs[gap]), "two rungs touch");
        }
        for running in self.running.chunks_exact_mut(self.lines + 1) {
            let [before, first, rest @ ..] = running else { continue };
            let mut left = *before;
            let mut middle = *first;
            let mut slot = first;
            for (rung, next) in rungs.iter().zip(rest) {
                let right = *next;
                *slot = middle ^ (*rung & (left ^ right));
                left = middle;
                middle = right;
                slot = next;
            }
        }
    }

    /// Writes the number of the ball on `line` to the first words of `ball`.
    #[inline(always)]
    pub fn read(&self, line: usize, ball: &mut [Word<S>]) {
        for (word, running) in ball.iter_mut().zip(self.running.chunks_exact(self.lines + 1)) {
            *word = running[line] ^ running[line + 1];
        }
    }
}
