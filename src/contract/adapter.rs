//! Games that users of the library bring.

use dashu_ratio::RBig;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Quantity;
use crate::engine::{Blocks, Model, Tally};
use crate::games::{Rules, Solvable};
use crate::simd::CpuPath;

/// A game of chance. Implement it, wrap it in an [`Experiment`](crate::Experiment) and
/// [`run`](crate::run) it.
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

pub struct Custom<G> {
    game: G,
    /// Stands in for the game's parameters, which cannot be seen from here.
    experiment: String,
    quantities: Vec<Quantity>,
}

impl<G: Game> Custom<G> {
    pub fn new(experiment: &str, game: G) -> Self {
        Self { quantities: game.quantities(), experiment: experiment.into(), game }
    }
}

impl<G: Game> Model for Custom<G> {
    fn parameters(&self) -> String {
        format!("custom\n{}\n{}", self.game.name(), self.experiment)
    }

    fn measures(&self) -> String {
        String::new()
    }

    fn quantity_count(&self) -> usize {
        self.quantities.len()
    }

    fn nanoseconds(&self) -> f64 {
        100.0
    }

    fn play(&self, _: CpuPath, blocks: Blocks, tally: &mut Tally) -> u64 {
        for block in blocks {
            let mut rng: Xoshiro256PlusPlus = block.stream.scalar();
            (0..block.trials).for_each(|_| self.game.play(&mut rng, tally));
        }
        0
    }
}

impl<G: Game> Rules for Custom<G> {
    fn name(&self) -> &str {
        self.game.name()
    }

    fn quantities(&self) -> Vec<Quantity> {
        self.quantities.clone()
    }

    fn floats(&self) -> &dyn Solvable<f64> {
        self
    }

    fn fractions(&self) -> Option<&dyn Solvable<RBig>> {
        None
    }
}

impl<G: Game> Solvable<f64> for Custom<G> {
    fn seconds(&self) -> f64 {
        0.0
    }

    fn solve(&self) -> Vec<Option<f64>> {
        (0..self.quantities.len()).map(|quantity| self.game.exact(quantity)).collect()
    }
}
