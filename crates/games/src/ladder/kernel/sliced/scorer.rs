//! Counts where the balls of 512 ladders have ended: each ball, those at home, and whole outcomes.
//!
//! An outcome is counted under a code with a field of bits for each line: how many balls to the
//! right of its own have a lower number.

use fearless_simd::prelude::*;
use oddsworks_core::contract::Scores;
use oddsworks_core::simd::{Word, any};

use super::balls::{self, Balls};
use super::count_values::{self, count_values};
use super::numbers::{all_or_none, bits_for, decode, exceeds, increment};
use crate::ladder::Ladder;
use crate::ladder::limits::MAX_OUTCOME_LINES;
use crate::ladder::outcomes::Ends;

const OUTCOME_BALL_BITS: usize = bits_for(MAX_OUTCOME_LINES);

/// What is not measured stays empty.
pub struct Scorer<'a> {
    ladder: &'a Ladder,
    /// By end, then by start.
    ends: Vec<u64>,
    /// By the number of balls at home.
    homes: Vec<u64>,
    /// By code.
    outcomes: Vec<u64>,
}

impl<'a> Scorer<'a> {
    pub fn new(ladder: &'a Ladder) -> Self {
        let lines = ladder.lines;
        let mut counts = Self { ladder, ends: Vec::new(), homes: Vec::new(), outcomes: Vec::new() };
        if ladder.end.is_measured() {
            counts.ends = vec![0; lines * lines];
        }
        if ladder.home.is_measured() {
            counts.homes = vec![0; lines + 1];
        }
        if ladder.outcome.is_measured() {
            counts.outcomes =
                vec![0; 1 << (0..lines).map(|line| field_bits(lines, line)).sum::<usize>()];
        }
        counts
    }

    /// Counts the ladders in `lanes`.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, balls: &Balls<S>, lanes: Word<S>) {
        if !self.ends.is_empty() {
            self.add_ends(balls, lanes);
        }
        if !self.homes.is_empty() {
            self.add_homes(balls, lanes);
        }
        if !self.outcomes.is_empty() {
            self.add_outcomes(balls, lanes);
        }
    }

    #[inline(always)]
    fn add_ends<S: Simd>(&mut self, balls: &Balls<S>, lanes: Word<S>) {
        let lines = self.ladder.lines;
        let reach = self.ladder.levels as usize;
        let (bits, low_bits) = (bits_for(lines), bits_for(lines) / 2);
        let mut ball = [lanes; balls::MAX_BITS];
        // The ladders in which each half of the ball's number has each value.
        let mut low = [lanes; 1 << (balls::MAX_BITS / 2)];
        let mut high = low;
        for end in 0..lines {
            balls.read(end, &mut ball);
            decode(&ball[..low_bits], lanes, &mut low);
            decode(&ball[low_bits..bits], lanes, &mut high);
            let starts = end.saturating_sub(reach)..lines.min(end + reach + 1);
            for (group, &in_group) in high[..=(starts.end - 1) >> low_bits].iter().enumerate() {
                // In a wide ladder, no ball comes from most of the lines.
                if !any(in_group) {
                    continue;
                }
                let first = group << low_bits;
                for start in starts.start.max(first)..starts.end.min(first + (1 << low_bits)) {
                    let here = low[start - first] & in_group;
                    self.ends[end * lines + start] += here.count_ones().reduce_sum();
                }
            }
        }
    }

    #[inline(always)]
    fn add_homes<S: Simd>(&mut self, balls: &Balls<S>, lanes: Word<S>) {
        let lines = self.ladder.lines;
        let mut ball = [lanes; balls::MAX_BITS];
        let mut at_home = [Word::splat(lanes.simd, 0); balls::MAX_BITS + 1];
        let at_home = &mut at_home[..bits_for(lines + 1)];
        for line in 0..lines {
            balls.read(line, &mut ball);
            let mut is_home = lanes;
            for (bit, word) in ball[..bits_for(lines)].iter().enumerate() {
                is_home &= !(*word ^ all_or_none(line, bit));
            }
            increment(at_home, is_home);
        }
        count_values(at_home, lanes, &mut self.homes);
    }

    #[inline(always)]
    fn add_outcomes<S: Simd>(&mut self, balls: &Balls<S>, lanes: Word<S>) {
        let lines = self.ladder.lines;
        let none = Word::splat(lanes.simd, 0);
        let mut by_line = [[none; OUTCOME_BALL_BITS]; MAX_OUTCOME_LINES];
        for (line, ball) in by_line[..lines].iter_mut().enumerate() {
            balls.read(line, ball);
        }
        let mut code = [none; count_values::MAX_BITS];
        let mut bits = 0;
        for line in 0..lines {
            let mut field = [none; OUTCOME_BALL_BITS];
            for later in &by_line[line + 1..lines] {
                increment(&mut field, exceeds(&by_line[line], later));
            }
            // The field's spare bits are 0, and the next one is written over them.
            for (word, bit) in code[bits..].iter_mut().zip(field) {
                *word = bit;
            }
            bits += field_bits(lines, line);
        }
        count_values(&code[..bits], lanes, &mut self.outcomes);
    }

    pub fn report(&self, scores: &mut Scores) {
        let lines = self.ladder.lines;
        for (cell, &hits) in self.ends.iter().enumerate().filter(|(_, hits)| **hits > 0) {
            scores.add_hits(self.ladder.end, cell % lines * lines + cell / lines, hits);
        }
        for (at_home, &trials) in (0..).zip(&self.homes) {
            scores.add_value(self.ladder.home, 0, at_home, trials);
        }
        if !self.outcomes.is_empty() {
            for (row, ends) in Ends::all(self.ladder.lines).enumerate() {
                scores.add_hits(self.ladder.outcome, row, self.outcomes[code_of(&ends)]);
            }
        }
    }
}

fn field_bits(lines: usize, line: usize) -> usize {
    bits_for(lines - line)
}

fn code_of(ends: &[usize]) -> usize {
    let mut fields = [0; MAX_OUTCOME_LINES];
    for (start, &end) in ends.iter().enumerate() {
        fields[end] = ends[..start].iter().filter(|&&other| other > end).count();
    }
    (0..ends.len()).rfold(0, |code, line| code << field_bits(ends.len(), line) | fields[line])
}
