//! The contract that every game implements.

use super::{About, Batch, Exact, Question, Scalar, Scores, Tiltable};
use crate::error::{Error, Result};
use crate::rows::{Labels, Layout, Metric};
use crate::value::{Key, Table};

/// A game of chance. A value of the type is the game at one point of a sweep.
///
/// A game needs only a name, its metrics and a way to play. Wrap a value of it in an
/// [`Experiment`](crate::study::Experiment), and it has threads, intervals, resuming and the reports:
///
/// ```
/// use oddsworks::rand::RngExt;
/// use oddsworks::{Batch, Exact, Experiment, Metric, Options, Rules, Scalar, Scores};
///
/// #[derive(Debug)]
/// struct Doubles {
///     sides: i32,
/// }
///
/// impl Rules for Doubles {
///     const NAME: &str = "doubles";
///     const METRICS: &[Metric] = &[Metric::chance("double", "chance that two dice agree")];
///
///     fn play(&self, batch: &mut Batch, scores: &mut Scores) {
///         batch.each(|rng| {
///             if rng.random_range(0..self.sides) == rng.random_range(0..self.sides) {
///                 scores.hit("double", 0);
///             }
///         });
///     }
///
///     fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
///         exact.chances("double", [N::from(1) / N::from(self.sides)]);
///     }
/// }
///
/// let experiment = Experiment::new("two d6", Doubles { sides: 6 }).half_width(0.001);
/// let estimates = oddsworks::run(&[experiment], &Options::default())?;
/// assert_eq!(estimates.mismatches(), 0);
/// # Ok::<(), oddsworks::Error>(())
/// ```
///
/// Give it [`KEYS`](Self::KEYS) and [`read`](Self::read) and add it to `Games`, and
/// configs can name it and sweep it, as they do the built-in games. `examples/craps.rs` does that.
pub trait Rules: Sized + Send + Sync + 'static {
    /// What a config gives as `game`.
    const NAME: &str;
    /// What can be measured.
    const METRICS: &[Metric];
    /// The game's own keys in a config. Any of them can be swept.
    const KEYS: &[Key] = &[];
    /// A commented `[[experiment]]` table, for `init` to print.
    const TEMPLATE: &str = "";
    /// Raise it when the same game comes to be played differently, so that stored counts are not reused.
    const VERSION: u32 = 1;
    /// The number of trials that it plays at once. `check` times at least this many.
    const LANES: u64 = 1;

    /// Plays the trials of `batch`. All randomness must come from it, and what is measured must
    /// not change what is played.
    fn play(&self, batch: &mut Batch, scores: &mut Scores);

    /// Gives the exact values that are known, as floats or as fractions. It must share no
    /// shortcut with [`play`](Self::play), or the audit proves nothing.
    fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
        let _ = exact;
    }

    /// Builds the game from a config's `keys`, and may lay out the rows of each metric. It may be
    /// called again with the same keys, and must then give the same game.
    ///
    /// # Errors
    /// Fails if the keys describe no game. [`Value::error`](crate::value::Value::error) says where.
    fn read(keys: &Table, layout: &mut Layout) -> Result<Self, Error> {
        let _ = (keys, layout);
        Err(Error::input(format!("the game `{}` cannot be read from a config", Self::NAME))
            .help("give its `Rules` the method `read`"))
    }

    /// Lays out the rows of each metric, unless [`read`](Self::read) has. By default each chance
    /// has one row.
    ///
    /// # Errors
    /// By default it fails if the game has a mean, which needs its [`Spread`](crate::rows::Spread).
    fn lay_out(&self, layout: &mut Layout) -> Result<(), Error> {
        if let Some(Metric { name, .. }) = Self::METRICS.iter().find(|metric| metric.is_mean) {
            return Err(Error::input(format!("the mean `{name}` is not laid out")).help(
                "give the game's `Rules` the method `lay_out`, which calls `Layout::means`",
            ));
        }
        let one_row = |metric: &Metric| layout.chances(metric.name, Labels::one).map(drop);
        Self::METRICS.iter().try_for_each(one_row)
    }

    /// Its `layout` as intervals go by it, where only playing can tell the spread of a mean. Solving
    /// never asks for it.
    #[doc(hidden)]
    fn measured_layout(&self, layout: &Layout) -> Option<Layout> {
        let _ = layout;
        None
    }

    /// A way to play single trials for the rare event of `question`, if the game has one.
    #[doc(hidden)]
    fn tiltable(&self, question: &Question) -> Result<Tiltable<'_>> {
        let _ = question;
        Err(Error::input(format!("the game `{}` cannot be played with `rare`", Self::NAME))
            .help("write it as a `program`, or remove `rare`"))
    }

    /// What reports say was played. By default they show the keys as given, or the value itself.
    fn about(&self) -> Option<About> {
        None
    }

    /// Refuses a game that can be solved, but not played to its end.
    ///
    /// # Errors
    /// Fails with the reason.
    fn check_playable(&self) -> Result<(), Error> {
        Ok(())
    }

    /// The text that decides the random numbers and finds stored counts. By default it holds every
    /// key as given and every file read or, for a game built in code, the value's `Debug` form.
    /// Spell it yourself if different keys can mean one game, or if that form varies between runs,
    /// as a `HashMap`'s does.
    fn parameters(&self) -> Option<String> {
        None
    }

    /// A rough cost, in nanoseconds per trial. It sets the block size and divides blocks among
    /// shards, so changing it changes what a seed gives.
    fn frozen_cost(&self) -> f64 {
        100.0
    }

    /// The trials in a block, which is a power of ten.
    #[doc(hidden)]
    fn block_size(&self) -> u64 {
        crate::engine::block_size(self.frozen_cost())
    }

    /// If even one trial is slow, returns a shorter game for `check` to time, and how many times as
    /// long this one takes.
    fn abridged(&self) -> Option<(Self, f64)> {
        None
    }

    /// Whether the time of a trial has a finite mean. If not, no sample can tell how long a run
    /// takes, and `check` says so.
    fn has_mean_time(&self) -> bool {
        true
    }
}
