//! Basketball knockout.

mod about;
mod belief;
mod cost;
mod ending;
mod field;
mod kernel;
mod keys;
pub mod limits;
mod lineup;
mod outlook;
mod roster;
mod rules;
mod sensitivity;
pub mod solver;
mod tails;

use std::sync::Arc;

use field::Field;
use lineup::Lineup;
use oddsworks_core::error::Result;
use oddsworks_core::rows::{Chances, Labels, Layout, Means, Metric, Ranges};
use outlook::Outlook;
use rand::Rng;
use tails::Tail;

pub use field::Player;
pub use keys::with_rebounds;
pub use roster::read_roster;

const METRICS: &[Metric] = &[
    Metric::chance("win", "chance that the player wins the game")
        .verb("win")
        .axes("player", "")
        .with_range()
        .by_default(),
    Metric::chance("place", "chance that a player finishes in a place")
        .verb("finish in place")
        .axes("player", "place"),
    Metric::mean("duels", "number of duels in a game"),
    Metric::mean("shots", "number of shots in a game"),
    Metric::mean("sensitivity", "derivative of a player's chance to win by a player's skill")
        .derivative_by("skill")
        .verb("win")
        .relation("by")
        .axes("whose chance", "whose skill"),
];

pub struct Knockout {
    field: Field,
    lineup: Lineup,
    has_rebounds: bool,
    outlook: Outlook,
    frozen_duels: f64,
    win: Chances,
    win_range: Ranges,
    place: Chances,
    duels: Means,
    shots: Means,
    sensitivity: Means,
}

impl Knockout {
    /// A game in the order of `players`.
    pub(crate) fn new(players: Arc<[Player]>, layout: &mut Layout) -> Result<Self> {
        let lineup = Lineup::listed(limits::PLAYERS.check(players.len())?);
        Self::lined_up(Field::of(players), lineup, layout)
    }

    fn lined_up(field: Field, lineup: Lineup, layout: &mut Layout) -> Result<Self> {
        ending::check_ends(&field, &lineup)?;
        let outlook = Outlook::of(&field, &lineup);
        Self::laid_out(field, lineup, outlook, layout)
    }

    /// The game with each uncertain skill drawn once and for all.
    fn scenario(&self, rng: &mut impl Rng, layout: &mut Layout) -> Result<Self> {
        let players = self.field.listed.iter().map(|player| player.drawn(rng));
        Self::laid_out(Field::of(players.collect()), self.lineup.clone(), self.outlook, layout)
    }

    fn laid_out(
        field: Field,
        lineup: Lineup,
        outlook: Outlook,
        layout: &mut Layout,
    ) -> Result<Self> {
        let exits = field.size - 1;
        Ok(Self {
            win: layout.chances("win", || Labels::each(field.names()))?,
            win_range: layout
                .ranges("win", field.is_uncertain(), || Labels::each(field.names()))?,
            place: layout.chances("place", || Labels::ranks(field.names()))?,
            duels: layout.means("duels", Labels::one, |_| {
                outlook.duels.spread(exits, 0.0, Tail::of_duels(&field))
            })?,
            shots: layout.means("shots", Labels::one, |_| {
                outlook.shots.spread(
                    2 * exits,
                    ending::slowest_duel(&field.listed),
                    Tail::of_shots(&field),
                )
            })?,
            sensitivity: sensitivity::lay_out(&field, outlook.duels.mean, layout)?,
            has_rebounds: field.listed.iter().any(Player::has_own_rebound),
            frozen_duels: cost::frozen_duels(&field, &outlook),
            field,
            lineup,
            outlook,
        })
    }
}

#[cfg(test)]
mod pinned;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod unsolved_tests;
