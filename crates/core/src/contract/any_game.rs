//! Any implementation of `Rules`, behind a pointer.

use std::fmt::{Debug, Write};
use std::sync::{Arc, OnceLock};

use web_time::Instant;

use dashu_ratio::RBig;

use super::{About, Batch, Exact, Question, Rules, Scalar, Scores, Setup, Solves, Tiltable};
use crate::engine::{Blocks, Identity, Played};
use crate::error::{Error, Result};
use crate::rows::{Layout, Metric};
use crate::simd::CpuPath;
use crate::text::{listed, shortened};
use crate::value::{Key, Table};
use crate::wide::Wide;

pub trait AnyGame: Solves<f64> + Solves<RBig> + Solves<Wide> + Send + Sync {
    fn layout(&self) -> Arc<Layout>;

    /// The same rows, with what their intervals need. It may play some trials.
    fn measured_layout(&self) -> Arc<Layout> {
        self.layout()
    }

    fn about(&self) -> About;

    fn identity(&self) -> Identity;

    /// The approximate size of its description, in bytes.
    fn size(&self) -> usize;

    fn frozen_cost(&self) -> f64;

    fn block_size(&self) -> u64;
    fn lanes(&self) -> u64;

    fn has_mean_time(&self) -> bool;

    /// Times this many trials on one core, in seconds.
    fn time(&self, path: CpuPath, trials: u64) -> f64;

    fn check_playable(&self) -> Result<()>;

    fn tiltable(&self, question: &Question) -> Result<Tiltable<'_>>;

    fn play(&self, path: CpuPath, blocks: Blocks) -> Result<Played>;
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
            read: |keys| read_with(keys, R::read),
        }
    }
}

/// The game that `read` makes of a config's `keys`.
pub fn read_with<R: Rules>(
    keys: &Table,
    read: fn(&Table, &mut Layout) -> Result<R>,
) -> Result<Arc<dyn AnyGame>> {
    let mut layout = Layout::read(R::METRICS, keys)?;
    let rules = keys.locate(read(keys, &mut layout))?;
    keys.locate(Built::finish(rules, Origin::Keys(keys.clone()), layout))
}

/// A game with no config, for a command that asks one question. `make` lays out these `metrics`,
/// and the game must spell its own `parameters`.
pub fn measuring<R: Rules>(
    metrics: &[&str],
    make: impl FnOnce(&mut Layout) -> Result<R>,
) -> Result<Setup> {
    let mut layout = Layout::wanting(R::METRICS, metrics.iter().copied());
    let rules = make(&mut layout)?;
    Ok(Setup::new(R::NAME, Built::finish(rules, Origin::Value(String::new()), layout)?))
}

/// A game that a program made, measured by its default metrics.
pub fn of_value<R: Rules + Debug>(rules: R) -> Arc<dyn AnyGame> {
    let origin = Origin::Value(format!("{rules:?}"));
    Built::finish(rules, origin, Layout::by_default(R::METRICS))
        .unwrap_or_else(|fault| unplayable(R::NAME, fault))
}

/// A placeholder for a game that is unavailable. Asked whether it can be played, it returns `fault`.
pub fn unplayable(name: &str, fault: Error) -> Arc<dyn AnyGame> {
    let rules =
        Unplayable { about: About::new(format!("A game of {name}, as it was stored.")), fault };
    Arc::new(Built {
        rules,
        origin: Origin::Value(String::new()),
        layout: Arc::default(),
        measured: OnceLock::new(),
    })
}

struct Unplayable {
    about: About,
    fault: Error,
}

impl Rules for Unplayable {
    const NAME: &str = "unplayable";
    const METRICS: &[Metric] = &[];

    fn play(&self, _: &mut Batch, _: &mut Scores) {}

    fn check_playable(&self) -> Result<()> {
        Err(self.fault.clone())
    }

    fn about(&self) -> Option<About> {
        Some(self.about.clone())
    }
}

struct Built<R> {
    rules: R,
    origin: Origin,
    layout: Arc<Layout>,
    measured: OnceLock<Arc<Layout>>,
}

