//! The config that sweeps a program over what is typed into a field.

use std::collections::BTreeMap;

use oddsworks_core::error::{Error, Result};
use oddsworks_core::text::outer_items;

use super::input;

/// The name of the config, which the user never sees.
pub const NAME: &str = "sweep";
pub const FORMS: &str =
    "a sweep takes a range, like 1..10 or 0..1 step 0.1, or a list, like d6, d8";

/// Sweeps the parameter `name` over `typed`, with the `values` of the others.
pub fn config(name: &str, typed: &str, values: &BTreeMap<String, String>) -> Result<String> {
    let mut text = format!(
        "trials = 1e5\n[[experiment]]\nname = {}\ngame = \"program\"\nprogram_file = {}\nsweep.{} = {}\n",
        quoted(name),
        quoted(input::NAME),
        quoted(&format!("params.{name}")),
        series(typed)?
    );
    for (name, value) in values.iter().filter(|(other, _)| *other != name) {
        text += &format!("params.{} = {}\n", quoted(name), quoted(value));
    }
    Ok(text)
}

fn series(typed: &str) -> Result<String> {
    let items = Vec::from_iter(outer_items(typed).filter(|item| !item.is_empty()));
    let range = typed.split_once("..").filter(|(from, _)| !from.contains(['{', '[', '(']));
    match range {
        Some((_, rest)) if rest.starts_with('.') => {
            Err(Error::input("a range has two dots").help(FORMS))
        }
        Some((from, rest)) => {
            let (to, step) = match rest.split_once("step") {
                Some((to, step)) => (to, format!(", step = {}", literal(step))),
                None => (rest, String::new()),
            };
            Ok(format!("{{ from = {}, to = {}{step} }}", literal(from), literal(to)))
        }
        None if may_divide_a_number(typed, &items) => {
            let help =
                "for one number, write 1000 or 0.25\nfor several, put a space after every comma";
            Err(Error::input("a comma of the sweep may be a decimal mark or a thousands mark")
                .help(help))
        }
        None => Ok(format!("[{}]", Vec::from_iter(items.into_iter().map(literal)).join(", "))),
    }
}

/// `1,2,3` is a list, but `0,25`, `1,000,000` and `1,5, 2,5` are in doubt.
fn may_divide_a_number(typed: &str, items: &[&str]) -> bool {
    let is_tight = |pair: &[&str]| {
        pair.iter().all(|item| item.parse::<i64>().is_ok()) && typed.contains(&pair.join(","))
    };
    let is_padded = |item: &&str| item.len() > 1 && item.starts_with('0') && !item.contains('.');
    items.windows(2).any(is_tight)
        && (items.len() == 2 || typed.trim().contains(", ") || items.iter().any(is_padded))
}

/// A whole number as it is, and anything else as a text, which the config's reader parses.
fn literal(value: &str) -> String {
    let value = value.trim();
    value.parse::<i64>().map_or_else(|_| quoted(value), |whole| whole.to_string())
}

/// TOML's strings have the escapes of JSON's.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
