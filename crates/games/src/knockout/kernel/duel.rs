//! Judges 64 duels at once, in 16-bit fixed point.
//!
//! If a defender and an attacker shoot rebounds of chances `d` and `a` until one scores, that one
//! is the defender with chance `d / total`, where `total = d + (1 - d) * a`. So for uniform numbers
//! `u` and `v`:
//!
//! ```text
//! without rebounds:  the defender holds if u * total < d
//! with rebounds:     the opening shot misses if v < the defender's chance to miss it
//!                    the reply misses if u < m, the attacker's chance to miss a first shot
//!                    the defender holds after all if u * total < m * d
//! ```
//!
//! Each comparison is worked out as a lead, which is positive if it is true. A lead that rounding
//! could have put on the wrong side of 0 is in doubt, and its duel is judged again in doubles.

use fearless_simd::prelude::*;
use oddsworks_core::simd::{lanes_of, multiply_fractions, unzip};

use super::skills::{self, Skill};
use super::source::{Uniforms, first_bits};
use crate::knockout::{Knockout, Player};

/// Rounding moves a lead by less than 5.5, in 32,768ths.
const MAX_IN_DOUBT: i8 = 5;

const ONE: f64 = 32_768.0;

/// The first two in a line.
#[derive(Clone, Copy)]
pub struct Pair<T> {
    pub defender: T,
    pub attacker: T,
}

/// A player in one game.
#[derive(Clone, Copy, Default)]
pub struct Entrant {
    pub player: usize,
    /// It has no meaning unless the player's skill is uncertain.
    pub drawn_skill: Skill,
}

#[derive(Clone, Copy)]
pub struct Shooter {
    /// The chance to miss a first shot.
    pub miss: f64,
    pub rebound: f64,
    pub rebound_miss: f64,
}

/// A shooter's chances in 32,768ths, rounded down.
#[derive(Clone, Copy)]
pub struct Rough<T> {
    /// The rebound chance, doubled `Shooters::doublings` times.
    pub weight: T,
    /// The chance to miss a first shot. Only a game with rebounds needs it.
    pub miss: T,
}

/// The players' chances: exactly, and in the 15 bits that vectors work with.
pub struct Shooters {
    all: Vec<Listed>,
    /// As many as the best rebound chance allows, so that a weak field loses no digits.
    pub doublings: u32,
}

struct Listed {
    shooter: Shooter,
    rough: Rough<i16>,
    /// Minus the logarithm of `rebound_miss`. It is only set where shots are measured.
    miss_rate: f64,
    draws_skill: bool,
    draws_rebound: bool,
}

impl Shooters {
    pub fn new(game: &Knockout) -> Self {
        let draws_rebound = |player: &Player| player.belief.is_some_and(|it| it.covers_rebounds);
        let best = |player| if draws_rebound(player) { 1.0 } else { player.rebound.hit };
        let best = game.field.listed.iter().map(best).fold(0.0, f64::max);
        let doublings = (fraction(best) | 1).leading_zeros() - 1;
        let list = |player @ Player { skill, rebound, .. }: &Player| Listed {
            shooter: Shooter { miss: skill.miss, rebound: rebound.hit, rebound_miss: rebound.miss },
            rough: Rough {
                weight: fraction(rebound.hit * f64::from(1 << doublings)),
                miss: fraction(skill.miss),
            },
            miss_rate: if game.shots.is_measured() { -libm::log1p(-rebound.hit) } else { 0.0 },
            draws_skill: player.belief.is_some(),
            draws_rebound: draws_rebound(player),
        };
        Self { all: game.field.iter().map(list).collect(), doublings }
    }

    /// The chances as listed, which for an uncertain skill are its mean.
    #[inline(always)]
    pub fn rough(&self, player: usize) -> Rough<i16> {
        self.all[player].rough
    }

