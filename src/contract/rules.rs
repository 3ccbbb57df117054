//! The contract that every game implements.

use std::fmt::Write;
use std::sync::Arc;

use super::{
    About, AnyGame, Batch, Exact, Key, Layout, Metric, Quantity, Scalar, Scores, Solves, Table,
};
use crate::engine::{Blocks, Identity, Played};
use crate::error::{Error, Result};
use crate::simd::CpuPath;
use crate::text::{listed, shortened};

/// A game that configs can name. Add it to [`Games`](crate::Games), and it has sweeps, a schema,
/// resuming, shards, the audit and the reports, as the built-in games do.
///
/// A value of the type is the game at one point of a sweep. `examples/craps.rs` is a whole one.
pub trait Rules: Sized + Send + Sync + 'static {
    /// What a config gives as `game`.
    const NAME: &str;

    /// The game's own keys. Any of them can be swept.
    const KEYS: &[Key];

    /// What can be measured.
    const METRICS: &[Metric];

    /// A commented `[[experiment]]` table, for `init` to print.
    const TEMPLATE: &str;

    /// Raise it when the same keys come to be played differently, so that stored counts are not reused.
    const VERSION: u32 = 1;

    /// Builds the game from its `keys`, and lays out the rows of each metric. It may be called
    /// again with the same keys, and must then give the same game.
    ///
    /// # Errors
    /// If the keys describe no game. [`Value::error`](crate::Value::error) points at the culprit.
    fn read(keys: &Table, layout: &mut Layout) -> Result<Self, Error>;

    /// Plays the trials of `batch`. All randomness must come from it, and what is measured must
    /// not change what is played.
    fn play(&self, batch: &mut Batch, scores: &mut Scores);

    /// Gives the exact values that are known, as floats or as fractions. It must share no
    /// shortcut with [`play`](Self::play), or the audit proves nothing.
    fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
        let _ = exact;
    }

    /// What reports say was played. By default they show the keys as given.
    fn about(&self) -> Option<About> {
        None
    }

    /// Refuses a game that can be solved, but not played to its end.
    ///
    /// # Errors
    /// With the reason.
    fn check_playable(&self) -> Result<(), Error> {
        Ok(())
    }

    /// The text that decides the random numbers and finds stored counts. By default it is the name,
    /// the version, every key as given and every file read. Spell it yourself if different keys
    /// can mean one game, and then never change the spelling.
    fn parameters(&self) -> Option<String> {
        None
    }

    /// Very roughly, nanoseconds a trial. It sets the block size and divides blocks among shards,
    /// so changing it changes what a seed gives.
    fn frozen_cost(&self) -> f64 {
        100.0
    }

    /// The seconds that one core with AVX2 takes for one block of this many `trials`. It changes no
    /// result, so it is free to improve.
    fn seconds(&self, trials: u64) -> f64 {
        trials as f64 * self.frozen_cost() * 1e-9
    }
}

/// The constants and the reader of one implementation of `Rules`.
#[derive(Debug, Clone, Copy)]
pub struct GameType {
    pub name: &'static str,
    pub keys: &'static [Key],
    pub metrics: &'static [Metric],
    pub template: &'static str,
    pub read: fn(&Table) -> Result<Arc<dyn AnyGame>>,
}

impl GameType {
    pub fn of<R: Rules>() -> Self {
        Self {
            name: R::NAME,
            keys: R::KEYS,
            metrics: R::METRICS,
            template: R::TEMPLATE,
            read: Built::<R>::read,
        }
    }
}

struct Built<R> {
    rules: R,
    keys: Table,
    layout: Arc<Layout>,
}

impl<R: Rules> Built<R> {
    fn read(keys: &Table) -> Result<Arc<dyn AnyGame>> {
        let mut layout = Layout::read(R::METRICS, keys)?;
        let rules = keys.locate(R::read(keys, &mut layout))?;
        Ok(Arc::new(Self { rules, keys: keys.clone(), layout: keys.locate(layout.finish())? }))
    }

    fn keys_as_given(&self) -> String {
        let mut text = format!("rules {:?} {}", R::NAME, R::VERSION);
        for name in R::KEYS.iter().map(|key| key.name) {
            if let Some(value) = self.keys.get(name) {
                let _ = write!(text, " {name}={}", value.unambiguous());
            }
        }
        text
    }
}

impl<R: Rules> AnyGame for Built<R> {
    fn layout(&self) -> Arc<Layout> {
        self.layout.clone()
    }

    fn quantities(&self) -> Vec<Quantity> {
        self.layout.quantities()
    }

    fn about(&self) -> About {
        self.rules.about().unwrap_or_else(|| {
            let given = Vec::from_iter(R::KEYS.iter().filter_map(|key| {
                Some(format!("{} = {}", key.name, shortened(&self.keys.get(key.name)?.cell(), 80)))
            }));
            let keys = if given.is_empty() { "its defaults".into() } else { listed(&given) };
            About::new(format!("A game of {}, with {keys}.", R::NAME))
        })
    }

    fn identity(&self) -> Identity {
        Identity {
            parameters: self.rules.parameters().unwrap_or_else(|| self.keys_as_given()),
            measures: self.layout.measures(),
        }
    }

    fn frozen_cost(&self) -> f64 {
        self.rules.frozen_cost()
    }

    fn seconds(&self, trials: u64) -> f64 {
        self.rules.seconds(trials)
    }

    fn check_playable(&self) -> Result<()> {
        self.rules.check_playable()
    }

    fn play(&self, path: CpuPath, blocks: Blocks) -> Result<Played> {
        let mut batch = Batch { path, blocks, random_words: 0 };
        let mut scores = Scores::new(&self.layout);
        self.rules.play(&mut batch, &mut scores);
        Ok(Played { counts: scores.into_counts(), random_words: batch.random_words })
    }
}

impl<R: Rules, N: Scalar> Solves<N> for Built<R> {
    fn solve(&self, exact: &mut Exact<N>) {
        self.rules.solve(exact);
    }
}
