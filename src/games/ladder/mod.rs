//! Ghost-leg ladders.

mod about;
mod drawing;
mod keys;
pub mod limits;
mod outcomes;
pub mod picture;
mod sliced;
pub mod solver;
mod swaps;
mod trace;

use crate::contract::{
    About, Batch, Chances, Exact, Key, Labels, Layout, Means, Metric, Rules, Scalar, Scores,
    Spread, Table,
};
use crate::error::Result;
use crate::input::Chance;
use crate::solver::Number;
use crate::text::letters;
use outcomes::Ends;

pub use drawing::Drawing;
pub use trace::trace;

/// Past this, sweeping every gap to lay a few rungs costs more than laying each alone.
const MOST_SLICED_LINES: usize = 65;

/// What each level of a random ladder holds.
#[derive(Debug, Clone)]
pub enum Level {
    OneRung,
    Density(Chance),
    UniformRow,
}

pub struct Ladder {
    lines: usize,
    level: Level,
    levels: u64,
    end: Chances,
    home: Means,
    outcome: Chances,
}

impl Ladder {
    /// `lines` and `levels` are within the limits.
    fn new(lines: usize, level: Level, levels: u64, layout: &mut Layout) -> Result<Self> {
        let end = layout.chances("end", || Labels::ranks((0..lines).map(letters)))?;
        let home = layout.means("home", Labels::one, |_| home_spread(lines, &level, levels))?;
        // The reader refuses more lines, once it can tell that the metric is asked for.
        let listed = Ends::all(lines.min(limits::MOST_OUTCOME_LINES));
        let outcome =
            layout.chances("outcome", || Labels::grid([""], listed.map(|ends| ends.label())))?;
        Ok(Self { lines, level, levels, end, home, outcome })
    }

    /// `end` and the mean of `home`, which need only follow one ball at a time.
    fn solve_balls<N: Scalar>(&self, level: solver::Level, exact: &mut Exact<N>) {
        let seconds = solver::seconds::<N>(self.lines, level, self.levels);
        if exact.affords(seconds, "so large a ladder") {
            let ends: Vec<N> = solver::solve(self.lines, level, self.levels);
            exact.means(self.home, [N::total(ends.iter().step_by(self.lines + 1))]);
            exact.chances(self.end, ends);
        }
    }

    /// `outcome` and the distribution of `home`.
    fn solve_whole<N: Scalar>(&self, level: solver::Level, exact: &mut Exact<N>) {
        let seconds = solver::whole::seconds::<N>(self.lines, level, self.levels);
        if !exact.affords(seconds, "the whole outcome of so large a ladder") {
            return;
        }
        let weights: Vec<N> = solver::whole::solve(self.lines, level, self.levels);
        let mut by_home = vec![N::ZERO; self.lines + 1];
        for (ends, weight) in Ends::all(self.lines).zip(&weights) {
            Number::add(&mut by_home[ends.at_home()], weight);
        }
        let total = N::total(&by_home);
        N::normalize(&mut by_home);
        exact.distribution(self.home, 0, (0..).zip(by_home));
        exact.chances(self.outcome, weights.iter().map(|weight| weight.over(&total)));
    }

    fn is_sliced(&self) -> bool {
        self.lines <= MOST_SLICED_LINES || !matches!(self.level, Level::OneRung)
    }
}

/// The balls at home vary like a count of nearly independent events, one for each line that can
/// move. But in dense rows, one missing rung shifts all the rungs up to the next one missing.
fn home_spread(lines: usize, level: &Level, levels: u64) -> Spread {
    let events = (lines as f64).sqrt();
    let usual = match level {
        Level::OneRung => events.min((levels as f64).sqrt()),
        Level::Density(density) => events / (1.0 - density.hit),
        Level::UniformRow => events,
    };
    Spread::between(0, lines as i128).scale((4.0 + usual).min(lines as f64))
}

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
    const LANES: u64 = 512;

    fn read(keys: &Table, layout: &mut Layout) -> Result<Self> {
        keys::read(keys, layout)
    }

    fn play(&self, batch: &mut Batch, scores: &mut Scores) {
        if self.is_sliced() {
            batch.run(&sliced::Sliced(self), scores);
        } else {
            batch.run(&swaps::Swaps(self), scores);
        }
    }

    fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
        let level = match &self.level {
            Level::OneRung => solver::Level::OneRung,
            Level::Density(density) => solver::Level::Density(&density.exact),
            Level::UniformRow => solver::Level::UniformRow,
        };
        if self.end.is_measured() || self.home.has_mean() {
            self.solve_balls(level, exact);
        }
        if self.outcome.is_measured() || self.home.has_distribution() {
            self.solve_whole(level, exact);
        }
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

#[cfg(test)]
mod pinned;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod twin;
