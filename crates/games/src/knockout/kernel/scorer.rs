//! Keeps count of wins, places, duels and shots. It only watches, and draws from a stream of its
//! own, so who wins does not depend on what is measured.

use std::mem::take;

use fearless_simd::{i8x64, i16x32, mask8x64, prelude::*, u16x32};
use oddsworks_core::contract::Scores;
use oddsworks_core::rows::Means;
use oddsworks_core::simd::{
    Lanes, Stream, lanes_of, part, parts, set_part, unzip, vectorized, zipped_lane,
};

use super::duel::Shooters;
use super::lines::{Cast, Lines, MAX_STRETCH, Note};
use super::long_lines::{Front, Game};
use super::rounds::{self, Search};
use super::source::Source;
use crate::knockout::Knockout;

/// Shorter games are counted in a table, so a distribution costs no more than a mean.
const TABLED_LENGTHS: usize = 1 << 10;
/// A duel adds less than 256 to a lane, so this many stretches fit in 16 bits.
const STRETCHES_BETWEEN_CARRIES: usize = 256 / MAX_STRETCH;

pub struct Scorer<'a, S: Simd> {
    game: &'a Knockout,
    shooters: &'a Shooters,
    wins: Vec<u64>,
    /// By place from the first, then by player. It is empty unless places are measured.
    places: Counters,
    duels: Lengths,
    shots: Lengths,
    search: Search,
    /// The missed rounds of each duel of a stretch.
    rounds: Vec<Lanes<i16>>,
    source: Source<S>,
}

/// A step along a long line, with a bit or a lane for each seat.
pub struct Lap {
    /// The players left before it.
    pub left: usize,
    /// The seats that defend.
    pub duels: u64,
    pub opening_missed: u64,
    pub reply_missed: u64,
    pub outs: u64,
    pub both_miss: Lanes<i16>,
}

