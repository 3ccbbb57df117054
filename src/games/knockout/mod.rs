//! Basketball knockout.

mod ending;
mod kernel;
mod keys;
pub mod limits;
mod roster;
mod solver;

use std::sync::Arc;

use crate::contract::{
    Batch, Chances, Exact, Key, Labels, Layout, Means, Metric, Rules, Scalar, Scores, Spread, Table,
};
use crate::error::Result;
use crate::input::Chance;

pub use keys::with_rebounds;
pub use roster::read_roster;

#[derive(Debug, Clone, PartialEq)]
pub struct Player {
    pub name: Arc<str>,
    pub skill: Chance,
    /// The chance to score after a miss. The same as `skill` in the plain game.
    pub rebound: Chance,
}

impl Player {
    pub fn new(name: Arc<str>, skill: Chance) -> Self {
        Self { name, rebound: skill.clone(), skill }
    }
}

pub struct Knockout {
    players: Arc<[Player]>,
    has_rebounds: bool,
    rough_duels: f64,
    win: Chances,
    place: Chances,
    duels: Means,
    shots: Means,
}

impl Knockout {
    pub fn new(players: Arc<[Player]>, layout: &mut Layout) -> Result<Self> {
        let size = limits::PLAYERS.check(players.len())?;
        let has_rebounds = players.iter().any(|player| player.rebound != player.skill);
        ending::check_ends(&players, has_rebounds)?;
        let rough_duels = ending::rough_duels(&players);
        let names = || players.iter().map(|player| player.name.clone());
        let fewest_duels = size as i128 - 1;
        Ok(Self {
            win: layout.chances("win", || Labels::each(names()))?,
            place: layout.chances("place", || Labels::ranks(names()))?,
            duels: layout
                .means("duels", Labels::one, |_| Spread::upward(fewest_duels, 2.0 * rough_duels))?,
            shots: layout.means("shots", Labels::one, |_| {
                let scale = 2.0 * rough_duels * ending::longest_duel(&players);
                Spread::upward(2 * fewest_duels, scale)
            })?,
            players,
            has_rebounds,
            rough_duels,
        })
    }
}

impl Rules for Knockout {
    const NAME: &str = "knockout";
    const KEYS: &[Key] = keys::KEYS;
    const METRICS: &[Metric] = &[
        Metric::chance("win", "chance that the player wins the game")
            .axes("player", "")
            .by_default(),
        Metric::chance("place", "chance that the row finishes in the column's place")
            .axes("player", "place"),
        Metric::mean("duels", "number of duels in a game"),
        Metric::mean("shots", "number of shots in a game"),
    ];
    const TEMPLATE: &str = include_str!("template.toml");

    fn read(keys: &Table, layout: &mut Layout) -> Result<Self> {
        keys::read(keys, layout)
    }

    fn play(&self, batch: &mut Batch, scores: &mut Scores) {
        batch.run(self, scores);
    }

    fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
        let players: Vec<_> = (self.players.iter())
            .map(|player| solver::Player {
                first_shot: &player.skill.exact,
                rebound: &player.rebound.exact,
            })
            .collect();
        let all_places = self.place.is_measured();
        if !exact.affords(solver::seconds::<N>(&players, all_places), "a line of so many players") {
            return;
        }
        let solver::Solution { places, duels, shots } = solver::solve::<N>(&players, all_places);
        let places_of = |player: usize| places.iter().map(move |place| place[player].clone());
        exact.chances(self.win, places[0].iter().cloned());
        exact.chances(self.place, (0..players.len()).flat_map(places_of));
        exact.means(self.duels, [duels]);
        exact.means(self.shots, [shots]);
    }

    fn check_playable(&self) -> Result<()> {
        ending::check_ends_in_time(&self.players, self.rough_duels)
    }

    fn parameters(&self) -> Option<String> {
        let players = (self.players.iter())
            .map(|player| format!(" {},{}", player.skill.exact, player.rebound.exact));
        Some(format!("knockout{}", players.collect::<String>()))
    }

    fn frozen_cost(&self) -> f64 {
        let size = self.players.len();
        let duel = if size <= 16 { 0.2 + 0.02 * size as f64 } else { 0.8 };
        self.rough_duels * duel * if self.has_rebounds { 2.0 } else { 1.0 }
    }
}

#[cfg(test)]
mod pinned;
#[cfg(test)]
mod tests;
