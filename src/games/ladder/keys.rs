//! The keys of a ladder experiment.

use std::sync::Arc;

use super::limits;
use crate::config::Inputs;
use crate::contract::{Table, Value};
use crate::error::Result;
use crate::games::Rules;
use crate::games::ladder::{Ladder, Level};

pub fn read(table: &Table, _metrics: &[bool], _inputs: &mut Inputs) -> Result<Arc<dyn Rules>> {
    let lines = table.require("lines", "8")?.whole(&limits::LINES)? as usize;
    let (key, value) = table.one_of(&["rungs", "rows"])?;
    table.only_with("density", "rows")?;
    let (level, levels) = match key {
        "rungs" => (Level::OneRung, value.whole(&limits::RUNGS)?),
        _ => (
            row(table.require("density", "0.3 or \"uniform\"")?)?,
            value.whole(&limits::LADDER_ROWS)?,
        ),
    };
    Ok(Arc::new(Ladder { lines, level, levels }))
}

fn row(density: &Value) -> Result<Level> {
    if density.as_text().is_some_and(|text| text.trim().starts_with(char::is_alphabetic)) {
        return density.choice("density", &["uniform"]).map(|_| Level::UniformRow);
    }
    density.chance().map(Level::Density)
}