impl<'a, S: Simd> Scorer<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, game: &'a Knockout, shooters: &'a Shooters) -> Self {
        let size = game.field.size;
        Self {
            game,
            shooters,
            wins: vec![0; size],
            places: Counters::new(if game.place.is_measured() { size * size } else { 0 }),
            duels: Lengths::new(game.duels),
            shots: Lengths::new(game.shots),
            search: Search::for_field(&game.field),
            rounds: Vec::new(),
            source: Source::new(simd),
        }
    }

    #[inline(always)]
    pub fn counts_shots(&self) -> bool {
        self.game.shots.is_measured()
    }

    #[inline(always)]
    pub fn start_block(&mut self, stream: Stream) {
        if self.counts_shots() {
            self.source.start(stream, Stream::SIDE_LANES);
        }
    }

    /// Notes what a game had played before it came to `lane`.
    #[inline(always)]
    pub fn take_over(&mut self, lane: usize, game: &Game) {
        self.duels.earlier[lane] = game.duels;
        self.shots.earlier[lane] = game.shots;
    }

    /// Counts the last stretch of `lines`, in which the games in `finished` lanes ended.
    #[inline(always)]
    pub fn end_stretch(&mut self, lines: &Lines, finished: u64, scores: &mut Scores) {
        if self.wins.len() <= 16 {
            let mut countdown = i8x64::load_array_ref(self.source.simd(), &lines.last_winners);
            for wins in &mut self.wins {
                *wins += u64::from((countdown.simd_eq(0).to_bitmask() & finished).count_ones());
                countdown -= 1;
            }
        } else {
            for lane in lanes_of(finished) {
                self.wins[lines.cast.get(lane, lines.last_winners[lane]).player] += 1;
            }
        }
        if !lines.notes.is_empty() {
            self.review(&lines.notes, &lines.cast, finished, scores);
        }
    }

    #[inline(never)]
    fn review(&mut self, notes: &[Note], cast: &Cast, finished: u64, scores: &mut Scores) {
        let simd = self.source.simd();
        vectorized!(simd, {
            if self.game.place.is_measured() {
                let size = self.wins.len();
                for note in notes {
                    for lane in
                        lanes_of(i8x64::load_array_ref(simd, &note.is_out).simd_lt(0).to_bitmask())
                    {
                        let player = cast.get(lane, note.numbers.defender[lane]).player;
                        self.places.add((note.attacker_row[lane] as usize + 1) * size + player);
                    }
                }
            }
            if self.game.duels.is_measured() {
                let mut duels = i8x64::splat(simd, 0);
                for note in notes {
                    // A true lane is -1.
                    duels -=
                        i8x64::load_array_ref(simd, &note.attacker_row).simd_gt(-1).to_vector();
                }
                self.duels.add(duels);
                self.duels.end_stretch(simd, finished, scores);
            }
            if self.counts_shots() {
                self.review_shots(notes, cast);
                self.shots.end_stretch(simd, finished, scores);
            }
        })
    }

    #[inline(always)]
    fn review_shots(&mut self, notes: &[Note], cast: &Cast) {
        let simd = self.source.simd();
        self.rounds.clear();
        self.rounds.extend(notes.iter().map(|note| note.both_miss));
        let uniforms = self.source.uniforms(notes.len());
        self.search.run(simd, uniforms.rows, &mut self.rounds);
        let mut doubts = [(0, 0); MAX_STRETCH];
        let mut doubtful = 0;
        for (duel, (note, rounds)) in notes.iter().zip(&self.rounds).enumerate() {
            let mut counts = i8x64::splat(simd, 0);
            for index in parts::<S>() {
                let second = part(simd, &rounds[..], index + parts::<S>().len());
                let bytes = unzip::<S>(part(simd, &rounds[..], index), second);
                set_part(counts.as_mut_slice(), index, bytes);
            }
            // A true lane is -1, so these are the shots outside missed rounds, negated.
            let mut shots = i8x64::load_array_ref(simd, &note.attacker_row).simd_gt(-1).to_vector();
            let mut in_rounds = shots;
            if self.game.has_rebounds {
                in_rounds = i8x64::load_array_ref(simd, &note.reply_missed);
                shots += i8x64::load_array_ref(simd, &note.opening_missed) + in_rounds;
            }
            shots += in_rounds & i8x64::load_array_ref(simd, &note.is_out);
            counts &= in_rounds;
            self.shots.add(counts.max(0) + counts.max(0) - shots);
            let in_doubt = counts.simd_lt(0).to_bitmask();
            doubts[doubtful] = (duel, in_doubt);
            doubtful += usize::from(in_doubt != 0);
        }
        for &(duel, in_doubt) in &doubts[..doubtful] {
            for lane in lanes_of(in_doubt) {
                let miss_rate = self.shooters.miss_rate(cast.pair(lane, &notes[duel].numbers));
                let uniform = uniforms.exact(duel, zipped_lane(lane));
                self.shots.earlier[lane] += 2 * rounds::exact(uniform, miss_rate);
            }
        }
    }

    /// Counts the places, and returns the shots if they are measured.
    #[inline(never)]
    pub fn review_lap(&mut self, lap: &Lap, front: Front) -> u64 {
        let simd = self.source.simd();
        vectorized!(simd, {
            if self.game.place.is_measured() {
                let size = self.wins.len();
                for (earlier, seat) in lanes_of(lap.outs).enumerate() {
                    self.places
                        .add((lap.left - 1 - earlier) * size + usize::from(front.players[seat]));
                }
            }
            if !self.counts_shots() {
                return 0;
            }
            let mut shots = lap.duels.count_ones();
            let mut in_rounds = lap.duels;
            if self.game.has_rebounds {
                in_rounds = lap.reply_missed;
                shots += lap.opening_missed.count_ones() + in_rounds.count_ones();
            }
            shots += (in_rounds & lap.outs).count_ones();
            let uniforms = self.source.uniforms(1);
            let mut rounds = [lap.both_miss];
            self.search.run(simd, uniforms.rows, &mut rounds);
            let (low, high): (i16x32<S>, _) =
                (part(simd, &rounds[0][..], 0), part(simd, &rounds[0][..], 1));
            let counts =
                low.saturating_narrow(high) & mask8x64::from_bitmask(simd, in_rounds).to_vector();
            let (low, high) = counts.max(0).cast_unsigned().widen();
            let mut missed = u64::from((low + high).reduce_sum());
            for seat in lanes_of(counts.simd_lt(0).to_bitmask()) {
                let miss_rate = self.shooters.miss_rate(front.pair(seat));
                missed += rounds::exact(uniforms.exact(0, seat), miss_rate);
            }
            u64::from(shots) + 2 * missed
        })
    }

    /// Returns the random words that the scorer drew.
    pub fn report(self, scores: &mut Scores) -> u64 {
        let size = self.wins.len();
        for (player, &wins) in self.wins.iter().enumerate() {
            scores.add_hits(self.game.win, player, wins);
            scores.add_hits(self.game.place, player * size, wins);
        }
        for cell in 0..self.places.low.len() {
            let (player, place) = (cell / size, cell % size);
            let hits = self.places.get(place * size + player);
            scores.add_hits(self.game.place, cell, hits);
        }
        self.duels.report(scores);
        self.shots.report(scores);
        self.source.words_drawn()
    }
}

