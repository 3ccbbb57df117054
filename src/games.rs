//! The list of games that configs can name.

use oddsworks_core::contract::{GameType, Rules};
pub use oddsworks_games::format_1::EXPLOSION_CAP;
pub use oddsworks_games::program::NAME as PROGRAM;

/// The games that a config can name. The default is the built-in ones.
#[derive(Debug, Clone)]
pub struct Games(pub(crate) Vec<GameType>);

impl Default for Games {
    fn default() -> Self {
        Self(oddsworks_games::built_in())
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

    /// The same games, with the built-in ones read as the release that wrote format 1 read them.
    pub(crate) fn as_of_format_1(&self) -> Self {
        Self(self.0.iter().copied().map(oddsworks_games::format_1::game).collect())
    }

    pub(crate) fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|game| game.name).collect()
    }
}
