//! One chance of a game, estimated by importance sampling. docs/rare-events.md has the method.
//!
//! The game plays one trial at a time from [`Draws`], and knows nothing of tilts or weights.

mod draws;
mod pilot;

use std::sync::{Arc, OnceLock};

use web_time::Instant;

use rand::RngExt;

use super::{About, AnyGame, Exact, Scalar, Setup, Solves};
use crate::engine::{Blocks, Counts, Identity, Model, Played};
use crate::error::{Error, Result};
use crate::input::to_float;
use crate::rows::{Content, Estimand, Layout, Part};
use crate::simd::{CpuPath, Stream};
pub use draws::{Draws, TiltedDraws};
use pilot::Mixture;

/// A weighted trial costs about this many of a vector kernel's.
const COST_FACTOR: f64 = 50.0;
const BLOCK_SIZE: u64 = 1_000;
/// It is added to the version of the game. Raise it when the tilts change.
const VERSION: u32 = 2;

/// The event of one row.
#[derive(Debug, Clone)]
pub struct Question {
    /// For a row of a distribution, the metric and the row are those of its mean.
    pub metric: String,
    pub row: usize,
    pub subject: Arc<str>,
    /// The value is in the steps that the game counts in.
    value: Option<(Part, f64)>,
}

/// How one trial went.
pub enum Attempt {
    Hit,
    /// The higher the score, the nearer it came.
    Miss {
        score: f64,
    },
    /// It does not count, and the game would start over.
    Rejected,
}

/// Plays one trial, and adds to a count of its work the steps that were not draws.
pub type Player<'a> = dyn FnMut(&mut TiltedDraws, &mut u64) -> Result<Attempt> + 'a;

/// A game's way to play for a rare event.
pub struct Tiltable<'a> {
    pub player: Box<Player<'a>>,
    pub can_reject: bool,
    /// Whether the game shows that tilts of its draws reach every likely way for the event to happen.
    pub is_reached: bool,
}

impl Question {
    /// Whether it is a row of `_exactly`.
    pub fn is_for_one_value(&self) -> bool {
        matches!(self.value, Some((Part::Exactly, _)))
    }

    /// Judges a value of the mean, for a row of its distribution.
    pub fn judge(&self, found: f64) -> Attempt {
        let (part, value) = self.value.expect("a row of a distribution");
        let excess = found - value;
        Attempt::short_by(if part == Part::AtLeast { -excess } else { excess.abs() })
    }
}

impl Attempt {
    pub fn short_by(distance: f64) -> Self {
        if distance <= 0.0 { Self::Hit } else { Self::Miss { score: -distance } }
    }
}

struct Rare {
    plain: Arc<Setup>,
    /// The row among those of the plain game.
    row: usize,
    question: Question,
    layout: Arc<Layout>,
    identity: Identity,
    mixture: OnceLock<Mixture>,
}

impl Setup {
    /// The game that estimates only the chance in this `row`, by importance sampling.
    pub fn for_rare_event(self: &Arc<Self>, row: usize) -> Result<Self> {
        let (mut rows, own_row) = self.named_rows().only(row);
        let group = rows.groups[0].clone();
        let Estimand { subject, target, .. } = rows.estimands().remove(0);
        let in_steps = |value: f64| {
            // A third is spelt as a rounded decimal.
            let steps = value / to_float(&rows.distributions[0].axes[0].unit());
            if (steps - steps.round()).abs() <= 1e-14 * steps.abs() { steps.round() } else { steps }
        };
        let value = match group.content {
            Content::Part(part, _) => target.parse().ok().map(|at| (part, in_steps(at))),
            _ => None,
        };
        let question = Question { metric: group.metric.name.clone(), row: own_row, subject, value };
        // A metric may have several groups of rows.
        let earlier = self
            .named_rows()
            .groups
            .iter()
            .filter(|it| it.name() == group.name() && it.rows.end <= row)
            .map(|it| it.rows.len())
            .sum::<usize>();
        let own_row = earlier + own_row;
        rows.is_reached = self.game().tiltable(&question)?.is_reached;
        let plain = self.identity();
        let game = hex::encode(plain.parameters_sha256);
        let parameters = format!("rare {} {own_row} {value:?} in {game}", question.metric);
        let cost = COST_FACTOR * plain.cost;
        let identity =
            Identity::new(plain.version + VERSION, &parameters, "weights", cost, BLOCK_SIZE);
        let (plain, layout) = (self.clone(), Layout::of_rows(rows).into());
        let rare = Rare { plain, row, question, layout, identity, mixture: OnceLock::new() };
        Ok(Self::new(&self.name, Arc::new(rare)))
    }
}

