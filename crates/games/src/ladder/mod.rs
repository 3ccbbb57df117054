//! Ghost-leg ladders.

mod about;
mod drawing;
mod kernel;
mod keys;
pub mod limits;
mod outcomes;
pub mod picture;
mod rules;
pub mod solver;
mod trace;

use oddsworks_core::error::Result;
use oddsworks_core::input::Chance;
use oddsworks_core::rows::{Chances, Labels, Layout, Means, Spread};
use oddsworks_core::text::letters;
use outcomes::Ends;

pub use drawing::Drawing;
pub use trace::trace;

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
        let listed = Ends::all(lines.min(limits::MAX_OUTCOME_LINES));
        let outcome =
            layout.chances("outcome", || Labels::grid([""], listed.map(|ends| ends.label())))?;
        Ok(Self { lines, level, levels, end, home, outcome })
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

#[cfg(test)]
mod pinned;
#[cfg(test)]
mod tests;
