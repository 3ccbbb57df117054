//! Compares random bytes with the chances of upsets, from 15 bits of each player's rebound chance.
//! That needs no table of pairs, and no division.
//!
//! ```text
//! attack = (1 - defender) * attacker;  the chance of an upset is attack / (defender + attack)
//! lead = attack - byte / 256 * (defender + attack)
//! the byte is below if lead is surely over (defender + attack) / 256, and above if surely negative
//! ```

use fearless_simd::{mask16x32, prelude::*, u8x64, u16x32};
use oddsworks_core::simd::multiply_high;

use super::duel::Comparison;
use super::shooters::Pair;
use crate::knockout::{Knockout, Player};

const HEAVIEST: f64 = 32_767.0;
/// Bounds the error of the lead, which rounding puts at under 6.
const MARGIN: u16 = 8;

/// The best chance in the game weighs most, so that a line of weak players loses no digits.
#[derive(Clone, Copy)]
pub struct Weights {
    per_chance: f64,
    /// Takes a weight back to its chance, in 32,768ths.
    to_chance: u16,
}

impl Weights {
    pub fn of(game: &Knockout) -> Self {
        let most = |player: &Player| match player.belief {
            Some(belief) if belief.covers_rebounds => 1.0,
            _ => player.rebound.hit,
        };
        Self::up_to(game.field.listed.iter().map(most).fold(1e-300, f64::max))
    }

    fn up_to(best: f64) -> Self {
        let to_chance = (best * 32_768.0 / HEAVIEST * 65_536.0).round() as u16;
        Self { per_chance: HEAVIEST / best, to_chance }
    }

    #[inline(always)]
    pub fn weigh(self, rebound: f64) -> u16 {
        // The whole part lands in the lowest bits.
        (rebound * self.per_chance + (1u64 << 52) as f64).to_bits() as u16
    }

    /// `halves` has the weights in the first 32 lanes, and in the rest.
    #[inline(always)]
    pub fn compare<S: Simd>(self, bytes: u8x64<S>, halves: [Pair<u16x32<S>>; 2]) -> Comparison<S> {
        let (first_bytes, second_bytes) = bytes.widen();
        let first = self.compare_half(first_bytes, halves[0]);
        let second = self.compare_half(second_bytes, halves[1]);
        let below = first.below.narrow(second.below);
        Comparison { below, close: !(below | first.above.narrow(second.above)) }
    }

    #[inline(always)]
    fn compare_half<S: Simd>(self, bytes: u16x32<S>, weights: Pair<u16x32<S>>) -> Sides<S> {
        let Pair { defender, attacker } = weights;
        debug_assert!(defender.max(attacker).simd_le(HEAVIEST as u16).all_true());
        let holds = multiply_high(defender, u16x32::splat(bytes.simd, self.to_chance));
        let attack = attacker - multiply_high(attacker, holds + holds);
        let total = defender + attack;
        let most_lead = (attack + MARGIN).saturating_sub(multiply_high(total, bytes << 8));
        Sides {
            below: most_lead.simd_ge((total >> 8) + (2 * MARGIN + 1)),
            above: most_lead.simd_eq(0),
        }
    }
}

struct Sides<S: Simd> {
    below: mask16x32<S>,
    above: mask16x32<S>,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::knockout::kernel::shooters::first_byte;
    use oddsworks_core::simd::{CpuPath, Vectorized};
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    struct Check;

    impl Vectorized for Check {
        type Output = ();

        fn run<S: Simd>(self, simd: S) {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
            let mut chance = || match rng.random_range(0..8) {
                0 => f64::from(rng.random_range(0..=1)),
                1 => 10f64.powf(rng.random_range(-7.0..0.0)),
                2 => 1.0 - 10f64.powf(rng.random_range(-7.0..0.0)),
                _ => rng.random(),
            };
            for _ in 0..20_000 {
                let [defender, attacker, other] = std::array::from_fn(|_| chance());
                let weights = Weights::up_to(defender.max(attacker).max(other).max(1e-300));
                let weigh = |chance| u16x32::splat(simd, weights.weigh(chance));
                let pair = Pair { defender: weigh(defender), attacker: weigh(attacker) };
                let attack = (1.0 - defender) * attacker;
                let exact = first_byte(attack / (defender + attack));
                let bytes = u8x64::from_fn(simd, |lane| exact.wrapping_add_signed(lane as i8 - 32));
                let Comparison { below, close } = weights.compare(bytes, [pair; 2]);
                let is_right = below & bytes.simd_lt(exact) | !below & bytes.simd_gt(exact);
                assert!((close | is_right).all_true(), "{defender} {attacker} {other}");
            }
        }
    }

    #[test]
    fn a_byte_that_is_not_close_is_on_the_right_side() {
        CpuPath::all().into_iter().for_each(|path| path.run(Check));
    }
}
