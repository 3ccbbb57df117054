//! The keys of a ladder experiment.

use oddsworks_core::error::Result;
use oddsworks_core::rows::Layout;
use oddsworks_core::value::{Form, Key, Table, Value};

use super::{Ladder, Level, limits};

pub const KEYS: &[Key] = &[
    Key::new("lines", Form::Whole(&limits::LINES), "Vertical lines."),
    Key::new("rungs", Form::Whole(&limits::RUNGS), "Rungs, each in a uniformly random gap."),
    Key::new("rows", Form::Whole(&limits::LADDER_ROWS), "Rows of rungs; needs density."),
    Key::new(
        "density",
        Form::Either(&[Form::CHANCE, Form::Word(&["uniform"])]),
        "The chance of a rung in a free gap of a row, or \"uniform\".",
    ),
];

pub fn read(table: &Table, layout: &mut Layout) -> Result<Ladder> {
    let given = table.require("lines", "8")?;
    let lines = given.whole(&limits::LINES)? as usize;
    let (key, value) = table.one_of(&["rungs", "rows"])?;
    table.only_with("density", "rows")?;
    let ladder = if key == "rungs" {
        Ladder::new(lines, Level::OneRung, value.whole(&limits::RUNGS)?, layout)?
    } else {
        let level = row(table.require("density", "0.3 or \"uniform\"")?)?;
        Ladder::new(lines, level, value.whole(&limits::LADDER_ROWS)?, layout)?
    };
    let most = limits::MAX_OUTCOME_LINES;
    if ladder.outcome.is_measured() && lines > most {
        return Err(given
            .error(format!("the metric `outcome` has a limit of {most} lines, not {lines}"))
            .help("use fewer lines, or ask for `end` or `home_exactly` instead"));
    }
    Ok(ladder)
}

fn row(density: &Value) -> Result<Level> {
    if density.as_text().is_some_and(|text| text.trim().starts_with(char::is_alphabetic)) {
        return density.choice("density", &["uniform"]).map(|_| Level::UniformRow);
    }
    density.chance().map(Level::Density)
}
