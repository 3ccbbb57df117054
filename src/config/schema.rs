//! A JSON Schema of the config, for editors. It accepts every spelling that the reader does.

use serde_json::{Map, Value, json};

use super::keys::{SETTINGS, VALUES, in_sweep};
use crate::contract::{Form, GameType, Key, Layout};
use crate::games::Games;

type Properties = Map<String, Value>;

pub fn schema(games: &Games) -> Value {
    let experiment = json!({ "$ref": "#/definitions/experiment" });
    let mut properties = properties(SETTINGS, of_form);
    properties.insert("experiment".into(), one_or_list(experiment));
    let mut schema = table(properties, &["experiment"]);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "oddsworks config".into();
    schema["definitions"] =
        json!({ "experiment": { "oneOf": Vec::from_iter(games.0.iter().map(experiment_of)) } });
    schema
}

fn experiment_of(game: &GameType) -> Value {
    let name = json!({ "type": "string", "description": "Names the rows. Default: the game." });
    let mut all = properties(game.keys.iter().chain(VALUES).chain(SETTINGS), of_form);
    all.insert("name".into(), name);
    all.insert("game".into(), word(&[game.name]));
    all.insert("metrics".into(), one_or_list(word(&Layout::names(game.metrics))));
    let case = changes(*game, of_form);
    let path = json!({ "type": "string", "description": "A table of cases, with a key a column." });
    all.insert("sweep".into(), changes(*game, series));
    all.insert("cases".into(), one_or_list(case));
    all.insert("cases_file".into(), path);
    table(all, &["game"])
}

/// A table of the keys that can be swept, and of their entries, each of which takes `values`.
fn changes(game: GameType, values: fn(&Form) -> Value) -> Value {
    let keys = in_sweep(game);
    let mut properties = properties(keys.iter().copied(), values);
    let mut dotted = Properties::new();
    for key in keys {
        let Some(entry) = key.form.entry().map(values) else { continue };
        let nested = json!({ "type": "object", "additionalProperties": entry });
        properties[key.name] =
            json!({ "description": key.help, "anyOf": [values(&key.form), nested] });
        dotted.insert(any_case(&[key.name]).replace('$', r"\."), entry);
    }
    let mut table = table(properties, &[]);
    dotted.into_iter().for_each(|(pattern, entry)| table["patternProperties"][pattern] = entry);
    table
}

fn properties<'a>(
    keys: impl IntoIterator<Item = &'a Key>,
    schema: fn(&Form) -> Value,
) -> Properties {
    let describe = |key: &Key| {
        let mut schema = schema(&key.form);
        schema["description"] = key.help.into();
        (key.name.to_owned(), schema)
    };
    keys.into_iter().map(describe).collect()
}

/// Editors complete from `properties`, and the patterns let a key be in any case.
fn table(properties: Properties, required: &[&str]) -> Value {
    let patterns: Properties =
        properties.iter().map(|(key, schema)| (any_case(&[key]), schema.clone())).collect();
    let lacks = |key: &&str| json!({ "propertyNames": { "not": { "pattern": any_case(&[key]) } } });
    let mut table = json!({
        "type": "object",
        "properties": properties,
        "patternProperties": patterns,
        "additionalProperties": false,
    });
    if !required.is_empty() {
        table["not"] = json!({ "anyOf": Vec::from_iter(required.iter().map(lacks)) });
    }
    table
}

fn any_case(words: &[impl AsRef<str>]) -> String {
    let either_case = |c: char| match c {
        _ if c.is_ascii_alphabetic() => {
            format!("[{}{}]", c.to_ascii_lowercase(), c.to_ascii_uppercase())
        }
        _ if r"\^$.|?*+()[]{}".contains(c) => format!(r"\{c}"),
        _ => c.into(),
    };
    let spell = |word: &str| word.chars().map(either_case).collect::<String>();
    let words: Vec<String> = words.iter().map(|word| spell(word.as_ref())).collect();
    format!("^ *({}) *$", words.join("|"))
}

fn word(words: &[impl AsRef<str>]) -> Value {
    let listed: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    json!({ "anyOf": [{ "enum": listed }, { "type": "string", "pattern": any_case(words) }] })
}

fn series(form: &Form) -> Value {
    let bounds = ["from", "to", "step", "times"].map(|key| (key.into(), numeric("number")));
    json!({ "anyOf": [list(of_form(form)), table(Map::from_iter(bounds), &["from", "to"])] })
}

fn list(item: Value) -> Value {
    json!({ "type": "array", "minItems": 1, "items": item })
}

fn one_or_list(item: Value) -> Value {
    json!({ "anyOf": [list(item.clone()), item] })
}

/// Any number may be written as text, such as `"1e6"` or `"45%"`.
fn numeric(kind: &str) -> Value {
    json!({ "type": [kind, "string"], "pattern": "[0-9]" })
}

fn of_form(form: &Form) -> Value {
    let bounded = |kind: &str, least: Value, most: Value| {
        let mut schema = numeric(kind);
        schema["minimum"] = least;
        schema["maximum"] = most;
        schema
    };
    match form {
        Form::Whole(limit) => bounded("integer", json!(limit.range.start()), json!(limit.most())),
        Form::Number(range) => bounded("number", json!(range.start()), json!(range.end())),
        Form::Flag => json!({ "type": "boolean" }),
        Form::Text => json!({ "type": "string" }),
        Form::Word(words) => word(words),
        Form::List(item) => list(of_form(item)),
        Form::Series(item) => series(item),
        Form::Named(item) => json!({ "type": "object", "additionalProperties": of_form(item) }),
        Form::Table(keys) => table(properties(*keys, of_form), &[]),
        Form::Either(forms) => json!({ "anyOf": Vec::from_iter(forms.iter().map(of_form)) }),
    }
}
