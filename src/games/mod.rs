//! The games, a folder each, and the list that registers them.

pub mod dice;
pub mod knockout;
pub mod ladder;
mod random_dice;

use crate::contract::{GameType, Rules};

/// The games that a config can name. The default is the built-in ones.
#[derive(Debug, Clone)]
pub struct Games(pub(crate) Vec<GameType>);

impl Default for Games {
    fn default() -> Self {
        Self(vec![
            GameType::of::<knockout::Knockout>(),
            GameType::of::<dice::Dice>(),
            GameType::of::<ladder::Ladder>(),
            GameType::of::<random_dice::RandomDice>(),
        ])
    }
}

impl Games {
    /// Adds a game. It takes the place of any that has the same name.
    #[must_use]
    pub fn with<R: Rules>(mut self) -> Self {
        self.0.retain(|game| game.name != R::NAME);
        self.0.push(GameType::of::<R>());
        self
    }

    pub(crate) fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|game| game.name).collect()
    }
}

#[cfg(test)]
mod audits;
#[cfg(test)]
mod noise_tests;
