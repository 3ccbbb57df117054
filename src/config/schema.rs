//! A JSON Schema of the config, for editors.

use serde_json::{Map, Value, json};

use super::keys::{GAMES, GameKeys, Key, SETTINGS, SWEEPABLE_SETTINGS, Shape};
use crate::games::dice::BUILT_IN_SETS;

pub fn schema() -> Value {
    let mut properties = properties(&SETTINGS, of_shape);
    let experiment = json!({ "oneOf": GAMES.iter().map(experiment).collect::<Vec<_>>() });
    properties.insert(
        "experiment".into(),
        json!({ "type": "array", "minItems": 1, "items": experiment }),
    );
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "oddsworks config",
        "type": "object",
        "properties": properties,
        "required": ["experiment"],
        "additionalProperties": false,
    })
}

fn experiment(game: &GameKeys) -> Value {
    let sweepable = SETTINGS.iter().filter(|key| SWEEPABLE_SETTINGS.contains(&key.name));
    let sweep = properties(game.keys.iter().chain(sweepable), swept);
    let mut all = properties(game.keys.iter().chain(&SETTINGS), of_shape);
    all.insert(
        "name".into(),
        json!({ "type": "string", "description": "Names the rows. Default: the game." }),
    );
    all.insert("game".into(), json!({ "const": game.name }));
    all.insert(
        "metrics".into(),
        json!({ "type": "array", "minItems": 1, "items": { "enum": game.metrics } }),
    );
    all.insert(
        "sweep".into(),
        json!({ "type": "object", "properties": sweep, "additionalProperties": false }),
    );
    json!({ "type": "object", "properties": all, "required": ["game"], "additionalProperties": false })
}

fn properties<'a>(
    keys: impl IntoIterator<Item = &'a Key>,
    schema: fn(&Shape) -> Value,
) -> Map<String, Value> {
    let describe = |key: &Key| {
        let mut schema = schema(&key.shape);
        schema["description"] = key.meaning.into();
        (key.name.to_owned(), schema)
    };
    keys.into_iter().map(describe).collect()
}

fn swept(shape: &Shape) -> Value {
    let number = json!({ "type": ["number", "string"] });
    let range = json!({
        "type": "object",
        "properties": { "from": number, "to": number, "step": number },
        "required": ["from", "to"],
        "additionalProperties": false,
    });
    json!({ "anyOf": [of_list(shape), range] })
}

fn of_list(item: &Shape) -> Value {
    json!({ "type": "array", "minItems": 1, "items": of_shape(item) })
}

fn by_name(item: &Shape) -> Value {
    json!({ "type": "object", "additionalProperties": of_shape(item) })
}

fn of_shape(shape: &Shape) -> Value {
    match shape {
        Shape::Whole(limit) => {
            json!({ "type": "integer", "minimum": limit.range.start(), "maximum": limit.most() })
        }
        Shape::Real(range) => {
            json!({ "type": ["number", "string"], "minimum": range.start(), "maximum": range.end() })
        }
        Shape::Flag => json!({ "type": "boolean" }),
        Shape::Text => json!({ "type": "string" }),
        Shape::Chance => {
            json!({ "type": ["number", "string"], "minimum": 0, "maximum": 1, "pattern": "[0-9]" })
        }
        Shape::Density => json!({ "anyOf": [of_shape(&Shape::Chance), { "const": "uniform" }] }),
        Shape::SetName => json!({ "enum": BUILT_IN_SETS.map(|set| set.0) }),
        Shape::Faces => {
            json!({ "type": "array", "minItems": 1, "items": { "type": ["number", "string"] } })
        }
        Shape::ListOf(item) => of_list(item),
        Shape::Each(item) => json!({ "anyOf": [of_list(item), by_name(item)] }),
        Shape::OneOrNamed(item) => json!({ "anyOf": [of_shape(item), by_name(item)] }),
        Shape::OneOrEach(item) => {
            json!({ "anyOf": [of_shape(item), of_shape(&Shape::Each(item))] })
        }
    }
}
