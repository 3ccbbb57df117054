//! The players' chances: exactly, and in the 15 bits that vectors work with.

use super::skills::{self, Skill};
use crate::knockout::{Knockout, Player};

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
