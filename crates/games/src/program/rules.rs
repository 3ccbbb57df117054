//! The game as the engine sees it.

use oddsworks_core::contract::{About, Batch, Exact, Question, Rules, Scalar, Scores, Tiltable};
use oddsworks_core::error::Result;
use oddsworks_core::rows::{Layout, Metric};
use oddsworks_core::text::counted;
use oddsworks_core::value::{Key, Table};

use super::{ProgramGame, identity, keys, solver, spread};

/// Very roughly, the nanoseconds of a step in one lane.
const STEP_COST: f64 = 0.03;
/// A trial that counts costs this much where none of the first ones passed its `require`.
const STARVED_STEPS: f64 = 1e6;

impl Rules for ProgramGame {
    const NAME: &str = super::NAME;
    const KEYS: &[Key] = keys::KEYS;
    const METRICS: &[Metric] = &[
        Metric::chance("event", "chance of the event").axes("event", "").unranked(),
        Metric::chance("outcome", "chance of the label")
            .axes("output", "label")
            .relation("=")
            .unranked(),
        Metric::mean("output", "value of the output").axes("output", "").unranked(),
    ];
    const TEMPLATE: &str = include_str!("template.toml");
    const VERSION: u32 = 2;
    const LANES: u64 = 64;

    fn read(keys: &Table, layout: &mut Layout) -> Result<Self> {
        Self::new(keys::read(keys)?.into(), layout)
    }

    fn play(&self, batch: &mut Batch, scores: &mut Scores) {
        batch.run(self, scores);
    }

    fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
        solver::answer(self, exact);
    }

    fn check_playable(&self) -> Result<()> {
        let machine = self.machine()?;
        match machine.steps < STARVED_STEPS {
            true => Ok(()),
            false => machine.check_passes().map_err(|fault| self.program.error(fault)),
        }
    }

    fn measured_layout(&self, layout: &Layout) -> Option<Layout> {
        let steps = self.machine().ok().filter(|_| self.rows.output.has_mean())?.steps;
        let spreads = spread::stressed(&self.program, &self.ranges, &self.rows.outputs, steps);
        Some(layout.with_spreads(&spreads))
    }

    fn tiltable(&self, question: &Question) -> Result<Tiltable<'_>> {
        Ok(self.play_one_at_a_time(question))
    }

    fn about(&self) -> Option<About> {
        let text = &self.program.debug.text().text;
        let comment = text.trim_start().lines().map_while(|line| line.trim().strip_prefix('#'));
        let words =
            Vec::from_iter(comment.flat_map(|line| line.trim_matches('#').split_whitespace()));
        let about = About::new(match words.join(" ") {
            none if none.is_empty() => {
                format!("A program of {}.", counted(text.trim().lines().count(), "line"))
            }
            comment if comment.ends_with(char::is_alphanumeric) => comment + ".",
            comment => comment,
        });
        let params = &self.program.params;
        Some(match params[..] {
            [] => about,
            _ => about
                .column("parameter", params.iter().map(|(name, _)| name))
                .column("setting", params.iter().map(|(_, value)| value)),
        })
    }

    fn parameters(&self) -> Option<String> {
        Some(identity::of(&self.program))
    }

    /// A batch is within one block, and a large one shares out the wait for its longest trial.
    fn block_size(&self) -> u64 {
        match self.frozen_cost() {
            ..200.0 => 100_000,
            ..5_000.0 => 10_000,
            _ => 1_000,
        }
    }

    fn frozen_cost(&self) -> f64 {
        STEP_COST * self.machine().map_or(1.0, |machine| machine.steps)
    }
}