impl AnyGame for Rare {
    fn layout(&self) -> Arc<Layout> {
        self.layout.clone()
    }

    fn about(&self) -> About {
        self.plain.game().about()
    }

    fn identity(&self) -> Identity {
        self.identity.clone()
    }

    fn size(&self) -> usize {
        self.identity.parameters.len()
    }

    fn frozen_cost(&self) -> f64 {
        self.identity.cost
    }

    fn block_size(&self) -> u64 {
        BLOCK_SIZE
    }

    fn lanes(&self) -> u64 {
        1
    }

    fn has_mean_time(&self) -> bool {
        self.plain.game().has_mean_time()
    }

    fn time(&self, path: CpuPath, trials: u64) -> f64 {
        // Playing no trials tunes the tilts, which is no part of a trial's time.
        let _ = self.play(path, Blocks::for_timing(BLOCK_SIZE, 0));
        let start = Instant::now();
        let _ = self.play(path, Blocks::for_timing(BLOCK_SIZE, trials));
        start.elapsed().as_secs_f64()
    }

    fn check_playable(&self) -> Result<()> {
        self.plain.game().check_playable()
    }

    fn tiltable(&self, _: &Question) -> Result<Tiltable<'_>> {
        Err(Error::input("this game is already tilted"))
    }

    fn play(&self, _: CpuPath, blocks: Blocks) -> Result<Played> {
        let game = self.plain.game();
        let Tiltable { mut player, can_reject, .. } = game.tiltable(&self.question)?;
        let Mixture { tilts, shares } = self.mixture.get_or_init(|| {
            let key: [u64; 4] = bytemuck::cast(self.identity.parameters_sha256);
            pilot::tune(&mut *player, Stream { key: key.map(u64::from_le), block: 0 }.scalar())
        });
        let mut counts = Counts::new(1);
        for block in blocks {
            let mut draws = TiltedDraws::new(tilts, block.stream.scalar());
            for _ in 0..block.trials {
                let mut left: f64 = draws.rng.random();
                let played = shares.iter().position(|share| {
                    left -= share;
                    left < 0.0
                });
                let played = played.unwrap_or(0);
                draws.start(played);
                let attempt = player(&mut draws, &mut 0)?;
                let is_hit = matches!(attempt, Attempt::Hit);
                if played == 0 && !matches!(attempt, Attempt::Rejected) {
                    counts.weights.push_plain(is_hit);
                }
                if !is_hit {
                    continue;
                }
                let ratio = |tilt: usize| shares[tilt] * libm::exp(draws.log_ratio(tilt));
                let ratio: f64 = (0..tilts.len()).map(ratio).sum();
                // The plain tries until one counts have the mean that makes the chance conditional.
                let mut tries = 1.0;
                draws.start(0);
                while can_reject && matches!(player(&mut draws, &mut 0)?, Attempt::Rejected) {
                    tries += 1.0;
                }
                counts.weights.push(tries / ratio);
            }
        }
        Ok(Played { counts, random_words: 0 })
    }
}

impl<N: Scalar> Solves<N> for Rare
where
    dyn AnyGame: Solves<N>,
{
    fn solve(&self, exact: &mut Exact<N>) {
        if exact.is_survey() {
            exact.reach = self.plain.reach::<N>();
            return;
        }
        *exact = self.plain.solve_within::<N>(exact.max_seconds);
        exact.keep_rows(&[Some(self.row)]);
        exact.percentiles.clear();
    }
}