    /// The chances that the defender holds, as the weight, and that both miss a round.
    pub fn rough_pair(&self, defender: usize, attacker: usize) -> Rough<i16> {
        let (d, a) = (self.all[defender].shooter, self.all[attacker].shooter);
        Rough {
            weight: fraction(d.rebound / (d.rebound + d.rebound_miss * a.rebound)),
            miss: fraction(d.rebound_miss * a.rebound_miss),
        }
    }

    /// Whether each of the rough chances is drawn for every game.
    pub fn is_drawn(&self, player: usize) -> Rough<bool> {
        Rough { weight: self.all[player].draws_rebound, miss: self.all[player].draws_skill }
    }

    #[inline(always)]
    pub fn exact(&self, Entrant { player, drawn_skill }: Entrant) -> Shooter {
        let Listed { mut shooter, draws_skill, draws_rebound, .. } = self.all[player];
        let skill = skills::exact(drawn_skill);
        if draws_skill {
            shooter.miss = 1.0 - skill;
        }
        if draws_rebound {
            (shooter.rebound, shooter.rebound_miss) = (skill, 1.0 - skill);
        }
        shooter
    }

    /// Minus the logarithm of the chance that both miss a rebound.
    pub fn miss_rate(&self, pair: Pair<Entrant>) -> f64 {
        let rate = |entrant: Entrant| match &self.all[entrant.player] {
            listed if listed.draws_rebound => -libm::log1p(-self.exact(entrant).rebound),
            listed => listed.miss_rate,
        };
        rate(pair.defender) + rate(pair.attacker)
    }
}

/// A chance of 1 becomes the largest fraction.
#[inline(always)]
fn fraction(chance: f64) -> i16 {
    (chance * ONE) as i16
}

/// The four comparisons. Without rebounds, only `holds` has meaning.
#[derive(Clone, Copy)]
pub struct Rulings<T> {
    /// The defender scores first, even if the opening shot misses.
    pub holds: T,
    pub reply_misses: T,
    /// The opening shot misses, if it is the defender's first.
    pub first_shot_misses: T,
    /// The opening shot misses, if it is a rebound.
    pub rebound_misses: T,
}

/// A vector of duels.
#[derive(Clone, Copy)]
pub struct Duels<S: Simd> {
    pub players: Pair<Rough<S::i16s>>,
    pub doublings: u32,
}

/// The leads of two vectors of duels, as bytes.
#[derive(Clone, Copy)]
pub struct Leads<S: Simd, const REBOUNDS: bool>(Rulings<S::i8s>);

/// The rows of uniform numbers that 64 duels take.
pub const fn rows_a_duel(has_rebounds: bool) -> usize {
    1 + has_rebounds as usize
}

impl<S: Simd> Duels<S> {
    /// `entries` has the rows of `u` and `v`, of which these duels take the vector with this `index`.
    #[inline(always)]
    pub fn leads<const REBOUNDS: bool>(
        self,
        entries: &[[i16; 64]],
        index: usize,
    ) -> Rulings<S::i16s> {
        let Pair { defender, attacker } = self.players;
        let simd = defender.weight.token();
        let u = first_bits(simd, &entries[0], index);
        let v = first_bits(simd, &entries[usize::from(REBOUNDS)], index);
        let rebound_miss = self.rebound_miss(defender);
        let reply_misses = if REBOUNDS { attacker.miss - u } else { u ^ i16::MAX };
        let defence = if REBOUNDS { reply_misses.max(0) } else { reply_misses };
        let attack =
            multiply_fractions::<S>(multiply_fractions::<S>(attacker.weight, u), rebound_miss);
        Rulings {
            holds: multiply_fractions::<S>(defender.weight, defence) - attack,
            reply_misses,
            first_shot_misses: defender.miss - v,
            rebound_misses: rebound_miss - v,
        }
    }

    /// The chance that both players miss a rebound. It is off by at most 1.5, in 32,768ths.
    #[inline(always)]
    pub fn both_miss(self) -> S::i16s {
        let Pair { defender, attacker } = self.players;
        multiply_fractions::<S>(self.rebound_miss(defender), self.rebound_miss(attacker)) + 1
    }

