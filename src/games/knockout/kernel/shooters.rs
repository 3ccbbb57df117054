//! The players' chances, in the forms that the kernels use.

use crate::games::knockout::{Knockout, Player};

/// The first two in a line.
#[derive(Clone, Copy)]
pub struct Pair<T> {
    pub defender: T,
    pub attacker: T,
}

#[derive(Clone, Copy)]
pub struct Shooter {
    pub skill: f64,
    pub rebound: f64,
    rebound_miss: f64,
    /// Minus the logarithm of `rebound_miss`. Only set where shots are measured.
    miss_rate: f64,
    pub skill_byte: u8,
    pub rebound_byte: u8,
}

/// The shooters of every lane.
pub struct Shooters {
    all: Vec<Shooter>,
}

impl Shooters {
    pub fn new(game: &Knockout) -> Self {
        let shooter = |Player { skill, rebound, .. }: &Player| Shooter {
            skill: skill.hit,
            rebound: rebound.hit,
            rebound_miss: rebound.miss,
            miss_rate: if game.shots.is_measured() { -libm::log1p(-rebound.hit) } else { 0.0 },
            skill_byte: first_byte(skill.hit),
            rebound_byte: first_byte(rebound.hit),
        };
        Self { all: game.players.iter().map(shooter).collect() }
    }

    #[inline(always)]
    pub fn get(&self, _lane: usize, player: usize) -> &Shooter {
        &self.all[player]
    }

    #[inline(always)]
    pub fn pair(&self, lane: usize, players: Pair<usize>) -> Pair<&Shooter> {
        Pair {
            defender: self.get(lane, players.defender),
            attacker: self.get(lane, players.attacker),
        }
    }
}

impl Pair<&Shooter> {
    /// The chance that the attacker scores first when both shoot rebounds in turn.
    #[inline(always)]
    pub fn upset(self) -> f64 {
        let attacker_scores = self.defender.rebound_miss * self.attacker.rebound;
        attacker_scores / (self.defender.rebound + attacker_scores)
    }

    /// Minus the logarithm of the chance that both miss a rebound.
    #[inline(always)]
    pub fn miss_rate(self) -> f64 {
        self.defender.miss_rate + self.attacker.miss_rate
    }
}

/// A chance of 1 gives 255, and then wins every tie.
#[inline(always)]
pub fn first_byte(chance: f64) -> u8 {
    (chance * 256.0) as u8
}
