//! Who plays.

use std::sync::Arc;

use oddsworks_core::input::{Chance, from_float};
use oddsworks_core::text::letters;
use rand::Rng;

use super::belief::{Belief, Sampler};

#[derive(Debug, Clone, PartialEq)]
pub struct Player {
    pub name: Arc<str>,
    /// Where the skill is uncertain, its mean.
    pub skill: Chance,
    /// The chance to score after a miss. The same as `skill` in the plain game.
    pub rebound: Chance,
    /// Whether it stays as it is when the skill changes.
    pub is_rebound_given: bool,
    /// Present if the skill is drawn for each trial.
    pub belief: Option<Belief>,
}

impl Player {
    pub fn new(name: Arc<str>, skill: Chance) -> Self {
        Self { name, rebound: skill.clone(), skill, is_rebound_given: false, belief: None }
    }

    pub fn uncertain(name: Arc<str>, belief: Belief) -> Self {
        Self { belief: Some(belief), ..Self::new(name, belief.mean()) }
    }

    pub fn with_rebound(&self, rebound: Chance) -> Self {
        let belief = self.belief.map(|belief| Belief { covers_rebounds: false, ..belief });
        Self { rebound, is_rebound_given: true, belief, ..self.clone() }
    }

    /// The player with a skill that is drawn from the belief, and from then on certain.
    pub fn drawn(&self, rng: &mut impl Rng) -> Self {
        let Some(belief) = self.belief else { return self.clone() };
        let hit = Sampler::new(belief).draw(rng);
        let skill = Chance { hit, miss: 1.0 - hit, exact: from_float(hit).into() };
        let rebound = if belief.covers_rebounds { &skill } else { &self.rebound }.clone();
        Self { skill, rebound, belief: None, ..self.clone() }
    }

    pub fn has_own_rebound(&self) -> bool {
        self.belief.map_or(self.rebound != self.skill, |belief| !belief.covers_rebounds)
    }
}

/// The players as listed. Two stand for any number of equals, so that a long sweep of large games
/// is quick to read.
#[derive(Clone)]
pub struct Field {
    /// Any further players are like the first.
    pub listed: Arc<[Player]>,
    pub size: usize,
}

impl Field {
    pub fn of(listed: Arc<[Player]>) -> Self {
        Self { size: listed.len(), listed }
    }

    pub fn of_equals(like: &Player, size: usize) -> Self {
        let player = |index| Player { name: letters(index).into(), ..like.clone() };
        Self { listed: (0..2).map(player).collect(), size }
    }

    /// With every player listed.
    pub fn spelt_out(&self) -> Self {
        if self.listed.len() == self.size {
            return self.clone();
        }
        let player = |(name, like): (_, &Player)| Player { name, ..like.clone() };
        Self::of(self.names().zip(self.iter()).map(player).collect())
    }

    /// The players whom `listed` leaves out.
    pub fn unlisted(&self) -> usize {
        self.size - self.listed.len()
    }

    /// For their chances, not their names.
    pub fn iter(&self) -> impl Iterator<Item = &Player> + Clone {
        self.listed.iter().chain(std::iter::repeat_n(&self.listed[0], self.unlisted()))
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = Arc<str>> {
        (0..self.size).map(|index| match self.listed.get(index) {
            Some(player) => player.name.clone(),
            None => letters(index).into(),
        })
    }

    pub fn is_uncertain(&self) -> bool {
        self.listed.iter().any(|player| player.belief.is_some())
    }
}
