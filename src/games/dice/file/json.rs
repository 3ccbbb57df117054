//! Dice as JSON. Faces stay text, so that they are read exactly as written.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::Entry;
use crate::error::Result;
use crate::input::{Cell, Source};

const HELP: &str = r#"write {"A": [2, 4, 9], "B": [1, 6, 8]}, with a name of its own for each die"#;

/// `None` for a file that is not meant as JSON.
pub fn entries(source: &Source) -> Option<Result<Vec<Entry>>> {
    let text = source.text.as_str();
    let entry = |name: Option<String>, faces: Vec<&RawValue>| {
        let cell = |face: &RawValue| {
            let line = source.line(face.get());
            Cell { text: line.text.trim_matches('"').into(), offset: line.offset, quoted: false }
        };
        let faces: Vec<Cell> = faces.into_iter().map(cell).collect();
        let offset = faces.first().map_or(0, |face| face.offset);
        Entry { offset, name: name.map(|text| Cell { text, offset, quoted: true }), faces }
    };
    let start: String = text.chars().filter(|c| !c.is_whitespace()).take(2).collect();
    if start != "{\"" && start != "[{" {
        let lists: Vec<Vec<&RawValue>> = serde_json::from_str(text).ok()?;
        return Some(Ok(lists.into_iter().map(|faces| entry(None, faces)).collect()));
    }
    Some(match serde_json::from_str::<BTreeMap<String, Vec<&RawValue>>>(text) {
        // A map keeps only the last of two dice with one name.
        Ok(dice)
            if text.matches(':').count()
                > dice.keys().map(|name| name.split(':').count()).sum() =>
        {
            Err(source.error(0, "a name is used twice, or a face is not a number").help(HELP))
        }
        Ok(dice) => {
            let mut entries: Vec<_> =
                dice.into_iter().map(|(name, faces)| entry(Some(name), faces)).collect();
            entries.sort_by_key(|entry| entry.offset);
            Ok(entries)
        }
        Err(cause) => {
            let line = source.lines().nth(cause.line().saturating_sub(1));
            let offset = line.map_or(0, |line| line.offset) + cause.column().saturating_sub(1);
            Err(source.error(offset, format!("this is not JSON for dice: {cause}")).help(HELP))
        }
    })
}
