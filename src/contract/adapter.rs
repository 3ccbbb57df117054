//! `Game`: the short way to a game that needs no config, and its adapter to the engine.

use std::sync::Arc;

use super::layout::Span;
use super::{About, AnyGame, Exact, Kind, Layout, Quantity, Scalar, Setup, Solves};
use crate::engine::{Blocks, Counts, Identity, Played};
use crate::error::Result;
use crate::simd::CpuPath;

const NANOSECONDS: f64 = 100.0;

/// A game of chance. Implement it, wrap it in an [`Experiment`](crate::Experiment) and
/// [`run`](crate::run) it. For configs, stored counts and reports, implement
/// [`Rules`](crate::Rules) instead.
///
/// ```
/// use oddsworks::rand::{Rng, RngExt};
/// use oddsworks::{Experiment, Game, Options, Quantity, Tally};
///
/// struct DoubleSix;
///
/// impl Game for DoubleSix {
///     fn name(&self) -> &str {
///         "double six"
///     }
///
///     fn quantities(&self) -> Vec<Quantity> {
///         vec![Quantity::chance("thrown")]
///     }
///
///     fn play(&self, rng: &mut impl Rng, tally: &mut Tally) {
///         if rng.random_range(1..=6) + rng.random_range(1..=6) == 12 {
///             tally.hit(0);
///         }
///     }
///
///     fn exact(&self, _quantity: usize) -> Option<f64> {
///         Some(1.0 / 36.0)
///     }
/// }
///
/// let experiment = Experiment::new("one throw", DoubleSix).half_width(0.001);
/// let estimates = oddsworks::run(&[experiment], &Options::default())?;
/// assert_eq!(estimates.mismatches(), 0);
/// # Ok::<(), oddsworks::Error>(())
/// ```
pub trait Game: Send + Sync + 'static {
    /// What goes in the `game` column.
    fn name(&self) -> &str;

    /// What is estimated. [`Tally`] and [`exact`](Self::exact) go by position in this list.
    fn quantities(&self) -> Vec<Quantity>;

    /// Plays one trial. All its randomness must come from `rng`, or runs will not repeat.
    fn play(&self, rng: &mut impl rand::Rng, tally: &mut Tally);

    /// The true value of a quantity, where it is known. Its estimate is then audited against it.
    fn exact(&self, quantity: usize) -> Option<f64> {
        let _ = quantity;
        None
    }
}

/// What a [`Game`] has seen so far. A quantity is addressed by its position in
/// [`Game::quantities`].
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Tally(Vec<Seen>);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Seen {
    hits: u64,
    is_recorded: bool,
    sum: i128,
    squares: i128,
}

impl Tally {
    /// Notes that the event of a chance happened in this trial. Call it at most once a trial for
    /// each chance. The run fails if the quantity is a mean.
    ///
    /// # Panics
    /// If the game has no such quantity.
    #[inline]
    pub fn hit(&mut self, quantity: usize) {
        self.0[quantity].hits += 1;
    }

    /// Notes this trial's value of a mean. Call it at most once a trial for each mean; a trial
    /// without a call counts as 0. The run fails if the quantity is a chance.
    ///
    /// # Panics
    /// If the game has no such quantity.
    #[inline]
    pub fn record(&mut self, quantity: usize, value: i32) {
        let seen = &mut self.0[quantity];
        seen.is_recorded = true;
        seen.sum += i128::from(value);
        seen.squares += i128::from(value).pow(2);
    }

    fn into_counts(self, quantities: &[Quantity]) -> Result<Counts> {
        let mut counts = Counts::new(quantities.len());
        for (row, (seen, quantity)) in self.0.into_iter().zip(quantities).enumerate() {
            match quantity.is_chance() {
                true if !seen.is_recorded => counts.add_hits(row, seen.hits),
                false if seen.hits == 0 => counts.add_values(row, seen.sum, seen.squares),
                is_chance => return Err(Kind::confusion(&quantity.metric, !is_chance)),
            }
        }
        Ok(counts)
    }
}

struct Adapter<G> {
    game: G,
    /// Stands in for the game's parameters, which cannot be seen from here.
    experiment: String,
    quantities: Vec<Quantity>,
}

impl Setup {
    pub fn adapting(experiment: &str, game: impl Game) -> Self {
        let quantities = game.quantities();
        let adapter = Arc::new(Adapter { game, experiment: experiment.into(), quantities });
        Self::new(adapter.game.name(), adapter.quantities.len(), adapter.clone())
    }
}

impl<G: Game> AnyGame for Adapter<G> {
    /// Only reports need one, and those come from configs.
    fn layout(&self) -> Arc<Layout> {
        Arc::default()
    }

    fn quantities(&self) -> Vec<Quantity> {
        self.quantities.clone()
    }

    fn about(&self) -> About {
        About::new(format!("A game of {}.", self.game.name()))
    }

    fn identity(&self) -> Identity {
        let parameters = format!("custom\n{}\n{}", self.game.name(), self.experiment);
        Identity { parameters, measures: String::new() }
    }

    fn frozen_cost(&self) -> f64 {
        NANOSECONDS
    }

    fn seconds(&self, trials: u64) -> f64 {
        trials as f64 * NANOSECONDS * 1e-9
    }

    fn check_playable(&self) -> Result<()> {
        Ok(())
    }

    fn play(&self, _: CpuPath, blocks: Blocks) -> Result<Played> {
        let mut tally = Tally(vec![Seen::default(); self.quantities.len()]);
        for block in blocks {
            let mut rng = block.stream.scalar();
            (0..block.trials).for_each(|_| self.game.play(&mut rng, &mut tally));
        }
        Ok(Played { counts: tally.into_counts(&self.quantities)?, random_words: 0 })
    }
}

impl<G: Game, N: Scalar> Solves<N> for Adapter<G> {
    fn solve(&self, exact: &mut Exact<N>) {
        if exact.affords(0.0, "") {
            for start in 0..self.quantities.len() {
                let value = self.game.exact(start).and_then(N::approximate);
                exact.fill(Some(Span { start, len: 1 }), value);
            }
        }
    }
}
