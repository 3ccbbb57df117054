//! The game as the engine sees it.

use oddsworks_core::contract::{About, Batch, Exact, Rules, Scalar, Scores};
use oddsworks_core::error::Result;
use oddsworks_core::rows::{Layout, Metric};
use oddsworks_core::value::{Key, Table};

use super::{Ladder, Level, about, kernel, keys, solver};

impl Rules for Ladder {
    const NAME: &str = "ladder";
    const KEYS: &[Key] = keys::KEYS;
    const METRICS: &[Metric] = &[
        Metric::chance("end", "chance that a ball goes from a start to an end")
            .verb("end at")
            .axes("start", "end")
            .by_default(),
        Metric::mean("home", "number of balls that end straight below their start"),
        Metric::chance("outcome", "chance that A, B, C, ... have just these ends")
            .axes("ladder", "ends"),
    ];
    const TEMPLATE: &str = include_str!("template.toml");
    const VERSION: u32 = 2;
    const LANES: u64 = 512;

    fn read(keys: &Table, layout: &mut Layout) -> Result<Self> {
        keys::read(keys, layout)
    }

    fn play(&self, batch: &mut Batch, scores: &mut Scores) {
        kernel::play(self, batch, scores);
    }

    fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
        solver::answer(self, exact);
    }

    fn about(&self) -> Option<About> {
        Some(about::describe(self))
    }

    fn parameters(&self) -> Option<String> {
        let level = match &self.level {
            Level::OneRung => "rungs".into(),
            Level::Density(density) => density.exact.to_string(),
            Level::UniformRow => "uniform".into(),
        };
        Some(format!("ladder {} {} {level}", self.lines, self.levels))
    }

    fn frozen_cost(&self) -> f64 {
        let lines = self.lines as f64;
        let level = match self.level {
            Level::OneRung => (0.012 * lines).min(0.8),
            _ => 0.08 * lines,
        };
        level * self.levels as f64 + 0.3 * lines
    }
}
