//! `focus`: the rows that a user cares about.

use std::collections::BTreeSet;
use std::sync::Arc;

use oddsworks_core::error::Result;
use oddsworks_core::input::choose;
use oddsworks_core::limits;
use oddsworks_core::rows::Estimand;
use oddsworks_core::study::{Experiment, Focus};
use oddsworks_core::value::{Table, Value};

const NAMES: [&str; 3] = ["metric", "subject", "target"];

/// Reads `given` against the rows of `points`, and spells each name as the rows do.
pub fn read(given: &Value, points: &[&mut Experiment]) -> Result<Arc<[Focus]>> {
    given.locate(limits::FOCUSES.check(given.items().len()))?;
    let mut rows = BTreeSet::new();
    for same_game in points.chunk_by(|a, b| Arc::ptr_eq(&a.setup, &b.setup)) {
        let estimands = same_game[0].setup.named_rows().estimands().into_iter();
        rows.extend(
            estimands.map(|Estimand { metric, subject, target, .. }| [metric, subject, target]),
        );
    }
    let of = format!("in experiment `{}`", points[0].name);
    given.items().iter().map(|item| read_one(item, Vec::from_iter(&rows), &of)).collect()
}

/// Each name narrows `rows`, so that an error offers only what would match.
fn read_one(item: &Value, mut rows: Vec<&[Arc<str>; 3]>, of: &str) -> Result<Focus> {
    let example = "a table like { metric = \"...\", subject = \"...\" }";
    if item.entries().is_none_or(<[_]>::is_empty) {
        return Err(item.expected(example));
    }
    let table = Table::of(item, &NAMES)?;
    let mut narrow = |column: usize| {
        table.read(NAMES[column], |given| {
            let known = BTreeSet::from_iter(rows.iter().map(|row| &row[column]));
            let known = Vec::from_iter(known.into_iter().filter(|name| !name.is_empty()).cloned());
            if known.is_empty() {
                let message =
                    format!("`focus` matches no row {of}: those have no {}", NAMES[column]);
                return Err(given.error(message).help("leave it out"));
            }
            let written = given.as_text().and_then(|text| choose("", text, &known).ok());
            let chosen = written.map_or_else(|| choose(NAMES[column], &given.cell(), &known), Ok);
            let chosen =
                chosen.map_err(|error| error.about(format!("`focus` matches no row {of}")));
            let name = known[given.locate(chosen)?].clone();
            rows.retain(|row| row[column] == name);
            Ok(name)
        })
    };
    Ok(Focus { metric: narrow(0)?, subject: narrow(1)?, target: narrow(2)? })
}
