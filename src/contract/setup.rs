//! A game at one point of a sweep, whatever its type.

use std::sync::Arc;

use super::{AnyGame, Exact, GameType, Reach, Scalar, Solves, Table};
use crate::engine::{Blocks, Description, Model, Played, block_size};
use crate::error::Result;
use crate::simd::CpuPath;

pub struct Setup {
    /// The game's.
    pub name: Arc<str>,
    pub rows: usize,
    /// Roughly the bins of its histograms.
    pub bins: usize,
    /// Roughly the largest that a mean counts in a trial.
    pub largest_value: f64,
    held: Held,
}

enum Held {
    Built(Arc<dyn AnyGame>),
    /// A long sweep of large games would not fit in memory, so these are read again for each use.
    Keys(GameType, Box<dyn Fn() -> Table + Send + Sync>),
}

impl Setup {
    pub fn new(name: &str, game: Arc<dyn AnyGame>) -> Self {
        Self {
            name: name.into(),
            rows: game.layout().rows.len(),
            bins: game.layout().bins(),
            largest_value: game.layout().largest_value(),
            held: Held::Built(game),
        }
    }

    /// The game is kept while its parameters fit in `room` bytes, which they then take up.
    pub fn read(
        game_type: GameType,
        keys: impl Fn() -> Table + Send + Sync + 'static,
        room: &mut usize,
    ) -> Result<Self> {
        let game = (game_type.read)(&keys())?;
        let mut setup = Self::new(game_type.name, game.clone());
        if *room == 0 {
            setup.held = Held::Keys(game_type, Box::new(keys));
        } else {
            *room = room.saturating_sub(game.identity().parameters.len() + setup.bins);
        }
        Ok(setup)
    }

    pub fn game(&self) -> Arc<dyn AnyGame> {
        match &self.held {
            Held::Built(game) => game.clone(),
            Held::Keys(game_type, keys) => {
                (game_type.read)(&keys()).expect("keys that read before")
            }
        }
    }

    /// What the solver would take on, without solving.
    pub fn reach<N: Scalar>(&self) -> Reach
    where
        dyn AnyGame: Solves<N>,
    {
        let game = self.game();
        let mut exact = Exact::<N>::survey(game.layout());
        game.solve(&mut exact);
        exact.reach
    }

    pub fn solve<N: Scalar>(&self) -> Exact<N>
    where
        dyn AnyGame: Solves<N>,
    {
        let game = self.game();
        let mut exact = Exact::<N>::new(game.layout());
        game.solve(&mut exact);
        exact
    }
}

impl Model for Setup {
    fn describe(&self) -> Description {
        let game = self.game();
        let frozen_cost = game.frozen_cost();
        let block_seconds = game.seconds(block_size(frozen_cost));
        Description { identity: game.identity(), frozen_cost, block_seconds }
    }

    fn play(&self, path: CpuPath, blocks: Blocks) -> Result<Played> {
        self.game().play(path, blocks)
    }
}
