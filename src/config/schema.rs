//! A JSON Schema of the config, for editors. It accepts every spelling that the reader does.

use oddsworks_core::contract::GameType;
use oddsworks_core::rows::Layout;
use oddsworks_core::value::{Form, Key};
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::{Map, Serializer, Value, json};

use super::keys::{CASE, DECISIONS, SETTINGS, VALUES, in_sweep};
use crate::games::Games;

type Properties = Map<String, Value>;

pub fn schema(games: &Games) -> String {
    let mut builder = Builder::default();
    let experiments = Vec::from_iter(games.0.iter().map(|game| builder.experiment(game)));
    let experiment = Builder::by_game(games, experiments);
    let experiment = builder.define("experiment", experiment);
    let mut properties = builder.properties(SETTINGS, Builder::value);
    let one_or_several =
        json!({ "if": { "type": "array" }, "then": list(experiment.clone()), "else": experiment });
    properties.insert("experiment".into(), one_or_several);
    let mut schema = builder.table(properties, &["experiment"]);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "oddsworks config".into();
    schema["definitions"] = builder.definitions.into();
    // It nests deeply, so spaces would make up two fifths of it.
    let mut out = Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(b"\t"));
    schema.serialize(&mut out).expect("writing to memory");
    String::from_utf8_lossy(&out.into_inner()).into_owned() + "\n"
}

/// Keys recur in every game, sweep and case, so each part of the schema is defined once.
#[derive(Default)]
struct Builder {
    definitions: Properties,
}

impl Builder {
    /// A reference to `schema`, which is called `name` unless it already has one.
    fn define(&mut self, name: &str, schema: Value) -> Value {
        let known = self.definitions.iter().find(|(_, known)| **known == schema);
        let name = known
            .map_or_else(|| format!("{name}-{}", self.definitions.len()), |(name, _)| name.clone());
        let reference = json!({ "$ref": format!("#/definitions/{name}") });
        self.definitions.insert(name, schema);
        reference
    }

    /// An editor then checks an experiment against its own game alone, and finds the one wrong key.
    fn by_game(games: &Games, experiments: Vec<Value>) -> Value {
        let with_game =
            |names: &[&str]| json!({ "patternProperties": { any_case(&["game"]): word(names) } });
        let each = games.0.iter().zip(experiments);
        let each = each.map(|(game, then)| json!({ "if": with_game(&[game.name]), "then": then }));
        let mut experiment = with_game(&games.names());
        experiment["type"] = "object".into();
        experiment["properties"] = json!({ "game": word(&games.names()) });
        experiment["allOf"] = each.collect();
        experiment
    }

    fn experiment(&mut self, game: &GameType) -> Value {
        let name = json!({ "type": "string", "description": "Names the rows. Default: the game." });
        let path = json!({ "type": "string", "description": "A table of cases, with one key per column." });
        let baseline = json!({
            "type": "object",
            "minProperties": 1,
            "description": "Values of some swept keys. The other points are compared with those that have them.",
        });
        let case = self.changes([in_sweep(*game), vec![&CASE]].concat(), Self::value);
        let keys = game.keys.iter().chain(VALUES).chain(SETTINGS).chain(DECISIONS);
        let mut all = self.properties(keys, Self::value);
        all.insert("name".into(), name);
        all.insert("game".into(), word(&[game.name]));
        all.insert("metrics".into(), one_or_list(word(&Layout::names(game.metrics))));
        all.insert("sweep".into(), self.changes(in_sweep(*game), Self::series));
        all.insert("cases".into(), one_or_list(self.define("case", case)));
        all.insert("cases_file".into(), path);
        all.insert("baseline".into(), baseline);
        self.table(all, &["game"])
    }

    /// A table of `keys`, and of their entries, each of which takes `values`.
    fn changes(&mut self, keys: Vec<&Key>, values: fn(&mut Self, &Form) -> Value) -> Value {
        let mut properties = self.properties(keys.iter().copied(), values);
        let mut dotted = Properties::new();
        for key in keys {
            let Some(entry) = key.form.entry().map(|entry| values(self, entry)) else { continue };
            let entry = self.define("entry", entry);
            let nested = json!({ "type": "object", "additionalProperties": entry });
            properties[key.name] =
                json!({ "description": key.help, "anyOf": [values(self, &key.form), nested] });
            dotted.insert(any_case(&[key.name]).replace('$', r"\."), entry);
        }
        let mut table = self.table(properties, &[]);
        dotted.into_iter().for_each(|(pattern, entry)| table["patternProperties"][pattern] = entry);
        table
    }

    fn properties<'a>(
        &mut self,
        keys: impl IntoIterator<Item = &'a Key>,
        schema: fn(&mut Self, &Form) -> Value,
    ) -> Properties {
        let describe = |key: &Key| {
            let mut schema = schema(self, &key.form);
            schema["description"] = key.help.into();
            (key.name.to_owned(), schema)
        };
        keys.into_iter().map(describe).collect()
    }

    /// Editors complete from `properties`, and the patterns let a key be in any case.
    fn table(&mut self, mut properties: Properties, required: &[&str]) -> Value {
        for (key, schema) in &mut properties {
            *schema =
                self.define(&key.replace(|c: char| !c.is_ascii_alphanumeric(), "_"), schema.take());
        }
        let patterns: Properties =
            properties.iter().map(|(key, schema)| (any_case(&[key]), schema.clone())).collect();
        let lacks =
            |key: &&str| json!({ "propertyNames": { "not": { "pattern": any_case(&[key]) } } });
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

    fn series(&mut self, form: &Form) -> Value {
        let bounds = ["from", "to", "step", "times"].map(|key| (key.into(), numeric("number")));
        let range = self.table(Map::from_iter(bounds), &["from", "to"]);
        json!({ "anyOf": [list(self.part(form)), self.define("range", range)] })
    }

    /// A reference to the schema of `form`.
    fn part(&mut self, form: &Form) -> Value {
        let schema = self.value(form);
        self.define("value", schema)
    }

    fn value(&mut self, form: &Form) -> Value {
        let bounded = |kind: &str, min: Value, max: Value| {
            let mut schema = numeric(kind);
            schema["minimum"] = min;
            schema["maximum"] = max;
            schema
        };
        match form {
            Form::Whole(limit) => {
                bounded("integer", json!(limit.range.start()), json!(limit.max()))
            }
            Form::Number(range) => bounded("number", json!(range.start()), json!(range.end())),
            Form::Flag => json!({ "type": "boolean" }),
            Form::Text => json!({ "type": "string" }),
            Form::Word(words) => word(words),
            Form::List(item) => list(self.part(item)),
            Form::Series(item) => self.series(item),
            Form::Named(item) => {
                json!({ "type": "object", "additionalProperties": self.part(item) })
            }
            Form::Table(keys) => {
                let properties = self.properties(*keys, Self::value);
                self.table(properties, &[])
            }
            Form::Either(forms) => {
                json!({ "anyOf": Vec::from_iter(forms.iter().map(|form| self.part(form))) })
            }
            _ => json!({}),
        }
    }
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
