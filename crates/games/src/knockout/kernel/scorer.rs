//! Keeps count of wins, places, duels and shots. It only watches: who wins does not depend on
//! what is measured.
//!
//! Places and missed rounds take long to count, so the duels of a stretch are noted as they are
//! played, and reviewed together afterwards.

use fearless_simd::{mask8x64, prelude::*};
use oddsworks_core::contract::Scores;
use oddsworks_core::simd::{Stream, lanes_of, vectorized};

use super::Lines;
use super::duel::Rulings;
use super::lengths::Lengths;
use super::rounds::{Contests, Rounds};
use crate::knockout::Knockout;

pub struct Scorer<'a, S: Simd, L: Lines<S>> {
    game: &'a Knockout,
    pub wins: Vec<u64>,
    /// By player, then by place from the first. Empty unless places are measured.
    places: Vec<u64>,
    /// By lane, the players who are out.
    departed: [u16; 64],
    duels: Lengths<S>,
    shots: Lengths<S>,
    rounds: Rounds<S>,
    needs_notes: bool,
    notes: Vec<Note<S, L::Fronts>>,
    contests: Vec<Contests<S>>,
}

/// One duel in each lane.
struct Note<S: Simd, F> {
    fronts: F,
    defender_is_out: mask8x64<S>,
    /// The lanes in which the players came to trade rebounds.
    in_rounds: mask8x64<S>,
}

impl<'a, S: Simd, L: Lines<S>> Scorer<'a, S, L> {
    #[inline(always)]
    pub fn new(simd: S, game: &'a Knockout) -> Self {
        let size = game.field.size;
        Self {
            game,
            wins: vec![0; size],
            places: vec![0; if game.place.is_measured() { size * size } else { 0 }],
            departed: [0; 64],
            duels: Lengths::new(simd, game.duels),
            shots: Lengths::new(simd, game.shots),
            rounds: Rounds::new(simd),
            needs_notes: game.place.is_measured() || game.shots.is_measured(),
            notes: Vec::new(),
            contests: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn start(&mut self, stream: Stream) {
        if self.game.shots.is_measured() {
            self.rounds.start(stream);
        }
    }

    #[inline(always)]
    pub fn watch<const REBOUNDS: bool>(&mut self, lines: &L, rulings: &Rulings<S>) {
        let playing = lines.playing();
        if self.game.duels.is_measured() {
            self.duels.count(playing);
        }
        if !self.needs_notes {
            return;
        }
        let in_rounds = if REBOUNDS { playing & rulings.reply_missed } else { playing };
        if self.game.shots.is_measured() {
            if REBOUNDS {
                self.shots.count(playing);
                self.shots.count(playing & rulings.opening_missed);
            }
            // The round that ends the duel.
            self.shots.count(in_rounds);
            self.shots.count(in_rounds & rulings.defender_is_out);
        }
        self.notes.push(Note {
            fronts: *lines.fronts(),
            defender_is_out: playing & rulings.defender_is_out,
            in_rounds,
        });
    }

    /// Call it before any of the `finished` lanes restarts.
    #[inline(never)]
    pub fn end_stretch(&mut self, lines: &L, finished: u64, scores: &mut Scores) {
        vectorized!(self.rounds.random.simd, {
            if self.game.place.is_measured() {
                self.review_places();
            }
            if self.game.shots.is_measured() {
                self.review_rounds(lines);
                self.shots.end_stretch(finished, scores);
            }
            if self.game.duels.is_measured() {
                self.duels.end_stretch(finished, scores);
            }
            self.notes.clear();
        })
    }

    #[inline(always)]
    fn review_places(&mut self) {
        let size = self.wins.len();
        for note in &self.notes {
            for lane in lanes_of(note.defender_is_out.to_bitmask()) {
                let place = size - usize::from(self.departed[lane]);
                self.places[L::pair(&note.fronts, lane).defender * size + place - 1] += 1;
                self.departed[lane] = if place == 2 { 0 } else { self.departed[lane] + 1 };
            }
        }
    }

    #[inline(always)]
    fn review_rounds(&mut self, lines: &L) {
        let lanes = lines.playing();
        self.contests.resize(self.notes.len(), Contests { scales: [0.0; 64], lanes });
        for (note, contests) in self.notes.iter().zip(&mut self.contests) {
            lines.round_scales(&note.fronts, &mut contests.scales);
            contests.lanes = note.in_rounds;
        }
        let rate = |duel: usize, lane| {
            lines.shooters().pair(lane, L::pair(&self.notes[duel].fronts, lane)).miss_rate()
        };
        self.rounds.add_shots(&self.contests, &rate, &mut self.shots);
    }

    /// Returns the random words that the scorer drew.
    pub fn report(mut self, scores: &mut Scores) -> u64 {
        let size = self.wins.len();
        for (first_place, wins) in self.places.iter_mut().step_by(size).zip(&self.wins) {
            *first_place = *wins;
        }
        for (metric, counts) in [(self.game.win, &self.wins), (self.game.place, &self.places)] {
            counts.iter().enumerate().for_each(|(row, &hits)| scores.add_hits(metric, row, hits));
        }
        self.duels.report(scores);
        self.shots.report(scores);
        self.rounds.random.drawn
    }
}
