//! Keeps count of wins, places, duels and shots. It only watches: who wins does not depend on
//! what is measured.

use fearless_simd::{f64x8, mask8x64, prelude::*, u8x64};

use super::duel::Outcome;
use super::kernel::{Lines, pair_shift};
use super::{DUELS, Knockout, PLACE, SHOTS, WIN};
use crate::engine::Tally;
use crate::simd::{Generator, Stream, Word, lanes_of};

/// Keeps the sums of squares in range. Games whose duels get anywhere near it are refused.
const MOST_MISSED_ROUNDS: f64 = (1u64 << 42) as f64;

pub struct Scorer<'a, S: Simd> {
    game: &'a Knockout,
    pub wins: Vec<u64>,
    /// By player, then by place from the first. Empty unless places are measured.
    places: Vec<u64>,
    duels: Length<S>,
    shots: Length<S>,
    /// By player, the logarithm of the chance of missing a rebound. Empty unless shots are measured.
    log_misses: Vec<f64>,
    random: Generator<S>,
}

/// A count for each game in play, and its moments over the finished games.
struct Length<S: Simd> {
    recent: u8x64<S>,
    earlier: [f64; 64],
    sum: u128,
    squares: u128,
}

impl<'a, S: Simd> Scorer<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, game: &'a Knockout) -> Self {
        let size = game.players.len();
        let mut log_misses = Vec::new();
        if game.measures_metric(SHOTS) {
            log_misses.extend(game.players.iter().map(|player| libm::log1p(-player.rebound.hit)));
        }
        Self {
            game,
            wins: vec![0; size],
            places: vec![0; if game.measures_metric(PLACE) { size * size } else { 0 }],
            duels: Length::new(simd),
            shots: Length::new(simd),
            log_misses,
            random: Generator::new(simd),
        }
    }

    #[inline(always)]
    pub fn start(&mut self, stream: Stream) {
        if !self.log_misses.is_empty() {
            self.random.start(stream, Stream::SIDE_LANES);
        }
    }

    #[inline(always)]
    pub fn watch<L: Lines<S>, const REBOUNDS: bool>(&mut self, lines: &L, outcome: &Outcome<S>) {
        let (playing, size) = (lines.playing(), self.wins.len());
        self.duels.count(playing);
        if !self.places.is_empty() {
            let (pairs, left) = (lines.pairs(), lines.players_left());
            for lane in lanes_of((outcome.defender_is_out & playing).to_bitmask()) {
                let defender = (pairs[lane].into() >> pair_shift(size)) as usize;
                self.places[defender * size + left[lane].into() as usize - 1] += 1;
            }
        }
        if !self.log_misses.is_empty() {
            let mut in_rounds = playing;
            if REBOUNDS {
                self.shots.count(playing);
                self.shots.count(playing & outcome.opening_missed);
                in_rounds &= outcome.reply_missed;
            }
            self.shots.count(in_rounds);
            self.shots.count(in_rounds & outcome.defender_is_out);
            self.add_missed_rounds(&lines.pairs(), in_rounds);
        }
    }

    /// The rounds in which both players miss are geometric, and independent of who then scores.
    #[inline(always)]
    fn add_missed_rounds(&mut self, pairs: &[impl Copy + Into<u32>; 64], lanes: mask8x64<S>) {
        let (simd, shift) = (self.random.simd, pair_shift(self.wins.len()));
        let mut log_both_miss = [f64::NEG_INFINITY; 64];
        for lane in lanes_of(lanes.to_bitmask()) {
            let pair = pairs[lane].into() as usize;
            log_both_miss[lane] =
                self.log_misses[pair >> shift] + self.log_misses[pair & ((1 << shift) - 1)];
        }
        for (shots, rates) in
            self.shots.earlier.chunks_exact_mut(8).zip(log_both_miss.chunks_exact(8))
        {
            let rounds = log_of_uniform(self.random.word()) / f64x8::from_slice(simd, rates);
            let rounds = floor(rounds.min(MOST_MISSED_ROUNDS));
            (f64x8::from_slice(simd, shots) + rounds + rounds).store_slice(shots);
        }
    }

    #[inline(always)]
    pub fn finish_games(&mut self, lanes: u64) {
        if self.game.measures_metric(DUELS) {
            self.duels.finish(lanes);
        }
        if self.game.measures_metric(SHOTS) {
            self.shots.finish(lanes);
        }
    }

    /// Returns the random words that the scorer drew.
    pub fn report(mut self, tally: &mut Tally) -> u64 {
        let (starts, size) = (self.game.layout.starts, self.wins.len());
        self.places
            .iter_mut()
            .step_by(size)
            .zip(&self.wins)
            .for_each(|(first, wins)| *first = *wins);
        for (start, counts) in [(starts[WIN], &self.wins), (starts[PLACE], &self.places)] {
            let Some(start) = start else { continue };
            (start..).zip(counts).for_each(|(quantity, &hits)| tally.add_hits(quantity, hits));
        }
        for (start, length) in [(starts[DUELS], &self.duels), (starts[SHOTS], &self.shots)] {
            let Some(start) = start else { continue };
            tally.add_values(start, length.sum as i128, length.squares as i128);
        }
        self.random.drawn
    }
}