/// Counts whose low bytes are kept apart, so that a million of them stay in the cache.
struct Counters {
    low: Vec<u8>,
    high: Vec<u64>,
}

impl Counters {
    fn new(cells: usize) -> Self {
        Self { low: vec![0; cells], high: vec![0; cells] }
    }

    #[inline(always)]
    fn add(&mut self, cell: usize) {
        let (low, carries) = self.low[cell].overflowing_add(1);
        self.low[cell] = low;
        if carries {
            self.high[cell] += 1;
        }
    }

    fn get(&self, cell: usize) -> u64 {
        self.high[cell] << 8 | u64::from(self.low[cell])
    }
}

/// The duels or the shots of 64 games in play, and a tally of those that have ended.
struct Lengths {
    metric: Means,
    /// A game's count is the sum of these two.
    recent: Lanes<u16>,
    earlier: [u64; 64],
    stretches: usize,
    games_by_length: Vec<u64>,
}

impl Lengths {
    fn new(metric: Means) -> Self {
        Self {
            metric,
            recent: Lanes([0; 64]),
            earlier: [0; 64],
            stretches: 0,
            games_by_length: vec![0; if metric.is_measured() { TABLED_LENGTHS } else { 0 }],
        }
    }

    /// Adds `counts`, which are taken as unsigned.
    #[inline(always)]
    fn add<S: Simd>(&mut self, counts: i8x64<S>) {
        let (low, high) = counts.cast_unsigned().widen();
        for (index, counts) in [low, high].into_iter().enumerate() {
            let sum = counts + part::<S, u16x32<S>>(counts.simd, &self.recent[..], index);
            set_part(&mut self.recent[..], index, sum);
        }
    }

    /// Tallies the games that are `finished`, and clears their lanes.
    #[inline(always)]
    fn end_stretch<S: Simd>(&mut self, simd: S, finished: u64, scores: &mut Scores) {
        let games_by_length = &mut self.games_by_length[..];
        for lane in lanes_of(finished) {
            let length = take(&mut self.earlier[lane]) + u64::from(self.recent[lane]);
            match games_by_length.get_mut(length as usize) {
                Some(games) => *games += 1,
                None => score(scores, self.metric, length, 1),
            }
        }
        let (low, high) = mask8x64::from_bitmask(simd, !finished).widen();
        for (index, kept) in [low, high].into_iter().enumerate() {
            let recent: u16x32<S> = part(simd, &self.recent[..], index);
            set_part(&mut self.recent[..], index, recent & kept.to_vector().cast_unsigned());
        }
        self.stretches = (self.stretches + 1) % STRETCHES_BETWEEN_CARRIES;
        if self.stretches == 0 {
            for (earlier, recent) in self.earlier.iter_mut().zip(&mut *self.recent) {
                *earlier += u64::from(take(recent));
            }
        }
    }

    fn report(&self, scores: &mut Scores) {
        for (length, &games) in (0..).zip(&self.games_by_length).filter(|(_, games)| **games > 0) {
            score(scores, self.metric, length, games);
        }
    }
}

#[inline(never)]
fn score(scores: &mut Scores, metric: Means, length: u64, games: u64) {
    scores.add_value(metric, 0, length.into(), games);
}