    /// It is too low by at most 1.
    #[inline(always)]
    fn rebound_miss(self, player: Rough<S::i16s>) -> S::i16s {
        (player.weight >> self.doublings) ^ i16::MAX
    }
}

impl<S: Simd, const REBOUNDS: bool> Leads<S, REBOUNDS> {
    /// The lanes are those that `zip` took `first` and `second` from.
    #[inline(always)]
    pub fn unzipped(first: Rulings<S::i16s>, second: Rulings<S::i16s>) -> Self {
        Self(Rulings {
            holds: unzip::<S>(first.holds, second.holds),
            reply_misses: unzip::<S>(first.reply_misses, second.reply_misses),
            first_shot_misses: unzip::<S>(first.first_shot_misses, second.first_shot_misses),
            rebound_misses: unzip::<S>(first.rebound_misses, second.rebound_misses),
        })
    }

    /// The lanes are those of `first`, and then those of `second`.
    #[inline(always)]
    pub fn in_order(first: Rulings<S::i16s>, second: Rulings<S::i16s>) -> Self {
        Self(Rulings {
            holds: first.holds.saturating_narrow(second.holds),
            reply_misses: first.reply_misses.saturating_narrow(second.reply_misses),
            first_shot_misses: first.first_shot_misses.saturating_narrow(second.first_shot_misses),
            rebound_misses: first.rebound_misses.saturating_narrow(second.rebound_misses),
        })
    }

    #[inline(always)]
    pub fn in_doubt(self) -> S::mask8s {
        let Rulings { holds, reply_misses, first_shot_misses, rebound_misses } = self.0;
        // This takes the leads that are in doubt to the bottom of the range.
        let shift = MAX_IN_DOUBT + i8::MIN;
        let mut nearest = holds + shift;
        if REBOUNDS {
            nearest = nearest.min(reply_misses + shift);
            nearest = nearest.min((first_shot_misses + shift).min(rebound_misses + shift));
        }
        nearest.simd_lt(shift + MAX_IN_DOUBT + 1)
    }

    /// Takes the `settled` rulings for the lanes that were in doubt.
    #[inline(always)]
    pub fn amend(&mut self, settled: Rulings<u64>) {
        let leads = &mut self.0;
        let simd = leads.holds.token();
        let sure = S::i8s::splat(simd, i8::MAX);
        for (leads, lanes) in [
            (&mut leads.holds, settled.holds),
            (&mut leads.reply_misses, settled.reply_misses),
            (&mut leads.first_shot_misses, settled.first_shot_misses),
            (&mut leads.rebound_misses, settled.rebound_misses),
        ] {
            *leads = S::mask8s::from_bitmask(simd, lanes).select(sure, *leads);
        }
    }

    /// A comparison that is in doubt comes out false.
    #[inline(always)]
    pub fn rulings(self) -> Rulings<S::mask8s> {
        Rulings {
            holds: self.0.holds.simd_gt(MAX_IN_DOUBT),
            reply_misses: self.0.reply_misses.simd_gt(MAX_IN_DOUBT),
            first_shot_misses: self.0.first_shot_misses.simd_gt(MAX_IN_DOUBT),
            rebound_misses: self.0.rebound_misses.simd_gt(MAX_IN_DOUBT),
        }
    }
}

/// The leads of duels without rebounds, where the defender holds with a known `chance`.
#[inline(always)]
pub fn leads_of_chance<S: Simd>(
    chance: S::i16s,
    entries: &[[i16; 64]],
    index: usize,
) -> Rulings<S::i16s> {
    let holds = chance - first_bits::<S>(chance.token(), &entries[0], index);
    Rulings { holds, reply_misses: holds, first_shot_misses: holds, rebound_misses: holds }
}

impl Rulings<u64> {
    pub const NONE: Self =
        Self { holds: 0, reply_misses: 0, first_shot_misses: 0, rebound_misses: 0 };

