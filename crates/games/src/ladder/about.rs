//! What reports say was played.

use oddsworks_core::contract::About;
use oddsworks_core::text::{counted, rounded};

use super::{Ladder, Level};

pub fn describe(ladder: &Ladder) -> About {
    let rows = counted(ladder.levels, "row");
    let rungs = match &ladder.level {
        Level::OneRung if ladder.levels == 1 => "1 rung, in a random gap".into(),
        Level::OneRung => format!("{}, each in a random gap", counted(ladder.levels, "rung")),
        Level::Density(density) => {
            let chance = rounded(100.0 * density.hit, 6);
            format!("{rows}, where each free gap gets a rung with a chance of {chance}%")
        }
        Level::UniformRow => format!("{rows}, where every possible row of rungs is equally likely"),
    };
    About::new(format!("A ladder of {} and {rungs}.", counted(ladder.lines, "line")))
}
