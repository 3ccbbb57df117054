//! The players' chances, in the forms that the kernels use.

use crate::knockout::{Knockout, Player};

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
    /// From one lane's shooters to the next's: 0 unless skills are drawn for each game.
    stride: usize,
    counts_shots: bool,
    has_rebounds: bool,
}

impl Shooters {
    pub fn new(game: &Knockout) -> Self {
        let counts_shots = game.shots.is_measured();
        let has_rebounds = game.has_rebounds;
        let shooter = |Player { skill, rebound, .. }: &Player| Shooter {
            skill: skill.hit,
            rebound: rebound.hit,
            rebound_miss: rebound.miss,
            miss_rate: miss_rate(rebound.hit, counts_shots),
            skill_byte: first_byte(skill.hit),
            rebound_byte: first_byte(rebound.hit),
        };
        let all = Vec::from_iter(game.field.iter().map(shooter));
        if game.field.is_uncertain() {
            Self { stride: all.len(), all: all.repeat(64), counts_shots, has_rebounds }
        } else {
            Self { stride: 0, all, counts_shots, has_rebounds }
        }
    }

    #[inline(always)]
    pub fn set_skill(&mut self, lane: usize, player: usize, skill: f64, covers_rebounds: bool) {
        debug_assert!(self.stride > 0);
        let shooter = &mut self.all[lane * self.stride + player];
        if covers_rebounds {
            shooter.rebound = skill;
            shooter.rebound_miss = 1.0 - skill;
            shooter.miss_rate = miss_rate(skill, self.counts_shots);
        }
        // The plain game is all rebounds.
        if self.has_rebounds {
            shooter.skill = skill;
            shooter.skill_byte = first_byte(skill);
            shooter.rebound_byte = first_byte(shooter.rebound);
        }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize, player: usize) -> &Shooter {
        &self.all[lane * self.stride + player]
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

#[inline(always)]
fn miss_rate(rebound: f64, is_needed: bool) -> f64 {
    if is_needed { -libm::log1p(-rebound) } else { 0.0 }
}

/// A chance of 1 gives 255, and then wins every tie.
#[inline(always)]
pub fn first_byte(chance: f64) -> u8 {
    (chance * 256.0) as u8
}
