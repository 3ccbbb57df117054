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
