//! Dice as JSON. Faces stay text, so that they are read exactly as written.

use std::collections::BTreeMap;

use oddsworks_core::error::Result;
use oddsworks_core::input::{Cell, Source};
use serde_json::value::RawValue;

use super::Entry;
use super::resembles;

const HELP: &str = r#"write {"A": [2, 4, 9], "B": [1, 6, 8]}, with a name of its own for each die"#;

/// Returns `None` for a file that is not meant as JSON.
pub fn entries(source: &Source) -> Option<Result<Vec<Result<Entry>>>> {
    let text = &*source.text;
    let cell = |value: &RawValue| {
        let line = source.line(value.get());
        Cell::of(line.part(line.text.trim_matches('"')))
    };
    // A die is a list of faces, or an expression.
    let entry = |name: Option<String>, die: &RawValue| {
        let faces = serde_json::from_str(die.get()).unwrap_or(vec![die]);
        let name = name.map(|text| Cell { text, ..cell(die) });
        Entry { offset: cell(die).offset, name, faces: faces.into_iter().map(cell).collect() }
    };
    let start: String = text.chars().filter(|c| !c.is_whitespace()).take(2).collect();
    if start != "{\"" && start != "[{" {
        let dice: Vec<&RawValue> = serde_json::from_str(text).ok()?;
        let are_dice =
            dice.iter().all(|die| die.get().starts_with('[') || resembles(&cell(die).text));
        return are_dice.then(|| Ok(dice.into_iter().map(|die| Ok(entry(None, die))).collect()));
    }
    let colons = |(name, die): (&String, &&RawValue)| {
        name.split(':').count()
            + if die.get().starts_with('"') { die.get().matches(':').count() } else { 0 }
    };
    Some(match serde_json::from_str::<BTreeMap<String, &RawValue>>(text) {
        // A map keeps only the last of two dice with one name.
        Ok(dice) if text.matches(':').count() > dice.iter().map(colons).sum() => {
            Err(source.error(0, "a name is used twice, or a face is not a number").help(HELP))
        }
        Ok(dice) => {
            let mut entries: Vec<_> =
                dice.into_iter().map(|(name, die)| entry(Some(name), die)).collect();
            entries.sort_by_key(|entry| entry.offset);
            Ok(entries.into_iter().map(Ok).collect())
        }
        Err(cause) => {
            let line = source.lines().nth(cause.line().saturating_sub(1));
            let offset = line.map_or(0, |line| line.offset) + cause.column().saturating_sub(1);
            Err(source.error(offset, format!("this is not JSON for dice: {cause}")).help(HELP))
        }
    })
}