enum Origin {
    Keys(Table),
    /// The value's `Debug` form.
    Value(String),
}

impl<R: Rules> Built<R> {
    fn finish(rules: R, origin: Origin, mut layout: Layout) -> Result<Arc<dyn AnyGame>> {
        if layout.is_untouched() {
            rules.lay_out(&mut layout)?;
        }
        Ok(Arc::new(Self { rules, origin, layout: layout.finish()?, measured: OnceLock::new() }))
    }

    fn parameters(&self) -> String {
        if let Some(own) = self.rules.parameters() {
            return own;
        }
        let mut text = format!("rules {:?} {}", R::NAME, R::VERSION);
        let keys = match &self.origin {
            Origin::Keys(keys) => keys,
            Origin::Value(value) => return format!("{text} {value}"),
        };
        for name in R::KEYS.iter().map(|key| key.name) {
            if let Some(value) = keys.get(name) {
                let _ = write!(text, " {name}={}", value.unambiguous());
            }
        }
        text
    }

    fn default_about(&self) -> About {
        let keys = match &self.origin {
            Origin::Keys(keys) => keys,
            Origin::Value(value) => {
                return About::new(format!("A game of {}: {}.", R::NAME, shortened(value, 200)));
            }
        };
        let given = Vec::from_iter(R::KEYS.iter().filter_map(|key| {
            Some(format!("{} = {}", key.name, shortened(&keys.get(key.name)?.cell(), 80)))
        }));
        let keys = if given.is_empty() { "its defaults".into() } else { listed(&given) };
        About::new(format!("A game of {}, with {keys}.", R::NAME))
    }
}

impl<R: Rules> AnyGame for Built<R> {
    fn layout(&self) -> Arc<Layout> {
        self.layout.clone()
    }

    fn measured_layout(&self) -> Arc<Layout> {
        let measure =
            || self.rules.measured_layout(&self.layout).map_or_else(|| self.layout(), Arc::new);
        self.measured.get_or_init(measure).clone()
    }

    fn about(&self) -> About {
        self.rules.about().unwrap_or_else(|| self.default_about())
    }

    fn identity(&self) -> Identity {
        Identity::new(
            R::VERSION,
            &self.parameters(),
            &self.layout.measures(),
            self.frozen_cost(),
            self.block_size(),
        )
    }

    fn size(&self) -> usize {
        self.parameters().len() + self.layout.bins()
    }

    fn frozen_cost(&self) -> f64 {
        self.rules.frozen_cost()
    }

    fn block_size(&self) -> u64 {
        self.rules.block_size()
    }

    fn lanes(&self) -> u64 {
        R::LANES.max(1)
    }

    fn time(&self, path: CpuPath, trials: u64) -> f64 {
        let abridged = self.rules.abridged();
        let (rules, factor) =
            abridged.as_ref().map_or((&self.rules, 1.0), |(rules, factor)| (rules, *factor));
        let blocks = Blocks::for_timing(self.block_size(), trials);
        let start = Instant::now();
        let mut scores = Scores::new(&self.layout);
        rules.play(&mut Batch { path, blocks, random_words: 0 }, &mut scores);
        std::hint::black_box(scores.into_counts());
        factor * start.elapsed().as_secs_f64()
    }

    fn has_mean_time(&self) -> bool {
        self.rules.has_mean_time()
    }

    fn check_playable(&self) -> Result<()> {
        self.rules.check_playable()
    }

    fn tiltable(&self, question: &Question) -> Result<Tiltable<'_>> {
        self.rules.tiltable(question)
    }

    fn play(&self, path: CpuPath, blocks: Blocks) -> Result<Played> {
        let mut batch = Batch { path, blocks, random_words: 0 };
        let mut scores = Scores::new(&self.layout);
        self.rules.play(&mut batch, &mut scores);
        scores.fault.take().map_or(Ok(()), Err)?;
        Ok(Played { counts: scores.into_counts(), random_words: batch.random_words })
    }
}

impl<R: Rules, N: Scalar> Solves<N> for Built<R> {
    fn solve(&self, exact: &mut Exact<N>) {
        self.rules.solve(exact);
    }
}
