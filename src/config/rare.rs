//! `rare`: the points that estimate one chance by importance sampling.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use oddsworks_core::contract::Setup;
use oddsworks_core::error::{Error, Result};
use oddsworks_core::study::Experiment;
use oddsworks_core::value::Table;

/// Gives each point under `rare` the game of its one row.
pub fn tilt(table: &Table, points: &mut [Experiment]) -> Result<()> {
    // Points that share a game share its pilots too.
    let mut setups = HashMap::new();
    for point in points.iter_mut().filter(|point| point.settings.rare) {
        let mut tilted = || -> Result<Arc<Setup>> {
            let row = rare_row(table, point)?;
            Ok(match setups.entry((Arc::as_ptr(&point.setup), row)) {
                Entry::Occupied(known) => Arc::clone(known.get()),
                Entry::Vacant(new) => new.insert(point.setup.for_rare_event(row)?.into()).clone(),
            })
        };
        let at_key = |error| match table.get("rare") {
            Some(given) => given.point_at(error),
            None => error,
        };
        point.setup = tilted().map_err(|error| point.locate_error(at_key(error)))?;
    }
    Ok(())
}

fn rare_row(table: &Table, point: &Experiment) -> Result<usize> {
    if let Some(key) = ["baseline", "choose", "seek"].iter().find(|key| table.get(key).is_some()) {
        return Err(Error::input(format!("`rare` does not go with `{key}`"))
            .help("sweep the points, each to a `relative_error`, and compare their intervals"));
    } else if point.settings.half_width.is_some() {
        return Err(Error::input("`rare` does not go with `half_width`")
            .help("give `relative_error` or `trials` in its place"));
    }
    let (row, estimand) = point.focused_row()?;
    if !estimand.is_chance() {
        let metric = estimand.metric;
        return Err(Error::input(format!(
            "`rare` needs a chance in `focus`, and `{metric}` is a mean"
        ))
        .help("focus on a chance, such as a row of a distribution's `_at_least`"));
    }
    Ok(row)
}