impl<S: Simd> Length<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { recent: u8x64::splat(simd, 0), earlier: [0.0; 64], sum: 0, squares: 0 }
    }

    #[inline(always)]
    fn count(&mut self, lanes: mask8x64<S>) {
        self.recent -= lanes.to_vector().cast_unsigned();
    }

    #[inline(always)]
    fn finish(&mut self, lanes: u64) {
        for (earlier, recent) in self.earlier.iter_mut().zip(*self.recent) {
            *earlier += f64::from(recent);
        }
        self.recent &= 0;
        for lane in lanes_of(lanes) {
            let count = u128::from(std::mem::take(&mut self.earlier[lane]) as i64 as u64);
            self.sum += count;
            self.squares += count * count;
        }
    }
}

/// Adding this leaves no bits for a fraction, so it rounds to a whole number.
const WHOLE: f64 = (3u64 << 51) as f64;

/// Of numbers from 0 to 2^51. The portable path has no instruction for it.
#[inline(always)]
fn floor<S: Simd>(x: f64x8<S>) -> f64x8<S> {
    (x - 0.5 + WHOLE) - WHOLE
}

/// The logarithm of a uniform number in (0, 1), to 12 digits. It uses only the operations that
/// IEEE 754 defines exactly, so every path agrees to the bit.
#[inline(always)]
fn log_of_uniform<S: Simd>(bits: Word<S>) -> f64x8<S> {
    let (one, root_half) = (1f64.to_bits(), std::f64::consts::FRAC_1_SQRT_2.to_bits());
    let uniform = ((bits >> 12) | one).bitcast::<f64x8<S>>() - (1.0 - f64::EPSILON / 2.0);
    // Splits it as 2^exponent * mantissa, with the mantissa within a factor of root 2 of 1.
    let shifted = uniform.bitcast::<Word<S>>() + (one - root_half);
    let exponent = ((shifted >> 52) | WHOLE.to_bits()).bitcast::<f64x8<S>>() - (WHOLE + 1023.0);
    let mantissa = ((shifted & ((1 << 52) - 1)) + root_half).bitcast::<f64x8<S>>();
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let (square, mut series) = (ratio * ratio, f64x8::splat(bits.simd, 2.0 / 13.0));
    for odd in [11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = series * square + 2.0 / odd;
    }
    exponent * std::f64::consts::LN_2 + ratio * series
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{CpuPath, Vectorized};
    use proptest::prelude::*;

    struct Log(u64);

    impl Vectorized for Log {
        type Output = f64;

        fn run<S: Simd>(self, simd: S) -> f64 {
            log_of_uniform(Word::splat(simd, self.0))[0]
        }
    }

    proptest! {
        #![proptest_config(crate::testing::cases(2_000))]

        #[test]
        fn the_logarithm_holds_its_digits_at_both_ends(bits: u64, shift in 0..64u32, flip: bool) {
            let bits = if flip { !(bits >> shift) } else { bits >> shift };
            let expected = (((bits >> 12) as f64 + 0.5) * f64::EPSILON).ln();
            for path in CpuPath::all() {
                prop_assert!((path.run(Log(bits)) / expected - 1.0).abs() < 2e-12);
            }
        }
    }
}
