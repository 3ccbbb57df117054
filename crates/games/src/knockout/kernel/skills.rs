//! Draws uncertain skills from their Beta laws, by rejection from strips of equal area.
//!
//! This is Ahrens's method (1995). The strips stand side by side, and each is at least as tall as
//! the density in it. So a uniform point of a uniform strip, if it is under the density, is a draw:
//!
//! ```text
//! split 64 random bits into a strip, a height and a position
//! if the height is below the least density in the strip:  take the position     nearly always
//! else if the point is under the density:                 take it too
//! else:                                                   start again with new bits
//! ```
//!
//! The density is log-concave, so the slope of its logarithm bounds it from strip to strip. That
//! makes a table with one division a strip, which is cheap enough to repeat for every batch.

use std::collections::BTreeMap;

use fearless_simd::prelude::*;
use libm::{exp, lgamma, log};
use oddsworks_core::simd::{lanes_of, part, set_part, vectorized};
use rand::Rng;

use super::source::Source;
use crate::knockout::Field;
use crate::knockout::belief::Belief;

/// More strips leave fewer points to test, but take longer to make and more of the cache.
const MAX_STRIPS: usize = 1 << 11;
const MIN_STRIPS: usize = 1 << 8;
const MAX_STRIPS_IN_ALL: usize = 1 << 14;
/// The edges of strips are multiples of one over this.
const GRID: f64 = (1u64 << 32) as f64;
const LOW_HALF: u64 = u32::MAX as u64;
const HEIGHTS: f64 = (1 << 16) as f64;

/// A chance, in units of 2^-64.
pub type Skill = u64;

/// It is strictly between 0 and 1.
#[inline(always)]
pub fn exact(skill: Skill) -> f64 {
    ((skill >> 12) as f64 + 0.5) * f64::EPSILON
}

/// In 32,768ths, rounded down.
#[inline(always)]
pub fn rough(skill: Skill) -> u16 {
    (skill >> 49) as u16
}

/// The laws of a field's uncertain skills.
pub struct Laws {
    laws: Vec<Law>,
    /// The uncertain players, each with the index of their law.
    players: Vec<(usize, usize)>,
}

pub struct Law {
    belief: Belief,
    mode: f64,
    /// The area of each strip, under a density that is 1 at its mode.
    area: f64,
    /// A power of two of them from 0 to 1, and then one that only ends the last.
    strips: Vec<Strip>,
}

/// The high half is the left edge on the grid, where 1 wraps round to 0. The next strip has the
/// right edge. The low half is the number of heights that are surely under the density.
type Strip = u64;

impl Laws {
    pub fn new(field: &Field) -> Self {
        let mut beliefs = Vec::new();
        let mut indices = BTreeMap::new();
        let mut players = Vec::new();
        for (player, belief) in field.iter().map(|player| player.belief).enumerate() {
            let Some(belief) = belief else { continue };
            let index = *indices.entry((belief.made, belief.missed)).or_insert_with(|| {
                beliefs.push(belief);
                beliefs.len() - 1
            });
            players.push((player, index));
        }
        let strips = MAX_STRIPS_IN_ALL / beliefs.len().next_power_of_two();
        let law = |belief| Law::new(belief, strips.clamp(MIN_STRIPS, MAX_STRIPS));
        Self { laws: beliefs.into_iter().map(law).collect(), players }
    }

    pub fn is_empty(&self) -> bool {
        self.players.is_empty()
    }

    /// The uncertain players, each with their law.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Law)> {
        self.players.iter().map(|&(player, law)| (player, &self.laws[law]))
    }

    /// Draws a row of `skills` for each uncertain player. `spare` gives whatever more bits it takes.
    #[inline(never)]
    pub fn draw<S: Simd, const GAMES: usize>(
        &self,
        source: &mut Source<S>,
        spare: &mut impl Rng,
        skills: &mut [[Skill; GAMES]],
    ) {
        let simd = source.simd();
        let mut strips = [[0; 2]; GAMES];
        vectorized!(simd, {
            for (player, law) in self.iter() {
                let skills = &mut skills[player];
                let bits: &[u64; GAMES] =
                    source.draw(GAMES).try_into().expect("as many as asked for");
                law.find_strips(bits, &mut strips);
                let mut unsure = 0;
                for index in 0..GAMES / S::u64s::LEN {
                    let bits: S::u64s = part(simd, bits, index);
                    let first: S::u64s = part(simd, strips.as_flattened(), 2 * index);
                    let (strip, next) = first.deinterleave(part::<S, S::u64s>(
                        simd,
                        strips.as_flattened(),
                        2 * index + 1,
                    ));
                    let edge = strip & !LOW_HALF;
                    set_part(skills, index, edge + ((next - edge) >> 32) * (bits >> 32));
                    let is_unsure =
                        (strip & LOW_HALF).cast_signed().simd_le((bits & 0xffff).cast_signed());
                    unsure |= is_unsure.to_bitmask() << (index * S::u64s::LEN);
                }
                for game in lanes_of(unsure) {
                    skills[game] = law.draw(bits[game], spare);
                }
            }
        })
    }
}

