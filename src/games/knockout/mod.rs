//! Basketball knockout.

mod code;
mod duel;
mod ending;
mod kernel;
mod keys;
pub mod limits;
mod long_lines;
mod roster;
mod rounds;
mod scorer;
mod short_lines;
mod solver;

use std::sync::Arc;

use dashu_ratio::RBig;

use super::{Rules, Solvable};
use crate::contract::{Layout, Quantity};
use crate::engine::{Blocks, Model, Tally, play_kernel};
use crate::error::Result;
use crate::input::Chance;
use crate::simd::CpuPath;
use crate::solver::Number;
use code::Code;

pub use keys::{read, with_rebounds};
#[cfg(test)]
pub use roster::read_roster;

pub const METRICS: [&str; 4] = ["win", "place", "duels", "shots"];
const WIN: usize = 0;
const PLACE: usize = 1;
const DUELS: usize = 2;
const SHOTS: usize = 3;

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
    layout: Layout<4>,
    rough_duels: f64,
}

impl Knockout {
    /// `metrics` says which of `METRICS` are measured.
    pub fn new(players: Arc<[Player]>, metrics: [bool; 4]) -> Result<Self> {
        let size = limits::PLAYERS.check(players.len())?;
        let has_rebounds = players.iter().any(|player| player.rebound != player.skill);
        ending::check_ends(&players, has_rebounds)?;
        let layout = Layout::new(metrics, [size, size * size, 1, 1]);
        Ok(Self { rough_duels: ending::rough_duels(&players), players, has_rebounds, layout })
    }

    fn measures_metric(&self, metric: usize) -> bool {
        self.layout.starts[metric].is_some()
    }

    fn for_solver(&self) -> Vec<solver::Player<'_>> {
        let players = self.players.iter();
        players
            .map(|player| solver::Player {
                first_shot: &player.skill.exact,
                rebound: &player.rebound.exact,
            })
            .collect()
    }
}

impl Model for Knockout {
    fn parameters(&self) -> String {
        let players = self
            .players
            .iter()
            .map(|player| format!(" {},{}", player.skill.exact, player.rebound.exact));
        format!("knockout{}", players.collect::<String>())
    }

    fn measures(&self) -> String {
        self.layout.measures(METRICS)
    }

    fn quantity_count(&self) -> usize {
        self.layout.len
    }

    fn nanoseconds(&self) -> f64 {
        let size = self.players.len();
        let duel = if size <= u8::MOST_PLAYERS { 0.2 + 0.02 * size as f64 } else { 0.8 };
        self.rough_duels * duel * if self.has_rebounds { 2.0 } else { 1.0 }
    }

    fn play(&self, path: CpuPath, blocks: Blocks, tally: &mut Tally) -> u64 {
        play_kernel(self, path, blocks, tally)
    }
}

impl Rules for Knockout {
    fn name(&self) -> &str {
        "knockout"
    }

    fn quantities(&self) -> Vec<Quantity> {
        let names: Vec<_> = self.players.iter().map(|player| player.name.clone()).collect();
        let duels = 2.0 * self.rough_duels;
        self.layout.gather(|metric| match (metric, METRICS[metric]) {
            (WIN, name) => Quantity::chance(name).of_each(&names),
            (PLACE, name) => Quantity::chance(name).of_each_rank(&names),
            (DUELS, name) => vec![Quantity::mean(name, duels)],
            (_, name) => vec![Quantity::mean(name, duels * ending::longest_duel(&self.players))],
        })
    }

    fn check_playable(&self) -> Result<()> {
        ending::check_ends_in_time(&self.players, self.rough_duels)
    }

    fn floats(&self) -> &dyn Solvable<f64> {
        self
    }

    fn fractions(&self) -> Option<&dyn Solvable<RBig>> {
        Some(self)
    }
}

impl<N: Number> Solvable<N> for Knockout {
    fn seconds(&self) -> f64 {
        solver::seconds::<N>(&self.for_solver(), self.measures_metric(PLACE))
    }

    fn solve(&self) -> Vec<Option<N>> {
        let solution = solver::solve::<N>(&self.for_solver(), self.measures_metric(PLACE));
        let places_of =
            |player: usize| solution.places.iter().map(move |place| place[player].clone());
        let values = self.layout.gather(|metric| match metric {
            WIN => solution.places[0].clone(),
            PLACE => (0..self.players.len()).flat_map(places_of).collect(),
            DUELS => vec![solution.duels.clone()],
            _ => vec![solution.shots.clone()],
        });
        values.into_iter().map(Some).collect()
    }
}

#[cfg(test)]
mod pinned;
