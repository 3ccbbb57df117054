//! What to call each case of a design, and each swept key.

use std::collections::HashSet;

use oddsworks_core::study::Swept;
use oddsworks_core::text::outer_items;

/// The table whose entries are a game's own parameters, so that their names alone are clear.
const PARAMETERS: &str = "params.";

/// A key as axes and sentences spell it.
pub fn short_key(key: &str) -> &str {
    key.strip_prefix(PARAMETERS).unwrap_or(key)
}

/// The name of each case. One without a name is labelled by how it differs from the case at
/// `baseline`, or else by what the cases do not share.
pub fn labels(cases: &[Vec<&Swept>], baseline: Option<usize>) -> Vec<String> {
    let settings = Vec::from_iter(cases.iter().map(|case| settings(case)));
    let usual = baseline.map_or(&settings[..], |at| &settings[at..=at]);
    let shared =
        usual.iter().map(HashSet::<_>::from_iter).reduce(|a, b| &a & &b).unwrap_or_default();
    let label = |(case, all): (&Vec<&Swept>, &Vec<String>)| {
        let name = case.iter().find(|swept| *swept.key == *Swept::CASE);
        let own = all.iter().filter(|setting| !shared.contains(setting));
        let choices = [
            name.map(|name| name.cell.to_string()).unwrap_or_default(),
            Vec::from_iter(own.map(String::as_str)).join(", "),
            all.join(", "),
        ];
        choices.into_iter().find(|label| !label.is_empty()).unwrap_or("defaults".into())
    };
    cases.iter().zip(&settings).map(label).collect()
}

/// Each `key = value` that a case gives. A table stands for its entries.
fn settings(case: &[&Swept]) -> Vec<String> {
    let given = case.iter().filter(|swept| !swept.cell.is_empty() && *swept.key != *Swept::CASE);
    let each = |Swept { key, cell, .. }: &Swept| {
        entries(cell).unwrap_or_else(|| vec![format!("{} = {cell}", short_key(key))])
    };
    given.flat_map(|swept| each(swept)).collect()
}

/// What lies between the outermost commas of a table.
pub fn entries(cell: &str) -> Option<Vec<String>> {
    let inside = cell.strip_prefix('{')?.strip_suffix('}')?;
    Some(outer_items(inside).map(String::from).collect())
}