impl Law {
    /// `count` is a power of two.
    fn new(belief: Belief, count: usize) -> Self {
        let [made, missed] = [belief.made, belief.missed].map(|shots| shots as f64);
        let mode = if belief.attempts() == 0 { 0.0 } else { made / (made + missed) };
        let mut law = Self { belief, mode, area: 0.0, strips: Vec::with_capacity(count) };
        let beta = lgamma(made + 1.0) + lgamma(missed + 1.0) - lgamma(made + missed + 2.0);
        let whole = exp(beta - times_log(made, mode) - times_log(missed, 1.0 - mode));
        // The parts of the strips that are above the density add up to about a dozen strips.
        let mut spare = count.ilog2() as usize + 4;
        loop {
            law.area = whole / (count - spare) as f64;
            law.strips.clear();
            law.cover_side(0.0);
            law.strips.reverse();
            law.cover_side(GRID);
            if law.strips.len() <= count {
                break;
            }
            spare += (law.strips.len() - count).div_ceil(2);
        }
        // The strips that are left over have no width, and no point in them counts.
        law.strips.resize(count + 1, 0);
        law
    }

    /// Adds strips from the mode to the `end` of the grid. Lengths are in steps of the grid.
    fn cover_side(&mut self, end: f64) {
        let [made, missed] = [self.belief.made, self.belief.missed].map(|shots| shots as f64);
        let mut edge = (self.mode * GRID).round();
        let direction = if end == 0.0 { -1.0 } else { 1.0 };
        // The density at `edge` is from `least` to `area / widest`, and its logarithm falls from
        // there by at least `slope`.
        let area = self.area * GRID;
        let mut least = self.density(edge / GRID).min(1.0);
        let mut widest = area;
        let mut slope = 0.0;
        while edge != end {
            // Adding this leaves no bits for a fraction, and is quicker than `floor`.
            const WHOLE: f64 = (3u64 << 51) as f64;
            let width = (widest - 0.5 + WHOLE) - WHOLE;
            let far = edge + direction * width;
            if far <= 0.0 || far >= GRID {
                return self.strips.push((edge.min(end) as u64) << 32);
            }
            let fall = width * slope;
            widest *= 1.0 + fall + fall * fall * 0.5;
            slope = ((made * (GRID - far) - missed * far) / (far * (GRID - far))).abs();
            least *= (1.0 - width * slope).max(0.0);
            let sure_heights = (least * width * (HEIGHTS / area)) as u32;
            self.strips.push(u64::from(edge.min(far) as u32) << 32 | u64::from(sure_heights));
            edge = far;
        }
    }

    /// The density, over that at the mode. Raising both factors to their powers together, a bit at
    /// a time, keeps every step near the size of the result.
    #[inline(always)]
    fn density(&self, skill: f64) -> f64 {
        let [hit, miss] = [skill / self.mode, (1.0 - skill) / (1.0 - self.mode)];
        let factors = [1.0, hit, miss, hit * miss];
        let Belief { made, missed, .. } = self.belief;
        let bits = u64::BITS - (made | missed).leading_zeros();
        (0..bits).rev().fold(1.0, |power, bit| {
            power * power * factors[(made >> bit & 1 | (missed >> bit & 1) << 1) as usize]
        })
    }

    /// On its own, this compiles to plain loads and not to a slow vector gather.
    #[inline(never)]
    fn find_strips(&self, bits: &[u64], found: &mut [[Strip; 2]]) {
        let last = self.strips.len() - 2;
        let strips = &self.strips[..last + 2];
        for (found, &bits) in found.iter_mut().zip(bits) {
            let index = (bits >> 16) as u16 as usize & last;
            *found = *strips[index..].first_chunk().expect("a strip after the last");
        }
    }

