//! A game at one point of a sweep, whatever its type.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::any_game::unplayable;
use super::{AnyGame, Exact, GameType, Reach, Scalar, Solves};
use crate::engine::{Blocks, Identity, Model, Played};
use crate::error::{Error, Result};
use crate::number::REACH_SECONDS;
use crate::rows::{Estimand, Rows};
use crate::simd::CpuPath;
use crate::value::Table;

pub struct Setup {
    pub name: Arc<str>,
    pub row_count: usize,
    pub has_distributions: bool,
    /// The approximate number of bins in its histograms.
    pub bins: usize,
    held: Held,
    identity: OnceLock<Identity>,
    /// A survey that could not tell has taken all its time, so it is kept: in floats, and in fractions.
    unsure: [OnceLock<Reach>; 2],
    /// The rows as a tallies file gives them, which stand in place of the game's.
    stored_rows: Option<Arc<Rows>>,
}

#[derive(Clone)]
enum Held {
    Built(Arc<dyn AnyGame>),
    /// A long sweep of large games would not fit in memory, so these are read again for each use.
    Keys(GameType, Arc<dyn Fn() -> Table + Send + Sync>),
}

impl Setup {
    pub fn new(name: &str, game: Arc<dyn AnyGame>) -> Self {
        let layout = game.layout();
        Self {
            name: name.into(),
            row_count: layout.rows.count(),
            has_distributions: !layout.cuts.is_empty(),
            bins: layout.bins(),
            held: Held::Built(game),
            identity: OnceLock::new(),
            unsure: Default::default(),
            stored_rows: None,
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
            setup.held = Held::Keys(game_type, Arc::new(keys));
        } else {
            *room = room.saturating_sub(game.size());
        }
        Ok(setup)
    }

    /// A game as a tallies file describes it. It is solved only if it is still the `same` today.
    pub fn stored(name: &str, identity: Identity, rows: Arc<Rows>, same: Option<&Self>) -> Self {
        let absent = Self::new(
            name,
            unplayable(name, Error::input("this game is known only from its counts")),
        );
        let today = same.unwrap_or(&absent);
        // What is known of a row before any trial may have been corrected since.
        let rows = Arc::new(Arc::unwrap_or_clone(rows).with_bounds_of(&today.rows()));
        Self {
            name: name.into(),
            row_count: rows.count(),
            held: today.held.clone(),
            identity: identity.into(),
            unsure: today.unsure.clone(),
            stored_rows: Some(rows),
            ..*today
        }
    }

    pub fn game(&self) -> Arc<dyn AnyGame> {
        match &self.held {
            Held::Built(game) => game.clone(),
            Held::Keys(game_type, keys) => {
                (game_type.read)(&keys()).expect("keys that read before")
            }
        }
    }

    pub fn rows(&self) -> Arc<Rows> {
        self.stored_rows.clone().unwrap_or_else(|| self.game().measured_layout().rows.clone())
    }

    /// The rows for their names alone, with nothing played.
    pub fn named_rows(&self) -> Arc<Rows> {
        self.stored_rows.clone().unwrap_or_else(|| self.game().layout().rows.clone())
    }

    /// Why the mean in this `row` has no interval, with what would give it one.
    pub fn doubt(&self, row: usize) -> Error {
        let doubt = self.game().measured_layout().doubt(row);
        doubt.unwrap_or_else(|| Error::input("no bound on its variance is known"))
    }

    /// The approximate largest value that one trial adds to a mean that has an interval.
    pub fn largest_value(&self) -> f64 {
        self.game().measured_layout().largest_value()
    }

    /// What the solver would take on, without solving.
    pub fn reach<N: Scalar>(&self) -> Reach
    where
        dyn AnyGame: Solves<N>,
    {
        self.survey_of::<N>(&*self.game()).reach
    }

    /// The solver's reach. It has the values too, if that was the quickest way to tell.
    pub fn survey<N: Scalar>(&self) -> Exact<N>
    where
        dyn AnyGame: Solves<N>,
    {
        let game = self.game();
        match self.survey_of(&*game) {
            survey if survey.is_survey() => survey,
            exact => self.for_stored_rows(N::corrected(exact, self), &game.layout().rows),
        }
    }

    /// `game` is its own, for a caller that has it at hand.
    pub fn survey_of<N: Scalar>(&self, game: &(dyn AnyGame + 'static)) -> Exact<N>
    where
        dyn AnyGame: Solves<N>,
    {
        let mut exact = Exact::<N>::survey(game.layout());
        let unsure = &self.unsure[usize::from(N::IS_FRACTION)];
        match unsure.get() {
            Some(&reach) => exact.reach = reach,
            None => game.solve(&mut exact),
        }
        if exact.reach.is_unsure {
            unsure.get_or_init(|| exact.reach);
        }
        exact
    }

    pub fn solve<N: Scalar>(&self) -> Exact<N>
    where
        dyn AnyGame: Solves<N>,
    {
        self.solve_for(REACH_SECONDS)
    }

    /// Solves it, but for work of more than so many `seconds`.
    pub(crate) fn solve_for<N: Scalar>(&self, seconds: f64) -> Exact<N>
    where
        dyn AnyGame: Solves<N>,
    {
        let exact = N::corrected(self.solve_within(seconds), self);
        self.for_stored_rows(exact, &self.game().layout().rows)
    }

    /// The values of today's rows as the solver gives them, leaving out work of more than so many `seconds`.
    pub(super) fn solve_within<N: Scalar>(&self, seconds: f64) -> Exact<N>
    where
        dyn AnyGame: Solves<N>,
    {
        let game = self.game();
        let mut exact = Exact::<N>::new(game.layout());
        exact.max_seconds = seconds;
        game.solve(&mut exact);
        exact
    }

    /// The value of every row, or the reason why some have none.
    pub fn all_exact<N: Scalar>(&self) -> Result<Exact<N>>
    where
        dyn AnyGame: Solves<N>,
    {
        let mut exact = self.solve::<N>();
        exact.fault.take().map_or(Ok(()), Err)?;
        let (reach, solves_some) = (exact.reach, exact.values.iter().all(Option::is_some));
        let reach = Reach { solves_some, ..reach };
        let check = reach.check(|| if N::EXACT { self.reach::<f64>() } else { reach });
        check.map_err(|refusal| exact.explain(refusal))?;
        Ok(exact)
    }

    /// An earlier release may have given the same game other rows than it has `today`.
    fn for_stored_rows<N: Scalar>(&self, mut exact: Exact<N>, today: &Rows) -> Exact<N> {
        if let Some(stored) =
            self.stored_rows.as_ref().filter(|rows| !exact.is_survey() && ***rows != *today)
        {
            let (today, stored) = (today.estimands(), stored.estimands());
            let rows = HashMap::<_, _>::from_iter(today.iter().map(Estimand::key).zip(0..));
            exact
                .keep_rows(&Vec::from_iter(stored.iter().map(|row| rows.get(&row.key()).copied())));
        }
        exact
    }
}

impl Model for Setup {
    fn identity(&self) -> &Identity {
        self.identity.get_or_init(|| self.game().identity())
    }

    fn play(&self, path: CpuPath, blocks: Blocks) -> Result<Played> {
        self.game().play(path, blocks)
    }
}
