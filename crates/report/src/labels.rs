//! Names cut to fit, in a way that still tells them apart.

use std::collections::HashMap;

use oddsworks_core::text::printable;

/// No label is longer, which also bounds the work of cutting one.
const MAX_CHARACTERS: usize = 80;

/// `text`, made printable and cut at its end until it `fits`.
pub fn fitted(text: &str, fits: impl Fn(&str) -> bool) -> String {
    let text = printable(text);
    let mut cut: String = text.chars().take(MAX_CHARACTERS).collect();
    if cut == text && fits(&cut) {
        return cut;
    }
    loop {
        cut.pop();
        let shown = format!("{}…", cut.trim_end());
        if cut.is_empty() || fits(&shown) {
            return shown;
        }
    }
}

/// Each of `names`, fitted. Where that would make different names alike, each shows the place at
/// which it parts from its nearest neighbour, or as a last resort its number.
pub fn distinct(names: &[impl AsRef<str>], fits: impl Fn(&str) -> bool) -> Vec<String> {
    let names = Vec::from_iter(names.iter().map(AsRef::as_ref));
    let mut sorted = names.clone();
    sorted.sort_unstable();
    sorted.dedup();
    let mut labels = Vec::from_iter(names.iter().map(|name| fitted(name, &fits)));
    for index in ambiguous(&names, &labels) {
        let name = names[index];
        let position = sorted.partition_point(|other| *other < name);
        let neighbours = [position.wrapping_sub(1), position + 1].map(|at| sorted.get(at));
        let shared = neighbours.into_iter().flatten().map(|other| shared_start(name, other)).max();
        labels[index] = excerpt(name, shared.unwrap_or(0), &fits);
    }
    for index in ambiguous(&names, &labels) {
        labels[index] = fitted(&format!("#{} {}", index + 1, labels[index]), &fits);
    }
    labels
}

/// The positions of the labels that stand for more than one name.
fn ambiguous(names: &[&str], labels: &[String]) -> Vec<usize> {
    let mut only_name = HashMap::new();
    for (label, name) in labels.iter().zip(names) {
        let only = only_name.entry(label).or_insert(Some(name));
        *only = only.filter(|only| *only == name);
    }
    (0..labels.len()).filter(|&index| only_name[&labels[index]].is_none()).collect()
}

/// The length of the common prefix, in bytes.
fn shared_start(a: &str, b: &str) -> usize {
    a.chars().zip(b.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}

/// As much context as fits, with the character at `parting` still in sight.
fn excerpt(name: &str, parting: usize, fits: impl Fn(&str) -> bool) -> String {
    let after = |mark: &str| name[..parting].rfind(mark).map(|at| at + mark.len());
    let last_characters = name[..parting].char_indices().rev().nth(2).map(|(at, _)| at);
    let starts = [after(", "), after(" "), last_characters, Some(parting)].into_iter().flatten();
    let end = parting + name[parting..].chars().next().map_or(0, char::len_utf8);
    let heads = [8, 4, 0].map(|count| String::from_iter(name.chars().take(count)));
    let mut choices = heads.iter().flat_map(|head| starts.clone().map(move |start| (head, start)));
    let choice = choices.find(|&(head, start)| {
        let needed = printable(&format!("{head}…{}…", &name[start..end])).into_owned();
        head.len() < start && needed.chars().count() < MAX_CHARACTERS && fits(&needed)
    });
    match choice {
        Some((head, start)) => fitted(&format!("{head}…{}", &name[start..]), fits),
        None => fitted(name, fits),
    }
}

/// Tables such as `{A = 1, B = 2}`, reduced to what differs between them.
pub fn differences(cells: &[&str]) -> Vec<String> {
    let split: Option<Vec<Vec<&str>>> = cells.iter().map(|cell| entries(cell)).collect();
    let Some(split) = split.filter(|split| split.len() > 1) else {
        return cells.iter().map(ToString::to_string).collect();
    };
    if let Some(moves) = moves(&split) {
        return moves;
    }
    let is_shared = |at: usize| split.iter().all(|entries| entries.get(at) == split[0].get(at));
    let shared = Vec::from_iter((0..split[0].len()).map(is_shared));
    let own = |entries: &Vec<&str>| {
        let kept = entries.iter().enumerate().filter(|(at, _)| shared.get(*at) != Some(&true));
        let kept = Vec::from_iter(kept.map(|(_, entry)| *entry));
        let gap = if kept.len() < entries.len() { ["…"].as_slice() } else { &[] };
        format!("{{{}}}", [&kept, gap].concat().join(", "))
    };
    split.iter().map(own).collect()
}

/// Labels such as `{#3: Ana}`, where the tables differ only in the position of one entry.
fn moves(tables: &[Vec<&str>]) -> Option<Vec<String>> {
    let is_apart = |at: &usize| tables[0].get(*at) != tables[1].get(*at);
    let parting = (0..tables[0].len()).find(is_apart)?;
    tables[..2].iter().filter_map(|entries| entries.get(parting)).find_map(|moved| {
        let label = |entries: &Vec<&str>| {
            let position = entries.iter().position(|entry| entry == moved)?;
            let others =
                [entries, &tables[0]].map(|each| each.iter().filter(|entry| *entry != moved));
            let [others, usual] = others;
            let name = moved.split(" = ").next()?;
            others.eq(usual).then(|| format!("{{#{}: {name}}}", position + 1))
        };
        tables.iter().map(label).collect()
    })
}

/// What lies between the outermost commas of a table.
fn entries(cell: &str) -> Option<Vec<&str>> {
    let inside = cell.strip_prefix('{')?.strip_suffix('}')?;
    let mut depth = 0;
    let is_divider = |character: char| {
        depth += i32::from("{[(".contains(character)) - i32::from("}])".contains(character));
        character == ',' && depth == 0
    };
    Some(inside.split(is_divider).map(str::trim).collect())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;
    use oddsworks_core::text::width;

    #[test]
    fn long_names_show_where_they_differ() {
        let names = ["Aaliyah Montgomery-Smith", "Aaliyah Montgomery-Jones", "Bartholomew Cubbins"];
        let labels = distinct(&names, |label| width(label) <= 16);
        assert_eq!(labels, ["Aaliyah …ry-Smi…", "Aaliyah …ry-Jon…", "Bartholomew Cub…"]);
    }

    #[test]
    fn tables_lose_what_they_share() {
        let cells = ["{A = [1, 2], B = 3, C = 4}", "{A = [1, 2], B = 5, C = 4}"];
        assert_eq!(differences(&cells), ["{B = 3, …}", "{B = 5, …}"]);
        let orders = ["{A = 1, B = 2, C = 3}", "{B = 2, A = 1, C = 3}", "{B = 2, C = 3, A = 1}"];
        assert_eq!(differences(&orders), ["{#1: A}", "{#2: A}", "{#3: A}"]);
    }

    proptest! {
        #![proptest_config(crate::testing::cases(300))]

        #[test]
        fn different_names_get_different_labels_that_fit(
            names in prop::collection::hash_set("(same start, )?[aé さ,\n]{0,30}", 1..20),
            room in 6..30usize,
        ) {
            let labels = distinct(&Vec::from_iter(&names), |label| width(label) <= room);
            prop_assert!(labels.iter().all(|label| width(label) <= room));
            prop_assert_eq!(HashSet::<_>::from_iter(&labels).len(), names.len());
        }
    }
}