    /// The whole method, from the first `bits`.
    #[inline(never)]
    pub fn draw(&self, mut bits: u64, spare: &mut impl Rng) -> Skill {
        loop {
            let index = (bits >> 16) as usize & (self.strips.len() - 2);
            let (strip, height) = (self.strips[index], bits & 0xffff);
            let edge = strip & !LOW_HALF;
            let width = self.strips[index + 1].wrapping_sub(edge) >> 32;
            let skill = edge + width * (bits >> 32);
            if height < strip & LOW_HALF {
                return skill;
            }
            if width > 0 {
                let height = (height as i64 as f64 + exact(spare.next_u64())) / HEIGHTS;
                if height * self.area * GRID < width as f64 * self.density(exact(skill)) {
                    return skill;
                }
            }
            bits = spare.next_u64();
        }
    }
}

/// `times * ln(x)`, which is 0 for no times at all.
fn times_log(times: f64, x: f64) -> f64 {
    if times == 0.0 { 0.0 } else { times * log(x) }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;
    use statrs::distribution::{Beta, ContinuousCDF};

    use super::*;

    const RECORDS: [(u64, u64); 10] = [
        (0, 0),
        (0, 1),
        (5, 0),
        (1, 1),
        (15, 5),
        (2, 1_000),
        (3_000, 7_000),
        (0, 1_000_000),
        (999_999, 1),
        (500_000, 500_000),
    ];

    fn laws() -> impl Iterator<Item = Law> {
        RECORDS.into_iter().flat_map(|(made, missed)| {
            [MIN_STRIPS, MAX_STRIPS]
                .map(|count| Law::new(Belief { made, missed, covers_rebounds: true }, count))
        })
    }

    #[test]
    fn strips_cover_the_density_and_their_sure_heights_are_under_it() {
        for law in laws() {
            let [made, missed] = [law.belief.made, law.belief.missed].map(|shots| shots as f64);
            let density = |x: f64| {
                exp(times_log(made, x / law.mode) + times_log(missed, (1.0 - x) / (1.0 - law.mode)))
            };
            let mut covered = 0;
            for pair in law.strips.windows(2) {
                let (left, width) =
                    (pair[0] >> 32, pair[1].wrapping_sub(pair[0] & !LOW_HALF) >> 32);
                let sure = (pair[0] & LOW_HALF) as f64 / HEIGHTS;
                assert!(left == covered % (1 << 32) && (width > 0 || sure == 0.0));
                covered += width;
                for x in [left, left + width / 2, left + width].map(|x| x as f64 / GRID) {
                    let share = density(x) * width as f64 / GRID / law.area;
                    assert!(sure - 1e-8 <= share && share <= 1.0 + 1e-8, "{:?} at {x}", law.belief);
                    assert!((law.density(x) - density(x)).abs() < 1e-8, "{:?} at {x}", law.belief);
                }
            }
            assert_eq!(covered, 1 << 32);
        }
    }

    /// A chi-squared test, over 100 equally likely bins.
    fn assert_draws_fit(draws: u32) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for law in laws() {
            let beta =
                Beta::new(law.belief.made as f64 + 1.0, law.belief.missed as f64 + 1.0).unwrap();
            let quantile = |share: f64| {
                (1..=50)
                    .map(|bit| 0.5f64.powi(bit))
                    .fold(0.0, |x, step| if beta.cdf(x + step) < share { x + step } else { x })
            };
            // The continued fraction behind `cdf` gives up on the longest records.
            if law.belief.made.min(law.belief.missed) > 10_000 {
                continue;
            }
            let edges = Vec::from_iter((1..100).map(|bin| quantile(f64::from(bin) / 100.0)));
            let mut counts = [0.0f64; 100];
            for _ in 0..draws {
                let skill = exact(law.draw(rng.next_u64(), &mut rng));
                counts[edges.partition_point(|&edge| edge < skill)] += 1.0;
            }
            let expected = f64::from(draws) / 100.0;
            let statistic: f64 =
                counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
            assert!(statistic < 170.0, "{:?}: {statistic}", law.belief);
        }
    }

    #[test]
    fn draws_follow_the_beta_law() {
        assert_draws_fit(50_000);
    }

    #[test]
    #[ignore = "draws for a minute"]
    fn long_audit() {
        assert_draws_fit(100_000_000);
    }
}
