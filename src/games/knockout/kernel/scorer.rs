//! Keeps count of wins, places, duels and shots. It only watches: who wins does not depend on
//! what is measured.

use std::mem::take;

use fearless_simd::{mask8x64, prelude::*, u8x64};

use super::Lines;
use super::code::{Code, pair_shift};
use super::duel::Outcome;
use super::rounds::Rounds;
use crate::contract::Scores;
use crate::games::knockout::Knockout;
use crate::simd::{Stream, lanes_of};

pub struct Scorer<'a, S: Simd> {
    game: &'a Knockout,
    pub wins: Vec<u64>,
    /// By player, then by place from the first. Empty unless places are measured.
    places: Vec<u64>,
    duels: Length<S>,
    shots: Length<S>,
    /// Present if shots are measured.
    rounds: Option<Rounds<S>>,
}

/// A count for each game in play, as the sum of three parts of rising width, and
/// its moments over the finished games.
struct Length<S: Simd> {
    recent: u8x64<S>,
    earlier: [u32; 64],
    large: [u64; 64],
    /// The lanes in which `large` is in use.
    large_lanes: u64,
    sum: u128,
    squares: u128,
}

impl<'a, S: Simd> Scorer<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, game: &'a Knockout, table_length: usize) -> Self {
        let size = game.players.len();
        Self {
            game,
            wins: vec![0; size],
            places: vec![0; if game.place.is_measured() { size * size } else { 0 }],
            duels: Length::new(simd),
            shots: Length::new(simd),
            rounds: game
                .shots
                .is_measured()
                .then(|| Rounds::new(simd, &game.players, table_length)),
        }
    }

    #[inline(always)]
    pub fn start(&mut self, stream: Stream) {
        if let Some(rounds) = &mut self.rounds {
            rounds.start(stream);
        }
    }

    #[inline(always)]
    pub fn watch<L: Lines<S>, const REBOUNDS: bool>(&mut self, lines: &L, outcome: &Outcome<S>) {
        let (playing, size) = (lines.playing(), self.wins.len());
        self.duels.count(playing);
        if !self.places.is_empty() {
            let (pairs, left) = (lines.pairs(), lines.players_left());
            for lane in lanes_of((outcome.defender_is_out & playing).to_bitmask()) {
                let defender = pairs[lane].index() >> pair_shift(size);
                self.places[defender * size + left[lane].index() - 1] += 1;
            }
        }
        if let Some(rounds) = &mut self.rounds {
            let mut in_rounds = playing;
            if REBOUNDS {
                self.shots.count(playing);
                self.shots.count(playing & outcome.opening_missed);
                in_rounds &= outcome.reply_missed;
            }
            self.shots.count(in_rounds);
            self.shots.count(in_rounds & outcome.defender_is_out);
            let Length { earlier, large, large_lanes, .. } = &mut self.shots;
            *large_lanes |= rounds.add_shots(lines, in_rounds.to_bitmask(), earlier, large);
        }
    }

    #[inline(always)]
    pub fn finish_games(&mut self, lanes: u64) {
        if self.game.duels.is_measured() {
            self.duels.finish(lanes);
        }
        if self.game.shots.is_measured() {
            self.shots.finish(lanes);
        }
    }

    /// Returns the random words that the scorer drew.
    pub fn report(mut self, scores: &mut Scores) -> u64 {
        let size = self.wins.len();
        self.places
            .iter_mut()
            .step_by(size)
            .zip(&self.wins)
            .for_each(|(first, wins)| *first = *wins);
        for (metric, counts) in [(self.game.win, &self.wins), (self.game.place, &self.places)] {
            counts.iter().enumerate().for_each(|(row, &hits)| scores.add_hits(metric, row, hits));
        }
        for (metric, length) in [(self.game.duels, &self.duels), (self.game.shots, &self.shots)] {
            scores.add_moments(metric, 0, length.sum as i128, length.squares as i128);
        }
        self.rounds.map_or(0, |rounds| rounds.random.drawn)
    }
}

impl<S: Simd> Length<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self {
            recent: u8x64::splat(simd, 0),
            earlier: [0; 64],
            large: [0; 64],
            large_lanes: 0,
            sum: 0,
            squares: 0,
        }
    }

    #[inline(always)]
    fn count(&mut self, lanes: mask8x64<S>) {
        self.recent -= lanes.to_vector().cast_unsigned();
    }

    #[inline(always)]
    fn finish(&mut self, lanes: u64) {
        for (earlier, recent) in self.earlier.iter_mut().zip(*self.recent) {
            *earlier += u32::from(recent);
        }
        self.recent &= 0;
        for lane in lanes_of(lanes & self.large_lanes) {
            let count =
                u128::from(u64::from(take(&mut self.earlier[lane])) + take(&mut self.large[lane]));
            self.sum += count;
            self.squares += count * count;
        }
        self.large_lanes &= !lanes;

        let finished = *mask8x64::from_bitmask(self.recent.simd, lanes).to_vector();
        let (mut sum, mut squares) = (0, 0);
        for (earlier, finished) in self.earlier.iter_mut().zip(finished) {
            let count = *earlier & i32::from(finished) as u32;
            *earlier ^= count;
            sum += u64::from(count);
            squares += u64::from(count) * u64::from(count);
        }
        self.sum += u128::from(sum);
        self.squares += u128::from(squares);
    }
}
