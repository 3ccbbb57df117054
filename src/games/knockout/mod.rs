//! Basketball knockout.

mod about;
mod answers;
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
mod solver;
mod tails;

use std::fmt::Write;
use std::sync::Arc;

use crate::contract::{
    About, Batch, Chances, Exact, Key, Labels, Layout, Means, Metric, Rules, Scalar, Scores, Table,
};
use crate::error::Result;
use field::Field;
use lineup::Lineup;
use outlook::Outlook;
use tails::Tail;

pub use field::Player;
pub use keys::with_rebounds;
pub use roster::read_roster;

pub struct Knockout {
    field: Field,
    lineup: Lineup,
    has_rebounds: bool,
    outlook: Outlook,
    frozen_duels: f64,
    win: Chances,
    place: Chances,
    duels: Means,
    shots: Means,
}

impl Knockout {
    /// A game in the order of `players`.
    pub fn new(players: Arc<[Player]>, layout: &mut Layout) -> Result<Self> {
        let lineup = Lineup::listed(limits::PLAYERS.check(players.len())?);
        Self::lined_up(Field::of(players), lineup, layout)
    }

    fn lined_up(field: Field, lineup: Lineup, layout: &mut Layout) -> Result<Self> {
        ending::check_ends(&field, &lineup)?;
        let outlook = Outlook::of(&field, &lineup);
        let exits = field.size - 1;
        Ok(Self {
            win: layout.chances("win", || Labels::each(field.names()))?,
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
            has_rebounds: field.listed.iter().any(Player::has_own_rebound),
            frozen_duels: cost::frozen_duels(&field, &outlook),
            field,
            lineup,
            outlook,
        })
    }
}

impl Rules for Knockout {
    const NAME: &str = "knockout";
    const KEYS: &[Key] = keys::KEYS;
    const METRICS: &[Metric] = &[
        Metric::chance("win", "chance that the player wins the game")
            .verb("win")
            .axes("player", "")
            .by_default(),
        Metric::chance("place", "chance that a player finishes in a place")
            .verb("finish in place")
            .axes("player", "place"),
        Metric::mean("duels", "number of duels in a game"),
        Metric::mean("shots", "number of shots in a game"),
    ];
    const TEMPLATE: &str = include_str!("template.toml");
    const LANES: u64 = 64;

    fn read(keys: &Table, layout: &mut Layout) -> Result<Self> {
        keys::read(keys, layout)
    }

    fn play(&self, batch: &mut Batch, scores: &mut Scores) {
        batch.run(self, scores);
    }

    fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
        answers::give(self, exact);
    }

    fn check_playable(&self) -> Result<()> {
        ending::check_ends_in_time(self)
    }

    fn about(&self) -> Option<About> {
        Some(about::describe(self))
    }

    fn parameters(&self) -> Option<String> {
        let spell = |Player { skill, rebound, belief, .. }: &Player| match belief {
            None => format!(" {},{}", skill.exact, rebound.exact),
            Some(belief) if belief.covers_rebounds => format!(" {}:{}", belief.made, belief.missed),
            Some(belief) => format!(" {}:{},{}", belief.made, belief.missed, rebound.exact),
        };
        let mut text = String::from("knockout");
        text.extend(self.field.listed.iter().map(spell));
        text += &spell(&self.field.listed[0]).repeat(self.field.unlisted());
        if !self.lineup.is_listed() {
            let _ =
                write!(text, " line {:?} shuffled {:?}", self.lineup.line, self.lineup.shuffled);
        }
        Some(text)
    }

    fn frozen_cost(&self) -> f64 {
        cost::frozen_cost(self)
    }

    fn has_mean_time(&self) -> bool {
        Tail::of_duels(&self.field).has_mean()
    }
}

#[cfg(test)]
mod pinned;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod unsolved_tests;