    #[inline(always)]
    pub fn add_part<S: Simd>(&mut self, masks: Rulings<S::mask8s>, first_lane: usize) {
        self.holds |= masks.holds.to_bitmask() << first_lane;
        self.reply_misses |= masks.reply_misses.to_bitmask() << first_lane;
        self.first_shot_misses |= masks.first_shot_misses.to_bitmask() << first_lane;
        self.rebound_misses |= masks.rebound_misses.to_bitmask() << first_lane;
    }
}

/// The duels that are in doubt, and where to find what settles them.
pub struct Doubts<'a> {
    pub lanes: u64,
    pub shooters: &'a Shooters,
    pub uniforms: Uniforms<'a>,
    pub row: usize,
    /// For a lane: its players, and the column of its uniform numbers.
    pub find: &'a dyn Fn(usize) -> (Pair<Entrant>, usize),
}

impl Doubts<'_> {
    /// Judges them in doubles. The other lanes are all false.
    #[cold]
    #[inline(never)]
    pub fn settle<const REBOUNDS: bool>(self) -> Rulings<u64> {
        let mut rulings = Rulings::NONE;
        for lane in lanes_of(self.lanes) {
            let (pair, column) = (self.find)(lane);
            let defender = self.shooters.exact(pair.defender);
            let attacker = self.shooters.exact(pair.attacker);
            let u = self.uniforms.exact(self.row, column);
            let defence = if REBOUNDS { attacker.miss - u } else { 1.0 - u };
            let attack = u * defender.rebound_miss * attacker.rebound;
            rulings.holds |= u64::from(attack < defence * defender.rebound) << lane;
            if REBOUNDS {
                let v = self.uniforms.exact(self.row + 1, column);
                rulings.reply_misses |= u64::from(u < attacker.miss) << lane;
                rulings.first_shot_misses |= u64::from(v < defender.miss) << lane;
                rulings.rebound_misses |= u64::from(v < defender.rebound_miss) << lane;
            }
        }
        rulings
    }
}

#[cfg(test)]
mod tests {
    use oddsworks_core::simd::{CpuPath, Vectorized};
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    /// The largest gap between a lead and its exact value, over random duels.
    struct LargestError;

    impl Vectorized for LargestError {
        type Output = f64;

        fn run<S: Simd>(self, simd: S) -> f64 {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
            let mut largest = 0.0f64;
            for _ in 0..100_000 {
                // Rounding is at its worst just beside a whole number, and at the ends of the range.
                let [d, a, m, u] = [(); 4].map(|()| {
                    let offset = rng.random_range(0..32_768) >> rng.random_range(0..8);
                    let whole = if rng.random() { offset } else { 32_767 - offset };
                    (f64::from(whole) + if rng.random() { 0.0 } else { 0.999 }) / 32_768.0
                });
                let doublings = rng.random_range(0..3);
                let rough = |chance: f64| S::i16s::splat(simd, (chance * 32_768.0) as i16);
                let [defender, attacker] =
                    [d, a].map(|weight| Rough { weight: rough(weight), miss: rough(m) });
                let duels = Duels::<S> { players: Pair { defender, attacker }, doublings };
                let entries = [[rough(u)[0]; 64]; 2];
                let attack = u * a * (1.0 - d / f64::from(1 << doublings));
                for (leads, defence) in [
                    (duels.leads::<false>(&entries, 0), 1.0 - u),
                    (duels.leads::<true>(&entries, 0), (m - u).max(0.0)),
                ] {
                    let exact = (d * defence - attack) * 32_768.0;
                    largest = largest.max((f64::from(leads.holds[0]) - exact).abs());
                }
            }
            largest
        }
    }

    #[test]
    fn rounding_cannot_carry_a_lead_past_the_band_of_doubt() {
        for path in CpuPath::all() {
            let error = path.run(LargestError);
            assert!(
                (3.0..f64::from(MAX_IN_DOUBT) + 0.5).contains(&error),
                "{}: {error}",
                path.name()
            );
        }
    }
}
