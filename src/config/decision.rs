//! `choose`, and the checks that it shares with `seek`.

use oddsworks_core::error::Result;
use oddsworks_core::limits;
use oddsworks_core::study::{Choose, Experiment, Swept};
use oddsworks_core::value::{Table, Value};

use super::keys::DIRECTIONS;

pub fn read_choice(table: &Table, points: &mut [Experiment]) -> Result<()> {
    table.only_with("within", "choose")?;
    let Some(given) = table.get("choose") else { return Ok(()) };
    let is_highest = DIRECTIONS[given.choice("direction", DIRECTIONS)?] == "highest";
    if points.len() < 2 {
        return Err(given
            .error("`choose` needs a sweep of two points or more to choose from")
            .help("add a `sweep` or `cases`"));
    }
    if let Some(Swept { key, .. }) =
        points[0].swept.iter().find(|it| Swept::is_about_sampling(&it.key))
    {
        return Err(given
            .error(format!("`choose` cannot tell apart points that differ in `{key}`, since they play the same game"))
            .help(format!("give `{key}` one value")));
    }
    let within = table.require("within", "0.001")?;
    let choose = Choose { is_highest, within: within.real(limits::check_within)? };
    for point in points {
        check_has_no_target(given, "choose", point)?;
        point.settings.choose = Some(choose);
        if check_row(table, given, point)? {
            within.real(limits::check_chance_within)?;
        }
    }
    Ok(())
}

pub fn check_has_no_target(given: &Value, key: &str, point: &Experiment) -> Result<()> {
    let Some(other) = point.settings.stopping_key() else { return Ok(()) };
    Err(given.error(format!("`{key}` and `{other}` cannot both say when to stop")).help(format!(
        "keep one of them; to use `{other}` for other experiments, give it in those"
    )))
}

/// Refuses a point that has no one row to go by. Returns whether that row is a chance.
pub fn check_row(table: &Table, given: &Value, point: &Experiment) -> Result<bool> {
    let row =
        point.focused_row().map_err(|error| table.get("focus").unwrap_or(given).point_at(error));
    Ok(row.map_err(|error| point.locate_error(error))?.1.is_chance())
}
